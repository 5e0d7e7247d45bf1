"""What a line or a paragraph says: its claims, its settings, and what cannot be placed.

Beside a table, any word of the game that is not understood leaves the text unread. In running
prose only a figure does, or a sentence that seems to give a rule or an assumption.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from warodds.errors import listed, quoted
from warodds.verify.claims import Facts
from warodds.verify.interpret.language import Language, is_figure_like, segments
from warodds.verify.interpret.parsing import TITLE, Phrase, merge, with_named_bets
from warodds.verify.interpret.phrases import parse
from warodds.verify.interpret.prose import (
    doubts_in_prose,
    is_of_the_game,
    over_every_game,
    paying_both,
    share_lost,
)
from warodds.verify.interpret.tokens import Token

MAX_SENTENCE = 1_500
_NUMBERING = re.compile(
    r"^(?:[\u2022#>-]+|[QA]:|\(?\d\d?(?:\.\d\d?){0,3}[.)]?(?= +[A-Z][a-z])(?! +(?:Deck|Pack))) +"
)
_SENTENCE_END = re.compile(
    r"(?<=[\w%)\"][.!?])(?<!\b(?:vs|[nN]o|pp|cf|St)\.)(?<!\b\w\.\w\.)(?<!Std\.) +(?=[A-Z(\"])"
)
_VERBS = ("is", "are", "has", "have", "does", "pays", "pay", "wins", "will", "costs", "loses")
_NAMING_ROLES = ("bet", "figure", "scenario", "paytable")  # "Wager: tie" is a title
_OF_THE_GAME = {"decks", "rules", "bonus", "aces", "play", "best", "paytable", "tie.surrender"}
_OF_THE_GAME |= {"commission", "commission_on", "hint"}
_IN_WHOLE_NUMBERS = ("combinations", "minimum_bet", "maximum_bet", "max_win", "payout")


@dataclass
class Said:
    """All that a text says."""

    facts: Facts = field(default_factory=dict)
    claims: list[Phrase] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unchecked: list[bool] = field(default_factory=list)  # for each such sentence: is it of the game
    is_title: bool = False  # it names what follows, and makes no statement
    looks_back: bool = False  # it speaks of what is above


class SentenceReader:
    """Reads one line or paragraph."""

    def __init__(self, language: Language, text: str, is_prose: bool, may_head: bool) -> None:
        self.language, self.text, self.is_prose = language, text, is_prose
        sentences = _SENTENCE_END.split(_NUMBERING.sub("", " ".join(text.split())))
        self.may_head = may_head and not is_prose and len(sentences) == 1
        self.said = Said(is_title=self.may_head)
        self.subject: Facts = {}  # the bet that the last sentence was about
        for sentence in sentences:
            if len(sentence) > MAX_SENTENCE:
                self.said.problems.append(f"a sentence is longer than {MAX_SENTENCE:,} characters.")
            else:
                self._read(sentence)
        if self.said.facts.get("commission") and (base := self.said.facts.pop("base", None)):
            self.said.facts["commission_on"] = base.replace("wagered", "total")

    def _read(self, sentence: str) -> None:
        tokens, phrases = self.language.tokens(sentence), self.language.statements(sentence)
        if any(token.text in ("game", "overall", "casino war") for token in tokens):
            self.subject = {}
        self.said.looks_back |= any(token.text in ("above", "preceding") for token in tokens)
        if any(map(self._is_claim, phrases)):
            self.said.is_title = False
            is_sentence = any(token.has("verb") for token in tokens)
            texts = {token.text for token in tokens}
            if sweeping := [token.text for token in tokens if token.has("regardless")]:
                self._doubt(sweeping)  # one game's figure does not show it
            is_a_pay = any(phrase.facts.get("figure") == "payout" for phrase in phrases)
            if is_a_pay and (both := paying_both(tokens)):
                self._doubt(both)
            for phrase in phrases:
                if "it" in texts and "by" not in texts and self.said.claims:  # "it rises to 3.70%"
                    phrase.facts.setdefault("figure", self.said.claims[-1].facts.get("figure"))
                self._read_claim(phrase, is_sentence)
        elif not sentence.endswith("?") or any(phrase.values for phrase in phrases):
            is_whole = self.is_prose or _role(tokens) == "reference"  # as an address is
            parts = segments(tokens, (";",) if is_whole else (",", ";", "|", "-"))
            for part in parts:
                self._read_setting(part, is_alone=len(parts) == 1)
        bets = [phrase.facts["bet"] for phrase in phrases if "bet" in phrase.facts]
        self.subject = {"bet": bets[-1]} if bets else self.subject

    def _is_claim(self, phrase: Phrase) -> bool:
        """Whether it gives a figure. One with only a bet or a play may take a title's."""
        facts = phrase.facts
        if "figure" not in facts and any(re.match(r"\W[\d.,]+\.\.", v) for v in phrase.values):
            facts["figure"] = "limits"
        if facts.get("figure") in _IN_WHOLE_NUMBERS and not self.is_prose:
            return bool(phrase.values)
        is_named = facts.keys() & {"figure", "bet", "play", "decks"}
        return bool(is_named) and any(map(is_figure_like, phrase.values))

    def _read_claim(self, phrase: Phrase, is_sentence: bool) -> None:
        doubts = phrase.unplaced + (phrase.modifying if is_sentence else phrase.unknown)
        if phrase.facts.get("figure") == "payout" or "odds" in phrase.facts:
            doubts = [word for word in doubts if word != "returned"]  # as a winning stake is
        if doubts:
            self._doubt(doubts)
        elif self._is_claim(phrase):
            phrase.facts = self._opening_decks() | self.subject | phrase.facts
            self.said.claims.append(phrase)
        elif self._has_no_stray_value(phrase):
            merge(self.said.facts, self._with_odds_by_bet(phrase.facts, only_odds=True))

    def _opening_decks(self) -> Facts:
        """A paragraph that opens with one shoe is about that shoe until it names another."""
        named = {claim.facts.get("decks") for claim in self.said.claims}
        return {"decks": named.pop()} if len(named) == 1 and None not in named else {}

    def _read_setting(self, tokens: list[Token], is_alone: bool) -> None:
        role = _role(tokens)
        phrase = parse(tokens, role or TITLE)
        facts = self._with_odds_by_bet(phrase.facts)
        if self._is_statement(tokens, phrase, role, is_alone):
            self.said.is_title = False
            facts = _of_a_statement(facts, tokens, phrase, self.is_prose)
        self.said.is_title &= role in ("", *_NAMING_ROLES)
        if role == "reference" and not facts.keys() - {"status", "unit"}:
            phrase = Phrase(
                values=[v for v in phrase.values if "%" in v],
                unplaced=[t.text for t in tokens if t.has("grave")],
            )
        if self.is_prose:
            facts = _from_prose(facts | share_lost(tokens), phrase)
            doubts = doubts_in_prose(tokens, phrase, facts)
            if phrase.left_over or not facts:
                self.said.unchecked.append(is_of_the_game(tokens))
        else:
            facts = self._from_a_line(facts, phrase, role, tokens)
            doubts = _doubts_in_a_line(tokens, phrase, role)
        if doubts:
            self._doubt(doubts)
        elif self._has_no_stray_value(phrase):
            merge(self.said.facts, facts)

    def _is_statement(self, tokens: list[Token], phrase: Phrase, role: str, is_alone: bool) -> bool:
        """Whether it says something of a bet or a play, and not that the figures are for it."""
        words = [
            token
            for token in with_named_bets(tokens)
            if not token.has("break") or token.text in (":", "(")
        ]
        verb = next((n for n, token in enumerate(words) if n and token.text in (*_VERBS, ":")), 0)
        has_odds, may_head = "odds" in phrase.facts, is_alone and self.may_head
        is_item = any(name.has("figure") and mark.text == ":" for name, mark in pairwise(words))
        if has_odds and (is_item or any(token.text.endswith("card wins") for token in words)):
            return True  # "Tie bet pays: 11 to 1" is one of a list, and heads nothing
        if verb and not role and words[verb - 1].has("bet", "play") and not words[0].has("scope"):
            if words[verb].text == ":":
                return (
                    has_odds
                    or not phrase.kinds.isdisjoint(("remark", "denial"))
                    or "tie.surrender" in phrase.facts
                )
            # "Tie bet pays 11 to 1" heads a table.
            return not (has_odds and may_head and words[0].has("named"))
        if remarks := [n for n, token in enumerate(words) if token.has("remark", "denial")]:
            is_a_name = not verb or words[verb].text == ":"  # "Section 4: Optional tie bet"
            at = remarks[0]
            opens = not at or words[at - 1].text in ("(", ":") or words[at - 1].has("reference")
            return not (may_head and words[at].text == "optional" and opens and is_a_name)
        is_rule = "tie.surrender" in phrase.facts and not may_head
        is_added = any(
            link.text in ("with", "including", "plus") and bet.has("bet", "sides")
            for link, bet in pairwise(words)
        )
        return is_rule or is_added or (self.is_prose and "scope" not in phrase.kinds)

    def _with_odds_by_bet(self, facts: Facts, only_odds: bool = False) -> Facts:
        """Stated odds under the name of their own bet, so that other bets' figures pass them by."""
        own = {} if only_odds else dict(facts)
        bets = facts.get("bet") or self.subject.get("bet") or self.said.facts.get("bet")
        if "odds" in facts and (bets or only_odds or self.is_prose):
            own.pop("odds", None)
            own |= {f"odds {bet}": facts["odds"] for bet in bets or ("main",)}
        return own

    def _from_a_line(self, facts: Facts, phrase: Phrase, role: str, tokens: list[Token]) -> Facts:
        if "rules" in facts and role != "rules":
            facts["titled"] = facts.pop("rules")
        # Only a plain title may say that a whole table is simulated, and so goes unchecked.
        is_plain = len(tokens) < 5 and not any(token.text in ("and", "&", "/") for token in tokens)
        if (
            facts.get("status") != "measured"
            or not (self.may_head and is_plain)
            or phrase.left_over
        ):
            facts.pop("status", None)
        return {
            key: value
            for key, value in facts.items()
            if key not in ("seats", "extreme") and (value or key not in ("base", "unit", "figure"))
        }

    def _has_no_stray_value(self, phrase: Phrase) -> bool:
        def is_stray(value: str) -> bool:
            if self.is_prose:  # where 2.1 is a section, and $5 an example
                return is_figure_like(value) and not re.fullmatch(
                    r"[1-9]\d*(\.\d+)+|\W[\d.,]+", value
                )
            return is_figure_like(value) or len(value) < (3 if "soft" in phrase.kinds else 2)

        for value in filter(is_stray, phrase.values):
            shown = value.replace("..", " to ")
            self.said.problems.append(
                f"{quoted(self.text)} has {shown}, but no known header or name says what that is."
            )
        return not any(map(is_stray, phrase.values))

    def _doubt(self, words: Sequence[str]) -> None:
        self.said.problems.append(not_placed(self.text, words))


def _role(tokens: list[Token]) -> str:
    """What the name before a colon says that the rest is."""
    texts = [token.text for token in tokens]
    return parse(tokens[: texts.index(":")], TITLE).role if ":" in texts else ""


def not_placed(text: str, words: Sequence[str]) -> str:
    """The problem with a text that has these words left over."""
    named = listed(map(quoted, list(dict.fromkeys(words))[:4]))
    return f"{quoted(text)} may bear on the game, and {named} was not understood in it."


def _of_a_statement(facts: Facts, tokens: list[Token], phrase: Phrase, is_prose: bool) -> Facts:
    """What is left of a statement's facts. Its bet does not govern the figures, but may seem to."""
    texts = " ".join(token.text for token in tokens).split()
    is_of_rules = phrase.kinds & {"remark", "denial", "condition"} or "tie.surrender" in facts
    is_done = {"always", "never"} & set(texts) or (
        is_prose and not is_of_rules and "is" not in texts
    )
    own = {key: x for key, x in facts.items() if key != "bet" and (key != "play" or is_done)}
    is_hint = (
        is_prose and "named" in phrase.kinds and not is_of_rules and "odds" not in phrase.facts
    )
    return own | ({"hint": facts["bet"]} if is_hint and len(facts.get("bet", ())) == 1 else {})


def _from_prose(facts: Facts, phrase: Phrase) -> Facts:
    keys = _OF_THE_GAME | ({"bet", "figure", "base", "unit"} if "scope" in phrase.kinds else set())
    keys |= {"base"} if facts.get("figure") in ("rtp", "return", "house_edge") else set()
    if "remark" in phrase.kinds:  # "It can also be dealt from one to eight decks"
        keys -= {"bonus"} | (
            {"decks"} if "also" in phrase.kinds or facts.get("decks", ())[1:] else set()
        )
    facts = {k: x for k, x in facts.items() if x and (k in keys or k.startswith("odds "))}
    return {"titled" if key == "rules" else key: value for key, value in facts.items()}


def _doubts_in_a_line(tokens: list[Token], phrase: Phrase, role: str) -> list[str]:
    if role in ("decks", "strategy", "bet", "base") and not phrase.facts:
        return phrase.left_over
    is_sentence = any(token.text in _VERBS for token in tokens)
    if "event" in phrase.facts and is_sentence:  # "A second tie pays the same as a win"
        return [token.text for token in tokens if token.has("event", "figure")]
    is_of_an_offer = "bet" in phrase.facts or any(
        "war" in (token.text, token.senses.get("play")) for token in tokens
    )
    is_denied = is_of_an_offer and not phrase.facts.keys() & {"bonus", "tie.surrender"}
    denials = [token.text for token in tokens if token.has("denial") and is_denied]
    return phrase.doubts or denials or over_every_game(tokens)
