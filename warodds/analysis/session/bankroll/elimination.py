"""Ruin or the goal, whenever they come: a banded linear system, solved a balance at a time."""

from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal, localcontext
from typing import Any

from gmpy2 import mpq

from warodds.analysis.session.bankroll.walk import Walk
from warodds.analysis.session.estimate import Chance, Estimate, outward, rational
from warodds.progress import track

_MAX_STEPS = 3 * 10**6  # multiplications
_EXACT_WORK = 10**12  # the same, each times the square of its bits
_STATE_OVERHEAD = 20
_NUMBER_OVERHEAD = 3_000
_GUARD_DIGITS = 20

_Moves = dict[int, list[tuple[int, int, int]]]  # by place: where it leads, the weight and total


def eliminate(walk: Walk, digits: int) -> list[Chance] | None:
    """The chances of ruin and the goal, and the average rounds; None if that is too much work."""
    assert walk.goal
    ruin, goal = walk.place(walk.need) - 1, walk.place(walk.goal)
    down, up = (min(abs(walk.steps(walk.values[end])), goal - ruin) for end in (0, -1))
    steps = (goal - ruin) * (down * (up + 3) + _STATE_OVERHEAD)
    if steps > _MAX_STEPS:
        return None
    moves, ends = _reachable(walk, ruin, goal), (ruin, goal, goal + 1)
    bits = len(moves) * walk.moves.total.bit_length() + _NUMBER_OVERHEAD
    if steps * len(moves) ** 2 * bits**2 <= _EXACT_WORK * (goal - ruin) ** 2:
        return [rational(*x.as_integer_ratio()) for x in _solve(moves, ends, mpq)]
    bounds = []
    for context in outward(digits + _GUARD_DIGITS):
        with localcontext(context):
            bounds.append(_solve(moves, ends, context.divide))
    highs = [min(high, Decimal(1)) for high in bounds[1][:2]] + bounds[1][2:]
    return list(map(Estimate, bounds[0], highs))


def _reachable(walk: Walk, ruin: int, goal: int) -> _Moves:
    full, short = (
        [(walk.steps(value), weight, own.total) for value, weight in own.weights.items()]
        for own in (walk.moves, walk.short_moves)
    )
    moves: _Moves = {}
    pending, war_floor = {0}, walk.place(walk.war_need)
    while pending:
        at = pending.pop()
        own = short if at < war_floor else full
        moves[at] = [(min(max(at + by, ruin), goal), weight, total) for by, weight, total in own]
        pending.update(to for to, _, _ in moves[at] if ruin < to < goal and to not in moves)
    return moves


def _solve(moves: _Moves, ends: tuple[int, ...], ratio: Callable[[int, int], Any]) -> list[Any]:
    """Take out each place but the start, passing on what led to it. The last end counts rounds.

    Every step rises with its inputs, so rounding each one the same way gives a true bound.
    """
    rows: dict[int, dict[int, Any]] = {}
    leading: dict[int, set[int]] = defaultdict(set)
    for at, own in moves.items():
        rows[at] = defaultdict(lambda: ratio(0, 1), {ends[-1]: ratio(1, 1)})
        for to, weight, total in own:
            rows[at][to] += ratio(weight, total)
            leading[to].add(at)
    for at in track([*sorted(moves.keys() - {0}), 0], len(moves), "Solving balances"):
        row = rows.pop(at)
        leaves = row.pop(at, 0) - 1  # negated, so that it too is rounded the right way
        onward = {to: -chance / leaves for to, chance in row.items()}
        sources = [source for source in leading.pop(at, ()) if source in rows]
        for source in sources:
            before = rows[source]
            through = before.pop(at)
            for to, chance in onward.items():
                before[to] += through * chance
        for to in onward.keys() - set(ends):
            leading[to].update(sources)
    return [onward.get(end, ratio(0, 1)) for end in ends]
