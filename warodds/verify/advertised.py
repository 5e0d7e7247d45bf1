"""The dealer's edge that the rules advertise, against the ladder of commission rates."""

from dataclasses import dataclass

from sympy import Rational

from warodds.analysis.dealer import DealerOdds
from warodds.engine.figures import Kind
from warodds.errors import InputError, located
from warodds.game.rules import DEALER
from warodds.verify.games import Games
from warodds.verify.printed import Fit, read_printed
from warodds.verify.reading import carried_claims
from warodds.verify.verdicts import Judge, Verdict
from warodds.verify.vocabulary import find_bet, read_label, unknown_figure


@dataclass(frozen=True)
class AdvertisedEdge:
    """A claim for "dealer.edge", and each rate and base of the ladder that would give it."""

    verdict: Verdict
    matches: tuple[tuple[Rational, str], ...]


def advertised_edges(odds: DealerOdds) -> list[AdvertisedEdge]:
    """A verdict on each claim for the dealer's edge that the rules carry."""
    game, edges = odds.game, []
    judge = Judge(Games(game.rules, strategy=game.strategy, stake=game.stake))
    for claim in carried_claims(game.rules):
        label = read_label(claim.label)
        if label is None:
            raise InputError(f"{claim.entry.place}: {unknown_figure(claim.label)}")
        if label.figure != "house_edge":
            continue
        names = (*label.qualifiers, claim.context.stated.get("bet", ""))
        if DEALER not in (find_bet(game.rules, name) for name in names):
            continue
        with located(claim.entry.place):
            verdict = judge.judge(claim)
        printed = read_printed(claim.entry.text, Kind.RATE, label.unit)
        matches = (
            (rate, base)
            for rate, by_base in odds.ladder.items()
            for base, edge in by_base.items()
            if printed.fit(edge) is Fit.HOLDS
        )
        edges.append(AdvertisedEdge(verdict, tuple(matches)))
    return edges
