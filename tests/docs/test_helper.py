import pytest
from bs4 import BeautifulSoup
from cogapp import Cog
from mkdocs.commands.build import build
from mkdocs.config import load_config

from tests.support import ROOT, flat
from warodds.docs import CommandError, chart, console, figure, markdown


@pytest.mark.parametrize(
    ("arguments", "options", "expected"),
    [
        (["warodds compare house_edge --digits 2"], {}, "2.88%"),
        (["compare house_edge --vary war.tie=2 --digits 2"], {}, "2.33%"),
        (["compare tie.house_edge"], {"exact": True}, "58/311"),
        (["compare house_edge --decks 1-8 --digits 2", "8"], {}, "2.90%"),
        (["rounds 100", "ahead"], {}, "0.374722"),
        (["rounds 100 --digits 1", "ahead"], {"percent": True}, "37.5%"),
        (["odds --digits 1", "tie chance"], {"percent": True}, "7.4%"),
        (["odds --digits 0", ".figures.house_edge"], {"percent": True}, "3%"),
        (["odds --digits 1", "war lost", "return"], {"percent": True}, "-6.8%"),
        (["odds", ".figures.house_edge.exact"], {}, "142853/4965115"),
        (["odds", "war won", "combinations"], {"exact": True}, "318269952"),
        (["odds", "9", "expected"], {"exact": True}, "623467/4965115"),
        (["bankroll 100 --bet dealer --digits 2", ".ruin"], {}, "0.16 to 0.17"),
        (["rounds 1000000 --digits 2", ".ahead"], {"percent": True}, "<0.01%"),
        (["rounds 1000000 --digits 2", ".ahead"], {}, "6.75e-166"),
        (["removal --left 78 --digits 2", "78"], {"percent": True}, "0.04%"),
        (["odds", "war won", "probability"], {}, "0.034242"),
        (["odds --only main", "win", "combinations"], {}, "4,303,653,120"),
        (["bankroll 20 --rounds 130", "chance of ruin"], {"percent": True}, "15.7480%"),
        (["report", ".figures.tie.house_edge"], {"exact": True}, "58/311"),
        (["odds --only tie-figures", "house edge"], {}, "18.6495%"),
        (["odds --only headline", "house edge"], {"exact": True}, "142853/4965115"),
        (["odds", ".figures.tie.house_edge"], {"exact": True}, "58/311"),
        (["odds", ".wagers.main.outcomes.0.combinations"], {}, "4303653120"),
        (["dealer --stake 300", "lose", "dealer net"], {}, "+$294.75"),
        (["rounds 100 --digits 0", "mean"], {"exact": True}, "-2857060/993023"),
        (["rounds 1", "behind"], {"exact": True}, "2468976/4965115"),
        (["odds --only tie", "tie", "probability"], {"exact": True}, "23/311"),
        (["dealer --rules player-dealer", "1.5%"], {}, "1.3771%"),
        (["dealer --rules player-dealer", "1.5%"], {"exact": True}, "2735051/198604600"),
        (["bankroll 5 --rounds 100000", ".ruin"], {"percent": True}, ">99.9999%"),
        (
            ["bankroll 100 --bet dealer --digits 1", "chance of ruin"],
            {"percent": True},
            "16.3% to 16.7%",
        ),
        (["solve tie-pays tie.house_edge=0", ".solutions.0.value"], {"exact": True}, "288/23"),
    ],
)
def test_any_one_number(arguments, options, expected):
    assert figure(*arguments, **options) == expected


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (["compare house_edge --decks 1-2"], {}, "one figure"),
        (["odds", "house edge"], {}, "--only with headline, main-figures or tie-figures"),
        (["odds", "war wno"], {}, 'Did you mean "war won"'),
        (["odds", "war won", "chance"], {}, "unknown column"),
        (["odds", ".figures.house_edg"], {}, 'Did you mean ".figures.house_edge"'),
        (["odds", ".figures.standard_deviation"], {"exact": True}, "no exact fraction"),
        (["compare standard_deviation"], {"exact": True}, "no exact fraction"),
        (["dealer --stake 300", "lose", "dealer net"], {"percent": True}, "percentage"),
        (["bankroll 20 --digits 0", "average rounds"], {"exact": True}, "no exact fraction"),
        (["bankroll 100 --bet dealer", ".ruin"], {"exact": True}, "no exact fraction"),
        (["odds", "war won", "pays"], {"percent": True}, "percentage"),
        (["odds", ".stake"], {}, "no value"),
        (["odds --remove 'A", "win"], {}, "quotation mark"),
    ],
)
def test_a_number_is_never_guessed(arguments, options, words):
    with pytest.raises(CommandError, match=words):
        figure(*arguments, **options)


def test_another_exit_code_raises():
    assert "FAIL" in markdown("warodds verify --claim house_edge=9.9%", exit_code=1)
    for command in ("warodds verify --claim house_edge=9.9%", "warodds odds --decks 0"):
        with pytest.raises(CommandError):
            markdown(command)


def test_a_result_with_no_chart_raises():
    with pytest.raises(CommandError, match="no chart"):
        chart("odds")


def test_headings_nest_and_the_terminal_is_ignored(monkeypatch):
    assert "\n#### Main bet\n" in markdown("warodds odds", heading_level=4)
    usual = console("warodds odds --help"), console("warodds odds")
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert (console("warodds odds --help"), console("warodds odds")) == usual


def test_the_cog_project_is_up_to_date():
    assert Cog().main(["cog", "--check", str(ROOT / "examples/outside-docs/index.md")]) == 0


def test_the_mkdocs_project(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "examples" / "mkdocs")
    config = load_config(strict=True, site_dir=str(tmp_path))
    build(config)
    text = (tmp_path / "index.html").read_text("utf-8")
    page = BeautifulSoup(text, "html.parser").find(role="main")
    assert "The house edge is 2.33% of" in flat(page.text)
    assert "After 100 rounds, 40% of" in flat(page.text)
    assert {"250 to 1", "0.04%"} <= {cell.text for cell in page("td")}
    assert "toml" not in str(page)
    assert page.img["src"].startswith("data:image/png;base64,iVBOR")
    assert str(ROOT / "examples" / "mkdocs" / "table.toml") in config.watch
