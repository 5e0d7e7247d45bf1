"""Text as tokens, each with every sense that it may have."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from warodds.engine.figures import DEALER_FIGURES, MAIN_FIGURES, SIDE_FIGURES
from warodds.game.loading import presets
from warodds.game.rules import MAIN, Rules

IGNORE = "ignore"
_Senses = dict[tuple[str, ...], dict[str, Any]]

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {word: n for n, word in enumerate(_NUMBERS, 1)} | {"single": 1, "double": 2}
_COUNTS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_COUNT = rf"(?:\d{{1,9}}|{'|'.join(_COUNTS)}|infinite|infinity|inf|unlimited|∞)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_NUMERAL = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)(?:e[-+]?\d+)?"
_CURRENCY = r"(?:us\$|[$£€¥])"
_BOUND = r"(?:[<>]=?|[≤≥~]|at (?:least|most)|(?:more|less|greater) than|over|under|above|below)"
_END = rf"{_CURRENCY}?{_NUMERAL} ?%?"
VALUE = (
    rf"(?:{_BOUND} ?)?(?:^[-+] |(?<![\w%)])[-+])?(?:{_CURRENCY} ?-?)?{_NUMERAL}(?:/{_NUMERAL})?"
    rf"(?: ?(?:%|per ?cent\b|pct\b)|(?: ?- ?| ?)(?:to|for|in|:|/)(?: ?- ?| ?){_NUMERAL}(?![\d.,]* ?%)"
    rf"(?: against)?| ?(?:{_CURRENCY}|usd\b|dollars\b))?|\beven money\b|\bevens\b"
)
_PATTERNS = {
    "decks": rf"(?<![\w.]){_COUNT}(?: ?(?:-|to|or|and|/|,|&) ?{_COUNT})*(?: ?\(\d\))?(?: ?x)?[ -]*"
    r"(?:(?:standard|full|french|regular|complete|ordinary|52[ -]cards?|card)[ ,-]+)*"
    r"(?:decks?|packs?|dks?)\b|\b\d{1,2}d\b|\binfinite shoe\b|\b\d{1,2} ?x ?52\b",
    "cards": r"\b\d{2,4}[ -]cards?\b",
    "rounds": rf"(?:\b{_NUMERAL}|\bone|\bten|\b10\^\d+) ?(?:(?:[mb]|tr)illion|thousand|bn|[kmb])?[ -]"
    r"(?:simulated )?(?:rounds|hands|games|trials|deals|plays)\b"
    rf"|\b{_NUMERAL} ?(?:[mb]illion|bn|[kmb])\b|\b10\^\d+|\bn ?= ?{_NUMERAL}",
    "paytable": r"\b(?:pay ?table|pay schedule|pt)[ :#-]*(?:[a-z]|[ivx]+|[a-z]*-?\d+[a-z]?)\b"
    r"(?![.,:/]?\d| ?(?:%|to \d|for \d|-?deck))",
    "reference": r"\b\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ t]\d\d:\d\d(?::\d\d)?z?)?|\b\d\d?[-/.]\d\d?[-/.]\d{2,4}\b"
    rf"|\b(?:\d\d?(?:st|nd|rd|th)?[ -])?{_MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}\b"
    r"|(?:\b(?:pages?|pp?|sections?|sec|rev|revision|version|ver|v|table|figure|fig|appendix|annex|clause|"
    r"item|no|number|ref|issue|part|chapter|schedule|exhibit|sheet|step|note|build|release|draft|edition|"
    r"rule|standard|option|config|case|scenario|variant|para|paragraph|article|tab)\.? ?|[§#] ?)"
    r"\d+(?:[.-]\d+)*[a-z]?\b(?: ?(?:of|/) ?\d+)?(?![.,:]?\d| ?(?:%|to \d|for \d|in \d|-?(?:deck|pack|card)))"
    r"|\b\d{4}-\d+\b|\b(?:19|20)\d\d\b(?![.,]\d| ?%)|\S+@\S+|https?://\S+|\b[0-9a-f]{16,}\b(?<!\d{16})"
    r"|\b(?!tie|war|pays?|rtp|edge|decks?|x\d)[a-z]+[-/]?\d+(?:[-/.]?[a-z\d]+)*\b(?! ?%|:\d|[ -](?:deck|to))"
    r"|\b\d+ ?(?:decimal places|decimals|d\.?p\b\.?|significant (?:figures|digits))",
    "unit": r"(?<![\d.] )(?<![\d.])(?:\b(?:[xn][ -]?)?(?:to|for)[ -]1\b|\b[xn]:1\b)(?![.,]?\d)"
    r"|\b1[ -]in(?:[ -][xn])?\b(?! ?\d)|\b1/p\b",
    "ranks": r"\b(?:(?:[2-9]|10)(?:-| to )[jqka]|[ajqk](?:-| to )(?:[2-9]|10|[jqka]))\b",
    "word": r"\d(?:st|nd|rd|th)\b|\b4(?= of a kind)",
    "range": rf"between {_END} and {_END}|{_CURRENCY}{_NUMERAL} ?(?:-|to) ?{_CURRENCY}?{_NUMERAL}(?! ?%)"
    rf"|{_NUMERAL} ?%? ?(?:-|to) ?{_NUMERAL} ?%",
    "value": VALUE,
    "letters": r"[^\W\d_]+",
    "mark": r"[,;:()\[\]|/=≈&%$£€#]|\.(?!\w)|(?<=\w)\.(?=[a-z])|-+>|→|(?<![a-z])-|-(?![a-z])",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_SPELT_ODDS = re.compile(rf"\b({'|'.join(_COUNTS)})[ -](to|for)[ -](one|two)\b")
_MARKS: dict[str, dict[str, Any]] = {
    "%": {"unit": "percent"},
    "#": {"role": "reference", "filler": True},
    "&": {"event": "then", "filler": True},
    **{sign: {"unit": "money"} for sign in "$£€"},
    **{arrow: {"event": "then", "filler": True} for arrow in ("->", "-->", "→")},
}


class Token(NamedTuple):
    """A word, a phrase or a number. One with no senses is not known."""

    text: str
    senses: Mapping[str, Any]


def levelled(text: str) -> str:
    """Text with its case, spacing, dashes and widths made uniform."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text.replace("²", "^2"))
    text = re.sub("[\u2010-\u2013\u2212]", "-", unicodedata.normalize("NFKC", text).casefold())
    text = text.translate({0x2019: "'", 0xD7: " x ", 0x2044: "/", 0x2014: " - ", ord("_"): " "})
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(
        word[:-1] if len(word) > 3 and re.search("[^s]s$", word) and word != "odds" else word
        for word in re.findall(r"[^\W_]+", phrase)
        if word not in ("the", "a", "an")
    )


@cache
def _common_senses() -> _Senses:
    senses: _Senses = defaultdict(dict)
    tables = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
    for name in (*MAIN_FIGURES, *SIDE_FIGURES, *DEALER_FIGURES):
        if not name.endswith("probability") and name != "edge":  # those are read as events
            tables["figure"].setdefault(name, "")
    for kind, meanings in tables.items():
        for meaning, phrases in meanings.items():
            names_itself = (
                kind not in ("word", "rule", "rank", "base", "unit") or meaning == "above"
            )
            for phrase in [meaning] * (names_itself or meaning == "percent") + phrases.split(","):
                if stems := _stems(phrase.replace("_", " ")):
                    senses[stems] |= {meaning: True} if kind == "word" else {kind: meaning}
    senses["above",]["scope"] = True
    del senses["dealer",]["bet"]  # alone it is as likely to be the house
    for name in presets():
        senses[_stems(name)]["rules"] = name
    return dict(senses)


class Lexicon:
    """The common words, the names in some rules, and what the verifier says that words mean."""

    def __init__(self, games: Iterable[Rules], meanings: Mapping[str, str]) -> None:
        self._senses = dict(_common_senses())
        self.paytables: dict[str, str] = {}
        self.titles: set[str] = set()
        for rules in games:
            self._learn(rules)
        self._longest = max(map(len, self._senses))
        self._meanings = {levelled(text): levelled(meaning) for text, meaning in meanings.items()}
        named = [name for name in self.paytables if len(name) > 2 and not name.isdigit()]
        self._renamed, self._named = _any_of(self._meanings), _any_of(named)

    def _learn(self, rules: Rules) -> None:
        def add(name: str, **senses: object) -> None:
            if stems := _stems(levelled(name)):
                cues = [self._senses.get((stem,), {}).get("event") for stem in stems]
                event = {"event": " ".join(map(str, cues))} if all(cues) else {}
                self._senses[stems] = {**event, **self._senses.get(stems, {}), **senses}

        for title in (rules.name, *([rules.source.path.stem] if rules.source else [])):
            self.titles |= {levelled(title)} - set(map(levelled, presets()))
            if len(stems := _stems(levelled(title))) > 1 and stems not in self._senses:
                add(title, soft=True)
        for side, cue in zip(rules.sides, ("player", "dealer"), strict=False):
            add(side, bet=MAIN, event=f"{cue} side")
        for name, bet in rules.side_bets.items():
            for other in (name, *bet.also_called):
                add(other, bet=name)
                for side in rules.sides:
                    add(f"{side} {other}", bet=name)
        self.paytables |= {levelled(name): name for name in rules.paytables}

    def ignores(self, text: str) -> bool:
        """Whether the verifier has said to pass over this whole text, or this place."""
        return bool(self._meanings) and self._meanings.get(levelled(text)) == IGNORE

    def translated(self, text: str) -> str:
        """Levelled text, with the verifier's meanings in place of the file's words."""
        return self._renamed.sub(
            lambda found: f" {self._meanings[found[0]].replace(IGNORE, '')} ", levelled(text)
        ).strip()

    def tokens(self, text: str) -> list[Token]:
        """The tokens of a text, in order."""
        if file := re.search(r"[\w./\\-]{1,200}\.toml\b", text):
            before, after = self.tokens(text[: file.start()]), self.tokens(text[file.end() :])
            return [*before, Token(file[0], {"rules": file[0]}), *after]
        text = _SPELT_ODDS.sub(
            lambda odds: f"{_COUNTS[odds[1]]} {odds[2]} {_COUNTS[odds[3]]}", self.translated(text)
        )
        found: list[Token] = []
        for index, part in enumerate(self._named.split(re.sub(r"\bone in (?=\d)", "1 in ", text))):
            found += [Token(part, {"paytable": part})] if index % 2 else self._scanned(part)
        return found

    def _scanned(self, text: str) -> Iterator[Token]:
        words: list[str] = []
        for match in _TOKEN.finditer(text):
            if match.lastgroup in ("word", "letters"):
                words += ["four" if match[0] == "4" else match[0]] * bool(_stems(match[0]))
            else:
                yield from self._phrases(words)
                words = []
                kind, text = str(match.lastgroup), match[0]
                if kind == "range":
                    ends = [
                        end.strip() + "%" * ("%" in text and "%" not in end)
                        for end in re.findall(_END, text)
                    ]
                    kind, text = "value", "..".join(ends)
                yield Token(text, _senses_of(kind, text))
        yield from self._phrases(words)

    def _phrases(self, words: list[str]) -> Iterator[Token]:
        stems, start = _stems(" ".join(words)), 0
        while start < len(words):
            ends = range(min(start + self._longest, len(words)), start, -1)
            end = next((end for end in ends if stems[start:end] in self._senses), start + 1)
            senses = self._senses.get(stems[start:end], {})
            if end == start + 1 and words[start] in (*_COUNTS, "inf", "infinite", "infinity"):
                senses = {**senses, "count": _COUNTS.get(words[start], "inf")}
            yield Token(" ".join(words[start:end]), senses)
            start = end


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    options = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![a-z\d\u00c0-\u052f])({options})(?![a-z\d\u00c0-\u052f])")


def _senses_of(kind: str, text: str) -> dict[str, Any]:
    if kind == "decks":
        typed = re.findall(_COUNT, re.sub(r"52[ -]cards?|x ?52|\(\d\)", "", text))
        counts = [str(_COUNTS.get(each, each if each.isdigit() else "inf")) for each in typed]
        if (
            re.search(r"\d ?(-|to) ?\d{1,2}\b(?![ -]card)", text)
            and counts[1:]
            and counts[1].isdigit()
        ):
            counts += map(str, range(int(counts[0]), min(int(counts[1]), 99)))
        return {"decks": tuple(dict.fromkeys(counts))}
    if kind == "cards":
        decks, odd = divmod(int(re.split("[ -]", text)[0]), 52)
        return {"grave": True} if odd else {"decks": (str(decks),)} if decks > 1 else {"soft": True}
    if kind == "paytable":
        return {"paytable": re.sub(r"^(pay ?table|pay schedule|pt)[ :#-]*", "", text)}
    if kind == "unit":
        return {"unit": "one_in" if text[0] == "1" else "for" if "for" in text else "to"}
    if kind == "value":
        is_whole = text.isdigit() and len(text) < 10
        return {"value": text, "count": int(text)} if is_whole else {"value": text}
    if kind == "mark":
        return _MARKS.get(text, {"break": text})
    return {kind: text}
