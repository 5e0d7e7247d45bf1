"""`warodds settle`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameWithSideBets, argument, option
from warodds.cli.printing import Output, Reply
from warodds.engine.strategy import SURRENDER, WAR


def settle(
    *,
    cards: Annotated[
        list[str], argument("CARDS", "In pairs, the player's card first, without burns.")
    ],
    choice: Annotated[
        str | None,
        option("--choice", "CHOICE", "What was done on a tie: surrender or war.", [SURRENDER, WAR]),
    ] = None,
    options: GameWithSideBets,
    out: Output,
) -> Reply:
    """What one dealt round pays, and why.

    Example: warodds settle "9h 9s 4c Kd" --stake 10 --side tie=1
    """
    return out.reply(warodds.settle(options.analyse(), " ".join(cards), choice=choice))
