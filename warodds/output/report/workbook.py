"""The report as a workbook: a sheet for each wager, for the charts and for each other section."""

import io
from collections.abc import Iterable, Sequence
from datetime import datetime

from xlsxwriter import Workbook

from warodds.errors import visible
from warodds.output.document import Block, Chart, Equation, Heading, Table
from warodds.output.formats import block_rows
from warodds.output.report import parts
from warodds.output.report.filing import Filing, Listing, Notice
from warodds.output.report.sections import SIGN_OFF, VOLATILITY, WAGERS, sections, title_block
from warodds.output.report.sheet import INK, Book, Cell, Sheet, Value
from warodds.output.report.wager_sheet import wager_sheet

_NO_DATE = datetime(1980, 1, 1)  # the clock would change the bytes
_CHART_ROWS, _CHARTS_A_PAGE = 15, 3


def to_workbook(filing: Filing) -> bytes:
    """The whole workbook."""
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as writer:
        writer.set_properties({"title": visible(filing.title), "created": _NO_DATE})
        writer.calc_on_load = False  # that flag tells a reader not to trust the saved values
        book = Book(writer, filing.running_title)
        for index, (title, blocks) in enumerate(sections(filing, ".xlsx")):
            if title == WAGERS:
                _write_wagers(book, filing)
            elif title != VOLATILITY:  # a wager's own sheet has its bands
                top: list[Block] = [] if index else [title_block(filing), Heading(title)]
                _write_section(book, Sheet(title, title if index else filing.title), top + blocks)
    return buffer.getvalue()


def _write_wagers(book: Book, filing: Filing) -> None:
    for part in filing.shared(parts.wagers):
        game = part.game or filing.game
        numbers = filing.numbers_for(game)
        wager_sheet(part.title, game, part.bet, numbers, filing.confidence).write(book)


def _write_section(book: Book, sheet: Sheet, blocks: Sequence[Block]) -> None:
    _add_blocks(sheet, blocks)
    sheet.write(book)
    charts = [block for block in blocks if isinstance(block, Chart)]
    for first in range(0, len(charts), _CHARTS_A_PAGE):
        _write_charts(book, charts[first : first + _CHARTS_A_PAGE])


def _add_blocks(sheet: Sheet, blocks: Iterable[Block]) -> None:
    for block in blocks:
        if not isinstance(block, Table | Equation | Chart):
            sheet.add()
        match block:
            case Table(headers, rows, align) if sheet.name == SIGN_OFF:
                sheet.add_table(headers, [], align)
                for row in rows:
                    sheet.add(row, "box", align)
            case Table(headers, rows, align):
                sheet.add_table(headers, rows, align)
            case Heading(text):
                sheet.add_text(text, "heading")
            case Notice(text, is_adverse):
                sheet.add_text(text, "adverse" if is_adverse else "good")
            case Listing(text):
                for line in text.split("\n"):
                    sheet.add_text(line, "listing")
            case _:
                for row in block_rows(block):
                    sheet.add_text(" = ".join(row))


def _write_charts(book: Book, charts: Sequence[Chart]) -> None:
    """Each chart beside its numbers. The sheet prints on one page, so that none is cut."""
    page = book.add_page("Charts")
    page.fit_to_pages(1, 1)
    for column, width in enumerate((9, 24, 2, 60)):
        page.set_column(column, column, width)
    for index, chart in enumerate(charts):
        top, ((label, values),) = index * _CHART_ROWS, chart.series.items()
        page.merge_range(top, 0, top, 3, "", book.format("heading"))
        book.write(page, top, 0, chart.title, "heading", "l")
        rows: list[list[Cell]] = [
            [str(x), Value(y, "0.0000%")] for x, y in zip(chart.xs, values, strict=True)
        ]
        header: list[Cell] = [chart.x_label, label]
        for row, cells in enumerate([header, *rows], top + 1):
            for column, cell in enumerate(cells):
                book.write(page, row, column, cell, "cell" if row > top + 1 else "header", "r")
        page.set_row(top, 34)
        page.set_row(top + 1, 46)
        xs, ys = ([page.name, top + 2, column, top + 1 + len(rows), column] for column in (0, 1))
        drawing = book.writer.add_chart({"type": "column"})
        drawing.add_series({"categories": xs, "values": ys, "fill": {"color": INK}, "gap": 60})
        drawing.set_legend({"none": True})
        drawing.set_x_axis({"name": chart.x_label, "label_position": "low"})
        grid = {"visible": True, "line": {"color": "#d8dde3"}}
        floor = None if any(y and y < 0 for y in values) else 0  # bars must start from zero
        drawing.set_y_axis({"num_format": "0.0%", "major_gridlines": grid, "min": floor})
        drawing.set_size({"width": 390, "height": 255})
        page.insert_chart(top + 1, 3, drawing, {"description": visible(chart.title)})
