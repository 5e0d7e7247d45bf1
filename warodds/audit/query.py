"""--query: one SELECT that turns files of any shape into the documented columns."""

import re
from collections.abc import Sequence
from pathlib import Path

from warodds.audit.database import Database, explained, identifier, literal
from warodds.audit.results import Query
from warodds.audit.sources import BLANK, Opener, Sheet, about_titles, of_relation
from warodds.errors import InputError, located, quoted
from warodds.files import decode, read_file

MAX_QUERY_BYTES = 2**20
_WHOLE = r"-?(0|[1-9]\d{0,17})"  # with a zero in front, it is an id and no number


def filled_cells(row: Sequence[str]) -> int:
    """A query's files may have any names, so their header is the first row with two cells."""
    return min(sum(bool(cell.strip()) for cell in row), 2)


def run_query(opener: Opener, files: Sequence[Path], path: Path) -> tuple[Sheet, Query]:
    """What the query gives, with each file as a table that is named after it."""
    db, (data, source) = opener.db, read_file(path, MAX_QUERY_BYTES)
    with located(str(path)), explained(by_user=True):
        statements = db.connection.extract_statements(text := decode(data).strip())
        if [each.type.name for each in statements] != ["SELECT"]:
            raise InputError("a query must be one SELECT, and nothing else.")
    tables: dict[str, list[Sheet]] = {}
    for file in files:
        sheets = list(opener.sheets(file))
        stem = file.resolve().name if file.is_dir() else Path(file.name.removesuffix(".gz")).stem
        is_split = len(sheets) > 1 and not file.is_dir()
        for sheet in sheets:
            name = re.sub(r"\W", "_", f"{stem}_{sheet.name}" if is_split else stem).lower()
            if name in tables and sheet is sheets[0]:
                raise InputError(f"two files would both be the table {quoted(name)}: rename one.")
            tables.setdefault(name, []).append(sheet)
    if opener.problems:
        raise InputError(*opener.problems)
    rows_in = {name: _load(opener, name, sheets) for name, sheets in tables.items()}
    for name in tables:
        if not re.search(rf"\b{name}\b", text, re.I):
            opener.problems.append(f"{path} does not read {quoted(name)}: leave that file out.")
    db.seal()
    with located(str(path)), explained(by_user=True):
        rows_out = db.value(f'CREATE TABLE "the result" AS {text}')
    result = of_relation(db, str(path), 'main."the result"')
    result.separator = max((sheets[0].separator for sheets in tables.values()), key=";".__eq__)
    opener.inputs.append(source)
    return result, Query(text, rows_in, rows_out)


def _load(opener: Opener, name: str, sheets: Sequence[Sheet]) -> int:
    parts = []
    for sheet in sheets:
        if problem := about_titles(sheet, opener.request):
            opener.problems.append(problem)
        with located(sheet.place), explained():
            if opener.db.rows(f"FROM ({sheet.sql}) WHERE shape > {BLANK} LIMIT 1"):
                raise InputError("a row is broken, or has more cells than the header: mend it.")
            more = (f", {literal(x)} AS {identifier(key)}" for key, x in sheet.partition.items())
            parts.append(f"SELECT *{''.join(more)} FROM {sheet.typed or _typed(opener.db, sheet)}")
    with located(sheets[0].place), explained():
        table = " UNION ALL BY NAME ".join(parts)
        return int(opener.db.value(f"CREATE TABLE {identifier(name)} AS {table}"))


def _typed(db: Database, sheet: Sheet) -> str:
    """The sheet with each column of plain numbers as exact numbers, where DuckDB has floats."""
    rows = f"({sheet.sql}) WHERE shape = 0"
    # Beside semicolons, 1.000 may be a thousand.
    decimals = r"\d{1,18}" if sheet.separator in "," else r"(\d{1,2}|\d{4,18})"
    cells = [f"nullif(trim(c{column}), '')" for column in range(len(sheet.header))]
    surveys = (
        f"if(bool_and(regexp_full_match({cell}, '{_WHOLE}(\\.{decimals})?')), "
        f"max(length(split_part({cell}, '.', 2))), NULL)"
        for cell in cells
    )
    places = db.rows(f"SELECT {', '.join(surveys)} FROM {rows}")[0]
    types = ("VARCHAR" if n is None else f"DECIMAL(38, {n})" if n else "BIGINT" for n in places)
    columns = (
        f"{cell}::{kind} AS {identifier(name or 'unnamed')}"
        for cell, kind, name in zip(cells, types, sheet.header, strict=True)
    )
    return f"(SELECT {', '.join(columns)} FROM {rows})"
