"""Reading a web page."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from lxml import etree

from warodds.errors import InputError
from warodds.reading.flow import BREAK, Flow, Passage, Slot
from warodds.reading.limits import MAX_CELLS, MAX_NESTING, MAX_ROWS, check, check_length, check_size
from warodds.reading.parts import HIDDEN, STRUCK, Kind, Paragraph, Part, Place, Unreadable, not_text
from warodds.reading.superscripts import Run

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"),
    *("title", "tr", "ul", "dialog", *_HEADINGS),
}
_KINDS = {  # by an element's role or name
    **dict.fromkeys(_HEADINGS, Kind.HEADING),
    **dict.fromkeys(("title", "nav"), Kind.MARGIN),
    **dict.fromkeys(("doc-footnote", "doc-endnote"), Kind.NOTE),
    "figcaption": Kind.CAPTION,
}
_NOT_TEXT = {
    **dict.fromkeys(("svg", "canvas"), "chart"),
    **dict.fromkeys(("img", "image"), "picture"),
    **dict.fromkeys(("input", "select", "meter", "progress"), "form control"),
    **dict.fromkeys(("iframe", "frame", "object", "embed", "video", "audio"), "embedded object"),
    "math": "equation",
}
_HIDDEN = re.compile(
    r"(?<![\w-])(display:none|visibility:(hidden|collapse)|color:transparent|mso-hide:all"
    r"|(opacity|font-size):(0+\.?0*|\.0+)(?![\d.]))"
)
_BACKGROUND = re.compile(r"""url\(\s*["']?([^"')]+)""", re.I)
_WRITES = {
    "script": re.compile(r"document\.write|\.(?:inner(?:HTML|Text)|textContent)\s*\+?="),
    "style": re.compile(r"""(?<![\w-])content:\s*["'](?:\\2212|[^"'\\]*[-\w\u2212])[^"']*["']"""),
}
_SPACES = re.compile(r"[ \t\n\r\f]+")


class _Style(NamedTuple):
    doubt: str = ""
    is_raised: bool = False
    keeps_lines: bool = False
    kind: Kind = Kind.TEXT
    level: int = 0


def read_html(file: str, text: str) -> list[Part]:
    """The paragraphs and tables of a page. Hidden text is read too; scripts are not run."""
    check_size(rows=text.lower().count("<tr"))
    check(text.count("<") - text.count("</"), MAX_CELLS, "cells and other elements")
    parser = etree.HTMLParser(encoding="utf-8", remove_pis=True)
    # A browser shows what comes after the closing tags, but libxml2 would drop it. It would also
    # leave a comment that comes first outside the root.
    text = "<html>" + re.sub(r"(?i)</(body|html)\s*>|<\?xml[^<>]*>", "", text)
    root = etree.fromstring(text.encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise InputError("the page is too deeply nested or too long to read: save it as a PDF.")
    page = _Page(file, root)
    page.walk(root, _Style(), 0)
    page.end_paragraph(_Style())
    return page.flow.parts


class _Page:
    def __init__(self, file: str, root: Any) -> None:
        self.flow, self.passage, self.in_cell = Flow(file), Passage(), False
        self.comments: list[Paragraph] = []  # each waits for the end of its paragraph or table
        self.comment_count = 0
        self.classes = defaultdict[str, str](str)
        for sheet in root.iter("style"):
            for rule in (sheet.text or "").split("}"):
                selectors, _, declared = rule.partition("{")
                for selector in selectors.split(","):
                    if simple := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()):
                        self.classes[simple[1]] += f";{declared}"

    def walk(self, element: Any, outer: _Style, depth: int) -> None:
        check(depth, MAX_NESTING, "levels of nesting")
        name = element.tag
        if name is etree.Comment:
            self._add_comment(element.text, HIDDEN)
            return
        if name in _WRITES and (found := _WRITES[name].findall(code := element.text or "")):
            self.passage.unreadable.append(
                not_text("generated text", " ".join(found), code.encode())
            )
        if name in ("script", "style") or (name == "input" and element.get("type") == "hidden"):
            return
        if name in _NOT_TEXT:
            self.passage.unreadable.append(_not_text(element))
            if name != "embed":  # libxml2 takes whatever follows this one for its content
                return
        if name == "br":
            self.passage.runs.append(BREAK)
        elif name == "dd" and _is_tag(term := element.getprevious(), "dt"):
            self._add_text(" " if ":" in "".join(term.itertext()) else ": ", outer)
        elif name in _BLOCKS:
            self.end_paragraph(outer)
        style = self._enter(element, outer)
        if name == "table" and not self.in_cell and _holds_data(element):
            self._add_table(element, style, depth)
        else:
            self._walk_inside(element, style, depth)
        if name == "a" and style.kind is Kind.MARGIN:
            self._add_text(" ", style)
        if name in _BLOCKS and not (name == "dt" and _is_tag(element.getnext(), "dd")):
            self.end_paragraph(style)

    def end_paragraph(self, style: _Style) -> None:
        if self.in_cell:
            self.passage.runs.append(BREAK)
            return
        self.flow.add_paragraph(self.passage, style.kind, style.level)
        self.flow.parts += self.comments
        self.passage, self.comments = Passage(), []

    def _walk_inside(self, element: Any, style: _Style, depth: int) -> None:
        self._add_text(element.text, style)
        children = list(element)
        if element.tag == "figure" and element.find(".//table") is not None:
            children.sort(key=lambda child: child.tag != "figcaption")  # it is the table's title
        for child in children:
            self.walk(child, style, depth + 1)
            self._add_text(child.tail, style)

    def _add_text(self, text: str | None, style: _Style) -> None:
        if not text:
            return
        for index, line in enumerate(text.split("\n") if style.keeps_lines else [text]):
            if index:
                self.end_paragraph(style)
            shown = _SPACES.sub(" ", line).replace("\xad", "")
            self.passage.runs.append(Run(shown, style.is_raised, style.doubt))
        check_length(len(self.passage.runs))

    def _add_comment(self, text: str | None, doubt: str) -> None:
        if said := " ".join((text or "").split()):
            self.comment_count += 1
            check_size(rows=self.comment_count)
            place = Place(self.flow.file, spot=f"comment {self.comment_count}")
            self.comments.append(Paragraph(place, said, Kind.COMMENT, doubt=doubt))

    def _enter(self, element: Any, outer: _Style) -> _Style:
        """Note an element's tooltip and background picture, and give the style of its text."""
        name, own = element.tag, element.get("style", "")
        if name == "td" and not element.keys():
            return outer
        self._add_comment(element.get("title"), outer.doubt)
        self.passage.unreadable += [_picture(source) for source in _BACKGROUND.findall(own)]
        css = own + "".join(self.classes[each] for each in element.get("class", "").split())
        css = re.sub(r"\s*:\s*", ":", css.lower())
        is_closed = name == "template" or (name == "dialog" and element.get("open") is None)
        doubt = STRUCK if name in ("del", "s", "strike") or "line-through" in css else outer.doubt
        kind = _KINDS.get(element.get("role")) or _KINDS.get(name, outer.kind)
        return _Style(
            HIDDEN if is_closed or "hidden" in element.attrib or _HIDDEN.search(css) else doubt,
            outer.is_raised or name == "sup" or "vertical-align:super" in css,
            outer.keeps_lines or name == "pre",
            kind,
            _HEADINGS.get(name, outer.level) if kind is Kind.HEADING else 0,
        )

    def _add_table(self, table: Any, style: _Style, depth: int) -> None:
        for column in table.xpath("col | colgroup | colgroup/col"):  # any cell may be in it
            style = self._enter(column, style)
        caption, rows = Passage(), list[list[Slot]]()
        groups: list[Any] = []  # the head, body or foot that each row is in
        for element, outer in self._table_items(table, style, depth):
            if element.tag == "tr" or (element.tag != "caption" and not rows):
                rows.append([])
                groups.append(next(element.iterancestors("thead", "tbody", "tfoot", "table")))
            if element.tag == "caption":
                self._fill(caption, element, outer, depth)
            elif element.tag != "tr":
                across, down = (_span(element.get(span, "1")) for span in ("colspan", "rowspan"))
                self._fill(passage := Passage(), element, outer, depth)
                rows[-1].append(Slot(passage, across or 1, down or MAX_ROWS))
        sizes = (len(list(group)) for _, group in groupby(groups))
        for row, left in zip(rows, (n for size in sizes for n in range(size, 0, -1)), strict=True):
            row[:] = (slot._replace(down=left) if slot.down > left else slot for slot in row)
        # A browser shows text from between the cells above the table.
        self.flow.add_paragraph(self.passage)
        self.passage = Passage()
        self.flow.add_table(rows, caption)

    def _table_items(self, parent: Any, style: _Style, depth: int) -> Iterator[tuple[Any, _Style]]:
        """The rows, cells and caption as they are shown, each with the style around it."""
        self._add_text(parent.text and parent.text.strip(), style)
        for child in sorted(parent, key=lambda child: {"thead": -1, "tfoot": 1}.get(child.tag, 0)):
            if child.tag in ("tr", "td", "th", "caption"):
                yield child, style
            if child.tag not in ("td", "th", "caption"):
                if child.tag == "tr" or next(child.iter("tr", "td", "th"), None) is not None:
                    yield from self._table_items(child, self._enter(child, style), depth + 1)
                else:
                    self.in_cell = True  # so that no comment is given before the table
                    self.walk(child, style, depth + 1)
                    self.in_cell = False
            self._add_text(child.tail and child.tail.strip(), style)

    def _fill(self, passage: Passage, element: Any, outer: _Style, depth: int) -> None:
        outside, self.passage, self.in_cell = self.passage, passage, True
        self._walk_inside(element, self._enter(element, outer), depth)
        self.passage, self.in_cell = outside, False


def _not_text(element: Any) -> Unreadable:
    said = [element.get(key, "") for key in ("alt", "aria-label", "title", "value", "placeholder")]
    if _NOT_TEXT[element.tag] == "picture":
        return _picture(element.get("src") or element.get("srcset", ""), " ".join(said))
    data = etree.tostring(element, with_tail=False)
    return not_text(_NOT_TEXT[element.tag], " ".join([*said, *element.itertext()]), data)


def _picture(source: str, wording: str = "") -> Unreadable:
    data = source.encode()
    if source.startswith("data:"):
        with suppress(ValueError):
            data = b64decode(source.partition(";base64,")[2]) or data
    return not_text("picture", wording, data)


def _holds_data(table: Any) -> bool:
    """A table around other tables, or around one cell, only arranges the page."""
    cells = table.iter("td", "th")
    return table.find(".//table") is None and None not in (next(cells, None), next(cells, None))


def _is_tag(element: Any, name: str) -> bool:
    return element is not None and element.tag == name


def _span(typed: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", typed)
    return int(digits[1]) if digits else 1
