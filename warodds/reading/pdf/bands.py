"""Phrases gathered into bands: the rows of tables, and the lines of everything else.

Programs draw a table cell by cell, and that order shows what position alone cannot: a phrase
that follows one further down the page shares its row, so the cell before it was wrapped.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from warodds.reading.pdf.pages import Page
from warodds.reading.pdf.phrases import Phrase
from warodds.reading.superscripts import Run

BULLETS = "\u2022\u25e6\u25aa\u25cf\u25cb\u25a0\u2023\u00b7"
LIST_MARK = re.compile(rf"[{BULLETS}*\u2013-]|\d{{1,2}}[.)]|\(?[a-z]\)|[a-z]\.|\(\d\d?\)")
_LOOSEST_LEADING = 1.85  # ems from one baseline to the next
_MOST_LINES = 30  # in a cell


@dataclass(slots=True)
class Box:
    """The lines of one cell."""

    lines: list[Phrase]

    @property
    def left(self) -> float:
        """The start of the line that starts first."""
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        """The end of the line that ends last."""
        return max(line.right for line in self.lines)

    def overlaps(self, other: "Box | Phrase") -> bool:
        """Whether one stands over or under the other."""
        return self.left < other.right and other.left < self.right

    def lines_up_with(self, other: "Box") -> bool:
        """Whether they share a left edge, a right edge or a centre."""
        left, right = self.left - other.left, self.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2) < 1.5


@dataclass(slots=True)
class Band:
    """Boxes that stand side by side, from left to right."""

    page: Page
    boxes: list[Box]
    usual_gap: float = 0  # between the rows of its table

    @property
    def first(self) -> Phrase:
        """The phrase that is read first."""
        return self.boxes[0].lines[0]

    @property
    def top(self) -> float:
        """The highest baseline."""
        return min(box.lines[0].y for box in self.boxes)

    @property
    def bottom(self) -> float:
        """The lowest baseline, but for that of a first cell that is centred on several rows."""
        rest = max(box.lines[-1].y for box in self.boxes[-max(len(self.boxes) - 1, 1) :])
        return rest if len(self.boxes[0].lines) == 1 else max(rest, self.boxes[0].lines[-1].y)

    @property
    def phrases(self) -> list[Phrase]:
        """All that it holds, in the order of reading."""
        return [line for box in self.boxes for line in box.lines]

    def lines_up_with(self, rows: Sequence["Band"]) -> bool:
        """Whether each box lines up with one in the rows, or each of theirs with one of these."""
        theirs = [box for row in rows for box in row.boxes]
        return any(
            all(any(box.lines_up_with(each) for each in many) for box in few)
            for few, many in ((self.boxes, theirs), (theirs, self.boxes))
        )


def bands(page: Page, phrases: Sequence[Phrase]) -> list[Band]:
    """The bands, in the order in which they were drawn."""
    phrases = _in_rows(phrases)
    found: list[Band] = []
    index = 0
    while index < len(phrases):
        ahead = phrases[index : index + _MOST_LINES + 1]
        if found and (lines := _next_cell(found[-1], ahead)):
            found[-1].boxes.append(Box(lines))
        else:
            found.append(Band(page, [Box(lines := _cell_lines(page, ahead, None))]))
        index += len(lines)
    return [_as_list_item(band) for band in found]


def is_next_line(page: Page, upper: Phrase, lower: Phrase) -> bool:
    """Whether the lower could be the rest of the upper, wrapped."""
    return (
        0.7 < (lower.y - upper.y) / upper.size < _LOOSEST_LEADING
        and lower.left < upper.right
        and upper.left < lower.right
        and upper.is_styled_like(lower)
        and not is_ruled_off(page, upper, lower.y)
    )


def is_ruled_off(page: Page, upper: Phrase, y: float) -> bool:
    """Whether a rule, longer than an underline, runs between a phrase and a lower baseline."""
    return any(
        start < upper.middle < end and (start < upper.left - 1 or upper.right + 1 < end)
        for _, start, end in page.rules_between(upper.y, y)
    )


def joined(lines: Sequence[Phrase]) -> list[Run]:
    """The runs of wrapped lines. A hyphen at a break may belong to its word, so it stays."""
    runs = list(lines[0].runs)
    for upper, lower in pairwise(lines):
        is_split_word = lower.y > upper.y and re.search(r"\w-$", upper.text)
        runs += lower.runs if is_split_word else [Run(" "), *lower.runs]
    return runs


def _next_cell(band: Band, ahead: Sequence[Phrase]) -> list[Phrase]:
    """The lines of the band's next cell, if it has one more."""
    phrase = ahead[0]
    if _is_beside(band, phrase):
        lines = _cell_lines(band.page, ahead, band)
        is_above = lines[-1].y < band.top - 0.9 * phrase.size  # as the top of the next table is
        return [] if is_above and len(band.boxes) > 1 else lines
    if len(ahead) > 1 and _is_centred_on_rows(band, phrase, ahead[1]):
        return [replace(phrase, y=band.top)]
    return []


def _is_centred_on_rows(band: Band, phrase: Phrase, after: Phrase) -> bool:
    """Whether a phrase lies lower than its row only because its cell takes in the next too."""
    drop = phrase.y - band.top
    if phrase.left < band.boxes[-1].right or drop < 0:
        return False
    if after.left > phrase.right:
        return after.is_level_with(band.boxes[-1].lines[0])
    is_half_way = len(band.boxes) > 1 and drop < 1.2 * phrase.size
    return after.right < phrase.left and band.bottom < after.y < phrase.y + 1 + drop * is_half_way


def _is_beside(band: Band, phrase: Phrase) -> bool:
    last = band.boxes[-1]
    is_to_the_right = phrase.left > last.right - 1 or (
        phrase.left > last.left + phrase.size and phrase.is_level_with(last.lines[-1])
    )
    if (
        phrase.y < last.lines[-1].y - phrase.size
        and phrase.is_long
        and (any(line.is_long or line.text.endswith(".") for line in last.lines))
    ):
        return False  # the top of the next column of prose
    lowest = max(band.bottom, band.first.y)
    return is_to_the_right and band.top - 12 * phrase.size < phrase.y < lowest + 0.9 * phrase.size


def _cell_lines(page: Page, ahead: Sequence[Phrase], band: Band | None) -> list[Phrase]:
    """The first phrase, with those below it that are certainly in its cell."""
    lines = [ahead[0]]
    for phrase in ahead[1:]:
        if not is_next_line(page, lines[-1], phrase):
            break
        if band and not Box(lines[-1:]).lines_up_with(Box([phrase])):
            break  # it heads one of the columns under a group's header
        lines.append(phrase)
    drops = [lower.y - upper.y for upper, lower in pairwise(lines)]
    lines = lines[: next((n for n, drop in enumerate(drops, 1) if drop > min(drops) + 1), None)]
    for after in ahead[len(lines) : len(lines) + 1]:
        if after.y < lines[-1].y - 0.3 * after.size and _is_beside(Band(page, [Box(lines)]), after):
            return lines
    if not band:
        return lines[:1]
    # A cell that is centred on the row reaches as far below the others as it does above them.
    lowest = band.bottom + max(band.top - lines[0].y, 0) + 0.3 * lines[0].size
    return [lines[0], *(line for line in lines[1:] if line.y < lowest)]


def _as_list_item(band: Band) -> Band:
    """A bullet or footnote's mark with the text after it is one line, not a row of two cells."""
    if len(band.boxes) != 2 or len(band.boxes[0].lines) > 1:
        return band
    mark, text = band.first, band.boxes[1].lines[0]
    is_raised = mark.size < 0.92 * text.size and mark.y < text.y - 0.15 * text.size
    is_at_foot = mark.y > 0.8 * band.page.height and text.text[0].isupper()
    is_note = len(mark.text) < 3 and (
        is_raised
        or (mark.text.isdigit() and is_at_foot and (text.is_long or text.text.endswith(".")))
    )
    if text.left - mark.right > 3 * text.size or text.is_number:
        return band
    if not (is_note or LIST_MARK.fullmatch(mark.text)):
        return band
    own = [run._replace(is_raised=is_note or run.is_raised) for run in mark.runs]
    text.runs, text.has_bullet = [*own, Run(" "), *text.runs], True
    return Band(band.page, band.boxes[1:])


def _in_rows(phrases: Sequence[Phrase]) -> list[Phrase]:
    """The phrases, with those of a table that was drawn column by column put in rows."""
    ordered = list(phrases)
    for column in _columns_of_numbers(phrases):
        top, bottom = column[0].y - 1, column[-1].y + 1
        inside = [index for index, phrase in enumerate(ordered) if top < phrase.y < bottom]
        beside = [ordered[i] for i in inside if ordered[i].right < column[0].right - column[0].size]
        others = [phrase for phrase in beside if all(phrase is not own for own in column)]
        if all(any(own.is_level_with(phrase) for phrase in others) for own in column):
            table = sorted((ordered[i] for i in inside), key=lambda p: (round(p.y), p.left))
            for index, phrase in zip(inside, table, strict=True):
                ordered[index] = phrase
    return ordered


def _columns_of_numbers(phrases: Sequence[Phrase]) -> Iterator[list[Phrase]]:
    """Stretches, with three numbers or more, in which each phrase is drawn under the last."""
    start = 0
    for index, (upper, lower) in enumerate(pairwise([*phrases, *phrases[:1]]), 1):
        is_under = 0.7 < (lower.y - upper.y) / upper.size < 4 and Box([upper]).overlaps(lower)
        if not is_under or index == len(phrases):
            if index - start > 2 and sum(phrase.is_number for phrase in phrases[start:index]) > 2:
                yield list(phrases[start:index])
            start = index
