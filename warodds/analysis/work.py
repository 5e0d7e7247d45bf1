"""What counting a bet will cost, judged from the size of the rules before any of it is done.

Work is in steps of about a microsecond. A clock would refuse different jobs on different days.
"""

from collections.abc import Collection

from warodds.engine.game import Analysis
from warodds.engine.settlement import pairs_read
from warodds.errors import InputError
from warodds.game.cards import RANKS, SUITS
from warodds.game.rules import Rules
from warodds.game.side_bets import Line

MAX_WORK = 45 * 10**6  # under a minute
_ANY_BET = 400


def counting_work(rules: Rules, bets: Collection[str]) -> int:
    """The steps that it takes to count these bets together, for one shoe."""
    sides = [rules.side_bets[bet] for bet in bets if bet in rules.side_bets]
    lines = [line for bet in sides for line in bet.pays]
    reads_suits = bool(rules.suit_order or rules.multiplier) or any(
        bet.reads_suits for bet in sides
    )
    reads_each_rank = rules.suit_order or any(line.margin for line in lines)
    ranks = len(RANKS) if reads_each_rank else _ranks_told_apart(rules, lines, reads_suits)
    # The lines are tried on each pair of cards, and then on each way for a run of ties to end.
    pairs = ranks * (ranks + 1) * (len(SUITS) ** 2 if reads_suits else 1)
    longest = max((pairs_read(rules, bet) for bet in bets), default=1)
    runs = len(RANKS) * longest * (len(SUITS) * 2 if reads_suits else 2)
    work = _ANY_BET + 25 * longest**2
    if any(bet.is_on_war for bet in sides):
        pairs *= len(RANKS) * (3 if reads_suits else 1)  # the first tie's suits then count too
        work += 2 * len(RANKS) ** 3
    if rules.multiplier:
        draws = len(rules.multiplier.by_factor)
        pairs, runs = pairs + pairs * draws // 5, runs * draws
    return work + (pairs + runs) * (len(lines) + 3) * 5 // 2


def require_countable(game: Analysis, times: int = 0) -> None:
    """Refuse side stakes that take too long to count together and apart, and so many times more."""
    bets = list(game.stakes)

    def fits(count: int) -> bool:
        return (3 + times) * counting_work(game.rules, bets[: 1 + count]) <= MAX_WORK

    if not fits(len(game.side_stakes)):
        fitting = next((count for count in range(len(bets), 0, -1) if fits(count)), 0)
        raise InputError(
            f"these side bets would take too long to count together: the first {fitting} would fit."
        )


def _ranks_told_apart(rules: Rules, lines: list[Line], by_suit: bool) -> int:
    """Ranks that the shoe holds alike, and that no line names apart, are counted as one."""
    named = {ranks for line in lines for ranks in (line.ranks, line.losing_ranks) if ranks}
    held: list[list[object]] = [[rank in ranks for ranks in named] for rank in range(len(RANKS))]
    for card, copies in rules.shoe.kinds(by_suit) if lines else ():
        held[card.rank].append(copies)
    return len(set(map(tuple, held)))
