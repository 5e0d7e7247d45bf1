"""One module for each kind of result, whose `view` lays it out as a document."""

from dataclasses import replace
from importlib import import_module

from warodds.output.document import Document
from warodds.output.numbers import Numbers
from warodds.values import Result


def document_of(result: Result, numbers: Numbers) -> Document:
    """A result as its command shows it. Only its own view is imported, to start quickly."""
    game = getattr(result, "game", result)
    numbers = replace(numbers, currency=getattr(getattr(game, "rules", game), "currency", "$"))
    document: Document = import_module(f"{__name__}.{result.view}").view(result, numbers)
    return document
