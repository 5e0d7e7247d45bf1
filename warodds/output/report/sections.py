"""The report's sections, in order."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from warodds import __version__
from warodds.analysis.volatility import z_score
from warodds.engine.terms import changes_between
from warodds.errors import listed, word
from warodds.exact import plain_rate
from warodds.game.varying import with_paytables
from warodds.game.wording import describe
from warodds.game.writing import to_toml
from warodds.output.document import Block, Chart, Heading, Paragraph, Table
from warodds.output.report import parts
from warodds.output.report.filing import Filing, Listing, Section
from warodds.output.report.summary import summary_blocks
from warodds.output.views.game import stakes_in_words
from warodds.output.views.verify import summary, verdict_blocks

WAGERS, VOLATILITY, RECORD, SIGN_OFF = "Wagers", "Volatility", "Record", "Sign-off"
END_MARK = "End of report"
_ROLES = ("Prepared by", "Reviewed by", "Authorised by")


def title_block(filing: Filing) -> Table:
    """The user's fields, then what was examined."""
    game = filing.game
    rows = [[name, text] for name, text in filing.fields.items()]
    shoes = listed(dict.fromkeys(str(each.shoe) for each in filing.paytables.values()), "or")
    rows += [["Rules", game.rules.label], ["Shoe", f"{shoes}{stakes_in_words(game)}"]]
    rows += [["Paytables", listed(game.rules.paytables)]] * filing.has_paytables
    rows.append(["Method", f"exact enumeration, by warodds {__version__}"])
    return Table(["item", "detail"], rows, "ll", bare=True, name="title")


def sections(filing: Filing, ending: str) -> Iterator[Section]:
    """All that follows the title block, in a file with this ending."""
    yield Section("Summary", list(summary_blocks(filing)))
    yield Section("Rules", list(_rules(filing)))
    if (checked := filing.verification) is not None:
        verdicts = verdict_blocks(checked, filing.numbers, level=2)
        yield Section("Claims", [Paragraph(summary(checked)), *verdicts])
    yield Section(WAGERS, filing.headed(parts.wagers))
    yield Section(VOLATILITY, list(_volatility(filing)))
    yield Section("Strategy", filing.headed(parts.strategy))
    if blocks := filing.headed(parts.dealer):
        yield Section("Player-dealer", blocks)
    yield Section("Deck count", _deck_count(filing))
    yield Section("Cut card and counting", filing.headed(parts.cut_card))
    yield Section("Derivation", filing.headed(parts.derivation))
    yield Section(RECORD, list(_record(filing, ending)))
    yield Section(SIGN_OFF, list(_sign_off(filing)))


def _rules(filing: Filing) -> Iterator[Block]:
    rules = filing.game.rules
    yield from (Paragraph(words) for words in describe(rules) if words != rules.note)
    if filing.has_paytables:
        rows = []
        for name in rules.paytables:
            changes = changes_between(rules, with_paytables(rules, [name]))
            rows += [[name, x.rule, x.new, x.old] for x in changes] or [[name, "none", "", ""]]
        yield Heading("Paytables", 2)
        yield Table(
            ["paytable", "rule changed", "becomes", "in place of"], rows, "llll", name="paytables"
        )


def _volatility(filing: Filing) -> Iterator[Block]:
    yield Paragraph(parts.BANDS)
    row = [plain_rate(filing.confidence), filing.numbers.decimal(z_score(filing.confidence))]
    yield Table(["two-sided confidence", "z"], [row], "rr", name="confidence")
    yield from filing.headed(partial(parts.bands, confidence=filing.confidence))


def _deck_count(filing: Filing) -> list[Block]:
    tables: list[Block] = []
    charts: list[Block] = []
    for part in filing.shared(parts.deck_count):
        if isinstance(chart := part.blocks[0], Chart):
            charts.append(replace(chart, title=part.title))
        else:
            tables += [Heading(part.title, 2), *part.blocks]
    return tables + charts


def _record(filing: Filing, ending: str) -> Iterator[Block]:
    yield Heading("Inputs", 2)
    rows = [[source.path.name, source.sha256] for source in filing.sources]
    yield Table(["file", "SHA-256"], rows, "ll") if rows else Paragraph("No file was read.")
    if command := filing.command(ending):
        yield Heading("To reproduce this report", 2)
        where = ", in a folder that holds those files" * bool(rows)
        yield Paragraph(f"Run this with warodds {__version__}{where}. It gives the same bytes.")
        yield Listing(command)
    else:
        yield Paragraph("No command reproduces this report. Among its options were:")
        yield Listing(filing.options(ending))
    yield Heading("The rules, as a rules file", 2)
    yield Listing(to_toml(filing.game.rules).rstrip())


def _sign_off(filing: Filing) -> Iterator[Block]:
    yield Paragraph(
        "The results relate only to the rules set out in this report, dealt from a fairly "
        "shuffled shoe. They say nothing of any equipment or software that deals the game."
    )
    names = {word(name).replace("ized", "ised"): text for name, text in filing.fields.items()}
    rows = [[role, names.get(word(role), ""), "", ""] for role in _ROLES]
    yield Table(["role", "name", "signature", "date"], rows, "llll", name="sign-off")
    yield Paragraph(END_MARK)
