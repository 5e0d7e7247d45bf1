"""`warodds verify`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, argument, flag, option
from warodds.cli.printing import Output, Reply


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

    def verify(self, files: list[Path], options: GameOptions) -> "warodds.Verification":
        """The verdicts on the files and on the claims given here."""
        standards = {key: value for key, value in vars(self).items() if key != "claim"}
        return warodds.verify_claims(
            *files, claims=self.claim or (), **standards, **options.for_claims()
        )


def verify(
    *,
    files: Annotated[
        list[Path] | None, argument("[FILE]...", "Claims as CSV, TSV, xlsx or TOML.")
    ] = None,
    standards: Standards,
    options: GameOptions,
    out: Output,
) -> Reply:
    """Whether claimed figures are right, and if not, why.

    A file is a list (columns "figure" and "claimed"), a table of figures by "decks", or an
    outcome table ("outcome", "pays", "probability"...). With no file and no --claim, the claims
    in the rules are checked. Exits with 1 if any claim fails.

    Example: warodds verify par.xlsx --rules house.toml
    """
    result = standards.verify(files or [], options)
    return out.reply(result)._replace(code=int(not result.passed))
