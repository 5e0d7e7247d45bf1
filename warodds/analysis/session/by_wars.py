"""Sums on a lattice too fine for the other methods, such as an odd commission makes.

The results of a round fall into two kinds, with and without a war, each on a coarse lattice. So
the total is a whole number of coarse units, plus a remainder for each war.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import isqrt
from typing import NamedTuple

from gmpy2 import bit_scan1, comb, mpz, pack, unpack
from sympy import Rational, ceiling, floor

from warodds.analysis.session.cells import Cells
from warodds.analysis.session.contour import ContourSum, TooMuchWorkError
from warodds.analysis.session.estimate import Chance, Estimate, between
from warodds.analysis.session.lattice import Lattice, Terms, coarse_unit, weight_of
from warodds.engine.distribution import Distribution
from warodds.progress import track

GUARD_DIGITS = 6
_NEAR_DENOMINATOR = 5_000


class _Row(NamedTuple):
    """Chances in fixed point, packed into one integer, from that of `first` units upward."""

    first: int
    packed: mpz


def _kinds(terms: Terms) -> tuple[int, int, Terms, Terms]:
    """The unit, a war's remainder, and the terms in units without a war and with one."""
    unit = coarse_unit([steps for steps, _ in terms])
    peace, war = (
        tuple((steps // unit, weight) for steps, weight in terms if bool(steps % unit) == is_war)
        for is_war in (False, True)
    )
    return unit, max(steps % unit for steps, _ in terms), peace, war


def _likely_wars(lattice: Lattice, war: Terms, bits: int) -> range:
    """The numbers of wars, but for a chance below 2^-bits, by Bernstein's inequality."""
    share, exponent = Rational(weight_of(war), weight_of(lattice.terms)), bits * 7 // 10 + 2
    mean = lattice.rounds * share
    reach = isqrt(int(2 * exponent * mean * (1 - share))) + 2 * exponent // 3 + 3 if war else 0
    return range(max(int(mean) - reach, 0), min(int(mean) + reach, lattice.rounds) + 1)


def _kept_bits(lattice: Lattice, digits: int) -> int:
    return (digits + GUARD_DIGITS) * 10 // 3 + lattice.rounds.bit_length() + 8


def by_wars_work(lattice: Lattice, digits: int) -> int:
    """The bits that a `ByWarsSum` holds."""
    (_, _, peace, war), bits = _kinds(lattice.terms), _kept_bits(lattice, digits)
    span = max(kind[-1][0] - kind[0][0] for kind in (peace, war) if kind) + 1
    cells = span * min(isqrt(bits * lattice.rounds), lattice.rounds)
    return len(_likely_wars(lattice, war, bits)) * cells * bits


class ByWarsSum:
    """A row of chances for each number of wars. All are rounded down, so they are lower bounds,
    and the weight that has gone missing is the most that any sum of them can be out."""

    def __init__(self, lattice: Lattice, digits: int) -> None:
        self._digits, self._bits = digits + GUARD_DIGITS, _kept_bits(lattice, digits)
        self._top, self._width = lattice.top, 2 * self._bits + 1
        self._cells = Cells(self._width)
        self._unit, remainder, peace, war = _kinds(lattice.terms)
        rounds, wars = lattice.rounds, _likely_wars(lattice, war, self._bits)
        one_peace, one_war = self._one_round(peace), self._one_round(war)
        at_war = list(
            accumulate([self._power(one_war, wars[0]), *[one_war] * (len(wars) - 1)], self._times)
        )
        at_peace, most = self._power(one_peace, rounds - wars[-1]), wars[-1]
        calm, fought = mpz(weight_of(peace)), mpz(weight_of(war))
        ways = comb(rounds, most) * fought**most * calm ** (rounds - most)
        everything = (calm + fought) ** rounds
        cut = max(everything.bit_length() - 2 * self._bits, 0)  # no need to divide the whole
        self._rows: list[tuple[int, int, mpz]] = []  # the least total, cells, and running sums
        for count in track(reversed(wars), len(wars), "Adding rounds"):
            chance = (ways >> cut << self._bits) // ((everything >> cut) + bool(cut))
            row = self._times(self._times(at_war.pop(), _Row(0, chance)), at_peace)
            sums = list(accumulate(unpack(row.packed, self._width), initial=mpz(0)))
            least = row.first * self._unit + count * remainder
            self._rows.append((least, len(sums) - 1, pack(sums, self._bits + 1)))
            at_peace = self._times(at_peace, one_peace)
            ways = ways * (count * calm) // ((rounds - count + 1) * fought or 1)
        self._missing = (1 << self._bits) - self._below(self._top + 1)

    def _one_round(self, terms: Terms) -> _Row:
        first, total = terms[0][0] if terms else 0, weight_of(terms)
        cells = ((n << self._bits) // total << (at - first) * self._width for at, n in terms)
        return _Row(first, mpz(sum(cells)))

    def _times(self, left: _Row, right: _Row) -> _Row:
        product, width = self._cells.shifted(left.packed * right.packed, self._bits), self._width
        empty = (bit_scan1(product) or 0) // width
        return _Row(left.first + right.first + empty, product >> empty * width)

    def _power(self, row: _Row, exponent: int) -> _Row:
        power = _Row(0, mpz(1) << self._bits)
        for bit in f"{exponent:b}":
            power = self._times(power, power)
            power = self._times(power, row) if bit == "1" else power
        return power

    def _below(self, total: int) -> int:
        """The weight that is known to lie below a total."""
        found, size = 0, self._bits + 1
        for least, cells, sums in self._rows:
            at = min(max(-((least - total) // self._unit), 0), cells) * size
            found += sums[at : at + size]
        return int(found)

    def between(self, spans: Sequence[tuple[int, int]]) -> list[Chance]:
        """The chance of each span of steps, from its start up to but not including its end."""
        whole, found = 1 << self._bits, (self._below(end) - self._below(at) for at, end in spans)
        return [between(low, low + self._missing, whole, self._digits) for low in found]

    def quantiles(self, levels: Sequence[Rational], edges: Iterable[int] = ()) -> list[range]:
        """For each level, the totals that could be the least to reach it."""

        def first(weight: Rational) -> int:
            return bisect_left(
                range(self._top), int(ceiling(weight)), key=lambda x: self._below(x + 1)
            )

        goals = (level * (1 << self._bits) for level in levels)
        return [range(first(goal - self._missing), first(goal) + 1) for goal in goals]


class NearbySum:
    """For very many rounds: the sum with a war's remainder made rounder.

    The number of wars is known within a range, so the two totals are a known distance apart.
    """

    def __init__(self, lattice: Lattice, digits: int) -> None:
        unit, remainder, peace, war = _kinds(lattice.terms)
        rounder = Rational(remainder, unit).limit_denominator(_NEAR_DENOMINATOR) * unit
        if rounder == remainder:
            raise TooMuchWorkError
        results = [(Rational(at * unit), weight) for at, weight in peace]
        results += [(at * unit + rounder, weight) for at, weight in war]
        self._near = Lattice.of(Distribution.of(results), lattice.rounds)
        self._sum, self._digits = ContourSum(self._near, digits), digits + GUARD_DIGITS
        wars = _likely_wars(lattice, war, self._digits * 10 // 3 + 4)
        self._ahead = sorted((remainder - rounder) * count for count in (wars[0], wars[-1]))

    def between(self, spans: Sequence[tuple[int, int]]) -> list[Chance]:
        """The chance of each span of steps, from its start up to but not including its end."""
        (least, most), whole = self._ahead, 10**self._digits
        lows = (self._parts(start - least, end - most, 0) - 1 for start, end in spans)
        highs = (self._parts(start - most, end - least, 1) + 2 for start, end in spans)
        return [
            between(max(low, 0), min(high, whole), whole, self._digits)
            for low, high in zip(lows, highs, strict=True)
        ]

    def _parts(self, start: Rational, end: Rational, bound: int) -> int:
        """A lower (0) or upper (1) bound for the nearby sum, cut down to whole parts."""
        first, last = (int(ceiling(self._near.steps(each))) for each in (start, end))
        if first >= last:
            return 0
        found: Estimate = self._sum.in_bulk(first, last)
        value = (found.low, found.high)[bound]
        return int(Rational(*value.as_integer_ratio()) * 10**self._digits)

    def quantiles(self, levels: Sequence[Rational], edges: Iterable[int] = ()) -> list[range]:
        """For each level, the totals that could be the least to reach it."""
        (least, most), doubt, total = self._ahead, Rational(1, 10**self._digits), self._near.total
        found = self._sum.quantiles([level + side for level in levels for side in (-doubt, doubt)])
        return [
            range(int(ceiling(total(low[0]) + least)), int(floor(total(high[-1]) + most)) + 1)
            for low, high in zip(found[::2], found[1::2], strict=True)
        ]
