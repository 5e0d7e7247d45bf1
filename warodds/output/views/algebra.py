"""`warodds formula` and `warodds solve`."""

from collections.abc import Iterator

from sympy import Expr, latex, oo

from warodds.analysis.figures import Kind, find_figure, full_name
from warodds.analysis.formulas import Formula
from warodds.analysis.game import Analysis
from warodds.analysis.solve import Solution, Solved
from warodds.engine.strategy import BEST
from warodds.errors import listed
from warodds.game.payouts import write_odds
from warodds.game.rules import COMMISSION_BASES, DEALER
from warodds.game.wording import commission_in_words
from warodds.output.document import Block, Document, Equation, Paragraph, Table
from warodds.output.numbers import UNDEFINED, Numbers, exact_cell
from warodds.output.views.game import game_data

_MEANINGS = {"t": "t is what a plain tie pays, to 1", "c": "c is the commission rate"}


def _text(expression: Expr) -> str:
    return str(expression).replace("**", "^").replace(")/(", ") / (")


def _commission_note(game: Analysis, is_unknown: bool) -> str:
    if is_unknown:
        return f"The commission is a share of {COMMISSION_BASES[game._dealer.commission_on]}."
    return f"The commission is {commission_in_words(game._dealer)}."


def formula_view(result: Formula, numbers: Numbers) -> Document:
    """The closed form and its limit."""
    game = result.game
    bet, figure = find_figure(game.rules, result.figure)
    shoe = f"d decks {game.shoe.changes}".strip()
    title = f"{game.rules.name}: {game.rules.label}; {shoe}, {game.play}"
    data = {
        **game_data(game),
        "figure": result.figure,
        "symbols": {"d": "decks", **result.symbols},
        "conditions": result.conditions,
        "best_plays": [{"from_decks": decks, "play": play} for decks, play in result.best_plays],
        **{
            key: None if value is None else {"text": str(value), "latex": latex(value)}
            for key, value in (("expression", result.expression), ("limit", result.limit))
        },
    }
    if result.expression is None or result.limit is None:
        return Document(title, [Paragraph(f"{result.figure} is {UNDEFINED} here.")], data)
    limit = _text(result.limit)
    if result.limit.is_number and result.limit.is_finite and not result.limit.is_Integer:
        limit += f" = {numbers.figure(figure.kind, result.limit)}"
    meanings = ["d is the number of decks", *(_MEANINGS[symbol] for symbol in result.symbols)]
    notes = f"Here {listed(meanings)}. The figure is {figure.per_for(bet)}."
    if bet == DEALER or "c" in result.symbols:
        notes += f" {_commission_note(game, is_unknown='c' in result.symbols)}"
    if game.stake:
        notes += f" The stake is {numbers.money(game.stake)}."
    if result.conditions:
        notes += f" It holds only while {listed(result.conditions)}: beyond, another line is paid."
    if result.best_plays:
        plays = "; ".join(f"from d = {decks}, {play}" for decks, play in result.best_plays)
        notes += f" The formula is for {game.play}. The best play changes with d: {plays}."
    blocks: list[Block] = [
        Equation(result.figure, [_text(result.expression)], latex(result.expression)),
        Equation("limit for an infinite shoe", [limit], latex(result.limit)),
        Paragraph(notes),
    ]
    return Document(title, blocks, data, game.warnings)


def solve_view(result: Solved, name: str, numbers: Numbers) -> Document:
    """Every solution, and for a payout the whole-number odds beside it."""
    game, unknown = result.game, result.unknown
    bet, figure = find_figure(game.rules, result.figure)
    goal = f"{result.figure} = {numbers.figure(figure.kind, result.target)}"
    edge = "dealer.edge" if bet == DEALER else full_name(bet, "house_edge")
    shown = list(dict.fromkeys((edge, result.figure)))
    blocks = list(_solutions(result, name, f"{goal} ({figure.per_for(bet)})", numbers))
    is_commission = unknown.key == "dealer.commission"
    if bet == DEALER or is_commission:
        blocks.append(Paragraph(_commission_note(game, is_commission)))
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
        blocks.append(
            Table(["whole odds", *shown, "exact", "play"], rows, "l" + "r" * len(shown) + "ll")
        )
    data = {
        **game_data(game),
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
    title = f"{game.rules.name}: {game.rules.label}; {game.shoe}, {play}{stake}"
    return Document(title, blocks, data, game.warnings)


def _solutions(result: Solved, name: str, goal: str, numbers: Numbers) -> Iterator[Block]:
    unknown = result.unknown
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
            yield Equation(label, [f"{_text(solution.value)} = {rounded}"], latex(solution.value))


def _span(span: Solution) -> str:
    start = f"from {span.low}" if span.includes_low else f"above {span.low}"
    if span.high == oo:
        return start + " upward" * span.includes_low
    return f"{start} {'to' if span.includes_high else 'and below'} {span.high}"
