"""The kinds of value in a rules file: how each is read, and how it is written back."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)
from sympy import Rational

from warodds import exact
from warodds.errors import InputError, as_text, quoted, several, unknown
from warodds.game import cards, payouts
from warodds.game.shoe import read_decks

MAX_NAME_LENGTH = 200
MAX_APPROVED_SHOES = 12
_EXPECTED = {
    "model_type": "a table",
    "dict_type": "a table",
    "tuple_type": "a list",
    "bool_type": "true or false",
}


class Section(BaseModel):
    """A table of a rules file. An unknown key is an error: a misspelt rule is never skipped."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    @cache
    def attributes(cls) -> dict[str, str]:
        """The attribute that holds each key of the file."""
        return {field.alias or name: name for name, field in cls.model_fields.items()}

    @classmethod
    def _expand(cls, data: object) -> object:
        """The table that a short form stands for."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: object) -> object:
        data, known = cls._expand(data), cls.attributes()
        if isinstance(data, Mapping) and (strays := [key for key in data if key not in known]):
            raise InputError(*(unknown("key", key, known) for key in strays))
        return data


@contextmanager
def explained(origin: str = "") -> Iterator[None]:
    """Turn the faults that pydantic finds inside into sentences that name their keys."""
    try:
        yield
    except ValidationError as error:
        raise InputError(*_sentences(error, origin)) from None


def _sentences(error: ValidationError, origin: str) -> Iterator[str]:
    for fault in error.errors():
        path = [str(step + 1) if isinstance(step, int) else step for step in fault["loc"]]
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            problems = cause.problems
        elif fault["type"] == "missing":
            problems = (f"the key {quoted(path.pop())} is missing.",)
        elif fault["type"] in _EXPECTED:
            problems = (f"expected {_EXPECTED[fault['type']]}.",)
        else:
            problems = (f"{fault['msg'].lower()}.",)
        key = ".".join(path)
        is_table = key and isinstance(fault["input"], Mapping)
        place = ", ".join(filter(None, (origin, f"[{key}]" if is_table else key)))
        yield from (f"{place}: {problem}" if place else problem for problem in problems)


def _writer(write: Callable[[Any], object]) -> PlainSerializer:
    return PlainSerializer(write, return_type=Any)


def _write_number(number: Rational) -> int | str:
    return int(number) if number.q == 1 and abs(number) < 2**53 else exact.plain(number)


def _read_at_least_zero(value: object) -> Rational:
    number = exact.read_money(value)
    if number < 0:
        raise InputError(f"{quoted(value)} is negative: use zero or more.")
    return number


def _read_surrender(value: object) -> Rational:
    if isinstance(value, str) and value.strip().lower() == "push":
        return Rational(0)
    share = exact.read_share(value)
    if share == 0 and not isinstance(value, Rational):
        raise InputError(
            '0 is ambiguous: write "push" if a tie may be taken back for nothing, '
            "or leave the key out if war is compulsory."
        )
    return share


def _read_text(value: object) -> str:
    is_number = isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**100
    if not isinstance(value, str) and not is_number:
        raise InputError("expected text in quotes.")
    if not 0 < len(str(value).strip()) <= MAX_NAME_LENGTH:
        raise InputError(f"{quoted(value)} must have from 1 to {MAX_NAME_LENGTH} characters.")
    return str(value).strip()


def _read_deck_counts(value: object) -> tuple[int | None, ...]:
    counts = dict.fromkeys(None if x is None else read_decks(x) for x in several(value))
    if len(counts) > MAX_APPROVED_SHOES:
        raise InputError(f"at most {MAX_APPROVED_SHOES} numbers of decks may be listed.")
    return tuple(counts)


def _read_margin(value: object) -> tuple[int, int]:
    most = len(cards.RANKS) - 1
    ends = value if isinstance(value, tuple) else re.split("[-\u2013]", as_text(value), maxsplit=1)
    low, high = (exact.read_whole(end, 1, most) for end in (ends[0], ends[-1]))
    if low > high:
        raise InputError(f"the range {quoted(value)} runs backwards: put the lower number first.")
    return low, high


def write_margin(margin: tuple[int, int]) -> str:
    """So many ranks apart, as it is typed: "6-12"."""
    return "-".join(map(str, dict.fromkeys(margin)))


def one_of(*choices: str) -> PlainValidator:
    """Reads one of the choices, in any case."""

    def read(value: object) -> str:
        word = " ".join(_read_text(value).lower().replace("_", " ").split())
        if word not in choices:
            raise InputError(unknown("value", value, choices))
        return word

    return PlainValidator(read)


def whole(low: int, high: int) -> PlainValidator:
    """Reads a whole number within limits."""
    return PlainValidator(lambda value: exact.read_whole(value, low, high))


_NUMBER = _writer(_write_number)

Text = Annotated[str, PlainValidator(_read_text)]
Names = Annotated[tuple[Text, ...], BeforeValidator(several)]
Net = Annotated[Rational, PlainValidator(exact.read_number), _NUMBER]
Amount = Annotated[Rational, PlainValidator(_read_at_least_zero), _NUMBER]
Positive = Annotated[Rational, PlainValidator(exact.read_positive_money), _NUMBER]
Rate = Annotated[Rational, PlainValidator(exact.read_rate), _writer(exact.plain_rate)]
Odds = Annotated[Rational, PlainValidator(payouts.read_odds), _writer(payouts.write_odds)]
Payout = Annotated[Rational, PlainValidator(payouts.read_payout), _writer(payouts.write_payout)]
Surrender = Annotated[
    Rational,
    PlainValidator(_read_surrender),
    _writer(lambda share: "push" if share == 0 else 1 if share == 1 else exact.fraction(share)),
]
Decks = Annotated[
    int | None,
    PlainValidator(lambda decks: None if decks is None else read_decks(decks)),
    _writer(lambda decks: decks or "inf"),
]
DeckCounts = Annotated[
    tuple[int | None, ...],
    PlainValidator(_read_deck_counts),
    _writer(lambda counts: [decks or "inf" for decks in counts]),
]
Margin = Annotated[tuple[int, int], PlainValidator(_read_margin), _writer(write_margin)]
Ranks = Annotated[frozenset[int], PlainValidator(cards.read_ranks), _writer(cards.write_ranks)]
SuitOrder = Annotated[tuple[str, ...], PlainValidator(cards.read_suit_order), _writer(" ".join)]
CardList = Annotated[cards.Cards, PlainValidator(cards.read_cards), _writer(cards.write_cards)]


def check_order(minimum: Rational | None, maximum: Rational | None) -> None:
    """Refuse limits that leave no bet."""
    if minimum and maximum and minimum > maximum:
        raise InputError('"minimum" is above "maximum".')


class Limits(Section):
    """The least and the most that may be bet."""

    minimum: Positive | None = Field(default=None, description="the least bet")
    maximum: Positive | None = Field(default=None, description="the greatest bet, before a raise")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        check_order(self.minimum, self.maximum)
        return self

    def nearest(self, stake: Rational) -> Rational:
        """The stake, or the limit that it is past."""
        stake = max(stake, self.minimum or stake)
        return min(stake, self.maximum or stake)
