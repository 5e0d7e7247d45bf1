"""`warodds verify`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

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
        bool,
        flag(
            "--strict",
            "Also fail an RTP with no base, a wager with no claim, and unchecked prose "
            "about the game.",
        ),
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

    read: Annotated[
        list[str] | None,
        option(
            "--read",
            "TEXT=MEANING",
            'What a word of the files means: "Home=main", "Hold=ignore", or a TOML file of '
            "such pairs. Repeatable.",
        ),
    ] = None
    allow_unread: Annotated[
        bool, flag("--allow-unread", "Accept whatever cannot be read. It is still counted.")
    ] = False
    show_reading: Annotated[bool, flag("--show-reading", "Show how each cell was taken.")] = False

    def verify(self, files: list[Path], options: GameOptions) -> "warodds.Verification":
        """The verdicts on the files and on the claims given here, even if some is unread."""
        standards: dict[str, Any] = vars(self) | {
            "claims": self.claim or (),
            "read": self.read or (),
        }
        del standards["claim"]
        try:
            return warodds.verify_claims(*files, **standards, **options.for_claims())
        except warodds.IncompleteError as error:
            if error.verification.verdicts or error.verification.unread:
                return error.verification
            raise


def verify(
    *,
    files: Annotated[
        list[Path] | None,
        argument("[FILE]...", "CSV, TSV, xlsx, PDF, Word, HTML, Markdown or TOML."),
    ] = None,
    standards: Standards,
    options: GameOptions,
    out: Output,
) -> Reply:
    """Whether claimed figures are right, and if not, why.

    Give tables or sentences as they were submitted. With no file and no --claim, the claims in
    the rules are checked. PASS (exit 0): all was understood and holds. FAIL (1): something is
    wrong. INCOMPLETE (2): something that may bear on the game was not read.

    Example: warodds verify par.xlsx --rules house.toml
    """
    result = standards.verify(files or [], options)
    return out.reply(result).with_verdict(result.passed, result.problems)
