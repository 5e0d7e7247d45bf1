"""The library's call for a verification."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from warodds.engine.limits import LimitsLike
from warodds.exact import Number
from warodds.game.loading import RulesLike
from warodds.meanings import MeaningsLike
from warodds.verify.examination import Examination
from warodds.verify.request import Request
from warodds.verify.verification import IncompleteError, Verification


def verify_claims(
    *files: str | os.PathLike[str],
    claims: Iterable[str] = (),
    rules: RulesLike | None = None,
    decks: int | str | None = None,
    strategy: str | None = None,
    stake: Number | None = None,
    side_stakes: Mapping[str, Number] | None = None,
    bet: str | None = None,
    changes: Mapping[str, object] | None = None,
    strict: bool = False,
    allow_truncated: bool = False,
    min_rtp: LimitsLike = None,
    max_rtp: LimitsLike = None,
    read: MeaningsLike = (),
    review: str | os.PathLike[str] | None = None,
    allow_unread: bool = False,
    show_reading: bool = False,
) -> Verification:
    """Judge the claims in files and in FIGURE=VALUE texts, or else those that the rules carry.

    A claim may state its own rules, decks, strategy, stake and bet, but may not contradict an
    argument. `changes` holds arguments of `load_rules`. An RTP limit is a rate, a dict of rates by
    bet, or a list such as ["main=97%", "75%"]. `read` says what words mean: a dict, TEXT=MEANING
    texts, or TOML files. `review` is a review file. If anything is open, it raises
    `IncompleteError`, unless `allow_unread`.
    """
    arguments: dict[str, Any] = {name: x for name, x in locals().items() if name != "files"}
    result = Examination(Request(files, **arguments)).result
    if result.problems:
        error = IncompleteError(*result.problems)
        error.verification = result
        raise error
    return result
