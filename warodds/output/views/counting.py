"""What `shoe` and `removal` both say about counting cards."""

from collections.abc import Collection, Iterator, Mapping

from sympy import Rational

from warodds.engine.game import Analysis
from warodds.engine.settlement import stake_matters
from warodds.errors import listed
from warodds.output.cells import Cell
from warodds.output.numbers import Numbers
from warodds.output.views.game import cap_notes
from warodds.output.views.session import average

_MOST_NAMED = 3


def counting_answer(
    game: Analysis, where: str, gains: Mapping[str, Rational], loss: Rational, numbers: Numbers
) -> str:
    """Whether a counter's `gains` on side bets make up for the main bet's `loss`.

    Each is per 100 rounds, in that bet's own stakes. With side stakes, only those bets count.
    """
    gains = {bet: x for bet, x in gains.items() if bet in game.side_stakes} or gains
    bets, gain = bets_in_words(gains), sum(in_money(game, bet, x) for bet, x in gains.items())
    if not gain:
        never = "it never favours" if len(gains) == 1 else "they never favour"
        return f"Counting {bets} does not pay: {where}, {never} the player."
    loss *= game.stake or 1
    verdict = "pays" if gain > loss else "does not pay"
    words = (
        f"Counting {bets} {verdict} at {'these' if game.stake else 'equal'} stakes. In 100 "
        f"rounds {where}, it wins {average(game, gain, numbers)}, while the main bet "
        f"{'wins' if loss < 0 else 'loses'} {average(game, loss, numbers)}."
    )
    if gain < loss and not any(stake_matters(game.rules, bet) for bet in gains):
        times = numbers.number_in_words(loss / gain, 2 if loss < 10 * gain else 0)
        than = "as large" if game.stake else "your main bet"
        words += f" To break even, each side bet must be about {times} times {than}."
    return words


def bets_in_words(bets: Collection[str]) -> str:
    """Some side bets in a sentence: "the tie bet", "the big and small bets", "7 side bets"."""
    if len(bets) > _MOST_NAMED:
        return f"{len(bets)} side bets"
    return f"the {listed(bets)} {'bet' if len(bets) == 1 else 'bets'}"


def in_money(game: Analysis, bet: str, gain: Rational) -> Rational:
    """A gain in money, or in stakes if the game has no stake."""
    return gain * game.stake_on(bet) if game.stake else gain


def gain_cell(game: Analysis, bet: str, gain: Rational, numbers: Numbers) -> Cell:
    """The same for a table."""
    amount = in_money(game, bet, gain)
    return numbers.money(amount, fine=True) if game.stake else numbers.decimal(amount)


def counter_notes(game: Analysis) -> Iterator[str]:
    """What a counter's results assume."""
    yield "The counter has seen every card dealt, and makes a bet only when it favours the player."
    if game.rules.multiplier:
        yield "The counter bets before the multiplier is drawn."
    yield f"Gains are in {'money' if game.stake else 'bets'}."


def stake_notes(game: Analysis, bets: Collection[str]) -> Iterator[str]:
    """The stake that the figures are for, for each of these bets with a cap or a prize."""
    yield from cap_notes(game, bets)
    for name, bet in game.rules.side_bets.items():
        if name in bets and bet.has_prize and (stake := game.stake_on(name)):
            amount = game.rules.money(stake)
            yield f"The {name} bet has a prize, and is valued at a stake of {amount}."
