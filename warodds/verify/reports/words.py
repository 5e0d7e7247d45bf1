"""A file as a run of words, and where one such run departs from another."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from typing import NamedTuple

from warodds.reading.parts import Cell, Grid, Paragraph, Part, Row

DRAWING = "(drawing)"
_FIGURE = re.compile(r"[^\w]*\d[\W\de]*")
_VAST = re.compile(r"[\d.]+(e\+?\d{1,3})?", re.I)
_IN_STEP = 6  # words that must agree before two runs are taken to have met again
_LONGEST_UNBROKEN = 20
_MOST_PAIRS = 250_000  # of words in a difference that is looked into


class Word(NamedTuple):
    """A word or a number, with the paragraph or cell that holds it."""

    text: str
    place: str
    whole: str
    form: object = None  # all else that must agree, where a format keeps its layout
    grid: Grid | None = None
    column: int = 0
    level: int = 0

    @property
    def is_figure(self) -> bool:
        """Whether it is a number."""
        return bool(_FIGURE.fullmatch(self.text))


class Difference(NamedTuple):
    """The words that were `found` in place of those `wanted`, which start at the index `at`."""

    at: int
    wanted: Sequence[Word]
    found: Sequence[Word]
    is_in_step: bool = False  # nothing near it was added or lost, so one stands for the other


def words_of(parts: Iterable[Part], is_printed: bool = False) -> Iterator[Word]:
    """Every word in order. Print keeps only the text: not its cells, nor how a chart is drawn."""
    for part in parts:
        if isinstance(part, Paragraph):
            for text in part.text.split():
                yield Word(text, part.place, part.text, part.marks, level=part.level)
        elif isinstance(part, Grid):
            for text in part.name.split():
                yield Word(text, part.place, part.name, part.hidden, level=2)
            for row in part.rows:
                yield from _row(part, row, is_printed)
        else:
            yield from (Word(text, part.place, part.labels) for text in part.labels.split())
            if not (is_printed and part.labels):
                yield Word(DRAWING, part.place, part.problem, (part.what, part.drawing))


def _row(grid: Grid, row: Row, is_printed: bool) -> Iterator[Word]:
    for index, (column, cell) in enumerate(row.cells.items()):
        form = cell.marks if is_printed else (column, not index, cell.hidden, cell.marks)
        for text in () if cell.is_copy else _shown(cell).split():
            yield Word(text, grid.place_of(row, column), cell.text, form, grid, column)


def _shown(cell: Cell) -> str:
    """Programs differ in the last digits of a number that is too long for a cell."""
    if cell.problem and _VAST.fullmatch(cell.text) and cell.text.count(".") < 2:
        return f"{Decimal(cell.text):.9e}"
    return cell.text or cell.problem


def differences(
    wanted: Sequence[Word], found: Sequence[Word], is_printed: bool
) -> Iterator[Difference]:
    """Each stretch that differs. In print, a word may be broken and a table's header repeated."""
    ours, theirs = (
        [(w.text, (w.form or None) if not (is_printed and w.text == DRAWING) else id(w)) for w in x]
        for x in (wanted, found)
    )
    starts = defaultdict(list)
    for at in range(len(ours) + 1):
        starts[tuple(ours[at : at + _IN_STEP])].append(at)
    i = j = 0
    while i < len(ours) or j < len(theirs):
        if ours[i : i + 1] == theirs[j : j + 1]:
            if is_printed and wanted[i].is_figure and _has_strayed(wanted, i, found, j):
                yield Difference(i, wanted[i : i + 1], found[j : j + 1])
            i, j = i + 1, j + 1
        elif is_printed and i < len(ours) and (count := _header(wanted[i], found, j)):
            j += count
        elif is_printed and i < len(ours) and (count := _pieces(wanted[i].text, found, j)):
            i, j = i + 1, j + count
        else:
            best = len(ours), len(theirs)
            for to in range(j, len(theirs)):
                if i + to >= sum(best):
                    break
                meetings = starts.get(tuple(theirs[to : to + _IN_STEP]), [])
                if (nearest := bisect_left(meetings, i)) < len(meetings):
                    best = min(best, (meetings[nearest], to), key=sum)
            yield from _narrowed(Difference(i, wanted[i : best[0]], found[j : best[1]]))
            i, j = best


def _header(word: Word, found: Sequence[Word], at: int) -> int:
    """How many of the words from here repeat the header of this word's table."""
    cells = word.grid.rows[0].cells.values() if word.grid else ()
    header = [text for cell in cells for text in cell.text.split()]
    return len(header) * (header == [each.text for each in found[at : at + len(header)]])


def _pieces(text: str, found: Sequence[Word], at: int) -> int:
    """Into how many of the words from here the ends of lines have broken this one."""
    joined = ""
    for count, piece in enumerate(found[at : at + len(text)], 1):
        if (joined := joined + piece.text) == text:
            return count * (count > 1)
        if not (text.startswith(joined) and (len(text) > _LONGEST_UNBROKEN or joined[-1] in "-/")):
            break
    return 0


def _has_strayed(wanted: Sequence[Word], i: int, found: Sequence[Word], j: int) -> bool:
    """Whether a printed figure has moved into a blank cell, which leaves the order as it was."""
    ours, theirs = wanted[i], found[j]
    if not (ours.grid and theirs.grid):
        return False
    headers = (grid.rows[0].cells for grid in (ours.grid, theirs.grid))
    mine, printed = ([cell.text.split() for cell in cells.values()] for cells in headers)
    return mine == printed and ours.column != theirs.column


def _narrowed(whole: Difference) -> Iterator[Difference]:
    """A difference in its smallest parts, with each figure set against the one in its place."""
    at, wanted, found, _ = whole
    ours, theirs = (["#" if w.is_figure else w.text for w in x] for x in (wanted, found))
    if ours != theirs and len(ours) * len(theirs) > _MOST_PAIRS:
        yield whole
        return
    steps = [("equal", 0, len(ours), 0, len(ours))]
    if ours != theirs:
        steps = [*SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()]
    parts = []
    for step, a, b, c, d in steps:
        if step != "equal":
            parts.append(Difference(at + a, wanted[a:b], found[c:d]))
            continue
        for index, (x, y) in enumerate(zip(wanted[a:b], found[c:d], strict=True), at + a):
            if (x.text, x.form or None) != (y.text, y.form or None):
                parts.append(Difference(index, [x], [y], ours == theirs))
    yield from parts or [whole]
