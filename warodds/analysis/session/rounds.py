"""The result of many rounds, with a shuffle before each."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from sympy import Expr, Rational, ceiling, floor

from warodds.analysis.session.contour import ContourSum, TooMuchWorkError
from warodds.analysis.session.estimate import Chance
from warodds.analysis.session.lattice import Lattice
from warodds.analysis.session.powers import ExactSum, exact_work
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, plural
from warodds.exact import MAX_DIGITS, Number, read_money, read_whole, square_root, truncated
from warodds.game.rules import COMBINED, MAIN
from warodds.values import FrozenDict, Record, Result

MAX_ROUNDS = 10**9
LEVELS = tuple(Rational(percent, 100) for percent in (1, 5, 25, 50, 75, 95, 99))
_ALWAYS_EXACT = 10_000  # rounds of the main bet, even where that takes a while
_QUICK_WORK = 2 * 10**10
_MAX_WORK = 25 * 10**10
_BARS = 16


class Bar(Record):
    """The chance that the total is from `low` to `high`, both included."""

    low: Rational
    high: Rational
    probability: Chance


def rounds(
    game: GameLike,
    count: int | str,
    *,
    bet: str | None = None,
    digits: int = 12,
    at_least: Number | None = None,
    at_most: Number | None = None,
) -> "Rounds":
    """The total of `count` flat bets on "main", a side bet, or as the "dealer".

    Without a `bet` it is the main bet, together with any side stakes.
    Chances are exact where that is quick. Otherwise each is an `Estimate`: bounds that are
    tight to `digits` significant digits. `at_least` and `at_most` add rows to its tables.
    """
    with located("rounds"):
        number = read_whole(count, 1, MAX_ROUNDS)
    tails: dict[str, Rational] = {}
    for key, total in (("at_least", at_least), ("at_most", at_most)):
        with located(key.replace("_", " ")):
            tails |= {} if total is None else {key: read_money(total)}
    game = game_of(game)
    name = game.find_bet((COMBINED if game.side_stakes else MAIN) if bet is None else bet)
    result = Rounds(game, name, number, read_whole(digits, 0, MAX_DIGITS + 1), tails)
    _ = result.is_exact  # too much work is refused at once
    return result


class Rounds(Record, Result, eq=False):
    """Totals are in initial bets, or in money if the game has a stake. Worked out on first use."""

    view = "rounds"

    game: Analysis
    bet: str
    count: int
    digits: int
    tails: dict[str, Rational]  # the totals asked about, under "at_least" and "at_most"

    @property
    def is_exact(self) -> bool:
        """Whether the chances are rationals rather than estimates."""
        return isinstance(self._sum, ExactSum)

    @property
    def mean(self) -> Rational:
        """The expected total."""
        return self.count * self._stake * self.game.bet(self.bet).net.mean

    @property
    def variance(self) -> Rational:
        """The variance of the total."""
        return self.count * self._stake**2 * self.game.bet(self.bet).net.variance

    @property
    def standard_deviation(self) -> Expr:
        """The exact square root of the variance."""
        return square_root(self.variance)

    @property
    def ahead(self) -> Chance:
        """The chance of a total above zero."""
        return self._around_zero(2)

    @property
    def level(self) -> Chance:
        """The chance of a total of exactly zero."""
        return self._around_zero(1)

    @property
    def behind(self) -> Chance:
        """The chance of a total below zero."""
        return self._around_zero(0)

    def at_least(self, total: Number) -> Chance:
        """The chance of this total or more."""
        start = ceiling(self._lattice.steps(read_money(total)))
        return self._between([(start, self._lattice.top + 1)])[0]

    def at_most(self, total: Number) -> Chance:
        """The chance of this total or less."""
        return self._between([(0, floor(self._lattice.steps(read_money(total))) + 1)])[0]

    @cached_property
    def quantiles(self) -> dict[Rational, Rational | None]:
        """For each of LEVELS, the least total with at least that chance of it or less.

        It is None if that chance is too near the level for an estimate to tell.
        """
        with self._within_limits():
            # An exact pass notes the edges that it goes by, which saves passes of their own.
            inner = self._edges[1:-1]
            nearby = [cut for cut in self._zero_cuts[1:3] if inner and inner[0] <= cut <= inner[-1]]
            found = self._sum.quantiles(LEVELS, self._edges + nearby)
        totals = (None if steps is None else self._lattice.total(steps) for steps in found)
        return FrozenDict(zip(LEVELS, totals, strict=True))

    @cached_property
    def histogram(self) -> tuple[Bar, ...]:
        """Bars of equal width around the mean; the outer two take in the tails."""
        spans, total = list(pairwise(self._edges)), self._lattice.total
        chances = zip(spans, self._between(spans), strict=True)
        return tuple(Bar(total(start), total(end - 1), chance) for (start, end), chance in chances)

    @cached_property
    def _edges(self) -> list[int]:
        lattice = self._lattice
        spread = truncated(square_root(self.variance / lattice.step**2), 0) + 1
        width = -(-7 * spread // _BARS)
        first = int(lattice.steps(self.mean)) - width * (_BARS // 2 - 1)
        inner = (first + width * bar for bar in range(_BARS))
        return sorted({0, lattice.top + 1, *(edge for edge in inner if 0 < edge <= lattice.top)})

    @property
    def _stake(self) -> Rational:
        return self.game.stake_on(self.bet) or 1

    @cached_property
    def _lattice(self) -> Lattice:
        units = Lattice.of(self.game.placed_bet(self.bet).net, self.count)
        stake = self._stake
        return replace(units, origin=units.origin * stake, step=units.step * stake)

    @cached_property
    def _sum(self) -> ExactSum | ContourSum:
        work = exact_work(self._lattice)
        is_promised = self.bet == MAIN and self.count <= _ALWAYS_EXACT
        if work <= (_MAX_WORK if is_promised else _QUICK_WORK):
            return ExactSum(self._lattice)
        with self._within_limits():
            try:
                return ContourSum(self._lattice, self.digits)
            except TooMuchWorkError:
                if work > _MAX_WORK:
                    raise
        return ExactSum(self._lattice)

    @cached_property
    def _zero_cuts(self) -> tuple[int, ...]:
        zero = self._lattice.steps(Rational(0))
        return 0, int(ceiling(zero)), int(floor(zero)) + 1, self._lattice.top + 1

    def _around_zero(self, which: int) -> Chance:
        cuts = self._zero_cuts
        if self.is_exact:  # one pass finds both cuts, and is remembered
            self._between([(cuts[1], cuts[2])])
        return self._between([(cuts[which], cuts[which + 1])])[0]

    def _clamped(self, edge: int) -> int:
        return min(max(int(edge), 0), self._lattice.top + 1)

    def _between(self, spans: Sequence[tuple[int, int]]) -> list[Chance]:
        clamped = [(self._clamped(start), self._clamped(end)) for start, end in spans]
        everything = (0, self._lattice.top + 1)
        open_spans = [span for span in clamped if span[0] < span[1] and span != everything]
        with self._within_limits():
            found = dict(zip(open_spans, self._sum.between(open_spans), strict=True))
        return [found.get(span, Rational(int(span == everything))) for span in clamped]

    @contextmanager
    def _within_limits(self) -> Iterator[None]:
        try:
            yield
        except TooMuchWorkError:
            most = bisect_left(
                range(1, self.count),
                True,
                key=lambda n: exact_work(replace(self._lattice, rounds=n)) > _MAX_WORK,
            )
            raise InputError(
                f"{plural(self.count, 'round')} is past the limit on work, because one round's "
                f"results span {self._lattice.terms[-1][0]:,} steps of {self._lattice.step}: up to "
                f"{most:,} would fit, and so may far more rounds, or a rounder rate or payout."
            ) from None
