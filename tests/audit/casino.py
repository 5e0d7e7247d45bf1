"""A simulated casino that writes hand logs. It deals and pays with none of the package's code."""

import csv
import random
from dataclasses import dataclass

HEADER = (
    "round,shoe,seat,stake,tie stake,player card,dealer card,choice,"
    "player war card,dealer war card,net"
)
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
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

    def write(self, path, rounds, seed=0):
        with open(path, "w", newline="") as file:  # noqa: PTH123
            file.write(HEADER + "\n")
            csv.writer(file, lineterminator="\n").writerows(self.rows(rounds, seed))
        return path
