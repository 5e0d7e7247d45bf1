"""`audit` beside a bare `csv.reader`. Run it with `python -m tests.benchmarks.audit`."""

import csv
import tempfile
import time
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from tests.audit.casino import DECK, MIXED
from tests.benchmarks.run import alone, ms

ROUNDS_IN_A_SHOE = 60
_LOG = """
SELECT 'R' || n AS round, 'S' || n // {in_a_shoe} AS shoe, stake, side AS "tie stake",
    names[p + 1] AS "player card", names[d + 1] AS "dealer card",
    if(war, 'war', if(tie, 'surrender', NULL)) AS choice,
    if(war, names[pw + 1], NULL) AS "player war card",
    if(war, names[dw + 1], NULL) AS "dealer war card",
    (stake * CASE WHEN war THEN if(pw // 4 < dw // 4, -2, 1) WHEN tie THEN -0.5
        ELSE if(p > d, 1, -1) END + side * if(tie, 10, -1))::DECIMAL(9, 2) AS net
FROM (SELECT *, {names} AS names, p // 4 = d // 4 AS tie, tie AND fights AS war FROM dealt)
"""


def write_log(path, rounds):
    """A fair game from six-deck shoes, with mixed stakes, surrenders and tie bets."""
    import duckdb
    import numpy as np

    chance, shoe = np.random.default_rng(0), np.arange(312, dtype="int16") % 52
    shoes = chance.permuted(np.tile(shoe, (rounds // ROUNDS_IN_A_SHOE + 1, 1)), axis=1)
    cards = shoes[:, : 4 * ROUNDS_IN_A_SHOE].reshape(-1, 4)[:rounds].T.copy()
    dealt = dict(zip(("p", "d", "pw", "dw"), cards, strict=True))
    dealt |= {"n": np.arange(rounds), "stake": chance.choice(MIXED, rounds)}
    dealt |= {"side": chance.choice((0, 0, 0, 1, 5), rounds), "fights": chance.random(rounds) < 0.9}
    log = _LOG.format(in_a_shoe=ROUNDS_IN_A_SHOE, names=[name for _, name in DECK])
    duckdb.execute(f"SET enable_progress_bar = false; COPY ({log}) TO '{path}'")


def count_alike(path):
    with path.open(newline="") as file:
        return Counter(tuple(row[2:]) for row in csv.reader(file)).total() - 1, time.process_time()


def audit_and_print(path):
    from warodds.cli.app import run

    return run(["audit", str(path)]).output, time.process_time()


def rows(sizes=(10**6, 10**7)):
    with tempfile.TemporaryDirectory() as folder:
        for rounds in sizes:
            alone(write_log, path := Path(folder) / "log.csv", rounds)
            ours, megabytes, (output, own_cpu) = alone(audit_and_print, path)
            bare, _, (counted, bare_cpu) = alone(count_alike, path)
            assert f"PASS: no finding in {counted:,} rows" in output
            yield (
                f"`audit`, a log of {rounds:,} rounds",
                ms(ours),
                f"{megabytes} MB; `csv.reader` counting alike rows {ms(bare)}: "
                f"{ours / bare:.2f} times, or {own_cpu / bare_cpu:.2f} in CPU time",
            )


if __name__ == "__main__":
    print(tabulate(rows(), ["work", "time", "beside"], "pipe", disable_numparse=True))
