import datetime
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
import xlsxwriter

from tests.reading.support import PICTURE, cell, parts, prose, refusal, repack, tables, unreadable
from warodds.reading.number_formats import shown
from warodds.reading.parts import Grid, Paragraph, Unreadable

ACCOUNTING = '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("saved", "layout", "text", "unrounded"),
    [
        ("0.029", "0.0%", "2.9%", ""),
        ("2.9000000000000001E-2", "0.00%", "2.90%", ""),
        ("0.029", "General", "0.029", ""),
        ("0.02877133762259283", "General", "0.0287713376226", "0.0287713376225928"),
        ("0.02875", "0.00%", "2.88%", "0.02875"),
        ("2.88", '0.00"%"', "2.88%", ""),
        ("2.88", r"0.00\ \%", "2.88 %", ""),
        ("0.0288", "0.00E+00", "2.88e-2", ""),
        ("0.029", "0.0##%", "2.9%", ""),
        ("-0.0288", "0.00%;[Red]0.00%", "-2.88%", ""),
        ("-0.0288", "+0.00%;-0.00%", "-2.88%", ""),
        ("-0.0288", r"0.00%_);\(0.00%\)", "(2.88%)", ""),
        ("-2", '0" (net)"', "-2 (net)", ""),
        ("-2", "(0)", "-(2)", ""),
        ("-1234.5", ACCOUNTING, "$(1,234.50)", ""),
        ("0", ACCOUNTING, "$0.00", ""),
        ("5", "[$£-809]#,##0.00", "£5.00", ""),
        ("10.4", '0" to 1"', "10 to 1", "10.4"),
        ("13.5217", '"1 in "0.0', "1 in 13.5", "13.5217"),
        ("4303653120", "#,##0", "4,303,653,120", ""),
        ("4303653120", r"#\ ###\ ###\ ##0", "4 303 653 120", ""),
        ("3588", "# ### ##0", "3 588", ""),
        ("0.463023", "0.000 000", "0.463 023", ""),
        ("0.07395498392282958", "# ???/???", "23/311", ""),
        ("0.07395498392282958", "??/??", "2/27", "0.0739549839228296"),
        ("1.5", r"#\ ?/?", "1 1/2", ""),
        ("-0.5", "?/8", "-4/8", ""),
        ("10", "# ?/?", "10", ""),
        ("1200", "@", "1200", ""),
    ],
)
def test_a_number_is_read_as_its_format_shows_it(saved, layout, text, unrounded):
    found = shown(saved, layout)
    assert (found.text, found.unrounded, found.problem) == (text, unrounded, "")


@pytest.mark.parametrize(
    ("saved", "layout", "problem"),
    [
        ("5000", "0,", "hides its precision"),
        ("0.5", "[<1]0.00%;0", "hides its precision"),
        ("0.5", ";;;", "hides its precision"),
        ("1e15", "0", "only 15 digits"),
        ("0.417", "h:mm", "turned into a time"),
        ("1.04", "[h]:mm", "turned into a time"),
        ("46000", "d-mmm", "turned into a date"),
    ],
)
def test_a_number_that_cannot_be_shown_says_why(saved, layout, problem):
    assert problem in shown(saved, layout).problem


@pytest.fixture
def book(write):
    book = xlsxwriter.Workbook("c.xlsx")
    book.sheet = book.add_worksheet("Main")
    book.sheet.write_row("A1", ["Figure", "Claimed"])
    return book


def test_places_name_the_sheet_and_cell(book):
    book.sheet.write("B4", 0.0288, book.add_format({"num_format": 10}))
    book.close()
    (grid,) = parts("c.xlsx")
    assert (grid.name, grid.rows[1].cells[1].text) == ("Main", "2.88%")
    assert grid.place_of(grid.rows[1], 1) == 'c.xlsx, sheet "Main", B4'


def test_cells_that_a_spreadsheet_has_changed_are_named(write):
    book = openpyxl.Workbook()
    book.active.append(["=1/35", datetime.time(10, 1), "#DIV/0!", True])
    book.save("c.xlsx")
    formula, time, error, truth = parts("c.xlsx")[0].rows[0].cells.values()
    assert "its formula has no saved value" in formula.problem
    assert (time.text, "turned into a time" in time.problem) == ("10:01:00", True)
    assert "#DIV/0!" in error.problem
    assert truth.text == "True"


def test_a_writers_stand_in_is_not_a_formulas_value(book):
    book.sheet.write_formula("A2", "=1/35")
    book.sheet.write_formula("B2", "=1/4", None, 0.25)
    book.close()
    assert "no saved value" in cell("c.xlsx", 1, 0).problem
    assert cell("c.xlsx", 1, 1).text == "0.25"
    repack("c.xlsx", b' fullCalcOnLoad="1"', b"")
    assert cell("c.xlsx", 1, 0).text == "0"


def test_what_is_hidden_is_read_and_flagged(book):
    book.sheet.write_row("A2", ["a", "b"])
    book.sheet.set_row(1, None, None, {"hidden": True})
    book.sheet.set_column("B:B", None, None, {"hidden": True})
    book.add_worksheet("Old").hide()
    book.close()
    main, old = parts("c.xlsx")
    assert [c.hidden for row in main.rows for c in row.cells.values()] == [False, True, True, True]
    assert (main.hidden, old.hidden) == (False, True)


def test_a_merge_is_filled_in_and_what_it_covers_is_named(book):
    book.sheet.merge_range("A2:B3", "Tie")
    book.sheet.write("B3", "5%")
    book.close()
    grid, covered = parts("c.xlsx")
    assert tables("c.xlsx")[0][1:] == [["Tie", "Tie"], ["Tie", "Tie"]]
    assert [c.is_copy for row in grid.rows[1:] for c in row.cells.values()] == [0, 1, 1, 1]
    assert covered.place.endswith("B3")


@pytest.mark.parametrize(
    ("base", "raised", "text", "marks"),
    [
        ("1.05", "1", "1.05", ("1",)),
        ("10 to 1", "a, b", "10 to 1", ("a", "b")),
        ("Edge (%)", "(2)", "Edge (%)", ("2",)),
        ("3.6 x 10", "−5", "3.6 x 10^-5", ()),
        ("10", "9", "10^9", ()),
        ("1.10", "2", "1.10", ("2",)),
        ("(1/13)", "2", "(1/13)^2", ()),
        ("3", "rd", "3rd", ()),
        ("2.88%", "8 decks", "2.88% 8 decks", ()),
        ("Edge", "*", "Edge", ("*",)),
    ],
)
def test_a_superscript_is_a_mark_or_an_exponent(book, base, raised, text, marks):
    book.sheet.write_rich_string("A2", base, book.add_format({"font_script": 1}), raised)
    book.close()
    found = cell("c.xlsx", 1, 0)
    assert (found.text, found.marks) == (text, marks)


def test_an_escaped_line_break_is_a_line_break(book):
    book.sheet.write("A2", "Edge\r\nof")
    book.close()
    assert cell("c.xlsx", 1, 0).text == "Edge\nof"


def test_comments_and_print_headers_are_paragraphs(book):
    book.sheet.write_comment("B1", "Eight\ndecks")
    book.sheet.set_header('&L&"Arial,Bold"&12R&&D lab&C8 decks&R&P')
    book.close()
    assert prose("c.xlsx") == ["R&D lab", "8 decks", "Eight decks"]
    assert [p.is_margin for p in parts("c.xlsx", Paragraph)] == [True, True, False]


def test_drawings_are_unreadable_rather_than_absent(book, write):
    charts = [book.add_chart({"type": "bar"}) for _ in range(2)]
    for chart in charts:
        chart.add_series({"values": "=Main!A1:B1"})
    book.sheet.insert_chart("D1", charts[0])
    book.sheet.insert_image("D20", write("p.png", PICTURE))
    book.sheet.insert_textbox("D30", "Edge 5%")
    book.add_chartsheet().set_chart(charts[1])
    book.close()
    assert sorted(unreadable("c.xlsx")) == ["chart", "chart", "picture", "text box"]
    box = parts("c.xlsx", Unreadable)[2]
    assert (box.place, "Edge 5%" in box.problem) == ('c.xlsx, sheet "Main", D30', True)


def test_a_missing_sheet_is_named_in_every_thread_without_a_warning(book):
    book.add_worksheet("Tie")
    book.close()
    repack("c.xlsx", b"worksheets/sheet2.xml", b"worksheets/lost.xml")
    with warnings.catch_warnings(action="error"), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(unreadable, ["c.xlsx"] * 8)) == [["sheet"]] * 8


def test_strict_open_xml_is_read(book):
    book.close()
    repack(
        "c.xlsx",
        b"schemas.openxmlformats.org/spreadsheetml/2006",
        b"purl.oclc.org/ooxml/spreadsheetml",
    )
    repack(
        "c.xlsx",
        b"schemas.openxmlformats.org/officeDocument/2006",
        b"purl.oclc.org/ooxml/officeDocument",
    )
    assert tables("c.xlsx") == [[["Figure", "Claimed"]]]


def test_a_link_over_a_whole_column_makes_no_cells(book):
    book.sheet.write_url("C1", "internal:Main!A1", string="top")
    book.close()
    repack("c.xlsx", b'hyperlink ref="C1"', b'hyperlink ref="C1:C1048576"')
    assert len(parts("c.xlsx", Grid)[0].rows) == 1


def test_a_workbook_that_unpacks_too_large_or_is_damaged_is_refused(write):
    with zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/a.xml", bytes(51 * 2**20))
    assert "unpacks to more" in refusal("big.xlsx")
    assert "not a readable xlsx" in refusal(write("cut.xlsx", b"PK\x03\x04cut"))
