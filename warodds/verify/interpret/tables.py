"""One table's cells as claims. A value is whatever its row and its column say that it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from warodds.errors import listed, quoted
from warodds.reading.parts import Cell, Grid, Row
from warodds.verify.claims import HARMLESS, IGNORED, SETTING, Claim
from warodds.verify.interpret.drafts import Desk, Draft
from warodds.verify.interpret.labels import Label, Labeller, settled
from warodds.verify.interpret.language import NUMBER_ROLES, is_blank, is_figure_like
from warodds.verify.interpret.layout import Layout
from warodds.verify.interpret.phrases import OF_AN_OUTCOME
from warodds.verify.interpret.scopes import Reach, Setting
from warodds.verify.printed import pay_in_words

_SPILL = 'put a value with a decimal comma in quotes, like "2,88%"'
_PAYS = ("payout", "odds", "net")


class Table:
    """Header rows and the data rows below them."""

    def __init__(
        self,
        desk: Desk,
        grid: Grid,
        layout: Layout,
        heads: list[Row],
        mark: str | None,
        claimed: int | None = None,
    ) -> None:
        self.desk, self.grid, self.layout, self.heads, self.mark = desk, grid, layout, heads, mark
        self.language, self.submission = desk.language, desk.submission
        self.labeller = Labeller(desk)
        self.claimed = claimed  # a column known to hold values, whatever they look like
        self.rows: list[tuple[Row, Reach]] = []

    @property
    def lists_figures(self) -> bool:
        """Whether a column is headed as holding the names of figures."""
        return any(
            self.layout.role(cell) == "figure" for row in self.heads for cell in row.cells.values()
        )

    def add(self, row: Row, reach: Reach) -> None:
        """Take a data row."""
        self.rows.append((row, reach))

    def takes_as_head(self, row: Row, is_next: bool) -> bool:
        """Whether a row says more about each column: "Decks, 6, 8", or a row of units."""
        if not self.heads or not is_next or len(row.cells) < 2:
            return False
        if self.layout.is_across(row) and not self.layout.is_setting(row):
            return True
        is_indented = (
            min(row.cells) > min(self.heads[0].cells) or next(iter(row.cells.values())).is_copy
        )
        return (
            not self.rows
            and is_indented
            and all(
                not self.language.is_value(cell.text)
                or (
                    cell.text.isdigit()
                    and any(self.layout.role(c) == "decks" for c in self.heads[-1].cells.values())
                )
                for cell in row.cells.values()
            )
        )

    def under(self, head: Row) -> "Table":
        """The table from here on, with this row among its headers."""
        role = self.layout.role(next(iter(head.cells.values())))
        others = [
            row
            for row in self.heads
            if not (
                self.layout.is_across(row)
                and self.layout.role(next(iter(row.cells.values()))) == role
            )
        ]
        if len(others) == len(self.heads) or not self.rows:
            self.heads.append(head)
            return self
        self.read()
        return Table(self.desk, self.grid, self.layout, [*others, head], self.mark)

    def pays_in_words(self, row: Row, any_value: bool = False) -> bool:
        """Whether a row gives a pay, such as "push", in a column of pays."""
        return any(
            (any_value or pay_in_words(row.cells[column].text) is not None)
            and self.language.label(cell.text).name.facts.get("figure") in _PAYS
            for head in self.heads
            for column, cell in head.cells.items()
            if column in row.cells
        )

    def read(self) -> None:
        """Add the table's claims to the desk."""
        self._find_columns()
        above: dict[int, Label] = {}
        lines = [(row, reach, self._labels(row, above)) for row, reach in self.rows]
        for axis in (
            [label for *_, labels in lines for label in labels],
            [x for own in self.columns.values() for x in own],
        ):
            has_outcomes = any(label.is_only_an_event for label in axis)
            for label in axis:
                label.among_outcomes = has_outcomes
        drafts = [
            draft for row, reach, labels in lines for draft in self._drafts(row, reach, labels)
        ]
        self._read_pays(drafts)
        self.desk.drafts += [draft for _, _, draft in drafts if draft.claim.facts]
        if self.unused:
            names = listed(
                quoted(self.columns[c][0].text) for c in sorted(self.unused) if self.columns[c]
            )
            self.submission.notes.append(
                f"{self.grid.place_of(self.heads[-1])}: ignored columns: {names}."
            )

    def _find_columns(self) -> None:
        """Each column's labels, lowest header first, its role, and whether it holds values."""
        width = max(
            (max(row.cells) for row in (*self.heads, *(row for row, _ in self.rows))), default=0
        )
        self.columns: dict[int, list[Label]] = defaultdict(list)
        self.roles: dict[int, str] = defaultdict(str)
        self.unused: set[int] = set()
        counts = Counter(column for row, _ in self.rows for column in self.layout.values(row))
        counts.update([self.claimed] if self.claimed else [])
        self.first = min((min(row.cells) for row, _ in self.rows), default=0)
        for head in reversed(self.heads):
            corner = next(iter(head.cells.values()))
            across = self.layout.role(corner) if self.layout.is_across(head) else ""
            label = None
            for column in range(width + 1):
                if cell := head.cells.get(column):
                    role = across if cell is not corner else ""
                    if not role and cell.text.isdigit():
                        role = "decks"
                    label = self.labeller.label(
                        self.grid.place_of(head, column), cell, role, is_heading=True
                    )
                    is_lowest = not self.columns[column]
                    if is_lowest or (not self.roles[column] and column not in counts):
                        self.roles[column] = self.roles[column] or label.name.role
                elif (
                    head is self.heads[-1]
                    or across
                    or (
                        label
                        and min(head.cells)
                        == self.first
                        == max(c for c in head.cells if c < column)
                        and len(self.heads[-1].cells) > 0
                        and label.name.role
                    )
                ):
                    label = None
                if label:
                    self.columns[column].append(label)
        self.value_columns = set()
        for column, count in counts.items():
            role, heads = self.roles[column], self.columns[column]
            names = [label.name for label in heads]
            is_named = any(name.facts.keys() & {"figure", "status"} for name in names)
            cells = [row.cells[column].text for row, _ in self.rows[:200] if column in row.cells]
            if role == "bet" and all(re.match("[$£€¥]", text) for text in cells):
                self.roles[column] = role = "stake"
            if role == "outcome" and column == self.first and count * 2 > len(self.rows):
                heads[0].name = replace(heads[0].name, facts={"figure": "payout"})
            elif (
                role in (*NUMBER_ROLES, "reference", "notes")
                and (column == self.first or not is_named or len(heads) == 1)
            ) or (
                column == self.first
                and not is_named
                and all(
                    "odds" in self.language.label(t).name.facts or not self.language.is_value(t)
                    for t in cells
                )
            ):
                continue
            self.value_columns.add(column)

    def _labels(self, row: Row, above: dict[int, Label]) -> list[Label]:
        """A row's labels. Those left blank at its start are the ones above."""
        labels = []
        for column in sorted({*row.cells, *above} - self.value_columns):
            role, cell = self.roles[column], row.cells.get(column)
            if cell is None:
                is_leading = column < min(row.cells)
                is_named = any(c not in self.value_columns for c in row.cells) or role not in (
                    "",
                    "figure",
                )
                if is_leading and is_named and role not in ("outcome", "notes", "reference"):
                    labels.append(above[column])
                elif role in ("bet", "decks", "rules", "paytable") and above[column].name.facts.get(
                    "bet"
                ) != ("main",):
                    problem = (
                        f"it is blank under {quoted(above[column].text)}: repeat that, or "
                        "name another."
                    )
                    self.submission.refuse(self.grid.place_of(row, column), "", problem)
                continue
            place, heads = self.grid.place_of(row, column), self.columns[column]
            if any(head.is_ignored for head in heads):
                self.submission.take(place, cell.text, IGNORED)
            elif not self._is_valued_note(column, cell):
                is_free = role in ("notes", "reference") or (
                    not role and column > self.first and (not heads or bool(heads[0].name.unknown))
                )
                is_free = is_free or (
                    role in ("figure", "scenario") and any("figure" in x.name.facts for x in labels)
                )
                label = self.labeller.label(place, cell, role, is_free=is_free)
                if is_free and not label.name.facts and heads:
                    self.unused.add(column)
                if label.is_total and role == "bet" and column in above:
                    labels.append(above[column])
                elif not label.is_total:
                    above[column] = label
                labels += [label, *(head for head in heads if head.qualifies_rows)]
                self.labeller.check_heading(heads, label)
        return labels

    def _is_valued_note(self, column: int, cell: Cell) -> bool:
        if self.roles[column] != "notes" or not re.search(r"\d", cell.text):
            return False
        return any(
            is_figure_like(v) for phrase in self.language.values(cell.text) for v in phrase.values
        )

    def _drafts(
        self, row: Row, reach: Reach, labels: list[Label]
    ) -> Iterator[tuple[int, int, Draft]]:
        if self._spills(row):
            return
        for column, cell in row.cells.items():
            is_note = self._is_valued_note(column, cell)
            if column not in self.value_columns and not is_note:
                continue
            place, heads = self.grid.place_of(row, column), self.columns[column]
            lexicon = self.language.lexicon
            if (
                lexicon.ignores(place)
                or lexicon.ignores(cell.text)
                or any(x.is_ignored for x in (*labels, *heads))
            ):
                self.submission.take(place, cell.text, IGNORED)
            elif cell.problem:
                self.submission.refuse(place, cell.text, cell.problem, name="")
            elif is_blank(cell.text) or (
                self.language.label(cell.text).event.facts.get("event") == ("total",)
                and not self.language.is_value(cell.text)
            ):
                self.submission.take(place, cell.text, HARMLESS, "no value is claimed")
                self.submission.notes += [f"{place}: no value is claimed."] * is_blank(cell.text)
            elif self.heads and not heads:
                advice = (
                    f"give it one, or {_SPILL}" if self.grid.separator == "," else "give it one"
                )
                self.submission.refuse(
                    place, cell.text, f"{quoted(cell.text)} has no header: {advice}.", name=""
                )
            else:
                for draft in self._cell(place, cell, reach, labels, heads):
                    yield row.number, column, draft

    def _cell(
        self, place: str, cell: Cell, reach: Reach, labels: list[Label], heads: list[Label]
    ) -> Iterator[Draft]:
        is_alone = len(self.value_columns) == 1
        settings, figure, line = settled(
            self.labeller,
            labels,
            heads,
            reach,
            is_alone,
            "odds" in self.language.label(cell.text).name.facts
            if " " in cell.text or ":" in cell.text
            else False,
        )
        if settings is None:
            self.submission.take(place, cell.text, "unread", "its label is not understood")
            return
        is_pay = figure in _PAYS and pay_in_words(cell.text) is not None
        phrases = self.language.values(cell.text) if not is_pay else []
        if not is_pay and (not phrases or any(p.left_over or not p.values for p in phrases)):
            self.submission.refuse(
                place,
                cell.text,
                f"cannot read {quoted(cell.text)} as a number: write it like 2.88%, 0.0288, "
                "23/311, 1 in 13.5 or 10 to 1.",
                name="",
            )
            return
        marks = frozenset(cell.marks).union(*(label.marks for label in (*labels, *heads)))
        hidden = cell.hidden or self.grid.hidden
        if cell.hidden:
            self.submission.notes.append(f"{place}: the cell is hidden; it was read too.")
        values = [(p.facts, value) for p in phrases for value in p.values] or [({}, cell.text)]
        for own, value in values:
            facts = {**({"figure": figure} if figure else {"figure": None}), **own}
            facts |= {"is_aside": True} if not self.heads else {}
            claim = Claim(
                place,
                value,
                facts,
                self.grid.place_of(self.rows[0][0]),
                line.place if line else "",
                line.text if line else "",
                self.mark,
                _in_full(cell),
            )
            yield Draft(claim, settings, reach, marks, hidden)

    def _spills(self, row: Row) -> bool:
        """Refuse a row in which a decimal comma has cut a number in two."""
        if self.grid.separator != "," or not self.heads:
            return False
        is_long = max(row.cells) > max(self.heads[-1].cells)
        for column in self.value_columns & row.cells.keys():
            before, after = row.cells[column].text, row.cells.get(column + 1)
            is_loose = is_long or self.roles[column + 1] == "notes" or not self.columns[column + 1]
            if (
                is_loose
                and after
                and self.columns[column]
                and re.fullmatch(r"[-+]?\d+", before)
                and re.fullmatch(r"\d+ ?(%|percent|(to|for) 1)?", after.text)
                and self.columns[column][0].name.facts.get("figure") not in (*_PAYS, "combinations")
            ):
                for at, cell in row.cells.items():
                    self.submission.take(self.grid.place_of(row, at), cell.text, "unread")
                problem = f'"{before},{after.text}" spills into the next column: {_SPILL}.'
                self.submission.refuse(self.grid.place_of(row, column), before, problem, name="")
                return True
        return False

    def _read_pays(self, drafts: list[tuple[int, int, Draft]]) -> None:
        """Decide what each line's pay is: the name of an outcome, stated odds, or a claim."""
        stated: dict[Setting, Draft] = {}
        rows, columns = defaultdict(list), defaultdict(list)
        for number, column, draft in drafts:
            rows[number].append(draft)
            columns[column].append(draft)
            stated |= {s: draft for s in draft.labels if "odds" in s.facts and s not in stated}
        for setting, draft in stated.items():
            self.desk.state_odds(
                setting,
                [s for s in draft.labels if s is not setting]
                + [
                    replace(
                        setting,
                        facts={k: x for k, x in setting.facts.items() if k in ("bet", "paytable")},
                    )
                ],
                draft.reach,
            )
        for number, column, draft in drafts:
            claim = draft.claim
            if claim.facts.get("figure") not in _PAYS or any(
                "event" in s.facts for s in draft.labels
            ):
                continue
            is_column = any(head.name.facts.get("figure") in _PAYS for head in self.columns[column])
            line = rows[number] if is_column else columns[column] if len(columns) > 1 else []
            peers = [
                d
                for d in line
                if d.claim.facts.get("figure") not in (*_PAYS, None) and d.claim.facts
            ]
            names_bet = any("bet" in s.facts or "paytable" in s.facts for s in draft.labels)
            is_outcome = all(d.claim.facts["figure"] in OF_AN_OUTCOME for d in peers)
            if peers and is_outcome and not (names_bet and self._has_one_line_a_bet(drafts, draft)):
                for each in (draft, *peers):
                    each.claim.line, each.claim.label = (
                        claim.place,
                        each.claim.label or f"pays {claim.text}",
                    )
            elif (
                peers
                and pay_in_words(claim.text) is None
                and sum(d.claim.facts.get("figure") in _PAYS for d in line) == 1
                and (claim.facts["figure"] != "odds" or " in " not in claim.text)
            ):
                unit = next(
                    (s.facts["unit"] for s in draft.labels if s.facts.get("unit") == "for"), None
                )
                text = claim.unrounded or claim.text
                odds = Setting(
                    claim.place,
                    claim.text,
                    {"odds": f"{text} for 1" if unit and re.fullmatch(r"[\d.,]+", text) else text},
                )
                for peer in peers:
                    peer.labels = [*peer.labels, odds]
                self.desk.state_odds(
                    odds,
                    [
                        replace(s, facts={k: x for k, x in s.facts.items() if k != "unit"})
                        for s in draft.labels
                    ],
                    draft.reach,
                )
                self.submission.take(
                    claim.place, claim.text, SETTING, "the odds that its figures are for"
                )
                claim.facts = {}
        # A row with no name and no pay, below named outcomes, is their total.
        if any(draft.claim.line for *_, draft in drafts):
            for number, _, draft in drafts:
                if (
                    not draft.claim.line
                    and draft.claim.facts.get("figure") in OF_AN_OUTCOME
                    and all(
                        c in self.value_columns
                        for c in next(r for r, _ in self.rows if r.number == number).cells
                    )
                ):
                    draft.claim.line, draft.claim.label = f"{draft.claim.table} total", "total"
                    draft.claim.facts["event"] = ("total",)

    @staticmethod
    def _has_one_line_a_bet(drafts: list[tuple[int, int, Draft]], draft: Draft) -> bool:
        def game(each: Draft) -> list[object]:
            return [
                s.facts.get(key)
                for s in each.labels
                for key in ("bet", "paytable", "decks")
                if key in s.facts
            ]

        return (
            sum(
                d.claim.facts.get("figure") in (*_PAYS, None) and game(d) == game(draft)
                for *_, d in drafts[:200]
            )
            <= 1
        )


def _in_full(cell: Cell) -> str:
    """A cell's text with the digits that its number format hid, for what must match exactly."""
    is_plain = cell.unrounded and not set("%/") & set(cell.text)
    return re.sub(r"\d[\d.,]*", cell.unrounded.lstrip("-"), cell.text, count=1) if is_plain else ""
