"""The most that one round can cost the bank or a player-dealer, whatever the players choose."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sympy import Rational

from warodds.analysis.table.hands import Hands
from warodds.analysis.table.worst import worst_deal
from warodds.engine import settlement
from warodds.engine.game import GameLike, game_of
from warodds.engine.settlement import ZERO, Settled
from warodds.errors import located, plural
from warodds.exact import common_step, read_whole
from warodds.game.rules import MAIN, Rules
from warodds.values import Record

MAX_SEATS = 20
_CENT = Rational(1, 100)


class Liability(Record):
    """The most that the seats can win together in a round, in money, without their stakes."""

    amount: Rational
    is_reached: bool  # by a deal from this shoe; if not, the amount is only an upper bound
    stakes: dict[str, Rational]  # the greatest on each bet that is counted
    unlimited: tuple[str, ...] = ()  # side bets that are left out, since nothing limits them


def read_seats(count: object) -> int:
    """A number of seats at one table."""
    with located("seats"):
        return read_whole(count, 1, MAX_SEATS)


def require_cards(rules: Rules, seats: int) -> None:
    """Refuse a shoe that could run out if every seat went to war."""
    rules.shoe.require(rules.cards_needed(seats), f"a round with {plural(seats, 'seat')}")


def commission_on(rules: Rules, bet: str, wagered: Rational) -> Rational:
    """A player-dealer's commission on one unit of a bet. "Total bets" includes side bets."""
    if rules.dealer and (bet == MAIN or rules.dealer.commission_on == "total"):
        return settlement.commission(rules.dealer, wagered)
    return ZERO


def greatest_liability(game: GameLike, seats: int | str = 1) -> Liability | None:
    """The bank's greatest loss in a round, before any fee; None if nothing limits the main bet.

    Each seat has the game's stake and side stakes. In a game without a stake, each seat may put
    any amount within the limits on each bet, and may leave out a side bet.
    """
    game, count = game_of(game), read_seats(seats)
    rules = game.rules
    require_cards(rules, count)
    if game.stake:
        return liability_at(rules, [game.stake] * count, game.side_stakes)
    allowed = {bet: ends for bet in rules.wagers if (ends := _ends_of_limits(rules, bet))}
    if MAIN not in allowed:
        return None
    unlimited = tuple(bet for bet in rules.wagers if bet not in allowed)
    return replace(_greatest(rules, allowed, [ZERO] * count, False), unlimited=unlimited)


def liability_at(
    rules: Rules,
    stakes: Sequence[Rational],
    side_stakes: Mapping[str, Rational],
    with_commission: bool = False,
) -> Liability:
    """The greatest loss to seats with these main bets, which each have the same side stakes."""
    least = min(stakes)
    allowed = {bet: [stake] for bet, stake in {MAIN: least, **side_stakes}.items()}
    found = _greatest(rules, allowed, [stake - least for stake in stakes], with_commission)
    return replace(found, stakes={MAIN: max(stakes), **side_stakes})


def covering_balance(
    rules: Rules, stakes: Sequence[Rational], side_stakes: Mapping[str, Rational]
) -> Liability:
    """What a player-dealer must hold to pay those seats, the commission and the fee."""
    assert rules.dealer
    found = liability_at(rules, stakes, side_stakes, with_commission=True)
    return replace(found, amount=max(found.amount + rules.dealer.fee, ZERO))


def _ends_of_limits(rules: Rules, bet: str) -> set[Rational]:
    """The stakes among which the best for any outcome is found; empty if there is no greatest."""
    limits, side_bet = rules.limits_of(bet), rules.side_bets.get(bet)
    if not side_bet:
        return {limits.minimum or ZERO, limits.maximum} if limits.maximum else set()
    most, wins = limits.maximum, [x.odds for x in side_bet.pays if x.odds and x.odds > 0]
    if not most and side_bet.max_win and wins:
        most = limits.nearest(side_bet.max_win / min(wins))  # every win then reaches the cap
    if not most:
        return set()
    # A prize replaces the stake, so it gains most on the least stake.
    return {ZERO, most, limits.minimum or _CENT} if side_bet.has_prize else {ZERO, most}


def _greatest(
    rules: Rules,
    allowed: Mapping[str, Collection[Rational]],
    extras: Sequence[Rational],
    with_commission: bool,
) -> Liability:
    """Each seat takes an `allowed` stake on each bet, and adds its extra to the main bet."""

    def cost(bet: str, settled: Settled) -> Rational:
        charge = commission_on(rules, bet, settled.wagered) if with_commission else ZERO
        return settled.pays + charge

    def costs(bet: str, stake: Rational) -> dict[str, Rational]:
        paytable = settlement.paytable(rules, bet, stake) if stake else {}
        return {outcome: stake * cost(bet, settled) for outcome, settled in paytable.items()}

    money = {bet: {x: costs(bet, x) for x in stakes} for bet, stakes in allowed.items()}
    unit = common_step(extras)
    rates = costs(MAIN, unit) if any(extras) else {}
    tables = [rates, *(table for by_stake in money.values() for table in by_stake.values())]
    step = common_step([amount for table in tables for amount in table.values()])

    def in_steps(table: Mapping[str, Rational]) -> dict[str | None, int]:
        return {outcome: int(amount / step) for outcome, amount in table.items()}

    def top(tables: Collection[Mapping[str, Rational]]) -> Rational:
        return max([ZERO, *(amount for table in tables for amount in table.values())])

    by_bet = {bet: {x: in_steps(table) for x, table in own.items()} for bet, own in money.items()}
    each_seat = sum(top(own.values()) for own in money.values())
    ceiling = len(extras) * each_seat + sum(extras) / unit * top([rates])
    amount, is_reached = worst_deal(
        rules,
        Hands(rules, by_bet, in_steps(rates)),
        sorted((int(extra / unit) for extra in extras), reverse=True),
        int(ceiling / step),
    )
    return Liability(amount * step, is_reached, {bet: max(x) for bet, x in allowed.items()})
