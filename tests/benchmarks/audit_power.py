"""How often `audit` accuses a fair game, and how much play it needs to catch each fault.

Run it with `python -m tests.benchmarks.audit_power`. It is seeded, and takes about six
minutes. `--fair` or `--power` runs one half.
"""

import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from tests.audit import casino as shapes
from tests.audit.casino import MIXED, WAR_TIE, Casino
from warodds import audit_files, load_rules

USUAL = {"stakes": MIXED, "surrenders": 0.2, "tie_bets": 0.3}
TABLE = Casino(**USUAL, seats=7, cut=78)
FAIR = {
    "One seat, equal stakes": (Casino(), 2_000, None),
    "Mixed stakes, surrenders and tie bets": (Casino(**USUAL), 200, None),
    "The same, from one deck": (Casino(**USUAL, decks=1, cut=13), 10_000, None),
    "Five seats on one hand": (Casino(**USUAL, seats=5, cut=78, shared=True), 1_000, None),
    "Seven seats": (TABLE, 2_000, None),
    "Seven seats, a row for each bet": (TABLE, 5_000, shapes.by_bet),
    "Seven seats, with voids": (TABLE, 1_000, shapes.with_voids),
    "Seven seats, sorted by result": (TABLE, 1_000, shapes.sorted_by_result),
    "Seven seats, each with its own round number": (TABLE, 500, shapes.id_for_each_seat),
}
FAULTS = {
    "The dealer draws again in a fifth of the wars that it is losing": (
        Casino(redraws=0.2, cut=78),
        (20_000, 50_000, 100_000),
    ),
    "It draws again in a tenth of the rounds that it is losing to the top stake": (
        Casino(robs=0.1, stakes=MIXED, cut=78),
        (20_000, 50_000, 150_000),
    ),
    "Four aces are missing from six decks": (
        Casino(missing_aces=4, cut=78),
        (2_000, 5_000, 15_000),
    ),
    "One dealer's card in fifty is that of the round before": (
        Casino(sticks=0.02),
        (1_000, 3_000, 10_000),
    ),
}


def audits(casino, rounds, seeds, shape=None, **options):
    rules = load_rules(decks=casino.decks, settings=WAR_TIE)
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            path = casino.write(Path(folder) / "log.csv", rounds, seed, shape)
            yield audit_files(path, game=rules, **options)


def audits_of_totals(rounds, seeds):
    """Six months of seven seats with mixed stakes, of which the totals show neither."""
    casino = Casino(stakes=MIXED, seats=7, cut=78)
    rules = load_rules(settings={"limits": {"minimum": 1, "maximum": 500}})
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            lines = ["rounds,turnover,win"]
            for month in range(6):
                hands = list(casino.rows(rounds // 6, 6 * seed + month))
                turnover = sum(row[3] * (2 if row[7] else 1) for row in hands)
                win = turnover + sum(int(row[-1][:-3]) for row in hands)
                lines.append(f"{len(hands)},{turnover},{win}")
            (path := Path(folder) / "totals.csv").write_text("\n".join(lines))
            yield audit_files(path, game=rules)


def alarms(results):
    """How many audits have a finding, and how many are INCOMPLETE."""
    ends = [(bool(result.findings), bool(result.problems)) for result in results]
    return [sum(each) for each in zip(*ends, strict=True)]


def false_alarms(logs):
    for number, (name, (casino, rounds, shape)) in enumerate(FAIR.items()):
        seeds = range(number * logs, (number + 1) * logs)
        yield name, f"{rounds:,}", logs, *alarms(audits(casino, rounds, seeds, shape))
    name = "Totals of seven seats with mixed stakes"
    yield name, "1,200", logs, *alarms(audits_of_totals(1_200, range(logs)))


def power(logs):
    for name, (casino, sizes) in FAULTS.items():
        caught = (alarms(audits(casino, rounds, range(logs), seats=1))[0] for rounds in sizes)
        yield name, *(f"{n} at {rounds:,}" for n, rounds in zip(caught, sizes, strict=True))


if __name__ == "__main__":
    if "--power" not in sys.argv:
        headers = ["fair game", "rounds", "files", "with a finding", "INCOMPLETE"]
        print(tabulate(false_alarms(60), headers, "pipe", disable_numparse=True), flush=True)
    if "--fair" not in sys.argv:
        print(tabulate(power(10), ["fault", "caught, of 10 logs", "", ""], "pipe"))
