"""`warodds removal --left`: the effect of dealing deep into the shoe."""

from collections.abc import Iterator, Sequence

from sympy import Rational

from warodds.analysis.shoe.depth import COUNTABLE, Depth, Depths
from warodds.engine.game import Analysis
from warodds.errors import listed
from warodds.game.rules import MAIN
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell, exact_cell
from warodds.output.views.counting import (
    counter_notes,
    counting_answer,
    gain_cell,
    in_money,
    stake_notes,
)
from warodds.output.views.game import game_document


def view(result: Depths, numbers: Numbers) -> Document:
    """The counter's chance and gain at each depth."""
    game = result.game
    blocks: list[Block] = []
    by_bet: dict[str, list[Depth]] = {}
    for row in result.rows:
        by_bet.setdefault(row.bet, []).append(row)
    for name, own in by_bet.items():
        rows = [
            [
                count_cell(row.left),
                numbers.probability(row.probability),
                gain_cell(game, name, row.gain, numbers),
                exact_cell(row.probability),
            ]
            for row in own
        ]
        headers = ["cards left", "share of shoes", "gain per round", "exact share"]
        blocks.append(Heading(f"When the {name} bet favours the player"))
        blocks.append(Table(headers, rows, "rrrl", name=name))
    notes = ["Each row is for all shoes with that many random cards left.", *counter_notes(game)]
    if result.not_covered:
        others = listed(result.not_covered)
        notes.append(f"Only a bet on {COUNTABLE} can be counted, so these are left out: {others}.")
    blocks.append(Paragraph(" ".join([*notes, *stake_notes(game, by_bet)])))
    data = {"rows": list(map(vars, result.rows)), "not_covered": result.not_covered}
    charts = list(_charts(game, by_bet))
    return game_document(game, blocks, data, charts, answer=_answer(result, numbers))


def _answer(result: Depths, numbers: Numbers) -> str:
    game = result.game
    if not result.rows or (game.rules.fee and not game.stake):  # the main bet's loss is unknown
        return ""
    return depth_answer(game, result.rows, -game.bet(MAIN).net.mean, numbers)


def depth_answer(game: Analysis, rows: Sequence[Depth], edge: Rational, numbers: Numbers) -> str:
    """Whether counting pays at the deepest of these rows, beside the main bet's house edge."""
    left = min(row.left for row in rows)
    gains = {row.bet: 100 * row.gain for row in rows if row.left == left}
    return counting_answer(game, f"with {left:,} cards left", gains, 100 * edge, numbers)


def _charts(game: Analysis, by_bet: dict[str, list[Depth]]) -> Iterator[Chart]:
    ordered = {bet: sorted(own, key=lambda row: row.left) for bet, own in by_bet.items()}
    sizes = sorted({row.left for own in by_bet.values() for row in own})
    shares = {bet: [row.probability for row in own] for bet, own in ordered.items()}
    gains = {bet: [in_money(game, bet, row.gain) for row in own] for bet, own in ordered.items()}
    per = f"{game.rules.currency if game.stake else 'bets'} per round"
    title = "How often a bet favours the player"
    yield Chart(title, "cards left", "percent of the time", sizes, shares, percent=True)
    yield Chart("The gain from betting only then", "cards left", per, sizes, gains)
