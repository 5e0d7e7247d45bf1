import random
from statistics import NormalDist

import pytest
from sympy import Rational

from tests.support import game
from warodds import InputError, exact
from warodds.analysis.volatility import (
    read_confidence,
    round_variance,
    volatility_bands,
    z_score,
)


@pytest.mark.parametrize("typed", ["50%", "0.9", "95%", "99.9%", "99.9999%"])
def test_z_agrees_with_the_standard_library(typed):
    confidence = read_confidence(typed)
    expected = NormalDist().inv_cdf(float((1 + confidence) / 2))
    assert float(z_score(confidence)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("typed", ["95", "5%", "100%", "1", "-95%", "high", "", 0.95])
def test_what_is_not_a_confidence_is_refused(typed):
    with pytest.raises(InputError):
        read_confidence(typed)


@pytest.mark.parametrize(
    ("rules", "spread", "ends"),
    [
        ("standard", "0.976816", ["97.1295%", "97.5124%"]),
        ("tie-bonus", "0.984408", ["97.6375%", "98.0233%"]),
    ],
)
def test_the_band_of_win_over_turnover(rules, spread, ends):
    bet = game(rules).bet()
    assert exact.decimal(exact.square_root(round_variance(bet, per_wagered=True)), 6) == spread
    band = volatility_bands(bet, per_wagered=True)[3]
    assert [band.rounds, *(exact.percent(x, 4) for x in (band.low, band.high))] == [10**6, *ends]


@pytest.mark.parametrize("per_wagered", [False, True])
def test_simulated_play_stays_in_the_band_as_often_as_stated(per_wagered):
    # A large raise sets the two bases far apart.
    bet = game(settings={"war.raise": 9}, strategy="war").bet()
    band = volatility_bands(bet, Rational(4, 5), per_wagered)[0]
    results = [(float(o.net), float(o.wagered) if per_wagered else 1) for o in bet.outcomes]
    weights, dice, inside = [o.combinations for o in bet.outcomes], random.Random(1), 0
    for _ in range(1000):
        win, base = map(sum, zip(*dice.choices(results, weights, k=band.rounds), strict=True))
        inside += float(band.low) <= 1 + win / base <= float(band.high)
    assert 760 < inside < 840
