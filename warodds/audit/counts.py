"""Tests of the cards: their outcomes, ranks and suits, their order, and any multiplier.

Seats share the dealer's cards, so each test takes one row of each round.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import product
from typing import Any

from sympy import Rational

from warodds.audit import tails
from warodds.audit.cells import Backed, Money
from warodds.audit.coded import CARDS, Log
from warodds.audit.columns import DRAWN_SUIT, FACTOR, MAIN_STAKE, SIDE
from warodds.audit.results import Count
from warodds.engine.deals import HIGHER, LOWER, count_deals, deal_of
from warodds.engine.hands import copies
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import plural
from warodds.game.cards import ALL_RANKS, RANKS, STANDARD_DECK, SUITS, Card, Pair, is_tie


def count_test(
    name: str, seen: Mapping[str, int], trials: int, chances: Mapping[str, Rational], seats: int = 1
) -> Iterator[Count]:
    """The test of whichever event strays most, if there is anything to test.

    Where `seats` rows may share their cards unseen, they count as one.
    """

    def tail(event: str) -> tuple[Any, bool, str]:
        hits, rounds = seen.get(event, 0), -(-trials // seats)
        # A part of a round counts on the side of the mean.
        shared = hits // seats if hits > trials * chances[event] else -(-hits // seats)
        return *tails.binomial_tail(shared, rounds, chances[event]), event

    if trials and chances:
        least, is_summed, event = min(map(tail, chances))
        chance, expected = tails.either_way(least, len(chances)), trials * chances[event]
        is_exact = is_summed and seats == 1
        yield Count(name, event, seen.get(event, 0), trials, expected, chance, is_exact)


def _tally(weighted: Iterable[tuple[Any, Any]]) -> Counter[Any]:
    tally: Counter[Any] = Counter()
    for key, weight in weighted:
        tally[key] += weight
    return tally


class CardTests:
    """The tests that a log's cards allow. `seats` rows may share their cards unseen."""

    def __init__(self, log: Log) -> None:
        self.log, self.seats = log, 1
        self.rules, self.shoe = log.request.game.rules, log.request.game.shoe
        self.sides = self.rules.sides or ("player", "dealer")
        self.higher = {
            (own, other): deal_of([(Card(own), Card(other))], self.rules.ranking, ()).last_pair
            for own, other in product(ALL_RANKS, repeat=2)
        }
        deals = count_deals(self.shoe, min(self.rules.max_pairs, 2), self.rules.ranking)
        once = _tally((deal.tied_rank, ways) for deal, ways in deals.items() if deal.ties)
        twice = _tally((deal.tied_rank, ways) for deal, ways in deals.items() if deal.ties > 1)
        self.tie = Rational(once.total(), sum(deals.values()))
        self.tie_again = {rank: Rational(twice[rank], ways) for rank, ways in once.items() if ways}
        self.ranks = [field.card(by_suit=False) for field in log.cards]
        shown = " AND ".join(x.where(lambda y: isinstance(y, Card)) for x in log.cards[2:4])
        self.at_war = f"war_lead AND if({shown or 'false'}, {' = '.join(self.ranks[:2])}, false)"

    def _pairs(self, index: int, where: str, by: str = "NULL") -> dict[Any, Counter[Pair]]:
        """How often each pair was dealt first, or in one war of each round, by values of `by`."""
        found: dict[Any, Counter[Pair]] = defaultdict(Counter)
        if not (cards := self.log.cards[2 * index : 2 * index + 2]):
            return found
        where = f"{self.at_war} AND {where}" if index else where
        for value, *codes, count in self.log.db.rows(
            f"SELECT {by}, {cards[0].sql}, {cards[1].sql}, sum(weight) FROM hands "
            f"WHERE {where} GROUP BY ALL ORDER BY 1"
        ):
            player, dealer = (field.values[code] for field, code in zip(cards, codes, strict=True))
            if isinstance(player, Card) and isinstance(dealer, Card):
                found[value][player, dealer] += count
        return found

    def of_cards(self) -> Iterator[Count]:
        """The tests of the first cards and of the war's."""
        first = self._pairs(0, "lead AND NOT void")[None]
        yield from self._outcomes("first cards", first, self.tie)
        yield from self._faces("", first, Counter())
        if wars := self._pairs(1, "NOT void")[None]:
            tied = self._pairs(0, f"{self.at_war} AND NOT void")[None]
            again = sum(self.tie_again.get(card.rank, ZERO) * n for (card, _), n in tied.items())
            yield from self._outcomes("war cards", wars, again / tied.total())
            yield from self._faces("war ", wars, tied)
        elif self.rules.war:
            self.log.book.not_made["counts of the war cards"] = "the log shows none"

    def of_parts(self) -> Iterator[Count]:
        """Ties and winners for each value of --by."""
        for index, name in enumerate(("first cards", "war cards") if self.log.request.by else ()):
            where = "NOT void" if index else "lead AND NOT void"
            for part, pairs in self._pairs(index, where, "part").items():
                tests = self._outcomes(name, pairs, None if index else self.tie)
                yield from (replace(test, part=part) for test in tests)

    def of_voids(self) -> Iterator[Count]:
        """Whether rounds were voided because of how they were going for the side backed."""
        whose, voided = "backed card", "void AND lead"
        rounds = self._as_backed(0, voided)
        yield from self._outcomes("voided rounds", rounds, self.tie, whose)
        yield from self._outcomes("voided wars", self._as_backed(1, "void"), None, whose)
        # A few large wins could hide among many small voids that are honest.
        large = self._as_backed(0, f"{voided} AND {self._is_large(voided)}")
        yield from self._outcomes("voided large bets", large, None, whose)
        everything = self.log.db.value(f"SELECT sum(weight) FROM hands WHERE {voided}")
        if hidden := everything - rounds.total():
            self.log.book.not_made[f"results of {plural(hidden, 'voided round')}"] = "no cards"

    def _as_backed(self, index: int, where: str) -> Counter[Pair]:
        side = self.log.fields.get(SIDE)
        swapped = side.where(lambda x: isinstance(x, Backed) and x.is_swapped) if side else "false"
        by_side = self._pairs(index, where, swapped)
        return by_side[False] + Counter({(d, p): n for (p, d), n in by_side[True].items()})

    def _is_large(self, among: str) -> str:
        """SQL for whether a row's stake is above the mean of some rows."""
        if not (field := self.log.fields.get(MAIN_STAKE)):
            return "false"
        rows = self.log.db.rows(f"SELECT {field.sql}, count(*) FROM hands WHERE {among} GROUP BY 1")
        stakes = [(x.value, n) for code, n in rows if isinstance(x := field.values[code], Money)]
        count, total = sum(n for _, n in stakes), sum(x * n for x, n in stakes)
        return field.where(lambda x: isinstance(x, Money) and x.value * count > total)

    def of_draws(self) -> Iterator[Count]:
        """The multipliers against their weights, and whether the drawn suit avoids the cards."""
        fields, multiplier = self.log.fields, self.rules.multiplier
        if not (multiplier and FACTOR in fields and DRAWN_SUIT in fields):
            return
        draw = f"({fields[FACTOR].sql}, {fields[DRAWN_SUIT].sql})"
        factors, suits, hits, decided = Counter[str](), Counter[str](), 0, 0
        for codes, pairs in self._pairs(0, "lead AND NOT void", draw).items():
            factor, suit = fields[FACTOR].values[codes[0]], fields[DRAWN_SUIT].values[codes[1]]
            factors[f"x{factor}"] += pairs.total()
            suits[SUITS[suit]] += pairs.total()
            for pair, count in pairs.items():
                winner = max(pair, key=self.rules.ranking.height)
                decided, hits = decided + count, hits + (count if winner.suit == suit else 0)
        whole, quarter = sum(multiplier.by_factor.values()), Rational(1, len(SUITS))
        weights = {f"x{x}": Rational(weight, whole) for x, weight in multiplier.by_factor.items()}
        on_winner = "on the higher card"
        yield from count_test("multiplier", factors, decided, weights, self.seats)
        yield from count_test(
            "drawn suit", suits, decided, dict.fromkeys(SUITS, quarter), self.seats
        )
        yield from count_test(
            "drawn suit", {on_winner: hits}, decided, {on_winner: quarter}, self.seats
        )

    def _outcomes(
        self, name: str, pairs: Counter[Pair], tie: Rational | None, whose: str = ""
    ) -> Iterator[Count]:
        if tie is not None:
            ties = sum(n for pair, n in pairs.items() if is_tie(*pair))
            yield from count_test(name, {"tie": ties}, pairs.total(), {"tie": tie}, self.seats)
        # Swapping two cards turns a win into a loss, so this is an even chance in any shoe.
        ended = _tally((self.higher[p.rank, d.rank], n) for (p, d), n in pairs.items())
        event, decided = f"{whose or self.sides[0]} higher", ended[HIGHER] + ended[LOWER]
        yield from count_test(name, {event: ended[HIGHER]}, decided, {event: ONE / 2}, self.seats)

    def _faces(self, war: str, pairs: Counter[Pair], before: Counter[Pair]) -> Iterator[Count]:
        """The ranks and suits of pairs that were dealt after one of those `before`."""
        left = self._left(before)
        yield from self._given_own_card(f"{war or 'first '}cards", pairs, left)
        ranks = _tally((RANKS[c.rank], n) for c, n in left.items() if c.suit is None)
        suits = _tally((SUITS[c.suit], n) for c, n in left.items() if c.suit is not None)
        for side, whose in enumerate(self.sides):
            cards = _tally((pair[side], n) for pair, n in pairs.items()).items()
            by_rank = _tally((RANKS[card.rank], n) for card, n in cards)
            by_suit = _tally((SUITS[c.suit], n) for c, n in cards if c.suit is not None)
            for face, seen, held in (("rank", by_rank, ranks), ("suit", by_suit, suits)):
                whole = held.total()
                chances = {event: Rational(n, whole) for event, n in held.items() if whole}
                yield from count_test(
                    f"{whose}'s {war}{face}", seen, seen.total(), chances, self.seats
                )
            if by_suit.total() < pairs.total() or not suits:
                self.log.book.not_made["counts of suits"] = "some cards have no suit"

    def _left(self, before: Counter[Pair]) -> dict[Card, int]:
        """The copies of each rank and card that are left after each of these pairs, summed."""
        shoe, rounds = self.shoe, before.total() or 1
        kinds = [Card(rank) for rank in ALL_RANKS]
        if all(card.suit is not None for card, _ in (*shoe.deck, *shoe.removed)):
            kinds += [card for card, _ in STANDARD_DECK]
        dealt = ((card, n) for pair, n in before.items() for card in pair if shoe.decks)
        gone = _tally((kind, n) for card, n in dealt for kind in {card, Card(card.rank)})
        return {x: max(copies(shoe, x) * rounds - gone[x], 0) for x in kinds}

    def _given_own_card(
        self, name: str, pairs: Counter[Pair], left: Mapping[Card, int]
    ) -> Iterator[Count]:
        """Wins against what the player's cards were worth: the best test for a second draw."""
        ended = _tally(((p.rank, self.higher[p.rank, d.rank]), n) for (p, d), n in pairs.items())
        ways = _tally(((own, x), left[Card(other)]) for (own, other), x in self.higher.items())
        parts = [
            (ended[rank, HIGHER] + ended[rank, LOWER], Rational(ways[rank, HIGHER], others))
            for rank in ALL_RANKS
            if (others := ways[rank, HIGHER] + ways[rank, LOWER])
        ]
        if variance := sum(n * p * (1 - p) for n, p in parts):
            seen, mean = sum(ended[x, HIGHER] for x in ALL_RANKS), sum(n * p for n, p in parts)
            lean = sum(n * p * (1 - p) * (1 - 2 * p) for n, p in parts) / variance
            # Half a win allows for a count being whole.
            excess = max(abs(seen - mean) - ONE / 2, ZERO) * (1 if seen > mean else -1)
            tail = tails.normal_tail(excess, variance * self.seats, lean * self.seats)
            event, trials = "wins for cards held", sum(n for n, _ in parts)
            yield Count(name, event, seen, trials, mean, tails.either_way(tail), is_exact=False)

    def of_order(self) -> Iterator[Count]:
        """Whether a round repeats the one before it at its table. The dealer's rank comes last."""
        window = 'PARTITION BY "table" ORDER BY row' if "table" in self.log.ids else ""
        rounds = f"SELECT *, {self.ranks[0]} AS p, {self.ranks[1]} AS d FROM hands WHERE lead"
        rows = self.log.db.rows(
            f"SELECT *, count(*) FROM (SELECT lag(p) OVER w AS a, lag(d) OVER w, p, d FROM "
            f"({rounds} AND NOT void AND p >= 0 AND d >= 0) WINDOW w AS ({window})) "
            "WHERE a IS NOT NULL GROUP BY ALL"
        )
        steps = [([CARDS[card].rank for card in cards], count) for *cards, count in rows]
        name, event, shoe, higher = "next round", "same winner", self.shoe, self.higher
        runs = _tally((higher[a, b] * higher[p, d], n) for (a, b, p, d), n in steps)
        yield from count_test(name, {event: runs[1]}, runs[1] + runs[-1], {event: ONE / 2})
        # A rank recurs a little less often from one shoe than after a shuffle, and either is fair.
        least = Rational(sum(shoe.ways(n, 2) for n in shoe.ranks), shoe.ways(shoe.size, 2))
        most, trials = Rational(sum(n * n for n in shoe.ranks), shoe.size**2), runs.total()
        for side, whose in enumerate(self.sides):
            event = f"same {whose} rank"
            seen = sum(n for ranks, n in steps if ranks[side] == ranks[side + 2])
            nearer = least if 2 * seen < (least + most) * trials else most
            for test in count_test(name, {event: seen}, trials, {event: nearer}):
                is_between = least * trials <= seen <= most * trials
                yield replace(
                    test, chance=Decimal(1) if is_between else test.chance, is_exact=False
                )
