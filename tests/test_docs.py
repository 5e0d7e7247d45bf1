"""Every example, and every snippet in the README and the manual, is run."""

import re
import runpy
import shutil
from pathlib import Path

import pytest

import warodds
from tests.support import ROOT, cli
from warodds import load_rules, verify_claims
from warodds.cli.app import COMMANDS

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted((ROOT / "examples").rglob("*.md")),
]


def snippets(language, pages=PAGES):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return [(page, code) for page in pages for code in pattern.findall(page.read_text("utf-8"))]


def shell_lines():
    joined = [(page, code.replace("\\\n", "")) for page, code in snippets("sh")]
    blocks = [(page, line) for page, code in joined for line in code.splitlines()]
    index = ROOT / "examples" / "README.md"
    cells = [(index, line) for line in re.findall("`(warodds .*?)`", index.read_text())]
    return [(page, line) for page, line in blocks + cells if line.startswith("warodds ")]


@pytest.mark.parametrize(("page", "line"), shell_lines(), ids=lambda each: Path(each).name)
def test_shell_snippets(page, line, tmp_path, monkeypatch):
    if "examples" in page.relative_to(ROOT).parts:
        shutil.copytree(page.parent, tmp_path, dirs_exist_ok=True)
    else:
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    before = set(tmp_path.iterdir())
    command, _, code = line.removeprefix("warodds ").partition("# exits with")
    assert cli(command, int(code or 0)) or set(tmp_path.iterdir()) > before


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.__name__)
def test_the_example_in_each_commands_help(command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "submission", tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples" / "audit", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    line = command.__doc__.partition("Example: warodds ")[2]
    assert line.startswith(command.__name__)
    cli(line, code=int("par.xlsx" in line))


def python_snippets():
    """Each with the block straight after it, which is what it prints."""
    pattern = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)
    return [
        pytest.param(code, shown, id=f"{page.name} {number}")
        for page in PAGES
        for number, (code, shown) in enumerate(pattern.findall(page.read_text("utf-8")), 1)
    ]


@pytest.mark.parametrize(("code", "shown"), python_snippets())
def test_python_snippets_print_what_the_page_shows(code, shown, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out == shown


def test_each_attribute_that_the_manual_explains_exists():
    text, owner = (ROOT / "docs" / "library.md").read_text("utf-8"), None
    rows = re.findall(r"^\|(?: `(\w+)`)? \| (`.*?) \| .* \|$", text, re.M)
    assert len(rows) > 50
    for name, cell in rows:
        owner = getattr(warodds, name) if name else owner
        fields = getattr(owner, "__dataclass_fields__", {})
        assert [x for x in re.findall(r"`(\w+)", cell) if x not in (*dir(owner), *fields)] == []


def test_the_claims_and_rules_files_shown(write):
    page = [ROOT / "docs" / "claims-file.md"]
    files = [write(f"{n}.csv", code) for n, (_, code) in enumerate(snippets("text", page))]
    files += [write(f"{n}.toml", code) for n, (_, code) in enumerate(snippets("toml", page))]
    assert [verify_claims(file).passed for file in files] == [True] * 4
    (_, rules), *_ = snippets("toml", [ROOT / "docs" / "rules-file.md"])
    assert load_rules(write("rules.toml", rules)).to_dict() == load_rules().to_dict()


def test_the_submission_has_its_one_planted_error():
    folder = ROOT / "examples" / "submission"
    verdicts = verify_claims(folder / "par.xlsx", rules=folder / "house.toml").verdicts
    assert [(v.figure, v.causes) for v in verdicts if not v.holds] == [
        ("tie.house_edge", ("the figure with 8 decks",))
    ]


def test_the_library_script(capsys):
    runpy.run_path(str(ROOT / "examples" / "cut_card.py"))
    assert capsys.readouterr().out.startswith("At 10 to 1, cut off 80 cards.\n")
