"""The `warodds` program: its commands, and how each ends."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from warodds import __version__
from warodds.cli.options import with_groups
from warodds.cli.printing import Reply
from warodds.cli.progress_bar import progress_bar
from warodds.errors import InputError
from warodds.output.terminal import WIDTH

BAD_INPUT = 2
_NAMES = (
    *("odds", "dealer", "explain", "rules"),
    *("compare", "diff", "formula", "solve"),
    *("verify", "report"),
    "settle",
    *("removal", "seats", "rounds"),
)
COMMANDS = tuple(getattr(import_module(f"warodds.cli.{name}"), name) for name in _NAMES)


class _AnsweredError(Exception):
    """An option such as --help is the whole answer."""


def _answering(text: Callable[[Any], str]) -> Callable[..., None]:
    def answer(context: typer.Context, parameter: typer.CallbackParam, asked: bool) -> None:
        if asked and not context.resilient_parsing:
            raise _AnsweredError(text(context))

    return answer


class _QuietHelp:
    def get_help_option(self, context: Any) -> Any:
        option = super().get_help_option(context)  # type: ignore[misc]
        option.callback = _answering(lambda asking: asking.get_help())
        return option


class _Command(_QuietHelp, TyperCommand): ...


class _Group(_QuietHelp, TyperGroup): ...


_version = _answering(lambda _: f"warodds {__version__}")


def _top(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_version, is_eager=True),
    ] = False,
) -> None:
    """Exact odds for the card game Casino War.

    Start with "warodds odds". Exit codes: 0 success, 1 a verification failed, 2 bad input.
    """


@cache
def _program() -> Any:
    app = typer.Typer(
        callback=_top,
        cls=_Group,
        rich_markup_mode=None,  # Rich would delete [bracketed] text, and is slow to import
        context_settings={"help_option_names": ["-h", "--help"], "terminal_width": WIDTH},
    )
    for command in COMMANDS:
        app.command(cls=_Command)(with_groups(command))
    return typer.main.get_command(app)


def run(arguments: Sequence[str] | None) -> Reply:
    """Run a command line; None is the process's own, whose wildcards Typer expands on Windows."""
    try:
        with progress_bar():
            reply = _program().main(arguments, "warodds", standalone_mode=False)
    except _AnsweredError as answer:
        return Reply(0, f"{answer}\n")
    except InputError as error:
        return Reply(BAD_INPUT, problems=error.problems)
    except typer.TyperException as error:
        return Reply(BAD_INPUT, problems=[_usage_fault(error)])
    except SystemExit as end:  # shell completion ends this way
        reply = end.code
    return reply if isinstance(reply, Reply) else Reply(reply or 0)


def _usage_fault(error: Any) -> str:
    message = " ".join(error.format_message().split())
    if negative := re.match(r"No such option.*?(-\d)", message):
        return f'a number here cannot be negative, but one starts with "{negative[1]}".'
    path = error.ctx.command_path if getattr(error, "ctx", None) else "warodds"
    stop = "" if message.rstrip(")")[-1] in ".?" else "."
    return f'{message[0].lower()}{message[1:]}{stop} See "{path} --help".'
