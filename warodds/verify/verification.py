"""Verifying a whole submission."""

import os
from collections.abc import Iterable, Mapping

from warodds.engine.game import Analysis
from warodds.engine.strategy import BEST
from warodds.errors import InputError, as_text, located, quoted, several
from warodds.exact import Number
from warodds.files import Source, decode, parse_toml, read_file, read_path
from warodds.game.loading import MAX_RULES_BYTES, RulesLike, read_changes
from warodds.game.rules import Rules
from warodds.values import Record, Result
from warodds.verify.claims import Submission, Taken, Unread
from warodds.verify.interpret.files import Interpreter
from warodds.verify.interpret.language import Language
from warodds.verify.interpret.tokens import IGNORE, Lexicon
from warodds.verify.judge import limits
from warodds.verify.judge.cases import Bench
from warodds.verify.judge.games import Games
from warodds.verify.judge.standing import for_own_rules, unclaimed_paytables
from warodds.verify.judge.verdicts import Judge, Verdict
from warodds.verify.reports.checking import Reports

PASS, FAIL, INCOMPLETE = "PASS", "FAIL", "INCOMPLETE"


class Verification(Record, Result):
    """The verdicts on a submission, with all that was left unchecked."""

    view = "verify"

    verdicts: tuple[Verdict, ...]  # on the submitter's claims, then on the RTP limits
    unclaimed: tuple[tuple[str, str], ...]  # the rules and name of each wager with no claim
    notes: tuple[str, ...]  # rows, columns and sheets that need a reader's eye
    sources: tuple[Source, ...]
    strict: bool
    unread: tuple[Unread, ...] = ()
    faults: tuple[str, ...] = ()  # such as a file that cannot be opened; they cannot be allowed
    allow_unread: bool = False
    meanings: tuple[tuple[str, str], ...] = ()  # what the verifier said that words mean
    reading: tuple[Taken, ...] | None = None  # how each cell was taken, if that was asked for
    prose: int = 0  # paragraphs with a sentence that was not checked

    @property
    def claims(self) -> tuple[Verdict, ...]:
        """The verdicts on what the submitter claims."""
        return tuple(verdict for verdict in self.verdicts if verdict.place != limits.PLACE)

    @property
    def limits(self) -> tuple[Verdict, ...]:
        """The verdicts on the verifier's own limits."""
        return tuple(verdict for verdict in self.verdicts if verdict.place == limits.PLACE)

    @property
    def problems(self) -> tuple[str, ...]:
        """A sentence for each thing that keeps the verification from being complete."""
        return (
            *self.faults,
            *(() if self.allow_unread else (each.sentence for each in self.unread)),
        )

    @property
    def status(self) -> str:
        """ "FAIL" if anything is wrong, else "INCOMPLETE" if anything is unread, else "PASS"."""
        if not all(v.holds for v in self.verdicts) or (
            self.strict and self.unclaimed and not self.problems
        ):
            return FAIL
        return INCOMPLETE if self.problems else PASS

    @property
    def passed(self) -> bool:
        """Whether all was understood and holds and, if `strict`, every wager has a claim."""
        return self.status == PASS

    def __bool__(self) -> bool:
        return self.passed


class IncompleteError(InputError):
    """Some input was not read. `verification` holds the verdicts on the rest."""

    verification: Verification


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
    read: Mapping[str, str] | Iterable[str | os.PathLike[str]] = (),
    allow_unread: bool = False,
    show_reading: bool = False,
) -> Verification:
    """Judge the claims in files and in FIGURE=VALUE texts, or else those that the rules carry.

    A claim may state its own rules, decks, strategy, stake and bet, but may not contradict
    an argument. `changes` holds arguments of `load_rules` that apply to every game. `read` says
    what words mean: a dict, TEXT=MEANING texts, or TOML files of them. Unread input raises an
    `InputError` whose `verification` holds the verdicts on the rest, unless `allow_unread`.
    """
    typed_limits = ((limits.FLOOR, min_rtp), (limits.CEILING, max_rtp))
    bounds = {sign: limits.read_rtp(limit) for sign, limit in typed_limits if limit is not None}
    changes = read_changes(changes)
    if decks is not None and "decks" in changes:
        raise InputError("decks is given twice: take it out of the changes.")
    games = Games(rules, changes.pop("decks", decks), strategy, stake, bet, changes)
    # A bad option is one fault, not one for every row.
    own = games.own if rules is not None or not files else None
    submission, typed = Submission(), list(map(as_text, several(claims)))
    # The rules as changed know every bet, and the rules as filed know every paytable.
    known = [games.chosen, *([own.rules] if own else [])]
    meanings = _read_meanings(read, known, submission)
    interpreter = Interpreter(submission, known, meanings)
    reports = Reports(games, submission, meanings, list(map(read_path, files)))
    for path in reports.files:
        interpreter.read_file(path, len(files) + len(typed) == 1, reports.check)
    for text in typed:
        interpreter.read_typed(text)
    if own and not (files or typed):
        interpreter.read_carried(own.rules)
        if not (own.rules.claims or bounds):
            raise InputError(
                f"{own.rules.label} carries no claims: give a file of claims, or a claim."
            )
    if strict:
        submission.refuse_prose()
    verdicts = Bench(games, Judge(bool(strict), bool(allow_truncated)), submission).verdicts()
    verdicts += reports.verdicts
    if (files or typed) and not (
        verdicts or submission.faults or (submission.unread and not allow_unread)
    ):
        submission.faults.append("no claims were found that could be judged.")
    judged = list(dict.fromkeys(verdict.game for verdict in verdicts)) or [games.own]
    standing = for_own_rules(own, verdicts, submission) if own and rules is not None else verdicts
    checked = [own] if own and rules is not None else []
    is_partial = checked and verdicts and not reports.verdicts  # a report covers every paytable
    alternatives = unclaimed_paytables(checked[0], verdicts) if is_partial else []
    for sign, limit in bounds.items():
        for game in _limited([*checked, *judged], games.strategy):
            verdicts += limits.limit_verdicts(game, sign, limit)
    result = Verification(
        tuple(verdicts),
        tuple(dict.fromkeys([*_unclaimed(judged, standing), *alternatives])),
        tuple(dict.fromkeys(submission.notes)),
        tuple(
            dict.fromkeys(
                [*submission.sources, *(g.rules.source for g in judged if g.rules.source)]
            )
        ),
        bool(strict),
        tuple(submission.unread),
        tuple(dict.fromkeys(submission.faults)),
        bool(allow_unread),
        tuple(meanings.items()),
        tuple(submission.in_order(submission.taken.values())) if show_reading else None,
        len(submission.prose),
    )
    if result.problems:
        error = IncompleteError(*result.problems)
        error.verification = result
        raise error
    return result


def _unclaimed(
    judged: Iterable[Analysis], verdicts: Iterable[Verdict]
) -> tuple[tuple[str, str], ...]:
    def name(game: Analysis) -> str:
        return game.rules.label.split(", ")[0]

    claimed = {
        (name(v.game), v.bet)
        for v in verdicts
        if v.figure not in ("tie_probability", "best play") and v.place != limits.PLACE
    }
    wagers = {
        (name(game), wager): game.rules.label
        for game in reversed(list(judged))
        for wager in reversed(game.wagers)
    }
    return tuple((label, key[1]) for key, label in reversed(wagers.items()) if key not in claimed)


def _limited(games: Iterable[Analysis], strategy: str | None) -> Iterable[Analysis]:
    """A limit is on the game, so it is tested under the verifier's strategy, not a row's."""
    distinct: dict[object, Analysis] = {}
    for game in games:
        distinct.setdefault((game.rules.label, game.shoe, game.rules.fee and game.stake), game)
    return [game.with_strategy(strategy or BEST) for game in distinct.values()]


def _read_meanings(given: object, known: list[Rules], submission: Submission) -> dict[str, str]:
    meanings = dict(given) if isinstance(given, Mapping) else {}
    for item in () if isinstance(given, Mapping) else several(given):
        text, equals, meaning = as_text(item).rpartition("=")
        if equals and isinstance(item, str):
            meanings[text.strip()] = meaning.strip()
            continue
        if not as_text(item).lower().endswith(".toml"):
            raise InputError(
                f'{quoted(item)} is neither TEXT=MEANING, like "Home=main", nor a .toml file.'
            )
        data, source = read_file(read_path(item), MAX_RULES_BYTES)
        submission.sources.append(source)
        with located(str(item)):
            table = parse_toml(decode(data))
        meanings |= (
            table["read"] if isinstance(table.get("read"), dict) and len(table) == 1 else table
        )
    language = Language(Lexicon(known, {}))
    for text, meaning in meanings.items():
        if not (
            isinstance(text, str) and isinstance(meaning, str) and text.strip() and meaning.strip()
        ):
            raise InputError(
                f'{quoted(text)} needs a meaning in quotes, such as "main" or "ignore".'
            )
        if meaning.lower() != IGNORE and all(p.unknown for p in language.label(meaning[:200], "")):
            raise InputError(
                f"{quoted(meaning)}, the meaning given for {quoted(text)}, is not understood: "
                'use a figure, a bet, an outcome, a heading such as "decks", or "ignore".'
            )
    return meanings
