"""The tails against plain sums, and a quick version of tests/benchmarks/audit_power.py."""

from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests.audit.casino import MIXED, Casino
from tests.benchmarks.audit_power import FAIR, audits
from tests.support import game
from warodds import audit_files, seats
from warodds.analysis.volatility import round_variance
from warodds.audit import returns, tails


@given(st.integers(1, 60), st.integers(0, 60), st.integers(0, 13))
def test_a_binomial_tail_is_the_plain_sum(trials, seen, thirteenths):
    seen, p = min(seen, trials), Fraction(thirteenths, 13)
    beyond = range(seen + 1) if seen < trials * p else range(seen, trials + 1)
    expected = sum(comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in beyond)
    tail, is_summed = tails.binomial_tail(seen, trials, Rational(thirteenths, 13))
    assert (float(tail), is_summed) == (pytest.approx(float(expected), rel=1e-12), True)


def test_the_approximate_tail_allows_for_skew():
    trials, p = 400, Rational(23, 311)
    for seen in (14, 49):
        true = tails.binomial_tail(seen, trials, p)[0]
        half = Rational(1 if seen < trials * p else -1, 2)
        rough = tails.normal_tail(seen + half - trials * p, trials * p * (1 - p), 1 - 2 * p)
        assert 0.95 * true < rough < (1.2 if seen > 30 else 3) * true


def test_a_band_ends_where_the_chance_reaches_its_level():
    own = game("repeated-war")
    chances = returns.outcome_chances(own.rules, "tie", returns.shares_of(frozenset()))
    moments = returns.unit_moments(own.rules, "tie", chances, Rational(1)).staked(
        *[Rational(900)] * 3
    )

    def at(rtp):
        return returns.compared("", "tie", 900, Rational(900), 900 * (rtp - 1), moments)

    assert at(Rational(1)).variance == round_variance(own.bet("tie"), per_wagered=True) / 900
    for end in at(Rational(1)).band(Rational(999, 1000)):
        assert float(at(end).chance) == pytest.approx(0.001, rel=1e-4)


@pytest.mark.parametrize("shared", [False, True])
def test_the_measured_effect_of_seats_covers_the_true_one(tmp_path, shared):
    path = Casino(seats=7, shared=shared).write(tmp_path / "log.csv", 4000)
    (main,) = audit_files(path).sections[0].returns
    effect = main.variance * main.count / round_variance(game().bet(), per_wagered=True)
    true = 7 if shared else 1 + 6 * seats("standard", 7).correlation
    assert 0.999 * true < effect < 1.15 * true


@pytest.mark.parametrize("name", FAIR)
def test_fair_games_pass(name):
    casino, rounds = FAIR[name]
    assert all(result.passed for result in audits(casino, min(rounds, 2000), range(2)))


@pytest.mark.parametrize(
    ("casino", "rounds", "test"),
    [
        (Casino(redraws=0.2, cut=78), 100_000, "war cards"),
        (Casino(robs=0.5, stakes=MIXED, cut=78), 20_000, "main"),
        (Casino(missing_aces=8, cut=78), 5_000, "dealer's rank"),
        (Casino(sticks=0.05), 3_000, "next round"),
    ],
)
def test_a_cheat_who_pays_every_hand_rightly_is_caught(casino, rounds, test):
    (result,) = audits(casino, rounds, [0])
    assert test in [finding.name for finding in result.findings]


def test_a_long_dealt_shoe_is_no_dependence():
    """From one deck a rank recurs 1 time in 17, not 13, which so many rounds would show."""
    assert all(result.passed for result in audits(Casino(decks=1, cut=13), 30_000, [0]))
