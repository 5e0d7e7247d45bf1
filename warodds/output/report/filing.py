"""What a report is made from, and how it names the games that it covers."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from textwrap import shorten
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.coverage import Approved, Wager, approved, wagers_of
from warodds.analysis.report_work import require_feasible
from warodds.engine.game import Analysis
from warodds.errors import listed, visible, word
from warodds.exact import plain, plain_rate
from warodds.files import Source
from warodds.game.shoe import write_decks
from warodds.output.cells import Cell
from warodds.output.document import Block, Paragraph, Table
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


class Filing(Record):
    """The inputs of a report. `arguments` are those of the command, if one made it."""

    game: Analysis
    verification: Verification | None
    numbers: Numbers
    confidence: Rational
    fields: Mapping[str, str]
    brief: bool = False
    arguments: tuple[str, ...] | None = None

    @property
    def title(self) -> str:
        """What the report is called."""
        return f"Math report: {self.game.rules.name}"

    @property
    def running_title(self) -> str:
        """What identifies it on every page: a field such as "Report number", and its title."""
        own = (f"{k}: {v}" for k, v in self.fields.items() if word(k).startswith("report"))
        return shorten(visible(". ".join([*own, self.title])), _LONGEST_RUNNING_TITLE)

    @cached_property
    def games(self) -> tuple[Approved, ...]:
        """The game under each paytable, with each approved shoe."""
        return tuple(approved(self.game))

    @cached_property
    def paytables(self) -> Mapping[str, Analysis]:
        """The game under each paytable, with its own shoe."""
        return FrozenDict({x.paytable: x.game for x in self.games if x.has_own_shoe})

    @cached_property
    def shoes(self) -> tuple[str, ...]:
        """Each shoe that is covered, in words."""
        return tuple(dict.fromkeys(str(each.game.shoe) for each in self.games))

    @cached_property
    def wagers(self) -> tuple[Wager, ...]:
        """Each distinct wager, and the bets combined if there are side stakes."""
        return tuple(wagers_of(self.games))

    @property
    def single_wagers(self) -> list[Wager]:
        """The same, without the bets combined."""
        return [x for x in self.wagers if not x.is_combined]

    @property
    def warnings(self) -> list[str]:
        """The warnings about every wager, each once."""
        return list(dict.fromkeys(words for wager in self.wagers for words in wager.game.warnings))

    @property
    def sources(self) -> list[Source]:
        """The files that were read."""
        checked = () if self.verification is None else self.verification.sources
        return list(dict.fromkeys(filter(None, (self.game.rules.source, *checked))))

    def require_feasible(self, is_json: bool = False) -> None:
        """Refuse at once a report that would take over a minute."""
        require_feasible(self.games, self.wagers, self.brief, is_json)

    def numbers_for(self, game: Analysis) -> Numbers:
        """How one paytable's numbers are written, since it may have a currency of its own."""
        return replace(self.numbers, currency=game.rules.currency)

    def names_of(self, games: Sequence[Approved]) -> list[str]:
        """The paytables of these games, for a label. Empty if they are all that there are."""
        names = [each.paytable or AS_WRITTEN for each in games]
        return [] if len(names) == len(self.paytables) else names

    def column_for(self, game: Approved) -> str:
        """The title of a paytable's column. Empty where the rules have no paytables."""
        if game.paytable:
            return f"paytable {game.paytable}"
        return AS_WRITTEN if len(self.paytables) > 1 else ""

    def under(self, games: Sequence[Approved], comma: str = "") -> str:
        """The paytables of these games, to end a phrase: " under paytables A and B"."""
        if not self.names_of(games):
            return f"{comma} under every paytable" if len(games) > 1 else ""
        own = [each.paytable for each in games if each.paytable]
        parts = [f"the rules {AS_WRITTEN}"] if len(own) < len(games) else []
        if own:
            parts.append(f"{'paytables' if own[1:] else 'paytable'} {listed(own)}")
        return f"{comma} under {' and '.join(parts)}"

    def named_for(self, games: Sequence[Approved], blocks: Sequence[Block]) -> list[Block]:
        """Blocks whose tables are named for their paytable and shoe, as in "B-8-decks-main"."""
        first = games[0]
        prefix = f"{first.paytable}-" if first.paytable and self.names_of(games) else ""
        if not first.has_own_shoe:
            prefix += f"{write_decks(first.game.rules.decks)}-decks-"
        return [replace(x, name=prefix + x.name) if isinstance(x, Table) else x for x in blocks]

    def wager_table(self, name: str, rows: Mapping[Wager, Mapping[str, str]]) -> Table:
        """A row for each wager, which names its paytables and its shoe where there are several."""
        has_paytables, has_shoes = len(self.paytables) > 1, len(self.shoes) > 1
        cells = [
            [
                wager.bet,
                ", ".join(self.names_of(wager.offered_in) or ["all"]) if has_paytables else "",
                str(wager.game.shoe) if has_shoes else "",
                *row.values(),
            ]
            for wager, row in rows.items()
        ]
        headers = ["wager", "paytables", "shoe", *next(iter(rows.values()))]
        align = "".join("r" if isinstance(cell, Cell) else "l" for cell in cells[0])
        return Table(headers, cells, align, keys=3, name=name).without_empty_columns()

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
            ("rules", source.path.name if source else game.rules.origin),
            *(("paytable", name) for name in game.rules.chosen_paytables),
            ("decks", None if game.rules.approved_decks else write_decks(game.rules.decks)),
            ("strategy", game.strategy),
            ("stake", game.stake and plain(game.stake)),
            *(("side", f"{bet}={plain(stake)}") for bet, stake in game.side_stakes.items()),
            ("digits", self.numbers.digits),
            ("confidence", plain_rate(self.confidence)),
            *(("field", f"{name}={text}") for name, text in self.fields.items()),
            ("format", {".md": "markdown"}.get(ending, ending[1:])),
        ]
        given = ((f"--{name}", str(value)) for name, value in options if value is not None)
        return visible(shlex.join(chain(["--brief"] if self.brief else [], *given)))
