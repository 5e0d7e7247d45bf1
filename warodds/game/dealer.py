"""The terms on which a customer may take the dealer's seat."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator
from sympy import Rational

from warodds.errors import InputError, unknown, word
from warodds.game import fields
from warodds.game.fields import Amount, Positive, Section, Text, one_of

COMMISSION_BASES = {"total": "total bets", "initial": "the initial bet"}


class DealerTable(Section):
    """A table type that a player-dealer can open."""

    name: Text = Field(description="what the table type is called")
    minimum: Positive = Field(description="the least initial bet")
    maximum: Positive = Field(description="the greatest initial bet")

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        fields.check_order(self.minimum, self.maximum)
        return self


class Points(Section):
    """Dealer Points: earned by playing, spent by dealing."""

    earned: Positive = Field(description="points earned for each unit of money bet as a player")
    spent: Positive = Field(description="points spent for each unit bet against the dealer")


class Dealer(Section):
    """A customer who takes the dealer's seat."""

    commission: fields.Rate = Field(description="paid every round; optional beside a fee")
    commission_on: Annotated[str, one_of(*COMMISSION_BASES)] = Field(
        description='"total" bets, raises included, or the "initial" bet'
    )
    fee: Amount = Field(
        default=Rational(0), description="flat amount that the dealer pays each round"
    )
    points: Points | None = Field(default=None, description="Dealer Points per unit of money bet")
    tables: tuple[DealerTable, ...] = Field(default=(), description="table types and their limits")

    @classmethod
    def _expand(cls, data: object) -> object:
        if isinstance(data, Mapping) and "fee" in data and "commission" not in data:
            return {"commission": 0, "commission_on": "total", **data}
        return data

    @model_validator(mode="after")
    def _check_table_names(self) -> Self:
        if len({table.name.casefold() for table in self.tables}) < len(self.tables):
            raise InputError('two "tables" have the same name.')
        return self

    def table(self, name: str) -> DealerTable:
        """The table type of that name."""
        for table in self.tables:
            if word(name) in (word(table.name), word(f"table {table.name}")):
                return table
        raise InputError(unknown("table", name, (table.name for table in self.tables)))
