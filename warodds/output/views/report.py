"""A report as a document, for a notebook or for one of its tables."""

from warodds.output.document import Document
from warodds.output.numbers import Numbers
from warodds.output.report.sections import every_block
from warodds.output.report.writing import Report


def view(report: Report, numbers: Numbers) -> Document:
    """Every section. The report writes its own JSON."""
    blocks = list(every_block(report.written_with(numbers), ".html"))
    return Document(report.title, blocks, {}, report.warnings, sources=report.sources)
