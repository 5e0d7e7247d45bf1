"""A chance that is known only between bounds."""

import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias

from sympy import Rational
from sympy.core.sympify import CantSympify

from warodds.errors import InputError
from warodds.values import Record


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[["Estimate", Any], bool]:
    def compare(self: "Estimate", other: Any) -> bool:
        # Decimal compares exactly with int, float and any numbers.Rational, such as sympy's.
        others = (other.low, other.high) if isinstance(other, Estimate) else (other,)
        answers = {holds(own, each) for own in (self.low, self.high) for each in others}
        if len(answers) > 1:
            raise InputError(f"{self} is too near that number to tell: ask for more digits.")
        return answers.pop()

    return compare


class Estimate(Record, CantSympify):  # type: ignore[misc]
    """A chance that is not exact, and lies between `low` and `high`."""

    low: Decimal
    high: Decimal

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __float__(self) -> float:
        return float(self.high)


Chance: TypeAlias = Rational | Estimate
