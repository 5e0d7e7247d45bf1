"""The bet that is followed over many rounds, and what one round of it can come to."""

from math import lcm

from warodds.analysis.dealer import dealer_odds
from warodds.analysis.work import require_countable
from warodds.engine.distribution import Distribution
from warodds.engine.game import Analysis
from warodds.errors import InputError
from warodds.game.rules import COMBINED, DEALER


def followed_bet(game: Analysis, typed: str | None) -> str:
    """The bet that a name stands for; without a name, all that is staked."""
    name = game.find_bet(game.whole_bet if typed is None else typed)
    if not game.stake and (side_bet := game.rules.side_bets.get(name)) and side_bet.has_prize:
        raise InputError(f"the {name} bet has a fixed prize, which is money: give a stake.")
    require_countable(game)
    return name


def side_bets_in(game: Analysis, bet: str) -> list[str]:
    """The side stakes that a bet's results include. A player-dealer banks them all."""
    return list(game.side_stakes) if bet in (COMBINED, DEALER) else []


def one_round(game: Analysis, bet: str) -> Distribution:
    """The net result of a round, in units of the bet."""
    if bet != DEALER or not game.side_stakes:
        return game.placed_bet(bet).net
    results = dealer_odds(game).results
    total = lcm(*(each.probability.q for each in results))
    return Distribution.of((x.net / game.stake, int(x.probability * total)) for x in results)
