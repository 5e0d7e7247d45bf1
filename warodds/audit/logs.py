"""The audit of one hand log: the exact checks, then the statistical tests."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from warodds.audit import seating
from warodds.audit.alternatives import ask_about_money
from warodds.audit.coded import Log
from warodds.audit.columns import COUNT, SIDE
from warodds.audit.copies import check_copies
from warodds.audit.counts import CardTests
from warodds.audit.deals import OPEN
from warodds.audit.labels import iso_dates
from warodds.audit.mispays import find_mispays, owed_on
from warodds.audit.replay import Group, Replay
from warodds.audit.results import CENT, Count, Doubt, Part, Return, Section
from warodds.audit.returns import most_seats
from warodds.audit.wagers import wager_tests
from warodds.progress import track

T = TypeVar("T", Return, Count)
_SUGGESTIVE = Decimal("0.01")  # a chance at which neighbours with one dealer's rank may be seats
_ORDER = (
    'If the rows are in the order of play, give --read "row order=dealt". If they are sorted in '
    'another way, give --read "row order=none".'
)
_SEATS = (
    "Rows may be seats that share the dealer's card. Name the column that they share with --read "
    '"NAME=round", or say how many seats a round can have, as in --seats 1.'
)
_DECKS = "Several shoes are approved. Give the one that was used with --decks."


def audit_log(log: Log) -> list[Section]:
    """A section for each currency. The first also has all that concerns the cards and rounds."""
    steps = track(range(4), 4, "Auditing")
    next(steps)
    layout = _Layout(log)
    next(steps)
    check_copies(log, layout.seating.most_rows, layout.may_hide_seats)
    next(steps)
    replay = Replay(log, layout.has_seats or layout.may_hide_seats)
    ask_about_money(replay)
    next(steps)
    by_currency = defaultdict(list)
    for group in replay.groups:
        if group.is_read:
            by_currency[group.currency].append(group)
    first, *others = [
        _section(log, layout, replay, currency, groups)
        for currency, groups in sorted(by_currency.items()) or [(replay.currencies.all[0], [])]
    ]
    if not log.book.has_unread_rows:
        cards, has_voids = layout.cards, any(group.case.is_void for group in replay.groups)
        tests = [*cards.of_cards(), *cards.of_draws(), *(cards.of_voids() if has_voids else ())]
        counts = [*map(layout.doubted, tests), *layout.order_tests(), *first.counts]
        first = replace(first, counts=(*counts, *map(layout.doubted, cards.of_parts())))
    if others:
        log.book.notes.append("The checks of the cards and of the rounds cover every currency.")
    return [log.book.signed(first), *others]


def _section(
    log: Log, layout: "_Layout", replay: Replay, currency: str, own: list[Group]
) -> Section:
    unit = replay.unit(currency) if any(group.settled.gaps for group in own) else CENT
    mispays, tests = find_mispays(log, [group for group in own if group.hands], unit), []
    if not log.book.has_unread_rows:
        tests = list(wager_tests(log, own, mispays.excess, layout.has_seats, layout.cards.seats))
    return Section(
        f"{log.name}, in {currency}" if replay.currencies.all[1:] else log.name,
        "log",
        currency,
        sum(group.rows for group in own),
        sum(group.hands for group in own),
        tuple(layout.doubted(test) for test in tests if isinstance(test, Return)),
        tuple(layout.doubted(test) for test in tests if isinstance(test, Count)),
        tuple(mispays.patterns),
        tuple(mispays.listed),
        mispays.rounding,
        unit,
        sum(group.hands for group in own if group.case.is_void),
        tuple(_parts(own)),
    )


def _parts(groups: list[Group]) -> Iterator[Part]:
    by_part = defaultdict(list)
    for group in groups:
        if group.part is not None:
            by_part[group.part].append(group)
    dates = iso_dates(by_part)
    for part, own in sorted(by_part.items(), key=lambda x: (dates.get(x[0], ""), x[0])):
        gaps = ((x, gap) for x in own for gap in x.settled.gaps if not gap.is_rounding)
        breaches = sum(x.rows for x in own if any(f.kind != OPEN for f in x.settled.faults))
        yield Part(part, sum(group.hands for group in own), owed_on(gaps), breaches)


class _Layout:
    """What a log shows of its rounds: which rows share one, and their order."""

    def __init__(self, log: Log) -> None:
        self.log, self.seating, self.cards = log, seating.seat(log), CardTests(log)
        self.has_seats, seats = self.seating.most_rows > 1, log.request.seats
        self.order = log.request.readings.get("row order")
        is_ordered = COUNT not in log.fields and self.order != "none"
        self.successions = list(self.cards.of_order()) if is_ordered else []
        # Each seat may have a round number of its own. Neighbours then share the dealer's rank.
        self.seem_seated = (SIDE in log.fields or not self.has_seats) and any(
            test.seen > test.expected and test.chance < _SUGGESTIVE
            for test in self.successions[-1:]
        )
        is_named = "round" in log.ids and COUNT not in log.fields
        is_told = not self.has_seats and (seats is not None or self._has_several_players())
        self.may_hide_seats = seats != 1 and (self.seem_seated or is_told or not is_named)
        self.cards.seats = seats if seats and self.may_hide_seats else 1

    def _has_several_players(self) -> bool:
        several = (f"min({x}) <> max({x})" for x in ("seat", "player") if x in self.log.ids)
        return any(self.log.db.value(f"SELECT {test} FROM hands") for test in several)

    @cached_property
    def is_in_order(self) -> bool:
        """Whether the rows are known to be in the order of play."""
        return self.order == "dealt" or seating.is_in_order(self.log, self.seating)

    def order_tests(self) -> list[Count]:
        """The tests from round to round, if they can be made."""
        if self.cards.seats > 1 or not self.successions:
            why = "the log does not show which round follows which"
            self.log.book.not_made["dependence from round to round"] = why
            return []
        return [self.doubted(test, reads_order=True) for test in self.successions]

    def doubted(self, test: T, reads_order: bool = False) -> T:
        """The test with whatever the log leaves open about it."""
        request, doubts = self.log.request, []
        if not request.may_be_finding(test):
            return test
        if (reads_order or self.seem_seated) and not self.is_in_order:
            doubts.append(Doubt(_ORDER, Decimal(1)))
        if not request.seats and (self.may_hide_seats or not (self.has_seats or self.is_in_order)):
            # If n rows count as one, the chance is at most about its nth root.
            shared = test.chance ** (Decimal(1) / most_seats(request.game.rules))
            doubts.append(Doubt(_SEATS, Decimal(1) if self.seem_seated else shared))
        if request.game.rules.approved_decks[1:]:
            doubts.append(Doubt(_DECKS, Decimal(1)))
        if not doubts:
            return test
        words = " ".join(doubt.words for doubt in doubts)
        return replace(test, doubt=Doubt(words, max(doubt.chance for doubt in doubts)))
