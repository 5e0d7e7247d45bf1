"""Bounds on a walk with no limit on its rounds, in interval arithmetic.

If E[exp(-R x result)] = 1, then exp(-R x balance) keeps its average until the walk ends, and so
does the balance less the edge of each round played (Wald). Only where the walk ends is unknown,
and that is within one round of a barrier. Rounds played short of the raise break both rules, but
each is near to ruin: so there are few for each ruin, and they only widen the value at ruin.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from mpmath.ctx_iv import MPIntervalContext
from sympy import Rational, ceiling

from warodds.analysis.session.bankroll.forward import Run
from warodds.analysis.session.bankroll.walk import Walk
from warodds.analysis.session.estimate import Estimate, enclosing
from warodds.engine.distribution import Distribution

Interval = Any
_GUARD_DIGITS = 20
_GROUPS = 100
_MOST_TERMS = 80_000  # summed in the search for R; with many results, the bounds are wider


class Martingales:
    """Bounds from any balance, or tighter ones for those `on_lattice`: that the start leads to."""

    def __init__(self, walk: Walk, digits: int, on_lattice: bool = False) -> None:
        self._walk, self._digits, self._iv = walk, digits, MPIntervalContext()
        self._iv.dps = digits + _GUARD_DIGITS

        def edge(barrier: Rational) -> tuple[Rational, Rational]:
            first = walk.balance(walk.place(barrier))
            return (first - walk.step, first) if on_lattice else (barrier, barrier)

        last_ruined, least = edge(walk.need)
        self._ruined = self._span(least + walk.values[0], last_ruined)
        most, first_reached = edge(walk.goal or walk.need)
        self._reached = self._span(first_reached, max(most + walk.values[-1], first_reached))
        self._short = self._span(walk.need, walk.war_need)
        # From a short balance, so many of the worst results in a row are ruin.
        worst = min(walk.short_moves.weights)
        losses = int(ceiling((walk.war_need - walk.need) / -worst))
        chance = self._number(walk.short_moves.probabilities()[worst])
        self._short_rounds = self._iv.mpf([0, (losses / chance**losses).b])  # for each ruin

    def ruin(self, balance: Rational) -> Estimate:
        """The chance of ruin before any goal."""
        return self._estimate(self._ruin(self._number(balance)))

    def rounds(self, balance: Rational) -> Estimate:
        """The average number of rounds, which must be finite."""
        return self._estimate(self._rounds(self._number(balance)), None)

    def enough(self, risk: Rational, per_bet: Rational) -> Rational:
        """A balance that holds ruin to a risk, in whole parts of a bet. It needs an edge."""
        iv, least = self._iv, self._corners[0][0]
        balance = -iv.log(least * self._number(risk)) / self._root
        return (int((balance * self._number(per_bet)).b) + 1) / per_bet

    def after(self, run: Run | None, has_end: bool) -> tuple[Estimate, Estimate, Estimate | None]:
        """From the start: ruin, the goal, and the average rounds if the walk `has_end`.

        A run has settled part of the weight, and leaves only the rest to these bounds.
        """
        iv, walk = self._iv, self._walk
        start = self._number(walk.start)
        ruin, rounds = self._ruin(start), self._rounds(start) if has_end else None
        if run:
            groups = [(self._span(a, b), weight) for a, b, weight in run.survivors(_GROUPS)]
            missing = iv.mpf([0, int(run.missing)])
            found = int(run.ends[-1][0]) + missing + sum(self._ruin(at) * n for at, n in groups)
            ruin = self._both(ruin, found / int(run.whole))
            if has_end:
                highest = walk.goal or walk.start + run.rounds * max(walk.values[-1], 0)
                groups.append((self._span(walk.need, highest), missing))
                played = int(sum(whole - a - b for a, b, whole in run.ends[:-1]))
                played += sum(self._rounds(at) * n for at, n in groups) - missing * run.rounds
                rounds = self._both(rounds, played / int(run.whole))
        average = self._estimate(rounds, None) if has_end else None
        return self._estimate(ruin), self._estimate(1 - ruin), average

    @cached_property
    def _root(self) -> Interval:
        """R, by bisection. It has the sign of the edge, and needs a result of the other sign."""
        iv, moves = self._iv, self._walk.moves
        sign = 1 if moves.mean > 0 else -1

        def excess(rate: Interval) -> Interval:
            return self._mean(moves, lambda x: iv.exp(-sign * rate * x)) - 1

        low, high = iv.mpf(0), iv.mpf(1)
        while not excess(high).a > 0:
            high *= 2
        for done in range(iv.prec):
            if low > 0 and done * len(moves.weights) > _MOST_TERMS:
                break
            if 0 in (found := excess(middle := ((low + high) / 2).a)):
                break
            low, high = (low, middle) if found.a > 0 else (middle, high)
        return sign * iv.mpf([low, high])

    def _value(self, balance: Interval) -> Interval:
        """What keeps its average. In a fair game that is the balance itself."""
        return self._iv.exp(-self._root * balance) if self._walk.moves.mean else balance

    @cached_property
    def _corners(self) -> list[tuple[Interval, Interval]]:
        """The extremes of that value at ruin and at the goal; none if they cannot be told apart."""
        walk = self._walk
        if max(walk.moves.weights) <= 0:
            return []
        drift = self._mean(walk.short_moves, self._value)
        if walk.moves.mean:
            drift = (drift - 1) * self._value(self._short)
        low = self._value(self._ruined) - self._short_rounds * drift
        if not walk.goal:  # ruin is no likelier than being short
            least = self._value(self._number(walk.war_need)).a
            low = self._both(low, self._iv.mpf([least, "inf"]))
        high = self._value(self._reached) if walk.goal else self._iv.mpf(0)
        return [] if 0 in low - high else [(a, b) for a in (low.a, low.b) for b in (high.a, high.b)]

    def _ruin(self, balance: Interval) -> Interval:
        iv, walk = self._iv, self._walk
        if not walk.goal and walk.moves.mean <= 0:
            return iv.mpf(1)
        if not self._corners:
            return iv.mpf([0, 1])
        value = self._value(balance)
        chances = [(value - high) / (low - high) for low, high in self._corners]
        hull = iv.mpf([min(each.a for each in chances), max(each.b for each in chances)])
        return self._both(hull, iv.mpf([0, 1]))

    def _rounds(self, balance: Interval) -> Interval:
        """By the drift of the balance; and of its square, which serves for a slight edge."""
        iv, walk, ruin = self._iv, self._walk, self._ruin(balance)
        (mean, square), (short_mean, short_square) = (
            (self._number(each.mean), self._number(each.variance + each.mean**2))
            for each in (walk.moves, walk.short_moves)
        )

        def by(measure: Callable[[Interval], Interval], drift: Interval, extra: Interval) -> Any:
            low, high = measure(self._ruined) - self._short_rounds * extra, measure(self._reached)
            return (ruin * low + (1 - ruin) * high - measure(balance)) / drift

        rounds = iv.mpf([1, "inf"])
        if walk.moves.mean:
            rounds = self._both(rounds, by(lambda x: x, mean, short_mean - mean))
        if walk.goal:
            centre = self._number((walk.need + walk.goal) / 2)
            drift = 2 * mean * (self._span(walk.need, walk.goal) - centre) + square
            extra = 2 * (short_mean - mean) * (self._short - centre) + short_square - square
            if 0 not in drift:
                rounds = self._both(rounds, by(lambda x: (x - centre) ** 2, drift, extra))
        return rounds

    def _number(self, value: Rational) -> Interval:
        return self._iv.mpf(value.p) / value.q

    def _span(self, low: Rational, high: Rational) -> Interval:
        return self._iv.mpf([self._number(low).a, self._number(high).b])

    def _both(self, one: Interval, other: Interval) -> Interval:
        return self._iv.mpf([max(one.a, other.a), min(one.b, other.b)])

    def _mean(self, moves: Distribution, of: Callable[[Interval], Interval]) -> Interval:
        return sum(of(self._number(x)) * n for x, n in moves.weights.items()) / moves.total

    def _estimate(self, bounds: Interval, most: int | None = 1) -> Estimate:
        low, high = bounds._mpi_
        return enclosing(low, high, self._digits + 6, most)
