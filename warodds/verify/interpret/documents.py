"""The parts of a file in turn: sheets and tables, paragraphs, and what cannot be read."""

import re

from warodds.errors import plural, quoted
from warodds.reading.parts import Content, Grid, Paragraph, Part, Unreadable
from warodds.verify.claims import HARMLESS, IGNORED
from warodds.verify.interpret.arranging import contents, is_caption, is_history, with_captions_above
from warodds.verify.interpret.asides import LONGEST_TITLE, Aside, put_in_force
from warodds.verify.interpret.drafts import Desk
from warodds.verify.interpret.grids import GridReader
from warodds.verify.interpret.marks import is_footnote, plain_mark
from warodds.verify.interpret.scopes import SHEET, TABLE
from warodds.verify.interpret.sentences import SentenceReader


def read_parts(desk: Desk, content: Content) -> None:
    """Add all that a file holds to the submission."""
    entries, parts = set(map(id, contents(content.parts))), with_captions_above(content.parts)
    for before, part in zip([None, *parts], parts, strict=False):
        if id(part) in entries:
            _read_entry(desk, part)
        elif isinstance(part, Unreadable):
            _read_unreadable(desk, part)
        elif isinstance(part, Paragraph):
            _read_paragraph(desk, part)
        else:
            _read_grid(desk, part)
            caption = before.text if isinstance(before, Paragraph) and is_caption(before) else ""
            desk.scope.end_grid(part.place, " ".join(caption.split()))
    desk.scope.close(SHEET)
    desk.finish()
    if prose := sum(part.place in desk.submission.prose for part in content.parts):
        desk.submission.notes.append(
            f"{content.source.path.name}: prose that gives no figure or setting went unchecked in "
            f"{plural(prose, 'paragraph')}."
        )


def _read_entry(desk: Desk, part: Part) -> None:
    texts = {part.place: part.text} if isinstance(part, Paragraph) else {}
    if isinstance(part, Grid):
        texts = {part.place_of(row, c): x.text for row in part.rows for c, x in row.cells.items()}
    for place, text in texts.items():
        desk.submission.take(place, text, HARMLESS, "in the table of contents")


def _read_unreadable(desk: Desk, part: Unreadable) -> None:
    if desk.language.lexicon.ignores(part.place, part.what):
        desk.submission.pass_over(part.place, part.what, "ignored as asked", IGNORED)
    else:
        desk.submission.refuse(part.place, part.what, part.problem, name="")


def _read_grid(desk: Desk, grid: Grid) -> None:
    if desk.language.lexicon.ignores(grid.place, grid.name):
        desk.submission.pass_over(grid.place, grid.name, "ignored as asked", IGNORED)
        return
    if grid.hidden:
        desk.submission.notes.append(f"{grid.place}: it is hidden, and was read too.")
    if grid.name:
        title, is_sheet = Aside(desk, grid.place, grid.name), ", sheet " in grid.place
        title.setting.is_general &= not is_sheet
        put_in_force(desk, [title], SHEET if is_sheet else TABLE, is_listed=not is_sheet)
    if is_history(grid):
        _read_history(desk, grid)
    else:
        GridReader(desk, grid).read()


def _read_history(desk: Desk, grid: Grid) -> None:
    """What an entry says of the game may have been superseded, so it is never applied."""
    desk.submission.notes.append(f"{grid.place}: it is a revision history, with no claims.")
    for row in grid.rows:
        for column, cell in row.cells.items():
            place = grid.place_of(row, column)
            said = SentenceReader(desk.language, cell.text, is_prose=True, may_head=False).said
            if not (cell.problem or said.facts or said.claims or said.problems):
                desk.submission.take(place, cell.text, HARMLESS, "in the revision history")
            elif desk.language.lexicon.ignores(cell.text, place):
                desk.submission.pass_over(place, cell.text, "ignored as asked", IGNORED)
            else:
                doubt = f"{quoted(cell.text)} is in the revision history, and may still hold."
                desk.submission.refuse(place, cell.text, cell.problem or doubt)


def _read_paragraph(desk: Desk, paragraph: Paragraph) -> None:
    text, scope = " ".join(paragraph.text.split()), desk.scope
    if paragraph.is_margin:
        text = re.sub(r"(?<!\S)(\d+)/(\d+)$", r"page \1 of \2", text)
    is_note = is_footnote(text) or any(word in paragraph.place for word in ("footnote", "comment"))
    marks = paragraph.marks or tuple(re.findall(r"^(\d)[.)] ", "" if paragraph.level else text))
    is_note |= bool(marks) and desk.cites(plain_mark(marks[0]))
    is_brief = len(text.split()) <= LONGEST_TITLE and not text.endswith(".")
    is_prose = not (paragraph.level or is_brief or is_note)
    aside = Aside(
        desk,
        paragraph.place,
        text,
        is_prose=is_prose,
        may_head=not (is_note or paragraph.is_margin),
    )
    desk.cited.update(() if is_note else map(plain_mark, paragraph.marks))
    if paragraph.is_margin:
        scope.add_general(aside.setting)
    elif is_note or aside.said.looks_back:
        aside.setting.mark = aside.setting.mark or "".join(map(plain_mark, marks[:is_note]))
        scope.add_note(aside.setting)
    else:
        aside.setting.is_general |= paragraph.level == 1 and not scope.every
        put_in_force(desk, [aside], paragraph.level or TABLE)
        return
    aside.record()
