"""The rows of a file of totals, less those that only add up or repeat others."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sympy import Rational

from warodds.audit import columns
from warodds.audit.cells import FAULTY, Backed, Money, mentions_game, word_reader
from warodds.audit.coded import Log
from warodds.audit.columns import COUNT, HOUSE, MAIN_STAKE, NET, PAID, VAGUE, WAGERED, Column
from warodds.audit.currencies import Currencies, of_headers
from warodds.audit.loading import BETWEEN_LABELS
from warodds.audit.results import Notebook
from warodds.engine.settlement import ZERO
from warodds.errors import InputError, plural, quoted, word
from warodds.game.rules import MAIN
from warodds.reading.limits import MAX_ROWS, check

STATED = ("rtp", "hold")
_SUM = re.compile(r"\b(sub|grand )?totals?\b|^sum\b|(^|, )all(,|$)", re.I)
_MAY_COINCIDE = 1_000  # rounds, up to which two periods may well have the same amounts
_Volumes = tuple[int, Rational, Rational]


@dataclass(frozen=True, eq=False)
class Row:
    """A line of totals."""

    place: str
    sheet: str
    label: str
    part: str | None
    bet: str
    mixed_header: str | None  # of the turnover, if side bets may be in it
    count: int
    turnover: Rational
    net: Rational
    stake: Rational | None
    currency: str
    is_bare: bool  # its amounts may be in another unit
    stated: tuple[tuple[str, str, str], ...]  # the kind, header and text of an RTP or a hold


def read_totals(log: Log, table: str, currencies: Currencies) -> list[Row]:
    """The rows that can be read; each of the others is a problem."""
    check(log.starts[-1], MAX_ROWS, "rows of totals")
    names, rows = ", ".join(field.sql for field in log.fields.values()), list[Row]()
    found = log.db.rows(
        f"SELECT rowid, label, part, {names} FROM {table} WHERE shape = 0 ORDER BY rowid"
    )
    reader = _Reader(log, currencies, {label for _, label, *_ in found})
    for number, label, part, *codes in found:
        try:
            coded = zip(log.fields.items(), codes, strict=True)
            rows += reader.row(number, label, part, {c: x.value(code) for (c, x), code in coded})
        except InputError as error:
            log.book.unread(f"{log.place(number)}: {error}")
    returned, turnover = sum(x.turnover + x.net for x in rows), sum(x.turnover for x in rows)
    is_low = 2 * returned < turnover or any(row.net < -row.turnover for row in rows)
    if is_low and not {column.kind for column in log.fields} & {HOUSE, NET, PAID}:
        name = log.fields[Column(VAGUE)].header
        raise InputError(
            f"{quoted(name)} is too low to be all that was paid back. Say what it is: give "
            f'--read "{name}=house net", "{name}=net" (the players\') or "{name}=paid".'
        )
    return rows


class _Reader:
    def __init__(self, log: Log, currencies: Currencies, labels: set[str]) -> None:
        self.log, self.rules, self.currencies = log, log.request.game.rules, currencies
        self.as_game, self.headed = word_reader("game", (), log.request), of_headers(log)
        # A column of labels that names this game in one row may name another game in the next.
        placed = {each for label in labels for each in enumerate(label.split(BETWEEN_LABELS))}
        own = {(index, text) for index, text in placed if mentions_game(text, self.rules)}
        of_games = {index for index, _ in own} if columns.GAME not in log.fields else set()
        self.other_games = {text for index, text in placed - own if index in of_games and text}
        others = set(self.rules.offered_paytables) - set(self.rules.chosen_paytables)
        self.paytables = {word(f"{x} {name}"): name for name in others for x in ("", "paytable")}
        bets = (x for bet, own in self.rules.side_bets.items() for x in (bet, *own.also_called))
        self.mention = re.compile(rf"(?i)\b({'|'.join(['side ?bet', *map(re.escape, bets)])})s?\b")

    def row(self, number: int, label: str, part: Any, cells: Mapping[Column, Any]) -> Iterator[Row]:
        """The row, unless no round was played."""
        log, game = self.log, self.log.request.game
        labels = [
            x.partition(FAULTY)[0].removesuffix(" 00:00:00") for x in label.split(BETWEEN_LABELS)
        ]
        label = ", ".join(filter(None, map(str.strip, labels)))
        for column, field in log.fields.items():
            is_needed = column.kind in (COUNT.kind, WAGERED, VAGUE, *columns.MONEY)
            is_needed |= column in (columns.SIDE, columns.GAME) and not _SUM.search(label)
            if is_needed and cells[column] is None:
                raise InputError(
                    f"{quoted(field.header)} is blank. If that is 0, give --read blank=0."
                )
        named = [x for x in (*cells.values(), *map(self._meaning, labels)) if isinstance(x, Backed)]
        if (bet := named[0].bet if named else MAIN) not in game.wagers:
            raise InputError("raises are part of the main bet. Add them to its row with --query.")
        amounts = {c.kind: x.value for c, x in cells.items() if isinstance(x, Money)}
        count, turnover, stake = cells[COUNT], amounts[WAGERED], amounts.get(MAIN_STAKE.kind)
        fees = count * self.rules.fee if bet == MAIN else 0
        nets = {amounts[kind] - turnover - fees for kind in (VAGUE, PAID) if kind in amounts}
        nets |= {sign * amounts[kind] for kind, sign in ((NET, 1), (HOUSE, -1)) if kind in amounts}
        places = min(x.places for c, x in cells.items() if c != MAIN_STAKE and isinstance(x, Money))
        if max(nets) - min(nets) > (log.request.unit or Rational(10) ** -places):
            raise InputError('its columns of money disagree. Leave one out: --read "NAME=ignore".')
        if not (count or turnover or any(nets)):
            log.book.notes.append(f"{log.place(number)}: no rounds were played.")
            return
        if not count or turnover <= 0 or (stake is not None and stake <= 0):
            raise InputError(
                "its rounds, turnover and any stake must be above zero. Mend the file."
            )
        whole = log.fields.get(Column(WAGERED))
        stated = [cells[columns.CURRENCY]] if cells.get(columns.CURRENCY) else self.headed
        yield Row(
            *(log.place(number), log.sheets[log.sheet_of(number)].place, label, part, bet),
            None if named or not whole else whole.header,
            *(count, turnover, min(nets), stake or game.stakes.get(bet)),
            self.currencies.of_row(cells.values(), stated),
            all(x.is_bare for x in cells.values() if isinstance(x, Money)),
            tuple(
                (c.kind, log.fields[c].header, x)
                for c, x in cells.items()
                if c.kind in STATED and x
            ),
        )

    def _meaning(self, label: str) -> object:
        """The bet that a label names. One that only mentions a side bet is not guessed at."""
        meant = self.log.request.readings.get(word(label), label)
        if name := self.paytables.get(word(meant)):
            raise InputError(
                f'it may be for another paytable. Audit it with --paytable "{name}", or give '
                f'--read "{label}=label".'
            )
        with suppress(InputError):
            return self.as_game(meant) if len(meant) > 1 else None
        if meant in self.other_games and not _SUM.search(meant):
            raise InputError(
                f'{quoted(label)} may be another game. Give --read "{label}=ignore" if it is, or '
                f'--read "{label}=this game" if it is not.'
            )
        if self.mention.search(meant):
            raise InputError(
                f'{quoted(label)} may name a side bet. Say which: --read "{label}=main".'
            )
        return None


def without_repeats(rows: Sequence[Row], choice: str | None, book: Notebook) -> list[Row]:
    """The rows, each once. Two with the same labels or amounts may be one period."""
    kept, seen = [], dict[object, Row]()
    for row in rows:
        labels = word(row.label), row.bet, row.stake
        same = seen.get(amounts := volumes([row]))
        is_copy = same and (
            row.count > _MAY_COINCIDE or same.sheet != row.sheet or word(same.label) == labels[0]
        )
        earlier = same if is_copy else seen.get((labels, row.sheet)) if row.label else None
        seen |= {amounts: row, (labels, row.sheet): row}
        if not earlier or choice == "add" or _SUM.search(row.label):
            kept.append(row)
        elif choice == "drop" and is_copy:
            book.notes.append(f"{row.place}: it repeats an earlier row, and is left out.")
        else:
            drop = ' If it is a copy, give --read "repeated rows=drop".' if is_copy else ""
            book.problems.append(
                f"{row.place}: it may repeat {earlier.place}, and was not added. If it "
                f'is other play, give --read "repeated rows=add".{drop}'
            )
    return kept


def without_sums(rows: Sequence[Row], book: Notebook) -> list[Row]:
    """The rows that are not sums. A total that does not add up is unread."""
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
            book.unread(
                f"{row.place}: {quoted(row.label)} is not the sum of the rows above it, or of all. "
                f'Mend it, or leave it out with --read "{row.label}=ignore".'
            )
        else:
            kept.append(row)
            running = (running[0] + own[0], running[1] + own[1], running[2] + own[2])
            starts[running] = len(kept)
    if sums:
        book.notes.append(f"{plural(sums, 'row')} of sums: they add up, and are not counted again.")
    return kept


def pooled(rows: Sequence[Row]) -> list[Row]:
    """The rows of each stake as one, since a large turnover shows the play better."""
    pools = defaultdict(list)
    for row in rows:
        pools[(row.bet, row.stake, row.mixed_header) if row.stake else row].append(row)
    sums = ((own[0], *volumes(own)) for own in pools.values())
    return [replace(row, count=n, turnover=x, net=net) for row, n, x, net in sums]


def volumes(rows: Sequence[Row]) -> _Volumes:
    """The rounds, turnover and net result of some rows together."""
    return sum(x.count for x in rows), sum(x.turnover for x in rows), sum(x.net for x in rows)
