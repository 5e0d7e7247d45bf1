"""The tails against plain sums, and simulated games, fair and unfair."""

from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests.audit.casino import MIXED, Casino, by_bet, id_for_each_seat, sorted_by_result
from tests.benchmarks.audit_power import FAIR, audits
from tests.support import game
from warodds import audit_files, seats
from warodds.analysis.volatility import round_variance
from warodds.audit import returns, tails
from warodds.engine.plays import opposite
from warodds.game.cards import Card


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
    own, one = game("repeated-war"), Rational(1)
    theory = returns.Theory(own.rules)
    chances = theory.chances("tie", one, returns.ALWAYS_WAR)
    moments = theory.unit("tie", chances, one).staked(*[Rational(900)] * 3)

    def at(rtp):
        return returns.compared("", "tie", 900, Rational(900), 900 * (rtp - 1), moments)

    assert at(Rational(1)).variance == round_variance(own.bet("tie"), per_wagered=True) / 900
    for end in at(Rational(1)).band(Rational(999, 1000)):
        assert float(at(end).chance) == pytest.approx(0.001, rel=1e-4)


@pytest.mark.parametrize("shared", [False, pytest.param(True, marks=pytest.mark.long)])
def test_the_measured_effect_of_seats_covers_the_true_one(tmp_path, shared):
    path = Casino(seats=7, shared=shared).write(tmp_path / "log.csv", 4000)
    (main,) = audit_files(path).sections[0].returns
    effect = main.variance * main.count / round_variance(game().bet(), per_wagered=True)
    true = 7 if shared else 1 + 6 * seats("standard", 7).correlation
    assert 0.999 * true < effect < 1.15 * true


@pytest.mark.long
@pytest.mark.parametrize("name", FAIR)
def test_fair_games_never_fail(name):
    casino, rounds, shape = FAIR[name]
    (result,) = audits(casino, min(rounds, 600), [0], shape)
    is_open = shape in (sorted_by_result, id_for_each_seat)
    assert (result.findings, result.status) == ((), "INCOMPLETE" if is_open else "PASS")


@pytest.mark.parametrize(
    ("rounds", "seed"),
    [(3_000, 0), *(pytest.param(30_000, seed, marks=pytest.mark.long) for seed in range(3))],
)
def test_the_tests_sample_rounds_and_not_rows(rounds, seed):
    """Seats that tie have more rows, so a row chosen blindly would be a tie too often."""
    (result,) = audits(Casino(seats=7, cut=78), rounds, [seed], by_bet)
    ties = result.sections[0].counts[0]
    assert (ties.event, ties.trials, result.passed) == ("tie", rounds, True)
    assert ties.chance > 0.01


@pytest.mark.parametrize(
    ("casino", "rounds", "test"),
    [
        pytest.param(Casino(redraws=0.2, cut=78), 100_000, "war cards", marks=pytest.mark.long),
        (Casino(redraws=0.9, cut=78), 5_000, "war cards"),
        (Casino(robs=0.9, stakes=MIXED, cut=78), 8_000, "main"),
        (Casino(missing_aces=12, cut=78), 2_000, "dealer's rank"),
        (Casino(sticks=0.05), 3_000, "next round"),
    ],
)
def test_a_cheat_who_pays_every_hand_rightly_is_caught(casino, rounds, test):
    (result,) = audits(casino, rounds, [0], seats=1)
    assert test in [finding.name for finding in result.findings]


def test_a_finding_that_shared_cards_could_explain_needs_the_seats():
    options = {"read": {"round": "ignore", "shoe": "ignore"}}
    (unsure,), (sure,) = (
        audits(Casino(missing_aces=12), 1_000, [0], seats=x, **options) for x in (None, 1)
    )
    assert (unsure.status, sure.status) == ("INCOMPLETE", "FAIL")
    assert "--seats" in unsure.problems[0]


@pytest.mark.long
def test_a_long_dealt_shoe_is_no_dependence():
    """From one deck a rank recurs 1 time in 17, not 13, which so many rounds would show."""
    assert all(result.passed for result in audits(Casino(decks=1, cut=13), 10_000, [0]))


def test_the_theory_follows_the_suits_of_the_ties_that_went_to_war():
    red = {"placed": "on going to war", "pays": [{"on": "tie", "colour": "red", "odds": 50}]}
    own = game(settings={"side_bets.red": red})
    black = frozenset((Card(r, a), Card(r, b)) for r in range(13) for a in (0, 3) for b in (0, 3))
    ties = {(pair, False): Rational(5 if pair[0] == pair[1] else 6) for pair in black}
    chances = returns.Theory(own.rules).chances("red", Rational(1), returns.ALWAYS_WAR, ties)
    by_engine = own.with_play(opposite(black)).bet("red").outcomes
    assert chances == {outcome.name: outcome.probability for outcome in by_engine}
    assert chances["lose"] != own.bet("red").outcomes[-1].probability
