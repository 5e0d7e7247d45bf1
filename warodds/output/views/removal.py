"""`warodds removal`: the effect of cards removed."""

from warodds.analysis.shoe.removal import Effect, Effects
from warodds.game.cards import ALL_RANKS, write_ranks
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views.game import cap_notes, game_document


def view(effects: Effects, numbers: Numbers) -> Document:
    """A table for each group of ranks that act alike."""
    game = effects.game
    groups: dict[str, list[Effect]] = {}
    for effect in effects:
        ranks = "any rank" if effect.ranks == ALL_RANKS else write_ranks(effect.ranks)
        groups.setdefault(ranks, []).append(effect)
    plays = ["play"] * (len({effect.play for effect in effects}) > 1)
    blocks: list[Block] = []
    for ranks, group in groups.items():
        rows = [
            [
                f"{effect.removed:,}",
                *(numbers.percent(effect.edges.get(name)) for name in game.wagers),
                *[effect.play] * len(plays),
                ", ".join(effect.favours_player) or "none",
            ]
            for effect in group
        ]
        headers = ["removed", *game.wagers, *plays, "favours the player"]
        blocks.append(Heading(f"House edge with cards of one rank removed: {ranks}"))
        align = "r" * (1 + len(game.wagers)) + "l" * (1 + len(plays))
        blocks.append(Table(headers, rows, align, name="removal"))
    note = "The main bet's edge is per initial bet, and a side bet's per unit staked."
    if game.rules.side_bets:
        note += " Deep in the shoe the ranks are more uneven than this: see --left."
    if game.rules.reads_suits:
        note += " Cards go from the fullest suit in turn: spades, hearts, diamonds, clubs."
    note = " ".join([note, *cap_notes(game, game.wagers)])
    data = {
        "effects": [
            {**vars(e), "ranks": write_ranks(e.ranks), "favours_player": e.favours_player}
            for e in effects
        ],
    }
    sizes = sorted({effect.removed for effect in effects})
    charts = [
        Chart(
            f"{name} bet",
            "cards of one rank removed",
            "house edge, percent",
            sizes,
            {
                ranks: [edges.get(size) for size in sizes]
                for ranks, group in groups.items()
                for edges in [{effect.removed: effect.edges.get(name) for effect in group}]
            },
            percent=True,
        )
        for name in game.wagers
    ]
    return game_document(game, [*blocks, Paragraph(note)], data, charts)
