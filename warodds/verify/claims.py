"""Claims as they were read, and an account of everything else that the files hold."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from warodds.errors import InputError, quoted
from warodds.files import Source

# What is known of a claim: "figure", "bet", "event", "decks", "play", "base", "odds" and so on.
# A value is None where several were named and nothing nearer chose among them.
Facts: TypeAlias = dict[str, Any]

CLAIM, LABEL, SETTING, HARMLESS, UNREAD = "claim", "label", "setting", "harmless", "unread"
PROSE, IGNORED = "prose", "ignored"
TYPED = "claim"  # the place of a claim given as FIGURE=VALUE
_LONGEST_NAME = 40
_FACT_NAMES = {
    "play": "strategy",
    "titled": "rules",
    "hint": "a mention of the bet",
    "bonus": "tie bonus",
    "tie.surrender": "surrender",
}
_CELL = re.compile(r", (?:([A-Z]+)|row )(\d+)$")


class _HasPlace(Protocol):
    @property
    def place(self) -> str: ...


_Placed = TypeVar("_Placed", bound=_HasPlace)


def fact_name(key: str) -> str:
    """What a reader would call a fact."""
    return _FACT_NAMES.get(key, key)


def in_words(facts: Facts) -> str:
    """Facts as a reader is shown them: "bet tie, decks 8"."""
    return ", ".join(
        f"{fact_name(key)} {' '.join(x) if isinstance(x, tuple) else x or 'left open'}"
        for key, x in facts.items()
        if key not in ("own", "backs", "whose", "is_rule")
    )


@dataclass(slots=True)
class Claim:
    """One claimed value, with all that its labels, titles and footnotes say of it."""

    place: str
    text: str
    facts: Facts
    table: str = ""  # claims with the same one share their conventions
    line: str = ""  # the place of its row, where that is a row of an outcome table
    label: str = ""  # that row's name
    mark: str | None = None  # the file's decimal mark
    unrounded: str = ""  # with any digits that a number format hid
    folder: Path = Path()  # where a rules file that it names is looked for


class Taken(NamedTuple):
    """How a cell or a paragraph was taken: as a claim, a label, a setting, harmless or unread."""

    place: str
    text: str
    how: str
    meaning: str = ""


class Unread(NamedTuple):
    """Something that may bear on the game, and was not understood. `name` is what --read takes."""

    place: str
    problem: str
    name: str

    @property
    def sentence(self) -> str:
        """The problem with its place, and the way out."""
        if self.place == TYPED:  # it is mended by typing it again
            return f"{self.place}: {self.problem}"
        name = (
            self.name
            if 0 < len(self.name) <= _LONGEST_NAME and "=" not in self.name
            else self.place
        )
        meaning = f"{_option(name, 'MEANING')} or " * (name != self.place and name[0].isalpha())
        return (
            f"{self.place}: {self.problem} To go on as it is, give "
            f"{meaning}{_option(name, 'ignore')}."
        )


def _option(name: str, meaning: str) -> str:
    quote = "'" if set(name) & set('"$`\\!') else '"'
    return f"--read {quote}{' '.join(name.split())}={meaning}{quote}"


@dataclass
class Submission:
    """All that was read, and how. `faults` are those that no option can waive."""

    claims: list[Claim] = field(default_factory=list)
    taken: dict[str, Taken] = field(default_factory=dict)
    unread: dict[Unread, None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    partial: set[str] = field(default_factory=set)  # tables with a row whose name is unread
    prose: dict[str, tuple[str, bool]] = field(default_factory=dict)  # and if it is of the game

    def take(
        self, place: str, text: str, how: str, meaning: str | Facts = "", if_new: bool = False
    ) -> None:
        """Record how something was taken. What is unread in any one way stays so."""
        before = self.taken.get(place)
        if before is None or not (if_new or before.how == UNREAD):
            self.taken[place] = Taken(
                place, text, how, meaning if isinstance(meaning, str) else in_words(meaning)
            )

    def pass_over(self, place: str, text: str, why: str, how: str = HARMLESS) -> None:
        """Record something that is no claim, and list it for a reader's eye."""
        self.take(place, text, how, why)
        self.notes.append(f"{place}: {why}: {quoted(text)}.")

    def refuse(self, place: str, text: str, problem: str, name: str | None = None) -> None:
        """Record something as unread."""
        self.unread[Unread(place, problem, text if name is None else name)] = None
        self.taken[place] = Taken(place, text, UNREAD, problem)

    def refuse_prose(self) -> None:
        """Let no prose that speaks of the game go unchecked."""
        for place, (text, is_of_the_game) in list(self.prose.items()):
            if is_of_the_game:
                del self.prose[place]
                self.refuse(
                    place, text, f"{quoted(text)} speaks of the game, and was not checked.", ""
                )

    def in_order(self, items: Iterable[_Placed]) -> list[_Placed]:
        """Things with a `place`, in the order in which they stand in the files."""
        grids: dict[str, int] = {}

        def position(place: str) -> tuple[int, int, int, str]:
            cell = _CELL.search(place)
            grid, column, row = (
                (place[: cell.start()], cell[1] or "", cell[2]) if cell else (place, "", "0")
            )
            return grids.setdefault(grid, len(grids)), int(row), len(column), column

        positions = {place: position(place) for place in self.taken}
        return sorted(items, key=lambda item: positions.get(item.place) or position(item.place))

    @contextmanager
    def refusing(self, place: str, text: str) -> Iterator[None]:
        """Record an input error raised inside as unread, and go on."""
        try:
            yield
        except InputError as error:
            self.refuse(place, text, " ".join(error.problems), name="")
