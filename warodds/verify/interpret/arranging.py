"""What a document's layout says of its parts: whose a caption is, and what is front matter."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from warodds.reading.parts import Grid, Paragraph, Part

_CAPTION = re.compile(r"(?i)(table|figure|exhibit) \w{1,3}(\.\d+)?\s*[-:.\u2013\u2014]")
_ENTRY = re.compile(r"(?:\d[\d.]* )?[^\d%:]+[ .]\d{1,3}")  # a heading, and its page
_VERSION = re.compile(r"(?i)(doc\w* )?(version|ver|revision|rev|issue|edition)\.?( no\.?| #)?")
_CHANGE = re.compile(r"(?i)(\w+ (of|for) )?(change|amendment|description|comment|summary|note)s?")


def is_caption(part: Part) -> bool:
    """Whether it is a numbered caption."""
    return isinstance(part, Paragraph) and bool(_CAPTION.match(part.text))


def with_captions_above(parts: Sequence[Part]) -> list[Part]:
    """The parts, turned round if captions stand below their tables in this document."""
    arranged = list(parts)
    captions = {at for at, part in enumerate(parts) if is_caption(part)}
    tables = {at for at, part in enumerate(parts) if isinstance(part, Grid)}
    below = {at for at in captions if at - 1 in tables}
    if len(below) > sum(at + 1 in tables for at in captions):
        for at in below:
            arranged[at - 1], arranged[at] = parts[at], parts[at - 1]
    return arranged


def contents(parts: Sequence[Part]) -> Iterator[Part]:
    """The entries of any table of contents."""
    for at, part in enumerate(parts):
        if isinstance(part, Paragraph) and part.text.lower() in ("contents", "table of contents"):
            yield from takewhile(_is_of_contents, map(parts.__getitem__, range(at + 1, len(parts))))


def _is_of_contents(part: Part) -> bool:
    if isinstance(part, Grid):
        lines = (" ".join(cell.text for cell in row.cells.values()) for row in part.rows)
        return len(part.rows) > 1 and all(map(_ENTRY.fullmatch, lines))
    return isinstance(part, Paragraph) and not part.level and bool(_ENTRY.fullmatch(part.text))


def is_history(grid: Grid) -> bool:
    """Whether it is a document's list of its own revisions, and nothing more."""
    first, *rest = [cell.text for row in grid.rows[:1] for cell in row.cells.values()] or [""]
    others = [text for text in rest if not _CHANGE.fullmatch(text)]
    return (
        bool(_VERSION.fullmatch(first))
        and others != rest
        and all(re.fullmatch(r"(?i)(\w+ )?(date|author|by)", text) for text in others)
    )
