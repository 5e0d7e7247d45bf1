"""`warodds seats`."""

from dataclasses import replace
from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, argument, option, split
from warodds.cli.printing import OutputWithPlot, Reply
from warodds.errors import InputError


def seats(
    *,
    count: Annotated[str | None, argument("[N]", "The number of seats at the table.")] = None,
    stakes: Annotated[
        list[str] | None,
        option("--stakes", "A,B,C", "The main bet of each seat, in place of N and --stake."),
    ] = None,
    options: GameOptions,
    out: OutputWithPlot,
) -> Reply:
    """A whole table against one dealer.

    Every seat places the side bets that --side gives.

    Example: warodds seats 7 --stake 25 --side tie=5
    """
    if amounts := split(stakes):
        if options.stake is not None:
            raise InputError("give --stake for equal bets or --stakes for a list, but not both.")
        options = replace(options, stake=amounts[0])
    return out.reply(warodds.seats(options.analyse(), count, stakes=amounts))
