"""Text as tokens, each with every sense that it may have."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from warodds.engine.figures import DEALER_FIGURES, MAIN_FIGURES, SIDE_FIGURES
from warodds.game.loading import presets
from warodds.game.rules import MAIN, Rules
from warodds.verify.interpret.patterns import COUNTS, INFINITE, scan

IGNORE = "ignore"
RULES_FILE = re.compile(r"[\w./\\-]{1,200}\.toml\b")
_ARTICLES = ("the", "a", "an")
_NOT_PLURAL = ("odds", "winnings", "means", "ways", "cases", "hits")
_NAMED_BY_THEIR_KEY = ("figure", "extreme", "bet", "play", "role", "status", "event", "suit")
_LEVELLING = {0x2019: "'", 0xD7: " x ", 0x2044: "/", 0x2014: " - ", ord("_"): " "}

_Senses = dict[tuple[str, ...], dict[str, Any]]


class Token(NamedTuple):
    """A word, a phrase or a number. One with no senses is not known."""

    text: str
    senses: Mapping[str, Any]

    def has(self, *kinds: str) -> bool:
        """Whether it has a sense of any of these kinds."""
        return not self.senses.keys().isdisjoint(kinds)


def levelled(text: str) -> str:
    """Text with its case, spacing, dashes and widths made uniform."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text.replace("²", "^2"))
    text = re.sub("[\u2010-\u2013\u2212]", "-", unicodedata.normalize("NFKC", text).casefold())
    shown = (c for c in text.translate(_LEVELLING) if unicodedata.category(c) != "Cf")
    return " ".join("".join(shown).split())


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(
        word[:-1] if re.fullmatch(r"\w{2,}[^s]s", word) and word not in _NOT_PLURAL else word
        for word in re.findall(r"[^\W_]+", phrase)
        if word not in _ARTICLES
    )


@cache
def _common_senses() -> _Senses:
    tables = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
    for name in (*MAIN_FIGURES, *SIDE_FIGURES, *DEALER_FIGURES):
        if not name.endswith("probability") and name != "edge":  # those are read as events
            tables["figure"].setdefault(name, "")
    tables["rules"] = {name: name for name in presets()}
    senses: _Senses = defaultdict(dict)
    for kind, meanings in tables.items():
        for meaning, phrases in meanings.items():
            for phrase in [meaning] * (kind in _NAMED_BY_THEIR_KEY) + phrases.split(","):
                if stems := _stems(phrase.replace("_", " ")):
                    senses[stems] |= {meaning: True} if kind == "word" else {kind: meaning}
    del senses["dealer",]["bet"]  # alone it is as likely to be the house
    return dict(senses)


class Lexicon:
    """The common words, the names in some rules, and what the verifier says that words mean."""

    def __init__(self, games: Sequence[Rules], meanings: Mapping[str, str]) -> None:
        self._senses = dict(_common_senses())
        self.wagers = tuple(games[0].wagers)
        self.paytables = {levelled(name) for rules in games for name in rules.paytables}
        self.titles: set[str] = set()  # what the rules themselves are called
        for rules in games:
            self._learn(rules)
        self._longest = max(map(len, self._senses))
        self._meanings = {levelled(text): levelled(meaning) for text, meaning in meanings.items()}
        self._renamed = _any_of(self._meanings)
        self._named = _any_of(name for name in self.paytables if name[2:] and not name.isdigit())

    def _learn(self, rules: Rules) -> None:
        for side, cue in zip(rules.sides, ("player", "dealer"), strict=False):
            self._add(side, bet=MAIN, event=cue)
        for name, bet in rules.side_bets.items():
            for other in (name, *bet.also_called):
                for side in ("", *rules.sides):
                    self._add(f"{side} {other}", bet=name)
        for title in map(levelled, (rules.name, rules.source.path.stem if rules.source else "")):
            self.titles |= {title} - {"", *map(levelled, presets())}
            for stem in _stems(title):
                self._senses.setdefault((stem,), {"filler": True})

    def _add(self, name: str, **senses: str) -> None:
        if stems := _stems(levelled(name)):
            cues = [self._senses.get((stem,), {}).get("event") for stem in stems]
            event = {"event": " ".join(map(str, cues))} if all(cues) else {}
            self._senses[stems] = {**event, **self._senses.get(stems, {}), **senses}

    def ignores(self, *texts: str) -> bool:
        """Whether the verifier has said to pass over any of these whole texts or places."""
        return bool(self._meanings) and IGNORE in (self._meanings.get(levelled(t)) for t in texts)

    def translated(self, text: str) -> str:
        """Levelled text, with the verifier's meanings in place of the file's words."""
        return self._renamed.sub(
            lambda found: f" {self._meanings[found[0]].replace(IGNORE, '')} ", levelled(text)
        ).strip()

    def tokens(self, text: str) -> list[Token]:
        """The tokens of a text, in order."""
        if ".toml" in text and (file := RULES_FILE.search(text)):
            before, after = text[: file.start()], text[file.end() :].replace(".toml", " toml")
            return [*self.tokens(before), Token(file[0], {"rules": file[0]}), *self.tokens(after)]
        found: list[Token] = []
        for index, part in enumerate(self._named.split(self.translated(text))):
            found += [Token(part, {"paytable": part})] if index % 2 else self._scanned(part)
        if found and found[0].has("every"):  # "Every wager returns 85% or more"
            found[0] = Token(found[0].text, {"bets": self.wagers})
        return found

    def _scanned(self, text: str) -> Iterator[Token]:
        for are_words, pieces in groupby(scan(text), lambda piece: piece[1] is None):
            if are_words:
                yield from self._phrases([word for word, _ in pieces if word not in _ARTICLES])
            else:
                yield from (Token(piece, senses or {}) for piece, senses in pieces)

    def _phrases(self, words: list[str]) -> Iterator[Token]:
        stems, start = _stems(" ".join(words)), 0
        while start < len(words):
            ends = range(min(start + self._longest, len(words)), start, -1)
            end = next((end for end in ends if self._is_phrase(stems, start, end)), start + 1)
            text, senses = " ".join(words[start:end]), self._senses.get(stems[start:end], {})
            senses = {**senses, "sides": self.wagers[1:]} if "sides" in senses else senses
            is_count = text in COUNTS or text in INFINITE
            yield Token(text, {**senses, "count": COUNTS.get(text, "inf")} if is_count else senses)
            start = end

    def _is_phrase(self, stems: tuple[str, ...], start: int, end: int) -> bool:
        """A phrase such as "on a tie" must not take the "tie" of "on a tie bet"."""
        if (senses := self._senses.get(stems[start:end])) is None:
            return False
        is_named_next = stems[end : end + 1] in (("bet",), ("wager",), ("side",))
        return bool(senses.keys() & {"bet", "rules"}) or not (
            is_named_next and "bet" in self._senses.get(stems[end - 1 : end], {})
        )


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    """Whole words only, in the scripts that put spaces between words."""
    options = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![a-z\d\u00c0-\u052f])({options})(?![a-z\d\u00c0-\u052f])")
