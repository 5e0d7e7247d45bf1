"""The rows of a file of totals, less those that only add up others."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sympy import Rational

from warodds.audit.cells import FAULTY
from warodds.audit.columns import HOUSE, NET, PAID, STAKE
from warodds.audit.loading import Log
from warodds.audit.results import Notebook
from warodds.engine.settlement import ZERO
from warodds.errors import InputError, quoted, word
from warodds.game.loading import load_rules
from warodds.game.rules import MAIN, Rules
from warodds.reading.limits import MAX_ROWS, check

_SUM = re.compile(r"\b(sub|grand )?totals?\b|^sum\b|(^|, )all(,|$)", re.I)
_AROUND_A_BET = re.compile(r"(?i)\b(casino|war|(side ?)?(bet|wager)s?|side)\b|[-:()]")
_Volumes = tuple[int, Rational, Rational]


@dataclass(frozen=True)
class Row:
    """A line of totals."""

    place: str
    label: str
    bet: str
    count: int
    turnover: Rational
    net: Rational
    stake: Rational | None


def read_totals(log: Log, book: Notebook) -> list[Row]:
    """The rows that can be read; each of the others is a problem."""
    check(log.starts[-1], MAX_ROWS, "rows of totals")
    fields = {column.kind: field for column, field in log.fields.items()}
    names = ", ".join(field.sql for field in fields.values())
    found = log.db.rows(f"SELECT rowid, {names} FROM log WHERE shape = 0 ORDER BY rowid")
    rows, paytables = [], _other_paytables(log.request.game.rules)
    for number, *codes in found:
        try:
            cells = {k: x.value(code) for (k, x), code in zip(fields.items(), codes, strict=True)}
            if row := _row(log, log.place(number), cells, paytables):
                rows.append(row)
            else:
                book.notes.append(f"{log.place(number)}: no rounds were played.")
        except InputError as error:
            book.problems.append(f"{log.place(number)}: {error}")
    returned, turnover = sum(r.turnover + r.net for r in rows), sum(r.turnover for r in rows)
    is_low = 2 * returned < turnover or any(row.net < -row.turnover for row in rows)
    if is_low and not fields.keys() & {HOUSE, NET, PAID}:
        name = fields["win"].header
        raise InputError(
            f"{quoted(name)} is too low to be all that was paid back: give "
            f'--read "{name}=house net", "{name}=net" (the players\') or "{name}=paid".'
        )
    if "bet" not in fields and log.request.game.rules.side_bets:
        unless = ", unless its label names another" * any(row.bet != MAIN for row in rows)
        book.notes.append(
            f"With no column for the bet, all the turnover was taken as the main bet's{unless}."
        )
    return rows


def _row(log: Log, place: str, cells: Mapping[str, Any], paytables: set[str]) -> Row | None:
    game = log.request.game
    for column, field in log.fields.items():
        if cells[column.kind] is None and column.kind != STAKE:
            raise InputError(f"{quoted(field.header)} is blank.")
    label = ", ".join(
        x.partition(FAULTY)[0].removesuffix(" 00:00:00")
        for x in cells.get("label", "").split(", ")
        if x
    )
    parts = [log.request.readings.get(word(part), part) for part in label.split(", ")]
    if name := next((part for part in parts if word(part) in paytables), None):
        raise InputError(f'it is for another paytable: audit it with --paytable "{name}".')
    bet = cells["bet"][0] if "bet" in cells else _bet_named(game.rules, parts)
    count, turnover = cells["count"], cells["wagered"]
    fees = count * game.rules.fee * (bet == MAIN)
    nets = {cells[kind] - turnover - fees for kind in ("win", PAID) if kind in cells}
    nets |= {sign * cells[kind] for kind, sign in ((NET, 1), (HOUSE, -1)) if kind in cells}
    if max(nets) - min(nets) >= log.request.unit:
        raise InputError("its columns of money do not agree with each other.")
    if not (count or turnover or any(nets)):
        return None
    stake = cells.get(STAKE)
    if not count or turnover <= 0 or (stake is not None and stake <= 0):
        raise InputError("its rounds, turnover and any stake must all be above zero.")
    return Row(place, label, bet, count, turnover, min(nets), stake or game.stakes.get(bet))


def _bet_named(rules: Rules, parts: Sequence[str]) -> str:
    """The bet that a label names. One that only seems to name a side bet is not guessed at."""
    others = (name for bet, own in rules.side_bets.items() for name in (bet, *own.also_called))
    names = "|".join(["side ?bets?", *map(re.escape, others)])
    for part in parts:
        bare = " ".join(_AROUND_A_BET.sub(" ", part).split())
        for name in dict.fromkeys((part, bare)):
            with suppress(InputError):
                if (bet := rules.find_bet(name)) in rules.wagers:
                    return bet
        if re.search(rf"(?i)(?<![a-z])({names})s?(?![a-z])", part):
            if not bare and len(rules.side_bets) == 1:
                return rules.wagers[1]
            raise InputError(
                f'{quoted(part)} may name a side bet: say which, as in --read "{part}=main".'
            )
    return MAIN


def _other_paytables(rules: Rules) -> set[str]:
    """Those of the rules file that are not in force. Rules under one no longer offer the rest."""
    offered = rules.paytables
    if rules.source and not offered and ", paytable " in rules.label:
        with suppress(InputError):
            offered = load_rules(rules.source.path).paytables
    return {word(name) for name in offered if f"paytable {name}" not in rules.label.split(", ")}


def without_sums(rows: Sequence[Row], book: Notebook) -> tuple[list[Row], int]:
    """The rows that are not sums, and how many are. A total that does not add up is refused."""
    plain = [row for row in rows if not _SUM.search(row.label)]
    bets = {row.bet for row in plain}
    wholes = {volumes(plain), *(volumes([x for x in plain if x.bet == bet]) for bet in bets)}
    kept: list[Row] = []
    running, sums = (0, ZERO, ZERO), 0
    starts = {running: 0}
    for row in rows:
        own, is_called = volumes([row]), bool(plain and _SUM.search(row.label))
        before = (running[0] - own[0], running[1] - own[1], running[2] - own[2])
        run = len(kept) - starts.get(before, len(kept))  # the rows just above that it adds up
        if run > 1 or (is_called and (run or own in wholes)):
            sums += 1
        elif is_called:
            book.problems.append(
                f"{row.place}: {quoted(row.label)} seems to be a total, but is not the sum of the "
                "rows above it or of all: correct it, or have its label's column ignored (--read)."
            )
        else:
            kept.append(row)
            running = (running[0] + own[0], running[1] + own[1], running[2] + own[2])
            starts[running] = len(kept)
    return kept, sums


def volumes(rows: Sequence[Row]) -> _Volumes:
    """The rounds, turnover and net result of some rows together."""
    return sum(x.count for x in rows), sum(x.turnover for x in rows), sum(x.net for x in rows)
