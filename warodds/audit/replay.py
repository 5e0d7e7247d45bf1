"""Each distinct case, stake and payment of a log, set against what the rules give.

This makes the view `placed`: `hands`, with the number of each row's group as `grp`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from sympy import Rational

from warodds.audit.columns import HOUSE, MONEY, PAID, STAKE, Column
from warodds.audit.deals import IMPOSSIBLE, OPEN, SIDE, UNREAD, WINNER, Case, Fault, settle_deals
from warodds.audit.loading import Log
from warodds.audit.results import Notebook
from warodds.audit.seating import COUNT, note_breach
from warodds.engine import hands
from warodds.engine.hands import Payment
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import InputError, plural, quoted
from warodds.game.rules import MAIN
from warodds.game.wording import limits_in_words
from warodds.progress import track

PAYOUTS, LIMITS, WINNERS, WAGERS = "payouts", "stake limits", "winners", "raises and total stakes"
_MAIN_STAKE = Column(STAKE, MAIN)
_NO_WINNER = Fault("winner", "the winner is blank.")
_MOST_PROBLEMS = 100
_UNIT_TOO_LARGE = "rounding could hide a whole stake that was mispaid: give a smaller --unit."


class Gap(NamedTuple):
    """A column of money that differs from what its bets come to."""

    header: str
    bets: tuple[str, ...]
    expected: Rational
    logged: Rational
    excess: Rational  # that the player was given


@dataclass(slots=True)
class Group:
    """Rows that are alike in all that bears on money."""

    number: int
    hands: int
    leads: int  # those that stand for their rounds
    case: Case
    bets: dict[str, tuple[Rational, Payment]]  # the stake, and what it should come to
    gaps: tuple[Gap, ...]


@dataclass
class Replay:
    """The groups that were settled, and what is known of the others."""

    groups: list[Group] = field(default_factory=list)
    rows: int = 0  # that were read
    hands: int = 0
    open_bets: set[str] = field(default_factory=set)  # some of whose results the log leaves out


def replay(log: Log, book: Notebook) -> Replay:
    """Settle every row, and note each that breaks a rule or cannot be read."""
    reader = _Reader(log)
    cases, kinded = settle_deals(log, reader.bets)
    key = ", ".join(["kind", *(each.sql for each in reader.fields.values())])
    log.db.rows(
        f"CREATE TABLE groups AS SELECT min(row) AS grp, count(*) AS n, sum(weight) AS total, "
        f"sum(weight * lead::INT) AS leads, {key} {kinded} GROUP BY {key}; "
        f"CREATE VIEW placed AS {kinded} JOIN groups USING ({key})"
    )
    found, result = log.db.rows("FROM groups ORDER BY grp"), Replay()
    faults: dict[Fault, list[int]] = defaultdict(list)
    sizes: Counter[Fault] = Counter()
    for number, rows, count, leads, kind, *codes in track(found, len(found), "Settling"):
        bets, gaps, own = reader.settle(cases[kind], codes, result.open_bets)
        for fault in own:
            faults[fault].append(number)
            sizes[fault] += rows
        if not any(fault.kind == UNREAD for fault in own):
            result.rows, result.hands = result.rows + rows, result.hands + count
            if (bets or gaps) and count:
                result.groups.append(Group(number, count, leads, cases[kind], bets, gaps))
    if Fault(UNREAD, _UNIT_TOO_LARGE) in faults:  # the other rows alone would give a false RTP
        raise InputError(_UNIT_TOO_LARGE)
    _write_down(log, book, faults, sizes)
    reader.say_what_was_checked(book)
    if inferred := sum(g.hands for g in result.groups if g.case.is_inferred and MAIN in g.bets):
        book.notes.append(f"{plural(inferred, 'tie')} with no war cards: taken as given up.")
    return result


def _write_down(
    log: Log, book: Notebook, faults: Mapping[Fault, list[int]], sizes: Counter[Fault]
) -> None:
    unread = [fault for fault in faults if fault.kind == UNREAD]
    for fault in unread[:_MOST_PROBLEMS]:
        more = f" and {sizes[fault] - 1:,} more" * (sizes[fault] > 1)
        book.problems.append(f"{log.place(faults[fault][0])}{more}: {fault.words}")
    if rest := unread[_MOST_PROBLEMS:]:
        others = plural(sum(sizes[fault] for fault in rest), "other row")
        book.problems.append(f"{others} cannot be read, from {log.place(faults[rest[0]][0])}.")
    for fault, numbers in faults.items():
        rows = plural(sizes[fault], "row")
        if fault.kind in (OPEN, _NO_WINNER.kind):
            book.not_made[f"the {fault.kind} of {rows}"] = fault.words.removesuffix(".")
        elif fault.kind != UNREAD:
            log.db.put("chosen", {"grp": "BIGINT"}, zip(numbers))
            words = f"{rows} with {fault.words.removesuffix('.')}"
            words += ". No money is checked there" * (fault.kind == IMPOSSIBLE)
            chosen = "FROM placed WHERE grp IN (FROM chosen)"
            note_breach(log, book, fault.kind, words, sizes[fault], chosen)


class _Reader:
    """Reads the stakes and money of a group."""

    def __init__(self, log: Log) -> None:
        self.log, self.game, self.rules = log, log.request.game, log.request.game.rules
        kinds = (STAKE, *MONEY, "raised", "wagered", "count")
        self.fields = {c: each for c, each in log.fields.items() if c.kind in kinds}
        # A bet's own column comes before a total, so that a mispay is laid where it belongs.
        money = (column for column in self.fields if column.kind in MONEY)
        self.money = sorted(money, key=lambda column: column.bet in ("", "total"))
        staked = {column.bet for column in self.fields if column.kind == STAKE}
        self.stated = {bet: x for bet, x in self.game.stakes.items() if x and bet not in staked}
        sides = log.fields[SIDE].values if SIDE in log.fields else ()
        staked |= self.stated.keys()
        named = {MAIN, *staked, *(side[0] for side in sides if isinstance(side, tuple))}
        self.bets = [bet for bet in self.rules.wagers if bet in named]
        self.has_stakes = bool(staked)
        self.payment = cache(partial(hands.payment, self.rules))
        self.breaks_limits = cache(lambda bet, x: self.rules.limits_of(bet).nearest(x) != x)
        self._check_columns(staked)

    def _check_columns(self, staked: set[str]) -> None:
        for column in self.money:
            name, bet = self.fields[column].header, column.bet
            if not (staked if bet in ("", "total") else bet in staked):
                raise InputError(
                    f"{quoted(name)} cannot be checked without its stake: name that column with "
                    "--read, or give --stake or --side."
                )
            if not bet and any(other.bet in self.rules.side_bets for other in self.money):
                raise InputError(
                    f"{quoted(name)} may be of the main bet or of all: give "
                    f'--read "{name}=main {column.kind}" or "{name}=total {column.kind}".'
                )
        if self.rules.fee and not staked:
            raise InputError(f"{self.rules.label} has a flat fee: give a stake.")

    def settle(
        self, case: Case, codes: list[int], open_bets: set[str]
    ) -> tuple[dict[str, tuple[Rational, Payment]], tuple[Gap, ...], list[Fault]]:
        """A group's bets, the gaps in its money, and its faults."""
        if case.fault:
            return {}, (), [case.fault]
        try:
            fields = zip(self.fields.items(), codes, strict=True)
            row = {column: each.value(code) for (column, each), code in fields}
            stakes, bets = self._stakes(row, case), {}
            faults = list(self._breaches(case, stakes))
            for bet, stake in stakes.items():
                outcome = case.outcomes[self.bets.index(bet)]
                if isinstance(outcome, str):
                    bets[bet] = stake, self.payment(bet, outcome, stake)
                elif outcome and outcome.kind == OPEN:
                    open_bets.add(bet)
                    faults.append(outcome._replace(kind=UNREAD) if self.money else outcome)
                else:
                    no_war = Fault(IMPOSSIBLE, f"a stake on the {bet} bet, but no war.")
                    return {}, (), [outcome or no_war]
            if any(fault.kind in (OPEN, UNREAD) for fault in faults):
                return bets, (), list(dict.fromkeys(faults))
            return bets, tuple(self._gaps(row, bets)), [*faults, *self._misstated(row, bets)]
        except InputError as error:
            return {}, (), [Fault(UNREAD, str(error))]

    def _stakes(self, row: Mapping[Column, Any], case: Case) -> dict[str, Rational]:
        given = {c.bet: x for c, x in row.items() if c.kind == STAKE} | self.stated
        if COUNT in row and row[COUNT] is None:
            raise InputError("the count is blank.")
        if not self.has_stakes:
            return {case.backed: ONE}
        if not any(given.values()) and _MAIN_STAKE in row and row[_MAIN_STAKE] is None:
            raise InputError("the stake is blank: if no bet was placed, give --read blank=0.")
        stakes: Counter[str] = Counter()
        for bet, stake in given.items():
            if stake and stake.p < 0:
                raise InputError("a stake is below zero.")
            if stake:
                stakes[case.backed if bet == MAIN else bet] += stake
        return stakes

    def _breaches(self, case: Case, stakes: Mapping[str, Rational]) -> Iterator[Fault]:
        for bet, stake in stakes.items():
            if self.has_stakes and self.breaks_limits(bet, stake):
                limits = limits_in_words(self.rules, bet)
                yield Fault(LIMITS, f"a stake outside the limits of the {bet} bet ({limits})")
        if case.has_wrong_winner:
            yield Fault(WINNERS, "another winner than the cards give")
        if case.lacks_winner:
            yield _NO_WINNER if self.money else _NO_WINNER._replace(kind=UNREAD)

    def _gaps(
        self, row: Mapping[Column, Any], bets: Mapping[str, tuple[Rational, Payment]]
    ) -> Iterator[Gap]:
        unit, blamed = self.log.request.unit, list[Gap]()
        for column in self.money:
            header, logged = self.fields[column].header, row[column]
            own = tuple(bet for bet in bets if column.bet in ("", "total", bet))
            if logged is None and own:
                raise InputError(f"{quoted(header)} is blank: if that is 0, give --read blank=0.")
            paid = (bets[bet][1] for bet in own)
            due = sum((x.returned if column.kind == PAID else x.net for x in paid), ZERO)
            sign, logged = -1 if column.kind == HOUSE else 1, logged or ZERO
            if sign * logged == due:
                continue
            # What another column has shown of these bets is not owed twice.
            shown = [gap.excess for gap in blamed if set(gap.bets) <= set(own)]
            gap = Gap(header, own, sign * due, logged, sign * logged - due - sum(shown))
            if abs(gap.excess) >= unit:
                blamed.append(gap)
                yield gap
            elif not shown:
                if any(bets[bet][0] < unit for bet in own):
                    raise InputError(_UNIT_TOO_LARGE)
                yield gap

    def _misstated(
        self, row: Mapping[Column, Any], bets: Mapping[str, tuple[Rational, Payment]]
    ) -> Iterator[Fault]:
        for column in (Column("raised"), Column("wagered")):
            if column in row and self.has_stakes:
                before = sum(stake for stake, _ in bets.values())
                after = sum(paid.wagered for _, paid in bets.values())
                allowed = [after - before] if column.kind == "raised" else [before, after]
                if (row[column] or 0) not in allowed:
                    header = quoted(self.fields[column].header)
                    yield Fault(WAGERS, f"an amount under {header} that the stakes do not give")

    def say_what_was_checked(self, book: Notebook) -> None:
        """Name the checks that these columns allow, and those that they do not."""
        book.made += [IMPOSSIBLE, *[WINNERS] * (WINNER in self.log.fields)]
        covered = {column.bet for column in self.money}
        unpaid = [] if covered & {"", "total"} else [b for b in self.bets if b not in covered]
        book.made += [PAYOUTS] * bool(self.money)
        for what in [f"{PAYOUTS} of the {bet} bet" for bet in unpaid] if self.money else [PAYOUTS]:
            book.not_made[what] = "no column gives the money"
        if not self.money:
            book.notes.append("With no money logged, an actual RTP is what the cards should pay.")
        unlimited = [bet for bet in self.bets if not limits_in_words(self.rules, bet)]
        if not self.has_stakes:
            book.not_made[LIMITS] = "no column gives the stake"
            book.notes.append("With no stakes, equal bets of 1 were assumed.")
        elif unlimited == self.bets:
            has_tables = self.rules.dealer and self.rules.dealer.tables
            why = " for the game as a whole; give a table's with --set limits" * bool(has_tables)
            book.not_made[LIMITS] = f"the rules give none{why}"
        else:
            book.made.append(LIMITS)
            book.not_made |= {f"{LIMITS} of the {b} bet": "the rules give none" for b in unlimited}
        if self.fields.keys() & {Column("raised"), Column("wagered")}:
            if self.has_stakes:
                book.made.append(WAGERS)
            else:
                book.not_made[WAGERS] = "no column gives the stake"
        for bet, stake in self.stated.items():
            book.notes.append(f"Every row was taken to stake {self.rules.money(stake)} on {bet}.")
