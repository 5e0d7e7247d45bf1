"""Reading a claimed value, in the many ways that one is written."""

import re
import unicodedata
from functools import lru_cache

from sympy import Rational

from warodds import exact
from warodds.engine.figures import Kind
from warodds.errors import InputError, quoted
from warodds.verify.printed import BOUNDS, Form, Printed

MONEY_SIGNS = "$£€¥"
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
        (f"[{MONEY_SIGNS}]", "$"),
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


@lru_cache(maxsize=2**14)
def read_printed(
    text: str, kind: Kind, unit: Form | None = None, mark: str | None = None
) -> Printed:
    """A claimed value. `unit` comes from its header, `mark` is the file's decimal mark."""
    body = tidy(text)
    bound = next((sign for sign in BOUNDS if body.startswith(sign)), "")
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
