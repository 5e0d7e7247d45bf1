"""Telling apart the titles, settings, headers and rows of a grid."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from warodds.errors import InputError
from warodds.verify.facts import PAYOUT
from warodds.verify.interpret.columns import Header
from warodds.verify.interpret.language import ASIDE_ROLES, PLACEHOLDERS, SETTING_ROLES, Phrase
from warodds.verify.interpret.reader import MAX_DOUBTS, Reader
from warodds.verify.interpret.tables import Table
from warodds.verify.submission import Line, Subject, Text, Use, row_text

Numbered = tuple[int, Line]

_MOST_HEADER_ROWS, _MOST_PANES = 6, 20


def read_grid(reader: Reader, rows: Sequence[Numbered]) -> None:
    """Read the tables of a grid, which may be stacked or stand side by side."""
    rows = [(number, line) for number, cells in rows if (line := _filled(cells))]
    lead = next((at for at, (_, line) in enumerate(rows) if not _lone(line)), len(rows))
    if not (edges := _pane_edges(reader, rows[lead:])):
        _Pane(reader, rows).read()
        return
    # A title above every table is for them all, unless it stands over one at the right.
    lead = next((at for at, (_, line) in enumerate(rows[:lead]) if min(line) >= edges[0]), lead)
    _Pane(reader, rows[:lead]).read()
    for left, right in pairwise([0, *edges, 1 + max(max(line) for _, line in rows)]):
        inside = (
            (n, {c: x for c, x in line.items() if left <= c < right}) for n, line in rows[lead:]
        )
        with reader.scope.within():
            _Pane(reader, [(number, line) for number, line in inside if line]).read()


def _filled(line: Line) -> Line:
    if PLACEHOLDERS.isdisjoint([x.words.lower() for x in line.values()]):
        return line
    filled = {
        c: x for c, x in line.items() if x.doubt or x.marks or x.words.lower() not in PLACEHOLDERS
    }
    return line if filled and _lone(filled) else filled  # "Tie bonus | n/a" is no title


def _lone(line: Line) -> Text | None:
    """The one cell of a row, which may be merged across it."""
    first, *others = line.values()
    for other in others:
        if not (other.is_copy and other.words == first.words):
            return None
    return first


def _pane_edges(reader: Reader, rows: Sequence[Numbered]) -> list[int]:
    """The first column of each table that stands to the right of another, past an empty column."""
    used = sorted({column for _, line in rows if not _lone(line) for column in line})
    edges, gaps = [], [right for left, right in pairwise(used) if right > left + 1]
    for edge in gaps if len(gaps) < _MOST_PANES else ():
        sides = [
            {column >= edge for column, x in line.items() if reader.phrase(x).values}
            for _, line in rows
        ]
        has_labels = any(
            True in own and edge in line and not reader.phrase(line[edge]).values
            for own, (_, line) in zip(sides, rows, strict=True)
        )
        beside = [at for at, (_, line) in enumerate(rows) if max(line) >= edge]
        # A title at the left, between the rows of the right table, might be for both.
        is_crossed = any(
            _lone(line) and max(line) < edge for _, line in rows[beside[0] : beside[-1]]
        )
        if has_labels and any(False in own for own in sides) and not is_crossed:
            edges.append(edge)
    return edges


class _Pane:
    """Rows that are read from top to bottom."""

    def __init__(self, reader: Reader, rows: Sequence[Numbered]) -> None:
        self.reader, self.rows, self.table = reader, rows, Table(reader)
        self.margin = min((min(line) for _, line in rows), default=0)

    def read(self) -> None:
        """Read each row as a line of text, a setting, a header or a row of the table."""
        is_after_gap = True
        for at, (number, line) in enumerate(self.rows):
            is_after_gap = is_after_gap or number > self.rows[at - 1][0] + 1
            if (text := _lone(line)) and not self._is_in_table(text, line, at):
                self._read_lone(text, line, at)
                is_after_gap = True
            elif not self._read_settings(line, is_after_gap):
                self._read_in_table(line, at, is_after_gap)
                is_after_gap = False
        self.table.read()

    def _read_in_table(self, line: Line, at: int, is_after_gap: bool) -> None:
        settings = self._settings_by_column(line, is_after_gap)
        if not (header := settings or self._header(line, at, is_after_gap)):
            self.table.add_row(line, is_after_gap)
            return
        # A row such as "Decks | 6 | 8" is for the whole table, even if it stands among the values.
        is_full = len(self.table.headers) > _MOST_HEADER_ROWS
        if (
            is_full
            or is_after_gap
            or (self.table.rows and not (settings and self._is_news(settings)))
        ):
            self.table.read()
            self.table = Table(self.reader)
        self.table.add_header(header)

    def _is_news(self, header: Header) -> bool:
        before = self._headed()
        return any(before.isdisjoint(x.facts.stated) for _, x in list(header.values())[1:])

    def _headed(self) -> set[str]:
        """The kinds of fact that the headers so far state, apart from those in the corner."""
        said = (x for row in self.table.headers for at, (_, x) in row.items() if at > self.margin)
        return {name for phrase in said for name in phrase.facts.stated}

    def _is_in_table(self, text: Text, line: Line, at: int) -> bool:
        """Whether a lone cell is a value under a header, or a header merged over some columns."""
        if min(line) == self.margin:
            return False
        is_value = bool(self.table.headers and self.reader.phrase(text).values)
        return is_value or (len(line) > 1 and self._is_above_header(at))

    def _is_above_header(self, at: int) -> bool:
        below = [x for number, x in self.rows[at + 1 : at + 2] if number == self.rows[at][0] + 1]
        return bool(below) and not _lone(below[0]) and not self._values(below[0])

    def _read_lone(self, text: Text, line: Line, at: int) -> None:
        if text in self.reader.cited:
            return
        if text.own_mark or (min(line) > self.margin and self._is_above_header(at)):
            self.reader.heading(text, is_in_force=False)  # it may be for just some of the columns
        else:
            role = self.table.columns[min(line)].role if self.table.rows else ""
            self.reader.line(text, role, is_in_force=not self._ends_table(at))

    def _ends_table(self, at: int) -> bool:
        """Whether a line touches the values above it and nothing below, as a note on them does."""
        number, above = self.rows[at][0], self.rows[at - 1]
        is_last = all(below > number + 1 for below, _ in self.rows[at + 1 : at + 2])
        return is_last and at > 0 and above[0] == number - 1 and bool(self._values(above[1]))

    def _read_settings(self, line: Line, is_after_gap: bool) -> bool:
        """Read a row such as "Decks | 8 | Strategy | War", if it is one."""
        reader, cells = self.reader, [text for text in line.values() if not text.is_copy]
        pairs = list(zip(cells[::2], cells[1::2], strict=False))
        if len(cells) % 2 or not pairs or not all(self._is_setting(*pair) for pair in pairs):
            return False
        for key, text in pairs:
            said = reader.phrase(text, reader.phrase(key).role)
            if reader.is_ignored(key) or reader.is_ignored(text):
                key.use = text.use = Use.IGNORED
            elif said.problem or said.values or key.marks:
                problem = said.problem or "It is not a setting that is known."
                for each in (key, text):
                    each.open(Subject.ROW, problem, row_text([key, text]))
            else:
                title = reader.title(text, said.facts)
                if self.table.rows and not is_after_gap:
                    self.table.doubtful[title.facts] = title
                if len(self.table.doubtful) > MAX_DOUBTS:
                    raise InputError(f"{text.place}: its table has over {MAX_DOUBTS} settings.")
        return True

    def _is_setting(self, key: Text, text: Text) -> bool:
        name = self.reader.phrase(key)
        if not name.role or name.facts.stated or name.values:
            return False
        said = self.reader.phrase(text, name.role)
        if name.role in ASIDE_ROLES:
            return not (said.role or said.facts.figure)
        if said.problem or said.values or said.facts.figure:
            return False
        is_bare = name.role in ("cards_per_deck", "rules") and not said.role
        return is_bare or SETTING_ROLES.get(name.role) in said.facts.stated

    def _settings_by_column(self, line: Line, is_after_gap: bool) -> Header | None:
        """A row such as "Decks | 6 | 8" or "Pays | 10 | 11", which gives each column a fact."""
        (corner, first), *others = line.items()
        name = self.reader.phrase(first)
        if not others[1:] or name.values:
            return None
        names_pays = name.facts.figure == PAYOUT and not name.facts.event
        is_below_values = self.table.rows and not is_after_gap
        if is_below_values and name.facts.bet:  # it is one more row, about that bet alone
            return None
        if names_pays and ((is_after_gap and self.table.rows) or not self._headed()):
            odds = {at: self.reader.odds_in(text, name.facts) for at, text in others}
            said = {at: Phrase(name.facts._replace(figure=None, odds=x)) for at, x in odds.items()}
            name, wanted = Phrase(), "odds"
        elif name.role in SETTING_ROLES:
            said = {at: self.reader.phrase(text, name.role) for at, text in others}
            name, wanted = name._replace(role=""), SETTING_ROLES[name.role]
        else:
            return None
        if any(x.values or x.facts.figure or wanted not in x.facts.stated for x in said.values()):
            return None
        return {corner: (first, name)} | {at: (text, said[at]) for at, text in others}

    def _header(self, line: Line, at: int, is_after_gap: bool) -> Header | None:
        """A row of words, or of words and odds, that stands above values."""
        table, cells = self.table, reversed(line.items())
        is_first = is_after_gap or not (table.rows or table.headers)
        if not is_first and any(table.columns.phrase(*cell).values for cell in cells):
            return None
        said = {column: self.reader.phrase(text) for column, text in line.items()}
        has_label = table.columns[min(line)].role and said[min(line)].facts.stated
        if (table.rows or has_label) and not is_after_gap:  # here a header must plainly be one
            is_plain = any(x.role or x.facts.figure for x in said.values())
            if not is_plain or any(x.problem for x in said.values()):
                return None
        below = next(self._rows_of_values(at), {})
        if values := [x for x in said.values() if x.values]:
            is_all_odds = values[1:] and not any(x.as_label().values for x in values)
            is_over_figures = any(self.reader.phrase(x).as_label().values for x in below.values())
            if not (is_all_odds and is_over_figures):
                return None
        names_pays = any(x.facts.figure == PAYOUT for x in list(said.values())[1:])
        if not names_pays and line.keys().isdisjoint(self._values(below)):
            return None
        return {column: (line[column], x.as_label()) for column, x in said.items()}

    def _values(self, line: Line) -> list[int]:
        return [column for column, text in line.items() if self.reader.phrase(text).values]

    def _rows_of_values(self, at: int) -> Iterator[Line]:
        below = (line for _, line in self.rows[at + 1 : at + 1 + _MOST_HEADER_ROWS])
        return (line for line in below if not _lone(line) and self._values(line))
