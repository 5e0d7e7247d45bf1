"""Sums beyond exact reach, with a bound on every error.

Weighting k steps by r^k moves the mean of the sum to the total asked about (the saddle point).
The weighted sum then lies in a window of M steps but for a chance that Bernstein's inequality
bounds, and within it is the discrete Fourier transform of its characteristic function: the
trapezoid rule on a circle of radius r. Only the nodes near a peak matter. All peaks are found
by bisection with a bound in integers, because a fine lattice has many besides the central one.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from math import isqrt
from typing import Any

from mpmath import MPContext
from sympy import Rational

from warodds.analysis.session.estimate import Estimate, TooMuchWorkError, enclosing
from warodds.analysis.session.lattice import (
    Lattice,
    Terms,
    first_where,
    mean_of,
    mirrored,
    variance_of,
    weight_of,
)
from warodds.progress import track

_MAX_WORK = 5 * 10**8  # of one circle, in bits of complex products: a few seconds
_NODE_TERMS = 8  # a node's power costs as much as so many more terms
_PRODUCT_OVERHEAD = 300
_MAX_SEARCH = 900_000  # pairs of terms looked at: about a second
_LIKELIEST = 3
_GUARD_DIGITS = 12
_ROUGH_DIGITS = 3
_SEARCH_BITS = 96


class Circle:
    """The weighted sum whose mean is `centre` steps, or the plain sum if that is None."""

    def __init__(self, terms: Terms, rounds: int, digits: int, centre: int | None = None) -> None:
        self.terms, self.rounds = terms, rounds
        size = (terms[-1][0] * rounds).bit_length()
        self.error_bits = digits * 10 // 3 + size // 2
        # Rounding is magnified by the power, the phase and the division by 1 - z: `size` bits each.
        self.bits = self.error_bits + 3 * size + 64
        mp = self.mp = MPContext()
        mp.prec = self.bits
        self.tilt = mp.mpf(0) if centre is None else self._saddle(centre)
        weights = self._tilted(self.tilt)
        self.log_growth = rounds * mp.log(mp.fsum(weights) / weight_of(terms))
        self.chances = [weight / mp.fsum(weights) for weight in weights]
        mean = mp.fdot(self.chances, [steps for steps, _ in terms])
        variance = mp.fdot(self.chances, [(steps - mean) ** 2 for steps, _ in terms])
        exponent = self.error_bits * 7 // 10 + 3  # e^-exponent is below 2^-(error_bits + 2)
        jump = terms[-1][0] * mp.mpf(exponent) / 3
        reach = jump + mp.sqrt(jump**2 + 2 * exponent * rounds * variance) + 2
        self.start = max(int(rounds * mean - reach), 0)
        self.end = min(int(rounds * mean + reach), terms[-1][0] * rounds) + 1
        self.size = (self.end - self.start) | 1  # odd, so that the nodes pair off as conjugates
        # Finding the quantiles goes round the nodes a few times for each bit of the size.
        self._node_work = (len(terms) + _NODE_TERMS + size // 8) * (self.bits + _PRODUCT_OVERHEAD)
        self.runs = self._peaks()
        self.work = self._node_work * sum(map(len, self.runs))
        self._transform = cache(self._sum_nodes)

    def _tilted(self, tilt: Any) -> list[Any]:
        return [weight * self.mp.exp(tilt * steps) for steps, weight in self.terms]

    def _saddle(self, centre: int) -> Any:
        """Any tilt gives a right bound; this one only has to make it tight."""
        mp, goal = self.mp, self.mp.mpf(2 * centre - 1) / 2
        low, high = mp.mpf(0), mp.mpf((weight_of(self.terms) * self.rounds).bit_length() + 2)
        for _ in range((self.terms[-1][0] * self.rounds).bit_length() + 16):
            middle = (low + high) / 2
            weights = self._tilted(middle)
            mean = mp.fdot(weights, [steps for steps, _ in self.terms]) / mp.fsum(weights)
            low, high = (middle, high) if mean * self.rounds < goal else (low, middle)
        return high

    def _peaks(self) -> list[range]:
        """The runs of nodes at which the characteristic function may not be negligible.

        |phi|^N <= exp(-2N * sum of q_i q_j sin^2(pi x_ij)), and sin(pi x) >= 3x - 4x^3. The bound
        holds for any choice of pairs, so only those with one of the likeliest terms are taken.
        """
        size, steps = self.size, (steps for steps, _ in self.terms)
        ranked = sorted(zip(self.chances, steps, strict=True), reverse=True)
        pairs = [
            (abs(one - other), int(self.mp.ldexp(2 * self.rounds * p * q, _SEARCH_BITS)))
            for index, (p, one) in enumerate(ranked[:_LIKELIEST])
            for q, other in ranked[index + 1 :]
        ]
        exponent = (self.error_bits + size.bit_length() + 2) * 7 // 10 + 1
        negligible = (exponent << _SEARCH_BITS) * size**6
        pending, work = [(1, size // 2)] if size > 1 else [], 0
        runs: list[range] = []
        for _ in range(_MAX_SEARCH // (len(pairs) + 1) // (1 + size.bit_length() // 64)):
            if not pending:
                return runs
            first, last = pending.pop()
            decay = 0
            for gap, strength in pairs:
                (turn, at), (last_turn, to) = divmod(gap * first, size), divmod(gap * last, size)
                if turn == last_turn:
                    near = min(at, size - to)
                    decay += strength * (3 * near * size**2 - 4 * near**3) ** 2
            if decay >= negligible:
                continue
            if last - first > 3:
                pending += [((first + last) // 2 + 1, last), (first, (first + last) // 2)]
                continue
            if (work := work + (last - first + 1) * self._node_work) > _MAX_WORK:
                break
            if runs and runs[-1].stop == first:
                first = runs.pop().start
            runs.append(range(first, last + 1))
        raise TooMuchWorkError

    def _fixed(self, number: Any) -> tuple[int, int]:
        return int(self.mp.ldexp(number.real, self.bits)), int(
            self.mp.ldexp(number.imag, self.bits)
        )

    def _root(self, turns: int) -> Any:
        return self.mp.expjpi(self.mp.mpf(2 * (turns % self.size)) / self.size)

    @cached_property
    def _nodes(self) -> list[list[tuple[int, int]]]:
        """phi^N / (1 - 1/z) at each node of each run, last first, in fixed point."""
        mp, shrink, nodes = self.mp, self.mp.exp(-self.tilt), []
        turns = [self._root(steps) for steps, _ in self.terms] + [self._root(-1)]
        for run in track(self.runs, len(self.runs), "Summing peaks"):
            values = []
            at = [
                q * self._root(s * run.start)
                for (s, _), q in zip(self.terms, self.chances, strict=True)
            ]
            at.append(shrink * self._root(-run.start))
            for _ in run:
                power = mp.exp(self.rounds * mp.log(mp.fsum(at[:-1])))
                values.append(self._fixed(power / (1 - at[-1])))
                at = [value * turn for value, turn in zip(at, turns, strict=True)]
            nodes.append(values[::-1])
        return nodes

    def _sum_nodes(self, total: int) -> Any:
        """The sum over nodes l of their value times exp(-2 pi i l total / M), by Horner's rule."""
        (cos, sin), bits, result = self._fixed(self._root(-total)), self.bits, 0
        for run, values in zip(self.runs, self._nodes, strict=True):
            real = imag = 0
            for a, b in values:
                real, imag = (
                    a + (real * cos - imag * sin >> bits),
                    b + (real * sin + imag * cos >> bits),
                )
            phase = self._fixed(self._root(-total * run.start))
            result += real * phase[0] - imag * phase[1]
        return self.mp.ldexp(2 * result, -2 * bits)

    def between(self, start: int, end: int) -> tuple[Any, Any]:
        """Bounds on the plain sum's chance to be from `start` up to but not including `end`."""
        mp = self.mp
        first, last = max(start, self.start), min(end, self.end)
        inside = mp.mpf(0)
        if first < last:
            fall = mp.exp(-self.tilt * (last - first))
            centre = (1 - fall) / -mp.expm1(-self.tilt) if self.tilt else last - first
            inside = (centre + self._transform(first) - fall * self._transform(last)) / self.size
            inside *= mp.exp(-self.tilt * (first - start))
        scale = mp.exp(self.log_growth - self.tilt * start)
        error = mp.ldexp(2, -self.error_bits)  # the window twice, the nodes left out, and rounding
        return max(inside - error, 0) * scale, (inside + error) * scale

    def reaching(self, level: Rational, totals: range) -> range:
        """The totals that could be the first at which the cumulative chance reaches a level."""
        goal = self.mp.mpf(level.p) / level.q
        low, high = totals[0], totals[-1]
        first = first_where(lambda total: self.between(0, total + 1)[1] >= goal, low, high)
        last = first_where(lambda total: self.between(0, total + 1)[0] >= goal, low, high)
        return range(first, last + 1)


class ContourSum:
    """Bounded chances, tight enough for `digits` significant digits."""

    def __init__(self, lattice: Lattice, digits: int) -> None:
        self._lattice, self._digits = lattice, digits + _GUARD_DIGITS
        terms, rounds = lattice.terms, lattice.rounds
        self._plain = Circle(terms, rounds, self._digits)
        self._mean = mean_of(terms) * rounds
        self._bulk = 5 * isqrt(int(variance_of(terms) * rounds))
        self._circles: dict[tuple[bool, int], Circle] = {}

    def between(self, spans: Sequence[tuple[int, int]]) -> list[Estimate]:
        """The chance of each span of steps, from its start up to but not including its end."""
        return [self._estimate(*self._bounds(start, end)) for start, end in spans]

    def quantiles(self, levels: Sequence[Rational], edges: Iterable[int] = ()) -> list[range]:
        """For each level, the totals that could be the least to reach it."""
        # A rough circle has far fewer nodes, and leaves the fine one only a few totals to try.
        rough = self._plain
        with suppress(TooMuchWorkError):
            rough = Circle(self._lattice.terms, self._lattice.rounds, _ROUGH_DIGITS)
        return [
            self._plain.reaching(level, rough.reaching(level, range(rough.start, rough.end)))
            for level in track(levels, len(levels), "Finding quantiles")
        ]

    def in_bulk(self, start: int, end: int) -> Estimate:
        """The chance of one span, to so many decimal places rather than significant digits."""
        return self._estimate(*self._plain.between(start, end))

    @property
    def work(self) -> int:
        """The cost of the sums that are near the mean."""
        return self._plain.work

    def _bounds(self, start: int, end: int) -> tuple[Any, Any]:
        """A far tail has a circle of its own, or else is bounded only to decimal places."""
        top = self._lattice.top
        with suppress(TooMuchWorkError):
            if end <= self._mean - self._bulk:
                return self._tail(top + 1 - end, top + 1 - start, is_low=True)
            if start >= self._mean + self._bulk + 1:
                return self._tail(start, end, is_low=False)
        return self._plain.between(start, end)

    def _tail(self, start: int, end: int, is_low: bool) -> tuple[Any, Any]:
        lattice = self._lattice
        terms = mirrored(lattice.terms) if is_low else lattice.terms
        near = (
            c for (low, at), c in self._circles.items() if low == is_low and abs(at - start) <= 1
        )
        circle = next(near, None) or Circle(terms, lattice.rounds, self._digits, start)
        self._circles[is_low, start] = circle
        return circle.between(start, end)

    def _estimate(self, low: Any, high: Any) -> Estimate:
        return enclosing(low._mpf_, high._mpf_, self._digits)
