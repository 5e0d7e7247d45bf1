"""What the verifier is asked to check, and to what standard."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from warodds.engine.limits import CEILING, FLOOR, LimitsLike, RtpLimit, read_limits
from warodds.errors import InputError
from warodds.exact import Number, plain_rate
from warodds.game.loading import RulesLike, read_changes
from warodds.meanings import MeaningsLike
from warodds.verify.judge.games import Games


@dataclass(frozen=True)
class Request:
    """The arguments of `verify_claims`."""

    files: Sequence[str | os.PathLike[str]]
    claims: Iterable[str] = ()
    rules: RulesLike | None = None
    decks: int | str | None = None
    strategy: str | None = None
    stake: Number | None = None
    side_stakes: Mapping[str, Number] | None = None
    bet: str | None = None
    changes: Mapping[str, object] | None = None
    strict: bool = False
    allow_truncated: bool = False
    min_rtp: LimitsLike = None
    max_rtp: LimitsLike = None
    read: MeaningsLike = ()
    review: str | os.PathLike[str] | None = None
    allow_unread: bool = False
    show_reading: bool = False

    def games(self) -> Games:
        """The games that it allows a claim to be for."""
        changes = read_changes(self.changes)
        if self.decks is not None and "decks" in changes:
            raise InputError("decks is given twice: take it out of the changes.")
        decks = changes.pop("decks", self.decks)
        return Games(
            self.rules, decks, self.strategy, self.stake, self.bet, changes, self.side_stakes
        )

    def limits(self) -> tuple[RtpLimit, ...]:
        """The RTP limits. Beside `bet`, a bare rate could be meant for that bet or for all."""
        limits = read_limits(self.min_rtp, self.max_rtp)
        for sign, option in ((FLOOR, "--min-rtp"), (CEILING, "--max-rtp")):
            own = [limit for limit in limits if limit.sign == sign]
            if self.bet and own and not any(limit.bet for limit in own):
                rate = plain_rate(own[0].rate)
                raise InputError(
                    f"--bet does not narrow an RTP limit. For that bet alone, give {option} "
                    f'"{self.bet}={rate}". For every bet, give that and {option} {rate} too.'
                )
        return limits
