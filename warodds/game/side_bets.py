"""Side bets: paytables whose lines are conditions on the cards dealt."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from warodds.errors import InputError, quoted
from warodds.game.cards import COLOURS, SUITS, Card, is_tie, write_ranks
from warodds.game.fields import Limits, Names, Odds, Positive, Ranks, Section, one_of, whole

MAX_TIES = 12
MAX_LINES = 30
BEFORE_THE_DEAL, ON_GOING_TO_WAR = "before the deal", "on going to war"
_TIES = ("tie", "suited tie", "four of a kind")
_ONE_CARD = ("player card", "dealer card")


class Condition(Section):
    """What the cards must show. It looks at the first pair dealt after the bet is placed."""

    on: Annotated[str, one_of(*_TIES, *_ONE_CARD)] = Field(
        description='"tie", "suited tie", "four of a kind", "player card" or "dealer card"'
    )
    in_a_row: Annotated[int, whole(1, MAX_TIES)] = Field(
        default=1, description="for a tie: at least this many ties in a row"
    )
    ranks: Ranks | None = Field(default=None, description='only these ranks, such as "A" or "8-K"')
    losing_ranks: Ranks | None = Field(
        default=None, description="ranks on which this line does not pay"
    )
    suit: Annotated[str, one_of(*SUITS)] | None = Field(
        default=None, description="only this suit; for a tie, both cards"
    )
    colour: Annotated[str, one_of("red", "black")] | None = Field(
        default=None, description='only "red" or "black"; for a tie, both cards'
    )

    @model_validator(mode="after")
    def _check_keys_apply(self) -> Self:
        if self.in_a_row > 1 and self.on not in ("tie", "suited tie"):
            raise InputError(f'"in_a_row" counts ties, so it does not apply to {quoted(self.on)}.')
        if self.is_four_of_a_kind and (self.suit or self.colour):
            raise InputError('"four of a kind" takes no "suit" or "colour".')
        return self

    @property
    def is_tie(self) -> bool:
        """Whether the pair must tie."""
        return self.on in _TIES

    @property
    def is_four_of_a_kind(self) -> bool:
        """Whether the first four cards of the round must share a rank."""
        return self.on == "four of a kind"

    @property
    def reads_suits(self) -> bool:
        """Whether ranks alone cannot decide it."""
        return self.on == "suited tie" or bool(self.suit or self.colour)

    @cached_property
    def name(self) -> str:
        """The condition in a few words; it names the outcome."""
        words = [self.on if self.in_a_row == 1 else f"{self.in_a_row} ties in a row"]
        if self.in_a_row > 1 and self.on == "suited tie":
            words.append("the first suited")
        if self.ranks:
            words[0] += f"{' of' if self.is_tie else ''} {write_ranks(self.ranks)}"
        words += filter(None, (self.suit, self.colour))
        if self.losing_ranks:
            words.append(f"not {write_ranks(self.losing_ranks)}")
        return ", ".join(words)

    def fits_pair(self, player: Card, dealer: Card) -> bool:
        """Whether the bet's own pair meets it. Settlement looks at the ties that follow."""
        if self.on in _ONE_CARD:
            return self.fits_card(player if self.on == "player card" else dealer)
        if not is_tie(player, dealer) or (self.on == "suited tie" and player != dealer):
            return False
        return self.fits_card(player) and self.fits_card(dealer)

    def fits_card(self, card: Card) -> bool:
        """Whether one card has a rank, suit and colour that it asks for."""
        if (self.ranks and card.rank not in self.ranks) or card.rank in (self.losing_ranks or ()):
            return False
        return card.suit is None or (
            self.suit in (None, SUITS[card.suit]) and self.colour in (None, COLOURS[card.suit])
        )


class Line(Condition):
    """A line of a paytable."""

    odds: Odds = Field(description='what the line pays: "10 to 1" or "11 for 1"')

    @cached_property
    def condition(self) -> Condition:
        """The line without its odds, so that deals counted for it serve at any odds."""
        return Condition.model_construct(**{k: getattr(self, k) for k in Condition.model_fields})


class SideBet(Section):
    """A paytable. The best line that applies is paid; with none, the bet loses."""

    placed: Annotated[str, one_of(BEFORE_THE_DEAL, ON_GOING_TO_WAR)] = Field(
        default=BEFORE_THE_DEAL, description='"before the deal" or "on going to war"'
    )
    dealt_after_surrender: StrictBool = Field(
        default=False,
        description="whether war cards are still dealt for this bet after a surrender",
    )
    also_called: Names = Field(default=(), description="other names for the bet")
    limits: Limits | None = Field(default=None, description="the least and the greatest stake")
    max_win: Positive | None = Field(default=None, description="the most that it wins, in money")
    pays: tuple[Line, ...] = Field(description="the best line that applies is paid")

    @model_validator(mode="after")
    def _check_lines(self) -> Self:
        if not 1 <= len(self.pays) <= MAX_LINES:
            raise InputError(f'"pays" needs from 1 to {MAX_LINES} lines.')
        names = [line.name for line in self.pays]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f'"pays" has two lines for {quoted(repeated[0])}: keep one.')
        if self.is_on_war and self.dealt_after_surrender:
            raise InputError(
                '"dealt_after_surrender" cannot apply to a bet that is placed on going to war.'
            )
        return self

    @property
    def is_on_war(self) -> bool:
        """Whether it is open only to a player who goes to war."""
        return self.placed == ON_GOING_TO_WAR

    @property
    def reads_suits(self) -> bool:
        """Whether ranks alone cannot decide it."""
        return any(line.reads_suits for line in self.pays)

    @property
    def base_line(self) -> int | None:
        """The index of the line that stands for the bet: its only line, or its plain tie."""
        names = [line.name for line in self.pays]
        return 0 if len(names) == 1 else names.index("tie") if "tie" in names else None
