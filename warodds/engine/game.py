"""One game under one strategy: its bets, and any figure by name."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

from sympy import Expr, Rational

from warodds.engine import strategy as strategies
from warodds.engine.bets import Bet, tabulate_bet
from warodds.engine.figures import catalogue, find_figure
from warodds.errors import InputError, located, quoted
from warodds.exact import Number, read_positive_money
from warodds.game import varying
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules
from warodds.game.rules import DEALER, MAIN, Dealer, Rules
from warodds.game.shoe import Shoe
from warodds.values import Record, Result


class Analysis(Record, Result, eq=False):
    """A game under one strategy. Make one with `analyse`; each bet is counted on first use."""

    view = "odds"

    rules: Rules
    strategy: str
    stake: Rational | None
    fixed_play: frozenset[int] | None = None  # the ranks given up, whatever the strategy says

    def __repr__(self) -> str:
        return f"<Analysis of {quoted(self.rules.label)}: {quoted(self.shoe)}, {self.play}>"

    @property
    def shoe(self) -> Shoe:
        """The cards that each round is dealt from."""
        return self.rules.shoe

    @property
    def wagers(self) -> list[str]:
        """The names of the bets that a player can make: "main", then the side bets."""
        return self.rules.wagers

    @property
    def dealer(self) -> Dealer:
        """The player-dealer's terms, which the rules must have."""
        self.rules.check_bet(DEALER)
        assert self.rules.dealer
        return self.rules.dealer

    @cached_property
    def choices(self) -> tuple[strategies.Choice, ...]:
        """War against giving up, for each group of tied ranks; empty if there is no choice."""
        return strategies.choices(self.rules)

    @cached_property
    def surrendered(self) -> frozenset[int]:
        """The ranks whose ties are given up."""
        if self.fixed_play is not None:
            return self.fixed_play
        is_best = self.strategy == strategies.BEST
        return strategies.surrendered_ranks(
            self.rules, self.strategy, self.choices if is_best else ()
        )

    @cached_property
    def play(self) -> str:
        """What the strategy comes to, in words: "always war"."""
        return strategies.strategy_in_words(self.rules, self.surrendered)

    @cached_property
    def _bets(self) -> dict[str, Bet]:
        return {}

    def bet(self, name: str = MAIN) -> Bet:
        """The outcome table of "main", a side bet, or "dealer" from the player-dealer's side."""
        if not isinstance(name, str) or name not in self._bets:
            self.rules.check_bet(name)
            self._bets[name] = tabulate_bet(self.rules, name, self.surrendered, self.stake)
        return self._bets[name]

    def placed_bet(self, name: str) -> Bet:
        """The same, refusing a bet that this play never places."""
        if not self.bet(name).total:
            raise InputError(f"the {name} bet is never placed with {self.play}: choose war.")
        return self.bet(name)

    def figure(
        self, name: str, *, table: str | None = None, outcome: str | None = None
    ) -> Expr | None:
        """A figure such as "house_edge" or "tie.rtp"; None where it is undefined.

        It is a `sympy.Rational`, except that a standard deviation is an exact square root.
        "dealer.required_balance" needs a `table`, and "dealer.net" an `outcome` and a stake.
        """
        bet, figure = find_figure(self.rules, name)
        if figure.amount:
            given = {"table": table, "outcome": outcome}[figure.needs]
            return figure.amount(self.rules, self.stake, given)
        return figure.of(self.bet(bet))

    def figures(self, bet: str = MAIN) -> dict[str, Expr | None]:
        """All of one bet's figures that need nothing more to be named."""
        return {name: each.of(self.bet(bet)) for name, each in catalogue(bet).items() if each.value}

    def vary(self, changes: Mapping[str, object], note: str | None = None) -> "Analysis":
        """The game with dotted keys of its rules changed, and its label saying so."""
        return replace(self, rules=varying.vary(self.rules, changes, note))

    def with_strategy(self, strategy: str) -> "Analysis":
        """The same game under another strategy."""
        return replace(
            self, strategy=strategies.read_strategy(strategy, self.rules), fixed_play=None
        )

    def with_play(self, surrendered: frozenset[int]) -> "Analysis":
        """The same game for a player who gives up ties of just these ranks, however it varies."""
        return replace(self, fixed_play=surrendered)

    def depends_on_strategy(self, bet: str) -> bool:
        """Whether war and giving up give a bet different odds."""
        if self.bet(bet).cards == 2 or not self.choices:
            return False
        war, surrender = (self.with_strategy(s).bet(bet) for s in strategies.offered(self.rules))
        return war.net != surrender.net

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each line of a paytable that no strategy can ever be paid."""
        games = [self.with_strategy(strategy) for strategy in strategies.offered(self.rules)]
        return tuple(
            f"the line {quoted(line.name)} of the side bet {quoted(name)} can never be paid: "
            "its cards cannot be dealt, or a line at least as good always applies."
            for name, bet in self.rules.side_bets.items()
            for line in bet.pays
            if not any(o.name == line.name for game in games for o in game.bet(name).possible)
        )


GameLike: TypeAlias = Analysis | RulesLike


def analyse(
    rules: RulesLike = DEFAULT_RULES, *, strategy: str = "best", stake: Number | None = None
) -> Analysis:
    """The odds of a game. `stake` is the initial bet in money, which a flat fee needs."""
    loaded = load_rules(rules)
    with located("stake"):
        amount = None if stake is None else read_positive_money(stake)
    return Analysis(loaded, strategies.read_strategy(strategy, loaded), amount)


def game_of(game: GameLike) -> Analysis:
    """A game as it was analysed, or else a preset, a file or rules under the best play."""
    return game if isinstance(game, Analysis) else analyse(game)
