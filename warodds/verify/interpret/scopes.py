"""How far a title, a setting or a footnote reaches. The nearest wins."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from warodds.verify.claims import Facts

SHEET, TABLE, SUBTABLE = 0, 8, 9  # headings have the levels from 1 to 6
# These say what one table is about. Other facts are about the game, and may outlast it.
_OF_A_TABLE = ("bet", "figure", "event", "unit", "status", "odds", "given", "hint", "backs")
_OF_A_GAME = {"decks", "play", "bonus", "paytable"}
_FAMILIES = {"titled": "bonus", "rules": "bonus", "paytable": "odds"}


@dataclass(eq=False)
class Setting:
    """Facts from a label, a title or a remark, and what became of each."""

    place: str
    text: str
    facts: Facts
    is_title: bool = False
    is_general: bool = False  # it speaks of the whole submission
    hidden: bool = False
    mark: str = ""
    level: int = TABLE
    is_followed: bool = False
    is_spent: bool = False  # a document's table has followed it, and may be all that it was for
    used: set[str] = field(default_factory=set)
    overruled: set[str] = field(default_factory=set)

    def without(self, *keys: str) -> "Setting":
        """The same, less some facts. It shares this one's record of use."""
        return replace(self, facts={key: x for key, x in self.facts.items() if key not in keys})

    def of_the_game(self) -> "Setting":
        """The part that outlasts a table."""
        return self.without(*_OF_A_TABLE)


@dataclass(eq=False)
class Reach:
    """What governs some claims. Footnotes are added as they are met, after the claims."""

    above: tuple[Setting, ...]
    notes: list[Setting]

    @cached_property
    def figure(self) -> str | None:
        """The figure that the nearest title names."""
        return next((s.facts["figure"] for s in self.above if s.facts.get("figure")), None)


class Scope:
    """The titles and settings that are in force at a point in a file."""

    def __init__(self) -> None:
        self.stack: list[Setting] = []
        self.carried: list[Setting] = []  # from earlier sections, the first said first
        self.general: list[Setting] = []  # that no claim followed, so they hold for the file
        self.marked: list[Setting] = []
        self.every: list[Setting] = []
        self.notes: list[Setting] | None = None  # of the last table in this section
        self._reach: Reach | None = None

    def reach(self) -> Reach:
        """What governs a claim that stands here."""
        if self._reach is None:
            for setting in self.stack:
                setting.is_followed = True
            self.notes = [] if self.notes is None else self.notes
            self._reach = Reach(self._in_force(), self.notes)
        return self._reach

    def reach_of_prose(self) -> Reach:
        """The same for a sentence, to which a table's setting is no nearer than the file's."""
        reach, nearest, doubted = self.reach(), dict[str, Setting](), Facts()
        for setting in reach.above:
            for key in setting.facts.keys() & _OF_A_GAME:
                first = nearest.setdefault(key, setting)
                if first.is_spent and first.facts[key] != setting.facts[key]:
                    doubted[key] = None
        return Reach((Setting("", "", doubted), *reach.above), reach.notes) if doubted else reach

    def end_grid(self, place: str, caption: str) -> None:
        """End a document's table, and with it its caption and the titles inside it."""
        if ", table " in place:
            self._end(
                lambda s: (
                    s.is_followed
                    and (
                        s.text == caption or (s.is_title and f"{s.place},".startswith(f"{place},"))
                    )
                )
            )
            for setting in self.stack:
                setting.is_spent = setting.is_followed and setting.level >= TABLE

    def peek(self) -> Reach:
        """What is in force here, for a setting that is checked but is no table's figure."""
        return Reach(self._in_force(), [])

    def _in_force(self) -> tuple[Setting, ...]:
        return tuple(s for s in (*reversed(self.stack), *self.carried) if s.facts)

    def restore(self, stack: list[Setting]) -> None:
        """Go back to what was in force, to read a table that stands beside the last."""
        self._end(lambda setting: setting not in stack)
        self.stack, self.notes = list(stack), None

    def add_general(self, setting: Setting) -> None:
        """Let a page's header or footer hold wherever nothing nearer does."""
        self.general.append(setting)
        self.every.append(setting)

    def start_table(self) -> None:
        """Begin a table, which has footnotes of its own and none of the last one's sections."""
        self._end(lambda setting: setting.level == SUBTABLE)
        self.notes = None

    def add(self, settings: list[Setting], level: int) -> None:
        """Put a run of titles and settings in force, and end the titles that they replace."""
        if level < TABLE:
            self.close(level)
        elif any(setting.is_title for setting in settings):
            self._end(lambda setting: setting.level > level)
            titles = [s for s in self.stack if s.level == level and s.is_title and s.is_followed]
            said = {family for setting in settings for family in _families(setting)}
            first = next((n for n, title in enumerate(titles) if said & set(_families(title))), -1)
            self._end(lambda setting: setting in titles[first:])
        for setting in settings:
            setting.level = level
        # Of lines that say nothing, only a title matters: it is what the next one replaces.
        self.stack += [s for s in settings if s.facts or s.is_title]
        self.every += settings
        self._reach = None

    def add_note(self, setting: Setting, is_last: bool = False) -> None:
        """Attach a footnote to the table above it, or else to what follows."""
        if is_last and not setting.mark:
            self.general.append(setting.of_the_game())
        if setting.mark:
            self.marked.append(setting)
        if self.notes is None:
            self.add([setting], TABLE)
        else:
            self.notes.append(setting)
            self.every.append(setting)

    def close(self, level: int) -> None:
        """End every section at this level or below it."""
        for setting in self.stack:
            if setting.level >= level and not setting.is_followed:
                if self.notes is not None and setting.level >= TABLE:
                    # With nothing below it, "Tie bet pays 10 to 1" is a remark and no title.
                    is_remark = " pays " in setting.text.lower() and "(" not in setting.text
                    self.notes.append(setting.without("bet") if is_remark else setting)
                if setting.level >= TABLE or setting.is_general:
                    self.general.append(setting.of_the_game())
        self._end(lambda setting: setting.level >= level)
        self.notes = None

    def _end(self, has_ended: Callable[[Setting], bool]) -> None:
        for setting in filter(has_ended, self.stack):
            if setting.is_followed and setting.is_general and setting.facts:
                self.carried.append(setting.of_the_game())
        self.stack = [setting for setting in self.stack if not has_ended(setting)]
        self._reach = None


def _families(setting: Setting) -> Iterator[str]:
    return (_FAMILIES.get(key, key.split()[0]) for key in setting.facts if key != "figure")
