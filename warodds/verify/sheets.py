"""Grids of text cells, and reading one from a separated text file."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from warodds.errors import InputError

MAX_ROWS = 100_000
MAX_COLUMNS = 500
_SEPARATORS = "\t;,|"
_ROWS_SEARCHED = 200


class Cell(NamedTuple):
    """A cell as a reader sees it. `problem` says why that cannot be known."""

    text: str
    problem: str = ""
    unrounded: str = ""  # a workbook's number before its format rounds it


EMPTY = Cell("")


@dataclass(frozen=True)
class Row:
    """A row that is not empty, with its number in the file."""

    number: int
    cells: list[Cell]

    def at(self, column: int) -> Cell:
        """The cell in a column, which may be past the row's end."""
        return self.cells[column] if column < len(self.cells) else EMPTY

    @cached_property
    def filled(self) -> list[int]:
        """The columns that hold something."""
        return [column for column, cell in enumerate(self.cells) if cell != EMPTY]

    @property
    def texts(self) -> list[str]:
        """The text of the cells that hold something."""
        return [self.cells[column].text for column in self.filled]


@dataclass(frozen=True)
class Sheet:
    """A text file, or one sheet of a workbook."""

    file: str
    rows: list[Row]
    name: str = ""
    separator: str = ""
    hidden: bool = False

    @property
    def place(self) -> str:
        """Where it is, in a message."""
        return f'{self.file}, sheet "{self.name}"' if self.name else self.file


def column_letters(column: int) -> str:
    """A column's name in a spreadsheet: 0 is A, 26 is AA."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def too_large() -> InputError:
    """The error for a grid beyond the limits."""
    return InputError(f"the limits are {MAX_ROWS:,} rows and {MAX_COLUMNS} columns: split it.")


def read_separated(file: str, text: str, is_header: Callable[[Row], bool]) -> Sheet:
    """A CSV or TSV file, split at whichever separator gives it a header."""
    if text.count("\n") > MAX_ROWS + 1:
        raise too_large()
    if declared := re.match(r'"?sep=(.)"?\n', text, re.I):
        return Sheet(file, _split(text[declared.end() - 1 :], declared[1]), separator=declared[1])
    opening = "\n".join(text.split("\n", _ROWS_SEARCHED)[:_ROWS_SEARCHED])

    def merit(separator: str) -> tuple[int, int]:
        rows = _split(opening, separator, strict=False)
        widths = [len(row.filled) for row in rows if is_header(row)]
        return max(widths, default=0), sum(len(row.cells) > 1 for row in rows)

    separator = max(_SEPARATORS, key=merit)
    return Sheet(file, _split(text, separator), separator=separator)


def _split(text: str, separator: str, strict: bool = True) -> list[Row]:
    # Spaces after a closing quote are harmless; any other stray quote could swallow rows.
    text = re.sub(f'(?<=") +(?={re.escape(separator)}|$)', "", text, flags=re.M)
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    rows, line = [], 1
    try:
        for record in reader:
            if any(field.strip() for field in record[MAX_COLUMNS:]) and strict:
                raise too_large()
            cells = [Cell(_unwrapped(field.strip())) for field in record[:MAX_COLUMNS]]
            if any(cell.text for cell in cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"row {line} cannot be split ({error}): check its quotes.") from None
    return rows


def _unwrapped(field: str) -> str:
    """Exports write ="2.90%" to stop a spreadsheet from reformatting the text."""
    return field[2:-1] if field.startswith('="') and field.endswith('"') else field
