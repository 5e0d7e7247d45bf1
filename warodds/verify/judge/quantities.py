"""The things that can be measured in any game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from sympy import Expr, Rational

from warodds.engine.figures import Figure, Kind, find_figure, full_name
from warodds.engine.game import Analysis
from warodds.errors import InputError

Measure = Callable[[Analysis], Expr | None]

BASE, STAKE, Z = "base", "stake", "z"  # the conventions that a table may leave open
_OF_MONEY = ("house_edge", "expected_value", "rtp", "standard_deviation", "average_wager", "edge")


@dataclass(frozen=True, eq=False)
class Quantity:
    """One thing that can be measured in any game."""

    name: str
    kind: Kind
    measure: Measure
    key: object = None  # the same for equal measures, where the name does not tell them apart
    is_exact: bool = False  # it is never rounded
    is_approximate: bool = False
    note: str = ""
    rivals: Mapping[str, Measure] = field(default_factory=dict)  # what its name may also mean
    label: str = ""  # in plain words, where its name is not
    has_stake: bool | None = None  # of a return: whether it includes the stake
    per: str = ""  # what it is per, where it is not one of the catalogue
    figure: Figure | None = None  # where it is one of the catalogue
    printed: Rational | None = None  # the claimed number, where its table decides how that is read

    @property
    def is_stated(self) -> bool:
        """Whether it is a pay or a limit, which the rules state and no shoe changes."""
        return self.kind in (Kind.ODDS, Kind.MONEY) and (self.is_exact or self.figure is None)

    @property
    def is_rtp(self) -> bool:
        """Whether it is a return to player."""
        return self.figure is not None and "rtp" in self.figure.name


@dataclass(frozen=True, eq=False)
class Meaning:
    """A claim's quantity, or several where a convention of its table must choose."""

    options: tuple[Quantity, ...]
    convention: str = ""


def catalogued(
    game: Analysis, bet: str, name: str, table: str | None = None, outcome: str | None = None
) -> Quantity:
    """A figure of the catalogue."""
    _, figure = find_figure(game.rules, full := full_name(bet, name), game.find_bet)
    measure = partial(Analysis.figure, name=full, table=table, outcome=outcome)
    own = Quantity(full, figure.kind, measure, (table, outcome), figure.is_stated, figure=figure)
    return replace(own, has_stake=own.is_rtp) if figure.kind is Kind.RATE else own


def per_round(game: Analysis, bet: str, measure: Measure) -> dict[str, Measure]:
    """The other sense of a chance or a return, for a bet that is placed only in a war."""
    if bet not in game.rules.side_bets or not game.rules.side_bets[bet].is_on_war:
        return {}
    return {"the figure per round": lambda x: (y := measure(x)) and y * x.figure("tie_probability")}


def in_money(quantity: Quantity, bet: str) -> Quantity:
    """A figure per initial bet as an amount, for the game's stake."""
    if not quantity.figure or quantity.figure.name not in (*_OF_MONEY, "greatest_payout"):
        return quantity

    def measure(game: Analysis) -> Expr | None:
        if (stake := game.stake_on(bet)) is None:
            raise InputError("an amount of money is not a form for this figure without a stake.")
        value = quantity.measure(game)
        return None if value is None else value * stake

    def with_stake(game: Analysis) -> Expr | None:
        return (value := measure(game)) and value + game.stake_on(bet)

    rivals = {"the amount with the stake": with_stake} if quantity.is_stated else {}
    return Quantity(
        quantity.name, Kind.MONEY, measure, "money", rivals=rivals, label=quantity.figure.label
    )
