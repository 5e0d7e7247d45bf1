"""The regulator's commands."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warodds.cli.options import GameOptions, argument, flag, option
from warodds.cli.printing import Digits, Output, choose_format, read_digits, warn
from warodds.errors import InputError, visible
from warodds.game.loading import DEFAULT_RULES

if TYPE_CHECKING:
    from warodds.verify.verification import Verification


@dataclass
class Standards:
    """How claims are judged."""

    claim: Annotated[
        list[str] | None,
        option("--claim", "FIGURE=VALUE", "A claim to check: house_edge=2.88%. Repeatable."),
    ] = None
    bet: Annotated[str | None, option("--bet", "NAME", "The bet that the claims are about.")] = None
    strict: Annotated[
        bool, flag("--strict", "Also fail an RTP with no base, and a wager with no claim.")
    ] = False
    allow_truncated: Annotated[
        bool, flag("--allow-truncated", "Accept figures that are cut off, not rounded.")
    ] = False
    min_rtp: Annotated[
        str | None, option("--min-rtp", "RATE", "A floor for every bet, on both bases.")
    ] = None
    max_rtp: Annotated[
        str | None, option("--max-rtp", "RATE", "A ceiling for every bet, on both bases.")
    ] = None

    def verify(self, files: list[Path], options: GameOptions) -> "Verification":
        """The verdicts on the files and on the claims given here."""
        from warodds.verify.verification import verify_claims

        standards = {key: value for key, value in vars(self).items() if key != "claim"}
        return verify_claims(*files, claims=self.claim or (), **standards, **options.for_claims())


def verify(
    *,
    files: Annotated[
        list[Path] | None, argument("[FILE]...", "Claims as CSV, TSV, xlsx or TOML.")
    ] = None,
    standards: Standards,
    options: GameOptions,
    out: Output,
) -> None:
    """Whether claimed figures are right, and if not, why.

    A file is a list (columns "figure" and "claimed"), a table of figures by "decks", or an
    outcome table ("outcome", "pays", "probability"...). With no file and no --claim, the claims
    in the rules are checked. Exits with 1 if any claim fails.

    Example: warodds verify par.xlsx --rules house.toml
    """
    from warodds.output.views.verify import verify_view

    result = standards.verify(files or [], options)
    out.show(verify_view(result, out.numbers), *result.sources)
    if not result.passed:
        raise typer.Exit(1)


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
) -> None:
    """The full math report (PAR sheet).

    If claims are given and any fails, the report is still written and the exit code is 1.

    Example: warodds report --rules house.toml --claims par.xlsx --output par.html
    """
    from warodds.output.report import writing
    from warodds.output.views.verify import summary

    form = choose_format(format, output, writing.REPORT_FORMATS)
    if output is None and (format is None or form == "xlsx"):
        raise InputError("the report needs a file: give --output, such as --output report.html.")
    game = options.analyse()
    is_asked = bool(claims) or standards != Standards()
    # The report is about one set of rules, so no claim may be judged under others.
    options.game.rules = options.game.rules or DEFAULT_RULES
    checked = standards.verify(claims or [], options) if is_asked or game.rules.claims else None
    result = writing.report(game, checked, digits=read_digits(digits))
    if output is None:
        sys.stdout.write(result.render(form).decode())
    else:
        result.save(output, format and form)
        print(visible(f"Wrote {output}."), *([summary(checked)] if checked is not None else []))
    warn(game.warnings)
    if is_asked and checked is not None and not checked.passed:
        raise typer.Exit(1)
