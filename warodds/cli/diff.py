"""`warodds diff`."""

from typing import Annotated

import warodds
from warodds.cli.options import (
    Changes,
    Decks,
    MaxRtp,
    MinRtp,
    Side,
    Stake,
    Strategy,
    TiePays,
    argument,
    side_stakes,
)
from warodds.cli.printing import Output, Reply
from warodds.engine.strategy import BEST


def diff(
    *,
    old: Annotated[str, argument("OLD", "The rules before: a preset or a rules file.")],
    new: Annotated[str | None, argument("[NEW]", "The rules after.")] = None,
    min_rtp: MinRtp = None,
    max_rtp: MaxRtp = None,
    decks: Decks = None,
    tie_pays: TiePays = None,
    changes: Changes,
    strategy: Strategy = None,
    stake: Stake = None,
    side: Side = None,
    out: Output,
) -> Reply:
    """What changed between two sets of rules, and its effect on each bet.

    It covers every paytable. A change such as --set applies to both OLD and NEW. Without NEW, it
    compares OLD before and after the change. It exits with 1 if the new rules break an RTP limit.

    Example: warodds diff standard tie-bonus
    """

    def changed(source: str) -> warodds.Rules:
        return warodds.load_rules(source, decks=decks, tie_pays=tie_pays, **changes.arguments())

    result = warodds.diff(
        old if new is None else changed(old),
        changed(old if new is None else new),
        strategy=BEST if strategy is None else strategy,
        stake=stake,
        side_stakes=side_stakes(side),
        min_rtp=min_rtp,
        max_rtp=max_rtp,
    )
    return out.reply(result)._replace(code=int(not result.passed))
