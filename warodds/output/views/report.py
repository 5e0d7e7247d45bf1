"""A report as a document, for a notebook or for one of its tables."""

from dataclasses import replace

from warodds.output.document import Block, Document, Heading
from warodds.output.numbers import Numbers
from warodds.output.report.data import report_data
from warodds.output.report.filing import Filing
from warodds.output.report.sections import RECORD, SIGN_OFF, sections, title_block


def view(filing: Filing, numbers: Numbers) -> Document:
    """Every section but those that belong to a filed copy."""
    filing = filing if numbers.digits is None else replace(filing, numbers=numbers)
    blocks: list[Block] = [title_block(filing)]
    for section in sections(filing, ".json"):
        if section.title not in (RECORD, SIGN_OFF):
            blocks += [Heading(section.title), *section.blocks]
    data = report_data(filing, ".json")
    return Document(filing.title, blocks, data, filing.warnings, sources=filing.sources)
