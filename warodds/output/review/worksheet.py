"""The items of a review, each with its hints and with what has been decided so far."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from warodds.engine.terms import fingerprint
from warodds.errors import InputError, plural, visible
from warodds.verify.examination import Examination
from warodds.verify.hints import Hint, Hints
from warodds.verify.items import Unread
from warodds.verify.review import Decision, Review, read_review, write_review
from warodds.verify.submission import Subject


class Entry(NamedTuple):
    """One item. It has no `question` if it is only kept from an earlier review."""

    answer: Decision
    question: Unread | None = None
    hints: tuple[Hint, ...] = ()

    @property
    def is_label(self) -> bool:
        """Whether values depend on it, so that it needs a meaning or must be irrelevant."""
        return self.question is not None and self.question.subject is Subject.LABEL

    @property
    def is_decided(self) -> bool:
        """Whether it needs nothing more. A meaning that left it open is not enough."""
        return self.question is None or bool(self.answer.decision)


class Worksheet:
    """A submission's open items in order, and then all else that an earlier review holds."""

    def __init__(self, examination: Examination) -> None:
        self.examination, self.reviewer = examination, examination.review.reviewer
        self.rules = fingerprint(examination.games.own.rules)
        earlier = dict(examination.review.by_text)
        hints = Hints(examination.games, examination.result.other_games)
        self.entries = []
        for item, unread in examination.items.items():
            answer = earlier.pop(item.text, None) or Decision(text=item.text)
            decision = answer.decision if examination.review.decision_on(item) else ""
            under = unread.under if item.subject is Subject.PARAGRAPH else None
            now = {"place": unread.place, "decision": decision, "under": under}
            answer = answer.model_copy(update=now)
            words = item.text.partition("]")[2] if item.subject is Subject.PICTURE else item.text
            self.entries.append(Entry(answer, unread, tuple(hints.for_text(words))))
        self.entries += (Entry(answer) for answer in earlier.values() if not answer.is_blank)

    def as_toml(self) -> str:
        """The review file, with each question and hint as a comment."""
        items = tuple(entry.answer for entry in self.entries)
        review = Review.model_construct(reviewer=self.reviewer, rules=self.rules, items=items)
        return write_review(review, (map(visible, _remarks(entry)) for entry in self.entries))


def _remarks(entry: Entry) -> Iterator[str]:
    if entry.question is None:
        yield "This is kept from an earlier review."
        return
    yield entry.question.problem
    if entry.is_label:
        values = plural(entry.question.values, "value")
        yield f'It labels {values}. Say what it means, or drop them with "irrelevant".'
    for number, figures in entry.hints:
        yield from (f'Hint: claims = ["{figure}={number}"]' for figure in figures)
    if unmatched := [number for number, figures in entry.hints if not figures]:
        yield f"No figure was found for: {'; '.join(unmatched)}"


def refuse_to_lose(path: Path) -> None:
    """Refuse to write a review file over anything but a review in which nothing is entered."""
    try:
        is_blank = not path.exists() or all(x.is_blank for x in read_review(path)[0].items)
    except (InputError, OSError):
        is_blank = False
    if not is_blank:
        raise InputError(
            f"{path} exists, and may hold decisions. Choose another name for the output, "
            f"and give --review {path} to keep them."
        )
