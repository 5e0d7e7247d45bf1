"""A warodds command line in, Markdown out, for documentation builds.

Nothing here depends on the terminal or the locale.
"""

import base64
import re
import shlex
import sys
from typing import Any

from warodds.cli.app import run
from warodds.cli.printing import Reply
from warodds.errors import InputError
from warodds.output.cells import published
from warodds.output.charts import draw
from warodds.output.document import Document
from warodds.output.formats import markdown_text
from warodds.output.lookup import look_up

__all__ = ["CommandError", "chart", "console", "figure", "markdown"]


class CommandError(RuntimeError):
    """A command ended with another exit code than the one expected, or lacks what was asked."""


def markdown(command: str, *, exit_code: int = 0, heading_level: int = 2) -> str:
    """The command's result as Markdown, with its sections at `heading_level`."""
    reply = _checked(command, exit_code, "--format", "markdown")
    # A "#" in a user's text is escaped, so only headings start with one.
    return re.sub(r"^##(?=#* )", "#" * heading_level, reply.output + reply.errors, flags=re.M)


def console(command: str, *, exit_code: int = 0, lines: int | None = None) -> str:
    """A code block with the command and what it prints, cut to its first `lines` if given."""
    reply = _checked(command, exit_code)
    printed = (reply.output + reply.errors).splitlines()[:lines]
    body = "\n".join([f"$ warodds {command.strip().removeprefix('warodds').strip()}", *printed])
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", body))])
    return f"{fence}console\n{body}\n{fence}\n"


def chart(command: str, *, exit_code: int = 0) -> str:
    """What --plot would draw, as a Markdown image that needs no file."""
    document = _checked(command, exit_code).document
    data = base64.b64encode(picture(document, "png")).decode()
    title = markdown_text(published(document.title)) if document else ""
    return f"![{title}](data:image/png;base64,{data})\n"


def figure(
    command: str,
    name: str | None = None,
    column: str | None = None,
    *,
    exact: bool = False,
    percent: bool = False,
    exit_code: int = 0,
) -> str:
    """One number for a sentence, as the command writes it, or as its fraction if `exact`.

    `name` is the label of a table's row, or a path into the JSON such as ".ahead". A `compare`
    command that gives one figure needs none. `percent` writes a chance as a percentage.
    """
    reply = _checked(command, exit_code, *figure_options(percent))
    return number_in(reply, name, column, exact=exact, percent=percent)


def define_env(env: Any) -> None:
    """The hook by which mkdocs-macros gives pages `{{ warodds.markdown("odds") }}` and the rest."""
    env.variables["warodds"] = {each.__name__: each for each in (chart, console, figure, markdown)}


def reply_to(command: str, *options: str) -> Reply:
    """What a command line answers. It may start with the word warodds."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # for Windows paths
    try:
        words = list(lexer)
    except ValueError:
        raise CommandError(f'"{command}" has a quotation mark that is not closed.') from None
    return run([*words[words[:1] == ["warodds"] :], *options])


def _checked(command: str, expected: int, *options: str) -> Reply:
    reply = reply_to(command, *options)
    if reply.code != expected:
        cause = reply.errors or reply.output
        raise CommandError(f'"{command}" ended with {reply.code}, not {expected}.\n{cause}')
    print(reply.cautions, end="", file=sys.stderr)
    return reply


def picture(document: Document | None, form: str) -> bytes:
    """A result's charts, as "png" or "svg"."""
    try:
        return draw(document.title, document.charts, form) if document else draw("", (), form)
    except InputError as error:
        raise CommandError(str(error)) from None


def figure_options(percent: bool) -> list[str]:
    """The options that a command needs, to give one number."""
    return ["--format", "json", "--percent"] if percent else ["--format", "json"]


def number_in(
    reply: Reply, name: str | None, column: str | None, *, exact: bool, percent: bool
) -> str:
    """One number of a reply."""
    if reply.document is None:
        raise CommandError("this command gives no figure.")
    try:
        return look_up(reply.document, reply.numbers, name, column, exact=exact, percent=percent)
    except InputError as error:
        raise CommandError(str(error)) from None
