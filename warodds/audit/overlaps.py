"""Whether files that cannot be checked as one log hold some of the same rounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from sympy import Rational

from warodds.audit import tails
from warodds.audit.coded import Log
from warodds.audit.columns import COUNT
from warodds.audit.database import Database
from warodds.audit.labels import iso_dates
from warodds.errors import plural
from warodds.game.cards import RANKS

_RUN = 12  # rows with the same cards in the same order, which do not come by chance
_BY_CHANCE = Rational(1, 10_000)
_ADVICE = "Give each round once, or choose the rows with --query."


@dataclass(frozen=True)
class Trace:
    """What is kept of a log: a table of its rounds, and each sheet's ranks as a text."""

    name: str
    table: str
    ids: set[str]
    sequences: dict[str, str]


def trace_of(log: Log, table: str) -> Trace:
    """Keep the log's ids and first cards in a table with this name."""
    ids = log.ids.keys() & {"round", "table", "shoe"}
    if "day" in log.ids:  # two ways of writing one day must not hide an overlap
        days = [day for (day,) in log.db.rows("SELECT DISTINCT day FROM hands")]
        ids |= {"day"} if iso_dates(days) == dict(zip(days, days, strict=True)) else set()
    player, dealer = (field.card(by_suit=False) for field in log.cards[:2])
    kept = "".join(f'"{kind}", ' for kind in ids)
    rows = f"FROM log WHERE shape = 0 AND {COUNT not in log.fields}"
    log.db.rows(f"CREATE TABLE {table} AS SELECT {kept}{dealer} AS dealer {rows}")
    letters = f"string_agg(chr(256 + 66 * {player} + {dealer}), '' ORDER BY rowid)"
    sequences = {
        sheet.place: log.db.value(f"SELECT {letters} {rows} AND rowid >= {start} AND rowid < {end}")
        for sheet, start, end in zip(log.sheets, log.starts, log.starts[1:], strict=False)
    }
    return Trace(log.name, table, ids, {place: x for place, x in sequences.items() if x})


def find_overlaps(db: Database, traces: Sequence[Trace]) -> list[str]:
    """A problem for each two files that share rounds, by their ids or else by their cards."""
    problems = []
    for one, other in combinations(traces, 2):
        if "round" in (shared := one.ids & other.ids):
            key = ", ".join(f'"{kind}"' for kind in shared)
            rounds = [
                f"(SELECT DISTINCT {key}, dealer FROM {x.table} WHERE round <> '')"
                for x in (one, other)
            ]
            pairs, alike = db.rows(
                f"SELECT count(*), count_if(a.dealer = b.dealer) FROM {rounds[0]} a "
                f"JOIN {rounds[1]} b USING ({key})"
            )[0]
            # Where both files number their own rounds from 1, some cards agree by chance.
            chance = Rational(1, len(RANKS))
            is_rare = alike and tails.binomial_tail(alike, pairs, chance)[0] < tails.real(
                _BY_CHANCE
            )
            if alike and (alike == pairs or (is_rare and alike > pairs * chance)):
                both = f"{one.name} and {other.name} both have {plural(alike, 'round')}"
                problems.append(f"{both} with the same number and cards. {_ADVICE}")
    sheets = [(place, x, "round" in t.ids) for t in traces for place, x in t.sequences.items()]
    for (place, own, is_named), (other_place, others, is_also_named) in permutations(sheets, 2):
        if not (is_named and is_also_named) and (run := _opening(own)) and run in others:
            problems.append(f"{place} starts with rounds that are in {other_place}. {_ADVICE}")
    return problems


def _opening(sequence: str) -> str:
    """The shortest start with enough different deals; seats on one hand repeat theirs."""
    ends = range(_RUN, min(len(sequence), 100 * _RUN) + 1)
    return next((sequence[:end] for end in ends if len(set(sequence[:end])) >= _RUN), "")
