"""What taking cards of one rank out of the shoe does to each bet."""

from bisect import bisect_left
from collections import defaultdict

from sympy import Rational

from warodds.analysis.affordable import require_affordable
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError
from warodds.game.cards import RANKS, Card, Cards
from warodds.game.rules import COMBINED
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


def bets_of(game: Analysis) -> list[str]:
    """The wagers, and then "combined" if side bets are staked."""
    return [*game.wagers, COMBINED] if game.side_stakes else game.wagers


def removal(game: GameLike) -> Effects:
    """The effects of removing 0, 1, 2, 4, ... and all cards of each rank; like ranks share rows.

    Where a bet reads suits, the cards are taken from the fullest suit in turn.
    """
    game = game_of(game)
    require_finite(game)
    held = {rank: _sizes(count) for rank, count in enumerate(game.shoe.ranks) if count}
    _require_quick(game, sum(len(sizes) - 1 for sizes in held.values()) + 1, max(held))
    games = {rank: {n: _less(game, rank, n) for n in sizes} for rank, sizes in held.items()}
    # One bet at a time, since the enumerator remembers the lines that each pair of cards meets.
    jobs = [(bet, x) for bet in bets_of(game) for own in games.values() for x in own.values() if x]
    for bet, after in track(jobs, len(jobs), "Removing"):
        after.bet(bet)
    alike = defaultdict(list)
    for rank, own in games.items():
        alike[tuple((size, *_edges(after)) for size, after in own.items())].append(rank)
    effects = (
        Effect(frozenset(ranks), size, play, dict(edges))
        for rows, ranks in alike.items()
        for size, play, edges in rows
    )
    return Effects(effects, game)


def _require_quick(game: Analysis, shoes: int, rank: int) -> None:
    uneven = _less(game, rank, 1) or game  # a rank that is short is one more kind of card
    # The lines are tried only once, so the more there are, the smaller a further shoe's share.
    lines = min((len(bet.pays) for bet in game.rules.side_bets.values()), default=1)
    times = 1 + shoes // 4 + 3 * shoes // (lines + 3)
    require_affordable(uneven, f"removing cards from {shoes:,} shoes", times)


def _sizes(count: int) -> list[int]:
    return sorted({0, count, *(2**power for power in range(count.bit_length()))})


def _edges(game: Analysis | None) -> tuple[str, tuple[tuple[str, Rational], ...]]:
    if game is None:
        return "shoe too short", ()
    return game.play, tuple((bet, game.figure(f"{bet}.house_edge")) for bet in bets_of(game))


def _less(game: Analysis, rank: int, size: int) -> Analysis | None:
    if game.shoe.size - size < game.rules.cards_needed():
        return None
    return game.vary({"remove": game.rules.remove + _cards(game, rank, size)}) if size else game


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
