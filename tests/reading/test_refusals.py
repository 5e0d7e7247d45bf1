import sys

import openpyxl
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.reading.support import PICTURE, parts, refusal, repack, tables

OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (OLD_OFFICE, "old or encrypted workbook: save it as a plain .xlsx"),
        (OLD_OFFICE + "WordDocument".encode("utf-16-le"), "save it as .docx"),
        (b"PK\x03\x04mimetypeapplication/vnd.oasis.opendocument.spreadsheet", "save it as .xlsx"),
        (b"PK\x03\x04mimetypeapplication/vnd.oasis.opendocument.text", "save it as .docx"),
        (b"{\\rtf1 2.88%}", "Rich Text"),
        (PICTURE, "a picture"),
    ],
    ids=["xls", "doc", "ods", "odt", "rtf", "png"],
)
def test_other_formats_are_refused_with_their_own_advice(write, data, advice):
    assert advice in refusal(write("c.csv", data))


def test_a_missing_extra_is_named(write, monkeypatch):
    monkeypatch.delitem(sys.modules, "warodds.reading.html", raising=False)
    monkeypatch.setitem(sys.modules, "lxml", None)
    assert "warodds[documents]" in refusal(write("p.html", "<p>2.88%"))


@pytest.mark.parametrize(
    ("name", "piece", "times", "limit"),
    [
        ("c.csv", "x\n", 100_005, "100,000 rows"),
        ("c.csv", "x,", 501, "500 columns"),
        ("c.csv", "1," * 400 + "\n", 5_001, "1,500,000 cells"),
        ("c.csv", "1", 100_000, "32,767 characters"),
        ("c.csv", "1", 200_000, "32,767 characters"),
        ("c.csv", "1", 21 * 2**20, "bytes for text"),
        ("c.md", "1", 100_000, "32,767 characters"),
        ("c.html", "<table><tr><td>a<td colspan=501>b</table>", 1, "500 columns"),
        ("c.html", "<table><tr><td>a<td colspan=400>b</table>", 501, "merges more"),
    ],
    ids=range(9),
)
def test_text_beyond_a_limit_is_refused(write, name, piece, times, limit):
    assert limit in refusal(write(name, piece * times))


def test_a_full_load_of_rows_and_any_number_of_empty_cells_are_read(write):
    assert len(parts(write("c.csv", "figure,claimed\n" + "a,1\n" * 100_000))[0].rows) == 100_001
    assert tables(write("d.csv", "a,1" + "," * 2_000)) == [[["a", "1"]]]


@pytest.mark.parametrize(
    ("old", "new", "limit"),
    [
        (b'r="A1"', b'r="SG1"', "500 columns"),
        (b"<v>7<", b"<v>" + b"7" * 100_000 + b"<", "32,767 characters"),
        (
            b"</sheetData>",
            b'</sheetData><mergeCells><mergeCell ref="A1:Z99999"/></mergeCells>',
            "merges",
        ),
    ],
    ids=range(3),
)
def test_a_workbook_beyond_a_limit_is_refused(write, old, new, limit):
    book = openpyxl.Workbook()
    book.active["A1"] = 7
    book.save("c.xlsx")
    repack("c.xlsx", old, new)
    assert limit in refusal("c.xlsx")


def test_too_many_pages_are_refused(write):
    canvas = Canvas("r.pdf")
    for _ in range(1_001):
        canvas.showPage()
    canvas.save()
    assert "1,000 pages" in refusal("r.pdf")
