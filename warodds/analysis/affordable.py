"""Refusing a game whose bets would take over a minute to count."""

from bisect import bisect_right
from itertools import accumulate

from warodds.analysis.work import MAX_WORK, counting_work
from warodds.engine.game import Analysis
from warodds.errors import InputError, plural
from warodds.game.rules import Rules


def require_countable(
    game: Analysis, job: str, shoes: int = 1, *, like: Rules | None = None, besides: int = 0
) -> None:
    """Refuse to count every bet, alone and as staked, in so many shoes, `besides` other work."""
    rules = like or game.rules
    together = shoes * counting_work(rules, game.stakes)
    if together > MAX_WORK:
        raise InputError(
            f"{job} would take over a minute with these side stakes: stake fewer side bets."
        )
    costs = (shoes * counting_work(rules, [bet]) for bet in rules.side_bets)
    fitting = bisect_right(list(accumulate(costs)), MAX_WORK - together - besides)
    if fitting < len(rules.side_bets):
        advice = f"the first {fitting:,} would fit" if fitting else "use fewer lines or suits"
        raise InputError(
            f"{job} would take over a minute for "
            f"{plural(len(rules.side_bets), 'side bet')} like these: {advice}."
        )
