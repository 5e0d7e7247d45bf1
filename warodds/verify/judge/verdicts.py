"""Judging one claimed value at the precision that it is printed with."""

import re
from dataclasses import dataclass, replace

from sympy import Expr

from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.engine.settlement import capped_above
from warodds.errors import InputError, quoted
from warodds.exact import plain
from warodds.game.payouts import write_odds
from warodds.values import Record
from warodds.verify.claims import Claim
from warodds.verify.judge.diagnosis import Diagnoser
from warodds.verify.judge.quantities import BASE, Meaning, Quantity, in_money
from warodds.verify.numerals import MONEY_SIGNS, read_count, read_pay, read_printed
from warodds.verify.printed import Fit, Form, Printed

HOLDS, WRONG, TOO_COARSE, NO_BASE = "holds", "wrong", "too coarse", "base not stated"
_TRUNCATED = "truncated rather than rounded"
_UNITS = {"percent": Form.PERCENT, "one_in": Form.ONE_IN, "to": Form.TO, "for": Form.FOR}
_UNITS_OF = {
    Kind.RATE: (Form.PERCENT,),
    Kind.PROBABILITY: (Form.PERCENT, Form.ONE_IN, Form.TO),
    Kind.ODDS: (Form.TO, Form.FOR),
}


class Verdict(Record):
    """One claim, judged. `status` is "holds", "wrong", "too coarse" or "base not stated"."""

    place: str
    game: Analysis
    bet: str
    figure: str  # a name in the catalogue, or an outcome table's row and column
    claimed: str
    status: str
    value: Expr | None  # exact; None where it is undefined or only approximate
    correct: str  # the value as the claim should have printed it
    note: str = ""
    causes: tuple[str, ...] = ()  # possibilities, likeliest first

    @property
    def holds(self) -> bool:
        """Whether the claim stands."""
        return self.status == HOLDS


@dataclass(slots=True)
class Case:
    """A claim that is ready to be judged: its number is read and its meaning known."""

    claim: Claim
    game: Analysis
    bet: str
    meaning: Meaning
    printed: Printed

    @classmethod
    def of(cls, claim: Claim, game: Analysis, bet: str, meaning: Meaning) -> "Case":
        """The case for a claim, whose text must be a form that its figure can take."""
        facts, first = claim.facts, meaning.options[0]
        if first.kind is not Kind.MONEY and (
            facts.get("unit") == "money" or re.search(f"[{MONEY_SIGNS}]", claim.text)
        ):
            meaning = replace(meaning, options=tuple(in_money(x, bet) for x in meaning.options))
            first = meaning.options[0]
        currency = game.rules.currency
        if game.rules.is_foreign(claim.text):
            raise InputError(f"{quoted(claim.text)} is not in the game's currency, {currency}.")
        unit = _UNITS.get(facts.get("unit", ""))
        unit = unit if unit in _UNITS_OF.get(first.kind, ()) else None
        if facts["figure"] == "combinations":
            printed = Printed(read_count(claim.text, claim.mark), None, Form.PLAIN)
        elif first.is_exact and first.kind is Kind.ODDS and not first.rivals:
            pay = (
                facts["pay"]
                if "pay" in facts
                else read_pay(claim.unrounded or claim.text, unit, claim.mark)
            )
            printed = Printed(pay, None, Form.PLAIN)
        else:
            printed = read_printed(claim.text, first.kind, unit, claim.mark)
        is_whole_odds = facts["figure"] == "fair_payout" and printed.places == 0
        if (
            facts["figure"] == "minimum_rtp"
            and facts.get("is_aside")
            and (printed.form, printed.places) == (Form.PERCENT, 0)
        ):
            printed = replace(printed, bound=printed.bound or ">=")  # a floor, quoted from a rule
        return cls(claim, game, bet, meaning, printed.exactly() if is_whole_odds else printed)


class Judge:
    """Gives verdicts, with causes for those that are wrong."""

    def __init__(self, strict: bool = False, allow_truncated: bool = False) -> None:
        self.strict, self.allow_truncated = strict, allow_truncated
        self.diagnoser = Diagnoser()

    def fit(self, case: Case, quantity: Quantity) -> Fit:
        """How a claim's number stands to one of the things that it may measure."""
        value, printed = self.diagnoser.value(case.game, case.bet, quantity), case.printed
        fit = (printed.exactly() if quantity.is_exact else printed).fit(value)
        if (
            quantity.is_rtp
            and fit is not Fit.WRONG
            and not printed.bound
            and printed.places is not None
        ):
            is_coarse = printed.places < (0 if printed.form is Form.PERCENT else 2)
            return Fit.TOO_COARSE if is_coarse and printed.convert(value) != printed.number else fit
        return fit

    def verdict(self, case: Case, choice: int = 0) -> Verdict:
        """The verdict on a claim, under its table's choice of convention."""
        claim, printed, options = case.claim, case.printed, case.meaning.options
        quantity = options[min(choice, len(options) - 1)]
        values = [self.diagnoser.value(case.game, case.bet, each) for each in options]
        if len(values) > 1 and values[0] == values[1]:
            quantity = options[0]
        value, fit = values[options.index(quantity)], self.fit(case, quantity)
        status = {Fit.HOLDS: HOLDS, Fit.TOO_COARSE: TOO_COARSE}.get(fit, WRONG)
        notes = [quantity.note, _cap_note(case, quantity)]
        if printed.bound and claim.text[:1].isdigit():
            notes.append("It is taken as a floor, for this bet alone.")
        causes: tuple[str, ...] = ()
        if fit is Fit.TRUNCATED and self.allow_truncated:
            status = HOLDS
            notes.append(f"It is {_TRUNCATED}.")
        elif fit is Fit.TRUNCATED:
            causes = (_TRUNCATED,)
        elif fit is Fit.TOO_COARSE:
            needs = (
                "An RTP needs a whole per cent"
                if quantity.is_rtp
                else "A rounded figure needs two significant digits"
            )
            notes.append(f"{needs}.")
        elif fit is Fit.WRONG:
            _refuse_ambiguity(case, quantity)
            causes = self.diagnoser.causes(printed, case.game, case.bet, options)
        if case.meaning.convention == BASE and len(set(values)) > 1:
            this, other = ("per initial bet", "per amount wagered")[
                :: 1 if quantity is options[0] else -1
            ]
            rival = printed.corrected(values[quantity is options[0]])
            notes.append(f"No base is stated. This is the RTP {this}; {other} it is {rival}.")
            status = NO_BASE if self.strict and status == HOLDS else status
        is_odds = (
            quantity.is_exact
            and value is not None
            and value > 0
            and re.search("to|for|:|even", claim.text)
        )
        return Verdict(
            claim.place,
            case.game,
            case.bet,
            quantity.name,
            claim.text,
            status,
            None if quantity.is_approximate else value,
            write_odds(value) if is_odds else _correct(case, value),
            " ".join(filter(None, notes)),
            causes,
        )


def _correct(case: Case, value: Expr | None) -> str:
    if value is not None and case.printed.form is Form.MONEY:
        return case.game.rules.money(value)
    is_grouped = case.claim.facts["figure"] == "combinations" and "," in case.claim.text
    return (
        f"{int(value):,}"
        if is_grouped and value and value.is_Integer
        else case.printed.corrected(value)
    )


def _cap_note(case: Case, quantity: Quantity) -> str:
    side_bet = case.game.rules.side_bets.get(case.bet)
    if case.game.stake or quantity.kind not in (Kind.RATE, Kind.NUMBER) or not side_bet:
        return ""
    above = capped_above(side_bet)
    return (
        f"It is for a stake up to {case.game.rules.money(above)}, above which a cap applies."
        if above
        else ""
    )


def _refuse_ambiguity(case: Case, quantity: Quantity) -> None:
    """A number that is wrong as read, but whose wording allows another reading, is not read."""
    printed, text = case.printed, case.claim.text
    is_share = quantity.kind in (Kind.RATE, Kind.PROBABILITY) and printed.form is Form.PLAIN
    as_percent = replace(printed, form=Form.PERCENT)
    # Among a column's other probabilities, it is more likely a slip than a percentage.
    is_open = not case.claim.line or as_percent.fit(quantity.measure(case.game)) is Fit.HOLDS
    if is_share and printed.places is not None and abs(printed.number) > 1 and is_open:
        raise InputError(
            f"{quoted(text)} is ambiguous: write {text}% or {plain(printed.number / 100)}, "
            "or put % in the header."
        )
    for words, measure in quantity.rivals.items():
        if printed.fit(measure(case.game)) is Fit.HOLDS:
            raise InputError(
                f"{quoted(text)} is not the {quantity.name}, but it is {words}, which its name "
                "may also mean: name it more closely."
            )
