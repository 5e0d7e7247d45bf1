"""A play: the ties that a player gives up, by all that the player has seen."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations, product

from warodds.errors import listed
from warodds.game.cards import ALL_RANKS, COLOURS, SUITS, Card, Pair, write_ranks

# A rank stands for every tie of that rank, and a pair of cards for that tie alone.
Play = frozenset[int | Pair]
SuitPairs = frozenset[tuple[int | None, int | None]]  # the player's suit, then the dealer's

_SUITS = range(len(SUITS))
_SUIT_PAIRS = list(product(_SUITS, _SUITS))
_ANY_SUITS: SuitPairs = frozenset(_SUIT_PAIRS)


@lru_cache(maxsize=1024)
def pairs_of(rank: int, suits: SuitPairs) -> frozenset[Pair]:
    """The ties of one rank that have these suits."""
    return frozenset((Card(rank, player), Card(rank, dealer)) for player, dealer in suits)


def pairs_in(play: Play) -> frozenset[Pair]:
    """The ties that a play gives up because of their suits."""
    return frozenset(tie for tie in play if not isinstance(tie, int))


def is_play(value: object) -> bool:
    """Whether a value holds nothing but ranks and tied pairs of cards."""
    if not isinstance(value, frozenset):
        return False
    return value <= ALL_RANKS or value <= ALL_RANKS.union(
        *(pairs_of(rank, _ANY_SUITS) for rank in ALL_RANKS)
    )


def ties_in_words(play: Play) -> str:
    """Some ties in a sentence: "2-5", "two red cards", "two spades of rank K A"."""
    ranks_by_suits = defaultdict(list)
    for rank, suits in _suits_by_rank(play).items():
        if suits:
            ranks_by_suits[suits].append(rank)
    parts = []
    for suits, ranks in ranks_by_suits.items():
        if suits == _ANY_SUITS:
            parts.append(write_ranks(ranks))
        else:
            of_ranks = "" if len(ranks) == len(ALL_RANKS) else f" of rank {write_ranks(ranks)}"
            parts += [name + of_ranks for name in _suits_in_words(suits)]
    return listed(parts, "or")


def opposite(play: Play) -> Play:
    """The ties with which a play goes to war."""
    by_rank = _suits_by_rank(play).items()
    return frozenset(tie for rank, suits in by_rank for tie in pairs_of(rank, _ANY_SUITS - suits))


def _suits_by_rank(play: Play) -> Mapping[int, SuitPairs]:
    pairs = pairs_in(play)
    return {
        rank: _ANY_SUITS
        if rank in play
        else frozenset((own.suit, other.suit) for own, other in pairs if own.rank == rank)
        for rank in sorted(ALL_RANKS)
    }


def _suits_in_words(suits: SuitPairs) -> Iterator[str]:
    left = set(suits)
    for name, kind in _kinds_of_tie():
        if kind <= left:
            left -= kind
            yield name


def _kinds_of_tie() -> Iterator[tuple[str, set[tuple[int, int]]]]:
    """Names for sets of suits, the widest first."""
    one = [f"a {suit[:-1]}" for suit in SUITS]
    yield "two different suits", {(a, b) for a, b in _SUIT_PAIRS if a != b}
    yield "a red and a black card", {(a, b) for a, b in _SUIT_PAIRS if COLOURS[a] != COLOURS[b]}
    for colour in ("red", "black"):
        both = {(a, b) for a, b in _SUIT_PAIRS if COLOURS[a] == COLOURS[b] == colour}
        yield f"two {colour} cards", both
    yield "two cards of one suit", {(a, a) for a in _SUITS}
    for a, b in combinations(_SUITS, 2):
        yield f"{one[a]} and {one[b]}", {(a, b), (b, a)}
    for a, b in _SUIT_PAIRS:
        yield f"two {SUITS[a]}" if a == b else f"{one[a]} against {one[b]}", {(a, b)}
