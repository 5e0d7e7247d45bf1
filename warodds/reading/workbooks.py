"""Reading an xlsx workbook as a person sees it.

The XML is read directly: openpyxl passes over missing sheets and text boxes, reports what it
drops through process-wide warnings, and makes a cell for every address that a link covers.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from xml.etree.ElementTree import Element, iterparse

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries

from warodds.errors import InputError
from warodds.reading import number_formats
from warodds.reading.limits import MAX_COLUMNS, Tally, check_length, check_size
from warodds.reading.office import Archive, Link, attribute, drawn, is_on, linked, tag
from warodds.reading.parts import (
    Cell,
    Grid,
    Paragraph,
    Part,
    Row,
    Unreadable,
    column_letters,
    not_text,
)
from warodds.reading.superscripts import Run, plain_cell, styled_cell

_UNCALCULATED = Cell("", "its formula has no saved value: open the workbook and save it again.")
_EMPTY = Cell("")
_ESCAPE = re.compile(r"_x(?!D[89A-F])([0-9A-F]{4})_", re.I)
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|.)', re.S)
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*><(?:\w+:)?(?:v|is)>')
_ATTACHED = {
    "oleObject": "embedded object",
    "package": "embedded object",
    "control": "form control",
    "ctrlProp": "form control",
    "image": "picture",
}
_Cells = dict[int, dict[int, Cell]]


def read_workbook(file: str, data: bytes) -> list[Part]:
    """Each sheet, hidden ones too, followed by its comments, print headers and drawings."""
    try:
        return list(_Workbook(Archive(data)).parts(file))
    except InputError:
        raise
    except Exception:  # a damaged archive can fail anywhere in zipfile or the XML
        raise InputError("this is not a readable xlsx workbook: save it again as .xlsx.") from None


class _Workbook:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.tally = archive, Tally()
        main = archive.main_part()
        self.book, self.links = archive.tree(main), archive.links(main)
        self.sheets = {
            part: archive.read(part) for part in linked(self.links, "worksheet") if part in archive
        }
        _check_before_parsing(list(self.sheets.values()))
        self.strings = [
            _string(item)
            for part in linked(self.links, "sharedStrings")
            for item in _streamed(archive.read(part), "si")
        ]
        self.layouts = [
            layout
            for part in linked(self.links, "styles")
            for layout in _layouts(archive.tree(part))
        ] or ["General"]
        self.from_1904 = is_on(attribute(self.book.find("{*}workbookPr"), "date1904"))
        self.is_uncalculated = is_on(attribute(self.book.find("{*}calcPr"), "fullCalcOnLoad"))
        self.shown = cache(number_formats.shown)

    def parts(self, file: str) -> Iterator[Part]:
        for sheet in self.book.iterfind("{*}sheets/{*}sheet"):
            name = _unescaped(sheet.attrib["name"])
            place = f'{file}, sheet "{name}"'
            link = self.links.get(attribute(sheet, "id"))
            if link and link.kind == "chartsheet":
                yield not_text(place, "chart")
            elif link and link.part in self.sheets:
                cells, layout = self._cells(self.sheets.pop(link.part))
                covered = list(self._fill_merges(cells, layout, place))
                rows = tuple(Row(n, dict(sorted(cells[n].items()))) for n in sorted(cells))
                yield Grid(place, rows, name, hidden=sheet.get("state", "visible") != "visible")
                yield from covered
                yield from _prompts(layout, place)
                yield from _print_margins(layout, place)
                yield from self._attachments(self.archive.links(link.part), place)
            else:
                problem = "the sheet is listed but its cells are missing: ask for a new copy."
                yield Unreadable(place, "sheet", problem)

    def _cells(self, xml: bytes) -> tuple[_Cells, Element]:
        """A sheet's filled cells by row and column, and the rest of its XML."""
        cells: _Cells = {}
        number, hidden_columns = 0, set[int]()
        for _, element in iterparse(io.BytesIO(xml)):
            if not element.tag.endswith(("main}col", "main}row")):
                continue
            if tag(element) == "col" and _is_hidden(element, "width"):
                last = min(int(element.attrib["max"]), MAX_COLUMNS)
                hidden_columns.update(range(int(element.attrib["min"]) - 1, last))
            elif tag(element) == "row":
                number = int(element.get("r", number + 1))
                if row := dict(self._row(element, hidden_columns)):
                    self.tally.add_row(row)
                    cells.setdefault(number, {}).update(row)
                element.clear()
        return cells, element

    def _row(self, row: Element, hidden_columns: set[int]) -> Iterator[tuple[int, Cell]]:
        column, is_hidden = -1, _is_hidden(row, "ht")
        for element in row:
            letters = element.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            if len(element) and ((cell := self._cell(element)).text or cell.problem):
                hidden = is_hidden or column in hidden_columns
                yield column, replace(cell, hidden=True) if hidden else cell

    def _cell(self, element: Element) -> Cell:
        space, kind = element.tag[:-1], element.get("t", "n")
        saved = element.findtext(f"{space}v")
        if kind == "inlineStr" and (string := element.find(f"{space}is")) is not None:
            return _string(string)
        if element.find(f"{space}f") is not None:
            # A writer that cannot calculate saves 0, and asks for calculation on opening.
            is_stand_in = self.is_uncalculated and saved in ("0", "")
            if is_stand_in or saved is None or not (saved or kind == "str"):
                return _UNCALCULATED
        if not saved:
            return _EMPTY
        check_length(len(saved))
        match kind:
            case "n":
                return self.shown(saved, self.layouts[int(element.get("s", 0))], self.from_1904)
            case "s":
                return self.strings[int(saved)]
            case "e":
                return Cell(saved, f"it holds the error {saved}.")
            case "b":
                return Cell(str(is_on(saved)))
            case "d":
                return Cell(saved.replace("T", " "), number_formats.DATE_PROBLEM)
        return plain_cell(_unescaped(saved))

    def _fill_merges(self, cells: _Cells, layout: Element, place: str) -> Iterator[Unreadable]:
        """Copy the first cell of each merge into the rest, and name any value that this covers."""
        for merge in layout.iterfind("{*}mergeCells/{*}mergeCell"):
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(merge.attrib["ref"]))
            self.tally.add_merge((right - left + 1) * (bottom - top + 1))
            if not (first := cells.get(top, {}).get(left - 1)):
                continue
            copy = replace(first, is_copy=True)
            for number in range(top, bottom + 1):
                row = cells.setdefault(number, {})
                for column in range(left - 1, min(right, MAX_COLUMNS)):
                    if row.get(column, first).text != first.text:
                        address = f"{place}, {column_letters(column)}{number}"
                        problem = "a merged cell covers its value: unmerge the cells, or clear it."
                        yield Unreadable(address, "covered cell", problem)
                    row[column] = copy
            cells[top][left - 1] = first

    def _attachments(self, links: dict[str, Link], place: str) -> Iterator[Part]:
        # Each threaded comment has a stand-in among the notes, for older programs.
        comments: dict[str, list[str]] = {}
        for kind, item in (("comments", "comment"), ("threadedComment", "threadedComment")):
            found: dict[str, list[str]] = {}
            for part in linked(links, kind):
                for comment in self.archive.tree(part).iterfind(f".//{{*}}{item}"):
                    for text in comment.iterfind("{*}text"):
                        said = _string(text).text or text.text or ""
                        found.setdefault(comment.get("ref", ""), []).append(said)
            comments |= found
        for address, texts in comments.items():
            if said := " ".join(" ".join(texts).split()):
                yield Paragraph(f"{place}, comment on {address}", said)
        for part in linked(links, "drawing"):
            if part not in self.archive:
                yield not_text(place, "drawing")
                continue
            for anchor in self.archive.tree(part):
                for thing in drawn(anchor, place + _anchored(anchor)):
                    yield self._chart(thing, anchor, part) if thing.what == "chart" else thing
        for what in dict.fromkeys(_ATTACHED.get(link.kind) for link in links.values()):
            if what:
                yield not_text(place, what)

    def _chart(self, thing: Unreadable, anchor: Element, drawing: str) -> Unreadable:
        """A chart with its titles, the cells that it plots, and the values saved for them."""
        link = self.archive.links(drawing).get(attribute(anchor.find(".//{*}chart"), "id"))
        if not (link and link.part in self.archive):
            return thing
        tree = self.archive.tree(link.part)
        titles, cells, values = (
            [e.text or "" for e in tree.iterfind(f".//{{*}}{n}")] for n in "tfv"
        )
        # Programs differ in how they quote a sheet's name, and in a number's last digits.
        plotted = [each.replace("'", "") for each in cells] + list(map(_roughly, values))
        return replace(thing, labels=" ".join(titles), drawing=" ".join(plotted))


def _roughly(saved: str) -> str:
    try:
        return f"{float(saved):.9g}"
    except ValueError:
        return saved


def _check_before_parsing(sheets: list[bytes]) -> None:
    """A search of the bytes refuses a vast workbook far sooner than parsing could."""
    far = {letters for xml in sheets for letters in _FAR_CELL.findall(xml)}
    check_size(
        rows=sum(xml.count(b"</c></row>") for xml in sheets),
        columns=max((column_index_from_string(letters.decode()) for letters in far), default=0),
        cells=sum(xml.count(start) for xml in sheets for start in (b"<c ", b"<c>", b"<c/", b":c ")),
    )


def _streamed(xml: bytes, name: str) -> Iterator[Element]:
    for _, element in iterparse(io.BytesIO(xml)):
        if tag(element) == name:
            yield element
            element.clear()


def _layouts(styles: Element) -> list[str]:
    """The number format of each cell style. The built-in ones that are not listed are dates."""
    known = BUILTIN_FORMATS | {
        int(layout.attrib["numFmtId"]): layout.attrib["formatCode"]
        for layout in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [known.get(number, "yyyy-mm-dd" if 27 <= number <= 58 else "General") for number in used]


def _string(item: Element) -> Cell:
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return plain_cell(_unescaped(item[0].text or ""))
    return styled_cell(
        Run(
            _unescaped(run.findtext("{*}t", "")),
            attribute(run.find("{*}rPr/{*}vertAlign"), "val") == "superscript",
        )
        for run in (item, *item.iterfind("{*}r"))
    )


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return re.sub("\r\n?", "\n", _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))


def _is_hidden(line: Element, size: str) -> bool:
    return is_on(line.get("hidden")) or not line.get(size, "1").strip("0.")


def _anchored(anchor: Element) -> str:
    column, row = (anchor.findtext(f".//{{*}}from/{{*}}{axis}") for axis in ("col", "row"))
    return f", {column_letters(int(column))}{int(row) + 1}" if column and row else ""


def _prompts(layout: Element, place: str) -> Iterator[Paragraph]:
    """The messages that are shown beside a cell when it is selected."""
    for rule in layout.iterfind("{*}dataValidations/{*}dataValidation[@prompt]"):
        yield Paragraph(
            f"{place}, comment on {rule.get('sqref')}", _unescaped(rule.attrib["prompt"])
        )


def _print_margins(layout: Element, place: str) -> Iterator[Part]:
    for margin in layout.iterfind("{*}headerFooter/*"):
        where = f"{place}, print {'header' if 'Header' in margin.tag else 'footer'}"
        coded = _unescaped(margin.text or "")
        text = _PRINT_CODE.sub(lambda code: _printed(code[0]), coded)
        for section in text.split("\0"):
            if said := " ".join(section.split()):
                yield Paragraph(where, said, is_margin=True)
        if "&G" in _PRINT_CODE.findall(coded):
            yield not_text(where, "picture")


def _printed(code: str) -> str:
    """What stands for a code in a print header: &L, &C and &R each start a section."""
    return {"&&": "&", "&L": "\0", "&C": "\0", "&R": "\0"}.get(code, "")
