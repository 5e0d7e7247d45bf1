"""What is on each page, from PDFium."""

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
from warodds.reading.pdf.characters import UNKNOWN, Character, characters
from warodds.reading.pdf.drawing import Area, Drawing, matrix_of, unbroken
from warodds.reading.pdf.phrases import Glyph, Phrase, Rule, phrase, phrases

_PDFIUM = Lock()  # it cannot be used by two threads at once, even on different files
_SMALLEST_SCAN = 0.7  # of the page
_QUIET_ANNOTATIONS = {
    *(raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP),
    *(raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE),
}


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
    charts: list[Area] = field(default_factory=list)
    panels: list[tuple[Area, str]] = field(default_factory=list)  # charts with their labels
    comments: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    def rules_between(self, top: float, bottom: float) -> list[Rule]:
        """The rules across the page between two heights."""
        return self.rules[bisect(self.rules, (top,)) : bisect(self.rules, (bottom,))]


def read_pages(data: bytes) -> list[Page]:
    """Every page of a PDF."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            check(len(document), MAX_PAGES, "pages")
            pages = []
            for index in range(len(document)):
                with closing(document[index]) as source:
                    pages.append(_page(source, index + 1))
            pages[-1].unreadable += ["attached file"] * document.count_attachments()
            return pages
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("this PDF needs a password: save a copy without one.") from None
        raise InputError("this PDF cannot be read, as it is damaged: ask for a new copy.") from None


def _page(source: Any, number: int) -> Page:
    objects = list(_objects(source.raw, None))
    texts = (item for kind, item, _ in objects if kind == raw.FPDF_PAGEOBJ_TEXT)
    with closing(source.get_textpage()) as text:
        letters = list(characters(text.raw, texts))
    angles = Counter(letter.type.angle for letter in letters if letter.type.angle % 90 == 0)
    angle = max(angles, key=angles.__getitem__, default=0)
    view = pdfium.PdfMatrix().rotate(angle).scale(1, -1)
    paper = Area(*view.on_rect(*source.get_bbox()))
    view, drawing = view.translate(-paper.left, -paper.top), Drawing()
    for kind, item, form in objects:
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.add_picture(item, form.multiply(view) if form else view)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            drawing.add_path(item, form.multiply(view) if form else view)
    page, glyphs = Page(number, paper.width, paper.height), _glyphs(letters, view)
    for panel in drawing.panels():
        page.panels.append((panel, _take_labels(panel, glyphs, angle)))
        drawing.plots = [plot for plot in drawing.plots if not panel.holds(plot.left, plot.top)]
    page.charts = drawing.charts()
    page.rules, page.uprights = unbroken(drawing.rules), unbroken(drawing.uprights)
    _add_text(page, glyphs, angle, drawing.dots)
    for picture in drawing.pictures:
        is_whole = picture.width * picture.height > _SMALLEST_SCAN * page.width * page.height
        page.unreadable.append("scanned page" if is_whole or not letters else "picture")
    page.unreadable += ["drawing"] * (drawing.outlines > 2)
    page.unreadable += ["lettering"] * any(letter.text == UNKNOWN for letter in letters)
    _add_annotations(page, source)
    return page


def _glyphs(letters: list[Character], view: Any) -> dict[int, list[Glyph]]:
    """The characters as they stand on the turned page, by the angle at which they run."""
    glyphs = defaultdict(list)
    a, b, c, d, e, f = view.get()
    for text, spaces, (x, y), (x0, y0, x1, y1), (size, angle, is_bold) in letters:
        left, right = a * x + c * y + e, max(a * x0 + c * y0, a * x1 + c * y1) + e
        glyphs[angle].append(Glyph(text, left, right, b * x + d * y + f, size, is_bold, spaces))
    return glyphs


def _take_labels(panel: Area, glyphs: dict[int, list[Glyph]], angle: int) -> str:
    """Take a chart's text off the page: its lines from the top down, then whatever is turned."""
    inside = {at: [g for g in each if panel.holds(g.left, g.y)] for at, each in glyphs.items()}
    for at, each in glyphs.items():
        glyphs[at] = [glyph for glyph in each if not panel.holds(glyph.left, glyph.y)]
    _add_text(own := Page(0, 0, 0), inside, angle, [])
    lines = sorted(own.phrases, key=lambda line: (round(line.y), line.left))
    return " ".join("".join(run.text for run in line.runs) for line in [*lines, *own.turned])


def _add_text(page: Page, glyphs: dict[int, list[Glyph]], angle: int, dots: list[Area]) -> None:
    page.phrases = list(phrases(glyphs.pop(angle, []), page.uprights))
    for each in page.phrases:
        each.has_bullet = any(
            0 < each.left - dot.right < 2 * each.size and 0 < each.y - dot.top < each.size
            for dot in dots
        )
    for turned in filter(None, glyphs.values()):
        steps = (math.dist((a.left, a.y), (b.left, b.y)) / a.size for a, b in pairwise(turned))
        flat = [
            glyph._replace(left=0, right=0, y=0, spaces=glyph.spaces + (step > 1.1))
            for glyph, step in zip(turned, [0, *steps], strict=True)
        ]
        page.turned.append(phrase(flat))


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


def _add_annotations(page: Page, source: Any) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        annotation = raw.FPDFPage_GetAnnot(source, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        length = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
        buffer = (raw.FPDF_WCHAR * (length // 2))()
        raw.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, length)
        raw.FPDFPage_CloseAnnot(annotation)
        said = " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
        if said and kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            page.comments.append(said)
        is_note = said and kind in (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT)
        if not is_note and kind not in _QUIET_ANNOTATIONS:
            page.unreadable.append("form field" if kind == raw.FPDF_ANNOT_WIDGET else "annotation")
