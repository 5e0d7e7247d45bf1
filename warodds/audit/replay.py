"""Each distinct case, stake and payment of a log, settled once.

This makes the view `placed`: `hands`, with the number of each row's group as `grp`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from typing import Any

from sympy import Rational

from warodds.audit import columns
from warodds.audit.cashier import WAGERS, Amounts, Cashier, Settled, phrase
from warodds.audit.cells import LOST, WON, Backed, Money
from warodds.audit.coded import Log
from warodds.audit.columns import ALL_BETS, COUNT, CURRENCY, MAIN_STAKE, MONEY, STAKE, Column
from warodds.audit.currencies import Currencies, of_headers
from warodds.audit.deals import OPEN, UNREAD, Case, Fault, read_deals
from warodds.audit.loading import AMOUNTS
from warodds.audit.raises import has_raise_rows, of_raise
from warodds.audit.seating import IMPOSSIBLE, note_breach
from warodds.engine.deals import LEVEL
from warodds.engine.settlement import ZERO
from warodds.errors import InputError, plural, quoted
from warodds.exact import unscale
from warodds.game.rules import MAIN
from warodds.game.wording import limits_in_words
from warodds.progress import track

PAYOUTS, LIMITS, WINNERS = "payouts", "stake limits", "winners"
_NO_WINNER = Fault(OPEN, "the winner is blank.")
_MOST_PROBLEMS = 20


@dataclass(slots=True)
class Group:
    """Rows that are alike in all that bears on money."""

    number: int  # its first row
    rows: int
    hands: int
    leads: int  # those that stand for their rounds
    war_leads: int
    part: str | None
    case: Case
    codes: Sequence[int]
    currency: str = ""
    settled: Settled = Settled({})  # noqa: RUF009

    @property
    def is_read(self) -> bool:
        """Whether its rows could be read."""
        return all(fault.kind != UNREAD for fault in self.settled.faults)


class Replay:
    """Settles every row of a log, and notes each that breaks a rule or cannot be read."""

    def __init__(self, log: Log, has_seats: bool) -> None:
        self.log, self.rules = log, log.request.game.rules
        kinds = (*AMOUNTS, COUNT.kind, CURRENCY.kind)
        self.fields = {c: field for c, field in log.fields.items() if c.kind in kinds}
        self.of_raises = [
            c for c in self.fields if c.kind in (STAKE, *MONEY) and has_raise_rows(log)
        ]
        named = {MAIN, *log.request.game.stakes, *(column.bet for column in self.fields)}
        named |= {x.bet for f in log.fields.values() for x in f.values if isinstance(x, Backed)}
        self.bets = [bet for bet in self.rules.wagers if bet in named]
        self.cashier = Cashier(log, self.fields, self.bets)
        self.currencies = Currencies([log], self.rules)
        self.headed = of_headers(log)
        self.unit = cache(self._unit)
        self.is_outside = cache(lambda bet, x: self.rules.limits_of(bet).nearest(x) != x)
        self._check_columns()
        self.groups = self._groups(has_seats)
        for group in track(self.groups, len(self.groups), "Settling"):
            group.settled = self._settled(group)
        self._write_down()
        self._say_what_was_checked()

    def _check_columns(self) -> None:
        staked, money = self.cashier.staked, self.cashier.money
        for column in money:
            name, bet, kind = self.fields[column].header, column.bet, phrase(column)
            if not (staked if bet in ("", ALL_BETS) else bet in staked):
                raise InputError(
                    f"{quoted(name)} cannot be checked without its stake: name that column with "
                    "--read, or give --stake or --side."
                )
            if not bet and any(other.bet in self.rules.side_bets for other in money):
                raise InputError(
                    f"{quoted(name)} may be of the main bet or of all: give "
                    f'--read "{name}=main {kind}" or "{name}=total {kind}".'
                )
        if self.rules.fee and not staked:
            raise InputError(f"{self.rules.label} has a flat fee: give --stake.")

    def _groups(self, has_seats: bool) -> list[Group]:
        cases, kinded = read_deals(self.log, self.bets, has_seats)
        codes = [field.sql for field in self.fields.values()]
        codes += [of_raise(self.fields[column]) for column in self.of_raises]
        key = ", ".join(["kind", *codes, *(["part"] if self.log.request.by else [])])
        self.log.db.rows(
            "CREATE TABLE groups AS SELECT min(row) AS grp, count(*) AS n, sum(weight) AS total, "
            "sum(weight * lead::INT) AS leads, sum(weight * war_lead::INT) AS war_leads, "
            f"any_value(part) AS label, {key} {kinded} GROUP BY {key}; "
            f"CREATE VIEW placed AS {kinded} JOIN groups USING ({key})"
        )
        found = self.log.db.rows("FROM groups ORDER BY grp")
        return [
            Group(number, rows, hands, leads, war_leads, part, cases[kind], own[: len(codes)])
            for number, rows, hands, leads, war_leads, part, kind, *own in found
        ]

    def _cells(self, group: Group) -> tuple[list[tuple[Column, Any]], list[tuple[Column, Any]]]:
        """The values of the group's own row, and those of the row of its raise."""
        coded = zip([*self.fields, *self.of_raises], group.codes, strict=True)
        cells = [(column, self.fields[column].value(code)) for column, code in coded if code >= 0]
        return cells[: len(self.fields)], cells[len(self.fields) :]

    def row(self, group: Group) -> tuple[Amounts, str]:
        """The amounts of a group, with any row of its raise added in, and their currency."""
        own, of_raise_row = self._cells(group)
        row = {column: x.value if isinstance(x, Money) else x for column, x in own}
        if COUNT in row and row[COUNT] is None:
            raise InputError("the count is blank. Mend the file.")
        if self.of_raises and MAIN_STAKE in row:
            row.pop(Column(columns.WAGERED), None)  # it may be for one row or for both
            row[Column(columns.RAISED)] = ZERO
        for column, money in of_raise_row:
            if money:
                column = Column(columns.RAISED) if column == MAIN_STAKE else column
                row[column] = (row[column] or ZERO) + money.value
        stated = [row[CURRENCY]] if row.get(CURRENCY) else self.headed
        return row, self.currencies.of_row((x for _, x in own + of_raise_row), stated)

    def _unit(self, currency: str) -> Rational:
        """The log's own smallest unit: what its amounts need, or a cent if they show cents."""
        if self.log.request.unit:
            return self.log.request.unit
        amounts: set[Money] = set()
        for group in self.groups:
            with suppress(InputError):
                if len(self.currencies.all) == 1 or self.row(group)[1] == currency:
                    cells = (x for each in self._cells(group) for _, x in each)
                    amounts.update(x for x in cells if isinstance(x, Money))
        needed = (next(n for n in count() if 10**n % x.value.q == 0) for x in amounts)
        return unscale(1, max([0, *needed, *(min(x.places, 2) for x in amounts)]))

    def _settled(self, group: Group) -> Settled:
        case, group.currency = group.case, self.currencies.all[0]
        try:
            if case.fault and case.fault.kind == UNREAD:
                return Settled({}, faults=(case.fault,))
            row, group.currency = self.row(group)
            if case.fault:
                return Settled({}, faults=(case.fault,))
            settled = self.cashier.settle(case, row, partial(self.unit, group.currency))
        except InputError as error:
            return Settled({}, faults=(Fault(UNREAD, str(error)),))
        return settled._replace(faults=(*settled.faults, *self.breaches(group, settled)))

    def breaches(self, group: Group, settled: Settled) -> Iterator[Fault]:
        """What is wrong with a settled row, other than its payment."""
        has_limits = self.cashier.staked and self.currencies.has_limits(group.currency)
        for bet, (stake, _) in settled.bets.items() if has_limits else ():
            if self.is_outside(bet, stake) and not group.case.is_void:
                limits = limits_in_words(self.rules, bet)
                yield Fault(LIMITS, f"a stake outside the limits of the {bet} bet ({limits})")
        # Beside a side bet, "win" and "loss" may be said of the whole row.
        net = sum(paid.net for _, paid in settled.bets.values())
        of_row = (WON if net > 0 else LOST if net < 0 else LEVEL) if len(settled.bets) > 1 else None
        if group.case.wrong_winner not in (None, of_row):
            yield Fault(WINNERS, "another winner than the cards give")
        if group.case.lacks_winner:
            yield _NO_WINNER if self.cashier.money else _NO_WINNER._replace(kind=UNREAD)

    def _write_down(self) -> None:
        log, faults, sizes = self.log, defaultdict(list), Counter[Fault]()
        for group in self.groups:
            for fault in group.settled.faults:
                faults[fault].append(group.number)
                sizes[fault] += group.rows
        unread = [fault for fault in faults if fault.kind == UNREAD]
        for fault in unread[:_MOST_PROBLEMS]:
            log.book.unread(f"{log.place(faults[fault][0], sizes[fault])}: {fault.words}")
        if rest := unread[_MOST_PROBLEMS:]:
            others = log.place(faults[rest[0]][0], sum(sizes[fault] for fault in rest))
            log.book.unread(f"{others}: these cannot be read either, for other reasons.")
        for fault, numbers in faults.items():
            rows, words = plural(sizes[fault], "row"), fault.words.removesuffix(".")
            if fault.kind == OPEN:
                log.book.not_made[f"the result of {rows}"] = words
            elif fault.kind != UNREAD:
                log.db.put("chosen", {"grp": "BIGINT"}, zip(numbers))
                words += ". No money is checked there" if fault.kind == IMPOSSIBLE else ""
                chosen = "FROM placed WHERE grp IN (FROM chosen)"
                note_breach(log, fault.kind, f"{rows} with {words}", sizes[fault], chosen)
        for currency in self.currencies.all:
            breaks_limits = any(fault.kind == LIMITS for fault in faults)
            if question := self.currencies.question(currency, breaks_limits):
                log.ask(question)

    def _say_what_was_checked(self) -> None:
        book, cashier, rules = self.log.book, self.cashier, self.rules
        covered = {column.bet for column in cashier.money}
        possible = {
            IMPOSSIBLE: True,
            WINNERS: columns.WINNER in self.log.fields,
            PAYOUTS: covered,
            LIMITS: cashier.staked and any(limits_in_words(rules, bet) for bet in self.bets),
            WAGERS: cashier.staked and (self.of_raises or Column(columns.RAISED) in self.fields),
        }
        book.made += [check for check, is_made in possible.items() if is_made]
        for bet in self.bets:
            if not covered & {"", ALL_BETS, bet}:
                book.not_made[f"{PAYOUTS} of the {bet} bet"] = "no column gives the money"
            if not (cashier.staked and limits_in_words(rules, bet)):
                check = f"{LIMITS} of the {bet} bet" if possible[LIMITS] else LIMITS
                book.not_made[check] = "the rules give none" if cashier.staked else "no stakes"
        for currency in self.currencies.all if possible[LIMITS] else ():
            if not self.currencies.has_limits(currency):
                book.not_made[f"{LIMITS} in {currency}"] = f"they are given in {rules.currency}"
        if columns.SIDE in self.log.fields:
            book.notes.append("Each row is one bet, and is counted as one hand.")
        if not covered:
            book.notes.append("With no money logged, an actual RTP is what the cards should pay.")
        for bet, stake in cashier.stated.items():
            where = "war" if bet != MAIN and rules.side_bets[bet].is_on_war else "row"
            book.notes.append(f"Every {where} stakes {rules.money(stake)} on {bet}, as you gave.")
        if given_up := sum(
            x.hands for x in self.groups if x.case.is_inferred and MAIN in x.settled.bets
        ):
            book.notes.append(f"{plural(given_up, 'tie')} with no war cards: read as given up.")
