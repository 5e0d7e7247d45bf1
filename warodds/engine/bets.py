"""A bet's outcome table: the deals, counted by the enumerator and merged by settlement."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from functools import cached_property

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.deals import count_deals
from warodds.engine.distribution import Distribution
from warodds.game.rules import Rules
from warodds.values import Record

Outcomes = tuple[str | None, ...]  # one for each of several bets; None for one that is not placed


class Outcome(Record):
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


class Bet(Record):
    """Every outcome that the rules allow, counted over the ordered deals of `cards` cards."""

    name: str
    outcomes: tuple[Outcome, ...]
    cards: int
    rules: Rules = field(compare=False)
    surrendered: frozenset[int] = field(compare=False)
    stake: Rational | None = field(compare=False)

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


def count_outcomes(
    rules: Rules, bets: Sequence[str], surrendered: frozenset[int]
) -> Mapping[tuple[int | None, Outcomes], int]:
    """The ordered deals with each tied rank and each outcome of these bets."""
    pairs = max(settlement.pairs_read(rules, bet) for bet in bets)
    deals = count_deals(rules.shoe, pairs, rules.ranking, settlement.conditions(rules, bets))
    counts: Counter[tuple[int | None, Outcomes]] = Counter()
    for deal, ways in deals.items():
        gives_up = deal.tied_rank in surrendered
        outcomes = tuple([settlement.outcome(rules, bet, deal, gives_up) for bet in bets])
        counts[deal.tied_rank, outcomes] += ways
    return counts


def tabulate_bet(
    rules: Rules, name: str, surrendered: frozenset[int], stake: Rational | None
) -> Bet:
    """A bet's outcome table, for a player who gives up ties of the `surrendered` ranks."""
    counts: Counter[str] = Counter()
    for (_, (outcome,)), ways in count_outcomes(rules, [name], surrendered).items():
        if outcome:
            counts[outcome] += ways
    total, fee = counts.total(), settlement.fee(rules, name, stake)
    outcomes = tuple(
        Outcome(outcome, counts[outcome], total, pays, pays - fee, wagered)
        for outcome, (pays, wagered) in settlement.paytable(rules, name).items()
    )
    return Bet(name, outcomes, 2 * settlement.pairs_read(rules, name), rules, surrendered, stake)
