"""`warodds removal --left`: the effect of dealing deep into the shoe."""

from sympy import Rational

from warodds.analysis.shoe.depth import Depth, Depths
from warodds.engine.game import Analysis
from warodds.errors import listed
from warodds.game.payouts import write_odds
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import cap_notes, game_document


def view(result: Depths, numbers: Numbers) -> Document:
    """The counter's chance and gain at each depth."""
    game = result.game
    blocks: list[Block] = []
    by_bet: dict[str, list[Depth]] = {}
    for row in result.rows:
        by_bet.setdefault(row.bet, []).append(row)
    for name, own in by_bet.items():
        odds = listed(write_odds(line.odds) for line in game.rules.side_bets[name].pays)
        odds += " before its cap" * any(cap_notes(game, [name])) * bool(game.stake)
        rows = [
            [
                f"{row.left:,}",
                numbers.probability(row.probability),
                gain_in_words(game, name, row.gain, numbers),
                exact_cell(row.probability),
            ]
            for row in own
        ]
        headers = ["cards left", "share of shoes", "gain per round", "exact share"]
        blocks.append(Heading(f"When the {name} bet, at {odds}, favours the player"))
        blocks.append(Table(headers, rows, "rrrl", name=name))
    note = (
        "Over all shoes with that many random cards left, all the others having been seen. The "
        f"gain is {gain_unit(game)} per round dealt at that depth, for a counter who makes the bet "
        "only when it is favoured."
    )
    if result.not_covered:
        others = listed(result.not_covered)
        note += f" Not covered, since more than one card or one kind of tie decides them: {others}."
    note = " ".join([note, *cap_notes(game, by_bet)])
    data = {"rows": list(map(vars, result.rows)), "not_covered": result.not_covered}
    ordered = {bet: sorted(own, key=lambda row: row.left) for bet, own in by_bet.items()}
    sizes = sorted({row.left for row in result.rows})
    shares = {bet: [row.probability for row in own] for bet, own in ordered.items()}
    gains = {b: [r.gain * (game.stake_on(b) or 1) for r in own] for b, own in ordered.items()}
    per = f"{game.rules.currency if game.stake else 'units'} per round"
    charts = [
        Chart("How often a bet favours the player", "cards left", "share of shoes", sizes, shares),
        Chart("The gain from betting only then", "cards left", per, sizes, gains),
    ]
    return game_document(game, [*blocks, Paragraph(note)], data, charts)


def gain_in_words(game: Analysis, bet: str, gain: Rational, numbers: Numbers) -> str:
    """A counter's gain, in money if the bet has a stake."""
    stake = game.stake_on(bet)
    return numbers.money(gain * stake) if stake else numbers.decimal(gain)


def gain_unit(game: Analysis) -> str:
    """What a counter's gain is measured in."""
    return "in money" if game.stake else "in stakes"
