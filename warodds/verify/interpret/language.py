"""A file's texts as labels, as values and as sentences, each parsed once."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from warodds.verify.claims import Facts
from warodds.verify.interpret.parsing import SENTENCE, VALUE, Phrase
from warodds.verify.interpret.phrases import parse
from warodds.verify.interpret.tokens import Lexicon, Token, levelled
from warodds.verify.numerals import tidy

# Roles of columns whose numbers are labels, and not claims.
NUMBER_ROLES: tuple[str, ...] = ("decks", "cards", "stake", "commission", "rounds", "confidence")
NUMBER_ROLES += ("paytable", "table", "ties", "seats")
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.,]*\d(%|/\d+| (to|for) 1)?")
_NO_VALUE = re.compile(r"(?i)[-\u2013\u2014.]{1,3}|n[./] ?a\.?|na|undefined|not applicable")
_NUMBERED_NOTE = re.compile(r"(\[\d\]|\(?\d\)|\d\.) +[A-Za-z]")
_INDEX = re.compile(r"(?!P\()([A-Z]|[IVX]+)\b\W*(\(.*\)|\d.*)?")
_JOINS = ("and", "but", "while", "whereas", "or", "versus", "vs", ";", "/", "|")
_BREAKS = (*_JOINS, ",", "(", ")", "=", "≈", "[", "]")
_SHARED = ("decks", "play", "base", "bonus")


class Reading(NamedTuple):
    """A label read as a name, and as the name of an outcome. They are one if it names none."""

    name: Phrase
    event: Phrase


def is_blank(text: str) -> bool:
    """Whether a cell says that it holds no value."""
    return bool(_NO_VALUE.fullmatch(text))


def is_figure_like(value: str) -> bool:
    """Whether a number could hardly be anything but a figure."""
    return not re.fullmatch(r"[\d,' ]+", value) or bool(re.fullmatch(r"\d+,\d\d?", value))


class Language:
    """Reads texts with one lexicon, and remembers what it has read."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.tokens = cache(lexicon.tokens)
        self.label = cache(self._label)
        self.is_value = cache(self._is_value)

    def name(self, text: str) -> Phrase:
        """A label read as a name, whatever its column."""
        return self.label(text, "").name

    def _label(self, text: str, role: str) -> Reading:
        if facts := self._named(text, role):
            return Reading(name := Phrase(facts), name)
        tokens = self.tokens(text)
        if role == "ties" and len(tokens) == 1 and tokens[0].has("count"):
            tokens = self.tokens(f"{text} ties in a row")
        elif role in NUMBER_ROLES and tokens and tokens[0].has("value", "count"):
            named = [Token(role, {"role": role}), *tokens]
            tokens = tokens if parse(named).role else named  # unless the role's word is left over
        event = parse(tokens, role, as_event=True)
        if (
            role == "paytable"
            and "event" in event.facts
            and not event.left_over
            and not tokens[0].has("value")
        ):
            return self.label(text, "")  # a column headed "Paytable" may hold its lines
        name = self._without_index(text, tokens, role)
        cues = event.facts.get("event")
        can_be_event = role == "ties" or role not in ("bet", "strategy", *NUMBER_ROLES)
        return Reading(name, event if cues == ("total",) or (cues and can_be_event) else name)

    def _named(self, text: str, role: str) -> Facts:
        """The fact that a whole label is, where its text is a name in the rules."""
        name = self.lexicon.translated(text)
        if role == "table" or (role == "rules" and text.lower().endswith(".toml")):
            return {role: text}
        if name in self.lexicon.paytables and (
            role in ("paytable", "scenario", "rules") or not name.isdigit()
        ):
            return {"paytable": name}
        return {"own": True} if role == "rules" and name in self.lexicon.titles else {}

    def _without_index(self, text: str, tokens: list[Token], role: str) -> Phrase:
        """A letter only tells rows apart, and so does the name of a paytable or a scenario."""
        name, own = parse(tokens, role), re.split(r"[(,:]| - ", text)[0].strip()
        if role == "paytable" and own and (name.left_over or name.values or not self.tokens(own)):
            name = parse(self.tokens(text.removeprefix(own)), role)
            name.facts["paytable"] = levelled(own)
        elif role == "scenario" and not name.doubts:
            name.unknown, name.values = [], list(filter(is_figure_like, name.values))
        elif index := _INDEX.fullmatch(text):
            name = parse(self.tokens(text.removeprefix(index[1])), role)
        return name

    def _is_value(self, text: str) -> bool:
        """Whether a cell is a number, perhaps with words after it."""
        if _PLAIN_NUMBER.fullmatch(text):
            return True
        if _NUMBERED_NOTE.match(text):
            return False
        tokens = [token for token in self._value_tokens(text) if not token.has("break")]
        if not tokens or not tokens[0].has("value") or "bet" in self.name(text).facts:
            return False
        rest = parse(tokens[1:])
        # "2 ties in a row" is a label.
        says_more = rest.left_over or rest.role == "ties" or rest.facts.keys() - {"unit", "base"}
        return not (tokens[0].has("count") and says_more)

    def _value_tokens(self, text: str) -> list[Token]:
        return self.tokens(tidy(text))

    def values(self, text: str) -> list[Phrase]:
        """Each value in a cell, with what the cell itself says of it."""
        if _PLAIN_NUMBER.fullmatch(text):
            return [Phrase(values=[text])]
        first, *rest = self._value_tokens(text) or [Token("", {})]
        if first.has("value") and not rest and ".." not in first.text:
            return [Phrase(values=[text])]
        return self.statements(text, VALUE)

    def statements(self, text: str, role: str = SENTENCE) -> list[Phrase]:
        """A phrase for each value in a sentence. A clause takes what it lacks from the last."""
        phrases = [parse(group, role) for group in _grouped(_with_decks(self.tokens(text)), role)]
        last = dict(phrases[-1].facts)
        for before, phrase in pairwise(phrases):
            own = phrase.facts.keys()
            dropped = {"event", "unit", "extreme"} if "figure" in own else set()
            dropped |= {"odds"} if own & {"bet", "odds"} else set()
            dropped |= {"figure"} if not phrase.values else set()
            phrase.facts = {
                k: x for k, x in before.facts.items() if k not in dropped
            } | phrase.facts
        for phrase in phrases[:-1]:  # "The edge is 2.90% and the RTP 97.10% with eight decks."
            if last.get("figure") not in (None, phrase.facts.get("figure")):
                phrase.facts = {k: x for k, x in last.items() if k in _SHARED} | phrase.facts
        return phrases


def segments(tokens: Sequence[Token], breaks: Sequence[str]) -> list[list[Token]]:
    """Tokens cut before each of the breaks."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in breaks and parts[-1]:
            parts.append([])
        parts[-1].append(token)
    return parts


def _with_decks(tokens: list[Token]) -> list[Token]:
    """Once decks are named, "2.90% with eight" is about decks too."""
    said, has_decks = list(tokens), False
    for at, token in enumerate(tokens):
        is_last = at + 1 == len(tokens) or tokens[at + 1].text in _BREAKS
        if has_decks and is_last and token.has("count") and tokens[at - 1].text in ("with", "for"):
            said[at] = Token(token.text, {"decks": (str(token.senses["count"]),)})
        has_decks |= token.has("decks")
    return said


def _grouped(tokens: Sequence[Token], role: str) -> list[list[Token]]:
    """The clauses of a sentence, gathered so that each group has one value."""
    groups: list[list[Token]] = []
    waiting: list[Token] = []
    for part in segments(tokens, _BREAKS):
        phrase = parse(part, role)
        if phrase.values or ("odds" in phrase.facts and part[0].text != "("):
            groups.append(waiting + part)
            waiting = []
        elif waiting or not groups or part[0].text in _JOINS:
            waiting += part
        else:
            groups[-1] += part
    return [*groups[:-1], [*(groups[-1] if groups else ()), *waiting]]
