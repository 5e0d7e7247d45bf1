"""How large a file may be. Each limit is for a whole file."""

from collections.abc import Collection
from dataclasses import dataclass

from warodds.errors import InputError

MAX_BYTES = 100 * 2**20  # leaves room for a document's pictures
MAX_TEXT_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 1_500_000
MAX_MERGED_CELLS = 200_000
MAX_CELL_LENGTH = 32_767  # as in Excel; it holds for a paragraph too
MAX_PAGES = 1_000
MAX_PAGE_CHARACTERS = 50_000
MAX_NESTING = 100


def check_size(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    """Refuse tables beyond the limits."""
    if rows > MAX_ROWS + 1 or columns > MAX_COLUMNS:  # a header comes on top of the rows
        raise InputError(f"the limits are {MAX_ROWS:,} rows and {MAX_COLUMNS} columns: split it.")
    check(cells, MAX_CELLS, "cells")


def check_length(length: int) -> None:
    """Refuse a cell or paragraph that is longer than any that a person would write."""
    if length > MAX_CELL_LENGTH:
        raise InputError(
            f"a cell or paragraph is longer than the limit of {MAX_CELL_LENGTH:,} characters."
        )


def check(count: int, limit: int, things: str) -> None:
    """Refuse too many of something."""
    if count > limit:
        raise InputError(f"it has more than the limit of {limit:,} {things}: split it.")


@dataclass
class Tally:
    """How much of the limits a file has used so far."""

    rows: int = 0
    cells: int = 0
    merged: int = 0

    def add_row(self, columns: Collection[int]) -> None:
        """Count a row that is filled in these columns."""
        self.rows += 1
        self.cells += len(columns)
        check_size(self.rows, max(columns, default=0) + 1, self.cells)

    def add_merge(self, cells: int) -> None:
        """Count a merge before it is filled in."""
        self.merged += cells
        if self.merged > MAX_MERGED_CELLS:
            raise InputError(f"it merges more than the limit of {MAX_MERGED_CELLS:,} cells.")
