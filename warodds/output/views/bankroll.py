"""`warodds bankroll`: whether a balance lasts."""

from collections.abc import Iterator, Sequence

from sympy import Rational, ceiling, floor

from warodds.analysis.session.bankroll.answers import Bankroll
from warodds.analysis.session.estimate import Chance, ends_of
from warodds.analysis.session.followed import side_bets_in
from warodds.engine.figures import Kind
from warodds.output.bounds import drawn
from warodds.output.cells import Cell, with_advice
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell, exact_cell, range_cell
from warodds.output.views import bankroll_words as words
from warodds.output.views import session
from warodds.output.views.game import bet_title, game_document

_ROWS = 10
_FLAT = "flat bets"


def view(result: Bankroll, numbers: Numbers) -> Document:
    """The answer, then its figures, what they assume, and their course in time."""
    blocks: list[Block]
    if result.system:
        plays = {words.SYSTEM_TITLES[result.system]: result, _FLAT: result.flat or result}
        blocks = [_beside(plays, numbers), *_paragraph(words.same_edge(result, numbers))]
        charts = [_ruin_chart(plays, numbers), _edge_chart(plays)]
    else:
        plays = {"": result}
        blocks = [*_paragraph(words.kelly(result, numbers)), _figures(result, numbers)]
        charts = [_ruin_chart(plays, numbers) if result.curve else _balance_chart(result, numbers)]
    assumed = " ".join(words.assumed(result, numbers))
    if result.system and not result.game.rules.limits_of(result.bet).maximum:
        key = f"side_bets.{result.bet}." if result.bet in result.game.rules.side_bets else ""
        assumed = with_advice(assumed, f"To set a maximum, add --set {key}limits.maximum=500.")
    blocks += [Paragraph(assumed), *_over_time(result, plays, numbers)]
    answer = words.answer(result, numbers)
    return game_document(
        result.game,
        blocks,
        _data(result),
        charts,
        answer=answer,
        bets=[result.bet, *side_bets_in(result.game, result.bet)],
    )


def _paragraph(sentences: Iterator[str]) -> list[Paragraph]:
    text = " ".join(sentences)
    return [Paragraph(text)] if text else []


def _figures(result: Bankroll, numbers: Numbers) -> Table:
    chances = {"chance of ruin": result.ruin, "chance of goal": result.success}
    cells = {label: numbers.probability(p) for label, p in chances.items() if p is not None}
    if result.average_rounds is not None:
        cells["average rounds"] = numbers.decimal(result.average_rounds, 2, grouped=True)
    rows = [[label, cell, exact_cell(cell.value)] for label, cell in cells.items()]
    if enough := result.enough:
        bets = numbers.net(enough, sign=False).worded("{} bet" if enough == 1 else "{} bets")
        cell = numbers.money(enough, fine=True) if result.game.stake else bets
        rows.append(["balance for that risk", cell, ""])
    if result.risk and result.kelly:
        share = numbers.probability(result.kelly)
        rows.append(["Kelly stake, of the balance", share, exact_cell(result.kelly)])
    return Table(["figure", "value", "exact"], rows, "lrl", name="figures")


def _beside(plays: dict[str, Bankroll], numbers: Numbers) -> Table:
    """A system's figures beside those of flat bets."""
    columns = []
    for play in plays.values():
        cells = {"chance of ending ahead": numbers.probability(play.ahead)}
        cells["chance of ruin"] = numbers.probability(play.ruin)
        if play.goal:
            cells["chance of goal"] = numbers.probability(play.success)
        for label, value in (
            ("average result", play.mean),
            ("average amount bet", play.amount_bet),
        ):
            cells[label] = _money(value, numbers) if play.game.stake else numbers.decimal(value, 4)
        cells["loss per amount bet"] = numbers.percent(play.edge, 2)
        columns.append(cells)
    rows = [[label, *(cells[label] for cells in columns)] for label in columns[0]]
    return Table(["figure", *plays], rows, "lrr", name="figures")


def _money(value: Chance, numbers: Numbers) -> Cell:
    """An amount that may be known only between bounds."""
    low, high = ends_of(value)
    if (cell := numbers.money(low)) == numbers.money(high):
        return Cell(cell, value, Kind.MONEY, cell.plain)
    cents = floor(100 * low), ceiling(100 * high)
    return range_cell(*(numbers.money(each / 100) for each in cents))


def _over_time(result: Bankroll, plays: dict[str, Bankroll], numbers: Numbers) -> Iterator[Block]:
    if result.lasts:
        rows = [[numbers.percent(level, 0), count_cell(n)] for level, n in result.lasts.items()]
        yield Heading("How long it lasts")
        yield Table(["chance of ruin", "within rounds"], rows, "rr", name="lasts")
    elif result.rounds and result.rounds > 1:
        last, columns = len(result.curve) - 1, _curves(plays)
        every = next(n for n in (1, 2, 5, _ROWS) if n * _ROWS >= last)
        rows = [
            [
                count_cell(result.curve[at].rounds),
                *(numbers.probability(c[at]) for c in columns.values()),
            ]
            for at in (*range(every, last, every), last)
        ]
        yield Heading("Over time")
        yield Table(["rounds", *columns], rows, "r" * (1 + len(columns)), name="curve")


def _curves(plays: dict[str, Bankroll]) -> dict[str, Sequence[Chance]]:
    """The chances of ruin and of any goal at each stage, under their titles."""
    curves: dict[str, Sequence[Chance]] = {}
    for name, play in plays.items():
        title = f"{name}: {{}}" if name else "chance of {}"
        curves[title.format("ruin")] = [stage.ruin for stage in play.curve]
        if play.goal:
            curves[title.format("goal")] = [stage.success for stage in play.curve]
    return curves


def _found(value: Chance) -> Rational:
    """A run's lower bound. Where a chance is tiny, the upper is nothing but rounding."""
    return drawn(ends_of(value)[0])


def _ruin_chart(plays: dict[str, Bankroll], numbers: Numbers) -> Chart:
    result = next(iter(plays.values()))
    lines = {title: list(map(_found, curve)) for title, curve in _curves(plays).items()}
    title, xs = words.situation(result, numbers), [stage.rounds for stage in result.curve]
    return Chart(title, "rounds", "chance by then, percent", xs, lines, percent=True)


def _edge_chart(plays: dict[str, Bankroll]) -> Chart:
    """The average result against the amount bet, round by round: every play has the same slope."""
    game = next(iter(plays.values())).game
    points = [(name, stage) for name, play in plays.items() for stage in play.curve]
    unit = game.rules.currency if game.stake else "base bets"
    return Chart(
        "The average result follows the amount bet, whatever the system",
        "average amount bet so far" if game.stake else f"average amount bet so far, in {unit}",
        f"average result, in {unit}",
        [_found(stage.amount_bet) for _, stage in points],
        {name: [_found(x.mean) if own == name else None for own, x in points] for name in plays},
        currency=unit if game.stake else "",
    )


def _balance_chart(result: Bankroll, numbers: Numbers) -> Chart:
    game = result.game
    is_time = result.ruin == 1 and not result.goal and result.average_rounds is not None
    bounds = [
        x.average_rounds if is_time and x.average_rounds else x.ruin for x in result.by_balance
    ]
    subject = "how long a balance lasts" if is_time else "ruin at any time"
    if result.goal:
        subject = f"ruin before reaching {session.amount(game, result.goal, numbers)}"
    return Chart(
        f"The {bet_title(result.bet)}: {subject}",
        "starting balance" if game.stake else "starting balance, in bets",
        "rounds on average" if is_time else "chance, percent",
        [each.balance for each in result.by_balance],
        {"at most": [drawn(x.high) for x in bounds], "at least": [drawn(x.low) for x in bounds]},
        percent=not is_time,
        marks={session.amount(game, result.balance, numbers): result.balance},
        currency=game.rules.currency if game.stake else "",
    )


def _data(result: Bankroll) -> dict[str, object]:
    return {key: value for key, value in vars(result).items() if key != "game"} | {
        "kelly_is_capped": result.kelly_is_capped,
        "edge": result.edge,
        "flat": result.flat and _data(result.flat),
        "lasts": [{"probability": level, "rounds": n} for level, n in result.lasts.items()],
        "curve": list(map(vars, result.curve)),
        "by_balance": list(map(vars, result.by_balance)),
    }
