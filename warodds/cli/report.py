"""`warodds report`."""

from pathlib import Path
from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, option
from warodds.cli.printing import Digits, Reply, choose_format, read_digits
from warodds.cli.verify import Standards
from warodds.errors import InputError, visible
from warodds.game.loading import DEFAULT_RULES


def report(
    *,
    output: Annotated[
        Path | None, option("--output", "FILE", "The report: .html, .xlsx, .md or .json.")
    ] = None,
    claims: Annotated[
        list[Path] | None, option("--claims", "FILE", "Claims to verify in it. Repeatable.")
    ] = None,
    format: Annotated[
        str | None, option("--format", "FORMAT", "html, xlsx, markdown or json.")
    ] = None,
    digits: Digits = None,
    standards: Standards,
    options: GameOptions,
) -> Reply:
    """The full math report (PAR sheet).

    If claims are given and any fails, the report is still written and the exit code is 1.

    Example: warodds report --rules house.toml --claims par.xlsx --output par.html
    """
    from warodds.output.report.writing import REPORT_FORMATS
    from warodds.output.views.verify import summary

    form = choose_format(format, output, REPORT_FORMATS)
    if output is None and (format is None or form == "xlsx"):
        raise InputError("the report needs a file: give --output, such as --output report.html.")
    game = options.analyse()
    is_asked = bool(claims) or standards != Standards()
    # The report is about one set of rules, so no claim may be judged under others.
    options.game.rules = options.game.rules or DEFAULT_RULES
    checked = standards.verify(claims or [], options) if is_asked or game.rules.claims else None
    result = warodds.report(game, checked, digits=read_digits(digits))
    code = int(is_asked and not checked)
    if output is None:
        return Reply(code, result.render(form).decode(), warnings=game.warnings)
    result.save(output, format and form)
    verdict = "" if checked is None else f" {summary(checked)}"
    return Reply(code, f"{visible(f'Wrote {output}.')}{verdict}\n", warnings=game.warnings)
