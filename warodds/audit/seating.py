"""Which rows make one round. This makes `hands`: the rows of `log`, with these beside them.

first     the first row of its round
lead      whether it is the one row that stands for its round in tests of the cards
war_lead  the same among the rows that went to war
hand      a number that differs between rows only if they surely hold different cards
weight    the hands that it stands for
void      whether it was voided. The voided rows of a round are a round of their own
"""

from dataclasses import dataclass

from warodds.audit.cells import Backed
from warodds.audit.coded import Log
from warodds.audit.columns import COUNT, DRAWN_SUIT, FACTOR, SIDE, STAKE
from warodds.audit.raises import merge_raises
from warodds.audit.results import Breach
from warodds.errors import plural, quoted

REPEATS, IMPOSSIBLE = "repeated rounds", "impossible deals"
GROUPED = "the rows are grouped"
UNIQUE = '--read "round numbers=unique"'


@dataclass(frozen=True)
class Seating:
    """The columns within which a round's number is its own, and the most rows that a round has."""

    scope: list[str]
    most_rows: int = 1


def note_breach(log: Log, check: str, words: str, count: int, rows: str) -> None:
    """Write down a breach, with the first of the rows that a query gives."""
    places = [f"{place} (round {name})" if name else place for place, name, _ in log.listing(rows)]
    log.book.breaches.append(Breach(check, words, count, tuple(places)))


def seat(log: Log) -> Seating:
    """Make `hands`, and note any round that is logged twice."""
    scope, is_shared = [f'"{kind}"' for kind in ("table", "shoe") if kind in log.ids], False
    if COUNT in log.fields or "round" not in log.ids:
        why = GROUPED if COUNT in log.fields else "no column names the round"
        log.book.not_made[REPEATS] = why
    elif is_shared := _find_alike(log, scope):
        scope = _scope(log, scope)
    key = [*scope, "round"]
    merge_raises(log, key if is_shared else [])
    most = _find_rounds(log, key) if is_shared else 1
    weight = "1"
    if count := log.fields.get(COUNT):
        weight = count.lookup(lambda value: value if isinstance(value, int) else 0)
    rows = f"(SELECT rowid AS row, *, {log.is_void} AS void FROM log WHERE shape = 0)"
    if most == 1:
        alone = "row AS first, true AS lead, true AS war_lead, 0 AS hand"
        log.db.rows(f"CREATE VIEW hands AS SELECT *, {alone}, {weight} AS weight FROM {rows}")
        return Seating(scope)
    hand = "if(differs, hash(seat), 0)" if "seat" in log.ids else "0"
    log.db.rows(
        "CREATE TABLE hands AS SELECT played.* EXCLUDE (round), coalesce(first_row, row) AS first, "
        "coalesce(lead_row, row) = row AS lead, coalesce(war_row, row) = row AS war_lead, "
        f"{hand} AS hand, 1::TINYINT AS weight "
        f"FROM {rows} played LEFT JOIN rounds USING ({', '.join(key)}, void) ORDER BY row"
    )
    _judge_rounds(log)
    return Seating(scope, most)


def is_in_order(log: Log, seating: Seating) -> bool:
    """Whether the numbers of the rounds show that the file has them as they were dealt."""
    if "round" not in log.ids:
        return False
    restarts = [kind for kind in ("day", "session") if kind in seating.scope or kind == "day"]
    scope = f"hash({', '.join(['0', *seating.scope, *(x for x in restarts if x in log.ids)])})"
    window = 'PARTITION BY "table" ORDER BY rowid' if "table" in log.ids else ""
    number = "(length(round), round)"
    breaks = f"s IS DISTINCT FROM lag(s) OVER w OR {number} < lag({number}) OVER w"
    rows = f"(SELECT rowid, *, {scope} AS s FROM log WHERE shape = 0)"
    runs = f"SELECT s, {breaks} AS starts FROM {rows} WINDOW w AS ({window})"
    return bool(log.db.value(f"SELECT count_if(starts) = count(DISTINCT s) FROM ({runs})"))


def _find_alike(log: Log, scope: list[str]) -> bool:
    """Make the view `named`, of rows whose round's number may be on another row too."""
    log.book.made.append(REPEATS)
    if unnamed := log.db.value("SELECT count(*) FROM log WHERE shape = 0 AND round = ''"):
        log.book.not_made[f"{REPEATS} in {plural(unnamed, 'row')}"] = "the round is blank"
    # Hashes are far smaller than names, and only narrow the search.
    columns = ", ".join([*(x.sql for x in log.fields.values()), *(f'"{x}"' for x in log.ids)])
    rows, key = "FROM log WHERE shape = 0 AND round <> ''", f"hash({', '.join([*scope, 'round'])})"
    log.db.rows(
        f"CREATE TABLE alike AS FROM (SELECT {key} AS h {rows} ORDER BY h) "
        "QUALIFY h = lag(h) OVER (); "
        f"CREATE VIEW named AS SELECT rowid AS row, {columns}, {log.is_void} AS void {rows} "
        f"AND {key} IN (FROM alike)"
    )
    return bool(log.db.rows("FROM alike LIMIT 1"))


def _is_torn(log: Log) -> str:
    """SQL for whether rows differ in something that all the seats of a round share."""
    shared = [log.cards[1], *(log.fields[x] for x in (FACTOR, DRAWN_SUIT) if x in log.fields)]
    if SIDE in log.fields and log.request.game.rules.sides:  # every bet is on the same two cards
        shared.append(log.cards[0])
    return f"(NOT void AND ({' OR '.join(field.differs for field in shared)}))"


def _scope(log: Log, scope: list[str]) -> list[str]:
    """Numbers are taken to restart by day or by session only where the cards show that they do."""
    restarts = [kind for kind in ("day", "session") if kind in log.ids]
    if not restarts or "round numbers" in log.request.readings:
        return scope
    for more in dict.fromkeys([(), *zip(restarts), tuple(restarts)]):
        key = ", ".join([*scope, *more, "round", "void"])
        if not log.db.rows(f"SELECT 1 FROM named GROUP BY {key} HAVING {_is_torn(log)} LIMIT 1"):
            break
    return [*scope, *more]


def _find_rounds(log: Log, key: list[str]) -> int:
    """Make `rounds`, with a row for each round that has several, and return the most."""
    player, _, *war = (field.card() for field in log.cards)
    side, bets = log.fields.get(SIDE), log.request.game.rules.side_bets
    who: list[str] = [kind for kind in ("seat", "entry", "player") if kind in log.ids]
    who += [side.merged(str)] if side else ["0"]
    stakes = [field.merged(str) for c, field in log.fields.items() if c.kind == STAKE]
    places, wagers = (
        f"list_unique(list(hash({', '.join(each)})))" for each in (who, [*who, player, *stakes])
    )
    is_torn = f"{_is_torn(log)} OR {places} < {wagers}" if "seat" in log.ids else _is_torn(log)
    # A bet on the war is placed only after a tie, so its row must not stand for the first cards.
    on_war = [Backed(name) for name, bet in bets.items() if bet.is_on_war]
    is_late = side.where(lambda backed: backed in on_war) if side else "false"
    blindly = "arg_min(row, hash(row))"  # a log may well list the winners first
    log.db.rows(
        f"CREATE TABLE rounds AS SELECT {', '.join(key)}, void, min(row) AS first_row, "
        f"count(*) AS size, coalesce({blindly} FILTER (NOT ({is_late})), first_row) AS lead_row, "
        f"{blindly} FILTER ({war[0] if war else -1} >= 0) AS war_row, "
        f"{is_torn} AS is_torn, {wagers} < size AS has_twins, {log.cards[0].differs} AS differs, "
        f"NOT void AND {log.cards[3].differs if war else 'false'} AS is_redrawn "
        f"FROM named GROUP BY {', '.join(key)}, void HAVING size > 1"
    )
    return int(log.db.value("SELECT coalesce(max(size), 1) FROM rounds"))


def _may_be_raises(log: Log) -> bool:
    """Whether no column names the bet, and just the rounds with a war have a row twice."""
    if SIDE in log.fields or not log.cards[2:] or "round numbers" in log.request.readings:
        return False
    twins = "SELECT first_row FROM rounds WHERE has_twins"
    wars = f"SELECT first FROM hands WHERE {log.cards[2].card()} >= 0"
    differences = f"({twins} EXCEPT {wars}) UNION ({wars} EXCEPT {twins})"
    return bool(log.db.rows(f"{twins} LIMIT 1")) and not log.db.rows(f"{differences} LIMIT 1")


def _judge_rounds(log: Log) -> None:
    def rounds(test: str) -> tuple[int, str, str]:
        count, first = log.db.rows(f"SELECT count(*), min(first_row) FROM rounds WHERE {test}")[0]
        rows = f"FROM hands WHERE first IN (SELECT first_row FROM rounds WHERE {test})"
        return count, log.place(first, count) if count else "", rows

    repeats, seats, header = ["false"], log.request.seats, log.ids["round"]
    if "round numbers" in log.request.readings:
        repeats.append("is_torn")
    elif place := rounds("is_torn")[1]:
        log.book.problems.append(
            f"{place}: rows with the same {quoted(header)} cannot be one round. If the numbers "
            f'restart, give --read "NAME=session" for the column that shows it, or --read '
            f'"{header}=ignore". If they never do, give {UNIQUE}.'
        )
    if _may_be_raises(log):
        log.book.problems.append(
            f"{rounds('has_twins')[1]}: each war has two rows alike, which may be a bet and its "
            'raise. Say which is which in a column "side", with --read or --query. If they are '
            f"one bet logged twice, give {UNIQUE}."
        )
    elif log.ids.keys() & {"seat", "entry"} or seats == 1:
        repeats.append("has_twins")
    elif seats:
        log.book.not_made["repeated rows within a round"] = "no column tells the seats apart"
    elif place := rounds("has_twins AND NOT is_torn")[1]:
        log.book.problems.append(
            f"{place}: a round has two rows alike, which may be one bet logged twice. Name the "
            'column that tells them apart with --read "NAME=seat". If there is none, say how many '
            "seats a round can have, as in --seats 1."
        )
    count, _, rows = rounds(" OR ".join(repeats))
    if count:
        words = f"{plural(count, 'round')} logged more than once. Each row counts towards the money"
        note_breach(log, REPEATS, words, count, rows)
    count, _, rows = rounds("is_redrawn AND NOT is_torn")
    if count:
        words = f"{plural(count, 'round')} in which the dealer has more than one war card"
        note_breach(log, IMPOSSIBLE, words, count, rows)
