"""`warodds rules`: the presets, or one game in words."""

from collections.abc import Iterator, Sequence

from warodds.engine.game import analyse
from warodds.engine.terms import describe_paytables, paytable_changes, terms_of
from warodds.game.rules import Rules
from warodds.game.shoe import write_decks
from warodds.game.wording import describe
from warodds.output.cells import TerminalText, with_advice
from warodds.output.document import Block, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views.game import game_title


def presets_view(games: Sequence[Rules]) -> Document:
    """A line for each preset."""
    rows = [
        [
            rules.label,
            rules.name,
            write_decks(rules.decks),
            ", ".join(rules.side_bets) or "none",
            "yes" if rules.dealer else "no",
        ]
        for rules in games
    ]
    table = Table(
        ["preset", "game", "decks", "side bets", "dealer seat"], rows, "llrll", name="presets"
    )
    hint = TerminalText(
        '"warodds rules NAME" describes one, and "warodds rules NAME --format toml" writes it '
        "as a file to start from."
    )
    data = {"presets": {rules.label: rules.to_dict() for rules in games}}
    return Document("Presets", [table, Paragraph(hint)], data, grid=table)


def view(rules: Rules, _: Numbers) -> Document:
    """The rules in plain words."""
    paragraphs = describe(rules)
    blocks: list[Block] = [*map(Paragraph, paragraphs), *_paytables(rules)]
    data = {
        "rules": {"label": rules.label, **rules.to_dict()},
        "description": paragraphs + describe_paytables(rules),
    }
    title = game_title(rules)
    rows = [[rule, term.words] for rule, term in terms_of(rules).items()]
    terms, warnings = Table(["rule", "value"], rows, "ll", name="rules"), analyse(rules).warnings
    return Document(title, blocks, data, warnings, sources=[rules.source], spare=[terms])


def _paytables(rules: Rules) -> Iterator[Block]:
    rows = [
        [name, *row]
        for name, changes in paytable_changes(rules).items()
        for row in [(change.rule, change.new) for change in changes] or [("no change", "")]
    ]
    if rows:
        advice = "Choose one with --paytable."
        yield Heading("Paytables")
        yield Paragraph(with_advice("Each is the game above with these changes.", advice))
        yield Table(["paytable", "rule", "changed to"], rows, "lll", keys=2, name="paytables")
