"""A chance, or another number, that is known only between bounds."""

import operator
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any, TypeAlias

from mpmath.libmp import to_str
from sympy import Rational
from sympy.core.sympify import CantSympify

from warodds.errors import InputError
from warodds.values import Record, printable


class TooMuchWorkError(Exception):
    """A method would take too long. Its caller tries another, or says what would fit."""


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[["Estimate", Any], bool]:
    def compare(self: "Estimate", other: Any) -> bool:
        # Decimal compares exactly with int, float and any numbers.Rational, such as sympy's.
        others = (other.low, other.high) if isinstance(other, Estimate) else (other,)
        answers = {bool(holds(own, each)) for own in (self.low, self.high) for each in others}
        if len(answers) > 1:
            raise InputError(f"{self} is too near that number to tell: ask for more digits.")
        return answers.pop()

    return compare


class Estimate(Record, CantSympify):  # type: ignore[misc]
    """A number that is not exact, and lies between `low` and `high`."""

    low: Decimal
    high: Decimal

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __float__(self) -> float:
        return float(self.high)


Chance: TypeAlias = Rational | Estimate


def rational(part: int, whole: int) -> Rational:
    """A ratio of gmpy2's integers, which sympy would take for floats."""
    return printable(Rational(int(part), int(whole)))


def outward(digits: int) -> tuple[Context, Context]:
    """Decimal arithmetic that always rounds down, and the same that rounds up."""
    down, up = (Context(digits, way, MIN_EMIN, MAX_EMAX) for way in (ROUND_FLOOR, ROUND_CEILING))
    return down, up


def between(low: int, high: int, whole: int, digits: int) -> Chance:
    """What lies from `low` to `high` parts of a whole: exact if they meet, else an estimate."""
    if low == high:
        return rational(low, whole)
    down, up = outward(digits)
    return Estimate(down.divide(int(low), int(whole)), up.divide(int(high), int(whole)))


def spanning(low: Rational, high: Rational, digits: int) -> Chance:
    """What lies between two rationals."""
    return between(low.p * high.q, high.p * low.q, low.q * high.q, digits)


def ends_of(value: Chance) -> tuple[Rational, Rational]:
    """The least and the most that a number can be."""
    if isinstance(value, Estimate):
        return Rational(*value.low.as_integer_ratio()), Rational(*value.high.as_integer_ratio())
    return value, value


def enclosing(low: Any, high: Any, digits: int, most: int | None = 1) -> Estimate:
    """Decimal bounds around two of mpmath's raw numbers, from 0 to the `most` that they can be."""
    down, up = outward(digits)
    least, greatest = (Decimal(to_str(each, digits + 5)) for each in (low, high))
    least = down.next_minus(down.plus(least)) if least > 0 else Decimal(0)
    greatest = up.next_plus(up.plus(greatest)) if greatest else Decimal(0)
    return Estimate(least, greatest if most is None else min(greatest, Decimal(most)))
