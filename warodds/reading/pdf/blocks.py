"""A page's bands gathered into tables and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, starmap
from statistics import median_low

from warodds.reading.pdf.bands import LIST_MARK, Band, Box, is_next_line, is_ruled_off
from warodds.reading.pdf.phrases import Phrase

_LOOSEST_ROWS = 4.5  # ems from one row's baseline to the next
_EXTRA_GAP = 0.45  # ems beyond the usual, which may part two tables
_WIDEST_CELL = 32  # ems
_ROWS_COMPARED = 20
_UNFINISHED = re.compile(r"([-,/(=&]|\b(a|an|and|at|by|for|in|of|on|or|per|the|to|with))$")


@dataclass
class Table:
    """Bands that are the rows of a table."""

    bands: list[Band]

    def has_columns_for(self, band: Band) -> bool:
        """Whether a band lines up with the latest rows, or stands under a lone header."""
        rows = [row for row in self.bands[-_ROWS_COMPARED:] if _is_row(row)]
        if len(rows) == 1:
            return all(any(map(box.overlaps, rows[0].boxes)) for box in band.boxes[1:])
        return not rows or band.lines_up_with(rows) or band.lines_up_with(rows[-1:])


@dataclass
class Text:
    """Bands that are the lines of a paragraph."""

    bands: list[Band]

    @property
    def lines(self) -> list[Phrase]:
        """All that it holds, in the order of reading."""
        return [phrase for band in self.bands for phrase in band.phrases]


def blocks(bands: Sequence[Band]) -> list[Table | Text]:
    """The tables and paragraphs. A table of one row may yet go on overleaf."""
    found: list[Table | Text] = []
    for stretch in _stretches(bands):
        _measure_rows(stretch)
        found += _sorted_out(_rewrapped(stretch))
    return _in_reading_order(found)


def _in_reading_order(drawn: list[Table | Text]) -> list[Table | Text]:
    """The order of drawing keeps columns apart, but floated text is drawn out of its turn."""
    placed: list[tuple[Box, Table | Text]] = []
    at = 0
    for block in drawn:
        box = Box([phrase for band in block.bands for phrase in band.phrases])
        first, left, right = box.lines[0], box.left, box.right
        for index, (other, _) in enumerate(placed):
            start = other.lines[0]
            if start.y > first.y + 1 and other.left < right and left < other.right:
                at = min(at, index)
                break
            if start.y < first.y - 1:
                at = max(at, index + 1) if other.left < right and left < other.right else at
            elif start.is_level_with(first) and not start.is_long and other.right < left:
                is_label = all(isinstance(each, Text) for _, each in placed[index : index + 2])
                at = index + 1 if is_label and isinstance(block, Text) else at
        placed.insert(at, (box, block))
        at += 1
    return [block for _, block in placed]


def runs_on(upper: Phrase, lower: Phrase, right: float) -> bool:
    """Whether the wording, or the want of room before `right`, shows that a line was wrapped."""
    word = lower.text.partition(" ")[0]
    if (
        lower.has_bullet
        or lower.runs[0].is_raised
        or (word != lower.text and LIST_MARK.fullmatch(word))
    ):
        return False
    needed = (lower.right - lower.left) * len(word) / max(len(lower.text), 1) + upper.size
    is_full = upper.right + 1.2 * needed > right
    is_mid_sentence = word[:1].islower() or word[:1] == "(" or _UNFINISHED.search(upper.text)
    return is_full and bool(upper.is_long or is_mid_sentence)


def _is_row(band: Band) -> bool:
    return len(band.boxes) > 1


def _gap(upper: Band, lower: Band) -> float:
    return lower.top - upper.bottom


def _stretches(bands: Sequence[Band]) -> Iterator[list[Band]]:
    """Bands that follow one another down the page, in type of much the same size."""
    start = 0
    for index, (upper, lower) in enumerate(pairwise(bands), 1):
        size = max(upper.first.size, lower.first.size)
        is_near = lower.bottom > upper.top and _gap(upper, lower) < _LOOSEST_ROWS * size
        is_alike = min(upper.first.size, lower.first.size) > 0.9 * size
        if not (is_near and (is_alike or (_is_row(upper) and _is_row(lower)))):
            yield list(bands[start:index])
            start = index
    if bands:
        yield list(bands[start:])


def _measure_rows(stretch: list[Band]) -> None:
    """Give each row the usual gap between those that no prose parts from it."""
    for is_prose, group in groupby(stretch, _is_prose):
        bands = list(group)
        rows = [index for index, band in enumerate(bands) if _is_row(band)]
        if is_prose or len(rows) < 2:
            continue
        pairs = list(pairwise(bands[rows[0] : rows[-1] + 1]))
        gaps = [_gap(upper, lower) for upper, lower in pairs if _is_row(upper) and _is_row(lower)]
        usual = median_low(gaps) if gaps else max(starmap(_gap, pairs))
        for index in rows:
            bands[index].usual_gap = usual


def _is_prose(band: Band) -> bool:
    line = band.first
    is_long = line.right - line.left > _WIDEST_CELL * line.size
    return not _is_row(band) and (is_long or line.text.endswith((".", ":")))


def _rewrapped(stretch: list[Band]) -> list[Band]:
    """The bands, with each line that is really part of a row's first or last cell put there."""
    rows = [band for band in stretch if _is_row(band)]
    downward: list[Band] = []
    for band in stretch:
        if downward and _is_row(above := downward[-1]) and not _is_row(band):
            cell = above.boxes[-1]
            is_clear = not any(box.overlaps(band.first) for box in above.boxes[:-1])
            if is_clear and _is_wrapped(cell.lines[-1], band.first, above, rows):
                cell.lines += band.phrases
                continue
        downward.append(band)
    upward: list[Band] = []
    for band in reversed(downward):
        if upward and _is_row(below := upward[-1]) and not _is_row(band):
            is_clear = not any(box.overlaps(band.first) for box in below.boxes[1:])
            if is_clear and _is_wrapped(band.phrases[-1], below.first, below, rows):
                below.boxes[0].lines[:0] = band.phrases
                continue
        upward.append(band)
    return upward[::-1]


def _is_wrapped(upper: Phrase, lower: Phrase, row: Band, rows: list[Band]) -> bool:
    if not (is_next_line(row.page, upper, lower) and Box([upper]).lines_up_with(Box([lower]))):
        return False
    if lower.y - upper.y < row.usual_gap - 1 or (
        row.top - 1 < upper.y and lower.y < row.bottom + 1
    ):
        return True
    if upper.is_number:
        return lower.text.startswith("(")
    others = [(a, b) for a, b in pairwise(rows) if a is not row and b is not row]
    if others and all(is_ruled_off(row.page, a.phrases[-1], b.bottom) for a, b in others):
        return True
    if lower.text[:1].islower() and lower.left > row.boxes[0].right:
        return True
    column = [box for band in rows for box in band.boxes if box.lines_up_with(Box([upper]))]
    width = max((box.right - box.left for box in column), default=0)
    return runs_on(upper, lower, upper.left + width)


def _sorted_out(stretch: list[Band]) -> list[Table | Text]:
    found: list[Table | Text] = []
    right = max(band.boxes[-1].right for band in stretch)
    for band, after in zip(stretch, [*stretch[1:], None], strict=True):
        last = found[-1] if found else None
        if isinstance(last, Table) and _extends(last, band, after):
            last.bands.append(band)
        elif _is_row(band):
            found.append(Table([band]))
        elif after and _heads_some_columns(band, after):
            lines = band.boxes[0].lines
            while (
                found
                and isinstance(last := found[-1], Text)
                and _is_wrapped(last.lines[-1], lines[0], after, [])
            ):
                lines[:0] = last.lines
                found.pop()
            found.append(Table([band]))
        elif isinstance(last, Text) and _continues(last, band, right):
            last.bands.append(band)
        else:
            found.append(Text([band]))
    return found


def _is_close(upper: Band, lower: Band) -> bool:
    return (
        _gap(upper, lower) < max(upper.usual_gap, lower.usual_gap) + _EXTRA_GAP * upper.first.size
    )


def _extends(table: Table, band: Band, after: Band | None) -> bool:
    last = table.bands[-1]
    row = next((each for each in reversed(table.bands) if _is_row(each)), last)
    if _is_row(band):
        if _is_close(last, band) or len(table.bands) == 1:
            return True
        is_header = band.first.is_bold and not row.first.is_bold and not band.phrases[-1].is_number
        return table.has_columns_for(band) and not is_header
    if not _is_close(last, band) and len(table.bands) > 1:
        return False
    if (
        any(box.lines_up_with(band.boxes[0]) for box in row.boxes[1:])
        and band.first.left > row.boxes[0].right
    ):
        return True
    # A label alone on its row, with more of the same table under it.
    return bool(
        after
        and _is_row(after)
        and _is_close(band, after)
        and not _is_prose(band)
        and table.has_columns_for(after)
    )


def _heads_some_columns(band: Band, row: Band) -> bool:
    """Whether a lone phrase is a header over part of a table, rather than a centred title."""
    phrase, left, right = band.first, row.boxes[0].right, row.boxes[-1].right
    centres = (band.page.width / 2, (row.boxes[0].left + right) / 2)
    return (
        _is_row(row)
        and _gap(band, row) < max(row.usual_gap, 1.5 * phrase.size) + _EXTRA_GAP * phrase.size
        and left < phrase.middle < right
        and left < phrase.left
        and all(abs(phrase.middle - centre) > 1.5 * phrase.size for centre in centres)
    )


def _continues(text: Text, band: Band, right: float) -> bool:
    upper, lower = text.bands[-1].phrases[-1], band.first
    drops = [_gap(above, below) for above, below in pairwise(text.bands[-2:])]
    return (
        is_next_line(band.page, upper, lower)
        and all(lower.y - upper.y < drop + 1.5 for drop in drops)
        and runs_on(upper, lower, right)
    )
