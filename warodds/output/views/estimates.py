"""Numbers that may be exact or only bounded. No digit is shown that a bound leaves in doubt."""

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal

from sympy import Rational, ceiling, floor

from warodds import exact
from warodds.analysis.session.estimate import Chance, Estimate
from warodds.output.numbers import Numbers, exact_cell

_DRAWN_PLACES = 12
_UNROUNDED = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)


def probability(chance: Chance, numbers: Numbers) -> str:
    """A chance for a table: its digits, a range, or a bound such as "<1e-12"."""
    if not isinstance(chance, Estimate):
        return numbers.probability(chance)
    return " to ".join(_written(chance, numbers.places(6), certain=1))


def percentage(chance: Chance, numbers: Numbers) -> str:
    """A chance for a sentence: "15.7480%", "between 16.3028% and 16.6111%" or "under 1e-10%"."""
    places = numbers.places(4)
    if isinstance(chance, Estimate):
        bounds = (_UNROUNDED.scaleb(bound, 2) for bound in (chance.low, chance.high))
        parts = _written(Estimate(*bounds), places, certain=100)
    else:
        text = exact.decimal(100 * chance, places)
        parts = [text if chance == 1 else _short_of(text, 100, places)]
    return _in_words([f"{part}%" for part in parts])


def number(value: Chance, places: int, in_words: bool = False) -> str:
    """Any other number, for a table or `in_words` for a sentence."""
    is_bounded = isinstance(value, Estimate)
    parts = _written(value, places) if is_bounded else [exact.decimal(value, places)]
    grouped = [f"{Decimal(part):,}" if part.replace(".", "").isdigit() else part for part in parts]
    return _in_words(grouped) if in_words else " to ".join(grouped)


def exactness(value: Chance) -> str:
    """What the "exact" column of a table says."""
    return "(not exact)" if isinstance(value, Estimate) else exact_cell(value)


def as_data(value: Chance | None, numbers: Numbers) -> object:
    """A number for JSON."""
    if not isinstance(value, Estimate):
        return value
    low, high = (_rounded(bound, numbers.places(6)) for bound in (value.low, value.high))
    digits = low if low == high else None
    return {"exact": None, "decimal": digits, "low": str(value.low), "high": str(value.high)}


def drawn(value: Chance | Decimal) -> Rational:
    """A number to the few places that a drawing needs; of an estimate, the upper bound."""
    value = value.high if isinstance(value, Estimate) else value
    if isinstance(value, Decimal):
        return exact.unscale(round(_UNROUNDED.scaleb(value, _DRAWN_PLACES)), _DRAWN_PLACES)
    return exact.unscale(exact.rounded(value, _DRAWN_PLACES), _DRAWN_PLACES)


def _written(value: Estimate, places: int, certain: int | None = None) -> list[str]:
    low, high = _rounded(value.low, places), _rounded(value.high, places)
    if low == high:
        return [_short_of(low, certain, places) if certain else low]
    if "e" in high:
        return [f"<1e{value.high.adjusted() + 1}"]
    least = 0 if "e" in low else floor(_rational(value.low) * 10**places)
    most = ceiling(_rational(value.high) * 10**places)
    return [exact.fixed(int(units), places) for units in (least, most)]


def _short_of(text: str, certain: int, places: int) -> str:
    """What is not certain is never rounded up to look so."""
    whole = certain * 10**places
    return f">{exact.fixed(whole - 1, places)}" if text == exact.fixed(whole, places) else text


def _in_words(parts: list[str]) -> str:
    if len(parts) > 1:
        return f"between {parts[0]} and {parts[1]}"
    return parts[0].replace("<", "under ").replace(">", "over ")


def _rounded(bound: Decimal, places: int) -> str:
    if bound and bound.adjusted() < -places - 1:  # too small to hold as a Rational, perhaps
        mantissa = _UNROUNDED.scaleb(bound, -bound.adjusted())
        return exact.scientific(_rational(mantissa), places, shift=bound.adjusted())
    return exact.decimal(_rational(bound), places)


def _rational(bound: Decimal) -> Rational:
    return Rational(*bound.as_integer_ratio())
