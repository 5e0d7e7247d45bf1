"""Counting the shoes that favour a bet on one card or on two matching cards.

Such a bet wins when its one or two cards come from the same pile: a rank, a suit, or all the big
cards. With n cards of a pile left, its value depends only on the score: the sum over piles of
C(n, cards) times what that pile returns. Each pile contributes a polynomial in cards and score,
and their product counts the shoes with each score. The polynomials in the score are packed into
integers, so that one multiplication does a whole row.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import comb
from typing import NamedTuple

from gmpy2 import mpz, unpack
from sympy import Rational

from warodds.engine import settlement
from warodds.engine.deals import Deal, deal_of
from warodds.engine.draws import SAME_SUIT, with_draws
from warodds.engine.game import Analysis
from warodds.exact import common_step
from warodds.game.cards import Card
from warodds.progress import track

_STEP_OVERHEAD = 20_000  # what one pass of a Python loop costs, in bits multiplied
_HELD_BIT = 150  # memory is limited as work: each bit held at once counts as this many

_Nets = tuple[Rational, ...]  # for one card of the player's, against each card of the dealer's


class Scoring(NamedTuple):
    """A bet on `cards` cards. Each pile is its size, and what it adds to `worst` in `unit`s."""

    cards: int
    piles: tuple[tuple[int, int], ...]
    unit: Rational
    worst: Rational

    @property
    def size(self) -> int:
        """The cards in the shoe."""
        return sum(count for count, _ in self.piles)

    def favour(self, sizes: Sequence[int]) -> dict[int, tuple[Rational, Rational]]:
        """For each size, the share of shoes that favour the bet and the gain from those alone."""
        most, found = max(sizes, default=0), {}
        rows = self._shoes(most)
        for size in sizes:
            (least, packed), hands, width = rows[size], comb(size, self.cards), self._width(most)
            even = -self.worst * hands / self.unit
            first = max(even.p // even.q + 1, least)  # the least score that favours it
            ways = unpack(packed >> min(width * (first - least), packed.bit_length()), width)
            score = sum(score * count for score, count in enumerate(ways, first))
            favoured, shoes = int(sum(ways)), comb(self.size, size)
            gain = (self.unit * int(score) / hands + self.worst * favoured) / shoes
            found[size] = Rational(favoured, shoes), gain
        return found

    def work(self, most: int) -> int:
        """The cost of `favour` for up to `most` cards, in bits multiplied and added."""
        work = seen = held = 0
        per_card = max(w * (min(n, most) // 2) ** (self.cards - 1) for n, w in self.piles)
        for count, weight in self.piles:
            rows, seen = min(seen, most) + 1, seen + count
            row = (per_card + 1) * min(seen, most) * self._width(most) // 4 if weight else 0
            work += rows * (min(count, most) + 1) * (row + self._width(most) + _STEP_OVERHEAD)
            held = (min(seen, most) + 1) * row
        return max(work, held * _HELD_BIT)

    def _width(self, most: int) -> int:
        """Bits enough for any count of shoes: C(n, k) is below both 2^n and n^k."""
        return min(self.size, most * self.size.bit_length()) + 1

    def _shoes(self, most: int) -> dict[int, tuple[int, mpz]]:
        """For each number of cards, the least score and the shoes with each score from there."""
        width, rows = self._width(most), {0: (0, mpz(1))}
        for count, weight in track(self.piles, len(self.piles), "Counting shoes"):
            takes = [
                (weight * comb(taken, self.cards), comb(count, taken))
                for taken in range(min(count, most) + 1)
            ]
            grown = {}
            for cards in range(min(len(rows) + count, most + 1)):
                parts = [
                    (score + rows[cards - taken][0], rows[cards - taken][1] * ways)
                    for taken, (score, ways) in enumerate(takes)
                    if cards - taken in rows
                ]
                least = min(score for score, _ in parts)
                grown[cards] = least, sum((x << width * (at - least) for at, x in parts), mpz(0))
            rows = grown
        return rows


def scoring(game: Analysis, name: str) -> Scoring | None:
    """How a side bet scores; None if its cards do not fall into piles.

    The piles are found in what settlement pays for each pair, so no kind of line is named here.
    """
    rules, bet = game.rules, game.rules.side_bets[name]
    if settlement.pairs_read(rules, name) > 1:
        return None
    kinds = game.shoe.kinds(bet.reads_suits or bool(rules.multiplier))
    copies = {card: count for card, count in kinds if count}
    rows = _nets(game, name, list(copies))
    columns = list(zip(*rows, strict=True))
    worst = min(set().union(*rows))
    for side in (rows, columns):
        if all(len(set(row)) == 1 for row in side):
            return _in_units(1, _piles(side, copies), worst)
    # Two cards of one pile have the same row, which pays within that pile and nowhere else.
    for row in set(rows):
        if row != tuple(max(row) if other == row else worst for other in rows):
            return None
    return _in_units(2, _piles(rows, copies), worst)


def _nets(game: Analysis, name: str, cards: Sequence[Card]) -> list[_Nets]:
    """What one unit nets on each pair of cards, on average over any multiplier."""
    rules, stake = game.rules, game.stake_on(name)
    paytable = settlement.paytable(rules, name, stake)
    (own,) = settlement.conditions(rules, [name])
    asked = (SAME_SUIT, *own) if rules.multiplier else own

    @cache
    def net(deal: Deal) -> Rational:
        drawn = with_draws({deal: 1}, rules.multiplier) if rules.multiplier else {deal: 1}
        ways: Counter[str] = Counter()
        for each, weight in drawn.items():
            ways[str(settlement.outcome(rules, name, each, True, stake))] += weight
        return sum(paytable[outcome].pays * n for outcome, n in ways.items()) / ways.total()

    return [
        tuple(net(deal_of([(player, dealer)], rules.ranking, (asked,))) for dealer in cards)
        for player in cards
    ]


def _piles(rows: Sequence[_Nets], copies: dict[Card, int]) -> list[tuple[Rational, int]]:
    """What each pile nets at best, and its size."""
    sizes: dict[_Nets, int] = defaultdict(int)
    for row, count in zip(rows, copies.values(), strict=True):
        sizes[row] += count
    return [(max(row), count) for row, count in sizes.items()]


def _in_units(cards: int, piles: Sequence[tuple[Rational, int]], worst: Rational) -> Scoring:
    unit = common_step([net - worst for net, _ in piles])
    ordered = tuple((count, int((net - worst) / unit)) for net, count in sorted(piles))
    return Scoring(cards, ordered, unit, worst)
