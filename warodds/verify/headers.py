"""Telling a table's shape, and each column's role, from its header row."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from warodds.verify.claims import CONTEXT
from warodds.verify.printed import Form
from warodds.verify.sheets import Row
from warodds.verify.vocabulary import (
    DECK_COUNT,
    column_role,
    names_part_of_game,
    read_label,
)

OUTCOME_VALUES = ("pays", "combinations", "probability", "one_in", "contribution")
_WHOLE_BET_FIGURES = ("house_edge", "element_of_risk", "rtp_wagered", "standard_deviation")
_BARE_DECKS = re.compile(r"\d+|inf|infinite|∞", re.I)
_VALUE = re.compile(r"[-+]?[\d.,]+ ?%|\d*[.,]\d+")
_LONGEST_HEADER = 200


class Shape(Enum):
    """How a table lays out its claims."""

    LIST = auto()  # a figure and its value in each row
    OUTCOMES = auto()  # a lab's outcome table
    FIGURES_ACROSS = auto()  # a game in each row, a figure in each column
    GAMES_ACROSS = auto()  # a figure in each row, a deck count, bet or strategy in each column


@dataclass(frozen=True)
class Header:
    """The roles of the columns that are read. Each column of `across` has a claim in each cell."""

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

    def under(self, above: Row) -> "Header":
        """This header as the lower row of two, if the row above it groups its columns."""
        groups = [column for column in above.filled if column in self.across]
        if len({above.at(column).text for column in groups}) < 2:
            return self
        across = dict(self.across)
        for column in across:
            if starts := [start for start in groups if start <= column]:
                across[column] = f"{above.at(starts[-1]).text}: {across[column]}"
        return replace(self, across=across)


def read_header(row: Row) -> Header | None:
    """The header that a row is, if it is one."""
    texts = {c: row.cells[c].text for c in row.filled if len(row.cells[c].text) <= _LONGEST_HEADER}
    if len(texts) < 2 or any(map(_VALUE.fullmatch, texts.values())):
        return None
    roles = {column: role for column, text in texts.items() if (role := column_role(text)[0])}
    held = set(roles.values())
    labels = {c: label for c, text in texts.items() if (label := read_label(text))}

    def header(shape: Shape, read: tuple[str, ...], across: dict[int, str]) -> Header:
        # A header merged across two columns of words is one column.
        kept = {
            column: role
            for column, role in roles.items()
            if role in read
            and (role in ("claimed", *OUTCOME_VALUES) or texts.get(column - 1) != texts[column])
        }
        return Header(row, shape, kept, {c: text for c, text in across.items() if c not in kept})

    figures = {column: texts[column] for column in labels if roles.get(column) not in CONTEXT}
    if {"figure", "claimed"} <= held:
        return header(Shape.LIST, (*CONTEXT, "figure", "claimed", "unit"), figures)
    is_paytable = {"outcome", "pays"} <= held and len(figures) == 1
    if is_paytable or (held & {"outcome", "pays"} and held & set(OUTCOME_VALUES[1:])):
        whole = {c: texts[c] for c, label in labels.items() if label.figure in _WHOLE_BET_FIGURES}
        return header(Shape.OUTCOMES, (*CONTEXT, *OUTCOME_VALUES), whole)
    if figures and held & set(CONTEXT):
        return header(Shape.FIGURES_ACROSS, CONTEXT, figures)
    corner = min(texts)
    games = {c: f"{text} decks" for c, text in texts.items() if _BARE_DECKS.fullmatch(text)}
    if len(games) < 2 or roles.get(corner) not in ("decks", "figure"):
        games = {}
    if games or "figure" in held:
        games |= {
            c: t for c, t in texts.items() if DECK_COUNT.fullmatch(t) or names_part_of_game(t)
        }
    if not games:
        return None
    if "figure" not in held:
        roles[corner] = "figure"
    return header(Shape.GAMES_ACROSS, (*CONTEXT, "figure", "unit"), games)
