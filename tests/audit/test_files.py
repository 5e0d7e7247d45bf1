"""Logs as people export them."""

import csv
import gzip
import hashlib
import io
import json
import sys
from pathlib import Path

import duckdb
import openpyxl
import pytest

from tests.audit.casino import HEADER, Casino
from tests.support import cli
from warodds import InputError, audit_files
from warodds.audit import sources

NAMES = HEADER.split(",")
GERMAN = {"ich": "player card", "Bank": "dealer card", "Einsatz": "stake", "payout": "paid"}
ROWS = list(Casino(stakes=(5, 1000), tie_bets=0.3, surrenders=0.3, tie_pays=9).rows(400, 1))


def separated(separator=",", rows=ROWS, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows([NAMES, *rows])
    return text.getvalue()


def workbook():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["War, table 4"], NAMES, *([*row[:-1], float(row[-1])] for row in ROWS)]:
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
    "titled": lambda: "sep=,\nHand log, March\n\n" + separated().replace("\n", "\n\n"),
    "gzip": lambda: gzip.compress(separated().encode()),
    "xlsx": workbook,
    "parquet": parquet,
    "json lines": json_lines,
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


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(sources, "_BLOCK", 2**13)


@pytest.mark.parametrize("form", FORMS)
def test_every_saved_form_gives_the_same(form, write, expected, size):
    result = audit_files(write("log", FORMS[form]()))
    assert figures(result) == expected
    assert result.inputs[0].sha256 == hashlib.sha256(Path("log").read_bytes()).hexdigest()


def test_rows_keep_their_numbers_and_none_is_lost(write, size):
    lines = separated().split("\n")
    lines[300:300] = ["", "", "R0,S0,1,5,0,Kh,2s,,,,5,extra", "", "R0,S0,1,5,0,Kh"]
    result = audit_files(write("log.csv", "Title\n" + "\n".join(lines)))
    assert [each.split(":")[0] for each in result.problems] == [
        "log.csv, row 304",
        "log.csv, row 306",
    ]
    assert result.sections[0].rows == 400


def test_stray_quotes_never_join_rows(write, size):
    lines = [f"{line}," for line in separated().splitlines()]
    lines[0], lines[350], lines[360] = lines[0] + "remark", lines[350] + '"', lines[360] + '"'
    try:
        outcome = audit_files(write("log.csv", "\n".join(lines))).sections[0].rows
    except InputError as error:
        outcome = "quote" in str(error) and 400
    assert outcome == 400


def test_a_broken_line_of_json_is_named(write):
    result = audit_files(write("log.jsonl", json_lines() + '\n{"round": \n[1]\n'))
    assert result.problems == ("log.jsonl, row 800 and 1 more: it is not a whole JSON object.",)


@pytest.mark.parametrize("form", ["gzip", "parquet", "xlsx"])
def test_a_file_cut_short_is_refused(form, write):
    with pytest.raises(InputError, match=r"damaged|not a readable"):
        audit_files(write("log", FORMS[form]()[:-40]))


def test_names_stay_text(write):
    write("x1.csv", "not,this\n")
    odd = 'it\'s "odd"; a/b~'
    result = audit_files(write("x[1].csv", json.dumps({"player": "K", "dealer": "2", odd: "'"})))
    assert (result.sections[0].rows, odd in result.sections[0].notes[0]) == (1, True)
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
        ("player,dealer,stake,net\n1,K,5,5\n10,2,5,5", {}),
        ("player,dealer,stake,net\n1h,13s,5,5", {"read": {"1": "A"}}),
        ("K,2,5,10", {"columns": "player card,dealer card,stake,paid"}),
        ("Ich,Bank,Einsatz,Payout\nK,2,5,10", {"read": GERMAN}),
        ("player;dealer;stake;net\nK;2;1.000;1000", {"read": {"decimal": "comma"}}),
        ("player,dealer,stake,paid\n2,K,5,", {"read": {"blank": "0"}}),
        ("dragon,tiger,result\n2,T,T\nK,2,D\n5,5,Tie", {"game": "dragon-tiger"}),
        ("dragon,tiger,result\n2,T,T\nK,2,D", {"game": "dragon-tiger", "read": {"T": "Tiger"}}),
    ],
)  # fmt: skip
def test_other_words(text, options, write):
    result = audit_files(write("log.csv", text), **options)
    assert result.passed
    assert {"payouts", "winners"} & set(result.sections[0].made)


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("player,dealer,stake,payout\nK,2,5,10", "", "whether it includes the stake"),
        ("player,dealer,stake,net\n1,13,5,5", "", 'what "1" is'),
        ("player,dealer,stake,net\n1,K,5,5", "", "an ace or a ten"),
        ("dragon,tiger,result\n2,K,T", "--rules dragon-tiger", '"T" may be'),
        ("player;dealer;stake;net\nK;2;1.000;1.000", "", "thousands or decimals"),
        ("player,dealer,stake,net\nK,2,$5,€5", "", "each currency apart"),
        ("player,dealer,stake,bonus stake\nK,2,5,1", "", '"bonus stake" is not understood'),
        ("player,dealer,stake,tie stake\nK,2,5,1", "--rules online-fold", "is not understood"),
        ("player,dealer,net\nK,2,5", "", "without its stake"),
        ("player,dealer,stake,tie bet,tie net,net\nK,2,5,1,-1,4", "", "of the main bet or of all"),
        ("player,dealer,stake,ante\nK,2,5,5", "", "mean the same"),
        ("player card,stake\nK,5", "", 'a column for "dealer card"'),
        ("K,2,5,10", "", "--columns"),
        ('[{"player": "K"}]', "", "JSON Lines"),
    ],
)
def test_what_the_file_does_not_settle_is_never_guessed(text, options, reason, write):
    assert reason in cli(f"audit {write('log.csv', text)} {options}", 2)


def test_an_unread_file_is_never_overwritten(write):
    files = write("a.csv", separated()), write("b.csv", "words")
    assert "it is an input" in cli(f"audit {' '.join(files)} --output b.csv", 2)


def test_a_missing_extra_is_one_sentence(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert cli("audit log.csv", 2) == 'to audit, run: pip install "warodds[audit]".'
