"""`warodds removal`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, option
from warodds.cli.printing import OutputWithPlot, Reply


def removal(
    *,
    left: Annotated[
        str | None,
        option(
            "--left",
            "LIST",
            "Show a counter's gain with this many cards left: 26,52-60.",
        ),
    ] = None,
    options: GameOptions,
    out: OutputWithPlot,
) -> Reply:
    """What removed cards do to each bet, and whether counting pays.

    Example: warodds removal --left 26,52,78 --tie-pays 11
    """
    game = options.analyse()
    return out.reply(warodds.removal(game) if left is None else warodds.depth(game, left))
