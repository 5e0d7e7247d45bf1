"""Which run to make. Work is counted in bits multiplied, and too much is refused beforehand."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress

from sympy import Rational

from warodds.analysis.session.bankroll.forward import Forward
from warodds.analysis.session.bankroll.staking import MOST_IN_A_ROUND, Staking
from warodds.analysis.session.bankroll.systems import FLAT, System
from warodds.analysis.session.bankroll.walk import Stage, Walk
from warodds.analysis.session.estimate import TooMuchWorkError
from warodds.errors import InputError, plural
from warodds.progress import track

QUICK_WORK = 4 * 10**10  # about a second
MAX_WORK = 2 * 10**12
FEWEST_PLACES = 4  # a long run settles for wider bounds before it is refused
_POINTS = 100
_MOST_EXACT_BITS = 5_000
_CHECK_EVERY = 16


def too_long(rounds: int, most: int, advice: str = "") -> InputError:
    """The refusal of so many rounds."""
    return InputError(
        f"{plural(rounds, 'round')} would take too long for this bet and balance: "
        f"up to {most:,} would fit{advice}."
    )


def curve_rounds(last: int) -> list[int]:
    """The rounds at which a curve has its points."""
    strides = (lead * 10**power for power in range(10) for lead in (1, 2, 5))
    return [*range(0, last, next(each for each in strides if each * _POINTS >= last)), last]


def most_rounds(walk: Walk, rounds: int, places: int, work: int) -> int:
    """The most rounds of flat bets, up to so many, that a limit on work allows."""
    counts = range(1, rounds + 1)
    return bisect_left(counts, True, key=lambda count: Forward(walk, count, places).work > work)


def shortened(walk: Walk, rounds: int, places: int) -> Forward:
    """So many rounds, less any that a losing balance is all but sure not to see."""
    if (loss := -walk.moves.mean) > 0:
        spread = 5 * places * (walk.moves.variance + loss * walk.values[-1])
        rounds = max(min(rounds, int(2 * walk.start / loss + spread / loss**2)), 1)
    return Forward(walk, rounds, places)


def planned(walk: Walk, rounds: int, places: int, limit: int) -> Forward:
    """The most precise bounded run of flat bets that is within a limit on work."""
    fewest = min(places, FEWEST_PLACES)
    if shortened(walk, rounds, fewest).work > limit:
        most = most_rounds(walk, rounds, fewest, limit)
        raise too_long(rounds, most, ", and so would no limit on the rounds")
    aims = range(places, fewest, -1)
    skipped = bisect_left(aims, True, key=lambda aim: shortened(walk, rounds, aim).work <= limit)
    return shortened(walk, rounds, places - skipped)


def system_curves(
    walk: Walk, system: System, maximum: Rational | None, rounds: int, places: int, stake: Rational
) -> list[tuple[Stage, ...]]:
    """The course of play under a system, and under flat bets. It is exact if that is quick."""

    def curves(aim: int | None, limit: int) -> list[tuple[Stage, ...]]:
        plays = [Staking(walk, each, maximum, rounds, aim) for each in (system, FLAT)]
        return list(zip(*_followed(plays, rounds, stake, limit), strict=True))

    if rounds * (walk.moves.total * walk.short_moves.total).bit_length() <= _MOST_EXACT_BITS:
        with suppress(InputError):
            return curves(None, QUICK_WORK // 2)
    return curves(places, MAX_WORK // 3)


def _followed(
    plays: Sequence[Staking], rounds: int, stake: Rational, limit: int
) -> list[list[Stage]]:
    """Each play's stage at each point of the curve.

    No formula gives the cost of a system, so the first second of the run is used to forecast it.
    A forecast can be low, and the run is therefore given up at one and a half times the limit.
    """
    points, costs, spent = curve_rounds(rounds)[::-1], list[int](), 0
    stages, advice = [], ", or more under a low table maximum"
    for done in track(range(rounds), rounds, "Playing rounds"):
        if done == points[-1]:
            stages.append([play.stage(done, stake) for play in plays])
            points.pop()
        try:
            for play in plays:
                play.play_round()
                if done % _CHECK_EVERY == 0:
                    play.drop_if_negligible()
        except TooMuchWorkError:
            raise too_long(rounds, done, advice) from None
        if not any(play.rows for play in plays):
            break
        costs.append(sum(play.work for play in plays))
        is_forecast = spent < min(QUICK_WORK, limit // 4) <= spent + costs[-1]
        spent += costs[-1]
        if (is_forecast or 2 * spent > 3 * limit) and (most := _forecast(costs, limit)) < rounds:
            raise too_long(rounds, most * 9 // 10, advice)  # the next forecast may be lower
    return stages + [[play.stage(count, stake) for play in plays] for count in reversed(points)]


def _forecast(costs: Sequence[int], limit: int) -> int:
    """The rounds that fit a limit, if their cost goes on rising as it has in their later half."""
    half, left = len(costs) // 2, limit - sum(costs)
    rise = max(costs[-1] - costs[half], 0) // (len(costs) - half)

    def is_too_many(more: int) -> bool:
        last = costs[-1] + rise * more
        return more * (costs[-1] + last) > 2 * left or 4 * last > MOST_IN_A_ROUND

    return len(costs) + bisect_left(range(1, limit), True, key=is_too_many)
