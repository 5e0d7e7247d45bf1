"""A phrase while it is parsed: each step takes the tokens that it understands and states facts."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from warodds.verify.claims import Facts
from warodds.verify.interpret.tokens import Token

TITLE, SENTENCE, VALUE = "title", "sentence", "value"  # where a phrase stands, if in no column
BET_WORD = re.compile(r"(side )?(bet|wager)s?")


@dataclass
class Phrase:
    """What a phrase says, and the words that are left over."""

    facts: Facts = field(default_factory=dict)
    values: list[str] = field(default_factory=list)
    role: str = ""  # what it says that its column holds
    kinds: set[str] = field(default_factory=set)  # every kind of sense among its words
    unplaced: list[str] = field(default_factory=list)  # words of the game that found no place
    unknown: list[str] = field(default_factory=list)
    beside_the_game: list[str] = field(default_factory=list)  # unknown, in a clause about it
    modifying: list[str] = field(default_factory=list)  # unknown, and qualifying a bet or a shoe

    @property
    def left_over(self) -> list[str]:
        """The words that keep it from being understood whole, as a name must be."""
        return self.unplaced + self.unknown

    @property
    def doubts(self) -> list[str]:
        """The words that keep it from being harmless, as a title or a remark may be."""
        return self.unplaced or self.beside_the_game or self.modifying


class Parsing:
    """The tokens that are still to be understood, and the phrase so far."""

    def __init__(self, tokens: Sequence[Token], role: str) -> None:
        self.role, self.whole = role, list(with_named_bets(tokens))
        self.tokens = list(self.whole)
        self.phrase = Phrase(kinds={kind for token in self.whole for kind in token.senses})
        self.facts = self.phrase.facts
        self.clauses: list[list[Token]] = [[]]
        for token in self.whole:
            if token.has("break"):
                self.clauses.append([])
            else:
                self.clauses[-1].append(token)

    def clause_of(self, token: Token | None) -> list[Token]:
        """The words between the marks on each side of a token."""
        return next((own for own in self.clauses if any(t is token for t in own)), [])

    def take(self, test: Callable[[Token], object]) -> list[Token]:
        """Remove the tokens that meet a test, and return them."""
        taken = [token for token in self.tokens if test(token)]
        self.drop(taken)
        return taken

    def drop(self, tokens: Sequence[Token]) -> None:
        """Remove these very tokens."""
        gone = set(map(id, tokens))
        self.tokens = [token for token in self.tokens if id(token) not in gone]

    def find(self, kind: str, meaning: object = None) -> list[Token]:
        """The remaining tokens with a sense of this kind, and with this meaning if one is given."""
        return [t for t in self.tokens if t.has(kind) and meaning in (None, t.senses[kind])]

    def state(self, key: str, value: Any) -> None:
        """Add a fact."""
        plays = {self.facts.get(key), value} if key == "play" else set()
        merge(self.facts, {key: value})
        if "best" in plays and self.facts["play"] not in ("best", "worst", None):
            self.facts["best"] = self.facts["play"]  # "Optimal strategy (go to war)" is advice too


def merge(facts: Facts, more: Facts) -> None:
    """Add facts of equal standing. Bets and decks add up; other facts that differ are left open."""
    for key, value in more.items():
        if key in ("bet", "decks") and key in facts:
            facts[key] = tuple(dict.fromkeys((*facts[key], *value)))
        elif key == "play" and {facts.get(key), value} in ({"best", "war"}, {"best", "surrender"}):
            facts["play"] = facts[key] if value == "best" else value
        elif facts.setdefault(key, value) != value:
            facts[key] = None


def with_named_bets(tokens: Sequence[Token]) -> Iterator[Token]:
    """Fresh tokens, with "tie bet" as one that can only be a bet."""
    is_taken = False
    for token, after in zip(tokens, [*tokens[1:], Token("", {})], strict=False):
        if is_taken:
            is_taken = False
        elif is_taken := token.has("bet") and bool(BET_WORD.fullmatch(after.text)):
            senses = {"bet": token.senses["bet"], "named": True}
            side = (
                {"side": cue} if (cue := token.senses.get("event")) in ("player", "dealer") else {}
            )
            yield Token(f"{token.text} {after.text}", senses | side)
        elif token.senses.get("rules") == "player-dealer" and after.text in (":", ","):
            yield Token(token.text, {"rules": "player-dealer"})
        else:
            yield Token(*token)
