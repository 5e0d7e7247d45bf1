"""`warodds seats`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, argument
from warodds.cli.printing import OutputWithPlot, Reply


def seats(
    count: Annotated[str, argument("N", "Seats at the table.")],
    options: GameOptions,
    out: OutputWithPlot,
) -> Reply:
    """A whole table against one dealer.

    Example: warodds seats 7 --stake 25
    """
    return out.reply(warodds.seats(options.analyse(), count))
