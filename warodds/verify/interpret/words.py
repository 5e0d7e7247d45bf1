"""Cutting a text into what is known: phrases of the vocabulary, the rules' names, and numbers."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from warodds import exact
from warodds.engine.figures import DEALER_FIGURES, MAIN_FIGURES, SIDE_FIGURES
from warodds.errors import InputError, quoted
from warodds.game.cards import RANK_NAMES, RANKS, STANDARD_DECK
from warodds.game.loading import presets
from warodds.game.rules import COMBINED, MAIN, Rules
from warodds.game.shoe import read_decks, write_decks
from warodds.verify.facts import NO_FACTS, Event, Facts, Happening, over
from warodds.verify.numerals import ODDS, VALUE, read_count, read_pay, tidy

Key = tuple[str, ...]

PAYTABLE_NAME = r"[a-z]\d{0,3}|\d{1,3}|[ivx]{2,4}"
_FIGURES = MAIN_FIGURES | SIDE_FIGURES | DEALER_FIGURES
_WORD = re.compile(r"(?<=\w)(?:'s\b|[-._](?=\w))|(?<=[^\W\d])\.|(\w+|\S)")
_PUNCTUATION = frozenset(",:;()[]-|/\"'=.\u2022")
_MINUS = re.compile(r"(?<![\w%)])-[^\W\d]|(?<=[\d%])-(?!\w)")  # as in "-EV" and "0.93-"
_NOTE_MARK = re.compile(r"(?<=[(\[])\d[)\]]")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DECKS = {name: str(n) for n, name in enumerate(_COUNTS, 1)} | {"single": "1", "double": "2"}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}(?:er|y|ch|il|e|t))?\.?"
_RATE = r"(\d+(?:[.,]\d+)?) ?%"
_NOT_A_COUNT = r"(?![\d.,]*[ -]?(?:[%:/]\d?(?<!:)|(?:deck|pack|card|round|to\b|for\b|in\b)))"


class Token(NamedTuple):
    """A known piece of text. One with nothing set is a neutral word."""

    facts: Facts = NO_FACTS
    role: str = ""
    cue: str | None = None
    value: str = ""
    is_verb: bool = False
    is_link: bool = False
    is_ambiguous: bool = False  # in some places, which depend on its kind


class UnknownWordError(InputError):
    """A text has a word that is not known, `at` so many characters from its start."""

    at = 0


@cache
def vocabulary() -> dict[str, Any]:
    """The tables of vocabulary.toml."""
    return tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))


def phrases_in(listing: str) -> list[str]:
    """The phrases of an entry of the vocabulary."""
    return [" ".join(phrase.split()) for phrase in listing.split(",")]


def _words(text: str) -> list[tuple[str, int, int]]:
    """Each word or sign in one spelling, with its start and end. Articles are left out."""
    found = []
    for match in _WORD.finditer(text):
        word = (match[1] or "").casefold()
        is_article = word in ("the", "an") or match[1] == "a" or (word, match.start()) == ("a", 0)
        if word and not (is_article and re.match(r" \w", text[match.end() :])):
            is_plural = len(word) > 3 and word[-1] == "s" and word[-2] != "s" and word != "odds"
            found.append((word[:-1] if is_plural else word, *match.span()))
    return found


def key_of(phrase: str) -> Key:
    """A phrase as it is looked up."""
    return tuple(word for word, _, _ in _words(tidy(phrase).replace("_", " ")))


def read_rate(digits: str) -> Any:
    """The share that a percentage's digits give."""
    return exact.read_number(digits.replace(",", ".")) / 100


def _decks(count: str) -> Facts:
    return Facts(decks=write_decks(read_decks(_DECKS.get(count.lower(), count))))


_PATTERNS: list[tuple[str, Callable[..., Facts]]] = [
    (
        rf"(\d+|{'|'.join(_DECKS)}|infinite)[ -]?(?:standard )?(?:52[ -]card )?(?:deck|pack)s?"
        r"(?: of (?:52 )?cards)?",
        _decks,
    ),
    ("(infinite) shoe", _decks),
    (r"\(optional\)", Facts),
    (rf"(?:pay ?table|pt):?[ -]({PAYTABLE_NAME}){_NOT_A_COUNT}", lambda x: Facts(paytable=x)),
    (r"(\d[\d,.]*) (?:rounds|hands|games)", lambda x: Facts(rounds=int(read_count(x, None)))),
    (rf"{_RATE} confidence(?: level| interval)?", lambda x: Facts(confidence=read_rate(x))),
    (
        rf"(?:volatility index|vi) ?(?:\(|at |at the ){_RATE}(?! ?conf)",
        lambda x: Facts(figure="volatility_index", confidence=read_rate(x)),
    ),
    (rf"{_RATE} commission", lambda x: Facts(commission=read_rate(x))),
    (r"([$£€¥]\d[\d,.]*) (?:bet|stake|wager)", lambda x: Facts(stake=exact.read_positive_money(x))),
    (rf"(?:at |paying |\((?:pays?:? )?)({ODDS.pattern})", lambda x: Facts(odds=read_pay(x))),
    (r"1 in(?: [xn])?(?! ?\d)", lambda: Facts(unit="one_in")),
    (r"(?:[xn] )?(to|for) 1(?![\d.,]| ?(?:deck|pack))", lambda x: Facts(unit=x.lower())),
    # With its underscores, a figure's own name has just one meaning.
    (f"({'|'.join(x for x in _FIGURES if '_' in x)})", lambda x: Facts(figure=x.lower())),
    (
        r"(?:see )?(?:table|figure|fig\.|section|page|sheet|version|rev\.?|revision|submission|v)"
        rf":? ?\d+(?:[.-]\d+)*(?: of \d+)?{_NOT_A_COUNT}",
        Facts,
    ),
    (r"\d{4}-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]\d{4}", Facts),
    (rf"(?:\d\d? {_MONTH}|{_MONTH}(?: \d\d?,)?) \d{{4}}", Facts),
]
_COMPILED = [(re.compile(rf"(?:{pattern})(?!\w)", re.I), make) for pattern, make in _PATTERNS]


def without_references(text: str) -> str:
    """A text without its dates, and its numbers of pages, sections and versions."""
    for pattern in (pattern for pattern, make in _COMPILED if make is Facts):
        text = re.sub(rf"\b{pattern.pattern}", " ", text, flags=re.I)
    return text


class Lexicon:
    """The phrases that are known, given the rules that a file may be about."""

    def __init__(self, games: Sequence[Rules]) -> None:
        self.games = games
        self.phrases = dict(_general_phrases())
        self.has_plain_decks = all(x.shoe.deck == STANDARD_DECK and not x.remove for x in games)
        bare_bets: dict[str, str] = {COMBINED: COMBINED}
        for rules in games:
            bare_bets |= {bet: bet for bet in rules.bets} | dict.fromkeys(rules.sides, MAIN)
            bare_bets |= {x: own for own, bet in rules.side_bets.items() for x in bet.also_called}
            for name in rules.paytables:
                self._add(f"paytable {name}", Facts(paytable=name))
                if not re.fullmatch(PAYTABLE_NAME, name, re.I):
                    self._add(name, Facts(paytable=name))
            for table in rules.dealer.tables if rules.dealer else ():
                self._add(f"table {table.name}", Facts(table=table.name))
        for name, bet in bare_bets.items():
            for noun in ("bet", "wager", "side bet", "side wager"):
                self._add(f"{name} {noun}", Facts(bet=bet))
        # In the name of an outcome, "tie" is what happens and not the bet.
        self.of_outcomes = self.phrases | _cues()
        for name, bet in bare_bets.items():
            self._add(name, Facts(bet=bet))
        # "On a tie" is no bet, though the longer "on the tie bet" is.
        for link in phrases_in(vocabulary()["ambiguous"]["events"]):
            own_names = {key: x for key, x in self.phrases.items() if key[1:] and key[0] == "tie"}
            self.phrases |= {(link, "tie"): None} | {(link, *k): x for k, x in own_names.items()}
        if own := games[0].source and key_of(games[0].name):
            known = self.phrases.get(own)
            self.phrases[own] = self.of_outcomes[own] = (
                known if known and not known.facts.rules else Token()
            )
        self._longest = max(map(len, self.phrases | self.of_outcomes))

    def _add(self, phrase: str, facts: Facts) -> None:
        self.phrases[key_of(phrase)] = Token(facts)

    def tokens(self, text: str, as_outcome: bool = False) -> Iterator[Token]:
        """The pieces of a tidy text, the longest at each point."""
        phrases = self.of_outcomes if as_outcome else self.phrases
        words, at = _words(text), 0
        while at < len(words):
            word, start, end = words[at]
            found = list(_matches(text, start))
            for size in range(min(self._longest, len(words) - at), 0, -1):
                if (key := tuple(each[0] for each in words[at : at + size])) in phrases:
                    found.insert(0, (words[at + size - 1][2], phrases[key]))
                    break
            if word in _PUNCTUATION and not _MINUS.match(text, start):
                found.append((end, Token(cue="then" if as_outcome else None, is_link=True)))
            end, token = max(found, key=lambda each: each[0], default=(end, None))
            if token is None:
                kind = "Words with two meanings" if found else "Unknown word"
                error = UnknownWordError(f"{kind}: {quoted(text[start:end])}.")
                error.at = start
                raise error
            yield token
            while at < len(words) and words[at][1] < end:
                at += 1


def _matches(text: str, start: int) -> Iterator[tuple[int, Token | None]]:
    for pattern, make in _COMPILED:
        if match := pattern.match(text, start):
            yield match.end(), Token(make(*match.groups()))
    if (match := VALUE.match(text, start)) and not _NOTE_MARK.match(text, start):
        yield match.end(), Token(value=match[0])


@cache
def _general_phrases() -> Mapping[Key, Token | None]:
    words, phrases = vocabulary(), dict[Key, Token | None]()

    def add(listing: str, facts: Facts = NO_FACTS, **marks: Any) -> None:
        for key in map(key_of, phrases_in(listing)):
            before = phrases.get(key) or Token()
            phrases[key] = before._replace(facts=over(facts, before.facts), **marks)

    for name in presets():
        if name not in ("tie-bonus", "player-dealer"):  # these words also name a rule and a bet
            add(name, Facts(rules=name))
    for name in _FIGURES:
        if not name.endswith("probability"):  # these are read as an outcome and its chance
            add(name, Facts(figure=name))
    for field in Facts._fields:
        for fact, listing in words.get(field, {}).items():
            add(listing, NO_FACTS._replace(**{field: fact}))
    add("cycle, total combinations", Facts(event=Event(Happening.TOTAL)))
    for role, listing in words["role"].items():
        add(listing, role=role)
    add(words["neutral"]["nouns"])
    add(words["neutral"]["links"], is_link=True)
    add(words["neutral"]["verbs"], is_verb=True, is_link=True)
    add(words["ambiguous"]["links"], is_ambiguous=True)
    add(words["ambiguous"]["plays"], is_ambiguous=True)
    return phrases | dict.fromkeys(map(key_of, phrases_in(words["ambiguous"]["phrases"])))


@cache
def _cues() -> dict[Key, Token | None]:
    cues = {x: cue for cue, listing in vocabulary()["cue"].items() for x in phrases_in(listing)}
    cues |= {
        f"{name}s": f"rank:{rank}"
        for name, rank in zip(RANK_NAMES, RANKS, strict=True)
        if name not in cues
    }
    cues |= dict.fromkeys(
        ("initial bet", "initial wager", "original bet", "original wager"), "first"
    )
    cues |= {f"{link} war": "war" for link in ("at", "in")} | {"with tie": "tie"}
    return {key_of(phrase): Token(cue=cue, is_verb=phrase == "is") for phrase, cue in cues.items()}
