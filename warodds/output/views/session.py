"""The words that `rounds` and `bankroll` share."""

from collections.abc import Iterator

from sympy import Rational

from warodds.analysis.session.estimate import Chance, ends_of
from warodds.analysis.session.followed import side_bets_in
from warodds.engine.game import Analysis
from warodds.game.rules import COMBINED, DEALER
from warodds.game.wording import dealer_charges
from warodds.output.numbers import Numbers
from warodds.output.views.banking import commission_note
from warodds.output.views.game import bet_title, cap_notes

APPROXIMATE = "Some figures are approximate, but every digit and every range shown is correct."


def amount(game: Analysis, value: Rational, numbers: Numbers) -> str:
    """An amount that was given, for a sentence: "$200", or "20 bets" without a stake."""
    if game.stake:
        is_fine = (100 * value).q > 1
        return numbers.money(value, fine=True) if is_fine else numbers.money_in_words(value)
    size = f"{value.p:,}" if value.is_Integer else numbers.net(value, sign=False)
    return f"{size} bet" if value == 1 else f"{size} bets"


def average(game: Analysis, value: Chance, numbers: Numbers) -> str:
    """The size of an amount that was worked out: "$46.75", or "1.87 bets" without a stake."""
    sizes = sorted(map(abs, ends_of(value)))
    write = numbers.money_in_words if game.stake else lambda x: numbers.number_in_words(x, 2)
    low, high = map(write, sizes)
    words = low if low == high else f"between {low} and {high}"
    return words if game.stake else f"{words} bets"


def gain(game: Analysis, mean: Chance, numbers: Numbers) -> str:
    """What a player does on average: "lose $46.75"."""
    low, high = ends_of(mean)
    if low == high == 0:
        return "break even"
    if low < 0 < high:
        return f"win or lose at most {average(game, max(-low, high), numbers)}"
    return f"{'win' if high > 0 else 'lose'} {average(game, mean, numbers)}"


def placed(game: Analysis, bet: str, numbers: Numbers) -> Iterator[str]:
    """The phrases that say what is bet each round: "at $5", "on the tie bet"."""
    if bet == DEALER:
        yield "as the player-dealer"
    if stake := game.stake_on(bet):
        yield f"at {amount(game, stake, numbers)}"
    if side_bets_in(game, bet):
        yield f"plus {amount(game, sum(game.side_stakes.values()), numbers)} in side bets"
    elif bet in game.rules.side_bets:
        yield f"on the {bet_title(bet)}"


def what_is_counted(game: Analysis, bet: str) -> Iterator[str]:
    """The charges, caps and rounds that the figures of a bet allow for."""
    if bet == DEALER:
        yield f"The dealer banks one seat, and pays {dealer_charges(game.rules)}."
        if game.side_stakes and game.dealer.commission:
            yield commission_note(game)
    elif game.side_stakes and bet != COMBINED:
        yield f"Only the {bet_title(bet)} is counted, and not the other bets placed with it."
    yield from cap_notes(game, [bet, *side_bets_in(game, bet)])
    if (side_bet := game.rules.side_bets.get(bet)) and side_bet.is_on_war:
        yield "Only rounds in which the bet is placed are counted."
