"""`warodds seats`: a whole table against one dealer."""

from sympy import Rational

from warodds.analysis.table.seats import Seats
from warodds.engine.distribution import Distribution
from warodds.errors import plural
from warodds.exact import signed
from warodds.game.rules import MAIN
from warodds.game.wording import dealer_charges
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import game_document


def view(table: Seats, numbers: Numbers) -> Document:
    """The table's figures, then its distributions."""
    game, total = table.game, table.total

    def amount(value: Rational) -> str:
        return numbers.money(value * game.stake, sign=True) if game.stake else signed(value)

    def worst_case(result: Distribution, whose: str) -> list[list[str]]:
        worst, chance = next(iter(result.probabilities().items()))
        return [
            [f"{whose} worst case", amount(worst), ""],
            ["chance of that", numbers.probability(chance), exact_cell(chance)],
        ]

    def figures(values: dict[str, Rational]) -> list[list[str]]:
        return [
            [label, numbers.decimal(value), exact_cell(value)] for label, value in values.items()
        ]

    def spread(result: Distribution, whose: str) -> list[list[str]]:
        values = {f"{whose} mean": result.mean, "standard deviation": result.standard_deviation}
        if not game.stake:
            return figures(values)
        amounts = ((label, value * game.stake) for label, value in values.items())
        return [[label, numbers.money(value), exact_cell(value)] for label, value in amounts]

    headers = ["figure", "value", "exact"]
    rows = spread(total, "players'") + figures(
        {
            "variance": total.variance,
            "variance if independent": table.independent_variance,
            "correlation of two seats": table.correlation,
        }
    )
    blocks: list[Block] = [
        Table(headers, rows + worst_case(table.bank, "bank's"), "lrl", name="figures"),
        Paragraph(
            f"Per round, for {plural(table.seats, 'seat')} with equal main bets against one dealer "
            f"card and one dealer war card. Amounts without a {numbers.currency} are in "
            "initial bets, and "
            "variances in their square. The bank's worst case is before any commission or fee."
        ),
    ]
    if table.dealer and game.rules.dealer:
        balance = [["balance for any play", amount(table.covering_balance).lstrip("+"), ""]]
        rows = spread(table.dealer, "dealer's")
        blocks.append(Heading(f"Player-dealer, after {dealer_charges(game.rules)}"))
        rows += worst_case(table.dealer, "dealer's") + balance
        blocks.append(Table(headers, rows, "lrl", name="dealer"))
    totals = total.probabilities()
    for title, key, write, chances in (
        ("The players' total", "total", amount, totals),
        ("Seats that go to war", "wars", str, table.wars.probabilities()),
    ):
        rows = [[write(v), numbers.probability(p), numbers.one_in(p)] for v, p in chances.items()]
        blocks += [Heading(title), Table([key, "probability", "1 in"], rows, "rrr", name=key)]
    stake = game.stake or 1
    mean = numbers.money(total.mean * stake, True) if game.stake else numbers.decimal(total.mean, 4)
    chart = Chart(
        f"The players' total in one round, at {plural(table.seats, 'seat')}",
        "total" if game.stake else "total, in initial bets",
        "probability",
        [value * stake for value in totals],
        {"probability": list(totals.values())},
        bars=True,
        marks={f"mean, {mean}": total.mean * stake},
        currency=numbers.currency if game.stake else "",
    )
    return game_document(game, blocks, _data(table), [chart], bets=[MAIN])


def _data(table: Seats) -> dict[str, object]:
    def described(result: Distribution) -> dict[str, object]:
        chances = [{"value": v, "probability": p} for v, p in result.probabilities().items()]
        return {
            "mean": result.mean,
            "variance": result.variance,
            "lowest": chances[0],
            "distribution": chances,
        }

    return {
        "seats": table.seats,
        "total": described(table.total),
        "independent_variance": table.independent_variance,
        "correlation": table.correlation,
        "wars": described(table.wars),
        "bank": described(table.bank),
        "dealer": table.dealer and described(table.dealer),
        "covering_balance": table.covering_balance,
    }
