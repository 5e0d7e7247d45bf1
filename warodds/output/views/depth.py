"""`warodds removal --left`: the effect of dealing deep into the shoe."""

from warodds.analysis.shoe.depth import Depths
from warodds.errors import listed
from warodds.game.payouts import write_odds
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import game_document


def view(result: Depths, numbers: Numbers) -> Document:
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
                numbers.money(row.gain * game.stake_on(name))
                if game.stake
                else numbers.decimal(row.gain),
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
        "rows": list(map(vars, result.rows)),
        "not_covered": result.not_covered,
    }
    return game_document(game, [*blocks, Paragraph(note)], data, charts)
