"""`warodds verify`."""

import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warodds.cli.options import GameOptions, MaxRtp, MinRtp, argument, flag, option, side_stakes
from warodds.cli.printing import Output, Reply
from warodds.errors import InputError, visible

if TYPE_CHECKING:
    from warodds.verify.examination import Examination
    from warodds.verify.verification import Verification

Files = Annotated[
    list[Path] | None, argument("[FILE]...", "CSV, TSV, xlsx, PDF, Word, HTML, Markdown or TOML.")
]
_OF_THE_OUTPUT = ("--output", "--format", "--only", "--show", "--percent", "--digits")


@dataclass
class Standards:
    """How claims are read and judged."""

    claim: Annotated[
        list[str] | None,
        option("--claim", "FIGURE=VALUE", "A claim to check: house_edge=2.88%. Repeatable."),
    ] = None
    bet: Annotated[str | None, option("--bet", "NAME", "The bet that the claims are about.")] = None
    review: Annotated[
        Path | None, option("--review", "FILE", "A reviewer's decisions, from warodds review.")
    ] = None
    strict: Annotated[
        bool, flag("--strict", "Also fail an RTP with no base, and a wager with no claim.")
    ] = False
    allow_truncated: Annotated[
        bool, flag("--allow-truncated", "Accept figures that are cut off and not rounded.")
    ] = False
    min_rtp: MinRtp = None
    max_rtp: MaxRtp = None
    read: Annotated[
        list[str] | None,
        option(
            "--read",
            "TEXT=MEANING",
            'What a word means: "Home=main", "Hold=ignore", or a TOML file of these. Repeatable.',
        ),
    ] = None
    allow_unread: Annotated[
        bool, flag("--allow-unread", "Accept the open items without a review. They are counted.")
    ] = False
    show_reading: Annotated[bool, flag("--show-reading", "Show how each text was taken.")] = False

    def examine(self, files: list[Path], options: GameOptions) -> "Examination":
        """The files and the claims given here, read and judged."""
        from warodds.verify.examination import Examination
        from warodds.verify.request import Request

        own = {name: value for name, value in vars(self).items() if name != "claim"}
        return Examination(
            Request(
                files,
                self.claim or (),
                options.game.rules,
                options.game.decks,
                options.strategy,
                options.stake,
                side_stakes(options.side),
                changes={"tie_pays": options.game.tie_pays, **options.game.changes.arguments()},
                **own,
            )
        )

    def verify(self, files: list[Path], options: GameOptions) -> "Verification":
        """The verdicts, even if something is open."""
        return with_content(self.examine(files, options).result)


def with_content(result: "Verification") -> "Verification":
    """The result, unless it has nothing to show but faults."""
    if result.faults and not (result.verdicts or result.unread):
        raise InputError(*result.faults)
    return result


def with_status(reply: Reply, result: "Verification") -> Reply:
    """The reply with its exit code. Open items are in the output, so only faults are errors."""
    return reply.with_verdict(result.passed, result.problems)._replace(problems=result.faults)


def command_line(
    name: str, context: typer.Context, *more: str, without: Collection[str] = ()
) -> str:
    """Another command with the files and options of this one."""
    words = ["warodds", name, *_arguments(context, {*_OF_THE_OUTPUT, *without}), *more]
    return visible(shlex.join(words))


def _arguments(context: typer.Context, left_out: Collection[str]) -> Iterator[str]:
    for parameter in context.command.params:
        name, given = parameter.opts[0], context.params.get(str(parameter.name))
        if name not in left_out and given not in (None, False):
            for value in given if isinstance(given, list | tuple) else [given]:
                yield from [name] if name.startswith("-") else []
                yield from [] if value is True else [str(value)]


def verify(
    *,
    context: typer.Context,
    files: Files = None,
    standards: Standards,
    options: GameOptions,
    out: Output,
) -> Reply:
    """Whether claimed figures are right, and if not, why.

    Give the files as they were submitted. With no file and no --claim, it checks the claims in the
    rules. PASS (exit 0): all was understood and holds. FAIL (1): something is wrong. INCOMPLETE
    (2): some text was not understood, and a person must review it.

    Example: warodds verify par.xlsx --rules house.toml
    """
    from warodds.verify.examination import without_collecting

    with without_collecting():
        result = standards.verify(files or [], options)
        reply = out.reply(result)
    if (
        result.unread
        and not result.allow_unread
        and out.form == "text"
        and not (out.only or out.output)
    ):
        line = command_line("review", context, "--output", "review.html")
        reply = reply._replace(output=f"{reply.output}\nTo review them, run:\n\n  {line}\n")
    return with_status(reply, result)
