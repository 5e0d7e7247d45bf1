"""`warodds removal`: the effect of cards removed, and of dealing deep into the shoe."""

from collections.abc import Sequence

from warodds.analysis.depth import Depths
from warodds.analysis.game import Analysis
from warodds.analysis.removal import Effect
from warodds.errors import listed
from warodds.game.cards import ALL_RANKS, write_ranks
from warodds.game.payouts import write_odds
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import game_data, game_title


def removal_view(game: Analysis, effects: Sequence[Effect], numbers: Numbers) -> Document:
    """A table for each group of ranks that act alike."""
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
        blocks.append(Table(headers, rows, "r" * (1 + len(game.wagers)) + "l" * (1 + len(plays))))
    note = "The main bet's edge is per initial bet, and a side bet's per unit staked."
    if game.rules.side_bets:
        note += " Deep in the shoe the ranks are more uneven than this: see --left."
    if game.rules.reads_suits:
        note += " Cards go from the fullest suit in turn: spades, hearts, diamonds, clubs."
    data = {
        **game_data(game),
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
    return Document(game_title(game), [*blocks, Paragraph(note)], data, game.warnings, charts)


def depth_view(result: Depths, numbers: Numbers) -> Document:
    """The counter's chance and gain at each depth."""
    game = result.game
    blocks: list[Block] = []
    charts = []
    for name in dict.fromkeys(row.bet for row in result.rows):
        own = [row for row in result.rows if row.bet == name]
        odds = listed(write_odds(line.odds) for line in game.rules.side_bets[name].pays)
        rows = [
            [
                f"{row.left:,}",
                numbers.probability(row.probability),
                numbers.money(row.gain * game.stake) if game.stake else numbers.decimal(row.gain),
                exact_cell(row.probability),
            ]
            for row in own
        ]
        title = f"When the {name} bet, at {odds}, favours the player"
        blocks.append(Heading(title))
        blocks.append(
            Table(["cards left", "share of shoes", "gain per round", "exact share"], rows, "rrrl")
        )
        lines = {
            "share of shoes": [r.probability for r in own],
            "gain per round": [r.gain for r in own],
        }
        charts.append(
            Chart(title, "cards left", "share, and units staked", [r.left for r in own], lines)
        )
    note = (
        "Over all shoes with that many random cards left, all the others having been seen. The "
        "gain is per round dealt at that depth, for one stake bet only when it is favoured."
    )
    if result.not_covered:
        others = listed(result.not_covered)
        note += f" Not covered, since more than a tie of ranks decides them: {others}."
    data = {
        **game_data(game),
        "rows": list(map(vars, result.rows)),
        "not_covered": result.not_covered,
    }
    return Document(game_title(game), [*blocks, Paragraph(note)], data, game.warnings, charts)
