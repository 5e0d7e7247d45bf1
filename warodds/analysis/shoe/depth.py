"""How often a tie bet favours the player deep in the shoe.

With N cards left, of which n have a given rank, a tie bet's value depends only on the score:
the sum over ranks of n(n-1)/2 times what a tie of that rank returns. Each rank contributes a
polynomial in cards and score, and their product counts the shoes with each score. The
polynomials in the score are packed into integers, so that Python's own arithmetic multiplies
them.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import comb

from sympy import Rational

from warodds.analysis.compare import read_list
from warodds.analysis.shoe.removal import require_finite
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.settlement import best_line, paid_odds
from warodds.errors import InputError, located, several
from warodds.exact import common_step, read_whole
from warodds.game.cards import RANKS, Card
from warodds.game.side_bets import SideBet
from warodds.progress import track
from warodds.values import Record, Result

MAX_WORK = 4 * 10**11  # bits multiplied and added; every depth of eight decks is well within it
_MAX_BITS_HELD = 4 * 10**9


class Depth(Record):
    """Over all shoes with `left` random cards: how often a bet favours the player."""

    bet: str
    left: int
    probability: Rational
    gain: Rational  # per round, for a player who stakes one unit only then


class Depths(Record, Result):
    """The side bets that the ranks of the first two cards decide, and the names of the rest."""

    view = "depth"

    game: Analysis
    rows: tuple[Depth, ...]
    not_covered: tuple[str, ...]


def depth(game: GameLike, left: int | str | Iterable[int]) -> Depths:
    """The counter's chance and gain at each number of cards left, such as 52 or "26-78,104"."""
    game = game_of(game)
    require_finite(game)

    def read(value: object) -> int:
        return read_whole(value, 2, game.shoe.size)

    with located("cards left"):
        sizes = (
            read_list(str(left), read)
            if isinstance(left, int | str)
            else list(map(read, several(left)))
        )
    bets = game.rules.side_bets
    covered = [name for name, bet in bets.items() if _is_covered(bet)]
    if not covered:
        raise InputError(
            f"{game.rules.label} has no side bet that a tie of the first two ranks decides, "
            "so there is no depth to work out."
        )
    rows = [row for name in covered for row in _depths(game, name, sizes)]
    return Depths(game, tuple(rows), tuple(name for name in bets if name not in covered))


def _is_covered(bet: SideBet) -> bool:
    plain_ties = all(line.on == "tie" and line.in_a_row == 1 for line in bet.pays)
    return plain_ties and not bet.reads_suits and not bet.is_on_war


def _depths(game: Analysis, name: str, sizes: Sequence[int]) -> Iterable[Depth]:
    bet, counts = game.rules.side_bets[name], game.shoe.ranks
    paid = (best_line(x for x in bet.pays if x.fits_card(Card(rank))) for rank in range(len(RANKS)))
    returns = [paid_odds(bet, x.odds, game.stake_on(name)) + 1 if x else Rational(0) for x in paid]
    unit = common_step(returns)
    ranks = sorted((count, int(value / unit)) for count, value in zip(counts, returns, strict=True))
    if not _fits(ranks, max(sizes, default=2)):
        most = bisect_right(range(2, max(sizes)), False, key=lambda n: not _fits(ranks, n)) + 1
        raise InputError(
            f"{max(sizes):,} cards left is past the limit on work for this shoe and bet: "
            f"up to {most:,} would fit."
        )
    width, packed = _scores(ranks, max(sizes, default=2))
    for size in sizes:
        pairs, shoes = comb(size, 2), comb(sum(counts), size)
        first = int(pairs / unit) + 1  # the least score at which the bet favours the player
        tail = packed[size] >> (8 * width * first)
        data = tail.to_bytes((tail.bit_length() + 7) // 8, "little")
        ways = [
            int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)
        ]
        total_score = sum(score * count for score, count in enumerate(ways, first))
        gain = (unit * total_score / pairs - sum(ways)) / shoes
        yield Depth(name, size, Rational(sum(ways), shoes), gain)


def _width(ranks: Sequence[tuple[int, int]], most: int) -> int:
    """Bytes enough for any count of shoes: C(n, k) is below both 2^n and n^k."""
    size = sum(count for count, _ in ranks)
    return min(size, most * size.bit_length()) // 8 + 1


def _fits(ranks: Sequence[tuple[int, int]], most: int) -> bool:
    """Whether the product for up to `most` cards is within the limits on work and memory."""
    bits, work, held = 8 * _width(ranks, most), 0, 0
    per_card = max(weight * (min(count, most) - 1) for count, weight in ranks) // 2 + 1
    for seen, (count, _) in zip(accumulate(count for count, _ in ranks), ranks, strict=True):
        held = min(seen, most) ** 2 * per_card * bits // 2
        work += held * (min(count, most) + 1)
    return work <= MAX_WORK and held <= _MAX_BITS_HELD


def _scores(ranks: Sequence[tuple[int, int]], most: int) -> tuple[int, list[int]]:
    """For each number of cards, the shoes with each score, `width` bytes to a score."""
    width = _width(ranks, most)
    packed = [1]
    for count, weight in track(ranks, len(ranks), "Counting shoes"):
        grown = [0] * min(len(packed) + count, most + 1)
        for taken in range(min(count, most) + 1):
            ways, shift = comb(count, taken), 8 * width * weight * comb(taken, 2)
            for cards, scores in enumerate(packed[: len(grown) - taken], taken):
                grown[cards] += scores * ways << shift
        packed = grown
    return width, packed
