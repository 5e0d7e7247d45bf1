from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force as twin
from tests.support import (
    as_fractions,
    build,
    cli,
    flat,
    full_rules,
    game,
    given_up,
    shoes,
    strategies_for,
)
from warodds import InputError, analyse, seats


def test_seven_seats():
    table = seats(game(), 7)
    assert table.total.probabilities()[7] == Rational(
        11544621152695694722333, 90355658414478485970825
    )
    assert table.total.variance == Rational(165009207465712728, 7568276657710075)
    assert table.covering_balance == 7 * Rational("1.035")


@given(full_rules(max_ties=2), shoes(8, 9, ["2", "K", "A"], "sh"), st.integers(1, 3), st.data())
def test_a_table_matches_every_order_of_the_shoe(rules, cards, count, data):
    cards = [card[:-1] + "s" for card in cards] if "war" in rules else cards  # fewer orders
    analysis = analyse(build(rules, cards), strategy=data.draw(strategies_for(rules)), stake=5)
    table, expected = seats(analysis, count), twin.table(rules, cards, count, given_up(analysis))
    terms, fees = rules["dealer"], count * rules.get("fee", Fraction(0)) / 5

    def dealer(result):
        base = count if terms.get("commission_on") == "initial" else result[2]
        return -result[0] - terms.get("commission", 0) * base - terms.get("fee", Fraction(0)) / 5

    assert as_fractions(table.total) == twin.marginal(expected, lambda r: r[0] - fees)
    assert as_fractions(table.wars) == twin.marginal(expected, lambda r: r[1])
    assert as_fractions(table.bank) == twin.marginal(expected, lambda r: -r[0])
    assert as_fractions(table.dealer) == twin.marginal(expected, dealer)


def test_the_bank_wins_what_the_players_lose():
    bank = seats(game(), 3).bank
    assert bank.mean == 3 * Rational(142853, 4965115)
    assert (min(bank.weights), max(bank.weights)) == (-3, 6)


def test_the_dealer_pays_one_fee_a_round_however_many_seats_there_are():
    free, charged = (seats(game(stake=10, settings={"dealer.fee": fee}), 4) for fee in (0, 2))
    assert charged.dealer.mean == free.dealer.mean - Rational(1, 5)
    assert charged.covering_balance == free.covering_balance + Rational(1, 5)
    assert charged.bank == free.bank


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


@pytest.mark.parametrize("command", ["seats 7", "dealer"])
def test_the_heading_names_no_bet_that_is_not_counted(command):
    assert "on tie" not in flat(cli(f"{command} --stake 25 --set side_bets.tie.limits.maximum=1"))
