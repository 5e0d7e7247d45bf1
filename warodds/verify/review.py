"""A review file: what a person decided about each open item of a submission."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, StrictStr, model_validator

from warodds.errors import InputError, located, quoted, unknown, word
from warodds.files import Source, decode, parse_toml, read_file
from warodds.game.fields import Section, explained
from warodds.game.rules import FORMAT, read_format
from warodds.game.writing import toml_value
from warodds.reading.limits import MAX_TEXT_BYTES
from warodds.verify.submission import Item, Subject, Submission

AGREES, DIFFERS, IRRELEVANT = DECISIONS = ("agrees", "differs", "irrelevant")

_GUIDE = """\
# A review of a submission, for "warodds verify --review". Fill in the reviewer's name.
# Then give each item a decision: "agrees" with the rules, "differs" from them, or "irrelevant".
# Or add a line that says what its text means, in known words: means = "8 decks".
# A decision checks no figure. To have one checked, add a claim: claims = ["house edge=2.88%"].
# Leave "rules", "text" and "under" as they are. They tell when a decision is out of date.
"""


def _read_decision(value: object) -> str:
    if (decision := word(value)) not in ("", *DECISIONS):
        raise InputError(unknown("decision", value, DECISIONS, in_full=True))
    return decision


class Decision(Section):
    """What was decided about one text. It is found again by the text, and never by the place."""

    place: StrictStr = ""
    text: StrictStr
    decision: Annotated[str, PlainValidator(_read_decision)] = ""
    means: StrictStr = ""
    claims: tuple[StrictStr, ...] = ()
    note: StrictStr = ""
    under: tuple[StrictStr, ...] | None = None  # the games that its titles name, if noted

    @model_validator(mode="after")
    def _check_one_answer(self) -> Self:
        if self.decision and self.means.strip():
            raise InputError('it has both "decision" and "means": keep one.')
        return self

    @property
    def answer(self) -> tuple[object, ...]:
        """All that bears on a verdict."""
        return self.decision, self.means, self.claims

    @property
    def differs(self) -> bool:
        """Whether the text was found to contradict the rules."""
        return self.decision == DIFFERS

    @property
    def is_blank(self) -> bool:
        """Whether nothing has been entered."""
        return not (self.decision or self.means.strip() or self.claims or self.note)


class Review(Section):
    """A reviewer's decisions, and a hash of the rules that they were made against."""

    format: Annotated[int, PlainValidator(read_format)] = FORMAT
    reviewer: StrictStr = ""
    rules: StrictStr = ""
    items: tuple[Decision, ...] = Field(default=())

    @model_validator(mode="after")
    def _check_distinct(self) -> Self:
        for item in self.items:
            first = self.by_text[" ".join(item.text.split())]
            if not item.is_blank and item.answer != first.answer:
                raise InputError(f"{quoted(item.text)} is decided twice, in two ways: keep one.")
        return self

    @cached_property
    def by_text(self) -> dict[str, Decision]:
        """Each text's entry."""
        blank_first = sorted(self.items, key=lambda item: not item.is_blank)
        return {" ".join(item.text.split()): item for item in blank_first}

    def under(self, rules: str) -> "Review":
        """The review under rules with this hash. Other rules reopen each "agrees"."""
        if rules == self.rules:
            return self
        return self._reopened(lambda _: True).model_copy(update={"rules": rules})

    def placed(self, submission: Submission) -> "Review":
        """A text that now stands under another bet, paytable or shoe may no longer agree."""
        under: dict[str, set[str]] = defaultdict(set)
        for text in (text for text in submission.texts() if text.under) if self.items else ():
            under[text.shown].update(text.under)
        return self._reopened(
            lambda x: x.under is not None and not under[" ".join(x.text.split())] <= {*x.under}
        )

    def _reopened(self, is_in_doubt: Callable[[Decision], bool]) -> "Review":
        items = tuple(
            x.model_copy(update={"decision": ""}) if x.decision == AGREES and is_in_doubt(x) else x
            for x in self.items
        )
        return Review.model_construct(reviewer=self.reviewer, rules=self.rules, items=items)

    def decision_on(self, item: Item) -> Decision | None:
        """The entry that settles an open item, if there is one."""
        entry = self.by_text.get(item.text)
        if entry is None or not entry.decision:
            return None
        return None if item.subject is Subject.LABEL and entry.decision == AGREES else entry


def read_review(path: Path) -> tuple[Review, Source]:
    """The review in a file."""
    data, source = read_file(path, MAX_TEXT_BYTES)
    with located(str(path)):
        tables = parse_toml(decode(data))
    with explained(str(path)):
        return Review.model_validate(tables), source


def write_review(review: Review, remarks: Iterable[Iterable[str]]) -> str:
    """The review as a file, with some lines of comment above each item."""
    head: dict[str, Any] = {"format": FORMAT, "reviewer": review.reviewer, "rules": review.rules}
    lines = [_GUIDE, *(f"{key} = {toml_value(value)}" for key, value in head.items())]
    for item, comments in zip(review.items, remarks, strict=True):
        shown = {"place", "text", "note", "means" if item.means else "decision"}
        fields = item.model_dump(mode="json", exclude_none=True)
        entry = {key: x for key, x in fields.items() if x or key in (*shown, "under")}
        lines += ["", "[[items]]", *(f"# {comment}" for comment in comments)]
        lines += (f"{key} = {toml_value(value)}" for key, value in entry.items())
    return "\n".join(lines) + "\n"
