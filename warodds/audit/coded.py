"""A log as the table `log`, in which each cell is a small code.

The code is the cell's place among the distinct texts of its column, so Python reads each text
once, and SQL only ever groups codes. Ids and labels stay text.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from warodds.audit import cells
from warodds.audit.cells import VOID, Money
from warodds.audit.columns import CARD, Column
from warodds.audit.database import Database
from warodds.audit.results import MAX_LISTED, Notebook, Request
from warodds.audit.sources import Sheet
from warodds.errors import InputError, listed, quoted
from warodds.game.cards import RANKS, SUITS, Card

CARDS = [Card(rank, suit) for rank in range(len(RANKS)) for suit in (*range(len(SUITS)), None)]


@dataclass
class Field:
    """A column of `log`: its name there and in the file, and what each code stands for."""

    sql: str
    header: str
    values: list[Any]  # None for a blank, and an InputError for what cannot be read

    @cached_property
    def has_zero(self) -> bool:
        """Whether any amount is written as zero."""
        return any(isinstance(value, Money) and not value.value for value in self.values)

    def lookup(self, value_of: Callable[[Any], int]) -> str:
        """SQL for a number that depends on the cell's value."""
        return f"{[int(value_of(value)) for value in self.values]}[{self.sql} + 1]"

    def where(self, test: Callable[[Any], object]) -> str:
        """SQL for whether the cell's value passes a test."""
        codes = [str(code) for code, value in enumerate(self.values) if test(value)]
        return f"{self.sql} IN ({', '.join(codes)})" if codes else "false"

    def merged(self, key: Callable[[Any], Hashable]) -> str:
        """SQL for one code that stands for all the values that are alike."""
        codes = {key(value): code for code, value in enumerate(self.values)}
        return self.lookup(lambda value: codes[key(value)])

    def card(self, by_suit: bool = True) -> str:
        """SQL for the card's index in CARDS; -1 where there is none."""
        return self.lookup(
            lambda x: CARDS.index(x if by_suit else Card(x.rank)) if isinstance(x, Card) else -1
        )

    @property
    def differs(self) -> str:
        """SQL for whether a group of rows has two different values here, blanks aside."""
        number = f"if({self.where(lambda value: value is None)}, NULL, {self.merged(str)})"
        return f"coalesce(min({number}) <> max({number}), false)"

    def value(self, code: int) -> Any:
        """What a code stands for, if it can be read."""
        if isinstance(value := self.values[code], InputError):
            raise InputError(f"under {quoted(self.header)}, {value}")
        return value


@dataclass
class Log:
    """`log` also has each row's `shape`, its IDS, and as its `part` the label that --by names."""

    db: Database
    request: Request
    book: Notebook
    sheets: list[Sheet]
    starts: list[int]  # the row of `log` at which each sheet starts, and then its length
    fields: dict[Column, Field]
    ids: dict[str, str]  # the header of each kind

    @property
    def name(self) -> str:
        """Its files, for a heading or a message."""
        first, *others = (sheet.place for sheet in self.sheets)
        return f"{first} and {len(others):,} more" if others[2:] else listed([first, *others])

    @property
    def cards(self) -> list[Field]:
        """The columns of cards, in the order in which they are dealt."""
        return [self.fields[column] for column in sorted(self.fields) if column.kind == CARD]

    @property
    def is_void(self) -> str:
        """SQL for whether a row was voided."""
        tests = (
            x.where(lambda y: y == VOID) for c, x in self.fields.items() if c.kind in cells.WORDS
        )
        return f"({' OR '.join(tests) or 'false'})"

    def sheet_of(self, row: int) -> int:
        """The index of the sheet that a row is in."""
        return bisect_right(self.starts, row) - 1

    def place(self, row: int, count: int = 1) -> str:
        """Where a row is in its file, as the first of `count`."""
        sheet = self.sheets[index := self.sheet_of(row)]
        place = f"{sheet.place}, {sheet.noun} {row - self.starts[index] + sheet.first_row}"
        return f"{place} and {count - 1:,} more" if count > 1 else place

    def listing(self, rows: str, more: str = "NULL") -> list[tuple[str, str, Any]]:
        """The place and round of the first rows that a query gives, with one `more` value."""
        found = self.db.rows(
            f"SELECT row, {'round' if 'round' in self.ids else 'NULL'}, more FROM log "
            f"JOIN (SELECT row, {more} AS more FROM ({rows}) ORDER BY ALL LIMIT {MAX_LISTED}) "
            "ON log.rowid = row ORDER BY row, more"
        )
        return [(self.place(row), name or "", extra) for row, name, extra in found]

    def ask(self, problem: str) -> None:
        """Note something that the log leaves open."""
        self.book.problems.append(f"{self.name}: {problem}")
