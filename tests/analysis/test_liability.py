from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from tests.analysis import table_twin as twin
from tests.support import EXAMPLES, TIERED, build, full_rules, game, shoes, wider_rules
from warodds import InputError, analyse, load_rules
from warodds.analysis.table.liability import covering_balance, greatest_liability, liability_at

FEWER = settings(max_examples=settings().max_examples // 2)
SUITED = {"side_bets.suited.pays": [{"on": "suited tie", "odds": 50}]}


def staked(rules="standard", stake=10, sides=(), **changes):
    return analyse(load_rules(rules, **changes), stake=stake, side_stakes=dict(sides))


@st.composite
def tables(draw):
    """Rules, the cards of a shoe that is only just long enough, and the number of seats."""
    rules = draw(st.one_of(full_rules(), wider_rules()))
    pairs = rules["war"]["max_ties"] if "war" in rules else 1
    count = draw(st.integers(1, {1: 4, 2: 2, 3: 2}[pairs]))
    least = (count + 1) * pairs
    ranks = ["2", "A"] if pairs == 3 else ["2", "K", "A"]
    return rules, draw(shoes(least, least + 1, ranks, "sh")), count


def check(found, expected, rules):
    """Only repeated wars may leave a bound, in a shoe as short as these."""
    assert found.amount == expected if found.is_reached else found.amount >= expected
    assert found.is_reached or rules["war"]["max_ties"] > 2


@FEWER
@given(tables(), st.data())
def test_the_worst_case_is_the_worst_of_every_deal_and_choice(table, data):
    rules, cards, count = table
    stakes = data.draw(st.lists(st.sampled_from([1, 4, 30]), min_size=count, max_size=count))
    sides = data.draw(st.sampled_from([{"side": 2, "other": 3}, {"side": 2}, {}]))
    deals, options = twin.every_table(rules, cards, count), [[{"main": x, **sides}] for x in stakes]
    amounts = [*map(Rational, stakes)], {bet: Rational(x) for bet, x in sides.items()}
    lost = twin.greatest(rules, deals, options, lambda result: -result.bank)
    check(liability_at(build(rules, cards), *amounts), lost, rules)
    if "dealer" in rules:
        paid = twin.greatest(rules, deals, options, lambda result: result.commission - result.bank)
        needed = max(paid + rules["dealer"].get("fee", 0), 0)
        check(covering_balance(build(rules, cards), *amounts), needed, rules)


@FEWER
@given(tables())
def test_at_the_limits_each_seat_takes_the_stakes_that_win_most(table):
    rules, cards, count = table
    limits = {"limits": {"minimum": 1, "maximum": 3}}
    rules = rules | limits | {"side_bets": {"side": rules["side_bets"]["side"] | limits}}
    options = [
        {bet: Fraction(x) for bet, x in zip(("main", "side"), stakes, strict=True) if x}
        for stakes in product([1, 3], [0, 1, 3])
    ]
    deals = twin.every_table(rules, cards, count)
    expected = twin.greatest(rules, deals, [options] * count, lambda result: -result.bank)
    check(greatest_liability(build(rules, cards), count), expected, rules)


@pytest.mark.parametrize(
    ("analysis", "seats", "amount"),
    [
        (staked(stake=25, sides={"tie": 5}), 7, 7 * 75),
        (staked(sides={"tie": 5}, decks="inf"), 20, 20 * 60),
        # One deck has three cards to tie with, and the other seats lose their tie bets.
        (staked(sides={"tie": 5}, decks=1), 7, 3 * 60 + 4 * 5),
        (staked("tie-bonus", decks=1), 7, 3 * 20 + 4 * 10),
        # Six decks have five more copies of the dealer's card.
        (staked(sides={"suited": 1}, settings=SUITED), 7, 5 * 60 + 2 * 9),
        (staked("dragon-tiger", sides={"suited_tie": 1}), 8, 7 * 45 + 9),
        # Four ties in a row push the main bet.
        (staked("repeated-war", sides={"tie": 1}), 7, 7 * 200),
        # The tie is multiplied by 8 for each card, and every stake pays a fifth more.
        (staked(EXAMPLES / "lightning-dragon-tiger.toml", sides={"suited_tie": 5}), 1, 6400 - 8),
    ],
)
def test_the_copies_in_the_shoe_limit_what_a_table_can_win(analysis, seats, amount):
    found = greatest_liability(analysis, seats)
    assert (found.amount, found.is_reached) == (amount, True)


def test_a_search_that_stops_early_gives_a_bound(monkeypatch):
    analysis = staked(sides={"suited": 1}, settings=SUITED)
    monkeypatch.setattr("warodds.analysis.table.worst.MAX_WORK", 1000)
    found = greatest_liability(analysis, 7)
    assert (found.amount, found.is_reached) == (7 * 60, False)


def test_a_bet_that_nothing_limits_is_named_and_a_cap_is_a_limit():
    assert greatest_liability(game()) is None
    found = greatest_liability(game(settings={"limits.maximum": 100}), 2)
    assert (found.amount, found.stakes, found.unlimited) == (200, {"main": 100}, ("tie",))
    capped = game(settings={"limits.maximum": 100, "side_bets.tie.max_win": 500})
    found = greatest_liability(capped)
    assert (found.amount, found.stakes, found.unlimited) == (600, {"main": 100, "tie": 50}, ())


def test_a_table_that_the_shoe_cannot_deal_is_refused():
    with pytest.raises(InputError, match="too short"):
        greatest_liability(game(TIERED, stake=1, decks=1, remove="2x4 3x4 4x4"), 20)
