"""A round that was really dealt: its cards give a deal, and the deal gives money."""

from collections.abc import Mapping, Sequence

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.deals import deal_of
from warodds.game.cards import Card
from warodds.game.rules import Rules
from warodds.values import Record


class Payment(Record):
    """How one bet ended. Amounts are in money."""

    outcome: str
    wagered: Rational  # with any raise
    net: Rational  # after any fee and commission


def settle_hand(
    rules: Rules, pairs: Sequence[tuple[Card, Card]], gave_up: bool, stakes: Mapping[str, Rational]
) -> dict[str, Payment]:
    """What each bet that was placed comes to. The pairs must be those of one whole round."""
    deal = deal_of(pairs, rules.ranking, settlement.conditions(rules, stakes))
    payments = {}
    for bet, stake in stakes.items():
        if outcome := settlement.outcome(rules, bet, deal, gave_up or rules.war is None):
            pays, wagered = settlement.paytable(rules, bet, stake)[outcome]
            net = pays - settlement.fee(rules, bet, stake)
            payments[bet] = Payment(outcome, wagered * stake, net * stake)
    return payments
