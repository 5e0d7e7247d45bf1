from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force as twin
from tests.support import (
    EXAMPLES,
    build,
    cli,
    fewer_examples,
    flat,
    game,
    given_up,
    lines,
    quarters,
    shoes,
    wider_rules,
)
from warodds import InputError, Rules, analyse, depth, explain, formula, removal, shoe, solve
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


@fewer_examples(30)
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


@fewer_examples(30)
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


def counter_by_every_shoe(rules, cards, left):
    values = []
    for own in combinations(cards, left):
        rounds = twin.every_round({}, own)
        nets = twin.together(rules, rounds, {"side": 2})
        values.append(sum(net * chance for (net, _), chance in nets.items()))
    gains = [value for value in values if value > 0]
    return Fraction(len(gains), len(values)), Fraction(sum(gains), len(values))


def check_counter(rules, cards, left):
    rules = {key: x for key, x in rules.items() if key != "war"} | NO_WAR
    countable = {"pays": [{"on": "player card", "odds": 1}]}
    rules["side_bets"] = {"side": {"pays": rules["side_bets"]["side"]["pays"]}, "any": countable}
    result = depth(analyse(build(rules, cards), stake=2), left)
    if result.not_covered:
        return False
    row = result.rows[0]
    assert (row.probability, row.gain) == counter_by_every_shoe(rules, cards, left)
    return True


@fewer_examples(40)
@given(wider_rules(), shoes(5, 6, suits="sh"), st.integers(2, 4))
def test_any_bet_is_counted_rightly_or_named_as_left_out(rules, cards, left):
    check_counter(rules, cards, left)


MULTIPLIER = {"multiplier": {"on": "suit", "weights": {2: 3, 5: 1}}, "surcharge": Fraction(1, 5)}
BIG = {"on": "player card", "ranks": ["K", "A"], "odds": 1}


@pytest.mark.parametrize(
    ("pays", "more", "is_counted"),
    [
        ([{"on": "both cards", "same": "suit", "odds": 2}], {}, True),
        ([{"on": "both cards", "ranks": ["K", "A"], "odds": 3}], {}, True),
        ([{"on": "tie", "same": "colour", "odds": 6}], {}, True),
        ([{"on": "tie", "prize": 9}], {"surcharge": Fraction(1, 5)}, True),
        ([{"on": "tie", "odds": 2}, {"on": "both cards", "odds": "lose 1/2"}], {}, True),
        ([BIG, {"on": "player card", "ranks": ["7"], "odds": "lose 1/2"}], {}, True),
        ([BIG], MULTIPLIER, True),
        ([{"on": "suited tie", "odds": 4}], MULTIPLIER, True),
        ([{"on": "tie", "odds": 2}], MULTIPLIER, False),
        ([{"on": "player higher", "margin": "6-12", "odds": 3}], {}, False),
    ],
)
def test_which_kinds_of_bet_are_counted(pays, more, is_counted):
    cards = ["2s", "2s", "7h", "7d", "Ks", "Ah", "As"]
    assert check_counter({"side_bets": {"side": {"pays": pays}}, **more}, cards, 4) == is_counted


@fewer_examples(20)
@given(wider_rules(), shoes(7, 7, ranks=["2", "K", "A"], suits="s"))
def test_removal_with_side_stakes_plays_and_adds_all_the_bets(rules, cards):
    stakes = {"main": 2, "side": 3}
    for effect in removal(analyse(build(rules, cards), stake=2, side_stakes={"side": 3})):
        left = list(cards)
        for _ in range(effect.removed):
            left.remove(twin.HIGH[min(effect.ranks)] + "s")
        if effect.edges:
            play = given_up(analyse(build(rules, left), stake=2, side_stakes={"side": 3}))
            nets = twin.together(rules, twin.every_round(rules, left), stakes, play)
            assert effect.edges["combined"] == -sum(net * p for (net, _), p in nets.items())


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("removal", "Counting one rank does not pay: no bet favours the player in any of these"),
        (
            "removal --tie-pays 13",
            "No counting is needed: the tie bet already favours the player, by 3.54%.",
        ),
        (
            "removal --tie-pays 12",
            "Counting can pay: with 24 cards of one rank removed (any rank), the tie bet "
            "favours the player by 4.18%.",
        ),
        (
            "removal --left 300",
            "Counting the tie bet does not pay: with 300 cards left, it never favours the player.",
        ),
        (
            "removal --left 52,26",
            "Counting the tie bet does not pay at equal stakes. In 100 rounds with 26 cards left, "
            "it wins 1.14 bets, while the main bet loses 2.88 bets. To break even, each side bet "
            "must be about 2.52 times your main bet.",
        ),
        (
            "removal --left 26 --stake 10 --side tie=100",
            "Counting the tie bet pays at these stakes. In 100 rounds with 26 cards left, it "
            "wins $114.31, while the main bet loses $28.77.",
        ),
    ],
)
def test_the_opening_sentence_says_whether_counting_pays(command, answer):
    assert flat(cli(command).split("\n\n")[1]).startswith(answer)


@pytest.fixture(scope="module")
def long_rules():
    pays = [
        {"on": "tie", "ranks": rank, "suit": suit, "odds": 99}
        for rank in twin.HIGH[:10]
        for suit in ("spades", "hearts", "clubs")
    ]
    bets = {f"bet{number}": {"placed": "on going to war", "pays": pays} for number in range(50)}
    return Rules(name="long", side_bets=bets, war={"raise": 1, "win": 1, "tie": 1, "lose": -2})


@pytest.mark.parametrize(
    "job",
    [
        removal,
        shoe,
        explain,
        lambda rules: depth(rules, 9),
        lambda rules: formula(rules, "rtp"),
        lambda rules: solve(rules, "win", "rtp", 1),
    ],
)
def test_too_many_long_paytables_are_refused_with_what_would_fit(job, long_rules):
    with pytest.raises(InputError, match=r"50 side bets like these: (the first \d+|use fewer)"):
        job(long_rules)


def test_too_much_work_is_refused_with_what_would_fit():
    with pytest.raises(InputError, match=r"up to \d+ would fit"):
        depth(game(decks=100), 2000)
