"""One round's results as whole steps above the worst."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import gcd, isqrt

from sympy import Rational

from warodds.engine.distribution import Distribution
from warodds.exact import common_step

Terms = tuple[tuple[int, int], ...]  # (steps, weight), from 0 steps upward


@dataclass(frozen=True)
class Lattice:
    """The results of `rounds` rounds: k steps is a total of `origin + k * step`."""

    terms: Terms
    rounds: int
    origin: Rational
    step: Rational

    @classmethod
    def of(cls, one_round: Distribution, rounds: int) -> "Lattice":
        """The coarsest lattice, with weights in lowest terms."""
        worst = min(one_round.weights)
        gaps = {value - worst: weight for value, weight in one_round.weights.items()}
        step = common_step(gaps)
        common = gcd(*gaps.values())
        terms = sorted((int(gap / step), weight // common) for gap, weight in gaps.items())
        return cls(tuple(terms), rounds, worst * rounds, step)

    @property
    def top(self) -> int:
        """The most steps that the total can reach."""
        return self.terms[-1][0] * self.rounds

    def steps(self, total: Rational) -> Rational:
        """Where a total stands, in steps; it may lie between two."""
        return (total - self.origin) / self.step

    def total(self, steps: int) -> Rational:
        """The total at so many steps."""
        return self.origin + steps * self.step


def mirrored(terms: Terms) -> Terms:
    """The same round, counted down from its best result."""
    return tuple((terms[-1][0] - steps, weight) for steps, weight in reversed(terms))


def weight_of(terms: Terms) -> int:
    """The sum of the weights."""
    return sum(weight for _, weight in terms)


def mean_of(terms: Terms) -> Rational:
    """The expected steps in one round."""
    return Rational(sum(steps * weight for steps, weight in terms), weight_of(terms))


def variance_of(terms: Terms) -> Rational:
    """The variance of the steps in one round."""
    squares = sum(steps**2 * weight for steps, weight in terms)
    return Rational(squares, weight_of(terms)) - mean_of(terms) ** 2


def reach(rounds: int, variance: Rational, jump: Rational, bits: int) -> int:
    """How far a sum gets from its mean in one direction, but for a chance below 2^-bits.

    One round has this `variance`, and passes its mean by at most `jump` in that direction.
    The bound is Bernstein's, which holds for the whole path and not only for its end.
    """
    exponent = bits * 7 // 10 + 2
    likely = isqrt(int(2 * exponent * rounds * variance)) + 2 * exponent * jump / 3
    return int(min(likely + 1, rounds * jump)) + 1


def first_where(holds: Callable[[int], object], low: int, high: int) -> int:
    """The first number from `low` for which a test holds, or else `high`.

    The standard library's bisection stops at 2^63, which a fine lattice passes.
    """
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def coarse_unit(steps: Sequence[int]) -> int:
    """The greatest unit that leaves these steps with at most two remainders.

    A commission makes a fine lattice out of two coarse ones: rounds with a war, and without.
    """
    first, *rest = steps
    splits: set[tuple[int, int | None]] = {(0, None)}  # the unit, and a step of the second kind
    for step in rest:
        splits = {(gcd(unit, step - first), other) for unit, other in splits} | {
            (unit, step) if other is None else (gcd(unit, step - other), other)
            for unit, other in splits
        }
        splits = {(unit, other) for unit, other in splits if unit != 1}
    return max((unit for unit, _ in splits), default=1) or 1
