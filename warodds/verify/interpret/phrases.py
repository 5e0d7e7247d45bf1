"""The one parser of phrases: a title, a header, a label, a remark or a clause of a sentence.

It gives the facts that a phrase states and the words left over. Words such as "tie" and
"surrender" name a bet or a play in one place and an outcome in another, so the caller says which.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from warodds.game.rules import DEALER, MAIN
from warodds.verify.interpret.figure_words import (
    LINKS,
    at_odds_with_figure,
    names_an_event,
    read_event,
    read_figure,
)
from warodds.verify.interpret.parsing import BET_WORD, SENTENCE, TITLE, VALUE, Parsing, Phrase
from warodds.verify.interpret.setting_words import read_numbers, read_rules
from warodds.verify.interpret.tokens import Token

ODDS = re.compile(r"[\d.,/]+[ -]*(to|for|:)[ -]*[\d.]+|even money|evens|\d+/1")
# The kinds of fact that a word with several senses is taken as, the likeliest first.
_NAMES = (
    "paytable",
    "decks",
    "bets",
    "bet",
    "play",
    "rules",
    "base",
    "unit",
    "stake",
    "rounds",
    "given",
)
_PREFERRED = {"rules": "rules", "strategy": "play", "base": "base"}
_NEUTRAL: tuple[str, ...] = (
    "filler",
    "reference",
    "break",
    "status",
    "scope",
    "remark",
    "denial",
    "inert",
    "soft",
)
_NEUTRAL += ("role", "heading", "every", "sides", "condition", "regardless")
_QUALIFIERS = ("for", "if", "when", "who", "with", "without", "under", "on", "in", "using", "where")
_VAGUE_ROLES = ("figure", "scenario", "reference", "base")
_STATED_IN_ODDS = ("true_odds", "fair_payout", "greatest_payout", "probability", "hit_frequency")


def parse(tokens: Sequence[Token], role: str = "", as_event: bool = False) -> Phrase:
    """The facts in some tokens, which stand in a column with this role, a title or a sentence."""
    parsing = Parsing(tokens, role)
    figure_at = read_figure(parsing)
    read_numbers(parsing)
    read_rules(parsing)
    if as_event or names_an_event(parsing, figure_at):
        read_event(parsing, figure_at)
    _find_unknown_names(parsing)
    roles = []
    for token in parsing.tokens:
        if not _read_name(parsing, token):
            _leave_over(parsing.phrase, token)
            roles += [token.senses["role"]] if token.has("role") else []
        if token.has("status") and parsing.facts.get("status") != "claimed":
            parsing.facts["status"] = token.senses["status"]
    if parsing.facts.get("status") == "required":
        parsing.facts["is_rule"] = True
    if roles and "figure" not in parsing.facts and not parsing.phrase.unplaced:
        clear = set(roles) - set(_VAGUE_ROLES)
        parsing.phrase.role = "scenario" if len(clear) > 1 else min(clear, default=roles[0])
    for token in () if "bet" in parsing.facts else parsing.find("sides"):  # "side bet" is any
        parsing.state("bet", token.senses["sides"] or ("side",))
    parsing.phrase.unplaced += at_odds_with_figure(parsing)
    if role != VALUE:
        _read_odds(parsing)
    return parsing.phrase


def _find_unknown_names(parsing: Parsing) -> None:
    """Unknown words that may be about the game: "Lucky Seven wager", "dealt from a big shoe"."""
    left = set(map(id, parsing.tokens))
    if parsing.role == TITLE and "named" in parsing.phrase.kinds:  # "Tie wager at elevens"
        after_at = (word for link, word in pairwise(parsing.whole) if link.text == "at")
        parsing.phrase.modifying += [word.text for word in after_at if not word.senses]
    for clause in parsing.clauses:
        unknown = [token.text for token in clause if not token.senses]
        soft = [t for t in clause if id(t) in left and t.has("soft") and not t.has("common")]
        is_of_shoe = any(id(t) in left and t.senses.get("role") == "decks" for t in clause)
        is_of_a_rule = any(
            token.has("rule", "play", "inert") or token.senses.get("role") == "commission"
            for token in clause
        )
        parsing.phrase.beside_the_game += unknown * bool(soft or is_of_a_rule)
        parsing.phrase.modifying += unknown * is_of_shoe
        if parsing.role == SENTENCE:  # "for a player who backs down"
            opened = dropwhile(lambda token: token.text not in _QUALIFIERS, clause)
            parsing.phrase.modifying += [token.text for token in opened if not token.senses]
        if parsing.role == TITLE and clause[1:] and clause[-1].has("bet") and not clause[-2].senses:
            parsing.phrase.modifying.append(clause[-2].text)  # "Super tie"
        parsing.phrase.modifying += [
            word.text
            for word, noun in pairwise(clause)
            if not word.senses
            and (
                noun.has("named", "decks")
                or BET_WORD.fullmatch(noun.text)
                or noun.text == "strategy"
            )
        ]


def _read_name(parsing: Parsing, token: Token) -> bool:
    """State what a token names, if it names anything here."""
    role, text, figure = parsing.role, token.text, parsing.facts.get("figure")
    kind = next((kind for kind in (_PREFERRED.get(role, ""), *_NAMES) if token.has(kind)), "")
    meaning = token.senses.get(kind)
    is_per = text == "ante" and any(
        t.senses.get("role") == "base" for t in parsing.clause_of(token)
    )
    if (role == "base" or is_per) and (kind, meaning) == ("bet", MAIN):
        parsing.state("base", "initial")
    elif role == "bet" and not figure and (kind == "base" or text in ("war", "casino war")):
        parsing.state("bet", (MAIN,))
    elif kind in ("bet", "bets"):
        parsing.state("bet", (meaning,) if kind == "bet" else meaning)
        if (side := token.senses.get("side") or token.senses.get("event")) in ("player", "dealer"):
            parsing.state("backs", side)
    elif kind and (text != "standard" or _is_alone(parsing, token)):
        parsing.state(kind, meaning)
    elif text == "war" and figure in ("hit_frequency", "win_probability"):
        parsing.phrase.unplaced.append(text)  # it may be the chance of winning a war
    elif (text == "war" and (role != TITLE or _is_alone(parsing, token))) or (
        text == "raise" and role == "strategy"
    ):
        parsing.state("play", "war")
    elif text == "dealer" and (role == "bet" or figure):
        parsing.state("bet", (DEALER,))
    else:
        return False
    return True


def _is_alone(parsing: Parsing, token: Token) -> bool:
    return all(each is token or each.has("role", "reference") for each in parsing.clause_of(token))


def _leave_over(phrase: Phrase, token: Token) -> None:
    is_neutral = token.has(*_NEUTRAL) or token.senses.get("event") in LINKS
    if token.has("value"):
        phrase.values.append(token.text)
    elif not token.senses:
        phrase.unknown.append(token.text)
    elif token.has("grave", "doubt") or not is_neutral:
        phrase.unplaced.append(token.text)


def _read_odds(parsing: Parsing) -> None:
    """Odds that no figure claims are a setting: "Tie bet at 11 to 1"."""
    facts, values = parsing.facts, parsing.phrase.values
    odds = [value for value in values if ODDS.fullmatch(value)]
    named = {token.senses["figure"] for token in parsing.whole if token.has("figure")}
    is_claimed = facts.get("figure") in _STATED_IN_ODDS and named.isdisjoint(("payout", "odds"))
    if len(odds) != 1 or "event" in facts or is_claimed or facts.get("figure") == "greatest_payout":
        return
    values.remove(odds[0])
    facts["odds"] = odds[0]
    if facts.get("figure") in (None, "payout", "odds"):
        facts.pop("figure", None)
        for figure in named - {"payout", "odds"}:
            parsing.state("figure", figure)
