"""An amount as people write it: its currency, its sign, its grouping and its decimal mark."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from warodds.errors import InputError, quoted

SIGNS = "$\u00a2-\u00a5\u0e3f\u20a0-\u20c0"  # for a character class
_CODES_OF_SIGN = {
    "$": "USD ARS AUD BRL CAD CLP COP DOP HKD MOP MXN NZD SGD TWD UYU",
    "£": "GBP EGP GIP",
    "€": "EUR",
    "¥": "JPY CNY",
    "₹": "INR",
    "₩": "KRW",
    "₱": "PHP",
    "₺": "TRY",
    "₽": "RUB",
    "₴": "UAH",
    "₦": "NGN",
    "₪": "ILS",
    "₫": "VND",
    "฿": "THB",
    "₿": "BTC",
    "": "AED AMD BGN CHF CZK DKK GEL GHS HUF IDR ISK KES KHR KZT LKR MAD MYR NOK NPR PEN PKR PLN "
    "RON RSD SAR SEK TZS UGX XAF XOF ZAR ETH LTC SOL TRX XRP DOGE USDC USDT",
}
CODES = frozenset(" ".join(_CODES_OF_SIGN.values()).split())
CURRENCY = rf"(?:[A-Z]{{1,3}})?[{SIGNS}]|(?<![A-Za-z])(?:{'|'.join(sorted(CODES))})(?![A-Za-z])"

_CURRENCY = re.compile(CURRENCY)
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_NEGATIVE = re.compile(r"-(.*)|(.*)-|\((.*)\)")
_WITH_POINT = re.compile(
    r"(?=\.?\d)([1-9]\d{0,2}(,\d\d)*(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?", re.ASCII | re.I
)
_SWAP = str.maketrans(".,", ",.")


class Amount(NamedTuple):
    """An amount taken apart: "(1.234,50 €)" has the sign "-", "1.234,50" and the currency "€"."""

    sign: str
    digits: str
    currency: str

    @classmethod
    def of(cls, text: str, own_currency: str = "") -> "Amount":
        """The parts of a text, which may also be marked with the game's own currency."""
        found = _CURRENCY.search(text)
        currency = found[0] if found else own_currency if own_currency in text else ""
        bare = re.sub("[\u2212\u2013]", "-", text.replace(currency, "", 1)).strip()
        bare = _SPACE_IN_THOUSANDS.sub("", bare)
        if negative := _NEGATIVE.fullmatch(bare):
            return cls("-", "".join(negative.groups("")).strip(), currency)
        return cls("", bare.removeprefix("+").strip(), currency)

    @property
    def marks(self) -> str:
        """The decimal marks with which the digits make a number: ".", ",", both or neither."""
        spellings = {".": self.digits, ",": self.digits.translate(_SWAP)}
        return "".join(mark for mark, text in spellings.items() if _WITH_POINT.fullmatch(text))

    def numeral(self, mark: str | None) -> str:
        """The amount as "-1234.50". With no `mark`, its own digits must show which it has."""
        marks = self.marks
        if not marks or (mark and mark not in marks):
            raise InputError(f"{quoted(self.digits)} is not an amount: write it like 1234.50.")
        readings = {each: self._with_point(each) for each in mark or marks}
        if len(set(readings.values())) > 1:
            raise InputError(
                f"{quoted(self.digits)} may have thousands or decimals: "
                f"it is {' or '.join(readings.values())}."
            )
        return readings[(mark or marks)[0]]

    def _with_point(self, mark: str) -> str:
        digits = self.digits if mark == "." else self.digits.translate(_SWAP)
        return self.sign + digits.replace(",", "")


def decimal_mark(amounts: Iterable[Amount]) -> str | None:
    """The decimal mark that some of these amounts show beyond doubt, and that none contradicts."""
    shown = {amount.marks for amount in amounts} & {".", ","}
    return shown.pop() if len(shown) == 1 else None


def is_same_currency(one: str, other: str) -> bool:
    """Whether two signs or codes can stand for one currency."""
    first, second = ({x.upper(), *_CODES_OF_SIGN.get(x[-1], "").split()} for x in (one, other))
    return not first.isdisjoint(second)
