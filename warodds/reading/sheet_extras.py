"""What a sheet shows besides its cells: print headers, comments and drawings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from warodds.reading.office import Archive, Link, drawn, is_on, linked, settings, tag
from warodds.reading.parts import (
    HIDDEN,
    STRUCK,
    Cell,
    Kind,
    Part,
    Place,
    Unreadable,
    address,
    not_text,
    paragraph,
)
from warodds.reading.superscripts import Run, plain_cell, styled_cell

_ESCAPE = re.compile(r"_x(?!D[89A-F])([0-9A-F]{4})_", re.I)
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|.)', re.S)
_PRINTED = {"&&": "&", "&L": "\0", "&C": "\0", "&R": "\0"}  # a null starts a section
_SWITCHES = {"first": "differentFirst", "even": "differentOddEven"}
_ATTACHED = {
    **dict.fromkeys(("oleObject", "package"), "embedded object"),
    **dict.fromkeys(("control", "ctrlProp"), "form control"),
    "image": "picture",
}


def extras(archive: Archive, sheet: str, layout: Element, place: Place) -> Iterator[Part]:
    """All these, for the sheet in a part of the archive. `layout` is its XML."""
    links = archive.links(sheet)
    yield from dict.fromkeys(_print_margins(layout, place))
    for cells, said in _comments(archive, links, layout):
        if said.text:
            yield paragraph(place._replace(spot=f"comment on {cells}"), said, Kind.COMMENT)
    for spot, thing in _drawings(archive, links):
        yield replace(thing, place=place._replace(spot=spot))


def rich_text(item: Element) -> Cell:
    """The cell for a string that may have runs in several fonts."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return plain_cell(unescaped(item[0].text or ""))
    runs = []
    for run in (item, *item.iterfind("{*}r")):
        text, font = unescaped(run.findtext("{*}t", "")), settings(run.find("{*}rPr"))
        doubt = STRUCK if is_on(font.get("strike")) else ""
        runs.append(Run(text, font.get("vertAlign") == "superscript", doubt))
    return styled_cell(runs)


def unescaped(text: str) -> str:
    """Text with each code such as _x000D_ replaced by its character."""
    if "_x" not in text:
        return text
    return re.sub("\r\n?", "\n", _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))


def _print_margins(layout: Element, place: Place) -> Iterator[Part]:
    for margins in layout.iterfind("{*}headerFooter"):
        for margin in margins:
            pages, side = tag(margin)[:-6], tag(margin)[-6:].lower()  # as in "firstHeader"
            coded = unescaped(margin.text or "")
            doubt = STRUCK if "&S" in _PRINT_CODE.findall(coded) else ""
            if pages in _SWITCHES and not is_on(margins.get(_SWITCHES[pages])):
                doubt = HIDDEN
            for text in _PRINT_CODE.sub(lambda code: _PRINTED.get(code[0], ""), coded).split("\0"):
                if (said := styled_cell([Run(text, doubt=doubt)])).text:
                    yield paragraph(place._replace(spot=f"print {side}"), said, Kind.MARGIN)


def _comments(
    archive: Archive, links: dict[str, Link], layout: Element
) -> Iterator[tuple[str, Cell]]:
    """Each comment, and each message that is shown beside a cell, after the cell's address."""
    threads = [each for part in linked(links, "threadedComment") for each in archive.tree(part)]
    for reply in threads:
        yield reply.get("ref", ""), plain_cell(reply.findtext("{*}text", ""))
    threaded = {reply.get("ref") for reply in threads}  # each has a stand-in, for older programs
    for part in linked(links, "comments"):
        for note in archive.tree(part).iterfind(".//{*}comment"):
            if note.get("ref") not in threaded:
                yield from ((note.get("ref", ""), rich_text(text)) for text in note)
    for tip in (*layout.iterfind(".//{*}dataValidation"), *layout.iterfind(".//{*}hyperlink")):
        said = " ".join(tip.get(key, "") for key in ("promptTitle", "prompt", "tooltip"))
        cells = tip.get("sqref") or tip.get("ref") or tip.findtext("{*}sqref", "")
        yield cells, plain_cell(unescaped(said))


def _drawings(archive: Archive, links: dict[str, Link]) -> Iterator[tuple[str, Unreadable]]:
    """Each thing that is drawn or embedded, after the address of its cell if it has one."""
    for kind, part in links.values():
        if kind == "drawing" and part not in archive:
            yield "", not_text("drawing")
        elif kind == "drawing":
            own = archive.links(part)
            for anchor in archive.tree(part):
                column, row = (anchor.findtext(f".//{{*}}from/{{*}}{x}") for x in ("col", "row"))
                spot = address(int(column), int(row) + 1) if column and row else ""
                yield from ((spot, thing) for thing in drawn(anchor, archive, own))
        elif kind == "vmlDrawing":  # such as the picture in a print header
            images = linked(archive.links(part), "image")
            yield from (("", archive.attachment("picture", image)) for image in images)
        elif kind in _ATTACHED:
            yield "", archive.attachment(_ATTACHED[kind], part)
