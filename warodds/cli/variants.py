"""The commands that vary a game: across decks and rules, in closed form, or to reach a figure."""

from typing import Annotated

from warodds.cli.options import (
    RULES_HELP,
    STRATEGY_HELP,
    TIE_PAYS_HELP,
    Changes,
    GameOptions,
    Stake,
    argument,
    option,
)
from warodds.cli.printing import Output, OutputWithPlot
from warodds.engine.strategy import BEST, STRATEGIES
from warodds.errors import InputError, quoted
from warodds.game.loading import DEFAULT_RULES, load_rules, presets

_FIGURES = "house_edge, rtp, variance, tie.house_edge, dealer.edge and so on."


def compare(
    *,
    figures: Annotated[list[str], argument("FIGURE...", _FIGURES)],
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
    changes: Changes,
    stake: Stake = None,
    table: Annotated[str | None, option("--table", "NAME", "For dealer.required_balance.")] = None,
    outcome: Annotated[
        str | None, option("--outcome", "NAME", "For dealer.net: the player's outcome.")
    ] = None,
    out: OutputWithPlot,
) -> None:
    """Figures across decks, rules, strategies and payouts.

    Example: warodds compare house_edge tie.house_edge --decks 1-8,inf
    """
    from warodds.analysis import compare as library
    from warodds.output.views.compare import compare_view

    games = [load_rules(source) for source in rules or [DEFAULT_RULES]]
    result = library.compare(
        *figures,
        rules=games,
        decks=",".join(decks) if decks else None,
        strategies=_split(strategy) or [BEST],
        tie_pays=_split(tie_pays),
        changes=changes.arguments(),
        stake=stake,
        table=table,
        outcome=outcome,
    )
    out.show(compare_view(result, out.text.numbers), *(game.source for game in games))


def _split(values: list[str] | None) -> list[str]:
    return [part for value in values or () for part in value.split(",")]


def formula(
    *,
    figure: Annotated[str, argument("FIGURE", _FIGURES)],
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
) -> None:
    """A figure as a closed form in the number of decks, d.

    Example: warodds formula tie.house_edge --keep tie-pays
    """
    from warodds.analysis import formulas
    from warodds.output.views.algebra import formula_view

    result = formulas.formula(options.analyse(), figure, keep=_split(keep))
    out.show(formula_view(result, out.numbers), result.game.rules.source)


def solve(
    *,
    unknown: Annotated[
        str,
        argument(
            "UNKNOWN",
            "tie-pays, commission, or a key of the rules such as war.tie or tie.surrender.",
        ),
    ],
    goal: Annotated[str, argument("FIGURE=VALUE", "The figure and the value wanted for it.")],
    options: GameOptions,
    out: Output,
) -> None:
    """The payout, share or rate that gives a figure.

    Example: warodds solve commission dealer.edge=1.4%
    """
    from warodds.analysis import solve as library
    from warodds.output.views.algebra import solve_view

    figure, equals, value = goal.rpartition("=")
    if not (figure and equals and value):
        raise InputError(f"{quoted(goal)} is not a goal: write it like tie.house_edge=0.")
    result = library.solve(options.analyse(), unknown, figure.strip(), value)
    out.show(solve_view(result, unknown, out.numbers), result.game.rules.source)
