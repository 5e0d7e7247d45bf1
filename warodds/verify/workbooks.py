"""Reading an xlsx workbook as its reader sees it: each number in its cell's format."""

import datetime
import io
import re
import zipfile
from collections import defaultdict
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from warodds import exact
from warodds.errors import InputError, quoted
from warodds.verify.sheets import EMPTY, MAX_COLUMNS, MAX_ROWS, Cell, Row, Sheet, too_large

MAX_UNPACKED_BYTES = 50 * 2**20
_MAX_MERGED_CELLS = 200_000
_GENERAL = Context(prec=12, rounding=ROUND_HALF_UP)
_STORED = Context(prec=15, rounding=ROUND_HALF_UP)  # all that a spreadsheet keeps of a number
_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|[#0?.,]+(?:e[-+]0+)?|.', re.I | re.S)


def read_workbook(file: str, data: bytes) -> list[Sheet]:
    """Every sheet, hidden ones too, with merged cells filled in."""
    try:
        has_formulas = _check_size(data)
        values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(data)) if has_formulas else values
    except InputError:
        raise
    except Exception:  # a damaged archive can fail anywhere in zipfile, the XML parser or openpyxl
        raise InputError("this is not a readable xlsx workbook: save it again as .xlsx.") from None
    return [
        Sheet(file, _rows(s, formulas[s.title]), s.title, hidden=s.sheet_state != "visible")
        for s in values.worksheets
    ]


def _check_size(data: bytes) -> bool:
    """Refuse a workbook that would take long to load; say whether it holds formulas."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        xml = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    if len(re.findall(rb"<(?:\w+:)?row[ >]", xml)) > MAX_ROWS + 1:
        raise too_large()
    merged = 0
    for reference in re.findall(rb"<(?:\w+:)?mergeCell\s+ref=.([\w:$]+)", xml):
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(reference.decode()))
        merged += (right - left + 1) * (bottom - top + 1)
    if merged > _MAX_MERGED_CELLS:
        raise InputError(f"it merges more than the limit of {_MAX_MERGED_CELLS:,} cells.")
    return bool(re.search(rb"<(?:\w+:)?f[ >/]", xml))


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    grid: dict[int, dict[int, Cell]] = defaultdict(dict)
    # iter_rows would make a cell for every gap, and one stray cell can leave billions.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None:
            grid[row][column] = _shown(cell)
        elif formulas.cell(row, column).data_type == "f" and cell.data_type != "str":
            grid[row][column] = Cell(
                "", "its formula has no saved value: open the workbook and save it again."
            )
    for area in sheet.merged_cells.ranges:
        anchor = grid[area.min_row].get(area.min_col, EMPTY)
        is_banner = all(area.min_col == c or x == EMPTY for c, x in grid[area.min_row].items())
        for row, column in area.cells:
            if column == area.min_col or not is_banner:  # a title across the page stays one cell
                grid[row][column] = anchor
    rows = []
    for number, cells in sorted(grid.items()):
        width = max((column for column, cell in cells.items() if cell != EMPTY), default=0)
        if width > MAX_COLUMNS:
            raise too_large()
        if width:
            rows.append(Row(number, [cells.get(column + 1, EMPTY) for column in range(width)]))
    return rows


def _shown(cell: Any) -> Cell:
    value = cell.value
    if cell.data_type == "e":
        return Cell(str(value), f"it holds the error {value}.")
    if isinstance(value, datetime.time | datetime.timedelta):
        return Cell(str(value), 'it was turned into a time: type odds as text, like "10 to 1".')
    if isinstance(value, datetime.date):
        return Cell(str(value), "it was turned into a date or time: type the value as text.")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell(str(value).strip())
    stored = Decimal(repr(value))
    try:
        shown, unrounded = (
            _formatted(stored, cell.number_format, r).strip() for r in (True, False)
        )
        return Cell(shown, unrounded=unrounded)
    except InputError as error:
        return Cell(str(stored), error.problems[0])


def _formatted(stored: Decimal, layout: str, rounded: bool) -> str:
    """A number in a spreadsheet's number format, or in all of it but its rounding."""
    if not stored.is_finite() or abs(stored) >= 10**15:
        raise InputError("a cell keeps only 15 digits of a number: type this one as text.")
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall("General" if layout == "@" else layout):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    has_own_sign = stored < 0 and len(sections) > 1
    tokens = sections[1 if has_own_sign else 0]
    number = _STORED.plus(stored).scaleb(2 * tokens.count("%"))
    numerals = [t for t in tokens if t.lower() == "general" or re.match(r"[.,]*[#0?]", t)]
    is_conditional = any(re.match(r"\[[<>=]", token) for part in sections for token in part)
    if len(numerals) != 1 or numerals[0].endswith(",") or is_conditional:
        raise InputError(
            f"the number format {quoted(layout)} hides its precision: use decimal places, or "
            "type the value as text."
        )
    shown = "".join(
        _numeral(abs(number), token if rounded else "general")
        if token == numerals[0]
        else _literal(token)
        for token in tokens
    )
    # A negative that is marked only by colour or brackets is still negative.
    return "-" + shown.strip(" ()-\N{MINUS SIGN}") if stored < 0 else shown


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1:
        return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")
    return token


def _numeral(number: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{(number if number == int(number) else _GENERAL.plus(number)).normalize():f}"
    mantissa, is_scientific, _ = pattern.lower().partition("e")
    decimals = mantissa.partition(".")[2]
    value = exact.read_number(number)
    if is_scientific and value:
        return exact.scientific(value, len(decimals))
    whole, _, digits = exact.fixed(exact.rounded(value, len(decimals)), len(decimals)).partition(
        "."
    )
    digits = digits.rstrip("0").ljust(len(decimals.rstrip("#?")), "0")
    return f"{whole}.{digits}" if digits else whole
