"""A worksheet, laid out to be read and printed. Only a `Value` is a number or a formula."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from textwrap import wrap
from typing import Any, NamedTuple

from sympy import Expr, Rational

from warodds import exact
from warodds.errors import visible

INK = "#1f4e79"
_PAGE_WIDTH, _WIDEST_COLUMN, _NARROWEST_COLUMN = 125, 48, 17  # in characters
_GAP_HEIGHT, _LINE_HEIGHT, _MOST_LINES = 11, 15, 24  # a row cannot be taller than 409 points
_RULED = {"bottom": 1, "bottom_color": "#d8dde3"}
_STYLES: dict[str, dict[str, object]] = {
    "text": {},
    "title": {"bold": True, "font_size": 16, "font_color": INK},
    "heading": {"bold": True, "font_size": 12},
    "header": {"bold": True, "bottom": 1, "bg_color": "#eef2f6", "valign": "bottom"},
    "cell": _RULED,
    "total": {"bold": True, **_RULED},
    "box": {"border": 1, "valign": "vcenter"},
    "good": {"bold": True, "bg_color": "#e9f4ec"},
    "adverse": {"bold": True, "bg_color": "#fbecec"},
    "listing": {"font_name": "Courier New", "font_size": 9},
}


class Value(NamedTuple):
    """A number, with any formula of ours that gives it."""

    number: Expr | int
    layout: str = "General"
    formula: str = ""


Cell = str | Value


class _Row(NamedTuple):
    cells: Sequence[Cell]
    style: str
    align: str

    @property
    def spills(self) -> bool:
        """Whether its last cell is text, which takes the rest of the page."""
        return self.align.endswith("l") and self.style != "box"


class Book:
    """A workbook's sheets and formats."""

    def __init__(self, writer: Any, footer: str) -> None:
        self.writer, self.footer = writer, footer
        self.format = cache(self._format)

    def _format(self, style: str, side: str = "l", layout: str = "General") -> Any:
        own = {"align": "right"} if side == "r" else {"align": "left", "indent": 1}
        return self.writer.add_format(
            {**own, "valign": "top", "text_wrap": True, "num_format": layout, **_STYLES[style]}
        )

    def add_page(self, name: str) -> Any:
        """A new worksheet with a name that Excel allows, and page numbers in print."""
        name = stem = re.sub(r"[^\w -]", "_", name)[:24]
        taken = [sheet.name.lower() for sheet in self.writer.worksheets()]
        for copy in range(2, len(taken) + 2):
            name = f"{stem} ({copy})" if name.lower() in taken else name
        page = self.writer.add_worksheet(name)
        page.hide_gridlines(2)
        page.set_margins(0.5, 0.5, 0.6, 0.7)
        # XlsxWriter takes even an escaped "&G" for a picture, so bold is turned on and off between.
        footer = re.sub(r"&(?=[G\[])", "&&B&B", self.footer.replace("&", "&&"))
        page.set_footer(f"&L&8 {footer}&R&8Page &P of &N")
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        return page

    def write(self, page: Any, row: int, column: int, cell: Cell, style: str, side: str) -> None:
        """Write one cell. Text is text even if it starts with "=", and a formula has its value."""
        if isinstance(cell, str):
            write = page.write_string if cell else page.write_blank
            write(row, column, visible(cell), self.format(style, side))
            return
        value = Rational(cell.number) if isinstance(cell.number, int) else cell.number
        number = Decimal(exact.scientific(value, 15)).normalize() if value else 0
        form = self.format(style, side, cell.layout)
        if cell.formula:
            page.write_formula(row, column, f"={cell.formula}", form, number)
        else:
            page.write_number(row, column, number, form)


class Sheet:
    """Rows of text and tables. They are kept until the end, when the columns can be sized."""

    def __init__(self, name: str, title: str) -> None:
        self.name, self._rows = name, [_Row([title], "title", "l")]

    @property
    def next_row(self) -> int:
        """The number by which a formula refers to the row that comes next."""
        return len(self._rows) + 1

    def add(self, cells: Sequence[Cell] = (), style: str = "cell", align: str = "") -> None:
        """Add a row; with no cells, a gap."""
        self._rows.append(_Row(cells, style, align))

    def add_text(self, text: str, style: str = "text") -> None:
        """Add a paragraph: one cell across the page, or several if one would be too tall."""
        longest = _PAGE_WIDTH * _MOST_LINES // 2
        for part in wrap(text, longest) if len(text) > longest else [text]:
            self.add([part], style, "l")

    def add_table(self, headers: Sequence[str], rows: Iterable[Sequence[Cell]], align: str) -> None:
        """Add a gap, a header and its rows."""
        self.add()
        self.add(headers, "header", align)
        for row in rows:
            self.add(row, "cell", align)

    def _widths(self) -> list[int]:
        widths = [_NARROWEST_COLUMN] * max(2, *(len(row.cells) for row in self._rows))
        for row in self._rows:
            is_merged = row.spills and len(row.cells) < len(widths)
            for column, cell in enumerate(row.cells[: -1 if is_merged else None]):
                is_body = isinstance(cell, str) and row.style != "header"
                needed = min(len(cell) + 4, _WIDEST_COLUMN) if is_body else 0
                widths[column] = max(widths[column], needed)
        spare = max(_PAGE_WIDTH - sum(widths), 0)
        if len(widths) == 2:  # a name and a long text, such as a hash
            return [widths[0], widths[1] + spare]
        return [width + spare // len(widths) for width in widths]

    def write(self, book: Book) -> None:
        """Write it as a page that prints one sheet wide."""
        page, widths = book.add_page(self.name), self._widths()
        page.set_landscape()
        page.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            page.set_column(column, column, width)
        for number, row in enumerate(self._rows):
            last, room = len(row.cells) - 1, widths[: len(row.cells)]
            if row.spills and last < len(widths) - 1:
                page.merge_range(number, last, number, len(widths) - 1, "", book.format(row.style))
                room[last] = sum(widths[last:])
            for column, (cell, side) in enumerate(zip(row.cells, row.align, strict=True)):
                book.write(page, number, column, cell, row.style, side)
            page.set_row(number, _height(row, room))


def _height(row: _Row, widths: Sequence[int]) -> int:
    """A row's height in points, which no spreadsheet works out for merged cells."""
    size = _STYLES[row.style].get("font_size", 11)
    assert isinstance(size, int)
    texts = ((c, w) for c, w in zip(row.cells, widths, strict=True) if isinstance(c, str))
    lines = max((len(wrap(visible(text), (w - 3) * 11 // size)) for text, w in texts), default=1)
    height = min(max(lines, 3 if row.style == "box" else 1), _MOST_LINES) * _LINE_HEIGHT
    return height * size // 11 + 1 if row.cells else _GAP_HEIGHT
