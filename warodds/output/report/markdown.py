"""The report as Markdown."""

from warodds import exact
from warodds.output.document import Block, Chart, Heading, join_blocks
from warodds.output.formats import markdown_block, markdown_text
from warodds.output.report.filing import Filing, Listing, Notice
from warodds.output.report.sections import sections, title_block

_LONGEST_BAR = 40


def to_markdown(filing: Filing) -> str:
    """The whole document."""
    blocks: list[Block] = [title_block(filing)]
    for section in sections(filing, ".md"):
        blocks += [Heading(section.title), *section.blocks]
    return join_blocks([f"# {markdown_text(filing.title)}", *map(_written, blocks)])


def _written(block: Block) -> str:
    match block:
        case Listing(text):
            # Indented code cannot be closed early by anything in the rules, as a fence can.
            return "\n".join(f"    {line}".rstrip() for line in text.split("\n"))
        case Notice():
            return f"> {markdown_block(block)}"
        case Chart():
            return _bars(block)
    return markdown_block(block)


def _bars(chart: Chart) -> str:
    (series,) = chart.series.values()
    values = [value or 0 for value in series]
    tallest = max(map(abs, values)) or 1
    bars = (
        ("#" if y > 0 else "-") * exact.rounded(_LONGEST_BAR * abs(y) / tallest, 0) if y else ""
        for y in values
    )
    lines = (f"    {x!s:>3} {bar}".rstrip() for x, bar in zip(chart.xs, bars, strict=True))
    return "\n".join(
        [markdown_text(f"Chart, by {chart.x_label}, of the {chart.title}"), "", *lines]
    )
