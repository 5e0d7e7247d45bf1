"""The dealer's edge that the rules advertise, against the ladder of commission rates."""

from dataclasses import dataclass

from sympy import Rational

from warodds.analysis.dealer import DealerOdds
from warodds.engine.figures import edge_name
from warodds.errors import InputError
from warodds.game.rules import DEALER
from warodds.verify.claims import Submission
from warodds.verify.interpret.files import Interpreter
from warodds.verify.judge.games import Games
from warodds.verify.judge.meanings import meaning_of
from warodds.verify.judge.verdicts import Case, Judge, Verdict
from warodds.verify.printed import Fit


@dataclass(frozen=True)
class AdvertisedEdge:
    """A claim for "dealer.edge", and each rate and base of the ladder that would give it."""

    verdict: Verdict
    matches: tuple[tuple[Rational, str], ...]


def advertised_edges(odds: DealerOdds) -> list[AdvertisedEdge]:
    """A verdict on each claim for the dealer's edge that the rules carry."""
    rules, submission, edges = odds.game.rules, Submission(), []
    if rules.claims:
        Interpreter(submission, [rules], {}).read_carried(rules)
    if submission.unread:
        raise InputError(*(f"{each.place}: {each.problem}" for each in submission.unread))
    games = Games(rules, strategy=odds.game.strategy, stake=odds.game.stake)
    for claim in (claim for claim in submission.claims if claim.facts["bet"] == DEALER):
        game, bet = games.of(claim)
        case = Case.of(claim, game, bet, meaning_of(game, bet, claim.facts))
        if case.meaning.options[0].name == edge_name(DEALER):
            matches = (
                (rate, base)
                for rate, by_base in odds.ladder.items()
                for base, edge in by_base.items()
                if case.printed.fit(edge) is Fit.HOLDS
            )
            edges.append(AdvertisedEdge(Judge().verdict(case), tuple(matches)))
    return edges
