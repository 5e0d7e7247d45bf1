"""`warodds diff`."""

from typing import Annotated

import warodds
from warodds.cli.options import Stake, Strategy, argument
from warodds.cli.printing import Output, Reply
from warodds.engine.strategy import BEST


def diff(
    *,
    old: Annotated[str, argument("OLD", "A preset or a rules file.")],
    new: Annotated[str, argument("NEW", "Another.")],
    strategy: Strategy = None,
    stake: Stake = None,
    out: Output,
) -> Reply:
    """What changed between two sets of rules, and its effect on each bet.

    Example: warodds diff standard tie-bonus
    """
    play = BEST if strategy is None else strategy
    return out.reply(warodds.diff(old, new, strategy=play, stake=stake))
