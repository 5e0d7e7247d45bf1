"""What is on each page, from PDFium."""

import hashlib
import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise
from threading import Lock
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from warodds.errors import InputError
from warodds.reading.limits import MAX_NESTING, MAX_PAGES, check
from warodds.reading.parts import HIDDEN, STRUCK, Unreadable, not_text
from warodds.reading.pdf.characters import Character, characters
from warodds.reading.pdf.drawing import Area, Drawing, matrix_of, unbroken
from warodds.reading.pdf.phrases import Glyph, Phrase, Rule, phrase, phrases

_PDFIUM = Lock()  # it cannot be used by two threads at once, even on different files
_SMALLEST_SCAN = 0.7  # of the page
_LAST = Area(0, math.inf, 0, math.inf)  # for what has no one place on its page
_LINKS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_NOTES = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT)
_EMPHASES = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE)


@dataclass
class Page:
    """A page, turned so that most of its text runs from left to right."""

    number: int
    width: float
    height: float
    phrases: list[Phrase] = field(default_factory=list)
    turned: list[Phrase] = field(default_factory=list)  # such as a watermark
    rules: list[Rule] = field(default_factory=list)
    uprights: list[Rule] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    unreadable: list[tuple[Area, Unreadable]] = field(default_factory=list)

    def rules_between(self, top: float, bottom: float) -> list[Rule]:
        """The rules across the page between two heights."""
        return self.rules[bisect(self.rules, (top,)) : bisect(self.rules, (bottom,))]


def read_pages(data: bytes) -> list[Page]:
    """Every page of a PDF."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            check(len(document), MAX_PAGES, "pages")
            pages, pictures = [], dict[bytes, bytes]()
            for index in range(len(document)):
                with closing(document[index]) as source:
                    pages.append(_page(source, index + 1, Drawing(pictures)))
            for file in map(document.get_attachment, range(document.count_attachments())):
                thing = not_text("attached file", file.get_name(), bytes(file.get_data()))
                pages[-1].unreadable.append((_LAST, thing))
            return pages
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("this PDF needs a password: save a copy without one.") from None
        raise InputError("this PDF cannot be read, as it is damaged: ask for a new copy.") from None


def _page(source: Any, number: int, drawing: Drawing) -> Page:
    objects = list(_objects(source.raw, None))
    texts = (item for kind, item, _ in objects if kind == raw.FPDF_PAGEOBJ_TEXT)
    with closing(source.get_textpage()) as text:
        letters = list(characters(text.raw, texts))
    angles = Counter(letter.type.angle for letter in letters if letter.type.angle % 90 == 0)
    angle = max(angles, key=angles.__getitem__, default=0)
    view = pdfium.PdfMatrix().rotate(angle).scale(1, -1)
    paper = Area(*view.on_rect(*source.get_bbox()))
    view = view.translate(-paper.left, -paper.top)
    for kind, item, form in objects:
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.add_picture(item, form.multiply(view) if form else view)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            drawing.add_path(item, form.multiply(view) if form else view)
    page = Page(number, paper.width, paper.height)
    page.rules, page.uprights = unbroken(drawing.rules), unbroken(drawing.uprights)
    glyphs = _glyphs(letters, view, page, _add_annotations(page, source, view))
    page.phrases = list(phrases(glyphs.pop(angle, []), page.uprights))
    for line in page.phrases:
        line.has_bullet = any(
            0 < line.left - dot.right < 2 * line.size and 0 < line.y - dot.top < line.size
            for dot in drawing.dots
        )
    traces = hashlib.sha256(drawing.traces).digest()
    for chart in drawing.charts():
        labels = _take_labels(chart, page, glyphs)
        page.unreadable.append((chart, not_text("chart", labels, traces + labels.encode())))
    page.turned = [_straightened(turned) for turned in glyphs.values() if turned]
    for area, data in drawing.pictures:
        is_whole = area.width * area.height > _SMALLEST_SCAN * page.width * page.height
        what = "scanned page" if is_whole or not letters else "picture"
        page.unreadable.append((area, not_text(what, data=data)))
    if drawing.solids or drawing.outlines > 2:
        page.unreadable.append((_LAST, not_text("drawing", data=traces)))
    return page


def _glyphs(
    letters: list[Character], view: Any, page: Page, struck: list[Area]
) -> dict[int, list[Glyph]]:
    """The characters as they stand on the turned page, by the angle at which they run."""
    glyphs = defaultdict(list)
    a, b, c, d, e, f = view.get()
    for text, spaces, (x, y), (x0, y0, x1, y1), (size, angle, is_bold, doubt) in letters:
        left, right = a * x + c * y + e, max(a * x0 + c * y0, a * x1 + c * y1) + e
        middle, base = (left + right) / 2, b * x + d * y + f
        across = page.rules_between(base - 0.45 * size, base - 0.15 * size)
        if not (0 <= middle <= page.width and 0 <= base <= page.height):
            doubt = HIDDEN
        elif any(rule.start < left + 0.5 and right - 0.5 < rule.end for rule in across) or any(
            area.holds(middle, base - 0.3 * size) for area in struck
        ):
            doubt = STRUCK
        glyphs[angle].append(Glyph(text, left, right, base, size, is_bold, spaces, doubt))
    return glyphs


def _take_labels(chart: Area, page: Page, turned: dict[int, list[Glyph]]) -> str:
    """Take a chart's text off the page: its lines from the top down, then whatever is turned."""
    lines = [line for line in page.phrases if _is_label(line, chart)]
    page.phrases = [line for line in page.phrases if not _is_label(line, chart)]
    lines.sort(key=lambda line: (round(line.y), line.left))
    for angle, glyphs in turned.items():
        if inside := [glyph for glyph in glyphs if chart.holds(glyph.left, glyph.y)]:
            turned[angle] = [glyph for glyph in glyphs if not chart.holds(glyph.left, glyph.y)]
            lines.append(_straightened(inside))
    return " ".join("".join(run.text for run in line.runs) for line in lines)


def _is_label(line: Phrase, chart: Area) -> bool:
    """Whether a line is on a chart, or is a number along one of its axes."""
    em = line.size if line.is_number else 0
    area = Area(chart.left - 5 * em, chart.top - em, chart.right + 2 * em, chart.bottom + 2 * em)
    return area.holds(line.left, line.y) and area.holds(line.right, line.y)


def _straightened(turned: list[Glyph]) -> Phrase:
    steps = (math.dist((a.left, a.y), (b.left, b.y)) / a.size for a, b in pairwise(turned))
    flat = [
        glyph._replace(left=0, right=0, y=0, spaces=glyph.spaces + (step > 1.1))
        for glyph, step in zip(turned, [0, *steps], strict=True)
    ]
    return phrase(flat)


def _objects(parent: Any, form: Any, depth: int = 0) -> Iterator[tuple[int, Any, Any]]:
    """Each object with its kind, and the matrix of any form that it is drawn in."""
    check(depth, MAX_NESTING, "levels of nesting")
    count, get = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if depth
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    for index in range(count(parent)):
        kind = raw.FPDFPageObj_GetType(item := get(parent, index))
        if kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _objects(item, matrix_of(item, form or pdfium.PdfMatrix()), depth + 1)
        else:
            yield kind, item, form


def _add_annotations(page: Page, source: Any, view: Any) -> list[Area]:
    """Note comments, stamps and form fields, and give the areas that are struck out."""
    struck = []
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        annotation = raw.FPDFPage_GetAnnot(source, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        said = _text(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        value = _text(raw.FPDFAnnot_GetStringValue, annotation, b"V")
        look = _text(raw.FPDFAnnot_GetAP, annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL)
        raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
        raw.FPDFPage_CloseAnnot(annotation)
        area = Area(*view.on_rect(box.left, box.bottom, box.right, box.top))
        if said and kind not in _LINKS:
            page.comments.append(said)
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            struck.append(area)
        elif not (kind in _LINKS + _EMPHASES or (said and kind in _NOTES)):
            what = "form field" if kind == raw.FPDF_ANNOT_WIDGET else "annotation"
            page.unreadable.append((area, not_text(what, value, look.encode())))
    return struck


def _text(get: Any, annotation: Any, key: bytes | int) -> str:
    buffer = (raw.FPDF_WCHAR * (get(annotation, key, None, 0) // 2))()
    get(annotation, key, buffer, 2 * len(buffer))
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
