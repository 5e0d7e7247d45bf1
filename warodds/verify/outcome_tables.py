"""Judging a lab's outcome table, cell by cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import factorial

from sympy import Rational

from warodds.analysis.figures import Kind
from warodds.analysis.game import Analysis
from warodds.engine import settlement
from warodds.engine.bets import Bet, Outcome
from warodds.errors import InputError, listed, located, quoted
from warodds.exact import fraction, signed
from warodds.game.rules import DEALER, MAIN
from warodds.verify.claims import Entry, OutcomeRow, OutcomeTable, Submission
from warodds.verify.diagnosis import Subject
from warodds.verify.printed import Fit, Form, Printed, read_count, read_printed, tidy
from warodds.verify.verdicts import HOLDS, WRONG, Judge, Verdict
from warodds.verify.vocabulary import words

_Cells = dict[str, Printed]

_COLUMN_NAMES = {"one_in": "1 in", "contribution": "return"}
_PAY_WORDS = {"push": 0, "lose": -1, "loses": -1, "loss": -1}
_LINE_SYNONYMS = {
    "double tie": "2 ties in a row",
    "4 of a kind": "four of a kind",
    "no tie": "lose",
}
_CUES = {
    "surrender": r"surrender\w*|fold\w*",
    "first": r"(no|without|before) (a )?(war|tie)|first|original|initial|outright",
    "war": r"war|raise|second|double|again|twice",
    "tie": r"tie[sd]?|push\w*",
    "lose": r"los[est]\w*|dealer win\w*",
    "win": r"w[io]n\w*",
}


def judge_table(judge: Judge, table: OutcomeTable, submission: Submission) -> list[Verdict]:
    """A verdict for each cell, and for each outcome that the table leaves out."""
    with located(table.place):
        game = judge.games.game(table.context)
        bet = game.bet(judge.games.bet_of(table.context, game.rules))
        if not bet.total:
            raise InputError(f"the {bet.name} bet is never placed with {game.play}: choose war.")
    faults = len(submission.problems)
    cells: list[_Cells] = [{} for _ in table.rows]
    for row, read in zip(table.rows, cells, strict=True):
        for role, entry in row.entries.items():
            with submission.collecting(entry.place):
                read[role] = _read_cell(role, entry)
    if len(submission.problems) > faults:
        return []
    return list(_TableJudge(judge, game, bet, table, cells).verdicts())


def _read_cell(role: str, entry: Entry) -> Printed:
    if role == "combinations":
        return Printed(read_count(entry.text, entry.mark), None, Form.PLAIN)
    if role != "pays":
        kind = Kind.RATE if role == "contribution" else Kind.PROBABILITY
        return read_printed(entry.text, kind, entry.unit, entry.mark)
    if tidy(entry.text) in _PAY_WORDS:
        return Printed(Rational(_PAY_WORDS[tidy(entry.text)]), None, Form.PLAIN)
    pays = read_printed(entry.text, Kind.ODDS, entry.unit, entry.mark)
    if pays.bound:
        raise InputError(f"{quoted(entry.text)} is not a pay: give the exact amount.")
    return Printed(pays.number - int(pays.form is Form.FOR), None, Form.PLAIN)


def _named(bet: Bet, label: str) -> list[Outcome]:
    """The outcomes that a row's label can mean."""
    phrase = _LINE_SYNONYMS.get(words(label), words(label))
    if bet.name not in (MAIN, DEALER):
        same = [outcome for outcome in bet.outcomes if words(outcome.name) == phrase]
        pays = {outcome.net for outcome in same}
        return [outcome for outcome in bet.outcomes if not same or outcome.net in pays]
    cues = set()
    for cue, pattern in _CUES.items():
        phrase, found = re.subn(rf"\b({pattern})\b", " ", phrase)
        cues |= {cue} if found else set()
    return [outcome for outcome in bet.outcomes if _fits_cues(outcome, cues, bet.name == DEALER)]


def _fits_cues(outcome: Outcome, cues: set[str], is_dealer: bool) -> bool:
    at_war = outcome.name in settlement.WAR_OUTCOMES.values()
    was_tie = outcome.name not in (settlement.WIN, settlement.LOSE)
    if "surrender" in cues:
        return was_tie and not at_war
    if ("war" in cues and not at_war) or (cues & {"first", "war"} == {"first"} and at_war):
        return False
    if "tie" in cues and not cues & {"win", "lose"}:
        return outcome.name == settlement.WAR_TIED if "war" in cues else was_tie
    if is_dealer or len(cues & {"win", "lose"}) != 1:
        return True
    is_open = "tie" in cues and outcome.name == settlement.WAR_TIED
    return is_open or bool(outcome.pays > 0 if "win" in cues else outcome.pays < 0)


def _measure(
    bet: str, names: frozenset[str], role: str, stake_back: int, game: Analysis
) -> Rational | None:
    outcomes = [outcome for outcome in game.bet(bet).outcomes if outcome.name in names]
    weighted = (
        o.combinations * (o.net + stake_back if role == "contribution" else 1) for o in outcomes
    )
    return Rational(sum(weighted), total) if (total := game.bet(bet).total) else None


class _TableJudge:
    def __init__(
        self, judge: Judge, game: Analysis, bet: Bet, table: OutcomeTable, cells: list[_Cells]
    ) -> None:
        self.judge, self.game, self.bet, self.table, self.cells = judge, game, bet, table, cells
        self.stands_for = self._assign()
        self.total = self._total_of_combinations()
        # Some labs' return column includes the stake, and then sums to the RTP.
        fits = [self._returns_that_hold(stake_back) for stake_back in (0, 1)]
        self.stake_back = int(fits[1] > fits[0] and bet.wagered.mean == 1)

    def verdicts(self) -> Iterator[Verdict]:
        for row, cells, outcomes in zip(self.table.rows, self.cells, self.stands_for, strict=True):
            for role in cells:
                yield self._verdict(row, role, cells, outcomes)
        rows = zip(self.table.rows, self.stands_for, strict=True)
        covered = {o.name for row, outcomes in rows if not row.is_total for o in outcomes}
        for outcome in self.bet.possible:
            if outcome.name not in covered:
                note = (
                    f"No row stands for {quoted(outcome.name)}, which pays {signed(outcome.net)}."
                )
                entry = Entry(self.table.place, "(left out)")
                yield self._plain(
                    entry, f"{outcome.name}: probability", False, outcome.probability, note
                )

    def _value(self, outcomes: Sequence[Outcome], role: str, stake_back: int = 0) -> Rational:
        return _measure(
            self.bet.name, frozenset(o.name for o in outcomes), role, stake_back, self.game
        )

    def _assign(self) -> list[list[Outcome]]:
        """The outcomes that each row stands for. No outcome is counted twice."""
        rows, everything = self.table.rows, list(self.bet.outcomes)
        pools = [
            [o for o in _named(self.bet, row.label) if "pays" not in c or o.net == c["pays"].number]
            for row, c in zip(rows, self.cells, strict=True)
        ]
        stands_for = [everything if row.is_total else [] for row in rows]
        waiting = sorted(
            (i for i, row in enumerate(rows) if not row.is_total), key=lambda i: len(pools[i])
        )
        taken: set[Outcome] = set()
        while waiting:
            index = waiting.pop(0)
            free = [outcome for outcome in pools[index] if outcome not in taken]
            wanted_later = any(
                set(free) & set(pools[other]) for other in waiting[: len(everything)]
            )
            alike = [
                [o for o in free if o.net == net] for net in dict.fromkeys(o.net for o in free)
            ]
            singles = [[outcome] for outcome in free]
            options = singles + alike if wanted_later else alike + singles
            stands_for[index] = max(options, key=partial(self._merit, index), default=[])
            taken.update(stands_for[index])
        # A row with a wrong pay is still judged as the outcome that its label names.
        for index, row in enumerate(rows):
            named = [o for o in _named(self.bet, row.label) if o not in taken and o.combinations]
            if not stands_for[index] and len({outcome.net for outcome in named}) == 1:
                stands_for[index] = named
                taken.update(named)
        return stands_for

    def _merit(self, index: int, outcomes: list[Outcome]) -> tuple[int, bool, int]:
        """The row's cells that fit these outcomes; then whether they occur and share its name."""
        cells, chance = self.cells[index], self._value(outcomes, "probability")
        holding = sum(
            printed.fit(self._value(outcomes, role)) is not Fit.WRONG
            for role, printed in cells.items()
            if role not in ("pays", "combinations")
        )
        if "combinations" in cells:
            holding += cells["combinations"].number == chance * self._summed_combinations()
        is_namesake = any(words(o.name) == words(self.table.rows[index].label) for o in outcomes)
        return holding, bool(chance), is_namesake

    def _summed_combinations(self) -> Rational:
        rows = zip(self.table.rows, self.cells, strict=True)
        return sum(
            c["combinations"].number for row, c in rows if "combinations" in c and not row.is_total
        )

    def _total_of_combinations(self) -> Rational:
        """The total that most counts imply, so that one wrong count does not fail the others."""
        votes: Counter[Rational] = Counter()
        for cells, outcomes in zip(self.cells, self.stands_for, strict=True):
            chance = self._value(outcomes, "probability")
            if chance and "combinations" in cells and cells["combinations"].number:
                votes[cells["combinations"].number / chance] += 1
        orders = (1, 2, 4, factorial(self.bet.cards))
        usual = [Rational(self.bet.total, order) for order in orders]
        votes.update(total for total in usual if total in votes)
        agreed = [total for total, count in votes.most_common() if count > 1]
        return agreed[0] if agreed else usual[0]

    def _returns_that_hold(self, stake_back: int) -> int:
        return sum(
            cells["contribution"].fit(self._value(outcomes, "contribution", stake_back))
            is Fit.HOLDS
            for cells, outcomes in zip(self.cells, self.stands_for, strict=True)
            if "contribution" in cells and outcomes
        )

    def _plain(
        self, entry: Entry, figure: str, holds: bool, value: Rational | None, note: str = ""
    ) -> Verdict:
        correct = "none" if value is None else fraction(value)
        status = HOLDS if holds else WRONG
        return Verdict(
            entry.place, self.game, self.bet.name, figure, entry.text, status, value, correct, note
        )

    def _verdict(
        self, row: OutcomeRow, role: str, cells: _Cells, outcomes: list[Outcome]
    ) -> Verdict:
        entry, printed = row.entries[role], cells[role]
        label = row.label or ("total" if row.is_total else f"pays {row.entries['pays'].text}")
        figure = f"{label}: {_COLUMN_NAMES.get(role, role)}"
        if not outcomes or (row.is_total and role == "pays"):
            pays = listed(dict.fromkeys(signed(outcome.net) for outcome in self.bet.outcomes))
            note = f"No outcome of the rules is left for this row; the bet pays {pays}."
            return self._plain(entry, figure, False, None, note)
        if role == "pays":
            return self._plain(entry, figure, printed.number == outcomes[0].net, outcomes[0].net)
        if role == "combinations":
            count = self._value(outcomes, "probability") * self.total
            holds = printed.number == count
            return self._plain(
                entry,
                figure,
                holds,
                count,
                "" if holds else f"That is out of {fraction(self.total)}.",
            )
        names = frozenset(outcome.name for outcome in outcomes)
        measure = partial(_measure, self.bet.name, names, role, self.stake_back)
        subject = Subject((names, role, self.stake_back), self.game, self.bet.name, [measure])
        if self.stake_back and role == "contribution":
            figure += " with stake"
        verdict = self.judge.verdict(entry, printed, figure, subject)
        if verdict.holds or printed.places is None:
            return verdict
        # A mistyped cell may have lost a digit, so its correction takes the column's precision.
        alike = (c[role] for c in self.cells if role in c and c[role].form is printed.form)
        places = max(other.places or 0 for other in alike)
        return replace(verdict, correct=replace(printed, places=places).corrected(verdict.value))
