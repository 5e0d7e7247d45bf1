"""Refusing a game whose bets would take over a minute to count."""

from bisect import bisect_right
from itertools import accumulate

from warodds.analysis.work import MAX_WORK, counting_work, require_countable
from warodds.engine.game import Analysis
from warodds.errors import InputError, plural


def require_affordable(game: Analysis, job: str, times: int, besides: int = 0) -> None:
    """Refuse to count every bet so many times, alone and as staked, `besides` other work."""
    require_countable(game, times)
    rules = game.rules
    spent = besides + times * counting_work(rules, game.stakes)
    costs = (times * counting_work(rules, [bet]) for bet in rules.side_bets)
    fitting = bisect_right(list(accumulate(costs)), MAX_WORK - spent)
    if fitting < len(rules.side_bets):
        advice = f"the first {fitting:,} would fit" if fitting else "use fewer lines or suits"
        raise InputError(
            f"{job} would take too long for "
            f"{plural(len(rules.side_bets), 'side bet')} like these: {advice}."
        )
