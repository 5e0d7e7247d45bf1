"""A simulated casino that writes hand logs. It deals and pays with none of the package's code."""

import csv
import random
from dataclasses import dataclass

HEADER = (
    "round,shoe,seat,stake,tie stake,player card,dealer card,choice,"
    "player war card,dealer war card,net"
)
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
WAR_TIE = {"side_bets.war tie": {"placed": "on going to war", "pays": [{"on": "tie", "odds": 10}]}}
DECK = [(height, rank + suit) for height, rank in enumerate(RANKS) for suit in "shdc"]
MIXED = (1, 1, 1, 2, 2, 5, 5, 5, 10, 10, 25, 100, 500)


@dataclass
class Casino:
    seats: int = 1
    stakes: tuple = (10,)
    surrenders: float = 0  # the share of ties given up
    tie_bets: float = 0  # the share of hands with one
    cut: int | None = None  # the cards left at a shuffle; None shuffles for every round
    decks: int = 6
    tied_war: int = 1
    tie_pays: int = 10
    shared: bool = False  # every seat bets on one hand, as in a live game
    # Faults, each of which pays every hand rightly.
    redraws: float = 0  # the dealer draws again in this share of the wars that it is losing
    robs: float = 0  # the same for first cards, against the greatest stake alone
    sticks: float = 0  # the dealer's card is that of the round before
    missing_aces: int = 0

    def rows(self, rounds, seed):
        self.random = random.Random(seed)
        self.cards = sorted(DECK * self.decks)[: 52 * self.decks - self.missing_aces]
        self.left, shoe, dealer = 0, 0, None
        for number in range(1, rounds + 1):
            if self.cut is None or self.left <= self.cut:
                self.left, shoe = len(self.cards), shoe + 1
            dealer = dealer if dealer and self.happens(self.sticks) else self.draw()
            for seat, row in enumerate(self.round(dealer), 1):
                yield [f"R{number}", f"S{shoe}", seat, *row]

    def round(self, dealer):
        stakes = [self.random.choice(self.stakes) for _ in range(self.seats)]
        own = self.hands()
        if own[0][0] > dealer[0] and stakes[0] == max(self.stakes) and self.happens(self.robs):
            dealer = self.draw()
        wars = [card[0] == dealer[0] and not self.happens(self.surrenders) for card in own]
        second, dealer_second = [None] * self.seats, None
        if any(wars):
            self.draw(), self.draw(), self.draw()
            second, dealer_second = self.hands(), self.draw()
            if second[wars.index(True)][0] > dealer_second[0] and self.happens(self.redraws):
                dealer_second = self.draw()
        for stake, card, is_war, war_card in zip(stakes, own, wars, second, strict=True):
            side, is_tie = self.happens(self.tie_bets) * (1 + stake // 10), card[0] == dealer[0]
            net, war = (1 if card[0] > dealer[0] else -1), ["", "", ""]
            if is_war:
                lead = war_card[0] - dealer_second[0]
                net = 1 if lead > 0 else -2 if lead < 0 else self.tied_war
                war = ["war", war_card[1], dealer_second[1]]
            elif is_tie:
                net, war = -0.5, ["surrender", "", ""]
            net = net * stake + side * (self.tie_pays if is_tie else -1)
            yield [stake, side, card[1], dealer[1], *war, f"{net:.2f}"]

    def hands(self):
        return (
            [self.draw()] * self.seats if self.shared else [self.draw() for _ in range(self.seats)]
        )

    def happens(self, chance):
        return bool(chance) and self.random.random() < chance

    def draw(self):
        cards, index = self.cards, int(self.random.random() * self.left)
        self.left -= 1
        cards[index], cards[self.left] = cards[self.left], cards[index]
        return cards[self.left]

    def write(self, path, rounds, seed=0, shape=None):
        rows = [HEADER.split(","), *self.rows(rounds, seed)]
        with open(path, "w", newline="") as file:  # noqa: PTH123
            shaped = shape(rows, self.random) if shape else rows
            csv.writer(file, lineterminator="\n").writerows(shaped)
        return path


# A shape takes a log, with its header, and gives the same play as another operator would export it.


def by_bet(rows, chance):
    """A row for each bet, and for each raise. Most who go to war also bet on a tie in it."""
    yield ["round", "shoe", "seat", "bet type", "stake", *rows[0][5:]]
    for *ids, stake, side, own, dealer, choice, war, dealer_war, net in rows[1:]:
        cards = [own, dealer, choice, war, dealer_war]
        on_tie = side * (10 if own[:-1] == dealer[:-1] else -1)
        on_raise = 0 if not war else stake if float(net) > on_tie else -stake
        yield [*ids, "ante", stake, *cards, float(net) - on_tie - on_raise]
        if side:
            yield [*ids, "tie", side, *cards, on_tie]
        if war:
            yield [*ids, "war", stake, *cards, on_raise]
        if war and chance.random() < 0.8:
            yield [*ids, "war tie", 2, *cards, 20 if war[:-1] == dealer_war[:-1] else -2]


def with_voids(rows, chance):
    """One round in twenty is voided and refunded, whatever its cards."""
    voided = {name: chance.random() < 0.05 for name, *_ in rows[1:]}
    yield [*rows[0], "status"]
    for row in rows[1:]:
        yield [*row[:-1], 0, "void"] if voided[row[0]] else [*row, "settled"]


def sorted_by_result(rows, chance):
    return [rows[0], *sorted(rows[1:], key=lambda row: float(row[-1]))]


def id_for_each_seat(rows, chance):
    return [rows[0], *([f"{row[0]}{row[2]}", *row[1:]] for row in rows[1:])]
