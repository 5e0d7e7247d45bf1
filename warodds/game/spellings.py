"""A dealt card as tables and their logs spell it: 10, TH, H10, 8♥, 3HH, "A of Spades"."""

import re
import unicodedata
from collections.abc import Mapping

from warodds.errors import InputError, quoted
from warodds.game.cards import RANK_NAMES, RANKS, SUITS, Card

RANK_OF = {name.lower(): rank for names in (RANKS, RANK_NAMES) for rank, name in enumerate(names)}
RANK_OF["t"] = RANK_OF["10"]
SUIT_OF = {
    name: suit
    for suit, (full, marks) in enumerate(zip(SUITS, ("♠♤", "♥♡❤", "♦♢", "♣♧"), strict=True))
    for name in (full, full[:-1], full[0], 2 * full[0], *marks)
}


def tidy(text: str) -> str:
    """A card's or a suit's text in lower case, without what only decorates it."""
    text = re.sub("[\ufe0e\ufe0f]", "", text).strip()
    if len(text) == 1:
        text = unicodedata.name(text, "").partition("PLAYING CARD ")[2] or text
    return " ".join(re.sub(r"(?<=.)[-_:](?=.)|\.0\b|\b0(?=\d)", " ", text.lower()).split())


def read_spelt(
    text: str, ranks: Mapping[str, int] = RANK_OF, suits: Mapping[str, int] = SUIT_OF
) -> Card:
    """The card that is a rank, or a rank and a suit in either order."""
    spelt = tidy(text)
    if spelt in ranks:
        return Card(ranks[spelt])
    if spelt.removesuffix("s") not in RANK_NAMES:  # "aces" is not the ace of spades
        halves = [(spelt[:cut].strip(), spelt[cut:].strip()) for cut in range(1, len(spelt[:40]))]
        for rank, suit in [*halves, *(half[::-1] for half in halves)]:
            if rank in ranks and (suit := re.sub("^(of|de|di) ", "", suit)) in suits:
                return Card(ranks[rank], suits[suit])
    raise InputError(f"{quoted(text)} is not a card: write it like A, 10 or Kh.")


def read_suit(text: str, suits: Mapping[str, int] = SUIT_OF) -> int:
    """A suit from its name, letter or symbol."""
    if tidy(text) not in suits:
        raise InputError(f"{quoted(text)} is not a suit: write it like hearts or h.")
    return suits[tidy(text)]


def read_dealt(text: str) -> list[Card]:
    """Cards in the order in which they are written."""
    words = re.findall(r"[^\s,;]+(?: of [^\s,;]+)?", " ".join(text.split()), re.I)
    return list(map(read_spelt, words))
