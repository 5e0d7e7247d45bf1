"""`warodds report`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import warodds
from warodds.cli.options import GameOptions, option, pairs
from warodds.cli.printing import Digits, Only, Output, Reply, choose_format, read_digits
from warodds.cli.verify import Standards
from warodds.errors import InputError, visible
from warodds.game.loading import DEFAULT_RULES, presets


def report(
    *,
    context: typer.Context,
    output: Annotated[
        Path | None, option("--output", "FILE", "The report: .html, .xlsx, .md or .json.")
    ] = None,
    claims: Annotated[
        list[Path] | None, option("--claims", "FILE", "Claims to verify in it. Repeatable.")
    ] = None,
    format: Annotated[
        str | None, option("--format", "FORMAT", "html, xlsx, markdown or json.")
    ] = None,
    field: Annotated[
        list[str] | None,
        option("--field", "NAME=TEXT", 'A line of the title block: "Date=1 May 2027". Repeatable.'),
    ] = None,
    confidence: Annotated[
        str | None, option("--confidence", "RATE", "Of the volatility bands. Default: 95%.")
    ] = None,
    only: Only = None,
    digits: Digits = None,
    standards: Standards,
    options: GameOptions,
) -> Reply:
    """The full math report (PAR sheet), for every paytable.

    If claims are given and any fails, the report is still written and the exit code is 1.

    Example: warodds report --rules house.toml --claims par.xlsx --output par.html
    """
    from warodds.output.report.writing import REPORT_FORMATS
    from warodds.output.views.verify import summary

    alone = None if only is None else Output(format, only, digits, output)
    form = alone.form if alone else choose_format(format, output, REPORT_FORMATS)
    if not (alone or output) and (format is None or form == "xlsx"):
        raise InputError("the report needs a file: give --output, such as --output report.html.")
    game = options.analyse()
    is_asked = bool(claims) or standards != Standards()
    # The report is about one set of rules, so no claim may be judged under others.
    options.game.rules = options.game.rules or DEFAULT_RULES
    checked = standards.verify(claims or [], options) if is_asked or game.rules.claims else None
    fields = pairs(field, '"Laboratory=Acme Labs"')
    result = warodds.report(
        game, checked, digits=read_digits(digits), confidence=confidence, fields=fields
    )
    result = replace(result, arguments=tuple(_arguments(context, game.rules.source is not None)))
    if alone:
        reply = alone.reply(result)
    elif output is None:
        reply = Reply(0, result.render(form).decode(), warnings=result.warnings)
    else:
        result.save(output, format and form)
        verdict = "" if checked is None else f" {summary(checked)}"
        reply = Reply(0, f"{visible(f'Wrote {output}.')}{verdict}\n", warnings=result.warnings)
    if checked is not None and (is_asked or checked.problems):
        return reply.with_verdict(checked.passed, checked.problems)
    return reply


def _arguments(context: typer.Context, has_rules_file: bool) -> Iterator[str]:
    """The options that bear on the report, in one order and with no folder in any file's name."""
    for parameter in context.command.params:
        flag, given = parameter.opts[0], context.params.get(str(parameter.name))
        if flag in ("--output", "--format") or given in (None, False):
            continue
        for value in given if isinstance(given, list | tuple) else [given]:
            if (
                flag == "--claims"
                or (flag == "--read" and "=" not in value)
                or (flag == "--rules" and has_rules_file)
            ):
                value = Path(value).name
                value = f"./{value}" if value.strip().lower() in presets() else value
            yield from [flag] if value is True else [flag, str(value)]
