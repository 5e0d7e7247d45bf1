"""An actual RTP against the theoretical, for the stakes and the choices that were made."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.session.rounds import MAX_ROUNDS, rounds
from warodds.analysis.table.seats import seats
from warodds.audit import tails
from warodds.audit.results import Return
from warodds.engine import settlement
from warodds.engine.bets import Seen, count_outcomes
from warodds.engine.game import Analysis
from warodds.engine.plays import Play
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import InputError
from warodds.game.cards import ALL_RANKS, Pair
from warodds.game.rules import MAIN, Rules
from warodds.values import FrozenDict

MAX_SEATS = 10_000  # a live game has one hand for all who watch it
FULL_TABLE = 7
ALWAYS_WAR: Play = frozenset()
Chances = Mapping[str, Rational]
Ties = Mapping[tuple[Pair, bool], Rational]  # how much play had each tie, given up or not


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

    def mixed(self, other: "Moments", share: Rational) -> "Moments":
        """The moments if this share of the play is the other kind."""
        return Moments(*(x + share * (y - x) for x, y in zip(self, other, strict=True)))


class Theory:
    """The chances of each bet's outcomes, for a fixed play or for the ties that a log shows."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self._counts = rules, cache(self._count)

    def _count(self, bet: str, stake: Rational | None, play: Play) -> dict[Seen, Counter[str]]:
        counts: dict[Seen, Counter[str]] = defaultdict(Counter)
        for (seen, (outcome,)), ways in count_outcomes(self.rules, {bet: stake}, play).items():
            counts[seen][outcome or ""] += ways
        return dict(counts)

    def chances(self, bet: str, stake: Rational, play: Play, ties: Ties | None = None) -> Chances:
        """Each outcome's chance once the bet is placed. Any `ties` stand in for the play."""
        has_prize = bet != MAIN and self.rules.side_bets[bet].has_prize
        counts = self._counts(bet, own := stake if has_prize else None, play)
        ties = ties if self.rules.war else None
        weights = sum((x for (rank, _), x in counts.items() if rank is None or not ties), Counter())
        if ties:
            ways = sum(x.total() for (rank, _), x in counts.items() if rank is not None)
            scale = ONE * ways / sum(ties.values())
            for ((player, dealer), gave_up), weight in ties.items():
                by_seen = self._counts(bet, own, ALL_RANKS if gave_up else ALWAYS_WAR).items()
                of_rank = [(suits, x) for (rank, suits), x in by_seen if rank == player.rank]
                alike = [x for suits, x in of_rank if (player.suit, dealer.suit) in suits]
                after = sum(alike or (x for _, x in of_rank), Counter())
                weights.update({x: scale * weight * n / after.total() for x, n in after.items()})
        del weights[""]
        return FrozenDict({name: ONE * x / weights.total() for name, x in weights.items() if x})

    def unit(self, bet: str, chances: Chances, stake: Rational) -> Moments:
        """The moments of one bet of this stake, in units of it."""
        table, fee = (f(self.rules, bet, stake) for f in (settlement.paytable, settlement.fee))
        return _moments(
            tuple((p, table[o].pays - fee, table[o].wagered) for o, p in chances.items())
        )


@lru_cache(maxsize=256)
def _moments(outcomes: tuple[tuple[Rational, Rational, Rational], ...]) -> Moments:
    wagered = sum(p * wagered for p, _, wagered in outcomes)
    net = sum(p * net for p, net, _ in outcomes)
    errors = [(p, own - net / wagered * at_stake) for p, own, at_stake in outcomes]
    return Moments(wagered, net, *(sum(p * x**power for p, x in errors) for power in (2, 3)))


def most_seats(rules: Rules) -> int:
    """How many bets may share the dealer's card where a file does not say."""
    return MAX_SEATS if rules.sides else FULL_TABLE


def seats_effect(game: Analysis, bet: str, count: int) -> Rational:
    """How many times the variance grows when `count` seats share the dealer's cards.

    It is the most that it can be, except for the main bet of a game with a hand for each seat.
    """
    if count == 1 or bet != MAIN or game.rules.sides or game.rules.multiplier:
        return ONE * count
    single = game.vary({"war.max_ties": 2}) if game.rules.war else game
    pair = seats(replace(single, stake=single.stake or ONE, side_stakes=FrozenDict()), 2)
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


def made_exact(result: Return, game: Analysis, stake: Rational, play: Play) -> Return:
    """The same with the true chance of its net, for independent bets of one stake and play."""
    if result.count > MAX_ROUNDS:
        return result
    sides = FrozenDict({} if result.bet == MAIN else {result.bet: stake})
    try:
        flat = replace(game, stake=stake, side_stakes=sides, fixed_play=play)
        total = rounds(flat, result.count, bet=result.bet, digits=7)
        tail = (total.at_most if result.net < total.mean else total.at_least)(result.net)
    except InputError:  # past the limit on work
        return result
    return replace(result, chance=tails.either_way(tails.from_chance(tail)), is_exact=True)
