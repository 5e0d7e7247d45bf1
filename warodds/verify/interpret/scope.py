"""The titles that are in force at a point in a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from warodds.verify.facts import NO_FACTS, Facts, bears_on, over
from warodds.verify.submission import Rival, Text

SHEET, LINES = 0, 99  # the levels of a sheet's name, and of a section inside any heading's


@dataclass(eq=False)
class Title:
    """A sheet's name, a heading, a caption, or a line that states facts and has no value."""

    text: Text
    facts: Facts
    rivals: tuple[Rival, ...] = ()  # from a footnote of its own that is open
    is_followed: bool = False  # by any row or sentence
    is_a_line: bool = False  # and not a heading, whose end is plain
    may_have_ended: bool = False
    may_be_a_rule: bool = False
    is_sentence: bool = False  # so it says what the game is, and not what some figures are for
    replaced: Facts = NO_FACTS  # what was in force before it
    governed: set[Facts] = field(default_factory=set)  # the facts of each value under it
    nearer: set[Facts] = field(default_factory=set)  # those that their own labels give

    def overruled(self) -> Facts:
        """What it states that no value under it takes. Naming a figure binds nothing."""
        return self._without({x for facts in self.governed for x in facts.stated.items()})

    def idle(self) -> Facts:
        """What it states that no value under it depends on."""
        pairs = ((x, facts) for facts in self.governed for x in facts.stated.items())
        taken = {x for x, facts in pairs if bears_on(x[0], facts)}
        if self.is_sentence:
            taken = {(name, value) for name, value in taken if name not in ("decks", "bonus")}
        # Above a comparison of several shoes, it says which is the game's own.
        for name in self.facts.stated:
            own = {getattr(facts, name) for facts in self.nearer}
            if len(own) > 1 and None not in own:
                taken -= {(name, value) for value in own}
        return self._without(taken)

    def _without(self, taken: set[tuple[str, object]]) -> Facts:
        left = {name: x for name, x in self.facts.stated.items() if (name, x) not in taken}
        return NO_FACTS._replace(**left)._replace(figure=None, extreme=None, reach=None)


class InForce(NamedTuple):
    """What the titles above a value say. `doubtful` ones may or may not still hold."""

    facts: Facts = NO_FACTS
    titles: tuple[Title, ...] = ()
    doubtful: tuple[Title, ...] = ()
    unsure: tuple[Title, ...] = ()  # they are applied, but no figure fails only because of one


@dataclass
class _Section:
    level: int
    firm: dict[str, Title] = field(default_factory=dict)  # the latest title for each kind of fact
    doubtful: dict[str, Title] = field(default_factory=dict)


class Scope:
    """A title holds for what follows it, to the end of its section."""

    def __init__(self) -> None:
        self._sections = [_Section(SHEET - 1)]
        self._in_force: InForce | None = None

    def start_section(self, level: int) -> None:
        """End the sections of this level or lower, and start one."""
        self._sections = [*(x for x in self._sections if x.level < level), _Section(level)]
        self._in_force = None

    @contextmanager
    def within(self) -> Iterator[None]:
        """A section for one table. A title that its rows took may or may not last beyond it."""
        outer = self._sections
        self._sections = [*outer, _Section(LINES, doubtful=dict(outer[-1].doubtful))]
        self._in_force = None
        yield
        inner, self._sections, self._in_force = self._sections[-1], outer, None
        for title in dict.fromkeys([*inner.doubtful.values(), *inner.firm.values()]):
            if title.is_followed or title not in inner.firm.values():
                self.doubt(title)
            else:
                self.add(title)

    def add(self, title: Title) -> None:
        """Put a title in force. If it replaces part of an earlier one, the rest is in doubt."""
        section, stated = self._sections[-1], title.facts.stated
        for old in {section.firm[name] for name in stated if name in section.firm}:
            if old.is_followed:
                section.firm = {name: x for name, x in section.firm.items() if x is not old}
                self.doubt(old)
        section.firm |= dict.fromkeys(stated, title)
        self._in_force = None

    def doubt(self, title: Title) -> None:
        """Note facts that a reader might carry on to what follows, or might not."""
        self._sections[-1].doubtful |= dict.fromkeys(title.facts.stated, title)
        self._in_force = None

    def pass_a_line(self) -> None:
        """A line after some values may start a new part, and so end the lines that were titles."""
        for title in self.titles():
            title.may_have_ended |= title.is_followed and title.is_a_line
        self._in_force = None

    def titles(self) -> tuple[Title, ...]:
        """Those in force, the outermost first."""
        return tuple(dict.fromkeys(x for each in self._sections for x in each.firm.values()))

    def facts(self) -> Facts:
        """What the titles say here."""
        layers = [
            NO_FACTS._replace(**{name: getattr(x.facts, name) for name, x in each.firm.items()})
            for each in reversed(self._sections)
        ]
        return reduce(over, layers)

    def in_force(self) -> InForce:
        """The titles for a value that stands here."""
        if self._in_force is None:
            titles = self.titles()
            doubtful = tuple(dict.fromkeys(self._sections[-1].doubtful.values()))
            unsure = tuple(x for x in titles if x.may_have_ended or x.may_be_a_rule)
            self._in_force = InForce(self.facts(), titles, doubtful, unsure)
            for title in titles:
                title.is_followed = True
        return self._in_force
