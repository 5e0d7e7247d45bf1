"""Numbers that may be exact or only bounded."""

from dataclasses import replace

from warodds.analysis.session.estimate import Chance
from warodds.output.bounds import drawn
from warodds.output.numbers import Numbers
from warodds.output.numbers import exact_cell as exactness

__all__ = ["as_data", "drawn", "exactness", "number", "percentage", "probability"]


def probability(chance: Chance, numbers: Numbers) -> str:
    """A chance for a table."""
    return numbers.probability(chance)


def percentage(chance: Chance, numbers: Numbers) -> str:
    """A chance for a sentence."""
    return numbers.percent_in_words(chance, 4)


def number(value: Chance, places: int, in_words: bool = False) -> str:
    """Any other number, for a table or `in_words` for a sentence."""
    numbers = replace(Numbers(), digits=places)
    return numbers.number_in_words(value) if in_words else numbers.decimal(value, grouped=True)


def as_data(value: Chance | None, numbers: Numbers) -> object:
    """A number for JSON."""
    return value
