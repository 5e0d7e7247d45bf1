"""A grid's rows made plain: dittos filled in, marks set apart, and banners as one cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from warodds.reading.parts import Cell, Row
from warodds.verify.interpret.marks import plain_mark, split_marks

_DITTO = {
    '"',
    "''",
    '""',
    "\u3003",
    "\u201d",
    "\u201c",
    "\u2033",
    "ditto",
    "do.",
    "same",
    "as above",
}
_GUTTER = re.compile(r" {2,}| ?\.{3,} ?| \.\. ")


def tidied(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows, ready to be told apart."""
    above: dict[int, Cell] = {}
    for row in _with_typed_columns(_with_numbered_marks(rows)):
        cells = {column: _plain(row, cell, above.get(column)) for column, cell in row.cells.items()}
        (start, first), *rest = cells.items()
        if rest and not start and all(cell.is_copy and cell.text == first.text for _, cell in rest):
            cells = {start: first}
        above |= cells
        yield Row(row.number, cells, row.place)


def _plain(row: Row, cell: Cell, above: Cell | None) -> Cell:
    if above and cell.text.lower() in _DITTO:
        return replace(above, is_copy=False)
    text, marks = split_marks(cell.text) if len(row.cells) > 1 else (cell.text, ())
    if (marks and text) or cell.marks:
        return replace(cell, text=text, marks=tuple(map(plain_mark, (*cell.marks, *marks))))
    return cell


def _with_numbered_marks(rows: Sequence[Row]) -> Sequence[Row]:
    """A "(1)" is a mark only where a footnote starts with it, since it may also be a number."""
    lines = (cell.text for row in rows if len(row.cells) == 1 for cell in row.cells.values())
    numbers = "".join(line[1] for line in lines if re.match(r"\(\d\) ", line))
    if not numbers:
        return rows
    mark = re.compile(rf"^\(([{numbers}])\)(?= )|(?<=\S )\(([{numbers}])\)$")
    return [
        replace(
            row,
            cells={c: replace(x, text=mark.sub(r"[\1\2]", x.text)) for c, x in row.cells.items()},
        )
        for row in rows
    ]


def _with_typed_columns(rows: Sequence[Row]) -> Iterator[Row]:
    """Plain text whose columns are lined up with spaces or dots, cut into cells."""

    def pieces(row: Row) -> list[str]:
        first, *rest = row.cells.values()
        return [] if rest else _GUTTER.split(first.text)

    for is_typed, group in groupby(rows, lambda row: len(pieces(row)) > 1):
        run = list(group)
        if not is_typed or len(run) < 2:
            yield from run
            continue
        width = max(len(pieces(row)) for row in run)
        for row in run:  # a short row is a header with nothing over the labels
            (cell,), own = row.cells.values(), pieces(row)
            start = width - len(own) if row is run[0] else 0
            yield replace(row, cells={c: replace(cell, text=x) for c, x in enumerate(own, start)})


def joined(row: Row, separator: str = "") -> str:
    """A row as one line: names with their values, or a sentence that commas have cut."""
    first, *rest = row.cells.values()
    texts = [first.text, *(cell.text for cell in rest if not cell.is_copy)]
    if len(texts) == 1 or (
        separator == "," and len(first.text.split()) > 4 and first.text[-1] != ":"
    ):
        return ", ".join(texts)
    names = [text.rstrip(":") for text in texts]
    return "; ".join(": ".join(names[at : at + 2]) for at in range(0, len(names), 2))
