"""The report in each of its formats."""

import os
from collections.abc import Mapping
from dataclasses import replace

from warodds import exact
from warodds.analysis.volatility import read_confidence
from warodds.engine.game import GameLike, game_of
from warodds.errors import InputError, listed, quoted, unknown, word
from warodds.files import check_writable, implied_format, read_path, write_file
from warodds.output.document import Block, Document, join_blocks
from warodds.output.formats import markdown_block, markdown_text, to_json
from warodds.output.numbers import Numbers
from warodds.output.report.data import report_data
from warodds.output.report.filing import Filing, Listing, Notice
from warodds.output.report.sections import every_block
from warodds.values import Result
from warodds.verify.verification import Verification

REPORT_FORMATS = {
    "html": (".html", ".htm"),
    "xlsx": (".xlsx",),
    "markdown": (".md", ".markdown"),
    "json": (".json",),
}
_FILLED_IN = ("rules", "shoe", "paytables", "method", "verdict")
MAX_FIELDS = 50
MAX_FIELD_LENGTH = 1000


def report(
    game: GameLike,
    verification: Verification | None = None,
    *,
    digits: int | None = None,
    confidence: exact.Number | None = None,
    fields: Mapping[str, str] | None = None,
    brief: bool = False,
) -> "Report":
    """The math report of a game, with the verdicts from `verify_claims` if they are given.

    `fields` are the lines of its title block, such as {"Laboratory": "Acme Labs"}.
    A field whose name starts with "Condition" is a condition of the approval.
    `confidence` is for the volatility bands, and is 95% by default.
    `brief` gives the determination alone, without the workings.
    """
    if not isinstance(verification, Verification | None):
        raise InputError("the verification must be a result of verify_claims.")
    places = None if digits is None else exact.read_whole(digits, 0, exact.MAX_DIGITS)
    game = game_of(game)
    numbers = Numbers(places, game.rules.currency)
    level = read_confidence(confidence)
    return Report(game, verification, numbers, level, _read_fields(fields), bool(brief))


def _read_fields(fields: object) -> dict[str, str]:
    if not isinstance(fields, Mapping | None):
        raise InputError('fields are a dict of texts, such as {"Laboratory": "Acme Labs"}.')
    own = dict(fields or {})
    if len(own) > MAX_FIELDS:
        raise InputError(f"a title block may have at most {MAX_FIELDS} fields.")
    for name, text in own.items():
        if not all(isinstance(x, str) and 0 < len(x) <= MAX_FIELD_LENGTH for x in (name, text)):
            raise InputError(
                f"the field {quoted(name)} needs a name and a text, each of 1 to "
                f"{MAX_FIELD_LENGTH:,} characters."
            )
        if word(name) in _FILLED_IN:
            raise InputError(
                f"the report itself gives the {word(name)}: give that field another name."
            )
    return own


class Report(Filing, Result):
    """A math report. The same inputs give the same bytes."""

    view = "report"

    def as_text(
        self,
        format: str = "text",
        digits: int | None = None,
        only: str | None = None,
        show: str | None = None,
        percent: bool = False,
    ) -> str:
        """The whole report as it is filed, where it has that format; else as any result."""
        if only is not None or show is not None or word(format) not in ("html", "markdown", "json"):
            return super().as_text(format, digits, only, show, percent)
        places = None if digits is None else exact.read_whole(digits, 0, exact.MAX_DIGITS)
        return self.written_with(Numbers(places, "", percent)).render(word(format)).decode()

    def written_with(self, numbers: Numbers) -> "Report":
        """The same report with any digits, or chances in percent, that a caller asks for."""
        digits = self.numbers.digits if numbers.digits is None else numbers.digits
        percent = numbers.chances_in_percent or self.numbers.chances_in_percent
        return replace(self, numbers=Numbers(digits, self.numbers.currency, percent))

    def as_data(self) -> Document:
        """The document that its JSON is written from."""
        return Document(self.title, (), report_data(self), self.warnings)

    def render(self, format: str = "html") -> bytes:
        """The report as "html", "xlsx", "markdown" or "json"."""
        if format not in list(REPORT_FORMATS):
            raise InputError(unknown("report format", format, REPORT_FORMATS))
        if format == "html":
            from warodds.output.report.page import to_page

            return to_page(self).encode()
        if format == "xlsx":
            from warodds.output.report.workbook import to_workbook

            return to_workbook(self)
        if format == "markdown":
            blocks = map(_markdown, every_block(self, ".md"))
            return join_blocks([f"# {markdown_text(self.title)}", *blocks]).encode()
        return to_json(self.as_data(), self.numbers).encode()

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write it to a file that is not an input, in the format that the name implies."""
        file = read_path(path)
        if not (form := format or implied_format(file, REPORT_FORMATS)):
            endings = listed((ends[0] for ends in REPORT_FORMATS.values()), "or")
            raise InputError(f"cannot tell the format of {file}: end its name in {endings}.")
        check_writable(file, self.sources)
        write_file(file, self.render(form))


def _markdown(block: Block) -> str:
    if isinstance(block, Listing):
        # Indented code cannot be closed early by anything in the rules, as a fence can.
        return "\n".join(f"    {line}".rstrip() for line in block.text.split("\n"))
    return f"> {markdown_block(block)}" if isinstance(block, Notice) else markdown_block(block)
