"""What an audit finds in a hand log."""

import json
import pickle
from collections import Counter
from fractions import Fraction

import duckdb
import pytest
from sympy import Rational

from tests.audit.casino import MIXED, Casino
from tests.support import ROOT, TIERED, cli, cli_json, flat, game
from warodds import InputError, audit_files, rounds
from warodds.cli.app import run
from warodds.output.formats import FORMATS

HEADER = (
    "round,stake,tie stake,player card,dealer card,choice,player war card,dealer war card,net\n"
)
EXAMPLE = ROOT / "examples" / "audit" / "hands.csv"


@pytest.fixture
def audit(write):
    return lambda text, **options: audit_files(write("log.csv", text), **options)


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
def test_every_format_has_the_mispay_and_the_hash(form):
    text = cli(f"audit {EXAMPLE} --rules tie-bonus --format {form}", 1)
    assert "R60" in text
    assert audit_files(EXAMPLE).inputs[0].sha256 in text


def test_the_plot(tmp_path):
    cli(f"audit {EXAMPLE} {EXAMPLE.with_name('totals.csv')} --plot {tmp_path}/a.svg", 1)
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
    path = own.write(tmp_path / "log.csv", 3000)
    (pattern,) = audit_files(path, game=rules).sections[0].patterns
    assert (words in pattern.words, pattern.setting) == (True, setting)
    cli(f"audit {path} --rules {rules} --set {setting}")
    fair = Casino(stakes=MIXED, tie_bets=0.5, surrenders=0.2, tied_war=1 + (rules != "standard"))
    due, paid = (sum(Fraction(row[-1]) for row in each.rows(3000, 0)) for each in (fair, own))
    assert pattern.owed.to_players - pattern.owed.to_house == due - paid


def test_rounding_is_totalled_apart(audit):
    text = HEADER + "1,0.05,,9,9,surrender,,,-0.03\n2,5,,8,8,surrender,,,-2\n3,1,,K,2,,,,1.01\n"
    section = audit(text).sections[0]
    assert (section.rounding.count, section.rounding.to_players) == (1, Rational(1, 200))
    assert [each.round for each in section.mispays] == ["2", "3"]
    section = audit(text.replace("1,0.05,,9,9,surrender,,,-0.03\n", ""), unit=1).sections[0]
    assert (section.mispays, section.rounding.to_house) == ((), Rational(51, 100))


def test_each_kind_of_money_is_checked(audit):
    header = "stake,tie stake,player card,dealer card,choice,tie paid,total net,main ggr,raise\n"
    result = audit(header + "10,1,9,9,fold,11,5,5,0\n10,1,9,9,fold,0,-6,5,\n10,,K,2,,,10,-10,10\n")
    (mispay,) = result.sections[0].mispays
    assert (mispay.bet, mispay.column, mispay.expected, mispay.paid) == ("tie", "tie paid", 11, 0)
    assert breaches(result) == {"raises and total stakes": (1, ("log.csv, row 4",))}


def test_caps_fees_suits_and_bets_on_the_war(audit):
    capped = game(settings={"side_bets.tie.max_win": 500, "fee": 1})
    assert audit(HEADER + "1,10,100,9,9,war,2,3,479\n2,10,,K,2,,,,9\n", game=capped).passed
    header = "stake,side bet,player,dealer,player war,dealer war,net\n"
    assert audit(header + "1,1,9h,9h,2c,3c,18\n1,1,9h,9s,9c,9c,201\n", game=TIERED).findings[0].name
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
    found = breaches(audit(HEADER + "\n".join(rows), game=limited))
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
    assert breaches(audit(text, game=game(decks=1))).keys() == {"copies in a shoe"}
    assert breaches(audit(text, game=game(remove="9x24")))["copies in a round"][0] == 1
    assert not breaches(audit(text, game=game(decks="inf")))


@pytest.mark.parametrize("shared", [False, True])
def test_seats_are_no_repeats_but_a_seat_logged_twice_is(tmp_path, shared):
    path = Casino(seats=5, cut=26, decks=1, stakes=MIXED, shared=shared).write(tmp_path / "a", 400)
    assert audit_files(path, game=game(decks=1)).passed
    blind = audit_files(path, game=game(decks=1), read={"seat": "ignore"})
    assert blind.passed
    assert "repeated rows within a round" in blind.sections[0].not_made
    path.write_text(path.read_text() + path.read_text().split("\n")[7])
    assert breaches(audit_files(path, game=game(decks=1))).keys() == {"repeated rounds"}


def test_files_with_the_same_columns_are_one_log(write):
    first, second = (
        write("a.csv", HEADER + "1,5,,K,2,,,,5\n"),
        write("b.csv", HEADER + "\n1,5,,3,4,,,,-5\n"),
    )
    result = audit_files(first, second, first)
    assert breaches(result)["repeated rounds"][1] == (
        "a.csv, row 2 (round 1)",
        "b.csv, row 3 (round 1)",
    )
    assert "not counted again" in result.problems[0]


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
        *("repeated rounds", "copies in a shoe", "payouts", "stake limits", "counts of suits"),
        *("counts of the war cards", "the result of 1 row", "RTP of the main bet"),
    }


def test_money_that_cannot_be_replayed_is_no_pass(audit):
    text = "stake,player card,dealer card,net\n2,K,2,2\n2,9,9,-1\n"
    assert "row 3: the log has no column for the war cards" in audit(text).problems[0]
    assert audit(text, game=game(strategy="surrender")).passed


def test_unread_rows_exit_with_2_beside_the_findings(write):
    rows = "1,5,,K,2,,,,4\n2,5,,X,2,,,,5\n3,,,4,7,,,,5\n4,5,,9,8\n"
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
    alike = Counter(",".join(map(str, row[3:])) for row in casino.rows(5000, 0))
    lines = (f"{row},{count}\n" for row, count in alike.items())
    (tmp_path / "b").write_text(HEADER[6:-1] + ",count\n" + "".join(lines))
    whole, grouped = (
        audit_files(x).sections[0] for x in (casino.write(tmp_path / "a", 5000), tmp_path / "b")
    )
    assert (grouped.hands, grouped.patterns, grouped.returns) == (
        5000,
        whole.patterns,
        whole.returns,
    )
    assert set(grouped.counts) == {each for each in whole.counts if each.name != "next round"}
    assert "dependence from round to round" in grouped.not_made


def test_the_manuals_group_by_keeps_the_mispay(tmp_path):
    query = (ROOT / "docs" / "auditing.md").read_text("utf-8").split("```sql")[1].split("```")[0]
    hands = f"read_csv('{EXAMPLE}', normalize_names = true)"
    duckdb.connect().execute(f"COPY (WITH hands AS (FROM {hands}) {query}) TO '{tmp_path}/a.csv'")
    grouped, whole = (audit_files(x, game="tie-bonus") for x in (tmp_path / "a.csv", EXAMPLE))
    assert grouped.findings == whole.findings != ()


def test_a_long_list_of_mispays_is_cut_only_on_a_terminal(write):
    path = write("log.csv", HEADER + "".join(f"{n},5,,K,2,,,,4\n" for n in range(30)))
    assert "and 10 more, which the other formats list" in flat(cli(f"audit {path}", 1))
    assert len(cli_json(f"audit {path}", 1)["sections"][0]["mispays"]) == 30


def test_nothing_to_audit_is_an_error(audit):
    for text in ("", HEADER, "just,some\nwords,here\n"):
        with pytest.raises(InputError):
            audit(text)


def test_a_theory_below_the_games_own_rtp_is_explained():
    text = " ".join(audit_files(EXAMPLE).as_text().split())
    assert " 97.2892% " in text  # always war returns 97.3210%, and the log has surrenders
    assert "the theory is for the share of ties really given up" in text


def test_money_on_a_row_with_no_stake_is_a_mispay(audit):
    (pattern,) = audit(f"{HEADER}1,0,0,2h,9s,,,,500\n2,10,0,Kh,4s,,,,10\n").findings
    assert (pattern.words, pattern.owed.to_house) == ("money changes hands with no bet placed", 500)


def test_the_seats_of_a_round_share_the_dealers_war_card(audit):
    rows = f"seat,{HEADER}1,1,10,0,9h,9s,war,Qc,Ad,-20\n2,1,10,0,9d,9s,war,Qh,"
    assert audit(f"{rows}Ad,-20\n").passed
    assert breaches(audit(f"{rows}2d,10\n"))["impossible deals"][0] == 1


def test_two_faults_in_one_amount_are_told_apart(audit):
    # The tie bet is paid 9 to 1, and a tied war a bonus.
    hands = [*["5,9h,9s,war,Kc,2d,55"] * 5, *["5,9h,9s,war,2c,Kd,25"] * 5]
    hands += [*["5,9h,9s,war,4c,4d,65"] * 2, "0,9h,9s,war,4c,4d,20"]
    section = audit(HEADER + "".join(f"{n},10,{x}\n" for n, x in enumerate(hands))).sections[0]
    assert {each.setting: tuple(vars(each.owed).values()) for each in section.patterns} == {
        "side_bets.tie.pays.1.odds=9": (12, 60, 0),
        "war.tie=2": (3, 0, 30),
    }
