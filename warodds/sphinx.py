"""The Sphinx extension: a `warodds` directive for a result, and a role for one number."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, SphinxRole

from warodds import __version__
from warodds.cli.printing import Reply
from warodds.docs import CommandError, figure_options, number_in, picture, reply_to
from warodds.errors import visible
from warodds.files import write_file
from warodds.output.cells import published
from warodds.output.document import (
    Block,
    Bullets,
    Document,
    Equation,
    Heading,
    Paragraph,
    Table,
    published_block,
)
from warodds.output.latex import SYMBOLS, latex_text

_LOG = logging.getLogger(__name__)
_STYLE = """<style>
.warodds table.docutils .text-right { text-align: right; font-variant-numeric: tabular-nums }
</style>"""
_LONG_TABLE = 30  # rows, past which Sphinx's LaTeX has no columns that wrap


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension."""
    app.add_directive("warodds", ResultDirective)
    app.add_role("warodds", FigureRole())
    app.connect("config-inited", _declare_symbols)
    app.connect("html-page-context", _add_style)
    return {
        "version": __version__,
        "env_version": int.from_bytes(__version__.encode()),  # an upgrade rebuilds every page
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _declare_symbols(_: Sphinx, config: Config) -> None:
    lines = (rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{tex}}}" for c, tex in SYMBOLS.items())
    own = "\n".join([r"\ifdefined\DeclareUnicodeCharacter", *lines, r"\fi", ""])
    preamble = own + config.latex_elements.get("preamble", "")
    config.latex_elements = {**config.latex_elements, "preamble": preamble}


def _add_style(_: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    context["metatags"] = context.get("metatags", "") + _STYLE


def _run(env: BuildEnvironment, command: str, *options: str) -> Reply:
    """Run a command in the page's folder, and rebuild the page when a file that it read changes."""
    with chdir(Path(env.doc2path(env.docname)).parent):  # parallel builds use processes
        reply = reply_to(command, *options)
        for source in filter(None, reply.document.sources if reply.document else ()):
            env.note_dependency(str(source.path.absolute()))
    if reply.document is None:
        env.note_reread()  # what it read is not known
        if reply.problems:
            raise CommandError(" ".join(reply.problems))
    return reply


def _warn(env: BuildEnvironment, place: str, command: str, problem: object) -> None:
    env.note_reread()  # or the next build would pass in silence
    _LOG.warning("%s", visible(f"{command}: {problem}"), location=place, type="warodds")


def _verdict(reply: Reply) -> str:
    """The line that says why a check did not pass, and whatever it could not read."""
    verdict = reply.document and published(reply.document.answer or reply.document.title)
    return " ".join([verdict or "The check did not pass.", *reply.problems])


class FigureRole(SphinxRole):
    """One number: the command, then after bars any row, column, and "exact" or "%"."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        command, *names = (" ".join(part.split()) for part in self.text.split("|"))
        form = names.pop() if names[-1:] in (["exact"], ["%"]) else None
        try:
            if len(names) > 2:
                raise CommandError("give at most a row and a column.")
            reply = _run(self.env, command, *figure_options(form == "%"))
            if reply.code:
                raise CommandError(_verdict(reply))
            name, column, *_ = *names, None, None
            text = number_in(reply, name, column, exact=form == "exact", percent=form == "%")
        except CommandError as error:
            _warn(self.env, self.get_location(), command, error)
            return [nodes.inline(self.rawtext, self.text, classes=["problematic"])], []
        return [nodes.Text(visible(text))], []


class ResultDirective(SphinxDirective):
    """A command's result as tables and text. `chart` adds its picture, or shows "only" that."""

    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[dict[str, Any]] = {
        "chart": lambda value: value and directives.choice(value, ("only",)),
        "exit-code": directives.nonnegative_int,
    }

    def run(self) -> list[nodes.Node]:
        command, expected = (
            " ".join(self.arguments[0].split("\n")),
            self.options.get("exit-code", 0),
        )
        whole = nodes.container(classes=["warodds"], support_smartquotes=False)
        try:
            reply = _run(self.env, command)
            if reply.document is None:
                whole += nodes.literal_block(reply.output, reply.output, language="text")
            else:
                whole += self._shown(reply.document, "--plot" in command)
            if reply.code != expected:
                raise CommandError(f"exit code {reply.code}, not {expected}. {_verdict(reply)}")
        except CommandError as error:
            _warn(self.env, self.get_location(), command, error)
        for node in whole.findall(nodes.Element):
            self.set_source_info(node)
        return [whole]

    def _shown(self, document: Document, is_plotted: bool) -> list[nodes.Node]:
        blocks = [] if self.options.get("chart") == "only" else document.headed
        shown = [node for block in blocks for node in _nodes(block)]
        shown += (nodes.warning("", _paragraph(warning)) for warning in document.warnings)
        if is_plotted or "chart" in self.options:
            shown.append(self._image(document))
        return shown

    def _image(self, document: Document) -> nodes.image:
        """The chart in two forms, of which each builder takes the one that it can use."""
        pictures = {form: picture(document, form) for form in ("svg", "png")}
        stem = Path(
            self.env.doctreedir, "warodds", hashlib.sha256(pictures["svg"]).hexdigest()[:16]
        )
        stem.parent.mkdir(parents=True, exist_ok=True)
        for form, data in pictures.items():
            if not (path := stem.with_suffix(f".{form}")).exists():
                write_file(path, data)
        within = Path(os.path.relpath(stem, self.env.srcdir)).as_posix()
        return nodes.image(uri=f"/{within}.*", alt=visible(f"Chart. {published(document.title)}"))


def _paragraph(text: str) -> nodes.paragraph:
    return nodes.paragraph(text=visible(text))


def _nodes(block: Block) -> Iterator[nodes.Node]:
    match published_block(block):
        case Heading(text):
            yield nodes.rubric(text=visible(text))  # a section would upset the page's own
        case Paragraph(text):
            yield _paragraph(text)
        case Bullets(items):
            yield nodes.bullet_list("", *(nodes.list_item("", _paragraph(x)) for x in items))
        case Equation(label, _, str(latex)):
            text = rf"\textrm{{{latex_text(label.replace('_', ' '))}}} = {latex}"
            yield nodes.math_block(text, text, nowrap=False, number=None, label=None)
        case Equation(label, sides):
            yield _paragraph(" = ".join([label, *sides]))
        case Table(headers, rows, align):
            spec = align if len(rows) >= _LONG_TABLE else align.upper()
            yield addnodes.tabular_col_spec(spec=spec)
            widths = (max(1, *map(len, cells)) for cells in zip(headers, *rows, strict=True))
            columns = [nodes.colspec(colwidth=width) for width in widths]
            head = nodes.thead("", _row(headers, align))
            body = nodes.tbody("", *(_row(row, align) for row in rows))
            group = nodes.tgroup("", *columns, head, body, cols=len(headers))
            yield nodes.table("", group, classes=["colwidths-auto"])


def _row(cells: Sequence[str], align: str) -> nodes.row:
    entries = (
        nodes.entry("", _paragraph(cell), classes=["text-right" if side == "r" else "text-left"])
        for cell, side in zip(cells, align, strict=True)
    )
    return nodes.row("", *entries)
