"""The choice on a tie: war, or giving up."""

from collections import defaultdict

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.bets import count_outcomes
from warodds.errors import InputError, unknown, word
from warodds.game.cards import ALL_RANKS, write_ranks
from warodds.game.rules import MAIN, Rules
from warodds.game.wording import give_up
from warodds.values import Record

BEST, WAR, SURRENDER = "best", "war", "surrender"
STRATEGIES = {BEST: BEST, WAR: WAR, SURRENDER: SURRENDER, "fold": SURRENDER}


class Choice(Record):
    """What each choice is worth after a tie of these ranks, per initial bet and before any fee."""

    ranks: frozenset[int]
    war: Rational
    surrender: Rational
    deals: int  # that begin with a tie of any one of them

    @property
    def best(self) -> str:
        """Whichever is worth more; war if they are level."""
        return WAR if self.war >= self.surrender else SURRENDER


def read_strategy(name: str, rules: Rules | None = None) -> str:
    """The strategy's own name. Any rules given must offer it."""
    if word(name) not in STRATEGIES:
        raise InputError(unknown("strategy", name, STRATEGIES))
    strategy = STRATEGIES[word(name)]
    if rules and strategy not in (BEST, *offered(rules)):
        raise InputError(
            f'{rules.label} does not offer the strategy "{strategy}": '
            f"use {offered(rules)[0]} or best."
        )
    return strategy


def offered(rules: Rules) -> list[str]:
    """What the rules let a player do on a tie."""
    return [WAR] * (rules.war is not None) + [SURRENDER] * (rules.tie.surrender is not None)


def choices(rules: Rules) -> tuple[Choice, ...]:
    """War against giving up, for each group of ranks that are alike; empty with no choice."""
    if len(offered(rules)) < 2:
        return ()
    wars, alike = defaultdict(list), defaultdict(list)
    for (rank, (outcome,)), ways in count_outcomes(rules, [MAIN], frozenset()).items():
        if rank is not None and outcome:
            wars[rank].append((outcome, ways))
    for rank, counts in sorted(wars.items()):
        alike[tuple(counts)].append(rank)
    paytable = settlement.paytable(rules)
    return tuple(
        Choice(
            frozenset(ranks),
            sum(paytable[name].pays * ways for name, ways in row) / sum(ways for _, ways in row),
            paytable[settlement.SURRENDER].pays,
            sum(ways for _, ways in row),
        )
        for row, ranks in alike.items()
    )


def surrendered_ranks(rules: Rules, strategy: str, groups: tuple[Choice, ...]) -> frozenset[int]:
    """The ranks whose ties a strategy gives up, where `groups` are the choices open to it."""
    giving_up = [choice.ranks for choice in groups if choice.best == SURRENDER]
    if rules.war is None or strategy == SURRENDER or 0 < len(giving_up) == len(groups):
        return ALL_RANKS
    return frozenset().union(*giving_up)


def strategy_in_words(rules: Rules, surrendered: frozenset[int]) -> str:
    """What the player does on a tie."""
    if rules.war is None:
        return "no war"
    if not surrendered:
        return "always war"
    if surrendered == ALL_RANKS:
        return f"always {give_up(rules)}"
    return f"{give_up(rules)} on {write_ranks(surrendered)}, else war"
