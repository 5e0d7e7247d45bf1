"""The report as a workbook: a sheet for each wager, and for each other section."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

from xlsxwriter import Workbook

from warodds.errors import visible
from warodds.game.shoe import write_decks
from warodds.output.document import Block, Equation, Heading, Paragraph, Table, published_block
from warodds.output.formats import block_rows
from warodds.output.report.determination import SIGN_OFF, title_block
from warodds.output.report.filing import Filing, Listing, Notice
from warodds.output.report.formulas import Formulas
from warodds.output.report.sections import DETERMINATION, WAGERS, sections
from warodds.output.report.sheet import DIGITS, STYLES, Sheet
from warodds.output.report.workings import WagerHeading, bands_note
from warodds.output.views.game import bet_title
from warodds.output.views.outcomes import outcome_table

_NO_DATE = datetime(1980, 1, 1)  # the clock would change the bytes
_LONGEST_NAME = 31  # that Excel allows a sheet
_PRECISION = f"A formula keeps about {DIGITS} digits, so each exact value is given as text."


def to_workbook(filing: Filing) -> bytes:
    """The whole workbook."""
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"title": visible(filing.title), "created": _NO_DATE})
        book.calc_on_load = False  # that flag tells a reader not to trust the saved values

        @cache
        def format_of(style: str, side: str, layout: str) -> Any:
            own = {"align": "right"} if side == "r" else {"align": "left", "indent": 1}
            text = {"valign": "top", "text_wrap": True, "num_format": layout or "General"}
            return book.add_format(own | text | STYLES[style])

        for sheet in _sheets(filing):
            sheet.write(_add_page(book, sheet.name, filing.running_title), format_of)
    return buffer.getvalue()


def _sheets(filing: Filing) -> Iterator[Sheet]:
    for title, blocks in sections(filing, ".xlsx"):
        if title == DETERMINATION:
            yield _filled(Sheet(title, filing.title), [title_block(filing), *blocks])
        elif title == WAGERS:
            yield from (_wager_sheet(filing, x) for x in blocks if isinstance(x, WagerHeading))
        else:
            yield _filled(Sheet(title, title), blocks)


def _wager_sheet(filing: Filing, part: WagerHeading) -> Sheet:
    bet, numbers = part.game.bet(part.wager.bet), filing.numbers_for(part.game)
    blocks = [*part.blocks, Paragraph(_PRECISION), bands_note(filing)]
    if bet.total:  # formulas need every column, and each payout as a number
        table = outcome_table(bet, numbers, workings=True)
        pays = [numbers.net(outcome.pays) for outcome in bet.possible]
        rows = [[row[0], x, *row[2:]] for row, x in zip(table.rows, [*pays, ""], strict=True)]
        blocks[0] = replace(table, rows=rows)
    shoe = [f"{write_decks(part.game.rules.decks)}D"] if filing.shoes[1:] else []
    names, wager = ", ".join(filing.names_of(part.wager.offered_in)), bet_title(bet.name)
    wager = " ".join([wager[:14] if names or shoe else wager, *shoe])
    name = f"{names[: _LONGEST_NAME - len(wager) - 3]} - {wager}" if names else wager
    return _filled(Sheet(name, part.text), blocks, Formulas(bet, filing.confidence))


def _filled(sheet: Sheet, blocks: Iterable[Block], formulas: Formulas | None = None) -> Sheet:
    for block in filter(None, map(published_block, blocks)):
        if not isinstance(block, Equation):
            sheet.add()
        match block:
            case Table(headers, rows, align):
                sheet.add(headers, "header", align)
                style = "box" if block.keeps_empty and block.name == SIGN_OFF else "cell"
                for n, row in enumerate(formulas.rows(block, sheet.next_row) if formulas else rows):
                    sheet.add(
                        row, "total" if block.has_total and n == len(rows) - 1 else style, align
                    )
            case Heading(text):
                sheet.add_text(text, "heading")
            case Notice(text, is_adverse):
                sheet.add_text(text, "adverse" if is_adverse else "good")
            case Listing(text):
                for line in text.split("\n"):
                    sheet.add_text(line, "listing")
            case _:
                for sides in block_rows(block):
                    sheet.add_text(" = ".join(sides))
    return sheet


def _add_page(book: Any, name: str, footer: str) -> Any:
    """A new worksheet with a name that Excel allows. It prints one page wide, with page numbers."""
    name = stem = re.sub(r"[^\w ,.-]", "_", name)[:_LONGEST_NAME]
    taken = {sheet.name.lower() for sheet in book.worksheets()}
    for copy in range(2, len(taken) + 2):
        if name.lower() in taken:
            name = f"{stem[: _LONGEST_NAME - len(str(copy)) - 3]} ({copy})"
    page = book.add_worksheet(name)
    page.hide_gridlines(2)
    if name != DETERMINATION:
        page.set_landscape()
    page.fit_to_pages(1, 0)
    page.set_margins(0.5, 0.5, 0.6, 0.7)
    # XlsxWriter takes even an escaped "&G" for a picture, so bold is turned on and off between.
    footer = re.sub(r"&(?=[G\[])", "&&B&B", footer.replace("&", "&&"))
    page.set_footer(f"&L&8 {footer}&R&8Page &P of &N")
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return page
