"""HTML and Markdown."""

import base64
import hashlib

import pytest

from tests.reading.support import PICTURE, cell, doubts, parts, prose, refusal, tables
from warodds.reading.parts import HIDDEN, STRUCK, Grid, Kind, Paragraph, Place, Unreadable


def test_each_block_is_a_paragraph(write):
    page = """<?xml version="1.0"?><title>Lab</title><style>p {}</style><script>edge = 5</script>
        <h2>Tie<br>Bet</h2>Loose <b>te</b>xt<p>One,<br>wrapped<br>Two &amp; three
        <ul><li>Item<ul><li>Inner</ul>after</ul><dl><dt>Edge<dd>2.88%<dt>RTP:<dd>97%</dl>
        <pre>a = 1\nb = 2</pre><p hidden>Unseen</body></html>Late"""
    assert prose(write("p.html", page)) == [
        *("Lab", "Tie Bet", "Loose text", "One, wrapped", "Two & three", "Item", "Inner", "after"),
        *("Edge: 2.88%", "RTP: 97%", "a = 1", "b = 2", "UnseenLate"),
    ]
    title, heading, *_ = parts("p.html")
    assert title.kind is Kind.MARGIN
    assert heading == Paragraph(Place("p.html", spot="paragraph 2"), "Tie Bet", Kind.HEADING, 2)


def test_a_footnote_starts_its_own_line(write):
    text, note = parts(write("p.html", "<p>1&nbsp;000<sup>a</sup><br><sup>a</sup> six decks"))
    assert (text.text, text.marks, note.text, note.own_mark) == (
        "1\xa0000",
        ("a",),
        "six decks",
        "a",
    )


def test_a_tables_merges_are_filled_in(write):
    page = """<table><caption>Six decks</caption><tfoot><tr><td>Total</tfoot>
        <tr><th rowspan=2>Decks<th colspan=2>Tie<tr><th>Edge<th>RTP<tr><td>&nbsp;<td><p>a<p>b"""
    (grid,) = parts(write("p.html", page))
    assert tables("p.html") == [
        [["Decks", "Tie", "Tie"], ["Decks", "Edge", "RTP"], ["", "a\nb"], ["Total"]]
    ]
    assert [c.is_copy for c in grid.rows[0].cells.values()] == [False, False, True]
    assert (grid.name, str(grid.place_of(grid.rows[1], 2))) == ("Six decks", "p.html, table 1, C2")


@pytest.mark.parametrize("span", [0, 2, 9])
def test_a_merge_ends_with_its_group_of_rows(write, span):
    page = f"<table><thead><tr><th rowspan={span}>Bet<th>Edge<tbody><tr><td>Tie<td>18.65%</table>"
    assert tables(write("p.html", page)) == [[["Bet", "Edge"], ["Tie", "18.65%"]]]


def test_a_caption_keeps_its_doubt_and_its_marks_and_comes_before_its_table(write):
    row = "<tr><td>a<td>b</table>"
    page = f"""<table><caption><s>One</s></caption>{row}<table><caption>Two<sup>1</sup></caption>
        {row}<figure><table>{row}<figcaption>Three</figure>"""
    first, two, second, three, third = parts(write("p.html", page))
    assert [(g.name, g.doubt) for g in (first, second, third)] == [("One", STRUCK), *[("", "")] * 2]
    assert [(p.text, p.kind, p.marks) for p in (two, three)] == [
        ("Two", Kind.CAPTION, ("1",)),
        ("Three", Kind.CAPTION, ()),
    ]


def test_a_table_that_arranges_the_page_is_not_a_grid(write):
    write("p.html", "<table><tr><td>Title<td><table>stray<tr><td>a<td>b</table>Note</table>")
    assert (prose("p.html"), tables("p.html")) == (["Title", "stray", "Note"], [[["a", "b"]]])


@pytest.mark.parametrize(
    ("markup", "text", "marks"),
    [
        ("1.05<sup><a href=#n>[1]</a></sup>", "1.05", ("1",)),
        ("1.05<span class='x up'>2</span>", "1.05", ("2",)),
        ("2 &times; 10<sup>&minus;5</sup>", "2 × 10^-5", ()),
    ],
)
def test_raised_text_is_a_mark_or_an_exponent(write, markup, text, marks):
    page = f"<style>.up{{vertical-align:super}}</style><table><tr><td>a<td>{markup}</table>"
    found = cell(write("p.html", page), 0, 1)
    assert (found.text, found.marks) == (text, marks)


@pytest.mark.parametrize(
    ("element", "doubt"),
    [
        *((name, STRUCK) for name in ("del", "s", "strike")),
        ("b style='text-decoration: underline line-through'", STRUCK),
        ("b hidden", HIDDEN),
        ("b class=gone", HIDDEN),
        ("b style='DISPLAY : None'", HIDDEN),
        ("b style='color: red; visibility: hidden'", HIDDEN),
        ("b style='opacity: 0.0'", HIDDEN),
        ("b style='font-size: 0px'", HIDDEN),
        ("b style='color: transparent'", HIDDEN),
        ("b style='opacity: 0.5; font-size: 0.8em; background-color: transparent'", ""),
        ("b type=hidden", ""),
    ],
)
def test_one_hidden_or_struck_word_puts_its_whole_paragraph_or_cell_in_doubt(write, element, doubt):
    word = f"<{element}>not</{element.split()[0]}>"
    page = f"""<style>i, b.gone {{display:none}}</style><p>One<br>Two {word}</p>
        <table><tr><td>a<td>b {word}</table>"""
    assert doubts(write("p.html", page)) == {
        "One": doubt,
        "Two not": doubt,
        "a": "",
        "b not": doubt,
    }


@pytest.mark.parametrize(
    "opening",
    [
        "<div hidden><table><tr>",
        "<table><tbody hidden><tr>",
        "<table><tr hidden>",
        "<table><col hidden><tr>",
    ],
)
def test_cells_are_hidden_with_what_holds_them(write, opening):
    assert doubts(write("p.html", f"{opening}<td>a<td>b</table>")) == {"a": HIDDEN, "b": HIDDEN}


def test_comments_and_tooltips_follow_their_paragraph_or_table(write):
    page = """<!-- first --><!doctype html><html><p>Ed<!-- -->ge<!-- second --></p>
        <table><!-- third --><tr><td title="fourth">a<td>b<!-- fifth --></table>
        </html><!-- last -->"""
    found = parts(write("p.html", page))
    assert [getattr(part, "text", "table") for part in found] == [
        *("first", "Edge", "second", "table", "third", "fourth", "fifth", "last")
    ]
    assert found[2] == Paragraph(
        Place("p.html", spot="comment 2"), "second", Kind.COMMENT, doubt=HIDDEN
    )
    assert [doubts("p.html")[text] for text in ("Edge", "b", "fourth")] == ["", "", ""]


def test_what_is_not_text_is_named_with_its_words(write):
    page = """<style>td::after {content: "(8 decks)"} q::after {content: "\\201D"}</style>
        <p><svg><text>5%</text></svg><p><iframe></iframe><p><math><mn>1</mn></math>
        <p><select><option>Six<option>Eight</select><p style="background: url(a.png)">
        <table><tr><td>a<td><img alt="Pay table"></table>"""
    assert [(part.what, part.wording) for part in parts(write("p.html", page), Unreadable)] == [
        ("generated text", 'content: "(8 decks)"'),
        ("chart", "5%"),
        ("embedded object", ""),
        ("equation", "1"),
        ("form control", "Six Eight"),
        ("picture", ""),
        ("picture", "Pay table"),
    ]
    assert parts("p.html")[-1].place == Place("p.html", "table 1", "B1")


def test_a_picture_is_known_by_its_bytes_or_else_its_address(write):
    inline = f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}"
    text = f"![]({inline})\n\n![Results][scan]\n\n[scan]: results.png\n"
    embedded, linked = parts(write("p.md", text), Unreadable)
    assert (embedded.digest, embedded.image) == (hashlib.sha256(PICTURE).hexdigest(), PICTURE)
    assert (linked.digest, linked.image) == (hashlib.sha256(b"results.png").hexdigest(), b"")
    assert (linked.what, linked.wording) == ("picture", "Results")


def test_a_charts_digest_changes_with_its_lines(write):
    page = "".join(f'<p><svg><path d="M0 0L9 {y}"/></svg>{y}' for y in (1, 2, 1))
    first, other, same = (part.digest for part in parts(write("p.html", page), Unreadable))
    assert first == same != other


@pytest.mark.parametrize(
    ("named", "saved", "text"),
    [
        ('charset="windows-1251"', "cp1251", "Война"),
        ('http-equiv=Content-Type content="text/html; charset=Shift_JIS"', "shift_jis", "戦争"),
        ("charset=iso-8859-15", "iso-8859-15", "5 €"),
        ("charset=iso-8859-1", "cp1252", "5 €"),
        ("charset=iso-8859-1", "utf-8", "5 €"),
        ("charset=windows-1251", "utf-8-sig", "Война"),
        ("charset=windows-1251", "utf-16", "Война"),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_names(write, named, saved, text):
    assert prose(write("p.html", f"<meta {named}><p>{text}</p>".encode(saved))) == [text]


def test_a_page_in_an_unknown_encoding_is_refused(write):
    assert "save it as UTF-8" in refusal(write("p.html", "<meta charset=lost><p>2.88%"))


@pytest.mark.parametrize("depth", [150, 5000])
def test_deep_nesting_is_refused_rather_than_cut_off(write, depth):
    assert "nest" in refusal(write("p.html", "<div>" * depth + "5%"))
    assert "nest" in refusal(write("p.md", ">" * depth + " 5%"))


def test_markdown_loses_no_cell_or_footnote(write):
    text = (
        "## Tie bet\n\nIt costs\n\\$10[^cost].\n\n| Figure | Claimed |\n|---|--:|\n"
        "| **Edge** a\\|b | 18.65%[^1] | | *extra* |\n\n[^1]: Six decks.\n[^cost]: Or so.[^lost]\n"
    )
    assert tables(write("p.md", text)) == [[["Figure", "Claimed"], ["Edge a|b", "18.65%", "extra"]]]
    assert cell("p.md", 1, 1).marks == ("2",)
    assert [(p.text, p.kind, p.marks, p.own_mark) for p in parts("p.md", Paragraph)] == [
        ("Tie bet", Kind.HEADING, (), ""),
        ("It costs $10.", Kind.TEXT, ("1",), ""),
        ("Six decks.", Kind.NOTE, (), "2"),
        ("Or so.[^lost]", Kind.NOTE, (), "1"),
    ]


def test_what_markdown_hides_or_strikes_out_is_in_doubt(write):
    text = (
        "<!-- One deck -->\n\n[//]: # (Two <decks>)\n[//]: # (Three)\n\n~~Four~~ decks\n\n1. Six\n"
    )
    assert doubts(write("p.md", text)) == {
        "One deck": HIDDEN,
        "[//]: # (Two <decks>)": HIDDEN,
        "[//]: # (Three)": HIDDEN,
        "Four decks": STRUCK,
        "Six": "",
    }


@pytest.mark.parametrize("text", ["<table><tr><td>é<td>b</table>", "é | b\n--|--\n"])
@pytest.mark.parametrize("name", ["export.xls", "notes.txt"])
def test_a_page_is_known_by_its_content(write, name, text):
    assert tables(write(name, text.encode("utf-16"))) == [[["é", "b"]]]
    assert parts(name, Grid)[0].place == Place(name, "table 1")
