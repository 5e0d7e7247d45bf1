"""The questions asked of a balance, each by the method that suits it."""

from dataclasses import field, replace
from math import isqrt
from typing import Any

from sympy import Rational, ceiling

from warodds.analysis.session.bankroll.elimination import eliminate
from warodds.analysis.session.bankroll.forward import Forward, Run, most_rounds
from warodds.analysis.session.bankroll.martingales import Martingales
from warodds.analysis.session.bankroll.walk import Walk
from warodds.analysis.session.estimate import Chance, Estimate, between
from warodds.analysis.session.rounds import MAX_ROUNDS
from warodds.engine import settlement
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, plural, quoted
from warodds.exact import MAX_DIGITS, Number, plain, read_positive_money, read_share, read_whole
from warodds.values import FrozenDict, Record, Result

MAX_BETS = 10**9
LEVELS = tuple(Rational(percent, 100) for percent in (5, 25, 50, 75, 95))
_QUICK_WORK = 4 * 10**10  # about a second
_MAX_WORK = 2 * 10**12
_FEWEST_PLACES = 4  # a long run settles for wider bounds before it is refused
_MOST_PLACES = 13  # of a quick run, in which more would cost rounds and so widen the bounds
_SEARCH_RUNS = 14
_POINTS = 100


class Stage(Record):
    """The chances of ruin, and of having reached any goal, within so many rounds."""

    rounds: int
    ruin: Chance
    success: Chance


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
    needed: Rational  # a balance below this is ruined
    needed_for_war: Rational  # and one below this gives up every tie
    risk: Rational | None
    enough: Rational | None  # a balance that holds ruin to that risk, if any does
    kelly: Chance | None  # the share of a balance to stake, given an edge that no stake changes
    ruin: Chance  # within the rounds, and before the goal
    success: Chance | None = None  # of reaching the goal first
    average_rounds: Chance | None = None  # with no limit on them; None if it is infinite
    lasts: dict[Rational, int] = field(default_factory=FrozenDict)  # the round for each chance
    curve: tuple[Stage, ...] = ()
    by_balance: tuple[Start, ...] = ()


def bankroll(
    game: GameLike,
    balance: Number | None = None,
    *,
    bet: str | None = None,
    rounds: int | str | None = None,
    goal: Number | None = None,
    risk: Number | None = None,
    digits: int = 10,
) -> Bankroll:
    """The chance that flat bets ruin a balance: within `rounds`, before a `goal`, or ever.

    `bet` is as for `rounds`. `risk`, such as "5%", asks for the balance that holds ruin to it,
    which is then also the default `balance`. A figure is exact where that is quick. Otherwise
    it is an `Estimate`: true bounds, which aim at `digits` decimal places and may be wider.
    """
    game = game_of(game)
    name = game.find_bet(game.whole_bet if bet is None else bet)
    walk, stake = Walk.of(game, name), game.stake_on(name) or settlement.ONE
    with located("rounds"):
        count = None if rounds is None else read_whole(rounds, 1, MAX_ROUNDS)
    places = read_whole(digits, 0, MAX_DIGITS + 2) + 2
    start, end = _read_bets("balance", balance, stake), _read_bets("goal", goal, stake)
    share = None if risk is None else _read_risk(risk, end)
    if start is not None and start < walk.need:
        needed = (
            game.rules.money(walk.need * stake) if game.stake else f"{plain(walk.need)} in bets"
        )
        raise InputError(
            f"a balance of {quoted(balance)} cannot cover a round, which needs {needed}."
        )
    if start is None and share is None:
        raise InputError("give a balance, or a risk to find one for.")
    if start and end and end <= start:
        raise InputError(f"the goal {quoted(goal)} is a balance to reach: put it above the start.")
    enough = _enough(walk, count, share, stake) if share else None
    if not (start := start or enough):
        raise InputError(
            "with no edge, every balance is ruined in the end: give a number of rounds."
        )
    walk = replace(walk, start=start, goal=end)
    stake_matters = any(settlement.stake_matters(game.rules, x) for x in game.bet(name).stakes)
    return Bankroll(
        game,
        name,
        start * stake,
        end and end * stake,
        count,
        walk.need * stake,
        walk.war_need * stake,
        share,
        enough and enough * stake,
        None if stake_matters else _kelly(walk, places),
        **(_within(walk, count, places) if count else _without_limit(walk, places, stake)),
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


def _run(walk: Walk, rounds: int, places: int, is_search: bool = False) -> Run:
    """So many rounds, less any that a losing balance is all but sure not to see."""
    needed, limit = rounds, _MAX_WORK // (_SEARCH_RUNS if is_search else 1)
    if (loss := -walk.moves.mean) > 0:
        spread = 5 * places * (walk.moves.variance + loss * walk.values[-1])
        needed = max(min(rounds, int(2 * walk.start / loss + spread / loss**2)), 1)
    for aim in range(places, min(places, _FEWEST_PLACES) - 1, -1):
        if (forward := Forward(walk, needed, aim)).work <= limit:
            return forward.run()
    for_ever = ", and so would no limit on the rounds" * bool(loss < 0 or not is_search)
    raise InputError(
        f"{plural(rounds, 'round')} is past the limit on work for this bet and balance: up to "
        f"{most_rounds(walk, needed, aim, limit):,} would fit{for_ever}."
    )


def _within(walk: Walk, rounds: int, places: int) -> dict[str, Any]:
    exact = Forward(walk, rounds, None)
    run = exact.run() if exact.work <= _QUICK_WORK else _run(walk, rounds, places)
    success = run.success(rounds) if walk.goal else None
    return {"ruin": run.ruin(rounds), "success": success, "curve": _curve(run, rounds)}


def _curve(run: Run, last: int) -> tuple[Stage, ...]:
    strides = (lead * 10**power for power in range(10) for lead in (1, 2, 5))
    stride = next(each for each in strides if each * _POINTS >= last)
    return tuple(Stage(n, run.ruin(n), run.success(n)) for n in (*range(0, last, stride), last))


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
    anywhere, reach = Martingales(walk, places), (walk.goal or 3 * walk.start) - walk.need
    balances = (walk.need + reach * index / 40 for index in range(40))
    others = (
        Start(x * stake, anywhere.ruin(x), anywhere.rounds(x) if has_end else None)
        for x in balances
    )
    ruin, success, average = solved
    found |= {"ruin": ruin, "success": success if walk.goal else None, "average_rounds": average}
    return {**found, "by_balance": tuple(others)}


def _quick_run(walk: Walk, places: int) -> Run | None:
    """As many rounds as are quick, if they are enough to bring a barrier within reach."""
    rounds = most_rounds(walk, MAX_ROUNDS, places, _QUICK_WORK)
    reach = 3 * isqrt(int(rounds * walk.moves.variance)) + rounds * abs(walk.moves.mean)
    distance = min(walk.start - walk.need, (walk.goal or 2 * walk.start) - walk.start)
    return Forward(walk, rounds, places).run() if rounds and reach >= distance else None


def _enough(walk: Walk, rounds: int | None, risk: Rational, stake: Rational) -> Rational | None:
    """For ever: a balance to the cent. Within some rounds: whole bets, one fewer being too few."""
    places = 6 + len(str(risk.q // risk.p))
    if rounds is None:
        if walk.moves.mean <= 0:
            return None
        return max(Martingales(walk, places).enough(risk, 100 * stake), walk.need)

    def holds(bets: int) -> bool:
        start = replace(walk, start=Rational(bets))
        ruin = _run(start, rounds, places, is_search=True).ruin(rounds)
        if isinstance(ruin, Estimate) and ruin.low <= risk < ruin.high:
            exact = Forward(start, rounds, None)
            ruin = exact.run().ruin(rounds) if exact.work <= _QUICK_WORK else ruin
        return bool((ruin.high if isinstance(ruin, Estimate) else ruin) <= risk)

    low = int(ceiling(walk.need)) - 1
    loss, spread = rounds * max(-walk.moves.mean, 0), isqrt(int(rounds * walk.moves.variance))
    high = low + 1 + int(loss) + 2 * spread  # only where the search starts
    while not holds(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return Rational(high)


def _kelly(walk: Walk, places: int) -> Chance | None:
    """The share of a balance that makes its logarithm grow fastest, and leaves it able to play."""
    if walk.moves.mean <= 0:
        return None
    low, high = Rational(0), 1 / walk.war_need
    while (high - low) * 10 ** (places + 2) > 1:
        share = (low + high) / 2
        slope = sum(weight * x / (1 + share * x) for x, weight in walk.moves.weights.items())
        low, high = (share if slope >= 0 else low), (share if slope <= 0 else high)
    return between(low.p * high.q, high.p * low.q, low.q * high.q, places + 6)
