"""Numbering the paragraphs and tables of a document that has no fixed pages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from warodds.reading.limits import Tally, check_size
from warodds.reading.parts import Cell, Grid, Paragraph, Part, Row, Unreadable, column_letters
from warodds.reading.superscripts import Run, styled_cell

BREAK = Run("\n")
_UNTIDY = re.compile(r"  |[\t\n]")


@dataclass
class Passage:
    """What a paragraph or cell holds. The unreadable things have no place yet."""

    runs: list[Run] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    hidden: str = ""  # those of its characters that are not shown

    def doubts(self) -> list[Unreadable]:
        """What cannot be read, and any hidden figures among text that is shown."""
        texts = (self.hidden, *(run.text for run in self.runs))
        hidden, *each = (len("".join(text.split())) for text in texts)
        is_mixed = hidden < sum(each) and re.search(r"[-\d\u2212]", self.hidden)
        return list(dict.fromkeys(self.unreadable + [altered("hidden figures")] * bool(is_mixed)))

    def cell(self) -> Cell:
        """The text, with single spaces and no empty lines."""
        cell = styled_cell(self.runs)
        if not (self.hidden or _UNTIDY.search(cell.text)):
            return cell
        text = re.sub(r" ?\n[ \n]*", "\n", re.sub(r"[ \t]+", " ", cell.text))
        return Cell(text, marks=cell.marks, hidden=bool(self.hidden))


class Slot(NamedTuple):
    """A table's cell, and how many columns and rows it covers."""

    passage: Passage
    across: int = 1
    down: int = 1


def altered(what: str) -> Unreadable:
    """Tracked changes or struck-out text, which leave two readings."""
    return Unreadable("", what, f"it has {what}, so its wording is in doubt: ask for a clean copy.")


class Flow:
    """The parts of a document, as they are met."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.parts: list[Part] = []
        self._tally, self._paragraphs, self._tables = Tally(), 0, 0

    def add_paragraph(
        self, passage: Passage, level: int = 0, is_margin: bool = False, name: str = ""
    ) -> None:
        """Add a paragraph for each line that a break starts, unless it is in mid-sentence."""
        lines: list[list[Run]] = [[]]
        for run, after in zip(passage.runs, [*passage.runs[1:], BREAK], strict=False):
            if run != BREAK:
                lines[-1].append(run)
            elif level or after.text.lstrip()[:1].islower():
                lines[-1].append(Run(" "))
            else:
                lines.append([])
        cells = [cell for line in lines if line and (cell := Passage(line).cell()).text]
        if not (cells or passage.unreadable):
            return
        self._paragraphs += not name
        self._tally.add_row(range(1))
        place = f"{self.file}, {name or f'paragraph {self._paragraphs}'}"
        self.parts += [Paragraph(place, c.text, level, is_margin, c.marks) for c in cells]
        self.parts += _placed(passage, place)

    def add_table(self, slots: Sequence[Iterable[Slot]], caption: Passage | None = None) -> None:
        """Add a table, with every cell of each merge filled in."""
        self._tables += 1
        place, caption = f"{self.file}, table {self._tables}", caption or Passage()
        filled: list[dict[int, Cell]] = [{} for _ in slots]
        unreadable, rows = _placed(caption, place), []
        for index, row in enumerate(slots):
            column = 0
            for passage, across, down in row:
                while column in filled[index]:
                    column += 1
                if passage.unreadable or passage.hidden:
                    unreadable += _placed(passage, f"{place}, {column_letters(column)}{index + 1}")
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
        name = " ".join(caption.cell().text.split())
        self.parts += [Grid(place, tuple(rows), name), *unreadable]


def _placed(passage: Passage, place: str) -> list[Unreadable]:
    return [replace(thing, place=place) for thing in passage.doubts()]
