"""An actual RTP against the theoretical, for the stakes and the choices that were made."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.session.rounds import MAX_ROUNDS, rounds
from warodds.analysis.table.seats import seats
from warodds.audit import tails
from warodds.audit.results import Return
from warodds.engine import settlement
from warodds.engine.bets import count_outcomes
from warodds.engine.game import Analysis
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import InputError
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import MAIN, Rules
from warodds.values import FrozenDict

Chances = Mapping[str, Rational]


class Moments(NamedTuple):
    """What bets are expected to wager and net, with the moments of net - edge x wagered."""

    wagered: Rational = ZERO
    net: Rational = ZERO
    second: Rational = ZERO
    third: Rational = ZERO

    def plus(self, other: "Moments") -> "Moments":
        """The moments with other, independent bets."""
        return Moments(*(own + more for own, more in zip(self, other, strict=True)))

    def staked(self, total: Rational, squares: Rational, cubes: Rational) -> "Moments":
        """The moments of one unit, for stakes with these sums of powers."""
        return Moments(
            self.wagered * total, self.net * total, self.second * squares, self.third * cubes
        )

    def shared(self, effect: Rational) -> "Moments":
        """The moments if sharing cards multiplies the variance by `effect`."""
        return self._replace(second=self.second * effect, third=self.third * effect**2)


def outcome_chances(rules: Rules, bet: str, given_up: Mapping[int, Rational]) -> Chances:
    """Each outcome's chance once the bet is placed, if a share of each rank's ties is given up."""
    weights: Counter[str] = Counter()
    for play in (frozenset[int](), ALL_RANKS):
        for (rank, (outcome,)), ways in count_outcomes(rules, [bet], play).items():
            share = ZERO if rank is None else given_up[rank]
            if outcome:
                weights[outcome] += ways * (share if play else 1 - share)
    return FrozenDict({name: x / weights.total() for name, x in weights.items() if x})


def shares_of(play: frozenset[int]) -> dict[int, Rational]:
    """A fixed play as the share of each rank's ties that it gives up."""
    return {rank: ONE * (rank in play) for rank in ALL_RANKS}


def unit_moments(rules: Rules, bet: str, chances: Chances, stake: Rational) -> Moments:
    """The moments of one bet of this stake, in units of it."""
    table, fee = settlement.paytable(rules, bet, stake), settlement.fee(rules, bet, stake)
    return _moments(tuple((p, table[o].pays - fee, table[o].wagered) for o, p in chances.items()))


@lru_cache(maxsize=256)
def _moments(outcomes: tuple[tuple[Rational, Rational, Rational], ...]) -> Moments:
    wagered = sum(p * wagered for p, _, wagered in outcomes)
    net = sum(p * net for p, net, _ in outcomes)
    errors = [(p, own - net / wagered * at_stake) for p, own, at_stake in outcomes]
    return Moments(wagered, net, *(sum(p * x**power for p, x in errors) for power in (2, 3)))


def seats_effect(game: Analysis, bet: str, count: int) -> Rational:
    """How many times the variance grows when `count` seats share the dealer's cards.

    It is the most that it can be, except for the main bet of a game with a hand for each seat.
    """
    if count == 1 or bet != MAIN or game.rules.sides:
        return ONE * count
    single = game.vary({"war.max_ties": 2}) if game.rules.war else game
    pair = seats(replace(single, stake=single.stake or ONE), 2)
    return 1 + (count - 1) * max(pair.correlation or ZERO, ZERO)


def compared(
    name: str, bet: str, count: int, wagered: Rational, net: Rational, moments: Moments
) -> Return:
    """The return of these bets, with an approximate chance."""
    gain = moments.net / moments.wagered
    variance = moments.second / moments.wagered**2
    lean = moments.third / moments.second / moments.wagered if moments.second else ZERO
    chance = tails.either_way(tails.normal_tail(net / wagered - gain, variance, lean))
    return Return(name, bet, count, wagered, net, 1 + gain, variance, lean, chance, is_exact=False)


def made_exact(result: Return, game: Analysis, stake: Rational) -> Return:
    """The same with the true chance of its net, for independent bets of one stake and play."""
    if result.count > MAX_ROUNDS:
        return result
    sides = FrozenDict({} if result.bet == MAIN else {result.bet: stake})
    flat = replace(game, stake=stake, side_stakes=sides, fixed_play=game.surrendered)
    try:
        total = rounds(flat, result.count, bet=result.bet, digits=7)
        tail = (total.at_most if result.net < total.mean else total.at_least)(result.net)
    except InputError:  # past the limit on work
        return result
    return replace(result, chance=tails.either_way(tails.from_chance(tail)), is_exact=True)
