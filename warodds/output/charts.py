"""Charts as PNG or SVG. Values become floats here, only to be placed on the page."""

import io
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any, TypeVar

from warodds.errors import InputError, visible
from warodds.output.cells import published
from warodds.output.document import Chart
from warodds.output.terminal import wrapped

T = TypeVar("T")

_CHARTED = "rounds, bankroll, shoe, removal, seats, compare and audit"
_MARKERS = "osD^vP"
_DASHES = ("-", "--", ":", "-.")
_MOST_LABELS = 20
_LETTERS_ACROSS = 70
_DRAWING = threading.Lock()  # matplotlib's settings belong to the whole process
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a name or an amount is not TeX
    "svg.hashsalt": "warodds",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-7, 12),
    "axes.axisbelow": True,
    "grid.color": "#e3e3e3",
}


def chart_format(path: Path) -> str:
    """The kind of picture that a file's name asks for, if it can be drawn here."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"cannot draw {path}: end its name in .png or .svg.")
    _need_matplotlib()
    return path.suffix.lower()[1:]


def _need_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise InputError('to draw a chart, run: pip install "warodds[plot]".')


def draw(title: str, charts: Sequence[Chart], form: str) -> bytes:
    """The charts in one picture, as "png" or "svg"."""
    return _saved(figure_of(title, charts), form)


def figure_of(title: str, charts: Sequence[Chart]) -> Any:
    """The charts in one matplotlib figure, under the title that names their game."""
    if not charts:
        raise InputError(f"this result has no chart. Charts come from {_CHARTED}.")
    columns = 1 if len(charts) < 4 else 2
    rows = -(-len(charts) // columns)
    with _styled():
        from matplotlib.figure import Figure

        figure: Any = Figure(figsize=(4 + 4 * columns, 1.2 + 3.6 * rows), layout="constrained")
        figure.suptitle(wrapped(published(title), width=40 + 40 * columns), fontsize="large")
        for index, chart in enumerate(charts, 1):
            _draw_one(figure.add_subplot(rows, columns, index), chart)
    figure._repr_png_ = partial(_saved, figure, "png")  # a notebook without pyplot needs this
    return figure


@contextmanager
def _styled() -> Iterator[None]:
    _need_matplotlib()
    with _DRAWING:
        # A notebook may name a backend that is not installed here; saving a file needs none.
        backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
        try:
            import matplotlib.style
        finally:
            os.environ.update({"MPLBACKEND": backend} if backend else {})
        with matplotlib.style.context(["default", "tableau-colorblind10", _SETTINGS]):
            yield


def _saved(figure: Any, form: str) -> bytes:
    buffer, metadata = io.BytesIO(), {"Date": None} if form == "svg" else {}
    with _styled():
        figure.savefig(buffer, format=form, dpi=130, metadata=metadata)
    return buffer.getvalue()


def _draw_one(axes: Any, chart: Chart) -> None:
    names = [visible(str(x)) for x in chart.xs] if any(isinstance(x, str) for x in chart.xs) else []
    xs = [float(index if names else x) for index, x in enumerate(chart.xs)]
    # Long names are read across, beside bars that lie down.
    is_lying = chart.bars and sum(map(len, names)) > _LETTERS_ACROSS and len(xs) <= _MOST_LABELS
    along, up = (axes.yaxis, axes.xaxis) if is_lying else (axes.xaxis, axes.yaxis)
    chart = replace(chart, series=_merged(chart.series))
    drawn = _series(axes, chart, xs, is_lying)
    keyed = list(zip(drawn, chart.series, strict=True)) if drawn[1:] or not chart.bars else []
    for (label, x), dashes in zip(chart.marks.items(), cycle(_DASHES)):
        keyed.append((axes.axvline(float(x), color="#222", linestyle=dashes, linewidth=1), label))
    if keyed and (keyed[1:] or not chart.y_label.startswith(keyed[0][1])):
        handles, labels = zip(*keyed, strict=True)
        beside = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if drawn[1:] else {}
        labels = tuple(wrapped(label, width=28) for label in labels)
        axes.legend(handles, labels, frameon=False, fontsize="small", **beside)
    if is_lying:
        along.set_ticks(xs, [wrapped(name, width=36) for name in names])
        axes.invert_yaxis()
    elif names:
        every = -(-len(xs) // _MOST_LABELS)
        width = max(_LETTERS_ACROSS // len(xs[::every]), 1)
        along.set_ticks(xs[::every], [wrapped(name, width=width) for name in names[::every]])
    else:
        along.get_major_locator().set_params(integer=all(x.is_integer() for x in xs), nbins=8)
        along.set_major_formatter(lambda x, _: _tick(x, visible(chart.currency)))
    if chart.bars and len(xs) == 1:
        axes.margins(**{along.axis_name: 3})  # or the one bar would fill the picture
    if chart.log:
        axes.set(**{f"{up.axis_name}scale": "log"})
        up.set_major_formatter(lambda y, _: _tick(y))  # the usual labels are TeX, which is off
        up.set_minor_formatter("")
    along.set_label_text(visible(chart.x_label))
    up.set_label_text(wrapped(chart.y_label, width=_LETTERS_ACROSS if is_lying else 44))
    up.grid(True)
    axes.set_title(wrapped(chart.title, width=72), fontsize="medium")


def _merged(series: Mapping[str, Sequence[T]]) -> dict[str, Sequence[T]]:
    """Series that coincide as one, since the last would hide the others."""
    names: dict[tuple[T, ...], list[str]] = {}
    for name, values in series.items():
        names.setdefault(tuple(values), []).append(name)
    return {"; ".join(each): values for values, each in names.items()}


def _series(axes: Any, chart: Chart, xs: list[float], is_lying: bool) -> list[Any]:
    drawn, scale = [], 100 if chart.percent else 1
    gap = min((right - left for left, right in pairwise(sorted(set(xs)))), default=1)
    gap /= 10 if chart.thin else 1
    for index, values in enumerate(chart.series.values()):
        known = ((x, y) for x, y in zip(xs, values, strict=True) if y is not None)
        points = sorted((x, float(y * scale)) for x, y in known)
        at, heights = [x for x, _ in points], [y for _, y in points]
        if chart.bars:
            # The edge keeps a bar in sight when the axis is a thousand times as wide.
            style = {"color": f"C{index}", "edgecolor": f"C{index}", "linewidth": 0.8}
            drawn.append((axes.barh if is_lying else axes.bar)(at, heights, 0.8 * gap, **style))
        else:
            marker = _MARKERS[index % len(_MARKERS)] if len(xs) < 40 else ""
            dashes = _DASHES[index % len(_DASHES)]  # so that one line shows through another
            drawn += axes.plot(at, heights, marker=marker, markersize=4, linestyle=dashes)
    return drawn


def _tick(value: float, currency: str = "") -> str:
    """A number on an axis, as the tables write it."""
    size = f"{abs(value):,.2f}" if currency and value % 1 else f"{abs(value):,.12g}"
    space = " " if currency[-1:].isalpha() else ""
    return ("\N{MINUS SIGN}" if value < 0 else "") + currency + space + size
