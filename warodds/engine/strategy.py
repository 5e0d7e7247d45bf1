"""The choice on a tie: war, or giving up."""

from collections import defaultdict
from dataclasses import dataclass

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.deals import count_deals
from warodds.errors import InputError, unknown
from warodds.game.cards import ALL_RANKS, write_ranks
from warodds.game.rules import Rules
from warodds.game.shoe import Shoe
from warodds.game.wording import give_up

BEST, WAR, SURRENDER = "best", "war", "surrender"
STRATEGIES = {BEST: BEST, WAR: WAR, SURRENDER: SURRENDER, "fold": SURRENDER}


@dataclass(frozen=True)
class Choice:
    """What each choice is worth after a tie of these ranks, per initial bet and before any fee."""

    ranks: frozenset[int]
    war: Rational
    surrender: Rational

    @property
    def best(self) -> str:
        """Whichever is worth more; war if they are level."""
        return WAR if self.war >= self.surrender else SURRENDER


def read_strategy(name: str) -> str:
    """The strategy's own name."""
    if name.strip().lower() not in STRATEGIES:
        raise InputError(unknown("strategy", name, STRATEGIES))
    return STRATEGIES[name.strip().lower()]


def offered(rules: Rules) -> list[str]:
    """What the rules let a player do on a tie."""
    return [WAR] * (rules.war is not None) + [SURRENDER] * (rules.tie.surrender is not None)


def war_counts(rules: Rules, shoe: Shoe) -> dict[int, dict[str, int]]:
    """For each rank that can tie, the deals that end in each outcome of a war."""
    counts: dict[int, dict[str, int]] = defaultdict(
        lambda: dict.fromkeys(settlement.WAR_OUTCOMES.values(), 0)
    )
    for deal, ways in count_deals(shoe, rules.max_pairs, rules.aces == "high").items():
        if deal.tied_rank is not None:
            counts[deal.tied_rank][settlement.WAR_OUTCOMES[deal.winner]] += ways
    return dict(counts)


def choices(rules: Rules, shoe: Shoe) -> tuple[Choice, ...]:
    """War against giving up, for each group of ranks that are alike; empty with no choice."""
    if len(offered(rules)) < 2:
        return ()
    alike = defaultdict(list)
    for rank, counts in sorted(war_counts(rules, shoe).items()):
        alike[tuple(counts.items())].append(rank)
    paytable = settlement.main_paytable(rules)
    return tuple(
        Choice(
            frozenset(ranks),
            sum(paytable[name].pays * ways for name, ways in row) / sum(ways for _, ways in row),
            paytable[settlement.SURRENDER].pays,
        )
        for row, ranks in alike.items()
    )


def surrendered_ranks(rules: Rules, shoe: Shoe, strategy: str) -> frozenset[int]:
    """The ranks whose ties a strategy gives up."""
    options = offered(rules)
    if strategy != BEST and strategy not in options:
        raise InputError(
            f'{rules.label} does not offer the strategy "{strategy}": use {options[0]} or best.'
        )
    if strategy != BEST or len(options) == 1:
        always = options[0] if strategy == BEST else strategy
        return ALL_RANKS if always == SURRENDER else frozenset()
    groups = choices(rules, shoe)
    giving_up = [choice.ranks for choice in groups if choice.best == SURRENDER]
    return ALL_RANKS if groups and len(giving_up) == len(groups) else frozenset().union(*giving_up)


def strategy_in_words(rules: Rules, surrendered: frozenset[int]) -> str:
    """What the player does on a tie."""
    if rules.war is None:
        return "no war"
    if not surrendered:
        return "always war"
    if surrendered == ALL_RANKS:
        return f"always {give_up(rules)}"
    return f"{give_up(rules)} on {write_ranks(surrendered)}, else war"
