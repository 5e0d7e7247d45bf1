"""The chance that a fair game strays as far as this one did, in either direction."""

from decimal import Context, Decimal
from functools import lru_cache
from typing import Any

from mpmath import MPContext
from sympy import Rational

from warodds.analysis.session.estimate import Chance, Estimate

_MAX_SUMMED_VARIANCE = 10**7  # past it a sum takes too long, and the normal curve is very close
_UNIT = 2**80
_SHOWN = Context(prec=6, Emin=-(10**17), Emax=10**17)
_mp = MPContext()
_mp.dps = 40


def either_way(tail: Any, ways: int = 1) -> Decimal:
    """One tail's chance, doubled, and again for each of the `ways` in which it was looked for."""
    return min(_SHOWN.create_decimal(_mp.nstr(2 * ways * tail, 12)), Decimal(1))


def from_chance(chance: Chance) -> Any:
    """A chance that `rounds` gives, as a tail."""
    return _mp.mpf(str(chance.high)) if isinstance(chance, Estimate) else real(chance)


@lru_cache(maxsize=256)
def binomial_tail(seen: int, trials: int, chance: Rational) -> tuple[Any, bool]:
    """The chance of `seen` or further from the mean, and whether its terms were summed."""
    if seen < trials * chance:
        seen, chance = trials - seen, 1 - chance
    variance = trials * chance * (1 - chance)
    if not variance:
        return _mp.mpf(seen == trials * chance), True
    if variance > _MAX_SUMMED_VARIANCE:
        return normal_tail(seen - trials * chance, variance, 1 - 2 * chance), False
    # The terms fall from the first, so they are summed in integers as shares of it.
    p, q, term, total, hits = chance.p, chance.q - chance.p, _UNIT, 0, seen
    while term:
        total += term
        term = term * (trials - hits) * p // ((hits + 1) * q)
        hits += 1
    first = _mp.binomial(trials, seen) * real(chance) ** seen * real(1 - chance) ** (trials - seen)
    return first * total / _UNIT, True


def normal_tail(excess: Rational, variance: Rational, lean: Rational) -> Any:
    """An approximate tail. On the longer side it allows for skew, as Cornish and Fisher do.

    The shorter side is left normal, which errs towards a fair game.
    """
    if not variance:
        return _mp.mpf(not excess)
    spread = _mp.sqrt(real(variance))
    z = real(abs(excess)) / spread
    if excess * lean > 0 and z > 1:
        bend = real(abs(lean)) / spread / 6
        z = 2 * (z + bend) / (1 + _mp.sqrt(1 + 4 * bend * (z + bend)))
    return _mp.ncdf(-z)


def real(value: Rational) -> Any:
    """A number to set against a tail."""
    return _mp.mpf(value.p) / value.q
