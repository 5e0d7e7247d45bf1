"""The questions asked of a balance, each by the method that suits it."""

from dataclasses import field, replace
from functools import partial
from math import isqrt
from typing import Any

from sympy import Rational

from warodds.analysis.session.bankroll.elimination import eliminate
from warodds.analysis.session.bankroll.forward import Forward, Run
from warodds.analysis.session.bankroll.martingales import Martingales
from warodds.analysis.session.bankroll.planning import (
    MAX_WORK,
    QUICK_WORK,
    curve_rounds,
    most_rounds,
    planned,
    system_curves,
)
from warodds.analysis.session.bankroll.risk import balance_for, kelly_share
from warodds.analysis.session.bankroll.systems import SYSTEMS, read_system, table_maximum
from warodds.analysis.session.bankroll.walk import Stage, Walk
from warodds.analysis.session.estimate import Chance, Estimate, ends_of, spanning
from warodds.analysis.session.followed import followed_bet, side_bets_in
from warodds.analysis.session.rounds import MAX_ROUNDS
from warodds.engine import settlement
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, quoted
from warodds.exact import MAX_DIGITS, Number, plain, read_positive_money, read_share, read_whole
from warodds.game.rules import COMBINED, MAIN
from warodds.values import FrozenDict, Record, Result

MAX_BETS = 10**9
LEVELS = tuple(Rational(percent, 100) for percent in (5, 25, 50, 75, 95))
_MOST_PLACES = 13  # of a quick run, in which more would cost rounds and so widen the bounds


class Start(Record):
    """Bounds for another starting balance, with no limit on the rounds."""

    balance: Rational
    ruin: Estimate
    average_rounds: Estimate | None


class Bankroll(Record, Result):
    """Amounts are in initial bets, or in money if the game has a stake."""

    view = "bankroll"

    game: Analysis
    bet: str
    balance: Rational
    goal: Rational | None
    rounds: int | None
    mean_per_bet: Rational  # the average result of a round, for each unit bet
    needed: Rational  # a balance below this is ruined
    needed_for_war: Rational  # and one below this gives up every tie
    ruin: Chance  # within the rounds, and before the goal
    success: Chance | None = None  # of reaching the goal first
    risk: Rational | None = None
    enough: Rational | None = None  # a balance that holds ruin to that risk, if any does
    kelly: Chance | None = None  # the share of a balance to stake, given an edge at every stake
    average_rounds: Chance | None = None  # with no limit on them; None if it is infinite
    lasts: dict[Rational, int] = field(default_factory=FrozenDict)  # the round for each chance
    curve: tuple[Stage, ...] = ()
    by_balance: tuple[Start, ...] = ()
    system: str | None = None  # the rest are given only with a system
    ahead: Chance | None = None  # of ending with more than the starting balance
    mean: Chance | None = None  # the average result
    amount_bet: Chance | None = None  # the average sum of the bets, without raises
    flat: "Bankroll | None" = None  # the same figures if the bet never changes

    @property
    def kelly_is_capped(self) -> bool:
        """Whether a greater Kelly stake would do better, but would leave too little for a round."""
        stake = self.game.stake_on(self.bet) or 1
        return bool(self.kelly == stake / self.needed_for_war)

    @property
    def edge(self) -> Chance | None:
        """With a system: the average loss for each unit bet."""
        if self.mean is None:
            return None
        corners = [-mean / bet for mean in ends_of(self.mean) for bet in ends_of(self.amount_bet)]
        return spanning(min(corners), max(corners), MAX_DIGITS + 6)


def bankroll(
    game: GameLike,
    balance: Number | None = None,
    *,
    bet: str | None = None,
    rounds: int | str | None = None,
    goal: Number | None = None,
    risk: Number | None = None,
    system: str | None = None,
    digits: int = 10,
) -> Bankroll:
    """The chance that a balance is ruined: within `rounds`, before a `goal`, or ever.

    `bet` is as for `rounds`. `risk`, such as "5%", asks for the balance that holds ruin to it,
    which is then also the default `balance`. `system` is "martingale", "paroli" or "dalembert",
    and needs `rounds`; without it the bet never changes. A figure is exact where that is quick.
    Otherwise it is an `Estimate`: true bounds, which aim at `digits` places and may be wider.
    """
    game = game_of(game)
    name = followed_bet(game, bet)
    walk, stake = Walk.of(game, name), game.stake_on(name) or settlement.ONE
    with located("rounds"):
        count = None if rounds is None else read_whole(rounds, 1, MAX_ROUNDS)
    places = read_whole(digits, 0, MAX_DIGITS + 4) + 2
    start, end = _read_bets("balance", balance, stake), _read_bets("goal", goal, stake)
    share = None if risk is None else _read_risk(risk, end)
    if start is not None and start < walk.need:
        needed = (
            game.rules.money(walk.need * stake) if game.stake else f"{plain(walk.need)} in bets"
        )
        raise InputError(
            f"a balance of {quoted(balance)} cannot cover a round, which needs {needed}."
        )
    if start and end and end <= start:
        raise InputError(f"the goal {quoted(goal)} is a balance to reach: put it above the start.")
    asked = partial(
        Bankroll,
        game=game,
        bet=name,
        goal=end and end * stake,
        rounds=count,
        mean_per_bet=walk.moves.mean,
        needed=walk.need * stake,
        needed_for_war=walk.war_need * stake,
    )
    if system is not None:
        system, maximum = read_system(system), table_maximum(game, name)
        if share:
            raise InputError("a risk is only for flat bets: leave out the risk or the system.")
        if not (start and count):
            raise InputError("a system needs a balance and a number of rounds: give both.")
        walk = replace(walk, start=start, goal=end)
        curves = system_curves(walk, SYSTEMS[system], maximum, count, places, stake)
        own, flat = (asked(balance=start * stake, **_ending(walk, curve)) for curve in curves)
        return replace(own, system=system, flat=flat)
    if start is None and share is None:
        raise InputError("give a balance, or a risk to find one for.")
    limit = MAX_WORK // 2 if share else MAX_WORK  # the search for a balance takes the other half
    if start and count:
        planned(replace(walk, start=start, goal=end), count, places, limit)  # refuse it first
    enough = balance_for(walk, count, share, stake) if share else None
    if not (start := start or enough):
        raise InputError(
            "with no edge, every balance is ruined in the end: give a number of rounds."
        )
    walk = replace(walk, start=start, goal=end)
    staked = [MAIN if name == COMBINED else name, *side_bets_in(game, name)]
    stake_matters = any(settlement.stake_matters(game.rules, each) for each in staked)
    return asked(
        balance=start * stake,
        risk=share,
        enough=enough and enough * stake,
        kelly=None if stake_matters else kelly_share(walk, places),
        **(_within(walk, count, places, limit) if count else _without_limit(walk, places, stake)),
    )


def _read_bets(what: str, typed: Number | None, stake: Rational) -> Rational | None:
    with located(what):
        bets = None if typed is None else read_positive_money(typed) / stake
        if bets and bets > MAX_BETS:
            raise InputError(f"{quoted(typed)} is past the limit of {MAX_BETS:,} bets.")
    return bets


def _read_risk(typed: Number, goal: Rational | None) -> Rational:
    with located("risk"):
        if (risk := read_share(typed)) in (0, 1):
            raise InputError(f"{quoted(typed)} must lie between 0% and 100%: write it like 5%.")
    if goal:
        raise InputError("a risk is for a number of rounds, or for ever: leave out the goal.")
    return risk


def _within(walk: Walk, rounds: int, places: int, limit: int) -> dict[str, Any]:
    exact = Forward(walk, rounds, None)
    run = (exact if exact.work <= QUICK_WORK else planned(walk, rounds, places, limit)).run()
    return _ending(walk, _curve(run, rounds))


def _ending(walk: Walk, curve: tuple[Stage, ...]) -> dict[str, Any]:
    last = curve[-1]
    return {
        "ruin": last.ruin,
        "success": last.success if walk.goal else None,
        "ahead": last.ahead,
        "mean": last.mean,
        "amount_bet": last.amount_bet,
        "curve": curve,
    }


def _curve(run: Run, last: int) -> tuple[Stage, ...]:
    return tuple(Stage(count, run.ruin(count), run.success(count)) for count in curve_rounds(last))


def _without_limit(walk: Walk, places: int, stake: Rational) -> dict[str, Any]:
    has_end = bool(walk.goal or walk.moves.mean < 0)
    found: dict[str, Any] = {}
    if not (solved := walk.goal and eliminate(walk, places)):
        run = _quick_run(walk, min(places + 3, _MOST_PLACES))
        solved = Martingales(walk, places, on_lattice=True).after(run, has_end)
        if not walk.goal and walk.moves.mean <= 0:
            solved = Rational(1), *solved[1:]
            if run and (lasts := {x: n for x in LEVELS if (n := run.ruined_by(x))}):
                last = run.ruined_by(Rational(99, 100)) or run.rounds
                found = {"lasts": lasts, "curve": _curve(run, last)}
    anywhere, span = Martingales(walk, places), (walk.goal or 3 * walk.start) - walk.need
    balances = (walk.need + span * index / 40 for index in range(40))
    others = (
        Start(x * stake, anywhere.ruin(x), anywhere.rounds(x) if has_end else None)
        for x in balances
    )
    ruin, success, average = solved
    found |= {"ruin": ruin, "success": success if walk.goal else None, "average_rounds": average}
    return {**found, "by_balance": tuple(others)}


def _quick_run(walk: Walk, places: int) -> Run | None:
    """As many rounds as are quick, if they are enough to bring a barrier within reach."""
    rounds = most_rounds(walk, MAX_ROUNDS, places, QUICK_WORK)
    likely = 3 * isqrt(int(rounds * walk.moves.variance)) + rounds * abs(walk.moves.mean)
    distance = min(walk.start - walk.need, (walk.goal or 2 * walk.start) - walk.start)
    return Forward(walk, rounds, places).run() if rounds and likely >= distance else None
