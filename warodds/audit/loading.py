"""Sheets with the same columns become one log, and whatever is open in them is noted."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from warodds.amounts import Amount
from warodds.audit import cells, columns, sources
from warodds.audit.cells import Money
from warodds.audit.coded import Field, Log
from warodds.audit.columns import CARD, IDS, MONEY, STAKE, SUIT, UNKNOWN, VAGUE, Column
from warodds.audit.database import Database, literal
from warodds.audit.labels import day_sql, id_sql
from warodds.audit.results import MAX_PARTS, Notebook, Request
from warodds.audit.sources import Sheet
from warodds.errors import InputError, listed, plural, quoted, unknown, word
from warodds.exact import read_whole
from warodds.game.spellings import SUIT_OF, read_suit
from warodds.meanings import IGNORE

MAX_SPELLINGS = 2_000  # in a column of cards or words
MAX_COUNT = 10**13
BETWEEN_LABELS = "\x1e"
AMOUNTS = (STAKE, *MONEY, VAGUE, columns.RAISED, columns.WAGERED)
_SAMPLE = 1_000  # rows, in which a column of money would show itself
_MISSHAPEN = {
    sources.WIDE: "it has more cells than the header",
    sources.BROKEN: "it is not a whole JSON object",
}

Headed = tuple[Sheet, list[Column]]


def load(db: Database, pool: Sequence[Headed], request: Request, book: Notebook) -> Log:
    """Scan the sheets twice: for the distinct texts of each column, then for the rows."""
    first, kinds = pool[0]
    named = sorted(zip(kinds, first.header, strict=True), key=lambda pair: pair[0])
    coded = [(c, name) for c, name in named if c.kind not in (*IDS, IGNORE, UNKNOWN, SUIT)]
    ids = {column.kind: name for column, name in named if column.kind in IDS}
    ids.pop("label", None)  # it is kept only as the `part`, and to name a row of totals
    log = Log(db, request, book, [sheet for sheet, _ in pool], [0], {}, ids)
    scans = [_scan(sheet, own, request) for sheet, own in pool]
    names = [f"f{number}" for number in range(len(coded))]
    distinct = ", ".join(f"list(DISTINCT {name}) AS {name}" for name in names)
    for number, scan in enumerate(scans):
        start = "INSERT INTO seen" if number else "CREATE TABLE seen AS"
        db.rows(f"{start} SELECT {distinct} FROM {scan} WHERE shape = 0")
    texts = []
    for name, (column, header) in zip(names, coded, strict=True):
        members = f"SELECT '' UNION SELECT ifnull(x, '') FROM seen, unnest({name}) t(x) ORDER BY 1"
        db.rows(f"CREATE TYPE {name}_text AS ENUM ({members})")
        texts.append(
            (column, Field(name, header, db.value(f"SELECT enum_range(NULL::{name}_text)")))
        )
    _read(log, texts)
    codes = ", ".join(f"ifnull(enum_code(TRY_CAST({x} AS {x}_text)), 0) AS {x}" for x in names)
    db.rows(f"CREATE TABLE log AS SELECT * REPLACE ({codes}) FROM {scans[0]} LIMIT 0")
    for (sheet, own), scan in zip(pool, scans, strict=True):
        rows = db.value(f"INSERT INTO log SELECT * REPLACE ({codes}) FROM {scan}")
        log.starts.append(log.starts[-1] + rows)
        _ask_about(log, sheet, own)
    _account_for_rows(log)
    return log


def _scan(sheet: Sheet, kinds: list[Column], request: Request) -> str:
    """SQL for the sheet's columns as `log` has them, but with text in place of codes."""
    text = [f"c{index}" for index in range(len(sheet.header) - len(sheet.partition))]
    text += map(literal, sheet.partition.values())
    every = sorted(zip(kinds, sheet.header, text, strict=True), key=lambda each: each[0])
    every = [each for each in every if each[0].kind not in (IGNORE, UNKNOWN)]
    suits = {column._replace(kind=CARD): cell for column, _, cell in every if column.kind == SUIT}
    coded = [
        f"concat({cell}, ' ', {suits[column]})" if column in suits else cell
        for column, _, cell in every
        if column.kind not in (*IDS, SUIT)
    ]
    parts = [f"{cell} AS f{number}" for number, cell in enumerate(coded)]
    labels = [
        (column, name, (day_sql if column.kind == "day" else id_sql)(f"coalesce({cell}, '')"))
        for column, name, cell in every
    ]
    if Column(CARD) not in kinds:  # totals show their labels as they are written
        shown = (
            f"ifnull({x}, '')" for c, x in zip(kinds, text, strict=True) if c.kind in columns.LABELS
        )
        parts.append(f"concat_ws('{BETWEEN_LABELS}', {', '.join(shown) or 'NULL'}) AS label")
    for kind in (each for each in IDS if each != "label"):
        if own := [cell for column, _, cell in labels if column.kind == kind]:
            joined = f"concat_ws(', ', {', '.join(own)})"
            if kind == "day":  # of a date and a time, the first that shows a day
                days = ", ".join(f"nullif({cell}, '')" for cell in own)
                joined = f"coalesce({days}, '')"
            parts.append(f'{joined if own[1:] else own[0]} AS "{kind}"')
    parts.append(f"{_part(labels, request.by)} AS part")
    shape = "shape"
    left_out = {text for text, meant in request.readings.items() if meant == IGNORE}
    if left_out := left_out - {"title rows", *map(word, sheet.header)}:
        words = ", ".join(map(literal, sorted(left_out)))
        tests = " OR ".join(f"lower(trim({cell})) IN ({words})" for _, _, cell in every)
        shape = f"if(shape = 0 AND ({tests}), {sources.LEFT_OUT}, shape)"
    return f"(SELECT {', '.join(parts)}, {shape}::TINYINT AS shape FROM ({sheet.sql}))"


def _part(labels: list[tuple[Column, str, str]], by: str | None) -> str:
    if by is None:
        return "NULL::BOOLEAN"  # the type that takes the least room
    own = [each for each in labels if each[0].kind in (*columns.LABELS, "game", "currency")]
    choices = {
        "date" if column.kind == "day" else column.kind: cell for column, _, cell in own[::-1]
    }
    choices |= {word(name): cell for _, name, cell in own}
    if by not in choices:
        raise InputError(f"--by: {unknown('label', by, (name for _, name, _ in own))}")
    return choices[by]


def _ask_about(log: Log, sheet: Sheet, kinds: list[Column]) -> None:
    """Note what is open in a sheet: rows above its header, and columns that are not known."""
    log.book.notes += sheet.notes
    if labels := [x for x, c in zip(sheet.header, kinds, strict=True) if c.kind in columns.LABELS]:
        log.book.notes.append(f"Columns read as labels: {listed(map(quoted, labels))}.")
    if problem := sources.about_titles(sheet, log.request):
        may_be_play = 2 * max(map(len, sheet.titles)) > len(sheet.header)
        (log.book.unread if may_be_play else log.book.problems.append)(problem)
    for index, (name, column) in enumerate(zip(sheet.header, kinds, strict=True)):
        filled = f"FROM ({sheet.sql}) WHERE shape = 0 AND trim(c{index}) <> '' LIMIT 1"
        if column.kind == UNKNOWN and (name in sheet.partition or log.db.rows(filled)):
            log.ask(
                f'the column {quoted(name)} is not known. Give --read "{name}=MEANING", where that '
                f"is a column such as {columns.examples(bool(log.cards))}. If it has no bearing on "
                f'the game or the money, give --read "{name}={IGNORE}". To combine columns or '
                "rows, give --query."
            )
        may_be_money = log.cards and column.kind in set(columns.LABELS) - {"day"}
        if may_be_money and name not in sheet.partition and word(name) not in log.request.readings:
            sample = f"SELECT c{index} FROM ({sheet.sql}) WHERE shape = 0 LIMIT {_SAMPLE}"
            texts = (x for (x,) in log.db.rows(f"SELECT DISTINCT * FROM ({sample}) ORDER BY 1"))
            if amount := next(filter(_looks_like_money, filter(None, texts)), None):
                log.ask(
                    f"{quoted(name)} holds {quoted(amount)}, which may be money. If it is, say "
                    f'which, as in --read "{name}=net". If not, give --read "{name}={column.kind}".'
                )


def _looks_like_money(text: str) -> bool:
    amount = Amount.of(cells.clean(text))
    has_cents = re.search(r"[.,]\d\d$", amount.digits)
    return bool(amount.marks and (amount.sign or amount.currency or has_cents))


def _account_for_rows(log: Log) -> None:
    shapes = log.db.rows("SELECT shape, min(rowid), count(*) FROM log GROUP BY shape ORDER BY 1")
    if all(shape == sources.BLANK for shape, _, _ in shapes):
        raise InputError("there is no row under the header.")
    for shape, first, count in shapes:
        if shape in _MISSHAPEN:
            log.book.unread(f"{log.place(first, count)}: {_MISSHAPEN[shape]}. Mend the file.")
        elif shape == sources.LEFT_OUT:
            log.book.notes.append(f"{plural(count, 'row')} left out, as --read asks.")
    if (field := log.fields.get(columns.COUNT)) and log.cards:
        name, counts = field.header, sorted(x for x in field.values if isinstance(x, int))
        is_running = counts[2:] and len(counts) == counts[-1] - counts[0] + 1 >= log.starts[-1]
        if (is_running or "round" in log.ids) and word(name) not in log.request.readings:
            log.ask(
                f"{quoted(name)} may only number the rows. If it counts the hands of each, give "
                f'--read "{name}=count". If not, give --read "{name}={IGNORE}".'
            )
    if log.request.by and log.db.value("SELECT count(DISTINCT part) FROM log") > MAX_PARTS:
        raise InputError(f"--by takes a label with at most {MAX_PARTS:,} values: choose another.")


def _read(log: Log, texts: list[tuple[Column, Field]]) -> None:
    """Give the log its fields, with their texts read."""
    request, is_log = log.request, any(column.kind == CARD for column, _ in texts)

    def among(*kinds: str) -> set[str]:
        return {text for column, field in texts if column.kind in kinds for text in field.values}

    separator = max((sheet.separator for sheet in log.sheets), key=lambda mark: mark not in ",")
    money = cells.money_reader(among(*AMOUNTS), separator, request)
    shift = cells.SCALES.get(request.readings.get("amount scale", ""), 0)
    amount = cells.money_reader(among(*AMOUNTS), separator, request, shift) if shift else money
    readers: dict[str, Callable[[str], object]] = dict.fromkeys(AMOUNTS, amount) | {
        CARD: cells.card_reader(among(CARD), request.readings),
        "count": lambda text: read_whole(money(text).value, 0, MAX_COUNT),
        "factor": lambda text: read_whole(money(text.lower().strip("x\u00d7")).value, 1, MAX_COUNT),
        "drawn": partial(read_suit, suits=cells.renamed(SUIT_OF, request.readings)),
        "currency": str.upper,
    }
    # A number may be the name of a card or a side, but an amount is what it says.
    of_amounts = {text: x for text, x in request.readings.items() if not text.isdigit()}
    for column, field in texts:
        has_digits = [any(map(str.isdigit, text)) for text in field.values if text.strip()]
        if is_log and 2 * sum(has_digits) < len(has_digits) - any(has_digits):
            if column == Column(VAGUE):
                column = columns.WINNER
            elif column == columns.MAIN_STAKE and word(field.header) in ("bet", "wager"):
                column = columns.SIDE
        if column.kind in (CARD, *cells.WORDS) and len(field.values) > MAX_SPELLINGS:
            raise InputError(
                f"{quoted(field.header)} has over {MAX_SPELLINGS:,} different values, so it is no "
                f'{column.kind}. Say what it is, as in --read "{field.header}=round".'
            )
        read = readers.get(column.kind, str)
        if column.kind in cells.WORDS:
            read = cells.word_reader(column.kind, field.values, request)
        readings = of_amounts if column.kind in (*AMOUNTS, "count", "factor") else request.readings
        field.values = [cells.read_cell(text, read, readings) for text in field.values]
        if is_log and column.kind == VAGUE:
            if not any(isinstance(x, Money) and x.value < 0 for x in field.values):
                _ask_about_stake(log, column, field.header)
                continue
            column = column._replace(kind=columns.NET)  # only a net result can be below zero
        if column in log.fields:
            both = listed(quoted(each.header) for each in (log.fields[column], field))
            raise InputError(f'{both} mean the same: give --read "NAME={IGNORE}" for one.')
        log.fields[column] = field


def _ask_about_stake(log: Log, column: Column, header: str) -> None:
    paid, won = (f"{column.bet} {kind}".strip() for kind in ("paid", "winnings only"))
    log.ask(
        f'{quoted(header)} may include the stake or not. Give --read "{header}={paid}" if it '
        f'does, or --read "{header}={won}" if it does not.'
    )
