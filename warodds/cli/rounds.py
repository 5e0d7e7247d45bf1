"""`warodds rounds`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, argument, option
from warodds.cli.printing import OutputWithPlot, Reply

Bet = Annotated[
    str | None, option("--bet", "NAME", "main, a side bet, or dealer. Default: all your bets.")
]


def rounds(
    *,
    count: Annotated[str, argument("N", "The number of rounds.")],
    bet: Bet = None,
    at_least: Annotated[
        str | None,
        option("--at-least", "X", "The chance of this total or more (money, with --stake)."),
    ] = None,
    at_most: Annotated[
        str | None, option("--at-most", "X", "The chance of this total or less.")
    ] = None,
    streak: Annotated[
        str | None, option("--streak", "K", "The chance of K losses, wins or ties in a row.")
    ] = None,
    options: GameOptions,
    out: OutputWithPlot,
) -> Reply:
    """What you are likely to win or lose over N rounds.

    Example: warodds rounds 100 --stake 10 --streak 8
    """
    game, digits = options.analyse(), out.numbers.chance_places + 1
    return out.reply(
        warodds.rounds(
            game, count, bet=bet, digits=digits, at_least=at_least, at_most=at_most, streak=streak
        )
    )
