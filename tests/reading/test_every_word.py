"""Every word of a document comes out once, in its own cell or paragraph, however it was saved."""

import re

import pytest

from tests.reading import made_up
from tests.reading.programs import converted, printed
from tests.reading.support import body, doubts, parts, tables
from tests.support import cli
from warodds.reading.parts import Grid, Kind, Paragraph

SEEDS = range(3)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    for seed in SEEDS:
        blocks = made_up.document(seed)
        for ending in made_up.ENDINGS:
            made_up.save(blocks, folder / f"{seed}.{ending}")
        made_up.save_word(blocks, folder / f"{seed}.docx", footer="In confidence")
    return folder


PROGRAMS = ("Chromium pdf", "LibreOffice pdf", "LibreOffice docx")


@pytest.mark.parametrize(
    "maker",
    ["html", "md", "docx", "pdf", *(pytest.param(x, marks=pytest.mark.long) for x in PROGRAMS)],
)
def test_a_made_up_document_is_read_back(folder, maker):
    program, _, ending = maker.rpartition(" ")
    if program == "Chromium":
        files = [printed(folder / f"{seed}.html") for seed in SEEDS]
    elif program:
        files = converted([folder / f"{seed}.docx" for seed in SEEDS], ending)
    else:
        files = [folder / f"{seed}.{ending}" for seed in SEEDS]
    for seed, file in zip(SEEDS, files, strict=True):
        blocks = made_up.document(seed)
        assert body(file) == made_up.expected(blocks)
        headings = [block.text for block in blocks if isinstance(block, made_up.Heading)]
        assert [p.text for p in parts(file, Paragraph) if p.kind is Kind.HEADING] == headings
        assert set(doubts(file).values()) == {""}


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_made_up_sheet_is_read_back(folder, seed, ending):
    (grid,) = parts(folder / f"{seed}.{ending}")
    rows = enumerate(made_up.as_rows(made_up.document(seed)), 1)
    assert {(row.number, c): cell.text for row in grid.rows for c, cell in row.cells.items()} == {
        (number, column): text for number, row in rows for column, text in enumerate(row) if text
    }


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    page = tmp_path_factory.mktemp("report") / "report.html"
    for ending in (".html", ".md", ".xlsx"):
        cli(f"report --output {page.with_suffix(ending).as_posix()}")
    return page


@pytest.mark.long
def test_our_own_report_prints_to_the_same_tables(report):
    in_print = tables(printed(report))
    of_figures = [t for t in tables(report) if re.search(r"\d\.\d\d", str(t))]
    assert len(of_figures) > 8
    assert [table for table in of_figures if table not in in_print] == []


def test_our_own_report_has_the_same_tables_in_markdown(report):
    assert tables(report.with_suffix(".md")) == tables(report)


@pytest.mark.long
def test_our_own_workbook_reads_the_same_when_libreoffice_has_saved_it(report):
    workbook = report.with_suffix(".xlsx")
    ours, theirs = (
        {
            (grid.name, row.number, column): cell.text
            for grid in parts(file, Grid)
            for row in grid.rows
            for column, cell in row.cells.items()
            if not cell.doubt
        }
        for file in (workbook, *converted([workbook], "xlsx"))
    )
    assert "2.8771%" in ours.values()
    assert ours.items() <= theirs.items()
