"""Logs as people export them."""

import csv
import gzip
import hashlib
import io
import json
import os
import re
import resource
import signal
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import duckdb
import openpyxl
import pytest

from tests.audit.casino import HEADER, Casino
from tests.support import ROOT, cli
from warodds import InputError, audit_files

NAMES = HEADER.split(",")
GERMAN = {"ich": "player card", "Bank": "dealer card", "Einsatz": "stake", "payout": "paid"}
ROWS = list(Casino(stakes=(5, 1000), tie_bets=0.3, surrenders=0.3, tie_pays=9).rows(120, 1))


def separated(separator=",", rows=ROWS, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows([NAMES, *rows])
    return text.getvalue()


def workbook():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [NAMES, *([*row[:-1], float(row[-1])] for row in ROWS)]:
        book.active.append(row)
    for cell in book.active["K"]:
        cell.number_format = "0"  # the stored amount counts, not the rounded one
    book.save(data)
    return data.getvalue()


def parquet():
    Path("plain.csv").write_text(separated())
    duckdb.connect().execute("COPY (FROM 'plain.csv') TO 'made.parquet'")
    return Path("made.parquet").read_bytes()


def json_lines():
    items = ({k: x for k, x in zip(NAMES, row, strict=True) if x != ""} for row in ROWS)
    return "\n\n".join(map(json.dumps, items))


def with_money(write):
    return [[*row[:3], write(row[3]), *row[4:-1], write(float(row[-1]))] for row in ROWS]


def continental(amount):
    return f"{amount:,.2f} €".translate(str.maketrans(".,", ",."))


FORMS = {
    "tsv": lambda: separated("\t"),
    "quoted": lambda: separated(quoting=csv.QUOTE_ALL),
    "continental": lambda: separated(";", with_money(continental)).encode("cp1252"),
    "accounts": lambda: separated(",", with_money(lambda x: f"(${-x:,})" if x < 0 else f"${x:,}")),
    "utf-16": lambda: separated("\t").replace("\n", "\r\n").encode("utf-16"),
    "old mac": lambda: separated().replace("\n", "\r").encode("utf-8-sig"),
    "spaced": lambda: "sep=,\n\n" + separated().replace("\n", "\n\n"),
    "two files joined": lambda: separated(rows=ROWS[:9]) + separated(rows=ROWS[9:]),
    "gzip": lambda: gzip.compress(separated().encode()),
    "xlsx": workbook,
    "parquet": parquet,
    "json lines": json_lines,
    "json list": lambda: json.dumps([dict(zip(NAMES, x, strict=True)) for x in ROWS], indent=1),
    "emoji": lambda: re.sub(r"(?<=[\dJQKA])h", "\u2764\ufe0f", separated()),
    "gzipped json lines": lambda: gzip.compress(json_lines().encode()),
}


def figures(result):
    (section,) = result.sections
    mispays = [(each.round, each.expected, each.paid) for each in section.mispays]
    return result.problems, section.rows, section.returns, section.counts, mispays


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    (path := tmp_path_factory.mktemp("logs") / "log.csv").write_text(separated())
    found = figures(audit_files(path))
    assert found[-1]
    return found


@pytest.mark.long
@pytest.mark.parametrize("form", FORMS)
def test_every_saved_form_gives_the_same(form, write, expected):
    result = audit_files(write("log", FORMS[form]()))
    assert figures(result) == expected
    assert result.inputs[0].sha256 == hashlib.sha256(Path("log").read_bytes()).hexdigest()


def test_a_folder_is_read_with_the_columns_that_its_names_give(write, expected):
    write("plain.csv", separated())
    halves = "SELECT *, if(length(round) < 3, 'A 1', 'B') AS \"table\" FROM 'plain.csv'"
    duckdb.connect().execute(f"COPY ({halves}) TO 'spark' (FORMAT parquet, PARTITION_BY \"table\")")
    write("spark/_SUCCESS", "")
    write("spark/table=B/.part.crc", "crc")
    (section,) = audit_files("spark", by="table").sections
    assert [(part.value, part.hands) for part in section.parts] == [("A 1", 9), ("B", 111)]
    assert section.returns[:2] == expected[2]


def test_an_accent_may_come_late_in_a_windows_file(audit):
    rows = "K,2,5,5,Ana\n2,K,5,-5,Ana\n" * 6000 + "K,2,5,5,Zo\u00eb \u20ac\n"
    text = f"player card,dealer card,stake,net,dealer\n{rows}".encode("cp1252")
    assert audit(text, by="dealer").sections[0].parts[1].value == "Zo\u00eb \u20ac"


def test_rows_keep_their_numbers_and_none_is_lost(audit):
    lines = separated().split("\n")
    lines[100:100] = ["", "", "R0,S0,1,5,0,Kh,2s,,,,5" + ",extra" * 9, "", "R0,S0,1,5,0,Kh"]
    result = audit("\n" + "\n".join(lines))
    assert [x.split(":")[0] for x in result.problems] == ["log.csv, row 104", "log.csv, row 106"]
    assert (result.sections[0].rows, result.tests) == (120, ())


@pytest.mark.parametrize("quoted_rows", [(50, 60), (119,)])
def test_stray_quotes_never_hide_rows(asked, quoted_rows):
    lines = [f"{line}," for line in separated().splitlines()]
    lines[0] += "label"
    for row in quoted_rows:
        lines[row] += '"'
    assert "a stray quote" in asked("\n".join(lines))


def test_a_cell_may_have_several_lines(audit):
    result = audit('"player\ncard",dealer card,stake,net,label\nK,2,5,5,"a,\nb"\n2,K,5,-5,c\n')
    assert (result.passed, result.sections[0].rows) == (True, 2)


def test_rows_above_the_header_are_open_until_set_aside(audit):
    text = "Paytable B\nplayer,dealer,stake,net\nK,2,5,5\n"
    assert audit(text).status == "INCOMPLETE"
    assert audit(text, read={"title rows": "ignore"}).passed
    assert not audit(f"2,K,5,500\n{text}").tests


def test_a_broken_line_of_json_is_named(write):
    result = audit_files(write("log.jsonl", json_lines() + '\n{"round": \n[1]\n'))
    assert result.problems[0].startswith("log.jsonl, item 121 and 1 more: it is not a whole JSON")


@pytest.mark.parametrize("form", ["gzip", "parquet", "xlsx", "json list"])
def test_a_file_cut_short_is_refused(form, write):
    with pytest.raises(InputError, match=r"damaged|not a readable"):
        audit_files(write("log", FORMS[form]()[:-40]))


def test_names_stay_text(write):
    write("x1.csv", "not,this\n")
    odd = 'it\'s "odd"; a/b~'
    result = audit_files(write("x[1].csv", json.dumps({"player": "K", "dealer": "2", odd: "'"})))
    assert (result.sections[0].rows, odd in result.problems[0]) == (1, True)
    assert "no such file" in cli("audit x*.csv", 2)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Game ID,Bet ID,Bet Amount,PlayerCard,DealerCard,Net Win\n7,8,$5,A of Spades,10♥,5", {}),
        ("hand_no,player,wager,p_card,d_card,returned\n1,ann,5,3HH,TH,0", {}),
        ("Player Rank,Player Suit,Dealer Rank,Dealer Suit,Ante,P&L\nK,Hearts,4,♠,5,+5", {}),
        ("player card 1,dealer card 1,player card 2,dealer card 2,bet,result\n9,9,2,3,5,-10", {}),
        ("P,D,Went to War?,P 2nd Card,D 2nd Card,bet,net\n9,9,Y,2,3,5,-10\nK,2,No,,,5,5", {}),
        ("player,dealer,surrendered,bet,net\n9,9,true,2,-1\nK,2,false,5,5", {}),
        ("player,dealer,stake,net\n14,13,5,5\n11,12,5,-5\n10,2,5,5", {}),
        ("player,dealer,stake,net\n1h,13s,5,5", {"read": {"1": "A"}}),
        ("p,d,stake,net\nRoi de Coeur,5K,5,5", {"read": ["Roi=K", "Coeur=h", "K=d"]}),
        ("player,dealer,stake,net\nK,2,0.30000000000000004,0.3", {}),
        ("K,2,5,10", {"columns": "player card,dealer card,stake,paid"}),
        ("Ich,Bank,Einsatz,Payout\nK,2,5,10", {"read": GERMAN}),
        ("player;dealer;stake;net\nK;2;1.000;1000", {"read": {"decimal": "comma"}}),
        ("player,dealer,stake,paid\n2,K,5,", {"read": {"blank": "0"}}),
        ("player,dealer,stake,win\nK,2,5,5\n2,K,5,0", {"read": {"win": "winnings only"}}),
        ("player,dealer,stake,net,memo,\nK,2,5,5,,", {}),
        ("round,player,dealer,stake,net\n1,K,2,5,5\nTotal,,,5,5", {"read": {"Total": "ignore"}}),
        ("Time,Table,Dealer ID,User,Session,Game,p,d,bet,net\n1,A,B,C,D,War,K,2,5,5", {}),
        ("dragon,tiger,result\n2,T,T\nK,2,D", {"game": "dragon-tiger", "read": {"T": "Tiger"}}),
    ],
)  # fmt: skip
def test_other_words(text, options, audit):
    result = audit(text, **options)
    assert result.passed
    assert {"payouts", "winners"} & set(result.sections[0].made)


@pytest.mark.parametrize("name", ["credit", "balance", "amount won back", "n", "id", "Gewinn"])
def test_a_column_that_is_not_known_is_open(asked, name):
    assert f'--read "{name}=ignore"' in asked(f"player card,dealer card,stake,{name}\nK,2,5,9\n")


def test_a_column_can_be_declared(audit, write):
    text = "player card,dealer card,stake,credit\nK,2,5,9\n"
    assert audit(text, read=[write("layout.toml", 'credit = "paid"')]).status == "FAIL"
    assert audit(text, read={"credit": "ignore"}).passed
    notes = audit(text, read={"credit": "label"}).sections[0].notes
    assert notes[0] == 'Columns read as labels: "credit".'


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("player,dealer,stake,payout\nK,2,5,10", "may include the stake"),
        ("player,dealer,stake,net\n1,13,5,5", "--read 1=A"),
        ("player,dealer,stake,net\n0,12,5,5", "is not a known card"),
        ("player,dealer,winner\n2,K,Bnk", '--read "Bnk=MEANING"'),
        ("player;dealer;stake;net\nK;2;1.000;1.000", "thousands or decimals"),
        ("player,dealer,stake,net\nK,2,$5,€5", "one currency"),
        ("player,dealer,stake,bonus stake\nK,2,5,1", '"bonus stake" is not known'),
        ("player,dealer,stake,net,game\nK,2,5,5,Blackjack", '--read "Blackjack=ignore"'),
        ("player,dealer,stake,net,status\nK,2,5,5,pending", '--read "pending=MEANING"'),
        ("player,dealer,net\nK,2,5", "without its stake"),
        ("player,dealer,stake,tie bet,tie net,net\nK,2,5,1,-1,4", "of the main bet or of all"),
        ("player,dealer,stake,ante\nK,2,5,5", "mean the same"),
        ("player card,stake\nK,5", 'a column for "dealer card"'),
        ("K,2,5,10", "--columns"),
        ("", "it is empty"),
        ("player,dealer\n", "no row under the header"),
    ],
)
def test_what_the_file_does_not_settle_is_never_guessed(text, reason, asked):
    assert reason in asked(text)


def test_an_unread_file_is_never_overwritten(write):
    files = write("a.csv", separated()), write("b.csv", "words")
    assert "it is an input" in cli(f"audit {' '.join(files)} --output b.csv", 2)


def test_a_missing_extra_is_one_sentence(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert cli("audit log.csv", 2) == 'to audit, run: pip install "warodds[audit]".'


def audit_of_a_pipe(folder, **options):
    command = [sys.executable, "-m", "warodds", "audit", "/dev/stdin"]
    environment = os.environ | {"TMPDIR": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, env=environment, **pipes, **options)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_an_audit_that_is_stopped_leaves_nothing(tmp_path, stop):
    with audit_of_a_pipe(tmp_path, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)) as run:
        run.stdin.write(b"K,2\n" * 10**6)  # this returns once most of it has been copied
        assert any(tmp_path.rglob("*.data"))
        run.send_signal(stop)
        assert (run.communicate()[1], run.returncode) == (b"", -stop)
    assert not any(tmp_path.iterdir())


def test_a_full_temporary_folder_is_one_sentence(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5))

    with audit_of_a_pipe(tmp_path, preexec_fn=limit) as run:
        said = run.communicate(b"K,2\n" * 10**5)[1].decode()
    assert (run.returncode, "TMPDIR" in said, said.count("\n")) == (2, True, 1)
    assert not any(tmp_path.iterdir())


def test_a_workbooks_dates_and_hidden_rows_are_read(write):
    book = openpyxl.Workbook()
    book.active.append(["date", "player card", "dealer card", "stake", "net"])
    book.active.append([datetime(2027, 3, 1, 20, 5), "K", 2, 5, 4])
    book.active.row_dimensions[2].hidden = True
    book.save("log.xlsx")
    result = audit_files("log.xlsx")
    assert (result.status, result.findings[0].first_date) == ("FAIL", "2027-03-01")
