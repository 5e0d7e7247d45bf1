"""One game under one strategy: its bets, and any figure by name."""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property
from itertools import product
from typing import TypeAlias

from sympy import Expr, Rational

from warodds.engine import strategy as strategies
from warodds.engine.bets import Bet, tabulate_bet
from warodds.engine.figures import catalogue, find_figure
from warodds.engine.plays import Play
from warodds.engine.settlement import Stakes, capped_above
from warodds.errors import InputError, located, quoted
from warodds.exact import Number, read_positive_money
from warodds.game import varying
from warodds.game.dealer import Dealer
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules
from warodds.game.rules import COMBINED, DEALER, MAIN, Rules
from warodds.game.shoe import Shoe
from warodds.game.wording import limits_in_words
from warodds.values import FrozenDict, Record, Result


class Analysis(Record, Result, eq=False):
    """A game under one strategy. Make one with `analyse`; each bet is counted on first use."""

    view = "odds"

    rules: Rules
    strategy: str
    stake: Rational | None
    side_stakes: FrozenDict[str, Rational] = field(default_factory=FrozenDict)
    fixed_play: Play | None = None  # the ties given up, whatever the strategy says

    def __post_init__(self) -> None:
        # Varying the rules can take away a choice or a bet, and its deals would then go unpaid.
        super().__post_init__()
        rules, play = self.rules, self.fixed_play
        strategies.read_strategy(self.strategy, rules)
        if play is not None and not strategies.allows(rules, play):
            raise InputError(f"{rules.label} does not allow giving up just those ties.")
        for bet in self.side_stakes:
            rules.find_bet(bet)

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
    def stakes(self) -> Stakes:
        """The money on the main bet, and on each side bet that is placed beside it."""
        return {MAIN: self.stake, **self.side_stakes}

    @property
    def whole_bet(self) -> str:
        """The name of all that is staked: "combined" with side stakes, and else "main"."""
        return COMBINED if self.side_stakes else MAIN

    def stake_on(self, bet: str) -> Rational | None:
        """A bet's own stake, or else the main bet's, kept within that bet's limits.

        With no stake at all, a bet with a prize is valued at its least stake.
        """
        if (bet := self.find_bet(bet)) not in self.rules.side_bets:
            return self.stake
        limits = self.rules.limits_of(bet)
        if self.stake is None:
            return limits.minimum if self.rules.side_bets[bet].has_prize else None
        return self.side_stakes.get(bet) or limits.nearest(self.stake)

    def find_bet(self, name: str) -> str:
        """The bet that a name stands for. With side stakes, "combined" is all of them together."""
        return COMBINED if name == COMBINED and self.side_stakes else self.rules.find_bet(name)

    @property
    def dealer(self) -> Dealer:
        """The player-dealer's terms, which the rules must have."""
        self.rules.find_bet(DEALER)
        assert self.rules.dealer
        return self.rules.dealer

    @cached_property
    def choices(self) -> tuple[strategies.Choice, ...]:
        """War against giving up, for each group of ties; empty if there is no choice."""
        return strategies.choices(self.rules, self.stakes)

    @cached_property
    def given_up(self) -> Play:
        """The ties that are given up."""
        if self.fixed_play is not None:
            return self.fixed_play
        is_best = self.strategy == strategies.BEST
        return strategies.play_of(self.rules, self.strategy, self.choices if is_best else ())

    @property
    def surrendered(self) -> frozenset[int]:
        """The ranks whose ties are given up, for a calculation that cannot follow suits."""
        ranks = frozenset(tie for tie in self.given_up if isinstance(tie, int))
        if ranks != self.given_up:
            raise InputError(
                f"this cannot be worked out for a play that depends on suits ({self.play}): "
                "choose the strategy war or surrender."
            )
        return ranks

    @cached_property
    def play(self) -> str:
        """What the strategy comes to, in words: "always war"."""
        return strategies.play_in_words(self.rules, self.given_up)

    @cached_property
    def _bets(self) -> dict[str, Bet]:
        return {}

    def bet(self, name: str = MAIN) -> Bet:
        """The outcome table of "main", a side bet, or "dealer" from the player-dealer's side."""
        if (name := self.find_bet(name)) not in self._bets:
            stakes = {name: self.stake_on(name)} if name in self.rules.bets else self.stakes
            self._bets[name] = tabulate_bet(self.rules, stakes, self.given_up)
        return self._bets[name]

    def placed_bet(self, name: str) -> Bet:
        """The same, refusing a bet that this play never places."""
        if self.side_stakes and self.find_bet(name) == DEALER:
            raise InputError("a player-dealer's figures are without side bets: leave those out.")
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
        bet, figure = find_figure(self.rules, name, self.find_bet)
        if figure.amount:
            given = {"table": table, "outcome": outcome}[figure.needs]
            return figure.amount(self.rules, self.stake, given)
        return figure.of(self.bet(bet))

    def figures(self, bet: str = MAIN) -> dict[str, Expr | None]:
        """All of one bet's figures that need nothing more to be named."""
        table = self.bet(bet)
        listed = (each for each in catalogue(table.name).values() if each.value and each.is_listed)
        return {each.name: each.of(table) for each in listed}

    def vary(self, changes: Mapping[str, object], note: str | None = None) -> "Analysis":
        """The game with dotted keys of its rules changed, and its label saying so."""
        rules = varying.vary(self.rules, changes, note)
        for bet, stake in self.stakes.items():
            if stake and rules.limits_of(bet) != self.rules.limits_of(bet):
                _read_stake(rules, bet, stake)
        return replace(self, rules=rules)

    def with_strategy(self, strategy: str) -> "Analysis":
        """The same game under another strategy."""
        return replace(
            self, strategy=strategies.read_strategy(strategy, self.rules), fixed_play=None
        )

    def with_play(self, play: Play) -> "Analysis":
        """The same game for a player who gives up just these ties, however it varies."""
        return replace(self, fixed_play=play)

    def played_for(self, bet: str, *, worst: bool = False, per_wagered: bool = False) -> "Analysis":
        """The same game under the play that is best, or worst, for one bet's RTP."""
        sign, stakes = -1 if worst else 1, self.bet(bet).stakes
        return self.with_play(strategies.extreme_play(self.rules, stakes, sign, per_wagered))

    def across_stakes(self, bet: str) -> list["Analysis"]:
        """This game, and the same at each limit of a wager whose odds its stake changes.

        A game without a stake stands for one that is too small for the cap, where there is no
        minimum, or so large that the fee does not count, where there is no maximum.
        """
        bet = self.find_bet(bet)
        side_bet, limits = self.rules.side_bets.get(bet), self.rules.limits_of(bet)
        above = side_bet and capped_above(side_bet)
        has_prize = side_bet and side_bet.has_prize
        if not (above or has_prize or (bet == MAIN and self.rules.fee)):
            return [self]
        alone = replace(self, stake=None, side_stakes=FrozenDict())
        games = [replace(alone, stake=end) for end in (limits.minimum, limits.maximum) if end]
        if above and not (limits.minimum or has_prize):
            games.insert(0, alone)
        elif bet == MAIN and not limits.maximum:
            games.append(alone.vary({"fee": 0}, "before its fee"))
        if self.stake_on(bet) is None and above and limits.nearest(above) > above:
            return games  # no stake that is allowed has the uncapped odds
        return [self, *(game for game in games if game.stake_on(bet) != self.stake_on(bet))]

    @cached_property
    def beatable(self) -> Mapping[str, "Analysis"]:
        """Each wager that some approved shoe, play and stake beat, and the game with them."""
        found: dict[str, Analysis] = {}
        shoes = [self, *(replace(self, rules=x) for x in varying.every_shoe(self.rules)[1:])]
        for bet, own in product(self.wagers, shoes):
            for game in (each.played_for(bet) for each in own.across_stakes(bet)):
                if game.bet(bet).total and game.bet(bet).net.mean > 0:
                    found.setdefault(bet, game)
        return FrozenDict(found)

    def depends_on_strategy(self, bet: str) -> bool:
        """Whether war and giving up give a bet different odds."""
        if self.bet(bet).cards == 2 or not self.choices:
            return False
        war, surrender = (self.with_strategy(s).bet(bet) for s in strategies.offered(self.rules))
        return war.net != surrender.net

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each line of a paytable that no strategy can ever be paid."""
        # Whether a prize beats another line depends on the stake, so such a bet gets no warning.
        games = [self.with_strategy(strategy) for strategy in strategies.offered(self.rules)]
        return tuple(
            f"the line {quoted(line.name)} of the side bet {quoted(name)} can never be paid: "
            "its cards cannot be dealt, or a line at least as good always applies."
            for name, bet in self.rules.side_bets.items()
            if not bet.has_prize
            for line in bet.pays
            if not any(o.event == line.name for game in games for o in game.bet(name).possible)
        )


GameLike: TypeAlias = Analysis | RulesLike


def analyse(
    rules: RulesLike = DEFAULT_RULES,
    *,
    strategy: str = "best",
    stake: Number | None = None,
    side_stakes: Mapping[str, Number] | None = None,
) -> Analysis:
    """The odds of a game. `stake` is the initial bet in money, which a fee or a cap needs.

    `side_stakes`, such as {"tie": 5}, places side bets beside it. The bet "combined" is then
    all of them together, and the best play is the best for that.
    """
    loaded = load_rules(rules)
    amount = None if stake is None else _read_stake(loaded, MAIN, stake)
    if not isinstance(side_stakes, Mapping | None):
        raise InputError('side stakes are a dict of amounts by bet, such as {"tie": 5}.')
    sides: dict[str, Rational] = {}
    for typed, side in (side_stakes or {}).items():
        if (bet := loaded.find_bet(typed)) not in loaded.side_bets:
            raise InputError(f"{quoted(typed)} is not a side bet.")
        if bet in sides:
            raise InputError(f"the {bet} bet is staked twice, once as {quoted(typed)}.")
        sides[bet] = _read_stake(loaded, bet, side)
    if sides and amount is None:
        raise InputError("a side bet stands beside a main bet: give a stake too.")
    if sides and COMBINED in loaded.side_bets:
        raise InputError(f'"{COMBINED}" names bets placed together: rename that side bet.')
    return Analysis(loaded, strategies.read_strategy(strategy, loaded), amount, FrozenDict(sides))


def _read_stake(rules: Rules, bet: str, typed: Number) -> Rational:
    with located("stake" if bet == MAIN else f"stake on {quoted(bet)}"):
        stake = read_positive_money(typed)
        if rules.is_foreign(typed):
            raise InputError(f"{quoted(typed)} is not in the game's currency, {rules.currency}.")
    if rules.limits_of(bet).nearest(stake) != stake:
        raise InputError(
            f"a stake of {rules.money(stake)} is outside the limits of the {bet} bet: "
            f"bet {limits_in_words(rules, bet)}."
        )
    return stake


def game_of(game: GameLike) -> Analysis:
    """A game as it was analysed, or else a preset, a file or rules under the best play."""
    return game if isinstance(game, Analysis) else analyse(game)
