"""`warodds shoe`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, option
from warodds.cli.printing import OutputWithPlot, Reply


def shoe(
    *,
    cut: Annotated[
        str | None,
        option("--cut", "LIST", "Cards behind the cut card: 78 or 26,52-60. Default: a quarter."),
    ] = None,
    close_after: Annotated[
        str | None,
        option("--close-after", "N", "Also count with side bets closed after this round."),
    ] = None,
    options: GameOptions,
    out: OutputWithPlot,
) -> Reply:
    """A shoe dealt to the cut card, and what a counter gains.

    Example: warodds shoe --cut 52,78
    """
    return out.reply(warodds.shoe(options.analyse(), cut, close_after=close_after))
