"""Verifying a whole submission."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from warodds.engine.game import Analysis
from warodds.engine.limits import LimitCheck
from warodds.errors import InputError
from warodds.files import Source
from warodds.values import Record, Result
from warodds.verify.items import Unread
from warodds.verify.judge.verdicts import Verdict
from warodds.verify.review import Decision
from warodds.verify.submission import Subject

PASS, FAIL, INCOMPLETE = "PASS", "FAIL", "INCOMPLETE"


class Taken(NamedTuple):
    """How a cell or a paragraph was taken, and what it was taken to say."""

    place: str
    text: str
    how: str
    meaning: str = ""


class Verification(Record, Result):
    """The verdicts on a submission, what is still open, and what a person decided."""

    view = "verify"

    claims: tuple[Verdict, ...]
    limits: tuple[Verdict, ...] = ()  # on the verifier's own RTP limits
    limit_checks: tuple[LimitCheck, ...] = ()  # the same, as the engine gives them
    unread: tuple[Unread, ...] = ()  # the open items
    faults: tuple[str, ...] = ()  # such as a file that cannot be opened; they cannot be allowed
    unclaimed: tuple[tuple[str, str], ...] = ()  # the rules and name of each wager with no claim
    other_games: tuple[Analysis, ...] = ()  # that claims were judged under, beside the rules' own
    notes: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    strict: bool = False
    allow_unread: bool = False
    meanings: tuple[tuple[str, str], ...] = ()  # what --read says that words mean
    explained: int = 0  # texts that were read with one of those meanings
    ignored: int = 0  # texts that were passed over
    dropped: int = 0  # values that were not checked, by a decision or because they are ignored
    reviewer: str = ""
    decisions: tuple[Decision, ...] = ()  # those that bear on this submission
    reading: tuple[Taken, ...] | None = None  # how each text was taken, if that was asked for

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        """The verdicts on the claims, and then on the RTP limits."""
        return self.claims + self.limits

    @property
    def prose(self) -> int:
        """How many paragraphs are open."""
        return sum(each.subject is Subject.PARAGRAPH for each in self.unread)

    @property
    def differences(self) -> tuple[Decision, ...]:
        """The texts that the reviewer found to differ from the rules."""
        return tuple(each for each in self.decisions if each.differs)

    @property
    def decision_counts(self) -> dict[str, int]:
        """How often each decision was made. A meaning counts as "explained"."""
        return dict(Counter(each.decision or "explained" for each in self.decisions))

    @property
    def problems(self) -> tuple[str, ...]:
        """A sentence for each thing that keeps the verification from being complete."""
        return (*self.faults, *(x.sentence for x in self.unread if not self.allow_unread))

    @cached_property
    def status(self) -> str:
        """INCOMPLETE if anything is open, else FAIL if anything is wrong, else PASS."""
        if self.faults or (self.unread and not self.allow_unread):
            return INCOMPLETE
        is_wrong = self.differences or not all(verdict.holds for verdict in self.verdicts)
        return FAIL if is_wrong or (self.strict and self.unclaimed) else PASS

    @property
    def passed(self) -> bool:
        """Whether nothing is open, all holds and, if `strict`, every wager has a claim."""
        return self.status == PASS

    def __bool__(self) -> bool:
        return self.passed


class IncompleteError(InputError):
    """Something is open. `verification` holds the provisional verdicts on the rest."""

    verification: Verification
