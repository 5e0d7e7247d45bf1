"""`warodds diff`."""

from typing import Annotated

import warodds
from warodds.cli.options import Decks, Stake, Strategy, argument
from warodds.cli.printing import Output, Reply
from warodds.engine.strategy import BEST


def diff(
    *,
    old: Annotated[str, argument("OLD", "A preset or a rules file.")],
    new: Annotated[str, argument("NEW", "Another.")],
    decks: Decks = None,
    strategy: Strategy = None,
    stake: Stake = None,
    out: Output,
) -> Reply:
    """What changed between two sets of rules, and its effect on each bet.

    It covers every paytable. The options apply to both sides.

    Example: warodds diff standard tie-bonus
    """
    play = BEST if strategy is None else strategy
    sides = (warodds.load_rules(each, decks=decks) for each in (old, new))
    return out.reply(warodds.diff(*sides, strategy=play, stake=stake))
