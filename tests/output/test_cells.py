"""Typed cells, and what each format makes of them."""

import io
import json
import math
import pickle
import sys
from decimal import Decimal
from fractions import Fraction

import pandas
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import warodds
from tests.support import cli, flat
from warodds.analysis.session.estimate import Estimate
from warodds.output.cells import TerminalText, with_advice
from warodds.output.document import Bullets, Document, Paragraph, Table
from warodds.output.formats import render
from warodds.output.frames import to_frame
from warodds.output.numbers import Numbers, count_cell, exact_cell, range_cell

NUMBERS, PERCENT = Numbers(), Numbers(chances_in_percent=True)
PUBLISHED = ["markdown", "html", "latex", "csv"]


def between(low, high):
    return Estimate(Decimal(low), Decimal(high))


@pytest.mark.parametrize(
    ("cell", "shown", "plain"),
    [
        (NUMBERS.money(Rational(-143857, 100) + Rational(1, 300)), "-$1,438.57", "-1438.57"),
        (NUMBERS.money(Rational(7, 40), fine=True), "$0.175", "0.175"),
        (NUMBERS.money(Rational(1, 400)), "$0.0025", "0.0025"),
        (NUMBERS.payout(Rational(250)), "250 to 1", "250"),
        (NUMBERS.payout(Rational(3, 2)), "3 to 2", "1.5"),
        (NUMBERS.payout(Rational(0)), "push", "0"),
        (NUMBERS.payout(Rational(-1, 2)), "lose 1/2", "-0.5"),
        (count_cell(4303653120), "4,303,653,120", "4303653120"),
        (PERCENT.probability(Rational(23, 311)), "7.3955%", "7.3955%"),
        (PERCENT.probability(Rational(1, 3 * 10**6)), "<0.0001%", "<0.0001%"),
        (
            Numbers(5, chances_in_percent=True).probability(Rational(1, 3 * 10**6)),
            "0.00003%",
            "0.00003%",
        ),
        (PERCENT.probability(between("0", "3e-50")), "<0.0001%", "<0.0001%"),
        (PERCENT.probability(1 - Rational(1, 10**9)), ">99.9999%", ">99.9999%"),
        (NUMBERS.probability(between("0.9999999", "1")), ">0.999999", ">0.999999"),
        (NUMBERS.probability(between("0", "3e-5000000")), "<1e-4999999", "<1e-4999999"),
    ],
)
def test_a_cell_has_a_form_for_people_and_one_for_programs(cell, shown, plain):
    assert (cell, cell.plain) == (shown, plain)


@given(st.decimals(0, 1, places=9), st.decimals(0, 1, places=9), st.integers(0, 5))
def test_the_digits_of_an_estimate_hold_for_both_its_bounds(one, other, places):
    low, high = sorted((one, other))
    text = Numbers(places).decimal(Estimate(low, high))
    if " to " in text:
        least, most = map(Decimal, text.split(" to "))
        assert least <= low < high <= most
    elif text.startswith("<"):
        assert high < Decimal(text[1:])
    else:
        assert {Numbers(places).decimal(Rational(str(x))) for x in (low, high)} == {text}


@pytest.mark.parametrize(
    ("share", "words"),
    [
        (Rational(39149, 100000), "39.1%"),
        (Rational(9999, 10000), "over 99.9%"),
        (Rational(1, 10**40), "under 0.1%"),
        (Rational(1), "100.0%"),
        (Rational(0), "0.0%"),
        (Rational(100001, 100000), "just over 100%"),
        (between("0.16302", "0.16611"), "between 16.3% and 16.7%"),
        (between("0", "1e-30"), "under 0.1%"),
    ],
)
def test_a_percentage_in_a_sentence(share, words):
    assert NUMBERS.percent_in_words(share) == words


def test_money_in_a_sentence_has_cents_unless_it_is_whole():
    amounts = Rational(25), Rational(46753, 1000), Rational(25001, 1000)
    assert list(map(NUMBERS.money_in_words, amounts)) == ["$25", "$46.75", "$25.00"]


def test_only_a_terminal_shows_bars_and_advice():
    row = ["a", exact_cell(Rational(1, 7**90)), TerminalText("###"), ""]
    blocks = [
        Table(["name", "exact", "bar", "remark"], [row], "llll"),
        Paragraph(with_advice("A fact.", "Use --left.")),
        Bullets([TerminalText("Use --only.")]),
    ]
    document = Document("", blocks, {})
    shown = "name bar a ### A fact. Use left. Use only."
    assert flat(render(document, "text", NUMBERS).replace("-", "")) == shown
    bare = Document("", [Table(["name"], [["a"]], "l"), Paragraph("A fact.")], {})
    for form in PUBLISHED:
        assert render(document, form, NUMBERS) == render(bare, form, NUMBERS)


@pytest.mark.parametrize("form", PUBLISHED)
def test_a_published_heading_names_the_changes_and_not_the_file(form, write):
    rules = write("secret-draft.toml", cli("rules standard --format toml"))
    line = f"odds --rules {rules} --tie-pays 11"
    assert "secret-draft.toml" in cli(line).splitlines()[0]
    page = cli(f"{line} --format {form}")
    assert "secret" not in page
    assert "Casino War: tie pays 11 to 1; 6 decks" in page


@pytest.mark.parametrize("form", PUBLISHED)
def test_published_rules_name_no_file_and_no_option(form, write):
    rules = write("secret.toml", cli("rules standard --format toml") + "[paytables.A]\n")
    assert "Choose one with --paytable." in cli(f"rules {rules}")
    page = cli(f"rules {rules} --format {form}")
    assert "secret" not in page
    assert "Choose one" not in page


def test_a_short_header_is_never_broken():
    table = Table(["outcome", "1 in"], [["word " * 20, "56.15"]], "lr")
    assert "1 in" in render(Document("", [table], {}), "text", NUMBERS)


def test_show_chooses_orders_and_renames_columns():
    line = 'odds --only tie --percent --digits 1 --show "probability = Chance, Outcome,pays=Pays"'
    rows = ["Chance,outcome,Pays", "7.4%,tie,10", "92.6%,lose,-1", "100.0%,total,"]
    assert cli(f"{line} --format csv").splitlines() == rows
    assert json.loads(cli(f"{line} --format json"))["rows"][0] == ["7.4%", "tie", "10 to 1"]
    text = warodds.analyse().as_text("csv", 1, "tie", "probability=Chance,outcome,pays=Pays", True)
    assert text.splitlines() == rows


def test_show_finds_a_header_that_has_a_comma():
    table = Table(["edge", "edge, war", "war"], [["1", "2", "3"]], "rrr")
    shown = table.showing("edge, war=Both,war")
    assert (shown.headers, shown.rows) == (["Both", "war"], [["2", "3"]])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--only tie --show pays,chance=P", 'unknown column "chance": this table has "outcome", '),
        ("--only tie --show ''", "unknown column"),
        ("--show pays", "add --only with one of headline, main, "),
        ("--only ties", "this result has headline, main, "),
    ],
)
def test_an_unknown_name_lists_those_that_exist(options, words):
    assert words in cli(f"odds {options}", code=2)


def test_a_dataframe_holds_numbers_at_full_precision():
    game = warodds.analyse()
    frame = game.to_pandas("tie").set_index("outcome")
    assert frame.loc["tie"].tolist() == pytest.approx(
        [10, 7176, 23 / 311, 311 / 23, 230 / 311], 1e-15
    )
    assert frame.combinations.sum() == 312 * 311
    edge = game.to_pandas().iloc[0]
    assert (edge["exact"], edge["value"]) == (Rational(142853, 4965115), 142853 / 4965115)


def test_a_dataframe_gives_a_range_as_its_two_ends():
    cells = [
        NUMBERS.probability(between("0.25", "0.5")),
        range_cell(NUMBERS.net(Rational(-3)), NUMBERS.net(Rational(2))),
        NUMBERS.probability(Rational(1, 8)),
    ]
    frame = to_frame(Table(["x", "bar"], [[cell, TerminalText("#")] for cell in cells], "rl"))
    expected = {"x": [math.nan, math.nan, 0.125], "x low": [0.25, -3, 0.125]}
    assert frame.equals(pandas.DataFrame(expected | {"x high": [0.5, 2, 0.125]}))


def test_pandas_reads_counts_and_payouts_from_csv():
    frame = pandas.read_csv(io.StringIO(cli("odds --only main --format csv")), index_col=0)
    assert frame.combinations.drop("total").sum() == 312 * 311 * 310 * 309
    assert frame.pays["war lost"] == -2


def test_a_missing_pandas_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(warodds.InputError, match="pip install pandas"):
        warodds.analyse().to_pandas()


def test_plot_gives_the_figure_that_the_command_saves(tmp_path):
    figure = warodds.compare("house_edge", decks="1-2").plot()
    heights = figure.axes[0].lines[0].get_ydata()
    assert list(heights) == pytest.approx([2.42, 2.70], abs=0.005)
    cli(f"compare house_edge --decks 1-2 --plot {(tmp_path / 'a.png').as_posix()}")
    assert figure._repr_png_() == (tmp_path / "a.png").read_bytes()
    with pytest.raises(warodds.InputError, match="Charts come from rounds, "):
        warodds.analyse().plot()


def test_a_long_exact_chance_can_be_shown_and_is_still_a_rational():
    limit, result = sys.get_int_max_str_digits(), warodds.rounds("standard", 1000)
    ahead = result.ahead
    plain = Rational(ahead.p, ahead.q)
    assert repr(ahead) == "<an exact fraction, about 0.189010271205>"
    assert Fraction(*(int(Decimal(x)) for x in str(ahead).split("/"))) == Fraction(ahead.p, ahead.q)
    assert isinstance(ahead, Rational)
    assert {ahead} == {plain}
    assert ahead + result.level + result.behind == 1
    assert "0.810989728795" in repr(1 - ahead)
    assert repr(pickle.loads(pickle.dumps(ahead))) == repr(ahead)
    assert sympy.latex(ahead).startswith(r"\frac{")
    assert sys.get_int_max_str_digits() == limit
