"""`warodds formula`: a closed form and its limit."""

from collections.abc import Collection

from sympy import Expr, latex

from warodds.analysis.algebra.formulas import Formula
from warodds.engine.figures import find_figure
from warodds.engine.game import Analysis
from warodds.errors import listed
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.rules import DEALER
from warodds.game.wording import commission_in_words
from warodds.output.document import Block, Document, Equation, Paragraph
from warodds.output.numbers import UNDEFINED, Numbers
from warodds.output.views.counting import stake_notes
from warodds.output.views.game import game_document, per_in_words

_MEANINGS = {"t": "t is what a plain tie pays, to 1", "c": "c is the commission rate"}


def as_typed(expression: Expr) -> str:
    """An expression as people type it."""
    return str(expression).replace("**", "^").replace(")/(", ") / (")


def dealer_note(game: Analysis, unknown: Collection[str]) -> str:
    """What the player-dealer pays. It gives no amount for the keys that are `unknown`."""
    dealer, charges = game.dealer, []
    if "dealer.commission" in unknown:
        charges.append(f"this share of {COMMISSION_BASES[dealer.commission_on]}")
    elif dealer.commission or not (dealer.fee or "dealer.fee" in unknown):
        charges.append(commission_in_words(dealer))
    if "dealer.fee" in unknown:
        charges.append("this fee")
    elif dealer.fee:
        charges.append(f"a fee of {game.rules.money(dealer.fee)}")
    return f"The player-dealer pays {listed(charges)}."


def view(result: Formula, numbers: Numbers) -> Document:
    """The closed form and its limit."""
    game = result.game
    bet, figure = find_figure(game.rules, result.figure)
    shoe = f"d decks {game.shoe.changes}".strip()
    details = f"{shoe}, {game.play}"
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
        return game_document(game, [note], data, details=details)
    limit = as_typed(result.limit)
    if result.limit.is_number and result.limit.is_finite and not result.limit.is_Integer:
        limit += f" = {numbers.figure(figure.kind, result.limit)}"
    meanings = ["d is the number of decks", *(_MEANINGS[symbol] for symbol in result.symbols)]
    notes = [f"Here {listed(meanings)}. The figure is {per_in_words(figure, bet)}."]
    if bet == DEALER or "c" in result.symbols:
        notes.append(dealer_note(game, result.symbols.values()))
    if game.stake:
        notes.append(f"The stake is {numbers.money(game.stake_on(bet))}.")
    else:
        notes += stake_notes(game, [bet])
    if result.conditions:
        notes.append(f"It holds only while {listed(result.conditions)}.")
    if result.best_plays:
        plays = "; ".join(f"from d = {decks}, {play}" for decks, play in result.best_plays)
        notes.append(f"The formula is for {game.play}. The best play changes with d: {plays}.")
    blocks: list[Block] = [
        Equation(result.figure, [as_typed(result.expression)], latex(result.expression)),
        Equation("limit for an infinite shoe", [limit], latex(result.limit)),
        Paragraph(" ".join(notes)),
    ]
    return game_document(game, blocks, data, details=details)
