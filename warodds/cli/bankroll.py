"""`warodds bankroll`."""

from typing import Annotated

import warodds
from warodds.analysis.session.bankroll.systems import SYSTEMS
from warodds.cli.options import GameOptions, argument, option
from warodds.cli.printing import OutputWithPlot, Reply
from warodds.cli.rounds import Bet


def bankroll(
    *,
    balance: Annotated[
        str | None, argument("[BALANCE]", "What you start with: in bets, or money with --stake.")
    ] = None,
    bet: Bet = None,
    rounds: Annotated[
        str | None, option("--rounds", "N", "The chance of running out of money within N rounds.")
    ] = None,
    goal: Annotated[
        str | None, option("--goal", "BALANCE", "The chance of reaching this balance first.")
    ] = None,
    risk: Annotated[
        str | None,
        option("--risk", "SHARE", "The balance needed for this chance of ruin, such as 5%."),
    ] = None,
    system: Annotated[
        str | None,
        option("--system", "NAME", "martingale, paroli or dalembert. Needs --rounds.", SYSTEMS),
    ] = None,
    options: GameOptions,
    out: OutputWithPlot,
) -> Reply:
    """Whether your money will last, or reach a goal.

    Example: warodds bankroll 200 --stake 10 --rounds 130
    """
    game, digits = options.analyse(), out.numbers.chance_places + 2
    return out.reply(
        warodds.bankroll(
            game,
            balance,
            bet=bet,
            rounds=rounds,
            goal=goal,
            risk=risk,
            system=system,
            digits=digits,
        )
    )
