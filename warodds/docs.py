"""A warodds command line in, Markdown out, for documentation builds.

Nothing here depends on the terminal or the locale.
"""

import csv
import json
import re
import shlex
import sys

from warodds.cli.app import run

__all__ = ["CommandError", "console", "figure", "markdown"]


class CommandError(RuntimeError):
    """A command ended with another exit code than the one expected."""


def markdown(command: str, *, exit_code: int = 0, heading_level: int = 2) -> str:
    """The command's result as Markdown, with its sections at `heading_level`."""
    text = _output(command, exit_code, "--format", "markdown")
    # A "#" in a user's text is escaped, so only headings start with one.
    return re.sub(r"^##(?=#* )", "#" * heading_level, text, flags=re.M)


def console(command: str, *, exit_code: int = 0, lines: int | None = None) -> str:
    """A code block with the command and what it prints, cut to its first `lines` if given."""
    printed = _output(command, exit_code).splitlines()[:lines]
    body = "\n".join([f"$ warodds {command.strip().removeprefix('warodds').strip()}", *printed])
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", body))])
    return f"{fence}console\n{body}\n{fence}\n"


def figure(command: str, *, exact: bool = False) -> str:
    """One figure for a sentence, from a `compare` command line that gives just one.

    It is written as in a table ("2.8771%"), or as its fraction if `exact`.
    """
    games = json.loads(_output(command, 0, "--format", "json")).get("games", ())
    values = [value for game in games for value in game.get("figures", {}).values()]
    if len(values) != 1:
        raise CommandError(f'"{command}" must be a compare command that gives one figure.')
    if not exact:
        _, (_, _, shown, _) = csv.reader(_output(command, 0, "--format", "csv").splitlines())
        return shown
    if values[0] is None or values[0]["exact"] is None:
        raise CommandError(f'"{command}" has no exact fraction.')
    return str(values[0]["exact"])


def _output(command: str, expected: int, *options: str) -> str:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # for Windows paths
    words = list(lexer)
    reply = run([*words[words[:1] == ["warodds"] :], *options])
    if reply.code != expected:
        cause = reply.errors or reply.output
        raise CommandError(f'"{command}" ended with {reply.code}, not {expected}.\n{cause}')
    print(reply.cautions, end="", file=sys.stderr)
    return reply.output + reply.errors
