"""Rounding, blanks, currencies, and columns of money that may mean something else."""

import random
from fractions import Fraction

import pytest
from sympy import Rational

from tests.support import EXAMPLES, cli_json, flat, game

HEADER = "stake,player card,dealer card,choice,net\n"
AT_WAR = "stake,tie stake,player card,dealer card,player war card,dealer war card"


@pytest.mark.parametrize(
    ("stake", "net", "result"),
    [
        ("0.25", "-0.13", "PASS"),
        ("0.25", "-0.12", "PASS"),
        ("0.25", "-0.14", "FAIL"),
        ("0.25", "-0.126", "FAIL"),
        ("0.0026", "-0.0014", "FAIL"),
        ("105", "-53", "PASS"),
        ("105.00", "-53.00", "FAIL"),
        ("1", "-1", "INCOMPLETE"),
    ],
)
def test_rounding_is_the_exact_amount_in_the_logs_own_unit(audit, stake, net, result):
    assert audit(f"{HEADER}{stake},K,2,,{stake}\n{stake},9,9,fold,{net}\n").status == result


def test_the_unit_can_be_given(audit):
    text = f"{HEADER}1,9,9,fold,-1\n"
    assert [audit(text, unit=unit).status for unit in (1, "0.01")] == ["PASS", "FAIL"]


def test_the_rtp_includes_the_rounding(audit):
    (section,) = audit(f"{HEADER}0.25,9,9,fold,-0.13\n").sections
    assert (section.rounding.to_players, section.returns[0].net) == (
        Rational(1, 200),
        Rational(-13, 100),
    )


def test_a_mispay_far_below_a_cent_is_shown_whole(audit):
    result = audit(f"{HEADER}0.00002 BTC,K,2,,0.000015 BTC\n")
    assert "BTC 0.000005 owed to players" in flat(result.as_text())


@pytest.mark.parametrize(
    ("rows", "is_open"),
    [
        (",1,K,2,,,-1", True),
        ("5,,K,2,,,5\n5,1,K,2,,,4", False),
        ("5,,K,2,,,4\n5,1,K,2,,,4", True),
        ("5,,K,2,,,5\n5,0,K,2,,,5", True),
    ],
)
def test_a_blank_stake_is_not_taken_for_zero(asked, rows, is_open):
    assert ("--read blank=0" in asked(f"{AT_WAR},net\n{rows}\n")) == is_open


def test_currencies_are_audited_apart_in_one_run(audit):
    rows = "5.00,K,2,,5,USD\n105,9,9,fold,-53,JPY\n0.002,K,2,,0.001,ETH\n$5,2,K,,-$5,USD\n"
    result = audit(f"{HEADER[:-1]},currency\n{rows}", game=game(settings={"limits.minimum": 5}))
    found = [(x.currency, x.hands, len(x.patterns), x.rounding.count) for x in result.sections]
    assert found == [("ETH", 1, 1, 0), ("JPY", 1, 0, 1), ("USD", 2, 0, 0)]
    assert (len(result.findings), result.problems) == (1, ())
    assert "stake limits in ETH" in result.sections[0].not_made


@pytest.mark.parametrize("settings", [{"currency": "£"}, {"limits.minimum": 10}, {"fee": 1}])
def test_the_rules_amounts_are_not_assumed_to_hold_in_another_currency(asked, settings):
    text = "stake (EUR),player card,dealer card,paid\n5,K,2,10\n"
    assert "--set currency=EUR" in asked(text, game=game(settings=settings))
    assert not asked(text, game=game(settings={**settings, "currency": "€"}))


@pytest.mark.parametrize(
    ("header", "rows", "meaning"),
    [
        ("net", "5,0,K,2,,,-5\n5,0,2,K,,,5", "net=house net"),
        ("net", "5,0,K,2,,,10\n5,0,2,K,,,0", "net=paid"),
        ("net", "5,1,K,2,,,5\n5,0,2,K,,,-5", "net=main net"),
        ("paid", "5,0,K,2,,,5\n5,0,2,K,,,0", "paid=winnings only"),
        ("net", "5,0,K,2,,,5\n10,0,7,7,K,2,5\n10,0,7,7,2,K,-10", "stake=main wagered"),
    ],
)
def test_mispays_that_another_meaning_explains_are_open(audit, header, rows, meaning):
    text, name = f"{AT_WAR},{header}\n{rows}\n", meaning.partition("=")[0]
    assert f'--read "{meaning}"' in audit(text).problems[0]
    assert audit(text, read=[meaning]).passed
    assert audit(text, read={name: name}).status == "FAIL"


@pytest.mark.parametrize(("total", "owed"), [(-11, 1), (-60, 50)])
def test_a_total_adds_only_what_the_bets_own_columns_leave(audit, total, owed):
    header = "stake,tie stake,player card,dealer card,main net,tie net,total net"
    result = audit(f"{header}\n10,0,2,K,-11,0,{total}\n")
    assert sum(pattern.owed.to_players for pattern in result.sections[0].patterns) == owed


def test_a_prize_and_the_new_lines(audit):
    header = (
        "stake,progressive stake,victory stake,margin stake,player,dealer,player war,dealer war,net"
    )
    text = f"{header}\n10,1,4,0,9,9,9,9,{{}}\n10,1,0,1,A,2,,,19\n10,1,4,1,5,5,K,2,18\n"
    rules = EXAMPLES / "more-side-bets.toml"
    assert audit(text.format(1007), game=rules).sections[0].patterns == ()
    assert audit(text.format(1008), game=rules).sections[0].patterns[0].owed.to_house == 1


def lightning(weights, avoids_winner=False):
    """A log of Lightning Dragon Tiger, paid here without the package's code."""
    chance, lines = (
        random.Random(0),
        ["round,side,stake,dragon,tiger,multiplier,multiplier suit,net"],
    )
    for number in range(600):
        cards = [(chance.randrange(2, 11), chance.choice("shdc")) for _ in range(2)]
        cards[0] = (chance.choice([cards[0][0]] * 9 + [1, 11, 12, 13]), cards[0][1])
        cards[1] = (chance.choice([cards[1][0]] * 9 + [1, 11, 12, 13]), cards[1][1])
        suits = [x for x in "shdc" if not avoids_winner or x != max(cards)[1]]
        (factor,), suit = chance.choices((2, 3, 5, 8), weights), chance.choice(suits)
        own, other = (
            cards if (side := chance.choice(("Dragon", "Tiger"))) == "Dragon" else cards[::-1]
        )
        gain = factor if own[1] == suit else 1
        gain = gain if own[0] > other[0] else -1 if own[0] < other[0] else Fraction(-1, 2)
        shown = ",".join(f"{rank}{mark}" for rank, mark in cards)
        lines.append(f"{number},{side},10,{shown},x{factor},{suit},{10 * gain - 2}")
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("log", "found"),
    [
        (lightning((60, 28, 9, 3)), set()),
        (lightning((85, 14, 1, 0)), {"multiplier"}),
        (lightning((60, 28, 9, 3), avoids_winner=True), {"drawn suit"}),
    ],
    ids=["fair", "low weights", "misses the winner"],
)
def test_a_multiplier_is_paid_and_tested_against_its_weights(audit, log, found):
    result = audit(log, game=EXAMPLES / "lightning-dragon-tiger.toml", read={"1": "A"})
    assert ({each.name for each in result.findings} - {"main"}, result.problems) == (found, ())


def test_a_net_that_leaves_out_the_surcharge_is_open(audit):
    text = "stake,dragon,tiger,multiplier,multiplier suit,net\n10,Kh,2s,2,c,10\n10,3h,9s,2,c,-10\n"
    rules = EXAMPLES / "lightning-dragon-tiger.toml"
    assert "may leave out the fee or the surcharge" in audit(text, game=rules).problems[0]
    assert audit(text, game=rules, read=["net=net"]).findings[0].owed.to_house == 2


def test_money_cannot_be_checked_without_the_draw(asked):
    text = "stake,dragon,tiger,net\n10,Kh,2s,8\n"
    assert '"multiplier suit"' in asked(text, game=EXAMPLES / "lightning-dragon-tiger.toml")


def test_an_assumed_bet_on_the_war_is_placed_only_in_a_war(write):
    rows = "K,2,,,,10\n9,9,fold,,,-5\n9,9,war,4,4,60\n9,9,war,3,4,-25\n"
    path = write("log.csv", "player card,dealer card,choice,player war,dealer war,net\n" + rows)
    rules = EXAMPLES / "second-tie-bet.toml"
    (section,) = cli_json(f"audit {path} --rules {rules} --stake 10 --side second_tie=5")[
        "sections"
    ]
    assert "Every war stakes $5.00 on second_tie, as you gave." in section["notes"]


LIMITED = {"limits.minimum": 5, "limits.maximum": 500}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"{HEADER}2500,K,2,,2500\n", {"game": game(settings=LIMITED)}),
        ("player card,dealer card,net\nK,2,1000\n", {"game": game(stake=10)}),
        ("rounds,turnover,win\n1000000,1073955000,1043060000\n", {"game": game(settings=LIMITED)}),
    ],
)
def test_whole_amounts_that_are_wrong_may_be_cents(audit, asked, text, options):
    assert "amount scale=cents" in asked(text, **options)
    assert audit(text, read={"amount scale": "cents"}, **options).passed
    told = {"amount scale": "as written", "turnover": "main turnover"}
    assert audit(text, read=told, **options).status == "FAIL"


def test_a_stake_that_is_outside_the_limits_even_as_cents_fails(audit):
    text = f"{HEADER}600,K,2,,600\n25,K,2,,25\n"
    assert audit(text, game=game(settings=LIMITED)).status == "FAIL"


@pytest.mark.parametrize(
    ("other", "read", "status"),
    [
        (0, {}, "INCOMPLETE"),
        (0, {"void refunds": "elsewhere"}, "PASS"),
        (0, {"void refunds": "logged"}, "FAIL"),
        (5, {}, "FAIL"),
        (4, {"void refunds": "elsewhere"}, "FAIL"),
    ],
)
def test_voids_that_all_pay_nothing_may_be_refunded_elsewhere(audit, other, read, status):
    rows = f"5,K,2,10,settled\n5,3,4,0,void\n5,8,4,{other},void\n"
    assert audit(f"stake,player card,dealer card,paid,status\n{rows}", read=read).status == status


@pytest.mark.parametrize(
    ("name", "cell", "is_open"),
    [
        ("casino", "-5", True),
        ("position", "9.00", True),
        ("account", "$9", True),
        ("market", "9", True),
        ("table", "9.0", False),
    ],
)
def test_money_does_not_pass_as_a_label(asked, name, cell, is_open):
    assert (
        f'"{name}=' in asked(f"stake,player card,dealer card,{name}\n5,K,2,{cell}\n")
    ) == is_open


def test_an_amount_with_no_other_money_is_not_taken_for_the_stake(asked):
    assert '"amount=MEANING"' in asked("player card,dealer card,result,amount\nK,2,win,19\n")


def test_a_stake_on_an_unnamed_side_is_open(audit, asked):
    text, options = "stake,dragon,tiger,net\n5,2,K,5\n5,K,2,5\n", {"game": "dragon-tiger"}
    assert '"NAME=side"' in asked(text, **options)
    assert audit(text, read={"stake": "main stake"}, **options).status == "FAIL"


def test_a_side_bet_may_be_on_either_card_beside_a_player_and_a_dealer(audit):
    rows = "Ann,Bo,Tiger Big,5,2,K,5\nAnn,Bo,Dragon Big,5,3,Q,-5\nCy,Bo,Tiger Small,5,2,J,5\n"
    result = audit(f"player,dealer,side,stake,dragon,tiger,net\n{rows}", game="dragon-tiger")
    (mispay,) = result.sections[0].mispays
    assert (result.status, mispay.bet, mispay.expected) == ("FAIL", "small", -5)


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        (f"{HEADER}25000000,K,2,,25000000\n", "millionths"),
        ("rounds,turnover,win\n1000000,10740,10431\n", "thousands"),
    ],
)
def test_the_limits_show_which_scale_to_ask_about(audit, asked, text, scale):
    assert f"amount scale={scale}" in asked(text, game=game(settings=LIMITED))
    assert audit(text, read={"amount scale": scale}, game=game(settings=LIMITED)).passed


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (f"{HEADER}9.14,K,2,,9.13\n4.57,K,2,,4.58\n", "amount scale=as written"),
        (f"{AT_WAR},ante net\n5,0,9,9,2,3,-5\n5,0,9,9,4,3,0\n", "ante net=main net"),
        (f"{AT_WAR},winnings only\n5,1,K,2,,,4\n5,0,2,K,,,0\n", "losing bets=apart"),
    ],
)
def test_a_mispay_that_another_reading_explains_is_open_until_denied(audit, asked, text, answer):
    assert f'--read "{answer}"' in asked(text)
    assert audit(text, read=[answer]).status == "FAIL"


def test_winnings_may_be_less_the_losing_bets(audit):
    assert audit(f"{AT_WAR},winnings only\n5,1,K,2,,,4\n", read=["losing bets=deducted"]).passed


def test_a_cent_that_is_always_kept_is_no_conversion(audit):
    assert audit(f"{HEADER}9.14,K,2,,9.13\n4.57,K,2,,4.56\n").status == "FAIL"


@pytest.mark.parametrize(("tie", "status"), [(1, "PASS"), (0, "FAIL")])
def test_a_win_may_be_that_of_the_whole_row(audit, tie, status):
    assert audit(f"{AT_WAR},result\n1,{tie},9,9,2,3,Win\n1,0,2,3,,,Loss\n").status == status
