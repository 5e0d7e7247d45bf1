"""Telling a footnote mark from an exponent, so that neither runs into the number before it."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from warodds.reading.limits import check_length
from warodds.reading.parts import Cell

_RAISED_DIGITS = re.compile("([\u207a\u207b]?[\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+)")
_MARK = re.compile(r"\d{1,3}|[a-z]|[ivx]{2,7}|[*\u2020\u2021\u00a7\u00b6#]+", re.I)
_SIGNED = re.compile(r"[-+\u2212\u2013]\s?\d+")
# Ten, a bracketed fraction or a one-letter symbol: as a mark, the square would be lost from sigma.
_BASE = re.compile(r"((?<![\w.,])10|\([\d\s.]+/[\d\s.]+\)|(?<!\w)[\u0370-\u03ffsX])$")
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th"}


class Run(NamedTuple):
    """A stretch of text that is set alike."""

    text: str
    is_raised: bool = False
    doubt: str = ""


def first_doubt(runs: Iterable[Run]) -> str:
    """A doubt about any part of some text is a doubt about all of it."""
    return next((run.doubt for run in runs if run.doubt and run.text), "")


def plain_cell(text: str) -> Cell:
    """The cell for text without styles, in which only Unicode can raise a digit."""
    check_length(len(text))
    return Cell(text.strip()) if text.isascii() else styled_cell([Run(text)])


def styled_cell(runs: Iterable[Run]) -> Cell:
    """The cell for some runs, with footnote marks set apart and exponents written with ^."""
    runs = list(runs)
    whole = "".join(run.text for run in runs)
    check_length(len(whole))
    doubt = first_doubt(runs)
    if "\N{REPLACEMENT CHARACTER}" in whole:
        doubt = doubt or "Some of its characters cannot be read."
    if not (any(run.is_raised for run in runs) or _RAISED_DIGITS.search(whole)):
        return Cell(whole.strip(), doubt)
    pieces = [
        Run(unicodedata.normalize("NFKC", piece), True) if index % 2 else Run(piece, run.is_raised)
        for run in runs
        for index, piece in enumerate(_RAISED_DIGITS.split(run.text))
        if piece
    ]
    text, own_mark, marks = "", "", list[str]()
    for is_raised, group in groupby(pieces, lambda piece: piece.is_raised):
        piece = "".join(run.text for run in group)
        raised, before = piece.strip(), text[-40:]
        names = re.findall(r"[^\s,()\[\]]+", raised)
        is_ordinal = before[-1:].isdigit() and raised in _ORDINAL_ENDINGS
        if not (is_raised and raised) or is_ordinal:
            text += piece
        elif _SIGNED.fullmatch(raised) or (raised.isdigit() and _BASE.search(before)):
            text += "^" + re.sub(r"[\u2212\u2013]\s?", "-", piece.lstrip())
        elif names and all(_MARK.fullmatch(name) for name in names):
            if not (own_mark or text.strip()):
                own_mark = names.pop(0)
            marks += names
            text += " " if piece[-1].isspace() else ""
        else:
            text += f" {piece}"
    if own_mark and not text.strip():
        return Cell(" ".join([own_mark, *marks]), doubt or "It is only a raised mark.")
    return Cell(text.strip(), doubt, marks=tuple(marks), own_mark=own_mark)
