"""Exact distributions: integer weights over one total."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from sympy import Expr, Rational

from warodds.exact import square_root
from warodds.values import Record


class Distribution(Record):
    """Each value that can occur, with its weight."""

    weights: Mapping[Rational, int]

    @classmethod
    def of(cls, weighted: Iterable[tuple[Rational, int]]) -> "Distribution":
        """The distribution of (value, weight) pairs, with equal values merged."""
        weights: Counter[Rational] = Counter()
        for value, weight in weighted:
            if weight:
                weights[value] += weight
        return cls(dict(weights))

    @cached_property
    def total(self) -> int:
        """The sum of the weights."""
        return sum(self.weights.values())

    @cached_property
    def mean(self) -> Rational:
        """The expected value."""
        return sum(value * weight for value, weight in self.weights.items()) / self.total

    @cached_property
    def variance(self) -> Rational:
        """The expected squared distance from the mean."""
        squares = sum(value * value * weight for value, weight in self.weights.items())
        return squares / self.total - self.mean**2

    @property
    def standard_deviation(self) -> Expr:
        """The exact square root of the variance."""
        return square_root(self.variance)

    def probabilities(self) -> dict[Rational, Rational]:
        """The chance of each value, lowest value first."""
        return {value: Rational(self.weights[value], self.total) for value in sorted(self.weights)}
