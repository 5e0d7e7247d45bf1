"""`warodds settle`."""

from dataclasses import replace
from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, argument, option, side_stakes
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
    multiplier: Annotated[
        str | None, option("--multiplier", "DRAW", 'The multiplier and its suit: "5 hearts".')
    ] = None,
    options: GameOptions,
    out: Output,
) -> Reply:
    """What one dealt round pays, and why.

    Example: warodds settle "9h 9s 4c Kd" --stake 10 --side tie=1
    """
    hand = warodds.settle(
        replace(options, stake=None, side=None).analyse(),
        " ".join(cards),
        choice=choice,
        multiplier=multiplier,
        stake=options.stake,
        side_stakes=side_stakes(options.side),
    )
    return out.reply(hand)
