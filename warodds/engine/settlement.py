"""What a deal is worth. Each rule about money is written once, here."""

from typing import NamedTuple

from sympy import Rational

from warodds.engine.deals import DEALER, NOBODY, PLAYER, Deal
from warodds.game.rules import Dealer, Rules, War, WarResult
from warodds.game.side_bets import Line, SideBet

WIN, LOSE, SURRENDER, TIE = "win", "lose", "surrender", "tie"
WAR_WON, WAR_TIED, WAR_LOST = "war won", "war tied", "war lost"
WAR_OUTCOMES = {PLAYER: WAR_WON, NOBODY: WAR_TIED, DEALER: WAR_LOST}
ONE = Rational(1)


class Settled(NamedTuple):
    """A net result before any fee, and the amount at stake, both in initial bets."""

    pays: Rational
    wagered: Rational = ONE


def given_up(rules: Rules) -> str:
    """The outcome of a tie without a war. It is no surrender where there was no choice."""
    return SURRENDER if rules.war else TIE


def main_outcome(rules: Rules, deal: Deal, surrendered: frozenset[int]) -> str:
    """How the main bet ends, for a player who gives up ties of the `surrendered` ranks."""
    if not deal.ties:
        return WIN if deal.winner == PLAYER else LOSE
    return given_up(rules) if deal.tied_rank in surrendered else WAR_OUTCOMES[deal.winner]


def main_paytable(rules: Rules) -> dict[str, Settled]:
    """Every outcome of the main bet that the rules allow."""
    paytable = {WIN: Settled(rules.win), LOSE: Settled(-ONE)}
    if rules.tie.surrender is not None:
        paytable[given_up(rules)] = Settled(-rules.tie.surrender)
    if war := rules.war:
        for outcome, result in ((WAR_WON, war.win), (WAR_TIED, war.tie), (WAR_LOST, war.lose)):
            paytable[outcome] = Settled(_war_net(war, result), 1 + war.raise_)
    return paytable


def _war_net(war: War, result: WarResult) -> Rational:
    if result.net is not None:
        return result.net
    if result.pot is not None:
        return result.pot - (1 + war.raise_)
    if result.total is not None:
        return result.total * (1 + war.raise_)
    return result.bet + result.raise_ * war.raise_


def commission(dealer: Dealer, wagered: Rational) -> Rational:
    """What a player-dealer pays the casino on one seat's wagers."""
    return dealer.commission * (wagered if dealer.commission_on == "total" else 1)


def dealer_paytable(rules: Rules, dealer: Dealer) -> dict[str, Settled]:
    """The main bet's outcomes from the player-dealer's side, after commission."""
    return {
        outcome: Settled(-pays - commission(dealer, wagered), wagered)
        for outcome, (pays, wagered) in main_paytable(rules).items()
    }


def side_paytable(bet: SideBet) -> dict[str, Settled]:
    """Every outcome of a side bet, best first."""
    lines = sorted(bet.pays, key=lambda line: line.odds, reverse=True)
    return {line.name: Settled(line.odds) for line in lines} | {LOSE: Settled(-ONE)}


def line_pairs(bet: SideBet, line: Line) -> int:
    """The pairs of cards that it takes to decide a line."""
    return 2 if line.is_four_of_a_kind else bet.is_on_war + line.in_a_row


def side_pairs(rules: Rules, bet: SideBet) -> int:
    """The pairs of cards that can bear on a side bet."""
    return min(rules.max_pairs, max(line_pairs(bet, line) for line in bet.pays))


def side_outcome(bet: SideBet, deal: Deal, surrendered: frozenset[int]) -> str | None:
    """How a side bet ends, or None if it is not placed."""
    at_war = deal.ties > 0 and deal.tied_rank not in surrendered
    if bet.is_on_war and not at_war:
        return None
    ties_dealt = deal.ties if at_war or bet.dealt_after_surrender else min(deal.ties, 1)
    applying = [
        line
        for line, fits in zip(bet.pays, deal.fits, strict=True)
        if fits
        and (not line.is_tie or ties_dealt - bet.is_on_war >= line.in_a_row)
        and (not line.is_four_of_a_kind or (deal.four_of_a_kind and ties_dealt > 1))
    ]
    return max(applying, key=lambda line: line.odds).name if applying else LOSE
