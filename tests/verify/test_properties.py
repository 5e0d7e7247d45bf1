"""Seeded tables that pass: any contradiction stops them, and no cell of them goes unaccounted."""

import csv
import random
import re

import pytest
from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from sympy import Rational

import warodds
from tests.support import game
from warodds.exact import percent

SEEDS = range(15)
LABELS = {
    "house_edge": ["House edge", "House advantage", "Edge"],
    "element_of_risk": ["Element of risk"],
    "rtp": ["RTP per initial bet", "Return to player (initial wager)"],
    "rtp_wagered": ["RTP per amount wagered"],
}
# Each is false of the main bet of six decks, going to war, with no bonus.
TITLES = [
    *("8 decks", "Single deck", "Eight-deck shoe", "Infinite deck", "Tie bet"),
    *("Always surrender", "With tie bonus", "Pays 2 to 1", "RTP 99.5%"),
]
COLUMNS = [
    *(("Decks", "8"), ("Shoe", "2 decks"), ("Strategy", "surrender"), ("Bet", "tie")),
    *(("Rules", "tie-bonus"), ("Notes", "eight decks"), ("Variance", "9.99")),
]
FOOTNOTES = [
    *("* Eight decks.", "Note: all figures are for a single deck.", "Note: the player surrenders."),
    *("Figures above are for the tie bet.", "* A second tie pays a bonus.", "(1) RTP is 99.5%."),
]


def passing_table(chance):
    """Right figures in one of several layouts, as a list of rows."""
    own, places = game(), chance.randint(3, 5)
    figures = chance.sample(sorted(LABELS), chance.randint(2, 4))
    pairs = [[chance.choice(LABELS[f]), percent(own.figure(f), places)] for f in figures]
    bet = own.bet()
    outcomes = [
        [each.name, str(each.net), percent(Rational(each.combinations, bet.total), places)]
        for each in bet.possible
    ]
    return chance.choice(
        [
            [chance.choice([["Figure", "Claimed"], ["Metric", "Value"], ["", "Value"]]), *pairs],
            [list(row) for row in zip(*pairs, strict=True)],
            [["Outcome", "Pays", "Probability"], *outcomes],
        ]
    )


def verify(rows, folder, ending="csv"):
    file = folder / f"t.{ending}"
    if ending == "csv":
        with file.open("w", newline="", encoding="utf-8") as text:
            csv.writer(text).writerows(rows)
    else:
        book = Workbook()
        for row in rows:
            book.active.append([cell or None for cell in row])
        book.save(file)
    try:
        return warodds.verify_claims(file, show_reading=True)
    except warodds.IncompleteError as error:
        return error.verification


def changed_figures(rows, chance):
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if digits := list(re.finditer(r"\d", cell)):
                at = chance.choice(digits).start()
                digit = (int(cell[at]) + chance.randint(1, 9)) % 10
                changed = [*row[:c], f"{cell[:at]}{digit}{cell[at + 1 :]}", *row[c + 1 :]]
                yield [*rows[:r], changed, *rows[r + 1 :]]


def with_title(rows, chance):
    for title in TITLES:
        yield [[title], *[[]] * chance.randint(0, 1), *rows]


def with_column(rows, chance):
    for header, cell in COLUMNS:
        at = chance.randint(0, len(rows[0]))
        yield [[*row[:at], cell if n else header, *row[at:]] for n, row in enumerate(rows)]


def with_footnote(rows, chance):
    for note in FOOTNOTES:
        yield [*rows, *[[]] * chance.randint(0, 1), [note]]


SPOILERS = [changed_figures, with_title, with_column, with_footnote]


@pytest.mark.parametrize("spoil", SPOILERS)
def test_a_contradiction_stops_a_table_from_passing(tmp_path, spoil):
    for chance in map(random.Random, SEEDS):
        rows = passing_table(chance)
        assert verify(rows, tmp_path), rows
        assert [each for each in spoil(rows, chance) if verify(each, tmp_path)] == []


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("spoil", [lambda rows, _: [rows], *SPOILERS])
def test_every_filled_cell_is_accounted_for(tmp_path, spoil, ending):
    for chance in map(random.Random, SEEDS):
        rows = chance.choice(list(spoil(passing_table(chance), chance)))
        taken = {each.place.rpartition(", ")[2] for each in verify(rows, tmp_path, ending).reading}
        lost = [
            cell
            for r, row in enumerate(rows, 1)
            for c, cell in enumerate(row, 1)
            if cell and not taken & {f"{get_column_letter(c)}{r}", f"row {r}"}
        ]
        assert not lost, rows
