"""The player-dealer's side of the game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.affordable import require_affordable
from warodds.analysis.table.liability import Liability, covering_balance, read_seats, require_cards
from warodds.engine import settlement
from warodds.engine.bets import Outcome
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.settlement import ONE
from warodds.engine.strategy import SURRENDER, WAR
from warodds.errors import InputError, located, plural
from warodds.exact import Number, read_share
from warodds.game.dealer import COMMISSION_BASES, DealerTable
from warodds.game.rules import DEALER, MAIN
from warodds.values import Record, Result

MAX_TABLES_WITH_SIDE_BETS = 10  # the worst case of each can take a few seconds to find
_QUARTER_POINT = Rational(1, 400)


class DealerResult(Record):
    """One outcome of a seat's bets in money, from the dealer's side."""

    outcome: str
    probability: Rational
    wagered: Rational
    gross: Rational
    commission: Rational
    net: Rational  # after commission, and this seat's share of any flat fee


class DealerOdds(Record, Result):
    """Edges are per initial bet, and count the game's side stakes.

    Dicts by base have "total" and "initial". Money is for the stake, or for a bet of 1.
    """

    view = "dealer"

    game: Analysis
    seats: int
    edge_before_commission: Rational
    edge: Rational
    break_even_commission: dict[str, Rational]
    break_even_stake: Rational | None  # at each seat, where a flat fee takes the whole edge
    ladder: dict[Rational, dict[str, Rational]]  # rate, then base; holds the stated rate
    surrender_rate: Rational | None
    edge_at_surrender_rate: Rational | None
    results: tuple[DealerResult, ...]  # for one seat
    cover: Liability  # the balance for one round at all the seats
    table_covers: dict[DealerTable, Liability]  # the same, at each table type's maximum bet
    points_spent: Rational | None  # each round, on all the seats
    points_cost: Rational | None  # the expected loss in playing to earn them

    @property
    def mean(self) -> Rational:
        """The dealer's expected result in a round at all the seats, in money."""
        return self.edge * self.seats * (self.game.stake or ONE)

    @property
    def balances(self) -> tuple[tuple[DealerTable, Rational], ...]:
        """Each table type, with the balance that it requires."""
        return tuple((table, cover.amount) for table, cover in self.table_covers.items())


class _Seat(NamedTuple):
    """The dealer's averages against one seat, per initial bet."""

    gross: Rational
    wagered: Rational

    @classmethod
    def of(cls, game: Analysis) -> "_Seat":
        outcomes = _outcomes(game)
        return cls(
            sum(-outcome.pays * outcome.probability for outcome in outcomes),
            sum(outcome.wagered * outcome.probability for outcome in outcomes),
        )

    def after(self, rate: Rational, base: str) -> Rational:
        return self.gross - rate * settlement.commission_base(base, self.wagered)


def dealer_odds(
    game: GameLike,
    *,
    surrender_rate: Number | None = None,
    table: str | None = None,
    seats: int | str = 1,
) -> DealerOdds:
    """The player-dealer's figures, against so many `seats` that each place the game's stakes.

    `table` checks the stake against that table's limits.
    """
    game, count = game_of(game), read_seats(seats)
    rules, dealer, stake = game.rules, game.dealer, game.stake or ONE
    require_cards(rules, count)
    require_affordable(game, "working out the dealer's edge", times=1)
    tables = dealer.tables if table is None else (_checked_table(game, table),)
    if game.side_stakes and len(tables) > MAX_TABLES_WITH_SIDE_BETS:
        raise InputError(
            f"the balances of {len(tables):,} table types with side bets could take too long: up "
            f"to {MAX_TABLES_WITH_SIDE_BETS} would fit. Choose one table."
        )
    with located("surrender rate"):
        share = None if surrender_rate is None else read_share(surrender_rate)
    seat, terms = _Seat.of(game), (dealer.commission, dealer.commission_on)
    even = None
    if dealer.fee and seat.after(*terms) > 0 and not game.side_stakes:
        even = dealer.fee / count / seat.after(*terms)
        if not game.stake:
            raise InputError(
                f"{rules.label} has a flat fee, so the edge depends on the bet: give a stake. With "
                f"{plural(count, 'seat')}, the dealer breaks even at {rules.money(even)} a seat."
            )
    fee = settlement.fee(rules, DEALER, game.stake) / count
    spent, cost = _points(game, seat, count)
    return DealerOdds(
        game=game,
        seats=count,
        edge_before_commission=seat.gross,
        edge=seat.after(*terms) - fee,
        break_even_commission={
            base: (seat.gross - fee) / settlement.commission_base(base, seat.wagered)
            for base in COMMISSION_BASES
        },
        break_even_stake=even,
        ladder={
            rate: {base: seat.after(rate, base) - fee for base in COMMISSION_BASES}
            for rate in _rates_around(dealer.commission)
        },
        surrender_rate=share,
        edge_at_surrender_rate=None
        if share is None
        else _giving_up(game, share).after(*terms) - fee,
        results=tuple(_results(game, fee)),
        cover=_cover(game, stake, count),
        table_covers={each: _cover(game, each.maximum, count) for each in tables},
        points_spent=spent,
        points_cost=cost,
    )


def _checked_table(game: Analysis, name: str) -> DealerTable:
    table, money = game.dealer.table(name), game.rules.money
    if game.stake and not table.minimum <= game.stake <= table.maximum:
        raise InputError(
            f"a stake of {money(game.stake)} is outside the limits of table {table.name}: "
            f"bet from {money(table.minimum)} to {money(table.maximum)}."
        )
    return table


def _outcomes(game: Analysis) -> tuple[Outcome, ...]:
    """What a seat's bets can come to. A player's fee is not the dealer's, so it needs no stake."""
    staked = game if game.stake else replace(game, stake=ONE)
    return staked.bet(game.whole_bet).possible


def _results(game: Analysis, fee: Rational) -> Iterator[DealerResult]:
    stake = game.stake or ONE
    for outcome in _outcomes(game):
        commission = settlement.commission(game.dealer, outcome.wagered)
        amounts = outcome.wagered, -outcome.pays, commission, -outcome.pays - commission - fee
        yield DealerResult(outcome.name, outcome.probability, *(x * stake for x in amounts))


def _cover(game: Analysis, stake: Rational, seats: int) -> Liability:
    if seats > 1 or game.side_stakes:
        return covering_balance(game.rules, [stake] * seats, game.side_stakes)
    # The figure "dealer.required_balance", which is exact for any shoe.
    return Liability(settlement.required_balance(game.rules, stake) * stake, True, {MAIN: stake})


def _points(game: Analysis, seat: _Seat, seats: int) -> tuple[Rational | None, Rational | None]:
    """The points that a round spends, and what it costs to earn them with the same bets."""
    if not (points := game.dealer.points):
        return None, None
    spent = points.spent * seat.wagered * seats * (game.stake or ONE)
    if game.rules.fee and not game.stake:
        return spent, None
    return spent, spent / points.earned * -game.bet(game.whole_bet).net.mean / seat.wagered


def _giving_up(game: Analysis, share: Rational) -> _Seat:
    """The averages against a player who gives up this share of ties."""
    with located("a surrender rate needs a choice on a tie"):
        plays = [_Seat.of(game.with_strategy(strategy)) for strategy in (WAR, SURRENDER)]
    return _Seat(*((1 - share) * war + share * give for war, give in zip(*plays, strict=True)))


def _rates_around(stated: Rational) -> list[Rational]:
    nearest = int(stated / _QUARTER_POINT + Rational(1, 2))
    rates = {stated, *(step * _QUARTER_POINT for step in range(nearest - 2, nearest + 3))}
    return sorted(rate for rate in rates if 0 <= rate <= 1)
