"""Reading a Word document."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from warodds.errors import InputError
from warodds.reading.flow import BREAK, Flow, Passage, Slot, altered
from warodds.reading.limits import check_size
from warodds.reading.office import Archive, attribute, drawn, is_on, linked, tag
from warodds.reading.parts import Part, not_text
from warodds.reading.superscripts import Run

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_SYMBOLS = {"F02D": "-", "F0B4": "\u00d7", "F0B1": "\u00b1", "F0A3": "\u2264", "F0B3": "\u2265"}
_CHANGES = {"ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel"}
_NOTES = {"footnote": "footnotes", "endnote": "endnotes", "comment": "comments"}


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
        self.styles = {
            attribute(style, "styleId"): style
            for styles in self._trees("styles")
            for style in styles.iterfind("{*}style")
        }
        self.notes = {
            (kind, attribute(note, "id")): note
            for kind, part in _NOTES.items()
            for notes in self._trees(part)
            for note in notes
        }
        self.cited: list[tuple[str, int, Element]] = []
        self.counts = dict.fromkeys(_NOTES, 0)

    def parts(self) -> list[Part]:
        body = self.archive.tree(self.main)
        check_size(rows=len(body.findall(".//{*}tr")))
        self._add_margins("header")
        self._add_blocks(body)
        for kind, key in list(self.notes):  # such as the replies to a comment
            if kind == "comment":
                self._cite(kind, key)
        self._add_notes()
        self._add_margins("footer")
        return self.flow.parts

    def _trees(self, kind: str) -> list[Element]:
        return [self.archive.tree(part) for part in linked(self.links, kind)]

    def _add_margins(self, kind: str) -> None:
        for margin in self._trees(kind):
            for paragraph in _nearest(margin, "p"):
                self.flow.add_paragraph(
                    self._passage(paragraph), is_margin=True, name=f"page {kind}"
                )

    def _add_blocks(self, parent: Element) -> None:
        blocks = list(_nearest(parent, "p", "tbl", "altChunk"))
        tables = {i for i, block in enumerate(blocks) if tag(block) == "tbl" and _holds_data(block)}
        caption, named = None, set()
        for index, block in enumerate(blocks):
            if index in tables:
                self.flow.add_table(self._slots(block), caption)
                caption = None
            elif tag(block) == "tbl":
                self._add_blocks(block)
            elif (
                index + 1 in tables
                and self._is_caption(block)
                and (
                    index - 1 in named
                    or index - 1 not in tables  # else it may be that of the one above
                )
            ):
                caption = self._passage(block)
                named.add(index + 1)
                continue
            else:
                self.flow.add_paragraph(self._passage(block), self._level(block))
            self._add_notes()

    def _slots(self, table: Element) -> list[list[Slot]]:
        rows: list[list[Slot]] = []
        above: dict[int, tuple[list[Slot], int]] = {}
        for row in _nearest(table, "tr"):
            column = int(attribute(row.find("{*}trPr/{*}gridBefore"), "val", "0"))
            is_changed = any(tag(change) in _CHANGES for change in row.iterfind("{*}trPr/*"))
            rows.append(slots := [Slot(Passage(), column)] if column else [])
            for cell in _nearest(row, "tc"):
                settings = {tag(each): each for first in cell[:1] for each in first}
                passage, merge = self._passage(cell), settings.get("vMerge")
                across = int(attribute(settings.get("gridSpan"), "val", "1"))
                if is_changed:
                    passage.unreadable.append(altered("tracked changes"))
                continues = merge is not None and attribute(merge, "val") != "restart"
                if (
                    continues
                    and column in above
                    and not (passage.cell().text or passage.unreadable)
                ):
                    owner, at = above[column]
                    owner[at] = owner[at]._replace(down=owner[at].down + 1)
                else:
                    above[column] = slots, len(slots)
                    slots.append(Slot(passage, across))
                column += across
        return rows

    def _passage(self, element: Element) -> Passage:
        passage = Passage()
        self._gather(element, passage, is_raised=False)
        return passage

    def _gather(self, element: Element, passage: Passage, is_raised: bool) -> None:
        name = tag(element)
        if name in _CHANGES:
            passage.unreadable.append(altered("tracked changes"))
        if name == "r" and len(element) > 1 and element.findtext("{*}t", "").strip():
            is_raised = self._setting(element, "r", "vertAlign") == "superscript"
            if is_on(self._setting(element, "r", "vanish")):
                passage.hidden += element.findtext("{*}t", "")
            if any(is_on(self._setting(element, "r", line)) for line in ("strike", "dstrike")):
                passage.unreadable.append(altered("struck-out text"))
        if name == "t":
            passage.runs.append(Run((element.text or "").replace("\n", " "), is_raised))
        elif name in _CHARACTERS:
            passage.runs.append(Run(_CHARACTERS[name], is_raised))
        elif name == "sym":
            passage.runs.append(Run(_SYMBOLS.get(attribute(element, "char").upper(), "\ufffd")))
        elif name in ("br", "cr"):
            passage.runs.append(BREAK)
        elif name.endswith("Reference") and (kind := name.removesuffix("Reference")) in _NOTES:
            number = self._cite(kind, attribute(element, "id"))
            if number and kind != "comment" and not is_on(attribute(element, "customMarkFollows")):
                passage.runs.append(Run(f"({number})", True))
        elif name in ("drawing", "pict", "object") or (
            name == "AlternateContent" and element.find(".//{*}drawing") is not None
        ):
            passage.unreadable += drawn(element, "")
        elif name in ("ddList", "checkBox"):
            passage.unreadable.append(not_text("", "form control"))
        elif name in ("oMath", "altChunk"):
            passage.unreadable.append(
                not_text("", "equation" if name == "oMath" else "embedded object")
            )
        elif name not in ("pPr", "rPr", "del", "moveFrom", "Choice"):
            for child in element:
                self._gather(child, passage, is_raised)
            if name == "p":
                passage.runs.append(BREAK)

    def _cite(self, kind: str, key: str) -> int:
        if (note := self.notes.pop((kind, key), None)) is None:
            return 0
        self.counts[kind] += 1
        self.cited.append((kind, self.counts[kind], note))
        return self.counts[kind]

    def _add_notes(self) -> None:
        for kind, number, note in self.cited:
            passage = self._passage(note)
            if kind != "comment":
                passage.runs.insert(0, Run(f"({number})", True))
            self.flow.add_paragraph(passage, name=f"{kind} {number}")
        self.cited.clear()

    def _lineage(self, element: Element, kind: str) -> Iterator[Element]:
        """A run ("r") or paragraph ("p"), then its style and those that it is based on."""
        yield element
        key, seen = attribute(element.find(f"{{*}}{kind}Pr/{{*}}{kind}Style"), "val"), set()
        while key in self.styles and key not in seen:
            seen.add(key)
            yield self.styles[key]
            key = attribute(self.styles[key].find("{*}basedOn"), "val")

    def _setting(self, element: Element, kind: str, name: str) -> str:
        for source in self._lineage(element, kind):
            if (found := source.find(f"{{*}}{kind}Pr/{{*}}{name}")) is not None:
                return attribute(found, "val", "true")
        return ""

    def _style_names(self, paragraph: Element) -> list[str]:
        return [attribute(s.find("{*}name"), "val").lower() for s in self._lineage(paragraph, "p")]

    def _is_caption(self, paragraph: Element) -> bool:
        return "caption" in self._style_names(paragraph)

    def _level(self, paragraph: Element) -> int:
        outline = self._setting(paragraph, "p", "outlineLvl")
        if outline.isdigit() and int(outline) < 9:
            return min(int(outline) + 1, 6)
        levels = {"title": 1, **{f"heading {level}": level for level in range(1, 7)}}
        return next((levels[name] for name in self._style_names(paragraph) if name in levels), 0)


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
