"""Currencies are audited apart. The rules' limits, fees, caps and prizes are in one of them."""

from collections.abc import Collection, Iterable

from warodds.amounts import CODES, Amount, is_same_currency
from warodds.audit.cells import Money
from warodds.audit.coded import Log
from warodds.audit.columns import CURRENCY, Column
from warodds.audit.loading import AMOUNTS
from warodds.engine import settlement
from warodds.errors import InputError, listed
from warodds.game.rules import Rules


def in_headers(named: Iterable[tuple[Column, str]]) -> frozenset[str]:
    """The currencies that columns of money are named with, as in "stake (EUR)"."""
    return frozenset(Amount.of(x.upper()).currency for column, x in named if column.kind in AMOUNTS)


def of_headers(log: Log) -> frozenset[str]:
    """The same for a log."""
    return in_headers((column, field.header) for column, field in log.fields.items())


class Currencies:
    """The currencies that some files show, in a column, beside amounts or in headers."""

    def __init__(self, logs: Collection[Log], rules: Rules) -> None:
        self.rules = rules
        shown = set[str]()
        for log in logs:
            shown |= of_headers(log)
            for column, field in log.fields.items():
                shown |= {x.currency for x in field.values if isinstance(x, Money)}
                shown |= {x for x in field.values if column == CURRENCY and isinstance(x, str)}
        shown -= {""}
        # "$" beside "USD" is no currency of its own.
        fits = {x: [code for code in shown & CODES if is_same_currency(x, code)] for x in shown}
        self._name = {x: codes[0] if len(codes) == 1 else x for x, codes in fits.items()}
        self.all = sorted(set(self._name.values())) or [rules.currency]

    def of_row(self, values: Iterable[object], stated: Collection[str]) -> str:
        """The one currency of a row's amounts, and of what its column or its headers state."""
        if len(self.all) == 1:
            return self.all[0]
        marks = {*stated, *(x.currency for x in values if isinstance(x, Money))}
        names = {self._name[mark] for mark in marks & self._name.keys()}
        name = max(names, key=lambda each: (each in CODES, each), default="")
        if not name or not all(is_same_currency(name, other) for other in names):
            raise InputError(
                f"it needs one currency, and shows {listed(sorted(names))}. Mend the file, or "
                "choose the columns with --query."
            )
        return name

    def is_own(self, currency: str) -> bool:
        """Whether the rules' amounts are known to be in this currency."""
        own = [each for each in self.all if is_same_currency(each, self.rules.currency)]
        return own == [currency]

    def has_limits(self, currency: str) -> bool:
        """Whether the rules' limits can be meant for it."""
        return len(self.all) == 1 or self.is_own(currency)

    def question(self, currency: str, breaks_limits: bool) -> str | None:
        """What is open about play in this currency, if the rules' amounts bear on it."""
        rules = self.rules
        is_named = rules.currency != "$" and len(self.all) == 1  # "$" is also the default
        matters = any(settlement.stake_matters(rules, bet) for bet in rules.wagers)
        if self.is_own(currency) or not (is_named or matters or breaks_limits):
            return None
        return (
            f"some play is in {currency}, but the amounts in the rules are in {rules.currency}. "
            f"If they hold in {currency}, give --set currency={currency}. If not, audit that play "
            "apart under its own rules: --query can choose its rows."
        )
