"""The payouts, shares and rates of a game that can be left as a symbol or solved for."""

from collections.abc import Iterator

from sympy import Rational, oo

from warodds.engine import settlement
from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import InputError, unknown, word
from warodds.game.loading import tie_pays_key
from warodds.game.rules import DEALER, Rules
from warodds.values import Record


class Unknown(Record):
    """A number in the rules: its dotted key, its value now and the values that it can take."""

    key: str
    kind: Kind
    stated: Rational
    low: Rational = ZERO
    high: Rational = oo
    rivals: tuple[Rational, ...] = ()  # the odds of the other lines of its paytable

    def game_at(self, game: Analysis, value: Rational) -> Analysis:
        """The game with this number changed."""
        return game.vary({self.key: value})


def find_unknown(rules: Rules, name: str) -> Unknown:
    """The number that "tie-pays", "commission" or a dotted key of the rules stands for."""
    known = {each.key: each for each in unknowns(rules)}
    alias = word(name).replace("_", "-")
    if alias == "tie-pays":
        return known[tie_pays_key(rules)]
    if alias == "commission":
        rules.find_bet(DEALER)
        return known["dealer.commission"]
    if name not in known:
        raise InputError(unknown("payout, share or rate", name, ["tie-pays", "commission", *known]))
    return known[name]


def unknowns(rules: Rules) -> Iterator[Unknown]:
    """Every number of the rules that can be solved for."""
    yield Unknown("win", Kind.ODDS, rules.win)
    yield Unknown("fee", Kind.MONEY, rules.fee)
    if rules.tie.surrender is not None:
        yield Unknown("tie.surrender", Kind.RATE, rules.tie.surrender, high=ONE)
    if rules.dealer:
        yield Unknown("dealer.commission", Kind.RATE, rules.dealer.commission, high=ONE)
        yield Unknown("dealer.fee", Kind.MONEY, rules.dealer.fee)
    for name, bet in rules.side_bets.items():
        for number, line in enumerate(bet.pays, 1):
            rivals = tuple(other.odds for other in bet.pays if other is not line)
            yield Unknown(
                f"side_bets.{name}.pays.{number}.odds", Kind.ODDS, line.odds, rivals=rivals
            )
    if war := rules.war:
        results = {"win": war.win, "tie": war.tie, "lose": war.lose}
        least = max([ZERO, *(-1 - r.net for r in results.values() if r.net is not None)])
        yield Unknown("war.raise", Kind.NUMBER, war.raise_, low=least)
        paytable = settlement.paytable(rules)
        for (key, result), name in zip(
            results.items(), settlement.WAR_OUTCOMES.values(), strict=True
        ):
            yield Unknown(f"war.{key}", Kind.NUMBER, paytable[name].pays, low=-1 - war.raise_)
            for part, attribute in result.attributes().items():
                if (stated := getattr(result, attribute)) is not None and part != "net":
                    kind = Kind.NUMBER if part == "pot" else Kind.ODDS
                    yield Unknown(f"war.{key}.{part}", kind, stated, low=min(ZERO, stated))
