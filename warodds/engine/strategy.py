"""The choice on a tie: war, or giving up."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from itertools import chain

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.bets import Seen, count_outcomes
from warodds.engine.plays import (
    Play,
    SuitPairs,
    is_play,
    opposite,
    pairs_in,
    pairs_of,
    ties_in_words,
)
from warodds.engine.settlement import Outcomes, Stakes
from warodds.errors import InputError, unknown, word
from warodds.game.cards import ALL_RANKS, Pair
from warodds.game.rules import Rules
from warodds.game.wording import give_up
from warodds.values import Record

BEST, WAR, SURRENDER = "best", "war", "surrender"
STRATEGIES = {BEST: BEST, WAR: WAR, SURRENDER: SURRENDER, "fold": SURRENDER}

_Counts = frozenset[tuple[Outcomes, int]]
_Both = tuple[_Counts, ...]  # the outcomes with war, then with giving up


class Choice(Record):
    """What each choice is worth after a tie of these ranks, per initial bet and before any fee."""

    ranks: frozenset[int]
    war: Rational
    surrender: Rational
    deals: int  # that begin with a tie of any one of them
    suits: SuitPairs = frozenset()  # empty unless the better choice depends on them

    @property
    def ties(self) -> Play:
        """The ties that it is for."""
        if not self.suits:
            return self.ranks
        return frozenset(tie for rank in self.ranks for tie in pairs_of(rank, self.suits))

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
    terms = {WAR: rules.war, SURRENDER: rules.tie.surrender}
    return [choice for choice, given in terms.items() if given is not None]


def plays(rules: Rules) -> list[Play]:
    """The ties given up by each choice that the rules offer, if it is always made."""
    return [play_of(rules, strategy, ()) for strategy in offered(rules)]


def allows(rules: Rules, play: object) -> bool:
    """Whether a player may give up just these ties."""
    return is_play(play) and (len(offered(rules)) == 2 or play in plays(rules))


def _ties(rules: Rules, stakes: Stakes) -> dict[Seen, _Both]:
    """The outcomes after each kind of first tie. Deals with no tie have the rank None."""
    ties: dict[Seen, tuple[list[tuple[Outcomes, int]], ...]] = defaultdict(lambda: ([], []))
    for side, play in enumerate((frozenset(), ALL_RANKS)):
        for (seen, outcomes), ways in count_outcomes(rules, stakes, play).items():
            ties[seen][side].append((outcomes, ways))
    return {seen: tuple(map(frozenset, both)) for seen, both in ties.items()}


def choices(rules: Rules, stakes: Stakes) -> tuple[Choice, ...]:
    """War against giving up for these bets together, by like ties; empty with no choice."""
    if len(offered(rules)) < 2:
        return ()
    settled = settlement.together(rules, stakes)

    @cache
    def worth(both: _Both) -> Choice:
        deals = sum(ways for _, ways in both[0])
        war, surrender = (sum(settled(o).pays * n for o, n in each) / deals for each in both)
        return Choice(frozenset(), war, surrender, deals)

    by_best: dict[int, dict[str, dict[SuitPairs, _Both]]] = defaultdict(lambda: defaultdict(dict))
    for (rank, suits), both in _ties(rules, stakes).items():
        if rank is not None:
            by_best[rank][worth(both).best][suits] = both
    alike = defaultdict(list)
    for rank, parts in sorted(by_best.items()):
        for part in parts.values():
            suits = frozenset(chain(*part)) if len(parts) > 1 else frozenset()
            alike[suits, _added(part.values())].append(rank)
    return tuple(
        replace(worth(both), ranks=frozenset(ranks), suits=suits)
        for (suits, both), ranks in alike.items()
    )


def _added(parts: Collection[_Both]) -> _Both:
    if len(parts) == 1:
        return next(iter(parts))
    totals = (sum(map(Counter, map(dict, each)), Counter()) for each in zip(*parts, strict=True))
    return tuple(frozenset(total.items()) for total in totals)


def extreme_play(rules: Rules, stakes: Stakes, sign: int, per_wagered: bool) -> Play:
    """The ties to give up for the greatest return (`sign` 1) or the least (-1) on these bets.

    A return is a ratio, since the play changes what is wagered and whether a bet on the war is
    placed. Dinkelbach's iteration finds it: choose tie by tie at the ratio so far, and repeat.
    """
    if len(offered(rules)) < 2:
        return play_of(rules, BEST, ())
    settled = settlement.together(rules, stakes)
    fee = settlement.fee(rules, *next(iter(stakes.items())))

    @cache
    def totals(counts: _Counts) -> tuple[Rational, Rational]:
        placed = [(settled(outcomes), ways) for outcomes, ways in counts if outcomes[0]]
        gain = sum(sign * (each.pays - fee) * ways for each, ways in placed)
        return gain, sum((each.wagered if per_wagered else 1) * ways for each, ways in placed)

    worth = {seen: tuple(map(totals, both)) for seen, both in _ties(rules, stakes).items()}
    given_up: set[Seen] = set()
    while True:
        gain, base = map(sum, zip(*(w[tie in given_up] for tie, w in worth.items()), strict=True))
        better = {
            tie
            for tie, ((war, war_base), (give, give_base)) in worth.items()
            if tie[0] is not None and (give - war) * base > (give_base - war_base) * gain
        }
        if better == given_up:
            return _as_play(given_up, worth.keys() - given_up)
        given_up = better


def _as_play(given_up: Collection[Seen], others: Collection[Seen]) -> Play:
    """These ties in the fewest terms: a rank for all of its ties, and every rank for all ties."""
    fought = {rank for rank, _ in others if rank is not None}
    if given_up and not fought:
        return ALL_RANKS
    play: set[int | Pair] = set()
    for rank, suits in given_up:
        assert rank is not None
        play |= pairs_of(rank, suits) if rank in fought else {rank}
    return frozenset(play)


def play_of(rules: Rules, strategy: str, groups: tuple[Choice, ...]) -> Play:
    """The ties that a strategy gives up, where `groups` are the choices open to it."""
    giving_up = [choice.ties for choice in groups if choice.best == SURRENDER]
    if rules.war is None or strategy == SURRENDER or 0 < len(giving_up) == len(groups):
        return ALL_RANKS
    return frozenset(chain(*giving_up))


def play_in_words(rules: Rules, play: Play) -> str:
    """What the player does on a tie."""
    if rules.war is None:
        return "no war"
    if not play:
        return "always war"
    if play == ALL_RANKS:
        return f"always {give_up(rules)}"
    wordings = [f"{give_up(rules)} on {ties_in_words(play)}, else war"]
    if pairs_in(play):
        wordings.append(f"war on {ties_in_words(opposite(play))}, else {give_up(rules)}")
    return min(wordings, key=len)
