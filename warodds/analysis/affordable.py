"""Refusing a game whose bets would take over a minute to count."""

from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate

from warodds.analysis.work import MAX_WORK, counting_work, require_countable
from warodds.engine.game import Analysis
from warodds.engine.settlement import conditions
from warodds.errors import InputError, plural
from warodds.game.rules import Rules
from warodds.game.varying import with_paytables

_ANY_WAGER = 2_000  # measured, in the steps of `counting_work`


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


def require_checkable(game: Analysis) -> None:
    """Refuse to look for a bet that favours the player in too many shoes and paytables."""
    rules, paytables = game.rules, [game.rules]
    for name in rules.paytables:
        with suppress(InputError):  # it is then named as not checked
            paytables.append(with_paytables(rules, [name]))
    if _checking_work(game, paytables) * max(len(rules.approved_decks), 1) <= MAX_WORK:
        return
    advice = "one paytable with one number of decks would fit"
    if (alone := _checking_work(game, [rules])) > MAX_WORK:
        advice = f"about {len(rules.side_bets) * MAX_WORK // alone} side bets like these would fit"
    raise InputError(f"the odds of every bet would take too long: {advice}.")


def _checking_work(game: Analysis, paytables: list[Rules]) -> int:
    """For one shoe. Other odds on the same cards are settled again, but need no new count."""
    settling, counting = 0, {}
    for rules in paytables:
        for bets in ([*game.stakes], *([bet] for bet in rules.side_bets)):
            work = counting_work(rules, bets)
            settling += _ANY_WAGER + work // 20
            counting[conditions(rules, bets), rules.shoe] = work // 4
    return settling + sum(counting.values())
