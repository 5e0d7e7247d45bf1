"""A whole table against one dealer: one shoe, one dealer card and one dealer war card."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.affordable import require_affordable
from warodds.analysis.table.liability import (
    Liability,
    commission_on,
    covering_balance,
    liability_at,
    read_seats,
)
from warodds.analysis.table.sums import Worth, is_affordable, table_total
from warodds.analysis.table.tallies import Tally, count_tables
from warodds.analysis.work import require_countable
from warodds.engine import settlement
from warodds.engine.bets import count_outcomes
from warodds.engine.distribution import Distribution
from warodds.engine.game import Analysis, GameLike, analyse, game_of
from warodds.engine.settlement import LOSE, ONE, WIN, ZERO
from warodds.errors import InputError, plural, several
from warodds.exact import Number
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import DEALER, MAIN, Rules
from warodds.values import Record, Result

_AT_WAR = [Worth(flat=Rational(x)) for x in Tally(0, 0, wars_won=1, wars_tied=1, wars_lost=1)]


class Winnings(NamedTuple):
    """What a player wins on a bet, and the commission that a player-dealer pays on it."""

    won: Rational = ZERO
    commission: Rational = ZERO

    def plus(self, other: "Winnings") -> "Winnings":
        """The two together."""
        return Winnings(self.won + other.won, self.commission + other.commission)

    def times(self, factor: Rational | int) -> "Winnings":
        """The same for a stake that is so many times as large."""
        return Winnings(self.won * factor, self.commission * factor)


class _Ending(NamedTuple):
    """One outcome of a seat's main bet."""

    chance: Rational
    main: Winnings  # on each unit staked
    sides: Winnings  # on all the side bets that the outcome decides


class Seats(Record, Result):
    """Amounts are in initial bets, or in money where each seat has a stake of its own.

    The distributions count the main bet, and each side bet that a seat's own outcome decides.
    """

    view = "seats"

    game: Analysis
    seats: int
    stakes: tuple[Rational, ...]  # each seat's own, if they were given
    total: Distribution  # the players' net results, added
    wars: Distribution  # the number of seats that go to war
    bank: Distribution  # what the dealer's side wins on the cards, before commission and fees
    dealer: Distribution | None  # the player-dealer's net result, after them
    independent_variance: Rational  # of the total, if each seat had a dealer of its own
    left_out: dict[str, Winnings]  # the table's mean on each of the other side bets

    @property
    def unit(self) -> Rational:
        """The money that an amount of 1 stands for."""
        return _unit(self.game, self.stakes)

    @property
    def mean(self) -> Rational:
        """The players' expected total on all their bets."""
        return self.total.mean + sum(bet.won for bet in self.left_out.values())

    @property
    def dealer_mean(self) -> Rational | None:
        """The player-dealer's expected result on all the bets."""
        paid = sum(bet.won + bet.commission for bet in self.left_out.values())
        return self.dealer and self.dealer.mean - paid

    @property
    def correlation(self) -> Rational | None:
        """The correlation between the results of two seats, where all stakes are equal."""
        if self.seats == 1 or not self.independent_variance or len(set(self.stakes)) > 1:
            return None
        return (self.total.variance / self.independent_variance - 1) / (self.seats - 1)

    @cached_property
    def liability(self) -> Liability:
        """The bank's greatest loss on all the bets, in money, whatever the players choose."""
        return liability_at(self.game.rules, self._money, self.game.side_stakes)

    @cached_property
    def cover(self) -> Liability | None:
        """The same for a player-dealer, with the commission and the fee."""
        if self.dealer is None:
            return None
        return covering_balance(self.game.rules, self._money, self.game.side_stakes)

    @property
    def covering_balance(self) -> Rational | None:
        """What covers a player-dealer on all the bets, whatever the players choose."""
        return self.cover and self.cover.amount / self.unit

    @property
    def _money(self) -> Sequence[Rational]:
        return self.stakes or [self.unit] * self.seats


def seats(
    game: GameLike, count: int | str | None = None, *, stakes: str | Iterable[Number] | None = None
) -> Seats:
    """The exact results of a table with `count` seats, or with a seat for each of the `stakes`.

    The `stakes` replace the game's own stake. Every seat places the game's side stakes.
    """
    typed = (
        [] if stakes is None else several(stakes.split(",") if isinstance(stakes, str) else stakes)
    )
    if count is None and not typed:
        raise InputError("give the number of seats, or a stake for each seat.")
    number = read_seats(len(typed) or count)
    if count is not None and (stated := read_seats(count)) != number:
        raise InputError(
            f"the table has {plural(stated, 'seat')} and {plural(number, 'stake')}: "
            "give one stake for each seat."
        )
    game, own = _with_stakes(game_of(game), typed)
    _require_covered(game, number)
    rules, unit, sizes = game.rules, _unit(game, own), own or (ONE,) * number
    fee, dealer_fee = (settlement.fee(rules, bet, game.stake and unit) for bet in (MAIN, DEALER))
    endings, left_out = _endings(game, unit)

    def worths(worth: Callable[[Winnings], Rational], flat: Rational = ZERO) -> list[Worth | None]:
        return [x and Worth(worth(x.main), worth(x.sides) + flat) for x in endings]

    players, bank = worths(lambda x: x.won, -fee), worths(lambda x: -x.won)
    dealer = worths(lambda x: -x.won - x.commission)
    _require_few_totals([players, dealer] if rules.dealer else [players], sizes)
    tallies = count_tables(game.shoe, number, rules.ranking, game.surrendered)
    return Seats(
        game,
        number,
        own,
        total=table_total(tallies, players, sizes),
        wars=table_total(tallies, _AT_WAR, [ONE]),
        bank=table_total(tallies, bank, sizes),
        dealer=table_total(tallies, dealer, sizes, -dealer_fee) if rules.dealer else None,
        independent_variance=sum(
            _variance(endings, size) * count for size, count in Counter(sizes).items()
        ),
        left_out={bet: mean.times(number) for bet, mean in left_out.items()},
    )


def _unit(game: Analysis, stakes: Sequence[Rational]) -> Rational:
    return ONE if stakes else game.stake or ONE


def _with_stakes(game: Analysis, typed: Sequence[Number]) -> tuple[Analysis, tuple[Rational, ...]]:
    """The game at the first of these stakes, and all of them as amounts."""
    require_countable(game, times=len(typed))  # the play is found for each stake
    require_affordable(game, "working out a table", times=1)
    stakes = tuple(analyse(game.rules, stake=each).stake for each in typed)
    if None in stakes:
        raise InputError("every seat needs a stake.")
    games = [replace(game, stake=stake) for stake in dict.fromkeys(stakes)] or [game]
    if len({each.given_up for each in games}) > 1:
        raise InputError(
            "the best play on a tie is not the same at all these stakes, and a table needs one "
            "play for every seat: choose the strategy war or surrender."
        )
    return games[0], stakes


def _require_covered(game: Analysis, count: int) -> None:
    rules, goes_to_war = game.rules, game.surrendered != ALL_RANKS
    if rules.multiplier:
        raise InputError(
            "a table cannot be worked out with a multiplier, because all the seats share it."
        )
    if rules.max_pairs > 2 and goes_to_war:
        raise InputError(
            "a table cannot be worked out with repeated wars: set war.max_ties=2, "
            "or use the strategy surrender."
        )
    needed = rules.cards_taken(wars=int(goes_to_war), seats=count)
    game.shoe.require(needed, f"a round with {plural(count, 'seat')}")


def _require_few_totals(sides: list[list[Worth | None]], stakes: Sequence[Rational]) -> None:
    def fits(count: int) -> bool:
        return all(is_affordable(worths, stakes[:count]) for worths in sides)

    if len(set(stakes)) > 1 and not fits(len(stakes)):
        fitting = next(count for count in range(len(stakes), 0, -1) if fits(count))
        raise InputError(
            f"these {len(stakes)} stakes give too many different totals to work out: the first "
            f"{fitting} would fit, and more may fit if the stakes are rounder or more are equal."
        )


def _endings(game: Analysis, unit: Rational) -> tuple[list[_Ending | None], dict[str, Winnings]]:
    """Each outcome of a tally, if it can occur, and one seat's mean on each bet left out."""
    rules, left_out = game.rules, {}
    chances = {outcome.name: outcome.probability for outcome in game.bet().possible}
    decided = dict.fromkeys(chances, Winnings())
    for bet, stake in game.side_stakes.items():
        joint = _beside_main(game, bet)
        if len(joint) == len(chances):  # each outcome of the main bet has just one result
            for outcome, winnings in joint:
                decided[outcome] = decided[outcome].plus(winnings.times(stake / unit))
        else:
            parts = (winnings.times(chance) for (_, winnings), chance in joint.items())
            left_out[bet] = reduce(Winnings.plus, parts).times(stake / unit)
    main = _winnings(rules, MAIN, None)
    names = (WIN, LOSE, settlement.given_up(rules), *settlement.WAR_OUTCOMES.values())
    endings = [_Ending(chances[x], main[x], decided[x]) if x in chances else None for x in names]
    return endings, left_out


def _beside_main(game: Analysis, bet: str) -> dict[tuple[str, Winnings], Rational]:
    """The chance of each outcome of the main bet together with each result of a side bet."""
    stakes = {MAIN: game.stake, bet: game.side_stakes[bet]}
    winnings = _winnings(game.rules, bet, stakes[bet])
    joint: Counter[tuple[str, Winnings]] = Counter()
    for (_, (main, side)), ways in count_outcomes(game.rules, stakes, game.given_up).items():
        joint[str(main), winnings[side] if side else Winnings()] += ways
    return {key: Rational(ways, joint.total()) for key, ways in joint.items() if ways}


def _winnings(rules: Rules, bet: str, stake: Rational | None) -> dict[str, Winnings]:
    return {
        outcome: Winnings(pays, commission_on(rules, bet, wagered))
        for outcome, (pays, wagered) in settlement.paytable(rules, bet, stake).items()
    }


def _variance(endings: list[_Ending | None], stake: Rational) -> Rational:
    """The variance of one seat's result."""
    results = [(x.chance, x.main.won * stake + x.sides.won) for x in endings if x]
    mean = sum(chance * result for chance, result in results)
    return sum(chance * (result - mean) ** 2 for chance, result in results)
