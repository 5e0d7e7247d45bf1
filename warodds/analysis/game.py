"""One game under one strategy: its bets, and any figure by name."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from sympy import Expr, Rational

from warodds.analysis.figures import catalogue, check_bet, find_figure
from warodds.engine import settlement
from warodds.engine import strategy as strategies
from warodds.engine.bets import Bet, count_main, count_side, tabulate_bet
from warodds.errors import InputError, listed, located, quoted, unknown
from warodds.exact import Number, read_positive_money
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules
from warodds.game.rules import DEALER, MAIN, Dealer, Rules
from warodds.game.shoe import Shoe


def analyse(
    rules: RulesLike = DEFAULT_RULES, *, strategy: str = "best", stake: Number | None = None
) -> "Analysis":
    """The odds of a game. `stake` is the initial bet in money, which a flat fee needs."""
    loaded = load_rules(rules)
    with located("stake"):
        amount = None if stake is None else read_positive_money(stake)
    return Analysis._of(loaded, loaded.shoe, strategies.read_strategy(strategy), amount)


@dataclass(frozen=True, eq=False)
class Analysis:
    """A game under one strategy. Make one with `analyse`; each bet is counted on first use.

    Members that start with an underscore are for the rest of this package, not for its users.
    """

    rules: Rules
    shoe: Shoe
    strategy: str
    stake: Rational | None
    _surrendered: frozenset[int]
    _bets: dict[str, Bet] = field(default_factory=dict, init=False)

    @classmethod
    def _of(cls, rules: Rules, shoe: Shoe, strategy: str, stake: Rational | None) -> "Analysis":
        return cls(
            rules, shoe, strategy, stake, strategies.surrendered_ranks(rules, shoe, strategy)
        )

    def __repr__(self) -> str:
        return f"<Analysis of {self.rules.label}: {self.shoe}, {self.play}>"

    @property
    def play(self) -> str:
        """What the strategy comes to, in words: "always war"."""
        return strategies.strategy_in_words(self.rules, self._surrendered)

    @property
    def wagers(self) -> list[str]:
        """The names of the bets that a player can make: "main", then the side bets."""
        return [MAIN, *self.rules.side_bets]

    @cached_property
    def choices(self) -> tuple[strategies.Choice, ...]:
        """War against giving up, for each group of tied ranks; empty if there is no choice."""
        return strategies.choices(self.rules, self.shoe)

    def bet(self, name: str = MAIN) -> Bet:
        """The outcome table of "main", a side bet, or "dealer" from the player-dealer's side."""
        if name not in self._bets:
            check_bet(self.rules, name)
            self._bets[name] = self._tabulate(name)
        return self._bets[name]

    def figure(
        self, name: str, *, table: str | None = None, outcome: str | None = None
    ) -> Expr | None:
        """A figure such as "house_edge" or "tie.rtp"; None where it is undefined.

        It is a `sympy.Rational`, except that a standard deviation is an exact square root.
        "dealer.required_balance" needs a `table`, and "dealer.net" an `outcome` and a stake.
        """
        bet_name, figure = find_figure(self.rules, name)
        if figure.value is None:
            return self._dealer_net(outcome) if figure.name == "net" else self._balance(table)
        return figure.of(self, self.bet(bet_name))

    def figures(self, bet: str = MAIN) -> dict[str, Expr | None]:
        """All of one bet's figures that need nothing more to be named."""
        names = (name for name, figure in catalogue(bet).items() if figure.value)
        return {name: self.figure(f"{bet}.{name}") for name in names}

    def with_strategy(self, strategy: str) -> "Analysis":
        """The same game under another strategy."""
        return self._of(self.rules, self.shoe, strategies.read_strategy(strategy), self.stake)

    def depends_on_strategy(self, bet: str) -> bool:
        """Whether war and giving up give a bet different odds."""
        if not self.choices or self.bet(bet).cards == 2:
            return False
        war, surrender = (self.with_strategy(s).bet(bet) for s in strategies.offered(self.rules))
        return war.net != surrender.net

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each line of a paytable that no strategy can ever be paid."""
        if not self.rules.side_bets:
            return ()
        games = [self.with_strategy(strategy) for strategy in strategies.offered(self.rules)]
        return tuple(
            f"the line {quoted(line.name)} of the side bet {quoted(name)} can never be paid: "
            "its cards cannot be dealt, or a line at least as good always applies."
            for name, bet in self.rules.side_bets.items()
            for line in bet.pays
            if not any(o.name == line.name for game in games for o in game.bet(name).possible)
        )

    @property
    def _dealer(self) -> Dealer:
        check_bet(self.rules, DEALER)
        assert self.rules.dealer
        return self.rules.dealer

    def _placed_bet(self, name: str) -> Bet:
        bet = self.bet(name)
        if not bet.total:
            raise InputError(f"the {name} bet is never placed with {self.play}: choose war.")
        return bet

    @cached_property
    def _main_counts(self) -> Counter[str]:
        return count_main(self.rules, self.shoe, self._surrendered)

    def _tabulate(self, name: str) -> Bet:
        rules = self.rules
        if side_bet := rules.side_bets.get(name):
            counts = count_side(rules, self.shoe, side_bet, self._surrendered)
            pairs = settlement.side_pairs(rules, side_bet)
            return tabulate_bet(
                name, settlement.side_paytable(side_bet), counts, pairs, Rational(0)
            )
        if name == MAIN:
            paytable, fee = settlement.main_paytable(rules), rules.fee
        else:
            paytable, fee = settlement.dealer_paytable(rules, self._dealer), self._dealer.fee
        if fee and self.stake is None:
            raise InputError(
                f"{rules.label} has a flat fee, so the edge depends on the bet: give a stake."
            )
        return tabulate_bet(
            name, paytable, self._main_counts, rules.max_pairs, fee / (self.stake or 1)
        )

    def _with_shoe(self, shoe: Shoe) -> "Analysis":
        self.rules.check_shoe(shoe)
        return self._of(self.rules, shoe, self.strategy, self.stake)

    def _with_rules(self, **changes: object) -> "Analysis":
        """The game with tables of its rules swapped for others that are already valid."""
        return self._of(self.rules.model_copy(update=changes), self.shoe, self.strategy, self.stake)

    def _without_fee(self) -> "Analysis":
        return self._with_rules(fee=Rational(0)) if self.rules.fee else self

    def _with_base_odds(self, name: str, odds: Rational) -> "Analysis":
        bet = self.rules.side_bets[name]
        lines = tuple(
            line.model_copy(update={"odds": odds}) if index == bet.base_line else line
            for index, line in enumerate(bet.pays)
        )
        changed = bet.model_copy(update={"pays": lines})
        return self._with_rules(side_bets=self.rules.side_bets | {name: changed})

    def _with_dealer(self, **changes: object) -> "Analysis":
        dealer = self._dealer.model_copy(update=changes)
        return replace(self, rules=self.rules.model_copy(update={"dealer": dealer}))

    def _dealer_net(self, name: str | None) -> Rational:
        if self.stake is None or name is None:
            raise InputError('"dealer.net" needs a stake and the outcome of the player\'s bet.')
        nets = {outcome.name: outcome.net for outcome in self.bet(DEALER).outcomes}
        key = " ".join(name.lower().replace("_", " ").split())
        if key not in nets:
            raise InputError(unknown("outcome", name, nets))
        return nets[key] * self.stake

    def _balance(self, name: str | None) -> Rational:
        tables = self._dealer.tables
        if name is None and len(tables) != 1:
            names = listed((table.name for table in tables), "or")
            raise InputError(f'"dealer.required_balance" needs a table; the rules have {names}.')
        stake = (tables[0] if name is None else self._dealer.table(name)).maximum
        # The dealer cannot choose the player's strategy, so every outcome must be covered.
        worst = min(outcome.net for outcome in replace(self, stake=stake).bet(DEALER).outcomes)
        return max(-worst, Rational(0)) * stake
