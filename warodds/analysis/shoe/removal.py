"""What taking cards of one rank out of the shoe does to each bet."""

from bisect import bisect_left
from collections import defaultdict

from sympy import Rational

from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError
from warodds.game.cards import RANKS, Card, Cards
from warodds.progress import track
from warodds.values import Record, ResultTuple


class Effect(Record):
    """Each wager's house edge with so many cards of any one of these ranks removed."""

    ranks: frozenset[int]
    removed: int
    play: str
    edges: dict[str, Rational | None]  # empty if the shoe would be too short for a round

    @property
    def rank_names(self) -> tuple[str, ...]:
        """The ranks as they are written: "2" to "10", "J", "Q", "K" and "A"."""
        return tuple(RANKS[rank] for rank in sorted(self.ranks))

    @property
    def favours_player(self) -> list[str]:
        """The wagers whose edge has turned negative."""
        return [name for name, edge in self.edges.items() if edge is not None and edge < 0]


class Effects(ResultTuple[Effect]):
    """An effect for each group of like ranks and each number of cards removed."""

    view = "removal"


def require_finite(game: Analysis) -> None:
    """Refuse an infinite shoe."""
    if game.shoe.decks is None:
        raise InputError("removing cards never changes an infinite shoe: give a number of decks.")


def removal(game: GameLike) -> Effects:
    """The effects of removing 0, 1, 2, 4, ... and all cards of each rank; like ranks share rows.

    Where a bet reads suits, the cards are taken from the fullest suit in turn.
    """
    game = game_of(game)
    require_finite(game)
    alike = defaultdict(list)
    held = [(rank, count) for rank, count in enumerate(game.shoe.ranks) if count]
    for rank, count in track(held, len(held), "Removing"):
        sizes = sorted({0, count, *(2**power for power in range(count.bit_length()))})
        alike[tuple((size, *_without(game, rank, size)) for size in sizes)].append(rank)
    effects = (
        Effect(frozenset(ranks), size, play, dict(edges))
        for rows, ranks in alike.items()
        for size, play, edges in rows
    )
    return Effects(effects, game)


def _without(game: Analysis, rank: int, size: int) -> tuple[str, tuple[tuple[str, Rational], ...]]:
    if game.shoe.size - size < game.rules.cards_needed():
        return "shoe too short", ()
    after = game.vary({"remove": game.rules.remove + _cards(game, rank, size)})
    return after.play, tuple((name, after.figure(f"{name}.house_edge")) for name in after.wagers)


def _cards(game: Analysis, rank: int, size: int) -> Cards:
    if not game.rules.reads_suits:
        return ((Card(rank), size),)
    held = {card: count for card, count in game.shoe.cards if card.rank == rank}

    def above(level: int) -> int:
        return sum(max(count - level, 0) for count in held.values())

    # Cut every suit down to one level, then take the odd cards from the first suits still at it.
    level = bisect_left(range(max(held.values()) + 1), True, key=lambda n: above(n) <= size)
    odd = [card for card, count in held.items() if count >= level][: size - above(level)]
    return tuple((card, max(count - level, 0) + (card in odd)) for card, count in held.items())
