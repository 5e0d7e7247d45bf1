import datetime
import zipfile

import openpyxl
import pytest

from tests.support import cli
from warodds import InputError, verify_claims

ROWS = [["Wager", "Figure", "Claimed"], ["main", "house edge", "2.88%"], ["tie", "RTP", "81.53%"]]


def results(file, **options):
    return [(v.figure, v.holds) for v in verify_claims(file, **options).verdicts]


def faults(file, **options):
    with pytest.raises(InputError) as error:
        verify_claims(file, **options)
    return error.value.problems


@pytest.mark.long
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_list_reads_the_same_however_it_was_saved(write, encoding, separator, line_end):
    rows = [["Casino War \u2013 summary"], ["", ""], *([*row, ""] for row in ROWS), [""]]
    text = line_end.join(separator.join(f" {cell.upper()} " for cell in row) for row in rows)
    assert results(write("c.csv", text.encode(encoding))) == [
        ("house_edge", True),
        ("tie.rtp", False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Decks;tie-bonus: house edge (%);Tie bet RTP\n2;2,24;74,76 %\n8;2,34;82,17 %\n",
        "Figure,2 decks,8 decks\ntie-bonus: house edge,2.24%,2.34%\ntie RTP,74.76%,82.17%\n",
        "Decks,2,8\ntie-bonus: house edge,2.24%,2.34%\ntie RTP,74.76%,82.17%\n",
    ],
)
def test_a_wide_table_either_way_round(write, text):
    verdicts = verify_claims(write("c.csv", text)).verdicts
    assert {(v.game.rules.label, v.game.shoe.decks, v.holds) for v in verdicts} == {
        (rules, decks, True) for rules in ("tie-bonus", "standard") for decks in (2, 8)
    }


def test_the_products_own_comparison_verifies(write):
    cli(
        "compare house_edge tie.rtp --decks 1-3 --rules standard --rules tie-bonus "
        "--strategy war,fold --output c.csv"
    )
    assert verify_claims("c.csv").passed


def test_a_setting_above_the_header_applies(write):
    assert results(write("c.csv", "Decks,8\nfigure,claimed\nhouse edge,2.88%\n")) == [
        ("house_edge", False)
    ]


def test_claims_as_toml_keep_their_precision(write):
    text = 'format = 1\nrules = "tie-bonus"\n[[claims]]\nfigure = "rtp"\nclaimed = 0.9770\n'
    assert results(write("c.toml", text + '[[claims]]\nfigure = "rtp"\nclaimed = 0.977\n')) == [
        ("rtp", False),
        ("rtp", True),
    ]


TOML_CLAIM = '[[claims]]\nfigure = "house_edge"\nclaimed = "2.88%"\n'


def test_a_quoted_format_version_reads_as_in_a_rules_file(write):
    assert results(write("c.toml", f'format = "1"\n{TOML_CLAIM}')) == [("house_edge", True)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"format = 2\n{TOML_CLAIM}", "not 2: upgrade warodds"),
        (f"format = 0\n{TOML_CLAIM}", "not a whole number from 1"),
        (f"format = true\n{TOML_CLAIM}", "format: "),
        ("", "give it a [[claims]] table"),
    ],
    ids=["later", "zero", "true", "empty"],
)
def test_toml_is_refused_with_its_own_cause(write, text, message):
    assert message in "\n".join(faults(write("c.toml", text)))


@pytest.mark.parametrize(
    ("column", "cell", "option"),
    [
        ("decks", "8", 6),
        ("rules", "tie-bonus", "standard"),
        ("strategy", "fold", "war"),
        ("bet", "tie", "main"),
    ],
)
def test_a_row_may_not_contradict_an_option(write, column, cell, option):
    file = write("c.csv", f"{column},figure,claimed\n{cell},house edge,2.5%\n")
    assert "was chosen" in faults(file, **{column: option})[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("figure,claimed\nhouse edge,2,88%\n", "no header tells them apart"),
        ("figure,claimed,note\ntie house edge (%),19,65\n", "C2"),
        ("decks,house edge,hous egde\n6,2.88%,9.9%\n", 'C1: "hous egde". Unknown word: "hous"'),
        ('figure,claimed,note\nvariance,1.10,"open\nrtp,50%,\n', "check its quotes"),
        ("figure,claimed\n", "no claims were found"),
        ("", "no claims were found"),
        ("x\n" * 100_005, "100,000 rows"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused_with_its_cause(write, text, message):
    assert message in "\n".join(faults(write("c.csv", text)))


def test_all_unreadable_rows_are_reported_at_once(write):
    assert len(faults(write("c.csv", "figure,claimed\nrtp,soon\nvariance,1.10\nluck,5%\n"))) == 2


def workbook(*values, layout="General", figure="house edge"):
    book = openpyxl.Workbook()
    book.active.append(["figure", "claimed"])
    for value in values:
        book.active.append([figure, value])
        if isinstance(value, float | int):
            book.active.cell(book.active.max_row, 2).number_format = layout
    book.save("c.xlsx")
    return book


@pytest.mark.parametrize(
    ("value", "layout", "shown", "holds"),
    [
        (0.029, "0.0%", "2.9%", True),
        (0.029, "0.00%", "2.90%", False),
        (0.029, "General", "0.029", True),
        (142853 / 4965115, "General", "0.0287713376226", True),
        (0.02875, "0.00%", "2.88%", True),
        (2.88, '0.00"%"', "2.88%", True),
        (0.0288, "0.00E+00", "2.88e-2", True),
        (0.029, "0.0##%", "2.9%", True),
        (-0.0288, "0.00%;[Red]0.00%", "-2.88%", False),
    ],
)
def test_a_cells_number_format_is_its_precision(write, value, layout, shown, holds):
    workbook(value, layout=layout)
    (verdict,) = verify_claims("c.xlsx").verdicts
    assert (verdict.claimed, verdict.holds) == (shown, holds)


def test_cells_that_a_spreadsheet_has_changed_are_named(write):
    workbook("=1/35", datetime.time(10, 1), "#DIV/0!", "2.88%")
    formula, time, error = faults("c.xlsx")
    assert "formula has no saved value" in formula
    assert "time" in time
    assert "#DIV/0!" in error


def test_merged_cells_apply_throughout(write):
    book = openpyxl.Workbook()
    rows = [
        ["Summary"],
        ["bet", "figure", "claimed"],
        ["tie", "rtp", "81.35%"],
        [None, "edge", "2.88%"],
    ]
    for row in rows:
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("A3:A4")
    book.save("c.xlsx")
    assert results("c.xlsx") == [("tie.rtp", True), ("tie.house_edge", False)]


def test_a_hidden_sheet_is_open_and_is_never_judged(write):
    book = workbook("2.88%")
    book.create_sheet("Summary").append(["house edge", "9.99%"])
    book["Summary"].sheet_state = "hidden"
    book.save("c.xlsx")
    assert all("It is hidden." in problem for problem in faults("c.xlsx"))
    assert results("c.xlsx", allow_unread=True) == [("house_edge", True)]


def test_a_date_in_a_workbook_is_known_only_as_a_date(write):
    book = workbook("2.88%")
    book.active.append([])
    book.active.append(["Date", datetime.date(2026, 11, 12)])
    book.save("c.xlsx")
    assert verify_claims("c.xlsx").passed


def test_a_workbook_that_unpacks_too_large_or_is_damaged_is_refused(write):
    with zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/a.xml", bytes(51 * 2**20))
    assert "unpacks to more" in faults("big.xlsx")[0]
    assert "not a readable xlsx" in faults(write("cut.xlsx", b"PK\x03\x04cut"))[0]


LIST = "figure,claimed\nhouse edge,2.88%\n"


@pytest.mark.parametrize("name", ["8 decks", "tie-bonus", "Surrender", "Tie bet (6 decks)"])
def test_a_sheets_name_is_heeded(write, name):
    book = workbook("2.88%")
    book.active.title = name
    book.save("c.xlsx")
    assert not verify_claims("c.xlsx").passed


def test_a_cover_sheet_may_only_repeat_what_is_in_force(write):
    book = workbook("2.90%")
    book.create_sheet("Cover").append(["Decks", 8])
    book.save("c.xlsx")
    assert "not clear which figures" in faults("c.xlsx")[0]
    assert verify_claims("c.xlsx", decks=8).passed


def test_a_rules_file_among_the_claims_is_refused(write):
    cli("rules player-dealer --output house.toml")
    assert "--rules" in cli(f"verify house.toml {write('c.csv', LIST)}", code=2)


def test_a_number_format_cannot_hide_an_inexact_payout(write):
    workbook(10.4, layout="0", figure="tie payout")
    assert results("c.xlsx") == [("tie.payout", False)]


def test_claims_for_other_decks_cannot_stand_in_for_the_rule_cards_own(write):
    cli("rules standard --output card.toml")
    eight = write("c.csv", "decks,house edge\n8,2.90%\n")
    assert "card.toml is for 6 decks, but all the figures" in faults(eight, rules="card.toml")[0]
    assert verify_claims(eight, rules="card.toml", decks=8).passed
    both = write("d.csv", "decks,house edge,tie rtp\n6,2.88%,\n8,2.90%,82.17%\n")
    assert verify_claims(both, rules="card.toml").unclaimed == (("card.toml", "tie"),)


def test_approved_shoes_are_the_rules_own(write):
    cli("rules standard --set approved_decks=[6,8] --output card.toml")
    result = verify_claims(write("c.csv", "decks,house edge\n8,2.90%\n"), rules="card.toml")
    assert (result.passed, result.other_games) == (True, ())


def test_a_files_name_changes_nothing(write):
    text = "## Main bet\n\nThe house edge is 18.65%.\n"
    for name in ("c.md", "sheet after comments.md", "tie bet.md"):
        assert verify_claims(write(name, text)).status == "FAIL"
