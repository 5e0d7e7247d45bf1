"""A dealt card as tables and their logs spell it: 10, TH, H10, 8♥, 3HH, "A of Spades"."""

import re
import unicodedata
from contextlib import suppress

from warodds.errors import InputError, quoted
from warodds.game.cards import RANK_NAMES, SUITS, Card, read_card

_SUIT = "|".join([*(f"{suit}?" for suit in SUITS), "ss?|hh?|dd?|cc?|[♠♤♥♡♦♢♣♧]"])
_RANK = "|".join([*RANK_NAMES, r"\d{1,2}|[tjqka]"])
_CARD = re.compile(f"({_RANK})(?: of | ?)({_SUIT})?|({_SUIT}) ?({_RANK})")


def split_card(text: str) -> tuple[str, str]:
    """A card's rank as it is spelt, and the letter or symbol of its suit if it has one."""
    words = text.replace("\N{VARIATION SELECTOR-16}", "").strip()
    if len(words) == 1:
        words = unicodedata.name(words, "").partition("PLAYING CARD ")[2] or words
    words = " ".join(re.sub(r"(?<=.)[-_:](?=.)|\.0$", " ", words.lower()).split())
    if words.removesuffix("s") in RANK_NAMES[:-1] or words == "aces":  # a plural is no spade
        return words, ""
    if not (match := _CARD.fullmatch(words)):
        return words, ""
    return (match[1] or match[4]).lstrip("0") or "0", (match[2] or match[3] or "")[:1]


def card_of(rank: str, suit: str, text: str) -> Card:
    """The card with the rank and suit that `text` was split into."""
    with suppress(InputError):
        if (card := read_card(rank)).suit is None:
            return read_card(f"{card}{suit}".lower())
    raise InputError(f"{quoted(text)} is not a card: write it like A, 10 or Kh.")


def read_dealt(text: str) -> list[Card]:
    """Cards in the order in which they are written."""
    words = re.findall(r"[^\s,;]+(?: of [^\s,;]+)?", " ".join(text.split()), re.I)
    return [card_of(*split_card(word), word) for word in words]
