"""What an audit is asked, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from sympy import Rational

from warodds.analysis.volatility import margin, z_score
from warodds.engine.game import Analysis
from warodds.files import Source
from warodds.values import Record, Result

MAX_LISTED = 10_000  # mispays, and rows of each other finding; the counts are always whole


@dataclass(frozen=True)
class Request:
    """How files are to be read and judged."""

    game: Analysis
    readings: Mapping[str, str]  # by the lower-case text of a header or a cell
    columns: tuple[str, ...]
    unit: Rational
    seats: int
    running: bool


class Breach(Record):
    """Rows that break a rule in one way. `places` are the first of them."""

    check: str
    words: str
    count: int
    places: tuple[str, ...]


class Mispay(Record):
    """A row whose `column` holds another amount than the rules give."""

    place: str
    round: str
    bet: str
    outcome: str
    column: str
    expected: Rational
    paid: Rational
    count: int  # the hands that the row stands for


class Owed(Record):
    """Money owed each way, over so many hands."""

    count: int
    to_players: Rational
    to_house: Rational


class Pattern(Record):
    """Mispays that are alike: an outcome that nets `paid` a unit staked, in place of `due`."""

    bet: str
    outcome: str
    due: Rational
    paid: Rational
    owed: Owed
    out_of: int  # the hands with that outcome
    words: str
    setting: str | None  # the change of rules that would explain it, if it is no isolated slip


class Count(Record):
    """How often something happened. `chance` is that of a fair game straying as far either way."""

    name: str
    event: str  # of several ranks, suits or outcomes, the one that strays most
    seen: int
    trials: int
    expected: Rational
    chance: Decimal
    is_exact: bool  # whether it is a sum of the true distribution, rounded, or an approximation


class Return(Record):
    """An actual RTP beside the theoretical, both per amount wagered."""

    name: str
    bet: str
    count: int
    wagered: Rational
    net: Rational
    theoretical: Rational
    variance: Rational  # of the actual RTP
    lean: Rational  # its third moment over its variance
    chance: Decimal
    is_exact: bool
    if_surrendered: "Return | None" = None  # a low total, set against giving up every tie
    surrender_share: Rational | None = None  # of ties given up that would give just this RTP
    running: tuple[tuple[int, Rational, Rational], ...] = ()  # bets, RTP and variance, to draw

    @property
    def actual(self) -> Rational:
        """What came back, over what was wagered."""
        return 1 + self.net / self.wagered

    def band(self, confidence: Rational) -> tuple[Rational, Rational]:
        """An approximate band: the normal one, stretched on the side of the longer tail."""
        half = margin(self.variance, confidence)
        stretch = self.lean * max(z_score(confidence) ** 2 - 1, 0) / 6
        low = self.theoretical - half + min(stretch, 0)
        return max(low, min(self.actual, Rational(0))), self.theoretical + half + max(stretch, 0)


class Section(Record):
    """The findings on one log, which may span files with the same columns, or on all totals."""

    name: str
    kind: str  # "log" or "totals"
    rows: int  # that were read and checked
    hands: int
    made: tuple[str, ...]  # the exact checks
    not_made: dict[str, str]  # each with its reason
    notes: tuple[str, ...]
    breaches: tuple[Breach, ...]
    returns: tuple[Return, ...]
    counts: tuple[Count, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    mispays: tuple[Mispay, ...] = ()
    rounding: Owed | None = None
    currency: str = "$"  # the file's own, where the rules name none

    @property
    def tests(self) -> tuple[Return | Count, ...]:
        """Its statistical tests."""
        return *self.returns, *self.counts


@dataclass
class Notebook:
    """What the checks of a section write down as they go."""

    problems: list[str]
    made: list[str] = field(default_factory=list)
    not_made: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)

    def section(self, name: str, kind: str, rows: int, hands: int, **found: object) -> Section:
        """The finished section."""
        notes = list(dict.fromkeys(self.notes))
        own = self.made, self.not_made, notes, self.breaches
        return Section(name, kind, rows, hands, *own, **found)  # type: ignore[arg-type]


class Audit(Record, Result, eq=False):
    """The findings on some files. `problems` has a sentence for whatever could not be read."""

    view = "audit"

    game: Analysis
    confidence: Rational
    unit: Rational
    readings: dict[str, str]  # what words were said to mean
    sections: tuple[Section, ...]
    problems: tuple[str, ...]
    inputs: tuple[Source, ...]

    @cached_property
    def tests(self) -> tuple[Return | Count, ...]:
        """Every statistical test that was made."""
        return tuple(test for each in self.sections for test in each.tests)

    @cached_property
    def level(self) -> Rational:
        """The chance below which one test is a finding: all share the false alarms equally."""
        return (1 - self.confidence) / max(len(self.tests), 1)

    def is_unlikely(self, test: Return | Count) -> bool:
        """Whether a test is a finding. That is evidence, not proof."""
        return bool(test.chance < Decimal(self.level.p) / self.level.q)

    def surrender_explains(self, test: Return) -> bool:
        """Whether a low total is no longer too low once every tie is given up."""
        other = test.if_surrendered
        return bool(other and (other.actual >= other.theoretical or not self.is_unlikely(other)))

    @property
    def hashed(self) -> list[Source]:
        """The files that were read to the end, and any rules file."""
        return [each for each in (*self.inputs, self.game.rules.source) if each and each.sha256]

    @property
    def findings(self) -> tuple[Pattern | Breach | Return | Count, ...]:
        """Mispays by pattern and other breaches, then the results that are unlikely."""
        patterns = (pattern for each in self.sections for pattern in each.patterns)
        breaches = (breach for each in self.sections for breach in each.breaches)
        return *patterns, *breaches, *filter(self.is_unlikely, self.tests)

    @property
    def passed(self) -> bool:
        """Whether all was read and nothing was found. Each section names the checks not made."""
        return not (self.problems or self.findings)

    def __bool__(self) -> bool:
        return self.passed
