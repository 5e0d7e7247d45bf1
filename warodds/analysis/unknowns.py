"""The payouts, shares and rates of a game that can be left as a symbol or solved for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from sympy import Rational, oo

from warodds.analysis.figures import Kind, check_bet
from warodds.analysis.game import Analysis
from warodds.engine import settlement
from warodds.errors import InputError, unknown
from warodds.game.fields import Section
from warodds.game.loading import tie_pays_key
from warodds.game.rules import DEALER, Rules, WarResult

_ZERO, _ONE = Rational(0), Rational(1)


@dataclass(frozen=True)
class Unknown:
    """A number in the rules: its dotted key, its value now and the values that it can take."""

    key: str
    kind: Kind
    stated: Rational
    low: Rational = _ZERO
    high: Rational = oo
    rivals: tuple[Rational, ...] = ()  # the odds of the other lines of its paytable
    wrap: Callable[[Rational], object] = lambda value: value

    def rules_at(self, rules: Rules, value: Rational) -> Rules:
        """The rules with this number changed."""
        changed: Rules = _replaced(rules, self._path, self.wrap(value))
        return changed

    def game_at(self, game: Analysis, value: Rational) -> Analysis:
        """The game with this number changed, and its strategy worked out afresh."""
        return Analysis._of(self.rules_at(game.rules, value), game.shoe, game.strategy, game.stake)

    @property
    def _path(self) -> list[str]:
        if not self.key.startswith("side_bets."):
            return self.key.split(".")
        return ["side_bets", *self.key.removeprefix("side_bets.").rsplit(".", 3)]


def _replaced(node: Any, path: list[str], value: object) -> Any:
    if not path:
        return value
    if isinstance(node, Section):
        name = node.attributes()[path[0]]
        return node.model_copy(update={name: _replaced(getattr(node, name), path[1:], value)})
    if isinstance(node, dict):
        return node | {path[0]: _replaced(node[path[0]], path[1:], value)}
    index = int(path[0]) - 1
    return (*node[:index], _replaced(node[index], path[1:], value), *node[index + 1 :])


def find_unknown(rules: Rules, name: str) -> Unknown:
    """The number that "tie-pays", "commission" or a dotted key of the rules stands for."""
    known = {each.key: each for each in _unknowns(rules)}
    alias = name.strip().lower().replace("_", "-")
    if alias == "tie-pays":
        return known[tie_pays_key(rules)]
    if alias == "commission":
        check_bet(rules, DEALER)
        return known["dealer.commission"]
    if name not in known:
        raise InputError(unknown("payout, share or rate", name, ["tie-pays", "commission", *known]))
    return known[name]


def _unknowns(rules: Rules) -> Iterator[Unknown]:
    yield Unknown("win", Kind.ODDS, rules.win)
    yield Unknown("fee", Kind.MONEY, rules.fee)
    if rules.tie.surrender is not None:
        yield Unknown("tie.surrender", Kind.RATE, rules.tie.surrender, high=_ONE)
    if rules.dealer:
        yield Unknown("dealer.commission", Kind.RATE, rules.dealer.commission, high=_ONE)
        yield Unknown("dealer.fee", Kind.MONEY, rules.dealer.fee)
    for name, bet in rules.side_bets.items():
        for number, line in enumerate(bet.pays, 1):
            rivals = tuple(other.odds for other in bet.pays if other is not line)
            yield Unknown(
                f"side_bets.{name}.pays.{number}.odds", Kind.ODDS, line.odds, rivals=rivals
            )
    if war := rules.war:
        results = {"win": war.win, "tie": war.tie, "lose": war.lose}
        least = max([_ZERO, *(-1 - r.net for r in results.values() if r.net is not None)])
        yield Unknown("war.raise", Kind.NUMBER, war.raise_, low=least)
        paytable = settlement.main_paytable(rules)
        for (key, result), name in zip(
            results.items(), settlement.WAR_OUTCOMES.values(), strict=True
        ):
            net = Unknown(f"war.{key}", Kind.NUMBER, paytable[name].pays, low=-1 - war.raise_)
            yield replace(net, wrap=lambda value: WarResult.model_construct(net=value))
            for part, attribute in result.attributes().items():
                if (stated := getattr(result, attribute)) is not None and part != "net":
                    kind = Kind.NUMBER if part == "pot" else Kind.ODDS
                    yield Unknown(f"war.{key}.{part}", kind, stated, low=min(_ZERO, stated))
