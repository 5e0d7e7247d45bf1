"""Turning a sheet's rows into claims. A row is read, listed as passed over, or refused."""

import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from warodds.errors import InputError, listed, quoted
from warodds.verify import vocabulary
from warodds.verify.captions import is_figure_label, looks_like_claim, settings_in, title_in
from warodds.verify.claims import (
    CONTEXT,
    Claim,
    Context,
    Entry,
    OutcomeRow,
    OutcomeTable,
    Submission,
)
from warodds.verify.headers import OUTCOME_VALUES, Header, Shape, read_header
from warodds.verify.printed import Form, decimal_mark
from warodds.verify.sheets import Row, Sheet, column_letters
from warodds.verify.vocabulary import FIGURES, column_role, read_label, split_unit, words

_TOTALS = {"total", "totals", "sum", "grand total", "all", "overall"}
_NOT_CLAIMED = {"", "-", "\u2013", "\u2014", "n/a", "na", "undefined"}
_SPILL = 'put a value with a decimal comma in quotes, like "2,88%"'
_VALUE = re.compile(r"\W{0,3}\d[\d,]*(\.\d*)?\W{0,2}")
_MOST_TITLES = 8


class SheetReader:
    """Reads one sheet into a submission. A new header row starts a new table."""

    def __init__(self, sheet: Sheet, folder: Path, submission: Submission) -> None:
        self.sheet, self.submission = sheet, submission
        self.unused = settings_in([sheet.name])  # what is stated, and no claim has yet followed
        self.context = Context(captioned=dict(self.unused), titles=(sheet.name,), folder=folder)
        self.header: Header | None = None
        self.tables: dict[tuple[tuple[str, str], ...], OutcomeTable] = {}
        self.above: dict[str, str] = {}
        # A workbook's numbers arrive with a point, whatever its text cells use.
        texts = [cell.text for row in sheet.rows for cell in row.cells]
        self.mark = decimal_mark(texts + ["0.0"] * bool(sheet.name))

    def read(self) -> dict[str, str]:
        """Read every row; return the settings that no claim followed."""
        caption, rows = Row(0, []), self.sheet.rows
        for before, row, following in zip([caption, *rows], rows, [*rows[1:], None], strict=False):
            with self.submission.collecting():
                if header := read_header(row):
                    self._start_table(header.under(caption))
                elif self.header is None or self._is_aside(before, row, following):
                    caption = row
                    self._read_aside(row)
                    continue
                else:
                    self._read_row(self.header, row)
            caption = Row(0, [])
        return self.unused

    def _place(self, row: Row, column: int | None = None) -> str:
        cell = "row " if column is None else column_letters(column)
        return f"{self.sheet.place}, {cell}{row.number}"

    def _refuse(self, row: Row, column: int | None, problem: str) -> InputError:
        return InputError(f"{self._place(row, column)}: {problem}")

    def _note(self, row: Row, column: int | None, note: str) -> None:
        self.submission.notes.append(f"{self._place(row, column)}: {note}")

    def _text(self, row: Row, column: int | None) -> str:
        if column is None:
            return ""
        if problem := row.at(column).problem:
            raise self._refuse(row, column, problem)
        return row.at(column).text

    def _entry(self, row: Row, column: int, unit: Form | None) -> Entry:
        text, unrounded = self._text(row, column), row.at(column).unrounded
        return Entry(self._place(row, column), text, unit, self.mark, unrounded)

    def _add(self, claim: Claim | OutcomeTable) -> None:
        self.submission.claims.append(claim)
        self.unused = {}

    def _start_table(self, header: Header) -> None:
        self.header, self.tables, self.above = header, {}, {}
        if header.ignored:
            names = listed(quoted(header.row.at(column).text) for column in header.ignored)
            self._note(header.row, None, f"ignored columns: {names}.")
        for column, role in header.roles.items():
            if header.column(role) != column:
                problem = f"a second column for {quoted(role)}: keep one."
                raise self._refuse(header.row, column, problem)

    def _is_aside(self, before: Row, row: Row, following: Row | None) -> bool:
        """Whether a row within a table is a caption, a footnote or a setting, and no data."""
        texts = row.texts
        if len(texts) == 1 or column_role(texts[0])[0] in ("decks", "commission"):
            return True
        if row.number > before.number + 1:  # set apart, like a signature, and with nothing to judge
            holds_value = any(_VALUE.fullmatch(text) or read_label(text) for text in texts)
            if not (holds_value or looks_like_claim(texts) or any(c.problem for c in row.cells)):
                return True
        return not re.search(r"\d", "".join(texts)) and bool(following and read_header(following))

    def _read_aside(self, row: Row) -> None:
        texts, shown = row.texts, quoted(" ".join(row.texts))
        if len(texts) == 1 and re.fullmatch(r"[^:=()]+[:=][^:=()]+", texts[0]):
            texts = [part.strip() for part in re.split("[:=]", texts[0])]
        has_value = re.match(r"\D{0,10}\d", texts[-1]) or row.at(row.filled[-1]).problem
        if len(texts) == 2 and has_value and is_figure_label(texts[0]):
            entry = self._entry(row, row.filled[-1], None)._replace(text=texts[1])
            self._add(Claim(texts[0], entry, self.context))
            return
        settings = settings_in(row.texts)
        rest = [text.replace(settings.get("commission", "\0"), "") for text in row.texts]
        is_half = self.header and (words(texts[0]) in FIGURES or not re.search(r"[^\W\d]", shown))
        if is_half or looks_like_claim(rest):
            cause = (
                "is not a whole claim: give a figure and its value in their own columns"
                if self.header
                else 'stands under no known header: add one such as "figure, claimed"'
            )
            raise self._refuse(row, None, f"{shown} {cause}.")
        titles = (*title_in(row.texts), *self.context.titles[:-1])[:_MOST_TITLES]
        captioned = {**self.context.captioned, **settings}
        self.context = replace(self.context, captioned=captioned, titles=(*titles, self.sheet.name))
        self.unused |= settings
        self.tables, self.above = {}, {}
        taken = f"taken as the {listed(settings)}" if settings else "not a claim"
        self._note(row, None, f"{taken}: {shown}.")

    def _read_row(self, header: Header, row: Row) -> None:
        self._check_strays(header, row)
        cells = {role: self._text(row, c) for c, role in header.roles.items() if role in CONTEXT}
        own = {role: text for role, text in cells.items() if text}
        if header.shape is Shape.OUTCOMES:
            context = self._read_outcome(header, row, own)
        else:
            context = replace(self.context, stated=own)
            for role in ("rules", "decks", "bet"):
                if role in self.above and role not in context.stated:
                    self._note(
                        row,
                        header.column(role),
                        "it is blank, and the cell above it was not assumed.",
                    )
            self.above |= own
        label, unit_text = (self._text(row, header.column(role)) for role in ("figure", "unit"))
        unit = split_unit(unit_text)[1]
        if "figure" in header.roles.values() and not label:
            raise self._refuse(row, header.column("figure"), "no figure is named.")
        if vocabulary.split_base(words(unit_text))[1]:
            label += f" ({unit_text})"
        if (column := header.column("claimed")) is not None:
            entry = self._entry(row, column, unit or header.unit(column))
            if not entry.text:
                raise self._refuse(row, column, f"no value is claimed for {quoted(label)}.")
            self._add(Claim(label, entry, context))
        for column, heading in header.across.items():
            with self.submission.collecting():
                entry = self._entry(row, column, unit if column_role(heading)[0] is None else None)
                if entry.text.lower() not in _NOT_CLAIMED:
                    name = f"{heading}: {label}" if header.shape is Shape.GAMES_ACROSS else heading
                    self._add(Claim(name, entry, context))
                elif header.shape in (Shape.FIGURES_ACROSS, Shape.GAMES_ACROSS):
                    self._note(row, column, "no value is claimed.")

    def _check_strays(self, header: Header, row: Row) -> None:
        """Refuse a value that no column would check, above all half of a split number."""
        is_comma = self.sheet.separator == ","
        # A spill pushes later cells along, so it shows in a column that is not read, or in a
        # row that is longer than its header.
        is_long = row.filled[-1] >= len(header.row.cells)
        for column in row.filled:
            is_read = column in header.roles or column in header.across
            if is_read and not is_long:
                continue
            text, heading = row.at(column).text, header.row.at(column).text
            before = row.at(column - 1).text if column else ""
            is_decimal = header.roles.get(column - 1) in ("claimed", *OUTCOME_VALUES[2:])
            if (
                is_comma
                and (is_decimal or column - 1 in header.across)
                and re.search(r"(?<![\d.,])\d+$", before)
                and re.fullmatch(r"\d+ ?(%|percent|(to|for) 1)?", text)
            ):
                problem = f'"{before},{text}" spills into the next column: {_SPILL}.'
                raise self._refuse(row, column - 1, problem)
            if is_read:
                continue
            if not heading:
                if column > header.row.filled[0] and re.search(r"\d", text):
                    cause = f"give it one, or {_SPILL}" if is_comma else "give it one"
                    raise self._refuse(row, column, f"{quoted(text)} has no header: {cause}.")
                self._note(row, column, f"ignored: {quoted(text)}.")
            elif header.shape in (Shape.FIGURES_ACROSS, Shape.GAMES_ACROSS) and (
                re.fullmatch(r"[-+]?([\d.,]+ ?%|0[.,]\d+)", text)
                or get_close_matches(words(heading), FIGURES, cutoff=0.85)
            ):
                raise self._refuse(header.row, column, vocabulary.unknown_figure(heading))

    def _read_outcome(self, header: Header, row: Row, own: dict[str, str]) -> Context:
        label = own.pop("outcome", "")
        if words(first := self._text(row, row.filled[0])) in _TOTALS:
            label, own = first, {role: text for role, text in own.items() if text != first}
        self.above |= own  # a bet or game is often named only on the first of its rows
        context = replace(self.context, stated=dict(self.above))
        entries = {
            role: entry
            for column, role in header.roles.items()
            if role in OUTCOME_VALUES
            and (entry := self._entry(row, column, header.unit(column))).text.lower()
            not in _NOT_CLAIMED
            and words(entry.text) not in _TOTALS
        }
        if not entries:
            raise self._refuse(row, None, f"{quoted(' '.join(row.texts))} has no value to check.")
        if (figure := read_label(label)) and figure.figure not in ("payout", "net"):
            is_plain = figure.figure in ("variance", "standard_deviation", "average_wager")
            for entry in entries.values():
                self._add(Claim(label, entry._replace(unit=None) if is_plain else entry, context))
            return context
        if "pays" in entries:
            entries["pays"] = entries["pays"].in_full()
        key = tuple(sorted(context.stated.items()))
        if key not in self.tables:
            self.tables[key] = OutcomeTable(self._place(header.row), context, [])
            self._add(self.tables[key])
        is_total = words(label) in _TOTALS or not (label or "pays" in entries)
        if is_total and len(entries) > 1 and "pays" in entries:
            del entries["pays"]
            self._note(row, header.column("pays"), "ignored: pays have no total.")
        for column, role in header.roles.items():
            if role in OUTCOME_VALUES and role not in entries and not is_total:
                self._note(row, column, "no value is claimed.")
        self.tables[key].rows.append(OutcomeRow(self._place(row), label, entries, is_total))
        return context
