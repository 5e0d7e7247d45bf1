"""What a file holds: grids of cells, paragraphs, and things that cannot be read.

A `doubt` is a sentence that says why some text cannot be taken as it stands.
"""

import hashlib
import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import NamedTuple, TypeAlias

from warodds.files import Source

HIDDEN, STRUCK, TRACKED = "It is hidden.", "It is struck out.", "It has tracked changes."
SAVED_AS_DATE = "It is saved as a date. If it is a figure, type it as text."
_IMAGE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
_LARGEST_IMAGE = 2 * 2**20


class Place(NamedTuple):
    """Where something is."""

    file: str
    within: str = ""  # such as `sheet "Summary"` or `page 2, table 1`
    spot: str = ""  # such as `C7` or `paragraph 25`

    def __str__(self) -> str:
        return ", ".join(filter(None, self))


class Kind(Enum):
    """What a paragraph is for."""

    TEXT = auto()
    HEADING = auto()
    CAPTION = auto()
    NOTE = auto()  # a footnote or endnote that the format marks as one
    COMMENT = auto()
    MARGIN = auto()  # a page's header or footer


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell as a person sees it, with any hidden part."""

    text: str
    doubt: str = ""
    unrounded: str = ""  # a workbook's stored number, where its format rounds it
    marks: tuple[str, ...] = ()  # raised marks that refer to footnotes, kept out of the text
    own_mark: str = ""  # a raised mark at the very start, as a footnote has
    is_copy: bool = False  # filled in from the first cell of a merge


@dataclass(frozen=True, slots=True)
class Row:
    """The filled cells of a row, from left to right. Columns count from 0 and rows from 1."""

    number: int
    cells: dict[int, Cell]
    place: Place | None = None  # stands for the grid's once a table has run on to another page


@dataclass(frozen=True)
class Grid:
    """A text file, a sheet of a workbook, or a table in a document."""

    place: Place
    rows: tuple[Row, ...]
    name: str = ""  # a sheet's name or a table's caption element
    is_sheet: bool = False
    separator: str = ""
    doubt: str = ""  # of a hidden sheet or caption

    def place_of(self, row: Row, column: int | None = None) -> Place:
        """Where a row or one of its cells is."""
        file, within, _ = row.place or self.place
        spot = f"row {row.number}" if column is None else address(column, row.number)
        return Place(file, within, spot)


@dataclass(frozen=True)
class Paragraph:
    """Text outside a table. Its marks and doubt are as in a cell."""

    place: Place
    text: str
    kind: Kind = Kind.TEXT
    level: int = 0  # from 1 to 6 for a heading
    marks: tuple[str, ...] = ()
    own_mark: str = ""
    doubt: str = ""


@dataclass(frozen=True)
class Unreadable:
    """Something that a person may see in the file, but that cannot be read from it."""

    place: Place
    what: str
    problem: str
    wording: str = ""  # all its own text
    digest: str = ""  # the SHA-256 of its own bytes, or of its address if it is only linked
    image: bytes = b""  # a small PNG, JPEG or GIF, for a reviewer to look at


Part: TypeAlias = Grid | Paragraph | Unreadable
UNPLACED = Place("")


@dataclass(frozen=True)
class Content:
    """All that a file holds, in its order."""

    source: Source
    parts: tuple[Part, ...]


@cache
def column_letters(column: int) -> str:
    """A column's name in a spreadsheet: 0 is A, 26 is AA."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def address(column: int, row: int) -> str:
    """A cell's name in a spreadsheet, such as C7."""
    return f"{column_letters(column)}{row}"


def paragraph(place: Place, cell: Cell, kind: Kind = Kind.TEXT, level: int = 0) -> Paragraph:
    """The paragraph that says what a cell does, on one line."""
    text = re.sub(r"[ \t\r\n]+", " ", cell.text)
    return Paragraph(place, text, kind, level, cell.marks, cell.own_mark, cell.doubt)


def not_text(
    what: str, wording: str = "", data: bytes = b"", place: Place = UNPLACED
) -> Unreadable:
    """A picture, chart, text box or the like, with its own words and bytes."""
    digest = hashlib.sha256(data).hexdigest() if data else ""
    image = data if data.startswith(_IMAGE_STARTS) and len(data) < _LARGEST_IMAGE else b""
    problem = f"The program cannot read this {what}."
    return Unreadable(place, what, problem, " ".join(wording.split()), digest, image)
