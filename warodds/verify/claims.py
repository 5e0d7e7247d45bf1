"""Claims as they were read, before any game is chosen for them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from warodds.errors import InputError, located
from warodds.files import Source
from warodds.verify.printed import Form

CONTEXT = ("rules", "decks", "strategy", "bet", "stake", "table", "outcome", "commission")


class Entry(NamedTuple):
    """A claimed value: where it stands, its text, its header's unit and its file's decimal mark."""

    place: str
    text: str
    unit: Form | None = None
    mark: str | None = None
    unrounded: str = ""

    def in_full(self) -> "Entry":
        """The entry with any digits that a number format hid, for what must match exactly."""
        return self._replace(text=self.unrounded or self.text)


@dataclass(frozen=True)
class Context:
    """What a claim says of its game, by the keys of CONTEXT."""

    stated: Mapping[str, str] = field(default_factory=dict)
    captioned: Mapping[str, str] = field(default_factory=dict)  # what `stated` overrides
    titles: tuple[str, ...] = ()  # headings and the sheet's name, nearest first; one may name a bet
    folder: Path = Path()  # where a rules file that it names is looked for
    is_carried: bool = False  # the rules' own claims are about the game that they state


@dataclass(frozen=True)
class Claim:
    """One claimed figure."""

    label: str
    entry: Entry
    context: Context


@dataclass(frozen=True)
class OutcomeRow:
    """A row of a lab's outcome table, with its cells by column role."""

    place: str
    label: str
    entries: Mapping[str, Entry]
    is_total: bool


@dataclass(frozen=True)
class OutcomeTable:
    """The rows for one bet of one game."""

    place: str
    context: Context
    rows: list[OutcomeRow]


@dataclass
class Submission:
    """All that was read, all that was passed over (`notes`) and all that could not be read."""

    claims: list[Claim | OutcomeTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)

    @contextmanager
    def collecting(self, place: str = "") -> Iterator[None]:
        """Keep an input error and go on, so that every fault is reported at once."""
        try:
            if place:
                with located(place):
                    yield
            else:
                yield
        except InputError as error:
            self.problems += error.problems
