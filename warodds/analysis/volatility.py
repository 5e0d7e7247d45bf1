"""The band that an observed RTP is expected to fall in. It is a normal approximation."""

from functools import lru_cache

from mpmath import MPContext
from sympy import Rational

from warodds import exact
from warodds.engine.bets import Bet
from warodds.engine.distribution import Distribution
from warodds.errors import InputError, quoted
from warodds.values import Record

CONFIDENCE = Rational(95, 100)
LEAST_CONFIDENCE, GREATEST_CONFIDENCE = Rational(1, 2), 1 - Rational(1, 10**12)
ROUND_COUNTS = (10**3, 10**4, 10**5, 10**6, 10**7)
_PLACES = exact.MAX_DIGITS + 30  # far more than can be shown


class Band(Record):
    """RTP plus and minus z x SD / sqrt(rounds). The ends are not exact."""

    rounds: int
    low: Rational
    high: Rational


def read_confidence(value: object) -> Rational:
    """A confidence such as "95%" or "0.95"; CONFIDENCE where none is given."""
    if value is None:
        return CONFIDENCE
    confidence = exact.read_proportion(value)
    if not LEAST_CONFIDENCE <= confidence <= GREATEST_CONFIDENCE:
        raise InputError(
            f"{quoted(value)} is not a confidence from 50% to 99.9999999999%: write it like 95%."
        )
    return confidence


@lru_cache(maxsize=64)
def z_score(confidence: Rational) -> Rational:
    """The deviations either side of a normal mean that hold this share. It is approximate."""
    mp = MPContext()
    mp.dps = _PLACES + 30
    z = mp.sqrt(2) * mp.erfinv(mp.mpf(confidence.p) / confidence.q)
    return exact.unscale(int(z * 10**_PLACES), _PLACES)


def round_rtp(bet: Bet, per_wagered: bool = False) -> Rational:
    """What an observed RTP tends to: per initial bet, or as win over turnover."""
    return 1 + bet.net.mean / (bet.wagered.mean if per_wagered else 1)


def round_variance(bet: Bet, per_wagered: bool = False) -> Rational:
    """The exact variance that one round adds to an observed RTP.

    Win over turnover is a ratio of two totals, and a raise moves both. To first order, its error
    is the mean of (net - edge x wagered) / average wager.
    """
    if not per_wagered:
        return bet.net.variance
    gain = round_rtp(bet, per_wagered) - 1
    errors = Distribution.of((o.net - gain * o.wagered, o.combinations) for o in bet.outcomes)
    return errors.variance / bet.wagered.mean**2


def margin(variance: Rational, confidence: Rational = CONFIDENCE) -> Rational:
    """Half the width of the band around a value with this variance. It is approximate."""
    width = exact.square_root(z_score(confidence) ** 2 * variance)
    return exact.unscale(exact.truncated(width, _PLACES), _PLACES)


def volatility_bands(
    bet: Bet, confidence: Rational = CONFIDENCE, per_wagered: bool = False
) -> list[Band]:
    """The band for each of ROUND_COUNTS, with equal stakes and independent rounds."""
    rtp, variance = round_rtp(bet, per_wagered), round_variance(bet, per_wagered)
    margins = {rounds: margin(variance / rounds, confidence) for rounds in ROUND_COUNTS}
    return [Band(rounds, rtp - half, rtp + half) for rounds, half in margins.items()]
