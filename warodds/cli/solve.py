"""`warodds solve`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, argument
from warodds.cli.printing import Output, Reply
from warodds.errors import InputError, quoted


def solve(
    *,
    unknown: Annotated[
        str,
        argument(
            "UNKNOWN",
            "tie-pays, commission, prize, or a key of the rules such as war.tie or surcharge.",
        ),
    ],
    goal: Annotated[str, argument("FIGURE=VALUE", "The figure and the value wanted for it.")],
    options: GameOptions,
    out: Output,
) -> Reply:
    """The payout, prize or rate that gives a figure a chosen value.

    Example: warodds solve commission dealer.edge=1.4%
    """
    figure, equals, value = goal.rpartition("=")
    if not (figure and equals and value):
        raise InputError(f"{quoted(goal)} is not a goal: write it like tie.house_edge=0.")
    return out.reply(warodds.solve(options.analyse(), unknown, figure.strip(), value))
