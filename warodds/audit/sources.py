"""A user's file as sheets of text that DuckDB can scan, with every row kept in its place."""

import codecs
import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from warodds.audit.cells import FAULTY
from warodds.audit.columns import count_known
from warodds.audit.database import Database, explained, literal, scan
from warodds.audit.results import Request
from warodds.errors import InputError, located, plural, quoted, word
from warodds.files import Source, decode, encoding_of
from warodds.progress import track
from warodds.reading import limits
from warodds.reading.formats import read_workbook
from warodds.reading.parts import Cell, Grid, Unreadable
from warodds.reading.separated import read_separated

MAX_LOG_BYTES = 64 * 2**30  # unpacked
BLANK, WIDE, BROKEN = range(1, 4)  # the shapes of a row that is not an ordinary one
_BLOCK = 2**20
_TITLE_ROWS = 60
_SPARE_COLUMNS = 2


@dataclass
class Sheet:
    """`sql` gives the cells c0, c1 ... and the `shape` of each row from `first_row` on."""

    place: str
    header: list[str]
    sql: str
    first_row: int = 1
    separator: str = ""
    lines: int | None = None  # the rows that there must be, where DuckDB does the splitting
    notes: list[str] = field(default_factory=list)


class _Hashing(io.RawIOBase):
    def __init__(self, file: io.BufferedReader) -> None:
        self.file, self.digest = file, hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.file.readinto(buffer)
        self.digest.update(buffer[:size])
        return size


def open_sheets(
    db: Database, path: Path, request: Request, problems: list[str]
) -> tuple[Source, list[Sheet]]:
    """The sheets of a file. One that cannot be read beside others adds to `problems`."""
    try:
        with path.open("rb") as file, located(str(path)), explained():
            stream: Any = io.BufferedReader(raw := _Hashing(file))
            is_packed = stream.peek(2).startswith(b"\x1f\x8b")
            blocks = _blocks(gzip.GzipFile(fileobj=stream) if is_packed else stream)
            size = path.stat().st_size * (5 if is_packed else 1)
            blocks = track(blocks, size // _BLOCK + 1, f"Reading {path.name}")
            sheets = list(_sheets(db, str(path), blocks, request, problems))
            return Source(path, raw.digest.hexdigest()), sheets
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: it is damaged or cut short: ask for a new copy.") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {str(error.strerror or error).lower()}.") from None


def _blocks(stream: io.BufferedIOBase) -> Iterator[bytes]:
    for number, block in enumerate(iter(lambda: stream.read(_BLOCK), b"")):
        limits.check(number * _BLOCK, MAX_LOG_BYTES, "bytes")
        yield block


def _sheets(
    db: Database, name: str, blocks: Iterator[bytes], request: Request, problems: list[str]
) -> Iterator[Sheet]:
    head = next(blocks, b"")
    blocks = chain([head], blocks)
    if head.startswith(b"PAR1"):
        yield _parquet(db, name, blocks)
    elif head.startswith(b"PK\x03\x04"):
        yield from _workbook(db, name, blocks, request, problems)
    elif head.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise InputError("this kind of file is not read: save it as CSV or as a plain .xlsx.")
    else:
        is_small = len(head) < _BLOCK and head.count(b"\n") + head.count(b"\r") < limits.MAX_ROWS
        if not is_small:  # cut at the end of a line, which in UTF-16 has two bytes
            end = max(head.rfind(mark, 0, _BLOCK // 16) for mark in b"\r\n") + 1 or len(head)
            head = head[: end + (end % 2 and head[end : end + 1] == b"\0")]
        text = decode(head)
        if re.match(r"\s*\[\s*\{", text):
            raise InputError("this is one JSON list: write JSON Lines, an object to a line.")
        if re.match(r'\s*\{\s*"', text):
            yield _json_lines(db, name, _text(blocks, head))
        elif is_small:
            yield _grid(db, read_separated(name, text), request)
        else:
            opening = "\n".join(text.split("\n")[:_TITLE_ROWS])
            yield _large(db, read_separated(name, opening), _text(blocks, head), request)


def _text(blocks: Iterable[bytes], head: bytes) -> Iterator[str]:
    encoding = encoding_of(head).replace("ascii", "utf-8")
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    try:
        for number, block in enumerate(blocks):
            yield decoder.decode(block).lstrip("" if number else "\ufeff")
        yield decoder.decode(b"", final=True).rstrip("\x1a")
    except UnicodeError:
        raise InputError("its encoding changes part of the way in: save it as UTF-8.") from None


def _spool(db: Database, texts: Iterable[str], skip: int, filler: str) -> tuple[Path, int, bool]:
    """A copy, its lines, and whether it has quotes. DuckDB would drop a line left empty."""
    lines, last, has_quotes = 0, "\n", False
    with (path := db.new_file()).open("wb") as file:
        for text in texts:
            if text := text.split("\n", skip)[-1]:
                if "\n\n" in text or last == text[0] == "\n":
                    text = re.sub("\n(?=\n)", lambda _: f"\n{filler}", last + text)[1:]
                file.write(text.encode())
                lines, last, has_quotes = (
                    lines + text.count("\n"),
                    text[-1],
                    has_quotes or '"' in text,
                )
            skip = 0
    return path, lines + (last != "\n"), has_quotes


def _header(grid: Grid, request: Request) -> tuple[list[str], int, list[str]]:
    """The names of the columns, the number of the row under them, and a note of any titles."""
    if request.columns:
        return list(request.columns), 1, []
    opening = grid.rows[:_TITLE_ROWS]
    known = [count_known({cell.text for cell in row.cells.values()}, request) for row in opening]
    if max(known, default=0) < 2:
        raise InputError(
            "no header names the cards, or rounds, turnover and win: say what the columns mean "
            'with --read "NAME=player card", or with --columns if there is no header.'
            if grid.rows
            else "it is empty."
        )
    row = opening[titles := known.index(max(known))]
    names = [row.cells.get(column, Cell("")).text for column in range(max(row.cells) + 1)]
    first = quoted(next(iter(opening[0].cells.values())).text)
    note = f"{grid.place}: {plural(titles, 'row')} above the header, from {first}, not read."
    return names, row.number + 1, [note] * bool(titles)


def _shaped(scanned: str, named: int, width: int) -> str:
    def cells(first: int) -> str:
        return f"coalesce({', '.join(f'c{column}' for column in range(first, width))})"

    shape = f"WHEN {cells(0)} IS NULL THEN {BLANK} WHEN trim({cells(named)}) <> '' THEN {WIDE}"
    return f"SELECT *, CASE {shape} ELSE 0 END AS shape FROM {scanned}"


def _columns(grid: Grid, header: list[str]) -> dict[str, str]:
    width = max([len(header), *(max(row.cells, default=0) + 1 for row in grid.rows)])
    return {f"c{column}": "VARCHAR" for column in range(width + _SPARE_COLUMNS)}


def _grid(db: Database, grid: Grid, request: Request) -> Sheet:
    def stored(cell: Cell | None) -> str:
        if cell is None:
            return ""
        text = " ".join((cell.unrounded or cell.text).split())
        return f"{text}{FAULTY}{cell.problem}" if cell.problem else text

    header, first, notes = _header(grid, request)
    columns, cells = _columns(grid, header), {row.number: row.cells for row in grid.rows}
    rows = (
        [stored(cells.get(number, {}).get(column)) for column in range(len(columns))]
        for number in range(first, max(cells, default=0) + 1)
    )
    sql = _shaped(db.written(columns, rows), len(header), len(columns))
    return Sheet(grid.place, header, sql, first, grid.separator, notes=notes)


def _large(db: Database, opening: Grid, texts: Iterator[str], request: Request) -> Sheet:
    header, first, notes = _header(opening, request)
    columns, separator = _columns(opening, header), opening.separator
    first += sum(name.count("\n") for name in header)
    path, lines, has_quotes = _spool(db, texts, first - 1, separator)
    more = f"null_padding = true, parallel = {not has_quotes}"
    sql = _shaped(scan(path, columns, separator, '"' * has_quotes, more), len(header), len(columns))
    return Sheet(opening.place, header, sql, first, separator, lines, notes)


def _workbook(
    db: Database, name: str, blocks: Iterable[bytes], request: Request, problems: list[str]
) -> Iterator[Sheet]:
    data = bytearray()
    for block in blocks:
        data += block
        limits.check(len(data), limits.MAX_BYTES, "bytes for a workbook")
    parts = read_workbook(name, bytes(data))
    if not any(isinstance(part, Grid) and part.rows for part in parts):
        raise InputError("it is empty.")
    notes = [f"{x.place}: not read, as it is not a cell." for x in parts if not isinstance(x, Grid)]
    for part in parts:
        if isinstance(part, Unreadable) and part.what == "sheet":
            problems.append(f"{part.place}: {part.problem}")
        elif isinstance(part, Grid) and request.readings.get(word(part.name)) == "ignore":
            notes.append(f"{part.place}: not read, as was asked.")
        elif isinstance(part, Grid) and part.rows:
            try:
                sheet = _grid(db, part, request)
            except InputError as error:
                problems.append(f'{part.place}: {error} Or give --read "{part.name}=ignore".')
            else:
                notes += sheet.notes
                sheet.notes = notes
                yield sheet


def _parquet(db: Database, name: str, blocks: Iterable[bytes]) -> Sheet:
    with (path := db.new_file()).open("wb") as file:
        file.writelines(blocks)
    scanned = f"read_parquet({literal(path)}, hive_partitioning = false)"
    header = [row[0] for row in db.rows(f"DESCRIBE FROM {scanned}")]
    cells = ", ".join(f"#{column + 1}::VARCHAR AS c{column}" for column in range(len(header)))
    return Sheet(name, header, f"SELECT {cells}, 0 AS shape FROM {scanned}")


def _json_lines(db: Database, name: str, texts: Iterable[str]) -> Sheet:
    path, lines, _ = _spool(db, texts, 0, " ")
    scanned = scan(path, {"line": "VARCHAR"}, "\x01", "", "strict_mode = true")
    is_object = "starts_with(ltrim(line), '{') AND json_valid(line)"
    objects = f"(SELECT line, if({is_object}, line, NULL) AS item FROM {scanned})"
    header = [
        key
        for (key,) in db.rows(
            f"SELECT DISTINCT unnest(json_keys(item)) FROM {objects} "
            f"ORDER BY 1 LIMIT {limits.MAX_COLUMNS + 1}"
        )
    ]
    limits.check(len(header), limits.MAX_COLUMNS, "keys")
    if not header:
        raise InputError("no line is a whole JSON object: write JSON Lines, an object to a line.")
    paths = ", ".join(literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in header)
    cells = ", ".join(f"cells[{column + 1}] AS c{column}" for column in range(len(header)))
    shape = f"CASE WHEN trim(line) = '' THEN {BLANK} WHEN item IS NULL THEN {BROKEN} ELSE 0 END"
    split = f"SELECT json_extract_string(item, [{paths}]) AS cells, {shape} AS shape FROM {objects}"
    return Sheet(name, header, f"SELECT {cells}, shape FROM ({split})", lines=lines)
