"""Exact sums: the coefficients of one round's polynomial raised to a power."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import comb

from gmpy2 import divexact, mpz
from sympy import Rational

from warodds.analysis.session.estimate import rational
from warodds.analysis.session.lattice import Lattice, Terms, mean_of, mirrored, weight_of
from warodds.progress import track

_STEP_OVERHEAD = 10_000  # what one pass of a Python loop costs, in bits multiplied
_SORTING = 20  # a total that is held and sorted costs as much as so many products


def exact_work(lattice: Lattice) -> int:
    """The cost of reaching any total from the nearer end, in bits multiplied."""
    return min(
        _recurrence_work(lattice.terms, lattice.rounds),
        _product_work(lattice.terms, lattice.rounds),
    )


def _bits(terms: Terms, rounds: int) -> int:
    """The cost of multiplying a coefficient by a weight, 30 bits of the weight at a time."""
    size = weight_of(terms).bit_length()
    return rounds * size * (1 + size // 30) + _STEP_OVERHEAD


def _recurrence_work(terms: Terms, rounds: int) -> int:
    return terms[-1][0] * rounds // 2 * (len(terms) + 2) * _bits(terms, rounds)


def _product_work(terms: Terms, rounds: int) -> int:
    products = comb(rounds + len(terms) - 1, len(terms)) * len(terms)
    totals = comb(rounds + len(terms) - 1, rounds)
    return (products + _SORTING * totals) * _bits(terms, rounds)


def coefficients(terms: Terms, rounds: int) -> Iterator[tuple[int, int]]:
    """Each total in steps with its weight, lowest first, by whichever method costs less."""
    if _product_work(terms, rounds) < _recurrence_work(terms, rounds):
        return _multiplied_out(terms, rounds)
    return _by_recurrence(terms, rounds)


def _multiplied_out(terms: Terms, rounds: int) -> Iterator[tuple[int, int]]:
    """For a few rounds on a fine lattice, where most totals cannot occur."""
    power = {0: mpz(1)}
    for _ in range(rounds):
        product: dict[int, int] = defaultdict(int)
        for total, ways in power.items():
            for steps, weight in terms:
                product[total + steps] += ways * weight
        power = product
    return iter(sorted(power.items()))


def _by_recurrence(terms: Terms, rounds: int) -> Iterator[tuple[int, int]]:
    """J. C. P. Miller's recurrence, which keeps only the last few coefficients.

    If Q = P^n then P Q' = n P' Q, and comparing coefficients gives each from those before it.
    """
    (_, lowest), *rest = terms
    degree = terms[-1][0]
    recent = [mpz(lowest) ** rounds] + [0] * degree  # a ring, since a deque is slow to index
    yield 0, recent[0]
    for total in range(1, degree * rounds + 1):
        at, scaled = total % len(recent), 0
        for steps, weight in rest:
            scaled += ((rounds + 1) * steps - total) * weight * recent[at - steps]
        recent[at] = divexact(scaled, total * lowest)
        yield total, recent[at]


class ExactSum:
    """Exact chances. Each question streams the coefficients in from the nearer end."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._all = mpz(weight_of(lattice.terms)) ** lattice.rounds
        self._below = {0: 0, lattice.top + 1: self._all}

    def between(self, spans: Sequence[tuple[int, int]]) -> list[Rational]:
        """The chance of each span of steps, from its start up to but not including its end."""
        missing = {edge for span in spans for edge in span} - self._below.keys()
        if missing:
            self._stream(missing, (), from_top=min(missing) + max(missing) > self._lattice.top)
        return [rational(self._below[end] - self._below[start], self._all) for start, end in spans]

    def quantiles(self, levels: Sequence[Rational], edges: Iterable[int] = ()) -> list[range]:
        """The least total that each level reaches. `edges` are noted on the way, for `between`."""
        from_top = 2 * mean_of(self._lattice.terms) * self._lattice.rounds > self._lattice.top
        found = self._stream(set(edges) - self._below.keys(), levels, from_top)
        return [range(total, total + 1) for total in found]

    def _stream(self, edges: set[int], levels: Sequence[Rational], from_top: bool) -> list[int]:
        lattice, everything = self._lattice, self._all
        terms = mirrored(lattice.terms) if from_top else lattice.terms
        # From the top, a quantile is where the weight passed first exceeds 1 - level.
        goals = {
            level: everything * (level.q - level.p) // level.q + 1
            if from_top
            else -(-everything * level.p // level.q)
            for level in levels
        }
        waiting = sorted(levels, key=goals.__getitem__, reverse=True)
        stops = sorted((lattice.top + 1 - e if from_top else e for e in edges), reverse=True)
        found, passed = {}, 0

        def note(stop: int) -> None:
            edge = lattice.top + 1 - stop if from_top else stop
            self._below[edge] = everything - passed if from_top else passed

        length = stops[0] if stops else lattice.top
        for total, ways in track(coefficients(terms, lattice.rounds), length, "Adding rounds"):
            while stops and stops[-1] <= total:
                note(stops.pop())
            if not (stops or waiting):
                break
            passed += ways
            while waiting and passed >= goals[waiting[-1]]:
                found[waiting.pop()] = lattice.top - total if from_top else total
        return [found[level] for level in levels]
