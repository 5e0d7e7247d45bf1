"""Reading an xlsx workbook as a person sees it.

The XML is read directly: openpyxl passes over missing sheets and text boxes, reports what it
drops through process-wide warnings, and makes a cell for every address that a link covers.
"""

import io
import re
from bisect import bisect
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries

from warodds.errors import InputError
from warodds.reading import number_formats
from warodds.reading.limits import MAX_COLUMNS, Tally, check_length, check_size
from warodds.reading.office import Archive, attribute, is_on, linked, settings, tag
from warodds.reading.parts import (
    HIDDEN,
    SAVED_AS_DATE,
    STRUCK,
    Cell,
    Grid,
    Paragraph,
    Part,
    Place,
    Row,
    Unreadable,
)
from warodds.reading.sheet_extras import extras, rich_text, unescaped
from warodds.reading.superscripts import plain_cell

_UNCALCULATED = Cell("", "The formula has no saved value: open the workbook and save it again.")
_MISSING = "The workbook lists this sheet but does not hold it: ask for a new copy."
_COVERED = "A merged cell covers it."
_CONDITIONAL = "A conditional format may hide it, strike it out or change how it reads."
_EMPTY = Cell("")
# openpyxl's copy of this format lacks its semicolons.
_ACCOUNTING = {44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'}
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*><(?:\w+:)?(?:v|is)>')
_Cells = dict[int, dict[int, Cell]]


class _Style(NamedTuple):
    layout: str = "General"
    doubt: str = ""


def read_workbook(file: str, data: bytes) -> list[Part]:
    """Each sheet, hidden ones too, followed by its print headers, comments and drawings."""
    try:
        return list(_Workbook(Archive(data)).parts(file))
    except InputError:
        raise
    except Exception:  # a damaged archive can fail anywhere in zipfile or the XML
        raise InputError("this is not a readable xlsx workbook: save it again as .xlsx.") from None


class _Workbook:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.tally = archive, Tally()
        main = archive.main_part()
        self.book, self.links = archive.tree(main), archive.links(main)
        sheets = linked(self.links, "worksheet", "chartsheet")
        self.sheets = {part: archive.read(part) for part in sheets if part in archive}
        _check_before_parsing(list(self.sheets.values()))
        self.strings = [
            rich_text(item)
            for part in linked(self.links, "sharedStrings")
            for item in _streamed(archive.read(part), "si")
        ]
        styles = next(map(archive.tree, linked(self.links, "styles")), Element("styles"))
        self.styles = _styles(styles) or [_Style()]
        self.conditional = [
            is_on(settings(each.find("{*}font")).get("strike")) or "numFmt" in settings(each)
            for each in styles.iterfind("{*}dxfs/{*}dxf")
        ]
        self.from_1904 = is_on(attribute(self.book.find("{*}workbookPr"), "date1904"))
        self.is_uncalculated = is_on(attribute(self.book.find("{*}calcPr"), "fullCalcOnLoad"))
        self.shown = cache(number_formats.shown)

    def parts(self, file: str) -> Iterator[Part]:
        for sheet in self.book.iterfind("{*}sheets/{*}sheet"):
            name = unescaped(sheet.attrib["name"])
            place, link = Place(file, f'sheet "{name}"'), self.links.get(attribute(sheet, "id"))
            if not (link and link.part in self.sheets):
                yield Unreadable(place, "sheet", _MISSING, name)
                continue
            doubt = "" if sheet.get("state", "visible") == "visible" else HIDDEN
            rows, layout = self._rows(self.sheets.pop(link.part), is_hidden=bool(doubt))
            yield Grid(place, rows, name, is_sheet=True, doubt=doubt)
            for part in extras(self.archive, link.part, layout, place):
                yield replace(part, doubt=doubt) if doubt and isinstance(part, Paragraph) else part

    def _rows(self, xml: bytes, is_hidden: bool) -> tuple[tuple[Row, ...], Element]:
        """A sheet's filled rows, and the rest of its XML."""
        cells: _Cells = {}
        number, hidden_rows, hidden_columns = 0, set[int](), set[int]()
        for _, element in iterparse(io.BytesIO(xml)):
            if not element.tag.endswith(("main}col", "main}row")):
                continue
            if tag(element) == "col" and _is_hidden(element, "width"):
                last = min(int(element.attrib["max"]), MAX_COLUMNS)
                hidden_columns.update(range(int(element.attrib["min"]) - 1, last))
            elif tag(element) == "row":
                number = int(element.get("r", number + 1))
                if _is_hidden(element, "ht"):
                    hidden_rows.add(number)
                if row := dict(self._row(element)):
                    self.tally.add_row(row)
                    cells.setdefault(number, {}).update(row)
                element.clear()
        self._fill_merges(cells, element)
        for number, row in cells.items():
            _doubt(row, row if is_hidden or number in hidden_rows else hidden_columns, HIDDEN)
        self._doubt_conditional(cells, element)
        return tuple(Row(n, dict(sorted(cells[n].items()))) for n in sorted(cells)), element

    def _row(self, row: Element) -> Iterator[tuple[int, Cell]]:
        column = -1
        for element in row:
            letters = element.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            if len(element):
                layout, doubt = self.styles[int(element.get("s", 0))]
                if (cell := self._cell(element, layout)).text or cell.doubt:
                    yield column, replace(cell, doubt=doubt) if doubt else cell

    def _cell(self, element: Element, layout: str) -> Cell:
        space, kind = element.tag[:-1], element.get("t", "n")
        saved = element.findtext(f"{space}v")
        if kind == "inlineStr" and (string := element.find(f"{space}is")) is not None:
            return number_formats.shown_text(rich_text(string), layout)
        if element.find(f"{space}f") is not None:
            # A writer that cannot calculate saves 0, and asks for calculation on opening.
            is_stand_in = self.is_uncalculated and saved in ("0", "")
            if is_stand_in or saved is None or not (saved or kind == "str"):
                return _UNCALCULATED
        if not saved:
            return _EMPTY
        check_length(len(saved))
        match kind:
            case "n":
                return self.shown(saved, layout, self.from_1904)
            case "s":
                return number_formats.shown_text(self.strings[int(saved)], layout)
            case "e":
                return Cell(saved, f"It holds the error {saved}.")
            case "b":
                return number_formats.shown_text(Cell(str(is_on(saved))), layout)
            case "d":
                return Cell(saved.replace("T", " "), SAVED_AS_DATE)
        return number_formats.shown_text(plain_cell(unescaped(saved)), layout)

    def _fill_merges(self, cells: _Cells, layout: Element) -> None:
        """Copy the first cell of each merge into the rest, but keep any value that it covers."""
        for merge in layout.iterfind("{*}mergeCells/{*}mergeCell"):
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(merge.attrib["ref"]))
            self.tally.add_merge((right - left + 1) * (bottom - top + 1))
            first = cells.get(top, {}).get(left - 1, _EMPTY)
            copy = replace(first, is_copy=True)
            for number, column in product(range(top, bottom + 1), range(left - 1, right)):
                own = cells.get(number, {}).get(column, copy)
                if own.text != first.text:
                    cells[number][column] = replace(own, doubt=_COVERED)
                elif (
                    first != _EMPTY and (number, column + 1) != (top, left) and column < MAX_COLUMNS
                ):
                    cells.setdefault(number, {})[column] = copy

    def _doubt_conditional(self, cells: _Cells, layout: Element) -> None:
        numbers = sorted(cells)
        for group in layout.iterfind("{*}conditionalFormatting"):
            rules = group.iterfind("{*}cfRule[@dxfId]")
            if any(self.conditional[int(rule.attrib["dxfId"])] for rule in rules):
                for left, top, right, bottom in map(
                    range_boundaries, group.get("sqref", "").split()
                ):
                    columns = range((left or 1) - 1, right or MAX_COLUMNS)
                    end = bisect(numbers, bottom) if bottom else None
                    for number in numbers[bisect(numbers, (top or 1) - 1) : end]:
                        _doubt(cells[number], columns, _CONDITIONAL)


def _doubt(row: dict[int, Cell], columns: Container[int], doubt: str) -> None:
    """Give a doubt to those cells in some columns that have none yet."""
    for column, cell in row.items() if columns else ():
        if column in columns and not cell.doubt:
            row[column] = replace(cell, doubt=doubt)


def _check_before_parsing(sheets: list[bytes]) -> None:
    """A search of the bytes refuses a vast workbook far sooner than parsing could."""
    far = {letters for xml in sheets for letters in _FAR_CELL.findall(xml)}
    check_size(
        rows=sum(xml.count(b"</c></row>") for xml in sheets),
        columns=max((column_index_from_string(letters.decode()) for letters in far), default=0),
        cells=sum(xml.count(start) for xml in sheets for start in (b"<c ", b"<c>", b"<c/", b":c ")),
    )


def _streamed(xml: bytes, name: str) -> Iterator[Element]:
    for _, element in iterparse(io.BytesIO(xml)):
        if tag(element) == name:
            yield element
            element.clear()


def _styles(styles: Element) -> list[_Style]:
    """Each cell style. The built-in number formats that openpyxl does not list are dates."""
    layouts = dict.fromkeys(range(27, 59), "yyyy-mm-dd") | BUILTIN_FORMATS | _ACCOUNTING
    for layout in styles.iterfind("{*}numFmts/{*}numFmt"):
        layouts[int(layout.attrib["numFmtId"])] = layout.attrib["formatCode"]
    fonts = enumerate(map(settings, styles.iterfind("{*}fonts/{*}font")))
    doubts = {number: STRUCK for number, font in fonts if is_on(font.get("strike"))}
    return [
        _Style(
            layouts.get(int(style.get("numFmtId", 0)), "General"),
            doubts.get(int(style.get("fontId", 0)), ""),
        )
        for style in styles.iterfind("{*}cellXfs/{*}xf")
    ]


def _is_hidden(line: Element, size: str) -> bool:
    return is_on(line.get("hidden")) or not line.get(size, "1").strip("0.")
