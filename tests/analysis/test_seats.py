from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force as twin
from tests.support import as_fractions, build, game, given_up, main_rules, shoes, strategies_for
from warodds import InputError, analyse, seats


def test_seven_seats():
    table = seats(game(), 7)
    assert table.total.probabilities()[7] == Rational(
        11544621152695694722333, 90355658414478485970825
    )
    assert table.total.variance == Rational(165009207465712728, 7568276657710075)
    assert table.covering_balance == 7 * Rational("1.035")


@given(main_rules(max_ties=2), shoes(8, 10), st.integers(1, 3), st.data())
def test_a_table_matches_every_order_of_the_shoe(rules, cards, count, data):
    dealer = {"dealer": {"commission": "2%", "commission_on": "total"}}
    analysis = analyse(build(rules | dealer, cards), strategy=data.draw(strategies_for(rules)))
    table, expected = seats(analysis, count), twin.table(rules, cards, count, given_up(analysis))
    assert as_fractions(table.total) == twin.marginal(expected, lambda r: r[0])
    assert as_fractions(table.wars) == twin.marginal(expected, lambda r: r[1])
    assert as_fractions(table.dealer) == twin.marginal(
        expected, lambda r: -r[0] - Fraction(r[2], 50)
    )


@pytest.mark.parametrize(
    "options", [{}, {"decks": "inf"}, {"remove": "Ax9 2x24"}, {"rules": "dragon-tiger"}]
)
def test_each_seat_has_the_heads_up_mean(options):
    analysis = game(**options)
    assert seats(analysis, 9).total.mean == -9 * analysis.figure("house_edge")


def test_the_correlation_is_that_of_two_seats_at_any_table():
    two, one = seats(game(), 2), game().bet().net
    assert seats(game(), 5).correlation == (two.total.variance / 2 - one.variance) / one.variance


def test_repeated_wars_and_short_shoes_are_refused():
    with pytest.raises(InputError, match="repeated wars"):
        seats(game("repeated-war"), 3)
    with pytest.raises(InputError, match="too short"):
        seats(game(decks=1), 12)


def test_the_balance_does_not_count_on_the_players_folding():
    table = seats(game("player-dealer", "fold"), 1)
    assert 350 * table.covering_balance == Rational("362.25")
