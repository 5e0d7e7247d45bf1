"""A warodds command line in, Markdown out, for documentation builds.

Nothing here depends on the terminal or the locale.
"""

import base64
import json
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from sympy import Expr

from warodds.cli.app import run
from warodds.cli.printing import Reply
from warodds.errors import InputError, listed, quoted, unknown
from warodds.exact import fraction
from warodds.output.cells import Cell
from warodds.output.charts import draw
from warodds.output.document import Document, Table
from warodds.output.formats import markdown_text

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
    return f"![{markdown_text(document.title if document else '')}](data:image/png;base64,{data})\n"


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
    reply = _checked(command, exit_code, "--format", "json")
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


def number_in(
    reply: Reply, name: str | None, column: str | None, *, exact: bool, percent: bool
) -> str:
    """One number of a reply in JSON."""
    if not reply.output.startswith("{"):
        raise CommandError("this command prints no figure.")
    if str(name).startswith("."):
        text = _at_path(json.loads(reply.output), str(name), exact)
    elif reply.document is None:
        raise CommandError("add --only to choose a table, or give a JSON path.")
    elif name is None:
        text = _sole_figure(reply.document, json.loads(reply.output), exact)
    else:
        text = _cell(reply.document, str(name), column, exact)
    if exact and not re.fullmatch(r"[-+]?\d+(/\d+)?", text):
        raise CommandError("this figure has no exact fraction here.")
    return _as_percent(text) if percent else text


def _sole_figure(document: Document, data: dict[str, Any], exact: bool) -> str:
    values = [x for game in data.get("games", ()) for x in game.get("figures", {}).values()]
    if len(values) != 1 or document.grid is None:
        raise CommandError("name a row, unless this is a compare command that gives one figure.")
    if exact:
        return str(values[0] and values[0]["exact"])
    return document.grid.rows[0][document.grid.align.rindex("r")]


def _cell(document: Document, label: str, column: str | None, exact: bool) -> str:
    """The cell of that row, in the column named or else in the first that holds numbers."""
    tables = document.tables
    rows = [
        (name, table, row)
        for name, table in tables.items()
        for row in table.rows
        if row[0].casefold() == label.casefold()
    ]
    if not rows:
        labels = (row[0] for table in tables.values() for row in table.rows)
        raise CommandError(unknown("row", label, labels))
    found = [
        (name, _number(table, row, column, exact))
        for name, table, row in rows
        if not column or column in table.headers
    ]
    if not found:
        raise CommandError(unknown("column", column, (x for _, t, _ in rows for x in t.headers)))
    if len({cell for _, cell in found}) > 1:
        names = list(dict.fromkeys(name for name, _ in found))
        advice = f"add --only with {listed(names, 'or')}" if names[1:] else "give a JSON path"
        raise CommandError(f"several rows are called {quoted(label)}: {advice}.")
    return found[0][1]


def _number(table: Table, row: Sequence[str], column: str | None, exact: bool) -> str:
    at = table.headers.index(column) if column else max(table.align.find("r", 1), 1)
    cell = row[at]
    if not exact:
        return cell.removeprefix("* ")  # the mark's footnote stays behind
    if isinstance(cell, Cell) and isinstance(cell.value, Expr):
        return fraction(cell.value) if cell.value.is_Rational else ""
    # Any other whole number may have been rounded.
    beside = (c for c in (at, at + 1, at - 1) if list(table.headers[c : c + 1]) == ["exact"])
    return cell if "/" in cell else next((row[c] for c in beside), "")


def _at_path(data: object, path: str, exact: bool) -> str:
    leaves = dict(_leaves(data, ""))
    value = leaves.get(f"{path}.{'exact' if exact else 'decimal'}", leaves.get(path))
    if value is None:
        paths = [each.removesuffix(".decimal") for each in leaves]
        if f"{path}.high" in leaves and path in paths and not exact:
            raise CommandError(f"{quoted(path)} is known only between bounds: name its row.")
        if path in paths:
            raise CommandError(f"{quoted(path)} has no {'exact fraction' if exact else 'value'}.")
        raise CommandError(unknown("path", path, paths))
    if re.fullmatch(r"1\.0+", str(value)) and leaves.get(f"{path}.exact", "1") != "1":
        return f">0.{'9' * (len(str(value)) - 2)}"  # what is not certain must not look so
    return str(value)


def _leaves(value: object, path: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{path}.{key}")
    else:
        yield path, value


def _as_percent(text: str) -> str:
    """The same digits, with the point moved."""
    if text.endswith("%"):
        return text
    if re.fullmatch(r"0\.\d+ to [01]\.\d+", text):
        return " to ".join(map(_as_percent, text.split(" to ")))
    if not (number := re.fullmatch(r"([<>]?)([-+]?\d+(?:\.\d+)?)(?:e(-\d+))?", text)):
        raise CommandError(f"{quoted(text)} cannot be written as a percentage.")
    bound, digits, power = number.groups("0")
    if int(power) < -8:
        return f"{bound}{digits}e{int(power) + 2}%"
    return f"{bound}{Decimal(f'{digits}e{power}'):%}"
