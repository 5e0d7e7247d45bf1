"""When each pattern of mispays occurred, who had most of it, and which paytable explains it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from sympy import Rational

from warodds.audit import tails
from warodds.audit.coded import Log
from warodds.audit.deals import as_backed, whole_pairs
from warodds.audit.labels import iso_dates
from warodds.audit.replay import Group
from warodds.audit.results import Holder, Pattern
from warodds.engine import hands
from warodds.errors import InputError
from warodds.game.cards import Card
from warodds.game.loading import load_rules
from warodds.game.rules import Rules
from warodds.game.varying import with_paytables

_BY_CHANCE = Rational(1, 20)  # no one is named for what is more likely than this
_MOST_EXAMPLES = 300  # deals of a pattern that are paid again under each paytable


def with_origins(
    log: Log, found: list[tuple[Pattern, list[Group]]], unit: Rational
) -> list[Pattern]:
    """The patterns with their dates, holders and paytables."""
    if not found:
        return []
    rows = ((x.number, index) for index, (_, groups) in enumerate(found) for x in groups)
    log.db.put("patterns", {"grp": "BIGINT", "pattern": "INT"}, rows)
    log.db.rows("CREATE OR REPLACE TABLE mispaid AS FROM placed JOIN patterns USING (grp)")
    days, holders, paytables = _days(log), _holders(log), _paytables(log, found, unit)
    patterns = [
        replace(
            pattern,
            first_date=days[index][0] if days[index] else None,
            last_date=days[index][-1] if days[index] else None,
            holders=tuple(holders[index]),
            paytables=tuple(paytables[index]),
        )
        for index, (pattern, _) in enumerate(found)
    ]
    _ask_for_paytable(log, patterns)
    return patterns


def _days(log: Log) -> dict[int, list[str]]:
    """Each pattern's days in order: by date, or else as the file has them."""
    days = defaultdict(list)
    if "day" in log.ids:
        dates = iso_dates([day for (day,) in log.db.rows("SELECT DISTINCT day FROM hands")])
        rows = "SELECT pattern, day FROM mispaid WHERE day <> '' GROUP BY ALL ORDER BY min(row)"
        for pattern, day in sorted(log.db.rows(rows), key=lambda row: dates.get(row[1], "")):
            days[pattern].append(dates.get(day, day))
    return days


def _holders(log: Log) -> dict[int, list[Holder]]:
    """Those who have over half of a pattern, and more than their share of the play explains."""
    holders = defaultdict(list)
    for role in (each for each in ("dealer", "player", "table") if each in log.ids):
        own = f'SELECT pattern, "{role}" AS name, sum(weight) AS n FROM mispaid GROUP BY 1, 2'
        play = f'SELECT "{role}" AS name, sum(weight) AS played FROM hands GROUP BY 1'
        for pattern, name, count, whole, played, everyone in log.db.rows(
            "SELECT pattern, name, n, whole, played, everyone "
            f"FROM (SELECT *, sum(n) OVER (PARTITION BY pattern) AS whole FROM ({own})) "
            f"JOIN (SELECT *, sum(played) OVER () AS everyone FROM ({play})) USING (name) "
            "WHERE name <> '' AND 2 * n > whole AND n * everyone > played * whole"
        ):
            share = Rational(played, everyone)
            if tails.binomial_tail(count, whole, share)[0] < tails.real(_BY_CHANCE):
                holders[pattern].append(Holder(role, name, count, share))
    return holders


def approved_paytables(rules: Rules) -> Iterator[tuple[str, Rules]]:
    """The rules under each paytable of their file."""
    with suppress(InputError):
        written = rules
        if rules.chosen_paytables:  # rules under one paytable no longer hold the others
            written = load_rules(rules.source.path if rules.source else rules.origin)
        for name in written.paytables:
            yield name, with_paytables(written, [name])


def _paytables(
    log: Log, found: list[tuple[Pattern, list[Group]]], unit: Rational
) -> dict[int, list[str]]:
    """For each pattern, the paytables that pay its deals as the log does."""
    others, names = (
        list(approved_paytables(log.request.game.rules)),
        defaultdict[int, list[str]](list),
    )
    if not others:
        return names
    cards = ", ".join(field.sql for field in log.cards)
    examples = defaultdict(list)
    for index, *example in log.db.rows(
        f"SELECT pattern, grp, {cards} FROM mispaid GROUP BY pattern, grp, {cards} "
        f"QUALIFY row_number() OVER (PARTITION BY pattern ORDER BY min(row)) <= {_MOST_EXAMPLES}"
    ):
        examples[index].append(example)

    def explains(rules: Rules, pattern: Pattern, group: Group, codes: list[int]) -> bool:
        dealt = [field.values[code] for field, code in zip(log.cards, codes, strict=True)]
        pairs = whole_pairs([card if isinstance(card, Card) else None for card in dealt])
        bet, case = pattern.bet, group.case
        if bet not in rules.wagers:
            return False
        pairs, stake = as_backed(pairs, case.backed, bet), group.settled.bets[bet][0]
        with suppress(InputError):
            hands.check_suits(rules, pairs, bet)
            paid = hands.settle_hand(rules, pairs, case.gave_up, {bet: stake}, case.draw).get(bet)
            return bool(paid and abs(paid.net + paid.fee - pattern.paid * stake) < unit)
        return False

    for index, own in examples.items():
        pattern, groups = found[index][0], {group.number: group for group in found[index][1]}
        for name, rules in others:
            if all(explains(rules, pattern, groups[number], codes) for number, *codes in own):
                names[index].append(name)
    return names


def _ask_for_paytable(log: Log, patterns: list[Pattern]) -> None:
    """If the user chose none, and one paytable explains the whole log, the choice is open."""
    mispaid = Counter[tuple[str, str]]()
    for pattern in patterns:
        mispaid[pattern.bet, pattern.outcome] += pattern.owed.count
    if all(mispaid[each.bet, each.outcome] >= each.out_of for each in patterns):
        for name in log.request.game.rules.paytables:
            if all(name in pattern.paytables for pattern in patterns):
                log.ask(
                    f"paytable {name} explains the mispays, and no paytable was chosen. Give the "
                    f'one that was in force, as in --paytable "{name}".'
                )
                return
