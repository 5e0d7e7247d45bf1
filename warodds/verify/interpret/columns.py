"""What each column of a table holds: labels of some role, or values."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from warodds.reading.parts import Grid, Row
from warodds.verify.interpret.figure_words import OF_AN_OUTCOME
from warodds.verify.interpret.labels import Label, Labeller
from warodds.verify.interpret.language import NUMBER_ROLES
from warodds.verify.interpret.layout import Layout, first_of
from warodds.verify.interpret.parsing import Phrase
from warodds.verify.interpret.phrases import ODDS
from warodds.verify.numerals import MONEY_SIGNS

_SAMPLE = 200
_CHANCES = ("probability", "hit_frequency")


class Columns:
    """The headings over each column, lowest first, its role, and whether it holds values."""

    def __init__(
        self, labeller: Labeller, grid: Grid, heads: Sequence[Row], rows: Sequence[Row]
    ) -> None:
        self.labeller, self.grid, self.layout = labeller, grid, Layout(labeller.language)
        self.headings: dict[int, list[Label]] = defaultdict(list)
        self.roles: dict[int, str] = defaultdict(str)
        self.first = min((min(row.cells) for row in rows), default=0)
        counts = Counter(column for row in rows for column in self.layout.values(row))
        width = max((max(row.cells) for row in (*heads, *rows)), default=0)
        for head in reversed(heads):
            self._add_headings(head, width, is_lowest=head is heads[-1])
        for column in sorted(self.headings):
            self._restate(self.headings[column], self.headings.get(column - 1, []))
        for column, headings in self.headings.items():
            lent = headings[: 1 if column in counts else None]  # a group's role is not its columns'
            self.roles[column] = next(filter(None, (each.name.role for each in lent)), "")
        if heads and self.layout.is_across(heads[-1]) and self.roles[self.first] == "reference":
            self.roles[self.first] = ""  # that role is the header row's own
        # Over a column of labels, these say something of every row: "Result (always war)".
        self.qualifying: dict[int, list[Label]] = defaultdict(list)
        for column, headings in self.headings.items():
            saying = (each for each in headings if each.name.facts.keys() - {"unit", "status"})
            self.qualifying[column] = [each for each in saying if "sides" not in each.name.kinds]
        self.of_values = {
            column
            for column, count in counts.items()
            if self._holds_values(
                column, rows, is_mostly=2 * count > sum(column in r.cells for r in rows)
            )
        }

    def _add_headings(self, head: Row, width: int, is_lowest: bool) -> None:
        """A heading in an upper row reaches to the right, as far as the next."""
        corner = first_of(head)
        across = self.layout.role(corner) if self.layout.is_across(head) else ""
        label = None
        for column in range(width + 1):
            if cell := head.cells.get(column):
                role = (
                    ""
                    if cell is corner
                    else across.replace("reference", "scenario") or "decks" * cell.text.isdigit()
                )
                label = self.labeller.label(self.grid.place_of(head, column), cell, role)
            elif is_lowest or across or (label and label.name.role and label.text == corner.text):
                label = None
            if label:
                self.headings[column].append(label)

    def _restate(self, headings: list[Label], left: Sequence[Label]) -> None:
        """A column headed only "1 in" gives the chance to its left again."""
        said = {key: x for heading in headings for key, x in heading.name.facts.items()}
        figure = left and left[0].name.facts.get("figure")
        if said.get("unit") == "one_in" and "figure" not in said and figure in _CHANCES:
            headings.append(left[0])

    def _holds_values(self, column: int, rows: Sequence[Row], is_mostly: bool) -> bool:
        role, headings = self.roles[column], self.headings[column]
        texts = [row.cells[column].text for row in rows[:_SAMPLE] if column in row.cells]
        said = {key for heading in headings for key in heading.name.facts}
        if role == "bet" and all(re.match(f"[{MONEY_SIGNS}]", text) for text in texts):
            self.roles[column] = "stake"
            return False
        if (
            column == self.first
            and is_mostly
            and headings
            and self._names_pays(headings[0], column)
        ):
            headings[0].name = headings[0].event = Phrase({"figure": "payout"})
            return True
        if role == "figure" and texts[1:] and texts == [str(n + 1) for n in range(len(texts))]:
            self.roles[column] = "reference"  # the rows are numbered under "Item"
            return False
        if column == self.first and not is_mostly:
            return False
        if role == "reference":  # "Manufacturer's value" is no reference
            return column != self.first and ("status" in said or any("%" in text for text in texts))
        if role in (*NUMBER_ROLES, "notes"):
            return column != self.first and len(headings) > 1 and "figure" in said
        if column == self.first and said.isdisjoint(("figure", "status")):
            return not all(ODDS.fullmatch(text) for text in texts)
        return is_mostly or role not in ("bet", "strategy", "outcome")

    def _names_pays(self, heading: Label, column: int) -> bool:
        """Whether numbers under "Win" or "Outcome" are pays that name the rows."""
        others = (
            own[0].name.facts.get("figure")
            for c, own in self.headings.items()
            if own and c != column
        )
        is_outcome = heading.name.role == "outcome" or heading.event.facts.get("event") == ("win",)
        return is_outcome and not set(others).isdisjoint(OF_AN_OUTCOME)
