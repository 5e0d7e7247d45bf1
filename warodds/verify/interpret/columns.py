"""A table's columns: what the headers say of the values under them, and of the labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from warodds.errors import InputError
from warodds.verify.facts import NO_FACTS, OUTCOME_COLUMNS, PAYOUT, Facts, together
from warodds.verify.interpret.language import ASIDE_ROLES, OUTCOME, Phrase
from warodds.verify.interpret.reader import Reader
from warodds.verify.interpret.scope import Title
from warodds.verify.submission import Item, Line, Subject, Text, Use

Header = dict[int, tuple[Text, Phrase]]  # a row of headers, each with what it says


@dataclass
class Column:
    """One column. Its `role` lets its cells be bare numbers or names."""

    headers: list[Text] = field(default_factory=list)
    facts: Facts = NO_FACTS
    role: str = ""
    waits_for: Item | None = None  # a header that is open
    is_ignored: bool = False
    has_values: bool = False


class Columns(dict[int, Column]):
    """The columns under some rows of headers."""

    def __init__(self, reader: Reader, headers: Sequence[Header]) -> None:
        self.reader, self.headers = reader, headers
        for header in headers:
            for at, (text, phrase) in header.items():
                self[at].headers.append(text)
                is_pays = phrase.facts.figure == PAYOUT
                self[at].role = PAYOUT if is_pays else phrase.role or self[at].role

    def __missing__(self, at: int) -> Column:
        return self.setdefault(at, Column())

    def phrase(self, at: int, text: Text) -> Phrase:
        """What a cell says in its column."""
        return self.reader.phrase(text, self[at].role)

    def fit(self, line: Line) -> bool:
        """Whether a row reaches as far as the headers do, leaving aside notes."""
        named = [at for at, x in self.items() if x.headers and x.role not in ASIDE_ROLES]
        return max(line) >= max(named, default=0)

    def read(self, lines: Sequence[Line]) -> list[Title]:
        """Read the headers of these rows. Those over labels are titles for the whole table."""
        distinct = {(at, x.words, x.doubt): x for line in lines for at, x in line.items()}
        for (at, _, _), text in distinct.items():
            if not (self[at].has_values or self[at].role in ASIDE_ROLES):
                self[at].has_values = bool(self.phrase(at, text).values)
        for header in self.headers:
            for at, (text, phrase) in header.items():
                self._read_header(self[at], text, phrase)
        for upper in self.headers[:-1]:
            self._spread(upper, self.headers[-1])
        if any(x.has_values and x.facts.figure in OUTCOME_COLUMNS for x in self.values()):
            self._find_outcomes(lines)
        return list(self._titles({min(self), *(at for at, _, _ in distinct)}))

    def _read_header(self, column: Column, text: Text, phrase: Phrase) -> None:
        if self.reader.is_ignored(text):
            column.is_ignored = True
            return
        try:
            if phrase.problem:
                raise InputError(phrase.problem)
            column.facts = together(column.facts, phrase.facts)
            text.use, text.facts = Use.LABEL, phrase.facts
        except InputError as error:
            subject = Subject.LABEL if column.has_values else Subject.PARAGRAPH
            column.waits_for = text.open(subject, str(error))

    def _spread(self, upper: Header, lowest: Header) -> None:
        """Give a group's header to the columns at its right, if each group has the same ones."""
        of_values = [at for at in lowest if self[at].has_values]
        starts = [at for at in upper if at in of_values]
        ends = [*starts[1:], max(lowest) + 1]
        groups = {
            a: [at for at in of_values if a <= at < z] for a, z in zip(starts, ends, strict=False)
        }
        names = {tuple(lowest[at][0].words for at in group) for group in groups.values()}
        for start, (_, *others) in groups.items():
            text, phrase = upper[start]
            for at in others if phrase.facts.stated or phrase.problem else ():
                if len(groups) > 1 and len(names) == 1:
                    self[at].headers.insert(0, text)
                    self._read_header(self[at], text, phrase)
                else:
                    problem = "The header above the column at its left may be for this column too."
                    self[at].waits_for = lowest[at][0].open(Subject.LABEL, problem)

    def _find_outcomes(self, lines: Sequence[Line]) -> None:
        """Beside pays or chances, an unnamed column holds outcomes, unless it names any bet."""
        for at, column in self.items():
            if not (column.role or column.has_values):
                said = (self.reader.phrase(line[at], OUTCOME).facts for line in lines if at in line)
                if not any(x.bet and not (x.event or x.figure) for x in said):
                    column.role = OUTCOME

    def _titles(self, filled: set[int]) -> Iterator[Title]:
        for at, column in self.items():
            for text in column.headers:
                if text.facts and text.facts.stated and not column.has_values:
                    title = self.reader.title(text, text.facts, is_in_force=False)
                    if at in filled and column.role != PAYOUT:
                        yield title
