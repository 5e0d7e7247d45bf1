"""Reading a claimed value, in the many ways that one is written."""

import re
import unicodedata
from functools import lru_cache

from sympy import Rational

from warodds import exact
from warodds.amounts import CURRENCY, Amount
from warodds.engine.figures import Kind
from warodds.errors import InputError, quoted
from warodds.game.payouts import read_odds
from warodds.verify.printed import BOUNDS, Form, Printed

_NUMBER = r"(?:\d+(?:[.,']\d+|(?<!\d{4}) \d{3}(?!\d))*|[.,]\d+)(?:e[-+]?\d+)?"
_CURRENCY = f"(?-i:{CURRENCY})"
_ODDS = rf"{_NUMBER}(?:/\d+)?[ -]?(?:to|for|:)[ -]?{_NUMBER}(?: against)?|even money|evens"
_SIZE = (
    rf"{_ODDS}|(?:one|{_NUMBER})[ -]in[ -]{_NUMBER}|{_NUMBER} ?/ ?{_NUMBER}(?: ?%)?"
    rf"|{_CURRENCY} ?[-+]?{_NUMBER}|{_NUMBER}(?: ?(?:%|per ?cent\b|{_CURRENCY}))?"
)
_ABOUT = r"about|approx(?:imately|\.)?|around|roughly|[~\u2248]"
ODDS = re.compile(_ODDS, re.I)
VALUE = re.compile(
    rf"(?:(?:{_ABOUT}|[<>]=?|[\u2264\u2265]) ?)?(?:(?<![\w%)])[-+])?(?:{_SIZE})(?!\w)", re.I
)
_SIMPLE = re.compile(r"\d+\.\d+%|0\.\d+")  # most values, which need none of the patterns
_TWO_FORMS = re.compile(r"(.+?)(?: ?[=\u2248] ?(.+)| \((.+)\))")
_NEGATIVE = re.compile(r"\((.+)\)(%?)|- (.+)")
_RANGE = re.compile(rf"({_NUMBER}) ?%? ?(?:-|to) ?({_NUMBER}) ?%")
_PAIR = re.compile(r"(.+?)[ -]?(to|for|in|:|/)[ -]?(\d.*)")
PAYS_IN_WORDS = {
    **dict.fromkeys(("push", "pushes", "stake returned", "bet returned"), Rational(0)),
    **dict.fromkeys(("lose", "loses", "loss", "lost", "lose all"), Rational(-1)),
    **dict.fromkeys(("lose half", "loses half", "lose 1/2", "loses 1/2"), Rational(-1, 2)),
    "even": Rational(1),
}
_FORMS_OF = {
    Kind.RATE: (Form.PLAIN, Form.PERCENT),
    Kind.PROBABILITY: (Form.PLAIN, Form.PERCENT, Form.ONE_IN, Form.AGAINST),
    Kind.NUMBER: (Form.PLAIN, Form.PERCENT),
    Kind.ODDS: (Form.PLAIN, Form.TO, Form.FOR),
    Kind.MONEY: (Form.MONEY,),
}
_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | {"\u2044": "/", "\u2019": "'", "\u2018": "'", "\u201c": '"', "\u201d": '"'}
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff")
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFF5F)}
)


def tidy(text: str) -> str:
    """Text with single spaces, and one spelling of each accent, dash and quote."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_PUNCTUATION)  # superscripts stay
    return " ".join(text.split())


def forms_of(text: str) -> tuple[str, ...]:
    """The one or two forms of a value that are all of a tidy text: "7.40% (1 in 13.5)"."""
    if _SIMPLE.fullmatch(text):
        return (text,)
    text, two = text.removeprefix("'"), _TWO_FORMS.fullmatch(text)
    for forms in [(text,), *([tuple(filter(None, two.groups()))] if two else [])]:
        sizes = (_NEGATIVE.sub(r"\1\2\3", x) if _NEGATIVE.fullmatch(x) else x for x in forms)
        if all(map(VALUE.fullmatch, sizes)):
            return forms
    return ()


def ends_of(text: str) -> tuple[str, ...]:
    """The two ends of a range of percentages."""
    match = _RANGE.fullmatch(text)
    return (f"{match[1]}%", f"{match[2]}%") if match else ()


def amounts_in(value: str) -> list[Amount]:
    """The numerals of a value, from which a file's decimal mark can be told."""
    return [Amount("", numeral, "") for numeral in re.findall(_NUMBER, value)]


@lru_cache(maxsize=2**14)
def read_printed(
    text: str, kind: Kind, unit: Form | None = None, mark: str | None = None
) -> Printed:
    """A claimed value. `unit` comes from its header, and `mark` is the file's decimal mark."""
    if _SIMPLE.fullmatch(text) and not unit and kind in (Kind.RATE, Kind.PROBABILITY):
        form = Form.PERCENT if text.endswith("%") else Form.PLAIN
        return Printed(*exact.read_decimal(text.removesuffix("%")), form)
    body = re.sub(f"^(?:{_ABOUT}) ?", "", text, flags=re.I)
    body = body.replace("\u2264", "<=").replace("\u2265", ">=")
    bound = next((sign for sign in BOUNDS if body.startswith(sign)), "")
    number, places, form = _read_body(body.removeprefix(bound).strip(), kind, unit, mark)
    if form not in _FORMS_OF[kind] or (bound and form in (Form.ONE_IN, Form.AGAINST)):
        example = {Kind.MONEY: "$294.75", Kind.ODDS: "10 to 1", Kind.NUMBER: "1.05"}
        raise InputError(
            f"{quoted(text)} is not a form for this figure: write it like "
            f"{example.get(kind, '2.88% or 0.0288')}."
        )
    if form is Form.MONEY and places is not None:
        places = max(places, 2)
    return Printed(number, places, form, bound)


def read_pay(text: str, unit: Form | None = None, mark: str | None = None) -> Rational:
    """The net result that a pay stands for. It is never rounded."""
    if text.lower() in PAYS_IN_WORDS:
        return PAYS_IN_WORDS[text.lower()]
    pay = read_printed(re.sub("^loses? ", "-", text, flags=re.I), Kind.ODDS, unit, mark)
    if pay.bound:
        raise InputError(f"{quoted(text)} is not a pay: give the exact amount.")
    return pay.number - 1 if pay.form is Form.FOR else pay.number


def read_count(text: str, mark: str | None) -> Rational:
    """A whole number, in which any mark parts the thousands."""
    amount = Amount.of(text.removesuffix(".0"))
    marks = "." if mark == "." else amount.marks
    readings = [exact.read_decimal(amount.numeral(each)) for each in marks]
    counts = [count for count, places in readings if not places and count >= 0]
    if amount.currency or not counts:
        raise InputError(f"{quoted(text)} is not a count: write every digit of a whole number.")
    return counts[0]


def _read_body(
    body: str, kind: Kind, unit: Form | None, mark: str | None
) -> tuple[Rational, int | None, Form]:
    percent = re.search(" ?(%|per ?cent)", body, re.I)
    if Amount.of(body).currency or (kind is Kind.MONEY and not percent):
        return *_read_numeral(body, mark or "."), Form.MONEY
    form = Form.PERCENT if percent else unit or Form.PLAIN
    body = body.replace(percent[0], "") if percent else body.lower().removesuffix(" against")
    body = {"even money": "1 to 1", "evens": "1 to 1"}.get(body, body).replace("one", "1")
    if odds := re.fullmatch(r"(\d+/\d+) (to|for) 1", body):
        body = odds[1].replace("/", f" {odds[2]} ")
    if not (pair := _PAIR.fullmatch(body)):
        if form is Form.TO and kind is Kind.PROBABILITY:
            form = Form.AGAINST
        # A proportion is never in the thousands, so a lone separator is its decimal mark.
        if kind in (Kind.RATE, Kind.PROBABILITY) and form in (Form.PLAIN, Form.PERCENT):
            mark = "," if "," in body else "."
        return *_read_numeral(body, mark), form
    (first, first_places), (second, second_places) = (_read_numeral(pair[n], mark) for n in (1, 3))
    if second == 0:
        raise InputError(f"{quoted(body)} has a zero denominator.")
    if first == 1 and (pair[2] == "in" or (pair[2] == "/" and second_places)):
        return second, second_places, Form.ONE_IN
    if pair[2] in ("/", "in"):
        return first / second, None, Form.PERCENT if form is Form.PERCENT else Form.PLAIN
    if pair[2] == ":":
        read_odds(f"{exact.plain(abs(first))}:{exact.plain(second)}")  # refuses the stake first
    form = Form.FOR if pair[2] == "for" else Form.AGAINST if kind is Kind.PROBABILITY else Form.TO
    return first / second, first_places if second == 1 else None, form


def _read_numeral(text: str, mark: str | None) -> tuple[Rational, int]:
    """A numeral's own digits show its decimal mark where they can, and else the file does."""
    amount = Amount.of(text)
    if len(amount.marks) == 1:
        mark = amount.marks
    elif mark == "," and "." in amount.digits:
        mark = None  # a point in a file of decimal commas may be a slip, so it stays in doubt
    elif "," not in amount.digits:
        mark = "."
    return exact.read_decimal(amount.numeral(mark))
