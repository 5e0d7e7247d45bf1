"""One table's cells as claims. A value is whatever its row and its column say that it is."""

import re
from collections.abc import Iterator

from warodds.errors import listed, quoted
from warodds.reading.parts import Cell, Grid, Row
from warodds.verify.claims import HARMLESS, IGNORED, UNREAD, Claim, Taken
from warodds.verify.interpret.columns import Columns
from warodds.verify.interpret.drafts import Desk, Draft
from warodds.verify.interpret.figure_words import OF_AN_OUTCOME, PAYS
from warodds.verify.interpret.labels import Label, Labeller
from warodds.verify.interpret.language import is_blank, is_figure_like
from warodds.verify.interpret.layout import Layout, first_of
from warodds.verify.interpret.parsing import Phrase
from warodds.verify.interpret.pays import Entry, read_pays
from warodds.verify.interpret.phrases import ODDS
from warodds.verify.interpret.scopes import Reach
from warodds.verify.numerals import not_a_number, pay_in_words

_SPILL = 'put a value with a decimal comma in quotes, like "2,88%"'
_DECIMALS = re.compile(r"\d+ ?(%|percent|(to|for) 1)?")


class Table:
    """Header rows, and the data rows below them with the titles that reach each."""

    def __init__(self, desk: Desk, grid: Grid, heads: list[Row], mark: str | None) -> None:
        self.desk, self.grid, self.heads, self.mark = desk, grid, heads, mark
        self.language, self.submission = desk.language, desk.submission
        self.layout, self.labeller = Layout(desk.language), Labeller(desk)
        self.rows: list[tuple[Row, Reach]] = []

    @property
    def lists_figures(self) -> bool:
        """Whether a column is headed as holding the names of figures."""
        return any(
            self.layout.role(c) == "figure" for row in self.heads for c in row.cells.values()
        )

    def is_left_by(self, row: Row) -> bool:
        """Whether a row names a figure of its own, where the rows above start with their pay."""
        if not (
            self.heads and self.rows and self.language.is_value(first_of(self.rows[-1][0]).text)
        ):
            return False
        figure = self.language.name(first_of(row).text).facts.get("figure")
        return figure not in (None, *OF_AN_OUTCOME) and len(self.layout.values(row)) == 1

    def has_pay_in_words(self, row: Row) -> bool:
        """Whether a row gives a pay such as "push" in a column of pays."""
        return any(
            self.language.name(cell.text).facts.get("figure") in PAYS
            and pay_in_words(row.cells[column].text) is not None
            for head in self.heads
            for column, cell in head.cells.items()
            if column in row.cells
        )

    def takes_as_head(self, row: Row) -> bool:
        """Whether a row says more about each column: "Decks, 6, 8", or a row of units."""
        if not self.heads or len(row.cells) < 2:
            return False
        if self.layout.is_across(row):
            return True
        if self.rows or not (min(row.cells) > min(self.heads[0].cells) or first_of(row).is_copy):
            return False
        is_of_decks = "decks" in map(self.layout.role, list(self.heads[-1].cells.values())[1:])
        return all(is_of_decks and row.cells[c].text.isdigit() for c in self.layout.values(row))

    def under(self, head: Row) -> "Table":
        """The table from here on. A row of settings replaces an earlier one of the same kind."""
        role = self.layout.role(first_of(head))
        kept = [
            r
            for r in self.heads
            if not (self.layout.is_across(r) and self.layout.role(first_of(r)) == role)
        ]
        if len(kept) == len(self.heads) or not self.rows:
            self.heads.append(head)
            return self
        self.read()
        return Table(self.desk, self.grid, [*kept, head], self.mark)

    def read(self, claimed: int | None = None) -> None:
        """Add the table's claims to the desk. The `claimed` column holds values, come what may."""
        self.columns = Columns(self.labeller, self.grid, self.heads, [row for row, _ in self.rows])
        self.columns.of_values |= set() if claimed is None else {claimed}
        self.idle: set[int] = set()
        self.above: dict[int, Label] = {}
        self.known: dict[tuple[int, Cell, bool], Label] = {}
        self.repeats: list[tuple[str, Label]] = []
        self.name = self.grid.place_of(self.rows[0][0]) if self.rows else ""
        lines = [(row, reach, tuple(self._labels(row))) for row, reach in self.rows]
        down = list({label: None for *_, labels in lines for label in labels})
        for axis in (down, [label for own in self.columns.headings.values() for label in own]):
            has_outcomes = any(label.is_only_an_event for label in axis)
            for label in axis:
                label.among_outcomes = has_outcomes
        entries = [entry for line in lines for entry in self._entries(*line)]
        for headings in self.columns.headings.values():
            self.labeller.check_unused(headings)
        for place, label in self.repeats:
            self.submission.taken[place] = Taken(place, *self.submission.taken[label.place][1:])
        self.desk.drafts += read_pays(self.desk, entries)
        if self.idle:
            names = listed(quoted(self.columns.headings[c][0].text) for c in sorted(self.idle))
            self.submission.notes.append(
                f"{self.grid.place_of(self.heads[-1])}: ignored columns: {names}."
            )

    def _labels(self, row: Row) -> Iterator[Label]:
        """A row's labels, and the headings over them that say something of every row."""
        has_figure = False
        for column in sorted({*row.cells, *self.above} - self.columns.of_values):
            if column not in row.cells:
                yield from self._from_above(row, column)
            elif label := self._label(row, column, has_figure):
                has_figure |= "figure" in label.name.facts
                if label.is_total and label.role == "bet" and column in self.above:
                    yield self.above[column]
                elif not label.is_total:
                    self.above[column] = label
                yield label
                yield from () if label.is_answer else self.columns.qualifying[column]

    def _label(self, row: Row, column: int, has_figure: bool) -> Label | None:
        """A cell's label. Cells that repeat another in their column share its label."""
        place, cell = self.grid.place_of(row, column), row.cells[column]
        if (
            label := self.known.get((column, cell, has_figure))
        ) and not self.language.lexicon.ignores(place):
            self.repeats.append((place, label))
            return label
        label = self._new_label(place, cell, column, has_figure)
        if label and not label.is_ignored and label.name.facts.keys().isdisjoint(("odds", "best")):
            self.known[column, cell, has_figure] = label
        return label

    def _new_label(self, place: str, cell: Cell, column: int, has_figure: bool) -> Label | None:
        role, headings = self.columns.roles[column], self.columns.headings[column]
        if any(heading.is_ignored for heading in headings):
            self.submission.take(place, cell.text, IGNORED)
            return None
        if self._is_note_with_a_value(column, cell):
            return None
        if answer := headings and self.labeller.answer(place, cell, headings[0]):
            return answer
        is_unheaded = (
            not role and column > self.columns.first and (not headings or headings[0].name.unknown)
        )
        if (
            role in ("notes", "reference")
            or is_unheaded
            or (role in ("figure", "scenario") and has_figure)
        ):
            label = self.labeller.remark(place, cell, role)
            self.idle |= {column} if headings and not label.name.facts else set()
            return label
        return self.labeller.label(place, cell, role)

    def _from_above(self, row: Row, column: int) -> Iterator[Label]:
        """A label left blank at the start of a row is the one above. Elsewhere it is in doubt."""
        above, role = self.above[column], self.columns.roles[column]
        is_named = role not in ("", "figure") or not row.cells.keys() <= self.columns.of_values
        if column < min(row.cells) and is_named and role not in ("outcome", "notes", "reference"):
            yield above
        elif role in ("bet", "decks", "rules", "paytable") and above.name.facts.get("bet") != (
            "main",
        ):
            problem = f"it is blank under {quoted(above.text)}: repeat that, or name another."
            self.submission.refuse(self.grid.place_of(row, column), "", problem)

    def _is_note_with_a_value(self, column: int, cell: Cell) -> bool:
        if self.columns.roles[column] != "notes" or not re.search(r"\d", cell.text):
            return False
        phrases = self.language.statements(cell.text)
        return any(is_figure_like(value) for phrase in phrases for value in phrase.values)

    def _entries(self, row: Row, reach: Reach, labels: tuple[Label, ...]) -> Iterator[Entry]:
        if self._refuses_spill(row):
            return
        if len(row.cells) == 1 and row.cells.keys().isdisjoint(self.columns.of_values):
            place, text = self.grid.place_of(row, min(row.cells)), first_of(row).text
            if not any(label.is_ignored for label in labels):
                self.submission.refuse(place, text, f"{quoted(text)} stands alone, with no value.")
        for column, cell in row.cells.items():
            if column in self.columns.of_values or self._is_note_with_a_value(column, cell):
                place, headings = self.grid.place_of(row, column), self.columns.headings[column]
                if self._holds_a_claim(place, cell, [*labels, *headings], bool(headings)):
                    is_down = any(x.name.facts.get("figure") in PAYS for x in headings)
                    drafts = self._drafts(row, column, reach, labels)
                    yield from (Entry(x, row.number, column, is_down, bool(labels)) for x in drafts)

    def _holds_a_claim(self, place: str, cell: Cell, labels: list[Label], is_headed: bool) -> bool:
        submission, text = self.submission, cell.text
        if any(x.is_ignored for x in labels) or self.language.lexicon.ignores(place, text):
            submission.take(place, text, IGNORED)
        elif cell.problem:
            submission.refuse(place, text, cell.problem, name="")
        elif is_blank(text):
            submission.pass_over(place, text, "no value is claimed")
        elif text.lower() in ("total", "totals"):
            submission.take(place, text, HARMLESS)
        elif self.heads and not is_headed:
            advice = f"give it one, or {_SPILL}" if self.grid.separator == "," else "give it one"
            submission.refuse(place, text, f"{quoted(text)} has no header: {advice}.", name="")
        else:
            return True
        return False

    def _drafts(
        self, row: Row, column: int, reach: Reach, labels: tuple[Label, ...]
    ) -> Iterator[Draft]:
        place, cell = self.grid.place_of(row, column), row.cells[column]
        headings = tuple(self.columns.headings[column])
        is_alone, is_odds = len(self.columns.of_values) == 1, bool(ODDS.fullmatch(cell.text))
        labelled = self.labeller.settle(labels, headings, reach, is_alone, is_odds)
        if labelled is None:
            self.submission.take(place, cell.text, UNREAD, "its label is not understood")
            if any(None in label.settings.values() for label in labels):
                self.submission.partial.add(self.name)
            return
        settings, figure, outcome = labelled
        is_pay = figure in PAYS and pay_in_words(cell.text) is not None
        phrases = [Phrase(values=[cell.text])] if is_pay else self.language.values(cell.text)
        is_note = any(heading.name.role == "notes" for heading in headings)
        if any((x.doubts if is_note else x.left_over) or not x.values for x in phrases):
            self.submission.refuse(place, cell.text, not_a_number(cell.text), name="")
            return
        if cell.hidden:
            self.submission.notes.append(f"{place}: the cell is hidden; it was read too.")
        marks = frozenset(cell.marks).union(*(x.cell.marks for x in (*labels, *headings)))
        line = ("", "")
        if outcome:
            line = self.grid.place_of(row) if outcome in labels else outcome.place, outcome.text
        if is_note and figure is None and is_alone:  # "Rises to 3.70% if ...", beside an edge
            beside = self.columns.headings[min(self.columns.of_values)]
            figure = next(filter(None, (each.name.facts.get("figure") for each in beside)), None)
        for phrase in phrases:
            facts = {
                "is_aside": not self.heads,
                **({} if figure is None else {"figure": figure}),
                **phrase.facts,
            }
            for value in phrase.values:
                claim = Claim(
                    place, value, dict(facts), self.name, *line, self.mark, _in_full(cell)
                )
                yield Draft(claim, settings, reach, marks, cell.hidden or self.grid.hidden)

    def _refuses_spill(self, row: Row) -> bool:
        """Refuse a row in which a decimal comma has cut a number in two."""
        if self.grid.separator != "," or not self.heads:
            return False
        columns, is_long = self.columns, max(row.cells) > max(self.heads[-1].cells)
        for column in columns.of_values & row.cells.keys():
            before, after, headings = (
                row.cells[column].text,
                row.cells.get(column + 1),
                columns.headings[column],
            )
            if not (
                after
                and headings
                and re.fullmatch(r"[-+]?\d+", before)
                and _DECIMALS.fullmatch(after.text)
            ):
                continue
            is_loose = (
                is_long or columns.roles[column + 1] == "notes" or not columns.headings[column + 1]
            )
            if is_loose and headings[0].name.facts.get("figure") not in (*PAYS, "combinations"):
                for at, cell in row.cells.items():
                    self.submission.take(self.grid.place_of(row, at), cell.text, UNREAD)
                problem = f'"{before},{after.text}" spills into the next column: {_SPILL}.'
                self.submission.refuse(self.grid.place_of(row, column), before, problem, name="")
                return True
        return False


def _in_full(cell: Cell) -> str:
    """A cell's text with the digits that its number format hid, for what must match exactly."""
    is_plain = cell.unrounded and not set("%/") & set(cell.text)
    return re.sub(r"\d[\d.,]*", cell.unrounded.lstrip("-"), cell.text, count=1) if is_plain else ""
