"""Sheets with the same columns as one table, `log`, in which each cell is a small code.

The code is the cell's place among the distinct texts of its column, so Python reads each text
once, and SQL only ever groups codes.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from warodds.audit import cells
from warodds.audit.columns import CARD, IDS, IGNORE, MONEY, NET, STAKE, SUIT, VAGUE, Column
from warodds.audit.currencies import in_currency
from warodds.audit.database import Database
from warodds.audit.results import MAX_LISTED, Notebook, Request
from warodds.audit.sources import BLANK, BROKEN, WIDE, Sheet
from warodds.errors import InputError, listed, located, plural, quoted, word
from warodds.game.rules import MAIN

MAX_SPELLINGS = 2_000  # in a column of cards or words
MAX_COUNT = 10**13
MISSHAPEN = {
    WIDE: "it has more cells than the header",
    BROKEN: "it is not a whole JSON object",
}
_AMOUNTS = (STAKE, *MONEY, "win", "raised", "wagered", "count")
_WORDS = ("choice", "winner", "side", "bet", *cells.FLAGS)

Headed = tuple[Sheet, list[Column]]


@dataclass
class Field:
    """A column of `log`: its name there and in the file, and what each code stands for."""

    sql: str
    header: str
    values: list[Any]  # None for a blank, and an InputError for what cannot be read

    def lookup(self, value_of: Callable[[Any], int]) -> str:
        """SQL for a number that depends on the cell's value."""
        return f"{[value_of(value) for value in self.values] or [0]}[{self.sql} + 1]"

    def merged(self, key: Callable[[Any], Hashable]) -> str:
        """SQL for one code that stands for all the values that are alike."""
        codes = {key(value): code for code, value in enumerate(self.values)}
        return self.lookup(lambda value: codes[key(value)])

    def value(self, code: int) -> Any:
        """What a code stands for, if it can be read."""
        if isinstance(value := self.values[code], InputError):
            raise InputError(f"under {quoted(self.header)}, {value}")
        return value


@dataclass
class Log:
    """`log` also has each row's `shape`, and the text of the IDS."""

    db: Database
    request: Request
    sheets: list[Sheet]
    starts: list[int]  # the row of `log` at which each sheet starts, and then its length
    fields: dict[Column, Field]
    ids: set[str]
    shares_hand: bool = False  # all the rows of a round have the same cards, as in a live game

    @property
    def cards(self) -> list[Field]:
        """The columns of cards, in the order in which they are dealt."""
        return [self.fields[column] for column in sorted(self.fields) if column.kind == CARD]

    def place(self, row: int) -> str:
        """Where a row is in its file."""
        index = bisect_right(self.starts, row) - 1
        sheet = self.sheets[index]
        return f"{sheet.place}, row {row - self.starts[index] + sheet.first_row}"

    def listing(self, rows: str, more: str = "NULL") -> list[tuple[str, str, Any]]:
        """The place and round of the first rows that a query gives, with one `more` value."""
        found = self.db.rows(
            f"SELECT row, {'round' if 'round' in self.ids else 'NULL'}, more FROM log "
            f"JOIN (SELECT row, {more} AS more FROM ({rows}) ORDER BY row LIMIT {MAX_LISTED}) "
            "ON log.rowid = row ORDER BY row"
        )
        return [(self.place(row), name or "", extra) for row, name, extra in found]


def load(db: Database, pool: Sequence[Headed], request: Request, book: Notebook) -> Log:
    """Scan the sheets twice: for the distinct texts of each column, then for the rows."""
    sheets, (first, columns) = [sheet for sheet, _ in pool], pool[0]
    for sheet, own in pool:
        book.notes += sheet.notes
        for kind, words in ((IGNORE, "not read"), ("label", "taken as labels")):
            if left := [
                quoted(x) for x, c in zip(sheet.header, own, strict=True) if c.kind == kind
            ]:
                book.notes.append(f"Columns {words}: {listed(left)}.")
    ids = [kind for kind in IDS if Column(kind) in columns]
    # Vague columns may turn out to be of different kinds, so each is kept apart.
    coded = [c for c in sorted(columns) if c.kind not in (*IDS, IGNORE, SUIT)]
    keys = [
        (c, coded[:n].count(c))
        for n, c in enumerate(coded)
        if c.kind == VAGUE or c not in coded[:n]
    ]
    names = [f"f{number}" for number in range(len(keys))]

    def texts_of(sheet: Sheet, own: list[Column]) -> str:
        parts = [f"{_cell(own, *key)} AS {name}" for key, name in zip(keys, names, strict=True)]
        parts += [f'{_trimmed(_cell(own, Column(kind), 0))} AS "{kind}"' for kind in ids]
        return f"(SELECT {', '.join(parts)}, shape FROM ({sheet.sql}))"

    scans = [texts_of(*headed) for headed in pool]
    distinct = ", ".join(f"list(DISTINCT {name}) AS {name}" for name in names)
    db.rows(f"CREATE TABLE seen AS SELECT {distinct} FROM ({' UNION ALL '.join(scans)})")
    texts = []
    for name in names:
        members = f"SELECT '' UNION SELECT unnest({name}) FROM seen ORDER BY 1"
        db.rows(f"CREATE TYPE {name}_text AS ENUM ({members})")
        texts.append(db.row(f"SELECT enum_range(NULL::{name}_text)")[0])
    headers = [
        [x for x, c in zip(first.header, columns, strict=True) if c == key][n] for key, n in keys
    ]
    unread = [Field(*parts) for parts in zip(names, headers, texts, strict=True)]
    own_fields = list(zip((key for key, _ in keys), unread, strict=True))
    amounts = {text for text in _among(own_fields, _AMOUNTS) if any(map(str.isdigit, text))}
    request = in_currency(request, amounts, _among(own_fields, ["currency"]))
    # Only commas between cells show that a comma within one is no decimal mark.
    separator = max((sheet.separator for sheet in sheets), key=lambda mark: mark not in ",")
    fields = _read(own_fields, separator, request, book)
    codes = [f"enum_code({name}::{name}_text) AS {name}" for name in names]
    stored = ", ".join([*codes, *(f'"{kind}"' for kind in ids), "shape::TINYINT AS shape"])
    db.rows(f"CREATE TABLE log AS SELECT {stored} FROM {scans[0]} LIMIT 0")
    starts = [0]
    for sheet, scanned in zip(sheets, scans, strict=True):
        (rows,) = db.row(f"INSERT INTO log SELECT {stored} FROM {scanned}")
        if sheet.lines not in (None, rows):
            raise InputError(
                f"{sheet.place} has {plural(sheet.lines or 0, 'line')} but {plural(rows, 'row')}: "
                "in a large file a quote must close on its own line."
            )
        starts.append(starts[-1] + rows)
    if not db.rows(f"FROM log WHERE shape <> {BLANK} LIMIT 1"):
        raise InputError("there is no row under the header.")
    return Log(db, request, sheets, starts, fields, set(ids))


def _cell(columns: list[Column], column: Column, nth: int) -> str:
    """SQL for a column's text. A suit joins its rank, and the parts of an id or a label join."""
    own = [f"c{index}" for index, each in enumerate(columns) if each == column]
    if column.kind == CARD and (suit := column._replace(kind=SUIT)) in columns:
        return f"concat_ws(' ', {own[0]}, c{columns.index(suit)})"
    if column.kind == VAGUE or len(own) == 1:
        return f"coalesce({own[nth]}, '')"
    return f"concat_ws(', ', {', '.join(own)})"


def _trimmed(text: str) -> str:
    """Trimming is slow, and seldom needed."""
    return f"if(prefix({text}, ' ') OR suffix({text}, ' '), trim({text}), {text})"


def _among(fields: Iterable[tuple[Column, Field]], kinds: Sequence[str]) -> set[str]:
    return {text for column, field in fields if column.kind in kinds for text in field.values}


def _read(
    unread: list[tuple[Column, Field]], separator: str, request: Request, book: Notebook
) -> dict[Column, Field]:
    """The fields with their texts read."""
    rules, fields = request.game.rules, dict[Column, Field]()
    for column, field in unread:
        if (column := _settled(column, field, request, book)) in fields:
            both = listed(quoted(each.header) for each in (fields[column], field))
            raise InputError(f'{both} mean the same: give --read "NAME=ignore" for one.')
        fields[column] = field
        if column.kind in (CARD, *_WORDS) and len(field.values) > MAX_SPELLINGS:
            raise InputError(
                f"{quoted(field.header)} has over {MAX_SPELLINGS:,} different values, so it is no "
                f"{column.kind}: say what it is with --read."
            )

    amount = cells.amount_reader(_among(fields.items(), _AMOUNTS), separator, request)
    card = cells.card_reader(_among(fields.items(), [CARD]), request.readings)

    def count(text: str) -> int:
        if (number := amount(text)).q != 1 or not 0 <= number <= MAX_COUNT:
            raise InputError(f"{quoted(text)} is not a whole number from 0 to {MAX_COUNT:,}.")
        return int(number)

    for column, field in fields.items():
        read: Callable[[str], object] = {CARD: card, "count": count}.get(column.kind, amount)
        if column.kind in _WORDS:
            read = cells.word_reader(column.kind, field.values, rules)
        if column.kind in (CARD, *_WORDS, *_AMOUNTS):
            field.values = cells.each_cell(field.values, read, request, column.kind in _AMOUNTS)
    return fields


def _settled(column: Column, field: Field, request: Request, book: Notebook) -> Column:
    """The column's kind, where its name leaves that to its cells."""
    filled = (
        [text for text in map(cells.clean, field.values) if text]
        if column.kind in (STAKE, VAGUE)
        else []
    )
    numbers = [text for text in filled if any(map(str.isdigit, text))]
    is_words = 2 * len(numbers) < len(filled) - 1 or (filled and not numbers)
    if column == Column(STAKE, MAIN) and is_words and word(field.header) in ("bet", "wager"):
        return Column("side")
    if column.kind != VAGUE:
        return column
    if is_words and not column.bet:
        return Column("winner")
    with located(quoted(field.header)):
        if not any(map(cells.is_negative, numbers)):
            own = f"{column.bet} " * bool(column.bet)
            raise InputError(
                f"the file does not settle whether it includes the stake: give --read "
                f'"{field.header}={own}paid" if it does, or "{field.header}={own}net" if not.'
            )
    book.notes.append(f"{quoted(field.header)} has losses, so it is read as the player's net.")
    return column._replace(kind=NET)
