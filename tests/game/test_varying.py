"""However a game is varied, it is checked again and its label and shoe say what it now is."""

import pytest
from sympy import Rational

from tests.support import game
from warodds import InputError, analyse, compare, load_rules, solve
from warodds.game.cards import ALL_RANKS


def test_a_solved_game_says_what_was_changed():
    (_, twelve), _ = solve("standard", "tie-pays", "tie.house_edge", 0).whole_odds
    assert twelve.rules.label == "standard, side_bets.tie.pays.1.odds = 12"
    assert twelve.rules.side_bets["tie"].pays[0].odds == 12


def test_a_compared_game_has_the_rules_of_its_own_shoe():
    one, eight = compare("rtp", decks="1,8").series[0].games
    assert [(each.rules.decks, each.shoe.size) for each in (one, eight)] == [(1, 52), (8, 416)]


@pytest.mark.parametrize(
    ("changes", "label"),
    [
        ({"decks": 1, "remove": "A"}, "standard"),
        ({"win": Rational(3, 2), "dealer": None}, "standard, win = 1.5, dealer = none"),
        (
            {"war.tie": {"pot": 4}, "sides": ["A", "B"]},
            "standard, war.tie = {pot = 4}, sides = [A, B]",
        ),
    ],
)
def test_the_label_names_each_change_but_those_to_the_shoe(changes, label):
    assert analyse().vary(changes).rules.label == label


def test_a_varied_file_keeps_its_source(write):
    rules = load_rules(write("house.toml", "tie.surrender = 1"))
    assert load_rules(rules, decks=2).source == rules.source is not None


@pytest.mark.parametrize(
    ("start", "changes", "message"),
    [
        (analyse(), {"tie.surrender": 2}, "not a share"),
        (analyse(), {"win.x": 2}, "holds a value, not a table"),
        (analyse(), {"war.rase": None}, 'unknown key "rase"'),
        (analyse(strategy="surrender"), {"tie": None}, 'does not offer the strategy "surrender"'),
        (analyse().with_play(ALL_RANKS), {"tie": None}, "does not allow giving up"),
        (analyse().with_play(frozenset()), {"war": None}, "does not allow giving up"),
        (analyse(stake=5), {"limits.minimum": 10}, "outside the limits"),
        (analyse(stake=5, side_stakes={"tie": 1}), {"side_bets.tie": None}, 'unknown bet "tie"'),
    ],
)
def test_a_change_that_the_game_cannot_bear_is_refused(start, changes, message):
    with pytest.raises(InputError, match=message):
        start.vary(changes)


def test_a_fixed_play_lasts_until_a_strategy_is_chosen():
    fixed = game().with_play(frozenset({0})).vary({"decks": 1})
    assert (fixed.play, fixed.with_strategy("best").play) == (
        "surrender on 2, else war",
        "always war",
    )
