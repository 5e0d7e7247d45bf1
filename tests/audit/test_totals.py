"""An operator's totals."""

from pathlib import Path

import pytest
from sympy import Rational

from tests.support import EXAMPLES, ROOT, cli, cli_json, flat, game
from warodds import audit_files, load_rules, seats

HEADER = "month,rounds,turnover,win\n"
MILLION = HEADER + "May,1000000,10739550,10451837\n"
MIXED = {"stake sizes": "mixed"}


@pytest.fixture
def first(write):
    return lambda text, **more: audit_files(write("t.csv", text), **more).sections[0].returns[0]


@pytest.mark.parametrize(
    ("rules", "band"), [("standard", "97.1295-97.5124%"), ("tie-bonus", "97.6375-98.0233%")]
)
def test_the_band_of_a_million_equal_bets(write, rules, band):
    path = write("t.csv", MILLION)
    text = cli(
        f"audit {path} --rules {rules} --confidence 95% --digits 4 --output a.md",
        2 * (rules != "standard"),
    )
    assert band in Path("a.md").read_text()
    assert ("stake sizes=equal" in text) == (rules != "standard")


def test_the_example_passes_and_adds_up():
    result = audit_files(ROOT / "examples/audit/totals.csv", game="tie-bonus")
    *rows, whole = result.sections[0].returns
    assert result.passed
    assert all(row.is_exact for row in rows)
    assert (whole.count, whole.net) == (sum(x.count for x in rows), sum(x.net for x in rows))
    assert whole.running[-1][:2] == (whole.count, pytest.approx(whole.actual, abs=1e-4))


def test_limits_and_seats_widen_the_band(first):
    equal = first(MILLION).variance
    widest = first(
        MILLION, game=game(settings={"limits": {"minimum": 1, "maximum": 500}}), read=MIXED
    ).variance
    assert float(widest / equal) == pytest.approx((10 * 501 - 500) / 100, rel=1e-4)
    table = seats("standard", 7)
    shared = first(MILLION, seats=7).variance
    assert float(shared / equal) == pytest.approx(
        float(table.total.variance / table.independent_variance)
    )


def test_a_stake_level_gives_the_exact_tail(first):
    result = first("bet,stake,rounds,turnover,win\ntie,2,3,6,66\n")
    assert result.is_exact
    assert float(result.chance) == pytest.approx(2 * (23 / 311) ** 3, rel=1e-5)
    assert not first("stake,rounds,turnover,win\n10,1000000,10400000,10090000\n").is_exact


@pytest.mark.parametrize(
    ("turnover", "rtp", "theory", "result"),
    [
        (107_395_500, 0.9732, 0.97321, "PASS"),
        (103_697_750, 0.9683, 0.96830, "PASS"),
        (100_000_000, 0.9630, 0.96302, "PASS"),
        (107_395_500, 0.9660, 0.97321, "FAIL"),
        (103_697_750, 0.9630, 0.96830, "INCOMPLETE"),  # the rest may be side bets, and no raises
        (103_697_750, 0.9400, 0.96830, "FAIL"),
    ],
)
def test_the_play_is_taken_from_the_turnover(audit, turnover, rtp, theory, result):
    found = audit(f"stake,rounds,turnover,win\n10,10000000,{turnover},{turnover * rtp:.0f}\n")
    assert float(found.tests[0].theoretical) == pytest.approx(theory, abs=1e-5)
    assert found.status == result


def test_each_thing_that_a_low_result_rests_on_is_asked_for(audit):
    text = HEADER + "May,1000000,10739550,10410000\n"
    answers = {
        "stake sizes=equal": {"read": ["stake sizes=equal"]},
        "main turnover": {"read": ["stake sizes=equal", "turnover=main turnover"]},
        "--strategy": {"game": game(strategy="war")},
        "--seats": {"seats": 1},
    }
    options = {}
    for question, answer in answers.items():
        assert question in audit(text, **options).problems[0]
        options |= answer
    assert audit(text, **options).status == "FAIL"


def test_a_result_that_no_reading_explains_fails(audit):
    limited = game(settings={"limits": {"minimum": 1, "maximum": 100}})
    results = [
        audit(f"{HEADER}May,1000000,10739550,{win}\n", game=limited).status
        for win in (7_000_000, 9_500_000, 11_000_000)
    ]
    assert results == ["FAIL", "INCOMPLETE", "FAIL"]


def test_a_pass_needs_a_band_that_can_catch_something(audit):
    assert "too low would pass" in audit(f"{HEADER}May,60,320,250\n").problems[0]
    wide = game(settings={"limits.maximum": 100_000})
    assert "too low would pass" in audit(MILLION, game=wide, read=MIXED).problems[0]
    assert "the tests could catch is 0.25%" in flat(audit(MILLION).as_text())


@pytest.mark.parametrize(
    ("header", "stated", "result"),
    [
        ("RTP", "97.49%", "PASS"),
        ("RTP", "97.48", "PASS"),
        ("RTP", "0.9749", "PASS"),
        ("RTP", "97.59%", "FAIL"),
        ("RTP", "97.32%", "INCOMPLETE"),
        ("Actual RTP", "97.32%", "FAIL"),
        ("Hold %", "2.51", "PASS"),
        ("Hold", "269900", "PASS"),
        ("Hold", "2.1%", "FAIL"),
        ("RTP", "high", "INCOMPLETE"),
    ],
)
def test_a_stated_rate_is_checked_against_its_own_row(audit, header, stated, result):
    assert (
        audit(f"rounds,turnover,win,{header}\n1000000,10739550,10469650,{stated}").status == result
    )


def test_a_repeated_row_is_not_added_twice(audit):
    text = MILLION + MILLION.removeprefix(HEADER)
    ends = [audit(text, read=read) for read in ([], ["repeated rows=drop"], ["repeated rows=add"])]
    found = [(x.status, x.sections[0].hands // 10**6) for x in ends]
    assert found == [("INCOMPLETE", 1), ("PASS", 1), ("PASS", 2)]


@pytest.mark.parametrize(
    "row", ["5/2027,1000000,10739550,10451837", "MAY,1000000,10739550,10450000"]
)
def test_a_period_that_is_spelt_another_way_is_not_added_twice(asked, row):
    assert "row 3: it may repeat" in asked(MILLION + row)


def test_a_row_for_another_game_is_not_judged(audit):
    text = "game,rounds,turnover,win\nWar,1000000,10739550,10451837\nKeno,1000000,1000000,700000\n"
    assert (audit(text).status, audit(text).findings) == ("INCOMPLETE", ())
    assert audit(text, read={"Keno": "ignore"}).passed


def test_currencies_are_not_added(write):
    euros = write("a.csv", "games,turnover,win\n1000,€10740,€10450\n")
    pounds = write("b.csv", "games,turnover,win,currency\n1000,10740,10450,GBP\n")
    result = audit_files(euros, pounds)
    assert [(x.currency, x.hands) for x in result.sections] == [("GBP", 1000), ("€", 1000)]
    assert result.passed


def test_by_adds_up_the_rows_of_each_label():
    result = audit_files(ROOT / "examples/audit/totals.csv", game="tie-bonus", by="channel")
    assert {x.part: x.count for x in result.tests if x.part} == {"web": 3675191, "mobile": 7618000}


def test_bets_are_kept_apart_and_sums_are_not_added_twice(write):
    rows = "A,main,1000,1070,1040\nB,main,1000,1080,1050\n"
    rows += "Total,main,2000,2150,2090\nA,tie,500,500,407\n"
    data = cli_json(f"audit {write('t.csv', 'site,bet,games,handle,paid' + chr(10) + rows)}")
    found = [(x["name"], x["bet"], x["count"]) for x in data["sections"][0]["returns"]]
    assert found[-2:] == [("all", "main", 2000), ("all", "all", 2500)]


def test_a_total_row_with_summed_stakes_is_no_finding(write):
    rows = "site,stake,rounds,turnover,win\nA,1,900,963,936\nB,5,900,4860,4680\nTotal,6,1800,5823,"
    result = audit_files(write("t.csv", rows + "5616"))
    assert (result.passed, [x.name for x in result.tests]) == (True, ["A", "B", "all"])


def test_the_houses_win_is_not_taken_for_the_players(write, first):
    text = HEADER + "May,1000000,10739550,287713\n"
    assert "too low to be all that was paid back" in cli(f"audit {write('t.csv', text)}", 2)
    assert first(text, read={"win": "house net"}) == first(MILLION)
    assert first(MILLION).actual == Rational(10451837, 10739550)


def test_a_turnover_that_the_stake_cannot_give(write):
    path = write("t.csv", "stake,rounds,turnover,win\n10,1000,9000,8800\n")
    assert "1,000 rounds at $10.00 cannot turn over $9,000.00" in flat(cli(f"audit {path}", 1))


@pytest.mark.parametrize(
    "row", ["June,,5,5", "June,2.5,5,5", "June,0,5,5", "June,5,x,5", "June,5,-5,5", "June,5,5"]
)
def test_a_row_that_cannot_be_read_is_named(write, row):
    result = audit_files(write("t.csv", MILLION + row))
    assert (result.passed, result.problems[0][:13]) == (False, "t.csv, row 3:")


def test_a_sum_is_not_counted_again_whatever_it_is_called(write):
    rows = "June,1000000,10739560,10451847\nQ2,2000000,21479110,20903684\n"
    section = audit_files(write("t.csv", MILLION + rows)).sections[0]
    assert (section.rows, section.hands) == (3, 2_000_000)


def test_a_total_that_does_not_add_up_is_not_passed(asked):
    assert "not the sum of the rows" in asked(f"{MILLION}Total,1000000,10739550,10461837\n")


@pytest.mark.parametrize("header", ["product", "label"])
@pytest.mark.parametrize("label", ["Tie bet", "War - tie bet", "Casino War Tie", "Side bet"])
def test_a_label_may_name_the_bet(first, header, label):
    assert first(f"{header},rounds,turnover,win\n{label},100000,100000,81350\n").bet == "tie"


def test_a_label_that_only_mentions_a_side_bet_is_not_guessed_at(audit, asked):
    text = f"{HEADER}All but ties,1000,10740,10450\n"
    assert "may name a side bet" in asked(text)
    assert audit(text, read={"All but ties": "main"})


def test_totals_are_not_judged_under_another_paytable(audit, asked):
    text = "label,stake,games,turnover,win\nBonus 11,10,5000000,53697750,52000000\n"
    rules = [
        load_rules(EXAMPLES / "partypoker-nj.toml", paytable=x)
        for x in (None, "No Bonus 10", "Bonus 11")
    ]
    assert all('--paytable "Bonus 11"' in asked(text, game=other) for other in rules[:2])
    assert audit(text, game=rules[2]).status == "FAIL"


def test_a_turnover_that_needs_too_many_wars_may_hold_side_bets(audit):
    text = "rounds,stake,turnover,win\n1000000,10,12000000,11680000\n"
    assert "main turnover" in audit(text).problems[0]
    (breach,) = audit(text, read={"turnover": "main turnover"}).findings
    assert "cannot turn over" in breach.words


def test_a_turnover_without_raises_is_no_finding(audit):
    text = "rounds,stake,turnover,win\n1000000,10,10000000,10451837\n"
    assert "must include raises" in audit(text).problems[0]
    assert audit(text, game=game(strategy="surrender")).status == "FAIL"


def test_the_same_amounts_in_two_files_are_not_added_twice(write):
    other = MILLION.replace("month", "site,month").replace("May", "A,2027-05")
    result = audit_files(write("a.csv", MILLION), write("b.csv", other))
    assert (result.status, result.sections[0].hands) == ("INCOMPLETE", 10**6)


def test_many_small_rows_show_the_play_together(audit):
    """One row cannot tell that 3 ties in 10 are given up, but their sum can."""
    rows = (f"{day},10,{1000 + day},{10520 + 10.5 * day},{10206 + 10.2 * day}" for day in range(60))
    *days, whole = audit("\n".join(["day,stake,rounds,turnover,win", *rows]), seats=2).tests
    assert float(whole.theoretical) == pytest.approx(0.9703, abs=1e-4)
    assert float(days[0].theoretical) == pytest.approx(0.9732, abs=1e-4)


def test_a_label_beside_this_games_name_may_be_another_game(audit, asked):
    text = "table,rounds,turnover,win\nCasino War 1,1000000,5369535,5218200\n"
    text += "Blackjack 2,1000000,5371565,5222610\n"
    assert '"Blackjack 2" may be another game' in asked(text)
    for meaning, hands in (("ignore", 1_000_000), ("this game", 2_000_000)):
        result = audit(text, read={"Blackjack 2": meaning})
        assert (result.status, result.sections[0].hands) == ("PASS", hands)
