"""The report as one HTML page that needs nothing else."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from warodds.errors import visible
from warodds.output.document import Block, Heading
from warodds.output.formats import html_block, html_text
from warodds.output.report.determination import NOT_MET, title_block
from warodds.output.report.filing import Filing, Listing, Notice
from warodds.output.report.sections import sections

_SHORT_CELL = re.compile("<td(?=[^>]*>[^<]{1,22}<)")  # headers should wrap before these do
_HYPHENATED = re.compile(r"(?<!\S)(?=\S{2,60}(?!\S))\S*-\S*")
_LONG_NUMBER = re.compile(r"<td(?=[^>]*>[^<]*\.\d{16})")  # it would run off a printed page


def to_page(filing: Filing) -> str:
    """The whole page."""
    templates = Environment(
        loader=PackageLoader("warodds.output.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    shown = [{"title": x.title, "parts": _parts(x.blocks)} for x in sections(filing, ".html")]
    return templates.get_template("page.html").render(
        title=visible(filing.title),
        footer=_css_text(filing.running_title),
        title_block=html_block(title_block(filing)),
        sections=shown,
    )


def _parts(blocks: list[Block]) -> list[list[str]]:
    """The blocks under each heading, which are kept on one printed page if they fit."""
    parts: list[list[str]] = [[]]
    for block in blocks:
        if isinstance(block, Heading) and parts[-1]:
            parts.append([])
        parts[-1].append(_written(block))
    return parts


def _written(block: Block) -> str:
    match block:
        case Listing(text):
            lines = "\n".join(map(html_text, text.split("\n")))
            # A line that broke after a hyphen could not be copied from paper.
            return "<pre>{}</pre>".format(_HYPHENATED.sub(r"<span>\g<0></span>", lines))
        case Notice(text, is_adverse):
            style = "notice adverse" if is_adverse else "notice"
            return f'<p class="{style}">{html_text(text)}</p>'
    html = html_block(block).replace(f">{NOT_MET}<", f"><strong>{NOT_MET}</strong><")
    return _LONG_NUMBER.sub('<td class="long"', _SHORT_CELL.sub('<td class="short"', html))


def _css_text(text: str) -> str:
    """Text for a string in a style sheet, which nothing in it can end."""
    return "".join(c if c.isalnum() else f"\\{ord(c):x} " for c in text)
