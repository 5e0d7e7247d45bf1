"""Side bets: paytables whose lines are conditions on the cards dealt."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from warodds.errors import InputError, listed, quoted
from warodds.game import fields
from warodds.game.cards import COLOURS, SUITS, Card, Ranking, is_tie, write_ranks
from warodds.game.fields import Limits, Names, Positive, Ranks, Section, one_of, whole

MAX_TIES = 12
MAX_LINES = 30
BEFORE_THE_DEAL, ON_GOING_TO_WAR = "before the deal", "on going to war"
PLAYER_CARD, DEALER_CARD = 0, 1
_TIES = ("tie", "suited tie", "four of a kind")
_LEADS = {"player higher": 1, "dealer higher": -1}
_CARDS_READ = {
    **dict.fromkeys((*_TIES, "both cards"), (PLAYER_CARD, DEALER_CARD)),
    **dict.fromkeys(("player card", "player higher"), (PLAYER_CARD,)),
    **dict.fromkeys(("dealer card", "dealer higher"), (DEALER_CARD,)),
}
_ONLY_WITH = {
    "in_a_row": ("tie", "suited tie"),
    "margin": tuple(_LEADS),
    "same": ("tie", "both cards", *_LEADS),
}


class Condition(Section):
    """What the cards must show. It looks at the first pair dealt after the bet is placed."""

    on: Annotated[str, one_of(*_CARDS_READ)] = Field(
        description=listed(map(quoted, _CARDS_READ), "or")
    )
    in_a_row: Annotated[int, whole(1, MAX_TIES)] = Field(
        default=1, description="for a tie: at least this many ties in a row"
    )
    margin: fields.Margin | None = Field(
        default=None, description='for the higher card: by so many ranks, such as 1 or "6-12"'
    )
    same: Annotated[str, one_of("suit", "colour")] | None = Field(
        default=None, description='the two cards have the same "suit" or "colour"'
    )
    ranks: Ranks | None = Field(default=None, description='only these ranks, such as "A" or "8-K"')
    losing_ranks: Ranks | None = Field(
        default=None, description="ranks on which this line does not pay"
    )
    suit: Annotated[str, one_of(*SUITS)] | None = Field(default=None, description="only this suit")
    colour: Annotated[str, one_of("red", "black")] | None = Field(
        default=None, description='only "red" or "black"'
    )

    @model_validator(mode="after")
    def _check_keys_apply(self) -> Self:
        for key, conditions in _ONLY_WITH.items():
            is_given = getattr(self, key) != Condition.model_fields[key].default
            if is_given and self.on not in conditions:
                raise InputError(f'"{key}" does not apply to {quoted(self.on)}.')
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
    def is_on_higher(self) -> bool:
        """Whether one side's card must have the higher rank."""
        return self.on in _LEADS

    @property
    def cards_read(self) -> tuple[int, ...]:
        """The cards of the pair that win it, and so must have any rank or suit that it names."""
        return _CARDS_READ[self.on]

    @property
    def reads_suits(self) -> bool:
        """Whether ranks alone cannot decide it."""
        return self.on == "suited tie" or bool(self.suit or self.colour or self.same)

    @cached_property
    def name(self) -> str:
        """The condition in a few words; it names the outcome."""
        words = [self.on if self.in_a_row == 1 else f"{self.in_a_row} ties in a row"]
        if self.in_a_row > 1 and self.on == "suited tie":
            words.append("the first suited")
        if self.margin:
            words[0] += f" by {fields.write_margin(self.margin)}"
        if self.ranks:
            link = " of" if self.is_tie else " with" if self.is_on_higher else ""
            words[0] += f"{link} {write_ranks(self.ranks)}"
        words += filter(None, (self.same and f"same {self.same}", self.suit, self.colour))
        if self.losing_ranks:
            words.append(f"not {write_ranks(self.losing_ranks)}")
        return ", ".join(words)

    def fits_pair(self, player: Card, dealer: Card, ranking: Ranking) -> bool:
        """Whether the bet's own pair meets it. Settlement looks at the ties that follow."""
        if self.is_tie and not is_tie(player, dealer):
            return False
        if (self.on == "suited tie" or self.same == "suit") and player.suit != dealer.suit:
            return False
        if self.same == "colour" and COLOURS[player.suit or 0] != COLOURS[dealer.suit or 0]:
            return False
        if self.is_on_higher and not self.fits_lead(ranking.lead(player.rank, dealer.rank)):
            return False
        return all(self.fits_card((player, dealer)[side]) for side in self.cards_read)

    def fits_lead(self, lead: int) -> bool:
        """Whether it is met by a player's card that is so many ranks above the dealer's."""
        low, high = self.margin or (1, abs(lead))
        return low <= lead * _LEADS[self.on] <= high

    def fits_card(self, card: Card) -> bool:
        """Whether one card has a rank, suit and colour that it asks for."""
        if (self.ranks and card.rank not in self.ranks) or card.rank in (self.losing_ranks or ()):
            return False
        return card.suit is None or (
            self.suit in (None, SUITS[card.suit]) and self.colour in (None, COLOURS[card.suit])
        )


class Line(Condition):
    """A line of a paytable. It has `odds` or a `prize`."""

    odds: fields.Payout | None = Field(
        default=None, description='what the line pays: "10 to 1", "push" or "lose 1/2"'
    )
    prize: Positive | None = Field(
        default=None, description="or: the money that is handed back, in place of the stake"
    )

    @model_validator(mode="after")
    def _check_one_pay(self) -> Self:
        if (self.odds is None) == (self.prize is None):
            raise InputError('give one of "odds" and "prize".')
        return self

    @cached_property
    def condition(self) -> Condition:
        """The line without its pay, so that deals counted for it serve at any odds."""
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
        if self.max_win and any(line.prize and line.prize > self.max_win for line in self.pays):
            raise InputError('a "prize" cannot be above "max_win": lower one, or raise the other.')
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
    def has_prize(self) -> bool:
        """Whether a line pays a fixed sum, whose worth in odds depends on the stake."""
        return any(line.prize for line in self.pays)

    @property
    def base_line(self) -> int | None:
        """The index of the line whose odds stand for the bet: a winning tie, or its one win."""
        odds = {n: line.odds for n, line in enumerate(self.pays) if line.odds is not None}
        wins = [n for n, gain in odds.items() if gain > 0 or len(self.pays) == 1]
        ties = [n for n in wins if self.pays[n].name == "tie"]
        return ties[0] if ties else wins[0] if len(wins) == 1 and not self.has_prize else None
