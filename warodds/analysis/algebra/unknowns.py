"""The payouts, prizes, shares and rates of a game that can be left as a symbol or solved for."""

from collections.abc import Iterator

from sympy import Rational, oo

from warodds.engine import settlement
from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import InputError, listed, unknown, word
from warodds.game.loading import tie_pays_key
from warodds.game.rules import DEALER, Rules
from warodds.game.side_bets import SideBet
from warodds.values import Record


class Unknown(Record):
    """A number in the rules: its dotted key, its value now and the values that it can take."""

    key: str
    kind: Kind
    stated: Rational
    low: Rational = ZERO
    high: Rational = oo
    includes_low: bool = True
    line: tuple[str, int] | None = None  # the side bet, and the index of the line that it pays on

    def game_at(self, game: Analysis, value: Rational) -> Analysis:
        """The game with this number changed."""
        return game.vary({self.key: value})

    def rivals(self, game: Analysis, name: str) -> set[Rational]:
        """Its values at which a bet may start to pay on another line."""
        if not self.line or self.line[0] != name:
            return set()
        bet, stake = game.rules.side_bets[name], game.stake_on(name)
        own = bet.pays[self.line[1]]
        factors = game.rules.multiplier.by_factor if game.rules.multiplier else {}
        level = set()
        paid = [settlement.line_odds(line, stake) for line in bet.pays]  # a prize needs the stake
        for other, odds in zip(bet.pays, paid, strict=True):
            if other is not own:
                level.add(odds if own.prize is None else (odds + 1) * stake)
            if other.cards_read != own.cards_read and odds > 0:  # one may be multiplied more
                level |= {x for factor in factors for x in (odds * factor, odds / factor)}
        return level


def find_unknown(rules: Rules, name: str) -> Unknown:
    """The number that "tie-pays", "commission", "prize" or a dotted key of the rules names."""
    known = {each.key: each for each in unknowns(rules)}
    alias = word(name).replace("_", "-")
    if alias == "tie-pays":
        return known[tie_pays_key(rules)]
    if alias == "commission":
        rules.find_bet(DEALER)
        return known["dealer.commission"]
    if alias == "prize":
        return known[_prize_key(rules, [key for key in known if key.endswith(".prize")])]
    if name not in known:
        names = ["tie-pays", "commission", "prize", *known]
        raise InputError(unknown("payout, share or rate", name, names))
    return known[name]


def _prize_key(rules: Rules, keys: list[str]) -> str:
    if not keys:
        raise InputError(f"{rules.label} has no side bet with a prize.")
    if keys[1:]:
        raise InputError(f"{rules.label} has more than one prize: use {listed(keys, 'or')}.")
    return keys[0]


def unknowns(rules: Rules) -> Iterator[Unknown]:
    """Every number of the rules that can be solved for."""
    yield Unknown("win", Kind.ODDS, rules.win)
    yield Unknown("fee", Kind.MONEY, rules.fee)
    yield Unknown("surcharge", Kind.RATE, rules.surcharge, high=ONE)
    if rules.tie.surrender is not None:
        yield Unknown("tie.surrender", Kind.RATE, rules.tie.surrender, high=ONE)
    if rules.dealer:
        yield Unknown("dealer.commission", Kind.RATE, rules.dealer.commission, high=ONE)
        yield Unknown("dealer.fee", Kind.MONEY, rules.dealer.fee)
    for name, bet in rules.side_bets.items():
        yield from _lines(name, bet)
    if war := rules.war:
        results = {"win": war.win, "tie": war.tie, "lose": war.lose}
        least = max([ZERO, *(-1 - r.net for r in results.values() if r.net is not None)])
        yield Unknown("war.raise", Kind.NUMBER, war.raise_, low=least)
        for key, result in results.items():
            net = settlement.war_net(war, result)
            yield Unknown(f"war.{key}", Kind.NUMBER, net, low=-1 - war.raise_)
            for part, attribute in result.attributes().items():
                if (stated := getattr(result, attribute)) is not None and part != "net":
                    kind = Kind.NUMBER if part == "pot" else Kind.ODDS
                    yield Unknown(f"war.{key}.{part}", kind, stated, low=min(ZERO, stated))


def _lines(name: str, bet: SideBet) -> Iterator[Unknown]:
    for index, line in enumerate(bet.pays):
        key, place = f"side_bets.{name}.pays.{index + 1}", (name, index)
        if line.odds is not None:
            low = ZERO if line.odds > 0 else -ONE
            yield Unknown(f"{key}.odds", Kind.ODDS, line.odds, low, line=place)
        else:
            high = bet.max_win or oo
            yield Unknown(f"{key}.prize", Kind.MONEY, line.prize, ZERO, high, False, place)
