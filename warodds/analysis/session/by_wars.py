"""Sums on a lattice too fine for the other methods, such as an odd commission makes.

The results of a round fall into two kinds, with and without a war, each on a coarse lattice. So
the total is a whole number of coarse units, plus a remainder for each war.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from gmpy2 import comb, mpz, pack, unpack
from sympy import Rational, ceiling, floor

from warodds.analysis.session.cells import Cells, Row
from warodds.analysis.session.contour import ContourSum
from warodds.analysis.session.estimate import Chance, Estimate, TooMuchWorkError, between
from warodds.analysis.session.lattice import (
    Lattice,
    Terms,
    coarse_unit,
    first_where,
    mean_of,
    reach,
    variance_of,
    weight_of,
)
from warodds.engine.distribution import Distribution
from warodds.progress import track

GUARD_DIGITS = 6
_NEAR_DENOMINATOR = 5_000
_POWER_ROWS = 4  # raising a row to a power costs as much as so many more rows


def _kinds(terms: Terms, unit: int) -> tuple[int, Terms, Terms]:
    """A war's remainder, and the terms in units without a war and with one."""
    peace, war = (
        tuple((steps // unit, weight) for steps, weight in terms if bool(steps % unit) == is_war)
        for is_war in (False, True)
    )
    return max(steps % unit for steps, _ in terms), peace, war


def _likely_wars(lattice: Lattice, war: Terms, bits: int) -> range:
    """The numbers of wars, but for a chance below 2^-bits."""
    rounds, share = lattice.rounds, Rational(weight_of(war), weight_of(lattice.terms))
    fewer, more = (reach(rounds, share * (1 - share), jump, bits) for jump in (share, 1 - share))
    mean = int(rounds * share)
    return range(max(mean - fewer, 0), min(mean + more, rounds if war else 0) + 1)


def _kept_bits(lattice: Lattice, digits: int) -> int:
    return (digits + GUARD_DIGITS) * 10 // 3 + lattice.rounds.bit_length() + 8


def _work(lattice: Lattice, digits: int, unit: int) -> int:
    """The bits in all the products of rows, and in the exact chances of the numbers of wars."""
    (_, peace, war), bits = _kinds(lattice.terms, unit), _kept_bits(lattice, digits)
    wars = _likely_wars(lattice, war, bits)
    cells = sum(
        reach(rounds, variance_of(kind), abs(kind[end][0] - mean_of(kind)), bits)
        for kind, rounds in ((peace, lattice.rounds - wars[0]), (war, wars[-1]))
        if kind
        for end in (0, -1)
    )
    ways = lattice.rounds * weight_of(lattice.terms).bit_length()
    return (len(wars) + _POWER_ROWS) * (2 * bits * cells + ways // 8)


def _best_unit(lattice: Lattice, digits: int) -> int:
    """A unit of one step makes a single row, which suits results that follow no pattern."""
    units = 1, coarse_unit([steps for steps, _ in lattice.terms])
    return min(units, key=lambda unit: _work(lattice, digits, unit))


def by_wars_work(lattice: Lattice, digits: int) -> int:
    """The cost of a `ByWarsSum`, in bits of long products."""
    return _work(lattice, digits, _best_unit(lattice, digits))


class ByWarsSum:
    """A row of chances for each number of wars. All are rounded down, so they are lower bounds,
    and the weight that has gone missing is the most that any sum of them can be out."""

    def __init__(self, lattice: Lattice, digits: int) -> None:
        self._digits, self._bits = digits + GUARD_DIGITS, _kept_bits(lattice, digits)
        self._top, self._width = lattice.top, 2 * self._bits + 1
        self._cells, self._unit = Cells(self._width), _best_unit(lattice, digits)
        remainder, peace, war = _kinds(lattice.terms, self._unit)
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
            row = self._times(self._times(at_war.pop(), Row(0, chance)), at_peace)
            sums = list(accumulate(unpack(row.packed, self._width), initial=mpz(0)))
            least = row.first * self._unit + count * remainder
            self._rows.append((least, len(sums) - 1, pack(sums, self._bits + 1)))
            at_peace = self._times(at_peace, one_peace)
            ways = ways * (count * calm) // ((rounds - count + 1) * fought or 1)
        self._missing = (1 << self._bits) - self._below(self._top + 1)

    def _one_round(self, terms: Terms) -> Row:
        first, total = terms[0][0] if terms else 0, weight_of(terms)
        cells = ((n << self._bits) // total << (at - first) * self._width for at, n in terms)
        return Row(first, mpz(sum(cells)))

    def _times(self, left: Row, right: Row) -> Row:
        product = self._cells.shifted(left.packed * right.packed, self._bits)
        return self._cells.trimmed(Row(left.first + right.first, product))

    def _power(self, row: Row, exponent: int) -> Row:
        power = Row(0, mpz(1) << self._bits)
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
            least = int(ceiling(weight))
            return first_where(lambda total: self._below(total + 1) >= least, 0, self._top)

        goals = (level * (1 << self._bits) for level in levels)
        return [range(first(goal - self._missing), first(goal) + 1) for goal in goals]


class NearbySum:
    """For very many rounds: the sum with a war's remainder made rounder.

    The number of wars is known within a range, so the two totals are a known distance apart.
    """

    def __init__(self, lattice: Lattice, digits: int) -> None:
        unit = coarse_unit([steps for steps, _ in lattice.terms])
        remainder, peace, war = _kinds(lattice.terms, unit)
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
