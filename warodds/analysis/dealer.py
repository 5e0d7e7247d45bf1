"""The player-dealer's side of the game."""

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.strategy import SURRENDER, WAR
from warodds.errors import InputError, located
from warodds.exact import Number, read_share
from warodds.game.dealer import COMMISSION_BASES, DealerTable
from warodds.game.rules import DEALER, MAIN
from warodds.values import Record, Result

_QUARTER_POINT = Rational(1, 400)


class DealerResult(Record):
    """One outcome of the player's bet in money, from the dealer's side."""

    outcome: str
    probability: Rational
    wagered: Rational
    gross: Rational
    commission: Rational
    net: Rational  # after commission and any flat fee


class DealerOdds(Record, Result):
    """Edges are per initial bet, without side bets. Dicts by base have "total" and "initial"."""

    view = "dealer"

    game: Analysis
    edge_before_commission: Rational
    edge: Rational
    break_even_commission: dict[str, Rational]
    ladder: dict[Rational, dict[str, Rational]]  # rate, then base; holds the stated rate
    surrender_rate: Rational | None
    edge_at_surrender_rate: Rational | None
    results: tuple[DealerResult, ...]  # for the stake, or for one unit
    balances: tuple[tuple[DealerTable, Rational], ...]
    points_spent: Rational | None  # each round, for the stake
    points_cost: Rational | None  # the expected loss in playing to earn them
    break_even_stake: Rational | None = None  # where a flat fee takes the whole edge, if any does


def dealer_odds(
    game: GameLike, *, surrender_rate: Number | None = None, table: str | None = None
) -> DealerOdds:
    """The player-dealer's figures. `table` checks the stake against that table's limits."""
    game = game_of(game)
    dealer, stake = game.dealer, game.stake or Rational(1)
    even = _break_even_stake(game)
    if even and not game.stake:
        raise InputError(
            f"{game.rules.label} has a flat fee, so the edge depends on the bet: give a stake. "
            f"The dealer breaks even at {game.rules.money(even)}."
        )
    tables = dealer.tables if table is None else (dealer.table(table),)
    if table is not None and game.stake and not tables[0].minimum <= stake <= tables[0].maximum:
        raise InputError(
            f"a stake of {game.rules.money(stake)} is outside the limits of table "
            f"{tables[0].name}: "
            f"bet from {game.rules.money(tables[0].minimum)} to "
            f"{game.rules.money(tables[0].maximum)}."
        )
    with located("surrender rate"):
        share = None if surrender_rate is None else read_share(surrender_rate)
    bet, paytable = game.bet(DEALER), settlement.paytable(game.rules)
    gross = -sum(paytable[o.name].pays * o.probability for o in bet.outcomes)
    after_fee = gross - settlement.fee(game.rules, DEALER, game.stake)
    same_play = game.with_play(game.surrendered)
    spent = cost = None
    if dealer.points:
        spent = dealer.points.spent * bet.wagered.mean * stake
        if game.stake or not game.rules.fee:
            cost = spent / dealer.points.earned * -game.bet(MAIN).net.mean / bet.wagered.mean
    return DealerOdds(
        game=game,
        edge_before_commission=gross,
        edge=_edge(game),
        break_even_commission={
            base: after_fee / settlement.commission_base(base, bet.wagered.mean)
            for base in COMMISSION_BASES
        },
        ladder={
            rate: {
                base: _edge(
                    same_play.vary({"dealer.commission": rate, "dealer.commission_on": base})
                )
                for base in COMMISSION_BASES
            }
            for rate in _rates_around(dealer.commission)
        },
        surrender_rate=share,
        edge_at_surrender_rate=None if share is None else _edge_if_giving_up(game, share),
        results=tuple(
            DealerResult(
                outcome.name,
                outcome.probability,
                outcome.wagered * stake,
                -paytable[outcome.name].pays * stake,
                settlement.commission(dealer, outcome.wagered) * stake,
                outcome.net * stake,
            )
            for outcome in bet.possible
        ),
        balances=tuple((t, game.figure("dealer.required_balance", table=t.name)) for t in tables),
        points_spent=spent,
        points_cost=cost,
        break_even_stake=even,
    )


def _edge(game: Analysis) -> Rational:
    return game.figure("dealer.edge")


def _break_even_stake(game: Analysis) -> Rational | None:
    before_fee = _edge(game.vary({"dealer.fee": 0})) if game.dealer.fee else 0
    return game.dealer.fee / before_fee if before_fee > 0 else None


def _edge_if_giving_up(game: Analysis, share: Rational) -> Rational:
    with located("a surrender rate needs a choice on a tie"):
        war, surrender = game.with_strategy(WAR), game.with_strategy(SURRENDER)
    return (1 - share) * _edge(war) + share * _edge(surrender)


def _rates_around(stated: Rational) -> list[Rational]:
    nearest = int(stated / _QUARTER_POINT + Rational(1, 2))
    rates = {stated, *(step * _QUARTER_POINT for step in range(nearest - 2, nearest + 3))}
    return sorted(rate for rate in rates if 0 <= rate <= 1)
