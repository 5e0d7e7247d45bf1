"""A bet's outcome table: the deals, counted by the enumerator and merged by settlement."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.deals import Watch, count_deals
from warodds.engine.distribution import Distribution
from warodds.engine.settlement import Settled
from warodds.game.rules import Rules
from warodds.game.shoe import Shoe
from warodds.game.side_bets import SideBet


@dataclass(frozen=True)
class Outcome:
    """One way for a bet to end. Amounts are in initial bets."""

    name: str
    combinations: int
    total: int
    pays: Rational  # before any flat fee
    net: Rational  # after it
    wagered: Rational

    @property
    def probability(self) -> Rational | None:
        """Its chance, given that the bet is placed; None if the bet never is."""
        return settlement.ONE * self.combinations / self.total if self.total else None


@dataclass(frozen=True)
class Bet:
    """Every outcome that the rules allow, counted over the ordered deals of `cards` cards."""

    name: str
    outcomes: tuple[Outcome, ...]
    cards: int

    @property
    def total(self) -> int:
        """The number of deals in which the bet is placed."""
        return self.outcomes[0].total

    @property
    def possible(self) -> tuple[Outcome, ...]:
        """The outcomes that can occur with this shoe and strategy."""
        return tuple(outcome for outcome in self.outcomes if outcome.combinations)

    @cached_property
    def net(self) -> Distribution:
        """The distribution of the net result."""
        return Distribution.of((outcome.net, outcome.combinations) for outcome in self.outcomes)

    @cached_property
    def wagered(self) -> Distribution:
        """The distribution of the amount at stake, raises included."""
        return Distribution.of((outcome.wagered, outcome.combinations) for outcome in self.outcomes)

    def chance(self, event: Callable[[Outcome], object]) -> Rational:
        """The probability of the outcomes that meet a test."""
        return settlement.ONE * sum(o.combinations for o in self.outcomes if event(o)) / self.total


def tabulate_bet(
    name: str, paytable: Mapping[str, Settled], counts: Counter[str], pairs: int, fee: Rational
) -> Bet:
    """The outcome table from each outcome's money and count."""
    total = counts.total()
    outcomes = (
        Outcome(outcome, counts[outcome], total, pays, pays - fee, wagered)
        for outcome, (pays, wagered) in paytable.items()
    )
    return Bet(name, tuple(outcomes), 2 * pairs)


def count_main(rules: Rules, shoe: Shoe, surrendered: frozenset[int]) -> Counter[str]:
    """The ordered deals that end in each outcome of the main bet."""
    counts: Counter[str] = Counter()
    for deal, ways in count_deals(shoe, rules.max_pairs, rules.aces == "high").items():
        counts[settlement.main_outcome(rules, deal, surrendered)] += ways
    return counts


def count_side(rules: Rules, shoe: Shoe, bet: SideBet, surrendered: frozenset[int]) -> Counter[str]:
    """The ordered deals that end in each outcome of a side bet."""
    watch = Watch(int(bet.is_on_war), tuple(line.condition for line in bet.pays))
    pairs = settlement.side_pairs(rules, bet)
    counts: Counter[str] = Counter()
    for deal, ways in count_deals(shoe, pairs, rules.aces == "high", watch).items():
        if outcome := settlement.side_outcome(bet, deal, surrendered):
            counts[outcome] += ways
    return counts
