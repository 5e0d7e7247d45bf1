"""Tables that stand side by side, cut apart."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from warodds.reading.parts import Row
from warodds.verify.interpret.language import NUMBER_ROLES
from warodds.verify.interpret.layout import Layout

_ROWS_SEARCHED = 50


def panes(layout: Layout, rows: list[Row]) -> Iterator[list[list[Row]]]:
    """Runs of rows, each cut into the tables that stand side by side in it."""
    if len(whole := _cut(layout, rows)) > 1:
        yield whole
        return
    plain: list[Row] = []
    for _, numbered in groupby(enumerate(rows), lambda each: each[1].number - each[0]):
        band = [row for _, row in numbered]
        if 1 < len(band) < len(rows) and len(cut := _cut(layout, band)) > 1:
            yield from ([plain], cut)
            plain = []
        else:
            plain += band
    yield [plain]


def _cut(layout: Layout, rows: list[Row]) -> list[list[Row]]:
    """A table starts after an empty column, or where a header starts again."""
    filled = {column for row in rows for column in row.cells}
    starts = {column for column in filled if column - 1 not in filled}
    for row in rows[:_ROWS_SEARCHED]:
        (start, first), *rest = row.cells.items()
        repeats = (c for c, cell in rest if cell.text == first.text and not cell.is_copy)
        starts |= {column for column in repeats if column > start + 1 and layout.role(first)}
    parts: list[list[Row]] = []
    for start in sorted(starts)[1:]:
        sample = rows[: _ROWS_SEARCHED * 4]
        if all(_stands_alone(layout, _part(sample, start, side)) for side in (False, True)):
            parts.append(_part(rows, start, is_right=False))
            rows = _part(rows, start, is_right=True)
    return [*parts, rows]


def _stands_alone(layout: Layout, rows: list[Row]) -> bool:
    """Whether these rows have both their own labels and their own values."""
    for row in rows[:_ROWS_SEARCHED]:
        first, *rest = row.cells.values()
        values = layout.values(row)
        if rest and (layout.role(first) in NUMBER_ROLES or (values and values[0] > min(row.cells))):
            return True
    return False


def _part(rows: list[Row], start: int, is_right: bool) -> list[Row]:
    cut = ({c: x for c, x in row.cells.items() if (c >= start) == is_right} for row in rows)
    return [replace(row, cells=cells) for row, cells in zip(rows, cut, strict=True) if cells]
