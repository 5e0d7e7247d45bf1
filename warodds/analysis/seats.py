"""A whole table against one dealer: one shoe, one dealer card and one dealer war card."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import comb, lcm
from operator import mul
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.game import Analysis
from warodds.engine import settlement
from warodds.engine.distribution import Distribution
from warodds.errors import InputError, located, plural
from warodds.exact import read_whole
from warodds.game.cards import ALL_RANKS, ascending
from warodds.game.rules import DEALER
from warodds.game.shoe import Shoe
from warodds.progress import track

MAX_SEATS = 20


class _Tally(NamedTuple):
    """How many seats end each way. A tie that is given up counts in `gave_up`."""

    wins: int
    losses: int
    gave_up: int = 0
    wars_won: int = 0
    wars_tied: int = 0
    wars_lost: int = 0

    def mirrored(self) -> "_Tally":
        return _Tally(
            self.losses, self.wins, self.gave_up, self.wars_lost, self.wars_tied, self.wars_won
        )


@dataclass(frozen=True)
class Seats:
    """Every seat stakes one unit on the main bet and follows the game's strategy."""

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
    def required_balance(self) -> Rational | None:
        """What covers a player-dealer, whatever the players choose, in initial bets."""
        if self.dealer is None:
            return None
        worst = min(self.game.bet(DEALER).outcomes, key=lambda outcome: outcome.pays)
        return max(-worst.net - (self.seats - 1) * worst.pays, Rational(0))


def seats(game: Analysis, count: int | str) -> Seats:
    """The exact results of a table with `count` seats."""
    with located("seats"):
        number = read_whole(count, 1, MAX_SEATS)
    rules = game.rules
    if rules.max_pairs > 2 and game._surrendered != ALL_RANKS:
        raise InputError(
            "a table cannot be worked out with repeated wars: set war.max_ties=2, "
            "or use the strategy surrender."
        )
    at_war = game._surrendered != ALL_RANKS
    needed = rules.cards_needed(number) if at_war else number + 1
    game.shoe.require(needed, f"a round with {plural(number, 'seat')}")
    tallies = _count_tables(game, number) if at_war else _count_without_war(game, number)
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
        dealer = summed(pays, -rules.dealer.fee / (game.stake or 1))
    return Seats(
        game,
        number,
        total=summed({outcome.name: outcome.net for outcome in outcomes}),
        wars=summed(dict.fromkeys(settlement.WAR_OUTCOMES.values(), Rational(1))),
        bank=summed({outcome.name: -outcome.pays for outcome in outcomes}),
        dealer=dealer,
    )


def _weighted_sums(
    tallies: dict[_Tally, int], each: list[Rational], extra: Rational
) -> Distribution:
    scale = lcm(*(value.q for value in each))
    units = [int(value * scale) for value in each]
    sums: dict[int, int] = defaultdict(int)
    for tally, ways in tallies.items():
        sums[sum(map(mul, tally, units))] += ways
    return Distribution.of((Rational(total, scale) + extra, ways) for total, ways in sums.items())


def _first_cards(
    shoe: Shoe, below: int, same: int, above: int, seats: int
) -> Iterator[tuple[_Tally, int]]:
    """Tables on which every tie is given up, once the dealer's card is dealt."""
    for ties, losses in product(range(seats + 1), repeat=2):
        if (wins := seats - ties - losses) >= 0:
            ways = comb(seats, ties) * comb(seats - ties, losses) * shoe.ways(same, ties, gone=1)
            yield (
                _Tally(wins, losses, ties),
                ways * shoe.ways(below, losses) * shoe.ways(above, wins),
            )


def _ranked(game: Analysis) -> list[tuple[int, int, int, int]]:
    """Each rank in order, with the cards below it, of it and above it."""
    ranked, below = [], 0
    for rank in ascending(game.rules.aces == "high"):
        count = game.shoe.ranks[rank]
        ranked.append((rank, below, count, game.shoe.size - below - count))
        below += count
    return ranked


def _count_without_war(game: Analysis, seats: int) -> dict[_Tally, int]:
    tallies: dict[_Tally, int] = defaultdict(int)
    for _, below, same, above in _ranked(game):
        for tally, ways in _first_cards(game.shoe, below, same, above, seats):
            tallies[tally] += same * ways
    return tallies


def _count_tables(game: Analysis, seats: int) -> dict[_Tally, int]:
    """The ordered deals of two cards for every seat and the dealer that end in each tally."""
    shoe, ranked = game.shoe, _ranked(game)
    tallies: dict[_Tally, int] = defaultdict(int)
    # The dealer's two ranks cut the shoe into bands. A war card below the first card is the
    # mirror image of one above it, and in an even shoe the two share their bands.
    bands: dict[tuple[int, int, int, int, int], list[bool]] = defaultdict(list)
    for place, (rank, below, same, above) in enumerate(ranked):
        if rank in game._surrendered:
            spare = shoe.ways(shoe.size, seats + 1, gone=seats + 1)
            for tally, ways in _first_cards(shoe, below, same, above, seats):
                tallies[tally] += same * ways * spare
            continue
        for other, (_, war_below, war_same, war_above) in enumerate(ranked):
            if not (same and war_same):
                continue
            if other >= place:
                between = max(war_below - below - same, 0)
                bands[below, same, between, war_same * (other > place), war_above].append(False)
            else:
                bands[above, same, below - war_below - war_same, war_same, war_below].append(True)
    counter = _BandCounter(shoe, seats)
    sums: list[dict[tuple[int, ...], int]] = [defaultdict(int), defaultdict(int)]
    for sizes, mirrors in track(bands.items(), len(bands), "Seating"):
        counted = list(counter.count(*sizes))
        for is_mirrored in mirrors:
            for key, ways in counted:
                sums[is_mirrored][key] += ways
    for is_mirrored, summed in zip((False, True), sums, strict=True):
        for (losses, won, tied, lost), ways in summed.items():
            wars = won + tied + lost
            tally = _Tally(seats - wars - losses, losses, 0, won, tied, lost)
            orders = (
                comb(seats, wars)
                * comb(seats - wars, losses)
                * comb(wars, lost)
                * comb(won + tied, won)
            )
            spare = shoe.ways(shoe.size, seats - wars, gone=2 + seats + wars)
            tallies[tally.mirrored() if is_mirrored else tally] += ways * orders * spare
    return tallies


class _BandCounter:
    """Counts the deals for one order of the seats, given the bands' sizes from low to high."""

    def __init__(self, shoe: Shoe, seats: int) -> None:
        self.seats, self.ways = seats, cache(shoe.ways)

    def count(
        self, below: int, first: int, between: int, second: int, above: int
    ) -> Iterator[tuple[tuple[int, int, int, int], int]]:
        """Ways by (losses, wars won, tied, lost). `second` is 0 if the dealer's cards tie."""
        ways, seats = self.ways, self.seats
        for wars in range(seats + 1):
            dealt = ways(first, 1 + wars, 0) * second if second else ways(first, 2 + wars, 0)
            if not dealt:
                return
            for losses, lost in product(range(seats - wars + 1), range(wars + 1)):
                wins, rest = seats - wars - losses, wars - lost
                if not second:
                    shared = dealt * ways(below, losses + lost, 0)
                    for tied in range(rest + 1):
                        won = rest - tied
                        tops = ways(first, tied, 2 + wars) * ways(above, wins + won, 0)
                        yield (losses, won, tied, lost), shared * tops
                    continue
                # Only the middle band can supply both a first-card win and a lost war.
                shared = (
                    dealt
                    * ways(below, losses, 0)
                    * sum(
                        comb(lost, middle)
                        * ways(between, middle, 0)
                        * ways(below + first, lost - middle, 1 + wars + losses)
                        * ways(between + second + above, wins, 1 + rest + middle)
                        for middle in range(lost + 1)
                    )
                )
                for tied in range(rest + 1):
                    won = rest - tied
                    yield (
                        (losses, won, tied, lost),
                        shared * ways(second, tied, 1) * ways(above, won, 0),
                    )
