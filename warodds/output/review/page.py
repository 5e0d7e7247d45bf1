"""The review page: one HTML file that needs no server and no network."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from importlib import resources
from itertools import pairwise
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from warodds.engine.terms import describe_paytables
from warodds.errors import visible
from warodds.game.rules import FORMAT
from warodds.game.wording import describe
from warodds.output.review.worksheet import Worksheet
from warodds.output.views.game import game_in_words
from warodds.reading.parts import Kind
from warodds.verify.judge.verdicts import Verdict
from warodds.verify.submission import Block, Text, Use

_NOT_A_HEADING = 7


class Shown(NamedTuple):
    """A cell or paragraph on the page."""

    words: str
    state: str = ""  # holds, wrong, open, title, label or ignored
    remark: str = ""  # shown beside it
    detail: str = ""  # shown on request
    item: int | None = None  # the entry that it raises or waits for
    key: str = ""  # by which a meaning can be given to it


class Passage(NamedTuple):
    """A paragraph, a picture or some rows of a table, and the entries that it first raises."""

    kind: str
    rows: list[list[Shown]]
    entries: list[int]
    level: int = _NOT_A_HEADING
    image: str = ""


def review_page(worksheet: Worksheet, next_command: str) -> str:
    """The page, which saves the review file."""
    files, game = resources.files(__package__), worksheet.examination.games.own
    script = files.joinpath("page.js").read_text("utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["visible"] = visible
    data = {
        "format": FORMAT,
        "rules": worksheet.rules,
        "items": [entry.answer.model_dump() for entry in worksheet.entries],
    }
    return environment.from_string(files.joinpath("page.html").read_text("utf-8")).render(
        worksheet=worksheet,
        result=worksheet.examination.result,
        passages=list(_Layout(worksheet).passages()),
        game=game,
        game_in_words=str(game_in_words(game)),
        rules_in_words=[*describe(game.rules), *describe_paytables(game.rules)],
        next_command=next_command,
        data=data,
        style=files.joinpath("page.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


class _Layout:
    def __init__(self, worksheet: Worksheet) -> None:
        self._blocks = worksheet.examination.submission.blocks
        self._numbers = {entry.answer.text: n for n, entry in enumerate(worksheet.entries)}
        self._explained = {
            x.answer.text: x.answer.means for x in worksheet.entries if not x.question
        }
        self._placed: set[int] = set()
        self._verdicts: dict[Text, list[Verdict]] = defaultdict(list)
        for claim, verdict in worksheet.examination.judged:
            self._verdicts[claim.text].append(verdict)

    def passages(self) -> Iterator[Passage]:
        file = None
        for block in (block for block in self._blocks if block.lines):
            if (place := next(iter(block.lines[0].values())).place).file != file:
                file = place.file
                yield Passage("file", [[Shown(file)]], [], level=0)
            yield from self._paragraph(block) if block.kind else self._tables(block)

    def _paragraph(self, block: Block) -> Iterator[Passage]:
        assert block.kind
        shown, image = self._shown(block.lines[0][0]), block.picture and block.picture.image
        level = max(block.level, 1) if block.kind is Kind.HEADING else _NOT_A_HEADING
        source = f"data:image/png;base64,{base64.b64encode(image).decode()}" if image else ""
        yield Passage(
            block.kind.name.lower(), [[shown]], self._new_entries([[shown]]), level, source
        )

    def _tables(self, block: Block) -> Iterator[Passage]:
        """A grid, cut at its empty rows so that each question stands near its text."""
        columns = sorted({column for line in block.lines for column in line})
        numbers = block.numbers or range(len(block.lines))
        cuts = [at for at, (a, b) in enumerate(pairwise(numbers), 1) if b > a + 1]
        for start, end in pairwise([0, *cuts, len(block.lines)]):
            lines = block.lines[start:end]
            used = [column for column in columns if any(column in line for line in lines)]
            rows = [
                [
                    self._shown(line[at]) if at in line else Shown("")
                    for at in used
                    if len(line) > 1 or at in line
                ]
                for line in lines
            ]
            yield Passage("table", rows, self._new_entries(rows))

    def _new_entries(self, rows: list[list[Shown]]) -> list[int]:
        raised = (x.item for row in rows for x in row if x.item is not None and x.state == "open")
        new = [number for number in dict.fromkeys(raised) if number not in self._placed]
        self._placed.update(new)
        return new

    def _shown(self, text: Text) -> Shown:
        words, item = text.shown, text.item or text.waits_for
        words = f"{text.own_mark} {words} {' '.join(text.marks)}".strip()
        if verdicts := self._verdicts.get(text):
            wrong = next((verdict for verdict in verdicts if not verdict.holds), None)
            verdict = wrong or verdicts[0]
            remark = f"should be {verdict.correct}" if wrong else ""
            detail = f"{verdict.label}; {game_in_words(verdict.game)}. {verdict.note}".strip()
            if not item:
                return Shown(words, "wrong" if wrong else "holds", remark, detail)
        if item:
            key = (
                text.shown
                if text.item and text.item.text != text.shown and not text.is_value
                else ""
            )
            state = "open" if text.item else "waits"
            return Shown(words, state, detail=item.problem, item=self._numbers[item.text], key=key)
        meaning = str(text.facts or "")
        remark = f"means: {means}" if (means := self._explained.get(text.shown)) else ""
        if text.use is Use.TITLE:
            return Shown(words, "title", remark or f"applied: {meaning}", key=text.shown)
        state = "ignored" if text.use is Use.IGNORED else "label"
        return Shown(words, state, remark, meaning, key="" if text.is_value else text.shown)
