"""Charts as PNG or SVG. Values become floats here, only to be placed on the page."""

import io
import os
import sys
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any

from warodds.errors import InputError, visible
from warodds.output.document import Chart
from warodds.output.terminal import wrapped

_MARKERS = "osD^vP"
_DASHES = ("-", "--", ":", "-.")
_MOST_LABELS = 20
_DRAWING = threading.Lock()  # matplotlib's settings belong to the whole process
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a name or an amount is not TeX
    "svg.hashsalt": "warodds",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e3e3",
}


def chart_format(path: Path) -> str:
    """The kind of picture that a file's name asks for, if it can be drawn here."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"cannot draw {path}: end its name in .png or .svg.")
    if find_spec("matplotlib") is None:
        raise InputError(
            'drawing needs the plot extra: run pip install ".[plot]" in the warodds source '
            "folder, or pip install matplotlib."
        )
    return path.suffix.lower()[1:]


def draw(title: str, charts: Sequence[Chart], form: str) -> bytes:
    """The charts in one picture, under the title that names their game."""
    with _DRAWING:
        # A notebook may name a backend that is not installed here; saving a file needs none.
        backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
        try:
            import matplotlib.style
        finally:
            os.environ.update({"MPLBACKEND": backend} if backend else {})
        with matplotlib.style.context(["default", "tableau-colorblind10", _SETTINGS]):
            return _picture(title, charts, form)


def _picture(title: str, charts: Sequence[Chart], form: str) -> bytes:
    from matplotlib.figure import Figure

    columns = 1 if len(charts) < 4 else 2
    rows = -(-len(charts) // columns)
    buffer = io.BytesIO()
    figure = Figure(figsize=(4 + 4 * columns, 1.2 + 3.6 * rows), layout="constrained")
    figure.suptitle(wrapped(title))
    for index, chart in enumerate(charts, 1):
        _draw_one(figure.add_subplot(rows, columns, index), chart)
    figure.savefig(buffer, format=form, dpi=130, metadata={"Date": None} if form == "svg" else {})
    return buffer.getvalue()


def _draw_one(axes: Any, chart: Chart) -> None:
    is_named = any(isinstance(x, str) for x in chart.xs)
    xs = [float(index if is_named else x) for index, x in enumerate(chart.xs)]
    lines, scale = [], 100 if chart.percent else 1
    for index, values in enumerate(chart.series.values()):
        points = [(x, float(y * scale)) for x, y in zip(xs, values, strict=True) if y is not None]
        at, heights = [x for x, _ in points], [y for _, y in points]
        if chart.bars:
            gaps = (abs(right - left) for left, right in pairwise(xs))
            # The edge keeps a bar in sight when the axis is a thousand times as wide.
            style = {"color": f"C{index}", "edgecolor": f"C{index}", "linewidth": 0.8}
            lines.append(axes.bar(at, heights, width=0.8 * min(gaps, default=1), **style))
        else:
            marker = _MARKERS[index % len(_MARKERS)] if len(xs) < 40 else ""
            lines += axes.plot(at, heights, marker=marker, markersize=4)
    if is_named:
        every = -(-len(xs) // _MOST_LABELS)
        labels = [visible(str(x)) for x in chart.xs[::every]]
        slant = {"rotation": 35, "ha": "right"} if max(map(len, labels)) > 5 else {}
        axes.set_xticks(xs[::every], labels, **slant)
    keyed = list(zip(lines, chart.series, strict=True)) if len(lines) > 1 or not chart.bars else []
    for (label, x), dashes in zip(chart.marks.items(), cycle(_DASHES)):
        keyed.append((axes.axvline(float(x), color="#222", linestyle=dashes, linewidth=1), label))
    if keyed:
        handles, names = zip(*keyed, strict=True)
        axes.legend(handles, map(visible, names), frameon=False, fontsize="small")
    if chart.log:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")  # the usual labels are TeX, which is turned off
        axes.yaxis.set_minor_formatter("")
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.set_title(wrapped(chart.title), fontsize="medium")
    axes.grid(axis="y")
