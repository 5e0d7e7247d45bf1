"""Betting systems: rules that set the next bet from the last one that was really made."""

from collections.abc import Callable
from typing import NamedTuple

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.game import Analysis
from warodds.errors import InputError, unknown, word
from warodds.game.rules import COMBINED, DEALER
from warodds.game.wording import limits_in_words

_PAROLI_WINS = 3


class Turn(NamedTuple):
    """The size of a bet, and the wins in a row that the system has counted."""

    size: int
    wins: int = 0


class System(NamedTuple):
    """The next turn from the last and the base bet. A push changes nothing."""

    after_win: Callable[[Turn, int], Turn]
    after_loss: Callable[[Turn, int], Turn]
    largest: Callable[[int], int | None]  # in base bets, within so many rounds


def _base_bet(_: Turn, base: int) -> Turn:
    return Turn(base)


def _doubled(last: Turn, _: int) -> Turn:
    return Turn(2 * last.size)


def _doubled_until_third_win(last: Turn, base: int) -> Turn:
    return Turn(base) if last.wins + 1 == _PAROLI_WINS else Turn(2 * last.size, last.wins + 1)


def _one_more(last: Turn, base: int) -> Turn:
    return Turn(last.size + base)


def _one_less(last: Turn, base: int) -> Turn:
    return Turn(max(last.size - base, base))


FLAT = System(_base_bet, _base_bet, lambda _: 1)
SYSTEMS = {
    "martingale": System(_base_bet, _doubled, lambda _: None),
    "paroli": System(_doubled_until_third_win, _base_bet, lambda _: 2 ** (_PAROLI_WINS - 1)),
    "dalembert": System(_one_less, _one_more, lambda rounds: rounds),
}


def read_system(typed: object) -> str:
    """The name of a system, however "D'Alembert" is spelt."""
    name = "".join(filter(str.isalpha, word(typed)))
    if name not in SYSTEMS:
        raise InputError(unknown("system", typed, SYSTEMS))
    return name


def table_maximum(game: Analysis, bet: str) -> Rational | None:
    """The greatest bet, in base bets. It refuses a bet whose size a system cannot set."""
    if bet == DEALER:
        raise InputError("a player-dealer does not choose the bets, so cannot follow a system.")
    if bet == COMBINED:
        raise InputError("a system sets the size of one bet: name that bet, such as main.")
    if settlement.stake_matters(game.rules, bet):
        raise InputError(
            f"a system needs odds that are the same at every stake, but the {bet} bet has "
            "a fee, a cap or a fixed prize."
        )
    maximum, stake = game.rules.limits_of(bet).maximum, game.stake_on(bet)
    if maximum and not stake:
        raise InputError(
            f"the {bet} bet must be {limits_in_words(game.rules, bet)}, which limits a system: "
            "give a stake, which is the base bet."
        )
    return maximum and maximum / stake
