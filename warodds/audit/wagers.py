"""The return of each wager in a log, in all and for each value of --by."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate
from math import isqrt

from sympy import Rational

from warodds.audit import returns
from warodds.audit.coded import Log
from warodds.audit.counts import count_test
from warodds.audit.replay import Group
from warodds.audit.results import Count, Return, Test
from warodds.audit.returns import Moments, Theory
from warodds.engine import settlement, strategy
from warodds.engine.plays import Play
from warodds.engine.settlement import ONE, ZERO
from warodds.game.cards import Pair
from warodds.game.rules import MAIN

_POINTS = 100  # of a running RTP
_Key = tuple[str | None, str]  # a value of --by, or None for all; and a bet
_Excess = Mapping[tuple[int, str], Rational]


@dataclass
class _Wager:
    """All the bets of one kind."""

    payments: Counter[tuple[Rational, Rational, Rational]] = field(default_factory=Counter)
    ties: Counter[tuple[Pair, bool]] = field(default_factory=Counter)  # by the money staked
    outcomes: Counter[str] = field(default_factory=Counter)  # of one row in each round


def wager_tests(
    log: Log, groups: list[Group], excess: _Excess, has_seats: bool, unseen_seats: int
) -> Iterator[Test]:
    """Each wager's RTP as it was paid, and the count of each side bet's lines."""
    game, theory = log.request.game, Theory(log.request.game.rules)
    left_open = {bet for group in groups for bet in group.settled.open_bets}
    for bet in sorted(left_open):
        log.book.not_made[f"RTP of the {bet} bet"] = "the log leaves some of its results open"
    groups = [group for group in groups if group.hands and not group.case.is_void]
    wagers = {key: x for key, x in _wagers(log, groups, excess).items() if key[1] not in left_open}
    if has_seats or log.request.running:
        _put_amounts(log, groups, excess)
    overlaps = _overlaps(log) if has_seats else {}
    effects = {bet: returns.seats_effect(game, bet, unseen_seats) for bet in {b for _, b in wagers}}
    for (part, bet), wager in wagers.items():
        squares = sum(stake**2 * count for (stake, _, _), count in wager.payments.items())
        effect = effects[bet] * (1 + overlaps.get((part, bet), ZERO) / squares)
        result = _return(log, theory, (part, bet), wager, effect)
        yield _with_running(log, result) if log.request.running and part is None else result
        if bet != MAIN and part is None:
            yield from _lines(log, theory, bet, wager, unseen_seats)


def _wagers(log: Log, groups: list[Group], excess: _Excess) -> dict[_Key, _Wager]:
    wagers: dict[_Key, _Wager] = defaultdict(_Wager)
    on_war = {name for name, bet in log.request.game.rules.side_bets.items() if bet.is_on_war}
    for group in groups:
        for bet, (stake, paid) in group.settled.bets.items():
            more = excess.get((group.number, bet))
            for wager in (wagers[part, bet] for part in {None, group.part}):
                wager.payments[stake, paid.wagered, paid.net + more if more else paid.net] += (
                    group.hands
                )
                wager.outcomes[paid.outcome] += group.war_leads if bet in on_war else group.leads
                if group.case.tie:
                    wager.ties[group.case.tie, group.case.gave_up] += group.hands * stake
    order = sorted(wagers, key=lambda x: (x[0] is not None, x[0], x[1] != MAIN, x[1]))
    return {key: wagers[key] for key in order}


def _play(log: Log, bet: str) -> Play:
    """The play that stands in where a log shows no tie."""
    side_bet = log.request.game.rules.side_bets.get(bet)
    return returns.ALWAYS_WAR if side_bet and side_bet.is_on_war else log.request.game.given_up


def _return(log: Log, theory: Theory, key: _Key, wager: _Wager, effect: Rational) -> Return:
    (part, bet), game, stakes = key, log.request.game, Counter[Rational]()
    for (stake, _, _), count in wager.payments.items():
        stakes[stake] += count
    is_apart, moments = settlement.stake_matters(game.rules, bet), Moments()
    has_prize = bet != MAIN and game.rules.side_bets[bet].has_prize
    chances_at = cache(lambda stake: theory.chances(bet, stake, _play(log, bet), wager.ties))
    for alike in [{x: n} for x, n in stakes.items()] if is_apart else [stakes]:
        stake = next(iter(alike))
        chances = chances_at(stake if has_prize else ONE)
        powers = (sum(x**power * n for x, n in alike.items()) for power in (1, 2, 3))
        moments = moments.plus(theory.unit(bet, chances, stake).staked(*powers))
    wagered, net = (sum(key[x] * n for key, n in wager.payments.items()) for x in (1, 2))
    result = returns.compared(bet, bet, stakes.total(), wagered, net, moments.shared(effect))
    if len(stakes) == 1 and effect == 1 and part is None:
        for play in strategy.plays(game.rules):
            if theory.chances(bet, stake, play) == chances:
                return returns.made_exact(result, game, stake, play)
    return replace(result, part=part)


def _lines(log: Log, theory: Theory, bet: str, wager: _Wager, seats: int) -> Iterator[Count]:
    stakes = {stake for stake, _, _ in wager.payments}
    chances = theory.chances(bet, min(stakes), _play(log, bet), wager.ties)
    # Where a choice or the stake bears on the lines, these chances are not those of one row.
    is_steady = len({gave_up for _, gave_up in wager.ties}) < 2
    is_steady = is_steady or settlement.pairs_read(theory.rules, bet) == 1
    if is_steady and chances == theory.chances(bet, max(stakes), _play(log, bet), wager.ties):
        lines = {name: chance for name, chance in chances.items() if name != settlement.LOSE}
        yield from count_test(f"{bet} bet", wager.outcomes, wager.outcomes.total(), lines, seats)


def _put_amounts(log: Log, groups: list[Group], excess: _Excess) -> None:
    """Floats, which size a band and place a line on a chart. No amount of money comes of them."""
    numbers = {bet: number for number, bet in enumerate(log.request.game.wagers)}
    rows = (
        (g.number, numbers[bet], *map(float, (x, y.wagered, y.net, excess.get((g.number, bet), 0))))
        for g in groups
        for bet, (x, y) in g.settled.bets.items()
    )
    amounts = dict.fromkeys(("stake", "wagered", "net", "excess"), "DOUBLE")
    log.db.put("amounts", {"grp": "BIGINT", "bet": "INT", **amounts}, rows)


def _overlaps(log: Log) -> dict[_Key, Rational]:
    """What the sum of squared stakes gains because rows share a round.

    The correlation of two rows is measured, since seats may share one card or both, and is then
    raised by twice its error.
    """
    overlaps = {}
    for part in ("NULL", "part") if log.request.by else ("NULL",):
        for value, number, rounds, together, most, overlap in log.db.rows(
            "SELECT own, bet, count(*), sum(u * u - uu), sum((n - 1) * uu), sum(s * s - ss) FROM ("
            f"SELECT {part} AS own, bet, count(*) AS n, sum(net / stake) AS u, sum(stake) AS s, "
            "sum((net / stake) ** 2) AS uu, sum(stake * stake) AS ss FROM placed "
            "JOIN amounts USING (grp) GROUP BY 1, 2, first HAVING n > 1) GROUP BY ALL"
        ):
            measured = _rounded(together / most) if most else ONE
            correlation = min(max(measured, ZERO) + Rational(2, isqrt(rounds)), ONE)
            overlaps[value, log.request.game.wagers[number]] = correlation * _rounded(overlap)
    return overlaps


def _with_running(log: Log, result: Return) -> Return:
    parts = log.db.rows(
        "SELECT sum(weight), sum(weight * wagered), sum(weight * (net + excess)), "
        "sum(weight * stake * stake) FROM placed JOIN amounts USING (grp) "
        f"WHERE bet = {log.request.game.wagers.index(result.bet)} "
        f"GROUP BY row * {_POINTS} // {log.starts[-1]} ORDER BY min(row)"
    )
    sums = list(zip(*map(accumulate, zip(*parts, strict=True)), strict=True))
    _, all_wagered, _, all_squares = sums[-1]
    shrinking = result.variance * _rounded(all_wagered**2 / all_squares)
    points = [(n, _rounded(1 + net / x), shrinking * _rounded(ss / x**2)) for n, x, net, ss in sums]
    return replace(result, running=tuple(points))


def _rounded(value: float) -> Rational:
    """Threads add floats in any order, so their last digits vary from run to run."""
    return Rational(f"{value:.6g}")
