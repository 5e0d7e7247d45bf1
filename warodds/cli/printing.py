"""Where a command's result goes, and in what form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar, NamedTuple

from warodds.cli.options import flag, option
from warodds.errors import InputError, listed, located, unknown, visible
from warodds.exact import MAX_DIGITS, read_whole
from warodds.files import Source, check_writable, implied_format, write_file
from warodds.output.charts import chart_format, draw
from warodds.output.document import Document
from warodds.output.formats import FORMATS, render
from warodds.output.numbers import Numbers
from warodds.output.terminal import wrapped
from warodds.output.views import document_of
from warodds.values import Result

Digits = Annotated[str | None, option("--digits", "N", "The number of decimal places to show.")]
Only = Annotated[
    str | None, option("--only", "NAME", "Show one table alone. An unknown name lists the tables.")
]
Show = Annotated[
    str | None,
    option("--show", "COLUMNS", 'With --only, choose and rename columns: "outcome=Result,pays".'),
]
Percent = Annotated[bool, flag("--percent", "Write chances as percentages.")]
_KNOWN_ENDINGS = {".xlsx", ".xls", ".pdf", ".png", ".svg", ".toml", ".tsv", ".docx"}.union(
    *FORMATS.values()
)


class Reply(NamedTuple):
    """All that a command has to say. Only `__main__` prints, so threads never share a stream."""

    code: int
    output: str = ""
    problems: Sequence[str] = ()
    warnings: Sequence[str] = ()
    document: Document | None = None  # what the output was written from, for documentation builds
    numbers: Numbers = Numbers()

    def with_verdict(self, passed: bool, problems: Sequence[str]) -> "Reply":
        """The reply, ending with 2 if anything is unread and else with 1 if anything is wrong."""
        return self._replace(code=2 if problems else int(not passed), problems=problems)

    @property
    def errors(self) -> str:
        """The problems, as standard error shows them."""
        return "".join(f"Error: {visible(problem)}\n" for problem in self.problems)

    @property
    def cautions(self) -> str:
        """The warnings, likewise."""
        return "".join(wrapped(f"Warning: {warning}") + "\n" for warning in self.warnings)


def read_digits(digits: str | None) -> int | None:
    """The decimal places asked for."""
    with located("--digits"):
        return None if digits is None else read_whole(digits, 0, MAX_DIGITS)


def choose_format(
    named: str | None, path: Path | None, formats: Mapping[str, Sequence[str]]
) -> str:
    """The format named, or implied by the file's name, or else the first."""
    if named is not None:
        if named.lower() not in formats:
            raise InputError(unknown("format", named, formats))
        return named.lower()
    implied = implied_format(path, formats) if path else None
    if path and implied is None and path.suffix.lower() in _KNOWN_ENDINGS:
        endings = listed((each[0] for each in formats.values()), "or")
        raise InputError(f"this command cannot write {path}: end the name in {endings}.")
    return implied or next(iter(formats))


@dataclass
class Output:
    """The format, precision and destination."""

    format: Annotated[
        str | None,
        option(
            "--format", "FORMAT", "text (the default), json, csv, markdown, html or latex.", FORMATS
        ),
    ] = None
    only: Only = None
    digits: Digits = None
    output: Annotated[
        Path | None,
        option("--output", "FILE", "Write to this file. Its ending chooses the format."),
    ] = None
    shown_columns: Show = None
    percent: Percent = False

    formats: ClassVar[Mapping[str, Sequence[str]]] = FORMATS

    def __post_init__(self) -> None:
        # Faults here are found before any long work, and before any file is touched.
        self.form = choose_format(self.format, self.output, self.formats)
        self.numbers = Numbers(read_digits(self.digits), chances_in_percent=self.percent)

    def reply(self, result: Result) -> Reply:
        """The result, through its own view."""
        return self.show(document_of(result, self.numbers))

    def show(self, document: Document) -> Reply:
        """The document in the format asked for."""
        chosen = document.only(self.only, self.shown_columns)
        text = render(chosen, self.form, self.numbers)
        reply = self.written(text, chosen.sources, chosen.warnings)
        return reply._replace(document=chosen, numbers=self.numbers)

    def written(self, text: str, inputs: Sequence[Source | None], warnings: Sequence[str]) -> Reply:
        """Text for standard output, or else put in the file, which is never one of its inputs."""
        if self.output:
            check_writable(self.output, inputs)
            write_file(self.output, text.encode())
        return Reply(0, "" if self.output else text, warnings=warnings)


@dataclass
class OutputWithPlot(Output):
    """The same, for a command that can draw its result."""

    plot: Annotated[Path | None, option("--plot", "FILE", "Save a chart as PNG or SVG.")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.plot:
            chart_format(self.plot)
            if self.output and self.output.resolve() == self.plot.resolve():
                raise InputError(f"--plot and --output both name {self.plot}: give two files.")

    def show(self, document: Document) -> Reply:
        """Draw the charts if asked, then as any output."""
        if self.plot:
            document.only(
                self.only, self.shown_columns
            )  # a wrong name is refused before any file is touched
            for path in filter(None, (self.plot, self.output)):
                check_writable(path, document.sources)
            write_file(self.plot, draw(document.title, document.charts, chart_format(self.plot)))
        return super().show(document)
