"""What a label, a title or a sentence says about the values that it governs."""

from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from sympy import Rational

from warodds.errors import InputError, listed
from warodds.exact import plain, plain_rate
from warodds.game.cards import write_ranks
from warodds.game.payouts import write_odds
from warodds.game.rules import COMBINED, DEALER, MAIN

EVERY_PAYTABLE = "*"
PAYOUT, PROBABILITY, COMBINATIONS, RETURN = "payout", "probability", "combinations", "return"
OUTCOME_COLUMNS = (PAYOUT, PROBABILITY, COMBINATIONS, RETURN)
FREE_OF_PAYS = {PROBABILITY, COMBINATIONS, "hit_frequency", "true_odds", "fair_payout"}
_SET_BY_THE_RULES = (PAYOUT, "odds", "greatest_payout", "minimum_bet", "maximum_bet", "max_win")


class Happening(Enum):
    """What an event is, from the player's side."""

    WIN = "win"
    LOSS = "loss"
    PUSH = "push"
    FIRST_WIN = "win on the first card"
    FIRST_LOSS = "loss on the first card"
    TIE = "tie"
    NO_TIE = "no tie"
    FOUR_OF_A_KIND = "four of a kind"
    SURRENDER = "surrender"
    WAR = "war"
    WAR_WON = "war won"
    WAR_LOST = "war lost"
    WAR_NOT_LOST = "war won or tied"
    LINE = "line"  # an outcome under the name that the rules give it
    SAME_PAY = "outcomes with this pay"  # a row that has no name
    OTHER = "all other outcomes"
    TOTAL = "total"


class Event(NamedTuple):
    """Something that can happen in a round, however the rules divide it into outcomes."""

    happening: Happening
    ties: int = 1  # at least so many in a row
    is_suited: bool | None = None
    ranks: frozenset[int] | None = None
    line: str = ""
    names_a_side: bool = False  # as "dealer wins" does, which is about the cards and not a side bet

    def __str__(self) -> str:
        words = self.line or (f"{self.ties} ties" if self.ties > 1 else self.happening.value)
        if self.is_suited is not None:
            words = f"{'suited' if self.is_suited else 'unsuited'} {words}"
        return f"{words} of {write_ranks(self.ranks)}" if self.ranks else words


class Facts(NamedTuple):
    """Each is None unless it is stated. Those up to `is_side_bet` choose the game and the bet."""

    rules: str | None = None
    paytable: str | None = None
    decks: str | None = None
    play: str | None = None
    stake: Rational | None = None
    bonus: str | None = None
    aces: str | None = None
    commission: Rational | None = None
    odds: Rational | None = None
    bet: str | None = None
    is_side_bet: str | None = None
    figure: str | None = None
    extreme: str | None = None
    event: Event | None = None
    base: str | None = None
    unit: str | None = None
    table: str | None = None
    confidence: Rational | None = None
    rounds: int | None = None
    unchecked: str | None = None  # such as "simulated"
    reach: str | None = None  # "throughout", of a title that holds for its whole file

    @property
    def stated(self) -> dict[str, Any]:
        """The facts that are given."""
        return {name: x for name, x in zip(self._fields, self, strict=True) if x is not None}

    @property
    def of_the_game(self) -> "Facts":
        """Only those that choose the game and the bet."""
        return Facts._make((*self[:_GAME_FACTS], *NO_FACTS[_GAME_FACTS:]))

    def __str__(self) -> str:
        return ", ".join(_in_words(name, value) for name, value in self.stated.items())


NO_FACTS = Facts()
_GAME_FACTS = Facts._fields.index("is_side_bet") + 1


@lru_cache(maxsize=2**14)
def over(near: Facts, far: Facts) -> Facts:
    """Both together, where the nearer wins. Odds stay with the bet that they were stated for."""
    if near.bet and far.bet and near.bet != far.bet:
        far = far._replace(odds=None)
    return Facts._make(own if own is not None else x for own, x in zip(near, far, strict=True))


@lru_cache(maxsize=2**14)
def together(one: Facts, other: Facts) -> Facts:
    """Both together, where neither is the nearer, so they must not differ."""
    for name, first, second in zip(Facts._fields, one, other, strict=True):
        if first is not None and second is not None and first != second:
            both = listed(_in_words(name, value) for value in (first, second))
            raise InputError(f"It names both {both}.")
    return over(one, other)


def differ(one: Facts, other: Facts) -> bool:
    """Whether they give some fact in two ways."""
    return any(None not in both and both[0] != both[1] for both in zip(one, other, strict=True))


def bears_on(name: str, facts: Facts) -> bool:
    """Whether a kind of fact can change the value that these facts describe."""
    is_of_main = facts.bet in (None, MAIN, DEALER, COMBINED) and not facts.is_side_bet
    if facts.figure in _SET_BY_THE_RULES:
        is_of_a_tied_war = is_of_main and facts.event == Event(Happening.TIE, ties=2)
        return is_of_a_tied_war if name == "bonus" else name not in ("decks", "play", "base")
    if name == "base":
        return is_of_main and (facts.base == "wagered" or "rtp" in (facts.figure or ""))
    if name == "bonus":
        return is_of_main and facts.figure not in FREE_OF_PAYS
    if name == "odds":
        return facts.figure not in FREE_OF_PAYS
    return is_of_main or name != "play"


def _in_words(name: str, value: object) -> str:
    if isinstance(value, Rational):
        writers = {"odds": write_odds, "stake": plain}
        value = writers.get(name, plain_rate)(value)
    words = {
        "paytable": "every paytable" if value == EVERY_PAYTABLE else f"paytable {value}",
        "decks": "an infinite shoe" if value == "inf" else f"{value} decks",
        "play": f"strategy {value}",
        "bonus": "the tie bonus" if value == "yes" else "no tie bonus",
        "bet": f"the {value} bet",
        "is_side_bet": "a side bet",
        "figure": str(value).replace("_", " "),
        "base": "per initial bet" if value == "initial" else "per amount wagered",
        "rounds": f"{value} rounds",
    }
    is_bare = name in ("extreme", "event", "unchecked", "reach")
    return words.get(name, str(value) if is_bare else f"{name} {value}".replace("_", " "))
