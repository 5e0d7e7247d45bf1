"""Judging a lab's outcome table, cell by cell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import factorial

from sympy import Rational

from warodds.engine.bets import Bet, Outcome
from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.errors import InputError, listed, located, quoted
from warodds.exact import fraction, signed
from warodds.game.payouts import write_odds
from warodds.verify.claims import Entry, OutcomeRow, OutcomeTable, Submission
from warodds.verify.diagnosis import Subject
from warodds.verify.outcome_names import named_outcomes
from warodds.verify.printed import Fit, Form, Printed, read_count, read_printed, tidy
from warodds.verify.verdicts import HOLDS, WRONG, Judge, Verdict
from warodds.verify.vocabulary import words

_Cells = dict[str, Printed]

_COLUMN_NAMES = {"one_in": "1 in", "contribution": "return"}
_PAY_WORDS = {"push": 0, "lose": -1, "loses": -1, "loss": -1}


def judge_table(judge: Judge, table: OutcomeTable, submission: Submission) -> list[Verdict]:
    """A verdict for each cell, and for each outcome that the table leaves out."""
    with located(table.place):
        context = judge.games.qualify(table.context, ())
        game = judge.games.game(context)
        bet = game.placed_bet(judge.games.bet_of(context, game.rules))
    faults = len(submission.problems)
    pays_for = any(
        " for " in row.entries["pays"].text.lower() for row in table.rows if "pays" in row.entries
    )
    cells: list[_Cells] = [{} for _ in table.rows]
    named = [named_outcomes(game.rules, bet, row.label) for row in table.rows]
    for row, read, outcomes in zip(table.rows, cells, named, strict=True):
        for role, entry in row.entries.items():
            with submission.collecting(entry.place):
                read[role] = _read_cell(role, entry, pays_for)
        is_named = row.is_total or outcomes is not None
        if not is_named and ("pays" not in row.entries or len(row.entries) == 1):
            names = listed((outcome.name for outcome in bet.outcomes), "or")
            submission.problems.append(
                f"{row.place}: cannot tell which outcome {quoted(row.label)} is: call it {names}, "
                "or give both its pay and its probability."
            )
        elif not is_named and row.label:
            submission.notes.append(
                f"{row.place}: the name {quoted(row.label)} was not understood, so only the "
                "row's numbers were checked."
            )
    if len(submission.problems) > faults:
        return []
    return list(_TableJudge(judge, game, bet, table, cells, named).verdicts())


def _read_cell(role: str, entry: Entry, pays_for: bool) -> Printed:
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
    # Among odds written "for", which include the stake, a bare 0 is a loss.
    includes_stake = pays.form is Form.FOR or (pays_for and pays.number == 0)
    return Printed(pays.number - int(includes_stake), None, Form.PLAIN)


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
        self,
        judge: Judge,
        game: Analysis,
        bet: Bet,
        table: OutcomeTable,
        cells: list[_Cells],
        named: list[list[Outcome] | None],
    ) -> None:
        self.judge, self.game, self.bet, self.table, self.cells = judge, game, bet, table, cells
        self.named = named
        counts = (
            c.get("combinations") for r, c in zip(table.rows, cells, strict=True) if not r.is_total
        )
        self.summed = sum(count.number for count in counts if count)
        self.stands_for = self._assign()
        self.total = self._total_of_combinations()
        # Some labs' return column includes the stake, and then sums to the RTP.
        fits = [self._returns_that_hold(stake_back) for stake_back in (0, 1)]
        self.stake_back = int(fits[1] > fits[0] and bet.wagered.mean == 1)

    def verdicts(self) -> Iterator[Verdict]:
        each = zip(self.table.rows, self.cells, self.stands_for, self.named, strict=True)
        for row, cells, outcomes, named in each:
            first, *rest = (self._verdict(row, role, cells, outcomes) for role in cells)
            names = [outcome.name for outcome in outcomes if outcome.combinations]
            if names and not row.is_total and (named is None or len(names) > 1):
                note = f"The row is taken as {listed(map(quoted, names))}. {first.note}"
                first = replace(first, note=note.strip())
            yield from (first, *rest)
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
        named = [everything if outcomes is None else outcomes for outcomes in self.named]
        pools = [
            [o for o in outcomes if "pays" not in cells or o.net == cells["pays"].number]
            for outcomes, cells in zip(named, self.cells, strict=True)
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
            options = (singles + alike if wanted_later else alike + singles) + [free] * bool(free)
            stands_for[index] = max(options, key=partial(self._merit, index), default=[])
            taken.update(stands_for[index])
        # A row with a wrong pay is still judged as the outcome that its label names.
        for index, outcomes in enumerate(self.named):
            left = [o for o in outcomes or () if o not in taken and o.combinations]
            if not stands_for[index] and len({outcome.net for outcome in left}) == 1:
                stands_for[index] = left
                taken.update(left)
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
            holding += cells["combinations"].number == chance * self.summed
        is_namesake = any(words(o.name) == words(self.table.rows[index].label) for o in outcomes)
        return holding, bool(chance), is_namesake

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
        chances = [self._value(outcomes, "probability") for outcomes in self.stands_for]
        possible = [total for total in votes if all((total * p).is_Integer for p in chances)]
        agreed = sorted((total for total in possible if votes[total] > 1), key=lambda t: -votes[t])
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
            net = outcomes[0].net
            verdict = self._plain(entry, figure, printed.number == net, net)
            as_odds = net > 0 and any(word in entry.text.lower() for word in ("to", "for", ":"))
            return replace(verdict, correct=write_odds(net)) if as_odds else verdict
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
