"""Where a command's result goes, and in what form."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from warodds.cli.options import option
from warodds.errors import InputError, listed, located, unknown
from warodds.exact import MAX_DIGITS, read_whole
from warodds.files import Source, check_writable, implied_format, write_file
from warodds.output.document import Document
from warodds.output.formats import FORMATS, render
from warodds.output.numbers import Numbers
from warodds.output.terminal import wrapped

Digits = Annotated[str | None, option("--digits", "N", "Decimal places to show.")]
_KNOWN_ENDINGS = {".xlsx", ".xls", ".pdf", ".png", ".svg", ".toml", ".tsv", ".docx"}.union(
    *FORMATS.values()
)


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


def warn(warnings: Iterable[str]) -> None:
    """Print warnings where they do not mix with the result."""
    for warning in warnings:
        print(wrapped(f"Warning: {warning}"), file=sys.stderr)


@dataclass
class Output:
    """The format, precision and destination."""

    format: Annotated[
        str | None,
        option(
            "--format", "FORMAT", "text (the default), json, csv, markdown, html or latex.", FORMATS
        ),
    ] = None
    digits: Digits = None
    output: Annotated[
        Path | None,
        option("--output", "FILE", "Write to this file, in the format its name implies."),
    ] = None

    @property
    def numbers(self) -> Numbers:
        """The writer of numbers at the precision asked for."""
        return Numbers(read_digits(self.digits))

    def show(self, document: Document, *inputs: Source | None) -> None:
        """Write the document, never over one of its inputs."""
        form = choose_format(self.format, self.output, FORMATS)
        self.write(render(document, form, self.numbers), *inputs)
        warn(document.warnings)

    def write(self, text: str, *inputs: Source | None) -> None:
        """Write text to the file or to standard output."""
        if self.output is None:
            sys.stdout.write(text)
        else:
            check_writable(self.output, (source.path for source in inputs if source))
            write_file(self.output, text.encode())


@dataclass(kw_only=True)
class OutputWithPlot:
    """The same, for a command that can draw its result."""

    text: Output
    plot: Annotated[Path | None, option("--plot", "FILE", "Also draw it, as PNG or SVG.")] = None

    def __post_init__(self) -> None:
        # Faults here are found before any long work, and before either file is touched.
        choose_format(self.text.format, self.text.output, FORMATS)
        read_digits(self.text.digits)
        if self.plot:
            from warodds.output.charts import chart_format

            chart_format(self.plot)
            if self.text.output and self.text.output.resolve() == self.plot.resolve():
                raise InputError(f"--plot and --output both name {self.plot}: give two files.")

    def show(self, document: Document, *inputs: Source | None) -> None:
        """Draw the charts if asked, and write the document."""
        if self.plot:
            from warodds.output.charts import chart_format, draw

            for path in filter(None, (self.plot, self.text.output)):
                check_writable(path, (source.path for source in inputs if source))
            write_file(self.plot, draw(document.title, document.charts, chart_format(self.plot)))
        self.text.show(document, *inputs)
