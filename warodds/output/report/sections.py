"""The report's sections, in order."""

from collections.abc import Iterator

from warodds import __version__
from warodds.engine.terms import paytable_changes
from warodds.game.wording import describe
from warodds.game.writing import to_toml
from warodds.output.document import Block, Heading, Paragraph, Table
from warodds.output.report import claims, workings
from warodds.output.report.determination import determination, title_block
from warodds.output.report.filing import Filing, Listing, Section
from warodds.output.report.liability import odds_and_liability

DETERMINATION, WAGERS, RECORD = "Determination", "Wagers", "Record"
END_MARK = "End of report"


def sections(filing: Filing, ending: str) -> list[Section]:
    """All that follows the title block, in a file with this ending."""
    filing.require_feasible()
    parts = {DETERMINATION: determination(filing)}
    if not filing.brief:
        parts |= {
            "Rules": _rules(filing),
            "Odds and liability": odds_and_liability(filing),
            WAGERS: workings.wagers(filing),
            "Strategy": workings.strategy(filing),
            "Player-dealer": workings.dealer(filing),
            "Deck count": workings.deck_count(filing),
            "Cut card and counting": workings.cut_card(filing),
            "Derivation": workings.derivation(filing),
            "Appendix": claims.appendix(filing),
        }
    parts[RECORD] = _record(filing, ending)
    return [Section(title, blocks) for title, part in parts.items() if (blocks := list(part))]


def every_block(filing: Filing, ending: str) -> Iterator[Block]:
    """The title block, then each section under its heading."""
    yield title_block(filing)
    for title, blocks in sections(filing, ending):
        yield from (Heading(title), *blocks)


def _rules(filing: Filing) -> Iterator[Block]:
    rules = filing.game.rules
    yield from (Paragraph(words) for words in describe(rules) if words != rules.note)
    rows = [
        [name, *row]
        for name, changes in paytable_changes(rules).items()
        for row in [(x.rule, x.new, x.old) for x in changes] or [("none", "", "")]
    ]
    if rows:
        yield Heading("What each paytable changes", 2)
        yield Table(["paytable", "rule", "becomes", "in place of"], rows, "llll", name="paytables")


def _record(filing: Filing, ending: str) -> Iterator[Block]:
    if rows := [[source.path.name, source.sha256] for source in filing.sources]:
        yield Table(["file read", "SHA-256"], rows, "ll", name="inputs")
    if command := filing.command(ending):
        where = " in a folder that holds those files" if rows else ""
        yield Paragraph(f"Run this with warodds {__version__}{where}. It gives the same bytes.")
        yield Listing(command)
    else:
        yield Paragraph("No command reproduces this report. Among its options were:")
        yield Listing(filing.options(ending))
    if not filing.brief:
        yield Heading("The rules, as a rules file", 2)
        yield Listing(to_toml(filing.game.rules).rstrip())
    yield Paragraph(END_MARK)
