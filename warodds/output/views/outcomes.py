"""A bet's outcome table, which `odds`, the report and the workbook all read."""

from warodds.engine.bets import Bet
from warodds.output.document import Table
from warodds.output.numbers import Numbers, count_cell, exact_cell


def outcome_table(bet: Bet, numbers: Numbers, workings: bool = False) -> Table:
    """A row for each of `bet.possible`, and a total. `workings` adds what a workbook needs."""
    is_charged = any(outcome.net != outcome.pays for outcome in bet.possible)
    write_pays = numbers.payout if len(bet.stakes) == 1 else numbers.net
    rows = [
        {
            "outcome": outcome.name,
            "pays": write_pays(outcome.pays),
            "net": numbers.net(outcome.net),
            "wagered": numbers.net(outcome.wagered, sign=False),
            "combinations": count_cell(outcome.combinations, bet.total),
            "probability": numbers.probability(outcome.probability),
            "1 in": numbers.one_in(outcome.probability),
            "return": numbers.decimal(outcome.net * outcome.probability),
            "exact probability": exact_cell(outcome.probability),
        }
        for outcome in bet.possible
    ]
    total = {
        "outcome": "total",
        "combinations": count_cell(bet.total, bet.total),
        "probability": numbers.probability(bet.chance(lambda _: True)),
        "return": numbers.decimal(bet.net.mean),
    }
    optional = {"net": workings or is_charged, "wagered": workings, "exact probability": workings}
    headers = [header for header in rows[0] if optional.get(header, True)]
    cells = [[row.get(header, "") for header in headers] for row in (*rows, total)]
    return Table(headers, cells, "l".ljust(len(headers), "r"), name=bet.name, has_total=True)
