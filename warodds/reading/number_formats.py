"""A spreadsheet's number as its format shows it, since that is the precision of a claim."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900, from_excel

from warodds import exact
from warodds.errors import InputError, quoted
from warodds.reading.parts import Cell

DATE_PROBLEM = "it was turned into a date or time: type the value as text."
_TIME_PROBLEM = 'it was turned into a time: type odds as text, like "10 to 1".'
_GENERAL = Context(prec=12, rounding=ROUND_HALF_UP)
_STORED = Context(prec=15, rounding=ROUND_HALF_UP)  # all that a spreadsheet keeps of a number
_SPACE = r'(?:\\?[ \xa0\u202f]|"[ \xa0\u202f]")'
_FRACTION = re.compile(rf"(?:([#0?,]+){_SPACE}+)?[#0?]+\\?/([#0?]+|[1-9]\d*)")
_NUMERAL = re.compile(
    rf"general|{_FRACTION.pattern}|[.,]*[#0?](?:[#0?.,]|{_SPACE}(?=[#0?]))*(?:e[-+]0+)?", re.I
)
_TOKEN = re.compile(rf'"[^"]*"|\\.|[_*].|\[[^\]]*\]|{_NUMERAL.pattern}|.', re.I | re.S)


def shown(saved: str, layout: str, from_1904: bool = False) -> Cell:
    """The cell for a number as a workbook saves it."""
    stored = Decimal(saved)
    if not stored.is_finite() or stored.adjusted() >= 15:
        return Cell(saved, "a cell keeps only 15 digits of a number: type this one as text.")
    stored = _STORED.plus(stored)
    try:
        if _is_date(layout):
            return _date(saved, layout, from_1904)
        text, is_rounded = _formatted(stored, layout)
    except InputError as error:
        return Cell(str(stored), error.problems[0])
    return Cell(text, unrounded=f"{stored.normalize(_STORED):f}" if is_rounded else "")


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
    return Cell(text, _TIME_PROBLEM if is_duration or 0 <= Decimal(saved) < 1 else DATE_PROBLEM)


@lru_cache(maxsize=256)
def _section(layout: str, is_negative: bool) -> tuple[str, str, str, int]:
    """The text before the numeral, its pattern, the text after it, and its power of ten.

    Zero takes the first section, since the dash that its own may show would pass for a blank.
    """
    sections: list[list[str]] = [[]]
    for token in _TOKEN.finditer("General" if layout in ("@", "") else layout):
        if token[0] == ";":
            sections.append([])
        else:
            sections[-1].append(token[0])
    tokens = sections[1 if is_negative and len(sections) > 1 else 0]
    numerals = [index for index, token in enumerate(tokens) if _NUMERAL.fullmatch(token)]
    is_conditional = any(re.match(r"\[[<>=]", token) for part in sections for token in part)
    if len(numerals) != 1 or tokens[numerals[0]].endswith(",") or is_conditional:
        raise InputError(
            f"the number format {quoted(layout)} hides its precision: use decimal places, or "
            "type the value as text."
        )
    at = numerals[0]
    before, after = ("".join(map(_literal, side)) for side in (tokens[:at], tokens[at + 1 :]))
    return before, re.sub(_SPACE, " ", tokens[at]).lower(), after, 2 * tokens.count("%")


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1:
        return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")
    return token


def _formatted(stored: Decimal, layout: str) -> tuple[str, bool]:
    """The number in its format, and whether that rounds it."""
    before, pattern, after, power = _section(layout, stored < 0)
    number = stored.copy_abs().scaleb(power, _STORED)
    numeral, is_rounded = _numeral(number, pattern)
    text = f"{before}{numeral}{after}".strip()
    is_bracketed = "(" in before and ")" in after and "(" not in _section(layout, False)[0]
    if stored < 0 and not is_bracketed:
        text = "-" + text.strip(" -\N{MINUS SIGN}")  # colour alone would not show in the text
    return text, is_rounded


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
