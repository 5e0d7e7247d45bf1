"""Reading a web page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from lxml import etree

from warodds.errors import InputError
from warodds.reading.flow import BREAK, Flow, Passage, Slot, altered
from warodds.reading.limits import MAX_CELLS, MAX_NESTING, MAX_ROWS, check, check_length, check_size
from warodds.reading.parts import Part, Unreadable, not_text
from warodds.reading.superscripts import Run

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"),
    *("title", "tr", "ul", *_HEADINGS),
}
_NOT_TEXT = {
    "svg": "chart",
    "canvas": "chart",
    "img": "picture",
    "math": "equation",
    **dict.fromkeys(("input", "select"), "form control"),
    **dict.fromkeys(("iframe", "frame", "object", "embed", "video", "audio"), "embedded object"),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*(hidden|collapse)", re.I)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.I)
_WRITES = {
    "script": re.compile(r"document\.write|\.(inner(HTML|Text)|textContent)\s*\+?="),
    "style": re.compile(r"""(?:before|after)\s*\{[^}]{0,200}content:\s*["'](\\2212|[-\d\u2212])"""),
}
_SPACES = re.compile(r"[ \t\n\r\f]+")


class _Style(NamedTuple):
    is_hidden: bool = False
    is_raised: bool = False
    is_margin: bool = False
    keeps_lines: bool = False
    level: int = 0


def read_html(file: str, text: str) -> list[Part]:
    """The paragraphs and tables of a page. Hidden text is read too; scripts are not run."""
    check_size(rows=text.lower().count("<tr"))
    check(text.count("<") - text.count("</"), MAX_CELLS, "cells and other elements")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # A browser shows what comes after the closing tags, but libxml2 would drop it.
    root = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", text).encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise InputError("the page is too deeply nested or too long to read: save it as a PDF.")
    if root is None:
        return []
    page = _Page(file, root)
    page.walk(root, _Style(), 0)
    page.end_paragraph(_Style())
    return page.flow.parts


class _Page:
    def __init__(self, file: str, root: Any) -> None:
        self.flow, self.passage, self.in_cell = Flow(file), Passage(), False
        self.classes: dict[str, str] = {}
        for sheet in root.iter("style"):
            for rule in (sheet.text or "").split("}"):
                selectors, _, declared = rule.partition("{")
                for selector in selectors.split(","):
                    if simple := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()):
                        self.classes[simple[1]] = self.classes.get(simple[1], "") + declared

    def walk(self, element: Any, outer: _Style, depth: int) -> None:
        check(depth, MAX_NESTING, "levels of nesting")
        name, style = element.tag, self._style(element, outer)
        if name in _WRITES and _WRITES[name].search(element.text or ""):
            self.passage.unreadable.append(not_text("", f"text that a {name} writes"))
        if name in ("script", "style", "template") or element.get("type") == "hidden":
            return
        if name in _NOT_TEXT:
            wording = element.get("alt") or element.get("aria-label") or element.get("value")
            thing = not_text("", _NOT_TEXT[name], wording or "")
            self.passage.unreadable.append(_chart(thing, element) if name == "svg" else thing)
            if name != "embed":  # libxml2 takes whatever follows this one for its content
                return
        if name in ("del", "s", "strike"):
            self.passage.unreadable.append(altered("struck-out text"))
        if name == "br":
            self.passage.runs.append(BREAK)
        elif name == "dd" and _is_tag(element.getprevious(), "dt"):
            self._add_text(
                ": " if ":" not in "".join(element.getprevious().itertext()) else " ", style
            )
        elif name in _BLOCKS:
            self.end_paragraph(outer)
        if name == "table" and not self.in_cell and _holds_data(element):
            self._add_table(element, style, depth)
            return
        self._walk_inside(element, style, depth)
        if name == "a" and style.is_margin:
            self._add_text(" ", style)
        if name in _BLOCKS and not (name == "dt" and _is_tag(element.getnext(), "dd")):
            self.end_paragraph(style)

    def end_paragraph(self, style: _Style) -> None:
        if self.in_cell:
            self.passage.runs.append(BREAK)
        elif self.passage.runs or self.passage.unreadable:
            self.flow.add_paragraph(self.passage, style.level, style.is_margin)
            self.passage = Passage()

    def _walk_inside(self, element: Any, style: _Style, depth: int) -> None:
        self._add_text(element.text, style)
        for child in sorted(element, key=lambda child: child.tag != "figcaption"):
            self.walk(child, style, depth + 1)
            self._add_text(child.tail, style)

    def _add_text(self, text: str | None, style: _Style) -> None:
        if not text:
            return
        for index, line in enumerate(text.split("\n") if style.keeps_lines else [text]):
            if index:
                self.end_paragraph(style)
            self.passage.runs.append(
                Run(_SPACES.sub(" ", line).replace("\xad", ""), style.is_raised)
            )
        check_length(len(self.passage.runs))
        self.passage.hidden += text.strip() * style.is_hidden

    def _style(self, element: Any, outer: _Style) -> _Style:
        name = element.tag
        if name == "td" and not element.keys():
            return outer
        classes = (self.classes.get(each, "") for each in element.get("class", "").split())
        css = element.get("style", "") + "".join(classes)
        return _Style(
            outer.is_hidden or element.get("hidden") is not None or bool(_HIDDEN.search(css)),
            outer.is_raised or name == "sup" or bool(_RAISED.search(css)),
            outer.is_margin or name in ("title", "nav"),
            outer.keeps_lines or name == "pre",
            _HEADINGS.get(name, outer.level),
        )

    def _add_table(self, table: Any, style: _Style, depth: int) -> None:
        rows: list[list[Slot]] = []
        caption = None
        for element, inner in self._table_items(table, style, depth):
            if element.tag == "tr" or (element.tag != "caption" and not rows):
                rows.append([])
            if element.tag == "caption":
                caption = self._passage(element, inner, depth, caption or Passage())
            elif element.tag != "tr":
                across, down = (_span(element.get(span, "1")) for span in ("colspan", "rowspan"))
                passage = self._passage(element, inner, depth, Passage())
                rows[-1].append(Slot(passage, across or 1, down or MAX_ROWS))
        self.end_paragraph(style)  # a browser shows text from between the cells above the table
        self.flow.add_table(rows, caption)

    def _table_items(self, parent: Any, outer: _Style, depth: int) -> Iterator[tuple[Any, _Style]]:
        """The rows, cells and caption as they are shown, with the foot last."""
        self._add_text(parent.text and parent.text.strip(), outer)
        for child in sorted(parent, key=lambda child: {"thead": -1, "tfoot": 1}.get(child.tag, 0)):
            style = self._style(child, outer)
            if child.tag in ("tr", "td", "th", "caption"):
                yield child, style
            if child.tag not in ("td", "th", "caption"):
                if child.tag == "tr" or next(child.iter("tr", "td", "th"), None) is not None:
                    yield from self._table_items(child, style, depth + 1)
                else:
                    self.walk(child, outer, depth + 1)
            self._add_text(child.tail and child.tail.strip(), outer)

    def _passage(self, element: Any, style: _Style, depth: int, passage: Passage) -> Passage:
        outside, self.passage, self.in_cell = self.passage, passage, True
        self._walk_inside(element, style, depth)
        self.passage, self.in_cell = outside, False
        return passage


def _chart(thing: Unreadable, svg: Any) -> Unreadable:
    shapes = [(shape.tag, sorted(shape.items())) for shape in svg.iter()]
    return replace(thing, labels=" ".join(svg.itertext()), drawing=repr(shapes))


def _holds_data(table: Any) -> bool:
    """A table around other tables, or around one cell, only arranges the page."""
    cells = table.iter("td", "th")
    return table.find(".//table") is None and None not in (next(cells, None), next(cells, None))


def _is_tag(element: Any, name: str) -> bool:
    return element is not None and element.tag == name


def _span(typed: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", typed)
    return int(digits[1]) if digits else 1
