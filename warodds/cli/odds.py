"""`warodds odds`."""

from warodds.cli.options import GameOptions
from warodds.cli.printing import Output, Reply


def odds(options: GameOptions, out: Output) -> Reply:
    """Each bet's edge and outcomes, and whether to surrender.

    Example: warodds odds --rules tie-bonus --decks 8
    """
    return out.reply(options.analyse())
