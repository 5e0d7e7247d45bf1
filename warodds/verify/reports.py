"""Checking one of our own reports by making it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from warodds.reading.parts import Content
from warodds.verify.claims import Submission
from warodds.verify.judge.games import Games
from warodds.verify.judge.verdicts import Verdict

FIGURE = "reported figure"


@dataclass
class Reports:
    """The verdicts on those of the verifier's files that warodds wrote."""

    games: Games
    submission: Submission
    meanings: Mapping[str, str]
    files: Sequence[Path]
    verdicts: list[Verdict] = field(default_factory=list)

    def check(self, content: Content) -> bool:
        """Judge a file if it is a report, and say whether it is."""
        return False
