"""The choice on a tie: war, or giving up."""

from collections import defaultdict

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.bets import count_outcomes
from warodds.engine.settlement import Outcomes, Stakes
from warodds.errors import InputError, unknown, word
from warodds.game.cards import ALL_RANKS, write_ranks
from warodds.game.rules import Rules
from warodds.game.wording import give_up
from warodds.values import Record

BEST, WAR, SURRENDER = "best", "war", "surrender"
STRATEGIES = {BEST: BEST, WAR: WAR, SURRENDER: SURRENDER, "fold": SURRENDER}

_Counts = list[tuple[Outcomes, int]]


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


def plays(rules: Rules) -> list[frozenset[int]]:
    """The ranks given up by each choice that the rules offer, if it is always made."""
    return [surrendered_ranks(rules, strategy, ()) for strategy in offered(rules)]


def allows(rules: Rules, play: object) -> bool:
    """Whether a player may give up ties of just these ranks."""
    is_ranks = isinstance(play, frozenset) and play <= ALL_RANKS
    return is_ranks and (len(offered(rules)) == 2 or play in plays(rules))


def _ties(rules: Rules, stakes: Stakes) -> dict[int | None, tuple[_Counts, _Counts]]:
    """For each tied rank, and None for no tie: the outcomes with war, and with giving up."""
    ties: dict[int | None, tuple[_Counts, _Counts]] = defaultdict(lambda: ([], []))
    for side, play in enumerate((frozenset(), ALL_RANKS)):
        for (rank, outcomes), ways in count_outcomes(rules, stakes, play).items():
            ties[rank][side].append((outcomes, ways))
    return ties


def choices(rules: Rules, stakes: Stakes) -> tuple[Choice, ...]:
    """War against giving up for these bets together, by like ranks; empty with no choice."""
    if len(offered(rules)) < 2:
        return ()
    ties, alike = _ties(rules, stakes), defaultdict(list)
    for rank in sorted(ALL_RANKS & ties.keys()):
        alike[tuple(map(frozenset, ties[rank]))].append(rank)
    settled, groups = settlement.together(rules, stakes), []
    for plays, ranks in alike.items():
        deals = sum(ways for _, ways in plays[0])
        war, surrender = (sum(settled(o).pays * n for o, n in play) / deals for play in plays)
        groups.append(Choice(frozenset(ranks), war, surrender, deals))
    return tuple(groups)


def extreme_play(rules: Rules, stakes: Stakes, sign: int, per_wagered: bool) -> frozenset[int]:
    """The ranks to give up for the greatest return (`sign` 1) or the least (-1) on these bets.

    A return is a ratio, since the play changes what is wagered and whether a bet on the war is
    placed. Dinkelbach's iteration finds it: choose rank by rank at the ratio so far, and repeat.
    """
    if len(offered(rules)) < 2:
        return surrendered_ranks(rules, BEST, ())
    settled = settlement.together(rules, stakes)
    fee = settlement.fee(rules, *next(iter(stakes.items())))

    def totals(counts: _Counts) -> tuple[Rational, Rational]:
        placed = [(settled(outcomes), ways) for outcomes, ways in counts if outcomes[0]]
        gain = sum(sign * (each.pays - fee) * ways for each, ways in placed)
        return gain, sum((each.wagered if per_wagered else 1) * ways for each, ways in placed)

    worth = {rank: tuple(map(totals, plays)) for rank, plays in _ties(rules, stakes).items()}
    play: frozenset[int] = frozenset()
    while True:
        gain, base = map(sum, zip(*(w[rank in play] for rank, w in worth.items()), strict=True))
        better = frozenset(
            rank
            for rank, ((war, war_base), (give, give_base)) in worth.items()
            if rank is not None and (give - war) * base > (give_base - war_base) * gain
        )
        if better == play:
            return ALL_RANKS if play and play == worth.keys() - {None} else play
        play = better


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
