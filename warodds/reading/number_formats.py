"""A spreadsheet's number as its format shows it, since that is the precision of a claim."""

import re
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900, from_excel

from warodds import exact
from warodds.errors import quoted
from warodds.reading.limits import check_length
from warodds.reading.parts import HIDDEN, SAVED_AS_DATE, Cell

_TIME_DOUBT = 'It is saved as a time. If it is odds, type it as text, such as "10 to 1".'
_GENERAL = Context(prec=12, rounding=ROUND_HALF_UP)
_STORED = Context(prec=15, rounding=ROUND_HALF_UP)  # all that a spreadsheet keeps of a number
_SPACE = r'(?:\\?[ \xa0\u202f]|"[ \xa0\u202f]")'
_DASH = re.compile("[-\N{EN DASH}\N{EM DASH}]")
_FRACTION = re.compile(rf"(?:([#0?,]+){_SPACE}+)?[#0?]+\\?/([#0?]+|[1-9]\d*)")
_NUMERAL = re.compile(
    rf"general|{_FRACTION.pattern}|[.,]*[#0?](?:[#0?.,]|{_SPACE}(?=[#0?]))*(?:e[-+]0+)?", re.I
)
_TOKEN = re.compile(rf'"[^"]*"|\\.|[_*].|\[[^\]]*\]|{_NUMERAL.pattern}|.', re.I | re.S)


class _Section(NamedTuple):
    """How a format shows the numbers of one sign."""

    before: str
    pattern: str = ""  # of the numeral
    after: str = ""
    power: int = 0  # of ten
    doubt: str = ""


def shown(saved: str, layout: str, from_1904: bool = False) -> Cell:
    """The cell for a number as a workbook saves it."""
    stored = Decimal(saved)
    if not stored.is_finite() or stored.adjusted() >= 15:
        return Cell(saved, "A cell keeps only 15 digits of a number: type this one as text.")
    stored = _STORED.plus(stored)
    if _is_date(layout):
        return _date(saved, layout, from_1904)
    before, pattern, after, power, doubt = _section(layout, int(stored.compare(0)))
    whole = f"{stored.normalize(_STORED):f}"
    if doubt:
        return Cell(f"{whole} {before.strip()}".strip(), doubt)
    numeral, is_rounded = _numeral(stored.copy_abs().scaleb(power, _STORED), pattern)
    text = f"{before}{numeral}{after}".strip()
    is_bracketed = "(" in before and ")" in after and "(" not in _section(layout, 1).before
    if stored < 0 and _sections(layout)[:1] == _sections(layout)[1:2]:
        return Cell(text, "It is negative, but its number format hides the sign.")
    if stored < 0 and not is_bracketed:
        text = "-" + text.strip(" -\N{MINUS SIGN}")  # colour alone would not show in the text
    return Cell(text, unrounded=whole if is_rounded else "")


def shown_text(cell: Cell, layout: str) -> Cell:
    """A cell of text, which a format can hide or add to."""
    sections = _sections(layout)
    if not (cell.text and (len(sections) > 3 or "@" in sections[-1])):
        return cell
    tokens = ["@" if token.lower() == "general" else token for token in sections[-1]]
    text = "".join(cell.text if token == "@" else _literal(token) for token in tokens).strip()
    if "@" in tokens:
        check_length(len(text))
        return replace(cell, text=text)
    return replace(cell, text=f"{cell.text} {text}".strip(), doubt=HIDDEN)


@lru_cache(maxsize=256)
def _is_date(layout: str) -> bool:
    return is_date_format(layout)


def _date(saved: str, layout: str, from_1904: bool) -> Cell:
    epoch = CALENDAR_MAC_1904 if from_1904 else CALENDAR_WINDOWS_1900
    is_duration = is_timedelta_format(layout)
    try:
        text = str(from_excel(float(saved), epoch, timedelta=is_duration))
    except (OverflowError, ValueError):
        text = saved
    return Cell(text, _TIME_DOUBT if is_duration or 0 <= Decimal(saved) < 1 else SAVED_AS_DATE)


@lru_cache(maxsize=256)
def _sections(layout: str) -> list[list[str]]:
    """The tokens for positive numbers, negative numbers, zero and text, as far as are given."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.finditer("General" if layout in ("@", "") else layout):
        if token[0] == ";":
            sections.append([])
        else:
            sections[-1].append(token[0])
    return sections


@lru_cache(maxsize=256)
def _section(layout: str, sign: int) -> _Section:
    sections = [each for each in _sections(layout) if "@" not in each] or [["General"]]
    index = {1: 0, -1: 1, 0: 2}[sign]
    tokens = sections[index if index < len(sections) else 0]
    literals = "".join(_literal(token) for token in tokens if not _NUMERAL.fullmatch(token))
    # The dash that accountants write for zero, beside the usual currency, would pass for a blank.
    if not sign and _DASH.search(literals):
        usual = _section(layout, 1)
        if "".join(_DASH.sub("", literals).split()) in (usual.before + usual.after).replace(
            " ", ""
        ):
            return usual
    numerals = [index for index, token in enumerate(tokens) if _NUMERAL.fullmatch(token)]
    is_conditional = any(re.match(r"\[[<>=]", token) for part in sections for token in part)
    if not (numerals or is_conditional):
        return _Section(literals, doubt=HIDDEN)
    if is_conditional or len(numerals) > 1 or tokens[numerals[0]].endswith(","):
        doubt = f"Its number format, {quoted(layout)}, hides its precision: use decimal places."
        return _Section(literals, doubt=doubt)
    at = numerals[0]
    before, after = ("".join(map(_literal, side)) for side in (tokens[:at], tokens[at + 1 :]))
    return _Section(before, re.sub(_SPACE, " ", tokens[at]).lower(), after, 2 * tokens.count("%"))


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1:
        return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")
    return token


def _numeral(number: Decimal, pattern: str) -> tuple[str, bool]:
    if pattern == "general":
        seen = number if number == int(number) else _GENERAL.plus(number)
        return f"{seen.normalize(_STORED):f}", seen != number
    if "/" in pattern and (fraction := _FRACTION.fullmatch(pattern)):
        return _fraction(number, bool(fraction[1]), fraction[2])
    mantissa, is_scientific, _ = pattern.partition("e")
    whole_pattern, _, decimal_pattern = mantissa.partition(".")
    decimals = decimal_pattern.replace(" ", "").replace(",", "")
    if is_scientific and number:
        text = exact.scientific(exact.read_number(number), len(decimals))
        return text, Decimal(text) != number
    units = number.scaleb(len(decimals), _STORED).to_integral_value(ROUND_HALF_UP)
    text = exact.fixed(int(units), len(decimals))
    whole, _, digits = text.partition(".")
    digits = digits.rstrip("0").ljust(len(decimals.rstrip("#?")), "0")
    whole = f"{int(whole):,}" if "," in whole_pattern else whole
    if " " in whole_pattern:
        whole = _spaced(whole.replace(",", "")[::-1], whole_pattern.replace(",", "")[::-1])[::-1]
    numeral = f"{whole}.{_spaced(digits, decimal_pattern)}" if digits else whole
    return numeral, Decimal(text) != number


def _spaced(digits: str, pattern: str) -> str:
    """The digits, with a space wherever the pattern has one."""
    for index, place in enumerate(pattern):
        if place == " ":
            digits = f"{digits[:index]} {digits[index:]}"
    return digits.strip()


def _fraction(number: Decimal, is_mixed: bool, denominator: str) -> tuple[str, bool]:
    value = exact.read_number(number)
    if denominator[0] in "#0?":
        nearest = value.limit_denominator(10 ** len(denominator) - 1)
        top, bottom = nearest.p, nearest.q
    else:
        top, bottom = exact.rounded(value * int(denominator), 0), int(denominator)
    whole, rest = divmod(top, bottom) if is_mixed else (0, top)
    text = f"{whole or ''} {rest}/{bottom}".strip() if rest else str(whole)
    return text, _STORED.divide(top, bottom) != number
