"""`warodds formula`."""

from typing import Annotated

import warodds
from warodds.cli.options import FIGURES_HELP, GameOptions, argument, option, split
from warodds.cli.printing import Output, Reply


def formula(
    *,
    figure: Annotated[str, argument("FIGURE", FIGURES_HELP)],
    keep: Annotated[
        list[str] | None,
        option(
            "--keep",
            "NAME",
            "Leave tie-pays or commission as a symbol.",
            ("tie-pays", "commission"),
        ),
    ] = None,
    options: GameOptions,
    out: Output,
) -> Reply:
    """A figure as a formula in the number of decks, d.

    If the best play on a tie depends on d, the formula is for the best play with --decks.

    Example: warodds formula tie.house_edge --keep tie-pays
    """
    return out.reply(warodds.formula(options.analyse(), figure, keep=split(keep)))
