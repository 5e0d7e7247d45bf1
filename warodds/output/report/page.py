"""The report as one HTML page that needs nothing else.

Its charts are drawn here as SVG, so that a report needs no plotting library.
"""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from sympy import Rational, ceiling, floor

from warodds import exact
from warodds.errors import visible
from warodds.output.document import Block, Chart, Heading
from warodds.output.formats import html_block, html_text
from warodds.output.report.filing import Filing, Listing, Notice
from warodds.output.report.sections import sections, title_block

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 306, 12, 150
_SHORT_CELL = re.compile("<td(?=[^>]*>[^<]{1,16}<)")  # headers should wrap before these do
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
    shown = [
        {
            "title": title,
            "parts": _parts(blocks),
            "charts": [_plotted(block) for block in blocks if isinstance(block, Chart)],
        }
        for title, blocks in sections(filing, ".html")
    ]
    return templates.get_template("page.html").render(
        title=visible(filing.title),
        footer=_css_text(filing.running_title),
        title_block=html_block(title_block(filing)),
        sections=shown,
        left=_LEFT,
        right=_RIGHT,
    )


def _parts(blocks: list[Block]) -> list[list[str]]:
    """The blocks under each heading, which are kept on one printed page if they fit."""
    parts: list[list[str]] = [[]]
    for block in blocks:
        if isinstance(block, Heading) and parts[-1]:
            parts.append([])
        parts[-1] += [] if isinstance(block, Chart) else [_written(block)]
    return parts


def _written(block: Block) -> str:
    match block:
        case Listing(text):
            lines = "\n".join(map(html_text, text.split("\n")))
            # A line that broke after a hyphen could not be copied from paper.
            return "<pre>{}</pre>".format(re.sub(r"(?<= )--[a-z-]+", r"<span>\g<0></span>", lines))
        case Notice(text, is_adverse):
            return f'<p class="notice{" adverse" * is_adverse}">{html_text(text)}</p>'
    return _LONG_NUMBER.sub(
        '<td class="long"', _SHORT_CELL.sub('<td class="short"', html_block(block))
    )


def _css_text(text: str) -> str:
    """Text for a string in a style sheet, which nothing in it can end."""
    return "".join(c if c.isalnum() else f"\\{ord(c):x} " for c in text)


def _plotted(chart: Chart) -> dict[str, object]:
    """A chart's points and gridlines, in the picture's coordinates."""
    (series,) = chart.series.values()
    values = [100 * value for value in series if value is not None]
    low, high = min(0, *values), max(0, *values)
    steps = (digit * Rational(10) ** power for power in range(-6, 500) for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= 5 * step)
    first = int(floor(low / step))
    last = max(int(ceiling(high / step)), first + 1)

    def height(value: Rational) -> int:
        return exact.rounded(
            _BOTTOM - (_BOTTOM - _TOP) * (value / step - first) / (last - first), 0
        )

    gap = (_RIGHT - _LEFT) // len(values)
    return {
        "title": visible(chart.title),
        "x_label": chart.x_label,
        "y_label": chart.y_label,
        "ticks": [(height(n * step), exact.plain(n * step)) for n in range(last, first - 1, -1)],
        "points": [
            (_LEFT + gap // 2 + gap * index, height(value), label)
            for index, (label, value) in enumerate(zip(chart.xs, values, strict=True))
        ],
    }
