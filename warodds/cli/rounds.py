"""`warodds rounds`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameWithSideBets, argument, option
from warodds.cli.printing import OutputWithPlot, Reply

Bet = Annotated[
    str | None, option("--bet", "NAME", "main, a side bet, or dealer. Default: all that is staked.")
]


def rounds(
    *,
    count: Annotated[str, argument("N", "Rounds, with a shuffle before each.")],
    bet: Bet = None,
    at_least: Annotated[
        str | None,
        option("--at-least", "X", "The chance of this total or more; in money with --stake."),
    ] = None,
    at_most: Annotated[
        str | None, option("--at-most", "X", "The chance of this total or less.")
    ] = None,
    options: GameWithSideBets,
    out: OutputWithPlot,
) -> Reply:
    """The chance of being ahead after N rounds, and the likely totals.

    Example: warodds rounds 1000 --at-least 50
    """
    game, digits = options.analyse(), out.numbers.places(6) + 1
    return out.reply(
        warodds.rounds(game, count, bet=bet, digits=digits, at_least=at_least, at_most=at_most)
    )
