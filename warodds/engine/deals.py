"""The enumerator: counts the deals of a round in integers. It knows nothing about money.

Burnt cards are never drawn. They are unseen, so the cards that decide a round are as likely
to be any given cards with the burns as without them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

from warodds.engine.plays import Play, SuitPairs, pairs_of
from warodds.game.cards import RANKS, Card, Pair, Ranking, is_tie
from warodds.game.shoe import Shoe
from warodds.game.side_bets import Condition

HIGHER, LEVEL, LOWER = 1, 0, -1  # the player's card against the dealer's

_Dealt = tuple[tuple[int, int], ...]  # the player's and the dealer's rank in each pair
_Met = tuple[frozenset[str], ...]
Conditions = tuple[tuple[Condition, ...], ...]  # those on the first pair, then on the first war


class Deal(NamedTuple):
    """All that the rules can tell about a deal that runs until a pair does not tie."""

    ties: int
    last_pair: int  # HIGHER, LEVEL or LOWER
    tied_rank: int | None
    four_of_a_kind: bool  # told apart only when a condition asks
    met: _Met  # for each pair with conditions on it, the names of those that it meets
    tied_suits: SuitPairs = frozenset()  # those that the first tie may have, if they are told apart
    factors: tuple[int, int] | None = None  # what the player's and the dealer's card multiply by

    def is_given_up(self, play: Play) -> bool:
        """Whether this play gives up the deal's first tie."""
        if self.tied_rank in play or self.tied_rank is None:
            return self.tied_rank is not None
        return bool(self.tied_suits) and pairs_of(self.tied_rank, self.tied_suits) <= play


def deal_of(pairs: Sequence[Pair], ranking: Ranking, conditions: Conditions) -> Deal:
    """The deal that real pairs of cards make, the player's card first in each."""
    ties = sum(is_tie(*pair) for pair in pairs)
    return Deal(
        ties,
        _compared(ranking, *pairs[-1]),
        pairs[0][0].rank if ties else None,
        ties > 1 and pairs[0][0].rank == pairs[1][0].rank,
        tuple(_met(own, pair, ranking) for own, pair in zip(conditions, pairs, strict=False)),
    )


@lru_cache(maxsize=512)
def count_deals(
    shoe: Shoe,
    pairs: int,
    ranking: Ranking,
    conditions: Conditions = (),
    apart: frozenset[Pair] | None = None,
) -> Mapping[Deal, int]:
    """The number of ordered ways to draw `pairs` pairs of cards that give each kind of deal.

    With `apart`, first ties are told apart by their suits: these ties from the others, and any
    two that leave a condition different chances.
    """
    if ranking.suits:  # such rules have no war, so every pair of cards can be dealt in turn
        return _count_pairs(shoe, ranking, conditions)
    if apart:
        conditions = conditions or ((),)
    asked = [condition for own in conditions for condition in own]
    reads_four = any(condition.is_four_of_a_kind for condition in asked)
    walked = min(pairs, 2 if reads_four or len(conditions) > 1 else 1)
    suiting = _Suiting(shoe, ranking, conditions, apart)
    by_ranks: dict[tuple[int, int, int | None, bool, _Dealt], int] = defaultdict(int)
    for dealt, ties, last_pair, ways in _walk(shoe, pairs, walked, len(conditions), ranking):
        tied_rank = dealt[0][0] if ties else None
        is_four = reads_four and len(dealt) == 2 and dealt[0] == dealt[1]
        # Given its ranks, a pair's suits do not depend on the ranks of the cards after it.
        read = suiting.like(dealt[: len(conditions)]) if conditions else ()
        by_ranks[ties, last_pair, tied_rank, is_four, read] += ways
    if not conditions:
        return {Deal(*deal[:-1], ()): ways for deal, ways in by_ranks.items()}
    deals: dict[Deal, int] = defaultdict(int)
    for (ties, last_pair, tied_rank, is_four, read), ways in by_ranks.items():
        split = suiting.split(read)
        shares = sum(split.values())
        for (suits, met), share in split.items():
            deals[Deal(ties, last_pair, tied_rank, is_four, met, suits)] += ways * share // shares
    return dict(deals)


def _count_pairs(shoe: Shoe, ranking: Ranking, conditions: Conditions) -> Mapping[Deal, int]:
    deals: Counter[Deal] = Counter()
    for (player, players), (dealer, dealers) in product(shoe.cards, repeat=2):
        ways = players * shoe.ways(dealers, 1, gone=player == dealer)
        deals[deal_of([(player, dealer)], ranking, conditions)] += ways
    return +deals


def _compared(ranking: Ranking, player: Card, dealer: Card) -> int:
    lead = ranking.height(player) - ranking.height(dealer)
    return HIGHER if lead > 0 else LOWER if lead < 0 else LEVEL


def _met(conditions: Sequence[Condition], pair: Pair, ranking: Ranking) -> frozenset[str]:
    return frozenset([each.name for each in conditions if each.fits_pair(*pair, ranking)])


@lru_cache(maxsize=8)
def _meeter(
    conditions: tuple[Condition, ...], ranking: Ranking
) -> Callable[[Pair], frozenset[str]]:
    """What each pair meets. It is the same in every shoe, and after every first tie."""
    return cache(lambda pair: _met(conditions, pair, ranking))


def _walk(
    shoe: Shoe, pairs: int, walked: int, read: int, ranking: Ranking
) -> Iterator[tuple[_Dealt, int, int, int]]:
    """Each sequence of ranks in the first `walked` pairs, with its ties, last pair and ways.

    After the first `read` pairs, the ranks of a pair that does not tie are left out.
    """
    drawn = 0 if shoe.decks is None else 1
    order = [(ranking.height(Card(rank)), rank) for rank in range(len(RANKS))]
    endings: dict[tuple[int, ...], list[tuple[int, int, int]]] = {}
    pending: list[tuple[_Dealt, list[int], int]] = [((), list(shoe.ranks), 1)]
    while pending:
        before, counts, ways_before = pending.pop()
        depth = len(before) + 1
        spare_cards = shoe.ways(shoe.size, 2 * (pairs - depth), gone=2 * depth)
        each = product(order, repeat=2) if depth <= read else zip(order, order, strict=True)
        if depth > read and (unequal := sum(counts) ** 2 - sum(n * n for n in counts)):
            for last_pair in (HIGHER, LOWER):
                yield before, depth - 1, last_pair, ways_before * unequal // 2 * spare_cards
        for (player_place, player), (dealer_place, dealer) in each:
            ways = ways_before * counts[player] * (counts[dealer] - drawn * (player == dealer))
            if not ways:
                continue
            dealt = (*before, (player, dealer))
            if player != dealer:
                last_pair = HIGHER if player_place > dealer_place else LOWER
                yield dealt, depth - 1, last_pair, ways * spare_cards
                continue
            left = counts.copy()
            left[player] -= 2 * drawn
            if depth < walked:
                pending.append((dealt, left, ways))
                continue
            shape = tuple(sorted(left))
            if shape not in endings:
                endings[shape] = list(_endings(shoe, shape, pairs - depth))
            for ties, last_pair, ways_after in endings[shape]:
                yield dealt, depth + ties, last_pair, ways * ways_after


def _endings(shoe: Shoe, counts: tuple[int, ...], pairs: int) -> Iterator[tuple[int, int, int]]:
    """The further ties, last pair and ways for pairs whose ranks no bet reads."""
    size, runs = sum(counts), tie_runs(shoe, counts, pairs)
    for ties in range(pairs):
        decided = runs[ties] * shoe.ways(size, 2, gone=2 * ties) - runs[ties + 1]
        spare_cards = shoe.ways(size, 2 * (pairs - ties - 1), gone=2 * ties + 2)
        # Swapping the deciding cards turns each win into a loss, so they split evenly.
        yield ties, HIGHER, decided // 2 * spare_cards
        yield ties, LOWER, decided // 2 * spare_cards
    yield pairs, LEVEL, runs[pairs]


def tie_runs(shoe: Shoe, counts: tuple[int, ...], longest: int) -> list[int]:
    """The ordered ways to deal 0, 1, ... `longest` ties in a row from these counts by rank."""
    runs = [1] + [0] * longest
    for count in counts:
        own = [shoe.ways(count, 2 * ties) for ties in range(longest + 1)]
        runs = [
            sum(comb(ties, k) * own[k] * runs[ties - k] for k in range(ties + 1))
            for ties in range(longest + 1)
        ]
    return runs


class _Suiting:
    """The ways to give suits to pairs of ranks, by the conditions that each pair then meets."""

    def __init__(
        self, shoe: Shoe, ranking: Ranking, conditions: Conditions, apart: frozenset[Pair] | None
    ) -> None:
        self._shoe, self._ranking, self._conditions, self._apart = shoe, ranking, conditions, apart
        asked = [condition for own in conditions for condition in own]
        self._on_higher = [condition for condition in asked if condition.is_on_higher]
        by_suit = bool(apart) or any(condition.reads_suits for condition in asked)
        self._of_rank = defaultdict(list)
        for card, copies in shoe.kinds(by_suit) if conditions else ():
            self._of_rank[card.rank].append((card, copies))
        looks = {
            rank: (
                [(card.suit, n, [each.fits_card(card) for each in asked]) for card, n in cards],
                {(own.suit, other.suit) for own, other in apart or () if own.rank == rank},
            )
            for rank, cards in self._of_rank.items()
        }
        self._look = {rank: list(looks.values()).index(look) for rank, look in looks.items()}
        self._meets = [_meeter(own, ranking) for own in conditions]
        self._examples: dict[object, _Dealt] = {}
        self.split, self._alike = cache(self._split), cache(self._alike_ties)

    def like(self, dealt: _Dealt) -> _Dealt:
        """The first ranks seen that split as these do, since no condition tells them apart."""
        look, (player, dealer), (first, _) = self._look, dealt[-1], dealt[0]
        earlier = len(dealt) > 1 and (look[first], player == first, dealer == first)
        leads = [x.fits_lead(self._ranking.lead(player, dealer)) for x in self._on_higher]
        key = look[player], look[dealer], player == dealer, earlier, *leads
        return self._examples.setdefault(key, dealt)

    def _split(
        self, dealt: _Dealt, depth: int = 0, gone: tuple[Card, ...] = ()
    ) -> Mapping[tuple[SuitPairs, _Met], int]:
        if not dealt:
            return {(frozenset(), ()): 1}
        split: dict[tuple[SuitPairs, _Met], int] = defaultdict(int)
        ranks, later, ways = dealt[0], dealt[1:], self._shoe.ways
        is_told = self._apart is not None and not depth and ranks[0] == ranks[1]
        for (player, players), (dealer, dealers) in product(*(self._of_rank[r] for r in ranks)):
            count = ways(players, 1, gone.count(player))
            if count := count * ways(dealers, 1, (*gone, player).count(dealer)):
                met = self._meets[depth]((player, dealer))
                suits = self._alike(player.rank)[player, dealer] if is_told else frozenset()
                missed = (player, dealer) if later and player.rank in later[0] else ()
                for (_, after), more in self.split(later, depth + 1, missed).items():
                    split[suits, (met, *after)] += count * more
        return split

    def _alike_ties(self, rank: int) -> Mapping[Pair, SuitPairs]:
        """For each tie of this rank, the suits of all those that nothing tells from it."""
        first, *later = self._conditions
        war_reads_suits = any(condition.reads_suits for own in later for condition in own)
        alike = defaultdict(list)
        cards = [card for card, _ in self._of_rank[rank]]
        for tie in product(cards, cards):
            missing = frozenset(tie) if war_reads_suits else None
            alike[_met(first, tie, self._ranking), tie in (self._apart or ()), missing].append(tie)
        return {
            tie: frozenset((own.suit, other.suit) for own, other in ties)
            for ties in alike.values()
            for tie in ties
        }
