"""The things that can be measured in any game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from sympy import Expr, Rational

from warodds.engine import settlement
from warodds.engine.figures import Kind, find_figure, full_name
from warodds.engine.game import Analysis
from warodds.errors import InputError

Measure = Callable[[Analysis], Expr | None]

BASE, STAKE, Z = "base", "stake", "z"  # the conventions that a table may leave open
WARS = frozenset(settlement.WAR_OUTCOMES.values())
_OF_MONEY = ("house_edge", "expected_value", "rtp", "standard_deviation", "average_wager")


@dataclass(frozen=True, eq=False)
class Quantity:
    """One thing that can be measured in any game."""

    name: str
    kind: Kind
    measure: Measure
    key: object = None  # the same for equal measures, where the name does not tell them apart
    is_exact: bool = False  # it is never rounded
    is_rtp: bool = False
    is_approximate: bool = False
    note: str = ""
    rivals: Mapping[str, Measure] = field(default_factory=dict)  # what its name may also mean


@dataclass(frozen=True, eq=False)
class Meaning:
    """A claim's quantity, or two where a convention of its table must choose."""

    options: tuple[Quantity, ...]
    convention: str = ""


def catalogued(
    game: Analysis, bet: str, name: str, table: str | None = None, outcome: str | None = None
) -> Quantity:
    """A figure of the catalogue."""
    _, figure = find_figure(game.rules, full := full_name(bet, name))
    measure = partial(Analysis.figure, name=full, table=table, outcome=outcome)
    return Quantity(full, figure.kind, measure, (table, outcome), figure.is_stated, "rtp" in name)


def in_money(quantity: Quantity, bet: str) -> Quantity:
    """A figure per initial bet as an amount, for the game's stake."""
    if quantity.name.rpartition(".")[2] not in (*_OF_MONEY, "edge", "greatest_payout"):
        return quantity

    def measure(game: Analysis) -> Expr | None:
        if (stake := game.stake_on(bet)) is None:
            raise InputError(
                "an amount of money is not a form for this figure without a stake: give one."
            )
        value = quantity.measure(game)
        return None if value is None else value * stake

    return Quantity(quantity.name, Kind.MONEY, measure, "money")


def total_of(
    bet: str, outcomes: frozenset[str], weight: Callable[[Rational], Rational], game: Analysis
) -> Rational | None:
    """The sum over some outcomes of each one's chance times a function of its net result."""
    table = game.bet(bet)
    ways = sum(weight(o.net) * o.combinations for o in table.outcomes if o.name in outcomes)
    return settlement.ONE * ways / table.total if table.total else None


def chance_of(bet: str, outcomes: frozenset[str], name: str) -> Quantity:
    """The chance of some outcomes."""
    return Quantity(name, Kind.PROBABILITY, partial(total_of, bet, outcomes, lambda _: 1), outcomes)


def returns_of(
    game: Analysis, bet: str, outcomes: frozenset[str], name: str, figure: str
) -> Meaning:
    """What some outcomes add to the return: net, or with the stake where there is no raise."""
    net = Quantity(name, Kind.RATE, partial(total_of, bet, outcomes, lambda x: x), (outcomes, 0))
    gross = Quantity(
        f"{name} with stake",
        Kind.RATE,
        partial(total_of, bet, outcomes, lambda x: x + 1),
        (outcomes, 1),
    )
    if figure == "expected_value" or (figure == "return" and game.bet(bet).wagered.mean != 1):
        return Meaning((net,))
    return Meaning((net, gross), STAKE)


def pay_of(game: Analysis, bet: str, outcome: str, is_of_raise: bool = False) -> Quantity:
    """What an outcome nets, or what it pays on the raise alone."""

    def measure(there: Analysis) -> Rational | None:
        net = next((o.net for o in there.bet(bet).outcomes if o.name == outcome), None)
        if not (is_of_raise and (war := there.rules.war) and outcome in WARS and war.raise_):
            return net
        result = {settlement.WAR_WON: war.win, settlement.WAR_TIED: war.tie}.get(outcome, war.lose)
        return max(net / war.raise_, -1) if result.raise_ is None else result.raise_

    return Quantity(f"{outcome}: pays", Kind.ODDS, measure, is_of_raise, is_exact=True)
