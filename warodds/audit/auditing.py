"""`audit_files`: files in, findings out."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sympy import Rational

from warodds.analysis.volatility import read_confidence
from warodds.audit.cells import SCALES
from warodds.audit.coded import Log
from warodds.audit.columns import CARD, UNKNOWN, Column, header_scorer, read_header
from warodds.audit.currencies import Currencies, in_headers
from warodds.audit.database import Database, database, explained
from warodds.audit.loading import Headed, load
from warodds.audit.logs import audit_log
from warodds.audit.overlaps import find_overlaps, trace_of
from warodds.audit.query import filled_cells, run_query
from warodds.audit.results import Audit, Notebook, Request, Section
from warodds.audit.returns import MAX_SEATS
from warodds.audit.sources import Opener, Sheet
from warodds.audit.total_rows import read_totals
from warodds.audit.totals import audit_totals
from warodds.engine.game import GameLike, game_of
from warodds.errors import InputError, listed, located, several, unknown, word
from warodds.exact import Number, percent, read_positive_money, read_whole
from warodds.files import read_path
from warodds.game.loading import DEFAULT_RULES
from warodds.meanings import IGNORE, MeaningsLike, read_meanings

CONFIDENCE = Rational(99, 100)
WIDEST_SHORTFALL = Rational(1, 10)  # totals that could not catch this much cannot pass
SETTINGS = {
    "decimal": ("point", "comma"),
    "amount scale": (*SCALES, "as written"),
    "losing bets": ("deducted", "apart"),
    "void refunds": ("logged", "elsewhere"),
    "title rows": (IGNORE,),
    "round numbers": ("unique",),
    "row order": ("dealt", "none"),
    "stake sizes": ("equal", "mixed"),
    "repeated rows": ("add", "drop"),
}


def audit_files(
    *files: str | os.PathLike[str],
    game: GameLike = DEFAULT_RULES,
    read: MeaningsLike = None,
    columns: str | Sequence[str] = (),
    query: str | os.PathLike[str] | None = None,
    by: str | None = None,
    unit: Number | None = None,
    confidence: Number | None = None,
    seats: int | str | None = None,
    fields: Mapping[str, str] | None = None,
    running: bool = False,
) -> Audit:
    """Whether hand logs and totals agree with a game. It needs the `audit` extra.

    The arguments are the options of `warodds audit`. `read` is a dict of meanings, or a list of
    TEXT=MEANING texts and TOML files. `running` also works out each running RTP, to be drawn.

    Whatever is open goes into the result's `problems`. If no row can be read, it is an InputError.
    """
    if not (paths := list(map(read_path, files))):
        raise InputError("give a hand log or a file of totals.")
    meanings, meaning_files = read_meanings(read)
    readings = {word(text): word(meaning) for text, meaning in meanings.items()}
    for key, choices in SETTINGS.items():
        if readings.get(key, choices[0]) not in choices:
            raise InputError(f'--read "{key}": {unknown("choice", readings[key], choices, True)}')
    title = fields or {}
    if not isinstance(title, Mapping) or {type(x) for pair in title.items() for x in pair} - {str}:
        raise InputError('fields are a dict of texts, such as {"Laboratory": "Acme Labs"}.')
    names = tuple(part.strip() for each in several(columns) for part in str(each).split(","))
    with located("unit"):
        least = None if unit is None else read_positive_money(unit)
    with located("seats"):
        sharing = None if seats is None else read_whole(seats, 1, MAX_SEATS)
    level = CONFIDENCE if confidence is None else read_confidence(confidence)
    label = None if by is None else word(by)
    request = Request(game_of(game), readings, names, least, level, sharing, label, running)
    problems: list[str] = []
    with database() as db:
        opener = Opener(db, request, filled_cells if query else header_scorer(request), problems)
        before, asked = list(map(_state, paths)), None
        if query is None:
            sheets = [sheet for path in paths for sheet in opener.sheets(path)]
        else:
            sheet, asked = run_query(opener, paths, read_path(query))
            sheets = [sheet]
        sections = tuple(_sections(db, _pools(sheets, request, problems), request, problems))
    changed = (path for path, state in zip(paths, before, strict=True) if _state(path) != state)
    problems += (f"{path} changed while it was read: audit a copy of it." for path in changed)
    if not any(section.hands for section in sections):
        raise InputError(*problems or ["no round was played, so there is nothing to audit."])
    inputs, least = (*opener.inputs, *meaning_files), least or min(x.unit for x in sections)
    audit = Audit(
        request.game, level, least, readings, sections, (), inputs, asked, by, dict(title)
    )
    return replace(audit, unsettled=(*problems, *_too_little_play(audit)))


def _state(path: Path) -> object:
    with suppress(OSError):
        return path.is_file() and (path.stat().st_size, path.stat().st_mtime_ns)
    return None


def _too_little_play(audit: Audit) -> Iterator[str]:
    """Totals have no exact check of the money, so a PASS needs a band that can catch something."""
    for section in audit.sections:
        shortfall = min(map(audit.shortfall, section.returns), default=0)
        if section.kind == "totals" and shortfall > WIDEST_SHORTFALL and not audit.findings:
            yield (
                f"{section.name}: an RTP that is {percent(shortfall, 0)} too low would pass. "
                "Give more play, totals for each stake, or a hand log."
            )


@contextmanager
def _collected(problems: list[str], place: str) -> Iterator[None]:
    try:
        with located(place), explained():
            yield
    except InputError as error:
        problems += error.problems


def _pools(sheets: list[Sheet], request: Request, problems: list[str]) -> list[list[Headed]]:
    """The sheets in pools that have the same columns."""
    pools: dict[object, list[Headed]] = defaultdict(list)
    for sheet in sheets:
        sheet.header = [
            x or f"column {n}" for n, x in enumerate([*sheet.header, *sheet.partition], 1)
        ]
        with _collected(problems, sheet.place):
            columns = read_header(sheet.header, request)
            used = tuple(
                sorted(column for column in columns if column.kind not in (IGNORE, UNKNOWN))
            )
            # Semicolons go with decimal commas, and one pool has one decimal mark and currency.
            pools[
                sheet.separator == ";", used, in_headers(zip(columns, sheet.header, strict=True))
            ].append((sheet, columns))
    return list(pools.values())


def _sections(
    db: Database, pools: list[list[Headed]], request: Request, problems: list[str]
) -> Iterator[Section]:
    logs = [pool for pool in pools if Column(CARD) in pool[0][1]]
    traces, totals, book = [], dict[str, Log](), Notebook(problems)
    for number, pool in enumerate(pools):
        db.rows(f"CREATE SCHEMA pool{number}; USE pool{number}")
        with _collected(problems, pool[0][0].place):
            log = load(db, pool, request, Notebook(problems) if pool in logs else book)
            if pool not in logs:
                totals[f"pool{number}.log"] = log
                continue
            yield from audit_log(log)
            if logs[1:] or pool[1:]:
                traces.append(trace_of(log, f"main.trace{number}"))
        db.rows(f"USE main; DROP SCHEMA pool{number} CASCADE")
    with explained():
        problems += find_overlaps(db, traces)
    rows, currencies = [], Currencies(totals.values(), request.game.rules)
    for table, log in totals.items():
        with _collected(problems, log.name):
            rows += read_totals(log, table, currencies)
    name = listed(log.name for log in totals.values())
    yield from audit_totals(rows, name, request, currencies, book)
