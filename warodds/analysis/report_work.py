"""What a report will cost, judged from the size of its rules before any of it is done."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from warodds.analysis.coverage import Approved, Wager
from warodds.analysis.table import worst
from warodds.analysis.work import MAX_WORK, counting_work
from warodds.engine import settlement
from warodds.errors import InputError, listed, plural
from warodds.game.rules import MAIN

# Measured, in the steps of `counting_work`.
_ANY_WAGER, _ANY_LINE, _CUT_CARD, _ANY_LIABILITY = 12_000, 1_500, 150_000, 30_000


class _Cost(NamedTuple):
    """Work that one bet of one paytable adds to the determination, and to the workings."""

    paytable: str
    bet: str
    determination: int
    workings: int

    def work(self, brief: bool) -> int:
        """What it adds to a report."""
        return self.determination if brief else self.determination + self.workings


def require_feasible(
    games: Sequence[Approved], wagers: Sequence[Wager], brief: bool, is_json: bool
) -> None:
    """Refuse a report that would take over a minute, and say what would fit."""
    costs = list(_costs(wagers, is_json))
    if sum(cost.work(brief) for cost in costs) <= MAX_WORK:
        return
    fitting = list(_parts_that_fit(games, costs, brief))
    if sum(cost.determination for cost in costs) <= MAX_WORK:
        fitting.insert(0, "the determination alone (--brief)")
    elif not fitting:
        fitting = [f"{part}, with --brief" for part in _parts_that_fit(games, costs, True)]
    advice = listed(fitting, "or") if fitting else "fewer shoes, side stakes, lines or suits"
    raise InputError(f"this report would take over a minute. What would fit: {advice}.")


def _parts_that_fit(games: Sequence[Approved], costs: list[_Cost], brief: bool) -> Iterator[str]:
    by_paytable = Counter(dict.fromkeys((each.paytable for each in games), 0))
    by_bet: Counter[str] = Counter()
    for cost in costs:
        by_paytable[cost.paytable] += cost.work(brief)
        by_bet[cost.bet] += cost.work(brief)
    paytables, bets = (
        bisect_right([*accumulate(x.values())], MAX_WORK) for x in (by_paytable, by_bet)
    )
    if paytables:
        yield f"{_first(paytables, 'paytable')} (--paytable chooses one)"
    if bets > 1:
        yield _first(bets - 1, "side bet")


def _first(count: int, noun: str) -> str:
    return f"the first {plural(count, noun) if count > 1 else noun}"


def _costs(wagers: Sequence[Wager], is_json: bool) -> Iterator[_Cost]:
    counted = set()
    sizes: Counter[Approved] = Counter()
    for wager in wagers:
        first, bet = wager.offered_in[0], wager.bet
        rules = first.game.rules
        bets = list(first.game.stakes) if wager.is_combined else [bet]
        sides = [rules.side_bets[name] for name in bets if name in rules.side_bets]
        count = counting_work(rules, bets)
        if (deals := (settlement.conditions(rules, bets), rules.shoe)) not in counted:
            counted.add(deals)  # other odds on the same cards need no new count
            other_decks = count if first.has_own_shoe else 0  # they share most of one count
            yield _Cost(first.paytable, bet, count // 2, other_decks)
        tables = _ANY_WAGER + _ANY_LINE * sum(len(x.pays) for x in sides) + count // 20
        for each in wager.offered_in:
            sizes[each] += count
            if each is first or is_json:  # the JSON repeats a wager under each paytable
                yield _Cost(
                    each.paytable, bet, tables if each is first else 0, 3 * tables + count * 3 // 5
                )
            yield _Cost(each.paytable, bet, tables // 4, count // 20)  # its limits and its cut card
    for each, size in sizes.items():
        rules = each.game.rules
        tables = len(rules.dealer.tables) if rules.dealer else 0
        searches = 2 * (max(tables, bool(rules.limits_of(MAIN).maximum)) + bool(each.game.stake))
        search = min(worst.MAX_WORK, _ANY_LIABILITY + 2 * size * rules.max_pairs)
        yield _Cost(each.paytable, MAIN, 0, _CUT_CARD + searches * search)
