"""`warodds rounds`: the result of many rounds."""

from collections.abc import Callable, Sequence
from functools import partial

from sympy import Rational

from warodds import exact
from warodds.analysis.session.rounds import Bar, Rounds
from warodds.engine.figures import Kind
from warodds.errors import plural
from warodds.game.rules import DEALER
from warodds.game.wording import dealer_charges
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views import estimates
from warodds.output.views.game import bet_title, cap_notes, game_document

_LONGEST_BAR = 30
_FARTHEST_ZERO = 12  # standard deviations; an axis any longer would squash the bars
_FAINTEST = Rational(1, 10**7)
Writer = Callable[[Rational], str]


def view(result: Rounds, numbers: Numbers) -> Document:
    """The chances, the spread and the histogram."""
    game = result.game

    def amount(value: Rational) -> str:
        if game.stake:
            return numbers.money(value, sign=True)
        text = exact.signed(value)
        return "+" * bool(value > 0) + numbers.decimal(value, 4) if "/" in text else text

    def span(low: Rational, high: Rational) -> str:
        return " to ".join(dict.fromkeys((amount(low), amount(high))))

    quantiles = result.quantile_bounds  # first, since its pass answers the rest too
    tails = {key: (x, getattr(result, key)(x)) for key, x in result.tails.items()}
    ends = {"ahead": result.ahead, "level": result.level, "behind": result.behind}
    chances = ends | {f"{key.replace('_', ' ')} {amount(x)}": p for key, (x, p) in tails.items()}
    rows = [
        [x, estimates.probability(p, numbers), estimates.exactness(p)] for x, p in chances.items()
    ]
    write = partial(numbers.figure, Kind.MONEY if game.stake else Kind.NUMBER)
    spread = [
        ["mean", write(result.mean)],
        ["standard deviation", write(result.standard_deviation)],
    ]
    spread += [[f"{level * 100}% quantile", span(*x)] for level, x in quantiles.items()]
    bars = [bar for bar in result.histogram if bar.probability != 0]
    heights = [estimates.drawn(bar.probability) for bar in bars]
    labels = [span(bar.low, bar.high) for bar in bars]
    if len(bars) > 2:
        labels[0] = labels[0] if bars[0].low == bars[0].high else f"{amount(bars[0].high)} or less"
        labels[-1] = (
            labels[-1] if bars[-1].low == bars[-1].high else f"{amount(bars[-1].low)} or more"
        )
    drawn = [
        [
            label,
            estimates.probability(bar.probability, numbers),
            "#" * exact.rounded(_LONGEST_BAR * height / max(heights), 0),
        ]
        for label, bar, height in zip(labels, bars, heights, strict=True)
    ]
    subject = f"{bet_title(result.bet)} over {plural(result.count, 'round')}"
    blocks: list[Block] = [
        Table(["the total ends", "probability", "exact"], rows, "lrl", name="chances"),
        Paragraph(_method(result, subject)),
        Table(["total", "value"], spread, "lr", name="spread"),
        Heading("Histogram"),
        Table(["total", "probability", "bar"], drawn, "rrl", name="histogram"),
    ]
    data = {
        "bet": result.bet,
        "rounds": result.count,
        "is_exact": result.is_exact,
        **{key: estimates.as_data(chance, numbers) for key, chance in ends.items()},
        **{
            key: {"total": x, "probability": estimates.as_data(p, numbers)}
            for key, (x, p) in tails.items()
        },
        "mean": result.mean,
        "variance": result.variance,
        "standard_deviation": result.standard_deviation,
        "quantiles": [
            {"probability": level, "total": result.quantiles[level], "low": low, "high": high}
            for level, (low, high) in quantiles.items()
        ],
        "histogram": [
            {"low": b.low, "high": b.high, "probability": estimates.as_data(b.probability, numbers)}
            for b in bars
        ],
    }
    return game_document(
        game, blocks, data, [_chart(result, bars, subject, amount)], bets=[result.bet]
    )


def _method(result: Rounds, subject: str) -> str:
    words = f"The net total of the {subject}, in {'money' if result.game.stake else _unit(result)}"
    if result.bet == DEALER:
        lead = "a commission of " * (
            not result.game.dealer.fee or bool(result.game.dealer.commission)
        )
        words += f", after {lead}{dealer_charges(result.game.rules)}"
    words += ", with a shuffle before each round."
    side_bet = result.game.rules.side_bets.get(result.bet)
    if side_bet and side_bet.is_on_war:
        words += " Only rounds in which the bet is placed are counted."
    words = " ".join([words, *cap_notes(result.game, [result.bet])])
    if result.is_exact:
        return f"{words} The chances are exact, and shown rounded."
    return (
        f"{words} The chances are not exact, but their error is bounded and every digit is right."
    )


def _chart(result: Rounds, bars: Sequence[Bar], subject: str, amount: Writer) -> Chart:
    """Bars on an axis of totals. An outer bar stands beside the rest, however far its tail runs."""
    half, game = result.bar_width / 2, result.game
    bars = [bar for bar in bars if estimates.drawn(bar.probability) > _FAINTEST]
    xs = [b.high - half if b is result.histogram[0] else b.low + half for b in bars]
    heights = [estimates.drawn(bar.probability) for bar in bars]
    # A rare large win leaves nearly all the weight in one bar, and the rest out of sight.
    is_skewed = bool(2 * max(heights) > 1 > 100 * min(heights))
    marks, label = {f"mean {amount(result.mean)}": result.mean}, "total"
    label += "" if game.stake else f", in {_unit(result)}"
    if result.mean**2 <= _FARTHEST_ZERO**2 * result.variance:
        marks = {"zero": 0, **marks}
    else:
        label += f" (zero is far to the {'left' if result.mean > 0 else 'right'})"
    has_tails = any(bar.high - bar.low > result.bar_width for bar in bars)
    return Chart(
        f"The {subject}" + "; an outer bar takes in its tail" * has_tails,
        label,
        "probability" + ", on a log scale" * is_skewed,
        xs,
        {"probability": heights},
        bars=True,
        marks=marks,
        log=is_skewed,
        currency=game.rules.currency if game.stake else "",
        thin=not half,
    )


def _unit(result: Rounds) -> str:
    return "units staked" if result.bet in result.game.rules.side_bets else "initial bets"
