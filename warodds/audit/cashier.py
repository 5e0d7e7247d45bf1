"""The money of a row, set against what the rules give for its case and its stakes."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from sympy import Rational, ceiling, floor

from warodds.audit.cells import VOID
from warodds.audit.coded import Field, Log
from warodds.audit.columns import (
    ALL_BETS,
    HOUSE,
    MAIN_STAKE,
    MONEY,
    PAID,
    RAISED,
    STAKE,
    WAGERED,
    WINNINGS,
    Column,
)
from warodds.audit.deals import OPEN, VOID_AT_WAR, Case, Ending, Fault
from warodds.audit.seating import IMPOSSIBLE
from warodds.engine import hands, settlement
from warodds.engine.hands import Payment
from warodds.engine.settlement import ONE, ZERO
from warodds.engine.strategy import SURRENDER
from warodds.errors import InputError, quoted
from warodds.game.cards import Card
from warodds.game.rules import MAIN

WAGERS = "amounts wagered"
WITH_RAISE = Column(WAGERED, MAIN)  # a stake that has the raise in it
_ADD_OR_SURRENDER = "Add what is missing. If every tie was given up, give --strategy surrender."
_PHRASES = {HOUSE: "house net", WINNINGS: "winnings only"}
Bets = dict[str, tuple[Rational, Payment]]  # the stake, and what it should come to
Amounts = Mapping[Column, Rational | None]


class Gap(NamedTuple):
    """A column of money that differs from what its bets come to."""

    header: str
    bets: tuple[str, ...]
    expected: Rational
    logged: Rational
    excess: Rational  # that the player was given
    is_rounding: bool


class Settled(NamedTuple):
    """A row's bets, the gaps in its money, and its faults."""

    bets: Bets
    gaps: tuple[Gap, ...] = ()
    faults: tuple[Fault, ...] = ()
    open_bets: tuple[str, ...] = ()  # whose result the log leaves out

    @property
    def is_mispaid(self) -> bool:
        """Whether any gap is more than rounding."""
        return not all(gap.is_rounding for gap in self.gaps)


class Cashier:
    """Settles rows under one reading of the columns of money."""

    def __init__(self, log: Log, fields: Mapping[Column, Field], bets: list[str]) -> None:
        self.request, self.rules = log.request, log.request.game.rules
        self.fields, self.bets = fields, bets
        # A bet's own column comes before a total, so that a mispay is laid where it belongs.
        money = (column for column in fields if column.kind in MONEY)
        self.money = sorted(money, key=lambda column: column.bet in ("", ALL_BETS))
        self.stakes = [c for c in fields if c.kind == STAKE]
        if WITH_RAISE in fields and MAIN_STAKE not in fields:
            self.stakes.append(WITH_RAISE)
        own = {column.bet for column in self.stakes}
        self.stated = {b: x for b, x in log.request.game.stakes.items() if x and b not in own}
        self.staked = own | self.stated.keys()
        self.shows_wars = log.request.game.strategy == SURRENDER or any(
            isinstance(value, Card) for field in log.cards[2:] for value in field.values
        )
        self.payment = cache(self._payment)

    def settle(self, case: Case, row: Amounts, unit: Callable[[], Rational]) -> Settled:
        """The row under whichever reading of its cards its money agrees with best."""
        tries = [self._settled(case, endings, row, unit) for endings in case.readings]
        best = min(tries, key=lambda x: (sum(abs(gap.excess) for gap in x.gaps), len(x.faults)))
        is_told = any(column.bet in ("", ALL_BETS, MAIN) for column in self.money)
        if tries[1:] and MAIN in best.bets and not (is_told or case.is_void):
            why = Fault(OPEN, "suits decide equal ranks, and the log does not show them.")
            return best._replace(faults=(*best.faults, why), open_bets=(MAIN,))
        if best.is_mispaid:
            for column in self.stakes:
                if row[column] is None:
                    raise self._blank(column)
            reads_war = settlement.pairs_read(self.rules, case.backed.bet) > 1
            if case.is_inferred and reads_war and (case.backed.bet != MAIN or not self.shows_wars):
                raise InputError(f"it does not show whether a war followed. {_ADD_OR_SURRENDER}")
        return best

    def _blank(self, column: Column) -> InputError:
        header = quoted(self.fields[column].header)
        return InputError(f"{header} is blank. If a blank amount is 0, give --read blank=0.")

    def _stakes(self, row: Amounts, case: Case, is_war: bool) -> Mapping[str, Rational]:
        if not self.staked:
            return {case.backed.bet: ONE}
        closed = [x for x, bet in self.rules.side_bets.items() if bet.is_on_war and not is_war]
        stakes = Counter({bet: x for bet, x in self.stated.items() if bet not in closed})
        for column in self.stakes:
            # A blank is "no side bet" only if its column never has 0, and the money agrees.
            if row[column] is None and (column.bet == MAIN or self.fields[column].has_zero):
                raise self._blank(column)
            if (stake := row[column] or ZERO).p < 0:
                raise InputError("a stake is below zero. Mend the file, or use --query.")
            stakes[column.bet] += stake
        if case.backed.bet != MAIN:
            stakes[case.backed.bet] += stakes.pop(MAIN, 0)
        return {bet: stake for bet, stake in stakes.items() if stake}

    def _payment(self, bet: str, ending: Ending, gave_up: bool, stake: Rational) -> Payment | Fault:
        if isinstance(ending, Fault):
            return ending
        if isinstance(ending, str):
            wagers = [x.wagered for x in settlement.paytable(self.rules, bet, stake).values()]
            return Payment(
                VOID, stake * (max if ending == VOID_AT_WAR else min)(wagers), ZERO, ZERO
            )
        if outcome := settlement.outcome(self.rules, bet, ending, gave_up, stake):
            return hands.payment(self.rules, bet, outcome, stake)
        return Fault(IMPOSSIBLE, f"a stake on the {bet} bet, but no war.")

    def _settled(
        self, case: Case, endings: tuple[Ending, ...], row: Amounts, unit: Callable[[], Rational]
    ) -> Settled:
        is_war = endings[0] == VOID_AT_WAR or bool(case.tie and not case.gave_up)
        stakes = self._stakes(row, case, is_war)
        if isinstance(main := endings[0], Fault) and main.kind == IMPOSSIBLE:
            return Settled({}, faults=(main,))
        bets, left_open = Bets(), dict[str, Fault]()
        for bet, stake in stakes.items():
            paid = self.payment(bet, ending := endings[self.bets.index(bet)], case.gave_up, stake)
            if WITH_RAISE in self.stakes and bet == case.backed.bet and isinstance(paid, Payment):
                stake *= stake / paid.wagered
                paid = self.payment(bet, ending, case.gave_up, stake)
            if isinstance(paid, Payment):
                bets[bet] = stake, paid
            elif paid.kind == OPEN and not self.money:
                left_open[bet] = paid
            elif paid.kind == OPEN:
                raise InputError(f"{paid.words} {_ADD_OR_SURRENDER}")
            else:
                return Settled({}, faults=(paid,))
        if left_open:
            return Settled(bets, (), tuple(set(left_open.values())), tuple(left_open))
        money = self.money
        if case.is_void and self.request.readings.get("void refunds") == "elsewhere":
            money = [column for column in money if column.kind != PAID or row[column]]
        gaps = self._gaps(money, row, bets, unit)
        return Settled(bets, tuple(gaps), tuple(self._misstated(row, bets)))

    def _gaps(
        self, money: list[Column], row: Amounts, bets: Bets, unit: Callable[[], Rational]
    ) -> list[Gap]:
        gaps: list[Gap] = []
        for column in money:
            own = tuple(bet for bet in bets if column.bet in ("", ALL_BETS, bet))
            if row[column] is None and own:
                raise self._blank(column)
            dues = [_due(column.kind, bets[bet][1]) for bet in own]
            if column.kind == WINNINGS and self.request.readings.get("losing bets") == "deducted":
                dues = [max(sum(bets[bet][1].net + bets[bet][1].fee for bet in own), ZERO)]
            sign, logged = -1 if column.kind == HOUSE else 1, row[column] or ZERO
            if (given := sign * logged) == (due := sum(dues, ZERO)):
                continue
            # What another column has shown of these bets is not owed twice.
            shown = [gap for gap in gaps if set(gap.bets) <= set(own)]
            if not (excess := given - due - sum(gap.excess for gap in shown)):
                continue
            units = (given - sum(gap.excess for gap in shown if not gap.is_rounding)) / unit()
            low, high = (sum(way(x / unit()) for x in dues) for way in (floor, ceiling))
            is_rounding = bool(units.q == 1 and low <= units <= high)
            is_large = any(10 * abs(excess) > bets[bet][0] for bet in own)
            if is_rounding and is_large and not self.request.unit:
                raise InputError(
                    "the amount may be rounded or mispaid, by over a tenth of the stake. Give the "
                    "smallest amount that the operator can pay, as in --unit 0.01."
                )
            gaps.append(
                Gap(self.fields[column].header, own, sign * due, logged, excess, is_rounding)
            )
        return gaps

    def _misstated(self, row: Amounts, bets: Bets) -> Iterator[Fault]:
        for column in (Column(RAISED), Column(WAGERED), WITH_RAISE):
            if column in row and self.staked and column not in self.stakes:
                own = [each for bet, each in bets.items() if column.bet in ("", bet)]
                before, after = sum(x for x, _ in own), sum(paid.wagered for _, paid in own)
                bare = after - settlement.surcharge_in(self.rules, after)
                allowed = [bare - before] if column.kind == RAISED else [before, bare, after]
                if (row[column] or 0) not in allowed:
                    what = "a raise" if column.kind == RAISED else "an amount wagered"
                    yield Fault(WAGERS, f"{what} that the stakes and the cards do not give")


def phrase(column: Column) -> str:
    """A column of money as --read names it."""
    return f"{column.bet} {_PHRASES.get(column.kind, column.kind)}".strip()


def _due(kind: str, paid: Payment) -> Rational:
    if kind == WINNINGS:
        return max(paid.net + paid.fee, ZERO)
    return paid.returned if kind == PAID else paid.net
