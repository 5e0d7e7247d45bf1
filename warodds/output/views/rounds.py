"""`warodds rounds`: the result of many rounds."""

from decimal import Decimal
from functools import partial

from sympy import Rational

from warodds import exact
from warodds.analysis.session.estimate import Chance, Estimate
from warodds.analysis.session.rounds import Rounds
from warodds.engine.figures import Kind
from warodds.errors import InputError, plural
from warodds.game.rules import DEALER
from warodds.game.wording import dealer_charges
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import bet_title, game_document

_LONGEST_BAR = 30


def view(result: Rounds, numbers: Numbers) -> Document:
    """The chances, the spread and the histogram."""
    game = result.game

    def amount(value: Rational | None) -> str:
        if value is None:
            return "too close to call"
        return numbers.money(value, sign=True) if game.stake else exact.signed(value)

    quantiles = result.quantiles  # first, since its pass answers the rest too
    tails = {key: (x, getattr(result, key)(x)) for key, x in result.tails.items()}
    ends = {"ahead": result.ahead, "level": result.level, "behind": result.behind}
    chances = ends | {f"{key.replace('_', ' ')} {amount(x)}": p for key, (x, p) in tails.items()}
    rows = [
        [label, _shown(p, numbers), "(not exact)" if isinstance(p, Estimate) else exact_cell(p)]
        for label, p in chances.items()
    ]
    write = partial(numbers.figure, Kind.MONEY if game.stake else Kind.NUMBER)
    spread = [
        ["mean", write(result.mean)],
        ["standard deviation", write(result.standard_deviation)],
    ]
    spread += [[f"{level * 100}% quantile", amount(x)] for level, x in quantiles.items()]
    bars = [bar for bar in result.histogram if bar.probability != 0]
    heights = [_height(bar.probability) for bar in bars]
    labels = [
        amount(b.low) if b.low == b.high else f"{amount(b.low)} to {amount(b.high)}" for b in bars
    ]
    if len(bars) > 2:
        labels[0] = labels[0] if bars[0].low == bars[0].high else f"{amount(bars[0].high)} or less"
        labels[-1] = (
            labels[-1] if bars[-1].low == bars[-1].high else f"{amount(bars[-1].low)} or more"
        )
    drawn = [
        [
            label,
            _shown(bar.probability, numbers),
            "#" * exact.rounded(_LONGEST_BAR * height / max(heights), 0),
        ]
        for label, bar, height in zip(labels, bars, heights, strict=True)
    ]
    subject = f"{bet_title(result.bet)} over {plural(result.count, 'round')}"
    blocks: list[Block] = [
        Table(["the total ends", "probability", "exact"], rows, "lrl"),
        Paragraph(_method(result, subject)),
        Table(["total", "value"], spread, "lr"),
        Heading("Histogram"),
        Table(["total", "probability", ""], drawn, "rrl"),
    ]
    chart = Chart(
        f"The {subject}", "total", "probability", labels, {"probability": heights}, bars=True
    )
    data = {
        "bet": result.bet,
        "rounds": result.count,
        "is_exact": result.is_exact,
        **{key: _data(chance, numbers) for key, chance in ends.items()},
        **{key: {"total": x, "probability": _data(p, numbers)} for key, (x, p) in tails.items()},
        "mean": result.mean,
        "variance": result.variance,
        "standard_deviation": result.standard_deviation,
        "quantiles": [{"probability": level, "total": x} for level, x in quantiles.items()],
        "histogram": [
            {"low": b.low, "high": b.high, "probability": _data(b.probability, numbers)}
            for b in bars
        ],
    }
    return game_document(game, blocks, data, [chart])


def _method(result: Rounds, subject: str) -> str:
    unit = "units staked" if result.bet in result.game.rules.side_bets else "initial bets"
    words = f"The net total of the {subject}, in {'money' if result.game.stake else unit}"
    if result.bet == DEALER:
        lead = "a commission of " * bool(result.game.dealer.commission)
        words += f", after {lead}{dealer_charges(result.game.rules)}"
    words += ", with a shuffle before each round."
    side_bet = result.game.rules.side_bets.get(result.bet)
    if side_bet and side_bet.is_on_war:
        words += " Only rounds in which the bet is placed are counted."
    if result.is_exact:
        return f"{words} The chances are exact, and shown rounded."
    return (
        f"{words} The chances are not exact, but their error is bounded and every digit is right."
    )


def _height(chance: Chance) -> Rational:
    """A chance to the few places that a drawing needs."""
    if isinstance(chance, Estimate):
        return (
            Rational(int(chance.high.scaleb(12)), 10**12)
            if chance.high.adjusted() > -13
            else Rational(0)
        )
    return exact.unscale(exact.rounded(chance, 12), 12)


def _rounded(bound: Decimal, places: int) -> str:
    _, digits, exponent = bound.as_tuple()
    units = Rational(int("".join(map(str, digits))))
    if bound and bound.adjusted() < -places - 1:  # too small to hold as a Rational, perhaps
        return exact.scientific(units, places, shift=int(exponent))
    return exact.decimal(exact.unscale(int(units), -int(exponent)), places)


def _digits(chance: Estimate, places: int) -> str | None:
    """The digits that both bounds agree on, or None if the chance is only known to be tiny."""
    low, high = _rounded(chance.low, places), _rounded(chance.high, places)
    if low == high:
        return low
    if "e" not in high:
        raise InputError(
            "a chance is too near a rounding boundary to vouch for: change the digits."
        )
    return None


def _shown(chance: Chance, numbers: Numbers) -> str:
    if not isinstance(chance, Estimate):
        return numbers.probability(chance)
    places = numbers.places(6)
    digits = _digits(chance, places) or f"<1e{chance.high.adjusted() + 1}"
    return (
        f">{exact.fixed(10**places - 1, places)}"
        if digits == exact.fixed(10**places, places)
        else digits
    )


def _data(chance: Chance, numbers: Numbers) -> object:
    if not isinstance(chance, Estimate):
        return chance
    digits = _digits(chance, numbers.places(6))
    return {"exact": None, "decimal": digits, "low": str(chance.low), "high": str(chance.high)}
