"""A file's texts as labels and as statements, each parsed once."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from warodds.verify.claims import Facts
from warodds.verify.interpret.phrases import Phrase, parse
from warodds.verify.interpret.tokens import Lexicon, Token, levelled
from warodds.verify.printed import tidy

NUMBER_ROLES = ("decks", "stake", "commission", "rounds", "confidence", "paytable", "table")
_RAISED = "\u00b9\u00b2\u00b3\u2070-\u2079\u1d43-\u1d49"
_MARK = rf"[*\u2020\u2021\u00a7]{{1,3}}|(?<!\^)[{_RAISED}]|\[\w\]|\([a-c]\)"
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.,]*\d(%|/\d+| (to|for) 1)?")
_NO_VALUE = re.compile(
    r"[-\u2013\u2014.]{1,3}|n\.?/? ?a\.?|undefined|not applicable|\(irrational\)", re.I
)
_JOINS = ("and", "but", "while", "whereas", "or", "versus", "vs", ";", "/", "|")
_BREAKS = (*_JOINS, ",", "(", ")", "=", "≈", "[", "]")
_SHARED = ("decks", "play", "base", "bonus")


class Reading(NamedTuple):
    """A label read as a name, and as the name of an outcome."""

    name: Phrase
    event: Phrase


def split_marks(text: str) -> tuple[str, frozenset[str]]:
    """Text without its footnote marks, and those marks."""
    if text.isascii() and not set(text) & set("*[("):
        return text, frozenset()
    pattern = rf"^(?:{_MARK})|(?<=\S) ?(?:{_MARK})(?! ?\d)"
    return re.sub(pattern, "", text).strip(), frozenset(map(plain_mark, re.findall(pattern, text)))


def plain_mark(mark: str) -> str:
    """A footnote mark, however it was set."""
    return levelled(mark).replace("^", "").strip("[]() .")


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
        self.statements = cache(self._statements)
        self._starts_with_value = cache(self._starts_with_a_value)

    def _label(self, text: str, role: str = "") -> Reading:
        """A label in a column or a row with this role."""
        if facts := self._named(text, role):
            return Reading(Phrase(facts), Phrase(facts))
        tokens = self.tokens(text)
        if role in NUMBER_ROLES and tokens and tokens[0].senses.keys() & {"value", "count"}:
            tokens = [Token(role, {"role": role}), *tokens]
        name = parse(tokens, role)
        if role in ("paytable", "scenario") or re.fullmatch(
            r"([A-Z]|[IVX]+)\b\W*(\(.*\)|\d.*)?", text
        ):
            # A letter or a number only tells rows apart, and so does an unknown paytable's name.
            own = re.split(r"[(,:]| - ", text)[0].strip()
            if role == "paytable" and (name.left_over or name.values or not self.tokens(own)):
                name = parse(self.tokens(text.removeprefix(own)), role)
                name.facts["paytable"] = levelled(own)
            elif role == "scenario" and not name.doubts:
                name.unknown, name.values = [], list(filter(is_figure_like, name.values))
            elif len(own) == 1 or re.fullmatch("[IVX]+", own):
                name = parse(self.tokens(text.removeprefix(own)), role)
        event = parse(tokens, role, as_event=True)
        cues = event.facts.get("event")
        is_event = cues and (role not in ("bet", "strategy", *NUMBER_ROLES) or cues == ("total",))
        return Reading(name, event if is_event else name)

    def _named(self, text: str, role: str) -> Facts:
        """The fact that a whole label is, where its text is a name in the rules."""
        name = self.lexicon.translated(text)
        if role == "table":
            return {"table": text}
        if role in ("", "paytable", "scenario", "rules") and name in self.lexicon.paytables:
            return {"paytable": name} if role or not name.isdigit() else {}
        if role == "rules" and text.lower().endswith(".toml"):
            return {"rules": text}
        return {"own": True} if role == "rules" and name in self.lexicon.titles else {}

    def is_value(self, text: str) -> bool:
        """Whether a cell is a number, perhaps with words after it."""
        return bool(_PLAIN_NUMBER.fullmatch(text)) or self._starts_with_value(text)

    def _starts_with_a_value(self, text: str) -> bool:
        tokens = [t for t in self.tokens(tidy(text)) if t.senses.keys() - {"break"} != {"filler"}]
        if not tokens or "value" not in tokens[0].senses:
            return False
        rest = parse(tokens[1:])
        if "count" in tokens[0].senses:  # "2 ties in a row" is a label
            return not (rest.left_over or rest.facts.keys() - {"unit", "base"})
        return not ("odds" in parse(tokens).facts and "bet" in rest.facts)

    def values(self, text: str) -> list[Phrase]:
        """Each value in a cell, with what the cell itself says of it."""
        if _PLAIN_NUMBER.fullmatch(text):
            return [Phrase(values=[text])]
        tokens = self.tokens(tidy(text))
        if len(tokens) == 1 and ".." not in tokens[0].text:
            return [Phrase(values=[text])]
        return self.statements(text, is_cell=True)

    def _statements(self, text: str, is_cell: bool = False) -> list[Phrase]:
        """A phrase for each value in a sentence. A clause takes what it lacks from the last."""
        role = "value" if is_cell else "sentence"
        groups = _grouped(self.tokens(text), role)
        phrases = [parse(group, role) for group in groups]
        own = [dict(phrase.facts) for phrase in phrases]
        for before, phrase in zip(phrases, phrases[1:], strict=False):  # noqa: RUF007
            dropped = {"event", "unit", "extreme"} if "figure" in phrase.facts else set()
            dropped |= {"odds"} if "bet" in phrase.facts or "odds" in phrase.facts else set()
            dropped |= {"figure"} if "odds" in phrase.facts and not phrase.values else set()
            inherited = {key: x for key, x in before.facts.items() if key not in dropped}
            phrase.facts = inherited | phrase.facts
        # "The edge is 2.90% and the RTP 97.10% with eight decks."
        for phrase in phrases[:-1]:
            if own[-1].get("figure") not in (None, phrase.facts.get("figure")):
                phrase.facts = {k: x for k, x in own[-1].items() if k in _SHARED} | phrase.facts
        return phrases


def segments(tokens: Sequence[Token], breaks: Sequence[str]) -> list[list[Token]]:
    """Tokens cut before each of the breaks."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in breaks and parts[-1]:
            parts.append([])
        parts[-1].append(token)
    return parts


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
