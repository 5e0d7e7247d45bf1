"""A bet's outcome table: the deals, counted by the enumerator and merged by settlement."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import field
from functools import cached_property

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.distribution import Distribution
from warodds.engine.plays import Play, SuitPairs
from warodds.engine.settlement import Ending, Outcomes, Stakes
from warodds.game.rules import COMBINED, Rules
from warodds.values import Record

Seen = tuple[int | None, SuitPairs]  # a first tie's rank, and its suits where they can matter


class Outcome(Record):
    """One way for a bet to end. Amounts are in initial bets."""

    name: str
    combinations: int
    total: int
    pays: Rational  # before any flat fee or surcharge
    net: Rational  # after them
    wagered: Rational
    event: str  # its name without any multiplier
    factor: int = 1  # the multiplier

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
    surrendered: Play = field(compare=False)
    stakes: Stakes = field(compare=False)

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


def count_outcomes(rules: Rules, stakes: Stakes, play: Play) -> Mapping[tuple[Seen, Outcomes], int]:
    """The ordered deals with each kind of first tie and each outcome of these bets."""
    counts: dict[tuple[Seen, Outcomes], int] = defaultdict(int)
    for deal, ways in settlement.deals_for(rules, stakes, play).items():
        gives_up = deal.is_given_up(play)
        outcomes = tuple(
            [settlement.outcome(rules, bet, deal, gives_up, x) for bet, x in stakes.items()]
        )
        counts[(deal.tied_rank, deal.tied_suits), outcomes] += ways
    return counts


def tabulate_bet(rules: Rules, stakes: Stakes, surrendered: Play) -> Bet:
    """The outcome table of one bet, or of several together, for a player who gives up some ties."""
    counts: Counter[Outcomes] = Counter()
    for (_, outcomes), ways in count_outcomes(rules, stakes, surrendered).items():
        if outcomes[0]:
            counts[outcomes] += ways
    (name, stake), *beside = stakes.items()
    if beside:
        settled, order = settlement.together(rules, stakes), list(settlement.paytable(rules))
        wins = {bet: _wins(rules, bet, own) for bet, own in stakes.items()}
        listed = sorted(counts, key=lambda each: (order.index(str(each[0])), -settled(each).pays))
        table = [(Ending(_joint_name(wins, each)), counts[each], settled(each)) for each in listed]
    else:
        endings, pays = (
            settlement.endings(rules, name, stake),
            settlement.paytable(rules, name, stake),
        )
        table = [(ending, counts[ending.name,], pays[ending.name]) for ending in endings]
    total, fee = counts.total(), settlement.fee(rules, name, stake)
    rows = tuple(
        Outcome(
            ending.name,
            count,
            total,
            net + settlement.surcharge_in(rules, wagered),
            net - fee,
            wagered,
            *ending,
        )
        for ending, count, (net, wagered) in table
    )
    cards = 2 * max(settlement.pairs_read(rules, bet) for bet in stakes)
    return Bet(COMBINED if beside else name, rows, cards, rules, surrendered, stakes)


def _joint_name(wins: Mapping[str, Collection[str]], outcomes: Outcomes) -> str:
    """The main bet's outcome, and each side bet that is not lost: "war won; tie wins"."""
    # Whether a bet on the war was placed shows in the main bet's outcome.
    parts = [str(outcomes[0])]
    for bet, outcome in list(zip(wins, outcomes, strict=True))[1:]:
        if outcome in wins[bet]:
            parts.append(f"{bet} wins" if outcome == bet else f"{bet} wins on {outcome}")
        elif outcome not in (None, settlement.LOSE):
            parts.append(f"{bet}: {outcome}")
    return "; ".join(parts)


def _wins(rules: Rules, bet: str, stake: Rational | None) -> set[str]:
    endings = settlement.endings(rules, bet, stake).items()
    return {ending.name for ending, settled in endings if settled.pays > 0}
