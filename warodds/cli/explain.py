"""`warodds explain`."""

import warodds
from warodds.cli.options import GameOptions
from warodds.cli.printing import Output, Reply


def explain(options: GameOptions, out: Output) -> Reply:
    """How the figures are derived, step by step.

    Example: warodds explain --remove Ax4
    """
    return out.reply(warodds.explain(options.analyse()))
