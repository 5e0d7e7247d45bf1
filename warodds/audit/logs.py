"""The audit of one hand log: every check in turn, then each wager's return."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from math import isqrt

from sympy import Rational

from warodds.audit import returns, seating
from warodds.audit.counts import card_tests, count_test
from warodds.audit.loading import Log
from warodds.audit.mispays import find_mispays
from warodds.audit.replay import Group, replay
from warodds.audit.results import Count, Notebook, Return, Section
from warodds.audit.returns import Moments
from warodds.engine import settlement
from warodds.engine.settlement import ONE, ZERO
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import MAIN
from warodds.progress import track

_POINTS = 100  # of a running RTP


@dataclass
class _Wager:
    """All the bets of one kind."""

    payments: Counter[tuple[Rational, Rational, Rational]] = field(default_factory=Counter)
    ties: Counter[tuple[int, bool, Rational]] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)  # of one row in each round


def audit_log(log: Log, name: str, book: Notebook) -> Section:
    """All that can be said of a log."""
    steps = track(range(4), 4, "Auditing")
    next(steps)
    most_rows = seating.seat(log, book)
    is_named = "round" in log.ids and seating.COUNT not in log.fields
    seats = 1 if is_named else log.request.seats
    if not is_named:
        shared = f"{seats} rows were taken to share each" if seats > 1 else "no rows were taken to"
        shared += " dealer's card" if seats > 1 else " share a dealer's card (--seats)"
        book.notes.append(f"With no rounds named, {shared}.")
    next(steps)
    seating.check_copies(log, book, most_rows)
    next(steps)
    played = replay(log, book)
    mispays = find_mispays(log, played.groups, book)
    next(steps)
    counts, found = list(card_tests(log, book, seats)), []
    wagers = _wagers(played.groups, mispays.excess)
    if most_rows > 1 or log.request.running:
        _put_amounts(log, played.groups, mispays.excess, list(wagers))
    for bet in sorted(played.open_bets):
        book.not_made[f"RTP of the {bet} bet"] = "the log leaves some of its results open"
    for number, (bet, wager) in enumerate(wagers.items()):
        if bet not in played.open_bets:
            effect = returns.seats_effect(log.request.game, bet, seats)
            effect = _measured_effect(log, number, wager) if most_rows > 1 else effect
            result = _return(log, bet, wager, effect)
            found.append(_with_running(log, number, result) if log.request.running else result)
            counts += _side_outcomes(log, bet, wager, seats) if bet != MAIN else ()
    if not (wagers or played.open_bets):
        book.not_made["RTP"] = "no bet was settled"
    if most_rows > 1:
        book.notes.append("Some rounds have several rows: the counts take one row of each.")
    return book.section(
        *(name, "log", played.rows, played.hands),
        returns=found,
        counts=counts,
        patterns=mispays.patterns,
        mispays=mispays.listed,
        rounding=mispays.rounding,
        currency=log.request.game.rules.currency,
    )


def _wagers(groups: list[Group], excess: Mapping[tuple[int, str], Rational]) -> dict[str, _Wager]:
    wagers: dict[str, _Wager] = defaultdict(_Wager)
    for group in groups:
        for bet, (stake, paid) in group.bets.items():
            wager, more = wagers[bet], excess.get((group.number, bet))
            wager.payments[stake, paid.wagered, paid.net + more if more else paid.net] += (
                group.hands
            )
            wager.outcomes[paid.outcome] += group.leads
            if group.case.tied_rank is not None:
                wager.ties[group.case.tied_rank, group.case.gave_up, stake] += group.hands
    return dict(sorted(wagers.items(), key=lambda item: (item[0] != MAIN, item[0])))


def _given_up(log: Log, wager: _Wager, by_stake: bool) -> dict[int, Rational]:
    """The share of each rank's ties that was given up; for a rank with none, that of all."""
    weights: Counter[tuple[int | None, bool]] = Counter()
    for (rank, gave_up, stake), count in wager.ties.items():
        weights.update(
            dict.fromkeys([(rank, gave_up), (None, gave_up)], count * (stake if by_stake else ONE))
        )

    def share(rank: int | None) -> Rational | None:
        total = weights[rank, True] + weights[rank, False]
        return weights[rank, True] / total if total else share(None) if rank is not None else None

    if not weights:
        return returns.shares_of(log.request.game.surrendered)
    return {rank: share(rank) for rank in ALL_RANKS}


def _chances(log: Log, bet: str, shares: Mapping[int, Rational]) -> returns.Chances:
    rules = log.request.game.rules
    is_on_war = bet in rules.side_bets and rules.side_bets[bet].is_on_war
    return returns.outcome_chances(
        rules, bet, returns.shares_of(frozenset()) if is_on_war else shares
    )


def _return(log: Log, bet: str, wager: _Wager, effect: Rational) -> Return:
    game, rules = log.request.game, log.request.game.rules
    shares = _given_up(log, wager, by_stake=True)
    chances = _chances(log, bet, shares)
    stakes: Counter[Rational] = Counter()
    for (stake, _, _), count in wager.payments.items():
        stakes[stake] += count
    is_apart = settlement.stake_matters(rules, bet)
    alike = [{x: n} for x, n in stakes.items()] if is_apart else [stakes]
    moments = Moments()
    for own in alike:
        powers = (sum(x**power * n for x, n in own.items()) for power in (1, 2, 3))
        unit = returns.unit_moments(rules, bet, chances, next(iter(own)))
        moments = moments.plus(unit.staked(*powers))
    wagered, net = (sum(key[x] * n for key, n in wager.payments.items()) for x in (1, 2))
    result = returns.compared(bet, bet, stakes.total(), wagered, net, moments.shared(effect))
    is_steady = set(shares.values()) in ({0}, {1}) or settlement.pairs_read(rules, bet) == 1
    if len(stakes) == 1 and effect == 1 and is_steady:
        play = game.with_play(ALL_RANKS if all(x == 1 for x in shares.values()) else frozenset())
        return returns.made_exact(result, play, next(iter(stakes)))
    return result


def _side_outcomes(log: Log, bet: str, wager: _Wager, seats: int) -> Iterator[Count]:
    chances = _chances(log, bet, _given_up(log, wager, by_stake=False))
    lines = {name: chance for name, chance in chances.items() if name != settlement.LOSE}
    return count_test(f"{bet} bet", wager.outcomes, wager.outcomes.total(), lines, seats)


def _put_amounts(
    log: Log, groups: list[Group], excess: Mapping[tuple[int, str], Rational], bets: list[str]
) -> None:
    """Floats, which size a band and place a line on a chart. No amount of money comes of them."""
    rows = (
        (
            g.number,
            bets.index(bet),
            *map(float, (x, paid.wagered, paid.net, excess.get((g.number, bet), 0))),
        )
        for g in groups
        for bet, (x, paid) in g.bets.items()
    )
    amounts = dict.fromkeys(("stake", "wagered", "net", "excess"), "DOUBLE")
    log.db.put("amounts", {"grp": "BIGINT", "bet": "INT", **amounts}, rows)


def _measured_effect(log: Log, number: int, wager: _Wager) -> Rational:
    """How many times the variance grows because rows share a round.

    The correlation of two rows is measured, since seats may share one card or both, and is then
    raised by twice its error.
    """
    rounds, together, most, overlap = log.db.row(
        "SELECT count(*), sum(u * u - uu), sum((n - 1) * uu), sum(s * s - ss) FROM ("
        "SELECT count(*) AS n, sum(net / stake) AS u, sum((net / stake) ** 2) AS uu, "
        "sum(stake) AS s, sum(stake * stake) AS ss FROM placed JOIN amounts USING (grp) "
        f"WHERE bet = {number} GROUP BY first HAVING n > 1)"
    )
    if not rounds:
        return ONE
    measured = _rounded(together / most) if most else ONE
    correlation = min(max(measured, ZERO) + Rational(2, isqrt(rounds)), ONE)
    squares = sum(stake**2 * count for (stake, _, _), count in wager.payments.items())
    return 1 + correlation * _rounded(overlap / float(squares))


def _with_running(log: Log, number: int, result: Return) -> Return:
    parts = log.db.rows(
        "SELECT sum(weight), sum(weight * wagered), sum(weight * (net + excess)), "
        "sum(weight * stake * stake) FROM placed JOIN amounts USING (grp) "
        f"WHERE bet = {number} GROUP BY row * {_POINTS} // {log.starts[-1]} ORDER BY min(row)"
    )
    sums = list(zip(*map(accumulate, zip(*parts, strict=True)), strict=True))
    _, all_wagered, _, all_squares = sums[-1]
    points = [
        (
            n,
            _rounded(1 + net / x),
            result.variance * _rounded(ss / all_squares * (all_wagered / x) ** 2),
        )
        for n, x, net, ss in sums
    ]
    return replace(result, running=tuple(points))


def _rounded(value: float) -> Rational:
    """Threads add floats in any order, so their last digits vary from run to run."""
    return Rational(f"{value:.6g}")
