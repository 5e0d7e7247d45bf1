"""The chance of every balance, carried forward a round at a time.

Balances a whole number of units apart make a row, which is packed into one integer. An exact
run gives each chance room to grow. Any other run rounds each chance down, every round: so all
that it finds are lower bounds, and the weight that has gone missing is the most they can be out.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import gcd, isqrt, lcm

from gmpy2 import bit_scan1, f_mod_2exp, mpz, unpack
from sympy import Rational

from warodds.analysis.session.bankroll.walk import Walk
from warodds.analysis.session.cells import Cells
from warodds.analysis.session.estimate import Chance, between, rational
from warodds.analysis.session.lattice import coarse_unit
from warodds.engine.distribution import Distribution
from warodds.progress import track

_ROW_OVERHEAD = 15_000  # what one pass of a Python loop costs, in bits multiplied
_ROUND_OVERHEAD = 300_000
_HELD_BIT = 500  # memory is limited as work: each bit held at once counts as this many
_CACHED_BITS = 10**6  # a longer row takes about twice the time for each bit
_TRIM_EVERY = 8

_Rows = dict[int, mpz]  # by the steps from a common base to the row's first cell


class Forward:
    """A run of up to `rounds` rounds, to so many decimal `places`, or exact if that is None."""

    def __init__(self, walk: Walk, rounds: int, places: int | None) -> None:
        self.walk, self.rounds, self._places = walk, rounds, places
        self._worst = walk.steps(walk.values[0])
        gaps = [walk.steps(value) - self._worst for value in walk.values]
        if places is None:
            self._total, self._shift = lcm(walk.moves.total, walk.short_moves.total), 0
            self._kept = rounds * self._total.bit_length()
        else:
            self._shift = places * 10 // 3 + (rounds * len(gaps)).bit_length()
            self._total, self._kept = 1 << self._shift, self._shift + 16
        self._width = self._kept + self._shift + 1
        self._cells = Cells(self._width)
        self._moves, self._short_moves = self._terms(walk.moves), self._terms(walk.short_moves)
        self._floor, self._war_floor = walk.place(walk.need), walk.place(walk.war_need)
        self._top = walk.place(walk.goal) if walk.goal else None
        # One dense row; a row for each number of wars; or a row for each balance.
        units = gcd(*gaps) or 1, coarse_unit(gaps), gaps[-1] * rounds + 1
        self.work, self._unit = min((self._work(gaps, unit), unit) for unit in units)

    def _work(self, gaps: list[int], unit: int) -> int:
        """The cost in bits multiplied. Bernstein's inequality says how far a chance can spread."""
        walk, rounds = self.walk, self.rounds

        def reach(variance: Rational, jump: int) -> int:
            bits = self._kept
            return min(isqrt(int(bits * rounds * variance)) + jump * bits // 8, jump * rounds) + 1

        kinds = Counter(dict.fromkeys((gap % unit for gap in gaps), 0))
        for gap, weight in self._moves:
            kinds[gap % unit] += weight
        rows = 1
        for _, weight in kinds.most_common()[1:]:
            rows = min(rows * 2 * reach(rational(weight, self._total), 1), unit // gcd(*gaps))
        spread = reach(walk.moves.variance / walk.step**2, gaps[-1])
        above = spread + max(int(rounds * walk.moves.mean / walk.step), 0)
        above = above if self._top is None else min(above, self._top)
        span = min(2 * spread, above - self._floor) + _TRIM_EVERY * gaps[-1]
        row = (min(span, gaps[-1] * rounds) // unit + 1) * self._width
        each_row = (row + _ROW_OVERHEAD) * (1 + self._shift // 64) * (1 + (row > _CACHED_BITS))
        each_round = (len(gaps) + 2) * rows * each_row + _ROUND_OVERHEAD
        return max(rounds * each_round, rows * row * _HELD_BIT)

    def _terms(self, moves: Distribution) -> list[tuple[int, mpz]]:
        return [
            (self.walk.steps(value) - self._worst, mpz(weight * self._total // moves.total))
            for value, weight in moves.weights.items()
        ]

    def run(self) -> "Run":
        """Play the rounds, or stop when too little is left in play to change a decimal place."""
        walk, unit, width = self.walk, self._unit, self._width
        whole, growth = (1 << self._kept, 1) if self._shift else (1, self._total)
        negligible = whole // 10 ** (self._places - 1) if self._places else 0
        rows, base, ends = {0: mpz(whole)}, 0, [(0, 0, whole)]
        for done in track(range(1, self.rounds + 1), self.rounds, "Playing rounds"):
            rows, base = self._played(rows, base), base + self._worst
            rows, newly_ruined, newly_reached = self._settled(rows, base)
            ruined, reached, whole = (weight * growth for weight in ends[-1])
            ends.append((ruined + newly_ruined, reached + newly_reached, whole))
            if not rows or whole - ruined - reached < negligible:
                break
            if done % _TRIM_EVERY == 0:
                empty = min(map(bit_scan1, rows.values())) // width
                rows = {offset: row >> empty * width for offset, row in rows.items()}
                base += empty * unit
        playing = [(base + offset, unpack(row, width)) for offset, row in rows.items()]
        return Run(walk, ends, playing, unit, self._places or 1)

    def _played(self, rows: _Rows, base: int) -> _Rows:
        """The rows a round later, from a base that has moved by the worst result."""
        grown: _Rows = defaultdict(int)
        for offset, row in rows.items():
            parts = [(row, self._moves)]
            if self._war_floor > self._floor:
                short, full = self._split(row, self._war_floor - base - offset)
                parts = [(full, self._moves), (short, self._short_moves)] if short else parts
            for part, terms in parts:
                for gap, weight in terms:
                    cells, to = divmod(offset + gap, self._unit)
                    grown[to] += part * weight << cells * self._width
        return grown

    def _settled(self, rows: _Rows, base: int) -> tuple[_Rows, int, int]:
        """The rows still in play, and the weight that was just ruined or reached the goal."""
        playing, ruined, reached = {}, mpz(0), mpz(0)
        for offset, row in rows.items():
            row = self._cells.shifted(row, self._shift)
            low, row = self._split(row, self._floor - base - offset)
            ruined += low
            if self._top is not None:
                row, high = self._split(row, self._top - base - offset)
                reached += high
            if row:
                playing[offset] = row
        return playing, self._cells.total(ruined), self._cells.total(reached)

    def _split(self, row: mpz, steps: int) -> tuple[mpz, mpz]:
        """The cells less than so many steps above a row's first, and the rest, each in place."""
        if steps <= 0:
            return 0, row
        low = f_mod_2exp(row, min(-(-steps // self._unit) * self._width, row.bit_length()))
        return low, row - low if low else row


class Run:
    """What a run found. `ends` has the ruined, the successful and the whole weight by round."""

    def __init__(
        self,
        walk: Walk,
        ends: list[tuple[int, int, int]],
        rows: list[tuple[int, list[int]]],
        unit: int,
        places: int,
    ) -> None:
        self.walk, self.ends, self._rows, self._unit, self._places = walk, ends, rows, unit, places
        self.rounds, (ruined, reached, self.whole) = len(ends) - 1, ends[-1]
        self.playing = sum(sum(cells) for _, cells in rows)
        self.missing = self.whole - ruined - reached - self.playing

    def ruin(self, rounds: int) -> Chance:
        """The chance of ruin within so many rounds."""
        is_possible = self.walk.start + rounds * self.walk.values[0] < self.walk.need
        return self._within(rounds, 0) if is_possible else Rational(0)

    def success(self, rounds: int) -> Chance:
        """The chance of reaching the goal within so many rounds."""
        walk = self.walk
        is_possible = walk.goal and walk.start + rounds * walk.values[-1] >= walk.goal
        return self._within(rounds, 1) if is_possible else Rational(0)

    def _within(self, rounds: int, end: int) -> Chance:
        found = self.ends[min(rounds, self.rounds)]
        unknown = self.missing + self.playing if rounds > self.rounds else self.missing
        return between(found[end], found[end] + unknown, found[2], self._places + 6)

    def ruined_by(self, level: Rational) -> int | None:
        """The first round by which ruin has this chance; None if the run cannot tell."""
        first, last = (
            bisect_left(self.ends, True, key=lambda x: (x[0] + out) * level.q >= x[2] * level.p)
            for out in (self.missing, 0)
        )
        return first if first == last <= self.rounds else None

    def survivors(self, groups: int) -> Iterator[tuple[Rational, Rational, int]]:
        """The weight still in play, in so many groups: the least and most balance, and weight."""
        weights = sorted(
            (first + index * self._unit, weight)
            for first, cells in self._rows
            for index, weight in enumerate(cells)
            if weight
        )
        size = len(weights) // groups + 1
        for group in (weights[at : at + size] for at in range(0, len(weights), size)):
            least, most = (self.walk.balance(group[end][0]) for end in (0, -1))
            yield least, most, int(sum(weight for _, weight in group))
