"""`warodds bankroll`."""

from typing import Annotated

import warodds
from warodds.cli.options import GameWithSideBets, argument, option
from warodds.cli.printing import OutputWithPlot, Reply
from warodds.cli.rounds import Bet


def bankroll(
    *,
    balance: Annotated[
        str | None, argument("[BALANCE]", "What you start with: in bets, or money with --stake.")
    ] = None,
    bet: Bet = None,
    rounds: Annotated[
        str | None, option("--rounds", "N", "The chance of ruin within so many rounds.")
    ] = None,
    goal: Annotated[
        str | None, option("--goal", "BALANCE", "The chance of reaching this balance first.")
    ] = None,
    risk: Annotated[
        str | None,
        option("--risk", "SHARE", "The balance that holds ruin to this, and the Kelly stake: 5%."),
    ] = None,
    options: GameWithSideBets,
    out: OutputWithPlot,
) -> Reply:
    """Whether a balance lasts, or reaches a goal.

    Example: warodds bankroll 200 --stake 10 --rounds 130
    """
    game, digits = options.analyse(), out.numbers.places(6) + 2
    return out.reply(
        warodds.bankroll(game, balance, bet=bet, rounds=rounds, goal=goal, risk=risk, digits=digits)
    )
