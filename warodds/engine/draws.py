"""Deals counted together with the multiplier that is drawn before the round."""

from collections import Counter
from collections.abc import Mapping

from warodds.engine.deals import Deal
from warodds.game.cards import SUITS
from warodds.game.multiplier import Multiplier
from warodds.game.side_bets import Condition

# The suit is drawn at random, so all that matters is whether the two cards share theirs.
SAME_SUIT = Condition.model_construct(on="both cards", same="suit")


def with_draws(deals: Mapping[Deal, int], multiplier: Multiplier) -> Mapping[Deal, int]:
    """Each deal under each suit and weighted multiplier. It must say if it meets SAME_SUIT."""
    drawn: Counter[Deal] = Counter()
    for deal, ways in deals.items():
        for factor, weight in multiplier.by_factor.items():
            is_suited = SAME_SUIT.name in deal.met[0]
            lit = [(factor, factor)] if is_suited else [(factor, 1), (1, factor)]
            for factors in lit + [(1, 1)] * (len(SUITS) - len(lit)):
                drawn[deal._replace(factors=factors)] += ways * weight
    return drawn
