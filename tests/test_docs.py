"""Every example, and every snippet in the README and the manual, is run."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, cli
from warodds import load_rules, verify_claims
from warodds.cli.app import COMMANDS
from warodds.docs import CommandError, console, figure, markdown

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted((ROOT / "examples").rglob("*.md")),
]


def snippets(language, pages=PAGES):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return [(page, code) for page in pages for code in pattern.findall(page.read_text("utf-8"))]


def shell_lines():
    blocks = [(page, line) for page, code in snippets("sh") for line in code.splitlines()]
    index = ROOT / "examples" / "README.md"
    cells = [(index, line) for line in re.findall("`(warodds .*?)`", index.read_text())]
    return [(page, line) for page, line in blocks + cells if line.startswith("warodds ")]


@pytest.mark.parametrize(("page", "line"), shell_lines(), ids=lambda each: Path(each).name)
def test_shell_snippets(page, line, tmp_path, monkeypatch):
    if "examples" in page.relative_to(ROOT).parts:
        shutil.copytree(page.parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    command, _, code = line.removeprefix("warodds ").partition("# exits with")
    assert cli(command, int(code or 0)) or list(tmp_path.iterdir())


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.__name__)
def test_the_example_in_each_commands_help(command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "submission", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    line = command.__doc__.partition("Example: warodds ")[2]
    assert line.startswith(command.__name__)
    cli(line, code=int("par.xlsx" in line))


@pytest.mark.parametrize(
    "code", [code for _, code in snippets("python")], ids=lambda code: code[:20]
)
def test_python_snippets_print_what_the_page_shows(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out in [shown for _, shown in snippets("text")]


def test_the_claims_and_rules_files_shown(write):
    page = [ROOT / "docs" / "claims-file.md"]
    files = [write(f"{n}.csv", code) for n, (_, code) in enumerate(snippets("text", page))]
    files += [write(f"{n}.toml", code) for n, (_, code) in enumerate(snippets("toml", page))]
    assert [verify_claims(file).passed for file in files] == [True] * 4
    ((_, rules),) = snippets("toml", [ROOT / "docs" / "rules-file.md"])
    assert (
        load_rules(write("rules.toml", rules)).to_dict()
        == load_rules(settings={"note": None}).to_dict()
    )


def test_the_submission_has_its_one_planted_error():
    folder = ROOT / "examples" / "submission"
    verdicts = verify_claims(folder / "par.xlsx", rules=folder / "house.toml").verdicts
    assert [(v.figure, v.causes) for v in verdicts if not v.holds] == [
        ("tie.house_edge", ("the figure with 8 decks",))
    ]


def test_the_library_script(capsys):
    runpy.run_path(str(ROOT / "examples" / "cut_card.py"))
    assert capsys.readouterr().out.startswith("At 10 to 1, cut off 80 cards.\n")


def test_the_outside_docs_project_is_up_to_date():
    command = [sys.executable, "-m", "cogapp", "--check", "index.md"]
    assert (
        subprocess.run(command, cwd=ROOT / "examples" / "outside-docs", check=False).returncode == 0
    )


def test_the_helper_gives_one_figure():
    assert figure("warodds compare house_edge --digits 2") == "2.88%"
    assert figure("compare tie.house_edge", exact=True) == "58/311"
    with pytest.raises(CommandError, match="one figure"):
        figure("warodds compare house_edge --decks 1-2")


def test_the_helper_raises_on_another_exit_code():
    assert "FAIL" in markdown("warodds verify --claim house_edge=9.9%", exit_code=1)
    for command in ("warodds verify --claim house_edge=9.9%", "warodds odds --decks 0"):
        with pytest.raises(CommandError):
            markdown(command)


def test_the_helper_nests_headings_and_ignores_the_terminal(monkeypatch):
    assert "\n#### Main bet\n" in markdown("warodds odds", heading_level=4)
    usual = console("warodds odds --help"), console("warodds odds")
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert (console("warodds odds --help"), console("warodds odds")) == usual
