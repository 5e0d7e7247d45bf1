"""The cards that a round is dealt from."""

from dataclasses import dataclass, field
from functools import cached_property
from math import perm

from warodds.errors import InputError, plural, quoted
from warodds.exact import read_whole
from warodds.game.cards import RANKS, STANDARD_DECK, SUITS, Card, Cards, write_cards

MAX_DECKS = 10**6
USUAL_DECKS = (1, 2, 3, 4, 5, 6, 7, 8, None)
_INFINITE = {"inf", "infinite", "infinity", "∞"}


def read_decks(value: object) -> int | None:
    """A number of decks, or None for an infinite shoe."""
    if isinstance(value, str) and value.strip().lower() in _INFINITE:
        return None
    try:
        return read_whole(value, 1, MAX_DECKS)
    except InputError:
        raise InputError(
            f"{quoted(value)} is not a number of decks: "
            f"use a whole number from 1 to {MAX_DECKS:,}, or inf."
        ) from None


def write_decks(decks: int | None) -> str:
    """A number of decks in the form that `read_decks` reads."""
    return "inf" if decks is None else str(decks)


def decks_in_words(decks: int | None) -> str:
    """A number of decks in a sentence: "6 decks", "an infinite shoe"."""
    return "an infinite shoe" if decks is None else plural(decks, "deck")


@dataclass(frozen=True)
class Shoe:
    """Copies of a deck, less the cards removed.

    An infinite shoe (`decks` is None) is one deck drawn from with replacement.
    """

    decks: int | None
    deck: Cards = STANDARD_DECK
    removed: Cards = ()
    ranks: tuple[int, ...] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        if self.removed and self.decks is None:
            raise InputError("cannot remove cards from an infinite shoe: give a number of decks.")
        for card, _ in self.removed:
            for kind in {card, Card(card.rank)}:
                taken, held = _count(self.removed, kind), self._held(kind)
                if taken > held:
                    raise InputError(
                        f"cannot remove {taken:,} {kind.plural}: "
                        f"a shoe of {decks_in_words(self.decks)} holds {held:,}."
                    )
        ranks = [0] * len(RANKS)
        for cards, factor in ((self.deck, self.decks or 1), (self.removed, -1)):
            for card, copies in cards:
                ranks[card.rank] += factor * copies
        object.__setattr__(self, "ranks", tuple(ranks))

    def __str__(self) -> str:
        return f"{decks_in_words(self.decks)} {self.changes}".strip()

    @property
    def changes(self) -> str:
        """How it differs from full standard decks, in words."""
        deck = f"of {write_cards(self.deck)}" if self.deck != STANDARD_DECK else ""
        return f"{deck} less {write_cards(self.removed)}".strip() if self.removed else deck

    @property
    def size(self) -> int:
        """The number of cards left; for an infinite shoe, those of one deck."""
        return sum(self.ranks)

    @cached_property
    def cards(self) -> Cards:
        """The cards left, by rank and suit."""
        for card, _ in (*self.deck, *self.removed):
            if card.suit is None and self.ranks[card.rank]:
                raise InputError(
                    f"a bet reads suits, so each of the {card.plural} needs one: "
                    f'write "{Card(card.rank, 1)}" rather than "{card}".'
                )
        kinds = (
            Card(rank, suit)
            for rank, left in enumerate(self.ranks)
            for suit in range(len(SUITS))
            if left
        )
        return tuple((card, self._held(card) - _count(self.removed, card)) for card in kinds)

    def kinds(self, by_suit: bool) -> Cards:
        """The cards left, with suits told apart only if asked."""
        return self.cards if by_suit else tuple((Card(r), n) for r, n in enumerate(self.ranks))

    def ways(self, cards: int, draws: int, gone: int = 0) -> int:
        """The ordered ways to draw from so many cards, once `gone` of them have been dealt."""
        if self.decks is None:
            return int(cards**draws)
        return perm(max(cards - gone, 0), draws)

    def require(self, cards: int, purpose: str) -> None:
        """Refuse a shoe that could run out."""
        if self.size < (1 if self.decks is None else cards):
            raise InputError(
                f"the shoe is too short: it holds {plural(self.size, 'card')} "
                f"and {purpose} can take {cards}, burns included."
            )

    def _held(self, kind: Card) -> int:
        return _count(self.deck, kind) * (self.decks or 1)


def _count(cards: Cards, kind: Card) -> int:
    return sum(n for card, n in cards if card.rank == kind.rank and kind.suit in (None, card.suit))
