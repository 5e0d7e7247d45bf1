"""The report in each of its formats."""

import os

from warodds import exact
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, listed, unknown
from warodds.files import check_writable, implied_format, read_path, write_file
from warodds.game.writing import to_toml
from warodds.output.document import Block, Chart, Document, Heading, join_blocks
from warodds.output.formats import markdown_block, markdown_text, to_json
from warodds.output.numbers import Numbers
from warodds.output.report.sections import Section, sections
from warodds.values import Record
from warodds.verify.verification import Verification

REPORT_FORMATS = {
    "html": (".html", ".htm"),
    "xlsx": (".xlsx",),
    "markdown": (".md", ".markdown"),
    "json": (".json",),
}
_LONGEST_BAR = 40


def report(
    game: GameLike, verification: Verification | None = None, *, digits: int | None = None
) -> "Report":
    """The math report of a game, with the verdicts from `verify_claims` if they are given."""
    if not isinstance(verification, Verification | None):
        raise InputError("the verification must be a result of verify_claims.")
    places = None if digits is None else exact.read_whole(digits, 0, exact.MAX_DIGITS)
    game = game_of(game)
    return Report(game, verification, Numbers(places, game.rules.currency))


class Report(Record):
    """A math report. The same inputs give the same bytes, except in a workbook."""

    game: Analysis
    verification: Verification | None
    _numbers: Numbers

    def render(self, format: str = "html") -> bytes:
        """The report as "html", "xlsx", "markdown" or "json"."""
        if format not in list(REPORT_FORMATS):
            raise InputError(unknown("report format", format, REPORT_FORMATS))
        title, toml = f"Math report: {self.game.rules.name}", to_toml(self.game.rules)
        parts = list(sections(self.game, self.verification, self._numbers))
        if format == "html":
            from warodds.output.report.page import to_page

            return to_page(title, parts, toml).encode()
        if format == "xlsx":
            from warodds.output.report.workbook import to_workbook

            return to_workbook(title, self.game, parts, toml, self._numbers)
        if format == "markdown":
            return _to_markdown(title, parts, toml, self._numbers).encode()
        data = {key: value for part in parts for key, value in part.data.items()}
        return to_json(Document(title, (), data, self.game.warnings), self._numbers).encode()

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write it to a file that is not an input, in the format that the name implies."""
        file = read_path(path)
        if not (form := format or implied_format(file, REPORT_FORMATS)):
            endings = listed((ends[0] for ends in REPORT_FORMATS.values()), "or")
            raise InputError(f"cannot tell the format of {file}: end its name in {endings}.")
        sources = [
            self.game.rules.source,
            *(() if self.verification is None else self.verification.sources),
        ]
        check_writable(file, sources)
        write_file(file, self.render(form))


def _to_markdown(title: str, parts: list[Section], toml: str, numbers: Numbers) -> str:
    def write(block: Block) -> str:
        if not isinstance(block, Chart):
            return markdown_block(block)
        (values,) = block.series.values()
        tallest = max(abs(value or 0) for value in values) or 1
        lengths = [exact.rounded(_LONGEST_BAR * abs(y) / tallest, 0) if y else 0 for y in values]
        bars = (
            f"    {x!s:>3} {'#' * length} {numbers.percent(y)}"
            for x, y, length in zip(block.xs, values, lengths, strict=True)
        )
        return "\n".join([markdown_text(f"Chart, by decks, of the {block.title}"), "", *bars])

    blocks = [block for part in parts for block in (Heading(part.title), *part.blocks)]
    # Indented code cannot be closed early by anything in the rules, as a fence can.
    rules = "\n".join(f"    {line}".rstrip() for line in toml.splitlines())
    return join_blocks([f"# {markdown_text(title)}", *map(write, blocks), rules])
