"""Stakes, caps, fees, suits and bets placed together, against the twin's count of the money."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force as twin
from tests.support import (
    as_fractions,
    build,
    fewer_examples,
    full_rules,
    given_up,
    shoes,
    strategies_for,
    wider_rules,
)
from warodds import analyse
from warodds.engine.figures import base_odds_key
from warodds.engine.hands import settle_hand
from warodds.engine.settlement import required_balance
from warodds.game.cards import read_card
from warodds.game.multiplier import Draw

SHOES = shoes(6, 7, ["7", "K", "A"], "sh")
BETS = ("main", "side", "other")
STAKES = st.tuples(*[st.integers(1, 8)] * 3).map(lambda each: dict(zip(BETS, each, strict=True)))


def staked(rules, cards, stakes, strategy="best", decks=1):
    sides = {bet: stake for bet, stake in stakes.items() if bet != "main"}
    loaded = build(rules, cards, decks)
    return analyse(loaded, strategy=strategy, stake=stakes["main"], side_stakes=sides)


def assert_matches(bet, expected):
    assert as_fractions(bet.net) == twin.marginal(expected, lambda result: result[0])
    assert as_fractions(bet.wagered) == twin.marginal(expected, lambda result: result[1])
    assert len({outcome.name for outcome in bet.outcomes}) == len(bet.outcomes)
    assert sum(outcome.combinations for outcome in bet.outcomes) == bet.total


@given(full_rules(), SHOES, STAKES, st.data())
def test_each_bet_and_all_together_match(rules, cards, stakes, data):
    game = staked(rules, cards, stakes, data.draw(strategies_for(rules)))
    rounds, play = twin.every_round(rules, cards), given_up(game)
    assert_matches(game.bet("combined"), twin.together(rules, rounds, stakes, play))
    for bet, stake in {**stakes, "dealer": stakes["main"]}.items():
        assert_matches(game.bet(bet), twin.together(rules, rounds, {bet: stake}, play))


@settings(max_examples=2 * settings().max_examples)
@given(wider_rules(), shoes(6, 7, ["2", "7", "K", "A"], "shd"), STAKES, st.data())
def test_lines_on_both_cards_prizes_surcharges_and_multipliers_match(rules, cards, stakes, data):
    game = staked(rules, cards, stakes, data.draw(strategies_for(rules)))
    rounds, play = twin.every_round(rules, cards), given_up(game)
    assert_matches(game.bet("combined"), twin.together(rules, rounds, stakes, play))
    for bet in game.rules.bets:
        own = {bet: stakes.get(bet, stakes["main"])}
        assert_matches(game.bet(bet), twin.together(rules, rounds, own, play))
    if (fair := game.figure("side.fair_payout")) is not None:
        there = game.with_play(game.given_up).vary({base_odds_key(game.rules, "side"): fair})
        assert there.figure("side.house_edge") == 0


@fewer_examples(25)
@given(wider_rules().filter(lambda rules: "war" in rules), SHOES, STAKES)
def test_the_best_and_worst_play_allow_for_prizes_and_surcharges(rules, cards, stakes):
    assert_ranges_match(rules, cards, stakes)


@fewer_examples(25)
@given(wider_rules(), SHOES, STAKES)
def test_real_cards_and_a_real_draw_are_paid_as_the_twin_pays_them(rules, cards, stakes):
    built, money = build(rules, cards), {bet: Rational(x) for bet, x in stakes.items()}
    for pairs, lucky in product(twin.every_round(rules, cards), twin.every_draw(rules)):
        real = [tuple(read_card(card.lower()) for card in pair) for pair in pairs]
        draw = lucky and Draw("shdc".index(lucky[0]), lucky[1])
        paid = settle_hand(built, real, False, money, draw)
        expected = twin.settle_round(rules, pairs, False, stakes, lucky)
        assert {bet: (each.net, each.wagered) for bet, each in paid.items()} == expected


@pytest.mark.parametrize("decks", [1, "inf"])
@pytest.mark.parametrize("hand", ["Ah Ah Ah As As Kh Kh Ks Ks 7d", "Ah Ah As As Kh Kh Ks Ks 7h 7s"])
def test_a_suited_first_tie_leaves_fewer_of_that_suit_for_a_bet_on_the_war(hand, decks):
    first = [{"on": "suited tie", "odds": 9}, {"on": "player card", "colour": "red", "odds": 1}]
    second = [{"on": "suited tie", "odds": 20}, {"on": "dealer card", "suit": "hearts", "odds": 2}]
    rules = {
        "war": {"raise": 1, "win": 1, "tie": 2, "lose": -2},
        "side_bets": {
            "side": {"pays": first},
            "other": {"pays": second, "placed": "on going to war"},
        },
    }
    cards, stakes = hand.split(), {"main": 1, "side": 100, "other": 10_000}
    expected = twin.together(rules, twin.every_round(rules, cards, decks == "inf"), stakes)
    assert_matches(staked(rules, cards, stakes, decks=decks).bet("combined"), expected)


@given(st.permutations(list(twin.SUIT_NAMES.values())), shoes(2, 9, ["2", "A"], "shdc"), st.data())
def test_suits_decide_equal_ranks(order, cards, data):
    rules = {"suit_order": order, "tie": {"surrender": Fraction(1, 2)}, "win": 2}
    rules["aces"] = data.draw(st.sampled_from(["high", "low"]))
    decks = data.draw(st.sampled_from([1, "inf"]))
    expected = twin.main_bet(rules, cards, replacing=decks == "inf")
    assert_matches(analyse(build(rules, cards, decks)).bet(), expected)


@given(full_rules(max_ties=2), SHOES, STAKES)
def test_no_play_beats_the_best_for_the_bets_together(rules, cards, stakes):
    gains = [net for net, _ in twin.worth_of_every_play(rules, cards, stakes)]
    assert staked(rules, cards, stakes).figure("combined.house_edge") == -max(gains)


def assert_ranges_match(rules, cards, stakes):
    game = staked(rules, cards, stakes)
    for bet, own in {"combined": stakes, **{bet: {bet: x} for bet, x in stakes.items()}}.items():
        totals = twin.worth_of_every_play(rules, cards, own)
        for (end, pick), base in product({"minimum": min, "maximum": max}.items(), (0, 1)):
            name = "rtp_wagered" if base else "rtp"
            expected = pick((1 + net / wagered**base for net, wagered in totals), default=None)
            assert game.figure(f"{bet}.{end}_{name}") == expected
            there = game.played_for(bet, worst=end == "minimum", per_wagered=bool(base))
            assert there.figure(f"{bet}.{name}") == expected


@fewer_examples(40)
@given(full_rules(max_ties=2), SHOES, STAKES)
def test_each_bets_range_is_that_of_every_play_on_both_bases(rules, cards, stakes):
    assert_ranges_match(rules, cards, stakes)


@pytest.mark.parametrize(
    "side",
    [
        {"placed": "on going to war", "pays": [{"on": "tie", "colour": "red", "odds": 9}]},
        {"placed": "on going to war", "pays": [{"on": "dealer card", "suit": "spades", "odds": 1}]},
        {"pays": [{"on": "suited tie", "in_a_row": 2, "odds": 30}]},
        {"pays": [{"on": "suited tie", "odds": 9}, {"on": "tie", "in_a_row": 2, "odds": 10}]},
    ],
)
def test_the_play_uses_the_suits_of_the_tied_cards(side):
    war = {"raise": 1, "win": 1, "tie": -1, "lose": -2}
    rules = {"tie": {"surrender": Fraction(1, 4)}, "war": war, "side_bets": {"side": side}}
    cards, stakes = ["Ah", "Ah", "As", "As", "Kh", "Kh", "Kh", "Ks"], {"main": 2, "side": 1}
    assert_ranges_match(rules, cards, stakes)
    game = staked(rules, cards, stakes)
    plays = [game, game.played_for("side"), game.played_for("side", worst=True)]
    assert any(isinstance(tie, tuple) for each in plays for tie in each.given_up)
    for each, bet in product(plays, ("main", "side", "combined")):
        own = {bet: stakes[bet]} if bet in stakes else stakes
        expected = twin.together(rules, twin.every_round(rules, cards), own, given_up(each))
        assert_matches(each.bet(bet), expected)


@given(full_rules(max_ties=2), SHOES, STAKES)
def test_the_greatest_payout_and_the_dealers_balance_are_of_what_can_occur(rules, cards, stakes):
    game, rounds = staked(rules, cards, stakes), twin.every_round(rules, cards)
    for bet, stake in {**stakes, "dealer": stakes["main"]}.items():
        plays = [twin.HIGH, ()] if {"war", "tie"} <= rules.keys() else [()]
        nets = [net for p in plays for net, _ in twin.together(rules, rounds, {bet: stake}, p)]
        if bet == "dealer":
            assert required_balance(game.rules, game.stake) == max(-min(nets), 0)
        else:
            fee = Fraction(rules.get("fee", 0) if bet == "main" else 0) / stake
            wins = [net + fee for net in nets if net + fee > 0]
            assert game.figure(f"{bet}.greatest_payout") == max(wins, default=None)


@given(full_rules(max_ties=2), SHOES, STAKES)
def test_with_no_limits_a_wager_is_flagged_if_any_play_and_stake_beat_it(rules, cards, stakes):
    # The fee counts least at a great stake, and a cap at a small one.
    ends = {"main": 10**12, "side": Fraction(1, 99), "other": Fraction(1, 99)}
    beaten = {
        bet
        for bet, stake in ends.items()
        if any(net > 0 for net, _ in twin.worth_of_every_play(rules, cards, {bet: stake}))
    }
    assert set(staked(rules, cards, stakes).beatable) == beaten


@fewer_examples(40)
@given(full_rules(), SHOES, STAKES)
def test_real_cards_are_paid_as_the_twin_pays_them(rules, cards, stakes):
    built, stakes = build(rules, cards), {**stakes, "dealer": stakes["main"]}
    choices = [False] * ("war" in rules) + [True] * ("tie" in rules)
    deals_on = any(bet.get("dealt_after_surrender") for bet in rules["side_bets"].values())
    for pairs, gave_up in product(twin.every_round(rules, cards), choices):
        dealt = pairs[:1] if gave_up and not deals_on else pairs
        real = [tuple(read_card(card.lower()) for card in pair) for pair in dealt]
        paid = settle_hand(built, real, gave_up, {bet: Rational(x) for bet, x in stakes.items()})
        expected = twin.settle_round(rules, pairs, gave_up, stakes)
        assert {bet: (each.net, each.wagered) for bet, each in paid.items()} == expected
