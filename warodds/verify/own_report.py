"""Checking one of our own reports: make it again, and compare the two."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import warodds
from warodds.errors import InputError, quoted
from warodds.files import decode, read_file
from warodds.game.rules import MAIN
from warodds.reading.limits import MAX_BYTES
from warodds.reading.parts import Content, Grid, Kind, Paragraph, Part, Place, Unreadable
from warodds.verify.judge.verdicts import HOLDS, WRONG, Verdict
from warodds.verify.remaking import remake
from warodds.verify.request import Request

MAX_DIFFERENCES = 200
_MOST_PAIRS = 250_000  # of words in a difference that is looked into
_TITLE_LINES = 200  # the most that can come before the end of a title block
_FIGURE = "reported figure"
_VERSION = re.compile(r"exact enumeration, by warodds (\d[\w.]*\w)")
_NUMBER = re.compile(r"\W*\d[\W\de]*")
_BREAKABLE = re.compile(r"\w[-/]\w|\S{20}")
_VAST = re.compile(r"\d{16,400}|\d\.\d{10,}e\+?\d{1,3}", re.I)
_STYLING = re.compile(r'<style[^<]*|<(?:script|link)|\sstyle\s*=\s*"?[^"<>]*', re.I)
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
        raise InputError(f"{path} is a report from warodds {version[1]}: check it with that one.")
    found = list(_lines(content.parts))
    report, form, unchecked = remake(path, _text(chain(*found)), request)
    made, given = report.render(form), read_file(path, MAX_BYTES)[0]
    ours, is_printed = read_parts(Path(f"report.{form}"), made), given.startswith(b"%PDF")
    wanted = list(_lines(x for x in ours if not (is_printed and isinstance(x, Unreadable))))
    margins, known = _margins(content.parts), {report.running_title, *_margins(ours)}
    if is_printed:
        del wanted[1]  # the header of the title block, which a browser does not show
        # A sentence that happens to start several pages is read as a running header.
        known |= {report.title, *map(_text, wanted)}
        wanted, found = ([x for x in side if _text(x) not in margins] for side in (wanted, found))
    elif form == "html":
        added = sorted(_styles(given) - _styles(made))
        unchecked |= dict.fromkeys(added, "This may change what the page shows.")
    added = [text for text in margins if text not in known and not _PRINTED.fullmatch(text)]
    unchecked |= dict.fromkeys(added, "It was added to the margin of a page.")
    result = Checked([], [(whole, *item) for item in unchecked.items()])
    keys = ([tuple(word[:3] for word in line) for line in side] for side in (wanted, found))
    for a, b in _changes(*keys):
        mine, theirs = tuple(chain(*wanted[a])), tuple(chain(*found[b]))
        if _shape(mine) == _shape(theirs):
            pairs = list(zip(mine, theirs, strict=True))
            result.verdicts.extend(_wrong(report, x, y) for x, y in pairs if x.text != y.text)
            moved = (y for x, y in pairs if _has_moved(x, y, is_printed))
            problem = " ".join(f"{quoted(word.text)} is in another column." for word in moved)
        else:
            problem = " ".join(_problems(mine, theirs, is_printed))
        if problem:
            text = _text(theirs) or f"[missing] {_text(mine)}"
            result.open.append((theirs[0].place if theirs else whole, text, problem))
    if len(result.verdicts) + len(result.open) > MAX_DIFFERENCES:
        raise InputError(f"{path} differs in over {MAX_DIFFERENCES} places from the true report.")
    return result._replace(verdicts=result.verdicts or list(_holding(report, path.name)))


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


def _styles(page: bytes) -> set[str]:
    """The readers apply little of a style sheet, and run no script."""
    return {" ".join(each.split()) for each in _STYLING.findall(decode(page))}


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


def _changes(ours: Sequence[object], theirs: Sequence[object]) -> Iterator[tuple[slice, slice]]:
    for step, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if step != "equal":
            yield slice(a, b), slice(c, d)


def _problems(ours: _Line, theirs: _Line, is_printed: bool) -> Iterator[str]:
    """A sentence for each difference in a passage. In print, a line's end may break a word."""
    if len(ours) * len(theirs) > _MOST_PAIRS:
        yield "This passage is not as warodds writes it."
        return
    for a, b in _changes([x[:2] for x in ours], [x[:2] for x in theirs]):
        mine, given = _text(ours[a]), _text(theirs[b])
        if mine == given:
            yield f"{quoted(given)} was marked or hidden."
        elif not (mine and given):
            yield f"{quoted(mine or given)} {'is missing' if mine else 'was added'}."
        elif not (is_printed and _BREAKABLE.search(mine) and mine == given.replace(" ", "")):
            yield f"{quoted(given)} should be {quoted(mine)}."
