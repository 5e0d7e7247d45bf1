"""Counts the deals at a table whose seats share one dealer card and one dealer war card.

The dealer's two ranks cut the shoe into at most five layers, within which cards are alike.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import comb
from typing import NamedTuple

from warodds.game.cards import ALL_RANKS, Ranking
from warodds.game.shoe import Shoe
from warodds.progress import track


class Tally(NamedTuple):
    """How many seats end each way."""

    wins: int
    losses: int
    gave_up: int = 0
    wars_won: int = 0
    wars_tied: int = 0
    wars_lost: int = 0

    def mirrored(self) -> "Tally":
        """The tally if the ranks ran the other way."""
        return Tally(
            self.losses, self.wins, self.gave_up, self.wars_lost, self.wars_tied, self.wars_won
        )


class _Layers(NamedTuple):
    """Cards from low to high, where the dealer's war card is above the dealer's first card."""

    below: int
    first: int
    between: int
    second: int
    above: int


def count_tables(
    shoe: Shoe, seats: int, ranking: Ranking, surrendered: frozenset[int]
) -> dict[Tally, int]:
    """The ordered deals that end in each tally: two cards each, or one if there is never a war."""
    counter = _Counter(shoe, seats)
    spare = 1 if surrendered == ALL_RANKS else shoe.ways(shoe.size, seats + 1, gone=seats + 1)
    ranked, below = [], 0
    for card, count in sorted(
        shoe.kinds(by_suit=bool(ranking.suits)), key=lambda kind: ranking.height(kind[0])
    ):
        if count:
            ranked.append((card.rank, below, count, shoe.size - below - count))
            below += count
    # A war card below the first card is the mirror image of one above it, and in an even
    # shoe the two share their layers.
    mirrors: dict[_Layers, list[bool]] = defaultdict(list)
    for rank, below, same, above in ranked:
        if rank in surrendered:
            counter.add_surrenders(below, same, above, spare)
            continue
        counter.add_dealer_pair(below, same, above)
        for _, war_below, war_same, war_above in ranked:
            if war_below > below:
                layers = _Layers(below, same, war_below - below - same, war_same, war_above)
                mirrors[layers].append(False)
            elif war_below < below:
                layers = _Layers(above, same, below - war_below - war_same, war_same, war_below)
                mirrors[layers].append(True)
    alike = defaultdict(list)
    for layers, ways_round in mirrors.items():
        alike[layers.second, layers.above, tuple(ways_round)].append(layers)
    for (_, _, is_mirrored), group in track(alike.items(), len(alike), "Seating"):
        counter.add_wars(group, is_mirrored)
    return counter.tallies()


class _Counter:
    def __init__(self, shoe: Shoe, seats: int) -> None:
        self._size, self._seats, self._ways = shoe.size, seats, cache(shoe.ways)
        span = range(seats + 2)
        # The innermost loop reads ways[gone][draws] from lists, at half the cost of a call.
        self._table = cache(
            lambda cards: [[shoe.ways(cards, k, gone) for k in span] for gone in span]
        )
        self._given_up: dict[Tally, int] = defaultdict(int)
        # For one order of the seats, by (is mirrored, losses, wars won, tied, lost).
        self._fought: dict[tuple[bool, int, int, int, int], int] = defaultdict(int)

    def _splits(self) -> Iterator[tuple[int, int, int]]:
        """Each number of ties, of first-card losses, and of the ties that lose their war."""
        for ties in range(self._seats + 1):
            for losses, lost in product(range(self._seats - ties + 1), range(ties + 1)):
                yield ties, losses, lost

    def add_surrenders(self, below: int, same: int, above: int, spare: int) -> None:
        ways, seats = self._ways, self._seats
        for ties, losses, lost in self._splits():
            if not lost:
                wins = seats - ties - losses
                cards = ways(same, 1 + ties, 0) * ways(below, losses, 0) * ways(above, wins, 0)
                orders = comb(seats, ties) * comb(seats - ties, losses)
                self._given_up[Tally(wins, losses, ties)] += cards * orders * spare

    def add_dealer_pair(self, below: int, same: int, above: int) -> None:
        """Add the deals in which the dealer's two cards have one rank."""
        ways = self._ways
        for wars, losses, lost in self._splits():
            wins, low = self._seats - wars - losses, ways(below, losses + lost, 0)
            for tied in range(wars - lost + 1):
                won = wars - lost - tied
                rest = ways(same, 2 + wars + tied, 0) * ways(above, wins + won, 0)
                self._fought[False, losses, won, tied, lost] += low * rest

    def add_wars(self, group: list[_Layers], mirrors: tuple[bool, ...]) -> None:
        """Add the deals for layers that agree on the war card's rank and the cards above it."""
        ways, (*_, second, above) = self._ways, group[0]
        tables = [
            [
                self._table(n)
                for n in (below, first, between, below + first, between + second + above)
            ]
            for below, first, between, _, _ in group
        ]
        for wars, losses, lost in self._splits():
            wins, not_lost, shared = self._seats - wars - losses, wars - lost, 0
            # Only the middle layer can supply both a first-card win and a lost war.
            middles = [(middle, comb(lost, middle)) for middle in range(lost + 1)]
            for below, first, between, lower, upper in tables:
                low, mid, overlap = lower[1 + wars + losses], between[0], 0
                for middle, orders in middles:
                    high = upper[1 + not_lost + middle][wins]
                    overlap += orders * mid[middle] * low[lost - middle] * high
                shared += first[0][1 + wars] * below[0][losses] * overlap
            for tied in range(not_lost + 1):
                count = shared * ways(second, 1 + tied, 0) * ways(above, not_lost - tied, 0)
                for is_mirrored in mirrors:
                    self._fought[is_mirrored, losses, not_lost - tied, tied, lost] += count

    def tallies(self) -> dict[Tally, int]:
        """All that was added, over every order of the seats and any cards left undealt."""
        seats, tallies = self._seats, self._given_up.copy()
        for (is_mirrored, losses, won, tied, lost), ways in self._fought.items():
            wars = won + tied + lost
            tally = Tally(seats - wars - losses, losses, 0, won, tied, lost)
            orders = (
                comb(seats, wars)
                * comb(seats - wars, losses)
                * comb(wars, lost)
                * comb(won + tied, won)
            )
            spare = self._ways(self._size, seats - wars, 2 + seats + wars)
            tallies[tally.mirrored() if is_mirrored else tally] += ways * orders * spare
        return tallies
