"""A user's file or folder as sheets of text that DuckDB can scan, with every row in its place."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from warodds.audit.cells import FAULTY
from warodds.audit.database import Database, explained, literal, reader, separated
from warodds.audit.results import Request
from warodds.audit.unpacking import Text, as_utf8, reading, unpacked
from warodds.errors import InputError, located, plural, quoted, word
from warodds.files import Source
from warodds.meanings import IGNORE
from warodds.reading import limits
from warodds.reading.formats import read_workbook
from warodds.reading.parts import HIDDEN, SAVED_AS_DATE, Cell, Grid, Unreadable

BLANK, WIDE, BROKEN, LEFT_OUT, MERGED, STRAY = range(1, 7)  # a row that is not ordinary
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 60
_SPARE_COLUMNS = 2

HeaderScore = Callable[[Sequence[str]], int]  # how much a row is like a header


@dataclass
class Sheet:
    """`sql` gives the text of the cells c0, c1 ... and the `shape` of each row."""

    place: str
    header: list[str]
    sql: str
    first_row: int = 1
    separator: str = ""
    noun: str = "row"
    typed: str = ""  # SQL for the same with its own names and types, if the format has them
    name: str = ""  # of a workbook's sheet
    titles: list[list[str]] = field(default_factory=list)  # the rows above the header
    partition: dict[str, str] = field(default_factory=dict)  # columns that its folders name
    notes: list[str] = field(default_factory=list)


@dataclass
class Opener:
    """Opens files. What cannot be read beside the rest is added to `problems`."""

    db: Database
    request: Request
    score: HeaderScore
    problems: list[str]
    inputs: list[Source] = field(default_factory=list)

    def sheets(self, path: Path) -> Iterator[Sheet]:
        """The sheets of a file, or of a folder's parts as Spark writes them."""
        parts = [path]
        if path.is_dir():
            found = (x for x in sorted(path.rglob("*")) if x.is_file() and x.stat().st_size)
            parts = [x for x in found if all(name[0] not in "._" for name in _steps(path, x))]
        if not parts:
            self.problems.append(f"{path}: the folder holds no file of data.")
        for part in parts:
            self.inputs.append(Source(part, ""))  # even if it is unread, it must not be overwritten
            try:
                with located(str(part)), reading(), explained():
                    sheets = list(self._of_file(part, is_part=part != path))
            except InputError as error:
                self.problems += error.problems
                continue
            for sheet in sheets:
                for name, is_named, value in (x.partition("=") for x in _steps(path, part)[:-1]):
                    if is_named:
                        value = value.replace("__HIVE_DEFAULT_PARTITION__", "")
                        sheet.partition[unquote(name)] = unquote(value)
                yield sheet

    def _of_file(self, path: Path, is_part: bool) -> Iterator[Sheet]:
        plain, digest = unpacked(self.db, path)
        twin = next((each.path for each in self.inputs if each.sha256 == digest), None)
        self.inputs[-1] = Source(path, digest)
        if twin and (twin == path or not is_part):  # parts with no rows are all alike
            raise InputError(f"it is the same as {twin}, and was not counted again: give it once.")
        with plain.open("rb") as file:
            start = file.read(4)
        if start == b"PAR1":
            yield of_relation(self.db, str(path), reader("read_parquet", plain))
        elif start == b"PK\x03\x04":
            limits.check(plain.stat().st_size, limits.MAX_BYTES, "bytes for a workbook")
            yield from self._workbook(str(path), plain.read_bytes())
        elif start in (b"\xd0\xcf\x11\xe0", b"%PDF"):
            raise InputError("this kind of file is not read: save it as CSV or as a plain .xlsx.")
        elif re.match(r'\s*(\[\s*)?\{\s*"', (text := as_utf8(self.db, plain)).opening):
            yield self._json(str(path), text)
        else:
            yield self._separated(str(path), text)

    def _header_at(self, rows: Sequence[Sequence[str]]) -> tuple[int, int]:
        """The score and the index of the row that is most like a header."""
        if self.request.columns:
            return max(map(len, rows), default=0), -1
        scores = list(map(self.score, rows))
        return (max(scores), scores.index(max(scores))) if rows else (0, 0)

    def _headed(self, place: str, rows: Sequence[Sequence[str]]) -> tuple[Sheet, int]:
        """A sheet that lacks only its SQL, and how many of these opening rows are not data."""
        score, index = self._header_at(rows)
        if not any(map(any, rows)):
            raise InputError("it is empty.")
        if score < 2:
            raise InputError(
                "no header names the cards, or rounds, turnover and win. Say what the columns "
                'mean, as in --read "NAME=player card". If there is no header, give --columns.'
            )
        header = [" ".join(name.split()) for name in self.request.columns or rows[index]]
        titles = ([x for x in row if x.strip()] for row in rows[: max(index, 0)])
        titles = (row for row in titles if row and not row[0].lower().startswith("sep="))
        return Sheet(place, header, "", titles=list(titles)), index + 1

    def _separated(self, place: str, text: Text) -> Sheet:
        def opening(separator: str) -> list[list[str]]:
            rows = csv.reader(io.StringIO(text.opening), delimiter=separator)
            return list(islice(rows, _TITLE_ROWS))

        marks = [mark for mark in _SEPARATORS if mark in text.opening] or [","]
        separator = max(marks, key=lambda mark: self._header_at(opening(mark))[0])
        sheet, above = self._headed(place, rows := opening(separator))
        columns = _columns(max(len(sheet.header), *map(len, rows)))
        options = f"skip = {above}, null_padding = true, strict_mode = false"
        scan = separated(text.path, columns, separator, options)
        if text.has_quotes:
            in_turn = separated(text.path, columns, separator, f"{options}, parallel = false")
            lines = text.lines - above - sum(x.count("\n") for row in rows[:above] for x in row)
            if (
                lines != text.lines - above
                or self.db.value(f"SELECT count(*) FROM {in_turn}") != lines
            ):
                self._check_quotes(scan := in_turn, len(sheet.header), separator, lines)
        sheet.sql = _shaped(scan, sheet.header, list(columns))
        sheet.first_row, sheet.separator = above + 1, separator
        return sheet

    def _check_quotes(self, scan: str, width: int, separator: str, lines: int) -> None:
        """A cell may have several lines. But a stray quote makes one cell of whole rows."""
        cells = f"(SELECT concat(*COLUMNS(*)) AS text FROM {scan})"
        is_joined = f"chr(10) IN text AND len(string_split(text, '{separator}')) >= {width - 1}"
        counted = f"SELECT sum(len(string_split(text, chr(10)))), bool_or({is_joined}) FROM {cells}"
        if self.db.rows(counted)[0] != (lines, False):
            raise InputError("a stray quote joins some of its rows: find it, and remove it.")

    def _workbook(self, place: str, data: bytes) -> Iterator[Sheet]:
        parts = read_workbook(place, data)
        notes = [
            f"{x.place}: not read, as it is no cell." for x in parts if not isinstance(x, Grid)
        ]
        if not any(isinstance(part, Grid) and part.rows for part in parts):
            raise InputError("it is empty.")
        for part in parts:
            if isinstance(part, Unreadable) and part.what == "sheet":
                self.problems.append(f"{part.place}: {part.problem}")
            elif isinstance(part, Grid) and part.rows:
                if self.request.readings.get(word(part.name)) == IGNORE:
                    continue
                try:
                    yield self._grid(part, notes)
                except InputError as error:
                    leave = f'To leave the sheet out, give --read "{part.name}={IGNORE}".'
                    self.problems.append(f"{part.place}: {error} {leave}")

    def _grid(self, grid: Grid, notes: list[str]) -> Sheet:
        def stored(cell: Cell) -> str:
            text = " ".join((cell.unrounded or cell.text).split())
            is_plain = cell.doubt in ("", HIDDEN, SAVED_AS_DATE)  # a filtered row is still play
            return text if is_plain else f"{text}{FAULTY}{cell.doubt}"

        cells = {row.number: {n: stored(x) for n, x in row.cells.items()} for row in grid.rows}
        width = max(max(row, default=0) for row in cells.values()) + 1
        columns = _columns(max(width, len(self.request.columns)))
        rows = [
            [cells.get(number, {}).get(column, "") for column in range(len(columns))]
            for number in range(1, max(cells) + 1)
        ]
        sheet, above = self._headed(str(grid.place), [row[:width] for row in rows[:_TITLE_ROWS]])
        sheet.sql = _shaped(self.db.written(columns, rows[above:]), sheet.header, list(columns))
        sheet.first_row, sheet.name, sheet.notes = above + 1, grid.name, notes
        return sheet

    def _json(self, place: str, text: Text) -> Sheet:
        first = text.opening.strip().partition("\n")[0].strip()
        layout = "format = 'newline_delimited', ignore_errors = true"
        if not (first.startswith("{") and first.endswith("}")):
            layout = "format = 'auto'"
        plain = "compression = 'uncompressed'"
        objects = reader("read_json_objects", text.path, f"{layout}, {plain}")
        keys = f"SELECT DISTINCT unnest(json_keys(json)) FROM {objects} ORDER BY 1"
        header = [key for (key,) in self.db.rows(f"{keys} LIMIT {limits.MAX_COLUMNS + 1}")]
        limits.check(len(header), limits.MAX_COLUMNS, "keys")
        if not header:
            raise InputError("it holds no whole JSON object: ask for a new copy.")
        paths = ", ".join(literal("/" + x.replace("~", "~0").replace("/", "~1")) for x in header)
        shape = f"if(starts_with(json, '{{'), 0, {BROKEN}) AS shape"
        split = f"SELECT json_extract_string(json, [{paths}]) AS cells, {shape} FROM {objects}"
        cells = ", ".join(f"cells[{column + 1}] AS c{column}" for column in range(len(header)))
        typed = reader("read_json", text.path, f"sample_size = -1, {plain}")
        return Sheet(
            place, header, f"SELECT {cells}, shape FROM ({split})", noun="item", typed=typed
        )


def of_relation(db: Database, place: str, relation: str) -> Sheet:
    """The sheet of a Parquet file or a table."""
    header = [row[0] for row in db.rows(f"DESCRIBE FROM {relation}")]
    cells = ", ".join(f"#{column + 1}::VARCHAR AS c{column}" for column in range(len(header)))
    return Sheet(place, header, f"SELECT {cells}, 0 AS shape FROM {relation}", typed=relation)


def about_titles(sheet: Sheet, request: Request) -> str | None:
    """The problem with any rows above the header that the user has not set aside."""
    if not sheet.titles or "title rows" in request.readings:
        return None
    return (
        f"{sheet.place}: {plural(len(sheet.titles), 'row')} above the header, from "
        f"{quoted(sheet.titles[0][0])}, cannot be read. Move any play below the header. If they "
        f'say nothing about the game, give --read "title rows={IGNORE}".'
    )


def _steps(folder: Path, file: Path) -> tuple[str, ...]:
    return file.relative_to(folder).parts


def _columns(width: int) -> dict[str, str]:
    limits.check(width, limits.MAX_COLUMNS, "columns")
    return {f"c{column}": "VARCHAR" for column in range(width + _SPARE_COLUMNS)}


def _shaped(scan: str, header: list[str], cells: list[str]) -> str:
    def is_blank(some: list[str]) -> str:  # trimming is slow, and seldom needed
        return " AND ".join(f"({x} IS NULL OR if({x} < '!', trim({x}) = '', false))" for x in some)

    named = cells[: len(header)]
    # Files that were joined end to end have the header again.
    is_header = " AND ".join(
        f"{x} = {literal(name)}" for x, name in zip(named, header, strict=True)
    )
    is_wide, is_empty = f"NOT ({is_blank(cells[len(header) :])})", is_blank(named)
    shape = (
        f"CASE WHEN {is_wide} THEN {WIDE} WHEN {is_empty} OR {is_header} THEN {BLANK} ELSE 0 END"
    )
    return f"SELECT {', '.join(named)}, {shape} AS shape FROM {scan}"
