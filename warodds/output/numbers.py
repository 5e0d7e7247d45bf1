"""How each kind of number is shown."""

from dataclasses import dataclass

from sympy import Expr, Rational

from warodds import exact
from warodds.engine.figures import Kind
from warodds.game.payouts import write_odds

UNDEFINED = "undefined"
_LONGEST_FRACTION = 40


class Rounded(str):
    """A number's text, which keeps the exact `value` for a reader who asks for that."""

    value: Expr


def _rounded(text: str, value: Expr) -> Rounded:
    rounded = Rounded(text)
    rounded.value = value
    return rounded


@dataclass(frozen=True)
class Numbers:
    """Writes numbers to `digits` decimal places, or to those that suit each kind."""

    digits: int | None = None
    currency: str = "$"

    def places(self, usual: int) -> int:
        """The decimal places to show."""
        return usual if self.digits is None else self.digits

    def decimal(self, value: Expr | None, usual: int = 6) -> str:
        """A plain decimal."""
        if value is None:
            return UNDEFINED
        return _rounded(exact.decimal(value, self.places(usual)), value)

    def percent(self, value: Expr | None) -> str:
        """A percentage."""
        return UNDEFINED if value is None else _rounded(exact.percent(value, self.places(4)), value)

    def probability(self, value: Expr | None) -> str:
        """A probability, which is shown as 1 only if it is certain."""
        places = self.places(6)
        if (
            places
            and value is not None
            and value < 1
            and exact.rounded(value, places) == 10**places
        ):
            return _rounded(f">{exact.fixed(10**places - 1, places)}", value)
        return self.decimal(value)

    def one_in(self, chance: Rational | None) -> str:
        """The N of "1 in N"."""
        if not chance:
            return ""
        if chance < Rational(1, 10**12):
            return exact.scientific(1 / chance, self.places(2))
        return self.decimal(1 / chance, 2)

    def money(self, amount: Expr | None, sign: bool = False) -> str:
        """An amount of money."""
        return (
            UNDEFINED
            if amount is None
            else _rounded(exact.money(amount, sign, self.places(4), self.currency), amount)
        )

    def figure(self, kind: Kind, value: Expr | None) -> str:
        """A figure of the catalogue."""
        if value is None:
            return UNDEFINED
        if kind is Kind.ODDS:
            is_short = value.is_Rational and value.q <= 5
            return write_odds(value) if is_short else f"{self.decimal(value, 4)} to 1"
        if kind is Kind.NUMBER:
            return self.decimal(value, 4)
        writers = {Kind.RATE: self.percent, Kind.PROBABILITY: self.probability}
        return writers[kind](value) if kind in writers else self.money(value)


def exact_cell(value: Expr | None) -> str:
    """The exact value for a table: its fraction, or why that is not shown."""
    if value is None:
        return UNDEFINED
    if not value.is_Rational:
        return "(irrational)"
    is_short = value.q.bit_length() < 200 and len(exact.fraction(value)) <= _LONGEST_FRACTION
    return exact.fraction(value) if is_short else "(long: see JSON)"


def count_cell(count: int, largest: int) -> str:
    """A count, with commas unless its column would grow too wide."""
    return f"{count:,}" if largest < 10**16 else str(count)
