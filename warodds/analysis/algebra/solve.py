"""The payout, prize, share or rate that gives a figure a chosen value."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sympy import Expr, Poly, Rational, Symbol, cancel, oo

from warodds.analysis.affordable import require_affordable
from warodds.analysis.algebra import symbolic
from warodds.analysis.algebra.unknowns import Unknown, find_unknown
from warodds.analysis.work import MAX_WORK
from warodds.engine import settlement
from warodds.engine.figures import SIDE_FIGURES, Figure, Kind, base_odds_key
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located
from warodds.exact import Number, ambiguous_percentage, read_number, read_proportion, truncated
from warodds.game.payouts import read_payout
from warodds.values import Record, Result

_X = Symbol("x")
_TABLES_PER_RANGE = 5


class Solution(Record):
    """A value that gives the figure, or a whole range of them, and the play there."""

    low: Expr
    high: Expr  # the same as `low` for a single value; infinite for a range with no end
    play: str
    includes_low: bool = True
    includes_high: bool = True

    @property
    def value(self) -> Expr | None:
        """The value, or None for a range."""
        return self.low if self.low == self.high else None


class Solved(Record, Result):
    """Every solution in the unknown's valid range, lowest first."""

    view = "solve"

    game: Analysis
    name: str  # the unknown, as it was asked for
    unknown: Unknown
    figure: str
    target: Rational
    solutions: tuple[Solution, ...]
    whole_odds: tuple[tuple[Rational, Analysis], ...]  # the games at whole payouts on each side

    @property
    def every_value_fits(self) -> bool:
        """Whether the unknown makes no difference and the figure already has that value."""
        parts = self.solutions
        return (
            bool(parts)
            and (parts[0].low, parts[-1].high) == (self.unknown.low, self.unknown.high)
            and parts[0].includes_low == self.unknown.includes_low
            and (parts[-1].includes_high or parts[-1].high == oo)
            and all(_touch(before, after) for before, after in pairwise(parts))
        )


class _Goal(NamedTuple):
    """The value that one figure of one bet is to have."""

    bet: str
    figure: Figure
    target: Rational

    def value_in(self, game: Analysis) -> Expr | None:
        return self.figure.of(game.bet(self.bet))


def solve(game: GameLike, unknown: str, figure: str, value: Number) -> Solved:
    """Solve for "tie-pays", "commission", "prize" or the key of any payout, share or rate."""
    game = game_of(game)
    symbolic.require_lone_stake(game)
    require_affordable(game, "solving", 1)
    sought = find_unknown(game.rules, unknown)
    bet, entry = symbolic.find_odds_figure(game, figure)
    with located(figure):
        goal = _Goal(bet, entry, _read_target(entry, value))
    if sought.kind is Kind.MONEY and not sought.line and game.stake is None:
        raise InputError("a flat fee's effect depends on the bet: give a stake.")
    found = _at_point(game, sought, goal, sought.low) if sought.includes_low else []
    found += _within(game, sought, goal, sought.low, sought.high)
    if sought.high != oo:
        found += _at_point(game, sought, goal, sought.high)
    solutions = tuple(_merged(found))
    whole: set[Rational] = set()
    if sought.kind is Kind.ODDS:
        for single in (s.value for s in solutions if s.value is not None and s.value >= 0):
            below = Rational(truncated(single, 0))
            whole |= {below - 1, below, below + 1} if single == below else {below, below + 1}
    games = tuple((odds, sought.game_at(game, odds)) for odds in sorted(whole) if odds >= 0)
    return Solved(game, unknown, sought, figure, goal.target, solutions, games)


def _read_target(figure: Figure, value: Number) -> Rational:
    if figure.kind is Kind.ODDS:
        return read_payout(value)
    if figure.kind is Kind.NUMBER:
        return read_number(value)
    target = read_proportion(value)
    if isinstance(value, str) and not set("%/") & set(value) and abs(target) > 1:
        raise ambiguous_percentage(value, target)
    return target


def _within(
    game: Analysis, unknown: Unknown, goal: _Goal, low: Rational, high: Rational
) -> Iterator[Solution]:
    """The solutions strictly between two values."""
    bet = goal.bet
    coarse = _ranges(low, high, _payout_changes(game, unknown, bet))
    _require_few(game, bet, len(coarse))
    ranges = [
        x for ends in coarse for x in _ranges(*ends, _sign_changes(game, unknown, bet, *ends))
    ]
    _require_few(game, bet, len(ranges))
    for start, end in ranges:
        if start != low:
            yield from _at_point(game, unknown, goal, start)
        yield from _between(game, unknown, goal, start, end)


def _ranges(
    low: Rational, high: Rational, points: Iterable[Rational]
) -> list[tuple[Rational, Rational]]:
    return list(pairwise([low, *sorted({x for x in points if low < x < high}), high]))


def _two_within(low: Rational, high: Rational) -> tuple[Rational, Rational]:
    step = 1 if high == oo else (high - low) / 3
    return low + step, low + 2 * step


def _require_few(game: Analysis, bet: str, ranges: int) -> None:
    deals, outcomes = settlement.deals_for(game.rules, [bet]), game.bet(bet).outcomes
    if ranges * _TABLES_PER_RANGE * (25 * len(deals) + 150 * len(outcomes)) > MAX_WORK:
        raise InputError(
            f"solving would take too long for the {bet} bet: use fewer lines or multipliers."
        )


def _payout_changes(game: Analysis, unknown: Unknown, name: str) -> Iterator[Rational]:
    """Where another line is paid, or a cap or a multiplier starts to apply."""
    yield from unknown.rivals(game, name)
    if unknown.line:
        yield Rational(0)
        bet = game.rules.side_bets.get(name)
        if bet and bet.max_win and (stake := game.stake_on(name)):
            yield bet.max_win / stake


def _sign_changes(
    game: Analysis, unknown: Unknown, bet: str, low: Rational, high: Rational
) -> Iterator[Rational]:
    """Where the best play changes, or a result turns from a loss into a win."""
    xs, margins = _two_within(low, high), []
    for there in (unknown.game_at(game, x) for x in xs):
        margins.append(
            [choice.war - choice.surrender for choice in there.choices]
            + [x for outcome in there.bet(bet).outcomes for x in (outcome.pays, outcome.net)]
        )
    for ys in zip(*margins, strict=True):
        if ys[0] != ys[1]:
            yield symbolic.line_through(0, ys, xs)


def _at_point(game: Analysis, unknown: Unknown, goal: _Goal, x: Rational) -> list[Solution]:
    there = unknown.game_at(game, x)
    return [Solution(x, x, there.play)] if goal.value_in(there) == goal.target else []


def _between(
    game: Analysis, unknown: Unknown, goal: _Goal, low: Rational, high: Rational
) -> Iterator[Solution]:
    """The solutions strictly between two turning points, where one formula holds."""
    (bet, figure, target), xs = goal, _two_within(low, high)
    games = [unknown.game_at(game, x) for x in xs]
    if figure.zeroes_edge:
        yield from _fair_between(games[0], unknown, goal, low, high)
        return
    if goal.value_in(games[0]) is None or (figure.root_of and target < 0):
        return
    if figure.root_of:
        figure, target = SIDE_FIGURES[figure.root_of], target**2
    play, tables = games[0].play, [each.bet(bet) for each in games]
    value = figure.of(symbolic.with_money_in(_X, xs, tables[0], tables))
    gap = Poly(cancel(value - target).as_numer_denom()[0], _X)
    if gap.is_zero:
        yield Solution(low, high, play, includes_low=False, includes_high=False)
    else:
        roots = gap.real_roots(multiple=False)
        yield from (Solution(x, x, play) for x, _ in roots if low < x < high)


def _fair_between(
    game: Analysis, unknown: Unknown, goal: _Goal, low: Rational, high: Rational
) -> Iterator[Solution]:
    """A payout is fair where the bet has no edge at it, which is a question of the usual kind."""
    bet, _, target = goal
    if (key := base_odds_key(game.rules, bet)) is None:
        return
    if settlement.paid_odds(game.rules.side_bets[bet], target, game.stake_on(bet)) < target:
        return
    if unknown.key == key:
        if goal.value_in(game) == target:
            yield Solution(low, high, game.play, includes_low=False, includes_high=False)
        return
    no_edge = _Goal(bet, SIDE_FIGURES["house_edge"], Rational(0))
    for found in _within(game.vary({key: target}), unknown, no_edge, low, high):
        # A line that is never paid has no fair payout, even where the bet has no edge.
        inside, _ = _two_within(found.low, found.high)
        if goal.value_in(unknown.game_at(game, inside)) is not None:
            yield found


def _touch(before: Solution, after: Solution) -> bool:
    return before.high == after.low and (before.includes_high or after.includes_low)


def _merged(parts: list[Solution]) -> list[Solution]:
    merged: list[Solution] = []
    for part in parts:
        if merged and merged[-1].play == part.play and _touch(merged[-1], part):
            last = merged.pop()
            part = Solution(last.low, part.high, part.play, last.includes_low, part.includes_high)
        merged.append(part)
    return merged
