"""The report as a workbook. Each wager's sheet is live formulas over its combination counts."""

import io
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.chart import LineChart, Reference
from openpyxl.styles import Alignment, Font
from sympy import Expr

from warodds import exact
from warodds.analysis.volatility import CONFIDENCE, ROUND_COUNTS
from warodds.engine.figures import Kind, catalogue
from warodds.engine.game import Analysis
from warodds.errors import visible
from warodds.output.document import Chart, Heading, Table
from warodds.output.formats import block_rows
from warodds.output.numbers import Numbers
from warodds.output.report.sections import WAGERS, Section
from warodds.output.terminal import wrapped
from warodds.output.views.game import bet_title, game_in_words
from warodds.output.views.odds import NEVER_PLACED, outcome_note, strategy_note

_LINE_LENGTH = 120
_CHART_ROWS = 16
_TITLE, _HEADING, _BOLD = (Font("Calibri", size, bold=True) for size in (14, 12, 11))


class _Value(NamedTuple):
    """A number or one of our own formulas. Everything else is written as text."""

    content: object
    layout: str = "General"


def to_workbook(
    title: str, game: Analysis, parts: list[Section], toml: str, numbers: Numbers
) -> bytes:
    """A sheet for each wager, and one for each other section."""
    book = Workbook()
    book.remove(book.worksheets[0])
    for part in parts:
        if part.title == WAGERS:
            for name in game.wagers:
                _write_wager(
                    _new_sheet(book, bet_title(name), bet_title(name)), game, name, numbers
                )
        else:
            heading = title if part is parts[0] else part.title
            _write_section(_new_sheet(book, part.title, heading), part)
    for line in toml.splitlines():
        _append(book.worksheets[-1], [line])
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _new_sheet(book: Workbook, name: str, heading: str) -> Any:
    # A sheet's name may have 31 characters; openpyxl adds a number to a repeated one.
    sheet = book.create_sheet(re.sub(r"[^\w -]", "_", name)[:28])
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    _append(sheet, [heading], _TITLE)
    return sheet


def _append(
    sheet: Any, cells: Sequence[str | _Value], font: Font | None = None, align: str = ""
) -> int:
    """Add a row and return its number. The columns of a table, which has `align`, grow to fit."""
    sheet.append([None] * len(cells))
    row: int = sheet._current_row
    for index, item in enumerate(cells):
        cell = sheet.cell(row, index + 1)
        if isinstance(item, _Value):
            cell.value, cell.number_format = item
        elif item:
            cell.value = visible(item)
            cell.data_type, cell.quotePrefix = "s", True  # text, even if it starts with "="
        if font:
            cell.font = font
        if align:
            cell.alignment = Alignment(
                horizontal="right" if align[index] == "r" else "left", indent=1
            )
            size = sheet.column_dimensions[cell.column_letter]
            size.width = max(size.width, min(len(item) if isinstance(item, str) else 14, 70) + 4)
    return row


def _append_text(sheet: Any, text: str) -> None:
    for line in wrapped(text, width=_LINE_LENGTH).split("\n"):
        _append(sheet, [line])


def _write_section(sheet: Any, part: Section) -> None:
    for block in part.blocks:
        _append(sheet, [""])
        if isinstance(block, Chart):
            _write_chart(sheet, block)
        elif isinstance(block, Heading):
            _append(sheet, [block.text], _HEADING)
        elif isinstance(block, Table):
            for index, row in enumerate(block_rows(block)):
                _append(sheet, row, None if index else _BOLD, block.align)
        else:
            for row in block_rows(block):
                _append_text(sheet, " = ".join(row))


def _number(value: Expr, layout: str = "General") -> _Value:
    return _Value(Decimal(exact.decimal(value, 15)), layout)


def _write_chart(sheet: Any, chart: Chart) -> None:
    (values,) = chart.series.values()
    top = _append(sheet, [chart.title], _BOLD)
    for label, value in zip(chart.xs, values, strict=True):
        last = _append(sheet, [str(label), _number(value, "0.0000%")], align="rr")
    drawing: Any = LineChart()
    drawing.add_data(Reference(sheet, min_col=2, min_row=top + 1, max_row=last))
    drawing.set_categories(Reference(sheet, min_col=1, min_row=top + 1, max_row=last))
    drawing.legend, drawing.x_axis.title, drawing.y_axis.number_format = None, chart.x_label, "0.0%"
    drawing.x_axis.delete = drawing.y_axis.delete = drawing.series[0].smooth = False
    sheet.add_chart(drawing, f"D{top}")
    for _ in range(_CHART_ROWS - len(values)):
        _append(sheet, [""])


def _write_wager(sheet: Any, game: Analysis, name: str, numbers: Numbers) -> None:
    bet = game.bet(name)
    if not bet.total:
        _append_text(sheet, NEVER_PLACED)
        return
    six, four = (f"0.{'0' * numbers.places(usual)}".rstrip(".") for usual in (6, 4))
    notes = (outcome_note(game, bet, numbers), strategy_note(game, name, numbers))
    _append_text(sheet, f"Game: {game_in_words(game)}. {' '.join(notes)}")
    _append_text(
        sheet, "Formulas keep about 15 digits, so each exact value is given as text beside them."
    )
    _append(sheet, [""])
    headers = ["outcome", "pays", "wagered", "combinations", "probability", "1 in", "return"]
    align = "lrrrrrrl"
    first = _append(sheet, [*headers, "exact probability"], _BOLD, align) + 1
    last = first + len(bet.possible) - 1
    pays, wagered, counts, chances, returns = (f"{c}{first}:{c}{last}" for c in "BCDEG")
    count_layout = "#,##0" if bet.total < 10**15 else "0.00000000E+00"
    for row, outcome in enumerate(bet.possible, first):
        cells: list[str | _Value] = [
            outcome.name,
            _Value(f"={outcome.net}") if outcome.net.q > 1 else _Value(int(outcome.net)),
            _number(outcome.wagered),
            _Value(outcome.combinations, count_layout),
            _Value(f"=D{row}/D${last + 1}", six),
            _Value(f"=1/E{row}", "#,##0.00"),
            _Value(f"=B{row}*E{row}", six),
            f"{outcome.combinations}/{bet.total}",
        ]
        _append(sheet, cells, align=align)
    sums = (_Value(f"=SUM({counts})", count_layout), _Value(f"=SUM({chances})", six))
    _append(sheet, ["total", "", "", *sums, "", _Value(f"=SUM({returns})", six)], _BOLD, align)
    _append(sheet, [""])
    push = bet.outcomes[0].net - bet.outcomes[0].pays  # what a push nets, after any fee
    parts = {
        "mean": f"G{last + 1}",
        "wager": f"SUMPRODUCT({wagered},{chances})",
        "square": f"SUMPRODUCT({pays},{pays},{chances})",
        "ahead": f"SUMPRODUCT(({pays}>0)*{chances})",
        "won": f"SUMPRODUCT(({pays}>{push})*{chances})",
        "lost": f"SUMPRODUCT(({pays}<{push})*{chances})",
    }
    layouts = {Kind.RATE: f"{four}%", Kind.PROBABILITY: six, Kind.ODDS: f'{four}" to 1"'}
    formulas = {
        key: (f"={figure.formula.format(**parts)}", layouts.get(figure.kind, four))
        for key, figure in catalogue(name).items()
        if figure.formula
    }
    _append(sheet, ["figure", "value", *[""] * 5, "exact value"], _BOLD, align)
    rows = {
        key: _append(
            sheet,
            [key, _Value(*formula), *[""] * 5, str(game.figure(f"{name}.{key}"))],
            align=align,
        )
        for key, formula in formulas.items()
    }
    _append(sheet, [""])
    _append_text(
        sheet, f"Volatility bands at {exact.plain_rate(CONFIDENCE)}: a normal approximation."
    )
    top = _append(sheet, ["rounds", "RTP from", "RTP to"], _BOLD, "rrr")
    for row, rounds in enumerate(ROUND_COUNTS, top + 1):
        half = f"NORMSINV({(1 + CONFIDENCE) / 2})*B${rows['standard_deviation']}/SQRT(A{row})"
        ends = (_Value(f"=B${rows['rtp']}{sign}{half}", f"{four}%") for sign in "-+")
        _append(sheet, [_Value(rounds, "#,##0"), *ends], align="rrr")
