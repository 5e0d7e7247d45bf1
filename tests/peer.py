"""The same questions put to icepool, an outside library, for tests and benchmarks."""

from fractions import Fraction

import icepool


def _sign(player, dealer):
    return (player > dealer) - (player < dealer)


def one_round(decks=6, ranks=13):
    """The net result of always going to war, without the tie bonus."""
    shoe = dict.fromkeys(range(ranks), 4 * decks)

    def settle_war(player, dealer):
        return 1 if player[0] >= dealer[0] else -2

    def settle(player, dealer):
        if player != dealer:
            return _sign(player[0], dealer[0])
        rest = icepool.Deck(shoe | {player[0]: 4 * decks - 2})
        return icepool.map(lambda hands: settle_war(*hands), _two_cards(rest))

    return icepool.map(lambda hands: settle(*hands), _two_cards(icepool.Deck(shoe)))


def _two_cards(deck):
    return icepool.multiset_function(lambda a, b: (a.expand(), b.expand()))(deck.deal((1, 1)))


def chances(die):
    total = sum(die.quantities())
    return {outcome: Fraction(quantity, total) for outcome, quantity in die.items() if quantity}


def ahead_after(die, rounds):
    return (rounds @ die.simplify()).probability(">", 0)


class _Table(icepool.MultisetEvaluator):
    """Walks the ranks upward over four hands: the seats, the dealer, and the war cards of each."""

    def __init__(self, seats):
        self.seats = seats

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder
        return 0, None, 0, None

    def next_state(self, state, order, outcome, counts):
        firsts, dealer, seconds, dealer_second = counts
        below, ties, war_below, war_settled = state
        if ties is None:
            below, ties = (below, firsts) if dealer else (below + firsts, None)
        if war_settled is None:
            war_below, war_settled = (
                (war_below, True) if dealer_second else (war_below + seconds, None)
            )
        return below, ties, war_below, war_settled

    def final_outcome(self, state, *_):
        below, ties, war_below, _ = state
        # The seats at war hold a random few of the war cards that were dealt to all of them.
        war_cards = icepool.Deck({-2: war_below, 1: self.seats - war_below})
        return self.seats - ties - 2 * below + (war_cards.deal(ties).sum() if ties else 0)


def table_total(seats, decks=6, ranks=13):
    deck = icepool.Deck(dict.fromkeys(range(ranks), 4 * decks))
    return _Table(seats).evaluate(deck.deal((seats, 1, seats, 1)))
