"""The zipped XML in which workbooks and Word documents are saved.

Elements are known by their local names, which Strict Open XML shares with the usual kind.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring, tostring

from warodds.errors import InputError
from warodds.reading.limits import MAX_BYTES, MAX_UNPACKED_BYTES, check
from warodds.reading.parts import Unreadable, not_text

_DRAWN = {
    **dict.fromkeys(("pic", "blip", "imagedata"), "picture"),
    **dict.fromkeys(("OLEObject", "altChunk"), "embedded object"),
    **dict.fromkeys(("ddList", "checkBox", "control"), "form control"),
    "chart": "chart",
    "relIds": "diagram",
    "contentPart": "handwriting",
    "oMath": "equation",
}
_SPACED = {"p", "br", "tab", "num", "den", "e"}  # the last three are pieces of an equation


class Link(NamedTuple):
    """What one part of an archive refers to: another part, or an address outside."""

    kind: str
    part: str


class Archive:
    """The parts of an Office file. A damaged one may raise any exception."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._unpacked = self._attached = 0
        xml = (part for name, part in self._parts.items() if name.endswith(".xml"))
        _check_unpacked(sum(part.file_size for part in xml))
        self.attachment = cache(self._attachment)  # one logo may be drawn many times

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def read(self, part: str) -> bytes:
        """A part's bytes, which count towards the limit each time that they are read."""
        self._unpacked += self._parts[part.lower()].file_size
        _check_unpacked(self._unpacked)
        return self._bytes(part)

    def tree(self, part: str) -> Element:
        """A part's XML."""
        return fromstring(self.read(part))

    def links(self, part: str) -> dict[str, Link]:
        """What a part refers to, by id. The archive's own links are those of the part ""."""
        folder, name = posixpath.split(part)
        listing, found = posixpath.join(folder, "_rels", f"{name}.rels"), {}
        for link in self.tree(listing) if listing in self else ():
            target = link.attrib["Target"]
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            found[link.attrib["Id"]] = Link(posixpath.basename(link.attrib["Type"]), target)
        return found

    def main_part(self) -> str:
        """The name of the workbook or document itself."""
        return linked(self.links(""), "officeDocument")[0]

    def _bytes(self, part: str) -> bytes:
        with self._zip.open(entry := self._parts[part.lower()]) as file:
            return file.read(entry.file_size)

    def _attachment(self, what: str, part: str) -> Unreadable:
        """The picture, chart or other thing that is kept in a part of its own, or only linked."""
        if part not in self:
            return not_text(what, data=part.encode())
        self._attached += self._parts[part.lower()].file_size
        check(self._attached, MAX_BYTES, "bytes of pictures and embedded files")
        if what not in ("chart", "diagram"):
            return not_text(what, data=self._bytes(part))
        xml = [self.read(each) for each in (part, *linked(self.links(part), "chartUserShapes"))]
        return not_text(what, " ".join(_wording(fromstring(each)) for each in xml), b"".join(xml))


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes.")


def linked(links: dict[str, Link], *kinds: str) -> list[str]:
    """The parts of some kinds among the links."""
    return [link.part for link in links.values() if link.kind in kinds]


def tag(element: Element) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute in any namespace, of an element that may be missing."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), default)


def settings(element: Element | None) -> dict[str, str]:
    """The value of each child of an element such as a font. A child with no value says yes."""
    children = () if element is None else element
    return {tag(child): attribute(child, "val", "true") for child in children}


def is_on(value: str | None) -> bool:
    """Whether an attribute says yes."""
    return value in ("1", "true", "on")


def drawn(drawing: Element, archive: Archive, links: dict[str, Link]) -> list[Unreadable]:
    """The pictures, charts and text boxes in a drawing. A bare line or shape says nothing."""
    alt_text = [each.get(key, "") for each in drawing.iter() for key in ("title", "descr", "alt")]
    return [
        replace(thing, wording=" ".join(filter(None, dict.fromkeys([thing.wording, *alt_text]))))
        for thing in _things(drawing, archive, links)
    ]


def _things(element: Element, archive: Archive, links: dict[str, Link]) -> Iterator[Unreadable]:
    name = tag(element)
    if name in _DRAWN:
        ids = (v for each in element.iter() for k, v in each.items() if "/relationships}" in k)
        targets = (links[key] for key in ids if key in links)
        if link := next((each for each in targets if each.kind != "hyperlink"), None):
            yield archive.attachment(_DRAWN[name], link.part)
        else:
            yield not_text(_DRAWN[name], _wording(element), tostring(element))
    elif name == "AlternateContent":  # the same thing, once for each kind of reader
        yield from next(filter(None, (list(_things(form, archive, links)) for form in element)), [])
    else:
        is_box = name in ("txBody", "txbxContent", "textpath")
        if is_box and (text := _wording(element).strip() or element.get("string")):
            yield not_text("text box", text)
        for child in element:
            yield from _things(child, archive, links)


def _wording(element: Element) -> str:
    """All the text in an element, without the numbers that a chart plots."""
    name = tag(element)
    if name in ("t", "delText"):
        return element.text or ""
    if name == "noBreakHyphen":
        return "-"
    if name in ("v", "listEntry"):
        return f" {element.text or attribute(element, 'val')} "
    inside = "" if name in ("numCache", "numLit") else "".join(map(_wording, element))
    return f"{inside} " if name in _SPACED else inside
