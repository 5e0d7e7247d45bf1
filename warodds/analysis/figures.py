"""The catalogue of figures. Every command reads it, so a new figure is one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from sympy import Expr

from warodds.engine import settlement
from warodds.engine.bets import Bet
from warodds.errors import InputError, quoted, unknown
from warodds.game.rules import DEALER, MAIN, Rules

if TYPE_CHECKING:
    from warodds.analysis.game import Analysis


class Kind(Enum):
    """What sort of quantity a figure is, which decides how it is written."""

    RATE = "rate"
    PROBABILITY = "probability"
    NUMBER = "number"
    ODDS = "odds"
    MONEY = "money"


@dataclass(frozen=True)
class Figure:
    """A named quantity. `per` may mention the {stake}: the initial bet, or a side bet's own."""

    name: str
    label: str
    kind: Kind
    per: str
    value: "Callable[[Analysis, Bet], Expr | None] | None"  # None where it needs more than a bet

    def of(self, game: "Analysis", bet: Bet) -> Expr | None:
        """Its value. A bet that is never placed has only a payout."""
        assert self.value
        return self.value(game, bet) if bet.total or self.name == "payout" else None

    def per_for(self, bet: str) -> str:
        """What the figure is per, for that bet."""
        return self.per.format(stake="initial bet" if bet in (MAIN, DEALER) else "unit staked")


def _element_of_risk(bet: Bet) -> Expr:
    return -bet.net.mean / bet.wagered.mean


def _true_odds(bet: Bet) -> Expr | None:
    wins = bet.chance(lambda outcome: outcome.pays > 0)
    return bet.chance(lambda outcome: outcome.pays < 0) / wins if wins else None


def _base_outcome(rules: Rules, bet: Bet) -> str | None:
    if bet.name == MAIN:
        return settlement.WIN
    side_bet = rules.side_bets[bet.name]
    return None if side_bet.base_line is None else side_bet.pays[side_bet.base_line].name


def _payout(game: "Analysis", bet: Bet) -> Expr | None:
    base = _base_outcome(game.rules, bet)
    return next((outcome.pays for outcome in bet.outcomes if outcome.name == base), None)


def _fair_payout(game: "Analysis", bet: Bet) -> Expr | None:
    base, stated = _base_outcome(game.rules, bet), _payout(game, bet)
    chance = bet.chance(lambda outcome: outcome.name == base)
    if stated is None or not chance:
        return None
    fair = stated - bet.net.mean / chance
    if not (fair.is_Rational and stated.is_Rational):
        return fair
    if fair < 0:
        return None
    low, high = sorted((fair, stated))
    others = (outcome.pays for outcome in bet.outcomes if outcome.name != base)
    if fair != stated and any(pays.is_Rational and low <= pays <= high for pays in others):
        # The line has passed another, so other deals are paid by it: solve again from there.
        return game._with_base_odds(bet.name, fair).figure(f"{bet.name}.fair_payout")
    return fair


def _catalogue(*figures: Figure) -> dict[str, Figure]:
    return {figure.name: figure for figure in figures}


# fmt: off
_EVERY_BET = (
    Figure("house_edge", "house edge", Kind.RATE, "per {stake}",
           lambda _, bet: -bet.net.mean),
    Figure("element_of_risk", "element of risk", Kind.RATE, "per amount wagered",
           lambda _, bet: _element_of_risk(bet)),
    Figure("rtp", "RTP", Kind.RATE, "per {stake}",
           lambda _, bet: 1 + bet.net.mean),
    Figure("rtp_wagered", "RTP", Kind.RATE, "per amount wagered",
           lambda _, bet: 1 - _element_of_risk(bet)),
    Figure("variance", "variance", Kind.NUMBER, "per {stake}^2",
           lambda _, bet: bet.net.variance),
    Figure("standard_deviation", "standard deviation", Kind.NUMBER, "per {stake}",
           lambda _, bet: bet.net.standard_deviation),
    Figure("average_wager", "average wager", Kind.NUMBER, "per {stake}",
           lambda _, bet: bet.wagered.mean),
    Figure("win_probability", "chance to end ahead", Kind.PROBABILITY, "per bet placed",
           lambda _, bet: bet.chance(lambda outcome: outcome.net > 0)),
    Figure("hit_frequency", "hit frequency", Kind.PROBABILITY, "per bet placed",
           lambda _, bet: bet.chance(lambda outcome: outcome.pays > 0)),
    Figure("true_odds", "true odds against", Kind.ODDS, "per win",
           lambda _, bet: _true_odds(bet)),
    Figure("payout", "payout", Kind.ODDS, "per {stake}", _payout),
)
MAIN_FIGURES = _catalogue(
    *_EVERY_BET,
    Figure("first_card_win_probability", "first-card win", Kind.PROBABILITY, "per round",
           lambda _, bet: bet.chance(lambda outcome: outcome.name == settlement.WIN)),
    Figure("tie_probability", "tie chance", Kind.PROBABILITY, "per round",
           lambda _, bet: bet.chance(lambda o: o.name not in (settlement.WIN, settlement.LOSE))),
)
SIDE_FIGURES = _catalogue(
    *_EVERY_BET,
    Figure("fair_payout", "fair payout", Kind.ODDS, "per {stake}", _fair_payout),
)
DEALER_FIGURES = _catalogue(
    Figure("edge", "edge", Kind.RATE, "per initial bet, after commission",
           lambda _, bet: bet.net.mean),
    Figure("required_balance", "required balance", Kind.MONEY, "for a table's maximum bet", None),
    Figure("net", "net result", Kind.MONEY, "for a stake and an outcome", None),
)
# fmt: on


def catalogue(bet: str) -> dict[str, Figure]:
    """The figures of the main bet, the player-dealer or a side bet."""
    return {MAIN: MAIN_FIGURES, DEALER: DEALER_FIGURES}.get(bet, SIDE_FIGURES)


def bet_names(rules: Rules) -> list[str]:
    """The main bet, the side bets, and the player-dealer if there is one."""
    return [MAIN, *rules.side_bets, *([DEALER] if rules.dealer else [])]


def check_bet(rules: Rules, bet: str) -> None:
    """Refuse a bet that the rules do not have."""
    if bet == DEALER and rules.dealer is None:
        raise InputError(f"{rules.label} has no player-dealer: give a commission to add one.")
    if bet not in bet_names(rules):
        raise InputError(f"{rules.label}: {unknown('bet', bet, bet_names(rules))}")


def full_name(bet: str, figure: str) -> str:
    """The name by which a bet's figure is asked for."""
    return figure if bet == MAIN else f"{bet}.{figure}"


def find_figure(rules: Rules, name: str) -> tuple[str, Figure]:
    """The bet and the figure that a name such as "tie.house_edge" stands for."""
    bet, _, short = name.strip().rpartition(".")
    bet = bet or MAIN
    check_bet(rules, bet)
    if short in catalogue(bet):
        return bet, catalogue(bet)[short]
    owners = [other for other in bet_names(rules) if short in catalogue(other)]
    if owners:
        raise InputError(
            f"unknown figure {quoted(name)}. Did you mean {quoted(full_name(owners[0], short))}?"
        )
    raise InputError(unknown("figure", name, (full_name(bet, known) for known in catalogue(bet))))
