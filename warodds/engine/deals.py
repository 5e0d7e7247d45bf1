"""The enumerator: counts the deals of a round in integers. It knows nothing about money.

Burnt cards are never drawn. They are unseen, so the cards that decide a round are as likely
to be any given cards with the burns as without them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

from warodds.game.cards import ascending
from warodds.game.shoe import Shoe
from warodds.game.side_bets import Condition

PLAYER, NOBODY, DEALER = 1, 0, -1

_Pair = tuple[int, int]
_Split = dict[tuple[bool, ...], int]
_UNREAD: _Split = {(): 1}


class Watch(NamedTuple):
    """The conditions that a side bet puts on one pair: 0 is the first, 1 the first war."""

    pair: int
    conditions: tuple[Condition, ...]


class Deal(NamedTuple):
    """All that the rules can tell about a deal that runs until a pair does not tie."""

    ties: int
    winner: int
    tied_rank: int | None
    four_of_a_kind: bool  # told apart only when a watched condition asks
    fits: tuple[bool, ...]  # for each watched condition


@lru_cache(maxsize=512)
def count_deals(
    shoe: Shoe, pairs: int, aces_high: bool, watch: Watch | None = None
) -> Mapping[Deal, int]:
    """The number of ordered ways to draw `pairs` pairs of cards that give each kind of deal."""
    reads_four = watch is not None and any(c.is_four_of_a_kind for c in watch.conditions)
    walked = min(pairs, 2 if reads_four or (watch and watch.pair) else 1)
    splits = _split_pairs(shoe, watch.conditions) if watch else {}
    deals: dict[tuple[int, int, int | None, bool, tuple[bool, ...]], int] = defaultdict(int)
    for dealt, ties, winner, ways in _walk(shoe, pairs, walked, aces_high):
        tied_rank = dealt[0][0] if ties else None
        is_four = reads_four and len(dealt) == 2 and dealt[0] == dealt[1]
        split = splits[dealt[watch.pair]] if watch and watch.pair < len(dealt) else _UNREAD
        # Given its ranks, a pair's suits do not depend on the other cards' ranks.
        shares = sum(split.values())
        for fits, share in split.items():
            deals[ties, winner, tied_rank, is_four, fits] += ways * share // shares
    return {Deal(*deal): ways for deal, ways in deals.items()}


def _walk(
    shoe: Shoe, pairs: int, walked: int, aces_high: bool
) -> Iterator[tuple[tuple[_Pair, ...], int, int, int]]:
    """Each sequence of ranks in the first `walked` pairs, with its ties, winner and ways."""
    drawn = 0 if shoe.decks is None else 1
    order = list(enumerate(ascending(aces_high)))
    endings: dict[tuple[int, ...], list[tuple[int, int, int]]] = {}
    pending: list[tuple[tuple[_Pair, ...], list[int], int]] = [((), list(shoe.ranks), 1)]
    while pending:
        before, counts, ways_before = pending.pop()
        depth = len(before) + 1
        spare_cards = shoe.ways(shoe.size, 2 * (pairs - depth), gone=2 * depth)
        for (player_place, player), (dealer_place, dealer) in product(order, repeat=2):
            ways = ways_before * counts[player] * (counts[dealer] - drawn * (player == dealer))
            if not ways:
                continue
            dealt = (*before, (player, dealer))
            if player != dealer:
                winner = PLAYER if player_place > dealer_place else DEALER
                yield dealt, depth - 1, winner, ways * spare_cards
                continue
            left = counts.copy()
            left[player] -= 2 * drawn
            if depth < walked:
                pending.append((dealt, left, ways))
                continue
            shape = tuple(sorted(left))
            if shape not in endings:
                endings[shape] = list(_endings(shoe, shape, pairs - depth))
            for ties, winner, ways_after in endings[shape]:
                yield dealt, depth + ties, winner, ways * ways_after


def _endings(shoe: Shoe, counts: tuple[int, ...], pairs: int) -> Iterator[tuple[int, int, int]]:
    """The further ties, winner and ways for pairs whose ranks no bet reads."""
    size, runs = sum(counts), tie_runs(shoe, counts, pairs)
    for ties in range(pairs):
        decided = runs[ties] * shoe.ways(size, 2, gone=2 * ties) - runs[ties + 1]
        spare_cards = shoe.ways(size, 2 * (pairs - ties - 1), gone=2 * ties + 2)
        # Swapping the deciding cards turns each win into a loss, so they split evenly.
        yield ties, PLAYER, decided // 2 * spare_cards
        yield ties, DEALER, decided // 2 * spare_cards
    yield pairs, NOBODY, runs[pairs]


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


def _split_pairs(shoe: Shoe, conditions: tuple[Condition, ...]) -> Mapping[_Pair, _Split]:
    """For each pair of ranks, its ways to be dealt, by which conditions the cards fit."""
    cards = shoe.kinds(by_suit=any(condition.reads_suits for condition in conditions))
    splits: dict[_Pair, _Split] = defaultdict(lambda: defaultdict(int))
    tests = [condition.fits_pair for condition in conditions]
    for (player, players), (dealer, dealers) in product(cards, repeat=2):
        if ways := shoe.ways(players, 2) if player == dealer else players * dealers:
            splits[player.rank, dealer.rank][tuple([fits(player, dealer) for fits in tests])] += (
                ways
            )
    return splits
