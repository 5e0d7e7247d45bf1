"""`warodds solve`: the values that give a figure."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Expr, latex, oo

from warodds.analysis.algebra.solve import Solution, Solved
from warodds.engine.figures import Kind, edge_name, find_figure
from warodds.engine.strategy import BEST
from warodds.game.rules import DEALER
from warodds.output.document import Block, Document, Equation, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.counting import stake_notes
from warodds.output.views.formula import as_typed, dealer_note
from warodds.output.views.game import game_document, per_in_words, stakes_in_words


def view(result: Solved, numbers: Numbers) -> Document:
    """Every solution, and for a payout the whole-number odds beside it."""
    game, unknown = result.game, result.unknown
    bet, figure = find_figure(game.rules, result.figure)
    goal = f"{result.figure} = {numbers.figure(figure.kind, result.target)}"
    edge = edge_name(bet)
    shown = list(dict.fromkeys((edge, result.figure)))
    blocks = list(_solutions(result, f"{goal} ({per_in_words(figure, bet)})", numbers))
    if bet == DEALER or unknown.key.startswith("dealer."):
        blocks.append(Paragraph(dealer_note(game, [unknown.key])))
    if not game.stake:
        blocks += map(Paragraph, stake_notes(game, [bet]))
    if result.whole_odds:
        kinds = [find_figure(game.rules, each)[1].kind for each in shown]
        rows = [
            [
                numbers.odds(odds),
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
    # Whether a tie is "folded" or "surrendered" depends on the share, which may be the unknown.
    play = next((solution.play for solution in result.solutions), game.play)
    if game.strategy == BEST and game.choices:
        play = "best play"
    details = f"{game.shoe}, {play}{stakes_in_words(game, [bet])}"
    document = game_document(game, blocks, data, details=details)
    # Which lines can never be paid depends on what each pays.
    return replace(document, warnings=()) if unknown.line else document


def _solutions(result: Solved, goal: str, numbers: Numbers) -> Iterator[Block]:
    name, unknown = result.name, result.unknown
    valid = _span(Solution(unknown.low, unknown.high, "", unknown.includes_low))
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
            value = f"{as_typed(solution.value)} = {_rounded(result, solution.value, numbers)}"
            yield Equation(label, [value], latex(solution.value))


def _rounded(result: Solved, value: Expr, numbers: Numbers) -> str:
    if result.unknown.key == "tie.surrender" and value == 0:
        return '"push"'
    return numbers.figure(Kind.NUMBER if value < 0 else result.unknown.kind, value)


def _span(span: Solution) -> str:
    start = f"from {span.low}" if span.includes_low else f"above {span.low}"
    if span.high == oo:
        return f"{start} upward" if span.includes_low else start
    return f"{start} {'to' if span.includes_high else 'and below'} {span.high}"
