"""`warodds formula`: a closed form and its limit."""

from sympy import Expr, latex

from warodds.analysis.algebra.formulas import Formula
from warodds.engine.figures import find_figure
from warodds.engine.game import Analysis
from warodds.errors import listed
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.rules import DEALER
from warodds.game.wording import dealer_charges
from warodds.output.document import Block, Document, Equation, Paragraph
from warodds.output.numbers import UNDEFINED, Numbers
from warodds.output.views.game import game_document

_MEANINGS = {"t": "t is what a plain tie pays, to 1", "c": "c is the commission rate"}


def as_typed(expression: Expr) -> str:
    """An expression as people type it."""
    return str(expression).replace("**", "^").replace(")/(", ") / (")


def commission_note(game: Analysis, is_unknown: bool) -> str:
    """What the commission is, or is a share of."""
    if is_unknown:
        return f"The commission is a share of {COMMISSION_BASES[game.dealer.commission_on]}."
    subject = "The commission is" if game.dealer.commission else "The dealer pays"
    return f"{subject} {dealer_charges(game.rules)}."


def view(result: Formula, numbers: Numbers) -> Document:
    """The closed form and its limit."""
    game = result.game
    bet, figure = find_figure(game.rules, result.figure)
    shoe = f"d decks {game.shoe.changes}".strip()
    subject = f"{game.rules.label}; {shoe}, {game.play}"
    data = {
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
        note = Paragraph(f"{result.figure} is {UNDEFINED} here.")
        return game_document(game, [note], data, subject=subject)
    limit = as_typed(result.limit)
    if result.limit.is_number and result.limit.is_finite and not result.limit.is_Integer:
        limit += f" = {numbers.figure(figure.kind, result.limit)}"
    meanings = ["d is the number of decks", *(_MEANINGS[symbol] for symbol in result.symbols)]
    notes = f"Here {listed(meanings)}. The figure is {figure.per_for(bet)}."
    if bet == DEALER or "c" in result.symbols:
        notes += f" {commission_note(game, is_unknown='c' in result.symbols)}"
    if game.stake:
        notes += f" The stake is {numbers.money(game.stake)}."
    if result.conditions:
        notes += f" It holds only while {listed(result.conditions)}: beyond, another line is paid."
    if result.best_plays:
        plays = "; ".join(f"from d = {decks}, {play}" for decks, play in result.best_plays)
        notes += f" The formula is for {game.play}. The best play changes with d: {plays}."
    blocks: list[Block] = [
        Equation(result.figure, [as_typed(result.expression)], latex(result.expression)),
        Equation("limit for an infinite shoe", [limit], latex(result.limit)),
        Paragraph(notes),
    ]
    return game_document(game, blocks, data, subject=subject)
