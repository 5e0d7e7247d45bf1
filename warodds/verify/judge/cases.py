"""Judging a submission's claims, table by table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from warodds.engine.figures import DEALER_FIGURES
from warodds.engine.game import Analysis
from warodds.engine.strategy import BEST
from warodds.errors import InputError, listed, quoted
from warodds.exact import fraction, signed
from warodds.game.rules import DEALER, MAIN
from warodds.progress import track
from warodds.verify.claims import CLAIM, Claim, Submission
from warodds.verify.judge.events import event_of, is_of_a_side_bet, is_of_the_round
from warodds.verify.judge.games import Games
from warodds.verify.judge.meanings import check_terms, meaning_of
from warodds.verify.judge.outcome_tables import OutcomeTable, is_pay
from warodds.verify.judge.quantities import Meaning
from warodds.verify.judge.verdicts import HOLDS, WRONG, Case, Judge, Verdict
from warodds.verify.numerals import MONEY_SIGNS
from warodds.verify.printed import Fit

_OF_THE_MEANING = ("figure", "base", "event", "confidence", "rounds", "table", "given", "of")
_LIKE_AN_RTP = re.compile(r"([5-9]\d|1\d\d)([.,]\d+)? ?%?|0?[.,][5-9]\d*")
_PARTS = {("win",), ("lose",), ("tie",)}


class Bench:
    """Turns claims into verdicts. What it cannot judge, it adds to the submission as unread."""

    def __init__(self, games: Games, judge: Judge, submission: Submission) -> None:
        self.games, self.judge, self.submission = games, judge, submission
        self._meanings: dict[object, Meaning] = {}

    def verdicts(self) -> list[Verdict]:
        """A verdict on every claim that can be judged, in the order of the files."""
        tables, claims = defaultdict(list), self.submission.claims
        stated = {(c.place, c.text, c.facts["bet"]): c for c in claims if "stated" in c.facts}
        for claim in (*(c for c in claims if "stated" not in c.facts), *stated.values()):
            tables[claim.table or id(claim)].append(claim)
        verdicts = [verdict for own in tables.values() for verdict in self._table(own)]
        # Stated odds and advice are judged last, since they wait for the figures that use them.
        return self.submission.in_order(verdicts) if stated else verdicts

    def _table(self, claims: list[Claim]) -> Iterator[Verdict]:
        cases: list[Case] = []
        rows: dict[tuple[Analysis, str], list[Claim]] = defaultdict(list)
        self._name_bets(claims)
        for claim in track(claims, len(claims), "Verifying"):
            try:
                if claim.facts["figure"] == "best_play":
                    yield self._advice(claim)
                    continue
                game, bet = self.games.of(claim)
                check_terms(claim, game, bet)
                if claim.line and not (bet == DEALER and claim.facts["figure"] == "net"):
                    rows[game, bet].append(claim)
                else:
                    cases.append(self._case(claim, game, bet))
            except InputError as error:
                self.submission.refuse(claim.place, claim.text, " ".join(error.problems), name="")
        left_out: list[Verdict] = []
        for (game, bet), own in rows.items():
            with self.submission.refusing(own[0].place, own[0].text):
                table = OutcomeTable(game, bet, own, self.submission)
                for claim, meaning in table.meanings():
                    with self.submission.refusing(claim.place, claim.text):
                        cases.append(Case.of(claim, game, bet, meaning))
                left_out += self._left_out(table, own[0].table)
        order = {claim.place: number for number, claim in enumerate(claims)}
        yield from self._judged(sorted(cases, key=lambda case: order[case.claim.place]))
        yield from left_out

    def _advice(self, claim: Claim) -> Verdict:
        """The verdict on a statement that war, or giving up, is the best play."""
        facts = {key: x for key, x in claim.facts.items() if key not in ("play", "bet", "odds")}
        best = self.games.of(replace(claim, facts=facts))[0].with_strategy(BEST)
        status = HOLDS if best.play == best.with_strategy(claim.text).play else WRONG
        return Verdict(claim.place, best, MAIN, "best play", claim.text, status, None, best.play)

    def _name_bets(self, claims: Sequence[Claim]) -> None:
        """Settle from its names what a table leaves open: its bet, and what "win" takes in."""
        events = {claim.facts["event"] for claim in claims if claim.facts.get("event")}
        is_all_parts = events >= _PARTS
        has_bonus = any(claim.facts.get("bonus") == "yes" for claim in claims)
        is_rule_card = all(is_pay(claim) for claim in claims)
        lines = {claim.facts.get("event") or () for claim in claims if claim.line}
        is_side_table = (
            any("tie" in cues or is_of_a_side_bet(cues) for cues in lines)
            and any(map(is_pay, claims))
            and (any(map(is_of_a_side_bet, lines)) or not any(map(is_of_the_round, lines)))
        )
        _name_returns(claims)
        for claim in claims:
            facts = claim.facts
            if facts.get("given") and facts.get("event"):
                del facts["given"]
                facts["event"] += () if is_pay(claim) else ("given", "tie")
            cues = facts.get("event")
            if cues and "given" in cues[1:]:  # a chance given a war is no part of a sum
                claim.line = ""
            if (
                facts["figure"] == "greatest_payout"
                and claim.text[:1] in MONEY_SIGNS
                and "stake" not in facts
            ):
                facts["figure"] = "max_win"
            if has_bonus and facts.get("titled") == "standard":
                facts.setdefault("bonus", "no")
            if not claim.line and (
                facts["figure"] == "combinations" or (is_all_parts and cues in _PARTS)
            ):
                facts["event"] = cues or ("total",)
                claim.line, claim.label = f"{claim.place} {cues}", " ".join(facts["event"])
            if facts["figure"] == "odds" and not is_pay(claim):
                facts["figure"] = "probability"
            if (
                facts["bet"] is None
                and facts["figure"] in DEALER_FIGURES
                and (facts["figure"] != "net" or "stake" in facts)
            ):
                facts["bet"] = DEALER
            elif facts["bet"] is None and self.games.bet is None and (cues or claim.line):
                if is_side_table and claim.line:
                    facts["bet"] = self._side_bet_with(claim, lines)
                elif cues and (
                    is_of_a_side_bet(cues)
                    or (
                        cues == ("tie",)
                        and is_pay(claim)
                        and (is_rule_card or not claim.line)
                        and claim.text[:1].isdigit()
                    )
                ):
                    facts["bet"] = self._side_bet_with(claim, {cues})
                    claim.line = ""

    def _side_bet_with(self, claim: Claim, events: set[tuple[str, ...]]) -> str | None:
        """The first side bet that has all these outcomes."""
        try:
            game, _ = self.games.of(claim)
        except InputError:
            return None
        for name in sorted(game.rules.side_bets, key=lambda name: name != "tie"):
            try:
                if all(event_of(game.bet(name), cues).outcomes for cues in events if cues):
                    return name
            except InputError:
                continue
        return None

    def _case(self, claim: Claim, game: Analysis, bet: str) -> Case:
        key = (game, bet, *map(claim.facts.get, _OF_THE_MEANING))
        if key not in self._meanings:
            self._meanings[key] = meaning_of(game, bet, claim.facts)
        return Case.of(claim, game, bet, self._meanings[key])

    def _judged(self, cases: list[Case]) -> Iterator[Verdict]:
        """The verdicts, with each convention chosen once for the table: the one that fits more."""
        fits: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        for case in cases:
            for index, quantity in enumerate(
                case.meaning.options if case.meaning.options[1:] else ()
            ):
                with self.submission.refusing(case.claim.place, case.claim.text):
                    fits[case.meaning.convention][index] += {Fit.HOLDS: 3, Fit.WRONG: 0}.get(
                        self.judge.fit(case, quantity), 1
                    )
        for case in cases:
            claim, (first, second) = case.claim, fits[case.meaning.convention]
            try:
                verdict = self.judge.verdict(case, int(second > first))
            except InputError as error:
                self.submission.refuse(claim.place, claim.text, " ".join(error.problems), name="")
                continue
            if claim.facts["figure"] in ("minimum_bet", "maximum_bet") and verdict.value is None:
                self.submission.pass_over(
                    claim.place, claim.text, "the rules state no such limit, so not checked"
                )
            elif verdict.holds or not claim.facts.get("excused"):
                if (
                    "stated" not in claim.facts
                    and (taken := self.submission.taken.get(claim.place))
                    and taken.how == CLAIM
                ):
                    self.submission.take(claim.place, taken.text, CLAIM, verdict.figure)
                yield (
                    replace(verdict, correct=_to_column(case, verdict, cases))
                    if claim.line and not verdict.holds
                    else verdict
                )

    def _left_out(self, table: OutcomeTable, place: str) -> Iterator[Verdict]:
        if not table.must_be_whole:
            if table.left_out and table.is_whole:
                names = listed(quoted(outcome.name) for outcome in table.left_out)
                self.submission.notes.append(f"{place}: no row of this table stands for {names}.")
            return
        for outcome in table.left_out:
            note = f"No row stands for {quoted(outcome.name)}, which pays {signed(outcome.net)}."
            chance, name = outcome.probability, f"{outcome.name}: probability"
            yield Verdict(
                place,
                table.game,
                table.bet.name,
                name,
                "(left out)",
                WRONG,
                chance,
                fraction(chance),
                note,
            )


def _name_returns(claims: Sequence[Claim]) -> None:
    """No net return is half a stake, so returns of that size are RTPs, on either base."""
    returns = [
        c for c in claims if c.facts["figure"] == "return" and not (c.line or c.facts.get("event"))
    ]
    if all(_LIKE_AN_RTP.fullmatch(claim.text) for claim in returns):
        for claim in returns:
            claim.facts["figure"] = "rtp"


def _to_column(case: Case, verdict: Verdict, cases: Sequence[Case]) -> str:
    """A mistyped cell may have lost a digit, so its correction takes its column's precision."""
    printed, figure = case.printed, case.claim.facts["figure"]
    if printed.places is None:
        return verdict.correct
    alike = (c.printed for c in cases[:200] if c.claim.line and c.claim.facts["figure"] == figure)
    places = max((p.places or 0 for p in alike if p.form is printed.form), default=printed.places)
    return replace(printed, places=places).corrected(verdict.value)
