"""What an audit is asked, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from sympy import Rational

from warodds.analysis.volatility import margin, z_score
from warodds.engine.game import Analysis
from warodds.files import Source
from warodds.values import Record, Result

CENT = Rational(1, 100)
MAX_LISTED = 10_000  # mispays, and rows of each other finding; the counts are always whole
MAX_PARTS = 2_000  # values of the label that --by names


@dataclass(frozen=True)
class Request:
    """How files are to be read and judged. None stands for what the user has not said."""

    game: Analysis
    readings: Mapping[str, str]  # by the lower-case text of a header, a cell or a setting
    columns: tuple[str, ...]
    unit: Rational | None
    confidence: Rational
    seats: int | None
    by: str | None
    running: bool

    def may_be_finding(self, test: "Test") -> bool:
        """Whether a test would be a finding if it were the only one."""
        return _is_below(test.chance, 1 - self.confidence)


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


class Holder(Record):
    """A dealer, player or table that has most of a pattern's hands."""

    role: str
    name: str
    count: int
    share_of_play: Rational  # of all the hands in the log


class Pattern(Record):
    """Mispays that are alike: an outcome that nets `paid` a unit staked, in place of `due`."""

    bet: str
    outcome: str
    due: Rational
    paid: Rational
    owed: Owed
    out_of: int  # the hands with that outcome; 0 if it is no outcome of a bet
    words: str
    setting: str | None  # the change of rules that would explain it, if it is no isolated slip
    first_date: str | None = None
    last_date: str | None = None
    holders: tuple[Holder, ...] = ()
    paytables: tuple[str, ...] = ()  # those that pay just so


class Doubt(Record):
    """What a file leaves open, and a test's chance under the reading that is kindest to it."""

    words: str
    chance: Decimal


class Count(Record):
    """How often something happened. `chance` is that of a fair game straying as far either way."""

    name: str
    event: str  # of several ranks, suits or outcomes, the one that strays most
    seen: int
    trials: int
    expected: Rational
    chance: Decimal
    is_exact: bool  # whether it is a sum of the true distribution, rounded, or an approximation
    doubt: Doubt | None = None
    part: str | None = None  # the value of --by that it is for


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
    doubt: Doubt | None = None
    part: str | None = None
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


Test = Return | Count


class Part(Record):
    """The exact findings for one value of --by."""

    value: str
    hands: int
    owed: Owed
    breaches: int  # rows


class Section(Record):
    """The findings in one currency, on a log whose files have the same columns or on all totals."""

    name: str
    kind: str  # "log" or "totals"
    currency: str
    rows: int  # that were read and checked
    hands: int
    returns: tuple[Return, ...] = ()
    counts: tuple[Count, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    mispays: tuple[Mispay, ...] = ()
    rounding: Owed | None = None
    unit: Rational = CENT  # to which amounts are rounded, if any differs from the rules
    voided: int = 0  # hands
    parts: tuple[Part, ...] = ()
    made: tuple[str, ...] = ()  # the exact checks
    not_made: dict[str, str] = field(default_factory=dict)  # each with its reason
    notes: tuple[str, ...] = ()
    breaches: tuple[Breach, ...] = ()

    @property
    def tests(self) -> tuple[Test, ...]:
        """Its statistical tests."""
        return *self.returns, *self.counts


@dataclass
class Notebook:
    """What the checks of a log, or of the totals, write down as they go."""

    problems: list[str]  # whatever is open, in any file
    has_unread_rows: bool = False
    made: list[str] = field(default_factory=list)
    not_made: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)

    def unread(self, problem: str) -> None:
        """Note rows that cannot be read. The others are then no fair sample."""
        self.problems.append(problem)
        self.has_unread_rows = True
        self.not_made["statistical tests"] = "some rows are unread, so the rest is no fair sample"

    def signed(self, section: Section) -> Section:
        """The section with all that has been written down."""
        made, notes = (tuple(dict.fromkeys(each)) for each in (self.made, self.notes))
        breaches = tuple(self.breaches)
        return replace(section, made=made, not_made=self.not_made, notes=notes, breaches=breaches)


class Query(Record):
    """The SELECT that shaped the files, and the rows that went in and came out."""

    text: str
    rows_in: dict[str, int]  # by table
    rows_out: int


class Audit(Record, Result, eq=False):
    """The findings on some files. They are provisional if there are any `problems`."""

    view = "audit"

    game: Analysis
    confidence: Rational
    unit: Rational  # as given, or else the finest of any section
    readings: dict[str, str]  # what words were said to mean
    sections: tuple[Section, ...]
    unsettled: tuple[str, ...]  # the problems that no test's level bears on
    inputs: tuple[Source, ...]
    query: Query | None
    by: str | None
    fields: dict[str, str]

    @cached_property
    def tests(self) -> tuple[Test, ...]:
        """Every statistical test that was made."""
        return tuple(test for each in self.sections for test in each.tests)

    @cached_property
    def level(self) -> Rational:
        """The chance below which one test is a finding: all share the false alarms equally."""
        return (1 - self.confidence) / max(len(self.tests), 1)

    def is_unlikely(self, test: Test) -> bool:
        """Whether a test is a finding under every reading. That is evidence, not proof."""
        kindest = max(test.chance, (test.doubt or test).chance)
        return _is_below(kindest, self.level)

    def is_open(self, test: Test) -> bool:
        """Whether a test is a finding under one reading of the file, and not under another."""
        return _is_below(test.chance, self.level) and not self.is_unlikely(test)

    @cached_property
    def _bands(self) -> dict[int, tuple[Rational, Rational]]:
        return {id(x): x.band(1 - self.level) for each in self.sections for x in each.returns}

    def band(self, test: Return) -> tuple[Rational, Rational]:
        """The approximate band of one of its tests, at its level."""
        return self._bands[id(test)]

    def shortfall(self, test: Return) -> Rational:
        """The smallest shortfall in RTP that would not have passed. It is approximate."""
        return test.theoretical - self.band(test)[0]

    @cached_property
    def problems(self) -> tuple[str, ...]:
        """A sentence for whatever is open, with what would settle it.

        Beside a finding that stands, an open test is none: no answer to it could change the result.
        """
        doubts = (
            f"{section.name}: a result is unlikely, but it rests on what the file does not say. "
            + test.doubt.words
            for section in self.sections
            for test in section.tests
            if test.doubt and self.is_open(test) and not self.findings
        )
        return tuple(dict.fromkeys((*self.unsettled, *doubts)))

    @property
    def hashed(self) -> list[Source]:
        """The files that were read to the end, and any rules file."""
        return [each for each in (*self.inputs, self.game.rules.source) if each and each.sha256]

    @cached_property
    def findings(self) -> tuple[Pattern | Breach | Test, ...]:
        """Mispays by pattern and other breaches, then the results that are unlikely."""
        patterns = (pattern for each in self.sections for pattern in each.patterns)
        breaches = (breach for each in self.sections for breach in each.breaches)
        return *patterns, *breaches, *filter(self.is_unlikely, self.tests)

    @property
    def status(self) -> str:
        """PASS, FAIL, or INCOMPLETE if anything is open."""
        return "INCOMPLETE" if self.problems else "FAIL" if self.findings else "PASS"

    @property
    def passed(self) -> bool:
        """Whether nothing is open and nothing was found. Each section names the checks not made."""
        return self.status == "PASS"

    def __bool__(self) -> bool:
        return self.passed


def _is_below(chance: Decimal, level: Rational) -> bool:
    return bool(chance < Decimal(level.p) / level.q)
