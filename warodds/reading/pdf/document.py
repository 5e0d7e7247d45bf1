"""Pages put together: their margins set aside, and what runs from one to the next joined."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from warodds.reading.limits import Tally
from warodds.reading.parts import Grid, Kind, Paragraph, Part, Place, Row, paragraph
from warodds.reading.pdf.bands import BULLETS, bands, joined
from warodds.reading.pdf.blocks import Table, Text, blocks
from warodds.reading.pdf.columns import cells
from warodds.reading.pdf.margins import margins
from warodds.reading.pdf.pages import Page, read_pages
from warodds.reading.pdf.phrases import Phrase
from warodds.reading.superscripts import Run, styled_cell

_LONGEST_HEADING = 120
_CAPTION = re.compile(r"(table|figure) \d+[.:]", re.I)
_TURNED = "It runs at an angle to the rest of its page."


@dataclass
class _Leaf:
    """A page's blocks, and the lines of its header and footer."""

    page: Page
    head: list[Phrase]
    foot: list[Phrase]
    blocks: list[Table | Text] = field(default_factory=list)
    tables: int = 0


def read_pdf(file: str, data: bytes) -> list[Part]:
    """The tables and paragraphs of a PDF's text layer, and what else its pages show."""
    pages = read_pages(data)
    leaves = [_Leaf(page, *edges) for page, edges in zip(pages, margins(pages), strict=True)]
    above: list[Table | Text] = []
    for leaf in leaves:
        aside = {id(phrase) for phrase in leaf.head + leaf.foot}
        found = blocks(bands(leaf.page, [p for p in leaf.page.phrases if id(p) not in aside]))
        if found and (continued := _continued(above, found[0])):
            leaf.tables += isinstance(continued, Table)
            leaf.blocks, above = found[1:], [continued, *found[1:]]
        else:
            leaf.blocks, above = found, found
    writer = _Writer(file, leaves)
    return [part for leaf in leaves for part in writer.parts(leaf)]


def _continued(above: Sequence[Table | Text], block: Table | Text) -> Table | Text | None:
    """Add a page's first block to the last of the page before, if it carries that on."""
    size = block.bands[0].first.size
    last = next((each for each in reversed(above) if not _is_footnote(each, size)), None)
    if isinstance(last, Text) and isinstance(block, Text):
        upper, lower = last.lines[-1], block.lines[0]
        is_open = upper.is_long and not upper.text.endswith(tuple(".:!?"))
        is_fresh = lower.text[:1].isupper() or lower.has_bullet
        if is_open and upper.is_styled_like(lower) and not is_fresh:
            last.bands += block.bands
            return last
    if isinstance(last, Table) and isinstance(block, Table):
        repeated = 0
        for header, band in zip(last.bands, block.bands, strict=False):
            is_header = band.first.is_bold or not any(phrase.is_number for phrase in band.phrases)
            is_same = [p.runs for p in header.phrases] == [p.runs for p in band.phrases]
            if not (is_header and is_same and band.lines_up_with([header])):
                break
            repeated += 1
        first, end = block.bands[0], last.bands[-1]
        is_alike = first.phrases[-1].is_styled_like(end.phrases[-1]) or first.phrases[-1].is_number
        if repeated or ((is_alike or len(last.bands) == 1) and last.has_columns_for(first)):
            last.bands += block.bands[repeated:]
            return last
    return None


def _is_footnote(block: Table | Text, size: float) -> bool:
    """Whether a block is small print at the foot of its page."""
    band = block.bands[0]
    is_small = band.first.size < 0.95 * size or band.first.runs[0].is_raised
    return isinstance(block, Text) and is_small and band.top > 0.8 * band.page.height


class _Writer:
    def __init__(self, file: str, leaves: Sequence[_Leaf]) -> None:
        self.file, self.tally, self.margins = file, Tally(), set[tuple[Run, ...]]()
        texts = [b.lines for leaf in leaves for b in leaf.blocks if isinstance(b, Text)]
        sentences = [line for lines in texts if lines[-1].text.endswith(".") for line in lines]
        everything = [phrase for leaf in leaves for phrase in leaf.page.phrases]
        self.body = max(_usual_size(sentences), _usual_size(everything))
        sizes = {round(lines[0].size) for lines in texts if self._is_heading(lines)}
        self.heading_sizes = sorted(sizes, reverse=True)

    def parts(self, leaf: _Leaf) -> Iterator[Part]:
        page, place = leaf.page, Place(self.file, f"page {leaf.page.number}")
        yield from self._new_margins(place, leaf.head)
        things = sorted(page.unreadable, key=lambda each: (round(each[0].top, 0), each[0]))
        for block in leaf.blocks:
            while things and things[0][0].top < block.bands[0].top:
                yield replace(things.pop(0)[1], place=place)
            lines = [phrase for band in block.bands for phrase in band.phrases]
            if isinstance(block, Text):
                yield self._paragraph(place, lines)
            elif len(block.bands) > 1:
                leaf.tables += 1
                yield self._grid(Place(self.file, f"{place.within}, table {leaf.tables}"), block)
            elif all(len(box.lines) > 2 for box in block.bands[0].boxes):  # columns of prose
                yield from (self._paragraph(place, box.lines) for box in block.bands[0].boxes)
            else:
                yield self._paragraph(place, lines)
        yield from (replace(thing, place=place) for _, thing in things)
        for phrase in page.turned:
            yield paragraph(place, styled_cell([*phrase.runs, Run(" ", doubt=_TURNED)]))
        for said in page.comments:
            yield Paragraph(place._replace(spot="comment"), said, Kind.COMMENT)
        yield from self._new_margins(place, leaf.foot)

    def _new_margins(self, place: Place, lines: list[Phrase]) -> Iterator[Paragraph]:
        for line in lines:
            if tuple(line.runs) not in self.margins:
                self.margins.add(tuple(line.runs))
                yield paragraph(place, styled_cell(line.runs), Kind.MARGIN)

    def _grid(self, place: Place, table: Table) -> Grid:
        rows = []
        for number, (band, row) in enumerate(zip(table.bands, cells(table.bands), strict=True), 1):
            self.tally.add_row(row)
            overleaf = Place(self.file, f"page {band.page.number}, table 1 (continued)")
            rows.append(Row(number, row, None if band.page is table.bands[0].page else overleaf))
        return Grid(place, tuple(rows))

    def _paragraph(self, place: Place, lines: list[Phrase]) -> Paragraph:
        cell = styled_cell(joined(lines))
        cell = replace(cell, text=re.sub(f"^[{BULLETS}] ", "", cell.text))
        if not self._is_heading(lines):
            return paragraph(place, cell)
        if _CAPTION.match(cell.text):
            return paragraph(place, cell, Kind.CAPTION)
        level = 1 + sum(size > round(lines[0].size) for size in self.heading_sizes)
        return paragraph(place, cell, Kind.HEADING, min(level, 6))

    def _is_heading(self, lines: list[Phrase]) -> bool:
        size, is_bold = lines[0].size, all(line.is_bold for line in lines)
        return (
            (size > 1.12 * self.body or (is_bold and size > 0.85 * self.body))
            and sum(len(line.text) for line in lines) <= _LONGEST_HEADING
            and not lines[-1].text.endswith(".")
        )


def _usual_size(phrases: Sequence[Phrase]) -> float:
    sizes = Counter[float]()
    for phrase in phrases:
        sizes[round(phrase.size, 1)] += len(phrase.text)
    return max(sizes, key=sizes.__getitem__, default=0)
