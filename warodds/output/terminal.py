"""Documents as plain text, 80 columns wide whatever the terminal."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabulate import tabulate

from warodds.errors import visible
from warodds.output.document import (
    Block,
    Bullets,
    Document,
    Equation,
    Heading,
    Paragraph,
    Table,
    join_blocks,
)

WIDTH = 80
_GAP = 2
_HEADER_PADDING = 2  # tabulate adds this to each header
_NARROWEST_TEXT = 16
_LONGEST_UNBROKEN_HEADER = 6  # such as "1 in"


def to_text(document: Document) -> str:
    """The whole document."""
    return join_blocks(map(_block, document.headed))


def wrapped(text: str, first: str = "", rest: str = "", width: int = WIDTH) -> str:
    """Text broken at spaces only, since a broken number would be misread."""
    return textwrap.fill(
        visible(text),
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def screen_width(text: str) -> int:
    """The columns that text takes: two for a Chinese character, none for an accent."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me"))
    return sum(1 + (unicodedata.east_asian_width(c) in ("W", "F")) for c in spacing)


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            title = wrapped(text)
            return f"{title}\n{('=' if level == 1 else '-') * min(len(title), WIDTH)}"
        case Paragraph(text):
            return wrapped(text)
        case Bullets(items):
            return "\n".join(wrapped(item, "- ", "  ") for item in items)
        case Equation(label, sides):
            return "\n".join([wrapped(label), *(wrapped(s, "  = ", "    ") for s in sides)])
        case Table(shown=0):
            return ""
        case Table(rows=rows, shown=shown) if shown and len(rows) > shown:
            rest = f"... and {len(rows) - shown:,} more, which the other formats list."
            return f"{_block(replace(block, rows=rows[:shown]))}\n{rest}"
        case Table():
            return "\n\n".join(map(_lay_out, _pages(block.without_empty_columns())))
    return ""


def _widths(table: Table) -> tuple[list[int], list[int]]:
    """Each column's width unwrapped, and the least that it can be wrapped to."""
    natural, least = [], []
    for column, (header, side) in enumerate(zip(table.headers, table.align, strict=True)):
        cells = {visible(row[column]) for row in table.rows}
        words = [] if table.bare else visible(header).split()
        widest = max(map(screen_width, cells), default=0)
        unbroken = max((len(word) for cell in cells for word in cell.split()), default=0)
        body = widest if side == "r" else max(unbroken, min(widest, _NARROWEST_TEXT))
        natural.append(max(widest, len(" ".join(words)) + _HEADER_PADDING if words else 0))
        whole = [header] if words and len(header) <= _LONGEST_UNBROKEN_HEADER else words
        least.append(max([body, *(len(word) + _HEADER_PADDING for word in whole)]))
    return natural, least


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _pages(table: Table) -> Iterator[Table]:
    """The table, cut between columns where it cannot fit; each part repeats the keys."""
    least, keys = _widths(table)[1], list(range(table.keys))
    pages: list[list[int]] = [[]]
    for column in range(table.keys, len(least)):
        if pages[-1] and _span([least[c] for c in (*keys, *pages[-1], column)]) > WIDTH:
            pages.append([])
        pages[-1].append(column)
    return (table.with_columns(keys + page) for page in pages)


def _lay_out(table: Table) -> str:
    widths, least = _widths(table)
    bodies = [max((len(row[c]) for row in table.rows), default=0) for c in range(len(widths))]
    # Wrap headers before cells, and wide columns before narrow ones.
    for floors in ([max(pair) for pair in zip(least, bodies, strict=True)], least):
        while _span(widths) > WIDTH and (
            slack := [c for c, floor in enumerate(floors) if widths[c] > floor]
        ):
            widths[max(slack, key=widths.__getitem__)] -= 1

    def fitted(cells: Sequence[str], padding: int = 0) -> list[str]:
        return [
            cell if len(cell) + padding <= width else wrapped(cell, width=width - padding)
            for cell, width in zip(map(visible, cells), widths, strict=True)
        ]

    text = tabulate(
        list(map(fitted, table.rows)),
        [] if table.bare else fitted(table.headers, _HEADER_PADDING),
        "plain" if table.bare else "simple",
        disable_numparse=True,  # no cell may pass through a float
        colalign=["right" if side == "r" else "left" for side in table.align]
        if table.rows
        else None,
    )
    return "\n".join(line.rstrip() for line in text.split("\n"))
