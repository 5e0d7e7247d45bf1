"""The digits of a number that may be known only between bounds. No doubtful digit is shown."""

import decimal
from decimal import Decimal

from sympy import Expr, Rational

from warodds import exact
from warodds.analysis.session.estimate import Estimate

_DRAWN_PLACES = 12
_UNROUNDED = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


def numerals(value: Expr | Estimate, places: int, shift: int = 0) -> list[str]:
    """The value times 10 ** shift: one numeral, a bound such as "<1e-12", or a range's two ends."""
    if not isinstance(value, Estimate):
        return [exact.decimal(value * 10**shift if shift else value, places)]
    low, high = (_UNROUNDED.scaleb(bound, shift) for bound in (value.low, value.high))
    if (numeral := _numeral(low, places)) == _numeral(high, places):
        return [numeral]
    if low >= 0 and not _units(high, places):
        return [f"<1e{high.adjusted() + 1}"]
    ends = _units(low, places, decimal.ROUND_FLOOR), _units(high, places, decimal.ROUND_CEILING)
    return [exact.fixed(units, places) for units in ends]


def rounds_to(value: Expr | Estimate, whole: int, places: int) -> bool:
    """Whether rounding would make the value look like a whole number that it is not."""
    if isinstance(value, Estimate):
        return all(_units(x, places) == whole * 10**places for x in (value.low, value.high))
    return exact.rounded(value, places) == whole * 10**places and bool(value != whole)


def estimate_data(value: Estimate, places: int) -> dict[str, object]:
    """An estimate as JSON has it."""
    low, high = _numeral(value.low, places), _numeral(value.high, places)
    digits = low if low == high else None
    return {"exact": None, "decimal": digits, "low": str(value.low), "high": str(value.high)}


def drawn(value: Expr | Estimate | Decimal) -> Rational:
    """A number to the few places that a drawing needs; of an estimate, the upper bound."""
    value = value.high if isinstance(value, Estimate) else value
    if isinstance(value, Decimal):
        return exact.unscale(_units(value, _DRAWN_PLACES), _DRAWN_PLACES)
    return exact.unscale(exact.rounded(value, _DRAWN_PLACES), _DRAWN_PLACES)


def _units(bound: Decimal, places: int, rounding: str = decimal.ROUND_HALF_UP) -> int:
    return int(_UNROUNDED.scaleb(bound, places).to_integral_value(rounding, _UNROUNDED))


def _numeral(bound: Decimal, places: int) -> str:
    if (units := _units(bound, places)) or not bound:
        return exact.fixed(units, places)
    # The bound itself may be too small to hold as a Rational.
    mantissa = Rational(*_UNROUNDED.scaleb(bound, -bound.adjusted()).as_integer_ratio())
    return exact.scientific(mantissa, places, shift=bound.adjusted())
