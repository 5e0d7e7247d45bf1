"""The sentences of `warodds bankroll`."""

from collections.abc import Iterator

from sympy import Rational

from warodds import exact
from warodds.analysis.session.bankroll.answers import Bankroll
from warodds.analysis.session.estimate import Estimate
from warodds.analysis.session.followed import side_bets_in
from warodds.engine.settlement import pairs_read
from warodds.errors import listed, plural
from warodds.game.rules import DEALER, MAIN
from warodds.game.wording import limits_in_words
from warodds.output.bounds import drawn
from warodds.output.numbers import Numbers
from warodds.output.views import session

SYSTEM_TITLES = {"martingale": "Martingale", "paroli": "Paroli", "dalembert": "D'Alembert"}
_SYSTEM_RULES = {
    "martingale": "doubles the bet after a loss, and starts again after a win",
    "paroli": "doubles the bet after a win, and starts again after a loss or a third win",
    "dalembert": "adds one base bet after a loss, and takes one off after a win",
}


def situation(result: Bankroll, numbers: Numbers) -> str:
    """The balance and the bet: "With $200, playing at $10"."""
    balance = session.amount(result.game, result.balance, numbers)
    placed = " ".join(session.placed(result.game, result.bet, numbers))
    if result.system:
        placed = f"the {SYSTEM_TITLES[result.system]} system {placed}".strip()
    lead = f"With {balance}" if result.game.stake else f"With a balance of {balance}"
    return f"{lead}, playing {placed}" if placed else lead


def answer(result: Bankroll, numbers: Numbers) -> str:
    """What was asked, in a sentence or two."""
    lead, percent = situation(result, numbers), numbers.percent_in_words
    if result.flat:
        over = f"for up to {plural(result.rounds or 0, 'round')}"
        own, flat = (_course(each, numbers) for each in (result, result.flat))
        return f"{lead} {over}, you {own}. With flat bets, which never change, you {flat}."
    within = f" within {plural(result.rounds, 'round')}" if result.rounds else ""
    average = ""
    if result.average_rounds is not None:
        count = numbers.number_in_words(result.average_rounds)
        average = f"{count} {'round' if count == '1' else 'rounds'} on average"
    if result.goal:
        goal = session.amount(result.game, result.goal, numbers)
        words = f"{lead}, your chance of reaching {goal}{within} is {percent(result.success)}."
        return f"{words} Play lasts {average}." if average else words
    if result.rounds or result.mean_per_bet > 0:
        event = f"running out of money{within}" if within else "ever running out of money"
        words = f"{lead}, your chance of {event} is {percent(result.ruin)}."
    else:
        wait = f"That takes {average}" if average else "The average wait is infinite"
        if median := result.lasts.get(Rational(1, 2)):
            wait += f", but half the time it happens within {plural(median, 'round')}"
        words = f"{lead}, you are certain to run out of money in the end. {wait}."
    if not result.risk:
        return words
    return (
        _enough(result, numbers)
        if result.enough == result.balance
        else f"{words} {_enough(result, numbers)}"
    )


def _course(result: Bankroll, numbers: Numbers) -> str:
    percent = numbers.percent_in_words
    if result.goal:
        goal = session.amount(result.game, result.goal, numbers)
        good = f"reach {goal} {percent(result.success)} of the time"
    else:
        good = f"finish ahead {percent(result.ahead)} of the time"
    bad = f"run out of money {percent(result.ruin)} of the time"
    return listed([good, bad, f"{session.gain(result.game, result.mean, numbers)} on average"])


def _enough(result: Bankroll, numbers: Numbers) -> str:
    event = "ever running out of money"
    if result.rounds:
        event = f"running out of money within {plural(result.rounds, 'round')}"
    risk = f"the chance of {event} to {exact.plain_rate(result.risk)}"
    if result.enough is None:
        return f"No balance keeps {risk}: give a number of rounds."
    return (
        f"A balance of {session.amount(result.game, result.enough, numbers)} keeps {risk} or less."
    )


def kelly(result: Bankroll, numbers: Numbers) -> Iterator[str]:
    """The sentences on the Kelly stake, if a risk was given and the bet has an edge."""
    game = result.game
    if not result.risk or result.mean_per_bet <= 0:
        return
    if result.kelly is None:
        yield "No Kelly stake is given, because the odds of this bet depend on its stake."
        return
    share = numbers.percent_in_words(result.kelly, 2)
    words = f"The Kelly stake, which makes a balance grow fastest, is {share} of the balance"
    if game.stake:
        stake = exact.unscale(exact.rounded(drawn(result.kelly) * result.balance, 2), 2)
        words += (
            f": about {numbers.money(stake)} of {session.amount(game, result.balance, numbers)}"
        )
        tables = game.dealer.tables if result.bet == DEALER else ()
        if game.rules.limits_of(result.bet).nearest(stake) != stake:
            words += f", though a bet must be {limits_in_words(game.rules, result.bet)}"
        elif tables and not any(table.minimum <= stake <= table.maximum for table in tables):
            words += ", though no table takes that bet"
    yield f"{words}."
    if side_bets_in(game, result.bet):
        yield "That is the main bet, and the side bets keep their proportion to it."
    if result.kelly_is_capped:
        needs = "a war" if result.needed_for_war > result.needed else "the round"
        yield f"The stake is capped there, because more would leave too little for {needs}."


def same_edge(result: Bankroll, numbers: Numbers) -> Iterator[str]:
    """Why a system moves the average result, though it cannot move the edge."""
    edge = -result.mean_per_bet
    rate = numbers.percent_in_words(abs(edge), 2)
    each = f"{'loses' if edge > 0 else 'wins'} {rate} of its size" if edge else "breaks even"
    yield f"No system changes the edge: whatever its size, a bet {each} on average."
    if result.needed_for_war > result.needed:
        yield "A system changes how much you bet, and how often you cannot afford a war."
        yield "You then give up the tie, so the last row can differ from the edge."
    else:
        yield "A system only changes how much you bet."


def assumed(result: Bankroll, numbers: Numbers) -> Iterator[str]:
    """How the player bets, and what ends play."""
    game, rules = result.game, result.game.rules
    if result.system:
        yield f"{SYSTEM_TITLES[result.system]} {_SYSTEM_RULES[result.system]}."
        yield (
            "If you cannot afford the next bet, you bet what you have, rounded down to a multiple "
            "of the base bet."
        )
        if maximum := rules.limits_of(result.bet).maximum:
            yield f"No bet is over the table's maximum of {session.amount(game, maximum, numbers)}."
        else:
            yield "The table has no maximum."
        if rules.surcharge:
            yield "A loss is a round that loses money. The amount bet is without the surcharge."
        if rules.war and result.bet == MAIN:
            yield "The amount bet does not include raises."
        yield "The shoe is shuffled before each round."
    else:
        yield "The bet never changes, and the shoe is shuffled before each round."
    needed = session.amount(game, result.needed, numbers)
    yield f"Ruin, or running out of money, is having less than the {needed} that a round needs."
    if result.goal:
        yield "Play stops at ruin or at the goal."
    if result.needed_for_war > result.needed and not result.system:
        war = session.amount(game, result.needed_for_war, numbers)
        yield f"With less than {war} you cannot go to war, so you give up a tie."
    yield from session.what_is_counted(game, result.bet)
    if result.bet in rules.side_bets:
        raises = " and any raise" if pairs_read(rules, result.bet) > 1 else ""
        yield f"Other money pays for the main bet{raises}."
    if any(isinstance(x, Estimate) for x in (result.ruin, result.success, result.average_rounds)):
        yield session.APPROXIMATE
