"""A whole table by brute force: every order of a tiny shoe, with each seat settled by itself."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from tests import brute_force as twin


class Round(NamedTuple):
    """What some seats come to, in money."""

    players: Fraction
    bank: Fraction
    commission: Fraction
    wars: int


def every_table(rules, cards, seats, replacing=False):
    """The chance of each seat's pairs. Every tie gets war cards, whether or not it wants them."""
    most = rules["war"].get("max_ties", 2) if "war" in rules else 1

    def deal(draw):
        hands = playing = [[] for _ in range(seats)]
        while playing and len(playing[0]) < most:
            own, dealer = [draw() for _ in playing], draw()
            for hand, card in zip(playing, own, strict=True):
                hand.append((card, dealer))
            playing = [hand for hand in playing if twin.is_tie(hand[-1])]
        return tuple(map(tuple, hands))

    return twin.every_deal(cards, deal, replacing)


def settle_seat(rules, pairs, gave_up, stakes, lucky=None):
    results = twin.settle_round(rules, pairs, gave_up, stakes, lucky)
    net, wagered = map(sum, zip(*results.values(), strict=True))
    terms = rules.get("dealer", {})
    base = stakes["main"] if terms.get("commission_on") == "initial" else wagered
    at_war = len(pairs) > 1 and not gave_up
    return Round(net, -net - rules.get("fee", 0), terms.get("commission", 0) * base, at_war)


def results(rules, tables, stakes, gives_up=()):
    """The chance of each round, for seats with these stakes by bet."""

    @cache
    def settled(seat, pairs, lucky):
        gave_up = twin.is_given_up(pairs[0], gives_up)
        return settle_seat(rules, pairs, gave_up, stakes[seat], lucky)

    rounds = Counter()
    for (hands, dealt), (lucky, drawn) in product(tables.items(), twin.every_draw(rules).items()):
        seats = [settled(seat, pairs, lucky) for seat, pairs in enumerate(hands)]
        rounds[Round(*map(sum, zip(*seats, strict=True)))] += dealt * drawn
    return rounds


def dealer_net(rules, result):
    return result.bank - result.commission - rules["dealer"].get("fee", 0)


def greatest(rules, tables, options, cost):
    """The greatest total `cost`, where each seat takes any of its `options` and any choice."""
    choices = [False] * ("war" in rules) + [True] * ("tie" in rules)

    @cache
    def best(seat, pairs, lucky):
        return max(
            cost(settle_seat(rules, pairs, gave_up, stakes, lucky))
            for gave_up, stakes in product(choices, options[seat])
        )

    return max(
        sum(best(seat, pairs, lucky) for seat, pairs in enumerate(hands))
        for hands, lucky in product(tables, twin.every_draw(rules))
    )
