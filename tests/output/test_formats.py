import re
import shutil
import subprocess

import markdown
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sympy import Rational
from tabulate import tabulate

from tests.support import cli, flat
from warodds.output.charts import draw
from warodds.output.document import Bullets, Chart, Document, Heading, Paragraph, Table
from warodds.output.formats import render
from warodds.output.numbers import Numbers

PIECES = [*"$\\`*_[]()<>|&~#{}@:=%+-!. 1a", "<b>", "&amp;", "http://a.b", "$$"]
DIALECTS = {
    "MyST": MarkdownIt().enable(["table", "strikethrough"]).use(dollarmath_plugin).render,
    "MkDocs": lambda text: markdown.markdown(text, extensions=["tables", "fenced_code"]),
}


def written(form, *blocks):
    return render(Document("", blocks, {}), form, Numbers())


@pytest.mark.parametrize("dialect", DIALECTS)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip))
def test_every_markdown_dialect_shows_the_text_as_it_is(dialect, text):
    blocks = Paragraph(text), Table(["a", "b"], [[text, text]], "lr"), Bullets([text])
    page = BeautifulSoup(DIALECTS[dialect](written("markdown", *blocks)), "html.parser")
    assert [flat(each.text) for each in page(["p", "td", "li"])] == [flat(text)] * 4


@given(
    st.lists(st.lists(st.text("ab1", min_size=1, max_size=9), min_size=3, max_size=3), min_size=2)
)
def test_markdown_columns_are_laid_out_as_tabulate_does(cells):
    headers, *rows = cells
    sides = ("left", "right", "left")
    theirs = tabulate(rows, headers, "pipe", disable_numparse=True, colalign=sides)
    assert written("markdown", Table(headers, rows, "lrl")).splitlines() == theirs.splitlines()


def test_wide_characters_and_accents_keep_markdown_columns_straight():
    table = Table(["a", "b"], [["龍虎", "1"], ["e\u0301", "2"], ["abcde", "3"]], "lr")
    rows = written("markdown", table).splitlines()[2:]
    assert rows == ["| 龍虎  |   1 |", "| e\u0301     |   2 |", "| abcde |   3 |"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_it_holds(tmp_path):
    codes = [*range(32, 0x250), *range(0x2010, 0x2030), *range(0x20A0, 0x20C0), 0x9F8D, 0x1F0A1]
    text = " ".join(map(chr, codes)) + " ♠♥♦♣ ♤♡♢♧ ≥ ≤ − σ"
    parts = [
        written("latex", Heading("♠ 龍 é"), Paragraph(text), Bullets(["[♥]"])),
        written("latex", Table(["≥", "*"], [["[a]", "♦"]], "lr"), Table(["empty"], [], "l")),
        *(cli(f"{line} --format latex") for line in ("odds", "dealer", "formula rtp", "explain")),
    ]
    source = "\n".join([r"\documentclass{article}\begin{document}", *parts, r"\end{document}"])
    (tmp_path / "a.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-600:]
    assert r"\ensuremath{\spadesuit}\ensuremath{\heartsuit}" in source


def labels(svg):
    """Matplotlib draws text as outlines, and names each in a comment."""
    return re.findall(r"<!-- (.*?) -->", svg.decode())


def test_a_chart_names_its_marks_and_writes_a_log_scale_plainly():
    series = {"p": [Rational(9, 10), Rational(1, 1000)]}
    chart = Chart("", "x", "p", [-1, 1000], series, bars=True, marks={"the mean": 5}, log=True)
    assert {"the mean", "0.001", "0.1", "1,000"} <= set(labels(draw("", [chart], "svg")))


def test_a_chart_is_in_money_when_its_table_is(tmp_path):
    cli(f"seats 2 --stake 25 --set currency=£ --plot {(tmp_path / 'a.svg').as_posix()}")
    assert {"−£100", "£50", "mean, -£1.44"} <= set(labels((tmp_path / "a.svg").read_bytes()))


def test_a_comparison_has_words_for_people_and_names_for_programs():
    line = "compare rtp rtp_wagered tie.rtp --decks 1,2 --format csv"
    assert cli(f"{line} --only comparison").startswith(
        "decks,RTP,RTP per amount wagered,tie bet's RTP\n"
    )
    assert cli(line).startswith('decks,"standard, always war: rtp",')
