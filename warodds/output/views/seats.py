"""`warodds seats`: a whole table against one dealer."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import count

from sympy import Expr, Rational

from warodds.analysis.table.seats import Seats
from warodds.engine.distribution import Distribution
from warodds.errors import listed, plural
from warodds.game.rules import COMBINED
from warodds.game.wording import dealer_charges
from warodds.output.cells import Cell, with_advice
from warodds.output.document import Block, Chart, Document, Heading, LazyRows, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell, exact_cell
from warodds.output.views.banking import Amounts, commission_note
from warodds.output.views.game import bet_title, game_document

_MOST_TOTALS = 61  # twenty seats with equal main bets have this many
_MOST_RANGES = 20
_HEADERS = ("figure", "value", "exact")


def view(table: Seats, numbers: Numbers) -> Document:
    """The answer, the table's figures, and then its distributions."""
    game, amounts = table.game, Amounts(table.game, numbers)
    totals = {total * table.unit: chance for total, chance in table.total.probabilities().items()}
    every_total = _chances("total", totals, amounts.result, numbers)
    wars = _chances("wars", table.wars.probabilities(), lambda n: count_cell(int(n)), numbers)
    blocks = [*_figures(table, amounts), *_dealer(table, amounts), *_left_out(table, amounts)]
    blocks.append(Heading("The players' total"))
    if len(totals) <= _MOST_TOTALS:
        blocks.append(every_total)
        bars, spare = totals, []
    else:
        width, ranges = _ranges(totals)
        blocks += _range_blocks(width, ranges, len(totals), amounts)
        bars, spare = {low + width / 2: chance for low, chance in ranges.items()}, [every_total]
    blocks += [Heading("Seats that go to war"), wars]
    return game_document(
        game,
        blocks,
        _data(table),
        [_chart(table, bars, amounts)],
        details=_details(table),
        answer=_answer(table, amounts),
        bets=[COMBINED],
        spare=spare,
    )


def _details(table: Seats) -> str:
    if not table.stakes:
        return ""
    game, money = table.game, table.game.rules.money
    words = f"{game.shoe}, {game.play}, stakes {listed(map(money, table.stakes))}"
    sides = [f"{money(stake)} on {bet}" for bet, stake in game.side_stakes.items()]
    return f"{words}, each with {listed(sides)}" if sides else words


def _answer(table: Seats, amounts: Amounts) -> str:
    mean, most = table.mean * table.unit, table.liability
    fees = table.seats * table.game.rules.fee
    words = (
        f"At {plural(table.seats, 'seat')}, the players {'win' if mean > 0 else 'lose'} "
        f"{amounts.in_words(mean)} a round on average, and can win "
        f"{'up to' if most.is_reached else 'no more than'} "
        f"{amounts.in_words(max(most.amount - fees, Rational(0)))} in one round."
    )
    if table.cover is None or table.dealer_mean is None:
        return words
    return (
        f"{words} The player-dealer {'loses' if table.dealer_mean < 0 else 'gains'} "
        f"{amounts.in_words(table.dealer_mean * table.unit)} a round, and a balance of "
        f"{amounts.balance_in_words(table.cover)} covers the worst round."
    )


def _figures(table: Seats, amounts: Amounts) -> Iterator[Block]:
    game, square = table.game, table.unit**2
    figures = {
        "variance": table.total.variance * square,
        "variance if independent": table.independent_variance * square,
        "correlation of two seats": table.correlation,
    }
    rows = _spread(table, table.total, "players'", amounts)
    rows += [
        [label, amounts.numbers.decimal(value), exact_cell(value)]
        for label, value in figures.items()
        if value is not None
    ]
    rows += _worst_case(table, table.total, "players'", amounts)[:1]
    rows += _worst_case(table, table.bank, "bank's", amounts)
    yield Table(_HEADERS, rows, "lrl", name="figures")
    unit = "Variances are in money squared."
    if not game.stake:
        unit = "Amounts are in initial bets, and variances in their square."
    notes = [
        "These figures are for one round. All the seats face the same dealer's cards.",
        unit,
        "The bank's worst case is before any commission or fee.",
    ]
    if table.left_out:
        notes.append(f"They leave out {_names(table)}: see below.")
    yield Paragraph(" ".join(notes))


def _dealer(table: Seats, amounts: Amounts) -> Iterator[Block]:
    if table.dealer is None or table.cover is None:
        return
    rows = _spread(table, table.dealer, "dealer's", amounts)
    rows += _worst_case(table, table.dealer, "dealer's", amounts)
    rows.append(["balance for any play", amounts.liability(table.cover), ""])
    yield Heading(f"Player-dealer, after {dealer_charges(table.game.rules)}")
    yield Table(_HEADERS, rows, "lrl", name="dealer")
    notes = [commission_note(table.game)]
    if table.left_out:
        notes.append(f"The balance covers every bet. The other figures leave out {_names(table)}.")
    if any(notes):
        yield Paragraph(" ".join(filter(None, notes)))


def _left_out(table: Seats, amounts: Amounts) -> Iterator[Block]:
    if not table.left_out:
        return
    means = {f"players' mean on {bet}": mean.won for bet, mean in table.left_out.items()}
    means["players' mean on all bets"] = table.mean
    if table.dealer_mean is not None:
        means["dealer's mean on all bets"] = table.dealer_mean
    rows = [_average(label, mean * table.unit, amounts) for label, mean in means.items()]
    rows.append(["bank's greatest loss, for any play", amounts.liability(table.liability), ""])
    yield Heading("With every bet")
    yield Table(_HEADERS, rows, "lrl", name="every-bet")
    yield Paragraph(
        f"A seat's outcome on the main bet does not decide {_names(table)}. So only this table "
        "counts every bet. The chances below do not."
    )


def _names(table: Seats) -> str:
    return listed(f"the {bet_title(bet)}" for bet in table.left_out)


def _average(label: str, amount: Expr, amounts: Amounts) -> list[str]:
    return [label, amounts.average(amount), exact_cell(amount)]


def _spread(table: Seats, result: Distribution, whose: str, amounts: Amounts) -> list[list[str]]:
    return [
        _average(f"{whose} mean", result.mean * table.unit, amounts),
        _average("standard deviation", result.standard_deviation * table.unit, amounts),
    ]


def _worst_case(
    table: Seats, result: Distribution, whose: str, amounts: Amounts
) -> list[list[str]]:
    worst = min(result.weights)
    chance = Rational(result.weights[worst], result.total)
    return [
        [f"{whose} worst case", amounts.result(worst * table.unit), ""],
        ["chance of that", amounts.numbers.probability(chance), exact_cell(chance)],
    ]


def _chances(
    name: str,
    chances: Mapping[Rational, Rational],
    write: Callable[[Rational], Cell],
    numbers: Numbers,
) -> Table:
    rows = ([write(x), numbers.probability(p), numbers.one_in(p)] for x, p in chances.items())
    return Table([name, "probability", "1 in"], LazyRows(rows), "rrr", name=name)


def _ranges(totals: Mapping[Rational, Rational]) -> tuple[Rational, dict[Rational, Rational]]:
    """A round width, and the chance of each range of that width by its low end."""
    span = max(totals) - min(totals)
    widths = (Rational(10) ** power * digit for power in count(-2) for digit in (1, 2, 5))
    width = next(width for width in widths if span < _MOST_RANGES * width)
    ranges: Counter[Rational] = Counter()
    for total, chance in totals.items():
        ranges[total // width * width] += chance
    return width, ranges


def _range_blocks(
    width: Rational, ranges: Mapping[Rational, Rational], totals: int, amounts: Amounts
) -> Iterator[Block]:
    numbers = amounts.numbers
    rows = [
        [*map(amounts.result, (low, low + width)), numbers.probability(p), numbers.one_in(p)]
        for low, p in ranges.items()
    ]
    yield Table(["at least", "under", "probability", "1 in"], rows, "rrrr", keys=2, name="ranges")
    yield Paragraph(
        with_advice(f"There are {totals:,} possible totals.", "Use --only total to list them.")
    )


def _chart(table: Seats, bars: Mapping[Rational, Rational], amounts: Amounts) -> Chart:
    mean, is_money = table.total.mean * table.unit, bool(table.game.stake)
    title = f"The players' total in one round, at {plural(table.seats, 'seat')}"
    return Chart(
        f"{title}, without {_names(table)}" if table.left_out else title,
        "total" if is_money else "total, in initial bets",
        "probability, percent" if amounts.numbers.chances_in_percent else "probability",
        list(bars),
        {"probability": list(bars.values())},
        bars=True,
        percent=amounts.numbers.chances_in_percent,
        marks={f"mean, {amounts.average(mean)}": mean},
        currency=amounts.numbers.currency if is_money else "",
    )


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
        "stake": None if table.stakes else table.game.stake,
        "seats": table.seats,
        "stakes": table.stakes,
        "unit": "money" if table.stakes else "initial bet",
        "total": described(table.total),
        "independent_variance": table.independent_variance,
        "correlation": table.correlation,
        "wars": described(table.wars),
        "bank": described(table.bank),
        "dealer": table.dealer and described(table.dealer),
        "covering_balance": table.covering_balance,
        "covering_balance_is_reached": table.cover and table.cover.is_reached,
        "left_out": {bet: mean._asdict() for bet, mean in table.left_out.items()},
        "every_bet": {
            "mean": table.mean,
            "dealer_mean": table.dealer_mean,
            "greatest_loss": table.liability.amount / table.unit,
            "is_reached": table.liability.is_reached,
        },
    }
