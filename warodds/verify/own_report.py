"""Checking one of our own reports: make it again, and compare the two.

A number that differs is wrong. Text that was added after a line is open, since it may be a
signature. Any other difference is a fault, which no review or option can accept.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import NamedTuple

import warodds
from warodds.errors import InputError, quoted
from warodds.files import decode, read_file
from warodds.game.rules import MAIN
from warodds.reading.limits import MAX_BYTES
from warodds.reading.office import Archive, linked, tag
from warodds.reading.parts import Content, Grid, Kind, Paragraph, Part, Place, Unreadable
from warodds.verify.judge.verdicts import HOLDS, WRONG, Verdict
from warodds.verify.remaking import remake
from warodds.verify.request import Request

_MOST_FAULTS = 5  # that are listed
_MOST_PAIRS = 4_000_000  # of lines or words that are compared with full care
_TITLE_LINES = 200  # the most that can come before the end of a title block
_FIGURE = "reported figure"
_VERSION = re.compile(r"exact enumeration, by warodds (\d[\w.]*\w)")
_NUMBER = re.compile(r"\W*\d[\W\de]*")
_BREAKABLE = re.compile(r"\w[-/]\w|\S{20}")
_VAST = re.compile(r"\d{16,400}|\d\.\d{10,}e\+?\d{1,3}", re.I)
_MARKUP = re.compile(r"<style[^<]*|<(?!/?p>|img )[^<>]*>")  # a paragraph or a picture is read
# What a browser adds in print: the page's number, the time, and the file's address.
_PRINTED = re.compile(
    r"(Page )?\d* ?(of|/) ?\d*|\d+[-/.]\d+[-/.]\d+,? \d+:\d\d(\s[AP]M)?|(file|https?)://\S+"
)


class Checked(NamedTuple):
    """The verdicts on a report, and the place, text and problem of each open item."""

    verdicts: list[Verdict]
    open: list[tuple[Place, str, str]]


class _Word(NamedTuple):
    text: str
    form: object  # any marks, and any doubt such as that it is hidden
    column: int | None
    place: Place


_Line = tuple[_Word, ...]  # a paragraph, or a row


def check_report(content: Content, request: Request) -> Checked | None:
    """What differs from the report made again; None if the file is not a report of ours."""
    from warodds.reading.formats import read_parts

    path, whole = content.source.path, Place(content.source.path.name)
    if not (version := _VERSION.search(_text(chain(*islice(_lines(content.parts), _TITLE_LINES))))):
        return None
    if version[1] != warodds.__version__:
        raise InputError(
            f"{path} is a report from warodds {version[1]}, and this is {warodds.__version__}. "
            "Check it with that version, or make it again with this one."
        )
    found = list(_lines(content.parts))
    report, form = remake(path, _text(chain(*found)), request)
    made, given = report.render(form), read_file(path, MAX_BYTES)[0]
    ours, is_printed = read_parts(Path(f"report.{form}"), made), given.startswith(b"%PDF")
    wanted = list(_lines(x for x in ours if not (is_printed and isinstance(x, Unreadable))))
    margins, known = _margins(content.parts), {report.running_title, *_margins(ours)}
    if is_printed:
        del wanted[1]  # the header of the title block, which a browser does not show
        # A sentence that happens to start several pages is read as a running header.
        known |= {report.title, *map(_text, wanted)}
        wanted, found = ([x for x in side if _text(x) not in margins] for side in (wanted, found))
    result, faults = _compare(report, wanted, found, whole, is_printed)
    if not (faults or is_printed) and _workings(given) != _workings(made):
        faults.append("Its markup, its styles or its formulas were changed.")
    if faults:
        heading = f"{path} is not what this version of warodds writes, so it gets no verdict."
        more = [f"Other differences: {len(rest):,}."] if (rest := faults[_MOST_FAULTS:]) else []
        raise InputError(heading, *faults[:_MOST_FAULTS], *more)
    for text in dict.fromkeys(margins):
        if text not in known and not _PRINTED.fullmatch(text):
            result.open.append((whole, text, "It was added to the margin of a page."))
    for field in map(": ".join, report.fields.items()):
        result.open.append((whole, field, "The maker of the report wrote this."))
    return result._replace(verdicts=result.verdicts or list(_holding(report, path.name)))


def _compare(
    report: "warodds.Report", wanted: list[_Line], found: list[_Line], file: Place, is_printed: bool
) -> tuple[Checked, list[str]]:
    """The wrong numbers and the added text, and a sentence for each other difference."""
    result, faults, moved = Checked([], []), [], list[_Word]()
    keys = ([tuple(word[:3] for word in line) for line in side] for side in (wanted, found))
    for is_same, a, b in _steps(*keys):
        if is_same:
            continue
        mine, theirs = tuple(chain(*wanted[a])), tuple(chain(*found[b]))
        line_ends = {0, *accumulate(map(len, wanted[a]))}
        steps = [(True, slice(None), slice(None))]
        if _shape(mine) != _shape(theirs):
            steps = _steps([x[:2] for x in mine], [x[:2] for x in theirs])
        for is_paired, c, d in steps:
            old, new = mine[c], theirs[d]
            place = (new or theirs)[0].place if theirs else file
            if is_paired:
                pairs = list(zip(old, new, strict=True))
                result.verdicts.extend(_wrong(report, x, y) for x, y in pairs if x.text != y.text)
                moved += (y for x, y in pairs if _has_moved(x, y, is_printed))
            elif not old and c.start in line_ends:
                result.open.append((place, _text(new), "This was added to the report."))
            elif not (is_printed and _is_broken(_text(old), _text(new))):
                faults.append(f"{place}: {_difference(_text(old), _text(new))}")
    return result, faults or [f"{x.place}: {quoted(x.text)} is in another column." for x in moved]


def _wrong(report: "warodds.Report", ours: _Word, theirs: _Word) -> Verdict:
    file, within, spot = place = theirs.place
    what = str(place), report.game, MAIN, _FIGURE, theirs.text, WRONG, None, ours.text
    return Verdict(*what, label="a figure", table=str(Place(file, within)), spot=spot)


def _holding(report: "warodds.Report", file: str) -> Iterator[Verdict]:
    for wager in report.single_wagers:
        what = file, wager.offered_in[0].game, wager.bet, _FIGURE, "all", HOLDS, None, "all"
        yield Verdict(*what, label="every figure", table=file, spot=f"{wager.bet} bet")


def _margins(parts: Iterable[Part]) -> list[str]:
    return [x.text for x in parts if isinstance(x, Paragraph) and x.kind is Kind.MARGIN]


def _workings(data: bytes) -> list[str]:
    """What can change the look of a file, unseen by its reader: markup, or formulas."""
    if not data.startswith(b"PK"):
        return [" ".join(each.split()) for each in _MARKUP.findall(decode(data))]
    book = Archive(data)
    sheets = map(book.tree, linked(book.links(book.main_part()), "worksheet"))
    cells = (cell for sheet in sheets for cell in sheet.iterfind(".//{*}c"))
    return sorted(f"{cell.get('r')}={x.text}" for cell in cells for x in cell if tag(x) == "f")


def _text(words: Iterable[_Word]) -> str:
    return " ".join(word.text for word in words)


def _words(text: str, place: Place, *form: object, column: int | None = None) -> _Line:
    if _VAST.fullmatch(text) and form[0]:  # spreadsheets differ in the digits that they keep
        text = f"{Decimal(text):.9e}"
    return tuple(_Word(each, form if any(form) else None, column, place) for each in text.split())


def _lines(parts: Iterable[Part]) -> Iterator[_Line]:
    """Every word outside the margins, in order."""
    for part in parts:
        if isinstance(part, Unreadable):
            yield _words(f"[{part.what} {part.digest}] {part.wording}", part.place)
        elif isinstance(part, Grid):
            yield from filter(None, [_words(part.name, part.place, part.doubt)])
            for row in part.rows:
                cells = (
                    _words(x.text or x.doubt, part.place_of(row, at), x.doubt, x.marks, column=at)
                    for at, x in row.cells.items()
                    if not x.is_copy
                )
                yield tuple(chain(*cells))
        elif part.kind is not Kind.MARGIN:
            yield _words(part.text, part.place, part.doubt, part.marks, part.own_mark)


def _shape(words: _Line) -> list[object]:
    """All but the numbers. Where only those differ, each can be set against its own."""
    return [("" if _NUMBER.fullmatch(word.text) else word.text, word.form) for word in words]


def _has_moved(ours: _Word, theirs: _Word, is_printed: bool) -> bool:
    """A printed table is known only by its look, so there only a number's column is sure."""
    is_sure = _NUMBER.fullmatch(ours.text) and None not in (ours.column, theirs.column)
    return ours.column != theirs.column and bool(is_sure or not is_printed)


def _steps(ours: Sequence[object], theirs: Sequence[object]) -> list[tuple[bool, slice, slice]]:
    """Each run of the two, and whether it is the same in both."""
    is_long = len(ours) * len(theirs) > _MOST_PAIRS  # difflib is then fast, but less thorough
    found = SequenceMatcher(None, ours, theirs, autojunk=is_long).get_opcodes()
    return [(step == "equal", slice(a, b), slice(c, d)) for step, a, b, c, d in found]


def _is_broken(ours: str, theirs: str) -> bool:
    """Whether it is one word, which the end of a printed line has cut in two."""
    return bool(_BREAKABLE.search(ours)) and ours != theirs and ours == theirs.replace(" ", "")


def _difference(ours: str, theirs: str) -> str:
    if ours == theirs:
        return f"{quoted(theirs)} was marked or hidden."
    if ours and theirs:
        return f"{quoted(theirs)} should be {quoted(ours)}."
    return f"{quoted(ours)} is missing." if ours else f"{quoted(theirs)} was added."
