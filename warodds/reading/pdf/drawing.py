"""What a page shows besides text: rules, bullets, charts and pictures."""

import ctypes
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from warodds.reading.pdf.phrases import Rule

_THICKEST_RULE = 3
_THINNEST_BULLET, _LARGEST_BULLET = 1.6, 6
_SMALLEST_CHART, _WIDEST_PANEL = 20, 400
_FEWEST_MARKERS, _MOST_MARKERS = 2, 500
_Step = tuple[int, float, float]


class Area(NamedTuple):
    """A rectangle on the page."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        """From left to right."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """From top to bottom."""
        return self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is inside it."""
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass
class Drawing:
    """A page's paths and pictures, sorted by what they seem to be."""

    known: dict[bytes, bytes]  # the pictures of all pages, so that a logo is held only once
    rules: list[Rule] = field(default_factory=list)
    uprights: list[Rule] = field(default_factory=list)
    dots: list[Area] = field(default_factory=list)
    plots: list[Area] = field(default_factory=list)
    solids: list[Area] = field(default_factory=list)  # as of a pie chart, or a watermark
    boxes: list[Area] = field(default_factory=list)
    pictures: list[tuple[Area, bytes]] = field(default_factory=list)
    outlines: int = 0  # intricate shapes, as letters are when they are not saved as text
    traces: bytearray = field(default_factory=bytearray)  # of every shape, to tell charts apart

    def add_picture(self, picture: Any, view: Any) -> None:
        """Note a picture, unless it is so thin as to be a line."""
        area = _bounds(picture, view)
        if min(area.width, area.height) > _THICKEST_RULE:
            data = (ctypes.c_ubyte * raw.FPDFImageObj_GetImageDataRaw(picture, None, 0))()
            raw.FPDFImageObj_GetImageDataRaw(picture, data, len(data))
            self.pictures.append((area, self.known.setdefault(bytes(data), bytes(data))))

    def add_path(self, path: Any, view: Any) -> None:
        """Note each shape of a path. The edges of shading are not rules."""
        whole = _bounds(path, view)
        if min(whole.width, whole.height) < _THINNEST_BULLET:  # most paths are a cell's border
            self._add_rule(whole)
            return
        raw.FPDFPath_GetDrawMode(path, is_filled := ctypes.c_int(), is_stroked := ctypes.c_int())
        for steps in _subpaths(path, matrix_of(path, view)):
            self.traces += repr(steps).encode()
            kinds, xs, ys = zip(*steps, strict=True)
            area = Area(min(xs), min(ys), max(xs), max(ys))
            extent = max(area.width, area.height)
            curves = kinds.count(raw.FPDF_SEGMENT_BEZIERTO) // 3
            lines = [
                Area(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
                for (_, x0, y0), (kind, x1, y1) in pairwise(steps)
                if kind == raw.FPDF_SEGMENT_LINETO
            ]
            square = [line for line in lines if min(line.width, line.height) < 0.05]
            is_round = abs(area.width - area.height) < 0.05 * extent
            is_intricate = curves > 8 or len(lines) > 16
            self.outlines += is_intricate and not is_round and extent < 4 * _SMALLEST_CHART
            if curves and extent < _LARGEST_BULLET:
                self.dots.append(area)
            elif min(area.width, area.height) <= _THICKEST_RULE:
                self._add_rule(area)
            elif len(lines) - len(square) > 1 and extent > _SMALLEST_CHART:
                (self.solids if is_filled else self.plots).append(area)
            elif not is_stroked:
                self.boxes.append(area)
            else:
                for line in square:
                    self._add_rule(line)

    def charts(self) -> list[Area]:
        """Each shaded box that a row of markers runs across, and each other plotted line."""
        marked = []
        for box in self.boxes if _FEWEST_MARKERS <= len(self.dots) <= _MOST_MARKERS else ():
            xs = {round(dot.left) for dot in self.dots if box.holds(dot.left, dot.top)}
            if len(xs) >= _FEWEST_MARKERS and max(xs) - min(xs) > box.width / 2 > box.height / 3:
                marked.append(box)
        inner = (a for a in marked if not any(b != a and a.holds(b.left, b.top) for b in marked))
        found = [box for box in inner if box.width < _WIDEST_PANEL]
        for plot in self.plots:
            if not any(chart.holds(plot.left, plot.top) for chart in found):
                found.append(self._with_axes(plot))
        return found

    def _with_axes(self, plot: Area) -> Area:
        """A plotted line's area, widened to the rules of about its length that lie near it."""
        areas = [plot] + [
            Area(start, at, end, at)
            for at, start, end in self.rules
            if start - 1 < plot.left
            and plot.right < end + 1 < start + 1.6 * plot.width
            and plot.top - 0.8 * plot.width < at < plot.bottom + 0.8 * plot.width
        ]
        lefts, tops, rights, bottoms = zip(*areas, strict=True)
        return Area(min(lefts), min(tops), max(rights), max(bottoms))

    def _add_rule(self, area: Area) -> None:
        if area.width > area.height:
            self.rules.append(Rule((area.top + area.bottom) / 2, area.left, area.right))
        else:
            self.uprights.append(Rule((area.left + area.right) / 2, area.top, area.bottom))


def unbroken(rules: list[Rule]) -> list[Rule]:
    """The rules in order, with those that were drawn a cell at a time made whole."""
    whole: list[Rule] = []
    for at, start, end in sorted((round(at, 1), start, end) for at, start, end in rules):
        if whole and whole[-1].at == at and start < whole[-1].end + 1:
            whole[-1] = Rule(at, whole[-1].start, max(end, whole[-1].end))
        else:
            whole.append(Rule(at, start, end))
    return whole


def matrix_of(item: Any, view: Any) -> Any:
    """The matrix from an object's own coordinates, given that from its parent's."""
    raw.FPDFPageObj_GetMatrix(item, own := raw.FS_MATRIX())
    return PdfMatrix.from_raw(own).multiply(view)


def _bounds(item: Any, view: Any) -> Area:
    edges = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetBounds(item, *edges)
    return Area(*view.on_rect(*[edge.value for edge in edges]))


def _subpaths(path: Any, matrix: Any) -> list[list[_Step]]:
    x, y = ctypes.c_float(), ctypes.c_float()
    subpaths: list[list[_Step]] = []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        step = raw.FPDFPathSegment_GetType(segment)
        if step == raw.FPDF_SEGMENT_MOVETO or not subpaths:
            subpaths.append([])
        subpaths[-1].append((step, *matrix.on_point(x.value, y.value)))
    return subpaths
