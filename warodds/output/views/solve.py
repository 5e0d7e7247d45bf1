"""`warodds solve`: the values that give a figure."""

from collections.abc import Iterator

from sympy import latex, oo

from warodds.analysis.algebra.solve import Solution, Solved
from warodds.engine.figures import Kind, edge_name, find_figure
from warodds.engine.strategy import BEST
from warodds.game.payouts import write_odds
from warodds.game.rules import DEALER
from warodds.output.document import Block, Document, Equation, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.formula import as_typed, commission_note
from warodds.output.views.game import game_document


def view(result: Solved, numbers: Numbers) -> Document:
    """Every solution, and for a payout the whole-number odds beside it."""
    game, unknown = result.game, result.unknown
    bet, figure = find_figure(game.rules, result.figure)
    goal = f"{result.figure} = {numbers.figure(figure.kind, result.target)}"
    edge = edge_name(bet)
    shown = list(dict.fromkeys((edge, result.figure)))
    blocks = list(_solutions(result, f"{goal} ({figure.per_for(bet)})", numbers))
    is_commission = unknown.key == "dealer.commission"
    if bet == DEALER or is_commission:
        blocks.append(Paragraph(commission_note(game, is_commission)))
    if result.whole_odds:
        kinds = [find_figure(game.rules, each)[1].kind for each in shown]
        rows = [
            [
                write_odds(odds),
                *(
                    numbers.figure(kind, there.figure(each))
                    for each, kind in zip(shown, kinds, strict=True)
                ),
                exact_cell(there.figure(shown[-1])),
                there.play,
            ]
            for odds, there in result.whole_odds
        ]
        headers, align = ["whole odds", *shown, "exact", "play"], f"l{'r' * len(shown)}ll"
        blocks.append(Table(headers, rows, align, name="whole-odds"))
    data = {
        "unknown": unknown.key,
        "figure": result.figure,
        "target": result.target,
        "every_value_fits": result.every_value_fits,
        "solutions": [
            {"value": s.value, **vars(s), "high": None if s.high == oo else s.high}
            for s in result.solutions
        ],
        "whole_odds": [
            {
                "odds": odds,
                "play": there.play,
                "figures": {each: there.figure(each) for each in shown},
            }
            for odds, there in result.whole_odds
        ],
    }
    stake = f", stake {numbers.money(game.stake)}" if game.stake else ""
    play = "best play" if game.strategy == BEST and game.choices else game.play
    subject = f"{game.rules.label}; {game.shoe}, {play}{stake}"
    return game_document(game, blocks, data, subject=subject)


def _solutions(result: Solved, goal: str, numbers: Numbers) -> Iterator[Block]:
    name, unknown = result.name, result.unknown
    valid = _span(Solution(unknown.low, unknown.high, ""))
    if result.every_value_fits or not result.solutions:
        yield Paragraph(
            f"{'Every' if result.solutions else 'No'} value of {name} {valid} gives {goal}."
        )
        return
    yield Paragraph(f"For {goal}:")
    for solution in result.solutions:
        label = f"{name}, with {solution.play}" if result.game.choices else name
        if solution.value is None:
            yield Equation(label, [f"any value {_span(solution)}"])
        else:
            kind = Kind.NUMBER if solution.value < 0 else unknown.kind
            is_push = unknown.key == "tie.surrender" and solution.value == 0
            rounded = '"push"' if is_push else numbers.figure(kind, solution.value)
            yield Equation(
                label, [f"{as_typed(solution.value)} = {rounded}"], latex(solution.value)
            )


def _span(span: Solution) -> str:
    start = f"from {span.low}" if span.includes_low else f"above {span.low}"
    if span.high == oo:
        return start + " upward" * span.includes_low
    return f"{start} {'to' if span.includes_high else 'and below'} {span.high}"
