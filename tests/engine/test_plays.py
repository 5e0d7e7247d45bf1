"""A player who has seen the tied cards may choose by their suits."""

import pytest
from sympy import Rational

from tests.support import cli, cli_json, flat
from warodds import InputError, analyse, load_rules

RED_WAR_TIE = """\
tie.surrender = "1/2"
war = { raise = 1, win = 1, tie = 1, lose = "lose" }
[side_bets.red]
placed = "on going to war"
pays = [{ on = "tie", colour = "red", odds = "55 to 1" }]
"""


def test_a_red_tie_on_the_war_is_best_after_two_black_cards(write):
    game = analyse(write("red.toml", RED_WAR_TIE))
    assert game.figure("red.maximum_rtp") == Rational(16016, 15965)
    assert game.figure("red.minimum_rtp") == Rational(504, 515)
    assert game.played_for("red").play == "war on two black cards, else surrender"
    assert game.played_for("red", worst=True).play == "war on two red cards, else surrender"


def test_a_bet_that_suits_can_beat_is_flagged_and_breaks_a_ceiling(write):
    write("red.toml", RED_WAR_TIE)
    assert "favours the player with war on two black cards" in flat(cli("odds --rules red.toml"))
    assert cli_json("verify --rules red.toml --max-rtp 100%", 1)["status"] == "FAIL"


def test_a_calculation_by_ranks_refuses_a_play_by_suits(write):
    game = analyse(write("red.toml", RED_WAR_TIE)).played_for("red")
    with pytest.raises(InputError, match="depends on suits"):
        _ = game.surrendered


def test_an_outcome_that_cannot_occur_needs_no_balance():
    settings = {
        "war.tie": 9,
        "war.burn": None,
        "dealer.tables": [{"name": "I", "minimum": 1, "maximum": 100}],
    }
    game = analyse(load_rules(deck="2 2 3 4 5 6 7", commission="1%", settings=settings))
    assert game.figure("dealer.required_balance") == 102


def test_a_bet_that_can_never_win_has_no_greatest_payout():
    game = analyse(load_rules(deck="2 3 4 5 6 7 8 9 10 J"))
    assert game.figure("tie.greatest_payout") is None
