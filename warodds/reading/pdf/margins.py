"""Telling a page's header and footer from its body."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from warodds.reading.pdf.bands import Box
from warodds.reading.pdf.pages import Page
from warodds.reading.pdf.phrases import Phrase

_DEEPEST_MARGIN = 0.11  # of the page's height
_MOST_LINES = 3


def margins(pages: Sequence[Page]) -> Iterator[tuple[list[Phrase], list[Phrase]]]:
    """Each page's header and footer: outer lines that number it, recur, or are small print."""
    lines = [_lines(page) for page in pages]
    seen = Counter(
        _unnumbered(line, page)
        for page, own in zip(pages, lines, strict=True)
        for line in own
        if _depth(line, page) < _DEEPEST_MARGIN
    )
    for page, own in zip(pages, lines, strict=True):
        head = _outer(own, page, seen, is_head=True)
        foot = _outer(own[len(head) :][::-1], page, seen, is_head=False)
        yield [p for line in head for p in line], [p for line in foot[::-1] for p in line]


def _outer(
    inward: list[list[Phrase]], page: Page, seen: Counter[tuple[int, str]], is_head: bool
) -> list[list[Phrase]]:
    body = median(phrase.size for phrase in page.phrases) if inward else 0
    found = []
    for line, inner in zip(inward[:_MOST_LINES], [*inward[1:], []], strict=False):
        depth, key = _depth(line, page), _unnumbered(line, page)
        if depth > _DEEPEST_MARGIN or (line[0].y < page.height / 2) != is_head:
            break
        is_numbered = "\0" in key[1]
        recurs = seen[key] > 1 and line[0].size < 1.25 * body
        is_small_print = depth < 0.05 and line[0].size < 0.95 * body
        if _are_rows(line, inner) or not (is_numbered or recurs or is_small_print):
            break
        found.append(line)
    return found


def _lines(page: Page) -> list[list[Phrase]]:
    lines: list[list[Phrase]] = []
    for phrase in sorted(page.phrases, key=lambda phrase: phrase.y):
        if lines and phrase.is_level_with(lines[-1][0]):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def _depth(line: list[Phrase], page: Page) -> float:
    return min(line[0].y, page.height - line[0].y) / page.height


def _unnumbered(line: list[Phrase], page: Page) -> tuple[int, str]:
    """Where a line is and what it says, with a null for the page's number."""
    number = r"^page \d+|\bpage \d+( ?(/|of) ?\d+)?$"
    if all(b.left - a.right > 4 * a.size for a, b in pairwise(line)):  # unlike a footnote's mark
        number += rf"|^[-\u2013 ]*{page.number}( ?(/|of) ?\d+)?[-\u2013 ]*$"
    texts = [re.sub(number, "\0", phrase.text, flags=re.I) for phrase in line]
    return round(line[0].y), " ".join(texts)


def _are_rows(line: list[Phrase], inner: list[Phrase]) -> bool:
    """Whether a line belongs with its neighbour, as a table's repeated header does."""
    if not inner or abs(line[0].y - inner[0].y) > 3.5 * line[0].size:
        return False
    if abs(line[0].size - inner[0].size) > 0.15 * line[0].size:
        return False
    if abs(line[0].y - inner[0].y) < 1.6 * line[0].size:
        return True
    return len(line) > 1 and all(any(Box([p]).overlaps(q) for q in inner) for p in line)
