"""What the pages' cog blocks call. Figures come through `warodds.docs`; the rest is reference."""

import contextlib
import hashlib
import inspect
import io
import os
import re
import textwrap
from pathlib import Path

import cog

import warodds
from warodds.cli.app import GROUPS, SHARED_OPTIONS
from warodds.docs import console, figure, markdown, reply_to
from warodds.engine import figures
from warodds.game import dealer, fields, multiplier, rules, side_bets, war
from warodds.verify.interpret import words

__all__ = [
    "answer",
    "chance",
    "chart",
    "commands",
    "console",
    "dealer",
    "example",
    "fields",
    "figure",
    "figure_names",
    "grid",
    "keys",
    "markdown",
    "multiplier",
    "out",
    "rules",
    "say",
    "shared_options",
    "side_bets",
    "signatures",
    "table_names",
    "value",
    "vocabulary",
    "war",
    "warodds",
]


def out(*blocks):
    cog.out("\n" + "\n".join(block.strip("\n") + "\n" for block in blocks) + "\n")


def say(text):
    out(textwrap.fill(" ".join(text.split()), 96, break_on_hyphens=False))


def value(arguments, exact=False):
    return figure(f"warodds compare {arguments}", exact=exact)


def chance(command, row):
    """A row's chance, as a percentage to one place."""
    return figure(f"{command} --digits 1", row, percent=True)


def answer(text, *commands):
    """A paragraph, and the commands that give its figures."""
    say(text)
    out("\n".join(["```sh", *(f"warodds {command}" for command in commands), "```"]))


def grid(headers, rows):
    """A table of Markdown cells. A column of numbers is aligned right."""
    columns = zip(*rows, strict=True)
    rule = ["---:" if all(re.fullmatch(r"[\d,]+", x) for x in each) else "---" for each in columns]
    out("\n".join(f"| {' | '.join(row)} |" for row in (headers, rule, *rows)))


def chart(command, name, description):
    """Draws a chart into the manual.

    A picture's bytes vary with matplotlib's version, so it is marked with a digest of its
    command and figures, and is stale when that differs.
    """
    committed = Path("docs") / name
    digest = hashlib.sha256((command + markdown(command)).encode()).hexdigest()
    mark = f"<!-- figures {digest} -->\n"
    if not (committed.exists() and committed.read_text("utf-8").endswith(mark)):
        if os.environ.get("CHECK_DOCS"):
            raise SystemExit(f"{committed} is stale.")
        markdown(f"{command} --plot {committed.as_posix()}")
        committed.write_text(committed.read_text("utf-8") + mark, "utf-8")
    out(f"![{description}]({name})")


def example(code):
    """Python code, and what it prints."""
    code, printed = textwrap.dedent(code).strip(), io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(code, {})
    out(f"```python\n{code}\n```", f"```text\n{printed.getvalue()}```")


def keys(section):
    """The keys of one table of a rules file."""
    rows = []
    for key, attribute in section.attributes().items():
        field = section.model_fields[attribute]
        default = "required" if field.is_required() else field.default
        if (section, key) == (rules.Rules, "name"):
            default = "the file's name"
        is_plain = isinstance(default, str | int) or getattr(default, "is_Rational", False)
        rows.append([f"`{key}`", field.description, str(default).lower() if is_plain else ""])
    grid(["key", "meaning", "default"], rows)


def figure_names():
    named = {name: ("any wager", each) for name, each in figures.SIDE_FIGURES.items()}
    for name, each in figures.MAIN_FIGURES.items():
        named.setdefault(name, ("main bet", each))
    named |= {
        n: ("side bet", f) for n, f in figures.SIDE_FIGURES.items() if n not in figures.MAIN_FIGURES
    }
    named |= {f"dealer.{n}": ("player-dealer", f) for n, f in figures.DEALER_FIGURES.items()}
    rows = [
        [f"`{n}`", owner, f.label, f.per_for("tie" if owner == "side bet" else "main")]
        for n, (owner, f) in named.items()
    ]
    grid(["name", "of", "is the", "basis"], rows)


_OPTION = r"\n  --.*(?:\n   .*)*"


def _help(command):
    """The paragraphs and sections of a command's help."""
    return reply_to(f"{command} --help").output.strip().split("\n\n")


def _is_shared(section):
    return section.partition(":\n")[0] in SHARED_OPTIONS


def shared_options():
    """Each once, from a command that takes them all."""
    shared = "\n\n".join(filter(_is_shared, _help("rounds")))
    out(f"```text\n{shared}\n```")


def commands():
    """Each command with the options that are its own. Those of `verify` are listed only there."""
    checks = re.findall(_OPTION, next(x for x in _help("verify") if x.startswith("Options:")))
    for title, names in GROUPS.items():
        out(f"## {title}")
        for name in names:
            own = "\n\n".join(part for part in _help(name) if not _is_shared(part))
            repeats = name != "verify" and all(option in own for option in checks)
            for option in checks if repeats else ():
                own = own.replace(option, "")
            own = own.removesuffix("\n\nOptions:")
            also = ["It also takes the options of [verify](#verify)."] if repeats else []
            out(f"### {name}", f"```text\n{own}\n```", *also)


def table_names(lines):
    rows = [
        [f"`{line}`", ", ".join(f"`{name}`" for name in reply_to(line).document.tables)]
        for line in lines
    ]
    grid(["command", "its tables"], rows)


def signatures():
    """Each public function with its parameters, and the first line of its docstring."""
    for name in warodds.__all__:
        if inspect.isfunction(function := getattr(warodds, name)):
            own = inspect.signature(function).parameters.values()
            bare = inspect.Signature([each.replace(annotation=each.empty) for each in own])
            call = textwrap.fill(f"{name}{bare}", 80, subsequent_indent="    ")
            out(f"### {name}", f"```text\n{call}\n```", inspect.getdoc(function).split("\n")[0])


_KINDS_OF_WORD = {
    "Figures": ["figure", "extreme"],
    "Bets": ["bet", "is_side_bet"],
    "Plays": ["play"],
    "Bases and units": ["base", "unit"],
    "Rules": ["bonus", "aces", "paytable", "reach"],
    "Figures that are not checked": ["unchecked"],
    "Headers of columns": ["role"],
    "Cells under those headers": ["under"],
    "Parts of an outcome's name": ["cue"],
    "Neutral words": ["neutral"],
    "Words with two meanings, which may stay open": ["ambiguous"],
}


def _listings(table):
    for entry in table.values():
        yield from _listings(entry) if isinstance(entry, dict) else [entry]


def vocabulary():
    """Every phrase that a submission may use. Those on one line mean the same."""
    known = words.vocabulary()
    assert known.keys() == {kind for kinds in _KINDS_OF_WORD.values() for kind in kinds}
    for title, kinds in _KINDS_OF_WORD.items():
        groups = [", ".join(words.phrases_in(x)) for k in kinds for x in _listings(known[k])]
        if kinds[0] == "figure":
            names = (name.replace("_", " ") for name in known["figure"])
            groups[: len(known["figure"])] = map("**{}:** {}".format, names, groups)
        is_list = kinds[0] in ("figure", "bet", "play", "base")
        out(f"## {title}", "\n".join(f"- {x}" for x in groups) if is_list else "; ".join(groups))
