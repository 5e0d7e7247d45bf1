"""What every view says about the game that its figures are for."""

from collections.abc import Iterable, Mapping, Sequence

from warodds.engine.game import Analysis
from warodds.exact import money
from warodds.game.cards import write_cards
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import write_decks
from warodds.output.document import Block, Chart, Document


def game_in_words(game: Analysis) -> str:
    """The rules, shoe, strategy and stake, in one line."""
    stake = f", stake {money(game.stake)}" if game.stake else ""
    return f"{game.rules.label}; {game.shoe}, {game.play}{stake}"


def game_document(
    game: Analysis,
    blocks: Iterable[Block],
    data: Mapping[str, object],
    charts: Sequence[Chart] = (),
    subject: str = "",
) -> Document:
    """A document about one game, headed by the game in words or by another `subject`."""
    title = f"{game.rules.name}: {subject or game_in_words(game)}"
    data = {**game_data(game), **data}
    return Document(title, list(blocks), data, game.warnings, charts, sources=[game.rules.source])


def bet_title(name: str) -> str:
    """A bet in a sentence: "main bet", "tie bet", "player-dealer"."""
    return {MAIN: "main bet", DEALER: "player-dealer"}.get(name, f"{name} bet")


def game_data(game: Analysis) -> dict[str, object]:
    """The rules, shoe, strategy and stake, for JSON."""
    shoe = game.shoe
    return {
        "rules": {"label": game.rules.label, **game.rules.to_dict()},
        "shoe": {
            "decks": write_decks(shoe.decks),
            "cards": None if shoe.decks is None else shoe.size,
            "removed": write_cards(shoe.removed),
        },
        "strategy": {"chosen": game.strategy, "play": game.play},
        "stake": game.stake,
    }
