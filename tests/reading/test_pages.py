"""HTML and Markdown."""

import pytest

from tests.reading.support import cell, parts, prose, refusal, tables, unreadable
from warodds.reading.parts import Grid, Paragraph, Unreadable


def test_each_block_is_a_paragraph(write):
    page = """<title>Lab</title><style>p {}</style><script>edge = 5</script><!-- draft -->
        <h2>Tie<br>Bet</h2>Loose <b>te</b>xt<p>One,<br>wrapped<br>Two &amp; three
        <ul><li>Item<ul><li>Inner</ul>after</ul><dl><dt>Edge<dd>2.88%<dt>RTP:<dd>97%</dl>
        <pre>a = 1\nb = 2</pre><p hidden>Unseen</body></html>Late"""
    assert prose(write("p.html", page)) == [
        *("Lab", "Tie Bet", "Loose text", "One, wrapped", "Two & three", "Item", "Inner", "after"),
        *("Edge: 2.88%", "RTP: 97%", "a = 1", "b = 2", "UnseenLate"),
    ]
    title, heading, *_ = parts("p.html")
    assert (title.is_margin, heading.level, heading.place) == (True, 2, "p.html, paragraph 2")


def test_a_tables_merges_are_filled_in(write):
    page = """<table><caption>Six decks</caption><tfoot><tr><td>Total</tfoot>
        <tr><th rowspan=2>Decks<th colspan=2>Tie<tr><th>Edge<th>RTP<tr><td>&nbsp;<td><p>a<p>b"""
    (grid,) = parts(write("p.html", page))
    assert tables("p.html") == [
        [["Decks", "Tie", "Tie"], ["Decks", "Edge", "RTP"], ["", "a\nb"], ["Total"]]
    ]
    assert [c.is_copy for c in grid.rows[0].cells.values()] == [False, False, True]
    assert (grid.name, grid.place_of(grid.rows[1], 2)) == ("Six decks", "p.html, table 1, C2")


def test_a_table_that_arranges_the_page_is_not_a_grid(write):
    write("p.html", "<table><tr><td>Title<td><table>stray<tr><td>a<td>b</table>Note</table>")
    assert (prose("p.html"), tables("p.html")) == (["Title", "stray", "Note"], [[["a", "b"]]])


@pytest.mark.parametrize(
    ("markup", "text", "marks", "hidden"),
    [
        ("<td>1.05<sup><a href=#n>[1]</a></sup>", "1.05", ("1",), False),
        ("<td>1.05<span class='x up'>2</span>", "1.05", ("2",), False),
        ("<td>2 &times; 10<sup>&minus;5</sup>", "2 × 10^-5", (), False),
        ("<td style='display: none'>5%", "5%", (), True),
        ("<td><span class=gone>5%</span>", "5%", (), True),
    ],
)
def test_a_cells_styles_are_heeded(write, markup, text, marks, hidden):
    styles = "<style>.up{vertical-align:super} p, span.gone {display:none}</style>"
    found = cell(write("p.html", f"{styles}<table><tr><td>a{markup}</table>"), 0, 1)
    assert (found.text, found.marks, found.hidden) == (text, marks, hidden)


def test_what_is_not_text_is_named(write):
    page = """<p><svg><text>5%</text></svg><p><iframe></iframe><p><math><mn>1</mn></math>
        <p><del>2.9%</del><table><tr><td>a<td><img alt="Pay table"></table>"""
    kinds = ["chart", "embedded object", "equation", "struck-out text", "picture"]
    assert unreadable(write("p.html", page)) == kinds
    picture = parts("p.html", Unreadable)[-1]
    assert (picture.place, "Pay table" in picture.problem) == ("p.html, table 1, B1", True)


@pytest.mark.parametrize("depth", [150, 5000])
def test_deep_nesting_is_refused_rather_than_cut_off(write, depth):
    assert "nest" in refusal(write("p.html", "<div>" * depth + "5%"))
    assert "nest" in refusal(write("p.md", ">" * depth + " 5%"))


def test_markdown_loses_no_cell_footnote_or_reference(write):
    text = (
        "## Tie bet\n\nIt costs\n\\$1.\n\n| Figure | Claimed |\n|---|--:|\n"
        "| **Edge** a\\|b | 18.65%[^1] | | *extra* |\n\n[^1]: Six decks.\n[^b]: Or so.\n\n[2]: 5%\n"
    )
    assert tables(write("p.md", text)) == [[["Figure", "Claimed"], ["Edge a|b", "18.65%", "extra"]]]
    assert cell("p.md", 1, 1).marks == ("1",)
    assert [(p.text, p.level, p.marks) for p in parts("p.md", Paragraph)] == [
        ("Tie bet", 2, ()),
        ("It costs $1.", 0, ()),
        ("Six decks.", 0, ("1",)),
        ("Or so.", 0, ("b",)),
        ("[2]: 5%", 0, ()),
    ]


@pytest.mark.parametrize("text", ["<table><tr><td>é<td>b</table>", "é | b\n--|--\n"])
@pytest.mark.parametrize("name", ["export.xls", "notes.txt"])
def test_a_page_is_known_by_its_content(write, name, text):
    assert tables(write(name, text.encode("utf-16"))) == [[["é", "b"]]]
    assert parts(name, Grid)[0].place == f"{name}, table 1"
