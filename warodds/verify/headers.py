"""Telling a table's shape, and each column's role, from its header row."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from warodds.verify.claims import CONTEXT
from warodds.verify.printed import Form
from warodds.verify.sheets import Row
from warodds.verify.vocabulary import column_role, read_label, words

OUTCOME_VALUES = ("pays", "combinations", "probability", "one_in", "contribution")
_DECK_COUNT = re.compile(r"(\d+|inf|infinite|∞)[ -]?(decks?|shoe)?", re.I)
_LONGEST_HEADER = 200


class Shape(Enum):
    """How a table lays out its claims."""

    LIST = auto()  # a figure and its value in each row
    OUTCOMES = auto()  # a lab's outcome table
    FIGURES_ACROSS = auto()  # a game in each row, a figure in each column
    DECKS_ACROSS = auto()  # a figure in each row, a deck count in each column


@dataclass(frozen=True)
class Header:
    """The roles of the columns that are read; a wide table's claims are in `across`."""

    row: Row
    shape: Shape
    roles: dict[int, str]
    across: dict[int, str]

    def column(self, role: str) -> int | None:
        """The column with a role."""
        return next((column for column, held in self.roles.items() if held == role), None)

    def unit(self, column: int) -> Form | None:
        """The unit that a column's header gives."""
        is_one_in = self.roles.get(column) == "one_in"
        return Form.ONE_IN if is_one_in else column_role(self.row.at(column).text)[1]

    @property
    def ignored(self) -> list[int]:
        """The headed columns that are not read."""
        return [c for c in self.row.filled if c not in self.roles and c not in self.across]


def read_header(row: Row) -> Header | None:
    """The header that a row is, if it is one."""
    texts = {c: row.cells[c].text for c in row.filled if len(row.cells[c].text) <= _LONGEST_HEADER}
    roles = {column: role for column, text in texts.items() if (role := column_role(text)[0])}
    if not roles or len(texts) < 2:
        return None
    held = set(roles.values())

    def header(shape: Shape, read: tuple[str, ...], across: dict[int, str]) -> Header:
        return Header(row, shape, {c: r for c, r in roles.items() if r in read}, across)

    if {"figure", "claimed"} <= held:
        return header(Shape.LIST, (*CONTEXT, "figure", "claimed", "unit"), {})
    if held & {"outcome", "pays"} and held & set(OUTCOME_VALUES[1:]):
        return header(Shape.OUTCOMES, (*CONTEXT, *OUTCOME_VALUES), {})
    if any(re.fullmatch(r"[-+]?[\d.,]+ ?%|\d*[.,]\d+", text) for text in texts.values()):
        return None  # a row of values, even if one of its cells reads like a header
    figures = {c: t for c, t in texts.items() if roles.get(c) not in CONTEXT and read_label(t)}
    if figures and held & set(CONTEXT):
        if {"outcome", "pays"} <= held and len(figures) == 1:
            return header(Shape.OUTCOMES, (*CONTEXT, "pays"), {})
        return header(Shape.FIGURES_ACROSS, CONTEXT, figures)
    counts = {c: match for c, text in texts.items() if (match := _DECK_COUNT.fullmatch(text))}
    corner = min(texts)
    is_named = all(match[2] for match in counts.values()) and "figure" in held
    if counts and (is_named or (roles.get(corner) in ("decks", "figure") and len(counts) > 1)):
        if "figure" not in held:
            roles[corner] = "figure"
        decks = {column: words(match[1]) or "inf" for column, match in counts.items()}
        return header(Shape.DECKS_ACROSS, (*CONTEXT, "figure", "unit"), decks)
    return None
