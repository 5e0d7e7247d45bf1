"""`warodds odds`."""

from warodds.cli.options import GameWithSideBets
from warodds.cli.printing import Output, Reply


def odds(options: GameWithSideBets, out: Output) -> Reply:
    """Every outcome of every bet, and the headline figures.

    Example: warodds odds --rules tie-bonus --decks 8
    """
    return out.reply(options.analyse())
