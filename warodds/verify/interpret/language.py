"""The one parser. A text gives facts only if all its words are known and no fact comes twice."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, reduce
from itertools import zip_longest
from typing import NamedTuple

from warodds import exact
from warodds.amounts import Amount
from warodds.analysis.volatility import read_confidence
from warodds.engine import settlement
from warodds.errors import InputError, word
from warodds.game.cards import STANDARD_DECK
from warodds.game.loading import presets
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN
from warodds.game.shoe import read_decks, write_decks
from warodds.meanings import IGNORE
from warodds.verify import numerals
from warodds.verify.facts import (
    COMBINATIONS,
    NO_FACTS,
    PAYOUT,
    PROBABILITY,
    RETURN,
    Event,
    Facts,
    Happening,
    together,
)
from warodds.verify.interpret.outcomes import event_named
from warodds.verify.interpret.words import (
    PAYTABLE_NAME,
    Lexicon,
    Token,
    UnknownWordError,
    key_of,
    phrases_in,
    read_rate,
    vocabulary,
)
from warodds.verify.submission import sentence

OUTCOME, REFERENCE, NOTES = "outcome", "reference", "notes"
ASIDE_ROLES = (REFERENCE, NOTES)
SETTING_ROLES = {
    **{x: x for x in ("bet", "play", "rules", "decks", "paytable", "stake", "table")},
    **{x: x for x in ("commission", "base", "rounds", "confidence")},
    "cards": "decks",
}
PLACEHOLDERS = frozenset(("-", "--", "\u2013", "\u2014", "n/a"))
_CODE = re.compile(r"(?=.*\d)[\w./-]+")
_INITIAL_BET = re.compile(r"(?<!per )\b(initial|original) (bet|wager)", re.I)


class Phrase(NamedTuple):
    """What a text says. If it has a `problem`, it is open and says nothing."""

    facts: Facts = NO_FACTS
    role: str = ""  # what it would make of the cells that it heads
    values: tuple[str, ...] = ()  # the forms of its one value, or the ends of a range
    is_range: bool = False
    problem: str = ""
    may_be_a_rule: bool = False  # as "surrender" may, and "always surrender" may not
    is_sentence: bool = False

    def as_label(self) -> "Phrase":
        """The same in a header or a heading, where odds say which game the figures are for."""
        is_odds = len(self.values) == 1 and numerals.ODDS.fullmatch(self.values[0])
        if is_odds and self.facts.figure in (None, PAYOUT):
            with suppress(InputError):
                odds = numerals.read_pay(self.values[0])
                return Phrase(self.facts._replace(odds=odds, figure=None))
        return self


class Language:
    """Reads texts in the words of some rules, and in those that the user has explained."""

    def __init__(self, lexicon: Lexicon, meanings: Mapping[str, str]) -> None:
        self.lexicon = lexicon
        self.meanings = {word(numerals.tidy(text)): x for text, x in meanings.items()}
        longest_first = map(re.escape, sorted(self.meanings, key=len, reverse=True))
        self._explained = re.compile(
            rf"(?<![\w.,])(?:{'|'.join(longest_first)})(?!\w|[.,]\d)", re.I
        )
        self._lines = {
            word(ending.name): ending.name
            for rules in lexicon.games
            for bet in rules.wagers
            for ending in settlement.endings(rules, bet, settlement.ONE)
        }
        self.read = cache(self._read)

    def explained(self, text: str) -> str:
        """A text, with each word that the user has explained replaced by its meaning."""

        def meaning(match: re.Match[str]) -> str:
            given = self.meanings.get(word(match[0]), match[0])
            return "" if given.lower() == IGNORE else given

        explained, count = self._explained.subn(meaning, numerals.tidy(text))
        return explained if count and self.meanings else text

    def _read(self, text: str, role: str = "") -> Phrase:
        """What a text says. `role` is that of its column, or PAYOUT under a header of pays."""
        if (text := numerals.tidy(text)).lower() in PLACEHOLDERS:
            return Phrase(problem="It gives no value.")
        try:
            if (facts := self._bare(text, role)) is not None:
                return Phrase(facts)
            key, colon, rest = text.partition(": ")
            if colon and (facts := self._setting(key, rest)):
                return Phrase(facts)
            if values := numerals.forms_of(text) or _pay_in_words(text, role):
                return Phrase(values=values)
            if ends := numerals.ends_of(text):
                return Phrase(values=ends, is_range=True)
            return self._in_words(text, role)
        except InputError as error:
            return Phrase(problem=sentence(error.problems[0]))

    def _bare(self, text: str, role: str) -> Facts | None:
        """What a bare number or name means in a column with this role."""
        for fact, listing in vocabulary()["under"].get(role, {}).items():
            if key_of(text) in map(key_of, phrases_in(listing)):
                return self._own_bet(text) or NO_FACTS._replace(**{role: fact})
        if role == "rules" and (text.lower() in presets() or text.lower().endswith(".toml")):
            return Facts(rules=text.lower() if text.lower() in presets() else text)
        if role in ("paytable", "table"):
            token = self.lexicon.phrases.get(key_of(f"{role} {text.upper()}"))
            if token or (role == "paytable" and re.fullmatch(PAYTABLE_NAME, text, re.I)):
                return token.facts if token else Facts(paytable=text)
        if role == REFERENCE and _CODE.fullmatch(text) and not self.read(text).facts.stated:
            return NO_FACTS
        return self._number(text, role) if role else None

    def _setting(self, key: str, text: str) -> Facts | None:
        """A text such as "Basis: initial bet" says what a cell under that header would."""
        name = self.lexicon.phrases.get(key_of(key))
        is_a_header = name and name.role in vocabulary()["under"] and not name.facts.stated
        return self._bare(text, name.role) if name and is_a_header else None

    def _own_bet(self, text: str) -> Facts | None:
        bet = self.lexicon.games[0].bet_called(text)
        return Facts(bet=bet) if bet else None

    def _number(self, text: str, role: str) -> Facts | None:
        if role == "decks" and re.fullmatch(r"\d+(\.0)?|inf(inite|inity)?|∞", text, re.I):
            return Facts(decks=write_decks(read_decks(text)))
        if role in ("commission", "confidence") and re.fullmatch(r"[\d.,]+ ?%", text):
            rate = read_rate(text.rstrip(" %"))
            return (
                Facts(commission=rate)
                if role == "commission"
                else Facts(confidence=read_confidence(rate))
            )
        if not Amount.of(text).marks:
            return None
        if role == "stake":
            return Facts(stake=exact.read_positive_money(text))
        if role == "rounds":
            return Facts(rounds=int(numerals.read_count(text, None)))
        if role in ("cards", "cards_per_deck") and self.lexicon.has_plain_decks:
            decks, spare = divmod(int(numerals.read_count(text, None)), len(STANDARD_DECK))
            if role == "cards" and decks and not spare:
                return Facts(decks=str(decks))
            if (decks, spare) == (1, 0):
                return NO_FACTS
        return None

    def _in_words(self, text: str, role: str) -> Phrase:
        """The text as plain words, or as the name of an outcome where that is what it must be."""
        failures: list[InputError] = []
        plain = self._tried(text, failures, as_outcome=False)
        if plain and role != OUTCOME and not _needs_an_event(plain.facts):
            return plain
        if (outcome := self._tried(text, failures, as_outcome=True)) and outcome.facts.event:
            return outcome
        if word(text) in self._lines and (role == OUTCOME or not plain):
            return Phrase(Facts(event=Event(Happening.LINE, line=self._lines[word(text)])))
        if plain:
            return plain
        # The way of reading that came furthest has the fault that is worth telling.
        if role != OUTCOME and not all(isinstance(x, UnknownWordError) for x in failures):
            raise failures[0]
        raise max(reversed(failures), key=lambda x: getattr(x, "at", len(text)))

    def _tried(self, text: str, failures: list[InputError], as_outcome: bool) -> Phrase | None:
        try:
            return self._phrase(list(self.lexicon.tokens(text, as_outcome)), text)
        except InputError as error:
            failures.append(error)
            return None

    def _phrase(self, tokens: list[Token], text: str) -> Phrase:
        if tokens and all(token.is_link for token in tokens):
            raise InputError("It has no noun.")
        facts = reduce(together, (token.facts for token in tokens), NO_FACTS)
        if cues := _cues(tokens):
            facts = together(facts, Facts(event=event_named(cues)))
        roles = {token.role for token in tokens} - {""}
        role = roles.pop() if len(roles) == 1 else ""
        values = tuple(token.value for token in tokens if token.value and token.cue is None)
        if values[1:]:
            raise InputError("It has more than one number.")
        if values and not facts.figure and (stated := self._number(values[0], role)) is not None:
            facts, values = together(facts, stated), ()
        if facts.odds is not None and facts.figure in (PAYOUT, "odds") and not values:
            facts, values = facts._replace(odds=None), (write_odds(facts.odds),)
        is_loose = role != "play" and any(x.is_ambiguous and x.facts.play for x in tokens)
        phrase = Phrase(
            facts, role, values, may_be_a_rule=is_loose, is_sentence=any(x.is_verb for x in tokens)
        )
        _refuse_other_senses(phrase, tokens, text)
        return phrase


def _refuse_other_senses(phrase: Phrase, tokens: list[Token], text: str) -> None:
    """Refuse known words that may together say more than their facts do."""
    facts = phrase.facts
    is_about_the_game = facts.bet or facts.event or facts.figure or facts.is_side_bet
    if phrase.is_sentence and is_about_the_game and not phrase.values:
        raise InputError("It is a sentence about the game, and has no figure to check.")
    if (facts.bet, facts.figure, facts.base) == (MAIN, "rtp", None) and _INITIAL_BET.search(text):
        raise InputError('"Initial bet" may name the bet or the base of the RTP.')
    if (phrase.may_be_a_rule and facts.figure in ("hit_frequency", RETURN)) or (
        facts.event == Event(Happening.WAR) and facts.figure == "hit_frequency"
    ):
        raise InputError("It may be about a strategy, or about an outcome.")
    if facts.reach and facts.unchecked:
        raise InputError("Simulated, observed and required figures are not checked.")
    for token, following in zip_longest(tokens, tokens[1:]):
        if token.is_link and token.is_ambiguous and (following is None or following.value):
            raise InputError("Its number may be a bound or a difference.")


def _cues(tokens: list[Token]) -> list[str]:
    """The cues of an outcome's name. A small whole number before one counts ties."""
    for at, token in enumerate(tokens[:-1]):
        if len(token.value) == 1 and tokens[at + 1].cue in ("tie", "row"):
            tokens[at] = Token(cue=token.value)
    cues = [token.cue for token in tokens if token.cue]
    return cues if set(cues) - {"then"} else []


def _needs_an_event(facts: Facts) -> bool:
    """Whether a word such as "tie" or "surrender" beside this figure names what happens."""
    return facts.figure in (PROBABILITY, COMBINATIONS) or (
        facts.figure == PAYOUT and facts.play is not None
    )


def _pay_in_words(text: str, role: str) -> tuple[str, ...]:
    is_pay = text.lower() in numerals.PAYS_IN_WORDS or re.fullmatch(r"loses? \d[\d./]*", text, re.I)
    return (text,) if role == PAYOUT and is_pay else ()
