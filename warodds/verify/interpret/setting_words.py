"""The steps of parsing that find what a phrase says of the game: its numbers, and its rules."""

import re
from itertools import pairwise
from typing import Any

from warodds.verify.interpret.parsing import SENTENCE, TITLE, Parsing
from warodds.verify.interpret.patterns import CARDS_IN_A_DECK
from warodds.verify.interpret.tokens import Token
from warodds.verify.numerals import MONEY_SIGNS

_BETWEEN = ("of", "is", "are", "at", "used", "in", "per", "on")
_OTHER_PLAY = {"war": "surrender", "surrender": "war"}
_OF_THE_BONUS = {
    "tie",
    "2",
    "war",
    "after",
    "first",
    "raise",
    "given",
    "then",
    "player",
    "push",
    "win",
}
_HALF = ("1/2", "50%", "0.5", "-0.5", "-1/2")


def read_numbers(parsing: Parsing) -> None:
    """A role's word beside a number: "Decks: 8", "1.75% commission", "$10 bet"."""
    words = [t for t in parsing.tokens if not t.has("break") and t.text not in _BETWEEN]
    used: list[Token] = []
    for first, second in pairwise(words):
        setting = _number(first, second, is_after=True) or _number(second, first, is_after=False)
        if setting and not (used and used[-1] is first):
            parsing.state(*setting)
            used += (first, second)
    parsing.drop(used)
    if parsing.facts.get("figure") == "volatility_index":
        for level in parsing.take(lambda token: re.fullmatch(r"[89]\d(\.\d+)? ?%", token.text))[:1]:
            parsing.facts.setdefault("confidence", level.text)
    if "commission" in parsing.facts:
        for base in parsing.take(lambda token: token.has("base")):
            parsing.state("commission_on", base.senses["base"].replace("wagered", "total"))


def _number(name: Token, value: Token, is_after: bool) -> tuple[str, Any] | None:
    role, text = name.senses.get("role"), value.text
    if role in ("decks", "cards") and is_after and value.has("count"):
        count = value.senses["count"]
        is_of_cards = (
            count != "inf" and not count % CARDS_IN_A_DECK and not re.search("deck|pack", name.text)
        )
        if is_of_cards or role == "decks":
            return "decks", (str(count // CARDS_IN_A_DECK if is_of_cards else count),)
    if not value.has("value"):
        return None
    is_a_count = role == "seats" or (role == "rounds" and is_after)
    if role in ("commission", "confidence") or (is_a_count and "%" not in text):
        return str(role), text
    if re.search(f"[{MONEY_SIGNS}]|usd|dollars", text) and ".." not in text:
        is_bet = role == "bet" or name.text == "stake" or name.senses.get("base") == "initial"
        return ("stake", text) if role == "stake" or (is_bet and not is_after) else None
    return ("stake", text) if role == "stake" and is_after and value.has("count") else None


def read_rules(parsing: Parsing) -> None:
    """A statement of a rule, such as "Surrender: lose half" or "Tie bonus: no"."""
    if any(token.text.startswith("burn") for token in parsing.tokens):
        parsing.take(lambda token: token.has("count", "denial") or _is_timing(token))
    if any("shuffl" in token.text for token in parsing.tokens):
        parsing.take(lambda token: token.text in ("before", "between"))
    for token in parsing.find("rule"):
        if not token.has("bet") and (parsing.role, token.text) != ("rules", "tie bonus"):
            key, value = token.senses["rule"].split("=")
            is_denied = key == "bonus" and parsing.take(lambda each: each.has("denial"))
            parsing.state(key, "no" if is_denied else value)
            parsing.drop([token])
    if parsing.facts.get("figure") in (None, "payout"):
        _read_bonus(parsing)
    if any("joker" in t.text for t in parsing.tokens) and parsing.take(
        lambda t: t.has("denial") or t.text == "0"
    ):
        parsing.take(lambda token: "joker" in token.text)
    _read_upon_a_tie(parsing)
    _read_advice(parsing)
    if parsing.find("play", "surrender"):
        _read_surrender(parsing)


def _is_timing(token: Token) -> bool:
    return token.text == "before" or token.senses.get("event") in ("war", "gowar", "first")


def _read_bonus(parsing: Parsing) -> None:
    """Words that say what the tie bonus is: "the raise pays 2 to 1 on a second tie"."""
    cues = {cue for token in parsing.tokens for cue in token.senses.get("event", "").split()}
    cues |= {"tie"} if parsing.find("upon") else set()
    values, facts = [token.text for token in parsing.find("value")], parsing.facts
    is_two_to_one = values in (["2 to 1"], ["2:1"])
    is_a_tied_war = cues <= _OF_THE_BONUS and "tie" in cues and not cues.isdisjoint(("2", "war"))
    if (
        is_a_tied_war
        and is_two_to_one
        and parsing.role in (TITLE, SENTENCE)
        and not parsing.find("named")
    ):
        parsing.state("bonus", "yes")
    if facts.get("bonus") and (
        (is_a_tied_war and not values) or (is_two_to_one and cues <= _OF_THE_BONUS)
    ):
        facts.pop("figure", None)
        parsing.take(lambda t: t.has("value", "upon", "event") and not t.has("named"))
    elif "bonus" in facts and not parsing.find("bet"):  # a bonus of another size
        parsing.phrase.unplaced += [value for value in values if re.search(":| to ", value)]


def _read_upon_a_tie(parsing: Parsing) -> None:
    """The words "on a tie" go with a play, or else name the bet: "the edge on the tie"."""
    is_of_play = parsing.role == "strategy" or any(
        token.has("play", "remark", "better")
        or token.text == "war"
        or token.senses.get("role") == "strategy"
        for token in parsing.whole
    )
    for token in parsing.find("upon"):
        if is_of_play:
            parsing.drop([token])
        elif token.text == "on tie" and "figure" in parsing.facts:
            parsing.drop([token])
            parsing.state("bet", ("tie",))


def _read_advice(parsing: Parsing) -> None:
    """Which play is said to be the better: "Surrendering is never the best choice"."""
    plays = [t for t in parsing.tokens if t.senses.get("play") in _OTHER_PLAY or t.text == "war"]
    has_verb = any(token.text == "is" for token in parsing.tokens)
    if not (plays and (parsing.find("better") or (has_verb and parsing.find("play", "best")))):
        return
    praise = parsing.take(lambda token: token.has("better") or token.senses.get("play") == "best")
    turns = parsing.take(lambda token: token.text in ("not", "never"))
    play = plays[0].senses.get("play", "war")
    is_turned = (len(turns) + sum(token.senses.get("better") == "worse" for token in praise)) % 2
    parsing.state("best", _OTHER_PLAY[play] if is_turned else play)
    parsing.drop(plays)
    parsing.take(lambda token: token.text == "than")


def _read_surrender(parsing: Parsing) -> None:
    half = parsing.take(lambda token: token.senses.get("event") == "half" or token.text in _HALF)
    words = " ".join(token.text for token in parsing.whole)
    if half and re.search(
        r"(half|%|1/2) (of )?(all )?(player|time|tie|hand|round|custom|punter)", words
    ):
        parsing.phrase.unplaced += [token.text for token in half]  # how often, and not how much
    elif half or parsing.take(lambda token: token.has("whole")):
        parsing.state("tie.surrender", "1/2" if half else "1")
        parsing.take(lambda t: t.senses.get("event") in ("lose", "first") or t.has("base"))
    elif parsing.take(lambda token: token.has("denial")):
        parsing.state("tie.surrender", "none")
        parsing.drop(parsing.find("play", "surrender"))
    elif parsing.find("remark"):
        parsing.state("tie.surrender", "offered")
