"""`warodds odds`."""

from warodds.cli.options import GameWithSideBets
from warodds.cli.printing import Output, Reply


def odds(options: GameWithSideBets, out: Output) -> Reply:
    """Each bet's edge and outcomes, and whether to surrender.

    Example: warodds odds --rules tie-bonus --decks 8
    """
    return out.reply(options.analyse())
