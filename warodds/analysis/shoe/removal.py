"""What taking cards of one rank out of the shoe does to each bet."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate

from sympy import Rational

from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, plural
from warodds.game.cards import RANKS, SUITS, Card, Cards
from warodds.game.rules import Rules
from warodds.game.side_bets import SideBet
from warodds.progress import track
from warodds.values import Record, ResultTuple

MAX_WORK = 25 * 10**6  # lines tried on pairs of cards, or the like; about half a minute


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
    _require_affordable(game, sum(len(_sizes(count)) for _, count in held))
    for rank, count in track(held, len(held), "Removing"):
        alike[tuple((size, *_without(game, rank, size)) for size in _sizes(count))].append(rank)
    effects = (
        Effect(frozenset(ranks), size, play, dict(edges))
        for rows, ranks in alike.items()
        for size, play, edges in rows
    )
    return Effects(effects, game)


def _sizes(count: int) -> list[int]:
    return sorted({0, count, *(2**power for power in range(count.bit_length()))})


def _require_affordable(game: Analysis, shoes: int) -> None:
    costs = (shoes * _work(game.rules, bet) for bet in game.rules.side_bets.values())
    fitting = bisect_right(list(accumulate(costs)), MAX_WORK)
    if fitting < len(game.rules.side_bets):
        advice = f"the first {fitting:,} would fit" if fitting else "use fewer lines or suits"
        raise InputError(
            f"removal from {shoes:,} shoes is past the limit on work for "
            f"{plural(len(game.rules.side_bets), 'side bet')} like these: {advice}."
        )


def _work(rules: Rules, bet: SideBet) -> int:
    """What one shoe costs the enumerator, which pairs off the kinds of card that a bet tells."""
    looks = {tuple(x.fits_card(Card(rank)) for x in bet.pays) for rank in range(len(RANKS))}
    ranks = min(len(looks) + 1, len(RANKS))  # the rank removed is one kind more
    kinds = (
        len(SUITS) * (len(RANKS) if rules.suit_order else ranks if bet.reads_suits else 0) or ranks
    )
    walks_on = bet.is_on_war or any(line.is_four_of_a_kind for line in bet.pays)
    pairs = kinds**2 * (2 * ranks if bet.is_on_war else 1)
    return pairs * (len(bet.pays) + 3) // 2 + (10_000 if walks_on else 1_500)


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
