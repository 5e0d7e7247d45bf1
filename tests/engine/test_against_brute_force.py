from fractions import Fraction
from itertools import chain, combinations

from hypothesis import given
from hypothesis import strategies as st

from tests import brute_force as twin
from tests.support import (
    as_fractions,
    build,
    given_up,
    main_rules,
    rules_with_side_bet,
    shoes,
    strategies_for,
)
from warodds import analyse


@given(main_rules(max_ties=2, burns=2), shoes(8, 9, ranks=["2", "K", "A"]), st.data())
def test_main_bet_with_burns_matches_every_order_of_the_shoe(rules, cards, data):
    game = analyse(build(rules, cards), strategy=data.draw(strategies_for(rules)))
    expected = twin.main_bet(rules, cards, given_up(game))
    assert as_fractions(game.bet().net) == twin.marginal(expected, lambda result: result[0])
    assert as_fractions(game.bet().wagered) == twin.marginal(expected, lambda result: result[1])


@given(main_rules(max_ties=4), shoes(8, 12), st.booleans())
def test_repeated_wars_match_for_finite_and_infinite_shoes(rules, cards, infinite):
    game = analyse(build(rules, cards, "inf" if infinite else 1))
    expected = twin.main_bet(rules, cards, given_up(game), replacing=infinite)
    assert as_fractions(game.bet().net) == twin.marginal(expected, lambda result: result[0])


@given(rules_with_side_bet(), shoes(6, 10, ["7", "K", "A"], "shd"), st.booleans(), st.data())
def test_every_side_bet_condition_matches(rules, cards, infinite, data):
    cards = cards[:5] if infinite else cards
    strategy = data.draw(strategies_for(rules))
    game = analyse(build(rules, cards, "inf" if infinite else 1), strategy=strategy)
    expected = twin.side_bet(rules, rules["side_bets"]["side"], cards, given_up(game), infinite)
    assert as_fractions(game.bet("side").net) == expected


@given(main_rules(max_ties=2), shoes(5, 9, ranks=["2", "K", "A"]))
def test_no_choice_of_ranks_to_give_up_beats_the_best_strategy(rules, cards):
    ranks = ["2", "K", "A"]
    subsets = chain.from_iterable(combinations(ranks, size) for size in range(4))
    plans = subsets if {"war", "tie"} <= rules.keys() else [()]
    best = max(
        twin.mean(twin.marginal(twin.main_bet(rules, cards, p), lambda r: r[0])) for p in plans
    )
    assert analyse(build(rules, cards)).figure("house_edge") == -best


def test_the_best_choice_can_differ_by_tied_rank():
    war = {"raise": 1, "win": 1, "tie": -1, "lose": -1}
    game = analyse(
        build({"tie": {"surrender": Fraction(1, 2)}, "war": war}, ["2s"] * 2 + ["Ks"] * 5)
    )
    assert game.play == "surrender on 2, else war"
    assert [choice.best for choice in game.choices] == ["surrender", "war"]
