"""The options that commands share, in groups that a command takes as one parameter."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from typing import Annotated, Any

import typer

from warodds.engine.game import Analysis, analyse
from warodds.engine.strategy import BEST, STRATEGIES
from warodds.errors import InputError, quoted
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.loading import DEFAULT_RULES, load_rules, presets, read_setting
from warodds.game.rules import Rules


def option(flag: str, metavar: str, text: str, choices: Iterable[str] = ()) -> Any:
    """An option whose text the library reads, so that its errors are the library's."""
    names = list(choices)

    def complete(incomplete: str) -> list[str]:
        return [name for name in names if name.startswith(incomplete)]

    return typer.Option(
        flag,
        metavar=metavar,
        help=text,
        show_default=False,
        autocompletion=complete if names else None,
    )


def flag(name: str, text: str) -> Any:
    """An option that takes no value."""
    return typer.Option(name, help=text)


def argument(metavar: str, text: str) -> Any:
    """A positional argument."""
    return typer.Argument(metavar=metavar, help=text, show_default=False)


def pairs(texts: list[str] | None, example: str) -> dict[str, str]:
    """The names and values of a repeated NAME=VALUE option."""
    found: dict[str, str] = {}
    for text in texts or ():
        name, _, value = (part.strip() for part in text.partition("="))
        if not (name and value):
            raise InputError(f"{quoted(text)} needs a name and a value: write it like {example}.")
        if name in found:
            raise InputError(f"{quoted(name)} is given twice: keep one.")
        found[name] = value
    return found


def split(values: list[str] | None) -> list[str]:
    """The values of an option that may be repeated or hold a list."""
    return [part for value in values or () for part in value.split(",")]


def with_groups(command: Callable[..., object]) -> Callable[..., object]:
    """Spread each parameter whose type is a dataclass into options, and gather them again."""

    def flattened(function: Callable[..., object]) -> list[inspect.Parameter]:
        return [
            each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for parameter in inspect.signature(function).parameters.values()
            for each in (flattened(parameter.annotation) if _is_group(parameter) else [parameter])
        ]

    def call(function: Callable[..., Any], values: dict[str, object]) -> Any:
        parameters = inspect.signature(function).parameters.items()
        return function(
            **{n: call(p.annotation, values) if _is_group(p) else values[n] for n, p in parameters}
        )

    @wraps(command)
    def spread(**values: object) -> object:
        return call(command, values)

    parameters = flattened(command)
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread


def _is_group(parameter: inspect.Parameter) -> bool:
    return is_dataclass(parameter.annotation)


FIGURES_HELP = "house_edge, rtp, variance, tie.house_edge, dealer.edge and so on."
RULES_HELP = "A preset or a TOML file. Default: standard."
STRATEGY_HELP = "On a tie: best (the default), war, or surrender (also fold)."
TIE_PAYS_HELP = 'What a plain tie pays: 11, "11 to 1" or "12 for 1".'

RulesName = Annotated[str | None, option("--rules", "NAME|FILE", RULES_HELP, presets())]
Decks = Annotated[str | None, option("--decks", "N|inf", "Decks in the shoe.")]
Strategy = Annotated[str | None, option("--strategy", "CHOICE", STRATEGY_HELP, STRATEGIES)]
TiePays = Annotated[str | None, option("--tie-pays", "ODDS", TIE_PAYS_HELP)]
Stake = Annotated[str | None, option("--stake", "AMOUNT", "The initial bet, to work in money.")]
Side = Annotated[
    list[str] | None,
    option("--side", "NAME=AMOUNT", "Money on a side bet, beside --stake: tie=5. Repeatable."),
]
MinRtp = Annotated[
    list[str] | None,
    option("--min-rtp", "[BET=]RATE", "The least RTP allowed: 75%, or main=97%. Repeatable."),
]
MaxRtp = Annotated[
    list[str] | None,
    option("--max-rtp", "[BET=]RATE", "The greatest RTP allowed: 100%, or tie=95%. Repeatable."),
]


def side_stakes(side: list[str] | None) -> dict[str, str]:
    """The amount on each bet that --side names."""
    return pairs(side, "tie=5")


@dataclass
class Changes:
    """Changes to the rules that every command takes in the same form."""

    paytable: Annotated[
        list[str] | None,
        option("--paytable", "NAME", "One of the rules' paytables. Several are combined."),
    ] = None
    remove: Annotated[
        list[str] | None, option("--remove", "CARDS", 'Cards already seen: "A A 10 Kh 7x3".')
    ] = None
    commission: Annotated[
        str | None, option("--commission", "RATE", "What the player-dealer pays: 1.75% or 0.0175.")
    ] = None
    commission_on: Annotated[
        str | None,
        option(
            "--commission-on", "total|initial", "The bets that it is paid on.", COMMISSION_BASES
        ),
    ] = None
    settings: Annotated[
        list[str] | None,
        option("--set", "KEY=VALUE", "Any other key of the rules: war.tie=2. Repeatable."),
    ] = None

    def arguments(self) -> dict[str, Any]:
        """These as arguments of `load_rules`."""
        return {
            "paytable": tuple(self.paytable or ()),
            "remove": " ".join(self.remove) if self.remove else None,
            "commission": self.commission,
            "commission_on": self.commission_on,
            "settings": dict(map(read_setting, self.settings or ())),
        }


@dataclass(kw_only=True)
class RulesOptions:
    """The rules and the shoe."""

    rules: RulesName = None
    decks: Decks = None
    tie_pays: TiePays = None
    changes: Changes

    def load(self) -> Rules:
        """The rules that were asked for."""
        source = DEFAULT_RULES if self.rules is None else self.rules
        return load_rules(
            source, decks=self.decks, tie_pays=self.tie_pays, **self.changes.arguments()
        )


@dataclass(kw_only=True)
class GameOptions:
    """The rules, the shoe, the strategy and the stakes."""

    game: RulesOptions
    strategy: Strategy = None
    stake: Stake = None
    side: Side = None

    def analyse(self) -> Analysis:
        """The game that was asked for."""
        rules, strategy = self.game.load(), BEST if self.strategy is None else self.strategy
        sides = side_stakes(self.side)
        return analyse(rules, strategy=strategy, stake=self.stake, side_stakes=sides)
