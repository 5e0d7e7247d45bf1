"""A number as it is printed in a claim, and whether an exact value agrees with it."""

import operator
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from sympy import Expr, Rational

from warodds import exact
from warodds.engine.figures import Kind
from warodds.errors import InputError, quoted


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


_BOUNDS: dict[str, Callable[[Expr, Expr], object]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"[\u2010-\u2015\u2212]", "-"),
        (r"\u2044", "/"),
        (r"^'|(?<=[\d%]) ?[*\u2020]+$", ""),
        (r"^(about|approx(imately|\.)?|around|roughly|circa|ca?\.|[~\u2248=]) ?", ""),
        (r"^(at least|\u2265)", ">="),
        (r"^(at most|\u2264)", "<="),
        (r"^(over|above|(more|greater) than)", ">"),
        (r"^(under|below|less than)", "<"),
        (r" ?(per ?cent|pct\.?)$", "%"),
        (r"^(\$?) ?\(([^()]*)\)(%?)$", r"-\1\2\3"),
        (r"^([\d.,]+%?)-$", r"-\1"),
        (r"^one in ", "1 in "),
        (r"^even( money)?$|^evens$", "1 to 1"),
        (r" against$", ""),
        (r"[\u00a3\u00a5\u20ac]", "$"),
        (r"(?<=\d)-(to|for|in)-(?=\d)", r" \1 "),
        (r"^([-+]?) ?(?:us\$|usd|\$) ?(.*)$|^([-+]?)(.*?) ?(?:\$|usd|dollars)$", r"$\1\2\3\4"),
    )
]
_LOSS = {"lose", "loses", "loss", "lost", "forfeit", "forfeits", "forfeited"}
_HALF = {"half", "1/2", "50%"}
_AROUND_A_PAY = {
    "the",
    "of",
    "is",
    "bet",
    "bets",
    "wager",
    "wagers",
    "stake",
    "all",
    "both",
    "(",
    ")",
}
_PAIR = re.compile(r"(.+?) ?(to|for|in|:|/) ?(.+)")
_PROPORTIONS = (Kind.RATE, Kind.PROBABILITY)
_FORMS = {
    Kind.RATE: (Form.PLAIN, Form.PERCENT),
    Kind.PROBABILITY: (Form.PLAIN, Form.PERCENT, Form.ONE_IN, Form.AGAINST),
    Kind.NUMBER: (Form.PLAIN, Form.PERCENT),
    Kind.ODDS: (Form.PLAIN, Form.TO, Form.FOR),
    Kind.MONEY: (Form.MONEY,),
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

    def fit(self, value: Expr | None) -> Fit:
        """Judge it at the precision that it is printed with."""
        if (shown := _shown(value, self.form, self.places)) is None:
            return Fit.WRONG
        if self.bound:
            return Fit.HOLDS if _BOUNDS[self.bound](shown.true, self.number) else Fit.WRONG
        if shown.true == self.number:
            return Fit.HOLDS
        if self.places is None:
            return Fit.WRONG
        units = exact.truncated(self.number, self.places)
        if units not in (shown.rounded, shown.truncated):
            return Fit.WRONG
        if abs(units) < 10 and self.form is not Form.MONEY:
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


@lru_cache(maxsize=2**14)
def read_printed(
    text: str, kind: Kind, unit: Form | None = None, mark: str | None = None
) -> Printed:
    """A claimed value. `unit` comes from its header, `mark` is the file's decimal mark."""
    body = tidy(text)
    bound = next((sign for sign in _BOUNDS if body.startswith(sign)), "")
    body = body.removeprefix(bound).strip()
    try:
        number, places, form = _read_body(body, kind, unit, mark)
    except _NotANumeralError:
        raise InputError(not_a_number(text)) from None
    if form not in _FORMS[kind] or (bound and form in (Form.ONE_IN, Form.AGAINST)):
        example = {Kind.MONEY: "$294.75", Kind.ODDS: "10 to 1", Kind.NUMBER: "1.05"}
        raise InputError(
            f"{quoted(text)} is not a form for this figure: write it like "
            f"{example.get(kind, '2.88% or 0.0288')}."
        )
    if form is Form.MONEY and places is not None:
        places = max(places, 2)
    return Printed(number, places, form, bound)


def not_a_number(text: str) -> str:
    """The problem with a text that should have been a value."""
    return (
        f"cannot read {quoted(text)} as a number: write it like 2.88%, 0.0288, 23/311, "
        "1 in 13.5 or 10 to 1."
    )


def pay_in_words(text: str) -> Rational | None:
    """The share of its stake that a pay such as "push" or "loses half" nets; None for others."""
    words = set(re.findall(r"[a-z]+|1/2|50%|\S", tidy(text))) - _AROUND_A_PAY
    if words and words <= {"push", "pushes", "returned", "back", "standoff"}:
        return Rational(0)
    if words & _HALF and words <= _LOSS | _HALF:
        return Rational(-1, 2) if words != {"1/2"} and words != {"50%"} else None
    return Rational(-1) if words and words <= _LOSS else None


def read_pay(text: str, unit: Form | None, mark: str | None) -> Rational:
    """The net result that a pay stands for. It is never rounded."""
    if (share := pay_in_words(text)) is not None:
        return share
    if unit is None and text.lower().endswith(("x", "\u00d7")):
        raise InputError(f'{quoted(text)} is used in opposite senses: write "to 1" or "for 1".')
    pay = read_printed(text.rstrip("xX\u00d7"), Kind.ODDS, unit, mark)
    if pay.bound:
        raise InputError(f"{quoted(text)} is not a pay: give the exact amount.")
    return pay.number - (1 if pay.form is Form.FOR else 0)


def read_count(text: str, mark: str | None) -> Rational:
    """A number of combinations."""
    body = tidy(text)
    if mark != "." and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", body):
        body = body.replace(".", "")
    try:
        count, places = _read_numeral(body, ".")
    except _NotANumeralError:
        count, places = Rational(-1), 0
    if count < 0 or count.q != 1 or places < 0:
        raise InputError(f"{quoted(text)} is not a count: write every digit of a whole number.")
    return count


def tidy(text: str) -> str:
    """A claimed value with its many spellings reduced to one."""
    body = " ".join(text.lower().split())
    if body.isascii() and re.fullmatch(r"[\d.]+%?", body):
        return body
    # Compatibility forms are folded for width only: superscripts must not become digits.
    body = "".join(
        unicodedata.normalize("NFKC", c) if "\uff01" <= c <= "\uff5e" else c
        for c in body
        if unicodedata.category(c) != "Cf"
    )
    for pattern, spelling in _SPELLINGS:
        body = pattern.sub(spelling, body)
    return body


def decimal_mark(texts: list[str]) -> str | None:
    """The decimal mark that these numerals show beyond doubt, if they agree on one."""
    clear = re.compile(r"(?<![\d.,])(?:0([.,])\d+|\d+([.,])(?:\d{1,2}|\d{4,}))(?![\d.,])")
    marks = {match[1] or match[2] for text in texts for match in clear.finditer(text)}
    return marks.pop() if len(marks) == 1 else None


class _NotANumeralError(Exception):
    pass


def _read_body(
    body: str, kind: Kind, unit: Form | None, mark: str | None
) -> tuple[Rational, int | None, Form]:
    if body.startswith("$") or (kind is Kind.MONEY and "%" not in body):
        return *_read_numeral(body.removeprefix("$"), mark or "."), Form.MONEY
    form = unit or Form.PLAIN
    if body.endswith("%"):
        body, form = body[:-1].strip(), Form.PERCENT
    if odds := re.fullmatch(r"(\d+/\d+) (to|for) 1", body):
        body = odds[1].replace("/", f" {odds[2]} ")
    pair = _PAIR.fullmatch(body)
    if not pair:
        if form is Form.TO and kind is Kind.PROBABILITY:
            form = Form.AGAINST
        # A proportion is never in the thousands, so a lone separator is its decimal mark.
        is_small = kind in _PROPORTIONS and form in (Form.PLAIN, Form.PERCENT)
        return *_read_numeral(body, ("," if "," in body else ".") if is_small else mark), form
    (first, first_places), (second, second_places) = (
        _read_numeral(pair[side], mark) for side in (1, 3)
    )
    if second == 0:
        raise InputError(f"{quoted(body)} has a zero denominator.")
    if pair[2] == "in" and first == 1:
        return second, second_places, Form.ONE_IN
    if pair[2] in ("/", "in"):
        return first / second, None, Form.PERCENT if form is Form.PERCENT else Form.PLAIN
    if pair[2] == ":" and first < second:
        raise InputError(f'{quoted(body)} is used in opposite senses: write "to", "for" or "in".')
    if form is Form.PERCENT:
        raise _NotANumeralError
    form = Form.FOR if pair[2] == "for" else Form.AGAINST if kind is Kind.PROBABILITY else Form.TO
    return first / second, first_places if second == 1 else None, form


def _read_numeral(text: str, mark: str | None) -> tuple[Rational, int]:
    numeral = re.sub(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))|(?<=^[-+]) ", "", text.strip())
    in_thousands = re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*([.,]\d+)?", numeral)
    if in_thousands:
        separator, is_certain = in_thousands[1], bool(in_thousands[2] or in_thousands[3])
        if not is_certain and (separator, mark) in ((",", None), (".", ",")):
            raise InputError(
                f"{quoted(text)} is ambiguous: write {numeral.replace(separator, '')} or "
                f"{numeral.replace(separator, mark or '.')}."
            )
        if is_certain or (separator, mark) == (",", "."):
            numeral = numeral.replace(separator, "")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", numeral, re.ASCII):
        raise _NotANumeralError
    return exact.read_decimal(numeral.replace(",", "."))
