"""`warodds report`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import warodds
from warodds.cli.options import GameOptions, flag, option, pairs
from warodds.cli.printing import (
    Digits,
    Only,
    Output,
    Percent,
    Reply,
    Show,
    choose_format,
    read_digits,
)
from warodds.cli.verify import Standards, with_status
from warodds.errors import InputError
from warodds.game.loading import DEFAULT_RULES, presets
from warodds.output.terminal import wrapped


def report(
    *,
    context: typer.Context,
    output: Annotated[
        Path | None, option("--output", "FILE", "The report: .html, .xlsx, .md or .json.")
    ] = None,
    brief: Annotated[bool, flag("--brief", "Give the determination alone.")] = False,
    claims: Annotated[
        list[Path] | None, option("--claims", "FILE", "A file of claims to check. Repeatable.")
    ] = None,
    format: Annotated[
        str | None, option("--format", "FORMAT", "html, xlsx, markdown or json.")
    ] = None,
    field: Annotated[
        list[str] | None,
        option(
            "--field",
            "NAME=TEXT",
            'A line of the title block ("Date=1 May 2027") or a condition ("Condition 1=..."). '
            "Repeatable.",
        ),
    ] = None,
    confidence: Annotated[
        str | None, option("--confidence", "RATE", "For the volatility bands. Default: 95%.")
    ] = None,
    only: Only = None,
    show: Show = None,
    percent: Percent = False,
    digits: Digits = None,
    standards: Standards,
    options: GameOptions,
) -> Reply:
    """A math report (PAR sheet) to sign, for every paytable and approved shoe.

    It starts with a short determination, and the workings follow. If a claim or an RTP limit
    fails, the report is still written and the exit code is 1.

    Example: warodds report --rules house.toml --claims par.xlsx --output par.html
    """
    from warodds.output.formats import to_json
    from warodds.output.report.writing import REPORT_FORMATS
    from warodds.output.views.verify import summary

    if show is not None and only is None:
        raise InputError("--show chooses the columns of one table: add --only with its name.")
    alone = None if only is None else Output(format, only, digits, output, show, percent)
    form = alone.form if alone else choose_format(format, output, REPORT_FORMATS)
    if not (alone or output) and (format is None or form == "xlsx"):
        raise InputError("the report needs a file: give --output, such as --output report.html.")
    game, fields = options.analyse(), pairs(field, '"Laboratory=Acme Labs"')
    result = warodds.report(
        game, digits=read_digits(digits), confidence=confidence, fields=fields, brief=brief
    )
    result.require_feasible(is_json=form == "json" and not alone)
    is_asked = bool(claims) or standards != Standards()
    # The report is about one set of rules, so no claim may be judged under others.
    options.game.rules = options.game.rules or DEFAULT_RULES
    checked = standards.verify(claims or [], options) if is_asked or game.rules.claims else None
    result = replace(
        result,
        verification=checked,
        numbers=replace(result.numbers, chances_in_percent=percent),
        arguments=tuple(_arguments(context, game.rules.source is not None)),
    )
    if alone:
        reply = alone.reply(result)
    elif output:
        result.save(output, format and form)
        verdict = "" if checked is None else f" {summary(checked)}"
        if checked is not None and checked.unread and not checked.allow_unread:
            verdict += ' Decide the open items with "warodds review", and then add --review.'
        reply = Reply(0, wrapped(f"Wrote {output}.{verdict}") + "\n", warnings=result.warnings)
    elif form == "json":
        data = result.as_data()
        reply = Reply(0, to_json(data, result.numbers), (), result.warnings, data, result.numbers)
    else:
        reply = Reply(0, result.render(form).decode(), warnings=result.warnings)
    if checked is not None and (is_asked or checked.problems):
        return with_status(reply, checked)
    return reply


def _arguments(context: typer.Context, has_rules_file: bool) -> Iterator[str]:
    """The options that bear on the report, in one order and with no folder in any file's name."""
    for parameter in context.command.params:
        name, given = parameter.opts[0], context.params.get(str(parameter.name))
        if name in ("--output", "--format", "--only", "--show") or given in (None, False):
            continue
        for value in given if isinstance(given, list | tuple) else [given]:
            if (
                name in ("--claims", "--review")
                or (name == "--read" and "=" not in value)
                or (name == "--rules" and has_rules_file)
            ):
                value = Path(value).name
                value = f"./{value}" if value.strip().lower() in presets() else value
            yield from [name] if value is True else [name, str(value)]
