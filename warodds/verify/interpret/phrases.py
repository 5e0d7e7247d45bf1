"""The one parser of phrases: a title, a header, a label, a remark or a clause of a sentence.

It gives the facts that a phrase states and the words left over. Words such as "tie" and
"surrender" name a bet or a play in one place and an outcome in another, so the caller says which.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from warodds.game.rules import DEALER, MAIN
from warodds.verify.claims import Facts
from warodds.verify.interpret.tokens import Token

OF_AN_OUTCOME = ("probability", "combinations", "payout", "net", "odds", "return")
_ODDS_FIGURES = ("true_odds", "fair_payout", "greatest_payout", "probability", "hit_frequency")
_ODDS = re.compile(r"[\d.,/]+[ -]*(to|for|:)[ -]*[\d.]+|even money|evens|\d+/1")
_BET_WORDS = re.compile(r"(side )?(bet|wager)s?")
_NEUTRAL = {
    "filler",
    "reference",
    "break",
    "status",
    "scope",
    "above",
    "remark",
    "inert",
    "rounds",
    "denial",
}
EXTREMES = {
    ("minimum", "rtp"): "minimum_rtp",
    ("maximum", "rtp"): "maximum_rtp",
    ("minimum", "return"): "minimum_rtp",
    ("maximum", "return"): "maximum_rtp",
    ("minimum", "house_edge"): "minimum_edge",
    ("maximum", "house_edge"): "maximum_edge",
    ("maximum", "payout"): "greatest_payout",
    ("maximum", "odds"): "greatest_payout",
    ("maximum", "max_win"): "max_win",
}
# Of two names in one phrase, the first gives way to the second: "Return (RTP)".
REFINED = {
    "return": ("rtp", "expected_value"),
    "odds": ("payout", "probability", "true_odds", "hit_frequency"),
    "net": ("payout", "expected_value", "return"),
    "house_edge": ("element_of_risk",),
    "probability": ("hit_frequency",),
    "expected_value": ("standard_deviation",),
}


@dataclass
class Phrase:
    """What a phrase says. `unplaced` words bear on the game; `unknown` ones may or may not."""

    facts: Facts = field(default_factory=dict)
    values: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    role: str = ""
    kinds: set[str] = field(default_factory=set)  # every kind of sense among its words

    @property
    def left_over(self) -> list[str]:
        """The words that keep it from being understood whole."""
        return self.unplaced + self.unknown

    @property
    def doubts(self) -> list[str]:
        """The words that keep it from being harmless, where it need not be understood whole."""
        return self.unplaced or (self.unknown if "bound" in self.kinds else [])


def parse(tokens: Sequence[Token], role: str = "", as_event: bool = False) -> Phrase:
    """The facts in some tokens, which stand in a column with this role."""
    return _Parser(tokens, role, as_event).phrase


class _Parser:
    def __init__(self, tokens: Sequence[Token], role: str, as_event: bool) -> None:
        self.tokens, self.role = list(_joined(tokens)), role
        self.phrase = Phrase(kinds={kind for token in self.tokens for kind in token.senses})
        self.facts = self.phrase.facts
        if any(token.text in _VERBS for token in self.tokens):
            self.phrase.kinds.add("sentence")
        self._find_unknown_names()
        self._read_figure()
        self._read_settings()
        self._read_rules()
        if as_event or self._names_an_event():
            self._read_event()
        self._read_names()
        self._read_odds()

    def _take(self, test: Callable[[Token], object]) -> list[Token]:
        taken = [token for token in self.tokens if test(token)]
        self.tokens = [token for token in self.tokens if not test(token)]
        return taken

    def _has(self, kind: str, meaning: object = None) -> bool:
        return any(kind in t.senses and meaning in (None, t.senses[kind]) for t in self.tokens)

    def _state(self, key: str, value: Any, text: str) -> None:
        if key in ("bet", "decks"):
            self.facts[key] = tuple(dict.fromkeys((*self.facts.get(key, ()), *value)))
        elif key == "play" and "best" in (value, self.facts.get(key, "")) and self.facts.get(key):
            self.facts[key] = self.facts[key] if value == "best" else value
        elif self.facts.setdefault(key, value) != value:
            self.facts[key] = None  # several are named, so something nearer must choose
            self.phrase.kinds.add("several")

    def _find_unknown_names(self) -> None:
        """Note an unknown word in one clause with a word of the game: "Lucky Seven wager"."""
        for clause in _clauses(self.tokens):
            is_of_game = any(
                t.senses.keys() & {"soft", "decks", "play", "named"} and t.text not in _TITLES
                for t in clause
            )
            if is_of_game and any(not token.senses for token in clause):
                self.phrase.kinds.add("bound")

    def _read_figure(self) -> None:
        self.figure_at = next((t for t in self.tokens if "figure" in t.senses), None)
        self.whole = list(self.tokens)
        named = self._take(lambda t: "figure" in t.senses and "bet" not in t.senses)
        names = list(dict.fromkeys(token.senses["figure"] for token in named))
        names = [n for n in names if not set(REFINED.get(n, ())) & set(names)]
        if extremes := [t.senses["extreme"] for t in self.tokens if "extreme" in t.senses]:
            is_stake = any(_BET_WORDS.fullmatch(t.text) or t.text == "stake" for t in self.tokens)
            if len(set(extremes)) > 1:
                names = names or ["limits"] * is_stake
            elif names:
                names = [EXTREMES.get((extremes[0], name), "") for name in names]
            elif self._take(lambda t: t.senses.get("event") == "win"):
                names = ["greatest_payout" if extremes[0] == "maximum" else ""]
            elif is_stake or self._has("role", "table"):
                names = [f"{extremes[0]}_bet"]
            else:
                self.facts["extreme"] = extremes[0]
            if all(names):
                self._take(lambda t: "extreme" in t.senses)
        for name in filter(None, names):
            self._state("figure", name, name)

    def _read_settings(self) -> None:
        """A role's word beside a number: "Decks: 8", "1.75% commission", "$10 bet"."""
        words = [t for t in self.tokens if "break" not in t.senses and t.text not in _LINKS]
        used: list[Token] = []
        for pair in zip(words, words[1:], strict=False):  # noqa: RUF007
            for name, value in (pair, pair[::-1]):
                is_free = not any(token is other for token in pair for other in used)
                if is_free and (setting := _setting(name, value, is_after=name is pair[0])):
                    self._state(*setting, value.text)
                    used += pair
        self._take(lambda token: any(token is other for other in used))
        if self.facts.get("figure") == "volatility_index" and "confidence" not in self.facts:
            for level in self._take(lambda t: re.fullmatch(r"[89]\d(\.\d+)? ?%", t.text)):
                self._state("confidence", level.text, level.text)
        if "commission" in self.facts:
            for base in self._take(lambda t: "base" in t.senses):
                self.facts["commission_on"] = (
                    "total" if base.senses["base"] == "wagered" else "initial"
                )
        if any(token.text.startswith("burn") for token in self.tokens):
            self._take(
                lambda t: "count" in t.senses or t.text in _BURN_WORDS or "denial" in t.senses
            )
        if any("shuffl" in token.text for token in self.tokens):
            self._take(lambda t: t.text in ("after", "before", "between"))

    def _read_rules(self) -> None:
        """A statement of a rule, such as "Surrender: lose half" or "Tie bonus: no"."""
        gives_up = self._has("play", "surrender")
        if gives_up and self._take(lambda t: t.text in ("half", "1/2", "50%", "0.5", "-0.5")):
            self.facts["tie.surrender"] = "1/2"
            self.phrase.kinds.add("remark")
            self._take(lambda t: t.senses.get("event") in ("lose", "first") or "base" in t.senses)
        for token in [t for t in self.tokens if "rule" in t.senses and "bet" not in t.senses]:
            if not (self.role == "rules" and token.text == "tie bonus"):
                key, value = token.senses["rule"].split("=")
                is_denied = key == "bonus" and self._take(lambda t: "denial" in t.senses)
                self._state(key, "no" if is_denied else value, token.text)
                self.tokens.remove(token)
        if gives_up and self._take(lambda t: "denial" in t.senses):
            self.facts["tie.surrender"] = "none"
            self._take(lambda t: t.senses.get("play") == "surrender")
        elif gives_up and self._has("remark"):
            self.facts.setdefault("tie.surrender", "offered")

    def _names_an_event(self) -> bool:
        """Whether a figure of an outcome names that outcome itself: "Chance of a tie"."""
        figure = self.facts.get("figure")
        if figure not in OF_AN_OUTCOME:
            return False
        cues = [
            t
            for t in self.tokens
            if _is_cue(t) and not t.senses.keys() & {"filler", "soft", "base"}
        ]
        own = next((c for c in _clauses(self.whole) if any(t is self.figure_at for t in c)), [])
        if any(not token.senses.keys() & {"bet", "play"} for token in cues):
            return True
        is_chance = figure in ("probability", "combinations") or (
            figure == "odds" and self.figure_at is own[0]
        )
        names_war = figure != "return" and any(t.text == "war" for t in own)
        return names_war or (
            is_chance
            and any(_is_cue(t) and "filler" not in t.senses and t.text not in _SIDES for t in own)
        )

    def _read_event(self) -> None:
        clauses = _clauses(self.whole)
        own = next((c for c in clauses if any(t is self.figure_at for t in c)), None)
        # Beside a figure's own clause, a lone name is still a name: "Tie: win probability".
        names = [
            token
            for clause in clauses
            if own is not None
            and clause is not own
            and (len(clause) == 1 or any(map(_is_cue, own)))
            for token in clause
            if token.senses.keys() & {"bet", "play"} or token.text == "war"
        ]
        if own and "bet" in own[0].senses and own[1:] and own[1].text in ("win", "winning", "loss"):
            names.append(own[0])
        cues: list[str] = []
        for token in list(self.tokens):
            if any(token is name for name in names) or not (cue := _cue(token)):
                continue
            cues += [cue] if cue in ("no tie",) or ":" in cue else cue.split()
            self.tokens.remove(token)
        while cues and cues[-1] in ("then", "or", "after"):
            cues.pop()
        if set(cues) - {"then", "or", "after", "given", "player", "dealer"} or cues[:1] in (
            ["player"],
            ["dealer"],
        ):
            self.facts["event"] = tuple(cues)

    def _read_names(self) -> None:
        phrase, roles = self.phrase, []
        for token in self.tokens:
            senses, text = token.senses, token.text
            kind = next((kind for kind in _order(self.role) if kind in senses), "")
            if kind in ("bet", "decks"):
                self._state(kind, (senses[kind],) if kind == "bet" else senses[kind], text)
            elif kind == "base" and self.role == "bet" and "figure" not in self.facts:
                self._state("bet", (MAIN,), text)
            elif kind and not (text == "standard" and not self._is_alone(token)):
                self._state(kind, senses[kind], text)
            elif text in ("war", "casino war") and self.role == "bet":
                self._state("bet", (MAIN,), text)
            elif text == "war" and self.facts.get("figure") in ("hit_frequency", "win_probability"):
                phrase.unplaced.append(text)
            elif text == "war" and (self.role != "title" or self._is_alone(token)):
                self._state("play", "war", text)
            elif text in ("dealer", "dealers") and (self.role == "bet" or "figure" in self.facts):
                self._state("bet", (DEALER,), text)
            elif "rounds" in senses:
                self.facts["rounds"] = text
            elif "value" in senses:
                phrase.values.append(text)
            elif not senses:
                phrase.unknown.append(text)
            elif senses.keys() & {"grave", "doubt"} or not senses.keys() & {
                *_NEUTRAL,
                "soft",
                "role",
            }:
                phrase.unplaced.append(text)
            if "role" in senses and kind in ("", "base"):
                roles.append(senses["role"])
            if (status := senses.get("status")) and self.facts.get("status") != "claimed":
                self.facts["status"] = status
        if "figure" not in self.facts and roles and not phrase.unplaced:
            is_one = len(set(roles) - {"figure", "scenario", "reference", "base"}) < 2
            phrase.role = (
                min(roles, key=lambda r: r in ("figure", "scenario", "reference", "base"))
                if is_one
                else "scenario"
            )

    def _is_alone(self, token: Token) -> bool:
        clause = next(c for c in _clauses(self.whole) if any(t is token for t in c))
        return all(t is token or t.senses.keys() & {"role", "reference"} for t in clause)

    def _read_odds(self) -> None:
        """Odds that no figure claims are a setting: "Tie bet at 11 to 1"."""
        figure, values = self.facts.get("figure"), self.phrase.values
        pays = any(t.senses.get("figure") in ("payout", "odds") for t in self.whole)
        odds = [value for value in values if _ODDS.fullmatch(value)]
        if (
            self.role == "value"
            or "event" in self.facts
            or (figure in _ODDS_FIGURES and not pays)
            or len(odds) != 1
        ):
            return
        if figure is None or figure in ("payout", "odds"):
            named = {t.senses.get("figure") for t in self.whole} - {None, "payout", "odds"}
            self.facts.pop("figure", None)
            if len(named) == 1:
                self.facts["figure"] = named.pop()
                self.phrase.kinds.discard("several")
        if figure != "greatest_payout":
            values.remove(odds[0])
            self.facts["odds"] = odds[0]


_TITLES = ("casino war", "casino", "game", "games", "war", "house", "full", "player", "play")
_VERBS = ("is", "are", "has", "have", "gives", "carries", "equals", "of", "at", "to", "be")
_SIDES = ("player", "players", "dealer", "house", "casino")
_LINKS = ("of", "is", "are", "at", "used", "in", "per", "on")
_BURN_WORDS = (
    "before",
    "war",
    "war card",
    "war cards",
    "go to war",
    "going to war",
    "first",
    "after",
)


def _order(role: str) -> tuple[str, ...]:
    """The kinds of fact that a word with several senses is taken as, the likeliest first."""
    usual = ("paytable", "decks", "bet", "play", "rules", "base", "unit")
    return ({"rules": "rules", "strategy": "play", "base": "base"}.get(role, "paytable"), *usual)


def _joined(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens, with "tie bet" as one that can only be a bet."""
    skip = False
    for token, after in zip(tokens, [*tokens[1:], Token("", {})], strict=False):
        if skip:
            skip = False
        elif "bet" in token.senses and _BET_WORDS.fullmatch(after.text):
            skip = True
            yield Token(f"{token.text} {after.text}", {"bet": token.senses["bet"], "named": True})
        elif token.senses.get("rules") == "player-dealer" and after.text in (":", ","):
            yield Token(token.text, {"rules": "player-dealer"})
        else:
            yield token


def _clauses(tokens: Sequence[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = [[]]
    for token in tokens:
        if "break" in token.senses:
            clauses.append([])
        else:
            clauses[-1].append(token)
    return [clause for clause in clauses if clause]


def _is_cue(token: Token) -> bool:
    return bool(token.senses.keys() & {"event", "rank", "ranks", "suit"})


def _cue(token: Token) -> str:
    senses = token.senses
    if "event" in senses and not token.text.endswith(("twos", "threes", "fours", "fives")):
        return str(senses["event"])
    if kind := next((kind for kind in ("rank", "ranks", "suit") if kind in senses), None):
        return f"{kind.rstrip('s')}:{senses[kind].replace(' to ', '-')}"
    if re.fullmatch(r"[-+]?\d{1,2}", token.text):
        return (
            token.text.lstrip("+-").replace("1", "first")
            if len(token.text.lstrip("+-")) == 1
            else token.text
        )
    return "/" if token.text == "/" else ""


def _setting(name: Token, value: Token, is_after: bool) -> tuple[str, Any] | None:
    role, text = name.senses.get("role"), value.text
    is_money = "value" in value.senses and bool(re.search("[$£€¥]|usd|dollars", text))
    if role == "decks" and is_after and "count" in value.senses:
        return "decks", (str(value.senses["count"]),)
    if role in ("commission", "confidence") and "value" in value.senses:
        return role, text
    if role == "rounds" and is_after and "value" in value.senses and "%" not in text:
        return "rounds", text
    if (role == "stake" and is_after and re.fullmatch(r"[\d.,]+", text)) or (
        is_money
        and not is_after
        and (
            role in ("stake", "bet")
            or name.text in ("wagered", "staked")
            or name.senses.get("base") == "initial"
        )
    ):
        return "stake", text
    if role == "stake" and is_money:
        return "stake", text
    return None
