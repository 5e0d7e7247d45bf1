"""`warodds rules`: the presets, or one game in words."""

from collections.abc import Sequence

from warodds.engine.game import analyse
from warodds.engine.terms import describe_paytables
from warodds.game.rules import Rules
from warodds.game.shoe import write_decks
from warodds.game.wording import describe
from warodds.output.document import Document, Paragraph, Table
from warodds.output.numbers import Numbers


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
    hint = (
        '"warodds rules NAME" describes one, and "warodds rules NAME --format toml" writes it '
        "as a file to start from."
    )
    data = {"presets": {rules.label: rules.to_dict() for rules in games}}
    return Document("Presets", [table, Paragraph(hint)], data, grid=table)


def view(rules: Rules, _: Numbers) -> Document:
    """The rules in plain words."""
    title, paragraphs = f"{rules.name}: {rules.label}", describe(rules) + describe_paytables(rules)
    data = {"rules": {"label": rules.label, **rules.to_dict()}, "description": paragraphs}
    blocks = list(map(Paragraph, paragraphs))
    return Document(title, blocks, data, analyse(rules).warnings, sources=[rules.source])
