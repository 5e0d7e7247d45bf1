"""The figures that every wager has, from its net results and their chances."""

from collections.abc import Sequence

from warodds.analysis.explain.arithmetic import ONE, Term, Working, number, product, total
from warodds.engine.bets import Bet
from warodds.engine.plays import pairs_in
from warodds.game.rules import Rules


def show_moments(page: Working, results: Sequence[tuple[Term, Term]]) -> Term:
    """Write down the house edge, RTP and spread, and return the edge."""
    edge = page.show("House edge", -total(net * chance for net, chance in results))
    page.show("RTP", ONE - edge)
    squares = total(net.squared() * chance for net, chance in results)
    variance = page.show("Variance", squares - edge.squared())
    page.show("Standard deviation", variance.root())
    return edge


def show_risk(page: Working, edge: Term, wager: Term) -> Term:
    """Write down the figures per amount wagered, and return the element of risk."""
    risk = page.show("Element of risk", edge / wager)
    page.show("RTP per amount wagered", ONE - risk)
    return risk


def surcharged(page: Working, rules: Rules, name: str, pays: Term, staked: Term = ONE) -> Term:
    """What an outcome nets after any surcharge on the amount staked."""
    if not rules.surcharge:
        return pays
    charge = product(number(rules.surcharge), staked)
    return page.show(f"Net of {name}, after the surcharge", pays - charge)


def why_enumerated(bet: Bet) -> str | None:
    """Why a bet's chances are shown as the enumerator's counts; None if they can be derived."""
    if multiplier := bet.rules.multiplier:
        return (
            "Each chance is a count by the program, over every ordered pair of cards, each of the "
            f"4 suits that can be drawn, and the multipliers' {sum(multiplier.weights.values())} "
            "units of weight."
        )
    if bet.cards > 2 and pairs_in(bet.surrendered):
        return (
            "The play depends on suits, so each chance is a count by the program, over the "
            f"ordered deals of {bet.cards} cards in which the bet is placed."
        )
    return None
