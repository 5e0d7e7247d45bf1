"""The questions asked of a balance, each by the method that suits it."""

from bisect import bisect_left
from dataclasses import field, replace
from math import isqrt
from typing import Any

from gmpy2 import mpq
from sympy import Rational, ceiling

from warodds.analysis.session.bankroll.elimination import eliminate
from warodds.analysis.session.bankroll.forward import Forward, Run, most_rounds
from warodds.analysis.session.bankroll.martingales import Martingales
from warodds.analysis.session.bankroll.walk import Walk
from warodds.analysis.session.estimate import Chance, Estimate, between
from warodds.analysis.session.lattice import first_where, reach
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
_KELLY_TERMS = 40_000  # summed in its search; with many results, the bounds are wider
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

    @property
    def kelly_is_capped(self) -> bool:
        """Whether a greater Kelly stake would do better, but would leave too little for a round."""
        stake = self.game.stake_on(self.bet) or 1
        return bool(self.kelly == stake / self.needed_for_war)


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
    limit = _MAX_WORK // 2 if share else _MAX_WORK  # the search for a balance takes the other half
    if start and count:
        _planned(replace(walk, start=start, goal=end), count, places, limit)  # refuse it first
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


def _forward(walk: Walk, rounds: int, places: int) -> Forward:
    """So many rounds, less any that a losing balance is all but sure not to see."""
    if (loss := -walk.moves.mean) > 0:
        spread = 5 * places * (walk.moves.variance + loss * walk.values[-1])
        rounds = max(min(rounds, int(2 * walk.start / loss + spread / loss**2)), 1)
    return Forward(walk, rounds, places)


def _planned(walk: Walk, rounds: int, places: int, limit: int) -> Forward:
    """The most precise run that is within a limit on work."""
    fewest = min(places, _FEWEST_PLACES)
    if _forward(walk, rounds, fewest).work > limit:
        advice = ", and so would no limit on the rounds"
        raise _too_long(rounds, most_rounds(walk, rounds, fewest, limit), advice)
    aims = range(places, fewest, -1)
    skipped = bisect_left(aims, True, key=lambda aim: _forward(walk, rounds, aim).work <= limit)
    return _forward(walk, rounds, places - skipped)


def _too_long(rounds: int, most: int, advice: str = "") -> InputError:
    return InputError(
        f"{plural(rounds, 'round')} would take too long for this bet and balance: "
        f"up to {most:,} would fit{advice}."
    )


def _within(walk: Walk, rounds: int, places: int, limit: int) -> dict[str, Any]:
    exact = Forward(walk, rounds, None)
    run = (exact if exact.work <= _QUICK_WORK else _planned(walk, rounds, places, limit)).run()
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
    rounds = most_rounds(walk, MAX_ROUNDS, places, _QUICK_WORK)
    likely = 3 * isqrt(int(rounds * walk.moves.variance)) + rounds * abs(walk.moves.mean)
    distance = min(walk.start - walk.need, (walk.goal or 2 * walk.start) - walk.start)
    return Forward(walk, rounds, places).run() if rounds and likely >= distance else None


def _enough(walk: Walk, rounds: int | None, risk: Rational, stake: Rational) -> Rational | None:
    """For ever: a balance to the cent. Within some rounds: whole bets, one fewer being too few."""
    places = 6 + len(str(risk.q // risk.p))
    if rounds is None:
        if walk.moves.mean <= 0:
            return None
        return max(Martingales(walk, places).enough(risk, 100 * stake), walk.need)

    def search(count: int) -> tuple[int, int]:
        """A balance that is surely enough for so many rounds, and the work allowed for each run."""
        moves, bits = walk.moves, (risk.q // risk.p).bit_length()
        fall = reach(count, moves.variance, moves.mean - min(moves.weights), bits)
        ample = int(ceiling(walk.war_need + fall + count * max(-moves.mean, 0)))
        return ample, _MAX_WORK // 2 // ample.bit_length()

    def is_too_many(count: int) -> bool:
        ample, limit = search(count)
        return _forward(replace(walk, start=Rational(ample)), count, _FEWEST_PLACES).work > limit

    if is_too_many(rounds):
        raise _too_long(rounds, bisect_left(range(1, rounds), True, key=is_too_many))
    ample, limit = search(rounds)

    def holds(bets: int) -> bool:
        start = replace(walk, start=Rational(bets))
        ruin = _planned(start, rounds, places, limit).run().ruin(rounds)
        if isinstance(ruin, Estimate) and ruin.low <= risk < ruin.high:
            exact = Forward(start, rounds, None)
            ruin = exact.run().ruin(rounds) if exact.work <= _QUICK_WORK else ruin
        return bool((ruin.high if isinstance(ruin, Estimate) else ruin) <= risk)

    return Rational(first_where(holds, int(ceiling(walk.need)), ample))


def _kelly(walk: Walk, places: int) -> Chance | None:
    """The share of a balance that makes its logarithm grow fastest, and leaves it able to play."""
    if walk.moves.mean <= 0:
        return None
    results = [(mpq(x.p, x.q), weight) for x, weight in walk.moves.weights.items()]

    def slope(share: mpq) -> mpq:
        if any(1 + share * x <= 0 for x, _ in results):
            return mpq(-1)
        return sum(weight * x / (1 + share * x) for x, weight in results)

    low, high = mpq(0), mpq(walk.war_need.q, walk.war_need.p)
    if slope(high) > 0:
        return 1 / walk.war_need
    for _ in range(min((places + 2) * 10 // 3 + 1, _KELLY_TERMS // len(results) + 30)):
        rise = slope(share := (low + high) / 2)
        low, high = (share if rise >= 0 else low), (share if rise <= 0 else high)
    whole = low.denominator * high.denominator
    return between(int(low * whole), int(high * whole), whole, places + 6)
