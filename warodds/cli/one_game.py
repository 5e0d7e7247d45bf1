"""The commands about one round of one game.

Here and in the other command modules, each command imports what only it needs, to keep
start-up short.
"""

from dataclasses import replace
from typing import Annotated

from warodds.analysis.game import analyse
from warodds.cli.options import GameOptions, RulesOptions, argument, option
from warodds.cli.printing import Output, choose_format, warn
from warodds.errors import InputError
from warodds.game.loading import load_rules, presets
from warodds.output.formats import FORMATS


def odds(options: GameOptions, out: Output) -> None:
    """Every outcome of every bet, and the headline figures.

    Example: warodds odds --rules tie-bonus --decks 8
    """
    from warodds.output.views.odds import odds_view

    game = options.analyse()
    out.show(odds_view(game, out.numbers), game.rules.source)


def dealer(
    *,
    surrender_rate: Annotated[
        str | None,
        option("--surrender-rate", "SHARE", "The share of their ties that players give up: 10%."),
    ] = None,
    table: Annotated[
        str | None, option("--table", "NAME", "Check the stake against this table type.")
    ] = None,
    options: GameOptions,
    out: Output,
) -> None:
    """The player-dealer's edge, commission and balance.

    Example: warodds dealer --rules player-dealer --stake 300 --table III
    """
    from warodds.analysis.dealer import dealer_odds
    from warodds.output.views.dealer import dealer_view
    from warodds.verify.advertised import advertised_edges

    result = dealer_odds(options.analyse(), surrender_rate=surrender_rate, table=table)
    out.show(dealer_view(result, advertised_edges(result), out.numbers), result.game.rules.source)


def explain(options: GameOptions, out: Output) -> None:
    """How the figures are derived, step by step.

    Example: warodds explain --remove Ax4
    """
    from warodds.analysis import derivation
    from warodds.output.views.explain import explain_view

    game = options.analyse()
    out.show(explain_view(game, derivation.explain(game), out.numbers), game.rules.source)


def rules(
    *,
    name: Annotated[str | None, argument("[NAME|FILE]", "A preset or a rules file.")] = None,
    options: RulesOptions,
    out: Output,
) -> None:
    """The presets, or one game in words or as TOML.

    With --format toml, or an --output that ends in .toml, it writes a rules file to start from.

    Example: warodds rules tie-bonus --output my-rules.toml
    """
    from warodds.game.writing import to_toml
    from warodds.output.views.rules import presets_view, rules_view

    if name is not None and options.rules is not None:
        raise InputError("the rules are named twice: leave out --rules.")
    options = replace(options, rules=options.rules if name is None else name)
    is_toml = choose_format(out.format, out.output, {**FORMATS, "toml": (".toml",)}) == "toml"
    loaded = options.load()
    if options.rules is None and not is_toml and loaded is load_rules():
        out.show(presets_view([load_rules(preset) for preset in presets()]))
    elif is_toml:
        out.write(to_toml(loaded), loaded.source)
        warn(analyse(loaded).warnings)
    else:
        out.show(rules_view(loaded, analyse(loaded).warnings), loaded.source)
