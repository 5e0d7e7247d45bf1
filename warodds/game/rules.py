"""The rules of a game. Each class is a table of the rules file."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import AfterValidator, Field, PlainValidator, PrivateAttr, model_validator
from pydantic.functional_validators import ModelWrapValidatorHandler
from sympy import Rational

from warodds.amounts import Amount as Written
from warodds.amounts import is_same_currency
from warodds.errors import InputError, quoted, unknown, word
from warodds.exact import money, read_whole
from warodds.files import Source
from warodds.game import fields
from warodds.game.cards import STANDARD_DECK, SUITS, Ranking
from warodds.game.dealer import Dealer
from warodds.game.fields import Amount, Limits, Section, Text, one_of
from warodds.game.multiplier import Multiplier
from warodds.game.paytables import Paytable
from warodds.game.shoe import Shoe, write_decks
from warodds.game.side_bets import SideBet
from warodds.game.war import Tie, War
from warodds.values import FrozenDict, Result

FORMAT = 1
MAX_SIDE_BETS = 50
MAX_PAYTABLES = 50
MAIN, DEALER, COMBINED = "main", "dealer", "combined"

_MONEY_KEYS = ("fee", "minimum", "maximum", "max_win", "prize")
_NO_LIMITS = Limits()
_shoe = lru_cache(maxsize=1024)(Shoe)


class Origin(NamedTuple):
    """Where rules came from, and what has been done to them since."""

    name: str = ""  # of a preset or a file
    source: Source | None = None
    offered: tuple[str, ...] = ()  # the paytables that were on offer before any was chosen
    chosen: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()  # in words, the chosen paytables among them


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


def _amounts(node: object, key: object = None) -> Iterator[object]:
    """Each amount of money as it was written, since reading one drops its sign."""
    if isinstance(node, list | tuple):
        for item in node:
            yield from _amounts(item)
    elif isinstance(node, Mapping) and key != "paytables":  # one is checked as it is applied
        for name, value in node.items():
            yield from _amounts(value, name)
    elif key in _MONEY_KEYS:
        yield node


class Rules(Section, Result):
    """A game, with its shoe. Make one with `load_rules`."""

    view: ClassVar[str] = "rules"

    format: Annotated[int, PlainValidator(read_format)] = Field(
        default=FORMAT, description="version of this file format"
    )
    name: Text = Field(description="what the game is called")
    note: Text | None = Field(default=None, description="a remark for readers of a report")
    currency: Text = Field(default="$", description="the symbol or code that marks money")
    sides: fields.Names = Field(
        default=(), description="what the player's and the dealer's cards are called"
    )
    limits: Limits | None = Field(default=None, description="the least and the greatest main bet")
    decks: fields.Decks = Field(default=6, description='decks in the shoe, or "inf"')
    approved_decks: fields.DeckCounts = Field(
        default=(), description="every number of decks that the game is approved for"
    )
    deck: fields.CardList | None = Field(
        default=None, description="the cards of one deck, if not the 52"
    )
    remove: fields.CardList = Field(default=(), description="cards taken out of the shoe")
    aces: Annotated[str, one_of("high", "low")] = Field(
        default="high", description='"high" or "low"'
    )
    suit_order: fields.SuitOrder | None = Field(
        default=None, description="highest first, where suits decide equal ranks"
    )
    win: fields.Odds = Field(default=Rational(1), description="what the higher first card pays")
    fee: Amount = Field(
        default=Rational(0), description="flat amount that the player pays each round"
    )
    surcharge: fields.Rate = Field(
        default=Rational(0), description="share added to every stake, and never returned"
    )
    multiplier: Multiplier | None = Field(default=None, description="drawn before each round")
    tie: Tie = Field(default_factory=Tie, description="leave out where war is compulsory")
    war: War | None = Field(default=None, description="leave out where a tie just loses its share")
    side_bets: Annotated[dict[Text, SideBet], AfterValidator(FrozenDict)] = Field(
        default=FrozenDict(), description="a table for each side bet"
    )
    dealer: Dealer | None = Field(
        default=None, description="leave out where there is no player-dealer"
    )
    paytables: Annotated[dict[Text, Paytable], AfterValidator(FrozenDict)] = Field(
        default=FrozenDict(), description="approved alternatives, each as changes to these rules"
    )
    claims: tuple[StatedClaim, ...] = Field(
        default=(), description="advertised; never used in a figure"
    )

    _origin: Origin = PrivateAttr(Origin())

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

    @model_validator(mode="wrap")
    @classmethod
    def _check_currency(cls, tables: object, read: ModelWrapValidatorHandler[Self]) -> Self:
        rules = read(tables)
        if amount := next(filter(rules.is_foreign, _amounts(tables)), None):
            raise InputError(f"{quoted(amount)} is not in the game's currency, {rules.currency}.")
        return rules

    @model_validator(mode="after")
    def _check_consistent(self) -> Self:
        if self.war is None and self.tie.surrender is None:
            raise InputError('no choice is left on a tie: give "tie.surrender", [war] or both.')
        if self.deck is not None and "decks" not in self.model_fields_set:
            raise InputError('"deck" needs "decks" too: write decks = 1 if it is the whole shoe.')
        if len(self.side_bets) > MAX_SIDE_BETS:
            raise InputError(f'"side_bets" may hold at most {MAX_SIDE_BETS} bets.')
        if len({word(name) for name in self.paytables}) < len(self.paytables):
            raise InputError('two "paytables" have the same name.')
        if len(self.paytables) > MAX_PAYTABLES:
            raise InputError(f'"paytables" may hold at most {MAX_PAYTABLES} tables.')
        if self.approved_decks and self.decks not in self.approved_decks:
            raise InputError(f'"decks" is {write_decks(self.decks)}, which "approved_decks" lacks.')
        for one, other in self._clashes():
            raise InputError(f"{one} cannot be combined with {other}: leave one of them out.")
        if self.sides and (len(self.sides), len(set(map(word, self.sides)))) != (2, 2):
            raise InputError('"sides" needs two different names, the player\'s first.')
        taken = {MAIN, DEALER, *(side.casefold() for side in self.sides)}
        for name, bet in self.side_bets.items():
            names = {each.casefold() for each in (name, *bet.also_called)}
            if names & taken:
                raise InputError(f'"side_bets.{name}" has the name of another bet: rename it.')
            taken |= names
            if self.war is None and (bet.is_on_war or bet.dealt_after_surrender):
                key = "placed" if bet.is_on_war else "dealt_after_surrender"
                raise InputError(f'"side_bets.{name}.{key}" needs a war, but there is no [war].')
        self.shoe.require(self.cards_needed(), "a round")
        if self.reads_suits:
            _ = self.shoe.cards  # raises if a suit is not known
        return self

    def _clashes(self) -> Iterator[tuple[str, str]]:
        """Each two rules that are given together, though no figure is defined for both."""
        if self.war and self.suit_order:
            yield '"suit_order"', "[war]"
        if self.war and self.multiplier:
            yield "[multiplier]", "[war]"
        if self.surcharge and self.dealer:
            yield '"surcharge"', "[dealer]"
        for name, bet in self.side_bets.items():
            if self.multiplier and (bet.max_win or bet.has_prize):
                yield "[multiplier]", f'the "{"max_win" if bet.max_win else "prize"}" of "{name}"'
            if self.suit_order and any(x.is_on_higher and not x.margin for x in bet.pays):
                yield '"suit_order"', f'a line of "{name}" on the higher card with no "margin"'

    @property
    def origin(self) -> str:
        """The name of the preset or file that these rules came from."""
        return self._origin.name or self.name

    @property
    def label(self) -> str:
        """Their origin, with any changes made to them."""
        return ", ".join([self.origin, *self.changes])

    @property
    def changes(self) -> tuple[str, ...]:
        """Each change to their origin, in words. A chosen paytable is one."""
        return self._origin.changes

    @property
    def source(self) -> Source | None:
        """The file that these rules came from; None for a preset."""
        return self._origin.source

    @property
    def chosen_paytables(self) -> tuple[str, ...]:
        """The paytables that have been applied."""
        return self._origin.chosen

    @property
    def offered_paytables(self) -> tuple[str, ...]:
        """The paytables of their origin, even if one has since been chosen."""
        return self._origin.offered or tuple(self.paytables)

    @property
    def shoe(self) -> Shoe:
        """The cards that each round is dealt from."""
        return _shoe(self.decks, STANDARD_DECK if self.deck is None else self.deck, self.remove)

    @property
    def ranking(self) -> Ranking:
        """Which of two cards is the higher."""
        return Ranking(self.aces == "high", tuple(map(SUITS.index, self.suit_order or ())))

    @property
    def wagers(self) -> list[str]:
        """The names of the bets that a player can make: "main", then the side bets."""
        return [MAIN, *self.side_bets]

    @property
    def bets(self) -> list[str]:
        """The wagers, then the player-dealer's seat if there is one."""
        return [*self.wagers, DEALER] if self.dealer else self.wagers

    def bet_called(self, name: str) -> str | None:
        """The bet with this name, in any case, or that is also called so."""
        if name in self.bets:
            return name
        names = {bet: bet for bet in self.bets} | dict.fromkeys(self.sides, MAIN)
        names |= {other: own for own, bet in self.side_bets.items() for other in bet.also_called}
        wanted = word(name).replace("_", " ")
        return next((bet for x, bet in names.items() if word(x).replace("_", " ") == wanted), None)

    def find_bet(self, name: str) -> str:
        """The same, refusing a name that no bet has."""
        if bet := self.bet_called(name):
            return bet
        if name == DEALER:
            raise InputError(f"{self.label} has no player-dealer: give a commission to add one.")
        raise InputError(f"{self.label}: {unknown('bet', name, self.bets, in_full=True)}")

    def limits_of(self, bet: str) -> Limits:
        """What may be staked on a wager."""
        return self.side_bets.get(bet, self).limits or _NO_LIMITS

    def is_foreign(self, amount: object) -> bool:
        """Whether an amount has another sign than the rules' own. The default admits any."""
        if self.currency == "$" or not isinstance(amount, str):
            return False
        marked = Written.of(amount).currency
        return bool(marked) and not is_same_currency(marked, self.currency)

    def money(self, amount: Rational | int) -> str:
        """An amount in the game's currency."""
        return money(Rational(amount), currency=self.currency)

    @property
    def max_pairs(self) -> int:
        """The most pairs of cards that a round can turn up."""
        return self.war.max_ties if self.war else 1

    @property
    def reads_suits(self) -> bool:
        """Whether any bet needs more than ranks."""
        side_bets = self.side_bets.values()
        return bool(self.suit_order or self.multiplier) or any(x.reads_suits for x in side_bets)

    def cards_taken(self, wars: int, seats: int = 1) -> int:
        """The cards of a round with so many wars, if every seat fights them all."""
        per_war = seats + 1
        if burn := self.war and self.war.burn:
            per_war += seats * burn.before_player + burn.before_dealer
        return seats + 1 + wars * per_war

    def cards_needed(self, seats: int = 1) -> int:
        """The most cards that a round can take."""
        return self.cards_taken(self.max_pairs - 1, seats)

    def to_dict(self) -> dict[str, Any]:
        """The rules as the tables of a rules file."""
        stated = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        always = {"format": FORMAT, "name": self.name, "decks": self.decks or "inf"}
        return {**always, "aces": self.aces, **stated}


Rules.model_rebuild()  # now, under the import lock: two threads must not build it at once
