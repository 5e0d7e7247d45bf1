"""A number as it is printed in a claim, and whether an exact value agrees with it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from sympy import Expr, Rational

from warodds import exact


class Form(Enum):
    """How a value is turned into the number that is printed. The value is its layout."""

    PLAIN = "{}"
    PERCENT = "{}%"
    ONE_IN = "1 in {}"
    TO = "{} to 1"
    FOR = "{} for 1"
    AGAINST = "{} to 1 against"
    MONEY = "${}"


class Fit(Enum):
    """How a printed number stands to the exact value."""

    HOLDS = "holds"
    TOO_COARSE = "too coarse"
    TRUNCATED = "truncated"
    WRONG = "wrong"


BOUNDS: dict[str, Callable[[Expr, Expr], object]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


@dataclass(frozen=True)
class Printed:
    """A printed number. `places` is its last decimal place, or None if it must be exact."""

    number: Rational
    places: int | None
    form: Form
    bound: str = ""

    def convert(self, value: Expr) -> Expr | None:
        """The number that would be printed for a value, before rounding."""
        shown = _shown(value, self.form, self.places)
        return None if shown is None else shown.true

    @property
    def is_precise(self) -> bool:
        """Whether it has the two significant digits that a rounded figure needs."""
        is_whole = self.places is None or self.form is Form.MONEY
        return is_whole or abs(exact.truncated(self.number, self.places or 0)) >= 10

    def fit(self, value: Expr | None, is_coarse_allowed: bool = False) -> Fit:
        """Judge it at the precision that it is printed with."""
        if (shown := _shown(value, self.form, self.places)) is None:
            return Fit.WRONG
        if self.bound:
            return Fit.HOLDS if BOUNDS[self.bound](shown.true, self.number) else Fit.WRONG
        if self.places is None:
            return Fit.HOLDS if shown.true == self.number else Fit.WRONG
        units = exact.truncated(self.number, self.places)
        if units not in (shown.rounded, shown.truncated):
            return Fit.WRONG
        if (
            abs(units) < 10
            and not (is_coarse_allowed or self.is_precise)
            and shown.true != self.number
        ):
            return Fit.TOO_COARSE
        return Fit.HOLDS if units == shown.rounded else Fit.TRUNCATED

    def corrected(self, value: Expr | None) -> str:
        """What should have been printed, in the same form and with two digits at least."""
        shown = _shown(value, self.form, self.places)
        return "undefined" if shown is None else shown.text

    def exactly(self) -> "Printed":
        """The same number, with no rounding allowed."""
        return replace(self, places=None)


class _Shown(NamedTuple):
    true: Expr
    rounded: int
    truncated: int
    text: str


@lru_cache(maxsize=2**14)
def _shown(value: Expr | None, form: Form, places: int | None) -> _Shown | None:
    """A value in a form, to so many places. Long lists ask for the same ones again and again."""
    if value is None or (form in (Form.ONE_IN, Form.AGAINST) and not value):
        return None
    if form in (Form.ONE_IN, Form.AGAINST):
        true = 1 / value - (1 if form is Form.AGAINST else 0)
    else:
        true = value * 100 if form is Form.PERCENT else value + 1 if form is Form.FOR else value
    digits = exact.rounded(true, places or 0), exact.truncated(true, places or 0)
    return _Shown(true, *digits, _written(true, form, places))


def _written(true: Expr, form: Form, places: int | None) -> str:
    if form is Form.MONEY:
        return exact.money(true)
    layout: str = form.value
    if places is None and true.is_Rational:
        return layout.format(exact.fraction(true))
    places = 6 if places is None else max(places, 0)
    while abs(exact.rounded(true, places)) < 10 and not (true * 10**places).is_Integer:
        places += 1
    return layout.format(exact.decimal(true, places))
