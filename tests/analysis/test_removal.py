from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force as twin
from tests.support import EXAMPLES, build, game, lines, quarters, shoes
from warodds import InputError, Rules, analyse, depth, removal
from warodds.exact import decimal

NO_WAR = {"tie": {"surrender": Fraction(1, 2)}}


def test_removing_cards_of_any_rank_from_a_full_shoe():
    edges = {effect.removed: effect.edges for effect in removal(game())}
    assert list(edges) == [0, 1, 2, 4, 8, 16, 24]
    assert edges[0] == edges[1]
    assert edges[4] == {"main": Rational(3530473, 122568215), "tie": Rational(398, 2149)}


def test_each_effect_matches_the_twin_and_flags_the_player():
    bet = {"pays": [{"on": "tie", "odds": 2}]}
    cards = ["2s"] * 4 + ["Ks"] * 2 + ["As"] * 2
    effects = removal(analyse(build({**NO_WAR, "side_bets": {"tie": bet}}, cards)))
    assert any(effect.favours_player for effect in effects)
    for effect in effects:
        left = list(cards)
        for _ in range(effect.removed):
            left.remove(twin.HIGH[min(effect.ranks)] + "s")
        value = twin.mean(twin.side_bet(NO_WAR, bet, left))
        assert (effect.edges["tie"], effect.favours_player) == (-value, ["tie"] * (value > 0))


def test_suits_are_levelled_where_a_bet_reads_them():
    effects = removal(game("dragon-tiger", remove="2s"))
    four = next(effect for effect in effects if effect.ranks == {0} and effect.removed == 4)
    expected = game("dragon-tiger", remove="2sx2 2h 2d 2c").figure("suited_tie.house_edge")
    assert four.edges["suited_tie"] == expected


def test_the_counter_at_three_depths_of_six_decks():
    rows = depth(game(), "26,52,78").rows
    assert [decimal(row.probability, 6) for row in rows] == ["0.108551", "0.011485", "0.000388"]
    assert [decimal(row.gain, 6) for row in rows] == ["0.011431", "0.000464", "0.000009"]


@settings(max_examples=30)
@given(shoes(6, 9), quarters(0, 5), quarters(0, 9), st.integers(2, 6))
def test_depth_matches_every_shoe_of_that_size(cards, odds, ace_odds, left):
    bet = {
        "pays": [
            {"on": "tie", "odds": odds, "losing_ranks": ["7"]},
            {"on": "tie", "ranks": ["A"], "odds": ace_odds},
        ]
    }
    (row,) = depth(analyse(build({**NO_WAR, "side_bets": {"tie": bet}}, cards)), left).rows
    assert (row.probability, row.gain) == twin.counter_at_depth(bet, cards, left)


@settings(max_examples=30)
@given(shoes(6, 8, suits="sh"), lines(), lines(), st.integers(2, 6))
def test_bets_on_one_card_or_a_suited_tie_match_every_shoe(cards, first, second, left):
    first.pop("in_a_row", None)
    second = {**second, "on": first["on"], "in_a_row": 1, "ranks": ["2", "7", "K", "A"]}
    bet = {"pays": [first, second]}
    assume(first["on"] not in ("tie", "four of a kind"))
    (row,) = depth(build({**NO_WAR, "side_bets": {"side": bet}}, cards), left).rows
    assert (row.probability, row.gain) == twin.counter_at_depth(bet, cards, left)


def test_the_counter_with_one_deck_of_dragon_tiger_left():
    rows = depth("dragon-tiger", 52).rows
    found = {row.bet: (decimal(row.probability, 6), decimal(row.gain, 6)) for row in rows}
    assert (found["big"], found["suit"]) == (("0.228342", "0.021845"), ("0.293056", "0.054158"))


def test_other_side_bets_are_named_as_not_covered():
    assert depth(game(EXAMPLES / "second-tie-bet.toml"), 10).not_covered == ("second_tie",)


def test_too_many_long_paytables_are_refused_with_what_would_fit():
    pays = [
        {"on": "tie", "ranks": rank, "suit": suit, "odds": 99}
        for rank in twin.HIGH[:10]
        for suit in ("spades", "hearts", "clubs")
    ]
    bets = {f"bet{number}": {"pays": pays} for number in range(50)}
    with pytest.raises(InputError, match=r"50 side bets like these: the first \d+ would fit"):
        removal(Rules(name="long", side_bets=bets, **NO_WAR))


def test_too_much_work_is_refused_with_what_would_fit():
    with pytest.raises(InputError, match=r"up to \d+ would fit"):
        depth(game(decks=100), 2000)
