"""A multiplier that is drawn before each round, for one suit."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PlainSerializer, PlainValidator
from sympy import S

from warodds.errors import InputError, quoted
from warodds.exact import common_step, read_proportion, read_whole
from warodds.game.cards import Card
from warodds.game.fields import Section, one_of
from warodds.values import FrozenDict

MAX_MULTIPLIERS = 20
MAX_MULTIPLIER = 10**6


class Draw(NamedTuple):
    """The suit and the multiplier of one round."""

    suit: int
    factor: int

    def factor_of(self, card: Card) -> int:
        """What a winning card multiplies its win by."""
        return self.factor if card.suit == self.suit else 1


def _read_weights(table: object) -> FrozenDict[str, int]:
    if not isinstance(table, Mapping) or not 1 <= len(table) <= MAX_MULTIPLIERS:
        raise InputError(
            f"expected from 1 to {MAX_MULTIPLIERS} multipliers, each with its weight: "
            "{ 2 = 60, 5 = 9 }."
        )
    weights = {read_whole(key, 1, MAX_MULTIPLIER): read_proportion(x) for key, x in table.items()}
    if len(weights) < len(table):
        raise InputError("a multiplier is listed twice.")
    if unusable := [factor for factor, weight in weights.items() if weight <= 0]:
        raise InputError(f"the multiplier {quoted(unusable[0])} needs a weight above zero.")
    step = common_step([S.One, *weights.values()])  # whole weights stay as they were written
    return FrozenDict({str(factor): int(weights[factor] / step) for factor in sorted(weights)})


class Multiplier(Section):
    """One suit is drawn at random, with a multiplier. Each winning card of it multiplies a win."""

    on: Annotated[str, one_of("suit")] = Field(description='"suit": one suit is drawn at random')
    weights: Annotated[
        dict[str, int], PlainValidator(_read_weights), PlainSerializer(dict, return_type=Any)
    ] = Field(description="each multiplier, with how often it is drawn")

    @property
    def by_factor(self) -> dict[int, int]:
        """The weight of each multiplier, the least multiplier first."""
        return {int(factor): weight for factor, weight in self.weights.items()}
