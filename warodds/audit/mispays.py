"""Mispays, grouped by the change of rules that would explain them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from sympy import Rational

from warodds.audit.cashier import Gap
from warodds.audit.cells import VOID
from warodds.audit.coded import Log
from warodds.audit.origins import approved_paytables, with_origins
from warodds.audit.replay import Group
from warodds.audit.results import MAX_LISTED, Mispay, Owed, Pattern
from warodds.engine import settlement
from warodds.engine.settlement import ONE, WAR_LOST, WAR_TIED, WAR_WON, WIN, ZERO
from warodds.errors import InputError
from warodds.exact import plain, rounded, signed, unscale
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN, Rules
from warodds.game.varying import vary

_NO_BET = "no bet"
_MOST_COMBINED = 8  # causes, of which two may explain one amount
_KEYS = {WIN: "win", WAR_WON: "war.win", WAR_TIED: "war.tie", WAR_LOST: "war.lose"}
_NOUNS = {WIN: "wins", settlement.LOSE: "losses", settlement.TIE: "ties", WAR_WON: "won wars"}
_NOUNS |= {settlement.SURRENDER: "surrenders", WAR_TIED: "tied wars", WAR_LOST: "lost wars"}


class _Cause(NamedTuple):
    """An outcome of a bet, with what it should and did come to a unit staked."""

    bet: str
    outcome: str
    due: Rational
    paid: Rational


class Mispays(NamedTuple):
    """What was paid wrongly. `excess` is what a hand of a group was given on a bet."""

    patterns: list[Pattern]
    listed: list[Mispay]
    rounding: Owed
    excess: Counter[tuple[int, str]]


def find_mispays(log: Log, groups: list[Group], unit: Rational) -> Mispays:
    """Lay each gap on the bet whose other payout would explain the most hands."""
    rules = log.request.game.rules
    gaps = [(group, gap) for group in groups for gap in group.settled.gaps]
    wrong = [(x, gap, list(_causes(x, gap, unit))) for x, gap in gaps if not gap.is_rounding]
    ended, support, excess = (
        Counter[tuple[str, str]](),
        Counter[_Cause](),
        Counter[tuple[int, str]](),
    )
    for group in groups if wrong else ():
        ended.update(
            {(b, paid.outcome): group.hands for b, (_, paid) in group.settled.bets.items()}
        )
    for group, _, causes in wrong:
        support.update(dict.fromkeys(causes, group.hands))
    games = [rules, *(other for _, other in approved_paytables(rules))] if wrong else []
    tables = ((bet, settlement.paytable(x, bet, ONE)) for x in games for bet in x.wagers)
    usual = {(bet, each.pays) for bet, table in tables for each in table.values()}

    def merit(cause: _Cause) -> tuple[int, bool, int]:
        return support[cause], (cause.bet, cause.paid) in usual, -ended[cause[:2]]

    alike, laid = defaultdict(list), defaultdict(list)
    common = [cause for cause, count in support.most_common(_MOST_COMBINED) if count > 1]
    for group, gap, causes in (x for each in wrong for x in _split(*each, common)):
        alike[cause := max(causes, key=merit)].append((group, gap))
        laid[group.number].append((gap, cause))
        excess[group.number, cause.bet] += gap.excess
    roundings = [(group, gap) for group, gap in gaps if gap.is_rounding]
    for group, gap in roundings:
        inexact = (bet for bet in gap.bets if group.settled.bets[bet][1].net % unit)
        excess[group.number, next(inexact, MAIN)] += gap.excess
    patterns = [
        (_pattern(rules, cause, owed_on(own), ended[cause[:2]]), [group for group, _ in own])
        for cause, own in alike.items()
    ]
    patterns.sort(key=lambda each: -each[0].owed.count)
    listed = []
    if wrong:
        log.db.put("chosen", {"grp": "BIGINT"}, zip(laid))
        rows = log.listing("FROM placed WHERE grp IN (FROM chosen)", "[grp, weight]")
        listed = [
            Mispay(place, name, *cause[:2], gap.header, gap.expected, gap.logged, weight)
            for place, name, (number, weight) in rows
            for gap, cause in laid[number]
        ]
    return Mispays(
        with_origins(log, patterns, unit), listed[:MAX_LISTED], owed_on(roundings), excess
    )


def owed_on(gaps: Iterable[tuple[Group, Gap]]) -> Owed:
    """What these gaps come to."""
    amounts = [(group.hands, group.hands * gap.excess) for group, gap in gaps]
    return Owed(
        sum(count for count, _ in amounts),
        sum((-amount for _, amount in amounts if amount < 0), ZERO),
        sum((amount for _, amount in amounts if amount > 0), ZERO),
    )


def _causes(group: Group, gap: Gap, unit: Rational) -> Iterator[_Cause]:
    if group.case.is_void or not gap.bets:
        name = VOID if group.case.is_void else _NO_BET
        yield _Cause(name, name, ZERO, ZERO)
        return
    for bet in gap.bets:
        stake, paid = group.settled.bets[bet]
        due = paid.net + paid.fee
        # The shortest decimal within rounding, so that one wrong rate makes one pattern.
        rate, slack = (due + gap.excess) / stake, min(unit, abs(gap.excess), stake / 100)
        short = (unscale(rounded(rate, places), places) for places in range(7))
        rate = next((each for each in short if abs(each - rate) * stake < slack), rate)
        yield _Cause(bet, paid.outcome, due / stake, rate)


def _split(
    group: Group, gap: Gap, causes: list[_Cause], common: list[_Cause]
) -> list[tuple[Group, Gap, list[_Cause]]]:
    """A gap as two, if two common causes on different bets add up to it."""
    bets = group.settled.bets
    own = (x for x in common if x.bet in gap.bets and bets[x.bet][1].outcome == x.outcome)
    shares = {x: (x.paid - x.due) * bets[x.bet][0] for x in own}
    for pair in combinations(shares, 2):
        if pair[0].bet != pair[1].bet and shares[pair[0]] + shares[pair[1]] == gap.excess:
            return [(group, gap._replace(excess=shares[cause]), [cause]) for cause in pair]
    return [(group, gap, causes)]


def _pattern(rules: Rules, cause: _Cause, owed: Owed, out_of: int) -> Pattern:
    if cause.bet not in rules.wagers:
        is_void = cause.bet == VOID
        words = "voided bets are not refunded exactly" if is_void else "money moves with no bet"
        return Pattern(*cause, owed, 0, words, None)
    setting = _setting(rules, cause) if owed.count > 1 and 2 * owed.count > out_of else None
    return Pattern(*cause, owed, out_of, _in_words(rules, cause), setting)


def _in_words(rules: Rules, cause: _Cause) -> str:
    bet, outcome, due, paid = cause
    table, noun = settlement.paytable(rules, bet, ONE), f'{bet} bets that end in "{outcome}"'
    if bet == MAIN:
        noun = _NOUNS.get(outcome, noun)
        if outcome == WAR_TIED and due > paid == table[WAR_WON].pays:
            return "tied wars are paid without the bonus"
        if outcome == WAR_TIED and due == table[WAR_WON].pays < paid:
            return f"tied wars are paid a bonus of {plain(paid - due)} times the bet"
    if paid == -table[outcome].wagered:
        return f"{noun} lose the whole stake"
    if due > 0 and paid > 0 and table[outcome].wagered == 1:
        return f"{noun} are paid {write_odds(paid)}, not {write_odds(due)}"
    return f"{noun} net {signed(paid)} times the bet, not {signed(due)}"


def _setting(rules: Rules, cause: _Cause) -> str | None:
    """The change as `--set` takes it, if there is one that gives just this payout."""
    bet, outcome, _, paid = cause
    keys = {name: (key, paid) for name, key in _KEYS.items()}
    keys[settlement.given_up(rules)] = "tie.surrender", -paid
    if bet != MAIN:
        lines = enumerate(rules.side_bets[bet].pays, 1)
        keys = {line.name: (f"side_bets.{bet}.pays.{n}.odds", paid) for n, line in lines}
    with suppress(InputError, KeyError):
        key, value = keys[outcome]
        if settlement.paytable(vary(rules, {key: plain(value)}), bet, ONE)[outcome].pays == paid:
            return f"{key}={plain(value)}"
    return None
