"""How often a side bet favours a player who has seen every card dealt."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from sympy import Rational

from warodds.analysis.affordable import require_affordable
from warodds.analysis.compare import read_list
from warodds.analysis.shoe.removal import require_finite
from warodds.analysis.shoe.scores import Scoring, scoring
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, several
from warodds.exact import read_whole
from warodds.values import Record, Result

MAX_WORK = 6 * 10**11  # bits multiplied and added; every depth of eight decks is well within it
COUNTABLE = "one card or on two matching cards"


class Depth(Record):
    """Over all shoes with `left` random cards: how often a bet favours the player."""

    bet: str
    left: int
    probability: Rational
    gain: Rational  # per round, for a player who stakes one unit only then


class Depths(Record, Result):
    """The side bets that can be counted, and the names of the rest."""

    view = "depth"

    game: Analysis
    rows: tuple[Depth, ...]
    not_covered: tuple[str, ...]


def depth(game: GameLike, left: int | str | Iterable[int]) -> Depths:
    """The counter's chance and gain at each number of cards left, such as 52 or "26-78,104"."""
    game = game_of(game)
    require_finite(game)
    with located("cards left"):
        sizes = read_numbers(left, lambda value: read_whole(value, 2, game.shoe.size))
    require_affordable(game, "counting cards", times=2)
    covered = countable(game)
    if not covered:
        raise InputError(
            f"{game.rules.label} has no side bet that can be counted: "
            f"only a bet on {COUNTABLE} can be."
        )
    most = max(sizes, default=2)
    if work(covered.values(), most) > MAX_WORK:
        fitting = bisect_left(range(most), True, key=lambda n: work(covered.values(), n) > MAX_WORK)
        raise InputError(
            f"counting {most:,} cards left would take too long for this shoe and its bets: "
            + (f"up to {fitting - 1:,} would fit." if fitting > 2 else "use rounder odds.")
        )
    others = (name for name in game.rules.side_bets if name not in covered)
    return Depths(game, tuple(depths(covered, sizes)), tuple(others))


def read_numbers(typed: object, read: Callable[[object], int]) -> list[int]:
    """One whole number, several, or a list with ranges as text."""
    if isinstance(typed, str):
        return read_list(typed, read)
    return list(dict.fromkeys(map(read, several(typed))))


def countable(game: Analysis) -> dict[str, Scoring]:
    """The side bets whose value a count of the cards gives."""
    return {name: own for name in game.rules.side_bets if (own := scoring(game, name))}


def work(scorings: Iterable[Scoring], most: int) -> int:
    """The cost of every depth up to `most` cards. Bets that score alike are counted once."""
    return sum(each.work(most) for each in set(scorings))


def depths(bets: dict[str, Scoring], sizes: Sequence[int]) -> list[Depth]:
    """A row for each bet and each number of cards left."""
    found = {each: each.favour(sizes) for each in set(bets.values())}
    return [Depth(name, size, *found[each][size]) for name, each in bets.items() for size in sizes]


def within(bets: dict[str, Scoring], most: int, limit: int) -> dict[str, Scoring]:
    """As many of the bets as a limit on work allows, the cheapest taken first."""
    taken: list[Scoring] = []
    for each in sorted(dict.fromkeys(bets.values()), key=lambda each: each.work(most)):
        if work([*taken, each], most) <= limit:
            taken.append(each)
    return {name: each for name, each in bets.items() if each in taken}
