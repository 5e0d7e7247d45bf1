"""Judging one claimed value."""

from dataclasses import dataclass, field, replace
from functools import partial

from sympy import Expr

from warodds.engine.figures import MAIN_FIGURES, Figure, Kind, catalogue, find_figure, full_name
from warodds.engine.game import Analysis
from warodds.errors import InputError, quoted
from warodds.exact import plain
from warodds.game.rules import DEALER, MAIN
from warodds.values import Record
from warodds.verify.claims import Claim, Entry
from warodds.verify.diagnosis import Diagnoser, Measure, Subject
from warodds.verify.games import Games
from warodds.verify.printed import Fit, Form, Printed, read_printed
from warodds.verify.vocabulary import read_label, unknown_figure

HOLDS, WRONG, TOO_COARSE, NO_BASE = "holds", "wrong", "too coarse", "base not stated"
_TRUNCATED = "truncated rather than rounded"
_BEST_FIT = list(Fit)


class Verdict(Record):
    """One claim, judged. `status` is "holds", "wrong", "too coarse" or "base not stated"."""

    place: str
    game: Analysis
    bet: str
    figure: str  # a name in the catalogue, or an outcome table's row and column
    claimed: str
    status: str
    value: Expr | None  # exact
    correct: str  # the value as the claim should have printed it
    note: str = ""
    causes: tuple[str, ...] = ()  # possibilities, likeliest first

    @property
    def holds(self) -> bool:
        """Whether the claim stands."""
        return self.status == HOLDS


@dataclass
class Judge:
    """Gives verdicts, with causes for those that are wrong."""

    games: Games
    strict: bool = False
    allow_truncated: bool = False
    _diagnoser: Diagnoser = field(default_factory=Diagnoser)
    _values: dict[object, Expr | None] = field(default_factory=dict)

    def verdict(self, entry: Entry, printed: Printed, figure: str, subject: Subject) -> Verdict:
        """The verdict on a printed value, against the subject's first measure."""
        value = subject.measures[0](subject.game)
        fit, note = printed.fit(value), ""
        status = {Fit.HOLDS: HOLDS, Fit.TOO_COARSE: TOO_COARSE}.get(fit, WRONG)
        causes: tuple[str, ...] = ()
        if fit is Fit.TRUNCATED and self.allow_truncated:
            status, note = HOLDS, f"It is {_TRUNCATED}."
        elif fit is Fit.TRUNCATED:
            causes = (_TRUNCATED,)
        elif fit is Fit.TOO_COARSE:
            note = "A rounded figure needs two significant digits."
        elif fit is Fit.WRONG:
            causes = self._diagnoser.causes(printed, subject)
        correct = printed.corrected(value)
        return Verdict(
            entry.place,
            subject.game,
            subject.bet,
            figure,
            entry.text,
            status,
            value,
            correct,
            note,
            causes,
        )

    def judge(self, claim: Claim) -> Verdict:
        """The verdict on a claimed figure."""
        label = read_label(claim.label)
        if label is None:
            raise InputError(unknown_figure(claim.label))
        context = self.games.qualify(claim.context, label.qualifiers)
        game = self.games.game(context)
        bet = self.games.bet_of(context, game.rules)
        short = "edge" if (bet, label.figure) == (DEALER, "house_edge") else label.figure
        if short not in catalogue(bet) and short in catalogue(DEALER):
            bet = DEALER if "bet" not in context.stated else bet
        elif short == "tie_probability":
            bet = MAIN
        bet, figure = find_figure(game.rules, full_name(bet, short))
        entry = claim.entry.in_full() if short == "payout" else claim.entry
        printed = _read(entry._replace(unit=label.unit or entry.unit), figure)
        where = context.stated.get("table"), context.stated.get("outcome")

        def measure(of_bet: str, name: str) -> Measure:
            return partial(self._value, full_name(of_bet, name), *where)

        names = [short]
        if short == "rtp" and not label.states_base:
            both = {name: measure(bet, name)(game) for name in ("rtp", "rtp_wagered")}
            if len(set(both.values())) > 1:
                names = sorted(both, key=lambda name: _BEST_FIT.index(printed.fit(both[name])))

        def others() -> dict[str, Measure]:
            return {
                words: measure(of_bet, name)
                for words, (of_bet, name) in self._mistakable(game, bet, figure).items()
                if of_bet != bet or name not in names
            }

        subject = Subject((*names, *where), game, bet, [measure(bet, n) for n in names], others)
        verdict = self.verdict(entry, printed, full_name(bet, names[0]), subject)
        if not verdict.holds and figure.kind in (Kind.RATE, Kind.PROBABILITY):
            _refuse_bare_percentage(entry, printed)
        return self._with_base(verdict, printed, names, subject) if len(names) > 1 else verdict

    def _value(
        self, name: str, table: str | None, outcome: str | None, game: Analysis
    ) -> Expr | None:
        key = (game, name, table, outcome)
        if key not in self._values:
            self._values[key] = game.figure(name, table=table, outcome=outcome)
        return self._values[key]

    def _with_base(
        self, verdict: Verdict, printed: Printed, names: list[str], subject: Subject
    ) -> Verdict:
        this, other = (MAIN_FIGURES[name].per_for(verdict.bet) for name in names)
        value = subject.measures[1](subject.game)
        note = (
            f"No base is stated. This is the RTP {this}; {other} it is {printed.corrected(value)}."
        )
        status = NO_BASE if self.strict and verdict.holds else verdict.status
        return replace(verdict, status=status, note=f"{verdict.note} {note}".strip())

    @staticmethod
    def _mistakable(game: Analysis, bet: str, figure: Figure) -> dict[str, tuple[str, str]]:
        """The figures of the same kind that a claim could have been copied from."""
        if figure.kind is Kind.MONEY:
            return {}
        owner = MAIN if bet == DEALER else bet
        own = {
            f"the {other.label}" + f" {other.per_for(owner)}" * (other.label == "RTP"): (
                owner,
                name,
            )
            for name, other in catalogue(owner).items()
            if other.kind is figure.kind
        }
        return own | {
            f"the {wager} bet's {figure.label}": (wager, figure.name)
            for wager in game.wagers
            if wager != bet and figure.name in catalogue(wager)
        }


def _read(entry: Entry, figure: Figure) -> Printed:
    printed = read_printed(entry.text, figure.kind, entry.unit, entry.mark)
    is_whole_payout = figure.name == "fair_payout" and printed.places == 0
    return printed.exactly() if figure.name == "payout" or is_whole_payout else printed


def _refuse_bare_percentage(entry: Entry, printed: Printed) -> None:
    if printed.form is Form.PLAIN and printed.places is not None and abs(printed.number) > 1:
        raise InputError(
            f"{quoted(entry.text)} is ambiguous: write {entry.text}% or "
            f"{plain(printed.number / 100)}, or put % in the header."
        )
