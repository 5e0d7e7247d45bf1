"""A worksheet, laid out to be read and printed. Users' text is never a number or a formula."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from textwrap import wrap
from typing import Any, NamedTuple

from sympy import Expr, Rational

from warodds import exact
from warodds.engine.figures import Kind
from warodds.errors import visible
from warodds.output.cells import Cell, ExactCell

DIGITS = 15  # that a spreadsheet keeps
_PAGE_WIDTH, _WIDEST_COLUMN, _NARROWEST_COLUMN = 125, 48, 17  # in characters
_GAP_HEIGHT, _LINE_HEIGHT, _MOST_LINES = 11, 15, 24  # a row cannot be taller than 409 points
_RULED = {"bottom": 1, "bottom_color": "#d8dde3"}
STYLES: dict[str, dict[str, Any]] = {
    "text": {},
    "title": {"bold": True, "font_size": 16, "font_color": "#1f4e79"},
    "heading": {"bold": True, "font_size": 12},
    "header": {"bold": True, "bottom": 1, "bg_color": "#eef2f6", "valign": "bottom"},
    "cell": _RULED,
    "total": {"bold": True, **_RULED},
    "box": {"border": 1, "valign": "vcenter"},
    "good": {"bold": True, "bg_color": "#e9f4ec"},
    "adverse": {"bold": True, "bg_color": "#fbecec"},
    "listing": {"font_name": "Courier New", "font_size": 9},
}


class Formula(NamedTuple):
    """A formula of ours, and the cell whose value it has."""

    text: str
    cell: str


class _Row(NamedTuple):
    cells: Sequence[str | Formula]
    style: str
    align: str

    @property
    def spills(self) -> bool:
        """Whether its last cell is text, which takes the rest of the page."""
        return self.align.endswith("l") and self.style != "box"

    @property
    def texts(self) -> list[str]:
        """What each cell shows."""
        return [visible(x.cell if isinstance(x, Formula) else x) for x in self.cells]


class Sheet:
    """Rows of text and tables. They are kept until the end, when the columns can be sized."""

    def __init__(self, name: str, title: str) -> None:
        self.name, self._rows = name, [_Row([title], "title", "l")]

    @property
    def next_row(self) -> int:
        """The number by which a formula refers to the row that comes next."""
        return len(self._rows) + 1

    def add(self, cells: Sequence[str | Formula] = (), style: str = "", align: str = "") -> None:
        """Add a row; with no cells, a gap."""
        self._rows.append(_Row(cells, style or "cell", align))

    def add_text(self, text: str, style: str = "text") -> None:
        """Add a paragraph: one cell across the page, or several if one would be too tall."""
        longest = _PAGE_WIDTH * _MOST_LINES // 2
        for part in wrap(text, longest) if len(text) > longest else [text]:
            self.add([part], style, "l")

    def _widths(self) -> list[int]:
        widths = [_NARROWEST_COLUMN] * max(2, *(len(row.cells) for row in self._rows))
        for row in (row for row in self._rows if row.style != "header"):
            is_merged = row.spills and len(row.cells) < len(widths)
            for column, text in enumerate(row.texts[: -1 if is_merged else None]):
                widths[column] = max(widths[column], min(len(text) + 4, _WIDEST_COLUMN))
        spare = max(_PAGE_WIDTH - sum(widths), 0)
        if len(widths) == 2:  # a name and a long text, such as a hash
            return [widths[0], widths[1] + spare]
        return [width + spare // len(widths) for width in widths]

    def write(self, page: Any, format_of: Callable[[str, str, str], Any]) -> None:
        """Write it on a worksheet. `format_of` takes a style, a side and a number format."""
        widths = self._widths()
        for column, width in enumerate(widths):
            page.set_column(column, column, width)
        for at, row in enumerate(self._rows):
            last, room = len(row.cells) - 1, widths[: len(row.cells)]
            if row.spills and last < len(widths) - 1:
                page.merge_range(at, last, at, len(widths) - 1, "", format_of(row.style, "l", ""))
                room[last] = sum(widths[last:])
            for column, (item, side) in enumerate(zip(row.cells, row.align, strict=True)):
                formula, cell = item if isinstance(item, Formula) else ("", item)
                number, layout = _number(cell)
                form = format_of(row.style, side, layout)
                if number is None:
                    write = page.write_string if cell else page.write_blank
                    write(at, column, visible(cell), form)
                elif formula:
                    page.write_formula(at, column, f"={formula}", form, number)
                else:
                    page.write_number(at, column, number, form)
            page.set_row(at, _height(row, room))


def _number(cell: str) -> tuple[Decimal | None, str]:
    """A cell's value, and a number format that shows it alike. A cell with words stays text."""
    if not isinstance(cell, Cell) or isinstance(cell, ExactCell):
        return None, ""
    shape = re.fullmatch(r"[<>]?[-+]?\d[\d,]*(\.\d+)?(e[-+]?\d+)?(%| to 1)?", cell)
    if not (shape and isinstance(cell.value, Expr | int)) or cell.kind is Kind.MONEY:
        return None, ""
    value = Rational(cell.value) if isinstance(cell.value, int) else cell.value
    places = re.sub(r"\d", "0", shape[1] or "")[: DIGITS + 1]
    is_extreme = shape[2] or cell[0] == "<" or abs(value) >= 10**DIGITS
    layout = "0.000000E+00" if is_extreme else f"#,##0{places}"
    unit = {None: "", "%": "%"}.get(shape[3], f'"{shape[3]}"')
    return Decimal(exact.scientific(value, DIGITS) if value else 0).normalize(), layout + unit


def _height(row: _Row, widths: Sequence[int]) -> int:
    """A row's height in points, which no spreadsheet works out for merged cells."""
    size: int = STYLES[row.style].get("font_size", 11)
    texts = zip(row.texts, widths, strict=True)
    lines = max((len(wrap(text, (width - 3) * 11 // size)) for text, width in texts), default=1)
    height = min(max(lines, 3 if row.style == "box" else 1), _MOST_LINES) * _LINE_HEIGHT
    return height * size // 11 + 1 if row.cells else _GAP_HEIGHT
