"""The most that one wager, one seat or a full table can win in a round."""

from dataclasses import replace

from sympy import Rational

from warodds.analysis.table.liability import Liability, greatest_liability
from warodds.engine.game import Analysis
from warodds.game.rules import MAIN
from warodds.game.varying import vary
from warodds.values import FrozenDict

SEATS = 7  # at a full table


def greatest_win(game: Analysis, bet: str) -> Rational | None:
    """The most that one wager can win at any stake allowed, before fees. None is no limit."""
    limits, side_bet = game.rules.limits_of(bet), game.rules.side_bets.get(bet)
    alone = replace(game, side_stakes=FrozenDict())

    def payout(stake: Rational | None) -> Rational:
        return replace(alone, stake=stake).figure(f"{bet}.greatest_payout") or Rational(0)

    # A prize is worth most at the least stake, and odds at the greatest.
    wins = [stake * payout(stake) for stake in (limits.minimum, limits.maximum) if stake]
    lines = side_bet.pays if side_bet else ()
    if not limits.minimum:
        wins += [line.prize for line in lines if line.prize]
    pays_odds = not side_bet or any(line.odds and line.odds > 0 for line in lines)
    if not limits.maximum and pays_odds and payout(game.stake):
        return side_bet and side_bet.max_win
    return max(wins, default=Rational(0))


def at_each_table(game: Analysis) -> dict[str, Analysis]:
    """A player-dealer's tables each limit the main bet, if the rules themselves do not."""
    dealer = game.rules.dealer
    if not (dealer and dealer.tables) or game.rules.limits_of(MAIN).maximum:
        return {"": game}
    return {
        f"table {x.name}": replace(game, rules=vary(game.rules, {"limits": {"maximum": x.maximum}}))
        for x in dealer.tables
    }


def liabilities(game: Analysis) -> dict[tuple[int, Rational | None], Liability | None]:
    """The liability by seats and by stake: at any that the limits allow, and at the game's own."""
    return {
        (seats, staked.stake): greatest_liability(staked, seats)
        for seats in (1, SEATS)
        if not game.shoe.decks or game.shoe.size >= game.rules.cards_needed(seats)
        for staked in (replace(game, stake=None, side_stakes=FrozenDict()), game)
        if staked.stake or staked is not game
    }
