"""`warodds rounds`: the result of many rounds."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sympy import Rational

from warodds import exact
from warodds.analysis.session.estimate import Chance, Estimate
from warodds.analysis.session.followed import side_bets_in
from warodds.analysis.session.rounds import Bar, Rounds
from warodds.errors import plural
from warodds.output.bounds import drawn
from warodds.output.cells import Cell, TerminalText
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell, range_cell
from warodds.output.views import session
from warodds.output.views.game import bet_title, game_document

_LONGEST_BAR = 30
_FARTHEST_ZERO = 12  # standard deviations; an axis any longer would squash the bars
_FAINTEST = Rational(1, 10**7)
_TAILS = {"at_least": ("at least", "or more"), "at_most": ("at most", "or less")}
Writer = Callable[[Rational], Cell]


def view(result: Rounds, numbers: Numbers) -> Document:
    """The answer, then the chances, the spread and the histogram."""
    game = result.game
    amount = partial(numbers.money, sign=True) if game.stake else numbers.net
    quantiles = result.quantile_bounds  # first, since its pass answers the rest too
    tails = {key: (x, getattr(result, key)(x)) for key, x in result.tails.items()}
    ends = {"ahead": result.ahead, "level": result.level, "behind": result.behind}
    chances = ends | {f"{_TAILS[key][0]} {amount(x)}": p for key, (x, p) in tails.items()}
    bars = [bar for bar in result.histogram if bar.probability != 0]
    blocks: list[Block] = [_chances("the total ends", chances, numbers, "chances")]
    if result.streak:
        header = f"{result.streak:,} or more in a row"
        blocks.append(_chances(header, result.streaks, numbers, "streaks"))
    blocks += [
        Paragraph(" ".join(_notes(result, amount))),
        _spread(result, numbers, amount),
        Heading("Histogram"),
        _histogram(bars, numbers, amount),
    ]
    data = {
        "bet": result.bet,
        "rounds": result.count,
        "is_exact": result.is_exact,
        **ends,
        **{key: {"total": x, "probability": p} for key, (x, p) in tails.items()},
        **({"streak": {"length": result.streak, **result.streaks}} if result.streak else {}),
        "mean": result.mean,
        "variance": result.variance,
        "standard_deviation": result.standard_deviation,
        "quantiles": [
            {"probability": level, "total": result.quantiles[level], "low": low, "high": high}
            for level, (low, high) in quantiles.items()
        ],
        "histogram": [{"low": b.low, "high": b.high, "probability": b.probability} for b in bars],
    }
    answer, charts = _answer(result, numbers, tails), [_chart(result, bars, amount)]
    return game_document(
        game,
        blocks,
        data,
        charts,
        answer=answer,
        bets=[result.bet, *side_bets_in(result.game, result.bet)],
    )


def _answer(result: Rounds, numbers: Numbers, tails: dict[str, tuple[Rational, Chance]]) -> str:
    game, percent = result.game, numbers.percent_in_words
    play = " ".join([plural(result.count, "round"), *session.placed(game, result.bet, numbers)])
    words = (
        f"Over {play} you {session.gain(game, result.mean, numbers)} on average, "
        f"and finish ahead {percent(result.ahead)} of the time."
    )
    asked = [
        f"a total of {session.amount(game, x, numbers)} {_TAILS[key][1]} is {percent(p)}"
        for key, (x, p) in tails.items()
    ]
    if result.streak:
        losses = f"{result.streak:,} losses in a row" if result.streak > 1 else "a loss"
        asked.append(f"{losses} is {percent(result.streaks['losses'])}")
    return f"{words} The chance of {', and that of '.join(asked)}." if asked else words


def _chances(header: str, chances: dict[str, Chance], numbers: Numbers, name: str) -> Table:
    rows = [[label, numbers.probability(p), exact_cell(p)] for label, p in chances.items()]
    return Table([header, "probability", "exact"], rows, "lrl", name=name)


def _notes(result: Rounds, amount: Writer) -> Iterator[str]:
    game, bounds = result.game, result.quantile_bounds
    low, high = amount(bounds[Rational(5, 100)][0]), amount(bounds[Rational(95, 100)][1])
    yield f"At least 9 times in 10 your total is from {low} to {high}: the 5% and 95% quantiles."
    yield "This assumes that your money never runs out, and that each round has a fresh shuffle."
    if not game.stake:
        yield f"Totals are in {_unit(result)}."
    yield from session.what_is_counted(game, result.bet)
    if result.streak:
        yield "A loss is a round that loses money, and a win is a round that gains money."
    if not result.is_exact or any(isinstance(p, Estimate) for p in result.streaks.values()):
        yield session.APPROXIMATE


def _spread(result: Rounds, numbers: Numbers, amount: Writer) -> Table:
    write = numbers.money if result.game.stake else partial(numbers.decimal, usual=4)
    rows = [["mean", write(result.mean)], ["standard deviation", write(result.standard_deviation)]]
    rows += [
        [f"{level * 100}% quantile", _span(amount(low), amount(high))]
        for level, (low, high) in result.quantile_bounds.items()
    ]
    return Table(["total", "value"], rows, "lr", name="spread")


def _span(low: Cell, high: Cell) -> Cell:
    """One number if both ends are shown alike, as those less than a cent apart may be."""
    span = range_cell(low, high)
    return Cell(low, span.value, low.kind, low.plain, span.bounds) if low == high else span


def _histogram(bars: Sequence[Bar], numbers: Numbers, amount: Writer) -> Table:
    labels = [_span(amount(bar.low), amount(bar.high)) for bar in bars]
    if len(bars) > 2 and bars[0].low != bars[0].high:
        labels[0] = amount(bars[0].high).worded("{} or less")
    if len(bars) > 2 and bars[-1].low != bars[-1].high:
        labels[-1] = amount(bars[-1].low).worded("{} or more")
    tallest = max(drawn(bar.probability) for bar in bars)
    rows = [
        [
            label,
            numbers.probability(bar.probability),
            TerminalText("#" * exact.rounded(_LONGEST_BAR * drawn(bar.probability) / tallest, 0)),
        ]
        for label, bar in zip(labels, bars, strict=True)
    ]
    return Table(["total", "probability", "bar"], rows, "rrl", name="histogram")


def _chart(result: Rounds, bars: Sequence[Bar], amount: Writer) -> Chart:
    """Bars on an axis of totals. An outer bar stands beside the rest, however far its tail runs."""
    half, game = result.bar_width / 2, result.game
    bars = [bar for bar in bars if drawn(bar.probability) > _FAINTEST]
    xs = [b.high - half if b is result.histogram[0] else b.low + half for b in bars]
    heights = [drawn(bar.probability) for bar in bars]
    # A rare large win leaves nearly all the weight in one bar, and the rest out of sight.
    is_skewed = bool(2 * max(heights) > 1 > 100 * min(heights))
    marks = {f"mean {amount(result.mean)}": result.mean}
    label = "total" if game.stake else f"total, in {_unit(result)}"
    if result.mean**2 <= _FARTHEST_ZERO**2 * result.variance:
        marks = {"zero": 0, **marks}
    else:
        label += f" (zero is far to the {'left' if result.mean > 0 else 'right'})"
    title = f"The {bet_title(result.bet)} over {plural(result.count, 'round')}"
    if any(bar.high - bar.low > result.bar_width for bar in bars):
        title += ". The end bars include all larger totals"
    return Chart(
        title,
        label,
        "chance, percent, on a log scale" if is_skewed else "chance, percent",
        xs,
        {"chance": heights},
        bars=True,
        percent=True,
        marks=marks,
        log=is_skewed,
        currency=game.rules.currency if game.stake else "",
        thin=not half,
    )


def _unit(result: Rounds) -> str:
    return "units staked" if result.bet in result.game.rules.side_bets else "initial bets"
