"""What every view says about the game that its figures are for."""

from warodds.analysis.game import Analysis
from warodds.exact import money
from warodds.game.cards import write_cards
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import write_decks


def game_in_words(game: Analysis) -> str:
    """The rules, shoe, strategy and stake, in one line."""
    stake = f", stake {money(game.stake)}" if game.stake else ""
    return f"{game.rules.label}; {game.shoe}, {game.play}{stake}"


def game_title(game: Analysis) -> str:
    """The line that heads a game's output."""
    return f"{game.rules.name}: {game_in_words(game)}"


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
