"""How many rounds a shoe starts before the cut card, given how one of them ends.

Only ties change how many cards a round takes. If each pair tied independently with chance t,
the expected number of rounds would be a polynomial in t. The pairs of a real shoe are not
independent, but they are exchangeable: so the same polynomial holds, with t^k read as the
chance that k given pairs all tie. The pairs of any one round can be dealt first, likewise.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, zip_longest
from math import factorial, perm

from gmpy2 import mpq, mpz

from warodds.engine.deals import LEVEL, Deal

Polynomial = list[int]  # in t, from the constant term upward


def starts_by_depth(lengths: Sequence[int], deepest: int) -> list[Polynomial]:
    """The expected rounds that start with at most 0, 1, ... `deepest` cards dealt.

    `lengths` are the cards taken by a round that opens with 0, 1, ... ties, or more for the last.
    """
    starting: list[Polynomial] = [[1]]
    for dealt in range(1, deepest + 1):
        chance: Polynomial = []
        for ties, length in enumerate(lengths):
            if length <= dealt and (before := starting[dealt - length]):
                chance = _add(chance, _times(before, ties, decided=ties < len(lengths) - 1))
        starting.append(chance)
    return list(accumulate(starting, _add))


def _add(left: Polynomial, right: Polynomial) -> Polynomial:
    return [a + b for a, b in zip_longest(left, right, fillvalue=0)]


def _times(polynomial: Polynomial, ties: int, decided: bool) -> Polynomial:
    """The polynomial times t^ties, and times 1 - t if a pair that does not tie follows."""
    raised = [0] * ties + polynomial
    return _add(raised, [0, *(-each for each in raised)]) if decided else raised


class Ties:
    """The chances of ties in one shoe, given as the number of cards of each rank."""

    def __init__(self, ranks: tuple[int, ...]) -> None:
        self._ranks = ranks
        self._runs = cache(_runs)

    def expected(self, polynomial: Polynomial) -> mpq:
        """The polynomial's value for this shoe."""
        return self._ways(polynomial, self._ranks) / self._ways([1], self._ranks)

    def given(self, polynomial: Polynomial, deal: Deal, reads_four: bool) -> mpq:
        """Its value over the other pairs, given one round's ties and its first tied rank.

        With `reads_four`, it is also given whether the first two ties are of one rank.
        """
        joint, alone = (self._with_deal(each, deal, reads_four) for each in (polynomial, [1]))
        return joint / alone

    def _with_deal(self, polynomial: Polynomial, deal: Deal, reads_four: bool) -> mpq:
        def opening_with(own: int) -> mpq:
            """Where the first `own` pairs are of the tied rank, and any more ties are of any."""
            ranks, rank = list(self._ranks), deal.tied_rank or 0
            chance = mpq(perm(ranks[rank], 2 * own), perm(sum(ranks), 2 * own))
            ranks[rank] -= 2 * own
            rest = _times(polynomial, deal.ties - own, decided=deal.last_pair != LEVEL)
            return chance * self._ways(rest, ranks) / self._ways([1], ranks) if chance else chance

        if not reads_four or deal.ties < 2:
            return opening_with(min(deal.ties, 1))
        return opening_with(2) if deal.four_of_a_kind else opening_with(1) - opening_with(2)

    def _ways(self, polynomial: Polynomial, ranks: Sequence[int]) -> mpq:
        runs = self._runs(tuple(sorted(ranks)))
        return mpq(sum(a * b for a, b in zip(polynomial, runs, strict=False)))


def _runs(ranks: tuple[int, ...]) -> list[mpz]:
    """The orders of these cards in which 0, 1, 2, ... given pairs all tie."""
    # The product of each rank's exponential generating function, whose terms are whole.
    product = [mpz(1)]
    for count in ranks:
        grown = [mpz(0)] * (len(product) + count // 2)
        for own in range(count // 2 + 1):
            ways = mpz(perm(count, 2 * own) // factorial(own))
            for ties, before in enumerate(product, own):
                grown[ties] += ways * before
        product = grown
    return [x * factorial(k) * factorial(sum(ranks) - 2 * k) for k, x in enumerate(product)]
