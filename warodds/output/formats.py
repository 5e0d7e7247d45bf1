"""Documents as JSON, CSV, Markdown, HTML and LaTeX. Users' text stays text in each."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Sequence

from sympy import Expr

from warodds import __version__, exact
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
from warodds.output.numbers import Numbers
from warodds.output.terminal import grid, to_text

SCHEMA = 1
FORMATS = {
    "text": (".txt",),
    "json": (".json",),
    "csv": (".csv",),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm"),
    "latex": (".tex",),
}

_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$#{@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX_ESCAPES = str.maketrans(
    {
        **{c: f"\\{c}" for c in "&%$#_{}"},
        **{c: f"{{{c}}}" for c in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
    }
)
_SIGNED_NUMBER = re.compile(
    r"[-+]([$\u00a2-\u00a5\u20a0-\u20c0]|[A-Za-z]{1,3} )?\d[\d.,/]*(e-?\d+)?%?"
)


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

    def encode(value: Expr) -> dict[str, object]:
        if value.is_Rational:
            return {"exact": exact.fraction(value), "decimal": numbers.decimal(value)}
        return {"exact": None, "decimal": numbers.decimal(value), "expression": str(value)}

    header = {"schema": SCHEMA, "version": __version__}
    data = {**header, **document.data, "warnings": list(document.warnings)}
    return json.dumps(data, indent=2, default=encode) + "\n"


def to_csv(document: Document) -> str:
    """The one table that says it all, or else every block with an empty row between."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    blocks = [document.grid] if document.grid else document.headed
    for index, rows in enumerate(filter(None, map(block_rows, blocks))):
        writer.writerows([[]] * bool(index) + [list(map(_csv_text, row)) for row in rows])
    return buffer.getvalue()


def block_rows(block: Block) -> list[Sequence[str]]:
    """A block as rows of cells."""
    match block:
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
    cell = visible(cell)
    is_formula = cell.lstrip()[:1] in tuple("=+-@") and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def _escaped_grid(table: Table, style: str, escape: Callable[[str], str]) -> str:
    rows = [list(map(escape, row)) for row in table.rows]
    return grid(table, style, list(map(escape, table.headers)), rows)


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is."""
    return _MARKDOWN_SPECIAL.sub(lambda match: f"\\{match[0]}", visible(text))


def _markdown_line(text: str) -> str:
    """The same at the start of a line, where more characters open a construct."""
    escaped = re.sub(r"^(\d+)([.)] )", r"\1\\\2", markdown_text(text.strip()))
    return re.sub(r"^([-+=:%(])", r"\\\1", escaped)


def markdown_block(block: Block, top_level: int = 2) -> str:
    """A block as GitHub-flavoured Markdown, with its sections at `top_level`."""
    match block:
        case Heading(text, level):
            return f"{'#' * (top_level + level - 1)} {markdown_text(text)}"
        case Paragraph(text):
            return _markdown_line(text)
        case Bullets(items):
            return "\n".join(f"- {_markdown_line(item)}" for item in items)
        case Equation(label, sides):
            return " = ".join([_markdown_line(label), *map(markdown_text, sides)])
        case Table():
            return _escaped_grid(block, "pipe", markdown_text)
    return ""


def html_text(text: str) -> str:
    """Text that HTML shows as it is, in a page of any encoding."""
    return html.escape(visible(text)).encode("ascii", "xmlcharrefreplace").decode()


def html_block(block: Block) -> str:
    """A block as an HTML fragment."""
    match block:
        case Heading(text, level):
            return f"<h{level + 1}>{html_text(text)}</h{level + 1}>"
        case Paragraph(text):
            return f"<p>{html_text(text)}</p>"
        case Bullets(items):
            return "\n".join(["<ul>", *(f"<li>{html_text(item)}</li>" for item in items), "</ul>"])
        case Equation(label, sides):
            lines = [f"<b>{html_text(label)}</b>", *map(html_text, sides)]
            return f'<p class="equation">{"<br>= ".join(lines)}</p>'
        case Table():
            return _escaped_grid(block, "unsafehtml", html_text)
    return ""


def _latex_text(text: str) -> str:
    return visible(text).translate(_LATEX_ESCAPES)


def latex_block(block: Block) -> str:
    """A block as LaTeX that needs no package."""
    match block:
        case Heading(text, level):
            return f"\\{'sub' * level}section*{{{_latex_text(text)}}}"
        case Paragraph(text):
            return _latex_text(text)
        case Bullets(items):
            lines = (f"\\item {_latex_text(item)}" for item in items)
            return "\n".join([r"\begin{itemize}", *lines, r"\end{itemize}"])
        case Equation(label, sides, latex):
            if latex:
                return f"\\[ \\textrm{{{_latex_text(label)}}} = {latex} \\]"
            return " = ".join(map(_latex_text, (label, *sides)))
        case Table():
            return _escaped_grid(block, "latex_raw", _latex_text)
    return ""
