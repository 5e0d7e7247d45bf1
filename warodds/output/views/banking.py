"""What `dealer` and `seats` both say about the side that banks the bets."""

from typing import NamedTuple

from sympy import Expr, Rational

from warodds.analysis.table.liability import Liability
from warodds.engine.game import Analysis
from warodds.errors import listed
from warodds.exact import plain_rate
from warodds.output.cells import Cell
from warodds.output.numbers import Numbers
from warodds.output.views.game import bet_title


class Amounts(NamedTuple):
    """Writes amounts of money. In a game with no stake, the initial bet is the unit."""

    game: Analysis
    numbers: Numbers

    def result(self, amount: Rational) -> Cell:
        """What a round can come to."""
        return self.numbers.money(amount, True) if self.game.stake else self.numbers.net(amount)

    def average(self, amount: Expr) -> Cell:
        """A mean or a standard deviation."""
        return self.numbers.money(amount) if self.game.stake else self.numbers.decimal(amount)

    def liability(self, most: Liability) -> Cell:
        """A greatest loss, or the balance for it. One that no deal may reach is marked."""
        numbers = self.numbers
        cell = (
            numbers.money(most.amount, fine=True)
            if self.game.stake
            else numbers.net(most.amount, sign=False)
        )
        return bounded(cell, most)

    def in_words(self, amount: Rational) -> str:
        """The size of an amount, for a sentence."""
        if self.game.stake:
            return self.numbers.money_in_words(abs(amount))
        size = self.numbers.net(abs(amount), sign=False)
        return "1 initial bet" if abs(amount) == 1 else f"{size} initial bets"

    def balance_in_words(self, cover: Liability) -> str:
        """A balance, which is never rounded down."""
        if self.game.stake:
            return self.in_words(Rational((100 * cover.amount).ceiling(), 100))
        return self.in_words(Rational((10_000 * cover.amount).ceiling(), 10_000))


def bounded(cell: Cell, most: Liability) -> Cell:
    """The cell of a liability, marked if it is only an upper bound."""
    return cell if most.is_reached else cell.worded("at most {}")


def commission_note(game: Analysis) -> str:
    """The bets that a player-dealer's commission is charged on; empty if there is none."""
    dealer = game.dealer
    if not dealer.commission:
        return ""
    start = f"The commission of {plain_rate(dealer.commission)} is charged on"
    others = ["any raise"] if game.rules.war else []
    others += [f"the {bet_title(bet)}" for bet in game.side_stakes]
    if dealer.commission_on == "total" or not others:
        return f"{start} {listed(['the main bet', *others])}."
    return f"{start} the main bet only, and not on {listed(others, 'or')}."
