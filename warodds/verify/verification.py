"""Verifying a whole submission."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sympy import Rational

from warodds import exact
from warodds.engine.figures import full_name
from warodds.engine.game import Analysis
from warodds.engine.strategy import BEST, WAR
from warodds.errors import InputError, listed, located, quoted
from warodds.exact import Number
from warodds.files import Source
from warodds.game.loading import RulesLike, read_changes
from warodds.progress import track
from warodds.values import Record, Result
from warodds.verify.claims import Claim, Context, Submission
from warodds.verify.games import Games
from warodds.verify.outcome_tables import judge_table
from warodds.verify.reading import carried_claims, read_claims_file, read_typed_claim
from warodds.verify.verdicts import HOLDS, WRONG, Judge, Verdict


class Verification(Record, Result):
    """The verdicts on a submission, with all that was left unchecked."""

    view = "verify"

    verdicts: tuple[Verdict, ...]
    unclaimed: tuple[tuple[str, str], ...]  # the rules and name of each wager with no claim
    notes: tuple[str, ...]  # rows, columns and sheets that need a reader's eye
    sources: tuple[Source, ...]
    strict: bool

    @property
    def passed(self) -> bool:
        """Whether every claim holds and, if `strict`, every wager has one."""
        return all(v.holds for v in self.verdicts) and not (self.strict and self.unclaimed)

    def __bool__(self) -> bool:
        return self.passed


def verify_claims(
    *files: str | os.PathLike[str],
    claims: Iterable[str] = (),
    rules: RulesLike | None = None,
    decks: int | str | None = None,
    strategy: str | None = None,
    stake: Number | None = None,
    bet: str | None = None,
    changes: Mapping[str, object] | None = None,
    strict: bool = False,
    allow_truncated: bool = False,
    min_rtp: Number | None = None,
    max_rtp: Number | None = None,
) -> Verification:
    """Judge the claims in files and in FIGURE=VALUE texts, or else those that the rules carry.

    A claim may state its own rules, decks, strategy, stake and bet, but may not contradict
    an argument. `changes` holds arguments of `load_rules` that apply to every game.
    """
    limits = {
        sign: _read_rtp(limit)
        for sign, limit in ((">=", min_rtp), ("<=", max_rtp))
        if limit is not None
    }
    changes = read_changes(changes)
    if decks is not None and "decks" in changes:
        raise InputError("decks is given twice: take it out of the changes.")
    games = Games(rules, changes.pop("decks", decks), strategy, stake, bet, changes)
    if rules is not None or not files:
        games.game(Context())  # a bad option is one fault, not one for every row
    submission = Submission()
    typed = [claims] if isinstance(claims, str) else list(claims)
    for file in files:
        read_claims_file(Path(file), submission, is_alone=len(files) + len(typed) == 1)
    for text in typed:
        with submission.collecting():
            submission.claims.append(read_typed_claim(text))
    if not (submission.claims or submission.problems):
        own = games.game(Context()).rules
        submission.claims += carried_claims(own)
        if not (submission.claims or limits):
            raise InputError(f"{own.label} carries no claims: give a file of claims, or a claim.")
    verdicts = _judge_all(Judge(games, strict, allow_truncated), submission)
    judged = list(dict.fromkeys(v.game for v in verdicts)) or [games.game(Context())]
    own_shoe = verdicts
    if rules is not None and games.decks is None and games.game(Context()).rules.source:
        own_shoe = _for_own_shoe(games.game(Context()), verdicts, submission)
    claimed = {
        (verdict.game.rules.label, verdict.bet)
        for verdict in own_shoe
        if verdict.figure != "tie_probability"
    }
    wagers = dict.fromkeys((game.rules.label, wager) for game in judged for wager in game.wagers)
    sources = [*submission.sources, *(game.rules.source for game in judged if game.rules.source)]
    # A limit is on the game, so it is tested under the verifier's strategy, not a row's.
    limited = {(g.rules.label, g.shoe, g.rules.fee and g.stake): g for g in reversed(judged)}
    for game in reversed(limited.values()) if limits else ():
        verdicts += _rtp_limits(game.with_strategy(strategy or BEST), limits)
    return Verification(
        tuple(verdicts),
        tuple(wager for wager in wagers if wager not in claimed),
        tuple(submission.notes),
        tuple(dict.fromkeys(sources)),
        strict,
    )


def _judge_all(judge: Judge, submission: Submission) -> list[Verdict]:
    verdicts = []
    for claim in track(submission.claims, len(submission.claims), "Verifying"):
        if isinstance(claim, Claim):
            with submission.collecting(claim.entry.place):
                verdicts.append(judge.judge(claim))
        else:
            with submission.collecting():
                verdicts += judge_table(judge, claim, submission)
    if submission.problems:
        raise InputError(*dict.fromkeys(submission.problems))
    return verdicts


def _for_own_shoe(card: Analysis, verdicts: list[Verdict], submission: Submission) -> list[Verdict]:
    """The verdicts at a rule card's own deck count. Others may stand beside them, not instead."""
    own = [verdict for verdict in verdicts if verdict.game.shoe == card.shoe]
    others = listed(dict.fromkeys(str(v.game.shoe) for v in verdicts if v.game.shoe != card.shoe))
    if len(own) < len(verdicts):
        which = "some" if own else "all the"
        fault = f"{card.rules.label} is for {card.shoe}, but {which} claims are for {others}"
        if not own:
            raise InputError(f"{fault}: correct one of them, or choose the decks.")
        submission.notes.append(f"{fault}.")
    return own


def _read_rtp(value: Number) -> Rational:
    with located("RTP limit"):
        limit = exact.read_proportion(value)
        if limit < 0 or (limit > 1 and not str(value).strip().endswith("%")):
            raise InputError(f"{quoted(value)} is not a proportion: write it like 85% or 0.85.")
    return limit


def _rtp_limits(game: Analysis, limits: Mapping[str, Rational]) -> Iterator[Verdict]:
    for sign, limit in limits.items():
        for bet in game.wagers:
            # A bet that this strategy never places is still on offer to a player at war.
            placed = game if game.bet(bet).total else game.with_strategy(WAR)
            for name in (full_name(bet, "rtp"), full_name(bet, "rtp_wagered")):
                rtp = placed.figure(name)
                holds = rtp is not None and (rtp >= limit if sign == ">=" else rtp <= limit)
                correct = "undefined" if rtp is None else exact.percent(rtp, 4)
                claimed = f"{sign}{exact.plain_rate(limit)}"
                yield Verdict(
                    "RTP limit", placed, bet, name, claimed, HOLDS if holds else WRONG, rtp, correct
                )
