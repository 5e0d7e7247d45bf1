"""Whether a round or a shoe deals more of a card, or of a rank, than there is."""

from warodds.audit.coded import CARDS, Log
from warodds.audit.columns import CARD, COUNT
from warodds.audit.results import Breach
from warodds.audit.seating import GROUPED, UNIQUE
from warodds.engine.hands import copies
from warodds.errors import plural
from warodds.game.cards import Card

IN_ROUND, IN_SHOE = "copies in a round", "copies in a shoe"
_NO_LIMIT = 2**62


def check_copies(log: Log, most_rows: int, may_hide_seats: bool) -> None:
    """Note each excess. Rows that may be seats of one round would count its cards many times."""
    shoe, book = log.request.game.shoe, log.book
    held = {card: copies(shoe, card) for card in CARDS}
    held |= {card: _NO_LIMIT for card, n in held.items() if n and shoe.decks is None}
    log.db.put("held", {"card": "INT", "most": "BIGINT"}, enumerate(held.values()))
    book.made.append(IN_ROUND)
    scarcest = min((held[card] for card in _seen(log)), default=_NO_LIMIT)
    if scarcest < (most_rows + 1) * len(log.cards) // 2 and _find_excess(log, "first", "true"):
        _note_excess(log, IN_ROUND, "round")
    if "shoe" not in log.ids or COUNT in log.fields:
        book.not_made[IN_SHOE] = GROUPED if COUNT in log.fields else "no column names the shoe"
    elif may_hide_seats and log.request.seats:
        book.not_made[IN_SHOE] = "no column shows which seats share a round"
    else:
        _check_shoes(log, may_hide_seats)


def _check_shoes(log: Log, may_hide_seats: bool) -> None:
    log.book.made.append(IN_SHOE)
    if unnamed := log.db.value("SELECT count(*) FROM hands WHERE shoe = ''"):
        log.book.not_made[f"{IN_SHOE} in {plural(unnamed, 'row')}"] = "the shoe is blank"
    scope = '"table", shoe' if "table" in log.ids else "shoe"
    if not _find_excess(log, scope, "shoe <> ''"):
        return
    may_restart = "round numbers" not in log.request.readings
    for kind in ("day", "session") if may_restart else ():
        varies = f"SELECT 1 FROM hands GROUP BY first HAVING min({kind}) <> max({kind}) LIMIT 1"
        if kind in log.ids and (kind == "day" or not log.db.rows(varies)):
            scope += f", {kind}"
            if not _find_excess(log, scope, "shoe <> ''"):
                return
    leave = f'To leave the shoes unchecked, give --read "{log.ids["shoe"]}=ignore".'
    if may_hide_seats:
        log.ask(
            "a shoe has too many copies of a card, unless some rows are seats of one round. Say "
            f"how many seats a round can have, as in --seats 1. {leave}"
        )
    elif log.request.game.rules.approved_decks[1:]:
        log.ask("a shoe has too many copies of a card. Give the shoe that was used with --decks.")
    elif may_restart and _may_be_two_shoes(log, scope):
        log.ask(
            "a shoe has too many copies of a card, unless its name is used again after a shuffle. "
            f"If no name is, give {UNIQUE}. {leave}"
        )
    else:
        _note_excess(log, IN_SHOE, "shoe")


def _may_be_two_shoes(log: Log, scope: str) -> bool:
    """Whether a shoe with an excess comes back after another, or deals more than a whole shoe."""
    window = 'PARTITION BY "table" ORDER BY row' if "table" in log.ids else "ORDER BY row"
    rows = f"SELECT *, hash({scope}) AS s, s IS DISTINCT FROM lag(s) OVER ({window}) AS starts"
    cards = f"count(DISTINCT first) + count(DISTINCT (first, hand, {log.cards[0].sql}))"
    return bool(
        log.db.rows(
            f"SELECT 1 FROM ({rows} FROM hands) WHERE s IN (SELECT scope FROM excess) GROUP BY s "
            f"HAVING count_if(starts) > 1 OR {cards} > {log.request.game.shoe.size} LIMIT 1"
        )
    )


def _seen(log: Log) -> set[Card]:
    return {value for field in log.cards for value in field.values if isinstance(value, Card)}


def _find_excess(log: Log, scope: str, is_named: str) -> bool:
    """Make `excess`, with a row for each card of which a scope has too many."""
    db, by_suits = log.db, {card.suit is not None for card in _seen(log)}
    if log.request.game.shoe.removed:
        by_suits.add(False)
    db.rows("CREATE OR REPLACE TABLE excess (scope UBIGINT, card INT, n INT, row INT8, most INT8)")
    for by_suit in sorted(by_suits):
        dealt = " UNION ALL ".join(
            f"SELECT hash({scope}) AS scope, row, {field.card(by_suit)} AS card, "
            f"(first, {column.pair}, {column.side}, {0 if column.side else 'hand'}) AS copy "
            f"FROM hands WHERE {field.sql} > 0 AND card >= 0 AND NOT void AND {is_named} "
            f"AND {('lead', 'war_lead')[column.pair > 0] if column.side else 'true'}"
            for column, field in log.fields.items()
            if column.kind == CARD
        )
        if db.value(f"CREATE OR REPLACE TABLE suspects AS {_suspects(dealt)}"):
            db.rows(
                "INSERT INTO excess BY NAME FROM (SELECT scope, card, count(DISTINCT copy) AS n, "
                f"max(row) AS row FROM ({dealt}) WHERE scope >> 8 IN (FROM suspects) GROUP BY ALL) "
                "JOIN held USING (card) WHERE n > most"
            )
    return bool(db.rows("FROM excess LIMIT 1"))


def _suspects(dealt: str) -> str:
    """SQL for the scopes that may have an excess, as hashes without their last 8 bits.

    A group for each card of each shoe would not fit in memory. So 13 cards share a group, and
    each is counted in its own byte of one sum. A group that could overflow a byte is a suspect.
    """
    shift = "card % 13 * 8"
    groups = (
        f"SELECT (scope >> 8 << 3)::BIGINT + card // 13 AS k, count(*) AS n, "
        f"sum(1::HUGEINT << ({shift})) AS tally FROM ({dealt}) GROUP BY k"
    )
    return (
        f"SELECT DISTINCT k >> 3 FROM ({groups} HAVING n > (SELECT min(most) FROM held)) "
        f"JOIN held ON k % 8 = card // 13 WHERE n > 255 OR (tally >> ({shift})) & 255 > most"
    )


def _note_excess(log: Log, check: str, noun: str) -> None:
    count = log.db.value("SELECT count(DISTINCT scope) FROM excess")
    places = tuple(
        f"{place} ({n} of {CARDS[card]}, where the shoe holds {most})"
        for place, _, (card, n, most) in log.listing(
            "SELECT DISTINCT * FROM excess", "[card, n, most]"
        )
    )
    words = f"{plural(count, noun)} with more copies of a card than there are"
    log.book.breaches.append(Breach(check, words, count, places))
