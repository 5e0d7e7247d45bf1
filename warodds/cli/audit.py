"""`warodds audit`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import warodds
from warodds.cli.options import GameWithSideBets, argument, option, pairs
from warodds.cli.printing import OutputWithPlot, Reply


@dataclass
class Method:
    """How files are read and judged."""

    read: Annotated[
        list[str] | None,
        option(
            "--read", "TEXT=MEANING", 'What a column or a word means: "Payout=paid". Repeatable.'
        ),
    ] = None
    columns: Annotated[
        str | None, option("--columns", "A,B,...", "The columns of a file with no header.")
    ] = None
    unit: Annotated[
        str | None, option("--unit", "AMOUNT", "A smaller difference is rounding. Default: 0.01.")
    ] = None
    confidence: Annotated[
        str | None,
        option("--confidence", "RATE", "That a fair game passes all the tests. Default: 99%."),
    ] = None
    seats: Annotated[
        str | None,
        option("--seats", "N", "Seats that share the dealer's card, if no column names the round."),
    ] = None


def audit(
    *,
    files: Annotated[
        list[Path], argument("FILE...", "CSV, TSV, xlsx, JSON Lines or Parquet, gzipped or not.")
    ],
    method: Method,
    options: GameWithSideBets,
    out: OutputWithPlot,
) -> Reply:
    """Whether a hand log or an operator's totals agree with the rules.

    A log has the columns "player card" and "dealer card", and may have "round", "stake", "net" and
    more. Totals have "rounds", "turnover" and "win". Exits with 1 on any finding, and with 2 if
    anything could not be read.

    Example: warodds audit totals.csv --rules tie-bonus
    """
    result = warodds.audit_files(
        *files,
        game=options.analyse(),
        read=pairs(method.read, '"Payout=paid"'),
        columns=method.columns or (),
        unit=method.unit,
        confidence=method.confidence,
        seats=method.seats,
        running=bool(out.plot),
    )
    return out.reply(result).with_verdict(result.passed, result.problems)
