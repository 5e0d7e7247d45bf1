"""Judging a submission's claims, table by table. What cannot be judged becomes open."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from warodds.engine.game import Analysis
from warodds.errors import InputError, listed, quoted
from warodds.game.rules import DEALER, MAIN
from warodds.progress import track
from warodds.verify.facts import PROBABILITY, Event, Facts, Happening
from warodds.verify.judge.events import check_event
from warodds.verify.judge.games import Games
from warodds.verify.judge.meanings import meaning_of
from warodds.verify.judge.outcome_tables import OutcomeTable, column_of
from warodds.verify.judge.quantities import Meaning, catalogued
from warodds.verify.judge.verdicts import Case, Judge, Verdict
from warodds.verify.printed import Fit
from warodds.verify.submission import Claim, Item, Subject, refuse_together, sentence

_VOTES = {Fit.HOLDS: 3, Fit.TRUNCATED: 1, Fit.TOO_COARSE: 1, Fit.WRONG: 0}
_TOTAL = Event(Happening.TOTAL)
_NAMED_CHANCES = {
    Event(Happening.TIE): "tie_probability",
    Event(Happening.FIRST_WIN): "first_card_win_probability",
    Event(Happening.WIN): "win_probability",
}


class Judging:
    """Turns claims into verdicts. `is_decided` tells which open items a reviewer has settled."""

    def __init__(self, games: Games, judge: Judge, is_decided: Callable[[Item], bool]) -> None:
        self.games, self.judge, self.is_decided = games, judge, is_decided
        self._meanings: dict[object, Meaning] = {}

    def verdicts(self, claims: Sequence[Claim]) -> list[tuple[Claim, Verdict]]:
        """Each claim that can be judged, with its verdict, in the order given."""
        tables = defaultdict(list)
        for claim in claims:
            tables[claim.table].append(claim)
        judged = [each for own in tables.values() for each in self._judged(self._cases(own))]
        order = {claim: number for number, claim in enumerate(claims)}
        return sorted(judged, key=lambda each: order[each[0]])

    def _cases(self, claims: Sequence[Claim]) -> list[Case]:
        cases: list[Case] = []
        outcomes: dict[tuple[object, Analysis, str], list[Claim]] = defaultdict(list)
        for claim in track(claims, len(claims), "Verifying"):
            try:
                for game, bet in self._games_of(claim):
                    if claim.facts.event and bet != DEALER:
                        check_event(game.rules, bet, claim.facts.event)
                        column_of(claim)
                        outcomes[None if claim.row_name else claim, game, bet].append(claim)
                    elif meaning := self._meaning(claim, game, bet):
                        cases.append(Case.of(claim, game, bet, meaning))
            except InputError as error:
                claim.refuse(sentence(error.problems[0]))
        unread = [x.text.waits_for for x in claims if x.row_name and x.text.waits_for]
        for (_, game, bet), own in outcomes.items():
            open_rows = [x for x in (*own[0].open_rows, *unread) if not self.is_decided(x)]
            cases += self._outcome_cases(game, bet, own, open_rows if own[0].row_name else [])
        return cases

    def _games_of(self, claim: Claim) -> list[tuple[Analysis, str]]:
        """The games that a claim is for; none if it waits for an open item."""
        facts = claim.facts
        if facts.figure == "required_balance" and not facts.bet:
            claim.facts = facts._replace(bet=DEALER)
        games = [self.games.of(claim, each) for each in self.games.readings(claim)]
        for rival in claim.rivals:
            if (rival.item and self.is_decided(rival.item)) or self._is_same(
                claim, facts, rival.facts
            ):
                continue
            if not rival.item:
                raise InputError(f"it is not clear whether {quoted(rival.source)} is for it too.")
            claim.text.wait_for(rival.item)
            return []
        return games

    def _is_same(self, claim: Claim, facts: Facts, rival: Facts | None) -> bool:
        """Whether two readings of a claim come to the same figure."""
        if rival is None or rival == facts:
            return rival is not None
        with suppress(InputError):
            (game, bet), (other, other_bet) = (self.games.of(claim, x) for x in (facts, rival))
            rest = [x._replace(**dict.fromkeys(x.of_the_game.stated)) for x in (facts, rival)]
            has_base = facts.figure in ("rtp", "return") or rival.base == "wagered"
            if not has_base or game.bet(bet).wagered.mean == 1:
                rest = [each._replace(base=None) for each in rest]
            return rest[0] == rest[1] and game.bet(bet) == other.bet(other_bet)
        return False

    def _meaning(self, claim: Claim, game: Analysis, bet: str) -> Meaning | None:
        if (key := (game, bet, claim.facts)) not in self._meanings:
            try:
                self._meanings[key] = meaning_of(game, bet, claim.facts)
            except InputError as error:
                if not claim.named_by:
                    raise
                claim.text.wait_for(claim.named_by.open(Subject.LABEL, sentence(error.problems[0])))
                return None
        return self._meanings[key]

    def _outcome_cases(
        self, game: Analysis, bet: str, claims: list[Claim], open_rows: Sequence[Item]
    ) -> Iterator[Case]:
        is_assumed = not (claims[0].facts.bet or claims[0].facts.is_side_bet or self.games.bet)
        try:
            table = OutcomeTable(game, bet, claims, is_assumed)
        except InputError as error:
            refuse_together(claims, sentence(error.problems[0]))
            return
        for claim in claims:
            try:
                if open_rows and (is_assumed or table.depends_on_other_rows(claim)):
                    claim.text.wait_for(open_rows[0])
                else:
                    yield Case.of(claim, game, bet, _named(table.meaning(claim), claim, game, bet))
            except InputError as error:
                claim.refuse(sentence(error.problems[0]))
        if not open_rows and (names := table.left_out()):
            last = claims[-1]
            problem = f"Its table has no row for {listed(map(quoted, names))}."
            whole = " / ".join(dict.fromkeys(claim.row_name for claim in claims))
            last.context[0].open(Subject.ROW, problem, whole)

    def _judged(self, cases: list[Case]) -> Iterator[tuple[Claim, Verdict]]:
        """The verdicts, with each convention chosen once for the table: the one that fits more."""
        votes: dict[str, Counter[int]] = defaultdict(Counter)
        for case in cases:
            options = case.meaning.options
            for index, quantity in enumerate(options if options[1:] else ()):
                with suppress(InputError):  # the claim is refused below
                    votes[case.meaning.convention][index] += _VOTES[self.judge.fit(case, quantity)]
        choices = {convention: own.most_common(1)[0][0] for convention, own in votes.items() if own}
        readings: dict[str, dict[Claim, Facts]] = defaultdict(dict)
        for claim in (case.claim for case in cases):
            for source, facts in claim.fallbacks.items():
                readings[source][claim] = facts
        holding = cache(lambda source: self._holding(readings[source]))
        rows = (x for x in cases if x.claim.row_name and x.claim.facts.event != _TOTAL)
        precise = {_column(case) for case in rows if case.printed.is_precise}
        for case in cases:
            try:
                case.is_in_column = bool(case.claim.row_name) and _column(case) in precise
                verdict = self.judge.verdict(case, choices.get(case.meaning.convention, 0))
                for source in () if verdict.holds else case.claim.fallbacks:
                    if case.claim in holding(source):
                        raise InputError(f"it is not clear whether {quoted(source)} is for it.")
            except InputError as error:
                case.claim.refuse(sentence(error.problems[0]))
                continue
            if case.claim.row_name and not verdict.holds:
                verdict = replace(verdict, correct=_to_column(case, verdict, cases))
            yield case.claim, verdict

    def _holding(self, readings: Mapping[Claim, Facts]) -> set[Claim]:
        """The claims that might hold with these other facts."""
        originals = {claim.read_as(facts): claim for claim, facts in readings.items()}
        cases = self._cases(list(originals))
        return {originals[case.claim] for case in cases if self.judge.may_hold(case)}


def _column(case: Case) -> tuple[object, ...]:
    return case.claim.facts.figure, case.printed.form, case.printed.places


def _named(meaning: Meaning, claim: Claim, game: Analysis, bet: str) -> Meaning:
    """A lone chance that the catalogue has goes by its name there."""
    event, own = claim.facts.event, meaning.options[0]
    if claim.row_name or bet != MAIN or claim.facts.figure != PROBABILITY or event is None:
        return meaning
    if name := _NAMED_CHANCES.get(event._replace(names_a_side=False)):
        listed_figure = catalogued(game, bet, name)
        if listed_figure.measure(game) == own.measure(game):
            return Meaning((replace(listed_figure, rivals=own.rivals),))
    return meaning


def _to_column(case: Case, verdict: Verdict, cases: Sequence[Case]) -> str:
    """A mistyped cell may have lost a digit, so its correction takes its column's precision."""
    printed, figure = case.printed, case.claim.facts.figure
    if printed.places is None or verdict.value is None:
        return verdict.correct
    alike = (x.printed for x in cases[:200] if x.claim.row_name and x.claim.facts.figure == figure)
    places = max((x.places or 0 for x in alike if x.form is printed.form), default=printed.places)
    return replace(printed, places=places).corrected(verdict.value)
