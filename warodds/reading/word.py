"""Reading a Word document."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from warodds.errors import InputError
from warodds.reading.flow import BREAK, Flow, Passage, Slot
from warodds.reading.limits import check_size
from warodds.reading.office import Archive, Link, attribute, drawn, is_on, linked, settings, tag
from warodds.reading.parts import HIDDEN, TRACKED, Kind, Part, not_text
from warodds.reading.superscripts import Run
from warodds.reading.word_styles import Styles, doubt_of

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_SYMBOLS = {"F02D": "-", "F0B4": "\u00d7", "F0B1": "\u00b1", "F0A3": "\u2264", "F0B3": "\u2265"}
_CHANGES = {"ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel"}
_DRAWINGS = {"drawing", "pict", "object", "contentPart", "ddList", "checkBox", "oMath", "altChunk"}
_NOTES = {"footnote": "footnotes", "endnote": "endnotes", "comment": "comments"}
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_SHOWN_FIELD = re.compile(r"\s*(EQ|SYMBOL|MACROBUTTON|GOTOBUTTON)\b")  # these save no result
_NUMBERED = "It has a list number, which Word does not save as text."


class _Context(NamedTuple):
    """What an element takes from those around it."""

    links: dict[str, Link]
    font: dict[str, str]
    doubt: str = ""

    def run(self, text: str) -> Run:
        lift = self.font.get("position", "")  # in half points
        is_lifted = lift.isdigit() and int(lift) > 3
        is_raised = is_lifted or self.font.get("vertAlign") == "superscript"
        return Run(text, is_raised, self.doubt or doubt_of(self.font))


def read_word(file: str, data: bytes) -> list[Part]:
    """The page headers, the body with each note after the block that cites it, and the footers."""
    try:
        return _Document(file, Archive(data)).parts()
    except InputError:
        raise
    except Exception:  # a damaged archive can fail anywhere in zipfile or the XML
        raise InputError("this is not a readable Word document: save it again as .docx.") from None


class _Document:
    def __init__(self, file: str, archive: Archive) -> None:
        self.flow, self.archive, self.main = Flow(file), archive, archive.main_part()
        self.links = archive.links(self.main)
        self.styles = Styles(self._tree("styles"), self._tree("numbering"))
        self.notes: dict[tuple[str, str], tuple[Element, _Context]] = {}
        for kind, plural in _NOTES.items():
            for part in linked(self.links, plural):
                context = self._context(part)
                self.notes |= {(kind, attribute(n, "id")): (n, context) for n in archive.tree(part)}
        self.cited: list[tuple[Passage, Kind, str]] = []
        self.counts = Counter[str]()

    def parts(self) -> list[Part]:
        body = self.archive.tree(self.main)
        check_size(rows=len(body.findall(".//{*}tr")))
        self._add_margins("header", body)
        self._add_blocks(body, self._context(self.main))
        for kind, key in list(self.notes):  # a reply to a comment is shown, though nothing cites it
            self._cite(kind, key, is_numbered=False, doubt="" if kind == "comment" else HIDDEN)
        self._add_notes()
        self._add_margins("footer", body)
        return self.flow.parts

    def _tree(self, kind: str) -> Element:
        return next(map(self.archive.tree, linked(self.links, kind)), Element(kind))

    def _context(self, part: str, doubt: str = "") -> _Context:
        return _Context(self.archive.links(part), self.styles.default_font, doubt)

    def _add_margins(self, side: str, body: Element) -> None:
        """Add each different header or footer once. One that no page shows is hidden."""
        has_even_pages = is_on(settings(self._tree("settings")).get("evenAndOddHeaders"))
        shown, in_force = set(), dict[str, str]()
        for section in body.iterfind(".//{*}sectPr"):
            for chosen in section.iterfind(f"{{*}}{side}Reference"):
                in_force[attribute(chosen, "type", "default")] = attribute(chosen, "id")
            is_used = {"first": is_on(settings(section).get("titlePg")), "even": has_even_pages}
            shown |= {key for pages, key in in_force.items() if is_used.get(pages, True)}
        start = len(self.flow.parts)
        for key, link in self.links.items():
            if link.kind == side:
                context = self._context(link.part, "" if key in shown else HIDDEN)
                for block in _nearest(self.archive.tree(link.part), "p", "altChunk"):
                    passage = self._passage(block, context)
                    self.flow.add_paragraph(passage, Kind.MARGIN, spot=f"page {side}")
        self.flow.parts[start:] = dict.fromkeys(self.flow.parts[start:])

    def _add_blocks(self, parent: Element, context: _Context) -> None:
        for block in _nearest(parent, "p", "tbl", "tr", "altChunk"):
            if tag(block) == "tbl" and _holds_data(block):
                self.flow.add_table(self._slots(block, self._inside(block, context)), Passage())
            elif tag(block) in ("tbl", "tr"):
                self._add_blocks(block, self._inside(block, context))
            else:
                self.flow.add_paragraph(self._passage(block, context), *self.styles.role(block))
            self._add_notes()

    def _slots(self, table: Element, context: _Context) -> list[list[Slot]]:
        rows: list[list[Slot]] = []
        above: dict[int, tuple[list[Slot], int]] = {}
        for row in _nearest(table, "tr"):
            column = int(attribute(row.find("{*}trPr/{*}gridBefore"), "val", "0"))
            rows.append(slots := [Slot(Passage(), column)] if column else [])
            in_row = self._inside(row, context)
            for cell in _nearest(row, "tc"):
                passage, layout = self._passage(cell, in_row), settings(cell.find("{*}tcPr"))
                across = int(layout.get("gridSpan", 1))
                is_empty = not (passage.unreadable or any(run.text.strip() for run in passage.runs))
                if is_empty and layout.get("vMerge", "restart") != "restart" and column in above:
                    owner, at = above[column]
                    owner[at] = owner[at]._replace(down=owner[at].down + 1)
                else:
                    if is_empty and any("%" in self.styles.label(p) for p in _nearest(cell, "p")):
                        passage.runs.append(Run("#", doubt=_NUMBERED))
                    above[column] = slots, len(slots)
                    slots.append(Slot(passage, across))
                column += across
        return rows

    def _inside(self, element: Element, outer: _Context) -> _Context:
        """The context of what an element holds."""
        name, (links, font, doubt) = tag(element), outer
        if name in ("tbl", "p", "r"):
            font = self.styles.font(element, name, font)
        path = {"p": "{*}pPr/{*}rPr", "tr": "{*}trPr", "tc": "{*}tcPr"}.get(name)
        own = settings(element.find(path)) if path else {}
        if name in _CHANGES or _CHANGES & own.keys():
            doubt = TRACKED
        return _Context(links, font, HIDDEN if is_on(own.get("hidden")) else doubt)

    def _passage(self, element: Element, context: _Context) -> Passage:
        self._gather(element, context, passage := Passage())
        return passage

    def _gather(self, element: Element, context: _Context, passage: Passage) -> None:
        name, runs = tag(element), passage.runs
        if name in ("t", "delText"):
            runs.append(context.run((element.text or "").replace("\n", " ")))
        elif name in _CHARACTERS:
            runs.append(context.run(_CHARACTERS[name]))
        elif name == "sym":
            runs.append(context.run(_SYMBOLS.get(attribute(element, "char").upper(), "\ufffd")))
        elif name in ("br", "cr"):
            runs.append(BREAK)
        elif name.endswith("Reference") and (kind := name.removesuffix("Reference")) in _NOTES:
            is_numbered = kind != "comment" and not is_on(attribute(element, "customMarkFollows"))
            runs += self._cite(kind, attribute(element, "id"), is_numbered, context.run("").doubt)
        elif name in _DRAWINGS or (
            name == "AlternateContent" and element.find(".//{*}drawing") is not None
        ):
            passage.unreadable += drawn(element, self.archive, context.links)
        elif name == "instrText" and _SHOWN_FIELD.match(element.text or ""):
            passage.unreadable.append(not_text("field", element.text or ""))
        elif not name.endswith("Pr"):
            context = self._inside(element, context)
            if name == "p" and re.search(r"[^\W\d]{2}", label := self.styles.label(element)):
                runs.append(Run(re.sub(r"%\d", "#", label) + " ", doubt=_NUMBERED))
            for child in element[-1:] if name == "AlternateContent" else element:
                self._gather(child, context, passage)
            if name == "p":
                runs.append(BREAK)

    def _cite(self, kind: str, key: str, is_numbered: bool, doubt: str) -> list[Run]:
        """Queue a note, and give the mark that refers to it."""
        if (kind, key) not in self.notes:
            return []
        note, context = self.notes.pop((kind, key))
        self.counts[kind] += 1
        number, passage = self.counts[kind], self._passage(note, context._replace(doubt=doubt))
        numeral = "x" * (number // 10) + _ROMAN_UNITS[number % 10] if kind == "endnote" else number
        mark = [Run(f"({numeral})", True, doubt)] if is_numbered else []
        passage.runs[:0] = mark
        role = Kind.COMMENT if kind == "comment" else Kind.NOTE
        self.cited.append((passage, role, f"{kind} {number}"))
        return mark

    def _add_notes(self) -> None:
        for passage, kind, spot in self.cited:
            self.flow.add_paragraph(passage, kind, spot=spot)
        self.cited.clear()


def _nearest(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements with these names, whatever wraps them."""
    for child in parent:
        if tag(child) in names:
            yield child
        else:
            yield from _nearest(child, *names)


def _holds_data(table: Element) -> bool:
    """A table around other tables, or around one cell, only arranges the page."""
    return table.find(".//{*}tbl") is None and len(table.findall(".//{*}tc")) > 1
