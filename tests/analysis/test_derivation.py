import re
from functools import cache
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Integer, Rational, sqrt

from tests.support import (
    EVERY_GAME,
    TIERED,
    build,
    game,
    rules_with_side_bet,
    shoes,
    strategies_for,
    wider_rules,
)
from warodds import analyse, explain
from warodds.analysis.volatility import round_variance
from warodds.engine.settlement import endings

SUITS = "spades hearts clubs diamonds"
FIGURES = {
    "House edge": "house_edge",
    "RTP": "rtp",
    "Variance": "variance",
    "Standard deviation": "standard_deviation",
    "Average wager": "average_wager",
    "Element of risk": "element_of_risk",
    "RTP per amount wagered": "rtp_wagered",
    "Fair payout, to 1": "fair_payout",
}


def given_numbers(analysis):
    """What needs no working: counts of cards or ranks, orders of ties and terms of the rules."""
    rules, wars = analysis.rules, analysis.rules.max_pairs
    counts = {*range(max(analysis.shoe.size, 13) + 1)}
    counts |= {comb(ties, some) for ties in range(wars) for some in range(ties)}
    terms = [x for row in endings(rules).values() for x in row]
    terms += [
        x for bet in rules.side_bets.values() for line in bet.pays for x in (line.odds, line.prize)
    ]
    terms += [rules.fee, rules.surcharge, *map(analysis.stake_on, rules.wagers)]
    if rules.multiplier or not analysis.given_up <= set(range(13)):
        outcomes = (outcome for bet in rules.wagers for outcome in analysis.bet(bet).outcomes)
        terms += [x for each in outcomes for x in (each.combinations, each.total, each.factor)]
    terms += [bet.max_win for bet in rules.side_bets.values()]
    terms += [rules.dealer.commission, rules.dealer.fee] if rules.dealer else []
    return {abs(Rational(x)) for x in (*counts, *terms) if x is not None}


@cache
def worked_out(arithmetic):
    """Python's own value for it. Sympy's parser is too slow for so many lines."""
    source = re.sub(r"\d+", r"n(\g<0>)", arithmetic.replace(" x ", " * ").replace("^", "**"))
    return eval(source, {"n": Integer, "sqrt": sqrt})


def check(analysis):
    known, steps = given_numbers(analysis), explain(analysis)
    for line in (line for step in steps for line in step.calculations):
        assert worked_out(line.arithmetic) == line.value.doit(), line
        assert set(map(Rational, re.findall(r"\d+(?:/\d+)?", line.arithmetic))) <= known, line
        known.add(abs(line.value))
    values = {step.title: {x.label: x.value for x in step.calculations} for step in steps}
    for name in analysis.wagers:
        own = values["The house edge" if name == "main" else f'The side bet "{name}"']
        assert ("House edge" in own) == bool(analysis.bet(name).total)
        for label in FIGURES.keys() & own.keys():
            assert own[label] == analysis.figure(f"{name}.{FIGURES[label]}"), (name, label)
        for outcome in analysis.bet(name).outcomes[:-1] if own and name != "main" else ():
            assert own[f"P(paid on {outcome.name})"] == outcome.probability, outcome
    spread = values["The house edge"]
    variance = spread.get("Variance of win over turnover", spread["Variance"])
    assert variance == round_variance(analysis.bet(), per_wagered=True)
    if analysis.side_stakes:
        combined = values["All the bets together"]["Combined house edge"]
        assert combined == analysis.figure("combined.house_edge")
    if analysis.rules.dealer:
        assert values["The player-dealer"]["Player-dealer edge"] == analysis.figure("dealer.edge")


@pytest.mark.parametrize("rules", EVERY_GAME, ids=str)
@pytest.mark.parametrize("remove", [None, "Ah Kd Ks"])
def test_every_number_is_derived_and_every_result_is_the_engines(rules, remove):
    check(game(rules, remove=remove))


def test_fees_are_derived():
    check(game(stake=7, settings={"fee": "0.5", "dealer.fee": 1}))


@pytest.mark.parametrize("rules", ["standard", TIERED], ids=["one line", "tiered"])
@pytest.mark.parametrize("stake", [None, 1, 45, 70])
def test_capped_odds_are_derived(rules, stake):
    check(game(rules, stake=stake, settings={"side_bets.tie.max_win": 500}))


def test_suits_may_decide_equal_ranks():
    check(game("dragon-tiger", remove="Ah Ah 7d", settings={"suit_order": SUITS}))


def test_a_long_run_of_ties_is_derived():
    check(game("repeated-war", remove="A K K", settings={"war.max_ties": 12}))


@given(
    rules_with_side_bet(max_ties=4),
    shoes(8, 16, suits="sh"),
    st.sampled_from([1, 3, "inf"]),
    st.data(),
)
def test_any_side_bet_is_derived_under_any_play(rules, cards, decks, data):
    rules["side_bets"]["side"]["max_win"] = data.draw(st.sampled_from([None, 10]))
    if "war" not in rules:
        rules["suit_order"] = data.draw(st.sampled_from([None, SUITS]))
    analysis = analyse(
        build(rules, cards, decks), strategy=data.draw(strategies_for(rules)), stake=3
    )
    check(analysis)
    if "war" in rules and "tie" in rules:
        check(analysis.with_play(data.draw(st.frozensets(st.integers(0, 12), min_size=4))))


@given(wider_rules(), shoes(6, 10, suits="sh"), st.booleans(), st.data())
def test_lines_on_both_cards_prizes_surcharges_and_multipliers(rules, cards, is_staked, data):
    sides = {"side": 2, "other": 5} if is_staked else None
    strategy = data.draw(strategies_for(rules))
    check(analyse(build(rules, cards), strategy=strategy, stake=3, side_stakes=sides))


def test_a_play_that_reads_suits_is_shown_from_counts():
    bet = {"placed": "on going to war", "pays": [{"on": "tie", "colour": "red", "odds": 26}]}
    analysis = game(stake=1, settings={"side_bets.red": bet}).played_for("red")
    assert "black" in analysis.play
    check(analysis)
    assert "count by the program" in explain(analysis)[0].reasoning


def test_a_suited_tie_under_a_double_tie_line_takes_off_a_chance_that_was_shown():
    lines = {line.label: line for step in explain(TIERED) for line in step.calculations}
    assert lines["P(1 more tie, given a tie)"].value == Rational(1181, 15965)
    assert lines["P(paid on suited tie)"].arithmetic == (
        "(312 x 5) / (312 x 311) x (1 - 1181/15965)"
    )
