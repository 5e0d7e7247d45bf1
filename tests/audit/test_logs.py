"""What an audit finds in a hand log."""

import hashlib
import json
import pickle
from collections import Counter
from fractions import Fraction

import duckdb
import pytest
from sympy import Rational

from tests.audit.casino import MIXED, Casino
from tests.support import ROOT, TIERED, cli, cli_json, flat, game
from warodds import audit_files, rounds
from warodds.cli.app import run
from warodds.output.formats import FORMATS

HEADER = (
    "round,stake,tie stake,player card,dealer card,choice,player war card,dealer war card,net\n"
)
EXAMPLE = ROOT / "examples" / "audit" / "hands.csv"


def breaches(result):
    return {each.check: (each.count, each.places) for each in result.sections[0].breaches}


def test_the_example_has_its_one_planted_mispay():
    result = audit_files(EXAMPLE, game="tie-bonus")
    (pattern,), (mispay,) = result.findings, result.sections[0].mispays
    assert (pattern.words, pattern.setting) == ("tied wars are paid without the bonus", None)
    assert (mispay.round, mispay.expected, mispay.paid) == ("R60", 10, 5)
    assert mispay.place.endswith("hands.csv, row 61")
    assert pickle.loads(pickle.dumps(result)).findings == result.findings


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_has_the_mispay_and_the_hash(write, form):
    log = f"{HEADER}R60,5,0,K,2,,,,4\n"
    text = cli(f"audit {write('log.csv', log)} --format {form}", 1)
    assert "R60" in text
    assert hashlib.sha256(log.encode()).hexdigest() in text


def test_the_plot(tmp_path):
    files = f"{EXAMPLE} {EXAMPLE.with_name('totals.csv')}"
    cli(f"audit {files} --rules tie-bonus --plot {tmp_path}/a.svg", 1)
    main = audit_files(EXAMPLE, running=True).sections[0].returns[0]
    assert (tmp_path / "a.svg").stat().st_size
    assert main.running[-1][0] == 500
    assert abs(main.running[-1][1] - main.actual) < 1e-5


@pytest.mark.parametrize(
    ("casino", "rules", "words", "setting"),
    [
        ({}, "tie-bonus", "tied wars are paid without the bonus", "war.tie=1"),
        ({"tied_war": 2}, "standard", "tied wars are paid a bonus of 1 times the bet", "war.tie=2"),
        ({"tied_war": -2}, "standard", "tied wars lose the whole stake", "war.tie=-2"),
        (
            {"tie_pays": 9},
            "standard",
            "are paid 9 to 1, not 10 to 1",
            "side_bets.tie.pays.1.odds=9",
        ),
    ],
)
def test_a_pattern_is_named_with_the_rule_that_explains_it(tmp_path, casino, rules, words, setting):
    own = Casino(stakes=MIXED, tie_bets=0.5, surrenders=0.2, **casino)
    path = own.write(tmp_path / "log.csv", 700)
    (pattern,) = audit_files(path, game=rules).sections[0].patterns
    assert (words in pattern.words, pattern.setting) == (True, setting)
    cli(f"audit {path} --rules {rules} --set {setting}")
    fair = Casino(stakes=MIXED, tie_bets=0.5, surrenders=0.2, tied_war=1 + (rules != "standard"))
    due, paid = (sum(Fraction(row[-1]) for row in each.rows(700, 0)) for each in (fair, own))
    assert pattern.owed.to_players - pattern.owed.to_house == due - paid


def test_each_kind_of_money_is_checked(audit):
    header = "stake,tie stake,player card,dealer card,choice,tie paid,total net,main ggr,raise\n"
    result = audit(header + "10,1,9,9,fold,11,5,5,0\n10,1,9,9,fold,0,-6,5,\n10,,K,2,,,10,-10,10\n")
    (mispay,) = result.sections[0].mispays
    assert (mispay.bet, mispay.column, mispay.expected, mispay.paid) == ("tie", "tie paid", 11, 0)
    assert breaches(result) == {"amounts wagered": (1, ("log.csv, row 4",))}


def test_caps_fees_suits_and_bets_on_the_war(audit):
    capped = game(settings={"side_bets.tie.max_win": 500, "fee": 1})
    assert audit(HEADER + "1,10,100,9,9,war,2,3,479\n2,10,,K,2,,,,9\n", game=capped).passed
    header = "stake,side bet,player,dealer,player war,dealer war,net\n"
    assert (
        audit(header + "1,1,9h,9h,2c,3c,18\n1,1,9h,9s,9c,9c,201\n", game=TIERED)
        .sections[0]
        .patterns
        == ()
    )
    result = audit(header + "1,1,9,9,2c,3c,18\n1,0,9,9,2,3,-2\n", game=TIERED)
    assert (result.sections[0].rows, "reads suits" in result.problems[0]) == (1, True)


def test_a_row_for_each_wager_of_dragon_tiger(audit):
    rows = "1,Dragon,5,Kh,2s,10\n1,Tiger,5,Kh,2s,0\n1,Tie,1,Kh,2s,0\n"
    rows += "2,Tiger,4,7h,7s,2\n2,Draw,1,7h,7s,9\n"
    result = audit("round,bet,amount,dragon,tiger,paid\n" + rows, game="dragon-tiger")
    assert [each.words for each in result.findings] == [
        'tie bets that end in "tie" are paid 8 to 1, not 11 to 1'
    ]


def test_rows_that_break_a_rule(audit):
    rows = [
        "1,10,,Kh,2s,,,,10",
        "1,10,,Kh,2s,,,,10",
        "2,600,,Kh,2s,,,,600",
        "3,10,,Kh,2s,,4c,5c,10",
        "4,10,,9h,9h,war,4c,5c,-20",
    ]
    limited = game(decks=1, settings={"limits.maximum": 500})
    found = breaches(audit(HEADER + "\n".join(rows), game=limited, seats=1))
    assert found == {
        "repeated rounds": (1, ("log.csv, row 2 (round 1)", "log.csv, row 3 (round 1)")),
        "stake limits": (1, ("log.csv, row 4 (round 2)",)),
        "impossible deals": (1, ("log.csv, row 5 (round 3)",)),
        "copies in a round": (1, ("log.csv, row 6 (2 of 9h, where the shoe holds 1)",)),
    }


def test_a_war_or_a_bet_on_one_that_cannot_be(audit):
    text = "player,dealer,choice\n9,9,war\n"
    assert breaches(audit(text, game="dragon-tiger")).keys() == {"impossible deals"}
    on_war = game(settings={"side_bets.tie.placed": "on going to war"})
    result = audit(HEADER + "1,5,1,9,9,war,4,4,15\n2,5,1,K,2,,,,5\n", game=on_war)
    assert breaches(result) == {"impossible deals": (1, ("log.csv, row 3 (round 2)",))}


def test_a_card_that_the_shoe_lacks_and_a_shoe_with_too_many(audit):
    text = "shoe,player card,dealer card\n1,Kh,2s\n1,3h,Kh\n2,Kh,9s\n"
    assert breaches(audit(text, game=game(decks=1), seats=1)).keys() == {"copies in a shoe"}
    assert breaches(audit(text, game=game(remove="9x24")))["copies in a round"][0] == 1
    assert not breaches(audit(text, game=game(decks="inf")))


def test_winners(audit):
    header = "player,dealer,player war,dealer war,winner\n"
    good = "K,2,,,player\n2,K,,,D\n9,9,2,3,tie\n9,9,2,3,dealer\n9,9,4,4,win\n9,9,,,surrender\n"
    assert audit(header + good).passed
    assert (
        breaches(audit(header + good + "2,K,,,player\n9,9,2,3,P\nK,2,,,tie\n"))["winners"][0] == 3
    )


def test_checks_that_cannot_be_made_are_named(audit):
    result = audit("player card,dealer card\nK,2\n9,9\n3,4\n")
    assert result.passed
    assert result.sections[0].not_made.keys() == {
        *(
            "repeated rounds",
            "copies in a shoe",
            "payouts of the main bet",
            "stake limits",
            "counts of suits",
        ),
        *("counts of the war cards", "the result of 1 row", "RTP of the main bet"),
    }


def test_money_that_cannot_be_replayed_is_no_pass(audit):
    text = "stake,player card,dealer card,net\n2,K,2,2\n2,9,9,-1\n"
    assert "row 3: the log does not show the war cards" in audit(text).problems[0]
    assert audit(text, game=game(strategy="surrender")).passed


def test_unread_rows_exit_with_2_beside_the_findings(write):
    rows = "1,5,0,K,2,,,,4\n2,5,,X,2,,,,5\n3,,,4,7,,,,5\n4,5,,9,8\n"
    rows += "5,5,,K,2,,,,5,9\n6,-5,,3,J,,,,5\nTotal\n"
    reply = run(["audit", write("log.csv", HEADER + rows), "--format", "json"])
    data = json.loads(reply.output)
    assert (reply.code, data["passed"], data["findings"], data["sections"][0]["rows"]) == (
        2,
        False,
        1,
        1,
    )
    assert sorted(int(each.split("row ")[1][0]) for each in reply.problems) == [3, 4, 5, 6, 7, 8]


def test_the_theory_follows_the_choices_made(tmp_path):
    for share, strategy in ((0, "war"), (1, "surrender")):
        path = Casino(surrenders=share).write(tmp_path / "log.csv", 600)
        (main,) = audit_files(path).sections[0].returns
        own = game(strategy=strategy, stake=10)
        total = rounds(own, 600)
        tail = min(total.at_most(main.net), total.at_least(main.net))
        assert (main.theoretical, main.is_exact) == (own.figure("rtp_wagered"), True)
        assert float(main.chance) == pytest.approx(min(2 * float(tail), 1), rel=1e-5)


def test_a_grouped_log_gives_the_same_figures(tmp_path):
    casino = Casino(stakes=(5, 25), tie_bets=0.3, surrenders=0.2, tie_pays=9)
    alike = Counter(",".join(map(str, row[3:])) for row in casino.rows(400, 0))
    lines = (f"{row},{count}\n" for row, count in alike.items())
    (tmp_path / "b").write_text(HEADER[6:-1] + ",count\n" + "".join(lines))
    whole, grouped = (
        audit_files(x, seats=1).sections[0]
        for x in (casino.write(tmp_path / "a", 400), tmp_path / "b")
    )
    assert (grouped.hands, grouped.patterns, grouped.returns) == (
        400,
        whole.patterns,
        whole.returns,
    )
    assert set(grouped.counts) == {each for each in whole.counts if each.name != "next round"}
    assert "dependence from round to round" in grouped.not_made


def test_the_manuals_group_by_keeps_the_mispay(tmp_path):
    query = (ROOT / "docs" / "auditing.md").read_text("utf-8").split("```sql")[-1].split("```")[0]
    hands = f"read_csv('{EXAMPLE}', normalize_names = true)"
    duckdb.connect().execute(f"COPY (WITH hands AS (FROM {hands}) {query}) TO '{tmp_path}/a.csv'")
    grouped, whole = (audit_files(x, game="tie-bonus") for x in (tmp_path / "a.csv", EXAMPLE))
    assert [x.owed for x in grouped.findings] == [x.owed for x in whole.findings] != []


def test_a_long_list_of_mispays_is_cut_only_on_a_terminal(write):
    path = write("log.csv", HEADER + "".join(f"{n},5,0,K,2,,,,4\n" for n in range(30)))
    assert "and 10 more, which the other formats list" in flat(cli(f"audit {path}", 1))
    assert len(cli_json(f"audit {path}", 1)["sections"][0]["mispays"]) == 30


def test_money_on_a_row_with_no_stake_is_a_mispay(audit):
    (pattern,) = audit(f"{HEADER}1,0,0,2h,9s,,,,500\n2,10,0,Kh,4s,,,,10\n").findings
    assert (pattern.words, pattern.owed.to_house) == ("money moves with no bet", 500)


def test_an_audit_is_true_only_if_it_passed(audit):
    text = "stake,player card,dealer card,net\n5,K,2,{}\n"
    assert [bool(audit(text.format(net))) for net in (5, 4)] == [True, False]


def test_the_headline_is_incomplete_whatever_else_is_wrong(write):
    reply = run(["audit", write("log.csv", "stake,player,dealer,net,pit\n5,K,2,4,North\n")])
    assert (reply.code, reply.problems) == (2, ())
    assert "INCOMPLETE: 1 open point. So far, 1 finding" in reply.output
    assert "FAIL" not in reply.output


def test_fields_make_a_title_block():
    text = flat(cli(f"audit {EXAMPLE} --field 'Laboratory=Acme Labs' --only title", 1))
    assert text.startswith("Laboratory Acme Labs Rules standard")


@pytest.mark.parametrize(
    ("winner", "net", "result"),
    [
        ("", 5, "PASS"),
        ("", -5, "PASS"),
        ("", 4, "FAIL"),
        ("Dragon", 5, "PASS"),
        ("Tiger", -5, "PASS"),
        ("Tiger", 5, "FAIL"),
    ],
)
def test_either_may_win_where_suits_decide_and_are_not_logged(audit, winner, net, result):
    by_suit = game("dragon-tiger", settings={"suit_order": "s h d c"})
    text = f"dragon,tiger,stake,net,winner\nK,2,5,5,Dragon\n9,9,5,{net},{winner}\n"
    assert audit(text, game=by_suit, read=["stake=main stake"]).status == result


def test_who_and_when(audit):
    rules = game(settings={"paytables": {"A": {}, "B": {"side_bets.tie.pays.1.odds": 11}}})
    header = "date,dealer,stake,tie stake,player card,dealer card,choice,net\n"
    days = {"14/11/2026": ("Ana", 9), "02/12/2026": ("Ben", 10), "16/11/2026": ("Ben", 10)}
    rows = "".join(f"{day} 21:05,{who},2,1,9,9,fold,{net}\n" for day, (who, net) in days.items())
    rows += "14/11/2026,Ana,2,0,K,2,,2\n14/11/2026,Ana,2,0,3,9,,-2\n" * 4
    result = audit(header + rows, game=rules, by="date")
    pattern = result.findings[0]
    assert (pattern.first_date, pattern.last_date) == ("2026-11-16", "2026-12-02")
    assert [(x.role, x.name, x.count) for x in pattern.holders] == [("dealer", "Ben", 2)]
    assert "From 2026-11-16 to 2026-12-02, they are paid as in paytable B." in flat(
        result.as_text()
    )
    parts = [(x.value[:5], x.owed.to_house) for x in result.sections[0].parts]
    assert (result.status, parts) == ("FAIL", [("14/11", 0), ("16/11", 1), ("02/12", 1)])
    assert '--paytable "B"' in audit(header + rows.partition("\n")[2], game=rules).problems[-1]


def test_by_finds_the_one_table_that_cheats(tmp_path):
    tables = {"A": Casino(), "B": Casino(robs=0.5), "C": Casino()}
    rows = (
        ",".join(map(str, [name, *row]))
        for seed, (name, casino) in enumerate(tables.items())
        for row in casino.rows(1500, seed)
    )
    (tmp_path / "a").write_text("\n".join([f"table,round,shoe,seat,{HEADER[6:-1]}", *rows]))
    whole, by_table = (audit_files(tmp_path / "a", by=by) for by in (None, "table"))
    assert {each.part for each in by_table.findings} - {None} == {"B"}
    assert by_table.level == Rational(1, 100) / len(by_table.tests) < whole.level
    main, *parts = by_table.sections[0].returns
    assert sum(part.net for part in parts) == main.net
    assert "unknown label" in cli(f"audit {tmp_path / 'a'} --by net", 2)


def test_a_count_that_may_only_number_the_rows_is_open(audit):
    text = "count,player card,dealer card\n1,K,2\n2,3,9\n3,A,5\n"
    assert '--read "count=count"' in audit(text).problems[0]
    assert audit(text, read={"count": "count"}).passed


def test_money_that_needs_a_war_is_no_mispay_if_no_war_is_ever_logged(asked):
    assert "whether a war followed" in asked(f"{HEADER}1,5,0,9,9,,,,-10\n")


def test_two_faults_in_one_amount_are_told_apart(audit):
    # The tie bet is paid 9 to 1, and a tied war a bonus.
    hands = [*["5,9h,9s,war,Kc,2d,55"] * 5, *["5,9h,9s,war,2c,Kd,25"] * 5]
    hands += [*["5,9h,9s,war,4c,4d,65"] * 2, *["0,9h,9s,war,4c,4d,20"] * 2]
    section = audit(HEADER + "".join(f"{n},10,{x}\n" for n, x in enumerate(hands))).sections[0]
    assert {each.setting: tuple(vars(each.owed).values()) for each in section.patterns} == {
        "side_bets.tie.pays.1.odds=9": (12, 60, 0),
        "war.tie=2": (4, 0, 40),
    }
