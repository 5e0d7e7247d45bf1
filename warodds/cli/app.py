"""The `warodds` program: its commands, and how each ends."""

import io
import re
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from typing import Annotated, Any

import typer

from warodds import __version__
from warodds.cli import at_scale, one_game, regulator, variants
from warodds.cli.options import with_groups
from warodds.cli.progress_bar import progress_bar
from warodds.errors import InputError, visible
from warodds.output.terminal import WIDTH

BAD_INPUT = 2
COMMANDS = (
    *(one_game.odds, one_game.dealer, one_game.explain, one_game.rules),
    *(variants.compare, variants.formula, variants.solve),
    *(regulator.verify, regulator.report),
    *(at_scale.removal, at_scale.seats, at_scale.rounds),
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"warodds {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Exact odds for the card game Casino War.

    Start with "warodds odds". Exit codes: 0 success, 1 a verification failed, 2 bad input.
    """


@cache
def _program() -> Any:
    app = typer.Typer(
        callback=_top,
        rich_markup_mode=None,  # Rich would delete [bracketed] text, and is slow to import
        context_settings={"help_option_names": ["-h", "--help"], "terminal_width": WIDTH},
    )
    for command in COMMANDS:
        app.command()(with_groups(command))
    return typer.main.get_command(app)


def run(arguments: Sequence[str]) -> tuple[int, str, list[str]]:
    """Run a command line; return its exit code, its output and the faults in its input.

    The output is held back until the end, so that bad input prints nothing and a closed pipe
    cannot change a verdict's exit code.
    """
    output = io.StringIO()
    try:
        with progress_bar(), redirect_stdout(output):
            code = _program().main(list(arguments) or ["--help"], "warodds", standalone_mode=False)
    except InputError as error:
        return BAD_INPUT, "", [visible(problem) for problem in error.problems]
    except typer.TyperException as error:
        return BAD_INPUT, "", [visible(_usage_fault(error))]
    except SystemExit as end:  # shell completion ends this way
        code = end.code
    return code or 0, output.getvalue(), []


def _usage_fault(error: Any) -> str:
    message = " ".join(error.format_message().split())
    if negative := re.match(r"No such option.*?(-\d)", message):
        return f'a number here cannot be negative, but one starts with "{negative[1]}".'
    path = error.ctx.command_path if getattr(error, "ctx", None) else "warodds"
    stop = "" if message.rstrip(")")[-1] in ".?" else "."
    return f'{message[0].lower()}{message[1:]}{stop} See "{path} --help".'
