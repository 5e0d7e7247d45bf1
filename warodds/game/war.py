"""What happens on a tie: giving up, or the war and its settlement."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator

from warodds.errors import InputError, quoted
from warodds.exact import plain
from warodds.game import fields
from warodds.game.fields import Amount, Payout, Section, whole
from warodds.game.side_bets import MAX_TIES

MAX_BURN = 100


class Tie(Section):
    """Giving up on a tie."""

    surrender: fields.Surrender | None = Field(
        default=None, description='share of the bet given up: 1 is a fold, "push" is free'
    )


class Burn(Section):
    """Unseen cards. They change no probability, only how many cards a round takes."""

    before_player: Annotated[int, whole(0, MAX_BURN)] = Field(
        default=0, description="cards burnt before the player's war card"
    )
    before_dealer: Annotated[int, whole(0, MAX_BURN)] = Field(
        default=0, description="cards burnt before the dealer's war card"
    )


class WarResult(Section):
    """How a war is settled, in whichever one wording the rule card uses."""

    bet: Payout | None = Field(default=None, description='the bet: odds, "push" or "lose"')
    raise_: Payout | None = Field(default=None, alias="raise", description="the raise, likewise")
    total: Payout | None = Field(default=None, description="or: the bet and the raise together")
    pot: Amount | None = Field(default=None, description="or: units handed over, stakes included")
    net: fields.Net | None = Field(default=None, description="or: the net result, in initial bets")

    @classmethod
    def _expand(cls, data: object) -> object:
        if isinstance(data, Mapping | WarResult):
            return data
        text = data.strip().lower() if isinstance(data, str) else ""
        if any(mark in text for mark in ("to", "for", ":", "even")):
            raise InputError(
                f"{quoted(data)} does not say which stake it is paid on: write "
                '{ bet = "push", raise = "1 to 1" }, { total = "1 to 2" } or a net result.'
            )
        return {"total" if text.startswith(("push", "lose")) else "net": data}

    @model_validator(mode="after")
    def _check_one_wording(self) -> Self:
        given = [key for key, name in self.attributes().items() if getattr(self, name) is not None]
        if given not in (["bet", "raise"], ["total"], ["pot"], ["net"]):
            raise InputError('give both "bet" and "raise", or just one of "total", "pot" or "net".')
        return self


class War(Section):
    """Going to war on a tie."""

    raise_: Amount = Field(alias="raise", description="the raise, in initial bets")
    burn: Burn | None = Field(default=None, description="cards burnt unseen")
    max_ties: Annotated[int, whole(2, MAX_TIES)] = Field(
        default=2, description="ties in a row that end the round, the first included"
    )
    win: WarResult = Field(description="the player's war card is higher")
    tie: WarResult = Field(description="the last war allowed is tied")
    lose: WarResult = Field(description="the player's war card is lower")

    @model_validator(mode="after")
    def _check_losses(self) -> Self:
        for key in ("win", "tie", "lose"):
            net = getattr(self, key).net
            if net is not None and net < -1 - self.raise_:
                raise InputError(
                    f'"{key}" nets {plain(net)}, but only {plain(1 + self.raise_)} is at stake.'
                )
        return self
