"""Numbering the paragraphs and tables of a document that has no fixed pages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from warodds.reading.limits import Tally, check_size
from warodds.reading.parts import Cell, Grid, Kind, Part, Place, Row, Unreadable, address, paragraph
from warodds.reading.superscripts import Run, first_doubt, styled_cell

BREAK = Run("\n")
_UNTIDY = re.compile(r"  |[\t\n]")


@dataclass
class Passage:
    """What a paragraph or cell holds. The unreadable things have no place yet."""

    runs: list[Run] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)

    def cell(self) -> Cell:
        """The text, with single spaces and no empty lines."""
        cell = styled_cell(self.runs)
        if not _UNTIDY.search(cell.text):
            return cell
        return replace(cell, text=re.sub(r" ?\n[ \n]*", "\n", re.sub(r"[ \t]+", " ", cell.text)))

    def lines(self) -> list[Cell]:
        """The text between breaks. A break before a small letter only wraps a sentence."""
        lines: list[list[Run]] = [[]]
        for run, after in zip(self.runs, [*self.runs[1:], BREAK], strict=False):
            if run != BREAK or (after.text.lstrip()[:1].islower() and not after.is_raised):
                lines[-1].append(run)
            else:
                lines.append([])
        cells, doubt = list(map(styled_cell, lines)), first_doubt(self.runs)
        return [replace(cell, doubt=doubt) for cell in cells] if doubt else cells


class Slot(NamedTuple):
    """A table's cell, and how many columns and rows it covers."""

    passage: Passage
    across: int = 1
    down: int = 1


class Flow:
    """The parts of a document, as they are met."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.parts: list[Part] = []
        self._tally, self._paragraphs, self._tables = Tally(), 0, 0

    def add_paragraph(
        self, passage: Passage, kind: Kind = Kind.TEXT, level: int = 0, spot: str = ""
    ) -> None:
        """Add a paragraph, or one for each line of plain text. Without a spot it is numbered."""
        if not (passage.runs or passage.unreadable):
            return
        cells = passage.lines() if kind in (Kind.TEXT, Kind.MARGIN) else [passage.cell()]
        if not (passage.unreadable or any(cell.text for cell in cells)):
            return
        if not spot:
            self._paragraphs += 1
        self._tally.add_row(range(1))
        place = Place(self.file, spot=spot or f"paragraph {self._paragraphs}")
        self.parts += [paragraph(place, cell, kind, level) for cell in cells if cell.text]
        self.parts += _placed(passage, place)

    def add_table(self, slots: Sequence[Iterable[Slot]], caption: Passage) -> None:
        """Add a table, with every cell of each merge filled in."""
        self._tables += 1
        place = Place(self.file, f"table {self._tables}")
        filled: list[dict[int, Cell]] = [{} for _ in slots]
        unreadable, rows = _placed(caption, place), []
        for index, row in enumerate(slots):
            column = 0
            for passage, across, down in row:
                while column in filled[index]:
                    column += 1
                if passage.unreadable:
                    unreadable += _placed(passage, place._replace(spot=address(column, index + 1)))
                cell = passage.cell()
                if across * down > 1:
                    check_size(columns=across)
                    covered, copy = filled[index : index + down], replace(cell, is_copy=True)
                    self._tally.add_merge(across * len(covered))
                    for cells in covered:
                        cells.update(dict.fromkeys(range(column, column + across), copy))
                filled[index][column] = cell
                column += across
            if cells := {c: cell for c, cell in sorted(filled[index].items()) if cell.text}:
                self._tally.add_row(cells)
                rows.append(Row(index + 1, cells))
        title = paragraph(place, caption.cell(), Kind.CAPTION)
        if title.marks or title.own_mark:  # a grid's name could not carry them
            self.parts += [title, Grid(place, tuple(rows)), *unreadable]
        else:
            self.parts += [Grid(place, tuple(rows), title.text, doubt=title.doubt), *unreadable]


def _placed(passage: Passage, place: Place) -> list[Unreadable]:
    return [replace(thing, place=place) for thing in passage.unreadable]
