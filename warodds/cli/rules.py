"""`warodds rules`."""

from dataclasses import replace
from typing import Annotated

import warodds
from warodds.cli.options import RulesOptions, argument
from warodds.cli.printing import Output, Reply
from warodds.engine.game import analyse
from warodds.errors import InputError
from warodds.game.loading import load_rules, presets
from warodds.game.rules import Rules
from warodds.game.varying import vary
from warodds.output.formats import FORMATS
from warodds.output.terminal import wrapped


class _OutputOrToml(Output):
    formats = FORMATS | {"toml": (".toml",)}


def rules(
    *,
    name: Annotated[str | None, argument("[NAME|FILE]", "A preset or a rules file.")] = None,
    options: RulesOptions,
    out: _OutputOrToml,
) -> Reply:
    """The presets, or one game in words or as TOML.

    With --format toml, or an --output that ends in .toml, it writes a rules file to start from.

    Example: warodds rules tie-bonus --output my-rules.toml
    """
    from warodds.output.views.rules import presets_view

    if name is not None and options.rules is not None:
        raise InputError("the rules are named twice: leave out --rules.")
    options = replace(options, rules=options.rules if name is None else name)
    loaded = options.load()
    if out.form == "toml":
        if out.only is not None:
            raise InputError("a rules file is written whole: leave out --only.")
        return out.written(_starter_file(loaded), [loaded.source], analyse(loaded).warnings)
    if options.rules is None and loaded is load_rules():
        return out.show(presets_view([load_rules(preset) for preset in presets()]))
    return out.reply(loaded)


def _starter_file(rules: Rules) -> str:
    """A preset's note is about the preset, so it becomes a comment and stays out of reports."""
    if rules.source or not rules.note or rules.note != load_rules(rules.origin).note:
        return warodds.to_toml(rules)
    comment = wrapped(f"From the preset {rules.origin}. {rules.note}", "# ", "# ")
    return f"{comment}\n{warodds.to_toml(vary(rules, {'note': None}))}"
