"""`warodds bankroll`: whether a balance lasts."""

from collections.abc import Iterator

from sympy import Rational

from warodds import exact
from warodds.analysis.session.bankroll.answers import Bankroll
from warodds.analysis.session.estimate import Chance, Estimate
from warodds.engine.settlement import pairs_read
from warodds.errors import plural
from warodds.game.rules import COMBINED, DEALER
from warodds.game.wording import dealer_charges, limits_in_words
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views import estimates
from warodds.output.views.estimates import drawn, percentage, probability
from warodds.output.views.game import bet_title, cap_notes, game_document

_ROWS = 10


def view(result: Bankroll, numbers: Numbers) -> Document:
    """The answer in a sentence, then its figures, what they assume, and their course in time."""
    asked = [_answer(result, numbers)]
    if result.risk:
        asked.insert(int(result.enough != result.balance), _enough(result))
    blocks = [
        *map(Paragraph, asked + _kelly(result, numbers)),
        _figures(result, numbers),
        Paragraph(" ".join(_assumed(result))),
        *_over_time(result, numbers),
    ]
    return game_document(
        result.game, blocks, _data(result, numbers), [_chart(result)], bets=[result.bet]
    )


def _amount(result: Bankroll, amount: Rational) -> str:
    if result.game.stake:
        return result.game.rules.money(amount)
    return f"{_short(amount)} bet{'s' * (amount != 1)}"


def _short(amount: Rational) -> str:
    text = exact.plain(amount)
    return estimates.number(amount, 4 if "/" in text else len(text.partition(".")[2]))


def _doing(result: Bankroll) -> str:
    named = {COMBINED: "Playing these bets together", DEALER: "Dealing"}
    return named.get(result.bet, f"Playing the {bet_title(result.bet)}")


def _answer(result: Bankroll, numbers: Numbers) -> str:
    lead = f"{_doing(result)} with a balance of {_amount(result, result.balance)}"
    within = f" within {plural(result.rounds, 'round')}" if result.rounds else ""
    average = result.average_rounds and estimates.number(
        result.average_rounds, numbers.places(0), in_words=True
    )
    average = average and f"{average} round{'s' * (average != '1')}"
    if result.goal:
        after = f", and play lasts {average} on average" if average else ""
        return (
            f"{lead}, the chance of reaching {_amount(result, result.goal)}{within} before ruin is "
            f"{percentage(result.success, numbers)}{after}."
        )
    if result.rounds or result.game.bet(result.bet).net.mean > 0:
        event = f"ruin{within}" if within else "ever being ruined"
        return f"{lead}, the chance of {event} is {percentage(result.ruin, numbers)}."
    median = result.lasts.get(Rational(1, 2))
    half = f"; half the time it comes within {plural(median, 'round')}" if median else ""
    wait = f"after {average} on average" if average else "though the average wait is infinite"
    return f"{lead}, ruin is certain in the end, {wait}{half}."


def _enough(result: Bankroll) -> str:
    within = f" within {plural(result.rounds, 'round')}" if result.rounds else ", for ever,"
    risk = f"the chance of ruin{within} to {exact.plain_rate(result.risk)}"
    if result.enough is None:
        return f"No balance holds {risk}, since the bet has no edge: give a number of rounds."
    return f"A balance of {_amount(result, result.enough)} holds {risk} or less."


def _kelly(result: Bankroll, numbers: Numbers) -> list[str]:
    game = result.game
    if not result.risk or game.bet(result.bet).net.mean <= 0:
        return []
    if result.kelly is None:
        return ["No Kelly stake is given, since a fee or a cap makes the odds depend on the stake."]
    words = (
        "The Kelly stake, which makes a balance grow fastest, is "
        f"{percentage(result.kelly, numbers)} of whatever the balance then is"
    )
    if game.stake:
        stake = exact.unscale(exact.rounded(drawn(result.kelly) * result.balance, 2), 2)
        words += f": about {numbers.money(stake)} of {_amount(result, result.balance)}"
        tables = game.dealer.tables if result.bet == DEALER else ()
        if game.rules.limits_of(result.bet).nearest(stake) != stake:
            words += f", though a bet must be {limits_in_words(game.rules, result.bet)}"
        elif tables and not any(table.minimum <= stake <= table.maximum for table in tables):
            words += ", though no table takes that bet"
    if result.bet == COMBINED:
        words += ", with the side bets in proportion"
    if result.kelly_is_capped:
        needs = "a war" if result.needed_for_war > result.needed else "what a round needs"
        words += f". It is capped there, because a greater stake would leave too little for {needs}"
    return [f"{words}."]


def _figures(result: Bankroll, numbers: Numbers) -> Table:
    chances = {"ruin": result.ruin, "goal": result.success}
    rows = [
        [f"chance of {name}", probability(chance, numbers), estimates.exactness(chance)]
        for name, chance in chances.items()
        if chance is not None
    ]
    if average := result.average_rounds:
        shown = estimates.number(average, numbers.places(2))
        rows.append(["average rounds", shown, estimates.exactness(average)])
    if result.enough:
        rows.append(["balance for that risk", _amount(result, result.enough), ""])
    if result.risk and result.kelly:
        share = probability(result.kelly, numbers)
        rows.append(["Kelly stake, of the balance", share, estimates.exactness(result.kelly)])
    return Table(["figure", "value", "exact"], rows, "lrl", name="figures")


def _assumed(result: Bankroll) -> Iterator[str]:
    rules = result.game.rules
    yield "The bet never changes, and the shoe is shuffled before each round."
    if result.bet == DEALER:
        yield f"The dealer banks one seat, and pays {dealer_charges(rules)}."
    yield f"Ruin is having less than {_amount(result, result.needed)}, which a round needs."
    if result.needed_for_war > result.needed:
        war = _amount(result, result.needed_for_war)
        yield f"With less than {war} there is not enough for a war, so a tie is given up."
    if result.game.side_stakes and result.bet != COMBINED:
        yield f"Only the {bet_title(result.bet)} is counted, and not the others placed with it."
    yield from cap_notes(result.game, [result.bet])
    if side_bet := rules.side_bets.get(result.bet):
        wars = " and any raise" * (pairs_read(rules, result.bet) > 1)
        yield f"Other money pays for the main bet{wars}."
        if side_bet.is_on_war:
            yield "Only rounds in which the bet is placed are counted."
    if any(isinstance(x, Estimate) for x in (result.ruin, result.average_rounds)):
        yield "A figure that is not exact has true bounds: its digits are right, or it is a range."


def _over_time(result: Bankroll, numbers: Numbers) -> Iterator[Block]:
    if result.lasts:
        rows = [[exact.plain_rate(level), f"{n:,}"] for level, n in result.lasts.items()]
        yield Heading("How long it lasts")
        yield Table(["chance of ruin", "within rounds"], rows, "rr", name="lasts")
    elif result.rounds and result.rounds > 1:
        every = next(n for n in (1, 2, 5, _ROWS) if n * _ROWS >= len(result.curve) - 1)
        columns = ["ruin", "success"][: 1 + bool(result.goal)]
        rows = [
            [f"{stage.rounds:,}", *(probability(getattr(stage, x), numbers) for x in columns)]
            for stage in (*result.curve[every:-1:every], result.curve[-1])
        ]
        headers = ["rounds", "chance of ruin", "chance of goal"][: len(rows[0])]
        yield Heading("Over time")
        yield Table(headers, rows, "r" * len(headers), name="curve")


def _found(chance: Chance) -> Rational:
    """A run's lower bound. Where a chance is tiny, the upper is nothing but rounding."""
    return drawn(chance.low if isinstance(chance, Estimate) else chance)


def _chart(result: Bankroll) -> Chart:
    if result.curve:
        lines = {"ruined": [_found(stage.ruin) for stage in result.curve]}
        if result.goal:
            lines["goal reached"] = [_found(stage.success) for stage in result.curve]
        title = f"{_doing(result)} with a balance of {_amount(result, result.balance)}"
        xs = [stage.rounds for stage in result.curve]
        return Chart(title, "rounds", "chance by then, percent", xs, lines, percent=True)
    is_time = result.ruin == 1 and not result.goal and result.average_rounds is not None
    bounds = [
        x.average_rounds if is_time and x.average_rounds else x.ruin for x in result.by_balance
    ]
    before = f"before reaching {_amount(result, result.goal)}" if result.goal else "at any time"
    return Chart(
        f"{_doing(result)}: {'how long a balance lasts' if is_time else f'ruin {before}'}",
        "starting balance" + ("" if result.game.stake else ", in bets"),
        "rounds on average" if is_time else "chance, percent",
        [each.balance for each in result.by_balance],
        {"at most": [drawn(x.high) for x in bounds], "at least": [drawn(x.low) for x in bounds]},
        percent=not is_time,
        marks={_amount(result, result.balance): result.balance},
        currency=result.game.rules.currency if result.game.stake else "",
    )


def _data(result: Bankroll, numbers: Numbers) -> dict[str, object]:
    def written(record: object) -> dict[str, object]:
        return {key: estimates.as_data(value, numbers) for key, value in vars(record).items()}

    own = written(result)
    del own["game"]
    return own | {
        "lasts": [{"probability": level, "rounds": n} for level, n in result.lasts.items()],
        "curve": list(map(written, result.curve)),
        "by_balance": list(map(written, result.by_balance)),
    }
