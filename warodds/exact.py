"""Reading, rounding and writing numbers without passing through a float."""

import numbers
import re
from collections.abc import Collection
from decimal import Decimal
from math import gcd, isqrt, lcm
from typing import TypeAlias

from sympy import Expr, Pow, Rational, S

from warodds.amounts import Amount
from warodds.errors import InputError, quoted

Number: TypeAlias = int | str | Decimal | numbers.Rational | Rational

MAX_NUMBER_LENGTH = 200
MAX_EXPONENT = 100
MAX_DIGITS = 100
_SHORT_BITS = 2_000  # Python can be set to print no more than 640 digits

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?", re.ASCII | re.I)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
_TOO_LARGE = (
    f"a number may have at most {MAX_NUMBER_LENGTH} characters "
    f"and an exponent of at most {MAX_EXPONENT}."
)


def read_decimal(text: str) -> tuple[Rational, int]:
    """The value of a decimal numeral, and the decimal place of its last digit."""
    match = _DECIMAL.fullmatch(text.strip())
    if not match:
        raise InputError(f"{quoted(text)} is not a number: write it like 3, 0.25 or 1/4.")
    sign, whole, decimals, exponent = match.groups("")
    if len(text) > MAX_NUMBER_LENGTH or abs(int(exponent or 0)) > MAX_EXPONENT:
        raise InputError(f"{quoted(text)} is out of range: {_TOO_LARGE}")
    places = len(decimals) - int(exponent or 0)
    return unscale(int(sign + whole + decimals), places), places


def read_number(value: object) -> Rational:
    """The exact value of an integer, decimal or fraction."""
    if isinstance(value, float):
        raise InputError(f'the float {value} is not exact: pass the text "{value}".')
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        if max(abs(int(value.numerator)), int(value.denominator)) >= 10 ** (2 * MAX_NUMBER_LENGTH):
            raise InputError(f"the number is out of range: {_TOO_LARGE}")
        return Rational(value.numerator, value.denominator)
    if not isinstance(value, str | Decimal):
        raise InputError(f"expected a number, not a {type(value).__name__}.")
    top, slash, bottom = str(value).replace("\N{MINUS SIGN}", "-").partition("/")
    numerator, denominator = read_decimal(top)[0], read_decimal(bottom)[0] if slash else 1
    if denominator == 0:
        raise InputError(f"{quoted(value)} has a zero denominator.")
    return numerator / denominator


def read_whole(value: object, low: int, high: int) -> int:
    """A whole number within limits."""
    number = read_number(_ungrouped(value))
    if number.q != 1 or not low <= number <= high:
        raise InputError(f"{quoted(value)} is not a whole number from {low:,} to {high:,}.")
    return int(number)


def read_proportion(value: object) -> Rational:
    """A number that may be written as a percentage."""
    if isinstance(value, str) and value.strip().endswith("%"):
        return read_number(value.strip()[:-1]) / 100
    return read_number(value)


def read_share(value: object) -> Rational:
    """A proportion from 0 to 1."""
    share = read_proportion(value)
    if not 0 <= share <= 1:
        raise InputError(f"{quoted(value)} is not a share from 0 to 1: write it like 1/2 or 50%.")
    return share


def read_rate(value: object) -> Rational:
    """A commission rate. A bare number that could be a percentage is refused."""
    rate = read_proportion(value)
    is_bare = isinstance(value, int | str | Decimal) and not set("%/") & set(str(value))
    # Rates go in quarter points, so 0.25 is the least that a person would mean as a percentage.
    if is_bare and Rational(1, 4) <= rate <= 100:
        raise ambiguous_percentage(value, rate)
    if not 0 <= rate <= 1:
        raise InputError(f"{quoted(value)} is not a rate from 0% to 100%.")
    return rate


def ambiguous_percentage(typed: object, number: Rational) -> InputError:
    """The error for a bare number that may have been meant as a percentage."""
    return InputError(
        f"{quoted(typed)} is ambiguous: write {plain(number)}% or {plain(number / 100)}."
    )


def read_money(value: object) -> Rational:
    """An amount such as 300, -2.50, 1/4, $1,000 or CHF 5. Its decimal mark is a point."""
    if not isinstance(value, str):
        return read_number(value)
    amount = Amount.of(value)
    return read_number(amount.numeral(".") if "." in amount.marks else amount.sign + amount.digits)


def read_positive_money(value: object) -> Rational:
    """An amount that can be bet."""
    amount = read_money(value)
    if amount <= 0:
        raise InputError(f"{quoted(value)} is not an amount above zero.")
    return amount


def _ungrouped(value: object) -> object:
    is_grouped = isinstance(value, str) and _GROUPED.fullmatch(value.strip())
    return str(value).replace(",", "") if is_grouped else value


def square_root(value: Expr) -> Expr:
    """The exact root. It is left unevaluated because sympy would factor the radicand."""
    if value.is_Rational and isqrt(value.p * value.q) ** 2 == value.p * value.q:
        return Rational(isqrt(value.p), isqrt(value.q))
    return Pow(value, S.Half, evaluate=False)


def common_step(values: Collection[Rational]) -> Rational:
    """The greatest step of which every value is a whole multiple; 1 if all are zero."""
    return Rational(gcd(*(value.p for value in values)) or 1, lcm(*(value.q for value in values)))


def unscale(units: int, places: int) -> Rational:
    """The value of so many units of a decimal place."""
    return Rational(units * 10 ** max(-places, 0), 10 ** max(places, 0))


def truncated(value: Expr, places: int) -> int:
    """The value in units of a decimal place, cut toward zero."""
    up, down = 10 ** max(places, 0), 10 ** max(-places, 0)
    if value.is_Rational:
        units: int = abs(value.p) * up // (value.q * down)
        return units if value.p >= 0 else -units
    if value.is_Pow and value.exp is S.Half and value.base.is_Rational:
        return isqrt(truncated(value.base, 2 * places))
    # Any other value here is a + b sqrt(c), which integers decide as well.
    rational, root = (value * up / down).as_coeff_Add()
    factor, radical = root.as_coeff_Mul()
    whole = isqrt(int(factor**2 * radical**2 * rational.q**2))
    below: int = (rational.p + (whole if factor > 0 else -whole - 1)) // rational.q
    return below if below >= 0 else below + 1


def rounded(value: Expr, places: int) -> int:
    """The value in units of a decimal place, rounded half away from zero."""
    finer = truncated(value, places + 1)
    units = (abs(finer) + 5) // 10
    return units if finer >= 0 else -units


def digits_of(integer: int) -> str:
    """An integer of any length as text; `str` refuses more than 4,300 digits."""
    if integer.bit_length() < _SHORT_BITS:
        return str(integer)
    import gmpy2  # it is slow to import

    return str(gmpy2.mpz(integer))


def fraction(value: Rational) -> str:
    """The value in lowest terms."""
    return digits_of(value.p) + ("" if value.q == 1 else f"/{digits_of(value.q)}")


def fixed(units: int, places: int) -> str:
    """So many units of a decimal place, as a numeral."""
    digits = digits_of(abs(units)).zfill(places + 1)
    numeral = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"-{numeral}" if units < 0 else numeral


def decimal(value: Expr, places: int) -> str:
    """The value to so many places, in scientific notation if it would look like zero."""
    units = rounded(value, places)
    return fixed(units, places) if units or value == 0 else scientific(value, places)


def scientific(value: Expr, places: int, shift: int = 0) -> str:
    """A value other than zero, times 10 ** shift, in scientific notation."""
    zeros = 0
    if value.is_Rational:  # 0.3 is just under log10(2), so this skips most of the leading zeros
        zeros = max(0, (value.q.bit_length() - value.p.bit_length()) * 3 // 10)
    while not (leading := truncated(value, zeros)):
        zeros += 1 + zeros // 100
    exponent = len(digits_of(abs(leading))) - 1 - zeros
    mantissa = rounded(value, places - exponent)
    if abs(mantissa) == 10 ** (places + 1):
        mantissa, exponent = mantissa // 10, exponent + 1
    return f"{fixed(mantissa, places)}e{exponent + shift}"


def percent(value: Expr, places: int) -> str:
    """The value as a percentage to so many places."""
    return decimal(value * 100, places) + "%"


def plain(value: Rational) -> str:
    """The exact value: a decimal if it has a short one, else a fraction."""
    for places in range(9):
        if 10**places % value.q == 0:
            return fixed(truncated(value, places), places)
    return fraction(value)


def plain_rate(rate: Rational) -> str:
    """The exact rate: a percentage if it has a short one, else a fraction."""
    points = plain(rate * 100)
    return fraction(rate) if "/" in points else f"{points}%"


def signed(value: Rational) -> str:
    """An exact net result, with its sign."""
    return ("+" if value > 0 else "") + plain(value)


def money(amount: Expr, sign: bool = False, places: int = 4, currency: str = "$") -> str:
    """An amount to the cent, with up to `places` decimals where there are parts of a cent."""
    size = abs(amount)
    exact_at = (n for n in range(2, places + 1) if size.is_Rational and 10**n % size.q == 0)
    places = next(exact_at, max(places, 2))
    while size != 0 and not rounded(size, places):
        places += 1
    whole, _, decimals = fixed(rounded(size, places), places).partition(".")
    mark = "-" if amount < 0 else "+" if sign and amount > 0 else ""
    return f"{mark}{currency}{' ' * currency[-1].isalpha()}{int(whole):,}.{decimals}"
