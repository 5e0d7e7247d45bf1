"""The currency of a file's amounts, which must be that of the rules if they name one."""

import re
from collections.abc import Collection
from dataclasses import replace

from warodds.audit.results import Request
from warodds.errors import InputError, listed
from warodds.exact import CURRENCY

SIGN = re.compile(rf"(?:[A-Z]{{1,2}})?{CURRENCY.pattern}|(?<![A-Za-z])[A-Z]{{3}}(?![A-Za-z])")
_CODES = {
    "$": {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "BRL"},
    "£": {"GBP"},
    "€": {"EUR"},
    "¥": {"JPY", "CNY"},
}


def in_currency(request: Request, amounts: Collection[str], stated: Collection[str]) -> Request:
    """The request in the currency that these amounts, or a column of currencies, show."""
    signs = {sign for text in amounts for sign in SIGN.findall(text)}
    codes = {text.strip().upper() for text in stated} - {"", "CURRENCY"}
    if len(signs) > 1 or len(codes) > 1:
        mixed = listed(sorted(signs if len(signs) > 1 else codes)[:5])
        raise InputError(f"it mixes {mixed}: audit each currency apart.")
    own, found = request.game.rules.currency, min(signs or codes, default="")
    if not found or is_same(found, own):
        return request
    if own != "$":
        raise InputError(
            f"it is in {found}, and the rules are in {own}: if their amounts hold for it, give "
            f"--set currency={found}."
        )
    return replace(request, game=request.game.vary({"currency": found}, ""))


def is_same(one: str, other: str) -> bool:
    """Whether two signs or codes can stand for one currency."""
    first, second = (_CODES.get(x[-1], {x.upper()}) for x in (one, other))
    return not first.isdisjoint(second)
