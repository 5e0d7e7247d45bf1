"""`warodds audit`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import warodds
from warodds.cli.options import GameOptions, argument, option, pairs
from warodds.cli.printing import OutputWithPlot, Reply


@dataclass
class Method:
    """How files are read and judged."""

    read: Annotated[
        list[str] | None,
        option(
            "--read",
            "TEXT=MEANING",
            'What a column or a word means: "Payout=paid". Or a TOML file of these. Repeatable.',
        ),
    ] = None
    columns: Annotated[
        str | None, option("--columns", "A,B,...", "The columns of a file with no header.")
    ] = None
    query: Annotated[
        Path | None, option("--query", "FILE.sql", "A SELECT that reshapes, joins or filters them.")
    ] = None
    by: Annotated[
        str | None, option("--by", "COLUMN", "Results for each dealer, table, date or other label.")
    ] = None
    unit: Annotated[
        str | None,
        option(
            "--unit", "AMOUNT", "Payouts are rounded to this. Default: the log's smallest unit."
        ),
    ] = None
    confidence: Annotated[
        str | None,
        option("--confidence", "RATE", "The chance that a fair game passes. Default: 99%."),
    ] = None
    seats: Annotated[
        str | None, option("--seats", "N", "The most seats that share the dealer's card.")
    ] = None
    field: Annotated[
        list[str] | None,
        option("--field", "NAME=TEXT", 'A line of the title block: "Date=1 May 2027". Repeatable.'),
    ] = None


def audit(
    *,
    files: Annotated[
        list[Path], argument("FILE...", "CSV, TSV, xlsx, JSON or Parquet, or a folder of them.")
    ],
    method: Method,
    options: GameOptions,
    out: OutputWithPlot,
) -> Reply:
    """Whether a hand log or an operator's totals agree with the rules.

    A log has the columns "player card" and "dealer card", and may have "round", "stake", "net" and
    more. Totals have "rounds", "turnover" and "win". The result is PASS (exit code 0), FAIL (1), or
    INCOMPLETE (2) if the files leave something open.

    Example: warodds audit totals.csv --rules tie-bonus
    """
    result = warodds.audit_files(
        *files,
        game=options.analyse(),
        read=method.read,
        columns=method.columns or (),
        query=method.query,
        by=method.by,
        unit=method.unit,
        confidence=method.confidence,
        seats=method.seats,
        fields=pairs(method.field, '"Laboratory=Acme Labs"'),
        running=bool(out.plot),
    )
    reply = out.reply(result).with_verdict(result.passed, result.problems)
    is_listed = out.form == "text" and not (out.only or out.output)
    return reply._replace(problems=()) if is_listed else reply
