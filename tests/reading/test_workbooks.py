import datetime
import hashlib
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
import xlsxwriter

from tests.reading.support import PICTURE, cell, doubts, parts, refusal, repack, tables, unreadable
from warodds.reading.number_formats import shown
from warodds.reading.parts import HIDDEN, STRUCK, Grid, Kind, Paragraph, Unreadable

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
        ("0", '0.00 €;-0.00 €;"-" €', "0.00 €", ""),
        ("0", '0;-0;0" (push)"', "0 (push)", ""),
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
    assert (found.text, found.unrounded, found.doubt) == (text, unrounded, "")


@pytest.mark.parametrize(
    ("saved", "layout", "doubt"),
    [
        ("5000", "0,", "hides its precision"),
        ("0.5", "[<1]0.00%;0", "hides its precision"),
        ("0.5", ";;;", HIDDEN),
        ("-1", "0;;0", HIDDEN),
        ("0", "0;-0;;@", HIDDEN),
        ("1e15", "0", "only 15 digits"),
        ("0.417", "h:mm", "saved as a time"),
        ("1.04", "[h]:mm", "saved as a time"),
        ("46000", "d-mmm", "saved as a date"),
    ],
)
def test_a_number_that_cannot_be_shown_says_why(saved, layout, doubt):
    assert doubt in shown(saved, layout).doubt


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
    assert str(grid.place_of(grid.rows[1], 1)) == 'c.xlsx, sheet "Main", B4'
    assert grid.is_sheet


def test_the_built_in_accounting_format_is_read(book):
    book.sheet.write_row("A2", [1234.5, -2, 0, "Tie"], book.add_format({"num_format": 44}))
    book.close()
    assert tables("c.xlsx")[0][1] == ["$1,234.50", "$(2.00)", "$0.00", "Tie"]
    assert set(doubts("c.xlsx").values()) == {""}


@pytest.mark.parametrize(
    ("value", "style", "text", "doubt"),
    [
        (8, {"font_strikeout": True}, "8", STRUCK),
        ("Tie", {"font_strikeout": True}, "Tie", STRUCK),
        (8, {"num_format": ";;;"}, "8", HIDDEN),
        ("Tie", {"num_format": ";;;"}, "Tie", HIDDEN),
        ("Tie", {"num_format": ";;;General"}, "Tie", ""),
        ("Tie", {"num_format": ";;"}, "Tie", ""),
        (0, {"num_format": '0;-0;"Push"'}, "0 Push", HIDDEN),
        ("Tie", {"num_format": ';;;"Main"'}, "Tie Main", HIDDEN),
        ("Tie", {"num_format": '@" (8 decks)"'}, "Tie (8 decks)", ""),
    ],
)
def test_a_style_may_strike_hide_or_add_to_a_value(book, value, style, text, doubt):
    book.sheet.write("A2", value, book.add_format(style))
    book.close()
    assert doubts("c.xlsx") == {"Figure": "", "Claimed": "", text: doubt}


def test_one_struck_word_puts_its_cell_in_doubt(book):
    book.sheet.write_rich_string("A2", "Six ", book.add_format({"font_strikeout": True}), "decks")
    book.close()
    assert doubts("c.xlsx")["Six decks"] == STRUCK


@pytest.mark.parametrize(
    ("style", "is_in_doubt"),
    [({"font_strikeout": True}, True), ({"num_format": ";;;"}, True), ({"bold": True}, False)],
)
def test_a_conditional_format_that_could_change_the_reading_is_a_doubt(book, style, is_in_doubt):
    book.sheet.write_column("B2", ["a", "b", "c"])
    rule = {"type": "formula", "criteria": "=TRUE", "format": book.add_format(style)}
    book.sheet.conditional_format("B2:B3", rule)
    book.close()
    found = [text for text, doubt in doubts("c.xlsx").items() if doubt]
    assert found == (["a", "b"] if is_in_doubt else [])


def test_cells_that_a_spreadsheet_has_changed_are_named(write):
    book = openpyxl.Workbook()
    book.active.append(["=1/35", datetime.time(10, 1), "#DIV/0!", True])
    book.save("c.xlsx")
    formula, time, error, truth = parts("c.xlsx")[0].rows[0].cells.values()
    assert "The formula has no saved value" in formula.doubt
    assert (time.text, "saved as a time" in time.doubt) == ("10:01:00", True)
    assert "#DIV/0!" in error.doubt
    assert truth.text == "True"


def test_a_writers_stand_in_is_not_a_formulas_value(book):
    book.sheet.write_formula("A2", "=1/35")
    book.sheet.write_formula("B2", "=1/4", None, 0.25)
    book.close()
    assert "no saved value" in cell("c.xlsx", 1, 0).doubt
    assert cell("c.xlsx", 1, 1).text == "0.25"
    repack("c.xlsx", b' fullCalcOnLoad="1"', b"")
    assert cell("c.xlsx", 1, 0).text == "0"


def test_what_is_hidden_is_read_and_flagged(book):
    book.sheet.write_row("A2", ["a", "b"])
    book.sheet.set_row(1, None, None, {"hidden": True})
    book.sheet.set_column("B:B", None, None, {"hidden": True})
    old = book.add_worksheet("Old")
    old.hide()
    old.write("A1", "c")
    old.write_comment("A1", "d")
    book.close()
    assert doubts("c.xlsx") == {"Figure": "", **dict.fromkeys(["Claimed", *"abcd"], HIDDEN)}
    assert [grid.doubt for grid in parts("c.xlsx", Grid)] == ["", HIDDEN]


def test_a_merge_is_filled_in_and_what_it_covers_is_in_doubt(book):
    book.sheet.merge_range("A2:B3", "Tie")
    book.sheet.merge_range("A4:B4", "")
    book.sheet.write_column("B3", ["5%", "6%"])
    book.close()
    (grid,) = parts("c.xlsx")
    assert tables("c.xlsx")[0][1:] == [["Tie", "Tie"], ["Tie", "5%"], ["", "6%"]]
    assert [c.is_copy for row in grid.rows[1:] for c in row.cells.values()] == [0, 1, 1, 0, 0]
    assert [text for text, doubt in doubts("c.xlsx").items() if doubt] == ["5%", "6%"]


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
    book.sheet.write_url("C1", "internal:Main!A1", string="top", tip="One deck")
    book.sheet.data_validation(
        "A1", {"validate": "any", "input_title": "Two", "input_message": "decks"}
    )
    book.close()
    assert [(p.place.spot, p.text, p.kind) for p in parts("c.xlsx", Paragraph)] == [
        ("print header", "R&D lab", Kind.MARGIN),
        ("print header", "8 decks", Kind.MARGIN),
        ("comment on B1", "Eight decks", Kind.COMMENT),
        ("comment on A1", "Two decks", Kind.COMMENT),
        ("comment on C1", "One deck", Kind.COMMENT),
    ]
    repack("c.xlsx", b"oddHeader", b"firstHeader")
    assert doubts("c.xlsx")["8 decks"] == HIDDEN


def test_drawings_are_unreadable_rather_than_absent(book, write):
    charts = [book.add_chart({"type": "bar"}) for _ in range(2)]
    for chart, title in zip(charts, ("Edge", "RTP"), strict=True):
        chart.add_series({"values": "=Main!C1:C2", "name": "Tie"})
        chart.set_title({"name": title})
    book.sheet.write_column("C1", [0.1, 0.2])
    book.sheet.insert_chart("D1", charts[0])
    book.sheet.insert_image("D20", write("p.png", PICTURE), {"description": "Logo"})
    book.sheet.insert_textbox("D30", "Edge 5%\n" * 40)
    book.sheet.set_header("&C&G", {"image_center": "p.png"})
    book.add_chartsheet("Plot").set_chart(charts[1])
    book.close()
    found = parts("c.xlsx", Unreadable)
    assert [(*p.place[1:], p.what, p.wording) for p in found] == [
        ('sheet "Main"', "D20", "picture", "Logo"),
        ('sheet "Main"', "D1", "chart", "Edge Tie"),
        ('sheet "Main"', "D30", "text box", " ".join(["Edge 5%"] * 40)),
        ('sheet "Main"', "", "picture", ""),
        ('sheet "Plot"', "", "chart", "RTP Tie"),
    ]
    assert (found[0].digest, found[0].image) == (hashlib.sha256(PICTURE).hexdigest(), PICTURE)
    repack("c.xlsx", b"<c:v>0.2<", b"<c:v>0.3<")
    assert parts("c.xlsx", Unreadable)[1].digest != found[1].digest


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


def test_a_negative_number_whose_format_hides_its_sign_is_in_doubt():
    assert "hides the sign" in shown("-0.0288", "0.00%;0.00%").doubt
