"""Mispays, grouped by the change of rules that would explain them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sympy import Rational

from warodds.audit.loading import Log
from warodds.audit.replay import Gap, Group
from warodds.audit.results import MAX_LISTED, Mispay, Notebook, Owed, Pattern
from warodds.engine import settlement
from warodds.engine.settlement import WAR_LOST, WAR_TIED, WAR_WON, WIN, ZERO
from warodds.errors import InputError
from warodds.exact import plain, rounded, signed, unscale
from warodds.game.cards import ACE, Card
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN, Rules
from warodds.game.varying import vary

_NO_BET = "no bet"
_TELLING = 8  # hands, before what they have in common is worth a remark
_KEYS = {WIN: "win", WAR_WON: "war.win", WAR_TIED: "war.tie", WAR_LOST: "war.lose"}
_NOUNS = {
    **{WIN: "wins", settlement.LOSE: "losses", settlement.TIE: "ties"},
    **{settlement.SURRENDER: "ties that are given up", WAR_WON: "won wars"},
    **{WAR_TIED: "tied wars", WAR_LOST: "lost wars"},
}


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
    excess: dict[tuple[int, str], Rational]


def find_mispays(log: Log, groups: list[Group], book: Notebook) -> Mispays:
    """Lay each gap on the bet whose other payout would explain the most hands."""
    rules, unit = log.request.game.rules, log.request.unit
    gaps = [(group, gap) for group in groups for gap in group.gaps]
    wrong = [(g, gap, list(_causes(g, gap, unit))) for g, gap in gaps if abs(gap.excess) >= unit]
    ended: Counter[tuple[str, str]] = Counter()
    for group in groups if wrong else ():
        ended.update({(bet, paid.outcome): group.hands for bet, (_, paid) in group.bets.items()})
    support = _support(wrong)
    steady = [x for x, n in support.most_common() if n > 1 and 4 * n > 3 * ended[x[:2]]]
    wrong = [
        (g, x, list(_causes(g, x, unit)))
        for g, gap, causes in wrong
        for x in _split(g, gap, causes, steady)
    ]
    support = _support(wrong)
    usual = {(b, x.pays) for b in rules.wagers for x in settlement.paytable(rules, b).values()}

    def merit(cause: _Cause) -> tuple[int, bool, int]:
        return support[cause], (cause.bet, cause.paid) in usual, -ended[cause[:2]]

    alike, laid = defaultdict(list), defaultdict(list)
    excess: Counter[tuple[int, str]] = Counter()
    for group, gap, causes in wrong:
        alike[cause := max(causes, key=merit)].append((group, gap))
        laid[group.number].append((group, gap, cause))
        excess[group.number, cause.bet] += gap.excess
    patterns = [_pattern(rules, x, _owed(own), ended[x[:2]]) for x, own in alike.items()]
    patterns.sort(key=lambda each: -each.owed.count)
    listed = []
    if wrong:
        log.db.put("chosen", {"grp": "BIGINT"}, zip(laid))
        for place, name, number in log.listing(
            "FROM placed WHERE grp IN (FROM chosen)", "[grp, weight]"
        ):
            listed += [
                Mispay(place, name, *cause[:2], gap.header, gap.expected, gap.logged, number[1])
                for _, gap, cause in laid[number[0]]
            ]
    if 3 * sum(each.owed.count for each in patterns) > sum(group.hands for group in groups) > 9:
        book.notes.append(
            "Many hands differ: check the rules, and whether the money is the player's net, the "
            "house's net, or paid with the stakes (--read)."
        )
    if wrong:
        book.notes += [*_about_aces(log), *_about_raises(groups)]
    rounding = _owed((g, gap) for g, gap in gaps if abs(gap.excess) < unit and gap is g.gaps[0])
    return Mispays(patterns, listed[:MAX_LISTED], rounding, excess)


def _about_aces(log: Log) -> Iterator[str]:
    """A cause that no payout shows. `chosen` holds the groups that were mispaid."""
    aces = (
        x.lookup(lambda card: int(isinstance(card, Card) and card.rank == ACE)) for x in log.cards
    )
    count, with_an_ace = log.db.row(
        f"SELECT count(*), count_if({' + '.join(aces)} > 0) FROM placed WHERE grp IN (FROM chosen)"
    )
    if count == with_an_ace >= _TELLING:
        other = "low" if log.request.game.rules.aces == "high" else "high"
        yield f"Every mispaid hand has an ace: --set aces={other} may explain them."


def _about_raises(groups: list[Group]) -> Iterator[str]:
    """Another: wars are staked at amounts that are seen nowhere else, but for their raise."""
    bets = [(group.hands, *group.bets[MAIN]) for group in groups if MAIN in group.bets]
    wars = [(hands, stake, paid.wagered) for hands, stake, paid in bets if paid.wagered > stake]
    others = {stake for _, stake, paid in bets if paid.wagered == stake}
    if (
        sum(hands for hands, _, _ in wars) >= _TELLING
        and all(stake**2 / wagered in others for _, stake, wagered in wars)
        and any(stake not in others for _, stake, _ in wars)
    ):
        yield "The stake seems to include the raise in a war. It must be the initial bet alone."


def _support(wrong: Iterable[tuple[Group, Gap, list[_Cause]]]) -> Counter[_Cause]:
    support: Counter[_Cause] = Counter()
    for group, _, causes in wrong:
        support.update(dict.fromkeys(causes, group.hands))
    return support


def _split(group: Group, gap: Gap, causes: list[_Cause], steady: list[_Cause]) -> list[Gap]:
    """A gap as two, where one of its bets is nearly always mispaid by another amount."""
    ends = [(bet, group.bets[bet][1].outcome) for bet in gap.bets]
    known = next((cause for cause in steady if cause[:2] in ends), None)
    if known is None or known in causes or len(ends) < 2:
        return [gap]
    share = (known.paid - known.due) * group.bets[known.bet][0]
    others = tuple(bet for bet in gap.bets if bet != known.bet)
    return [
        gap._replace(bets=(known.bet,), excess=share),
        gap._replace(bets=others, excess=gap.excess - share),
    ]


def _causes(group: Group, gap: Gap, unit: Rational) -> Iterator[_Cause]:
    for bet in gap.bets:
        stake, paid = group.bets[bet]
        due = paid.net + paid.fee
        # The shortest decimal within rounding, so that one wrong rate makes one pattern.
        rate = (due + gap.excess) / stake
        short = (unscale(rounded(rate, places), places) for places in range(7))
        rate = next((each for each in short if abs(each - rate) * stake < unit), rate)
        yield _Cause(bet, paid.outcome, due / stake, rate)
    if not gap.bets:
        yield _Cause(_NO_BET, _NO_BET, ZERO, ZERO)


def _owed(gaps: Iterable[tuple[Group, Gap]]) -> Owed:
    amounts = [(group.hands, group.hands * gap.excess) for group, gap in gaps]
    return Owed(
        sum(count for count, _ in amounts),
        sum((-amount for _, amount in amounts if amount < 0), ZERO),
        sum((amount for _, amount in amounts if amount > 0), ZERO),
    )


def _pattern(rules: Rules, cause: _Cause, owed: Owed, out_of: int) -> Pattern:
    is_rule = owed.count > 1 and 2 * owed.count > out_of
    setting = _setting(rules, cause) if is_rule else None
    return Pattern(*cause, owed, out_of or owed.count, _in_words(rules, cause), setting)


def _in_words(rules: Rules, cause: _Cause) -> str:
    bet, outcome, due, paid = cause
    if bet == _NO_BET:
        return "money changes hands with no bet placed"
    table = settlement.paytable(rules, bet)
    noun = _NOUNS[outcome] if bet == MAIN else f'{bet} bets that end in "{outcome}"'
    if bet == MAIN and outcome == WAR_TIED and due > paid == table[WAR_WON].pays:
        return "tied wars are paid without the bonus"
    if bet == MAIN and outcome == WAR_TIED and due == table[WAR_WON].pays < paid:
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
        lines = enumerate(rules.side_bets[bet].pays if bet != _NO_BET else (), 1)
        keys = {line.name: (f"side_bets.{bet}.pays.{n}.odds", paid) for n, line in lines}
    with suppress(InputError, KeyError):
        key, value = keys[outcome]
        if settlement.paytable(vary(rules, {key: plain(value)}), bet)[outcome].pays == paid:
            return f"{key}={plain(value)}"
    return None
