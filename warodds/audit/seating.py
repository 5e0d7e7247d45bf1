"""Which rows make one round, and whether rounds and shoes hold what they can.

This makes `hands`: the rows of `log` in order, with these beside them.

    first     the first row of its round
    lead      whether it is the one row that stands for its round in tests of the cards
    war_lead  the same among the rows that went to war
    own       whether its player's cards are other cards than those of the lead
    weight    the hands that it stands for
"""

from warodds.audit.columns import CARD, STAKE, Column
from warodds.audit.deals import IMPOSSIBLE
from warodds.audit.loading import Field, Log
from warodds.audit.results import Breach, Notebook
from warodds.engine.hands import copies
from warodds.errors import plural
from warodds.game.cards import RANKS, SUITS, Card

REPEATS, IN_ROUND, IN_SHOE = "repeated rounds", "copies in a round", "copies in a shoe"
GROUPED = "the rows are grouped"
COUNT, SIDE = Column("count"), Column("side")
_KINDS = [Card(rank, suit) for rank in range(len(RANKS)) for suit in (*range(len(SUITS)), None)]
_NO_LIMIT = 2**62


def card_number(field: Field, by_suit: bool = True) -> str:
    """SQL for a number that `card_from` turns back into the card; -1 where there is none."""
    return field.lookup(
        lambda x: _KINDS.index(x if by_suit else Card(x.rank)) if isinstance(x, Card) else -1
    )


def card_from(number: int) -> Card:
    """The card that SQL knows by this number."""
    return _KINDS[number]


def note_breach(log: Log, book: Notebook, check: str, words: str, count: int, rows: str) -> None:
    """Write down a breach, with the first of the rows that a query gives."""
    places = [place + f" (round {name})" * bool(name) for place, name, _ in log.listing(rows)]
    book.breaches.append(Breach(check, words, count, tuple(places)))


def seat(log: Log, book: Notebook) -> int:
    """Make `hands`, note any repeats, and return the most rows that a round has."""
    db, count = log.db, log.fields.get(COUNT)
    kept = [field.sql for field in log.fields.values()]
    kept += [f'log."{kind}"' for kind in log.ids & {"table", "shoe"}]
    rows = f"SELECT log.rowid AS row, {', '.join(kept)}"
    alone = "row AS first, true AS lead, true AS war_lead, true AS own"
    if count:
        weights = enumerate(x if isinstance(x, int) else 0 for x in count.values)
        db.put("weights", {"code": "INT", "weight": "BIGINT"}, weights)
        joined = f"FROM log JOIN weights ON code = {count.sql} WHERE shape = 0"
        db.rows(f"CREATE VIEW hands AS {rows}, {alone}, weight {joined}")
        book.not_made[REPEATS] = GROUPED
        return 1
    most = _find_rounds(log, book) if "round" in log.ids else 1
    if "round" not in log.ids:
        book.not_made[REPEATS] = "no column names the round"
    if most == 1:
        db.rows(f"CREATE VIEW hands AS {rows}, {alone}, 1 AS weight FROM log WHERE shape = 0")
        return 1
    db.rows(
        f"CREATE TABLE hands AS {rows}, coalesce(first_row, row) AS first, "
        "coalesce(lead_row, row) = row AS lead, coalesce(war_row, row) = row AS war_lead, "
        "coalesce(has_own, true) AS own, 1::TINYINT AS weight "
        f"FROM log LEFT JOIN judged USING ({_key(log)}) WHERE shape = 0 ORDER BY row"
    )
    count_repeated, twice = db.row("SELECT count(*), sum(size) FROM judged WHERE is_repeat")
    if count_repeated:
        words = (
            f"{plural(count_repeated, 'round')} logged more than once, in {plural(twice, 'row')}. "
            "Each row still counts towards the money"
        )
        book.notes.append(
            "If rounds are numbered afresh for each day, session or player, give --read "
            '"NAME=table" for that column. If one tells a round\'s bets apart, give --read '
            '"NAME=seat".'
        )
        repeated = "FROM hands WHERE first IN (SELECT first_row FROM judged WHERE is_repeat)"
        note_breach(log, book, REPEATS, words, count_repeated, repeated)
    redrawn = "FROM judged WHERE is_redrawn AND NOT is_repeat"
    if count_redrawn := db.row(f"SELECT count(*) {redrawn}")[0]:
        words = f"{plural(count_redrawn, 'round')} in which the dealer has more than one war card"
        own = f"FROM hands WHERE first IN (SELECT first_row {redrawn})"
        note_breach(log, book, IMPOSSIBLE, words, count_redrawn, own)
    return most


def _key(log: Log) -> str:
    """Rounds may be numbered afresh at each table and in each shoe."""
    return ", ".join(f'"{kind}"' for kind in ("table", "shoe", "round") if kind in log.ids)


def _find_rounds(log: Log, book: Notebook) -> int:
    """Make `judged`, with a row for each round that has several."""
    db, key, (player, dealer, *war) = log.db, _key(log), map(card_number, log.cards)
    named = "FROM log WHERE shape = 0 AND round <> ''"
    book.made.append(REPEATS)
    if unnamed := db.row("SELECT count(*) FROM log WHERE shape = 0 AND round = ''")[0]:
        book.not_made[f"{REPEATS} in {plural(unnamed, 'row')}"] = "the round is blank"
    # Hashes are far smaller than names, and only narrow the search.
    hashes = f"SELECT hash({key}) AS h {named} ORDER BY h"
    db.rows(f"CREATE TABLE alike AS FROM ({hashes}) QUALIFY h = lag(h) OVER ()")
    if not db.rows("FROM alike LIMIT 1"):
        return 1
    # Where either side may be backed, every seat shares both cards.
    shared = [dealer, *[player] * bool(SIDE in log.fields and log.request.game.rules.sides)]
    is_torn = " OR ".join(f"min({card}) <> max({card})" for card in shared)
    is_redrawn = " OR ".join(f"min(nullif({card}, -1)) <> max({card})" for card in war[1:2])
    bets = [field.sql for column, field in log.fields.items() if column.kind in (STAKE, "side")]
    wager = f"hash({', '.join([player, *bets])})"
    place = f"hash(seat, {log.fields[SIDE].sql if SIDE in log.fields else 0})"
    db.rows(
        f"CREATE TABLE rounds AS SELECT {key}, min(rowid) AS first_row, count(*) AS size, "
        # A seat chosen blindly: a log may well list the winners first.
        "arg_min(rowid, hash(rowid)) AS lead_row, "
        f"arg_min(rowid, hash(rowid)) FILTER ({war[0] if war else -1} >= 0) AS war_row, "
        f"{is_torn} AS is_torn, {is_redrawn or 'false'} AS is_redrawn, "
        f"min({player}) <> max({player}) AS differs, "
        f"min({wager}) <> max({wager}) AS is_varied, "
        + (f"list_unique(list({place})) < size " if "seat" in log.ids else "NOT is_varied ")
        + f"AS is_twice {named} AND hash({key}) IN (FROM alike) GROUP BY {key} HAVING size > 1"
    )
    most, are_seats, are_own = db.row(
        "SELECT coalesce(max(size), 1), 2 * count_if(is_varied) > count(*), "
        "2 * count_if(differs) > count(*) FROM rounds WHERE NOT is_torn"
    )
    log.shares_hand = most > 1 and not are_own
    is_blind = bool(are_seats) and "seat" not in log.ids
    if is_blind:
        book.not_made["repeated rows within a round"] = "no column tells the seats apart"
    db.rows(
        f"CREATE VIEW judged AS SELECT *, is_torn OR (is_twice AND {not is_blind}) AS is_repeat, "
        f"NOT is_repeat AND {SIDE not in log.fields} AND (differs OR {bool(are_own)}) AS has_own "
        "FROM rounds"
    )
    return int(max(most, 2))


def check_copies(log: Log, book: Notebook, most_rows: int) -> None:
    """Note each round and each shoe that deals more of a card, or of a rank, than there is."""
    shoe = log.request.game.shoe
    seen = {value for field in log.cards for value in field.values if isinstance(value, Card)}
    held = {card: copies(shoe, card) for card in _KINDS}
    held |= {card: _NO_LIMIT for card, n in held.items() if n and shoe.decks is None}
    has_suits = {card.suit is not None for card in seen}
    levels = [True] * (True in has_suits) + [False] * (False in has_suits or bool(shoe.removed))
    log.db.put("held", {"card": "INT", "most": "BIGINT"}, enumerate(held.values()))
    book.made.append(IN_ROUND)
    if any(held[card] < (most_rows + 1) * len(log.cards) // 2 for card in seen):
        _too_many(log, book, IN_ROUND, "round", "first", "", levels)
    if "shoe" not in log.ids or COUNT in log.fields:
        book.not_made[IN_SHOE] = GROUPED if COUNT in log.fields else "no column names the shoe"
        return
    book.made.append(IN_SHOE)
    scope = '"table", shoe' if "table" in log.ids else "shoe"
    _too_many(log, book, IN_SHOE, "shoe", scope, "AND shoe <> ''", levels)
    if unnamed := log.db.row("SELECT count(*) FROM hands WHERE shoe = ''")[0]:
        book.not_made[f"{IN_SHOE} in {plural(unnamed, 'row')}"] = "the shoe is blank"


def _too_many(
    log: Log, book: Notebook, check: str, noun: str, scope: str, named: str, levels: list[bool]
) -> None:
    def excess(by_suit: bool) -> str:
        dealt = " UNION ALL ".join(
            f"SELECT {scope}, row, {card_number(field, by_suit)} AS card FROM hands "
            f"WHERE ({'war_lead' if column.pair else 'lead'} OR (own AND {not column.side})) "
            f"AND card >= 0 {named}"
            for column, field in log.fields.items()
            if column.kind == CARD
        )
        # A hash with the card in its last bits takes half the memory, and narrows the search.
        keys = f"SELECT (hash({scope}) >> 8 << 7)::BIGINT + card AS k FROM ({dealt})"
        counted = f"(SELECT k, count(*) AS n FROM ({keys}) GROUP BY k) JOIN held ON k % 128 = card"
        log.db.rows(
            f"CREATE OR REPLACE TABLE suspects AS SELECT k >> 7 FROM {counted} WHERE n > most"
        )
        is_suspect = (
            f"hash({scope}) >> 8 IN (FROM suspects)"
            if log.db.rows("FROM suspects LIMIT 1")
            else "false"
        )
        return (
            f"FROM (SELECT {scope}, card, count(*) AS n, max(row) AS row FROM ({dealt}) "
            f"WHERE {is_suspect} GROUP BY ALL) JOIN held USING (card) WHERE n > most"
        )

    for number, by_suit in enumerate(levels or [True]):
        start = "INSERT INTO excess" if number else "CREATE OR REPLACE TABLE excess AS"
        log.db.rows(f"{start} {excess(by_suit)}")
    if count := log.db.row(f"SELECT count(DISTINCT ({scope})) FROM excess")[0]:
        places = tuple(
            f"{place} ({n} of {card_from(card)}, where the shoe holds {most})"
            for place, _, (card, n, most) in log.listing(
                "SELECT DISTINCT * FROM excess", "[card, n, most]"
            )
        )
        words = f"{plural(count, noun)} with more copies of a card than there are"
        book.breaches.append(Breach(check, words, count, places))
