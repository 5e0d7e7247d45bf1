"""A table's values, each with the facts of its row and its column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from itertools import pairwise

from warodds.errors import InputError
from warodds.game.rules import MAIN
from warodds.verify.facts import (
    COMBINATIONS,
    FREE_OF_PAYS,
    NO_FACTS,
    OUTCOME_COLUMNS,
    PAYOUT,
    PROBABILITY,
    Event,
    Facts,
    Happening,
    over,
    together,
)
from warodds.verify.interpret.columns import Columns, Header
from warodds.verify.interpret.language import ASIDE_ROLES, SETTING_ROLES, Phrase
from warodds.verify.interpret.reader import Reader
from warodds.verify.interpret.scope import InForce, Title
from warodds.verify.submission import (
    Claim,
    Item,
    Line,
    Rival,
    Subject,
    Text,
    Use,
    row_text,
    table_text,
)

_DITTOS = {'"', "\u3003", "\u201d", "ditto", "Ditto"}


@dataclass(eq=False)
class Row:
    """A row under the titles in force where it stands, and what its labels come to."""

    line: Line
    in_force: InForce
    is_apart: bool  # from the headers, which then may not be for it
    labels: list[Text] = field(default_factory=list)
    doubtful: list[Title] = field(default_factory=list)
    waits_for: Item | None = None
    is_ignored: bool = False
    claims: list[tuple[Claim, Phrase]] = field(default_factory=list)

    @property
    def text(self) -> str:
        """All of it on one line."""
        return row_text(list(self.line.values()))


def read_valueless(reader: Reader, cells: Header) -> Item | None:
    """Read a row that has no value and heads none. It may say nothing about the game."""
    said = {text: phrase for text, phrase in cells.values() if not reader.is_ignored(text)}
    problem = next((phrase.problem for phrase in said.values() if phrase.problem), "")
    if not (problem or any(x.facts.stated or x.values or text.marks for text, x in said.items())):
        return None
    whole = row_text([text for text, _ in cells.values()])
    for text in said:
        item = text.open(Subject.ROW, problem or "It has no figure to check.", whole)
    return item


class Table:
    """Rows of headers, and the rows under them."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.headers: list[Header] = []
        self.columns = Columns(reader, ())
        self.rows: list[Row] = []
        self.doubtful: dict[Facts, Title] = {}  # settings among its rows, maybe for them all
        self._open_rows: list[Item] = []
        self._last_bet = "", ""  # that a label named, and that label
        self._after_main: set[Facts] = set()  # of values with no bet, after one for the main bet

    def add_header(self, header: Header) -> None:
        """Add a row of headers. An unmerged one above it must be known, or it stands alone."""
        upper = self.headers[-1].values() if self.headers and not self.rows else ()
        if any(x.problem for _, x in upper) and not any(text.is_copy for text, _ in upper):
            read_valueless(self.reader, self.headers.pop())
        self.headers.append(header)
        self.columns = Columns(self.reader, self.headers)

    def add_row(self, line: Line, is_after_gap: bool) -> None:
        """Add a row, under the titles that are now in force."""
        follows_gap = bool(self.rows) and (is_after_gap or self.rows[-1].is_apart)
        is_apart = follows_gap and not self.columns.fit(line)
        self.rows.append(Row(line, self.reader.scope.in_force(), is_apart))

    def read(self) -> None:
        """Add its claims, and open whatever is not known."""
        if not self.rows:
            for header in self.headers:
                read_valueless(self.reader, header)
            return
        lines = [row.line for row in self.rows]
        self.reader.submission.tables.append(self._lines)
        self._fill_ditto_marks()
        titles, above = tuple(self.columns.read(lines)), Line()
        for row in self.rows:
            self._read_row(row, {} if row.is_apart else above)
            start = self._start_of(row)
            above = {at: x for at, x in above.items() if at < start}
            above |= {at: x for at, x in row.line.items() if at >= start}
        distinct_pays = {(x.facts.bet, x.value) for row in self.rows for x in _pays_in(row)}
        captions = self._captions()
        pays = Counter(bet for bet, _ in distinct_pays)
        corner = over(_facts_of(titles), _facts_of(captions))
        for row in self.rows:
            facts, outer, doubtful, unsure = row.in_force
            facts = over(corner, facts)
            if pays:
                self._apply_pay(row, facts, pays)
            doubtful = (*doubtful, *row.doubtful, *self.doubtful.values())
            in_force = InForce(facts, (*outer, *captions, *titles), doubtful, unsure)
            for claim, phrase in row.claims:
                claim.open_rows = self._open_rows
                self._carry_bet(claim, facts)
                self.reader.claim(claim, phrase, in_force)

    @cached_property
    def _lines(self) -> list[Line]:
        heads = [{at: text for at, (text, _) in header.items()} for header in self.headers]
        return [*heads, *(row.line for row in self.rows)]

    @cached_property
    def shown(self) -> str:
        """All of it on one line."""
        return table_text(self._lines)

    def _captions(self) -> list[Title]:
        """What a reviewer says that the whole table means is its title."""
        reader = self.reader
        if not (reader.declared.meanings and self.shown in reader.declared.meanings):
            return []
        caption = Text(next(iter(self._lines[0].values())).place, self.shown)
        return [reader.title(caption, reader.phrase(caption).as_label().facts, is_in_force=False)]

    def _carry_bet(self, claim: Claim, in_force: Facts) -> None:
        """After "Tie bet RTP", a bare "House edge" may be the tie bet's too."""
        if claim.facts.bet:
            label = next((x for x in claim.context if x.facts and x.facts.bet), claim.text)
            self._last_bet = claim.facts.bet, label.shown
            return
        (bet, source), facts = self._last_bet, over(claim.facts, in_force)
        if bet == MAIN:
            self._after_main.add(facts)
        elif facts in self._after_main:  # the lines about the main bet are repeated for another
            claim.rivals += (Rival(facts._replace(bet=bet), source),)
        elif bet:
            claim.fallbacks[source] = facts._replace(bet=bet)

    def _fill_ditto_marks(self) -> None:
        for upper, lower in pairwise(row.line for row in self.rows):
            for at, text in lower.items():
                is_ditto = (
                    text.words in _DITTOS and at in upper and not (text.doubt or upper[at].marks)
                )
                if is_ditto and not self.columns.phrase(at, upper[at]).values:
                    text.words, text.doubt = upper[at].words, upper[at].doubt

    def _read_row(self, row: Row, above: Line) -> None:
        columns, first, phrase = self.columns, min(row.line), self.reader.phrase
        said = {at: phrase(text, columns[at].role) for at, text in row.line.items()}
        if said[first].values and not columns[first].facts.figure and len(said) > 1:
            said[first] = said[first].as_label()
        values = [at for at, x in said.items() if x.values and columns[at].role not in ASIDE_ROLES]
        if not values:
            kept = {at: (x, said[at]) for at, x in row.line.items() if not self._is_dropped(at, x)}
            self._open_rows += filter(None, [read_valueless(self.reader, kept)])
            return
        for at, text in row.line.items():
            if at not in values:
                self._read_label(row, at, text, said[at], is_left=at < values[0])
        for at in range(self._start_of(row)):
            if at in above:
                self._carry_down(row, at, above[at])
        if values[1:] and (unheaded := [at for at in values if not columns[at].headers]):
            problem = "It has several values, and no header tells them apart."
            item = row.line[unheaded[-1]].open(Subject.ROW, problem, row.text)
            row.waits_for = row.waits_for or item
        if len(said) > 1 and said[values[0]].facts.figure and not self.headers:
            problem = "Its cells may be separate texts that stand side by side."
            row.waits_for = row.line[values[0]].open(Subject.ROW, problem, row.text)
        if values[1:] and first in values:  # a number under an open header may be a label
            row.waits_for = row.waits_for or columns[first].waits_for
        self._open_rows += filter(None, [row.waits_for])
        for at in values:
            self._read_value(row, at, said[at], values)

    def _is_dropped(self, at: int, text: Text) -> bool:
        if self.columns[at].is_ignored:
            text.use = Use.IGNORED
        return self.columns[at].is_ignored or self.reader.is_ignored(text)

    def _start_of(self, row: Row) -> int:
        """The column where a row starts. A line such as "Total" in the column of bets is no bet."""
        at = min(row.line)
        facts, wanted = row.line[at].facts, SETTING_ROLES.get(self.columns[at].role)
        return at + 1 if facts and wanted and getattr(facts, wanted) is None else at

    def _carry_down(self, row: Row, at: int, text: Text) -> None:
        """A row that starts with blanks is for the bet or figure above it, and maybe the rest."""
        if text.is_value or (self.columns[at].is_ignored and not text.item):
            return
        if text.use is Use.IGNORED:
            row.is_ignored = True
        elif text.item:
            row.waits_for = row.waits_for or text.item
        elif text.facts and (text.facts.bet or text.facts.figure) and at not in row.line:
            row.labels.append(text)
        elif text.facts:
            row.doubtful.append(Title(text, text.facts))

    def _read_label(self, row: Row, at: int, text: Text, phrase: Phrase, is_left: bool) -> None:
        column = self.columns[at]
        is_astray = column.has_values and at != min(row.line)
        names_row = (is_left or column.role) and column.role not in ASIDE_ROLES and not is_astray
        if column.is_ignored and phrase.facts.stated and not self.reader.is_ignored(text):
            problem = "Its column is ignored, but it may say what its row is for."
            row.waits_for = row.waits_for or text.open(Subject.LABEL, problem)
        elif self._is_dropped(at, text):
            row.is_ignored |= bool(names_row) and not column.is_ignored
        elif not (phrase.problem or phrase.values or is_astray):
            text.use, text.facts = Use.LABEL, phrase.facts
            row.labels.append(text)
        elif phrase.problem and names_row:
            item = text.open(Subject.LABEL, phrase.problem)
            row.waits_for = row.waits_for or item
        else:
            text.open(Subject.ROW, phrase.problem or "It is not a value that is checked.", row.text)

    def _read_value(self, row: Row, at: int, phrase: Phrase, values: list[int]) -> None:
        column, text = self.columns[at], row.line[at]
        text.is_value = True
        if row.is_ignored or self._is_dropped(at, text):
            text.use = Use.IGNORED
            return
        if item := row.waits_for or column.waits_for:
            text.wait_for(item)
            return
        labels, heads = (*row.labels, *column.headers), column.facts
        context = (*row.line.values(), *column.headers)
        claim = Claim(text, phrase.values[0], NO_FACTS, context, row=row, table=self)
        try:
            if phrase.facts.event and heads.figure:
                raise InputError("Its words may name an outcome, or give the sign of its number.")
            own = together(_facts_of(row.labels), phrase.facts)
            if own.figure and row.is_apart:
                row.doubtful += [Title(x, x.facts) for x in column.headers if x.facts]
                heads = NO_FACTS
            elif own.figure and heads.figure in OUTCOME_COLUMNS:
                if not all(self.columns[x].facts.figure for x in values):
                    own = own._replace(figure=None)  # the row's figure is for its other value
                elif len(values) == 1 or not own.event:
                    heads = heads._replace(figure=None, unit=None)  # a line under an outcome table
            claim.facts = facts = together(own, heads)
            if own.play and facts.figure == PAYOUT and not facts.event:
                raise InputError("It is not clear which outcome this pay is for.")
        except InputError as error:
            claim.refuse(str(error))
            return
        for label in labels:
            if label.facts and label.facts.figure:
                claim.named_by = label
            if label.facts and label.facts.event:
                is_row = not label.facts.figure or facts.event == Event(Happening.TOTAL)
                claim.row_name = label.shown if is_row else ""
        claim.rivals = self.reader.open_notes((*labels, text))
        row.claims.append((claim, phrase))

    def _apply_pay(self, row: Row, in_force: Facts, pays: Counter[str | None]) -> None:
        """A pay with no outcome beside it names its row, or gives the odds of the other values."""
        own = _pays_in(row)
        others = [claim for claim, _ in row.claims if claim not in own]
        if len(own) != 1 or not others or any(claim.facts.event for claim in others):
            return
        pay, facts = own[0], over(own[0].facts, in_force)
        figures = {claim.facts.figure for claim in others}
        is_outcome = figures <= set(OUTCOME_COLUMNS) and figures & {PROBABILITY, COMBINATIONS}
        if is_outcome and not _facts_of(row.labels).stated:
            for claim in (pay, *others):
                claim.facts = claim.facts._replace(event=Event(Happening.SAME_PAY))
                claim.row_name = f"pays {pay.value}"
            return
        rules, odds = self.reader.language.lexicon.games[0], self.reader.odds_in(pay.text, facts)
        is_only_pay = rules.source and pays[pay.facts.bet] == 1
        is_claim = is_only_pay or facts.bet == MAIN or (facts.paytable and rules.paytables)
        of_bet = [x for x in others if facts.bet in (None, x.facts.bet or in_force.bet)]
        is_idle = {claim.facts.figure for claim in of_bet} <= FREE_OF_PAYS
        if is_claim or is_idle or odds is None or facts.unchecked:
            return
        text = pay.text
        text.use, text.is_value, text.facts = Use.LABEL, False, Facts(odds=odds, bet=facts.bet)
        row.claims = [(claim, phrase) for claim, phrase in row.claims if claim is not pay]
        row.doubtful.append(Title(text, text.facts))
        for claim in of_bet:
            claim.facts = claim.facts._replace(odds=odds)


def _facts_of(labels: Sequence[Text | Title]) -> Facts:
    return _together(*[label.facts for label in labels])


@lru_cache(maxsize=2**14)
def _together(*each: Facts | None) -> Facts:
    return reduce(together, filter(None, each), NO_FACTS)


def _pays_in(row: Row) -> list[Claim]:
    return [x for x, _ in row.claims if x.facts.figure == PAYOUT and not x.facts.event]
