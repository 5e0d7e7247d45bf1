import pickle
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy.utilities.iterables import multiset_permutations

from tests import brute_force as twin
from tests.support import (
    EVERY_GAME,
    EXAMPLES,
    TIERED,
    build,
    cli,
    fewer_examples,
    flat,
    game,
    given_up,
    rules_with_side_bet,
    shoes,
    wider_rules,
)
from warodds import InputError, analyse, shoe
from warodds.exact import decimal, percent
from warodds.output.numbers import Numbers
from warodds.output.views.shoe import report_blocks

WAR = {"raise": 1, "win": 1, "tie": 2, "lose": -2}
EVEN = ["2s", "2h", "2s", "2s", "As", "Ah", "Ah", "As"]


def deal_every_order(rules, cards, cut, gives_up, is_staked):
    """The expected rounds, and the edges of the main bet, the side bet and both together."""
    bet, orders = rules["side_bets"]["side"], list(multiset_permutations(cards))
    deals_on = is_staked and bet.get("dealt_after_surrender")
    needed = max(2 if x["on"] == "four of a kind" else x.get("in_a_row", 1) for x in bet["pays"])
    dealing = rules
    if deals_on and gives_up:
        dealing = {
            "war": {**rules["war"], "max_ties": min(needed, rules["war"].get("max_ties", 2))}
        }
    dealt = Counter()
    for order in orders:
        left = list(order)
        while len(left) > cut:
            dealt[
                tuple(twin.deal_pairs(dealing, left.pop, lambda _: deals_on or not gives_up))
            ] += 1
    nets, placed, stakes = Counter(), Counter(), {"main": 2, "side": 3 if is_staked else 2}
    for (pairs, count), (lucky, drawn) in product(dealt.items(), twin.every_draw(rules).items()):
        results = twin.settle_round(rules, pairs, bool(gives_up), stakes, lucky)
        for name, (net, _) in results.items():
            nets[name] += Fraction(net) * count * drawn
            placed[name] += count * drawn
    edges = {"main": -nets["main"] / placed["main"] / 2}
    edges["side"] = -nets["side"] / (placed["side"] or 1) / stakes["side"]
    if is_staked:
        edges["combined"] = -nets.total() / placed["main"] / 2
    return Fraction(dealt.total(), len(orders)), edges


def check_against_twin(rules, cards, cut, strategy, is_staked=False):
    sides = {"side": 3} if is_staked else None
    analysis = analyse(build(rules, cards), strategy=strategy, stake=2, side_stakes=sides)
    result = shoe(analysis, cut, counting=False)
    rounds, edges = deal_every_order(rules, cards, cut, given_up(analysis), is_staked)
    assert result.cuts[0].rounds == rounds
    assert result.cuts[0].edges == {b: x for b, x in edges.items() if b not in result.not_covered}
    return result


@fewer_examples(40)
@given(
    rules_with_side_bet() | wider_rules(),
    st.one_of(
        st.just(EVEN), st.just(["2s", "2h", "7s", "7s", "As", "As"]), shoes(7, 7, suits="sh")
    ),
    st.integers(0, 2),
    st.booleans(),
    st.booleans(),
)
def test_a_tiny_shoe_matches_dealing_every_order(rules, cards, deeper, fights, is_staked):
    rules["side_bets"].pop("other", None)
    strategy = "war" if "tie" not in rules or (fights and "war" in rules) else "surrender"
    cut = 2 * rules.get("war", {}).get("max_ties", 1) - 1 + deeper
    assume(cut < len(cards))
    check_against_twin(rules, cards, cut, strategy, is_staked)


@pytest.mark.parametrize("in_a_row", [2, 3])
def test_a_staked_bet_that_is_dealt_after_a_surrender_lengthens_the_round(in_a_row):
    bet = {"dealt_after_surrender": True, "pays": [{"on": "tie", "in_a_row": in_a_row, "odds": 4}]}
    rules = {"tie": {"surrender": 1}, "war": {**WAR, "max_ties": 3}, "side_bets": {"side": bet}}
    cards = [rank + "s" for rank in "22222AAAA7"]
    alone = check_against_twin(rules, cards, 5, "surrender")
    staked = check_against_twin(rules, cards, 5, "surrender", is_staked=True)
    assert (list(alone.not_covered), staked.not_covered) == (["side"], {})
    assert staked.cuts[0].rounds < alone.cuts[0].rounds == 3


@pytest.mark.parametrize("placed", ["before the deal", "on going to war"])
def test_bets_on_both_cards_are_covered_in_an_even_shoe_and_named_in_an_uneven_one(placed):
    pays = [
        {"on": "player higher", "margin": "6-12", "odds": 2},
        {"on": "both cards", "same": "suit", "prize": 7},
    ]
    rules = {"war": WAR, "side_bets": {"side": {"pays": pays, "placed": placed}}}
    even = ["2s", "2h", "7s", "7s", "As", "Ah"]
    assert not check_against_twin(rules, even, 3, "war", is_staked=True).not_covered
    uneven = check_against_twin(rules, [*even, "As"], 3, "war", is_staked=True)
    assert list(uneven.not_covered) == ["side", "combined"]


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


def test_too_many_cuts_of_a_costly_game_are_refused_with_what_would_fit():
    uneven = " ".join(f"{rank}x{count}" for count, rank in enumerate(twin.HIGH))
    bets = {f"side_bets.b{n}.pays": [{"on": "tie", "in_a_row": 12, "odds": n}] for n in range(9)}
    with pytest.raises(InputError, match=r"200 cuts would take too long.*up to \d+ would fit"):
        shoe(game(decks=20, remove=uneven, settings={"war.max_ties": 12, **bets}), "100-299")


def test_a_play_that_depends_on_the_rank_is_refused():
    with pytest.raises(InputError, match="same play on every tie"):
        shoe(game().with_play(frozenset({0})))


def test_what_is_not_covered_is_named():
    second = EXAMPLES / "second-tie-bet.toml"
    assert list(shoe(game(second, "surrender"), counting=False).not_covered) == ["second_tie"]
    assert not shoe(game(TIERED, remove="As")).not_covered


def test_where_wars_are_fought_a_counter_is_valued_at_the_cut_card():
    text = flat(cli("shoe --cut 52,26"))
    assert (
        "does not pay at equal stakes. In 100 rounds with 26 cards left, it wins 1.14 bets" in text
    )
    assert "26 tie 0.108551 0.011431" in text
    assert "No gain over a whole shoe is worked out for the tie bet, since wars" in text


def test_the_opening_sentence_is_for_the_bets_that_are_staked():
    assert (
        "Counting the suit bet pays at these stakes. In 100 rounds with 52 cards cut off, it "
        "wins $109.71, while the main bet loses $37.35."
    ) in flat(
        cli(
            "shoe --rules dragon-tiger --cut 52 --stake 10 --side suit=100 "
            "--set side_bets.tie=none --set side_bets.suited_tie=none"
        )
    )


def test_a_bet_that_cannot_be_counted_is_sent_nowhere():
    text = flat(cli(f"shoe --rules {TIERED}"))
    assert "Whether counting pays is not worked out" in text
    assert "removal" not in text


@pytest.mark.parametrize("rules", EVERY_GAME)
def test_the_reports_section_is_there_for_any_game(rules):
    assert report_blocks(game(rules), Numbers())[1]["cuts"]
    assert "infinite" in report_blocks(game(rules, decks="inf"), Numbers())[0][0].text


@given(rules_with_side_bet(), shoes(6, 9, suits="sh"), st.sampled_from([0, 1]))
def test_the_reports_section_says_something_for_any_rules(rules, cards, fee):
    assert report_blocks(
        analyse(build({**rules, "fee": fee}, cards), stake=fee or None), Numbers()
    )[0]


def test_a_gain_at_the_cut_card_is_not_offered_as_a_whole_shoes():
    answer = flat(cli("shoe --cut 26 --stake 10 --side tie=100").split("\n\n")[1])
    assert answer.startswith("Counting the tie bet pays at these stakes. In 100 rounds with 26")
    assert answer.endswith("at the cut card only, and not over a whole shoe.")
