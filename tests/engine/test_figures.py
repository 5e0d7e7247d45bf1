"""Figures that no published table gives, worked by hand."""

import pytest
from sympy import Rational

from tests.support import EXAMPLES, TIERED, game
from warodds import InputError


@pytest.mark.parametrize(
    ("options", "figure", "expected"),
    [
        ({}, "expected_value", "-142853/4965115"),
        ({}, "expected_value_wagered", "-142853/5332310"),
        ({}, "minimum_rtp", "599/622"),
        ({}, "minimum_rtp_wagered", "599/622"),
        ({}, "maximum_rtp", "4822262/4965115"),
        ({}, "maximum_rtp_wagered", "5189457/5332310"),
        ({}, "payout", "1"),
        ({}, "tie.payout", "10"),
        ({}, "tie.variance", "801504/96721"),
        ({"rules": "tie-bonus", "strategy": "surrender"}, "greatest_payout", "2"),
        ({"rules": "repeated-war", "strategy": "surrender"}, "tie.greatest_payout", "200"),
        ({"rules": TIERED}, "tie.payout", "5"),
        ({"rules": "dragon-tiger"}, "Tiger.house_edge", "31/830"),
        ({"rules": "dragon-tiger"}, "draw.payout", "11"),
        ({"rules": "dragon-tiger"}, "Suited Tie.payout", "50"),
        # A push is neither a win nor a loss, and a fee can take all that a win pays.
        *(
            (
                {
                    "strategy": "surrender",
                    "stake": 1,
                    "settings": {"tie.surrender": "push", "fee": 1},
                },
                *x,
            )
            for x in [("true_odds", "1"), ("hit_frequency", "144/311"), ("win_probability", "0")]
        ),
    ],
)
def test_exact_figures(options, figure, expected):
    assert game(**options).figure(figure) == Rational(expected)


def test_the_dealers_amounts_are_in_money_after_commission_and_fee():
    table = game("player-dealer", stake=300, settings={"dealer.fee": 1})
    assert table.figure("dealer.net", outcome="lose") == Rational("293.75")
    assert table.figure("dealer.net", outcome="War_Lost") == Rational("588.50")
    assert table.figure("dealer.required_balance", table="table ii") == 208
    one = game(settings={"dealer.tables": [{"name": "A", "minimum": 1, "maximum": 100}]})
    assert one.figure("dealer.required_balance") == Rational("103.50")


@pytest.mark.parametrize(
    ("stake", "figure", "options", "message"),
    [
        (1, "dealer.net", {"outcome": "draw"}, 'unknown outcome "draw"'),
        (1, "dealer.net", {}, "needs a stake and the outcome"),
        (None, "dealer.net", {"outcome": "lose"}, "needs a stake and the outcome"),
        (None, "dealer.required_balance", {}, "needs a table; the rules have I, II or III"),
        (None, "edge", {}, 'Did you mean "house_edge" or "dealer.edge"'),
        (None, "combined.rtp", {}, 'unknown bet "combined"'),
    ],
)
def test_a_figure_that_lacks_something_says_what(stake, figure, options, message):
    with pytest.raises(InputError, match=message):
        game("player-dealer", stake=stake).figure(figure, **options)


def test_a_bet_that_is_never_placed_keeps_its_stated_payout_and_its_range():
    never = game(EXAMPLES / "second-tie-bet.toml", "surrender")
    assert {name for name, x in never.figures("second_tie").items() if x is not None} == {"payout"}
    assert never.figure("second_tie.minimum_rtp") == 1 - Rational(2974, 15965)


def test_only_a_bet_that_reads_the_war_depends_on_the_strategy():
    both = game(EXAMPLES / "partypoker-nj.toml")
    assert [both.depends_on_strategy(bet) for bet in both.wagers] == [True, False, True]
    assert not game(settings={"tie": None}).depends_on_strategy("main")


def test_a_side_called_dealer_is_not_the_player_dealer():
    rules = game(settings={"sides": ["Player", "Dealer"]}).rules
    assert [rules.find_bet(name) for name in ("player", "Dealer")] == ["main", "dealer"]


def test_combinations_are_the_ordered_deals():
    tie = game().bet("tie")
    assert [outcome.combinations for outcome in tie.outcomes] == [312 * 23, 312 * 288]
    assert game().bet().total == 312 * 311 * 310 * 309
