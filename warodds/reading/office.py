"""The zipped XML in which workbooks and Word documents are saved.

Elements are known by their local names, which Strict Open XML shares with the usual kind.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from warodds.errors import InputError
from warodds.reading.limits import MAX_UNPACKED_BYTES
from warodds.reading.parts import Unreadable, not_text

_DRAWN = {
    "pic": "picture",
    "imagedata": "picture",
    "chart": "chart",
    "relIds": "diagram",
    "contentPart": "handwriting",
    "OLEObject": "embedded object",
}


class Link(NamedTuple):
    """What one part of an archive refers to."""

    kind: str
    part: str


class Archive:
    """The parts of an Office file. A damaged one may raise any exception."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._unpacked = 0
        xml = (part for name, part in self._parts.items() if name.endswith(".xml"))
        _check_unpacked(sum(part.file_size for part in xml))

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def read(self, part: str) -> bytes:
        """A part's bytes, which count towards the limit each time that they are read."""
        entry = self._parts[part.lower()]
        self._unpacked += entry.file_size
        _check_unpacked(self._unpacked)
        with self._zip.open(entry) as file:
            return file.read(entry.file_size)

    def tree(self, part: str) -> Element:
        """A part's XML."""
        return fromstring(self.read(part))

    def links(self, part: str) -> dict[str, Link]:
        """What a part refers to, by id. The archive's own links are those of the part ""."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: Link(
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, unquote(link.attrib["Target"]))).lstrip(
                    "/"
                ),
            )
            for link in (self.tree(listing) if listing in self else ())
        }

    def main_part(self) -> str:
        """The name of the workbook or document itself."""
        return linked(self.links(""), "officeDocument")[0]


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


def is_on(value: str | None) -> bool:
    """Whether an attribute says yes."""
    return value in ("1", "true", "on")


def drawn(element: Element, place: str) -> Iterator[Unreadable]:
    """The pictures, charts and text boxes in a drawing. A bare line or shape says nothing."""
    name = tag(element)
    if name in _DRAWN:
        yield not_text(place, _DRAWN[name])
    elif name in ("txBody", "txbxContent", "textpath"):
        lines = (line.findall(".//{*}t") for line in element.iterfind(".//{*}p"))
        text = " ".join("".join(run.text or "" for run in line) for line in lines)
        if text := text.strip() or element.get("string", ""):
            yield not_text(place, "text box", text)
        for picture in element.iterfind(".//{*}pic"):
            yield from drawn(picture, place)
    elif name == "AlternateContent":  # the same thing, once for each kind of reader
        yield from next(filter(None, (list(drawn(form, place)) for form in element)), [])
    elif name == "blip":  # a shape that is filled with a picture
        yield not_text(place, "picture")
    else:
        for child in element:
            yield from drawn(child, place)
