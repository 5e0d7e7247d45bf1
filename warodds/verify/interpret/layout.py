"""The lie of a grid: which rows are headers, and which tables stand side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from warodds.reading.parts import Cell, Row
from warodds.verify.interpret.language import (
    NUMBER_ROLES,
    Language,
    is_blank,
    plain_mark,
    split_marks,
)

_DITTO = (
    '"',
    "''",
    '""',
    "\u3003",
    "\u201d",
    "\u201c",
    "\u2033",
    "ditto",
    "do.",
    "same",
    "as above",
    "same as above",
)
_SETTING_ROLES = (*NUMBER_ROLES, "strategy", "rules", "bet", "base", "reference", "notes")
_ACROSS_ROLES = (*NUMBER_ROLES, "strategy", "rules", "bet", "outcome", "scenario", "base")


def tidied(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows with dittos filled in, footnote marks set apart, and each banner as one cell."""
    above: dict[int, Cell] = {}
    for row in rows:
        cells = dict(row.cells)
        for column, cell in row.cells.items():
            if cell.text.lower() in _DITTO and column in above:
                cells[column] = replace(above[column], is_copy=False)
            elif len(row.cells) > 1 and (split := split_marks(cell.text))[1] and split[0]:
                cells[column] = replace(cell, text=split[0], marks=(*cell.marks, *split[1]))
            if cell.marks:
                cells[column] = replace(
                    cells[column], marks=tuple(map(plain_mark, cells[column].marks))
                )
        first, *rest = cells.items()
        if rest and all(cell.is_copy and cell.text == first[1].text for _, cell in rest):
            cells = (
                dict([first])
                if first[0] == min(above, default=first[0]) == 0 or (not above and not first[0])
                else cells
            )
        above = above | cells
        yield Row(row.number, cells, row.place)


class Layout:
    """Tells what kind of row each is, from its words and never from its numbers' being right."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def role(self, cell: Cell) -> str:
        """What a heading says that its column or row holds."""
        return "" if self.language.is_value(cell.text) else self.language.label(cell.text).name.role

    def values(self, row: Row) -> list[int]:
        """The columns that hold a number, or what should have been one."""
        return [
            c for c, cell in row.cells.items() if cell.problem or self.language.is_value(cell.text)
        ]

    def is_heading(self, cell: Cell) -> bool:
        """Whether a cell names what a column holds."""
        if self.language.is_value(cell.text):
            return False
        name = self.language.label(cell.text).name
        says = name.role or name.facts.keys() & {"figure", "status", "unit", "extreme"}
        return (
            bool(says)
            and not name.left_over
            and not name.values
            and len(name.kinds & {"remark", "denial"}) == 0
        )

    def is_across(self, row: Row) -> bool:
        """Whether a row's first cell says what its others are: "Decks, 6, 8"."""
        first, *rest = row.cells.values()
        return (
            len(rest) > 1
            and self.role(first) in _ACROSS_ROLES
            and not any(map(self.is_heading, rest))
        )

    def is_setting(self, row: Row) -> bool:
        """Whether a row gives settings, each a name and its value: "Decks, 8"."""
        first, *rest = (cell for cell in row.cells.values() if not cell.is_copy)
        role = self.role(first)
        if not rest or role not in _SETTING_ROLES:
            return False
        if self.is_heading(rest[0]) and role not in ("base", "notes"):
            return False
        if len(rest) == 1 or role in ("notes", "reference"):
            return role not in ("notes", "reference") or sum(map(self.is_heading, rest)) < 2
        says = [self.language.label(cell.text, role).name.facts for cell in rest[1:]]
        return self.role(rest[1]) in _SETTING_ROLES or (role in NUMBER_ROLES and not any(says))

    def is_header(self, row: Row, below: Row | None, is_apart: bool) -> bool:
        """Whether a row heads those below it. Amid a table's rows it needs a known heading."""
        cells = list(row.cells.values())
        if below is None or (len(cells) > 1 and self.is_setting(row)):
            return False
        if len(cells) == 1:
            (column,) = row.cells
            return (
                column > min(below.cells)
                and column in self.values(below)
                and len(self.values(below)) == 1
                and not self.values(row)
            )
        if self.is_across(row):
            return is_apart
        values = [row.cells[column].text for column in self.values(row)]
        if values:
            first = self.language.label(cells[0].text).name
            are_labels = (
                all(text.isdigit() and int(text) < 100 for text in values) and len(values) > 1
            )
            are_odds = (
                all("odds" in self.language.label(text).name.facts for text in values)
                and len(values) > 1
            )
            is_open = min(row.cells) > min(below.cells) or (
                first.role and not first.facts.get("figure")
            )
            return bool(is_apart and is_open and (are_labels or are_odds))
        if any(map(self.is_heading, cells[1:])) and (
            is_apart or self.role(cells[0]) or sum(map(self.is_heading, cells)) > 1
        ):
            return (
                self.is_heading(cells[0])
                or len(cells) > 2
                or min(row.cells) > min(below.cells)
                or not self._says_much(cells[0])
                or (
                    self.is_heading(cells[1])
                    and "figure" in self.language.label(cells[1].text).name.facts
                )
            )
        heads_values = set(self.values(below)) & set(
            list(row.cells)[min(row.cells) == min(below.cells) :]
        )
        is_pair = (
            len(cells) == 2
            and min(row.cells) == min(below.cells)
            and not self.is_heading(cells[0])
            and self._says_much(cells[0])
        )
        is_clear = (
            is_apart
            or (self.is_heading(cells[0]) and self.role(cells[0]))
            or min(row.cells) > min(below.cells)
        )
        return (
            bool(heads_values)
            and bool(is_clear)
            and not is_pair
            and not any(is_blank(cell.text) for cell in cells[1:])
        )

    def _says_much(self, cell: Cell) -> bool:
        name = self.language.label(cell.text).name
        return bool(name.facts or name.unplaced or name.kinds & {"inert", "rank", "soft"})

    def is_upper_header(self, row: Row, header: Row) -> bool:
        """Whether a row groups the columns of the header just below it."""
        groups = {
            c: cell
            for c, cell in row.cells.items()
            if c > min(header.cells) or c < min(header.cells) - 1
        }
        if (
            not groups
            or header.number - row.number > 1
            or (self.is_setting(row) and not self.is_across(row))
        ):
            return False
        if self.is_across(row):
            return True
        texts = [cell.text for cell in header.cells.values()]
        is_spread = any(cell.is_copy for cell in groups.values()) or len(set(texts)) < len(texts)
        is_apart = min(row.cells) > min(header.cells) or max(row.cells) - min(row.cells) >= len(
            row.cells
        )
        is_full = len(row.cells) > 2 and row.cells.keys() >= header.cells.keys()
        names = [self.language.label(cell.text).name for cell in groups.values()]
        is_known = any(name.facts or name.role for name in names) and not self.values(row)
        return is_known and (is_spread or is_full or (is_apart and len(row.cells) > 1))

    def panes(self, rows: list[Row]) -> Iterator[list[list[Row]]]:
        """Runs of rows, each cut into the tables that stand side by side in it."""
        if (whole := self._cut(rows))[1:]:
            yield whole
            return
        plain: list[Row] = []
        for _, numbered in groupby(enumerate(rows), lambda each: each[1].number - each[0]):
            band = [row for _, row in numbered]
            if len(band) < len(rows) and (cut := self._cut(band))[1:]:
                yield from ([plain], cut)
                plain = []
            else:
                plain += band
        yield [plain]

    def _cut(self, rows: list[Row]) -> list[list[Row]]:
        filled = {column for row in rows for column in row.cells}
        starts = {column for column in filled if column - 1 not in filled}
        for row in rows[:20]:
            first, *rest = row.cells.items()
            starts |= {
                c
                for c, cell in rest
                if cell.text == first[1].text
                and not cell.is_copy
                and c > first[0] + 1
                and self.role(cell)
            }
        for start in sorted(starts)[1:]:
            left, right = (_part(rows, start, is_right) for is_right in (False, True))
            if self._stands_alone(left) and self._stands_alone(right):
                return [left, *self._cut(right)]
        return [rows]

    def _stands_alone(self, rows: list[Row]) -> bool:
        """Whether these rows have both their own labels and their own values."""
        for row in rows[:50]:
            first, *rest = row.cells.values()
            if rest and self.role(first) in NUMBER_ROLES:
                return True
            if rest and (values := self.values(row)) and values[0] > min(row.cells):
                return True
        return False


def _part(rows: list[Row], start: int, is_right: bool) -> list[Row]:
    parts = (
        replace(r, cells={c: x for c, x in r.cells.items() if (c >= start) == is_right})
        for r in rows
    )
    return [row for row in parts if row.cells]
