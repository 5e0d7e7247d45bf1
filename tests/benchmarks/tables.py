"""Whole tables with side bets and unequal stakes: `python -m tests.benchmarks.tables`."""

from tabulate import tabulate

from tests.benchmarks.run import EXAMPLES, ms, timed
from warodds import analyse, seats

STAKES = ["5", "12.50", "31", "77.25", "190", "463.10", "1000"]


def whole_table(rules, side_stakes, stakes=()):
    """All that the command prints, the search for the worst case included."""
    game = analyse(rules, stake=25, side_stakes=side_stakes)
    return seats(game, 7, stakes=stakes).as_text()


WORK = {
    "Seven seats with tie bets": ("standard", {"tie": 5}),
    "Seven seats with four side bets of `more-side-bets.toml`": (
        EXAMPLES / "more-side-bets.toml",
        {"margin": 5, "flush": 5, "victory": 5, "progressive": 1},
    ),
    "Seven seats with every side bet of `dragon-tiger`": (
        "dragon-tiger",
        dict.fromkeys(analyse("dragon-tiger").wagers[1:], 5),
    ),
    "Seven different stakes": ("standard", {}, STAKES),
    "Seven different stakes with tie bets": ("standard", {"tie": 5}, STAKES),
    "The same, with a tie bonus": ("tie-bonus", {"tie": 5}, STAKES),
}


def rows():
    for label, table in WORK.items():
        yield label, ms(timed(lambda table=table: whole_table(*table), 3)[0]), ""


if __name__ == "__main__":
    print(tabulate(list(rows()), ["work", "time", "beside"], "pipe", disable_numparse=True))
