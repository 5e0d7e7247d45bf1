"""The report as one HTML page that needs nothing else.

Its charts are drawn here as SVG, so that a report needs no plotting library.
"""

from jinja2 import Environment, PackageLoader, StrictUndefined
from sympy import Rational, ceiling, floor

from warodds import exact
from warodds.errors import visible
from warodds.output.document import Chart
from warodds.output.formats import html_block
from warodds.output.report.sections import Section

_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 306, 12, 150


def to_page(title: str, parts: list[Section], toml: str) -> str:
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
            "title": part.title,
            "blocks": [html_block(b) for b in part.blocks if not isinstance(b, Chart)],
            "charts": [_plotted(block) for block in part.blocks if isinstance(block, Chart)],
        }
        for part in parts
    ]
    page = templates.get_template("page.html")
    return page.render(title=visible(title), sections=shown, toml=toml, left=_LEFT, right=_RIGHT)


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
        "ticks": [(height(n * step), f"{exact.plain(n * step)}%") for n in range(first, last + 1)],
        "points": [
            (_LEFT + gap // 2 + gap * index, height(value), label)
            for index, (label, value) in enumerate(zip(chart.xs, values, strict=True))
        ],
    }
