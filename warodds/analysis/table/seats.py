"""A whole table against one dealer: one shoe, one dealer card and one dealer war card."""

from collections import defaultdict
from operator import mul

from sympy import Rational

from warodds.analysis.table.tallies import Tally, count_tables
from warodds.engine import settlement
from warodds.engine.distribution import Distribution
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, plural
from warodds.exact import common_step, read_whole
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import DEALER
from warodds.values import Record, Result

MAX_SEATS = 20


class Seats(Record, Result):
    """Every seat stakes one unit on the main bet and follows the game's strategy."""

    view = "seats"

    game: Analysis
    seats: int
    total: Distribution  # the players' net results, added
    wars: Distribution  # the number of seats that go to war
    bank: Distribution  # what the dealer's side wins on the cards, before commission and fees
    dealer: Distribution | None  # the player-dealer's net result, after them

    @property
    def independent_variance(self) -> Rational:
        """The variance that the total would have if each seat had a dealer of its own."""
        return self.seats * self.game.bet().net.variance

    @property
    def correlation(self) -> Rational | None:
        """The correlation between two seats' results."""
        if self.seats == 1 or not self.independent_variance:
            return None
        return (self.total.variance / self.independent_variance - 1) / (self.seats - 1)

    @property
    def covering_balance(self) -> Rational | None:
        """What covers a player-dealer, whatever the players choose, in initial bets."""
        if self.dealer is None:
            return None
        return settlement.required_balance(self.game.rules, self.game.stake, self.seats)


def seats(game: GameLike, count: int | str) -> Seats:
    """The exact results of a table with `count` seats."""
    game = game_of(game)
    with located("seats"):
        number = read_whole(count, 1, MAX_SEATS)
    rules, at_war = game.rules, game.surrendered != ALL_RANKS
    if rules.max_pairs > 2 and at_war:
        raise InputError(
            "a table cannot be worked out with repeated wars: set war.max_ties=2, "
            "or use the strategy surrender."
        )
    needed = rules.cards_needed(number) if at_war else number + 1
    game.shoe.require(needed, f"a round with {plural(number, 'seat')}")
    tallies = count_tables(game.shoe, number, rules.ranking, game.surrendered)
    names = (
        settlement.WIN,
        settlement.LOSE,
        settlement.given_up(rules),
        *settlement.WAR_OUTCOMES.values(),
    )

    def summed(values: dict[str, Rational], extra: Rational | int = 0) -> Distribution:
        each = [values.get(name, Rational(0)) for name in names]
        return _weighted_sums(tallies, each, extra)

    outcomes = game.bet().outcomes
    dealer = None
    if rules.dealer:
        pays = {outcome.name: outcome.pays for outcome in game.bet(DEALER).outcomes}
        dealer = summed(pays, -settlement.fee(rules, DEALER, game.stake))
    return Seats(
        game,
        number,
        total=summed({outcome.name: outcome.net for outcome in outcomes}),
        wars=summed(dict.fromkeys(settlement.WAR_OUTCOMES.values(), Rational(1))),
        bank=summed({outcome.name: -outcome.pays for outcome in outcomes}),
        dealer=dealer,
    )


def _weighted_sums(
    tallies: dict[Tally, int], each: list[Rational], extra: Rational
) -> Distribution:
    step = common_step(each)
    units = [int(value / step) for value in each]
    sums: dict[int, int] = defaultdict(int)
    for tally, ways in tallies.items():
        sums[sum(map(mul, tally, units))] += ways
    return Distribution.of((total * step + extra, ways) for total, ways in sums.items())
