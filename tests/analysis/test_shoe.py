import pickle
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy.utilities.iterables import multiset_permutations

from tests import brute_force as twin
from tests.support import (
    EVERY_GAME,
    EXAMPLES,
    TIERED,
    build,
    cli,
    flat,
    game,
    given_up,
    rules_with_side_bet,
    shoes,
)
from warodds import InputError, analyse, shoe
from warodds.exact import decimal, percent
from warodds.output.numbers import Numbers
from warodds.output.views.shoe import report_blocks

WAR = {"raise": 1, "win": 1, "tie": 2, "lose": -2}
EVEN = ["2s", "2h", "2s", "2s", "As", "Ah", "Ah", "As"]


def deal_every_order(rules, cards, cut, gives_up):
    """The expected rounds, and the edges of the main bet and the side bet."""
    bet, orders = rules["side_bets"]["side"], list(multiset_permutations(cards))
    rounds = main = side = placed = 0
    for order in orders:
        left = list(order)
        while len(left) > cut:
            pairs = twin.deal_pairs(rules, left.pop, lambda rank: rank not in gives_up)
            rounds, main = rounds + 1, main + twin.settle_main(rules, pairs)[0]
            if own := pairs[1:] if bet.get("placed") == "on going to war" else pairs:
                paid = (x["odds"] for x in bet["pays"] if twin.line_applies(x, pairs, own))
                side, placed = side + max(paid, default=-1), placed + 1
    edges = {"main": Fraction(-main, rounds), "side": Fraction(-side, placed or 1)}
    return Fraction(rounds, len(orders)), edges


def check_against_twin(rules, cards, cut, strategy):
    analysis = analyse(build(rules, cards), strategy=strategy)
    result = shoe(analysis, cut, counting=False)
    rounds, edges = deal_every_order(rules, cards, cut, given_up(analysis))
    assert result.cuts[0].rounds == rounds
    assert result.cuts[0].edges == {b: x for b, x in edges.items() if b not in result.not_covered}
    return result


@settings(max_examples=40)
@given(
    rules_with_side_bet(),
    st.one_of(
        st.just(EVEN), st.just(["2s", "2h", "7s", "7s", "As", "As"]), shoes(7, 7, suits="sh")
    ),
    st.integers(0, 2),
    st.booleans(),
)
def test_a_tiny_shoe_matches_dealing_every_order(rules, cards, deeper, fights):
    strategy = "war" if "tie" not in rules or (fights and "war" in rules) else "surrender"
    cut = 2 * rules.get("war", {}).get("max_ties", 1) - 1 + deeper
    assume(cut < len(cards))
    check_against_twin(rules, cards, cut, strategy)


@pytest.mark.parametrize("placed", ["before the deal", "on going to war"])
@pytest.mark.parametrize("ranks", ["22222AAAA7", "222222AAAAAA", "2222AAAAAAA"])
def test_four_of_a_kind_burns_and_repeated_wars(ranks, placed):
    pays = [{"on": "four of a kind", "odds": 9}, {"on": "tie", "in_a_row": 2, "odds": 4}]
    for war in ({**WAR, "burn": {"before_player": 1}}, {**WAR, "max_ties": 3}):
        rules = {"war": war, "side_bets": {"side": {"pays": pays, "placed": placed}}}
        result = check_against_twin(rules, [rank + "s" for rank in ranks], 5, "war")
        assert result.cuts[0].edges["side"] != result.shuffled["side"]


@pytest.mark.parametrize(
    ("decks", "cut", "figures"),
    [
        (6, 78, ("90.731953", "2.8770121%", "18.6543060%")),
        (1, 13, ("16.582281", "2.4110751%", "35.4395022%")),
    ],
)
def test_the_standard_game_dealt_to_the_cut_card(decks, cut, figures):
    (row,) = shoe(game(decks=decks), cut).cuts
    assert (decimal(row.rounds, 6), *(percent(x, 7) for x in row.edges.values())) == figures


def test_the_default_cut_is_a_quarter_beside_a_fresh_shoe():
    result = shoe("standard")
    assert result.cuts[0].cut == 78
    assert [percent(x, 7) for x in result.shuffled.values()] == ["2.8771338%", "18.6495177%"]
    assert pickle.loads(pickle.dumps(result)).cuts == result.cuts


def test_counting_dragon_tiger():
    (row,) = shoe("dragon-tiger", 52).cuts
    found = {x.bet: (decimal(x.share, 6), decimal(x.gain, 6)) for x in row.counting}
    assert row.rounds == 182
    assert found["big"] == ("0.059318", "0.311531")
    assert found["suit"] == ("0.136095", "1.097058")


def test_closing_a_bet_keeps_only_the_early_rounds():
    bet = {"pays": [{"on": "dealer card", "ranks": ["K", "A"], "odds": 1}]}
    cards = ["2s", "2s", "2s", "7s", "7s", "Ks", "As", "As", "As"]
    rules = build({"tie": {"surrender": 1}, "side_bets": {"big": bet}}, cards)
    at_depth = [twin.counter_at_depth(bet, cards, left) for left in (9, 7, 5, 3)]
    for row, rounds in zip(shoe(rules, 2, close_after=2).cuts[0].counting, (4, 2), strict=True):
        share, gain = map(sum, zip(*at_depth[:rounds], strict=True))
        assert (row.share, row.gain) == (share / 4, 100 * gain / 4)


def test_a_cap_and_a_fee_are_paid_in_every_round():
    changed = game(stake=100, settings={"side_bets.tie.max_win": 500, "fee": 1})
    (row,), (plain,) = shoe(changed).cuts, shoe(game(tie_pays=5)).cuts
    assert row.edges == {"main": plain.edges["main"] + Fraction(1, 100), "tie": plain.edges["tie"]}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("shoe --cut 7", "too shallow to finish a round, which can take 10: cut off at least 8"),
        ("shoe --cut 8 --remove A", "cut off at least 9"),
        ("shoe --cut 312", "from 0 to 311"),
        ("shoe --decks inf", "no cut card"),
        ("shoe --decks 21", "up to 1,040 would fit"),
        ("shoe --close-after 30", "wars make rounds differ in length"),
    ],
)
def test_what_is_refused(command, words):
    assert words in cli(command, 2)


def test_a_play_that_depends_on_the_rank_is_refused():
    with pytest.raises(InputError, match="same play on every tie"):
        shoe(game().with_play(frozenset({0})))


def test_what_is_not_covered_is_named():
    second = EXAMPLES / "second-tie-bet.toml"
    assert list(shoe(game(second, "surrender"), counting=False).not_covered) == ["second_tie"]
    assert not shoe(game(TIERED, remove="As")).not_covered
    assert (
        "No gain is worked out for the tie bet, since wars make rounds differ in length. "
        'For the gain at the cut card, give this game to "warodds removal --left 78".'
    ) in flat(cli("shoe"))


@pytest.mark.parametrize("rules", EVERY_GAME)
def test_the_reports_section_is_there_for_any_game(rules):
    assert report_blocks(game(rules), Numbers())[1]["cuts"]
    assert "infinite" in report_blocks(game(rules, decks="inf"), Numbers())[0][0].text


@given(rules_with_side_bet(), shoes(6, 9, suits="sh"), st.sampled_from([0, 1]))
def test_the_reports_section_says_something_for_any_rules(rules, cards, fee):
    assert report_blocks(
        analyse(build({**rules, "fee": fee}, cards), stake=fee or None), Numbers()
    )[0]
