"""Tests of the cards: their outcomes, ranks and suits, and their order.

Seats share the dealer's cards, so each test takes one row of each round.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import product
from typing import Any

from sympy import Rational

from warodds.audit import tails
from warodds.audit.loading import Log
from warodds.audit.results import Count, Notebook
from warodds.audit.seating import COUNT, GROUPED, card_from, card_number
from warodds.engine.deals import HIGHER, LOWER, count_deals, deal_of
from warodds.engine.hands import Pair, copies
from warodds.engine.settlement import ONE, ZERO
from warodds.game.cards import ALL_RANKS, RANKS, STANDARD_DECK, SUITS, Card
from warodds.game.rules import Rules

_ORDER = "dependence from round to round"


def count_test(
    name: str, seen: Mapping[str, int], trials: int, chances: Mapping[str, Rational], seats: int = 1
) -> Iterator[Count]:
    """The test of whichever event strays most, if there is anything to test.

    Where `seats` rows may share their cards unseen, they count as one.
    """
    if trials and chances:
        tail, is_summed, event = min(
            (*tails.binomial_tail(-(-seen.get(event, 0) // seats), -(-trials // seats), p), event)
            for event, p in chances.items()
        )
        chance, expected = tails.either_way(tail, len(chances)), trials * chances[event]
        is_exact = is_summed and seats == 1
        yield Count(name, event, seen.get(event, 0), trials, expected, chance, is_exact)


def card_tests(log: Log, book: Notebook, seats: int) -> Iterator[Count]:
    """Every test that the log's cards allow."""
    rules, cards = log.request.game.rules, log.cards
    ranks = [card_number(field, by_suit=False) for field in cards]
    at_war = f"war_lead AND {ranks[0]} = {ranks[1]} AND {ranks[0]} >= 0"

    def pairs(index: int, where: str) -> Counter[Pair]:
        player, dealer = map(card_number, cards[2 * index : 2 * index + 2])
        counted = f"SELECT {player} AS p, {dealer} AS d, sum(weight) FROM hands WHERE {where}"
        rows = log.db.rows(f"{counted} AND p >= 0 AND d >= 0 GROUP BY p, d")
        return Counter({(card_from(p), card_from(d)): count for p, d, count in rows})

    tests, first = _Tests(rules, book, seats), pairs(0, "lead")
    tie, ties_again = _tie_chances(rules)
    yield from tests.of_pairs("", first, first, Counter(), tie)
    wars = [pairs(index, at_war) for index in range(1, len(cards) // 2)]
    if wars and wars[0].total():
        tied = pairs(0, f"{at_war} AND {ranks[2]} >= 0 AND {ranks[3]} >= 0")
        again = sum(ties_again.get(card.rank, ZERO) * n for (card, _), n in tied.items())
        yield from tests.of_pairs("war ", wars[0], sum(wars, Counter()), tied, again / tied.total())
    elif rules.war:
        book.not_made["counts of the war cards"] = "the log shows none"
    if COUNT in log.fields or seats > 1:
        book.not_made[_ORDER] = GROUPED if COUNT in log.fields else "no column names the round"
    elif found := list(tests.of_order(_successions(log, *ranks[:2]))):
        book.notes.append("The next round is the next in the file: a log sorted by result fails.")
        yield from found
    else:
        book.not_made[_ORDER] = "there are too few rounds"


def _tie_chances(rules: Rules) -> tuple[Rational, dict[int, Rational]]:
    """The chance of equal ranks, and of equal ranks again after each."""
    deals = count_deals(rules.shoe, min(rules.max_pairs, 2), rules.ranking)
    ties = [(deal, ways) for deal, ways in deals.items() if deal.ties]
    once = _tally((deal.tied_rank, ways) for deal, ways in ties)
    twice = _tally((deal.tied_rank, ways) for deal, ways in ties if deal.ties > 1)
    again = {rank: Rational(twice[rank], ways) for rank, ways in once.items() if ways}
    return Rational(once.total(), sum(deals.values())), again


def _successions(log: Log, player: str, dealer: str) -> list[tuple[Pair, Pair, int]]:
    """How often each pair of ranks follows each other in the file, at the same table."""
    window = 'PARTITION BY "table" ORDER BY row' if "table" in log.ids else ""
    rows = log.db.rows(
        f"SELECT *, count(*) FROM (SELECT lag(p) OVER w AS a, lag(d) OVER w AS b, p, d FROM "
        f"(SELECT *, {player} AS p, {dealer} AS d FROM hands WHERE lead AND p >= 0 AND d >= 0) "
        f"WINDOW w AS ({window})) WHERE a IS NOT NULL GROUP BY ALL"
    )
    return [
        ((card_from(a), card_from(b)), (card_from(p), card_from(d)), n) for a, b, p, d, n in rows
    ]


def _tally(weighted: Iterable[tuple[Any, Any]]) -> Counter[Any]:
    tally: Counter[Any] = Counter()
    for key, weight in weighted:
        tally[key] += weight
    return tally


class _Tests:
    def __init__(self, rules: Rules, book: Notebook, seats: int) -> None:
        self.shoe, self.book, self.seats = rules.shoe, book, seats
        self.sides = rules.sides or ("player", "dealer")
        self.higher = {
            (own, other): deal_of([(Card(own), Card(other))], rules.ranking, ()).last_pair
            for own, other in product(ALL_RANKS, repeat=2)
        }

    def of_pairs(
        self,
        war: str,
        pairs: Counter[Pair],
        deciding: Counter[Pair],
        before: Counter[Pair],
        tie: Rational,
    ) -> Iterator[Count]:
        """The tests of pairs that were dealt after one of those `before`."""
        name, event = f"{war or 'first '}cards", f"{self.sides[0]} higher"
        ties = sum(n for (player, dealer), n in pairs.items() if player.rank == dealer.rank)
        yield from count_test(name, {"tie": ties}, pairs.total(), {"tie": tie}, self.seats)
        # Swapping two cards turns a win into a loss, so this is an even chance in any shoe.
        ended = _tally((self.higher[p.rank, d.rank], n) for (p, d), n in deciding.items())
        decided = ended[HIGHER] + ended[LOWER]
        yield from count_test(name, {event: ended[HIGHER]}, decided, {event: ONE / 2}, self.seats)
        left = self._left(before)
        yield from self._given_own_card(name, pairs, left)
        for side, whose in enumerate(self.sides):
            cards = _tally((pair[side], n) for pair, n in pairs.items()).items()
            seen = _tally((RANKS[card.rank], n) for card, n in cards)
            held = _tally((RANKS[c.rank], n) for c, n in left.items() if c.suit is None)
            yield from self._faces(f"{whose}'s {war}rank", seen, held)
            seen = _tally((SUITS[c.suit], n) for c, n in cards if c.suit is not None)
            held = _tally((SUITS[c.suit], n) for c, n in left.items() if c.suit is not None)
            yield from self._faces(f"{whose}'s {war}suit", seen, held)
            if seen.total() < pairs.total() or not held:
                check = "counts of suits" + " on some rows" * bool(seen and held)
                self.book.not_made[check] = (
                    f"the {'log' if held else 'shoe'} has cards with no suit"
                )

    def _left(self, before: Counter[Pair]) -> dict[Card, Rational]:
        """The mean copies of each rank, and of each card, once one of these pairs is gone."""
        shoe = self.shoe
        kinds = [Card(rank) for rank in ALL_RANKS]
        if all(card.suit is not None for card, _ in (*shoe.deck, *shoe.removed)):
            kinds += [card for card, _ in STANDARD_DECK]
        dealt = ((card, n) for pair, n in before.items() for card in pair if shoe.decks)
        gone = _tally((kind, n) for card, n in dealt for kind in {card, Card(card.rank)})
        rounds = before.total() or 1
        return {
            kind: max(copies(shoe, kind) - Rational(gone[kind], rounds), ZERO) for kind in kinds
        }

    def _faces(self, name: str, seen: Counter[str], held: Counter[str]) -> Iterator[Count]:
        chances = {event: count / held.total() for event, count in held.items() if held.total()}
        return count_test(name, seen, seen.total(), chances, self.seats)

    def _given_own_card(
        self, name: str, pairs: Counter[Pair], left: Mapping[Card, Rational]
    ) -> Iterator[Count]:
        """Wins against what the player's cards were worth: the best test for a second draw."""
        ended = _tally(((p.rank, self.higher[p.rank, d.rank]), n) for (p, d), n in pairs.items())
        ways = _tally(((own, x), left[Card(other)]) for (own, other), x in self.higher.items())
        parts = [
            (ended[rank, HIGHER] + ended[rank, LOWER], ways[rank, HIGHER] / others)
            for rank in ALL_RANKS
            if (others := ways[rank, HIGHER] + ways[rank, LOWER])
        ]
        if variance := sum(n * p * (1 - p) for n, p in parts):
            seen, mean = (
                sum(ended[rank, HIGHER] for rank in ALL_RANKS),
                sum(n * p for n, p in parts),
            )
            lean = sum(n * p * (1 - p) * (1 - 2 * p) for n, p in parts) / variance
            # Half a win allows for a count being whole.
            excess = max(abs(seen - mean) - ONE / 2, ZERO) * (1 if seen > mean else -1)
            tail = tails.normal_tail(excess, variance * self.seats, lean * self.seats)
            event, trials = "wins for cards held", sum(n for n, _ in parts)
            yield Count(name, event, seen, trials, mean, tails.either_way(tail), is_exact=False)

    def of_order(self, steps: list[tuple[Pair, Pair, int]]) -> Iterator[Count]:
        """Whether a round repeats the one before it."""
        name, event, shoe, higher = "next round", "same winner", self.shoe, self.higher
        runs = _tally(
            (higher[a.rank, b.rank] * higher[p.rank, d.rank], n) for (a, b), (p, d), n in steps
        )
        yield from count_test(name, {event: runs[1]}, runs[1] + runs[-1], {event: ONE / 2})
        # A rank recurs a little less often from one shoe than after a shuffle, and either is fair.
        least = Rational(sum(shoe.ways(n, 2) for n in shoe.ranks), shoe.ways(shoe.size, 2))
        most = Rational(sum(n * n for n in shoe.ranks), shoe.size**2)
        trials = sum(n for _, _, n in steps)
        for side, whose in enumerate(self.sides):
            event = f"same {whose} rank"
            seen = sum(n for earlier, later, n in steps if earlier[side] == later[side])
            nearer = least if 2 * seen < (least + most) * trials else most
            for test in count_test(name, {event: seen}, trials, {event: nearer}):
                is_between = least * trials <= seen <= most * trials
                yield replace(
                    test, chance=Decimal(1) if is_between else test.chance, is_exact=False
                )
