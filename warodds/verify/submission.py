"""A submission as it was read: every text in it, the claims among them, and what is open."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from warodds.files import Source
from warodds.reading.parts import Kind, Place, Unreadable, address
from warodds.verify.facts import Facts


class Use(StrEnum):
    """How a text was taken."""

    NEUTRAL = "neutral"
    LABEL = "label"
    TITLE = "title"
    CLAIM = "claim"
    OPEN = "open"
    IGNORED = "ignored"


class Subject(StrEnum):
    """What an open item is. A reviewer cannot merely agree with a label: values depend on it."""

    PARAGRAPH = "paragraph"
    ROW = "row"
    LABEL = "label"
    PICTURE = "picture"
    TABLE = "table"


class Item(NamedTuple):
    """A question for a reviewer. It is found again by its text, wherever that stands."""

    subject: Subject
    text: str
    problem: str


@dataclass(eq=False, slots=True)
class Text:
    """A cell, a paragraph or a picture, and what became of it."""

    within: Place
    words: str
    doubt: str = ""
    marks: tuple[str, ...] = ()
    own_mark: str = ""
    unrounded: str = ""
    is_copy: bool = False
    cell: tuple[int, int] | None = None  # its column and row, in a grid
    use: Use = Use.NEUTRAL
    facts: Facts | None = None  # what it was taken to say
    item: Item | None = None  # the question that it raises
    is_value: bool = False
    is_explained: bool = False  # by --read
    waits_for: Item | None = None  # of a value: the question that keeps it from being judged
    under: tuple[str, ...] = ()  # of an open paragraph: the game that its titles name

    @property
    def place(self) -> Place:
        """Where it is."""
        return Place(*self.within[:2], address(*self.cell)) if self.cell else self.within

    @property
    def shown(self) -> str:
        """Its words with any doubt, so that a decision on plain text never covers hidden text."""
        words = " ".join(self.words.split())
        return f"{words} [{self.doubt}]".strip() if self.doubt else words

    def open(self, subject: Subject, problem: str, text: str | None = None) -> Item:
        """Make it an open item, unless it is one already."""
        self.use, self.item = Use.OPEN, self.item or Item(subject, text or self.shown, problem)
        return self.item

    def wait_for(self, item: Item) -> None:
        """Keep it, as a value, from being judged."""
        self.use, self.is_value, self.waits_for = Use.OPEN, True, item


Line = dict[int, Text]  # the cells of a row, by column


@dataclass(eq=False)
class Block:
    """A paragraph, a picture or a grid, in the order of the files."""

    lines: list[Line]
    kind: Kind | None = None  # None for a grid
    level: int = 0
    picture: Unreadable | None = None
    numbers: Sequence[int] = ()  # of a grid's rows


class Whole(Protocol):
    """A table or a paragraph."""

    @property
    def shown(self) -> str:
        """All of it on one line."""


class Rival(NamedTuple):
    """Another way to read a value. It is judged only if both ways give the same odds."""

    facts: Facts | None  # None where the other way is not known
    source: str  # the text that gives it
    item: Item | None = None  # where that text is open, so that a decision on it settles this


@dataclass(eq=False, slots=True)
class Claim:
    """One claimed value, with all that its labels, footnotes and titles say of it."""

    text: Text
    value: str
    facts: Facts
    context: tuple[Text, ...] = ()  # its row and its headers, by which a reviewer knows it
    named_by: Text | None = None  # the label that names its figure
    row_name: str = ""  # where it is in a row of an outcome table
    row: object = None
    open_rows: Sequence[Item] = ()  # of its table, any of which may name an outcome
    table: Whole | None = None  # claims with the same one share their conventions
    rivals: tuple[Rival, ...] = ()
    # Less likely readings, by the text that allows each. It is open if only one of them holds.
    fallbacks: dict[str, Facts] = field(default_factory=dict)
    mark: str | None = None  # the file's decimal mark
    folder: Path = Path()  # where a rules file that it names is looked for
    is_advertised: bool = False  # by the rules themselves, so it may be for any decks or play

    def read_as(self, facts: Facts) -> "Claim":
        """A copy with other facts. Refusing it opens nothing in the submission."""
        text, context = copy(self.text), tuple(map(copy, self.context))
        return replace(self, text=text, facts=facts, context=context, named_by=None, rivals=())

    def refuse(self, problem: str) -> None:
        """Make it an open item, together with the rest of its row."""
        subject = Subject.ROW if self.context else Subject.PARAGRAPH
        self.text.wait_for(self.text.open(subject, problem, row_text(self.context) or None))


@dataclass
class Submission:
    """All that was read. `faults` are those that no review or option can waive."""

    blocks: list[Block] = field(default_factory=list)
    tables: list[list[Line]] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)

    def texts(self) -> Iterator[Text]:
        """Every text, in order."""
        return (text for block in self.blocks for line in block.lines for text in line.values())

    def wordings(self) -> dict[str, Place]:
        """Each text, row and table as an item would quote it, and the first place where it is."""
        rows = (line for lines in (*(x.lines for x in self.blocks), *self.tables) for line in lines)
        groups = [
            *((text.shown, text) for text in self.texts()),
            *((row_text(list(line.values())), _first(line)) for line in rows if line),
            *((row_text(claim.context), claim.text) for claim in self.claims),
            *((table_text(lines), _first(lines[0])) for lines in self.tables),
        ]
        return {words: text.place for words, text in reversed(groups)}


def _first(line: Line) -> Text:
    return next(iter(line.values()))


def refuse_together(claims: Sequence[Claim], problem: str) -> None:
    """Make one open item of some claims that stand or fall together."""
    first, *others = claims
    if not (others and first.table):
        first.refuse(problem)
        return
    for claim in claims:
        claim.text.wait_for(first.text.open(Subject.TABLE, problem, first.table.shown))


def row_text(cells: Sequence[Text]) -> str:
    """A row on one line."""
    return " | ".join(cell.shown for cell in cells)


def table_text(lines: Sequence[Line]) -> str:
    """A table on one line."""
    return " / ".join(row_text(list(line.values())) for line in lines)


def sentence(problem: str) -> str:
    """The words of an error as a sentence of their own."""
    return problem[:1].upper() + problem[1:]
