"""`verify` on large submissions, and on those that it must refuse.

Run it alone with `python -m tests.benchmarks.verify`.
"""

import random
import tempfile
import zipfile
from pathlib import Path

from openpyxl import Workbook
from reportlab.pdfgen.canvas import Canvas
from tabulate import tabulate

from tests.benchmarks.run import alone, ms
from warodds import analyse, load_rules
from warodds.exact import percent

HEADER = ("rules", "decks", "strategy", "figure", "claimed")
FIGURES = ("house_edge", "element_of_risk", "rtp_wagered", "tie.house_edge", "tie_probability")
ROWS_A_PAGE = 45


def claims(count, are_wrong=False):
    """Claims over 100 games. A wrong one is a tenth too large."""
    chance = random.Random(0)
    games = [
        ((rules, str(decks), play), analyse(load_rules(rules, decks=decks), strategy=play))
        for rules in ("standard", "tie-bonus")
        for decks in range(1, 26)
        for play in ("war", "surrender")
    ]
    for index in range(count):
        (setup, game), figure = games[index % len(games)], chance.choice(FIGURES)
        value = game.figure(figure) * (11 if are_wrong else 10) / 10
        yield (*setup, figure, percent(value, chance.randint(2, 6)))


def write_csv(path, count, are_wrong=False):
    path.write_text("\n".join(map(",".join, [HEADER, *claims(count, are_wrong)])))


def write_pdf(path, pages):
    pdf, lines = Canvas(str(path)), list(claims(pages * ROWS_A_PAGE))
    for start in range(0, len(lines), ROWS_A_PAGE):
        for number, row in enumerate([HEADER, *lines[start : start + ROWS_A_PAGE]]):
            pdf.setFont("Helvetica" if number else "Helvetica-Bold", 10)
            for column, text in enumerate(row):
                pdf.drawString(60 + 100 * column, 760 - 15 * number, text)
        pdf.showPage()
    pdf.save()


def write_lines(path, line, count):
    with path.open("w") as file:
        file.writelines(["figure,claimed\n", *[f"{line}\n"] * count])


def write_workbook(path, columns, count, after=""):
    """A workbook of identical rows, written as XML, since a library would take minutes."""
    Workbook().save(empty := path.with_stem("empty"))
    row = "<row>" + "<c><v>1</v></c>" * columns + "</row>"
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            data = old.read(name).decode()
            if name.endswith("sheet1.xml"):
                start = data.partition("<sheetData")[0]
                data = f"{start}<sheetData>{row * count}</sheetData>{after}</worksheet>"
            new.writestr(name, data)


LINK = '<hyperlinks><hyperlink ref="A1:A1048576" location="A1"/></hyperlinks>'
# What is verified, the exit code, the file's ending, and how to write it.
CASES = [
    ("10,000 claims over 100 games", 0, "csv", write_csv, 10_000),
    ("100,000 claims over 100 games", 0, "csv", write_csv, 100_000),
    ("10,000 claims, all wrong", 1, "csv", write_csv, 10_000, True),
    (f"a 50-page PDF of {50 * ROWS_A_PAGE:,} claims", 0, "pdf", write_pdf, 50),
    (f"a 500-page PDF of {500 * ROWS_A_PAGE:,} claims", 0, "pdf", write_pdf, 500),
    (
        "99,000 claims with 200 trailing commas",
        0,
        "csv",
        write_lines,
        "sd,1.05" + "," * 200,
        99_000,
    ),
    ("99,000 rows of one word and 200 commas", 2, "csv", write_lines, "x" + "," * 200, 99_000),
    ("refusing a workbook with a column of links", 2, "xlsx", write_workbook, 1, 1, LINK),
    ("refusing 5 million cells of text", 2, "csv", write_lines, ",".join("1" * 100), 50_000),
    ("refusing 5 million cells in a workbook", 2, "xlsx", write_workbook, 100, 50_000),
    ("refusing a value of 100,000 digits", 2, "csv", write_lines, "rtp,0." + "9" * 100_000, 1),
    ("refusing a workbook of 501 columns", 2, "xlsx", write_workbook, 501, 2_000),
]


def verify_and_print(path):
    from warodds.cli.app import run

    return run(["verify", str(path)]).code


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for work, expected, ending, write, *arguments in CASES:
            write(path := Path(folder) / f"claims.{ending}", *arguments)
            seconds, megabytes, code = alone(verify_and_print, path)
            assert code == expected, work
            yield f"`verify`, {work}", ms(seconds), f"{megabytes} MB"


if __name__ == "__main__":
    print(tabulate(rows(), ["work", "time", "memory"], "pipe", disable_numparse=True))
