"""What titles, captions and sheet names say about the game, and whether they hold a claim."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from warodds.game.loading import presets
from warodds.game.rules import Rules
from warodds.verify.vocabulary import (
    DECK_COUNT,
    FIGURES,
    STRATEGIES,
    column_role,
    find_bet,
    preset_named,
    read_deck_count,
    read_label,
    words,
)

_BREAKS = re.compile(r"[,;:=()\[\]|/]|\s[-\u2013\u2014]\s")
_NOISE = re.compile(r"\b(pay ?table|outcomes?|table|odds|figures|analysis|results|claims|math)\b")
_GAME_NAMES = ("war", "casino war")  # in a title these name the game, not a bet or a strategy
_RULING = re.compile(
    r"\b(no|not|none|without|yes|allowed|offered|available|permitted|loses?|half)\b"
)
_REQUIREMENT = re.compile(r"\b(min(imum)?|max(imum)?|required|floor|limit)\b")
_FIGURE_AND_VALUE = re.compile(rf"\b({'|'.join(FIGURES)})( is| of| about)? \d")


def _phrases(texts: Iterable[str]) -> list[str]:
    return [part.strip() for text in texts for part in _BREAKS.split(text) if part.strip()]


def title_in(texts: list[str]) -> list[str]:
    """The text that heads what follows, if any. "Surrender: not allowed" is a rule, not a title."""
    if len(texts) == 2 and column_role(texts[0])[0] == "bet":
        return texts[1:]
    return texts if len(texts) == 1 and not _RULING.search(words(texts[0])) else []


@lru_cache(maxsize=256)
def split_bet(text: str) -> tuple[str, ...]:
    """The parts of a wager's name such as "Main bet (surrender)"."""
    return tuple(phrase for phrase in _phrases([text]) if words(phrase) != "optional")


def settings_in(texts: list[str]) -> dict[str, str]:
    """The decks, strategy, rules and commission that a caption's cells state."""
    found = {}
    if counts := [match[0] for text in texts for match in DECK_COUNT.finditer(text)]:
        found["decks"] = " or ".join(dict.fromkeys(counts))  # refused, if a claim has to choose
    for phrase in map(words, _phrases(title_in(texts))):
        if phrase in STRATEGIES and phrase not in _GAME_NAMES:
            found["strategy"] = phrase
    parts = [part.strip() for text in texts for part in re.split("[:=;]|, ", text) if part.strip()]
    for key, value in pairwise(parts):
        role, first = column_role(key)[0], next(iter(_phrases([value])), "")
        is_valid = {
            "decks": read_deck_count(first).isdigit() or first.lower().startswith("inf"),
            "strategy": words(first) in STRATEGIES,
            "rules": preset_named(first) or first.lower().endswith(".toml"),
            "commission": value[:1].isdigit(),
        }
        if role and is_valid.get(role):
            found[role] = value if role == "commission" else first
    return found


def bet_in(titles: Iterable[str], rules: Rules) -> str | None:
    """The first bet that a title names: "Tie bet paytable", "Wager: tie"."""
    phrases = (" ".join(_NOISE.sub(" ", words(phrase)).split()) for phrase in _phrases(titles))
    return next(filter(None, (find_bet(rules, p) for p in phrases if p not in _GAME_NAMES)), None)


@lru_cache(maxsize=256)
def preset_in(titles: tuple[str, ...]) -> str | None:
    """The first preset that a title names, other than the default."""
    named = (preset_named(phrase) for phrase in _phrases(titles))
    return next((name for name in named if name in presets()[1:]), None)


def is_figure_label(text: str) -> bool:
    """Whether text names a figure, and is no requirement or sentence that merely mentions one."""
    label = read_label(text)
    is_brief = label is not None and all(len(words(q).split()) <= 3 for q in label.qualifiers)
    return is_brief and not re.match(_REQUIREMENT, words(text).replace("required balance", ""))


def looks_like_claim(texts: list[str]) -> bool:
    """Whether a row that is not read as data may hold a figure that ought to be checked."""
    text = " ".join(texts)
    if _REQUIREMENT.search(words(texts[0])):
        return False
    if re.search(r"\d ?%", text) or _FIGURE_AND_VALUE.search(words(re.sub(r"\(.*?\)", "", text))):
        return True
    values = [
        re.fullmatch(r"[-+]?\d*[.,]\d+|([\d.,]+ ?(to|for|in|:|/) ?[\d.,]+)", t) for t in texts
    ]
    return sum(map(bool, values)) > 1 or any(value and value[1] for value in values)
