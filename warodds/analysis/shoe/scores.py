"""Counting the shoes that favour a bet on one card, or on a tie.

Such a bet wins when its one or two cards come from the same pile: a rank, say, or all the big
cards. With n cards of a pile left, its value depends only on the score: the sum over piles of
C(n, cards) times what that pile returns. Each pile contributes a polynomial in cards and score,
and their product counts the shoes with each score. The polynomials in the score are packed into
integers, so that one multiplication does a whole row.
"""

from collections import Counter
from collections.abc import Sequence
from math import comb
from typing import NamedTuple

from gmpy2 import mpz, unpack
from sympy import Rational

from warodds.engine.game import Analysis
from warodds.engine.settlement import best_line, paid_odds
from warodds.exact import common_step
from warodds.progress import track

_STEP_OVERHEAD = 20_000  # what one pass of a Python loop costs, in bits multiplied
_HELD_BIT = 150  # memory is limited as work: each bit held at once counts as this many


class Scoring(NamedTuple):
    """A bet on `cards` cards. Each pile is its size, and what it returns in units of `unit`."""

    cards: int
    piles: tuple[tuple[int, int], ...]
    unit: Rational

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
            first = max(int(hands / self.unit) + 1, least)  # the least score that favours it
            ways = unpack(packed >> width * (first - least), width)
            score = sum(score * count for score, count in enumerate(ways, first))
            favoured, shoes = int(sum(ways)), comb(self.size, size)
            gain = (self.unit * int(score) / hands - favoured) / shoes
            found[size] = Rational(favoured, shoes), gain
        return found

    def work(self, most: int) -> int:
        """The cost of `favour` for up to `most` cards, in bits multiplied and added."""
        work = seen = held = 0
        per_card = max(w * (min(n, most) // 2) ** (self.cards - 1) for n, w in self.piles)
        for count, weight in self.piles:
            rows, seen = min(seen, most) + 1, seen + count
            row = bool(weight) * (per_card + 1) * min(seen, most) * self._width(most) // 4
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
    """How a side bet scores; None unless the same one card, or the same tie, decides each line."""
    bet = game.rules.side_bets[name]
    kinds = {(line.on, line.in_a_row) for line in bet.pays}
    if bet.is_on_war:
        return None
    if kinds in ({("player card", 1)}, {("dealer card", 1)}):
        cards = 1
    elif kinds == {("suited tie", 1)} or (kinds == {("tie", 1)} and not bet.reads_suits):
        cards = 2
    else:
        return None
    piles = []
    for card, count in game.shoe.kinds(bet.reads_suits):
        line = best_line(each for each in bet.pays if each.fits_card(card))
        returns = paid_odds(bet, line.odds, game.stake_on(name)) + 1 if line else Rational(0)
        piles += [(returns, count)] * bool(count)
    # Cards that return the same are one pile, unless it matters whether two of them tie.
    merged: Counter[tuple[Rational, int]] = Counter()
    for index, (returns, count) in enumerate(piles):
        merged[returns, index if cards == 2 and returns else 0] += count
    unit = common_step([returns for returns, _ in merged])
    ordered = sorted((int(returns / unit), count) for (returns, _), count in merged.items())
    return Scoring(cards, tuple((count, weight) for weight, count in ordered), unit)
