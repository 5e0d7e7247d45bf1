"""Judging one claimed value at the precision that it is printed with."""

from contextlib import suppress
from dataclasses import dataclass, replace

from sympy import Expr

from warodds.amounts import Amount
from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.engine.settlement import capped_above
from warodds.errors import InputError, quoted
from warodds.exact import plain, rounded, unscale
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN
from warodds.reading.parts import Place
from warodds.values import Record
from warodds.verify.facts import COMBINATIONS, PAYOUT
from warodds.verify.judge.diagnosis import Diagnoser
from warodds.verify.judge.quantities import BASE, Meaning, Quantity, in_money
from warodds.verify.numerals import ODDS, read_count, read_pay, read_printed
from warodds.verify.printed import Fit, Form, Printed
from warodds.verify.submission import Claim

HOLDS, WRONG, TOO_COARSE, NO_BASE = "holds", "wrong", "too coarse", "base not stated"
_TRUNCATED = "truncated rather than rounded"
_UNITS = {
    Kind.RATE: {"percent": Form.PERCENT},
    Kind.PROBABILITY: {"percent": Form.PERCENT, "one_in": Form.ONE_IN, "to": Form.TO},
    Kind.ODDS: {"to": Form.TO, "for": Form.FOR},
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
    label: str = ""  # the figure in plain words
    per: str = ""  # what the figure is per
    table: str = ""  # the place of its table, sheet or file
    spot: str = ""  # its place within that
    is_stated: bool = False  # by the rules, as a pay is, so that no shoe changes it
    is_of_outcome: bool = False  # and not of a whole bet

    def __post_init__(self) -> None:
        """Nothing in it needs freezing, and a long list makes many."""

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
    is_in_column: bool = False  # with others of the same precision, which excuses a small number

    @classmethod
    def of(cls, claim: Claim, game: Analysis, bet: str, meaning: Meaning) -> "Case":
        """The case for a claim, whose value must be in a form that its figure can take."""
        text, mark = claim.value, claim.mark
        if not text.endswith("%") and Amount.of(text).currency:
            if game.rules.is_foreign(text):
                raise InputError(
                    f"{quoted(text)} is not in the game's currency, {game.rules.currency}."
                )
            meaning = replace(meaning, options=tuple(in_money(x, bet) for x in meaning.options))
        first = meaning.options[0]
        unit = _UNITS.get(first.kind, {}).get(claim.facts.unit or "")
        if first.printed is not None:
            printed = Printed(first.printed, None, Form.PLAIN)
        elif claim.facts.figure == COMBINATIONS:
            printed = Printed(read_count(text, mark), None, Form.PLAIN)
        elif first.is_exact and first.kind is Kind.ODDS and claim.facts.figure != "odds":
            printed = Printed(read_pay(claim.text.unrounded or text, unit, mark), None, Form.PLAIN)
        else:
            printed = read_printed(text, first.kind, unit, mark)
        is_whole_odds = claim.facts.figure == "fair_payout" and printed.places == 0
        return cls(claim, game, bet, meaning, printed.exactly() if is_whole_odds else printed)


class Judge:
    """Gives verdicts, with causes for those that are wrong."""

    def __init__(self, strict: bool = False, allow_truncated: bool = False) -> None:
        self.strict, self.allow_truncated = strict, allow_truncated
        self.diagnoser = Diagnoser()

    def fit(self, case: Case, quantity: Quantity) -> Fit:
        """How a claim's number stands to one of the things that it may measure."""
        value, printed = self.diagnoser.value(case.game, case.bet, quantity), case.printed
        fit = (printed.exactly() if quantity.is_exact else printed).fit(value, case.is_in_column)
        if fit is Fit.WRONG or printed.bound or printed.places is None or not quantity.is_rtp:
            return fit
        is_coarse = printed.places < (0 if printed.form is Form.PERCENT else 2)
        return Fit.TOO_COARSE if is_coarse and printed.convert(value) != printed.number else fit

    def may_hold(self, case: Case) -> bool:
        """Whether a claim holds under some convention, or in another sense of its words."""
        with suppress(InputError):
            for quantity in case.meaning.options:
                others = (measure(case.game) for measure in quantity.rivals.values())
                if Fit.HOLDS in (self.fit(case, quantity), *map(_as_typed(case).fit, others)):
                    return True
        return False

    def verdict(self, case: Case, choice: int = 0) -> Verdict:
        """The verdict on a claim, under its table's choice of convention."""
        claim, options = case.claim, case.meaning.options
        values = [self.diagnoser.value(case.game, case.bet, each) for each in options]
        value = values[min(choice, len(values) - 1)]
        quantity = options[values.index(value)]  # the plainest of those that come to the same
        _check_stake(case, quantity)
        status, notes, causes = self._status(case, quantity)
        if case.meaning.convention == BASE and values[1:] and len(set(values)) > 1:
            bases = ["per initial bet", "per amount wagered"]
            this, other = bases if quantity is options[0] else reversed(bases)
            rival = case.printed.corrected(values[quantity is options[0]])
            notes.append(f"No base is stated. This is the RTP {this}; {other} it is {rival}.")
            status = NO_BASE if self.strict and status == HOLDS else status
        place, figure = claim.text.place, quantity.figure
        return Verdict(
            str(place),
            case.game,
            case.bet,
            quantity.name,
            claim.value,
            status,
            None if quantity.is_approximate else value,
            _correct(case, quantity, value),
            " ".join(filter(None, (quantity.note, _cap_note(case, quantity), *notes))),
            causes,
            plain_name(case.bet, figure.label if figure else quantity.label or quantity.name),
            figure.per_for(case.bet) if figure else quantity.per,
            str(Place(place.file, place.within)),
            place.spot,
            is_stated=quantity.is_stated,
            is_of_outcome=not figure and claim.facts.event is not None,
        )

    def _status(self, case: Case, quantity: Quantity) -> tuple[str, list[str], tuple[str, ...]]:
        """The status, with any notes and causes."""
        match self.fit(case, quantity):
            case Fit.HOLDS:
                return HOLDS, [], ()
            case Fit.TRUNCATED if self.allow_truncated:
                return HOLDS, [f"It is {_TRUNCATED}."], ()
            case Fit.TRUNCATED:
                return WRONG, [], (_TRUNCATED,)
            case Fit.TOO_COARSE if quantity.is_rtp:
                return TOO_COARSE, ["An RTP must be given to a whole per cent at least."], ()
            case Fit.TOO_COARSE:
                return TOO_COARSE, ["A rounded figure needs two significant digits."], ()
        _refuse_ambiguity(case, quantity)
        options = case.meaning.options
        return WRONG, [], self.diagnoser.causes(case.printed, case.game, case.bet, options)


def plain_name(bet: str, label: str) -> str:
    """A bet's figure in words: "tie bet, house edge"."""
    return (
        label if bet == MAIN else f"{'player-dealer' if bet == 'dealer' else f'{bet} bet'}, {label}"
    )


def _correct(case: Case, quantity: Quantity, value: Expr | None) -> str:
    if value is None:
        return "undefined"
    if quantity.is_exact and value > 0 and ODDS.fullmatch(case.claim.value):
        return write_odds(value)
    if case.printed.form is Form.MONEY:
        shown = value if value.is_Rational else unscale(rounded(value, 2), 2)
        return case.game.rules.money(shown)
    is_grouped = case.claim.facts.figure == COMBINATIONS and "," in case.claim.value
    return f"{int(value):,}" if is_grouped and value.is_Integer else case.printed.corrected(value)


def _cap_note(case: Case, quantity: Quantity) -> str:
    side_bet, rules = case.game.rules.side_bets.get(case.bet), case.game.rules
    if not side_bet or case.game.stake or quantity.kind not in (Kind.RATE, Kind.NUMBER):
        return ""
    if stake := case.game.stake_on(case.bet):
        return f"It is for the least stake, {rules.money(stake)}."
    above = capped_above(side_bet)
    return f"It is for a stake up to {rules.money(above)}, where the cap starts." if above else ""


def _check_stake(case: Case, quantity: Quantity) -> None:
    """Refuse a value whose words and figure disagree on whether it includes the stake."""
    if (unit := case.claim.facts.unit) in ("for", "to"):
        has_stake = quantity.has_stake
        if quantity.kind is Kind.ODDS and ODDS.fullmatch(case.claim.value):
            has_stake = "for" in case.claim.value.lower()
        if has_stake not in (None, unit == "for"):
            raise InputError("it is not clear whether it includes the stake.")


def _refuse_ambiguity(case: Case, quantity: Quantity) -> None:
    """A number that is wrong as read is open, if its wording allows a reading that is right."""
    printed, text = case.printed, case.claim.value
    unit, stake, value = case.claim.facts.unit, case.claim.facts.stake, quantity.measure(case.game)
    if unit in ("percent", "one_in") and printed.form is Form.PLAIN and not case.claim.row_name:
        raise InputError("the unit in its header does not suit this figure.")
    is_share = quantity.kind in (Kind.RATE, Kind.PROBABILITY) and printed.form is Form.PLAIN
    if is_share and printed.places is not None:
        holds_as_percent = replace(printed, form=Form.PERCENT).fit(value) is Fit.HOLDS
        # Among a column's other probabilities, a number above 1 is a slip and not a percentage.
        if abs(printed.number) > 1 and (holds_as_percent or not case.claim.row_name):
            raise InputError(
                f"{quoted(text)} is ambiguous: write {text}% or {plain(printed.number / 100)}, "
                "or put % in the header."
            )
    if stake and value and printed.form is Form.PLAIN and printed.fit(value * stake) is Fit.HOLDS:
        raise InputError(f"{quoted(text)} may be an amount of money: give its currency.")
    unsigned = replace(printed, number=abs(printed.number))
    if text.startswith("(") and unsigned.fit(value) is Fit.HOLDS:
        raise InputError(f"the brackets of {quoted(text)} may or may not make it negative.")
    percent = printed.number if printed.form is Form.PERCENT else 100 * printed.number
    if quantity.is_rtp and quantity.figure and quantity.figure.extreme and percent.is_Integer:
        raise InputError(f"{quoted(text)} is not the figure, and may be a legal limit on it.")
    for words, measure in quantity.rivals.items():
        if _as_typed(case).fit(measure(case.game)) is Fit.HOLDS:
            raise InputError(f"{quoted(text)} is not the figure as it was read, but it is {words}.")


def _as_typed(case: Case) -> Printed:
    """The number with its own precision. A pay is exact, but true odds are rounded."""
    is_payout = case.claim.facts.figure == PAYOUT and not case.claim.facts.event
    if case.claim.facts.figure == "odds" or (is_payout and "." in case.claim.value):
        return read_printed(case.claim.value, Kind.ODDS, mark=case.claim.mark)
    return case.printed
