import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import sympify

from tests.support import (
    EVERY_GAME,
    build,
    game,
    rules_with_side_bet,
    shoes,
    strategies_for,
)
from warodds import analyse, explain


def check_arithmetic(analysis):
    for step in explain(analysis):
        for line in step.calculations:
            redone = sympify(line.arithmetic.replace(" x ", " * "), rational=True)
            assert redone == line.value.doit(), line


@pytest.mark.parametrize("rules", EVERY_GAME, ids=str)
def test_the_arithmetic_shown_gives_the_value_shown(rules):
    check_arithmetic(game(rules, remove="Ah Kd Ks"))


def test_the_arithmetic_allows_for_fees():
    check_arithmetic(game(stake=7, settings={"fee": "0.5", "dealer.fee": 1}))


@given(rules_with_side_bet(), shoes(6, 14, suits="sh"), st.sampled_from([1, 3, "inf"]), st.data())
def test_the_arithmetic_holds_for_any_game(rules, cards, decks, data):
    check_arithmetic(analyse(build(rules, cards, decks), strategy=data.draw(strategies_for(rules))))


@given(rules_with_side_bet(), shoes(6, 14, suits="sh"), st.data())
def test_the_best_line_is_derived_with_nothing_taken_off(rules, cards, data):
    analysis = analyse(build(rules, cards), strategy=data.draw(strategies_for(rules)))
    for line in explain(analysis)[-1].calculations[:1]:
        assert "better lines" not in line.label
        assert line.value == analysis.bet("side").outcomes[0].probability
