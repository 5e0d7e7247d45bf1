"""Finding a table's columns, and so the cell of each box."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from warodds.reading.limits import check_size
from warodds.reading.parts import Cell
from warodds.reading.pdf.bands import Band, Box, joined
from warodds.reading.superscripts import styled_cell

_Extent: TypeAlias = tuple[float, float]


def cells(bands: Sequence[Band]) -> list[dict[int, Cell]]:
    """Each band's cells by column, with merged cells filled in."""
    most = max(len(band.boxes) for band in bands)
    check_size(columns=most)
    walled = [_between_uprights(band) for band in bands]
    is_grid = all(
        walls for band, walls in zip(bands, walled, strict=True) if len(band.boxes) == most
    )
    extents = [
        walls if is_grid and walls else [(box.left, box.right) for box in band.boxes]
        for band, walls in zip(bands, walled, strict=True)
    ]
    columns = _columns(extents) if is_grid else _with_headers(_columns(extents), extents)
    spans = [list(_spans(row, columns)) for row in extents]
    has_header = len(bands) > 2 and not any(phrase.is_number for phrase in bands[0].phrases)
    if has_header and not is_grid and len(spans[0]) < len(spans[1]) and _may_head(bands[1]):
        spans[0] = _centred(bands[0], spans[0], columns)
    rows = [_filled(band, row, is_grid) for band, row in zip(bands, spans, strict=True)]
    _fill_down(bands, rows, columns, is_grid)
    return [dict(sorted(row.items())) for row in rows]


def _between_uprights(band: Band) -> list[_Extent]:
    """The space that the ruling gives each box, if it parts them all."""
    extents: list[_Extent] = []
    for box in band.boxes:
        y = box.lines[0].y - 0.3 * box.lines[0].size
        walls = [at for at, start, end in band.page.uprights if start < y < end]
        left = max((at + 1 for at in walls if at < box.left + 1), default=box.left)
        right = min((at - 1 for at in walls if at > box.right - 1), default=box.right)
        if extents and not any(extents[-1][1] < at < left for at in walls):
            return []
        extents.append((left, right))
    return extents


def _overlap(one: _Extent, other: _Extent) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def _union(one: _Extent, other: _Extent) -> _Extent:
    return min(one[0], other[0]), max(one[1], other[1])


def _columns(rows: list[list[_Extent]]) -> list[_Extent]:
    """The fullest rows set the columns, so that a cell across several cannot join them."""
    columns: list[_Extent] = []
    most = max(map(len, rows))
    for row in sorted(rows, key=lambda row: (-len(row), sum(end - start for start, end in row))):
        for extent in row:
            met = [
                i for i, (start, end) in enumerate(columns) if start < extent[1] and extent[0] < end
            ]
            if not met and not _is_between(extent, row, columns):
                columns.append(extent)
            elif len(met) == 1:
                columns[met[0]] = _union(columns[met[0]], extent)
            elif len(met) == 2 and len(row) == most < len(columns):  # one column, found twice
                columns[met[0]] = _union(_union(columns[met[0]], columns.pop(met[1])), extent)
    return sorted(columns)


def _is_between(extent: _Extent, row: list[_Extent], columns: list[_Extent]) -> bool:
    """Whether a box of a sparse row is centred on two columns, in the gap between them."""
    before = max((column for column in columns if column[1] <= extent[0]), default=None)
    after = min((column for column in columns if column[0] >= extent[1]), default=None)
    if not (before and after):
        return False
    both = _union(before, after)
    is_alone = sum(_overlap(both, other) > 0 for other in row) == 1
    return is_alone and abs(sum(both) - sum(extent)) / 2 < 0.1 * (both[1] - both[0])


def _with_headers(columns: list[_Extent], rows: list[list[_Extent]]) -> list[_Extent]:
    """The columns, with each header that is aligned unlike its cells joined to them."""

    def reached(some: list[list[_Extent]]) -> set[int]:
        extents = [extent for row in some for extent in row]
        return {
            i for i, column in enumerate(columns) if any(_overlap(column, e) > 0 for e in extents)
        }

    head, body = reached(rows[:1]), reached(rows[1:])
    empty, unheaded = sorted(head - body), sorted(body - head)
    if len(unheaded) == len(empty) + 1 and unheaded[0] == 0:  # the labels often have no header
        del unheaded[0]
    pairs = list(zip(empty, unheaded, strict=False))
    if len(empty) != len(unheaded) or any(abs(a - b) != 1 for a, b in pairs):
        return columns
    kept = [
        column
        for index, column in enumerate(columns)
        if index in head & body or index not in {*empty, *unheaded}
    ]
    return sorted(kept + [_union(columns[a], columns[b]) for a, b in pairs])


def _spans(row: list[_Extent], columns: list[_Extent]) -> Iterator[range]:
    """The columns of each box. No two boxes share one."""
    free = 0
    for index, extent in enumerate(row):
        rivals = row[index + 1 : index + 2]
        met = [
            number
            for number, column in enumerate(columns)
            if _overlap(column, extent) > 0 and not any(_overlap(column, r) > 0 for r in rivals)
        ]
        if not met:
            after = sum(column[1] <= extent[0] for column in columns)
            met = [after - 1, after] if _is_between(extent, row, columns) else [after]
        span = range(max(met[0], free), max(met[-1], free) + 1)
        free = span.stop
        yield span


def _may_head(band: Band) -> bool:
    """Whether a row can be the headers within a group. Counts can, but decimals are values."""
    return not any(phrase.is_number and "." in phrase.text for phrase in band.phrases)


def _centred(band: Band, spans: list[range], columns: list[_Extent]) -> list[range]:
    """Each header of a group, widened to all the columns on which it is centred."""
    widened: list[range] = []
    for box, span, stop in zip(
        band.boxes, spans, [*(s.start for s in spans[1:]), len(columns)], strict=True
    ):
        start = widened[-1].stop if widened else min(span.start, 1)
        fits = [
            range(first, last + 1)
            for first in range(start, span.start + 1)
            for last in range(span.stop - 1, min(stop, len(columns)))
            if abs(columns[first][0] + columns[last][1] - box.left - box.right) / 2
            < 1.5 * band.first.size
        ]
        widened.append(max(fits, key=len, default=span))
    return widened


def _filled(band: Band, spans: list[range], is_grid: bool) -> dict[int, Cell]:
    row: dict[int, Cell] = {}
    for box, span in zip(band.boxes, spans, strict=True):
        cell = styled_cell(joined(box.lines))
        if is_grid or not _overflows(box, span):
            row |= dict.fromkeys(span[1:], replace(cell, is_copy=True))
        row[span.start] = cell
    return row


def _overflows(box: Box, span: range) -> bool:
    """Without ruling, a label that reaches into the next column is only long."""
    return len(span) == 1 or (span.start == 0 and not box.lines[0].is_number)


def _fill_down(
    bands: Sequence[Band], rows: list[dict[int, Cell]], columns: list[_Extent], is_grid: bool
) -> None:
    """Copy a cell into the gap below it where the rule between the rows stops short of it."""
    ruled = [_ruled_columns(upper, lower, columns) for upper, lower in pairwise(bands)]
    # A column that is never ruled between the body's rows tells nothing, as above a sum.
    telling = set(range(len(columns))) if is_grid else set().union(*ruled[1:])
    for (upper, lower), parted in zip(pairwise(rows), ruled, strict=True):
        for column in (upper.keys() & telling) - lower.keys() - parted if parted else ():
            lower[column] = replace(upper[column], is_copy=True)


def _ruled_columns(upper: Band, lower: Band, columns: list[_Extent]) -> set[int]:
    rules = lower.page.rules_between(upper.top, lower.top) if upper.page is lower.page else []
    middles = enumerate(sum(column) / 2 for column in columns)
    return {index for index, x in middles if any(start < x < end for _, start, end in rules)}
