"""An operator's totals."""

import pytest
from sympy import Rational

from tests.support import ROOT, cli, cli_json, flat, game
from warodds import audit_files, seats

HEADER = "month,rounds,turnover,win\n"
MILLION = HEADER + "May,1000000,10739550,10451837\n"


@pytest.fixture
def first(write):
    return lambda text, **more: audit_files(write("t.csv", text), **more).sections[0].returns[0]


@pytest.mark.parametrize(
    ("rules", "band"), [("standard", "97.1295-97.5124%"), ("tie-bonus", "97.6375-98.0233%")]
)
def test_the_band_of_a_million_equal_bets(write, rules, band):
    path = write("t.csv", MILLION)
    text = flat(cli(f"audit {path} --rules {rules} --confidence 95%", rules != "standard"))
    assert band in text
    assert "equal stakes were assumed" in text


def test_the_example_passes_and_adds_up():
    result = audit_files(ROOT / "examples/audit/totals.csv", game="tie-bonus")
    *rows, whole = result.sections[0].returns
    assert result.passed
    assert all(row.is_exact for row in rows)
    assert (whole.count, whole.net) == (sum(x.count for x in rows), sum(x.net for x in rows))
    assert whole.running[-1][:2] == (whole.count, pytest.approx(whole.actual, abs=1e-4))


def test_limits_and_seats_widen_the_band(first):
    equal = first(MILLION).variance
    widest = first(MILLION, game=game(settings={"limits": {"minimum": 1, "maximum": 500}})).variance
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
    assert not first("stake,rounds,turnover,win\n9,1000000,10739550,10451837\n").is_exact


def test_surrendering_explains_only_what_it_can(write):
    path = write(
        "t.csv", HEADER + "May,10000000,103697750,100410000\nJune,10000000,100000000,95000000\n"
    )
    text = flat(cli(f"audit {path}", 1))
    assert "Surrendering would explain it, if about 50% of ties were given up" in text
    assert "Surrendering cannot explain it: giving up every tie returns 96.3023%" in text
    assert "is evidence, not proof" in text


def test_bets_are_kept_apart_and_sums_are_not_added_twice(write):
    rows = "A,main,1000,1070,1040\nB,main,1000,1080,1050\n"
    rows += "Total,main,2000,2150,2090\nA,tie,500,500,407\n"
    data = cli_json(f"audit {write('t.csv', 'site,bet,games,handle,paid' + chr(10) + rows)}")
    found = [(x["name"], x["bet"], x["count"]) for x in data["sections"][0]["returns"]]
    assert found[-2:] == [("all", "main", 2000), ("all", "all", 2500)]


def test_a_total_row_with_summed_stakes_is_no_finding(write):
    rows = "site,stake,rounds,turnover,win\nA,1,100,107,104\nB,5,100,540,520\nTotal,6,200,647,"
    result = audit_files(write("t.csv", rows + "624"))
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
    row = MILLION.splitlines()[1].replace("May", "June")
    section = audit_files(
        write("t.csv", f"{MILLION}{row}\nQ2,2000000,21479100,20903674\n")
    ).sections[0]
    assert (section.rows, section.hands) == (3, 2_000_000)


def test_a_total_that_does_not_add_up_is_not_passed(write):
    path = write("t.csv", f"{MILLION}Total,1000000,10739550,10461837\n")
    assert "not the sum of the rows" in cli(f"audit {path}", 2)


def test_a_label_may_name_the_bet(first):
    assert first("game,rounds,turnover,win\nTie bet,100000,100000,81350\n").bet == "tie"


@pytest.mark.parametrize(
    ("turnover", "strategy"), [(15_000_000, "best"), (10_739_550, "surrender")]
)
def test_a_turnover_that_needs_too_many_wars_is_a_finding(write, turnover, strategy):
    path = write("t.csv", f"rounds,stake,turnover,win\n1000000,10,{turnover},{turnover * 0.9732}\n")
    assert "needs a war in" in flat(cli(f"audit {path} --strategy {strategy}", 1))
