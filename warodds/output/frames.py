"""A table as a pandas DataFrame. Values become floats here, as pandas expects."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from math import nan
from typing import Any

from warodds.analysis.session.estimate import Estimate
from warodds.errors import InputError
from warodds.output.cells import Cell, ExactCell, published
from warodds.output.document import Table


def to_frame(table: Table) -> Any:
    """The table without its total. A column with a range gains two more, for its ends."""
    if find_spec("pandas") is None:
        raise InputError("to make a DataFrame, run: pip install pandas.")
    import pandas  # type: ignore[import-untyped]

    rows = table.rows[:-1] if table.has_total else table.rows
    columns = [
        pandas.Series(values, name="value" if name == "percent" else name)  # it holds proportions
        for at, header in enumerate(table.headers)
        for name, values in _columns(str(published(header)), [row[at] for row in rows])
        if table.keeps_empty or not rows or any(x is not nan and x != "" for x in values)
    ]
    return pandas.concat(columns, axis="columns")


def _columns(header: str, cells: Sequence[str]) -> Iterator[tuple[str, list[object]]]:
    if not any(isinstance(cell, Cell) for cell in cells):
        yield header, [str(published(cell)) for cell in cells]
        return
    yield header, list(map(_number, cells))
    if any(isinstance(cell, Cell) and cell.bounds for cell in cells):
        for end, name in enumerate(("low", "high")):
            ends = [
                float(cell.bounds[end]) if isinstance(cell, Cell) and cell.bounds else _number(cell)
                for cell in cells
            ]
            yield f"{header} {name}", ends


def _number(cell: str) -> object:
    if not isinstance(cell, Cell):
        return str(published(cell)) or nan
    if cell.value is None or cell.bounds:
        return nan
    if isinstance(cell, ExactCell) or isinstance(cell.value, int):
        return cell.value
    if isinstance(cell.value, Estimate):
        return (float(cell.value.low) + float(cell.value.high)) / 2
    return float(cell.value)
