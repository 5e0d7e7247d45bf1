"""Ranks, suits and the ways people write them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from warodds.errors import InputError, as_text, quoted, unknown
from warodds.exact import read_whole

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
RANK_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
SUITS = ("spades", "hearts", "diamonds", "clubs")
COLOURS = ("black", "red", "red", "black")
ACE = len(RANKS) - 1
ALL_RANKS = frozenset(range(len(RANKS)))
MAX_COPIES = 10**7

_RANK_OF = {
    **{symbol.lower(): rank for rank, symbol in enumerate(RANKS)},
    **{name: rank for rank, name in enumerate(RANK_NAMES)},
    "t": RANKS.index("10"),
}
_SUIT_OF = {mark: suit for suit, marks in enumerate(("s♠♤", "h♥♡", "d♦♢", "c♣♧")) for mark in marks}
_COPIES = re.compile(r"(.+?)(?:[x*\u00d7](\d+))?", re.ASCII)


class Card(NamedTuple):
    """Indexes into RANKS and SUITS. The suit is None where it is not known."""

    rank: int
    suit: int | None = None

    def __str__(self) -> str:
        return RANKS[self.rank] + ("" if self.suit is None else SUITS[self.suit][0])

    @property
    def plural(self) -> str:
        """Its name in a sentence: "aces", "sixes of hearts"."""
        name = RANK_NAMES[self.rank]
        ranks = name + ("es" if name.endswith("x") else "s")
        return ranks if self.suit is None else f"{ranks} of {SUITS[self.suit]}"


Cards = tuple[tuple[Card, int], ...]
Pair = tuple[Card, Card]  # the player's card, then the dealer's

STANDARD_DECK: Cards = tuple(
    (Card(rank, suit), 1) for rank in range(len(RANKS)) for suit in range(len(SUITS))
)


def is_tie(player: Card, dealer: Card) -> bool:
    """Whether two cards tie. Suits never matter, though `suit_order` may then break the tie."""
    return player.rank == dealer.rank


class Ranking(NamedTuple):
    """Which of two cards is the higher."""

    aces_high: bool
    suits: tuple[int, ...] = ()  # highest first, where suits decide equal ranks

    def place(self, rank: int) -> int:
        """How many ranks are below this one."""
        return rank if self.aces_high else (rank + 1) % len(RANKS)

    def lead(self, rank: int, other: int) -> int:
        """How many ranks the first is above the second."""
        return self.place(rank) - self.place(other)

    def height(self, card: Card) -> int:
        """A number that is greater for a higher card."""
        suits_above = self.suits.index(card.suit) if card.suit in self.suits else 0
        return self.place(card.rank) * len(SUITS) - suits_above


def read_cards(value: object) -> Cards:
    """Cards from text such as "A A 10 Kh 7x3", a list of those, or counts by card."""
    if isinstance(value, Mapping):
        counted = [(as_text(name).lower(), copies) for name, copies in value.items()]
    elif isinstance(value, tuple) and all(type(x) is tuple and len(x) == 2 for x in value):
        counted = [(as_text(card).lower(), copies) for card, copies in value]
    else:
        matches = (_COPIES.fullmatch(word) for word in _words(value))
        counted = [(match[1], match[2] or 1) for match in matches if match]
    counts: Counter[Card] = Counter()
    for name, copies in counted:
        counts[read_card(name)] += read_whole(copies, 0, MAX_COPIES)
    return tuple(sorted((+counts).items(), key=lambda item: (item[0].rank, str(item[0]))))


def write_cards(cards: Cards) -> str:
    """Cards in the form that `read_cards` reads."""
    return " ".join(str(card) + (f"x{copies}" if copies > 1 else "") for card, copies in cards)


def read_ranks(value: object) -> frozenset[int]:
    """Ranks from text such as "A-6" or "J Q K". An ace may stand at either end of a range."""
    if isinstance(value, frozenset) and value and value <= ALL_RANKS:
        return value
    ranks: set[int] = set()
    for word in _words(value):
        first, dash, last = word.partition("-")
        low, high = _read_rank(first), _read_rank(last if dash else first)
        if low > high and low != ACE:
            raise InputError(f"the range {quoted(word)} runs backwards: put the lower rank first.")
        ranks.update([ACE, *range(high + 1)] if low > high else range(low, high + 1))
    if not ranks:
        raise InputError('no rank is given: write ranks like "A" or "8-K".')
    return frozenset(ranks)


def write_ranks(ranks: Iterable[int]) -> str:
    """Ranks in the form that `read_ranks` reads, with runs of three or more as ranges."""
    runs: list[list[int]] = []
    for rank in sorted(ranks):
        if runs and runs[-1][-1] == rank - 1:
            runs[-1].append(rank)
        else:
            runs.append([rank])
    if len(runs) > 1 and runs[0][0] == 0 and runs[-1] == [ACE]:
        runs[0].insert(0, runs.pop()[0])
    names = [[RANKS[rank] for rank in run] for run in runs]
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else " ".join(run) for run in names)


def read_suit_order(value: object) -> tuple[str, ...]:
    """The four suits, highest first, from their names, letters or symbols."""
    names = [SUITS[_SUIT_OF[word]] if word in _SUIT_OF else word for word in _words(value)]
    if sorted(names) != sorted(SUITS):
        raise InputError(
            f'{quoted(value)} is not an order of the four suits: write it like "{" ".join(SUITS)}".'
        )
    return tuple(names)


def _words(value: object) -> list[str]:
    text = " ".join(map(as_text, value if isinstance(value, list | tuple) else [value]))
    text = re.sub(r"\s*[-\u2013]\s*", "-", " ".join(text.split()))
    return re.findall(r"[^\s,;]+", text.lower().replace("\N{VARIATION SELECTOR-16}", ""))


def _read_rank(word: str) -> int:
    if word not in _RANK_OF:
        raise InputError(unknown("rank", word, RANKS))
    return _RANK_OF[word]


def read_card(word: str) -> Card:
    """One card from lower-case text such as "a", "10h" or "k♠"."""
    if word in _RANK_OF:
        return Card(_RANK_OF[word])
    # "aces" must not pass for the ace of spades, so a suit follows a symbol only.
    if len(word) <= 3 and word[:-1] in _RANK_OF and word[-1] in _SUIT_OF:
        return Card(_RANK_OF[word[:-1]], _SUIT_OF[word[-1]])
    problem = unknown("card", word, [*RANKS, *RANK_NAMES])
    raise InputError(f"{problem} Cards are written like A, 10, Kh or 7x3.")
