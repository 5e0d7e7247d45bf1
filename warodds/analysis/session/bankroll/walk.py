"""A balance that moves by one flat bet a round, until it is ruined or reaches a goal."""

from functools import cached_property

from sympy import Rational, ceiling

from warodds.analysis.dealer import dealer_odds
from warodds.analysis.session.estimate import Chance
from warodds.analysis.session.followed import one_round
from warodds.engine import settlement
from warodds.engine.distribution import Distribution
from warodds.engine.game import Analysis
from warodds.errors import InputError
from warodds.exact import common_step
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import DEALER, MAIN
from warodds.values import Record

MAX_RESULTS = 2_000


class Stage(Record):
    """How play stands after so many rounds. The last three are given only with a system."""

    rounds: int
    ruin: Chance
    success: Chance  # of having reached any goal
    ahead: Chance | None = None
    mean: Chance | None = None  # the average result
    amount_bet: Chance | None = None  # the average sum of the bets, without raises


class Walk(Record):
    """Amounts are in bets. A balance is ruined below `need`, and short below `war_need`."""

    moves: Distribution
    short_moves: Distribution  # of a player who gives up every tie, for want of the raise
    need: Rational
    war_need: Rational
    start: Rational
    goal: Rational | None = None

    @classmethod
    def of(cls, game: Analysis, bet: str) -> "Walk":
        """The walk of a bet, from the least balance that can make it."""
        rules, moves = game.rules, one_round(game, bet)
        short_moves = moves
        if bet == DEALER and game.side_stakes:
            need = war_need = dealer_odds(game).cover.amount / game.stake
        elif bet == DEALER:
            need = war_need = settlement.required_balance(rules, game.stake)
        elif bet in rules.side_bets:
            need = war_need = max(game.bet(bet).wagered.weights)
        else:
            short = full = game.bet(bet)
            if rules.tie.surrender is not None:
                short = game.with_play(ALL_RANKS).bet(bet)
            fee = settlement.fee(rules, MAIN, game.stake)
            need, war_need = (fee + max(each.wagered.weights) for each in (short, full))
            short_moves = short.net if need < war_need else moves
        if max(min(each.weights) for each in (short_moves, moves)) >= 0:
            raise InputError(f"the {bet} bet need never lose here, so no balance is at risk.")
        if len(moves.weights) > MAX_RESULTS:
            raise InputError(
                f"one round can end in {len(moves.weights):,} different amounts, and the limit "
                f"is {MAX_RESULTS:,}: place fewer side bets."
            )
        return cls(moves, short_moves, need, war_need, need)

    @cached_property
    def values(self) -> list[Rational]:
        """Every result that a round can have, worst first."""
        return sorted({*self.moves.weights, *self.short_moves.weights})

    @cached_property
    def step(self) -> Rational:
        """Every balance is a whole number of these from the start."""
        return common_step(self.values)

    def steps(self, amount: Rational) -> int:
        """A round's result, in steps."""
        return int(amount / self.step)

    def place(self, balance: Rational) -> int:
        """The steps from the start to the least balance that is this much or more."""
        return int(ceiling((balance - self.start) / self.step))

    def balance(self, place: int) -> Rational:
        """The balance so many steps from the start."""
        return self.start + place * self.step
