"""Other ways to read a log's money. A finding does not stand if one of them explains it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

from warodds.audit.cashier import WITH_RAISE, Cashier, Gap, Settled, phrase
from warodds.audit.cells import SCALES, Money, about_scale
from warodds.audit.columns import MAIN_STAKE, MONEY, SIDE, WINNINGS, Column
from warodds.audit.loading import AMOUNTS
from warodds.audit.replay import LIMITS, Group, Replay
from warodds.engine.settlement import surcharge_in
from warodds.errors import InputError, quoted, word
from warodds.game.rules import MAIN

_SAMPLE = 1_000  # groups on which each reading is tried
_Test = Callable[[Group], bool]
_Reading = tuple[_Test, str]  # whether a group is still wrong, and the question


def ask_about_money(replay: Replay) -> None:
    """Ask about the first reading under which nearly all that is wrong would be right."""
    other, log = _Readings(replay), replay.log
    faulty = other.hands(lambda group: _is_faulty(group.settled))
    for wrong, readings in ((faulty, other.of_scale()), (other.mispaid, other.of_columns())):
        for is_still_wrong, question in readings if wrong else ():
            if 4 * other.hands(is_still_wrong) < wrong:
                log.ask(question)
                break
    # Many systems write a payout of 0 on every void, and refund by another transaction.
    if voids := [x.settled for x in replay.groups if x.case.is_void and x.settled.bets]:
        told = log.request.readings.get("void refunds")
        if told == "elsewhere":
            log.book.not_made["refunds of voided bets"] = "they are logged elsewhere"
        elif not told and all(x.gaps and not any(gap.logged for gap in x.gaps) for x in voids):
            log.ask(
                "no voided bet shows a refund. If this log does not record refunds, give --read "
                '"void refunds=elsewhere". If it does, give --read "void refunds=logged".'
            )


class _Readings:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.fields, self.rules = replay, replay.fields, replay.rules
        self.declared = replay.log.request.readings
        self.sample = [group for group in replay.groups[:_SAMPLE] if group.settled.bets]
        self.mispaid = self.hands(lambda group: group.settled.is_mispaid)

    def hands(self, test: _Test) -> int:
        return sum(group.hands for group in self.sample if test(group))

    def of_scale(self) -> Iterator[_Reading]:
        """The unit of the amounts matters where the rules or the options name money."""
        amounts = (x for f in self.fields.values() for x in f.values if isinstance(x, Money))
        if "amount scale" not in self.declared and all(x.is_bare for x in amounts):
            for name, shift in SCALES.items():
                if shift > 0:
                    yield partial(self._fails_scaled, 10**shift), about_scale(name)

    def of_columns(self) -> Iterator[_Reading]:
        """What else a column could hold, if the user has not said."""
        free = {c: x.header for c, x in self.fields.items() if word(x.header) not in self.declared}
        for column, name in ((c, x) for c, x in free.items() if c.kind in MONEY):
            lacks = f"{quoted(name)} may leave out the"
            advice = f'If so, use --query. If not, give --read "{name}={phrase(column)}".'
            yield _unless(self._is_charges), f"{lacks} fee or the surcharge. {advice}"
            if column.bet == MAIN and 3 * self.mispaid > self.hands(_is_war):
                yield _unless(lambda group, _: _is_war(group)), f"{lacks} raise. {advice}"
        signs = {gap.excess > 0 for group in self.sample for gap in group.settled.gaps}
        if "amount scale" not in self.declared and (len(signs) == 2 or any(self.replay.headed)):
            question = (
                "the amounts may be converted from another currency, and rounded. If they are, ask "
                'for the amounts that were played. If not, give --read "amount scale=as written".'
            )
            yield _unless(self._is_within_conversion), question
        for column, field in self.fields.items():
            if column.kind == WINNINGS and "losing bets" not in self.declared:
                question = (
                    f"{quoted(field.header)} may be less the row's losing bets. Give --read "
                    '"losing bets=deducted" if it is, or --read "losing bets=apart" if it is not.'
                )
                yield _unless(_is_netted), question
        if MAIN_STAKE in free and self.rules.sides and SIDE not in self.replay.log.fields:
            question = (
                'no column says which side each stake is on. Name it with --read "NAME=side". If '
                f'all are on {self.rules.sides[0]}, give --read "{free[MAIN_STAKE]}=main stake".'
            )
            yield _unless(_is_reversed), question
        others = [{MAIN_STAKE: WITH_RAISE}] if MAIN_STAKE in free else []
        for old, new, bet in product(MONEY, MONEY, ("", MAIN)):
            others.append({x: Column(new, x.bet or bet) for x in free if x.kind == old})
        for other in (x for x in others if x and not self.fields.keys() & x.values()):
            cashier = Cashier(self.replay.log, _renamed(self.fields, other), self.replay.bets)
            meant, own = (
                " ".join(f'--read "{free[x]}={phrase(y)}"' for x, y in pairs)
                for pairs in (other.items(), zip(other, other, strict=True))
            )
            question = f"{meant} would explain the mispays. If that is wrong, give {own}."
            yield partial(self._fails_renamed, cashier, other), question

    def _is_charges(self, group: Group, gap: Gap) -> bool:
        payments = (group.settled.bets[bet][1] for bet in gap.bets)
        return bool(
            gap.excess == sum(x.fee + surcharge_in(self.rules, x.wagered) for x in payments)
        )

    def _is_within_conversion(self, group: Group, gap: Gap) -> bool:
        """Each stake, and the result, may be out by half a unit."""
        bets = (group.settled.bets[bet] for bet in gap.bets)
        halves = 1 + sum(max(x.wagered, x.returned) / stake for stake, x in bets)
        unit = self.replay.unit(group.currency)
        return bool(unit < 1 and 2 * abs(gap.excess) <= halves * unit)

    def _fails_scaled(self, scale: int, group: Group) -> bool:
        replay = self.replay
        row = {
            c: x / scale if x and c.kind in AMOUNTS else x for c, x in replay.row(group)[0].items()
        }
        with suppress(InputError):
            own = replay.cashier.settle(
                group.case, row, lambda: replay.unit(group.currency) / scale
            )
            return _is_faulty(own._replace(faults=tuple(replay.breaches(group, own))))
        return True

    def _fails_renamed(
        self, cashier: Cashier, other: Mapping[Column, Column], group: Group
    ) -> bool:
        row = _renamed(self.replay.row(group)[0], other)
        with suppress(InputError):
            return cashier.settle(
                group.case, row, partial(self.replay.unit, group.currency)
            ).is_mispaid
        return True


def _unless(explains: Callable[[Group, Gap], bool]) -> _Test:
    """A test for a mispay that is not explained."""
    return lambda group: not all(x.is_rounding or explains(group, x) for x in group.settled.gaps)


def _is_faulty(settled: Settled) -> bool:
    return settled.is_mispaid or any(fault.kind == LIMITS for fault in settled.faults)


def _is_war(group: Group) -> bool:
    return bool(group.case.tie and not group.case.gave_up and MAIN in group.settled.bets)


def _is_netted(group: Group, gap: Gap) -> bool:
    payments = (group.settled.bets[bet][1] for bet in gap.bets)
    return bool(gap.logged == max(sum(x.net + x.fee for x in payments), 0))


def _is_reversed(group: Group, gap: Gap) -> bool:
    """Whether the money is out by as much as a win differs from a loss."""
    return MAIN in gap.bets and bool(abs(gap.excess) >= 2 * group.settled.bets[MAIN][0])


def _renamed(values: Mapping[Column, Any], new: Mapping[Column, Column]) -> dict[Column, Any]:
    return {new.get(column, column): value for column, value in values.items()}
