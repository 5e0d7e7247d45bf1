"""A wager's tables as live formulas over its combination counts."""

from collections.abc import Mapping, Sequence

from sympy import Rational

from warodds.engine.bets import Bet
from warodds.engine.figures import catalogue
from warodds.exact import fraction
from warodds.output.document import Table
from warodds.output.report.sheet import Formula
from warodds.output.views.game import per_in_words


class Formulas:
    """Gives the tables of one wager their formulas. Its outcome table must come first."""

    def __init__(self, bet: Bet, confidence: Rational) -> None:
        self._bet, self._confidence, self._figures = bet, confidence, catalogue(bet.name)
        self._terms: dict[str, str] = {}  # in which the catalogue's formulas are written
        self._first_spread = 0

    def rows(self, table: Table, first: int) -> list[Sequence[str | Formula]]:
        """A table's rows, when they start at that row of the sheet."""
        kinds = {"": self._outcomes, "-figures": self._values}
        kinds |= {"-volatility": self._spreads, "-bands": self._bands}
        if not (formulas := kinds.get(table.name.removeprefix(self._bet.name))):
            return list(table.rows)
        return [
            [Formula(own.get(at, "").format(**self._terms), cell) for at, cell in enumerate(row)]
            for row, own in zip(table.rows, formulas(table, first), strict=True)
        ]

    def _outcomes(self, table: Table, first: int) -> Sequence[Mapping[int, str]]:
        """The columns are outcome, pays, net, wagered, combinations, probability, 1 in, return."""
        total = first + len(self._bet.possible)
        pays, net, wagered, counts, chances, returns = (
            f"{column}{first}:{column}{total - 1}" for column in "BCDEFH"
        )
        wager = f"SUMPRODUCT({wagered},{chances})"
        self._terms = {
            "mean": f"H{total}",
            "wager": wager,
            "square": f"SUMPRODUCT({net},{net},{chances})",
            "ahead": f"SUMPRODUCT(({net}>0)*{chances})",
            "won": f"SUMPRODUCT(({pays}>0)*{chances})",
            "lost": f"SUMPRODUCT(({pays}<0)*{chances})",
            "error": f"SUMPRODUCT(({net}-H{total}/{wager}*{wagered})^2*{chances})",
        }
        rows = [{5: f"E{n}/E${total}", 6: f"1/F{n}", 7: f"C{n}*F{n}"} for n in range(first, total)]
        return [*rows, {4: f"SUM({counts})", 5: f"SUM({chances})", 7: f"SUM({returns})"}]

    def _values(self, table: Table, first: int) -> Sequence[Mapping[int, str]]:
        by_label = {
            (x.label, per_in_words(x, self._bet.name).removeprefix("per ")): x.formula
            for x in self._figures.values()
        }
        return [{1: by_label.get((row[0], row[-1]), "")} for row in table.rows]

    def _spreads(self, table: Table, first: int) -> Sequence[Mapping[int, str]]:
        self._first_spread = first
        z = f"NORMSINV({fraction((1 + self._confidence) / 2)})"
        spreads = self._figures["standard_deviation"].formula, "SQRT({error})/{wager}"
        return [{1: spreads[n], 2: f"{z}*B{first + n}"} for n in range(len(table.rows))]

    def _bands(self, table: Table, first: int) -> Sequence[Mapping[int, str]]:
        ends = [
            f"{self._figures[rtp].formula}{sign}C{self._first_spread + base}"
            for base, rtp in enumerate(("rtp", "rtp_wagered"))
            for sign in "-+"
        ]
        return [
            {column: f"{end}/SQRT(A{row})" for column, end in enumerate(ends, 1)}
            for row in range(first, first + len(table.rows))
        ]
