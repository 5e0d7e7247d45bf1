import pickle
from collections import Counter
from itertools import permutations

import pytest
from sympy import Rational

from tests.support import EXAMPLES, TIERED, cli, cli_json, flat
from warodds import InputError, analyse, load_rules, settle
from warodds.game.spellings import read_dealt

DEALT_ON = "--rules repeated-war --set side_bets.tie.dealt_after_surrender=true --stake 10"


@pytest.mark.parametrize(
    ("line", "net", "returned"),
    [
        ("K 4 --stake 10", "10", "20"),
        ("'9h 9s 4c Kd' --stake 10 --side tie=1", "-10", "11"),
        ("9 9 K 4 --stake 10", "10", "30"),
        ("9 9 4 4 --stake 10 --rules tie-bonus", "20", "40"),
        ("9 9 --choice fold --stake 5", "-5/2", "5/2"),
        ("9 9 --strategy surrender --stake 5", "-5/2", "5/2"),
        ("A 2 --rules dragon-tiger", "-1", "0"),
        ("7h 7h --rules dragon-tiger --stake 2 --side suited_tie=1 --side suit=1", "48", "52"),
        ("9s 9h --rules dragon-tiger --set 'suit_order=s h c d'", "1", "2"),
        ("9 9 4 4 2 2 A A --rules repeated-war --stake 10 --side tie=1", "200", "221"),
        (f"9 9 4 4 2 3 --choice surrender {DEALT_ON} --side tie=1", "20", "31"),
        (f"9 9 --choice surrender {DEALT_ON}", "-5", "5"),
        ("9 9 2 3 --stake 1 --side tie=100 --set side_bets.tie.max_win=500", "498", "600"),
        ("2 3 --stake 10 --set fee=0.5", "-21/2", "0"),
    ],
)
def test_what_a_round_pays(line, net, returned):
    data = cli_json(f"settle {line}")
    assert (data["net"]["exact"], data["returned"]["exact"]) == (net, returned)
    assert "The main bet: " in cli(f"settle {line}")


@pytest.mark.parametrize(
    ("cards", "ties", "odds"),
    [
        ("9h 9s 9c 9d", 2, 200),
        ("9h 9s 4c 4d", 2, 40),
        ("9h 9s 9c 4d", 2, 5),
        ("9h 9s 9c 9d 4c Kd", 3, 200),
        ("9h 9s 4c 4d 9c 9d", 3, 40),
        ("9h 9s 4c 4d 4h 4s", 3, 40),
    ],
)
def test_four_of_a_kind_is_the_first_four_cards_and_no_others(cards, ties, odds):
    rules = load_rules(TIERED, settings={"war.max_ties": ties})
    hand = settle(analyse(rules, stake=1, side_stakes={"tie": 1}), cards)
    assert hand.payments["tie"].net == odds


def test_the_player_dealers_published_example():
    text = flat(cli('settle "9 Q" --rules player-dealer --stake 300'))
    assert (
        "nets +$294.75 on the main bet: +$300.00 on the cards, less a commission of $5.25" in text
    )


def test_a_chance_is_for_the_choice_that_was_made():
    assert settle("standard", "9 9", choice="surrender").chances == {"main": Rational(23, 311)}
    hand = settle(analyse(strategy="surrender"), ["9", "9", "4", "4"])
    assert hand.chances == {"main": Rational(23, 311) * Rational(1181, 15965)}
    assert pickle.loads(pickle.dumps(hand)).payments == hand.payments


def test_every_order_of_a_small_shoe_settles_as_the_engine_counts():
    cards = ["2s", "2s", "2h", "2h", "Ks", "Kh"]
    rules = load_rules(TIERED, decks=1, settings={"deck": cards, "war.burn": None})
    game = analyse(rules, strategy="war", stake=1, side_stakes=dict.fromkeys(rules.side_bets, 1))
    nets = Counter()
    for dealt, ways in Counter(permutations(cards, 4)).items():
        nets[settle(game, dealt if dealt[0][0] == dealt[1][0] else dealt[:2]).net] += ways
    expected = game.bet("combined").net.probabilities()
    assert {net: Rational(ways, nets.total()) for net, ways in nets.items()} == expected


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("9", "cards come in pairs"),
        ("9 9", 'the war\'s cards or the choice "surrender"'),
        ("9 9 --choice war", "too few cards"),
        ("9 9 4 4 --rules repeated-war", "too few cards"),
        (f"9 9 --choice surrender {DEALT_ON} --side tie=1", "a side bet is dealt on"),
        ("9 9 4 4 2 3", "the round is over after 4"),
        ("9 9 4 5 --choice surrender", "the round is over after 2"),
        ("9 9 4 5 --rules dragon-tiger", "the round is over after 2"),
        ("9 8 4 5", "a war without a tie"),
        ("9 8 --choice surrender", "a surrender without a tie"),
        ("9 8 --choice war", "do not tie"),
        ("9 9 --choice surrender --set tie.surrender=none", "these rules do not offer"),
        ("9h 9h 2 3 --decks 1", '"9h" is dealt 2 times, and the shoe holds 1'),
        ("9h 9 9 2 --decks 1 --remove 9x2", '"9" is dealt 3 times, and the shoe holds 2'),
        ("9 2 --remove 9x24", "holds none"),
        ("9 9 --rules dragon-tiger --stake 1 --side suited_tie=1", "reads suits"),
        ("9 9 --rules dragon-tiger --set 'suit_order=s h c d'", "reads suits"),
        ("1 9", '"1" is not a card'),
        ("aces 9", '"aces" is not a card'),
        ("9 9 --choice best", "unknown choice"),
        ("9 2 --set fee=1", "give a stake"),
    ],
)
def test_cards_that_cannot_be_are_refused_with_the_reason(line, reason):
    assert reason in cli(f"settle {line}", 2)


def test_spellings():
    cards = read_dealt("10 TH 8♥️ 3HH, A of Spades; dK 07c queen_of_clubs 🂡 ten")
    assert " ".join(map(str, cards)) == "10 10h 8h 3h As Kd 7c Qc As 10"
    with pytest.raises(InputError):
        read_dealt("3HS")


def test_a_dealers_charges_are_named_as_they_are():
    fee = "--stake 10 --set dealer.fee=0.5 --commission 0%"
    assert "on the cards, less a fee of $0.50." in flat(cli(f"settle '9 Q' {fee}"))
    assert "after commission and the fee" in flat(cli(f"compare dealer.edge {fee}"))


def test_a_stake_outside_the_limits_is_paid_and_named():
    line = "settle K 4 --stake 600 --side tie=1 --set limits.maximum=500"
    data = cli_json(line)
    assert (data["net"]["exact"], data["outside_limits"]) == ("599", ["main"])
    assert "main bet is outside the limits (at most $500.00)" in flat(cli(line))


def test_the_heading_names_only_the_bets_that_were_placed():
    assert "on tie" not in flat(cli("settle K 4 --stake 600 --set side_bets.tie.limits.maximum=5"))


@pytest.mark.parametrize(
    ("cards", "draw", "net"),
    [("Kh 4s", "5 hearts", "234/5"), ("Kh 4s", "x5 s", "34/5"), ("9h 9h", "2x on ♥", "94/5")],
)
def test_a_multiplier_takes_its_draw(cards, draw, net):
    line = (
        f"settle {cards} --rules {EXAMPLES / 'lightning-dragon-tiger.toml'} --stake 10 --side tie=1"
    )
    assert cli_json(f"{line} --multiplier '{draw}'")["net"]["exact"] == net
    assert "--multiplier" in cli(line, 2)
    assert "never drawn" in cli(f"{line} --multiplier '4 hearts'", 2)


def test_a_prize_and_a_line_that_loses_a_share():
    sides = "--stake 10 --side progressive=1 --side victory=4"
    text = flat(cli(f"settle 9h 9s 9c 9d --rules {EXAMPLES / 'more-side-bets.toml'} {sides}"))
    assert all(x in text for x in ("nets +$1,007.00", "hands back $1,000.00", "loses 1/2"))
