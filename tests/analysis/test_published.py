"""Figures that are published, or that were calculated independently of this package."""

import pytest
from sympy import Rational

from tests.support import EXAMPLES, TIERED, game
from warodds.exact import decimal, percent


@pytest.mark.parametrize(
    ("options", "figure", "expected"),
    [
        ({}, "house_edge", "142853/4965115"),
        ({}, "element_of_risk", "142853/5332310"),
        ({}, "average_wager", "334/311"),
        ({}, "tie_probability", "23/311"),
        ({}, "first_card_win_probability", "144/311"),
        ({}, "tie.house_edge", "58/311"),
        ({}, "tie.fair_payout", "288/23"),
        ({}, "tie.true_odds", "288/23"),
        ({}, "dealer.edge", "1981503/198604600"),
        ({"commission_on": "initial"}, "dealer.edge", "4477079/397209200"),
        ({"commission": "1.5%"}, "dealer.edge", "1257367/99302300"),
        ({"commission": "1.5%", "commission_on": "initial"}, "dealer.edge", "2735051/198604600"),
        ({"strategy": "surrender"}, "house_edge", "23/622"),
        ({"tie_pays": 11}, "tie.house_edge", "35/311"),
        ({"decks": "inf"}, "house_edge", "5/169"),
        ({"remove": "Kh"}, "house_edge", "142853/4965115"),
        ({"remove": "Ax4"}, "house_edge", "3530473/122568215"),
        ({"remove": "Ax4"}, "tie.house_edge", "398/2149"),
        ({"remove": "9x24"}, "house_edge", "1541/50635"),
        ({"remove": "9x24"}, "tie.house_edge", "34/287"),
        ({"rules": "tie-bonus"}, "house_edge", "23138/993023"),
        ({"rules": "online-fold", "strategy": "fold"}, "house_edge", "23/311"),
        ({"rules": "player-dealer"}, "dealer.edge", "1981503/198604600"),
        ({"rules": "repeated-war"}, "house_edge", "313426590388544/8395246462531635"),
        ({"rules": "repeated-war"}, "tie.house_edge", "95349971473048/1199320923218805"),
        ({"rules": "dragon-tiger"}, "first_card_win_probability", "39936/86320"),
        ({"rules": "dragon-tiger"}, "tie.hit_frequency", "6448/86320"),
        ({"rules": "dragon-tiger"}, "suited_tie.hit_frequency", "1456/86320"),
        ({"rules": EXAMPLES / "second-tie-bet.toml"}, "second_tie.house_edge", "2974/15965"),
        ({"rules": EXAMPLES / "second-tie-bet.toml"}, "second_tie.hit_frequency", "1181/15965"),
        ({"rules": EXAMPLES / "battle-royale.toml"}, "house_edge", "3/175"),
    ],
)
def test_exact_figures(options, figure, expected):
    assert game(**options).figure(figure) == Rational(expected)


@pytest.mark.parametrize(
    ("options", "figure", "printed"),
    [
        ({}, "win_probability", "0.502735"),
        ({}, "standard_deviation", "1.0497"),
        ({}, "tie.standard_deviation", "2.8787"),
        ({}, "rtp_wagered", "97.32%"),
        ({}, "rtp", "97.12%"),
        ({"strategy": "surrender"}, "standard_deviation", "0.9712"),
        ({"rules": "tie-bonus"}, "standard_deviation", "1.0576"),
        ({"rules": "tie-bonus"}, "rtp_wagered", "97.83%"),
        ({"rules": "repeated-war"}, "tie.rtp", "92.05%"),
        ({"rules": "repeated-war"}, "rtp_wagered", "96.53%"),
        ({"rules": "repeated-war", "decks": 6}, "rtp_wagered", "96.56%"),
        ({"rules": "dragon-tiger"}, "rtp", "96.27%"),
        ({"rules": "dragon-tiger"}, "tie.rtp", "89.64%"),
        ({"rules": "dragon-tiger"}, "suited_tie.rtp", "86.02%"),
        *(
            ({"rules": "dragon-tiger"}, f"{bet}.house_edge", "7.69%")
            for bet in ("big", "small", "odd", "even", "suit")
        ),
        ({"rules": TIERED}, "tie.house_edge", "8.4405%"),
        ({"rules": TIERED, "decks": 8}, "tie.house_edge", "6.1559%"),
    ],
)
def test_printed_figures(options, figure, printed):
    write = percent if printed.endswith("%") else decimal
    assert write(game(**options).figure(figure), len(printed.rstrip("%").split(".")[1])) == printed


@pytest.mark.parametrize(
    ("options", "figure", "row"),
    [
        ({"rules": "tie-bonus"}, "house_edge", "2.06 2.24 2.29 2.31 2.32 2.33 2.34 2.34"),
        ({}, "house_edge", "2.42 2.70 2.79 2.84 2.86 2.88 2.89 2.90"),
        ({"strategy": "surrender"}, "house_edge", "2.94 3.40 3.55 3.62 3.67 3.70 3.72 3.73"),
        ({}, "tie.house_edge", "35.29 25.24 21.94 20.29 19.31 18.65 18.18 17.83"),
    ],
)
def test_the_published_table_by_decks(options, figure, row):
    edges = (game(decks=decks, **options).figure(figure) for decks in range(1, 9))
    assert " ".join(decimal(100 * edge, 2) for edge in edges) == row


@pytest.mark.parametrize(
    ("win", "tie"),
    [
        ({"bet": "push", "raise": "1 to 1"}, {"bet": "push", "raise": "2 to 1"}),
        ({"bet": "lose", "raise": "2 to 1"}, {"bet": "lose", "raise": "3 to 1"}),
        ({"total": "1 to 2"}, {"total": "1 to 1"}),
        ({"pot": 3}, {"pot": 4}),
        (1, 2),
    ],
)
def test_each_wording_of_the_tie_bonus_is_the_same_game(win, tie):
    assert game(settings={"war.win": win, "war.tie": tie}).bet() == game("tie-bonus").bet()


def test_surrender_is_best_if_the_fourth_tie_loses():
    assert game("repeated-war").play == "always war"
    assert game("repeated-war", settings={"war.tie": "lose"}).play == "always surrender"


def test_war_is_chosen_when_level():
    assert game(settings={"tie.surrender": "6211/15965"}).play == "always war"


def test_a_fee_adds_its_share_of_the_stake_and_does_not_go_to_the_dealer():
    charged = game(stake=10, settings={"fee": "0.50"})
    assert charged.figure("house_edge") == game().figure("house_edge") + Rational(1, 20)
    assert charged.figure("dealer.edge") == game().figure("dealer.edge")


def test_a_war_bet_is_undefined_for_a_player_who_never_goes_to_war():
    surrendering = game(EXAMPLES / "second-tie-bet.toml", "surrender")
    assert surrendering.figure("second_tie.house_edge") is None


def test_the_fair_payout_allows_for_the_line_overtaking_another():
    tiers = {
        "side_bets.tie.pays.1.odds": 7,
        "side_bets.tie.pays.2.odds": 6,
        "side_bets.tie.pays.3.odds": 6,
    }
    assert game(TIERED, settings=tiers).figure("tie.fair_payout") == Rational(288, 23)
