"""The chance of every balance, carried forward a round at a time.

Balances a whole number of units apart make a row, which is packed into one integer. An exact
run gives each chance room to grow. Any other run rounds each chance down, every round: so all
that it finds are lower bounds, and the weight that has gone missing is the most they can be out.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import gcd, isqrt, lcm

from gmpy2 import bit_mask, bit_scan1, f_mod_2exp, mpz, pack, unpack
from sympy import Rational

from warodds.analysis.session.bankroll.walk import Walk
from warodds.analysis.session.estimate import Chance, between, rational
from warodds.analysis.session.lattice import coarse_unit
from warodds.engine.distribution import Distribution
from warodds.progress import track

_ROW_OVERHEAD = 15_000  # what one pass of a Python loop costs, in bits multiplied
_HELD_BIT = 500  # memory is limited as work: each bit held at once counts as this many
_TRIM_EVERY = 8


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
        for gap, weight in self._terms(walk.moves):
            kinds[gap % unit] += weight
        rows = 1
        for _, weight in kinds.most_common()[1:]:
            rows = min(rows * 2 * reach(rational(weight, self._total), 1), unit // gcd(*gaps))
        spread = reach(walk.moves.variance / walk.step**2, gaps[-1])
        above = spread + max(int(rounds * walk.moves.mean / walk.step), 0)
        above = min(above, walk.place(walk.goal)) if walk.goal else above
        span = min(2 * spread, above - walk.place(walk.need)) + _TRIM_EVERY * gaps[-1]
        row = (min(span, gaps[-1] * rounds) // unit + 1) * self._width
        each_round = (len(gaps) + 2) * rows * (row + _ROW_OVERHEAD) * (1 + self._shift // 64)
        return max(rounds * each_round, rows * row * _HELD_BIT)

    def _terms(self, moves: Distribution) -> list[tuple[int, mpz]]:
        return [
            (self.walk.steps(value) - self._worst, mpz(weight * self._total // moves.total))
            for value, weight in moves.weights.items()
        ]

    def run(self) -> "Run":
        """Play the rounds, or stop when too little is left in play to change a decimal place."""
        walk, unit, width, shift = self.walk, self._unit, self._width, self._shift
        moves, short_moves = self._terms(walk.moves), self._terms(walk.short_moves)
        floor, war_floor = walk.place(walk.need), walk.place(walk.war_need)
        top = walk.place(walk.goal) if walk.goal else None
        whole = mpz(1) << self._kept if shift else mpz(1)
        negligible = whole // 10 ** (self._places - 1) if self._places else 0
        growth, cell, mask = 1 if shift else self._total, bit_mask(width), mpz(0)
        rows, base, ends = {0: whole}, 0, [(mpz(0), mpz(0), whole)]

        def below(row: mpz, at: int, place: int) -> mpz:
            return f_mod_2exp(row, -((at - place) // unit) * width) if at < place else 0

        for done in track(range(1, self.rounds + 1), self.rounds, "Playing rounds"):
            grown: dict[int, mpz] = defaultdict(int)
            for offset, row in rows.items():
                short = below(row, base + offset, war_floor) if war_floor > floor else 0
                for part, terms in ((row - short if short else row, moves), (short, short_moves)):
                    for gap, weight in terms if part else ():
                        cells, to = divmod(offset + gap, unit)
                        grown[to] += part * weight << cells * width
            rows, base, ruined, reached = {}, base + self._worst, 0, 0
            for offset, row in grown.items():
                if shift:
                    if row.bit_length() > mask.bit_length():
                        mask = pack(
                            [bit_mask(width - shift)] * (2 * row.bit_length() // width + 1), width
                        )
                    row = row >> shift & mask
                if low := below(row, base + offset, floor):
                    ruined, row = ruined + low, row - low
                if (
                    top is not None
                    and (cells := -((base + offset - top) // unit)) * width < row.bit_length()
                ):
                    reached += row >> max(cells, 0) * width
                    row = below(row, base + offset, top)
                if row:
                    rows[offset] = row
            # The remainder by 2^width - 1 is the sum of a row's cells.
            ruined, reached = (
                ends[-1][0] * growth + ruined % cell,
                ends[-1][1] * growth + reached % cell,
            )
            ends.append((ruined, reached, whole := whole * growth))
            if not rows or whole - ruined - reached < negligible:
                break
            if done % _TRIM_EVERY == 0:
                empty = min(map(bit_scan1, rows.values())) // width
                rows = {offset: row >> empty * width for offset, row in rows.items()}
                base += empty * unit
        playing = [(base + offset, unpack(row, width)) for offset, row in rows.items()]
        return Run(walk, ends, playing, unit, self._places or 1)


def most_rounds(walk: Walk, rounds: int, places: int, work: int) -> int:
    """The most rounds, up to so many, that a limit on work allows."""
    return bisect_left(
        range(1, rounds + 1), True, key=lambda n: Forward(walk, n, places).work > work
    )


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
        unknown = self.missing + self.playing * (rounds > self.rounds)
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
