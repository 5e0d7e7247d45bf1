"""The band that a lab expects an observed RTP to fall in."""

from mpmath import MPContext
from sympy import Rational

from warodds.engine.bets import Bet
from warodds.exact import MAX_DIGITS, unscale
from warodds.values import Record

CONFIDENCE = Rational(95, 100)
ROUND_COUNTS = (10**3, 10**4, 10**5, 10**6, 10**7)
_PLACES = MAX_DIGITS + 30  # far more than can be shown


class Band(Record):
    """RTP plus and minus z x SD / sqrt(rounds). A normal approximation: the ends are not exact."""

    rounds: int
    low: Rational
    high: Rational


def volatility_bands(bet: Bet) -> list[Band]:
    """The band per initial bet for each of ROUND_COUNTS, at CONFIDENCE."""
    mp = MPContext()
    mp.dps = _PLACES + 20
    z = mp.sqrt(2) * mp.erfinv(mp.mpf(CONFIDENCE.p) / CONFIDENCE.q)
    rtp, variance = 1 + bet.net.mean, bet.net.variance
    bands = []
    for rounds in ROUND_COUNTS:
        half = z * mp.sqrt(mp.mpf(variance.p) / variance.q / rounds)
        width = unscale(int(half * 10**_PLACES), _PLACES)
        bands.append(Band(rounds, rtp - width, rtp + width))
    return bands
