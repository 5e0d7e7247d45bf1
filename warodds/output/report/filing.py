"""What a report is made from, and the parts that it is made of."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from textwrap import shorten
from typing import NamedTuple

from sympy import Rational

from warodds.engine.game import Analysis, analyse
from warodds.errors import listed, located, quoted, visible
from warodds.exact import plain, plain_rate
from warodds.files import Source
from warodds.game.shoe import write_decks
from warodds.game.varying import every_paytable
from warodds.output.document import Block, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.values import FrozenDict, Record
from warodds.verify.verification import Verification

AS_WRITTEN = "as written"
_LONGEST_RUNNING_TITLE = 110


@dataclass(frozen=True)
class Notice(Paragraph):
    """A paragraph that must not be missed."""

    is_adverse: bool = True


@dataclass(frozen=True)
class Listing(Paragraph):
    """Text whose lines and spaces are kept."""


class Section(NamedTuple):
    """A titled part of the report."""

    title: str
    blocks: list[Block]


class Part(NamedTuple):
    """What is said under one heading. A wager's part has its `bet` and its `game`."""

    title: str
    blocks: list[Block]
    bet: str = ""
    game: Analysis | None = None


class Filing(Record):
    """The inputs of a report. `arguments` are those of the command, if one made it."""

    game: Analysis
    verification: Verification | None
    numbers: Numbers
    confidence: Rational
    fields: Mapping[str, str]
    arguments: tuple[str, ...] | None = None

    @property
    def title(self) -> str:
        """What the report is called."""
        return f"Math report: {self.game.rules.name}"

    @property
    def running_title(self) -> str:
        """What identifies it on every page: a field such as "Report number", and its title."""
        own = (f"{k}: {v}" for k, v in self.fields.items() if k.lower().startswith("report"))
        return shorten(visible(". ".join([*own, self.title])), _LONGEST_RUNNING_TITLE)

    @cached_property
    def paytables(self) -> dict[str, Analysis]:
        """The game under each paytable; under "" as written, unless a paytable is the same."""
        game, games = self.game, {}
        for name, rules in every_paytable(game.rules).items():
            with located(f"paytable {quoted(name)}"):
                own = analyse(
                    rules, strategy=game.strategy, stake=game.stake, side_stakes=game.side_stakes
                )
            games[name] = replace(own, fixed_play=game.fixed_play) if name else game
        return FrozenDict(games)

    @property
    def has_paytables(self) -> bool:
        """Whether a figure must say which paytable it is for."""
        return bool(self.game.rules.paytables)

    def numbers_for(self, game: Analysis) -> Numbers:
        """How one paytable's numbers are written, since it may have a currency of its own."""
        return replace(self.numbers, currency=game.rules.currency)

    @property
    def warnings(self) -> list[str]:
        """The warnings of every paytable, each once."""
        games = self.paytables.values()
        return list(dict.fromkeys(words for game in games for words in game.warnings))

    @property
    def sources(self) -> list[Source]:
        """The files that were read."""
        checked = () if self.verification is None else self.verification.sources
        return list(dict.fromkeys(filter(None, (self.game.rules.source, *checked))))

    def command(self, ending: str) -> str | None:
        """The command that makes the same report from a folder of its inputs, if one can."""
        files = {(source.path.name, source.sha256) for source in self.sources}
        if self.arguments is None or len(dict(files)) < len(files):
            return None
        line = shlex.join(["warodds", "report", *self.arguments, "--output", f"report{ending}"])
        return line if visible(line) == line else None

    def options(self, ending: str) -> str:
        """Those that can be told from the report itself, for when there is no command."""
        game, source = self.game, self.game.rules.source
        options = [
            ("rules", source.path.name if source else game.rules.label.split(", ")[0]),
            ("decks", write_decks(game.rules.decks)),
            ("strategy", game.strategy),
            ("stake", game.stake and plain(game.stake)),
            ("digits", self.numbers.digits),
            ("confidence", plain_rate(self.confidence)),
            *(("field", f"{name}={text}") for name, text in self.fields.items()),
            ("format", {".md": "markdown"}.get(ending, ending[1:])),
        ]
        given = ((f"--{name}", str(value)) for name, value in options if value is not None)
        return visible(shlex.join(chain(*given)))

    def shared(self, parts_of: Callable[[Analysis, Numbers], Iterable[Part]]) -> list[Part]:
        """The parts of every paytable. One that several share stands once, and names them all."""
        found: dict[str, tuple[int, Part, list[str]]] = {}
        for name, game in self.paytables.items():
            for place, part in enumerate(parts_of(game, self.numbers_for(game))):
                found.setdefault(repr((part.title, part.blocks)), (place, part, []))[2].append(name)
        return [
            self._under(part, names)
            for _, part, names in sorted(found.values(), key=lambda each: each[0])
        ]

    def _under(self, part: Part, names: list[str]) -> Part:
        """A part whose title, and the names of whose tables, say which paytable it is for."""
        prefix = f"{names[0]}-" if names[0] and len(names) < len(self.paytables) else ""
        blocks = [
            replace(x, name=prefix + x.name) if isinstance(x, Table) else x for x in part.blocks
        ]
        scope = f"; {self.in_words(names)}" * self.has_paytables
        return part._replace(title=part.title + scope, blocks=blocks)

    def headed(self, parts_of: Callable[[Analysis, Numbers], Iterable[Part]]) -> list[Block]:
        """The same, each under its heading."""
        parts = self.shared(parts_of)
        return [block for part in parts for block in (Heading(part.title, 2), *part.blocks)]

    def in_words(self, names: list[str]) -> str:
        """Some of the paytables, in a sentence."""
        if len(names) == len(self.paytables) > 1:
            return "every paytable"
        own = [f'"{name}"' for name in names if name]
        named = [f"paytable{'s' * (len(own) > 1)} {listed(own)}"] * bool(own)
        return ", and ".join([f"the rules {AS_WRITTEN}"] * ("" in names) + named)
