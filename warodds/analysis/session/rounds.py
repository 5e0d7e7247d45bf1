"""The result of many rounds, with a shuffle before each."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

from sympy import Expr, Rational, ceiling, floor

from warodds.analysis.session.by_wars import GUARD_DIGITS, ByWarsSum, NearbySum, by_wars_work
from warodds.analysis.session.contour import ContourSum
from warodds.analysis.session.estimate import Chance, Estimate, TooMuchWorkError
from warodds.analysis.session.followed import followed_bet, one_round
from warodds.analysis.session.lattice import Lattice, weight_of
from warodds.analysis.session.powers import ExactSum, exact_work
from warodds.analysis.session.streaks import streak_chance
from warodds.engine.distribution import Distribution
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, plural
from warodds.exact import MAX_DIGITS, Number, read_money, read_whole, square_root, truncated
from warodds.game.rules import MAIN
from warodds.values import FrozenDict, Record, Result

MAX_ROUNDS = 10**9
LEVELS = tuple(Rational(percent, 100) for percent in (1, 5, 25, 50, 75, 95, 99))
_ALWAYS_EXACT = 10_000  # rounds of the main bet, even where that takes a while
_QUICK_WORK = 2 * 10**10
_MAX_WORK = 25 * 10**10
_LONGEST_EXACT = 400_000  # bits; reducing and writing a fraction takes time as their square
_QUICK_CIRCLE = 7 * 10**7
_MAX_BY_WARS = 3 * 10**9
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
    streak: int | str | None = None,
) -> "Rounds":
    """The total of `count` flat bets on "main", a side bet, or as the "dealer".

    Without a `bet` it is the main bet, together with any side stakes.
    Chances are exact where that is quick. Otherwise each is an `Estimate`: bounds that are
    tight to `digits` significant digits, or with an odd commission perhaps only to decimal
    places. `at_least` and `at_most` add rows to its tables. `streak` asks for the chances of so
    many losses, wins or ties in a row.
    """
    with located("rounds"):
        number = read_whole(count, 1, MAX_ROUNDS)
    with located("streak"):
        length = None if streak is None else read_whole(streak, 1, MAX_ROUNDS)
    tails: dict[str, Rational] = {}
    for key, total in (("at_least", at_least), ("at_most", at_most)):
        with located(key.replace("_", " ")):
            tails |= {} if total is None else {key: read_money(total)}
    game = game_of(game)
    name = followed_bet(game, bet)
    result = Rounds(game, name, number, read_whole(digits, 0, MAX_DIGITS + 3), tails, length)
    _ = result.is_exact  # too much work is refused at once
    return result


def _can_be_exact(lattice: Lattice, work: int) -> bool:
    bits = lattice.rounds * weight_of(lattice.terms).bit_length()
    return bits <= _LONGEST_EXACT and exact_work(lattice) <= work


class Rounds(Record, Result, eq=False):
    """Totals are in initial bets, or in money if the game has a stake. Worked out on first use."""

    view = "rounds"

    game: Analysis
    bet: str
    count: int
    digits: int
    tails: dict[str, Rational]  # the totals asked about, under "at_least" and "at_most"
    streak: int | None = None  # the length of streak asked about

    @property
    def is_exact(self) -> bool:
        """Whether the chances are rationals rather than estimates."""
        return isinstance(self._sum, ExactSum)

    @property
    def mean(self) -> Rational:
        """The expected total."""
        return self.count * self._stake * self._one_round.mean

    @property
    def variance(self) -> Rational:
        """The variance of the total."""
        return self.count * self._stake**2 * self._one_round.variance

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
    def streaks(self) -> dict[str, Chance]:
        """The chances of at least `streak` "losses", "wins" and "ties" in a row, if it was given.

        A loss is a round that loses money. A bet that is placed only in a war has no "ties".
        """
        if not self.streak:
            return FrozenDict()
        game, results = self.game, self._one_round.probabilities().items()
        each_round = {
            "losses": sum((chance for net, chance in results if net < 0), Rational(0)),
            "wins": sum((chance for net, chance in results if net > 0), Rational(0)),
        }
        if not ((side_bet := game.rules.side_bets.get(self.bet)) and side_bet.is_on_war):
            staked = replace(game, stake=game.stake or Rational(1))  # a fee needs some stake
            each_round["ties"] = staked.figure("tie_probability")
        of = partial(streak_chance, length=self.streak, rounds=self.count, digits=self.digits)
        return FrozenDict({kind: of(chance) for kind, chance in each_round.items()})

    @cached_property
    def quantiles(self) -> dict[Rational, Rational | None]:
        """For each of LEVELS, the least total with at least that chance of it or less.

        It is None if an estimate cannot tell which total that is: see `quantile_bounds`.
        """
        bounds = self.quantile_bounds.items()
        return FrozenDict({level: low if low == high else None for level, (low, high) in bounds})

    @cached_property
    def quantile_bounds(self) -> dict[Rational, tuple[Rational, Rational]]:
        """The least and the most that each quantile can be."""
        # An exact pass notes the edges that it goes by, which saves passes of their own.
        inner = self._edges[1:-1]
        nearby = [cut for cut in self._zero_cuts[1:3] if inner and inner[0] <= cut <= inner[-1]]
        found = self._sum.quantiles(LEVELS, self._edges + nearby)
        totals = ((self._lattice.total(own[0]), self._lattice.total(own[-1])) for own in found)
        return FrozenDict(zip(LEVELS, totals, strict=True))

    @cached_property
    def histogram(self) -> tuple[Bar, ...]:
        """Bars of equal width around the mean; the outer two take in the tails."""
        spans, total = list(pairwise(self._edges)), self._lattice.total
        chances = zip(spans, self._between(spans), strict=True)
        return tuple(Bar(total(start), total(end - 1), chance) for (start, end), chance in chances)

    @property
    def bar_width(self) -> Rational:
        """From the lowest total of an inner bar to its highest."""
        return (self._bar_steps - 1) * self._lattice.step

    @property
    def _bar_steps(self) -> int:
        spread = truncated(square_root(self.variance / self._lattice.step**2), 0) + 1
        return -(-7 * spread // _BARS)

    @cached_property
    def _edges(self) -> list[int]:
        lattice, width = self._lattice, self._bar_steps
        first = int(lattice.steps(self.mean)) - width * (_BARS // 2 - 1)
        inner = (first + width * bar for bar in range(_BARS))
        return sorted({0, lattice.top + 1, *(edge for edge in inner if 0 < edge <= lattice.top)})

    @property
    def _stake(self) -> Rational:
        return self.game.stake_on(self.bet) or 1

    @cached_property
    def _one_round(self) -> Distribution:
        return one_round(self.game, self.bet)

    @cached_property
    def _lattice(self) -> Lattice:
        units = Lattice.of(self._one_round, self.count)
        stake = self._stake
        return replace(units, origin=units.origin * stake, step=units.step * stake)

    @cached_property
    def _sum(self) -> ExactSum | ContourSum | ByWarsSum | NearbySum:
        """The first method that is quick, or else the first that is within its limit."""
        lattice, digits = self._lattice, self.digits
        is_promised = self.bet == MAIN and self.count <= _ALWAYS_EXACT
        if _can_be_exact(lattice, _MAX_WORK if is_promised else _QUICK_WORK):
            return ExactSum(lattice)
        contour = self._contour
        if contour and contour.work <= _QUICK_CIRCLE:
            return contour
        if by_wars_work(lattice, digits) <= _MAX_BY_WARS:
            return ByWarsSum(lattice, digits)
        if contour:
            return contour
        if _can_be_exact(lattice, _MAX_WORK):
            return ExactSum(lattice)
        with suppress(TooMuchWorkError):
            return NearbySum(lattice, digits)
        raise InputError(
            f"{plural(self.count, 'round')} would take too long with such uneven amounts: up to "
            f"{self._most_rounds():,} would fit. Rounder amounts, or fewer digits, allow more."
        )

    def _most_rounds(self) -> int:
        def is_too_many(count: int) -> bool:
            lattice = replace(self._lattice, rounds=count)
            is_exact = _can_be_exact(lattice, _MAX_WORK)
            return not is_exact and by_wars_work(lattice, self.digits) > _MAX_BY_WARS

        return bisect_left(range(1, self.count), True, key=is_too_many)

    @cached_property
    def _contour(self) -> ContourSum | None:
        with suppress(TooMuchWorkError):
            return ContourSum(self._lattice, self.digits)
        return None

    def _sharpened(self, span: tuple[int, int], chance: Chance) -> Chance:
        """A far tail to significant digits if that is within the limit, not just to places."""
        is_tail = span[0] == 0 or span[1] > self._lattice.top
        is_bounded = isinstance(self._sum, ByWarsSum) and isinstance(chance, Estimate)
        if is_tail and is_bounded and chance.high.adjusted() < -GUARD_DIGITS and self._contour:
            return self._contour.between([span])[0]
        return chance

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
        chances = zip(open_spans, self._sum.between(open_spans), strict=True)
        found = {span: self._sharpened(span, chance) for span, chance in chances}
        return [found.get(span, Rational(int(span == everything))) for span in clamped]
