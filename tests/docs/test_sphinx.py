import contextlib
import io
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

from tests.support import ROOT, flat

EXAMPLE = ROOT / "examples" / "sphinx"
FAULTS = [
    ".. warodds:: odds --decks 0",
    ".. warodds:: odds --rules missing.toml",
    '.. warodds:: odds --remove "A',
    "See :warodds:`odds | no such row`.",
    "See :warodds:`verify --claim house_edge=9.9% | .passed`.",
    ".. warodds:: odds\n   :chart:",
    ".. warodds:: verify --claim house_edge=9.9%\n   :exit-code: 1",
]


def build(project, *options):
    """From another folder, since a page's files are found beside the page."""
    errors = io.StringIO()
    with contextlib.chdir(project.parent), contextlib.redirect_stderr(errors):
        code = build_main(["-q", "-W", "--keep-going", "-N", *options, str(project), "out"])
    return code, errors.getvalue()


def page(project, name="index"):
    text = (project.parent / "out" / f"{name}.html").read_text("utf-8")
    return BeautifulSoup(text, "html.parser").find(role="main")


def rows(table):
    return [[cell.text for cell in row(["th", "td"])] for row in table("tr")]


def edit(file, old, new):
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def copy_of_example(folder):
    return shutil.copytree(EXAMPLE, folder / "source", ignore=shutil.ignore_patterns("_build"))


def test_the_example_is_fit_to_publish_and_follows_its_rules_file(tmp_path):
    project = copy_of_example(tmp_path)
    assert build(project) == (0, "")
    index, cards = page(project), page(project, "cards")
    assert "The house edge is 2.33% of" in flat(index.text)
    assert "After 100 rounds, 40% of" in flat(index.text)
    assert rows(index("table")[1])[:2] == [
        ["Result", "Pays", "Chance", "1 in"],
        ["four of a kind", "250 to 1", "0.04%", "2,803.57"],
    ]
    assert [cell["class"] for cell in index.table("td")[:2]] == [["text-left"], ["text-right"]]
    assert b"<svg" in (tmp_path / "out" / index.img["src"]).read_bytes()
    assert ["9", "54.0%", "7.4%", "38.6%"] in rows(cards.table)
    assert "toml" not in f"{index}{cards}"

    edit(project / "table.toml", "decks = 6", "decks = 1")
    for _ in range(2):  # the second build has nothing new to read, and must still fail
        code, errors = build(project)
        assert code == 1
        assert re.search(r"cards.md:14: WARNING: verify .* FAIL", errors)
    assert "The house edge is 2.06% of" in flat(page(project).text)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Pages with faults, and pages in folders of their own, all built once and in parallel."""
    project = copy_of_example(tmp_path_factory.mktemp("site"))
    contents = ".. toctree::\n   :glob:\n\n   cards\n   */page\n"
    (project / "index.rst").write_text("\n\n".join(["Title\n=====", *FAULTS, contents]))
    (project / "par.csv").write_text("figure,claimed\nhouse edge,2.88%\nwar zest,3.10%\n")
    (project / "cards.md").write_text(
        "# T\n\n```{warodds} odsd\n```\n\n```{warodds} verify par.csv\n```\n"
    )
    rules = (project / "table.toml").read_text()
    for decks in range(1, 7):
        folder = project / str(decks)
        folder.mkdir()
        (folder / "table.toml").write_text(rules.replace("decks = 6", f"decks = {decks}"))
        text = "# T\n\n{warodds}`compare house_edge --rules table.toml --digits 2`\n\n"
        chart = "```{warodds} seats 1\n:chart: only\n```\n" if decks in (1, 6) else ""
        (folder / "page.md").write_text(text + chart)
    return project, *build(project, "-j", "2")


def test_each_fault_is_a_warning_at_its_line_until_it_is_mended(site):
    project, code, errors = site
    places = {"cards.md:3", "cards.md:6", *(f"index.rst:{n}" for n in (4, 6, 8, 10, 12, 14))}
    assert (code, set(re.findall(r"(\S+?): WARNING", errors.replace(f"{project}/", "")))) == (
        1,
        places,
    )
    assert "FAIL" in page(project).text
    shutil.copy(project / "table.toml", project / "missing.toml")
    assert "index.rst:6" not in build(project)[1]


def test_a_check_that_could_not_read_everything_is_shown_and_fails(site):
    project, _, errors = site
    assert re.search(r"cards.md:6: WARNING: .*INCOMPLETE", errors)
    assert "zest" in page(project, "cards").text


def test_pages_in_folders_of_their_own_build_in_parallel(site):
    project, *_ = site
    edges = [page(project, f"{decks}/page").p.text for decks in range(1, 7)]
    assert edges == ["2.06%", "2.24%", "2.29%", "2.31%", "2.32%", "2.33%"]
    assert (project.parent / "out" / "6" / page(project, "6/page").img["src"]).exists()


def test_a_name_stays_text_in_latex_too(tmp_path):
    project = copy_of_example(tmp_path)
    edit(project / "table.toml", "Casino War", "*A* --b \u2660 \u2265")
    (project / "cards.md").write_text("# T\n\n```{warodds} formula rtp --rules table.toml\n```\n")
    assert build(project, "-b", "latex") == (0, "")
    (source,) = (tmp_path / "out").glob("*.tex")
    text = source.read_text("utf-8")
    assert r"\DeclareUnicodeCharacter{2660}" in text
    assert r"\textrm{rtp} = \frac" in text
    assert "*A*" in text
    assert "\u2013b" not in text
    assert list((tmp_path / "out").glob("*.png"))
