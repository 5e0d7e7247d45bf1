"""The steps of parsing that find a phrase's figure, and the outcome that it is a figure of."""

import re
from collections.abc import Iterable
from itertools import pairwise

from warodds.verify.interpret.parsing import BET_WORD, SENTENCE, TITLE, Parsing
from warodds.verify.interpret.tokens import Token

PAYS = ("payout", "odds", "net")
OF_AN_OUTCOME = ("probability", "combinations", "return", *PAYS)
LINKS = ("then", "or", "after", "given", "player", "row")  # cues that name no outcome alone
_BET_AND_RAISE = re.compile(
    r"(ante|bet|wager) (and|&|plus) (your )?(war )?raise|raise( \w+)? (and|&|plus) (\w+ ){0,2}"
    r"(ante|bet|wager)\b(?! (is|pushe))|(both|each) (bet|wager)s?"
)
EXTREMES = {
    ("minimum", "rtp"): "minimum_rtp",
    ("maximum", "rtp"): "maximum_rtp",
    ("minimum", "return"): "minimum_rtp",
    ("maximum", "return"): "maximum_rtp",
    ("minimum", "house_edge"): "minimum_edge",
    ("maximum", "house_edge"): "maximum_edge",
    ("minimum", "limits"): "minimum_bet",
    ("maximum", "limits"): "maximum_bet",
    ("maximum", "payout"): "greatest_payout",
    ("maximum", "odds"): "greatest_payout",
    ("maximum", "max_win"): "max_win",
}
# Where both name one value, the first gives way to the second: "Return (RTP)".
_REFINED = {
    "return": {"rtp", "expected_value"},
    "odds": {"payout", "probability", "true_odds", "hit_frequency"},
    "net": {"payout", "expected_value", "return"},
    "house_edge": {"element_of_risk"},
    "probability": {"hit_frequency"},
}


def refined(figures: Iterable[str]) -> list[str]:
    """The figures named for one value, less those that another says more exactly."""
    names = list(dict.fromkeys(figures))
    return [name for name in names if _REFINED.get(name, set()).isdisjoint(names)]


def read_figure(parsing: Parsing) -> Token | None:
    """State the figure, and return the first token that names it."""
    named = parsing.take(lambda token: token.has("figure") and not token.has("bet"))
    if not named and parsing.role not in (TITLE, SENTENCE):
        named = parsing.take(lambda token: token.has("heading"))
    names = refined(_figure(parsing, token) for token in named)
    for token in named:
        if token.senses.get("unit") == "for":
            parsing.state("unit", "for")
        if token.text.startswith("house"):
            parsing.facts["whose"] = "house"
    for name in _with_extreme(parsing, names):
        parsing.state("figure", name)
    return next(iter(named), None)


def _figure(parsing: Parsing, token: Token) -> str:
    """An edge is the house's and a return the player's, unless the other is said to have it."""
    clause = parsing.clause_of(token)
    before = clause[: clause.index(token)]
    sides = [each.senses.get("event") for each in before]
    owner = next((side for side in reversed(sides) if side in ("player", "dealer")), None)
    if owner == "player" and token.text in ("edge", "advantage"):
        return "expected_value"
    is_the_houses = bool(before) and before[-1].text in ("house", "casino")
    if is_the_houses and token.senses.get("figure") in ("expected_value", "return"):
        return "house_edge"
    return str(token.senses.get("figure") or token.senses["heading"])


def _with_extreme(parsing: Parsing, names: list[str]) -> list[str]:
    extremes = {token.senses["extreme"] for token in parsing.find("extreme")}
    if not extremes:
        return names
    if not names and parsing.take(lambda token: token.senses.get("event") == "win"):
        names = ["payout"]
    elif not names and any(BET_WORD.fullmatch(t.text) or t.text == "stake" for t in parsing.tokens):
        names = ["limits"]
    if len(extremes) == 1:
        (extreme,) = extremes
        if any((extreme, name) not in EXTREMES for name in names):
            return names  # and the extreme is left over
        parsing.facts |= {} if names else {"extreme": extreme}
        names = [EXTREMES[extreme, name] for name in names]
    parsing.drop(parsing.find("extreme"))
    return names


def at_odds_with_figure(parsing: Parsing) -> list[str]:
    """Words that are harmless beside other figures, but would make this one another."""
    figure, words = parsing.facts.get("figure"), " ".join(token.text for token in parsing.whole)
    if figure in (None, *PAYS):
        return []
    other_unit = {"rtp": "to", "expected_value": "for"}.get(figure, "")
    return [
        *re.findall(r"\bper (?:shoe|card|deck|pack)$", words),
        *re.findall(r"\b(?:effect|impact) of\b", words if parsing.role != TITLE else ""),
        *re.findall(r"\bsquared\b", words if figure != "variance" else ""),
        *(
            t.text
            for t in parsing.whole
            if t.senses.get("unit") == other_unit and "stake" in t.text
        ),
    ]


def names_an_event(parsing: Parsing, figure_at: Token | None) -> bool:
    """Whether a figure of an outcome names that outcome itself: "Chance of a tie"."""
    figure, clause = parsing.facts.get("figure"), parsing.clause_of(figure_at)
    if figure not in OF_AN_OUTCOME:
        return False
    cues = [t for t in parsing.tokens if _is_cue(t) and not t.has("filler", "soft", "base")]
    if any(not token.has("bet", "play") for token in cues):
        return True
    if figure != "return" and any(token.text == "war" for token in clause):
        return True
    is_chance = figure in ("probability", "combinations") or (figure, clause[0]) == (
        "odds",
        figure_at,
    )
    return is_chance and any(map(_is_cue, clause))


def read_event(parsing: Parsing, figure_at: Token | None) -> None:
    """State the outcome, as the cues that name it in order."""
    words = " ".join(token.text for token in parsing.whole)
    if parsing.facts.get("figure") in PAYS and (both := _BET_AND_RAISE.search(words)):
        parsing.phrase.unplaced.append(both[0])  # a pay is the net, or else the raise's alone
    parsing.tokens, names = _apart_from_names(parsing, parsing.clause_of(figure_at))
    taken = [token for token in parsing.tokens if _cues(token)]
    cues = [cue for token in taken for cue in _cues(token)]
    has_one = any(token.text.lstrip("+-") == "1" for token in taken)
    cues = [  # "Lose 1" is an amount
        "unit" if cue == "first" and before in ("win", "lose") and has_one else cue
        for before, cue in pairwise(["", *cues])
    ]
    while cues and cues[-1] in ("then", "or", "after", "/"):
        cues.pop()
    if cues == ["raise"] and figure_at:  # "Raise pays" may head a column of outcomes
        parsing.facts["of"] = "raise"
        parsing.drop(taken)
    elif set(cues) - {*LINKS, "dealer"} or cues in (["player"], ["dealer"]):
        parsing.facts["event"] = tuple(cues)
        parsing.drop(taken)
    parsing.tokens += names


def _apart_from_names(parsing: Parsing, own: list[Token]) -> tuple[list[Token], list[Token]]:
    """Beside the figure's own clause a bet or a play is still a name: "Tie: win probability"."""
    has_event = any(map(_is_cue, own))
    names = [
        token
        for clause in (parsing.clauses if own else ())
        if clause is not own and (len(clause) == 1 or has_event)
        for token in clause
        if token.has("bet", "play") or token.text == "war"
    ]
    if len(own) > 1 and own[0].has("bet") and own[1].senses.get("event") in ("win", "lose"):
        names.append(own[0])
    kept = set(map(id, names)) & set(map(id, parsing.tokens))
    return [t for t in parsing.tokens if id(t) not in kept], [t for t in names if id(t) in kept]


def _is_cue(token: Token) -> bool:
    is_link = token.senses.get("event") in (*LINKS, "dealer")
    return token.has("event", "rank", "ranks", "suit") and not is_link


def _cues(token: Token) -> list[str]:
    senses = token.senses
    if token.has("event") and not token.text.endswith(("twos", "threes", "fours", "fives")):
        return str(senses["event"]).split()
    if token.has("rank", "ranks"):
        return [f"rank:{senses.get('rank') or senses['ranks'].replace(' to ', '-')}"]
    if token.has("suit"):
        return [f"suit:{senses['suit']}"]
    if count := re.fullmatch(r"[-+]?([1-9])", token.text):
        return ["first" if count[1] == "1" else count[1]]
    return ["/"] * (token.text == "/")
