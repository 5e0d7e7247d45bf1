"""The rules of a game. Each class is a table of the rules file."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, PlainValidator, PrivateAttr, model_validator
from sympy import Rational

from warodds.errors import InputError, quoted, unknown, word
from warodds.exact import plain, read_whole
from warodds.files import Source
from warodds.game import fields
from warodds.game.cards import STANDARD_DECK, Ranking
from warodds.game.fields import Amount, Payout, Positive, Section, Text, one_of, whole
from warodds.game.shoe import Shoe
from warodds.game.side_bets import MAX_TIES, SideBet
from warodds.values import FrozenDict, Result

FORMAT = 1
MAX_SIDE_BETS = 50
MAX_BURN = 100
MAIN, DEALER = "main", "dealer"
COMMISSION_BASES = {"total": "total bets", "initial": "the initial bet"}

_shoe = lru_cache(maxsize=1024)(Shoe)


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
        if any(mark in text for mark in ("to", "for", ":")):
            raise InputError(
                f"{quoted(data)} does not say which stake it is paid on: write "
                '{ bet = "push", raise = "1 to 1" }, { total = "1 to 2" } or a net result.'
            )
        return {"total" if text in ("push", "lose") else "net": data}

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


class DealerTable(Section):
    """A table type that a player-dealer can open."""

    name: Text = Field(description="what the table type is called")
    minimum: Positive = Field(description="the least initial bet")
    maximum: Positive = Field(description="the greatest initial bet")

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.minimum > self.maximum:
            raise InputError('"minimum" is above "maximum".')
        return self


class Points(Section):
    """Dealer Points: earned by playing, spent by dealing."""

    earned: Positive = Field(description="points earned for each dollar bet as a player")
    spent: Positive = Field(description="points spent for each dollar bet against the dealer")


class Dealer(Section):
    """A customer who takes the dealer's seat."""

    commission: fields.Rate = Field(description="paid to the casino every round")
    commission_on: Annotated[str, one_of(*COMMISSION_BASES)] = Field(
        description='"total" bets, raises included, or the "initial" bet'
    )
    fee: Amount = Field(
        default=Rational(0), description="flat amount that the dealer pays each round"
    )
    points: Points | None = Field(default=None, description="Dealer Points for each dollar bet")
    tables: tuple[DealerTable, ...] = Field(default=(), description="table types and their limits")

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


class StatedClaim(Section):
    """What the operator advertises, as text. It is never used in calculating a figure."""

    figure: Text = Field(description="the figure's name")
    claimed: Text = Field(description="its value, as printed")
    bet: Text | None = Field(default=None, description="the bet, if the figure does not name it")
    decks: Text | None = Field(default=None, description="the decks that the claim is for")
    strategy: Text | None = Field(default=None, description="the strategy that the claim is for")
    stake: Text | None = Field(default=None, description="the initial bet, for an amount of money")
    outcome: Text | None = Field(default=None, description="the outcome, for dealer.net")
    table: Text | None = Field(
        default=None, description="the table type, for dealer.required_balance"
    )


def read_format(value: object) -> int:
    """The format version of a rules or claims file."""
    if read_whole(value, 1, 10**6) != FORMAT:
        raise InputError(f"this release reads format {FORMAT}, not {value}: upgrade warodds.")
    return FORMAT


class Rules(Section, Result):
    """A game, with its shoe. Make one with `load_rules`."""

    view: ClassVar[str] = "rules"

    format: Annotated[int, PlainValidator(read_format)] = Field(
        default=FORMAT, description="version of this file format"
    )
    name: Text = Field(description="what the game is called")
    decks: fields.Decks = Field(default=6, description='decks in the shoe, or "inf"')
    deck: fields.CardList | None = Field(
        default=None, description="the cards of one deck, if not the 52"
    )
    remove: fields.CardList = Field(default=(), description="cards taken out of the shoe")
    aces: Annotated[str, one_of("high", "low")] = Field(
        default="high", description='"high" or "low"'
    )
    win: fields.Odds = Field(default=Rational(1), description="what the higher first card pays")
    fee: Amount = Field(
        default=Rational(0), description="flat amount that the player pays each round"
    )
    tie: Tie = Field(default_factory=Tie, description="leave out where war is compulsory")
    war: War | None = Field(default=None, description="leave out where a tie just loses its share")
    side_bets: Annotated[dict[Text, SideBet], AfterValidator(FrozenDict)] = Field(
        default=FrozenDict(), description="a table for each side bet"
    )
    dealer: Dealer | None = Field(
        default=None, description="leave out where there is no player-dealer"
    )
    claims: tuple[StatedClaim, ...] = Field(
        default=(), description="advertised; never used in a figure"
    )

    _label: str = PrivateAttr("")
    _source: Source | None = PrivateAttr(None)

    def __init__(self, /, **tables: Any) -> None:
        with fields.explained():
            super().__init__(**tables)

    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]  # not for validation

    @classmethod
    def model_validate(cls, obj: Any, *, origin: str = "", **options: Any) -> Self:
        """The rules that these tables give. A fault is placed in `origin`."""
        with fields.explained(origin):
            return super().model_validate(obj, **options)

    def __repr__(self) -> str:
        return f"<Rules {quoted(self.label)}>"

    @model_validator(mode="after")
    def _check_consistent(self) -> Self:
        if self.war is None and self.tie.surrender is None:
            raise InputError('no choice is left on a tie: give "tie.surrender", [war] or both.')
        if self.deck is not None and "decks" not in self.model_fields_set:
            raise InputError('"deck" needs "decks" too: write decks = 1 if it is the whole shoe.')
        if len(self.side_bets) > MAX_SIDE_BETS:
            raise InputError(f'"side_bets" may hold at most {MAX_SIDE_BETS} bets.')
        taken = {MAIN, DEALER}
        for name, bet in self.side_bets.items():
            if name.casefold() in taken:
                raise InputError(f'"side_bets.{name}" has the name of another bet: rename it.')
            taken.add(name.casefold())
            if self.war is None and (bet.is_on_war or bet.dealt_after_surrender):
                key = "placed" if bet.is_on_war else "dealt_after_surrender"
                raise InputError(f'"side_bets.{name}.{key}" needs a war, but there is no [war].')
        self.shoe.require(self.cards_needed(), "a round")
        if self.reads_suits:
            _ = self.shoe.cards  # raises if a suit is not known
        return self

    @property
    def label(self) -> str:
        """The preset or file that these rules came from, with any changes made to them."""
        return self._label or self.name

    @property
    def source(self) -> Source | None:
        """The file that these rules came from; None for a preset."""
        return self._source

    @property
    def shoe(self) -> Shoe:
        """The cards that each round is dealt from."""
        return _shoe(self.decks, STANDARD_DECK if self.deck is None else self.deck, self.remove)

    @property
    def ranking(self) -> Ranking:
        """Which of two cards is the higher."""
        return Ranking(self.aces == "high")

    @property
    def wagers(self) -> list[str]:
        """The names of the bets that a player can make: "main", then the side bets."""
        return [MAIN, *self.side_bets]

    @property
    def bets(self) -> list[str]:
        """The wagers, then the player-dealer's seat if there is one."""
        return self.wagers + [DEALER] * (self.dealer is not None)

    def check_bet(self, bet: str) -> None:
        """Refuse a bet that these rules do not have."""
        if bet == DEALER and self.dealer is None:
            raise InputError(f"{self.label} has no player-dealer: give a commission to add one.")
        if bet not in self.bets:
            raise InputError(f"{self.label}: {unknown('bet', bet, self.bets)}")

    @property
    def max_pairs(self) -> int:
        """The most pairs of cards that a round can turn up."""
        return self.war.max_ties if self.war else 1

    @property
    def reads_suits(self) -> bool:
        """Whether any bet needs more than ranks."""
        return any(bet.reads_suits for bet in self.side_bets.values())

    def cards_needed(self, seats: int = 1) -> int:
        """The most cards that a round can take."""
        per_war = seats + 1
        if burn := self.war and self.war.burn:
            per_war += seats * burn.before_player + burn.before_dealer
        return seats + 1 + (self.max_pairs - 1) * per_war

    def to_dict(self) -> dict[str, Any]:
        """The rules as the tables of a rules file."""
        stated = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        always = {"format": FORMAT, "name": self.name, "decks": self.decks or "inf"}
        return {**always, "aces": self.aces, **stated}


Rules.model_rebuild()  # now, under the import lock: two threads must not build it at once
