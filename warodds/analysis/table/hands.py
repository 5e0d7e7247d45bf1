"""Every hand that a seat can hold against the dealer's cards, and the most that it can cost."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.deals import HIGHER, LEVEL, LOWER, Deal, deal_of
from warodds.engine.hands import suits_read
from warodds.game.cards import SUITS, Card, Pair, is_tie
from warodds.game.multiplier import Draw
from warodds.game.rules import MAIN, Rules

# For each bet and each stake that a seat may put on it, what each outcome costs.
Costs = Mapping[str, Mapping[Rational, Mapping[str | None, int]]]
# Whether the war card is higher, is lower, and repeats the first rank; and the later wars.
_Course = tuple[bool, bool, bool, tuple[int, ...]]

# Past the first war no bet reads a rank, so any cards that compare rightly will do.
_STAND_INS = {result: (Card(5 + result), Card(5)) for result in (HIGHER, LEVEL, LOWER)}
_SETTLING = 10  # the work of settling a bet, beside that of trying its lines


class DealerSide(NamedTuple):
    """What all the seats share: the dealer's card, any war card, and any multiplier."""

    cards: tuple[Card, ...]
    draw: Draw | None


class Hand(NamedTuple):
    """One way for a seat's round to go."""

    rate: int  # the cost of each unit that a seat stakes above the least stake
    cost: int  # at the least stake
    cards: tuple[Card, ...]  # the first card, and any war card
    later: tuple[int, ...]  # how each repeated war ends


class Hands:
    """Makes the hands of one game, and keeps count of the work. Suits are kept only if read."""

    def __init__(self, rules: Rules, costs: Costs, rates: Mapping[str | None, int]) -> None:
        self.work = 0
        self._rules, self._costs, self._rates = rules, costs, rates
        sides = {bet: rules.side_bets[bet] for bet in costs if bet != MAIN}
        on_war = [name for name, bet in sides.items() if bet.is_on_war]
        self._bets = [bet for bet in costs if bet not in on_war], on_war
        self._conditions = [settlement.conditions(rules, bets) for bets in self._bets]
        self._is_dealt_on = any(bet.dealt_after_surrender for bet in sides.values())
        suited = {suits_read(rules, bet) for bet in costs}
        self._cards = [
            [card for card, copies in rules.shoe.kinds(pair in suited) if copies]
            for pair in range(min(rules.max_pairs, 2))
        ]
        repeats = rules.max_pairs - 2
        ends = product(range(repeats), (HIGHER, LOWER))
        self._repeats = [(LEVEL,) * repeats, *((*[LEVEL] * ties, end) for ties, end in ends)]
        self._known: dict[object, tuple[int, int]] = {}
        self._settled, self._without_war = cache(self._settle), cache(self._hands_without_war)

    def dealer_sides(self) -> Iterator[DealerSide]:
        """Each thing that the seats can face. A lesser multiplier than the top one costs less."""
        draws: list[Draw | None] = [None]
        if multiplier := self._rules.multiplier:
            draws = [Draw(suit, max(multiplier.by_factor)) for suit in range(len(SUITS))]
        return (DealerSide(cards, draw) for draw in draws for cards in product(*self._cards))

    def against(self, dealer: DealerSide) -> list[Hand]:
        """The hands, with the greatest rate first, and then the greatest cost."""
        hands = [*self._without_war(dealer.cards[0], dealer.draw), *self._wars(*dealer.cards)]
        self.work += 3 * len(hands)
        return sorted(hands, key=lambda hand: hand[:2], reverse=True)

    def _hands_without_war(self, dealer: Card, draw: Draw | None) -> list[Hand]:
        can_end_on_tie = self._rules.tie.surrender is not None and not self._is_dealt_on
        return [
            Hand(*self._price(0, [(card, dealer)], True, draw), (card,), ())
            for card in self._cards[0]
            if can_end_on_tie or not is_tie(card, dealer)
        ]

    def _wars(self, dealer: Card, war_card: Card | None = None) -> Iterator[Hand]:
        if war_card is None:
            return
        can_give_up = self._is_dealt_on and self._rules.tie.surrender is not None
        ties = (card for card in self._cards[0] if is_tie(card, dealer))
        for first, second in product(ties, self._cards[1]):
            pairs = [(first, dealer), (second, war_card)]
            result = self._rules.ranking.lead(second.rank, war_card.rank)
            for later in [()] if result else self._repeats:
                course = result > 0, result < 0, second.rank == first.rank, later
                for gives_up in (False, True) if can_give_up else (False,):
                    rate, cost = self._recall(0, pairs, course, gives_up)
                    if self._bets[1]:
                        cost += self._recall(1, pairs, course, gives_up)[1]
                    yield Hand(rate, cost, (first, second), later)

    def _recall(
        self, pair: int, pairs: list[Pair], course: _Course, gives_up: bool
    ) -> tuple[int, int]:
        """The bets on one pair read only that pair's cards, and the course of the round."""
        if (key := (pair, pairs[pair], course, gives_up)) not in self._known:
            later = [_STAND_INS[result] for result in course[-1]]
            self._known[key] = self._price(pair, pairs + later, gives_up)
        return self._known[key]

    def _price(
        self, pair: int, pairs: Sequence[Pair], gives_up: bool, draw: Draw | None = None
    ) -> tuple[int, int]:
        deal = deal_of(pairs, self._rules.ranking, self._conditions[pair])
        if draw:
            deal = deal._replace(factors=(draw.factor_of(pairs[0][0]), draw.factor_of(pairs[0][1])))
        self.work += _SETTLING + sum(map(len, self._conditions[pair]))
        return self._settled(pair, deal, gives_up)

    def _settle(self, pair: int, deal: Deal, gives_up: bool) -> tuple[int, int]:
        def outcome(bet: str, stake: Rational | None = None) -> str | None:
            return settlement.outcome(self._rules, bet, deal, gives_up, stake)

        bets = self._bets[pair]
        self.work += _SETTLING * len(bets) + sum(map(len, self._conditions[pair]))
        cost = sum(
            max(costs.get(outcome(bet, x), 0) if x else 0 for x, costs in self._costs[bet].items())
            for bet in bets
        )
        return self._rates.get(outcome(MAIN), 0), cost
