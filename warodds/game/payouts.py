"""Odds as people write them. A payout is held as the net gain on one unit staked."""

import re

from sympy import Rational

from warodds.errors import InputError, quoted
from warodds.exact import fraction, plain, read_number, read_share

_ODDS = re.compile(r"([^ :]+?) ?(to|for|:) ?([^ :]+)")
_TWO_SENSES = re.compile(r"(\d[\d.]*) ?[-\u2013] ?1|(\d[\d.]*) ?[x\u00d7]|[x\u00d7] ?(\d[\d.]*)")
_RESULTS = {"push": Rational(0), "lose": Rational(-1)}


def read_odds(value: object) -> Rational:
    """The net gain from odds such as 11, "11:1", "11 to 1", "12 for 1" or "even money"."""
    text = " ".join(value.lower().split()) if isinstance(value, str) else ""
    if text in ("even money", "evens", "even"):
        return Rational(1)
    if match := _TWO_SENSES.fullmatch(text):
        raise _ambiguous(value, match[1] or match[2] or match[3])
    try:
        match = _ODDS.fullmatch(text)
        paid, staked = map(read_number, (match[1], match[3]) if match else (value, 1))
    except InputError as error:
        if text and not re.fullmatch(r"[-+\d./e]+", text):
            raise InputError(
                f'{quoted(value)} is not odds: write them like "11 to 1" or "12 for 1".'
            ) from None
        raise error
    if staked <= 0:
        raise InputError(f"the odds {quoted(value)} need a stake above zero as their second part.")
    if match and match[2] == ":" and staked != 1 and (paid == 1 or 0 < paid < staked):
        raise InputError(
            f"{quoted(value)} is used in opposite senses: "
            f'write "{match[3]} to {match[1]}" or "{match[1]} to {match[3]}", with the win first.'
        )
    gain = paid / staked - (1 if match and match[2] == "for" else 0)
    if gain < 0:
        raise InputError(f"the odds {quoted(value)} pay less than the stake back.")
    return gain


def read_payout(value: object) -> Rational:
    """The net gain from odds, "push", "lose" or "lose 1/2"."""
    if isinstance(value, Rational) and -1 <= value < 0:
        return value
    word = value.strip().lower() if isinstance(value, str) else ""
    if word.startswith("lose "):
        return -read_share(word.removeprefix("lose "))
    return _RESULTS[word] if word in _RESULTS else read_odds(value)


def write_odds(gain: Rational) -> str:
    """Odds written "to": "10 to 1", "3 to 2", "288/23 to 1"."""
    if gain.q <= 5:
        return f"{gain.p} to {gain.q}"
    return f"{plain(gain) if 100 % gain.q == 0 else fraction(gain)} to 1"


def write_payout(gain: Rational) -> str:
    """A payout in the form that `read_payout` reads."""
    other = f"lose {fraction(-gain)}" if gain < 0 else write_odds(gain)
    return next((word for word, net in _RESULTS.items() if net == gain), other)


def _ambiguous(value: object, number: str) -> InputError:
    return InputError(
        f'{quoted(value)} is used in opposite senses: write "{number} to 1" if the stake '
        f'comes back as well, or "{number} for 1" if it is included.'
    )
