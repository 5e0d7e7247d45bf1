"""`audit_files`: files in, findings out."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sympy import Rational

from warodds.analysis.volatility import read_confidence
from warodds.audit.columns import CARD, IGNORE, Column, read_header
from warodds.audit.currencies import is_same
from warodds.audit.database import Database, database, explained
from warodds.audit.loading import MISSHAPEN, Headed, Log, load
from warodds.audit.logs import audit_log
from warodds.audit.results import Audit, Notebook, Request, Section
from warodds.audit.sources import open_sheets
from warodds.audit.total_rows import Row, read_totals
from warodds.audit.totals import audit_totals
from warodds.engine.game import GameLike, game_of
from warodds.errors import InputError, listed, located, several, unknown, word
from warodds.exact import Number, read_positive_money, read_whole
from warodds.files import Source, read_path
from warodds.game.loading import DEFAULT_RULES

CONFIDENCE = Rational(99, 100)
CENT = Rational(1, 100)
MAX_SEATS = 10_000  # a live game has one hand for all who watch it


def audit_files(
    *files: str | os.PathLike[str],
    game: GameLike = DEFAULT_RULES,
    read: Mapping[str, str] | None = None,
    columns: str | Sequence[str] = (),
    unit: Number | None = None,
    confidence: Number | None = None,
    seats: int | str | None = None,
    running: bool = False,
) -> Audit:
    """Whether hand logs and totals agree with a game. It needs the `audit` extra.

    `read` says what a header or a cell means, and `columns` names those of a file with no header.
    A difference under `unit` is rounding. All tests together pass a fair game with the chance
    `confidence`, 99% by default. `seats` share a dealer's card where a file cannot show that.
    `running` also works out each running RTP, to be drawn.

    What cannot be read goes into the result's `problems`; if nothing can, it is an InputError.
    """
    if not files:
        raise InputError("give a hand log or a file of totals.")
    if not isinstance(read, Mapping | None):
        raise InputError('"read" is a dict of meanings by text, such as {"T": "Tiger"}.')
    readings = {word(text): word(meaning) for text, meaning in (read or {}).items()}
    if readings.get("decimal", "point") not in ("point", "comma"):
        raise InputError(unknown("decimal mark", readings["decimal"], ("point", "comma")))
    names = tuple(part.strip() for each in several(columns) for part in str(each).split(","))
    with located("unit"):
        least = CENT if unit is None else read_positive_money(unit)
    with located("seats"):
        sharing = read_whole(1 if seats is None else seats, 1, MAX_SEATS)
    level = CONFIDENCE if confidence is None else read_confidence(confidence)
    request = Request(game_of(game), readings, names, least, sharing, running)
    problems: list[str] = []
    with database() as db:
        inputs, pools = _open(db, files, request, problems)
        sections = tuple(_sections(db, pools, request, problems))
    if not any(section.rows for section in sections):
        raise InputError(*problems or ["no round was played, so there is nothing to audit."])
    return Audit(request.game, level, least, readings, sections, tuple(problems), tuple(inputs))


@contextmanager
def _collected(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems += error.problems


def _open(
    db: Database, files: Sequence[object], request: Request, problems: list[str]
) -> tuple[list[Source], list[list[Headed]]]:
    """The files' hashes, and their sheets in pools that have the same columns."""
    inputs: list[Source] = []
    pools: dict[tuple[bool, tuple[Column, ...]], list[Headed]] = defaultdict(list)
    for path in map(read_path, files):
        inputs.append(Source(path, ""))  # even a file that cannot be read must not be overwritten
        with _collected(problems):
            inputs[-1], sheets = open_sheets(db, path, request, problems)
            if twin := next((x for x in inputs[:-1] if x.sha256 == inputs[-1].sha256), None):
                raise InputError(f"{path} is the same as {twin.path}, and was not counted again.")
            for sheet in sheets:
                with _collected(problems), located(sheet.place):
                    columns = read_header(sheet.header, request)
                    used = tuple(sorted(column for column in columns if column.kind != IGNORE))
                    # Semicolons go with decimal commas, and one pool has one decimal mark.
                    pools[sheet.separator == ";", used].append((sheet, columns))
    return inputs, list(pools.values())


def _sections(
    db: Database, pools: list[list[Headed]], request: Request, problems: list[str]
) -> Iterator[Section]:
    rows: list[Row] = []
    names, totals, of_totals = [], Notebook(problems), request
    logs = sum(Column(CARD) in pool[0][1] for pool in pools)
    for number, pool in enumerate(pools):
        name = listed(sheet.place for sheet, _ in pool)
        is_log = Column(CARD) in pool[0][1]
        book = Notebook(problems) if is_log else totals
        db.rows(f"CREATE SCHEMA pool{number}; USE pool{number}")
        with _collected(problems), located(name), explained():
            _report_misshapen(log := load(db, pool, request, book), problems)
            if is_log:
                if logs > 1:
                    book.not_made["repeated rounds between logs"] = "they are laid out differently"
                yield audit_log(log, name, book)
            else:
                currencies = (each.game.rules.currency for each in (of_totals, log.request))
                if rows and not is_same(*currencies):
                    raise InputError(
                        "its currency is not that of the other totals: audit it apart."
                    )
                of_totals = log.request
                rows += read_totals(log, book)
                names.append(name)
        db.rows(f"USE main; DROP SCHEMA pool{number} CASCADE")
    if rows:
        yield audit_totals(rows, listed(names), of_totals, totals)


def _report_misshapen(log: Log, problems: list[str]) -> None:
    counted = "SELECT shape, min(rowid), count(*) - 1 FROM log GROUP BY shape ORDER BY shape"
    for shape, first, more in log.db.rows(counted):
        if shape in MISSHAPEN:
            others = f" and {more:,} more" * bool(more)
            problems.append(f"{log.place(first)}{others}: {MISSHAPEN[shape]}.")
