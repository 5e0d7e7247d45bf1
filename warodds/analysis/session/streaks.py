"""The chance that something happens so many times in a row.

A streak starts in the first round, or after a round that misses. Inclusion and exclusion over
these starts gives de Moivre's series, whose partial sums lie above and below the chance in turn.
"""

from collections.abc import Iterator
from typing import Any

from gmpy2 import comb, mpq
from mpmath.ctx_iv import MPIntervalContext
from sympy import Rational

from warodds.analysis.session.estimate import Chance, between, enclosing, rational

_MOST_EXACT_BITS = 50_000
_GUARD_DIGITS = 6


def streak_chance(chance: Rational, length: int, rounds: int, digits: int) -> Chance:
    """Of at least one streak of `length` or more. If not exact, it has `digits` good digits."""
    if length > rounds:
        return Rational(0)
    if chance in (0, 1):
        return chance
    if rounds * chance.q.bit_length() <= _MOST_EXACT_BITS:
        return rational(*sum(_series(mpq(chance.p, chance.q), length, rounds)).as_integer_ratio())
    digits += _GUARD_DIGITS
    iv = MPIntervalContext()
    iv.dps = 3 * digits + 20  # the terms can grow to 10^(1.3 digits) before they cancel
    hit = iv.mpf(chance.p) / chance.q
    # No streak at all has a chance below e^-starts.
    starts = (rounds - length) * (1 - hit) * hit**length
    if starts.a > 3 * digits:
        return between(10**digits - 1, 10**digits, 10**digits, digits)
    total = iv.mpf(0)
    for term in _series(hit, length, rounds):
        if abs(term).b * 10**digits < min(total.a, 1):
            total += term * iv.mpf([0, 1])
            break
        total += term
    low, high = total._mpi_
    return enclosing(low, high, digits)


def _series(hit: Any, length: int, rounds: int) -> Iterator[Any]:
    """The signed sum of the chances of each set of 1, 2, 3 ... starts."""
    miss, weight = 1 - hit, hit**length
    another = -miss * weight
    for starts in range(1, (rounds + 1) // (length + 1) + 1):
        spare = rounds - starts * length
        yield weight * (int(comb(spare, starts - 1)) + miss * int(comb(spare, starts)))
        weight *= another
