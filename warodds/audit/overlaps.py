"""Whether files that cannot be checked as one log hold some of the same rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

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


class _Ranks(NamedTuple):
    """A sheet's first cards, with a letter for each row, and where its rows start in a table."""

    place: str
    letters: str
    table: str
    start: int


@dataclass(frozen=True)
class Trace:
    """What is kept of a log: a table of its rounds, and each sheet's ranks."""

    name: str
    table: str
    ids: set[str]
    sheets: list[_Ranks]


def trace_of(log: Log, table: str) -> Trace:
    """Keep the log's ids and first cards in a table with this name."""
    ids = log.ids.keys() & {"round", "table", "shoe"}
    if "day" in log.ids:  # two ways of writing one day must not hide an overlap
        days = [day for (day,) in log.db.rows("SELECT DISTINCT day FROM hands")]
        ids |= {"day"} if iso_dates(days) == dict(zip(days, days, strict=True)) else set()
    player, dealer = (field.card(by_suit=False) for field in log.cards[:2])
    kept = "".join(f'"{kind}", ' for kind in ids) + ("" if "round" in ids else "'' AS round, ")
    rows = f"FROM log WHERE shape = 0 AND {COUNT not in log.fields}"
    log.db.rows(f"CREATE TABLE {table} AS SELECT {kept}{dealer} AS dealer {rows}")
    letters = f"string_agg(chr(256 + 66 * {player} + {dealer}), '' ORDER BY rowid)"
    sheets, before = [], 0
    for sheet, (start, end) in zip(log.sheets, pairwise(log.starts), strict=True):
        if own := log.db.value(f"SELECT {letters} {rows} AND rowid >= {start} AND rowid < {end}"):
            sheets.append(_Ranks(sheet.place, own, table, before))
            before += len(own)
    return Trace(log.name, table, ids, sheets)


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
    return [*problems, *_with_same_cards(db, [x for trace in traces for x in trace.sheets])]


def _with_same_cards(db: Database, sheets: list[_Ranks]) -> Iterator[str]:
    """Sheets that start with a run of another's cards, which no round number gives away."""

    def round_at(sheet: _Ranks, index: int) -> str:
        return str(db.value(f"SELECT round FROM {sheet.table} WHERE rowid = {sheet.start + index}"))

    for sheet in sheets:
        run = _opening(sheet.letters)
        for other in (each for each in sheets if run and each is not sheet):
            if (at := other.letters.find(run)) < 0:
                continue
            if not (name := round_at(sheet, 0)) or name != round_at(other, at):
                yield f"{sheet.place} starts with rounds that are in {other.place}. {_ADVICE}"


def _opening(sequence: str) -> str:
    """The shortest start with enough different deals; seats on one hand repeat theirs."""
    ends = range(_RUN, min(len(sequence), 100 * _RUN) + 1)
    return next((sequence[:end] for end in ends if len(set(sequence[:end])) >= _RUN), "")
