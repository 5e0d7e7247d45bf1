"""Documents in every format. Users' text stays text in each."""

import csv
import html
import io
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sympy import Expr

from warodds import __version__, exact
from warodds.amounts import SIGNS
from warodds.analysis.session.estimate import Estimate
from warodds.errors import visible
from warodds.output.bounds import estimate_data
from warodds.output.cells import plain
from warodds.output.document import (
    Block,
    Bullets,
    Document,
    Equation,
    Heading,
    Paragraph,
    Table,
    join_blocks,
    published_block,
)
from warodds.output.latex import latex_block
from warodds.output.numbers import Numbers
from warodds.output.terminal import screen_width, to_text

SCHEMA = 1
FORMATS = {
    "text": (".txt",),
    "json": (".json",),
    "csv": (".csv",),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm"),
    "latex": (".tex",),
}

_SIDES = {"l": "left", "r": "right"}
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~#{@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_SIGNED_NUMBER = re.compile(rf"[-+]([{SIGNS}]|[A-Za-z]{{1,3}} )?\d[\d.,/]*(e-?\d+)?%?")


def render(document: Document, form: str, numbers: Numbers) -> str:
    """The document in one of the FORMATS."""
    if form == "json":
        return to_json(document, numbers)
    if form == "text":
        return to_text(document)
    if form == "csv":
        return to_csv(document)
    write = {"markdown": markdown_block, "html": html_block, "latex": latex_block}[form]
    return join_blocks(map(write, document.headed))


def to_json(document: Document, numbers: Numbers) -> str:
    """The document's data. A number is a pair of strings, so no reader rounds it."""
    encode = partial(number_data, numbers=numbers)
    return json.dumps(json_data(document), indent=2, default=encode) + "\n"


def json_data(document: Document) -> dict[str, object]:
    """All that the JSON holds, with its numbers still exact."""
    header = {"schema": SCHEMA, "version": __version__}
    return {**header, **document.data, "warnings": list(document.warnings)}


def number_data(value: Expr | Estimate, numbers: Numbers) -> dict[str, object]:
    """A number as JSON has it."""
    if isinstance(value, Estimate):
        return estimate_data(value, numbers.places(6))
    if value.is_Rational:
        return {"exact": exact.fraction(value), "decimal": numbers.decimal(value)}
    return {"exact": None, "decimal": numbers.decimal(value), "expression": str(value)}


def to_csv(document: Document) -> str:
    """The one table that says it all, or else every block with an empty row between."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    blocks = [replace(document.grid, keeps_empty=True)] if document.grid else document.headed
    for index, rows in enumerate(filter(None, map(block_rows, blocks))):
        if index:
            writer.writerow([])
        writer.writerows(map(_csv_text, row) for row in rows)
    return buffer.getvalue()


def block_rows(block: Block) -> list[Sequence[str]]:
    """A block as rows of cells."""
    match published_block(block):
        case Heading(text) | Paragraph(text):
            return [[text]]
        case Bullets(items):
            return [[item] for item in items]
        case Equation(label, sides):
            return [[label, *sides]]
        case Table(headers, rows):
            return [headers, *rows]
    return []


def _csv_text(cell: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    cell = visible(plain(cell))
    is_formula = cell.lstrip()[:1] in tuple("=+-@") and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def _markdown_escape(match: re.Match[str]) -> str:
    """MkDocs prints a backslash before these characters, but every dialect reads their codes."""
    return f"&#{ord(match[0])};" if match[0] in "<&~@:=%" else f"\\{match[0]}"


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is."""
    escaped = _MARKDOWN_SPECIAL.sub(_markdown_escape, visible(text))
    return escaped.replace("$", "&#36;") if text.count("$") > 1 else escaped  # a pair is maths


def _markdown_line(text: str) -> str:
    """The same at the start of a line, where more characters open a construct."""
    escaped = re.sub(r"^(\d+)([.)] )", r"\1\\\2", markdown_text(text.strip()))
    return re.sub(r"^[-+=:%(]", _markdown_escape, escaped)


def _padded(cells: Sequence[str], side: str, least: int = 0) -> list[str]:
    """A column's cells, equally wide. tabulate's padding changes if wcwidth is installed."""
    sizes = list(map(screen_width, cells))
    width = max(least, *sizes)
    pad = str.rjust if side == "r" else str.ljust
    return [pad(cell, len(cell) + width - size) for cell, size in zip(cells, sizes, strict=True)]


def _markdown_table(table: Table) -> str:
    columns = []
    for cells, side in zip(zip(table.headers, *table.rows, strict=True), table.align, strict=True):
        texts = [markdown_text(cell).strip() for cell in cells]
        header, *body = _padded(texts, side, screen_width(texts[0]) + 2)
        dashes = "-" * (screen_width(header) + 1)
        rule = f"{dashes}:" if side == "r" else f":{dashes}"
        columns.append([f" {header} ", rule, *(f" {cell} " for cell in body)])
    return "\n".join(f"|{'|'.join(line)}|" for line in zip(*columns, strict=True))


def markdown_block(block: Block, top_level: int = 2) -> str:
    """A block as Markdown for GitHub, MyST or MkDocs, with its sections at `top_level`."""
    match published_block(block):
        case Heading(text, level):
            return f"{'#' * (top_level + level - 1)} {markdown_text(text)}"
        case Paragraph(text):
            return _markdown_line(text)
        case Bullets(items):
            return "\n".join(f"- {_markdown_line(item)}" for item in items)
        case Equation(label, sides):
            return _markdown_line(" = ".join([label, *sides]))
        case Table() as table:
            return _markdown_table(table)
    return ""


def html_text(text: str) -> str:
    """Text that HTML shows as it is, in a page of any encoding."""
    return html.escape(visible(text)).encode("ascii", "xmlcharrefreplace").decode()


def html_block(block: Block) -> str:
    """A block as an HTML fragment."""
    match published_block(block):
        case Heading(text, level):
            return f"<h{level + 1}>{html_text(text)}</h{level + 1}>"
        case Paragraph(text):
            return f"<p>{html_text(text)}</p>"
        case Bullets(items):
            return "\n".join(["<ul>", *(f"<li>{html_text(item)}</li>" for item in items), "</ul>"])
        case Equation(label, sides):
            lines = [f"<b>{html_text(label)}</b>", *map(html_text, sides)]
            return f'<p class="equation">{"<br>= ".join(lines)}</p>'
        case Table(headers, rows, align):
            body = [_html_row("td", row, align) for row in rows]
            head = ["<thead>", _html_row("th", headers, align), "</thead>"]
            return "\n".join(["<table>", *head, "<tbody>", *body, "</tbody>", "</table>"])
    return ""


def _html_row(tag: str, cells: Sequence[str], align: str) -> str:
    written = (
        f'<{tag} style="text-align: {_SIDES[side]};">{html_text(cell)}</{tag}>'
        for cell, side in zip(cells, align, strict=True)
    )
    return f"<tr>{''.join(written)}</tr>"
