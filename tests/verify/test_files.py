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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_list_reads_the_same_however_it_was_saved(write, encoding, separator, line_end):
    rows = [["Caf\u00e9 figures"], ["", ""], *([*row, "remark"] for row in ROWS), [""]]
    text = line_end.join(separator.join(f" {cell.upper()} " for cell in row) for row in rows)
    assert results(write("c.csv", text.encode(encoding))) == [
        ("house_edge", True),
        ("tie.rtp", False),
    ]


def test_what_is_passed_over_is_listed(write):
    notes = verify_claims(
        write("c.csv", "For approval\nfigure,claimed,page\nvariance,1.10,p4\nSigned\n")
    ).notes
    assert [note.split(": ", 1)[1] for note in notes] == [
        'not a claim: "For approval".',
        'ignored columns: "page".',
        'not a claim: "Signed".',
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
        ("figure,claimed\nhouse edge,2,88%\n", 'B2: "2,88%" spills'),
        ("figure,claimed,note\ntie house edge (%),19,65\n", 'B2: "19,65" spills'),
        ("figure,claimed\nvariance,1.10\nhouse edge,\n", "row 3"),
        ("decks,house edge,hous egde\n6,2.88%,9.9%\n", "unknown figure"),
        ('figure,claimed,note\nvariance,1.10,"open\nrtp,50%,\n', "check its quotes"),
        ("figure,claimed\n", "no claims were found"),
        ("", "no claims were found"),
        ("x\n" * 100_005, "100,000 rows"),
    ],
    ids=range(8),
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
    workbook("=1/35", datetime.time(10, 1), "#DIV/0!")
    formula, time, error = faults("c.xlsx")
    assert "B2: its formula has no saved value" in formula
    assert "B3: it was turned into a time" in time
    assert "#DIV/0!" in error


def test_merged_cells_apply_throughout_and_hidden_sheets_are_read_and_listed(write):
    book = workbook("2.88%")
    sheet = book.create_sheet("Old")
    for row in (
        ["Title"],
        ["bet", "figure", "claimed"],
        ["tie", "rtp", "81.35%"],
        [None, "house edge", "2.88%"],
    ):
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("A3:A4")
    sheet.sheet_state = "hidden"
    book.save("c.xlsx")
    assert results("c.xlsx") == [("house_edge", True), ("tie.rtp", True), ("tie.house_edge", False)]
    assert "hidden" in verify_claims("c.xlsx").notes[0]


def test_a_workbook_that_unpacks_too_large_or_is_damaged_is_refused(write):
    with zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/a.xml", bytes(51 * 2**20))
    assert "unpacks to more" in faults("big.xlsx")[0]
    assert "not a readable xlsx" in faults(write("cut.xlsx", b"PK\x03\x04cut"))[0]


LIST = "figure,claimed\nhouse edge,2.88%\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Casino War - 8 decks\n{LIST}",
        f"Eight-deck shoe\n{LIST}",
        f"Game: tie-bonus\n{LIST}",
        f"Casino War - Tie Bonus\n{LIST}",
        f"Decks,6,Strategy,surrender\n{LIST}",
        f"Number of decks:,8,(shuffled each round)\n{LIST}",
        f"Tie bet paytable\nCasino War\n{LIST}",
        f"Tie side bet (pays 10:1)\n{LIST}",
        f"{LIST}Decks: 8\n",
        "figure,claimed\n8 decks\nhouse edge,2.88%\n",
        "figure,claimed\nhouse edge (8 decks),2.88%\n",
        "figure,claimed,Decks in shoe\nhouse edge,2.88%,8\n",
        "figure,claimed,Tie strategy\nhouse edge,2.88%,surrender\n",
        "figure,claimed,base\nRTP,97.32%,per initial bet\n",
        "figure,claimed\nInitial bet RTP,97.32%\n",
        "bet,figure,claimed,pays\ntie,house edge,18.65%,11 to 1\n",
        ",Main bet,Tie bet\nDecks,House edge,House edge\n6,2.88%,2.88%\n",
        "Figure,Main,Tie\nHouse edge,2.88%,2.88%\n",
        f"Tie,11 to 1\n{LIST}",
        f"{LIST}variance;9.9\n",
        "figure,claimed,value\nvariance,1.10,5\n",
    ],
)
def test_whatever_a_file_says_of_its_game_is_heeded(write, text):
    assert not verify_claims(write("c.csv", text)).passed


@pytest.mark.parametrize("name", ["8 decks", "tie-bonus", "Surrender", "Tie bet (6 decks)"])
def test_a_sheets_name_is_heeded(write, name):
    book = workbook("2.88%")
    book.active.title = name
    book.save("c.xlsx")
    assert not verify_claims("c.xlsx").passed


def test_a_cover_sheets_settings_apply_to_the_workbook(write):
    book = workbook("2.90%")
    book.create_sheet("Cover").append(["Decks", 8])
    book.save("c.xlsx")
    assert verify_claims("c.xlsx").passed


@pytest.mark.parametrize(
    "text",
    [
        f"Version 1.2, RTP certification\nRules: as per rule card\nBet,$5 - $500\n{LIST}",
        f"Commission,1.75%\n{LIST}",
        "Casino War 1-8 decks\nFigure,Single deck,8 decks\nHouse edge,2.42%*,2.90%\n",
        "Wager,Figure,Figure,Claimed\nWar,RTP per unit wagered,RTP per unit wagered,97.32%\n",
    ],
)
def test_ordinary_titles_and_layouts_pass(write, text):
    assert verify_claims(write("c.csv", text)).passed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"6 or 8 decks\n{LIST}", "not a number of decks"),
        (f"Commission,1.5%\n{LIST}", "commission of 1.5%"),
        ("Decks,House edge,Standard Devation\n6,2.88%,9.99\n", "standard_deviation"),
    ],
)
def test_a_game_or_claim_in_doubt_is_refused(write, text, message):
    assert message in faults(write("c.csv", text))[0]


def test_a_rules_file_among_the_claims_is_refused(write):
    cli("rules player-dealer --output house.toml")
    assert "--rules" in cli(f"verify house.toml {write('c.csv', LIST)}", code=2)


def test_a_number_format_cannot_hide_an_inexact_payout(write):
    workbook(10.4, layout="0", figure="tie payout")
    assert results("c.xlsx") == [("tie.payout", False)]


@pytest.mark.parametrize(
    "rule",
    [
        "Surrender,Not allowed",
        "Surrender: lose half",
        "Tie bonus,No",
        "No tie bonus",
        "Tie bet,Optional",
        "Minimum RTP,75%",
    ],
)
def test_a_line_of_the_rules_is_not_taken_as_a_title(write, rule):
    assert verify_claims(write("c.csv", f"{rule}\n{LIST}")).passed


def test_qualified_wagers_and_a_signature(write):
    rows = [
        "Wager,Figure,Claimed",
        "Main bet (surrender),House edge,3.70%",
        "Tie Wager (optional),RTP,81.35%",
        "",
        "Reviewed by,the lab,2026-11-03",
    ]
    result = verify_claims(write("c.csv", "\n".join(rows)))
    assert (result.passed, len(result.verdicts), len(result.notes)) == (True, 2, 1)


def test_a_row_set_apart_is_still_a_claim(write):
    assert "unknown figure" in faults(write("c.csv", f"{LIST}\nluck,5\n"))[0]


def test_claims_for_other_decks_cannot_stand_in_for_the_rule_cards_own(write):
    cli("rules standard --output card.toml")
    eight = write("c.csv", "decks,house edge\n8,2.90%\n")
    assert "card.toml is for 6 decks, but all the claims" in faults(eight, rules="card.toml")[0]
    assert verify_claims(eight, rules="card.toml", decks=8).passed
    both = write("d.csv", "decks,house edge,tie rtp\n6,2.88%,\n8,2.90%,82.17%\n")
    assert verify_claims(both, rules="card.toml").unclaimed == (("card.toml", "tie"),)
