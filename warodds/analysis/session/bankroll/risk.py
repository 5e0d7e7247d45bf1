"""The balance that a risk calls for, and the stake that a balance calls for."""

from bisect import bisect_left
from dataclasses import replace

from gmpy2 import mpq
from sympy import Rational, ceiling

from warodds.analysis.session.bankroll.forward import Forward
from warodds.analysis.session.bankroll.martingales import Martingales
from warodds.analysis.session.bankroll.planning import (
    FEWEST_PLACES,
    MAX_WORK,
    QUICK_WORK,
    planned,
    shortened,
    too_long,
)
from warodds.analysis.session.bankroll.walk import Walk
from warodds.analysis.session.estimate import Chance, Estimate, between
from warodds.analysis.session.lattice import first_where, reach

_KELLY_TERMS = 40_000  # summed in its search; with many results, the bounds are wider


def balance_for(walk: Walk, rounds: int | None, risk: Rational, stake: Rational) -> Rational | None:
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
        return ample, MAX_WORK // 2 // ample.bit_length()

    def is_too_many(count: int) -> bool:
        ample, limit = search(count)
        return shortened(replace(walk, start=Rational(ample)), count, FEWEST_PLACES).work > limit

    if is_too_many(rounds):
        raise too_long(rounds, bisect_left(range(1, rounds), True, key=is_too_many))
    ample, limit = search(rounds)

    def holds(bets: int) -> bool:
        start = replace(walk, start=Rational(bets))
        ruin = planned(start, rounds, places, limit).run().ruin(rounds)
        if isinstance(ruin, Estimate) and ruin.low <= risk < ruin.high:
            exact = Forward(start, rounds, None)
            ruin = exact.run().ruin(rounds) if exact.work <= QUICK_WORK else ruin
        return bool((ruin.high if isinstance(ruin, Estimate) else ruin) <= risk)

    return Rational(first_where(holds, int(ceiling(walk.need)), ample))


def kelly_share(walk: Walk, places: int) -> Chance | None:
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
