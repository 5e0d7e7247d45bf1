"""The dealer's edge that the rules advertise, against the ladder of commission rates."""

from dataclasses import dataclass

from sympy import Rational

from warodds.analysis.dealer import DealerOdds
from warodds.engine.figures import Kind
from warodds.errors import InputError
from warodds.game.rules import DEALER
from warodds.verify.interpret.files import Interpreter
from warodds.verify.items import gather
from warodds.verify.judge.games import Games
from warodds.verify.judge.judging import Judging
from warodds.verify.judge.verdicts import Judge, Verdict
from warodds.verify.numerals import read_printed
from warodds.verify.printed import Fit
from warodds.verify.submission import Submission


@dataclass(frozen=True)
class AdvertisedEdge:
    """A claim for "dealer.edge", and each rate and base of the ladder that would give it."""

    verdict: Verdict
    matches: tuple[tuple[Rational, str], ...]


def advertised_edges(odds: DealerOdds) -> list[AdvertisedEdge]:
    """A verdict on each claim for the dealer's edge that the rules carry."""
    game, submission, edges = odds.game, Submission(), []
    if not game.rules.claims:
        return []
    Interpreter(submission, [game.rules]).read_carried(game.rules)
    judging = Judging(Games(game.rules, strategy=game.strategy, stake=game.stake), Judge(), bool)
    is_edge = [
        x.facts.bet == DEALER and x.facts.figure in ("edge", "house_edge")
        for x in submission.claims
    ]
    judged = judging.verdicts(
        [x for x, wanted in zip(submission.claims, is_edge, strict=True) if wanted]
    )
    if unread := gather(submission).values():
        raise InputError(*(each.sentence for each in unread))
    for claim, verdict in judged:
        printed = read_printed(claim.value, Kind.RATE)
        matches = (
            (rate, base)
            for rate, by_base in odds.ladder.items()
            for base, edge in by_base.items()
            if printed.fit(edge) is Fit.HOLDS
        )
        edges.append(AdvertisedEdge(verdict, tuple(matches)))
    return edges
