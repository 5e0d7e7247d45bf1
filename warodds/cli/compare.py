"""`warodds compare`."""

import re
from typing import Annotated

import warodds
from warodds.cli.options import (
    FIGURES_HELP,
    RULES_HELP,
    STRATEGY_HELP,
    TIE_PAYS_HELP,
    Changes,
    Side,
    Stake,
    argument,
    option,
    pairs,
    side_stakes,
    split,
)
from warodds.cli.printing import OutputWithPlot, Reply
from warodds.engine.strategy import BEST, STRATEGIES
from warodds.game.loading import DEFAULT_RULES, presets, read_setting


def compare(
    *,
    figures: Annotated[list[str], argument("FIGURE...", FIGURES_HELP)],
    rules: Annotated[
        list[str] | None, option("--rules", "NAME|FILE", f"{RULES_HELP} Repeatable.", presets())
    ] = None,
    decks: Annotated[
        list[str] | None, option("--decks", "LIST", "Deck counts and ranges: 1-8,inf.")
    ] = None,
    strategy: Annotated[
        list[str] | None, option("--strategy", "CHOICE", f"{STRATEGY_HELP} Repeatable.", STRATEGIES)
    ] = None,
    tie_pays: Annotated[
        list[str] | None, option("--tie-pays", "ODDS", f"{TIE_PAYS_HELP} Repeatable.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        option(
            "--vary",
            "KEY=A,B,C",
            "Try each value of a rule, the commission, the stake or the paytable. Repeatable.",
        ),
    ] = None,
    changes: Changes,
    stake: Stake = None,
    side: Side = None,
    table: Annotated[
        str | None, option("--table", "NAME", "The table type, for dealer.required_balance.")
    ] = None,
    outcome: Annotated[
        str | None, option("--outcome", "NAME", "For dealer.net: the player's outcome.")
    ] = None,
    out: OutputWithPlot,
) -> Reply:
    """Figures across decks, rules, strategies and payouts.

    With --side, combined.rtp and the like are for all the bets together.

    Example: warodds compare house_edge tie.house_edge --decks 1-8,inf
    """
    result = warodds.compare(
        *figures,
        rules=[name for each in rules or [DEFAULT_RULES] for name in _names(each)],
        decks=",".join(decks) if decks else None,
        strategies=split(strategy) or [BEST],
        tie_pays=split(tie_pays),
        changes=changes.arguments(),
        stake=stake,
        side_stakes=side_stakes(side),
        table=table,
        outcome=outcome,
        vary={key: _values(key, text) for key, text in pairs(vary, "war.tie=1,2").items()},
    )
    return out.reply(result)


def _names(text: str) -> list[str]:
    """A list of presets is divided, and a file's name is not, since it may hold a comma."""
    names = split([text])
    return names if set(names) <= set(presets()) else [text]


def _values(key: str, text: str) -> list[object]:
    """Values as --set takes them. A comma inside quotes or brackets divides nothing."""
    parts = re.findall(r"""(?:"[^"]*"|\{[^}]*\}|\[[^]]*\]|[^,])+""", text)
    return [read_setting(f"{key}={part}")[1] for part in parts]
