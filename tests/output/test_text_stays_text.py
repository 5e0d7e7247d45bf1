import csv
import io

import openpyxl
import pytest
from markdown_it import MarkdownIt

from tests.support import cli
from warodds import analyse, load_rules, report, to_toml

NAMES = [
    "=1+1",
    "<script>x</script>",
    "a|b *c* [d](e) `f`",
    "\\input{x} $&%#_",
    "\x1b[31mred\nline",
    "# - 1.",
]
COMMANDS = ["odds", "rules", "explain", "dealer", "removal", "verify --min-rtp 1%"]


@pytest.fixture(params=NAMES, ids=range(len(NAMES)))
def name(request, write):
    text = request.param
    changes = {
        "name": text,
        "side_bets": {text: {"pays": [{"on": "tie", "odds": 9}]}},
        "dealer.tables": [{"name": text, "minimum": 1, "maximum": 2}],
    }
    write("house.toml", to_toml(load_rules(decks=1, settings=changes)))
    return text


def outputs(form):
    return "\n".join(cli(f"{command} --rules house.toml --format {form}") for command in COMMANDS)


def test_no_control_character_reaches_a_terminal(name):
    assert all(line.isprintable() for line in outputs("text").split("\n"))


def test_no_csv_cell_is_a_formula(name):
    cells = [cell for row in csv.reader(outputs("csv").splitlines()) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]


def test_html_gains_no_element(name):
    assert "<script" not in outputs("html") + report(analyse("house.toml")).render("html").decode()


def test_markdown_gains_no_markup(name):
    text = outputs("markdown") + report(analyse("house.toml")).render("markdown").decode()
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert any(
        name.encode("unicode_escape").decode().replace("\\\\", "\\") == child.content
        for child in inline
    )


def test_latex_gains_no_command(name):
    assert "\\input" not in outputs("latex")
    assert "$&" not in outputs("latex")


def test_a_workbook_gains_no_formula(name):
    book = openpyxl.load_workbook(io.BytesIO(report(analyse("house.toml")).render("xlsx")))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" and "1+1" in cell.value]
