"""The chances of ties, worked from the shoe's counts."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import comb

from warodds.analysis.explain.arithmetic import ONE, Term, Working, gathered, number, product
from warodds.errors import listed, plural
from warodds.game.cards import ALL_RANKS, Card, is_tie, write_ranks
from warodds.game.shoe import Shoe

RUNS = (
    "The ways to deal several ties are found by splitting the ranks into two groups: each term "
    "gives some of the ties to one group and the rest to the other, times their possible orders."
)


class Counting(Working):
    """A page that can count the deals of one shoe."""

    def __init__(self, shoe: Shoe) -> None:
        super().__init__()
        self.shoe = shoe
        self._run = cache(self._shown_run)

    def draws(self, cards: int, count: int = 2, gone: int = 0) -> Term:
        """The ways to draw in order: "24 x 23"."""
        return product(*(number(self.shoe.ways(cards, 1, gone + n)) for n in range(count)))

    def tie(self, counts: Iterable[int]) -> Term:
        """The chance that the first pair comes from one of these groups of cards."""
        return gathered(map(self.draws, counts)) / self.draws(self.shoe.size)

    def ranks_like(self, rank: int, among: frozenset[int] = ALL_RANKS) -> list[int]:
        """The ranks with as many cards as this one, which like it are `among` some or are not."""
        counts = self.shoe.ranks
        same = (other for other, count in enumerate(counts) if count == counts[rank])
        return [other for other in same if (other in among) == (rank in among)]

    def more_ties(
        self, pair: tuple[int, int], ties: int, first: frozenset[int], same: bool = False
    ) -> Term:
        """The chance of so many ties once a pair of these ranks is out of the shoe.

        The first is of one of the `first` ranks; with `same`, of the pair's own.
        """
        if not ties:
            return ONE
        left = self._less(self.shoe.ranks, pair)
        words = plural(ties, "more tie" if is_tie(*map(Card, pair)) else "tie")
        if same or first != ALL_RANKS:
            ranks = pair[:1] if same else sorted(first, key=lambda rank: (-left[rank], rank))
            ways = gathered(
                product(self.draws(left[r]), self._run(_shape(self._less(left, (r, r))), ties - 1))
                for r in ranks
            )
            if ties > 1:
                words += ", the first"
            words += " of the same rank" if same else f" of {write_ranks(first)}"
        else:
            ways = self._split_run(_shape(left), ties)
        chance = ways / self.draws(self.shoe.size, 2 * ties, gone=2)
        return self.lemma(f"P({words}, given {self.in_words(pair, first)})", chance)

    def in_words(self, pair: tuple[int, int], among: frozenset[int] = ALL_RANKS) -> str:
        """A pair, as one of all that leave a like shoe: "a tie", "a tie of 2-Q"."""
        one, other = sorted(self.ranks_like(rank, among) for rank in pair)
        is_any = len(one) == sum(map(bool, self.shoe.ranks))
        if is_tie(*map(Card, pair)):
            return "a tie" if is_any else f"a tie of {write_ranks(one)}"
        which = f", one of {write_ranks(one)} and one of {write_ranks(other)}"
        return "two unlike cards" if is_any else f"two unlike cards{which}"

    def _less(self, counts: Iterable[int], pair: tuple[int, int]) -> list[int]:
        return [self.shoe.ways(n, 1, gone=pair.count(rank)) for rank, n in enumerate(counts)]

    def _split_run(self, counts: tuple[int, ...], ties: int) -> Term:
        """The ways to deal so many ties from ranks of these sizes, the largest first."""
        if ties == 1 or len(counts) < 2:
            return gathered(self.draws(count, 2 * ties) for count in counts)
        cut = counts.index(counts[-1]) or len(counts) // 2
        return gathered(
            product(
                number(comb(ties, some)),
                self._run(counts[:cut], some),
                self._run(counts[cut:], ties - some),
            )
            for some in range(ties, -1, -1)
        )

    def _shown_run(self, counts: tuple[int, ...], ties: int) -> Term:
        """The same as a factor. A sum that is long has a line of its own."""
        if not ties:
            return ONE
        ways = self._split_run(counts, ties)
        if ties == 1 or len(counts) < 2:
            return ways
        ranks = listed(f"{plural(n, 'rank')} of {size}" for size, n in Counter(counts).items())
        return self.lemma(f"Ways to deal {ties} ties from {ranks}", ways)


def _shape(counts: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(filter(None, counts), reverse=True))
