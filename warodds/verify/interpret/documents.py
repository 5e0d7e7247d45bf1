"""A file's parts in their order: headings, paragraphs, captions, notes, pictures and grids."""

from collections.abc import Iterator, Sequence

from warodds.errors import word
from warodds.reading.parts import Grid, Kind, Paragraph, Part, Place, Row, Unreadable
from warodds.verify.interpret.layout import read_grid
from warodds.verify.interpret.reader import Reader
from warodds.verify.interpret.scope import SHEET
from warodds.verify.submission import Block, Line, Subject, Text, Use

_TYPED_MARKS = "*\u2020\u2021"
_DIGEST_SHOWN = 16


def read_document(reader: Reader, parts: Sequence[Part]) -> None:
    """Add all that a file holds to the submission."""
    blocks = [list(_blocks(part)) for part in parts]
    reader.submission.blocks += (block for own in blocks for block in own)
    _link_notes(
        reader, [x for own in blocks for b in own for line in b.lines for x in line.values()]
    )
    caption: Text | None = None  # it waits for the table that it stands above
    is_uncaptioned = False  # the part before is a table that had none
    for part, own in zip(parts, blocks, strict=True):
        text = own[0].lines[0][0] if own[0].kind else None
        if isinstance(part, Grid):
            _read_table(reader, part, own[-1], [x for x in (caption, text) if x])
            caption, is_uncaptioned = None, not (caption or text)
            continue
        assert text
        if isinstance(part, Unreadable):
            _read_picture(reader, part, text)
        elif part.kind in (Kind.MARGIN, Kind.COMMENT, Kind.NOTE) or text.own_mark:
            if text not in reader.cited:
                reader.heading(text, is_in_force=False)
            continue
        if caption:
            reader.heading(caption, is_in_force=False)
        caption = _read_paragraph(reader, part, text, is_uncaptioned)
        is_uncaptioned = False
    if caption:
        reader.heading(caption, is_in_force=False)


def _read_paragraph(reader: Reader, part: Part, text: Text, is_under_table: bool) -> Text | None:
    """Read it, unless it is a caption for the next table. Then it is returned."""
    if not isinstance(part, Paragraph):
        return None
    if part.kind is Kind.CAPTION and not is_under_table:
        return text
    if part.kind is Kind.CAPTION:  # it may be for the table above, or for the one below
        reader.heading(text, is_in_force=False)
    elif part.kind is Kind.HEADING:
        reader.scope.start_section(part.level)
        reader.heading(text)
    else:
        reader.line(text)
    return None


def _read_table(reader: Reader, grid: Grid, block: Block, captions: list[Text]) -> None:
    if grid.is_sheet:
        reader.scope.start_section(SHEET)
        if any(map(reader.is_ignored, captions)):
            for text in (text for line in block.lines for text in line.values()):
                text.use, text.is_value = Use.IGNORED, bool(reader.phrase(text).values)
            return
    rows = list(zip(block.numbers, block.lines, strict=True))
    with reader.scope.within():
        for caption in captions:
            reader.heading(caption)
        with reader.scope.within():
            read_grid(reader, rows)


def _read_picture(reader: Reader, part: Unreadable, text: Text) -> None:
    if word(part.what) in reader.declared.ignored:
        text.use = Use.IGNORED
    elif not reader.is_ignored(text):
        text.open(Subject.PICTURE, part.problem)


def _blocks(part: Part) -> Iterator[Block]:
    if isinstance(part, Paragraph):
        text = Text(part.place, part.text, part.doubt, part.marks, part.own_mark)
        yield Block([{0: text}], part.kind, part.level)
    elif isinstance(part, Unreadable):
        name = " ".join(filter(None, (part.what, part.digest[:_DIGEST_SHOWN])))
        words = f"[{name}] {part.wording}".strip()
        yield Block([{0: Text(part.place, words)}], Kind.TEXT, picture=part)
    else:
        if part.name:
            kind = Kind.HEADING if part.is_sheet else Kind.CAPTION
            yield Block([{0: Text(part.place, part.name, part.doubt)}], kind)
        lines = [_line(row, row.place or part.place) for row in part.rows]
        yield Block(lines, numbers=[row.number for row in part.rows])


def _line(row: Row, place: Place) -> Line:
    return {
        at: Text(
            place, x.text, x.doubt, x.marks, x.own_mark, x.unrounded, x.is_copy, (at, row.number)
        )
        for at, x in row.cells.items()
    }


def _link_notes(reader: Reader, texts: Sequence[Text]) -> None:
    """Give each mark the next note that starts with it. A typed asterisk or dagger is a mark."""
    following: dict[str, Text] = {}
    for text in reversed(texts):
        if (typed := text.words.strip(_TYPED_MARKS)) != text.words and typed.strip():
            own, _, mark = text.words.partition(typed)
            text.words, text.own_mark = typed.strip(), text.own_mark or own
            text.marks += (mark,) if mark else ()
        for mark in text.marks:
            if mark in following:
                reader.notes[text, mark] = following[mark]
                reader.cited[following[mark]] = None
        if text.own_mark:
            following[text.own_mark] = text
