"""The figures that every wager has, from its net results and their chances."""

from collections.abc import Sequence

from warodds.analysis.explain.arithmetic import ONE, Term, Working, total


def show_moments(page: Working, results: Sequence[tuple[Term, Term]]) -> Term:
    """Write down the house edge, RTP and spread, and return the edge."""
    edge = page.show("House edge", -total(net * chance for net, chance in results))
    page.show("RTP", ONE - edge)
    squares = total(net.squared() * chance for net, chance in results)
    variance = page.show("Variance", squares - edge.squared())
    page.show("Standard deviation", variance.root())
    return edge
