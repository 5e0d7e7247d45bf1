"""A balance under a betting system, carried forward a round at a time.

Each turn of the system has a row with the chance of every balance. As in `forward`, a run is
exact, or else rounds every chance down and bounds its error by the weight that has gone missing.
"""

from collections.abc import Iterator
from functools import cache
from math import lcm

from gmpy2 import mpz, unpack
from sympy import Rational, ceiling, sign

from warodds.analysis.session.bankroll.systems import System, Turn
from warodds.analysis.session.bankroll.walk import Stage, Walk
from warodds.analysis.session.cells import Cells, Row
from warodds.analysis.session.estimate import TooMuchWorkError, between, spanning
from warodds.engine.distribution import Distribution

_SUM_OVERHEAD = 100_000  # what Python spends on adding a row, in bits multiplied
_BIT_WORK = 4  # the passes over each bit of a sum
MOST_IN_A_ROUND = 10**10  # these two limit the memory
_LONGEST_ROW = 10**8  # bits

_Moves = list[tuple[int, int, mpz]]  # each result in steps, its sign, and its weight


class Staking:
    """Up to `rounds` rounds, to so many decimal `places`, or exact if that is None.

    The table's `maximum` need not be whole base bets, so sizes are in parts of the base bet.
    """

    def __init__(
        self, walk: Walk, system: System, maximum: Rational | None, rounds: int, places: int | None
    ) -> None:
        self._walk, self._system, self._rounds, self._places = walk, system, rounds, places
        limits = [Rational(each) for each in (maximum, system.largest(rounds)) if each]
        self._largest = min(limits, default=None)
        self._base = self._largest.q if self._largest else 1
        self._step = walk.step / self._base
        if places is None:
            self._total, self._shift = lcm(walk.moves.total, walk.short_moves.total), 0
            self._whole, kept = 1, rounds * self._total.bit_length()
        else:
            self._shift = places * 10 // 3 + (rounds**2 * len(walk.values)).bit_length()
            self._total, kept = 1 << self._shift, self._shift + 16
            self._whole = 1 << kept
        self._width = kept + self._shift + 1
        self._cells = Cells(self._width)
        self._moves = self._terms(walk.short_moves), self._terms(walk.moves)
        self._best = walk.steps(walk.values[-1])
        self._goal = self._place(walk.goal) if walk.goal else None
        self._floors, self._next = cache(self._floors_for), cache(self._next_turn)
        self.rows = {Turn(self._base): Row(0, mpz(self._whole))}
        self.work = self._ruined = self._reached = self._highest = 0  # the last is a place
        self._staked = [0, 0]  # size times weight, when short of the raise and when not

    def _terms(self, moves: Distribution) -> _Moves:
        return [
            (self._walk.steps(value), int(sign(value)), mpz(weight * self._total // moves.total))
            for value, weight in moves.weights.items()
        ]

    def _place(self, balance: Rational) -> int:
        return int(ceiling((balance - self._walk.start) / self._step))

    def _floors_for(self, size: int) -> tuple[int, int]:
        """The least places that hold the whole base bets for this size, and its raise."""
        bets = Rational(size, self._base)
        return self._place(ceiling(bets) * self._walk.need), self._place(bets * self._walk.war_need)

    def _next_turn(self, last: Turn, result: int) -> Turn:
        if not result:
            return last
        turn = (self._system.after_win if result > 0 else self._system.after_loss)(last, self._base)
        return Turn(min(turn.size, self._largest.p), turn.wins) if self._largest else turn

    def play_round(self) -> None:
        """Play one more round. `work` is what it cost."""
        self.work, grown = 0, dict[Turn, Row]()
        for turn, row in self.rows.items():
            top = row.first + row.packed.bit_length() // self._width
            self._highest = max(self._highest, top + turn.size * self._best)
            for can_raise, part in enumerate(self._cells.split(row, self._floors(turn.size)[1])):
                if part.packed:
                    self._staked[can_raise] += turn.size * self._cells.total(part.packed)
                    for steps, result, weight in self._moves[can_raise]:
                        moved = Row(part.first + steps * turn.size, part.packed * weight)
                        self._add(grown, self._next(turn, result), moved)
        if not self._shift:
            ends = self._whole, self._ruined, self._reached, *self._staked
            self._whole, self._ruined, self._reached, *self._staked = (
                x * self._total for x in ends
            )
        self._settle(grown)

    def _add(self, rows: dict[Turn, Row], turn: Turn, row: Row) -> None:
        other = rows.get(turn, row)
        bits = max(row.packed.bit_length(), other.packed.bit_length())
        bits += abs(row.first - other.first) * self._width
        self.work += _BIT_WORK * bits + _SUM_OVERHEAD
        if self.work > MOST_IN_A_ROUND or bits > _LONGEST_ROW:
            raise TooMuchWorkError
        rows[turn] = row if other is row else self._cells.plus(row, other)

    def _settle(self, grown: dict[Turn, Row]) -> None:
        """End the balances at the goal or at ruin, and cut each bet that cannot be paid."""
        cells, poor = self._cells, dict[Turn, Row]()
        self.rows = {}
        for turn, row in grown.items():
            row = Row(row.first, cells.shifted(row.packed, self._shift))
            if self._goal is not None:
                row, reached = cells.split(row, self._goal)
                self._reached += cells.total(reached.packed)
            low, row = cells.split(row, self._floors(turn.size)[0])
            if row.packed:
                self.rows[turn] = cells.trimmed(row)
            if low.packed:  # what they can bet depends on the balance alone
                self._add(poor, Turn(0, turn.wins), low)
        for turn, row in poor.items():
            ruined, row = cells.split(row, self._floors(self._base)[0])
            self._ruined += cells.total(ruined.packed)
            for size, part in self._by_bets_left(row):
                self._add(self.rows, Turn(size, turn.wins), part)

    def _by_bets_left(self, row: Row) -> Iterator[tuple[int, Row]]:
        need, start, step = self._walk.need, self._walk.start, self._step
        whole = (start / need).q * (step / need).q
        first, each = int(start / need * whole), int(step / need * whole)
        for place, weight in enumerate(unpack(row.packed, self._width), row.first):
            if weight:
                yield (first + place * each) // whole * self._base, Row(place, weight)

    def drop_if_negligible(self) -> None:
        """Stop playing if too little is left in play to change a decimal place."""
        if self._places and self._playing() * self._rounds * 10**self._places < self._whole:
            self.rows = {}

    def _playing(self, lowest: int | None = None) -> int:
        """The weight that is still in play, or only that from the `lowest` place up."""
        rows = self.rows.values()
        parts = rows if lowest is None else (self._cells.split(row, lowest)[1] for row in rows)
        return sum(self._cells.total(part.packed) for part in parts)

    def stage(self, rounds: int, stake: Rational) -> Stage:
        """How things stand, once so many rounds have been played or play has stopped."""
        walk, whole, digits = self._walk, self._whole, (self._places or 1) + 6
        missing = whole - self._ruined - self._reached - self._playing()
        ends = self._ruined, self._reached, self._reached + self._playing(lowest=1)
        ruin, success, ahead = (between(x, x + missing, whole, digits) for x in ends)
        unit, edges = stake / (whole * self._base), (walk.short_moves.mean, walk.moves.mean)
        bet = sum(self._staked) * unit
        mean = sum(x * edge for x, edge in zip(self._staked, edges, strict=True)) * unit
        unseen = missing * rounds * self._average_bet_at_most(rounds) * self._base * unit
        return Stage(
            rounds,
            ruin,
            success if walk.goal else Rational(0),
            ahead,
            spanning(mean + unseen * min(*edges, 0), mean + unseen * max(*edges, 0), digits + 6),
            spanning(bet, bet + unseen, digits + 6),
        )

    def _average_bet_at_most(self, rounds: int) -> Rational:
        """For weight that went missing. A bet is within the balance, which only an edge grows."""
        walk = self._walk
        gain = max(walk.moves.mean, walk.short_moves.mean, 0)
        balance = walk.start + self._highest * self._step
        limits = [each for each in (self._largest, walk.goal) if each]
        if not (gain and limits):
            limits.append(balance * 3 ** ceiling(gain * rounds))  # since 1 + gain < 3^gain
        return min(limits)
