"""How each kind of number is written. Each is rounded once, from its exact value."""

from dataclasses import dataclass
from decimal import Decimal

from sympy import Expr, Rational

from warodds import exact
from warodds.analysis.session.estimate import Estimate
from warodds.engine.figures import Kind
from warodds.game.payouts import write_odds, write_payout
from warodds.output.bounds import numerals, rounds_to
from warodds.output.cells import Cell, ExactCell

UNDEFINED = Cell("undefined", plain="")
_LONGEST_FRACTION = 40
_LONGEST_GROUPED = 10**16  # with commas, a longer count would make its column too wide


@dataclass(frozen=True)
class Numbers:
    """Makes cells, to `digits` decimal places or to those that suit each kind."""

    digits: int | None = None
    currency: str = "$"
    chances_in_percent: bool = False

    def places(self, usual: int) -> int:
        """The decimal places to show."""
        return usual if self.digits is None else self.digits

    @property
    def chance_places(self) -> int:
        """The decimal places to which a chance must be known, to be shown as a percentage."""
        return self.places(4) + 2

    def decimal(
        self,
        value: Expr | Estimate | None,
        usual: int = 6,
        sign: bool = False,
        grouped: bool = False,
    ) -> Cell:
        """A decimal, with a plus `sign` or `grouped` in thousands if asked."""
        if value is None:
            return UNDEFINED
        parts = numerals(value, self.places(usual))
        shown = [_grouped(part) for part in parts] if grouped else parts
        text = _plus(value, sign) + " to ".join(shown)
        return Cell(text, value, Kind.NUMBER, " to ".join(parts), _bounds(value, parts))

    def percent(self, value: Expr | Estimate | None, usual: int = 4, sign: bool = False) -> Cell:
        """A rate, such as an edge or an RTP."""
        if value is None:
            return UNDEFINED
        parts = numerals(value, self.places(usual), shift=2)
        text = _plus(value, sign) + " to ".join(f"{part}%" for part in parts)
        return Cell(text, value, Kind.RATE, bounds=_bounds(value, parts))

    def probability(self, chance: Expr | Estimate | None) -> Cell:
        """A chance, which is shown as 1 or 100% only if it is certain."""
        if chance is None:
            return UNDEFINED
        shift, unit = (2, "%") if self.chances_in_percent else (0, "")
        places = self.places(6 - shift)
        parts = numerals(chance, places, shift)
        if self.chances_in_percent and rounds_to(chance, 0, places + shift):
            parts = [f"<{exact.fixed(1, places)}"]  # 3.6e-18% would be read as 3.6%
        if rounds_to(chance, 1, places + shift):
            parts = [f">{exact.fixed(10 ** (places + shift) - 1, places)}"]
        text = " to ".join(part + unit for part in parts)
        return Cell(text, chance, Kind.PROBABILITY, bounds=_bounds(chance, parts))

    def one_in(self, chance: Rational | None) -> Cell:
        """The N of "1 in N"."""
        if not chance:
            return Cell("")
        if chance < Rational(1, 10**12):
            return Cell(exact.scientific(1 / chance, self.places(2)), 1 / chance)
        return self.decimal(1 / chance, 2, grouped=True)

    def money(self, amount: Expr | None, sign: bool = False, fine: bool = False) -> Cell:
        """An amount to the cent. One that is smaller, or is `fine`, keeps parts of a cent."""
        if amount is None:
            return UNDEFINED
        places = self.places(4 if fine or not exact.truncated(amount, 2) else 2)
        text = exact.money(amount, sign, places, self.currency)
        return Cell(text, amount, Kind.MONEY, exact.decimal(amount, _money_places(amount, places)))

    def net(self, value: Rational, sign: bool = True) -> Cell:
        """A result in initial bets, such as +1 or -0.5. It is rounded only if it has to be."""
        if 10**8 % value.q:
            return self.decimal(value, 4, sign)
        return Cell(_plus(value, sign) + exact.plain(value), value, plain=exact.plain(value))

    def payout(self, gain: Rational) -> Cell:
        """What a bet pays: "250 to 1", "3 to 2", "push", "lose" or "lose 1/2"."""
        return Cell(write_payout(gain), gain, Kind.ODDS, self.net(gain).plain)

    def odds(self, value: Expr | None) -> Cell:
        """Odds that were worked out, such as fair odds: "12.5217 to 1"."""
        if value is None:
            return UNDEFINED
        if value.is_Rational and value.q <= 5:
            return Cell(write_odds(value), value, Kind.ODDS, self.net(value).plain)
        numeral = self.decimal(value, 4)
        return Cell(f"{numeral} to 1", value, Kind.ODDS, numeral.plain)

    def figure(self, kind: Kind, value: Expr | None) -> Cell:
        """A figure of the catalogue."""
        if kind is Kind.NUMBER:
            return self.decimal(value, 4)
        if kind is Kind.MONEY:
            return self.money(value, fine=True)
        if kind is Kind.ODDS:
            return self.odds(value)
        return self.percent(value) if kind is Kind.RATE else self.probability(value)

    def percent_in_words(self, share: Expr | Estimate, usual: int = 1) -> str:
        """A chance, or a rate of 0 or more, for a sentence: "39.1%", "over 99.9%"."""
        places = self.places(usual)
        if rounds_to(share, 0, places + 2):
            return f"under {exact.fixed(1, places)}%"
        if rounds_to(share, 1, places + 2):
            if not isinstance(share, Estimate) and share > 1:
                return "just over 100%"
            return f"over {exact.fixed(10 ** (places + 2) - 1, places)}%"
        return _in_words([f"{part}%" for part in numerals(share, places, shift=2)])

    def number_in_words(self, value: Expr | Estimate, usual: int = 0) -> str:
        """A number of 0 or more for a sentence: "1,250", "between 17 and 19", "under 0.01"."""
        places = self.places(usual)
        if rounds_to(value, 0, places):
            return f"under {exact.fixed(1, places)}"
        return _in_words([_grouped(part) for part in numerals(value, places)])

    def money_in_words(self, amount: Expr) -> str:
        """An amount for a sentence: "$46.75", or "$25" if that is exact."""
        text = self.money(amount)
        return text.removesuffix(".00") if amount.is_Integer else text


def exact_cell(value: Expr | Estimate | None) -> Cell:
    """The exact value for a table: its fraction, or why it has none. A long one is blank."""
    if value is None:
        return UNDEFINED
    if isinstance(value, Estimate):
        return ExactCell("(not exact)")
    if not value.is_Rational:
        return ExactCell("(irrational)", value)
    if value.q.bit_length() < 200 and len(exact.fraction(value)) <= _LONGEST_FRACTION:
        return ExactCell(exact.fraction(value), value)
    return ExactCell("", value)


def count_cell(count: int, largest: int = 0) -> Cell:
    """A count. Give the `largest` of its column if that can be very long."""
    text = f"{count:,}" if largest < _LONGEST_GROUPED else str(count)
    return Cell(text, count, plain=str(count))


def range_cell(low: Cell, high: Cell) -> Cell:
    """Two numbers as "low to high", or as one if they are equal."""
    if low.value == high.value:
        return low
    ends = low.value, high.value
    return Cell(f"{low} to {high}", None, low.kind, f"{low.plain} to {high.plain}", ends)


def _money_places(amount: Expr, most: int) -> int:
    exact_at = (n for n in range(2, most) if amount.is_Rational and 10**n % amount.q == 0)
    return next(exact_at, max(most, 2))


def _bounds(value: Expr | Estimate, parts: list[str]) -> tuple[Decimal, Decimal] | None:
    return (value.low, value.high) if parts[1:] else None


def _plus(value: Expr | Estimate, sign: bool) -> str:
    return "+" if sign and (value.low if isinstance(value, Estimate) else value) > 0 else ""


def _grouped(numeral: str) -> str:
    return f"{Decimal(numeral):,f}" if numeral.lstrip("-").replace(".", "").isdigit() else numeral


def _in_words(parts: list[str]) -> str:
    return f"between {parts[0]} and {parts[1]}" if parts[1:] else parts[0]
