"""A grid read from top to bottom, as tables with their titles and footnotes."""

import re

from warodds.errors import quoted
from warodds.reading.parts import Grid, Row
from warodds.verify.claims import IGNORED
from warodds.verify.interpret.asides import LONGEST_TITLE, Aside, put_in_force
from warodds.verify.interpret.cells import joined, tidied
from warodds.verify.interpret.drafts import Desk
from warodds.verify.interpret.figure_words import OF_AN_OUTCOME
from warodds.verify.interpret.language import is_blank
from warodds.verify.interpret.layout import Layout, first_of
from warodds.verify.interpret.marks import is_footnote
from warodds.verify.interpret.panes import panes
from warodds.verify.interpret.scopes import SUBTABLE, TABLE
from warodds.verify.interpret.tables import Table
from warodds.verify.numerals import MONEY_SIGNS, decimal_mark

_LIMITS = re.compile(rf"[{MONEY_SIGNS}][\d.,]+ ?(-|\u2013|to) ?\W?\d")
_LOOK_AHEAD = 5  # rows of titles that may stand between a header and its first data


class GridReader:
    """Reads one grid. Each row is a header, a table's data, or an aside."""

    def __init__(self, desk: Desk, grid: Grid) -> None:
        self.desk, self.grid, self.layout = desk, grid, Layout(desk.language)
        cells = [cell for row in grid.rows for cell in row.cells.values()]
        # A workbook's numbers arrive with a point, whatever its text cells use.
        self.mark = decimal_mark(
            [*{c.text for c in cells}, *["0.0"] * any(c.unrounded for c in cells)]
        )
        self.table: Table | None = None
        self.waiting: list[Row] = []  # asides, until it is known whether they end or head a table
        self.is_headed = self.lists_figures = False  # of the last table
        self.last = 0  # the number of the last row of a table

    def read(self) -> None:
        """Read every row."""
        rows = [row for row in tidied(self.grid.rows) if not self._is_ignored(row)]
        for first, *others in panes(self.layout, rows):
            if others:
                self._read_side_by_side(first, others)
            else:
                self._read_rows(first)
        self._end()

    def _is_ignored(self, row: Row) -> bool:
        if not self.desk.language.lexicon.ignores(place := self.grid.place_of(row)):
            return False
        self.desk.submission.pass_over(place, joined(row), "ignored as asked", IGNORED)
        self._account(row)
        return True

    def _read_side_by_side(self, first: list[Row], others: list[list[Row]]) -> None:
        """Titles above all the panes hold for each. One pane's own do not reach the next."""
        above = [row for row in first if row.number < min(pane[0].number for pane in others)]
        if all(len(row.cells) == 1 or self.layout.is_setting(row) for row in above):
            self.waiting, first = self.waiting + above, first[len(above) :]
        self._start(None)
        shared = list(self.desk.scope.stack)
        for pane in (first, *others):
            self._read_rows(pane)
            self._end()
            self.desk.scope.restore(shared)

    def _read_rows(self, rows: list[Row]) -> None:
        for index, row in enumerate(rows):
            table, is_next = self.table, not self.waiting and row.number == self.last + 1
            ahead = (
                each for each in rows[index + 1 : index + 1 + _LOOK_AHEAD] if len(each.cells) > 1
            )
            below = next(ahead, None if table else row)
            if table and is_next and table.takes_as_head(row):
                self.table = table.under(row)
            elif self.layout.is_header(
                row, below, is_apart=not (table and table.heads and is_next)
            ):
                heads = [row]
                while self.waiting and self.layout.is_upper_header(self.waiting[-1], heads[0]):
                    heads.insert(0, self.waiting.pop())
                self._start(heads)
            elif self._is_data(row):
                if table and table.is_left_by(row):
                    self._start([])
                self._add_data(row)
            else:
                self.waiting.append(row)
                continue
            self.last = row.number

    def _is_data(self, row: Row) -> bool:
        if self.layout.is_setting(row):
            return False
        if not (self.table and self.table.heads):
            return self.layout.is_data_without_header(
                row, self.table is not None and not self.waiting
            )
        values = self.layout.values(row)
        if len(values) != 1 or len(row.cells) == 1:
            return bool(values) or self.table.has_pay_in_words(row)
        # A list of figures often holds a rule or the table's limits too.
        name, value = self.desk.language.name(first_of(row).text), row.cells[values[0]].text
        if (
            name.facts.get("play") == "surrender"
            and "figure" not in name.facts
            and self.lists_figures
        ):
            return "tie.surrender" not in self.desk.language.name(joined(row)).facts
        is_limits = not name.facts and _LIMITS.match(value)
        return not ("inert" in name.kinds or is_limits)

    def _add_data(self, row: Row) -> None:
        if self.table is None or (self.waiting and not self.table.heads):
            self._start([])
        assert self.table
        self._flush(SUBTABLE)
        self.table.rows.append((row, self.desk.scope.reach()))

    def _start(self, heads: list[Row] | None) -> None:
        self._close()
        self._flush(TABLE)
        self.desk.scope.start_table()
        self.table = None if heads is None else Table(self.desk, self.grid, heads, self.mark)
        self.is_headed, self.lists_figures = (
            bool(heads),
            bool(self.table and self.table.lists_figures),
        )

    def _end(self) -> None:
        self._close()
        self._flush(TABLE, is_end=True)
        self.table = None

    def _close(self) -> None:
        if self.table and self.table.rows:
            self.table.read()
        elif self.table:  # what looked like a header heads nothing, so it is only text
            self.waiting, self.table = self.table.heads + self.waiting, None

    def _flush(self, level: int, is_end: bool = False) -> None:
        """Read the rows that are waiting: footnotes of the last table, then titles of the next."""
        rows, self.waiting = self.waiting, []
        # Lines that touch the last table, with a gap after them, belong to it.
        touching = next((n for n, row in enumerate(rows) if row.number != self.last + 1 + n), 0)
        ahead: list[Aside] = []
        ending = self._next_section(rows) if is_end else 0
        for index, row in enumerate(rows):
            text, marks = joined(row, self.grid.separator), first_of(row).marks
            is_last = self.table is not None and index < max(ending, touching)
            is_note = is_footnote(text) or bool(marks and is_last)
            is_long = len(text.split()) > LONGEST_TITLE and text.endswith((".", "!"))
            aside = Aside(
                self.desk,
                self.grid.place_of(row),
                text,
                is_prose=is_long and self.grid.place.endswith(".txt") and not (is_note or is_last),
                may_head=not (is_note or is_last),
            )
            aside.setting.hidden = first_of(row).hidden or self.grid.hidden
            aside.setting.mark = marks[0] if marks and is_note else aside.setting.mark
            self._check_whole(row, aside, self.is_headed and row.number - index <= self.last + 1)
            if aside.setting.mark or (self.table and level == TABLE and (is_note or is_last)):
                self.desk.scope.add_note(aside.setting, is_last=is_end)
                aside.record()
            else:
                ahead.append(aside)
        put_in_force(self.desk, ahead, level)
        for row in rows:
            self._account(row)

    def _next_section(self, rows: list[Row]) -> int:
        """Where, in the lines after the last table, a bet's title starts figures of its own."""
        if self.table is None:
            return 0
        saids = [Aside(self.desk, "", joined(row, self.grid.separator)).said for row in rows]
        last = max((n for n, said in enumerate(saids) if said.claims), default=0)
        titles = (n for n in range(last) if saids[n].is_title and "bet" in saids[n].facts)
        return next((n for n in titles if rows[n].number > self.last + 1 + n), len(rows))

    def _check_whole(self, row: Row, aside: Aside, is_inside: bool) -> None:
        """Refuse a figure's name that stands where its value should be beside it."""
        (first, *rest), said = row.cells.values(), aside.said
        if self.layout.role(first) != "reference":  # a date is a fault only in a figure
            said.problems += [cell.problem for cell in row.cells.values() if cell.problem]
        names = [self.desk.language.name(cell.text) for cell in (first, *rest * is_inside)]
        figures = {name.facts.get("figure") for name in names if not name.left_over} - {
            None,
            "limits",
        }
        if not (is_inside and rest):
            figures -= set(OF_AN_OUTCOME)
        if not figures or said.claims or any(key.startswith("odds") for key in said.facts):
            return
        if rest and is_blank(rest[-1].text):
            said.facts.clear()
        elif rest or (is_inside and self.lists_figures):
            said.problems.append(
                f"{quoted(aside.text)} is not a whole claim: cannot read a value for it."
            )

    def _account(self, row: Row) -> None:
        """Enter each cell of a row that was taken as one line."""
        taken = self.desk.submission.taken
        line = taken.pop(self.grid.place_of(row))
        for column, cell in row.cells.items():
            place = self.grid.place_of(row, column)
            taken[place] = line._replace(place=place, text=cell.text)
