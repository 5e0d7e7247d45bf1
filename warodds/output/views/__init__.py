"""One module for each kind of result, whose `view` lays it out as a document."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from warodds.errors import InputError, unknown, word
from warodds.exact import MAX_DIGITS, read_whole
from warodds.output.charts import figure_of
from warodds.output.document import Document, Paragraph, join_blocks
from warodds.output.formats import FORMATS, html_block, render
from warodds.output.frames import to_frame
from warodds.output.numbers import Numbers
from warodds.values import Result


def document_of(result: Result, numbers: Numbers) -> Document:
    """A result as its command shows it. Only its own view is imported, to start quickly."""
    game = getattr(result, "game", result)
    numbers = replace(numbers, currency=getattr(getattr(game, "rules", game), "currency", "$"))
    document: Document = import_module(f"{__name__}.{result.view}").view(result, numbers)
    return document


def text_of(
    result: Result, form: str, digits: int | None, only: str | None, show: str | None, percent: bool
) -> str:
    """A result in one of the FORMATS."""
    if word(form) not in FORMATS:
        raise InputError(unknown("format", form, FORMATS))
    places = None if digits is None else read_whole(digits, 0, MAX_DIGITS)
    numbers = Numbers(places, chances_in_percent=percent)
    return render(document_of(result, numbers).only(only, show), word(form), numbers)


def frame_of(result: Result, only: str | None) -> Any:
    """One of a result's tables as a DataFrame: the one named, or else the first."""
    document = document_of(result, Numbers())
    return to_frame(document.table(next(iter(document.tables), "") if only is None else only))


def plot_of(result: Result) -> Any:
    """A result's charts as a matplotlib figure."""
    document = document_of(result, Numbers())
    return figure_of(document.title, document.charts)


def notebook_html(result: Result) -> str:
    """A result with its warnings. The classes stop a notebook from reading money as TeX."""
    document = document_of(result, Numbers())
    warnings = (Paragraph(f"Warning: {warning}") for warning in document.warnings)
    body = join_blocks(map(html_block, (*document.headed, *warnings)))
    return f'<div class="warodds tex2jax_ignore mathjax_ignore">\n{body}</div>\n'
