"""Turning a sheet's rows into claims. A row is read, listed as passed over, or refused."""

import re
from dataclasses import replace
from pathlib import Path

from warodds.errors import InputError, listed, quoted, unknown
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
from warodds.verify.vocabulary import (
    FIGURES,
    column_role,
    mentions_figure,
    read_label,
    split_unit,
    words,
)

_TOTALS = {"total", "totals", "sum", "grand total", "all", "overall"}
_NOT_CLAIMED = {"-", "\u2013", "\u2014", "n/a", "na", "undefined"}
_SPILL = 'put a value with a decimal comma in quotes, like "2,88%"'


class SheetReader:
    """Reads one sheet into a submission. A new header row starts a new table."""

    def __init__(self, sheet: Sheet, folder: Path, submission: Submission) -> None:
        self.sheet, self.submission = sheet, submission
        self.context = Context(titles=(sheet.name,) * bool(sheet.name), folder=folder)
        self.header: Header | None = None
        self.tables: dict[tuple[tuple[str, str], ...], OutcomeTable] = {}
        self.last_stated: dict[str, str] = {}
        # A workbook's numbers arrive with a point, whatever its text cells use.
        texts = [cell.text for row in sheet.rows for cell in row.cells]
        self.mark = decimal_mark(texts + ["0.0"] * bool(sheet.name))

    def read(self) -> None:
        """Read every row."""
        for row in self.sheet.rows:
            with self.submission.collecting():
                if header := read_header(row):
                    self._start_table(header)
                elif self.header is None or self._is_aside(row):
                    self._read_aside(row)
                else:
                    self._read_row(self.header, row)

    def _place(self, row: Row, column: int | None = None) -> str:
        cell = "row " if column is None else column_letters(column)
        return f"{self.sheet.place}, {cell}{row.number}"

    def _refuse(self, row: Row, column: int | None, problem: str) -> InputError:
        return InputError(f"{self._place(row, column)}: {problem}")

    def _text(self, row: Row, column: int | None) -> str:
        if column is None:
            return ""
        if problem := row.at(column).problem:
            raise self._refuse(row, column, problem)
        return row.at(column).text

    def _entry(self, row: Row, column: int, unit: Form | None) -> Entry:
        return Entry(self._place(row, column), self._text(row, column), unit, self.mark)

    def _start_table(self, header: Header) -> None:
        self.header, self.tables, self.last_stated = header, {}, {}
        if header.ignored:
            names = listed(quoted(header.row.at(column).text) for column in header.ignored)
            self.submission.notes.append(f"{self._place(header.row)}: ignored columns: {names}.")
        for column, role in header.roles.items():
            if header.column(role) != column:
                raise self._refuse(
                    header.row, column, f"a second column for {quoted(role)}: keep one."
                )

    def _is_aside(self, row: Row) -> bool:
        """Whether a row within a table is a caption, a footnote or a setting, and no data."""
        texts = row.texts
        return len(texts) == 1 or (len(texts) == 2 and column_role(texts[0])[0] == "decks")

    def _read_aside(self, row: Row) -> None:
        texts = row.texts
        if len(texts) == 1 and re.fullmatch(r"[^:=]+[:=][^:=]+", texts[0]):
            texts = [part.strip() for part in re.split("[:=]", texts[0])]
        role = column_role(texts[0])[0]
        is_setting = role in ("decks", "strategy", "bet") or words(texts[0]) == "rules"
        label = read_label(texts[0])
        if len(texts) == 2 and role and is_setting:
            stated = {**self.context.stated, role: texts[1]}
            self.context = replace(self.context, stated=stated)
        elif len(texts) == 2 and label and re.search(r"\d", texts[1]):
            entry = self._entry(row, row.filled[-1], None)._replace(text=texts[1])
            self.submission.claims.append(Claim(texts[0], entry, self.context))
        elif self._looks_like_claim(row):
            cause = (
                "is not a whole claim: give a figure and its value in their own columns"
                if self.header
                else 'stands under no known header: add one such as "figure, claimed"'
            )
            raise self._refuse(row, None, f"{quoted(' '.join(row.texts))} {cause}.")
        else:
            self.context = replace(self.context, titles=(texts[0], *self.context.titles[:3]))
            self.submission.notes.append(
                f"{self._place(row)}: not a claim: {quoted(' '.join(row.texts))}."
            )

    def _looks_like_claim(self, row: Row) -> bool:
        text = " ".join(row.texts)
        has_value = re.search(r"\d[.,/]\d|\d ?(to|for|in|:) ?\d", text)
        if re.search(r"\d ?%", text) or (has_value and mentions_figure(row.texts)):
            return True
        if self.header is None:
            return sum(bool(re.fullmatch(r"[-+]?\d*[.,]\d+", t)) for t in row.texts) > 1
        is_figure = words(split_unit(text)[0]) in FIGURES
        return is_figure or not re.search(r"[^\W\d]", text)

    def _read_row(self, header: Header, row: Row) -> None:
        self._check_strays(header, row)
        cells = {role: self._text(row, c) for c, role in header.roles.items() if role in CONTEXT}
        stated = {**self.context.stated, **{role: text for role, text in cells.items() if text}}
        if header.shape is Shape.OUTCOMES:
            self._read_outcome(header, row, stated)
            return
        label = self._text(row, header.column("figure"))
        unit = split_unit(self._text(row, header.column("unit")))[1]
        if header.shape is not Shape.FIGURES_ACROSS and not label:
            raise self._refuse(row, header.column("figure"), "no figure is named.")
        if (column := header.column("claimed")) is not None:
            entry = self._entry(row, column, unit or header.unit(column))
            if not entry.text:
                raise self._refuse(row, column, f"no value is claimed for {quoted(label)}.")
            self.submission.claims.append(Claim(label, entry, replace(self.context, stated=stated)))
        for column, heading in header.across.items():
            with self.submission.collecting():
                entry = self._entry(row, column, unit)
                by_decks = header.shape is Shape.DECKS_ACROSS
                context = replace(
                    self.context, stated=stated | ({"decks": heading} if by_decks else {})
                )
                if self._is_claimed(entry):
                    self.submission.claims.append(Claim(label or heading, entry, context))

    def _is_claimed(self, entry: Entry) -> bool:
        if entry.text and entry.text.lower() not in _NOT_CLAIMED:
            return True
        self.submission.notes.append(f"{entry.place}: no value is claimed.")
        return False

    def _check_strays(self, header: Header, row: Row) -> None:
        """Refuse a value that no column would check, above all half of a split number."""
        is_comma = self.sheet.separator == ","
        # A spill pushes later cells along, so it shows in a column that is not read, or in a
        # row that is longer than its header.
        is_long = len(row.cells) > len(header.row.cells)
        for column in row.filled:
            is_read = column in header.roles or column in header.across
            if is_read and not is_long:
                continue
            text, heading = row.at(column).text, header.row.at(column).text
            before = row.at(column - 1).text if column else ""
            holds_value = header.roles.get(column - 1) in ("claimed", *OUTCOME_VALUES)
            if (
                is_comma
                and (holds_value or column - 1 in header.across)
                and re.search(r"(?<![\d.,])\d+$", before)
                and re.fullmatch(r"\d+ ?(%|percent|(to|for) 1)?", text)
            ):
                raise self._refuse(
                    row, column - 1, f'"{before},{text}" spills into the next column: {_SPILL}.'
                )
            if is_read:
                continue
            if not heading:
                if column > header.row.filled[0] and re.search(r"\d", text):
                    cause = f"give it one, or {_SPILL}" if is_comma else "give it one"
                    raise self._refuse(row, column, f"{quoted(text)} has no header: {cause}.")
                self.submission.notes.append(
                    f"{self._place(row, column)}: ignored: {quoted(text)}."
                )
            elif header.across and re.fullmatch(r"[-+]?[\d.,]+ ?%|0[.,]\d+", text):
                raise self._refuse(header.row, column, unknown("figure", heading, FIGURES))

    def _read_outcome(self, header: Header, row: Row, stated: dict[str, str]) -> None:
        label = stated.pop("outcome", "")
        if words(self._text(row, row.filled[0])) in _TOTALS:
            label = "total"
        # A bet or game is often named only on the first of its rows.
        stated = self.last_stated = self.last_stated | stated
        context = replace(self.context, stated=stated)
        entries = {
            role: entry
            for column, role in header.roles.items()
            if role in OUTCOME_VALUES
            and (entry := self._entry(row, column, header.unit(column))).text
            and entry.text.lower() not in _NOT_CLAIMED
            and words(entry.text) not in _TOTALS
        }
        figure = read_label(label)
        if figure and len(entries) == 1 and figure.figure not in ("payout", "net"):
            (entry,) = entries.values()
            self.submission.claims.append(Claim(label, entry._replace(unit=None), context))
            return
        if not entries:
            raise self._refuse(row, None, f"{quoted(' '.join(row.texts))} has no value to check.")
        key = tuple(sorted(stated.items()))
        if key not in self.tables:
            self.tables[key] = OutcomeTable(self._place(header.row), context, [])
            self.submission.claims.append(self.tables[key])
        is_total = words(label) in _TOTALS or not (label or "pays" in entries)
        self.tables[key].rows.append(OutcomeRow(self._place(row), label, entries, is_total))
