"""Adds up the seats' results, where the seats have unequal stakes.

Seats are exchangeable: every order of one tally of outcomes is as likely as any other. So the
deals of a tally are shared evenly among its orders, and only the sums of the orders are needed.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import comb, prod
from operator import mul
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.table.tallies import Tally
from warodds.engine.distribution import Distribution
from warodds.engine.settlement import ZERO
from warodds.exact import common_step

MAX_TOTALS = 100_000
MAX_ORDERS = 1_000_000

_Sums = Mapping[int, int]


class Worth(NamedTuple):
    """What an outcome gives a seat: `rate` for each unit of its stake, and a `flat` amount."""

    rate: Rational = ZERO
    flat: Rational = ZERO


def table_total(
    tallies: Mapping[Tally, int],
    worths: Sequence[Worth | None],
    stakes: Sequence[Rational],
    extra: Rational = ZERO,
) -> Distribution:
    """The distribution of all the seats' worths and an `extra`. None marks what cannot occur."""
    step, seats = _in_steps(worths, stakes)
    sums: dict[int, int] = defaultdict(int)
    if len(set(stakes)) == 1:
        for tally, ways in tallies.items():
            sums[sum(map(mul, tally, seats[0]))] += ways
    else:
        kinds = _kinds(worths)
        merged: Counter[tuple[int, ...]] = Counter()
        for tally, ways in tallies.items():
            merged[tuple(sum(tally[at] for at in kind) for kind in kinds)] += ways
        orders = _sums_of_orders([[seat[kind[0]] for kind in kinds] for seat in seats])
        for counts, ways in (+merged).items():  # a tally with no deals may have no orders
            each = ways // sum(orders[counts].values())
            for total, count in orders[counts].items():
                sums[total] += each * count
    # One fraction is made for each total, since sympy's arithmetic is slow on so many.
    scale, shift, unit = step.p * extra.q, extra.p * step.q, step.q * extra.q
    return Distribution(
        {Rational(x * scale + shift, unit): sums[x] for x in sorted(sums) if sums[x]}
    )


def is_affordable(worths: Sequence[Worth | None], stakes: Sequence[Rational]) -> bool:
    """Whether the totals are few enough to add up and to list, in well under a minute."""
    kinds, (_, seats) = _kinds(worths), _in_steps(worths, stakes)

    def tallies(count: int) -> int:
        return comb(count + len(kinds) - 1, count)

    orders = prod(map(tallies, Counter(stakes).values()))
    values = [[seat[kind[0]] for kind in kinds] for seat in seats]
    totals = 1 + sum(max(seat) - min(seat) for seat in values)
    return (
        min(orders, totals) <= MAX_TOTALS
        and min(orders, totals * tallies(len(stakes))) <= MAX_ORDERS
    )


def _in_steps(
    worths: Sequence[Worth | None], stakes: Sequence[Rational]
) -> tuple[Rational, list[list[int]]]:
    """A step, and what each outcome gives each seat in whole steps."""
    money = {x: [w.rate * x + w.flat if w else ZERO for w in worths] for x in set(stakes)}
    step = common_step([amount for amounts in money.values() for amount in amounts])
    whole = {x: [int(amount / step) for amount in amounts] for x, amounts in money.items()}
    return step, [whole[stake] for stake in stakes]


def _kinds(worths: Sequence[Worth | None]) -> list[list[int]]:
    """The places in a tally, grouped by equal worth."""
    distinct = dict.fromkeys(filter(None, worths))
    return [[at for at, worth in enumerate(worths) if worth == kind] for kind in distinct]


def _sums_of_orders(seats: Sequence[Sequence[int]]) -> Mapping[tuple[int, ...], _Sums]:
    """For each count of each kind of outcome, the number of its orders that give each sum."""
    orders: Mapping[tuple[int, ...], _Sums] = {(0,) * len(seats[0]): {0: 1}}
    for values in seats:
        longer: dict[tuple[int, ...], dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for counts, sums in orders.items():
            for kind, value in enumerate(values):
                after = longer[*counts[:kind], counts[kind] + 1, *counts[kind + 1 :]]
                for total, count in sums.items():
                    after[total + value] += count
        orders = longer
    return orders
