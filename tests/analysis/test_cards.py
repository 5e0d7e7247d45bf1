from fractions import Fraction
from itertools import product

from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force
from tests.support import (
    build,
    cli,
    cli_json,
    full_rules,
    game,
    given_up,
    shoes,
    strategies_for,
    wider_rules,
)
from warodds import analyse
from warodds.analysis.cards import card_odds
from warodds.game.cards import Card

STAKE = 4


def by_dealing(rules, cards, gives_up, replacing):
    """For each first card: the chances of winning, tying and losing, and the expected result."""
    sums = {card: [Fraction(0)] * 4 for card in cards}
    rounds, draws = brute_force.every_round(rules, cards, replacing), brute_force.every_draw(rules)
    first_cards_only = {key: rules[key] for key in ("aces", "suit_order") if key in rules}
    for (pairs, dealt), (lucky, drawn) in product(rounds.items(), draws.items()):
        gave_up = brute_force.is_given_up(pairs[0], gives_up)
        net, _ = brute_force.settle_round(rules, pairs, gave_up, {"main": STAKE}, lucky)["main"]
        lead, _ = brute_force.settle_main(first_cards_only | {"tie": {"surrender": 0}}, pairs[:1])
        sums[pairs[0][0]][1 - lead] += dealt * drawn
        sums[pairs[0][0]][3] += dealt * drawn * net / STAKE
    return {card: [x / sum(own[:3]) for x in own] for card, own in sums.items()}


@given(full_rules() | wider_rules(), shoes(6, 7, ["2", "7", "A"], "sh"), st.booleans(), st.data())
def test_each_card_agrees_with_dealing_every_round(rules, cards, replacing, data):
    if "war" in rules:
        rules["war"]["burn"] = {"before_player": 0, "before_dealer": 0}
    strategy = data.draw(strategies_for(rules))
    played = analyse(build(rules, cards, "inf" if replacing else 1), strategy=strategy, stake=STAKE)
    if played.choices and data.draw(st.booleans()):
        kinds = [card for card, copies in played.shoe.cards if copies]
        ties = [pair for pair in product(kinds, kinds) if pair[0].rank == pair[1].rank]
        played = played.with_play(data.draw(st.frozensets(st.sampled_from(ties))))
    rows = {str(row.card): [row.win, row.tie, row.lose, row.expected] for row in card_odds(played)}
    expected = by_dealing(rules, cards, given_up(played), replacing)
    assert {card: rows.get(card) or rows[card[:-1]] for card in cards} == expected
    assert set(rows) <= {*cards, *(card[:-1] for card in cards)}


def test_a_nine_in_the_standard_game():
    (nine,) = (row for row in cli_json("odds")["cards"] if row["card"] == "9")
    exact = [nine[key]["exact"] for key in ("win", "tie", "lose", "expected")]
    assert exact == ["168/311", "23/311", "120/311", "623467/4965115"]
    assert "0.540193" in cli("odds --only cards")
    assert "0.540193" not in cli("odds")


def test_removed_cards_change_the_rows_and_a_rank_that_is_gone_has_none():
    rows = card_odds(game(decks=1, remove="Ax4 K"))
    assert (len(rows), rows[-1].card, rows[-1].tie) == (12, Card(11), Rational(2, 46))


def test_suits_get_rows_of_their_own_where_they_break_ties():
    order = ["spades", "hearts", "diamonds", "clubs"]
    rows = card_odds(game("dragon-tiger", settings={"suit_order": order}))
    assert (len(rows), str(rows[0].card), str(rows[-1].card)) == (52, "Ac", "Ks")
