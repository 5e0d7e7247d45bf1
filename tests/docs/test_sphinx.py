import os
import re
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from tests.support import ROOT, flat


@pytest.fixture
def project(tmp_path):
    ignored = shutil.ignore_patterns("_build")
    return shutil.copytree(ROOT / "examples" / "sphinx", tmp_path / "source", ignore=ignored)


def build(project, *options):
    """From another folder, since a page's files are found beside the page."""
    command = [sys.executable, "-m", "sphinx", "-q", "-W", *options, str(project), "out"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NO_COLOR": "1"}
    done = subprocess.run(
        command, cwd=project.parent, env=environment, capture_output=True, text=True, check=False
    )
    return done.returncode, done.stderr


def page(project, name="index"):
    text = (project.parent / "out" / f"{name}.html").read_text("utf-8")
    return BeautifulSoup(text, "html.parser").find(role="main")


def edit(file, old, new):
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_the_example_has_real_tables_and_follows_its_rules_file(project):
    assert build(project) == (0, "")
    index, dealer = page(project), page(project, "dealer")
    assert "The house edge is 2.33%. After 100 rounds, 39.5% of" in flat(index.text)
    cells = index.table.tbody.tr("td")
    assert [cell.text for cell in cells[:3]] == ["win", "+1", "4,303,653,120"]
    assert [cell["class"] for cell in cells[:2]] == [["text-left"], ["text-right"]]
    assert b"<svg" in (project.parent / "out" / index.img["src"]).read_bytes()
    assert "the dealer nets +$294.75." in dealer.text
    assert "-$305.25" in [cell.text for cell in dealer("td")]

    edit(project / "table.toml", "decks = 6", "decks = 7")
    edit(project / "index.rst", "house_edge=2.33%", "house_edge=2.34%")
    assert build(project) == (0, "")
    edit(project / "table.toml", "decks = 7", "decks = 1")
    for _ in range(2):  # the second build has nothing new to read, and must still fail
        code, errors = build(project)
        assert code == 1
        assert re.search(r"index.rst:16: WARNING: verify .* FAIL", errors)
    assert "The house edge is 2.06%." in page(project).text


def test_each_fault_is_a_warning_at_its_line_until_it_is_mended(project):
    lines = [
        ".. warodds:: odds --decks 0",
        ".. warodds:: odds --rules missing.toml",
        '.. warodds:: odds --remove "A',
        "See :warodds:`odds | no such row`.",
        "See :warodds:`verify --claim house_edge=9.9% | .passed`.",
        ".. warodds:: odds\n   :chart:",
        ".. warodds:: verify --claim house_edge=9.9%\n   :exit-code: 1",
    ]
    (project / "index.rst").write_text("Title\n=====\n\n" + "\n\n".join(lines) + "\n")
    (project / "dealer.md").write_text("---\norphan: true\n---\n# T\n\n```{warodds} odsd\n```\n")
    code, errors = build(project)
    places = ["dealer.md:6", *(f"index.rst:{line}" for line in (4, 6, 8, 10, 12, 14))]
    assert (code, re.findall(r"(\w+\.\w+:\d+): WARNING", errors)) == (1, places)
    assert "FAIL" in page(project).text
    shutil.copy(project / "table.toml", project / "missing.toml")
    assert "index.rst:6" not in build(project)[1]


def test_a_check_that_could_not_read_everything_is_shown_and_fails(project):
    (project / "par.csv").write_text("figure,claimed\nhouse edge,2.88%\nwar zest,3.10%\n")
    (project / "dealer.md").write_text("# T\n\n```{warodds} verify par.csv\n```\n")
    code, errors = build(project)
    assert code == 1
    assert re.search(r"dealer.md:3: WARNING: .*INCOMPLETE.*zest", errors)
    assert "holds" in [cell.text for cell in page(project, "dealer")("td")]


def test_pages_in_folders_of_their_own_build_in_parallel(project):
    rules = (project / "table.toml").read_text()
    (project / "dealer.md").unlink()
    (project / "index.rst").write_text("Title\n=====\n\n.. toctree::\n   :glob:\n\n   */page\n")
    for decks in range(1, 9):
        folder = project / str(decks)
        folder.mkdir()
        (folder / "table.toml").write_text(rules.replace("decks = 6", f"decks = {decks}"))
        (folder / "page.md").write_text(
            "# T\n\n{warodds}`compare house_edge --rules table.toml --digits 2`\n\n"
            + "```{warodds} seats 1\n:chart: only\n```\n" * (decks in (1, 8))
        )
    assert build(project, "-j", "2") == (0, "")
    edges = [page(project, f"{decks}/page").p.text for decks in range(1, 9)]
    assert edges == ["2.06%", "2.24%", "2.29%", "2.31%", "2.32%", "2.33%", "2.34%", "2.34%"]
    assert (project.parent / "out" / "8" / page(project, "8/page").img["src"]).exists()


def test_a_name_stays_text_in_latex_too(project):
    edit(project / "table.toml", "Our War table", "*A* --b \u2660 \u2265")
    (project / "dealer.md").write_text("# T\n\n```{warodds} formula rtp --rules table.toml\n```\n")
    assert build(project, "-b", "latex") == (0, "")
    (source,) = (project.parent / "out").glob("*.tex")
    text = source.read_text("utf-8")
    assert r"\DeclareUnicodeCharacter{2660}" in text
    assert r"\textrm{rtp} = \frac" in text
    assert "*A*" in text
    assert "\u2013b" not in text
    assert list((project.parent / "out").glob("*.png"))
