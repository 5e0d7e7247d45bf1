"""`warodds dealer`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, option
from warodds.cli.printing import Output, Reply


def dealer(
    *,
    surrender_rate: Annotated[
        str | None,
        option("--surrender-rate", "SHARE", "The share of their ties that players give up: 10%."),
    ] = None,
    table: Annotated[
        str | None, option("--table", "NAME", "Check the stake against this table type.")
    ] = None,
    seats: Annotated[
        str | None, option("--seats", "N", "The number of seats that play. Default: 1.")
    ] = None,
    options: GameOptions,
    out: Output,
) -> Reply:
    """The player-dealer's edge, commission and balance.

    Example: warodds dealer --rules player-dealer --stake 300 --table III
    """
    game = options.analyse()
    count = 1 if seats is None else seats
    return out.reply(
        warodds.dealer_odds(game, surrender_rate=surrender_rate, table=table, seats=count)
    )
