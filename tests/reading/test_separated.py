import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.support import cell, parts, refusal, tables, texts
from warodds.reading.parts import Cell, Place
from warodds.reading.separated import read_separated

ROWS = [["Wager", "Figure", "Claimed"], ["main", "house edge", "2.88%"], ["tie", "RTP", "81.35%"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_list_reads_the_same_however_it_was_saved(write, encoding, separator, line_end):
    rows = [["Café figures"], ["", ""], *ROWS, [""]]
    text = line_end.join(separator.join(f" {cell} " for cell in row) for row in rows)
    (grid,) = parts(write("c.csv", text.encode(encoding)))
    assert texts(grid) == [["Café figures"], *ROWS]
    assert (grid.separator, [row.number for row in grid.rows]) == (separator, [1, 3, 4, 5])
    assert str(grid.place_of(grid.rows[2])) == "c.csv, row 4"
    assert grid.place_of(grid.rows[2], 1) == Place("c.csv", spot="B4")


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Decks;Edge (%);RTP\n2;2,24;74,76 %\n8;2,34;82,17 %\n", ["8", "2,34", "82,17 %"]),
        (
            "War, six decks, draft\n\nFigure;Claimed\nRTP;96,30% - 97,67%\n",
            ["RTP", "96,30% - 97,67%"],
        ),
        ("sep=:\na,b:c\n", ["a,b", "c"]),
        ('figure,claimed\nedge,="2.90%"\n', ["edge", "2.90%"]),
        ('figure,claimed\n"a, b" , "c"  \n', ["a, b", "c"]),
        ('figure,claimed\n"\nedge",", or so"\n', ["edge", ", or so"]),
        ('figure\tnote\nedge\t"Final" copy\n', ["edge", '"Final" copy']),
        ('figure\tnote\n"a\nb"\t"say ""so"""\n', ["a\nb", 'say "so"']),
        ('figure\tnote\nedge\t"open\nrtp\tshut"\n', ["rtp", 'shut"']),
        ("only one column\nof text\n", ["of text"]),
    ],
)
def test_cells_are_split_as_they_were_meant(write, text, last):
    assert tables(write("c.csv", text))[0][-1] == last


@pytest.mark.parametrize("separator", ",;\t|")
@given(st.lists(st.lists(st.sampled_from(['"', "RTP", "5%"]), min_size=3, max_size=3), min_size=1))
def test_ditto_marks_never_join_rows(separator, rows):
    text = "\n".join(separator.join(row) for row in rows)
    assert texts(read_separated("c", f"sep={separator}\n{text}")) == rows


@given(st.lists(st.lists(st.from_regex(r'[a"]([a,;" \n]{0,4}a)?', fullmatch=True), min_size=1)))
def test_what_the_csv_module_writes_is_read_back(rows):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([["sep=,"], *rows])
    assert texts(read_separated("c", text.getvalue())) == rows


@pytest.mark.parametrize(
    ("typed", "text", "marks"),
    [("1.05¹", "1.05", ("1",)), ("2 × 10⁻⁵", "2 × 10^-5", ()), ("σ²", "σ^2", ())],
)
def test_a_raised_digit_never_joins_its_number(write, typed, text, marks):
    found = cell(write("c.csv", f"a,{typed}\n"), 0, 1)
    assert (found.text, found.marks) == (text, marks)


def test_a_raised_digit_at_the_start_is_a_footnotes_own_mark(write):
    write("c.csv", "¹ Six decks²,³\n")
    assert cell("c.csv", 0, 0) == Cell("Six decks", marks=("2",), own_mark="1")
    assert cell("c.csv", 0, 1) == Cell("3", "It is only a raised mark.")


def test_an_open_quote_is_refused(write):
    assert "check its quotes" in refusal(write("c.csv", 'a,b,c\nx,1,"open\nrtp,50%,\n'))


def test_an_empty_file_is_an_empty_grid(write):
    assert tables(write("c.csv", "")) == [[]]
