"""Glyphs gathered into phrases: stretches of a line that cannot hold the edge of a cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from warodds.reading.superscripts import Run

_NUMBER = re.compile(r"[-+\u2212\u2013(]?[$\u00a3\u20ac]?\d[\d.,/: ]*(%|to \d+|in [\d.,]+)?\)?")
_WIDEST_SPACE = 0.8  # ems, unless the line is justified
_WIDEST_JUSTIFIED_SPACE = 2.5
_WIDEST_KERNING = 0.15  # a wider gap with no space in it is the edge of a cell
_DEEPEST_OVERLAP = 0.3
_NARROWEST_PROSE = 16


class Glyph(NamedTuple):
    """A character other than a space."""

    text: str
    left: float
    right: float
    y: float  # of the baseline
    size: float
    is_bold: bool
    spaces: int  # how many were drawn just before it
    doubt: str


class Rule(NamedTuple):
    """A straight line, across the page or down it."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Phrase:
    """Words that stand together on a line."""

    runs: list[Run]
    text: str  # without what is raised
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    has_bullet: bool = False

    @property
    def middle(self) -> float:
        """Half way between its ends."""
        return (self.left + self.right) / 2

    @property
    def is_long(self) -> bool:
        """Whether it is as long as a line of prose."""
        return self.right - self.left > _NARROWEST_PROSE * self.size

    @property
    def is_number(self) -> bool:
        """Whether it is one number, percentage or pair of odds."""
        return bool(_NUMBER.fullmatch(self.text))

    def is_level_with(self, other: "Phrase") -> bool:
        """Whether they share a baseline."""
        return abs(self.y - other.y) < 0.3 * self.size

    def is_styled_like(self, other: "Phrase") -> bool:
        """Whether they have the same size and weight."""
        return abs(self.size - other.size) < 0.06 * self.size and self.is_bold == other.is_bold


def phrases(glyphs: Sequence[Glyph], uprights: Sequence[Rule]) -> Iterator[Phrase]:
    """The phrases, in the order in which they were drawn."""
    for line in map(_untracked, _lines(glyphs)):
        y = line[0].y - 0.3 * line[0].size
        edges = [rule.at for rule in uprights if rule.start < y < rule.end]
        widest = _widest_space(line)
        start, found = 0, []
        for index, (last, glyph) in enumerate(pairwise(line), 1):
            gap = _gap(last, glyph)
            if (
                gap > (widest if glyph.spaces else _WIDEST_KERNING)
                or (gap < -_DEEPEST_OVERLAP and glyph.left != last.left)  # a ligature's parts
                or (gap > 0.02 and any(last.right - 0.5 < at < glyph.left + 0.5 for at in edges))
            ):
                found.append(phrase(line[start:index]))
                start = index
        yield from sorted([*found, phrase(line[start:])], key=lambda each: each.left)


def phrase(glyphs: Sequence[Glyph]) -> Phrase:
    """The glyphs as one phrase, in which the smaller and higher ones are superscripts."""
    base = max(glyphs, key=lambda glyph: glyph.size)
    highest, smallest = base.y - 0.15 * base.size, 0.92 * base.size
    letters = [
        Run(space + glyph.text, glyph.y < highest and glyph.size < smallest, glyph.doubt)
        for space, glyph in zip(("", *_spaces(glyphs)), glyphs, strict=True)
    ]
    runs = [
        Run("".join(letter.text for letter in group), *style)
        for style, group in groupby(letters, lambda letter: (letter.is_raised, letter.doubt))
    ]
    text = "".join(run.text for run in runs if not run.is_raised).strip()
    is_bold = glyphs[0].is_bold and all(glyph.is_bold for glyph in glyphs if glyph.text.isalpha())
    return Phrase(runs, text, glyphs[0].left, glyphs[-1].right, base.y, base.size, is_bold)


def _spaces(glyphs: Sequence[Glyph]) -> Iterator[str]:
    for last, glyph in pairwise(glyphs):
        yield " " if glyph.spaces or _gap(last, glyph) > _WIDEST_KERNING else ""


def _gap(last: Glyph, glyph: Glyph) -> float:
    return (glyph.left - last.right) / max(last.size, glyph.size)


def _lines(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    line: list[Glyph] = []
    for glyph in glyphs:
        if line:
            last = line[-1]
            leeway = 0.25 if abs(glyph.size - last.size) < 0.1 else 0.65  # a superscript's rise
            if abs(glyph.y - last.y) > leeway * max(glyph.size, last.size):
                yield line
                line = []
        line.append(glyph)
    if line:
        yield line


def _untracked(line: list[Glyph]) -> list[Glyph]:
    """The line, with any spacing between its letters counted as part of them."""
    gaps = [_gap(a, b) for a, b in pairwise(line) if not b.spaces and (a.text + b.text).isalpha()]
    if len(gaps) < 2 or not 0.08 < (tracking := median_low(gaps)) < 0.6:
        return line
    return [glyph._replace(right=glyph.right + tracking * glyph.size) for glyph in line]


def _widest_space(line: Sequence[Glyph]) -> float:
    """A justified line stretches all its spaces alike, and they are not the gaps of a table."""
    gaps = [_gap(last, glyph) for last, glyph in pairwise(line) if glyph.spaces]
    if len(gaps) < 3 or not _WIDEST_SPACE < max(gaps) < min(
        min(gaps) + 0.2, _WIDEST_JUSTIFIED_SPACE
    ):
        return _WIDEST_SPACE
    is_prose = 2 * sum(glyph.text.isalpha() for glyph in line) > len(line)
    return max(gaps) if is_prose and max(glyph.spaces for glyph in line) == 1 else _WIDEST_SPACE
