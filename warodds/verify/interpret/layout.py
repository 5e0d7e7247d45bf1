"""Which rows of a grid are headers, settings and data. It goes by words, never by results."""

from warodds.reading.parts import Cell, Row
from warodds.verify.interpret.language import NUMBER_ROLES, Language, is_blank, is_figure_like
from warodds.verify.interpret.phrases import ODDS

_OF_A_GAME = (*NUMBER_ROLES, "strategy", "rules", "bet", "base")
_ASIDE_ROLES = ("reference", "notes")


def first_of(row: Row) -> Cell:
    """A row's leftmost cell."""
    return next(iter(row.cells.values()))


class Layout:
    """Tells rows apart in one language."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def role(self, cell: Cell) -> str:
        """What a heading says that its column or row holds."""
        if self.language.is_value(cell.text):
            return ""
        name = self.language.name(cell.text)
        is_a_label = {"strategy": "play" in name.facts, "ties": name.values}.get(name.role)
        return "" if is_a_label else name.role  # as "Always war" and "2 ties in a row" are

    def values(self, row: Row) -> list[int]:
        """The columns that hold a number, or what should have been one."""
        return [
            c for c, cell in row.cells.items() if cell.problem or self.language.is_value(cell.text)
        ]

    def is_heading(self, cell: Cell) -> bool:
        """Whether a cell names what a column holds."""
        if self.language.is_value(cell.text):
            return False
        name = self.language.name(cell.text)
        says = name.role or name.facts.keys() & {"figure", "status", "unit", "extreme"}
        return bool(says) and not (
            name.left_over or name.values or name.kinds & {"remark", "denial"}
        )

    def is_across(self, row: Row) -> bool:
        """Whether a row's first cell says what its others are: "Decks, 6, 8"."""
        first, *rest = row.cells.values()
        if len(rest) < 2 or self.role(first) not in (
            *_OF_A_GAME,
            "outcome",
            "scenario",
            "reference",
        ):
            return False
        return not any(map(self.is_heading, rest)) and not self.is_setting(row)

    def is_setting(self, row: Row) -> bool:
        """Whether a row gives settings, each a name and its value: "Decks, 8"."""
        first, *others = row.cells.values()
        rest, role = [cell for cell in others if not cell.is_copy], self.role(first)
        if not rest or role not in (*_OF_A_GAME, *_ASIDE_ROLES):
            return False
        if role in _ASIDE_ROLES:
            if role == "reference" and self._name_games(rest):
                return False
            figures = (cell for cell in rest if "figure" in self.language.name(cell.text).facts)
            return sum(map(self.is_heading, rest)) < 2 and not any(map(self.is_heading, figures))
        if self.is_heading(rest[0]) and role != "base":
            return False
        if role not in NUMBER_ROLES and any("%" in row.cells[c].text for c in self.values(row)):
            return False
        if len(rest) == 1 or self.role(rest[1]) in (*_OF_A_GAME, *_ASIDE_ROLES):
            return True
        return role in NUMBER_ROLES and not any(
            self.language.label(c.text, role).name.facts.keys() - {"base"} for c in rest[1:]
        )

    def _name_games(self, cells: list[Cell]) -> bool:
        """Whether each cell names a game of its own: "Version, Standard, Tie bonus"."""
        keys = {"rules", "bonus", "decks", "play", "paytable", "odds"}
        return len(cells) > 1 and all(keys & self.language.name(c.text).facts.keys() for c in cells)

    def is_header(self, row: Row, below: Row | None, is_apart: bool) -> bool:
        """Whether a row heads those below it. Amid a table's rows it needs a known heading."""
        values = self.values(row)
        if below is None or (values and not is_apart) or self.is_setting(row):
            return False
        first, *rest = row.cells.values()
        is_indented = min(row.cells) > min(below.cells)
        words = (cell for column, cell in row.cells.items() if column not in values)
        if any(is_figure_like(x) for cell in words for x in self.language.name(cell.text).values):
            return False
        if not rest:
            return is_indented and not values and self.values(below) == list(row.cells)
        if self.is_across(row):
            return is_apart
        if values:
            return (is_indented or bool(self.role(first))) and self._are_labels(row, values)
        if len(rest) == 1 and not is_indented and self._is_of_the_game(first):
            return "figure" in self.language.name(rest[0].text).facts  # not "Tie bet, Optional"
        if headings := sum(map(self.is_heading, rest)):
            return is_apart or headings > 1 or self.is_heading(first)
        heads_values = set(self.values(below)) & set(list(row.cells)[not is_indented :])
        stands_out = is_apart or is_indented or bool(self.role(first))
        return bool(heads_values) and stands_out and not any(is_blank(cell.text) for cell in rest)

    def _are_labels(self, row: Row, values: list[int]) -> bool:
        """Whether a row's numbers are all deck counts or all odds."""
        texts = [row.cells[column].text for column in values]
        are_counts = all(text.isdigit() and len(text) < 3 for text in texts)
        return len(texts) > 1 and (are_counts or all(map(ODDS.fullmatch, texts)))

    def _is_of_the_game(self, cell: Cell) -> bool:
        name = self.language.name(cell.text)
        return not self.is_heading(cell) and bool(
            name.facts or name.unplaced or name.kinds & {"inert", "soft"}
        )

    def is_upper_header(self, row: Row, header: Row) -> bool:
        """Whether a row groups the columns of the header just below it."""
        groups = [cell for column, cell in row.cells.items() if column > min(header.cells)]
        if not groups or header.number - row.number > 1 or self.is_setting(row):
            return False
        if self.is_across(row):
            return True
        names = [self.language.name(cell.text) for cell in groups]
        if self.values(row) or not any(name.facts or name.role for name in names):
            return False
        texts = [cell.text for cell in header.cells.values()]
        is_merged = any(cell.is_copy for cell in groups) or len(set(texts)) < len(texts)
        has_gaps = max(row.cells) - min(header.cells) >= len(row.cells) > 1
        return (
            is_merged
            or has_gaps
            or (len(row.cells) > 2 and row.cells.keys() >= header.cells.keys())
        )

    def is_data_without_header(self, row: Row, follows_data: bool) -> bool:
        """Whether a row names what its own numbers are, so that it needs no header."""
        values = [row.cells[column].text for column in self.values(row)]
        names = [self.language.name(c.text) for c in row.cells.values() if c.text not in values]
        figures = {name.facts["figure"] for name in names if name.facts.get("figure")}
        if len(values) == 1 and figures <= {"payout", "odds"} and ODDS.fullmatch(values[0]):
            # "Tie pays, 11 to 1" is a setting, but "Suited tie, 20 to 1" starts a paytable.
            name, event = self.language.label(first_of(row).text, "")
            return (
                name is not event and not event.left_over and (follows_data or bool(name.left_over))
            )
        is_of_a_game = any(name.facts.keys() & {"bet", "play", "decks", "bonus"} for name in names)
        is_named = figures or (is_of_a_game and any(map(is_figure_like, values)))
        return bool(values and is_named) and not any(name.values for name in names)
