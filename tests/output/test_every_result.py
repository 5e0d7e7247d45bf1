"""Whatever a command shows, the library's result shows too, and each table can be had alone."""

import io
import json
import re
import shlex
import shutil

import pandas
import pytest
from bs4 import BeautifulSoup

import warodds
from tests.support import ROOT, cli
from warodds.cli.app import COMMANDS, GROUPS, run
from warodds.output.document import published_table
from warodds.output.formats import FORMATS, render
from warodds.output.frames import to_frame
from warodds.output.numbers import Numbers
from warodds.output.views import document_of

CALLS = {
    "odds --rules dragon-tiger": "analyse('dragon-tiger')",
    "rounds 20": "rounds('standard', 20)",
    "bankroll 5 --rounds 10": "bankroll('standard', 5, rounds=10)",
    "shoe --decks 1": "shoe(load_rules(decks=1))",
    "settle '9h 9s 4c Kd'": "settle('standard', '9h 9s 4c Kd')",
    "audit totals.csv --rules tie-bonus": "audit_files('totals.csv', game='tie-bonus')",
    "removal": "removal('standard')",
    "removal --left 26": "depth('standard', 26)",
    "dealer --rules player-dealer": "dealer_odds('player-dealer')",
    "seats 2 --stake 5": "seats(analyse(stake=5), 2)",
    "rules tie-bonus": "load_rules('tie-bonus')",
    "verify --claim rtp=97.12%": "verify_claims(claims=['rtp=97.12%'])",
    "diff standard tie-bonus": "diff('standard', 'tie-bonus')",
    "compare rtp --decks 1-2": "compare('rtp', decks='1-2')",
    "solve win rtp=1": "solve('standard', 'win', 'rtp', 1)",
    "formula rtp": "formula('standard', 'rtp')",
    "explain": "explain('standard')",
}


@pytest.fixture(params=CALLS)
def line(request, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "audit", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return request.param


def result_of(line):
    return eval(CALLS[line], {name: getattr(warodds, name) for name in warodds.__all__})


def test_no_command_is_left_out():
    write_files = {"report", "review"}
    assert {line.split()[0] for line in CALLS} | write_files == {x.__name__ for x in COMMANDS}


def test_a_result_writes_what_its_command_does(line):
    result, reply = result_of(line), run(shlex.split(f"{line} --digits 3 --percent"))
    assert result.as_text(digits=3, percent=True) == reply.output
    written = {form: render(reply.document, form, reply.numbers) for form in FORMATS}
    assert result.as_json(3) == json.loads(written["json"])
    assert result.as_text("html") in result._repr_html_()
    assert not re.findall(r" --\w+|JSON|##+ *<", written["html"]), "only a terminal shows these"
    if "--plot" in cli(f"{line.split()[0]} --help"):
        assert result.plot().axes


def test_each_table_alone_is_plain(line):
    result = result_of(line)
    document = document_of(result, Numbers())
    assert document.tables
    assert "table" not in document.tables, "each has a name of its own"
    for name, whole in document.tables.items():
        table, alone = published_table(whole), document.only(name)
        assert len(set(table.headers)) == len(table.headers), "--show picks a column by its header"
        frame = pandas.read_csv(io.StringIO(render(alone, "csv", Numbers())))
        assert frame.shape == (len(table.rows), len(table.headers))
        page = BeautifulSoup(render(alone, "html", Numbers()), "html.parser")
        assert [tag.name for tag in page(recursive=False)] == ["table"]
        numeric = [x for x, side in zip(table.headers, table.align, strict=True) if side == "r"]
        values = to_frame(whole).filter({*numeric} - {"claimed"}).to_numpy().flat  # it is a quote
        assert not [x for x in values if isinstance(x, str) and re.search(r"\d", x)], name
    assert result.as_text(only=name) == cli(f"{line} --only {shlex.quote(name)}")
    assert result.to_pandas(name).equals(to_frame(whole))
    with pytest.raises(warodds.InputError) as fault:
        document.only("nothing")
    assert all(name in str(fault.value) for name in document.tables)


def test_a_report_is_a_result_too():
    report = warodds.report(warodds.load_rules(settings={"paytables.B.war.tie": 2}, decks=1))
    assert report.as_text("markdown") == report.render("markdown").decode()
    assert report.as_json(digits=2)["figures"]["house_edge"]["decimal"] == "0.02"
    assert report.as_text("html", only="rtp-range") in report._repr_html_()
    assert "war tied,1," in report.as_text("csv", only="main")
    assert "war tied,2," in report.as_text("csv", only="B-main")
    assert cli("report --only main --format csv") == cli("odds --only main --format csv")
    cli("report --only main --claim rtp=50%", code=1)


def test_one_table_as_json_says_which_game_it_is_for():
    data = json.loads(cli("odds --only TIE --format json --decks 8"))
    assert "8 decks" in data["title"]
    assert dict(zip(data["columns"], data["rows"][0], strict=True))["pays"] == "10 to 1"


def test_a_wrong_name_writes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("seats 2 --only nothing --plot a.png --output a.csv", code=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["pdf"], [None], ["text", -1], ["text", 1.5], ["csv", 2, 3]])
def test_bad_arguments_are_input_errors(arguments):
    with pytest.raises(warodds.InputError):
        warodds.analyse().as_text(*arguments)


def test_help_lists_each_command_once_under_who_needs_it():
    sections = dict(part.partition(":\n")[::2] for part in cli("--help").split("\n\n"))
    listed = [x for title in GROUPS for x in re.findall(r"^  (\w+)", sections[title], re.M)]
    assert listed == [command.__name__ for command in COMMANDS]
