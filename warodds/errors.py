"""The error raised for bad input, and the phrases that its sentences share."""

import difflib
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

_LONGEST_QUOTE = 60
_MOST_ITEMS = 10**6
_INVISIBLE = {"Cc", "Cf", "Cn", "Cs", "Zl", "Zp"}


class InputError(ValueError):
    """Input that cannot be used. `problems` holds one sentence for each fault."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where the value stands in any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{place}: {problem}" for problem in error.problems)) from None


def visible(text: str) -> str:
    """The text with control characters spelt out, so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in _INVISIBLE else c for c in text)


def as_text(value: object) -> str:
    """Any value as text. `str` refuses one that holds a number of thousands of digits."""
    try:
        return str(value).encode(errors="backslashreplace").decode()  # no lone surrogate
    except ValueError:
        return "this number"


def quoted(value: object) -> str:
    """A user's value as it is cited in a message."""
    text = as_text(value)
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}..."'


def word(value: object) -> str:
    """A user's choice among names, with case and spacing levelled."""
    if not isinstance(value, str):
        raise InputError(f"expected a name in quotes, not {quoted(value)}.")
    return " ".join(value.lower().split())


def several(values: object) -> list[Any]:
    """The items of a list. A lone name is one item, not a sequence of letters."""
    if isinstance(values, str | bytes) or not isinstance(values, Collection | Iterator):
        return [values]
    if len(items := list(islice(values, _MOST_ITEMS + 1))) > _MOST_ITEMS:
        raise InputError(f"a list may have at most {_MOST_ITEMS:,} items.")
    return items


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """The items in a sentence: "a, b and c"."""
    *most, last = list(items) or ["none"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def plural(count: int, noun: str) -> str:
    """A count with its noun: "1 deck", "6 decks"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def unknown(kind: str, name: object, known: Iterable[str], in_full: bool = False) -> str:
    """The sentence for a name that is not known, with the nearest that is, or else all of them."""
    by_folded = {choice.casefold(): choice for choice in known}
    nearest = difflib.get_close_matches(quoted(name)[1:-1].casefold(), by_folded, n=1)
    if nearest and not in_full:
        return f"unknown {kind} {quoted(name)}. Did you mean {quoted(by_folded[nearest[0]])}?"
    if not by_folded:
        return f"unknown {kind} {quoted(name)}: there are none."
    return f"unknown {kind} {quoted(name)}: use {listed(by_folded.values(), 'or')}."
