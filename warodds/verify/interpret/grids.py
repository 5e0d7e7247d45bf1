"""A grid read from top to bottom, as tables with their titles and footnotes."""

import re

from warodds.errors import quoted
from warodds.reading.parts import Grid, Row
from warodds.verify.claims import IGNORED, UNREAD
from warodds.verify.interpret.asides import Aside, is_note, put_in_force
from warodds.verify.interpret.drafts import Desk
from warodds.verify.interpret.layout import Layout, tidied
from warodds.verify.interpret.scopes import SUBTABLE, TABLE
from warodds.verify.interpret.tables import Table
from warodds.verify.printed import decimal_mark


class GridReader:
    """Reads one grid. Whatever cell it does not account for is unread."""

    def __init__(self, desk: Desk, grid: Grid) -> None:
        self.desk, self.grid, self.layout = desk, grid, Layout(desk.language)
        # A workbook's numbers arrive with a point, whatever its text cells use.
        texts = [cell.text for row in grid.rows for cell in row.cells.values()]
        self.mark = decimal_mark(
            texts + ["0.0"] * any(c.unrounded for r in grid.rows for c in r.cells.values())
        )
        self.table: Table | None = None
        self.waiting: list[Row] = []
        self.last = 0  # the number of the last row of a table

    def read(self) -> None:
        """Read every row."""
        scope, rows = (
            self.desk.scope,
            [row for row in tidied(self.grid.rows) if not self._is_ignored(row)],
        )
        for panes in self.layout.panes(rows):
            shared = None
            for pane in filter(None, panes):
                if shared is not None:
                    scope.restore(shared)
                elif len(panes) > 1:
                    top = min(other[0].number for other in panes[1:])
                    above = [row for row in pane if row.number < top]
                    if not any(
                        len(row.cells) > 1 and not self.layout.is_setting(row) for row in above
                    ):
                        self.waiting, pane = self.waiting + above, pane[len(above) :]
                    self._flush(TABLE)
                    shared = list(scope.stack)
                self._read_rows(pane)
                if len(panes) > 1:
                    self._end()
            if shared is not None:
                scope.restore(shared)
        self._end()

    def _is_ignored(self, row: Row) -> bool:
        lexicon, place = self.desk.language.lexicon, self.grid.place_of(row)
        if lexicon.ignores(place):
            self.desk.submission.pass_over(place, _joined(row), "ignored as asked", IGNORED)
            self._account(row, place)
        return lexicon.ignores(place)

    def _read_rows(self, rows: list[Row]) -> None:
        layout = self.layout
        for index, row in enumerate(rows):
            below = next((r for r in rows[index + 1 : index + 6] if len(r.cells) > 1), None)
            table = self.table
            is_apart = (
                table is None or not table.heads or bool(self.waiting) or row.number > self.last + 1
            )
            if table and table.takes_as_head(
                row, is_next=not self.waiting and row.number == self.last + 1
            ):
                self.table = table.under(row)
            elif layout.is_header(row, below or (row if table is None else None), is_apart):
                heads = [row]
                while self.waiting and layout.is_upper_header(self.waiting[-1], heads[0]):
                    heads.insert(0, self.waiting.pop())
                self._start(heads)
            elif self._is_data(row, table):
                if table is None or (not table.heads and self.waiting):
                    self._start([])
                self._flush(SUBTABLE)
                assert self.table
                self.table.add(row, self.desk.scope.reach())
            else:
                self.waiting.append(row)
                continue
            self.last = row.number

    def _is_data(self, row: Row, table: Table | None) -> bool:
        cells, layout = list(row.cells.values()), self.layout
        if len(cells) > 1 and layout.is_setting(row):
            return False
        values = layout.values(row)
        if table and table.heads:
            if not values or (
                all(layout.role(c) in ("decks", "rounds") for c in cells[-2:-1]) and len(cells) > 1
            ):
                return table.pays_in_words(row)
            name = self.desk.language.label(cells[0].text).name
            is_rule = "inert" in name.kinds or (
                len(values) == 1
                and "tie.surrender" in self.desk.language.label(_joined(row)).name.facts
                and not table.pays_in_words(row, any_value=True)
            )
            return not is_rule and not (
                len(values) == 1
                and ".."
                in self.desk.language.values(row.cells[values[0]].text)[0].values[:1].__repr__()
                and "$" in _joined(row)
                and not name.facts
            )
        labels = [
            self.desk.language.label(c.text).name for n, c in row.cells.items() if n not in values
        ]
        figures = [name.facts["figure"] for name in labels if name.facts.get("figure")]
        is_titled = any(s.facts.get("figure") for s in self.desk.scope.stack) or any(
            self.desk.language.label(_joined(r)).name.facts.get("figure") for r in self.waiting
        )
        is_odds = all(
            "odds" in self.desk.language.label(row.cells[c].text).name.facts for c in values
        )
        is_stated = is_odds and set(figures) <= {"payout", "odds"} and len(values) == 1
        is_named = figures or (is_titled and any(name.facts or name.unplaced for name in labels))
        return bool(
            values
            and labels
            and is_named
            and not is_stated
            and not any(name.values for name in labels)
        )

    def _start(self, heads: list[Row]) -> None:
        if self.table:
            self.table.read()
        self._flush(TABLE)
        self.desk.scope.start_table()
        self.table = Table(self.desk, self.grid, self.layout, heads, self.mark)

    def _end(self) -> None:
        if self.table:
            self.table.read()
        self._flush(TABLE, is_end=self.table is not None)
        self.table = None

    def _flush(self, level: int, is_end: bool = False) -> None:
        """Read the rows that are waiting: footnotes of the last table, then titles of the next."""
        rows, self.waiting = self.waiting, []
        touching = next((n for n, row in enumerate(rows) if row.number != self.last + 1 + n), 0)
        ahead: list[Aside] = []
        for index, row in enumerate(rows):
            first = next(iter(row.cells.values()))
            text, place = _joined(row, self.grid.separator), self.grid.place_of(row)
            is_footnote = is_note(
                text,
                first.marks
                if len(row.cells) > 1 or (first.text[:1] != "" and index < touching) or is_end
                else (),
            )
            is_below = (
                self.table is not None
                and level == TABLE
                and (is_end or is_footnote or index < touching)
            )
            aside = Aside(self.desk, place, text, may_head=not is_below and not is_footnote)
            aside.setting.hidden = first.hidden or self.grid.hidden
            aside.setting.mark = aside.setting.mark or (
                first.marks[0] if is_footnote and first.marks else ""
            )
            self._check_whole(row, aside)
            if is_below or aside.setting.mark:
                self.desk.scope.add_note(aside.setting, is_last=is_end)
                aside.record()
            else:
                ahead.append(aside)
        if ahead:
            put_in_force(self.desk, ahead, level)
        for row in rows:
            self._account(row, self.grid.place_of(row))

    def _check_whole(self, row: Row, aside: Aside) -> None:
        """Refuse a figure's name that stands where its value should be beside it."""
        first, *rest = row.cells.values()
        aside.problems += [cell.problem for cell in row.cells.values() if cell.problem]
        name = self.desk.language.label(first.text).name
        is_list = (
            self.table is not None and self.table.lists_figures and row.number == self.last + 1
        )
        is_specific = name.facts.get("figure") not in (
            None,
            "probability",
            "payout",
            "odds",
            "return",
            "limits",
        )
        if (
            is_specific
            and not name.left_over
            and (rest or is_list)
            and not (aside.claims or aside.is_ignored)
        ):
            if all(re.fullmatch(r"(?i)n/?a|-", cell.text) for cell in rest) and rest:
                aside.setting.facts.clear()
            else:
                aside.problems.append(
                    f"{quoted(aside.text)} is not a whole claim: cannot read a value for it."
                )

    def _account(self, row: Row, place: str) -> None:
        """Enter each cell of a row that was taken as one line."""
        taken = self.desk.submission.taken
        line = taken.pop(place)
        for column, cell in row.cells.items():
            at = self.grid.place_of(row, column)
            taken[at] = line._replace(place=at, text=cell.text)
        assert line.how != UNREAD or self.desk.submission.unread


def _joined(row: Row, separator: str = "") -> str:
    """A row as one line: a name and its value, or the pieces of a sentence that commas cut."""
    texts = [cell.text for cell in row.cells.values() if not cell.is_copy] or [
        next(iter(row.cells.values())).text
    ]
    if separator == "," and len(texts[0].split()) > 5:
        return ", ".join(texts)
    pairs = [
        ": ".join(text.rstrip(":") for text in texts[at : at + 2]) for at in range(0, len(texts), 2)
    ]
    return texts[0] if len(texts) == 1 else "; ".join(pairs)
