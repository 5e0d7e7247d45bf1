import pytest
from hypothesis import given
from sympy import Rational

from tests.support import EVERY_GAME, build, cli, game, rules_with_side_bet, shoes
from warodds import InputError, Rules, describe, load_rules, to_toml
from warodds.files import parse_toml
from warodds.game.cards import read_cards, read_ranks, write_ranks
from warodds.game.payouts import read_odds

# Every key of format 1. Later releases must read this text unchanged.
FORMAT_1 = """\
format = 1
name = "Caf\u00e9 War"
decks = 2
deck = "Ahx2 As Kh Ks 7hx3 2c"
remove = "7h"
aces = "low"
win = "1 to 1"
fee = 0.10
[tie]
surrender = 0.5
[war]
raise = 2
max_ties = 3
burn = { before_player = 1, before_dealer = 0 }
win = { pot = 4 }
tie = { total = "1 to 1" }
lose = { bet = "lose", raise = "lose" }
[side_bets.mixed]
placed = "before the deal"
dealt_after_surrender = true
pays = [
  { on = "tie", in_a_row = 2, ranks = "A-7", losing_ranks = "2", odds = "31 for 1" },
  { on = "dealer card", suit = "hearts", colour = "red", odds = 1 },
]
[dealer]
commission = 0.0175
commission_on = "initial"
fee = 1
points = { earned = 1, spent = 2 }
tables = [{ name = "I", minimum = 2, maximum = 100 }]
[[claims]]
figure = "dealer.net"
claimed = 8.830
bet = "dealer"
decks = 2
strategy = "war"
stake = 10
outcome = "lose"
table = "I"
"""


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_format_1_reads_the_same_however_it_was_saved(write, encoding, line_end):
    rules = load_rules(write("house.toml", FORMAT_1.replace("\n", line_end).encode(encoding)))
    assert (rules.name, rules.shoe.size, rules.dealer.commission) == (
        "Caf\u00e9 War",
        17,
        Rational(7, 400),
    )
    assert (rules.fee, rules.side_bets["mixed"].pays[0].odds) == (Rational(1, 10), 30)
    assert rules.claims[0].claimed == "8.830"


def reread(rules):
    return Rules.model_validate(parse_toml(to_toml(rules)))


@pytest.mark.parametrize("source", EVERY_GAME, ids=str)
def test_written_rules_read_back(source):
    rules = load_rules(source, decks="inf", settings={"name": 'a "b" \\ \x1b \U0001f0a1'})
    assert dict(reread(rules)) == dict(rules)


@given(rules_with_side_bet(), shoes(6, 10, suits="sh"))
def test_any_rules_read_back_and_can_be_described(rules, cards):
    built = build(rules, cards)
    assert dict(reread(built)) == dict(built)
    assert ("war" in rules) == any("War takes a raise" in words for words in describe(built))


def test_cards_in_every_spelling():
    assert read_cards("a, A 10 t K♠ kS 7x3") == read_cards({"A": 2, "10": 2, "Ks": 2, "7": 3})


@pytest.mark.parametrize(
    ("text", "written"), [("A-6", "A-6"), ("10 - a", "10-A"), ("k, 2 3", "2 3 K")]
)
def test_an_ace_stands_at_either_end_of_a_range(text, written):
    assert write_ranks(read_ranks(text)) == written


@pytest.mark.parametrize("odds", [11, "11", "11:1", "11 TO 1", "12 for 1", "22 to 2"])
def test_odds_in_every_spelling(odds):
    assert read_odds(odds) == 11


def test_a_deck_alone_is_the_whole_shoe():
    assert game("dragon-tiger", deck="Ahx2 Ksx2").figure("tie_probability") == Rational(1, 3)


def test_a_changed_preset_says_so_and_leaves_the_preset_alone():
    assert (
        load_rules(tie_pays=11, settings={"war.tie": 2}).label
        == "standard, war.tie = 2, tie pays 11 to 1"
    )
    assert load_rules().label == "standard"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rules standrad", 'unknown preset "standrad". Did you mean "standard"?'),
        ("--rules none.toml", "cannot read none.toml: no such file"),
        ("--remove Ax25", "cannot remove 25 aces: a shoe of 6 decks holds 24."),
        ("--remove Ahx7", "cannot remove 7 aces of hearts"),
        ("--remove 'Ahx6 Ax19'", "cannot remove 25 aces"),
        ("--remove aces", 'unknown card "aces". Did you mean "ace"?'),
        ("--remove A --decks inf", "infinite shoe"),
        ("--remove A --rules dragon-tiger", "a bet reads suits"),
        ("--decks 0", "not a number of decks"),
        ("--decks 1e999999999", "not a number of decks"),
        ("--set deck=Ax9 --set decks=1", "too short: it holds 9 cards and a round can take 10"),
        ("--tie-pays 1/0", "zero denominator"),
        ("--tie-pays 1:10", '"10 to 1" or "1 to 10"'),
        ("--set win=1:0.75", '"0.75 to 1" or "1 to 0.75", with the win first'),
        ("--set win=1:1.5", '"1.5 to 1" or "1 to 1.5"'),
        ("--set war.win.raise=1:1/2", '"1/2 to 1" or "1 to 1/2"'),
        ("--tie-pays 10-1", "opposite senses"),
        ("--tie-pays 11x", "opposite senses"),
        ("--tie-pays 11 --rules online-fold", 'no side bet named "tie"'),
        ("--commission 1.75", "write 1.75% or 0.0175"),
        ("--strategy war --rules dragon-tiger", 'does not offer the strategy "war"'),
        ("--set war.rase=1", '[war]: unknown key "rase". Did you mean "raise"?'),
        ("--set tie.surrender=0", 'write "push"'),
        ("--set tie=none --set war=none", "no choice is left on a tie"),
        (
            "--set war=none --set 'side_bets.tie.placed=on going to war'",
            '"side_bets.tie.placed" needs a war',
        ),
        ("--set 'war.win=1 to 1'", "does not say which stake"),
        ("--set war.lose=-3", "only 2 is at stake"),
        ("--set format=2", "upgrade warodds"),
        ("--set fee=1", "give a stake"),
        ("--stake 0", "above zero"),
        ("--digits 101", "from 0 to 100"),
        ("--format yaml", "unknown format"),
        ("--dekcs 8", "--decks"),
    ],
)
def test_bad_input_gets_one_clear_sentence(options, message):
    fault = cli(f"odds {options}", code=2)
    assert message in fault
    assert "\n" not in fault


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("decks = ", "not valid TOML"),
        ("decks = " + "9" * 5000, "too long"),
        ("a = " + "[" * 5000, "too deeply nested"),
        ("#" * 2**21, "larger than the limit"),
        (b'name = "\x81\x00\x01\x00\x00\xd8\xd8"', "save it as UTF-8"),
        ('deck = "Ax20"\n[tie]\nsurrender = 1', '"deck" needs "decks"'),
    ],
    ids=range(6),
)
def test_a_broken_file_is_refused_with_its_cause(write, content, message):
    with pytest.raises(InputError, match=f"house.toml.*{message}"):
        load_rules(write("house.toml", content))


def test_a_line_that_can_never_be_paid_is_warned_of():
    pays = [
        {"on": "tie", "odds": 10},
        {"on": "suited tie", "odds": 5},
        {"on": "tie", "in_a_row": 3, "odds": 99},
    ]
    suited, third = game(settings={"side_bets.tie.pays": pays}).warnings
    assert '"suited tie"' in suited
    assert '"3 ties in a row"' in third
    assert game("repeated-war", "surrender").warnings == ()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ({"on": "suited tie"}, "the first two cards tie and they have the same suit"),
        ({"on": "tie", "in_a_row": 2}, "the first two cards start 2 ties in a row"),
        ({"on": "four of a kind"}, "the first four cards have one rank"),
        ({"on": "dealer higher", "margin": 1}, "the dealer's first card is higher by 1 rank"),
        ({"on": "both cards", "colour": "red"}, "the first two cards are both red"),
        (
            {"on": "player card", "suit": "hearts", "losing_ranks": "7"},
            "the player's first card is of hearts and of a rank other than 7",
        ),
    ],
)
def test_a_line_of_a_side_bet_is_a_sentence(line, words):
    rules = load_rules(settings={"side_bets.tie.pays": [line | {"odds": 5}]})
    assert f"It pays 5 to 1 if {words}." in " ".join(describe(rules))
