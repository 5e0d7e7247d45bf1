"""The `warodds` program: its commands, and how each ends."""

import re
import sys
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from warodds import __version__
from warodds.cli.options import with_groups
from warodds.cli.printing import Reply
from warodds.cli.progress_bar import progress_bar
from warodds.errors import InputError, quoted
from warodds.game.loading import presets
from warodds.output.terminal import WIDTH

BAD_INPUT = 2
GROUPS = {
    "For players and player-dealers": (
        "odds",
        "rounds",
        "bankroll",
        "shoe",
        "removal",
        "dealer",
        "seats",
    ),
    "For regulators": ("rules", "verify", "review", "report", "diff", "settle", "audit"),
    "For documentation builds and designers": ("compare", "solve", "formula", "explain"),
}
COMMANDS = tuple(
    getattr(import_module(f"warodds.cli.{name}"), name) for name in chain(*GROUPS.values())
)
SHARED_OPTIONS = {
    "The game": (
        *("--rules", "--paytable", "--decks", "--tie-pays", "--remove", "--commission"),
        *("--commission-on", "--set", "--strategy", "--stake", "--side"),
    ),
    "Output": ("--format", "--only", "--show", "--percent", "--digits", "--output", "--plot", "-h"),
}


class _AnsweredError(Exception):
    """An option such as --help is the whole answer."""


def _answering(text: Callable[[Any], str]) -> Callable[..., None]:
    def answer(context: typer.Context, parameter: typer.CallbackParam, asked: bool) -> None:
        if asked and not context.resilient_parsing:
            raise _AnsweredError(text(context))

    return answer


class _ForAnyThread:
    """A command that prints nothing itself, and that several threads can run."""

    _parsing = threading.Lock()

    def parse_args(self, context: Any, arguments: list[str]) -> Any:
        with self._parsing:  # Typer sets and deletes an environment variable meanwhile
            return super().parse_args(context, arguments)  # type: ignore[misc]

    def get_help_option(self, context: Any) -> Any:
        option = super().get_help_option(context)  # type: ignore[misc]
        option.callback = _answering(lambda asking: asking.get_help())
        return option


class _Command(_ForAnyThread, TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """The arguments as they are named, without the braces that Typer adds."""
        return ["[OPTIONS]", *(str(x.metavar) for x in self.params if isinstance(x, TyperArgument))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """What is particular to the command comes before what all commands share."""
        titles = {flag: title for title, flags in SHARED_OPTIONS.items() for flag in flags}
        sections: dict[str, list[Any]] = {x: [] for x in ("Arguments", "Options", *SHARED_OPTIONS)}
        for each in self.get_params(ctx):
            if isinstance(each, TyperArgument):
                sections["Arguments"].append((each.metavar, each.help))
            else:
                title = next((titles[flag] for flag in each.opts if flag in titles), "Options")
                sections[title].append(each.get_help_record(ctx))
        _write_sections(formatter, sections)


class _Group(_ForAnyThread, TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """The commands, by who needs them."""
        width = max(map(len, self.commands))
        sections = {
            title: [(x.ljust(width), self.commands[x].get_short_help_str(WIDTH)) for x in names]
            for title, names in GROUPS.items()
        }
        _write_sections(formatter, sections)


def _write_sections(formatter: Any, sections: dict[str, list[Any]]) -> None:
    for title, rows in sections.items():
        if any(rows):
            with formatter.section(title):
                formatter.write_dl(list(filter(None, rows)))


_version = _answering(lambda _: f"warodds {__version__}")


def _top(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_version, is_eager=True),
    ] = False,
) -> None:
    """Exact odds for the card game Casino War.

    Start with "warodds odds". Any table can be had alone (--only) and in other formats (--format).
    Exit codes: 0 success, 1 a check failed, 2 bad or unread input.
    """


@lru_cache(maxsize=32)
def _program(first_word: str = "") -> Any:
    """The program. If a command is named, the others are left out, so that it starts sooner."""
    app = typer.Typer(
        callback=_top,
        cls=_Group,
        rich_markup_mode=None,  # Rich would delete [bracketed] text, and is slow to import
        context_settings={"help_option_names": ["-h", "--help"], "terminal_width": WIDTH},
    )
    for command in [x for x in COMMANDS if x.__name__ == first_word] or COMMANDS:
        app.command(cls=_Command)(with_groups(command))
    return typer.main.get_command(app)


def run(arguments: Sequence[str] | None) -> Reply:
    """Run a command line; None is the process's own, whose wildcards Typer expands on Windows."""
    try:
        with progress_bar():
            words = sys.argv[1:] if arguments is None else arguments
            reply = _program(*words[:1]).main(arguments, "warodds", standalone_mode=False)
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
    path = error.ctx.command_path if getattr(error, "ctx", None) else "warodds"
    if negative := re.match(r"No such option.*?(-\d)", message):
        return f'a number here cannot be negative, but one starts with "{negative[1]}".'
    if extra := re.fullmatch(r"Got unexpected extra argument\S* \((.*)\)", message):
        message = f"{quoted(extra[1])} follows no option"
        if extra[1] in presets() or extra[1].lower().endswith(".toml"):
            message += ": put --rules before it"
        elif path == "warodds report":
            message += ": put --claims before each file"
    stop = "" if message.rstrip(")")[-1] in ".?" else "."
    return f'{message[0].lower()}{message[1:]}{stop} See "{path} --help".'
