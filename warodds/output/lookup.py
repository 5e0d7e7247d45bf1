"""One number of a document, found by its row and column or by its path in the JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sympy import Expr, Rational

from warodds.analysis.session.estimate import Estimate
from warodds.engine.figures import Kind
from warodds.errors import InputError, listed, quoted, unknown
from warodds.exact import fraction
from warodds.output.cells import Cell, ExactCell
from warodds.output.document import Document, Table
from warodds.output.formats import json_data, number_data
from warodds.output.numbers import Numbers

_NOT_EXACT = "this figure has no exact fraction."


def look_up(
    document: Document,
    numbers: Numbers,
    name: str | None,
    column: str | None,
    *,
    exact: bool,
    percent: bool,
) -> str:
    """The number as it is shown, or as an `exact` fraction, or as a `percent`."""
    if exact and percent:
        raise InputError("ask for the exact fraction or for a percentage, not both.")
    numbers = replace(numbers, chances_in_percent=percent)
    if name is None:
        cell = _sole_figure(document)
    elif str(name).startswith("."):
        cell = _at_path(document, numbers, name, exact)
    else:
        cell = _in_row(document, str(name), column)
    if percent:
        return str(_as_percent(cell, numbers))
    value = cell.value if isinstance(cell, Cell) else None
    if not (exact or (isinstance(cell, ExactCell) and isinstance(value, Rational))):
        return str(cell)
    if not isinstance(value, Rational | int):
        raise InputError(_NOT_EXACT)
    return fraction(Rational(value))


def _sole_figure(document: Document) -> str:
    games: Any = document.data.get("games", ())
    if sum(len(game.get("figures", ())) for game in games) != 1:
        raise InputError("name a row, unless this is a compare command that gives one figure.")
    table = document.table("comparison")
    cells = (row[table.align.rindex("r")] for row in table.rows)
    return max(cells, key=lambda cell: getattr(cell, "value", None) is not None)


def _in_row(document: Document, label: str, column: str | None) -> str:
    """The cell of that row, in the column named or else in the first that holds numbers."""
    tables = document.tables
    rows = [
        (name, table, row)
        for name, table in tables.items()
        for row in table.rows
        if row[0].casefold() == label.casefold()
    ]
    if not rows:
        labels = (row[0] for table in tables.values() for row in table.rows)
        raise InputError(unknown("row", label, labels))
    found = [
        (name, row[table.headers.index(column) if column else _first_number(table)])
        for name, table, row in rows
        if not column or column in table.headers
    ]
    if not found:
        raise InputError(unknown("column", column, (x for _, t, _ in rows for x in t.headers)))
    if len({(cell, getattr(cell, "value", None)) for _, cell in found}) > 1:
        names = list(dict.fromkeys(name for name, _ in found))
        advice = f"add --only with {listed(names, 'or')}" if names[1:] else "give a JSON path"
        raise InputError(f"several rows are called {quoted(label)}: {advice}.")
    return found[0][1]


def _first_number(table: Table) -> int:
    return table.align.index("r", 1) if "r" in table.align[1:] else min(1, len(table.align) - 1)


def _at_path(document: Document, numbers: Numbers, path: str, exact: bool) -> str:
    leaves = dict(_leaves(json_data(document), ""))
    parent = path.rpartition(".")[0]
    if isinstance(number := leaves.get(parent), Expr | Estimate):
        leaves.update(_leaves(number_data(number, numbers), parent))
    if f"{path}.decimal" in leaves:  # a number that its view has marked as approximate
        if exact:
            raise InputError(_NOT_EXACT)
        path += ".decimal"
    if path not in leaves:
        raise InputError(unknown("path", path, leaves))
    match leaves[path]:
        case None:
            raise InputError(f"{quoted(path)} has no value.")
        case Expr() | Estimate() as value:
            low, high = (value.low, value.high) if isinstance(value, Estimate) else (value, value)
            # It may be a chance, and what is not certain must not look so.
            return numbers.probability(value) if low >= 0 and high <= 1 else numbers.decimal(value)
        case str(text):
            return text
        case other:
            return Cell(str(other), other if type(other) is int else None)


def _leaves(value: object, path: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping | list | tuple):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _leaves(item, f"{path}.{key}")
    else:
        yield path, value


def _as_percent(cell: str, numbers: Numbers) -> str:
    if isinstance(cell, Cell) and isinstance(cell.value, Expr | Estimate):
        if cell.kind is Kind.PROBABILITY:
            return numbers.probability(cell.value)
        if cell.kind in (Kind.RATE, Kind.NUMBER):
            return numbers.percent(cell.value)
    raise InputError(f"{quoted(cell)} cannot be written as a percentage.")
