"""What a file holds: grids of cells, paragraphs, and things that cannot be read."""

from dataclasses import dataclass
from typing import TypeAlias

from warodds.errors import quoted
from warodds.files import Source


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell as a person sees it."""

    text: str
    problem: str = ""  # why it cannot be read or trusted
    unrounded: str = ""  # a workbook's stored number, where its format rounds it
    marks: tuple[str, ...] = ()  # raised footnote marks, which are kept out of the text
    hidden: bool = False
    is_copy: bool = False  # filled in from the first cell of a merge


@dataclass(frozen=True, slots=True)
class Row:
    """The filled cells of a row, from left to right. Columns count from 0 and rows from 1."""

    number: int
    cells: dict[int, Cell]
    place: str = ""  # stands for the grid's place once a table has run on to another page


@dataclass(frozen=True)
class Grid:
    """A text file, a sheet of a workbook, or a table in a document."""

    place: str
    rows: tuple[Row, ...]
    name: str = ""  # a sheet's name or a table's caption
    separator: str = ""
    hidden: bool = False

    def place_of(self, row: Row, column: int | None = None) -> str:
        """Where a row or one of its cells is, in a message."""
        within = "row " if column is None else column_letters(column)
        return f"{row.place or self.place}, {within}{row.number}"


@dataclass(frozen=True)
class Paragraph:
    """Running text, a heading, a list item, a footnote or a comment."""

    place: str
    text: str
    level: int = 0  # from 1 to 6 for a heading
    is_margin: bool = False  # a page's header or footer
    marks: tuple[str, ...] = ()  # a footnote's own mark, or those that refer to footnotes


@dataclass(frozen=True)
class Unreadable:
    """Something that a person may see in the file, but that cannot be read from it."""

    place: str
    what: str
    problem: str
    labels: str = ""  # the words on a chart
    drawing: str = ""  # how a chart is drawn, to tell it from another in the same format


Part: TypeAlias = Grid | Paragraph | Unreadable


@dataclass(frozen=True)
class Content:
    """All that a file holds, in its order."""

    source: Source
    parts: tuple[Part, ...]


def column_letters(column: int) -> str:
    """A column's name in a spreadsheet: 0 is A, 26 is AA."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def not_text(place: str, what: str, wording: str = "") -> Unreadable:
    """A picture, chart, text box or the like, with any words that help to find it."""
    wording = " ".join(wording.split())
    named = f"{what} {quoted(wording)}" if wording else what
    return Unreadable(
        place, what, f"the {named} cannot be read: give any figures in it as a table or as text."
    )
