"""A raise that has a row of its own is joined to the row of its bet.

Operators divide a war's result between the two rows in different ways, so only the sum is checked.
"""

from warodds.audit.cells import RAISE, Backed
from warodds.audit.coded import Field, Log
from warodds.audit.columns import CARD, MONEY, SIDE, STAKE
from warodds.audit.sources import MERGED, STRAY
from warodds.errors import plural
from warodds.game.rules import MAIN


def has_raise_rows(log: Log) -> bool:
    """Whether any row is a raise."""
    return SIDE in log.fields and Backed(RAISE) in log.fields[SIDE].values


def of_raise(field: Field) -> str:
    """The column of `log` that has the code of the raise's own cell, or -1 if there is no raise."""
    return f"raise_{field.sql}"


def merge_raises(log: Log, key: list[str]) -> None:
    """Join each raise to the one main bet that has its round, its seat and its cards."""
    if not has_raise_rows(log):
        return
    db, side = log.db, log.fields[SIDE]
    amounts = [x for column, x in log.fields.items() if column.kind in (STAKE, *MONEY)]
    war = [x for c, x in log.fields.items() if (c.kind == CARD and c.pair) or c.kind == "choice"]
    for field in (side, *amounts):
        db.rows(f"ALTER TABLE log ADD COLUMN {of_raise(field)} INT DEFAULT -1")
    is_raise = side.where(lambda backed: backed == Backed(RAISE))
    if key:
        # Where several seats have the same card, the order of the rows is not trusted.
        same = [*key, *(kind for kind in ("seat", "player") if kind in log.ids), "void"]
        same += [field.card() for field in log.cards[:2]]
        is_main = side.where(lambda backed: backed == Backed(MAIN))
        place = f"hash({', '.join(same)})"
        is_near = f"{place} IN (SELECT {place} FROM named WHERE {is_raise})"
        shown = ", ".join(
            f"arg_max({x.sql}, {x.lookup(lambda y: y is not None)}) AS {x.sql}" for x in war
        )
        own = (f"any_value({x.sql}) FILTER ({is_raise}) AS {of_raise(x)}" for x in (side, *amounts))
        agree = (f"NOT {x.differs}" for x in log.cards[2:])
        copied = [*(x.sql for x in war), *map(of_raise, (side, *amounts))]
        db.rows(
            f"CREATE TABLE raises AS SELECT any_value(row) FILTER ({is_main}) AS main_row, "
            f"any_value(row) FILTER ({is_raise}) AS raise_row, {', '.join(own)}, {shown} "
            f"FROM named WHERE ({is_main} OR {is_raise}) AND {is_near} GROUP BY {', '.join(same)} "
            f"HAVING {' AND '.join(['count(*) = 2', f'count_if({is_raise}) = 1', *agree])}; "
            f"UPDATE log SET {', '.join(f'{name} = raises.{name}' for name in copied)} "
            "FROM raises WHERE log.rowid = main_row; "
            f"UPDATE log SET shape = {MERGED} WHERE rowid IN (SELECT raise_row FROM raises)"
        )
        joined = plural(db.value("SELECT count(*) FROM raises"), "more row")
        log.book.notes.append(f"Raises, in {joined}, are added to their bets.")
    strays = f"shape = 0 AND {is_raise}"
    first, count = db.rows(f"SELECT min(rowid), count(*) FROM log WHERE {strays}")[0]
    if count:
        db.rows(f"UPDATE log SET shape = {STRAY} WHERE {strays}")
        log.book.unread(
            f"{log.place(first, count)}: a raise needs just one main bet with the same round, seat "
            'and cards. Name those columns, as in --read "NAME=seat", or use --query.'
        )
