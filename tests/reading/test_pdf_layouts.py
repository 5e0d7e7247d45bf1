"""Pages that a browser prints, each of which must be read as it is seen."""

import pytest

from tests.reading.programs import printed
from tests.reading.support import parts, texts
from warodds.reading.parts import Grid, Kind

ROWS = [["Bet", "Edge", "RTP"], ["Main", "2.88%", "97.12%"], ["Tie", "18.65%", "81.35%"]]
ROWS += [["Fold", "3.70%", "96.30%"]]
BODY = "".join("<tr><td>" + "<td>".join(row) for row in ROWS[1:])
TABLE = f"<tr><th>Bet<th>Edge<th>RTP{BODY}"
SENTENCE = "The house edge is 2.88% of the initial bet when the player always goes to war on a tie."
GROUPED = (
    "<tr><th><th colspan=2>Tie bet<th colspan=3>Main<tr><th>Decks<th>Edge<th>RTP<th>Edge<th>RTP"
)
GROUPED += "<th>Risk<tr><td>6<td>18.65%<td>81.35%<td>2.88%<td>97.12%<td>2.68%"
GROUPS = [
    ["", "Tie bet", "Tie bet", "Main", "Main", "Main"],
    ["Decks", "Edge", "RTP", "Edge", "RTP", "Risk"],
    ["6", "18.65%", "81.35%", "2.88%", "97.12%", "2.68%"],
]
# Each is printed on a page of its own, and must be read as its paragraphs and tables.
LAYOUTS = {
    "groups, ruled": (f"<table border>{GROUPED}</table>", [GROUPS]),
    "groups, unruled": (f"<table>{GROUPED}</table>", [GROUPS]),
    "a header beside a group": (
        "<table><tr><th rowspan=2>Decks<th colspan=2>The tie bet<tr><th>Edge<th>RTP"
        "<tr><td>6<td>18.65%<td>81.35%</table>",
        [[["Decks", "The tie bet", "The tie bet"], ["", "Edge", "RTP"], ["6", "18.65%", "81.35%"]]],
    ),
    "a header that only some numbers reach": (
        "<table class=apart><tr><th>Event<th width=50>Pays<tr><td>Win<td>1<tr><td>Tie<td>1,000"
        "<tr><td>Lose<td>-1</table>",
        [[["Event", "Pays"], ["Win", "1"], ["Tie", "1,000"], ["Lose", "-1"]]],
    ),
    "a gap in a first row of figures": (
        "<table><tr><td>Win<td>1<td><td>Even money always<tr><td>Tie<td>10<td>1<td>Rare"
        "<tr><td>Lose<td>-1<td>2<td>Common</table>",
        [
            [
                ["Win", "1", "", "Even money always"],
                ["Tie", "10", "1", "Rare"],
                ["Lose", "-1", "2", "Common"],
            ]
        ],
    ),
    "a title that is drawn last": (
        f"<p style='position: relative'>Tie bet</p><table>{TABLE}</table><p>Signed",
        ["Tie bet", ROWS, "Signed"],
    ),
    "floated labels": (
        "<p><i style='float: left; width: 9em'>Edge</i>2.88%<p><i style='float: left; "
        "width: 9em'>RTP</i>97.12%",
        ["Edge", "2.88%", "RTP", "97.12%"],
    ),
    "titles side by side": (
        f"<div style='display: flex; gap: 3em'><div><p>Six<table>{TABLE}</table></div>"
        f"<div><p>Eight<table>{TABLE}</table></div></div>",
        ["Six", ROWS, "Eight", ROWS],
    ),
    "one group": (
        "<table><tr><th><th><th colspan=2>Tie<tr><th>Decks<th>Strategy<th>Edge<th>RTP"
        "<tr><td>6<td>war<td>18.65%<td>81.35%</table>",
        [
            [
                ["", "", "Tie", "Tie"],
                ["Decks", "Strategy", "Edge", "RTP"],
                ["6", "war", "18.65%", "81.35%"],
            ]
        ],
    ),
    "merged down": (
        "<table border><tr><th>Bet<th>Figure<th>Value<tr><td rowspan=3>Main<td>Edge<td>2.88%"
        "<tr><td>RTP<td>97.12%<tr><td>SD<td>1.05<tr><td rowspan=2>Tie<td>Edge<td>18.65%"
        "<tr><td>RTP<td>81.35%<tr><td><td>Left blank<td>1</table>",
        [
            [
                ["Bet", "Figure", "Value"],
                *(["Main", "Edge", "2.88%"], ["Main", "RTP", "97.12%"], ["Main", "SD", "1.05"]),
                *(["Tie", "Edge", "18.65%"], ["Tie", "RTP", "81.35%"], ["", "Left blank", "1"]),
            ]
        ],
    ),
    "merged down, further right": (
        "<table border><tr><td>Main<td rowspan=3>Six<td>2.88%<td rowspan=2>War<tr><td>Tie"
        "<td>18.65%<tr><td>Fold<td>3.70%<td>None</table>",
        [
            [
                ["Main", "Six", "2.88%", "War"],
                ["Tie", "Six", "18.65%", "War"],
                ["Fold", "Six", "3.70%", "None"],
            ]
        ],
    ),
    "a rule above a sum": (
        "<table><tr><th>Event<th>Chance<tr><td>Win<td>0.4<tr><td>Lose<td>0.6"
        "<tr><td><td style='border-top: 1px solid'>1.0</table>",
        [[["Event", "Chance"], ["Win", "0.4"], ["Lose", "0.6"], ["", "1.0"]]],
    ),
    "a label on its own row": (
        f"<table>{TABLE}<tr><td colspan=3>Eight decks{BODY}</table>",
        [[*ROWS, ["Eight decks"], *ROWS[1:]]],
    ),
    "two forms in a cell": (
        "<table><tr><td>Win<td>144/311<br>0.463023<td>Even<tr><td>Tie<td>23/311<br>0.073955"
        "<td>Ten</table>",
        [[["Win", "144/311 0.463023", "Even"], ["Tie", "23/311 0.073955", "Ten"]]],
    ),
    "side by side": (
        f"<div style='display: flex; gap: 3em'><table>{TABLE}</table><table>{TABLE}</table></div>",
        [ROWS, ROWS],
    ),
    "one under another": (f"<table>{TABLE}</table><br><table>{TABLE}</table>", [ROWS, ROWS]),
    "a centred title": (f"<table><caption>Tie</caption>{TABLE}</table>Note", ["Tie", ROWS, "Note"]),
    "headers aligned otherwise": (
        f"<table width=100% class=apart>{TABLE}</table>",
        [ROWS],
    ),
    "columns of prose": (
        f"<div style='columns: 2'>{f'<p style=break-inside:avoid>{SENTENCE}' * 4}</div>",
        [SENTENCE] * 4,
    ),
    "lists": (
        f"<ul><li>{SENTENCE[:-1]} as a rule<li>decks: 6</ul><ol><li>One<li>Two</ol>",
        [f"{SENTENCE[:-1]} as a rule", "decks: 6", "1. One", "2. Two"],
    ),
    "lines": (
        "Decks: 6<br>House edge: 2.88%<br>RTP: 97.12%",
        ["Decks: 6", "House edge: 2.88%", "RTP: 97.12%"],
    ),
    "superscripts": (
        "<table><tr><td>SD<td>1.05<sup>1</sup><tr><td>Chance<td>3.6 x 10<sup>-5</sup></table>",
        [[["SD", "1.05"], ["Chance", "3.6 x 10^-5"]]],
    ),
    "ligatures and spacing": (
        "<p>The <i>final</i> figure suffices.<p style='letter-spacing: .25em'>TIE BET",
        ["The final figure suffices.", "TIE BET"],
    ),
}
STYLE = """<!doctype html><style>body {font: 11pt serif} table {border-collapse: collapse}
    td, th {padding: 2pt 5pt} .apart th {text-align: left} .apart td + td {text-align: right}
    section {break-after: page}</style>"""


@pytest.fixture(scope="session")
def layouts(tmp_path_factory):
    page = tmp_path_factory.mktemp("layouts") / "layouts.html"
    sections = (f"<section><h2>{name}</h2>{html}</section>" for name, (html, _) in LAYOUTS.items())
    page.write_text(STYLE + "".join(sections))
    found = {}
    for part in parts(printed(page)):
        if getattr(part, "level", 0):
            section = found[part.text] = []
        elif getattr(part, "kind", None) is not Kind.MARGIN:
            section.append(texts(part) if isinstance(part, Grid) else part.text)
    return found


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_printed_layout_is_read_as_it_is_seen(layouts, name):
    assert layouts[name] == LAYOUTS[name][1]
