"""Finds the deal that costs the bank most, where the seats compete for the copies of each card.

The search always takes up the part-dealt table with the highest ceiling. So the first full table
that it reaches is the worst, and if it must stop early, the highest ceiling left is a bound.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import accumulate, zip_longest
from typing import NamedTuple

from warodds.analysis.table.hands import Hand, Hands
from warodds.game.cards import RANKS, Card
from warodds.game.rules import Rules

MAX_WORK = 3 * 10**6  # a few seconds

_Offers = tuple[tuple[tuple[int, int], int], ...]  # a rate and a cost, and the seats that get them


class _Table(NamedTuple):
    """A table that is part dealt. The seats that are left take the `hands` from `start` on."""

    hands: list[Hand]
    dealt: tuple[Card, ...]
    start: int = 0
    seated: tuple[Hand, ...] = ()
    cost: int = 0


def worst_deal(rules: Rules, hands: Hands, extras: Sequence[int], ceiling: int) -> tuple[int, bool]:
    """The greatest cost, and whether a deal reaches it. No deal may cost more than `ceiling`.

    `extras` has what each seat stakes above the least stake, greatest first. The hands come in
    order of rate, so taking them in order gives the greater rate to the greater stake.
    """
    if rules.shoe.decks and rules.shoe.size < rules.cards_needed(len(extras)):
        return ceiling, False  # not every choice that the seats have could be dealt
    search = _Search(rules, extras)
    dealer_sides = list(hands.dealer_sides())[::-1]
    while hands.work + search.work < MAX_WORK:
        if dealer_sides and not (search.heap and search.highest == ceiling):
            dealer = dealer_sides.pop()
            search.add(_Table(hands.against(dealer), dealer.cards))
            continue
        table = heappop(search.heap)[-1]
        if len(table.seated) == len(extras):
            return table.cost, search.can_repeat_wars(table)
        hand = table.hands[table.start]
        cost = table.cost + hand.cost + hand.rate * extras[len(table.seated)]
        search.add(table._replace(start=table.start + 1))
        search.add(
            table._replace(dealt=table.dealt + hand.cards, seated=(*table.seated, hand), cost=cost)
        )
    return ceiling if dealer_sides else search.highest, False


@lru_cache(maxsize=4096)
def _kinds(cards: tuple[Card, ...]) -> tuple[tuple[Card, int], ...]:
    """The copies that some cards take. One with a suit is also a copy of its rank."""
    return tuple(Counter(kind for card in cards for kind in {card, Card(card.rank)}).items())


class _Search:
    def __init__(self, rules: Rules, extras: Sequence[int]) -> None:
        self.heap: list[tuple[int, int, _Table]] = []
        self.work = 0
        self._ranking, self._seats = rules.ranking, len(extras)
        self._extras_before = [0, *accumulate(extras)]
        self._shared_out = cache(self._share_out)
        shoe, endless = rules.shoe, rules.cards_needed(len(extras))
        kinds = (*shoe.kinds(by_suit=False), *shoe.kinds(by_suit=rules.reads_suits))
        self._copies = {card: endless if n and shoe.decks is None else n for card, n in kinds}

    @property
    def highest(self) -> int:
        return -self.heap[0][0]

    def add(self, table: _Table) -> None:
        """Queue a table that can be finished. Of equal ceilings, the latest is taken up first."""
        left = self._left(table.dealt)
        hands, seated = table.hands, len(table.seated)
        self.work += 20 + 2 * len(hands)
        fitting = [
            at
            for at in range(table.start, len(hands))
            if all(left[kind] >= copies for kind, copies in _kinds(hands[at].cards))
        ]
        rest = self._shared_out(self._offers((hands[at] for at in fitting), left), seated)
        if rest is not None and min(left.values()) >= 0:
            ready = table._replace(start=fitting[0]) if fitting else table
            heappush(self.heap, (-table.cost - rest, -self.work, ready))

    def _left(self, dealt: Iterable[Card]) -> dict[Card, int]:
        left = self._copies.copy()
        for kind, copies in _kinds(tuple(dealt)):
            left[kind] -= copies
        return left

    def _offers(self, hands: Iterable[Hand], left: dict[Card, int]) -> _Offers:
        """The best that each first card offers, as if the seats did not compete for war cards."""
        best: dict[Card, tuple[int, int]] = {}
        for rate, cost, cards, _ in hands:
            known = best.setdefault(cards[0], (rate, cost))
            if cost > known[1]:
                best[cards[0]] = known[0], cost
        seats: Counter[tuple[int, int]] = Counter()
        for card, offer in best.items():
            seats[offer] = min(seats[offer] + left[card], self._seats)
        return tuple(sorted(seats.items(), reverse=True))

    def _share_out(self, offers: _Offers, seated: int) -> int | None:
        """The most that these offers give the seats that are left; None if they are too few."""
        before, most = self._extras_before, {seated: 0}
        for (rate, cost), places in offers:
            self.work += len(most) * places
            for start, total in list(most.items()):
                for end in range(start + 1, min(start + places, self._seats) + 1):
                    more = total + cost * (end - start) + rate * (before[end] - before[start])
                    most[end] = max(more, most.get(end, more))
        return most.get(self._seats)

    def can_repeat_wars(self, table: _Table) -> bool:
        """Whether cards are found for the repeated wars, which the search takes on trust."""
        copies = self._left(table.dealt)
        left = Counter({rank: copies[Card(rank)] for rank in range(len(RANKS))})
        for results in zip_longest(*(hand.later for hand in table.seated)):
            wars = (self._after_war(left, rank, results) for rank, n in left.most_common() if n)
            if (after := next((x for x in wars if x is not None), None)) is None:
                return False
            left = after
        return True

    def _after_war(
        self, before: Counter[int], dealer: int, results: Iterable[int | None]
    ) -> Counter[int] | None:
        left = before - Counter([dealer])
        for result in (each for each in results if each is not None):
            leads = ((rank, self._ranking.lead(rank, dealer)) for rank, _ in left.most_common())
            fitting = [rank for rank, lead in leads if max(-1, min(lead, 1)) == result]
            if not fitting:
                return None
            left -= Counter(fitting[:1])
        return left
