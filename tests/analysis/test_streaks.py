from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests.support import EXAMPLES, cli, cli_json, flat, game, holds
from warodds import analyse, rounds
from warodds.analysis.session import streaks
from warodds.analysis.session.streaks import streak_chance
from warodds.exact import decimal


def by_counting(chance, length, count):
    """The twin: follow the chance of each length of the present streak."""
    present = [Fraction(1)] + [0] * (length - 1)
    for _ in range(count):
        present = [sum(present) * (1 - chance), *(each * chance for each in present[:-1])]
    return 1 - sum(present)


chances = st.fractions(0, 1, max_denominator=20)


@given(chances, st.integers(1, 12), st.integers(1, 40))
def test_a_streak_matches_following_its_length(chance, length, count):
    assert streak_chance(Rational(chance), length, count, 6) == by_counting(chance, length, count)


@given(chances, st.integers(1, 9), st.integers(1, 400), st.integers(0, 8))
def test_the_bounds_hold_the_exact_chance_to_their_digits(chance, length, count, digits):
    exact = streak_chance(Rational(chance), length, count, digits)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streaks, "_MOST_EXACT_BITS", 0)
        found = streak_chance(Rational(chance), length, count, digits)
    assert holds(found, exact)
    assert found == exact or (found.high - found.low) * 10 ** (digits + 1) < found.low


def test_eight_in_a_row_within_a_hundred_rounds():
    found = rounds(game(), 100, streak=8).streaks
    assert [decimal(found[kind], 6) for kind in ("losses", "wins")] == ["0.164240", "0.176329"]
    assert found["ties"] == by_counting(Fraction(23, 311), 8, 100)


def test_a_billion_rounds_agree_with_the_poisson_limit():
    tie = Decimal(23) / 311
    expected = 1 - (-(10**9) * (1 - tie) * tie**8).exp()
    found = rounds(game(), 10**9, streak=8, digits=6).streaks
    assert abs(found["ties"].low - expected) < Decimal("1e-7")
    assert found["losses"].low > 1 - Decimal("1e-9")


def test_a_streak_of_every_round_keeps_its_digits():
    data = cli_json("rounds 1000000000 --streak 1000000000 --rules dragon-tiger --decks inf")
    exponent = (10**9 * Decimal(13).log10()).to_integral_value("ROUND_CEILING")
    assert data["streak"]["ties"]["decimal"].endswith(f"e-{exponent}")


def test_a_bet_has_its_own_wins_and_one_on_the_war_has_no_ties():
    tie = rounds(game(settings={"fee": 1}), 30, bet="tie", streak=2).streaks
    assert tie["wins"] == tie["ties"]
    on_war = analyse(EXAMPLES / "second-tie-bet.toml", strategy="war")
    assert list(rounds(on_war, 30, bet="second_tie", streak=2).streaks) == ["losses", "wins"]


def test_the_answer_comes_first():
    assert flat(cli("rounds 65 --stake 25 --streak 8").split("\n\n")[1]) == (
        "Over 65 rounds at $25 you lose $46.75 on average, and finish ahead 39.1% of the time. "
        "The chance of 8 losses in a row is 10.6%."
    )
