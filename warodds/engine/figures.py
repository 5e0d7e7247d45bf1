"""The catalogue of figures. Every command reads it, so a new figure is one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from sympy import Expr, Rational

from warodds.engine import settlement
from warodds.engine.bets import Bet, Outcome, tabulate_bet
from warodds.engine.strategy import extreme_play, plays
from warodds.errors import InputError, listed, quoted, unknown, word
from warodds.game.rules import COMBINED, DEALER, MAIN, Rules
from warodds.game.varying import vary

_PER_WAGERED = "per amount wagered"


class Kind(Enum):
    """What sort of quantity a figure is, which decides how it is written."""

    RATE = "rate"
    PROBABILITY = "probability"
    NUMBER = "number"
    ODDS = "odds"
    MONEY = "money"


@dataclass(frozen=True, repr=False)
class Figure:
    """A named quantity. `per` may mention the {stake}: the initial bet, or a side bet's own."""

    name: str
    label: str
    kind: Kind
    per: str
    value: Callable[[Bet], Expr | None] | None = None
    formula: str = ""  # for a spreadsheet, over the parts of an outcome table
    repeats: bool = False  # on a side bet with no surcharge, it equals another figure
    is_stated: bool = False  # by the rules, so it needs no deal and is never rounded
    root_of: str = ""  # the figure that is its square
    zeroes_edge: bool = False  # it is the payout at which the bet has no edge
    wagered: str = ""  # the same figure per amount wagered
    extreme: int = 0  # 1 or -1 where it is the best or the worst of every play
    is_listed: bool = True  # in the tables of a bet's figures; any can be asked for by name
    needs: str = ""  # "table" or "outcome", for an `amount` that no probability enters
    amount: Callable[[Rules, Rational | None, str | None], Rational] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return _named, (self.name,)

    def __repr__(self) -> str:
        return f"<Figure {self.name}>"

    def of(self, bet: Bet) -> Expr | None:
        """Its value; None where the bet is never placed."""
        is_defined = bet.total or self.is_stated or self.extreme
        return self.value(bet) if self.value and is_defined else None

    @property
    def is_per_wagered(self) -> bool:
        """Whether it is per amount wagered, raises included."""
        return self.per == _PER_WAGERED

    def per_for(self, bet: str) -> str:
        """What the figure is per, for that bet."""
        return self.per.format(
            stake="initial bet" if bet in (MAIN, DEALER, COMBINED) else "unit staked"
        )


def base_odds_key(rules: Rules, bet: str) -> str | None:
    """The dotted key of the odds that stand for a wager, if any do."""
    if bet not in rules.side_bets:
        return "win" if bet == MAIN else None
    line = rules.side_bets[bet].base_line
    return None if line is None else f"side_bets.{bet}.pays.{line + 1}.odds"


def _element_of_risk(bet: Bet) -> Expr:
    return -bet.net.mean / bet.wagered.mean


def _true_odds(bet: Bet) -> Expr | None:
    wins = bet.chance(lambda outcome: outcome.pays > 0)
    return bet.chance(lambda outcome: outcome.pays < 0) / wins if wins else None


def _base_outcomes(bet: Bet) -> list[Outcome]:
    """The outcome whose odds stand for the bet, and then the same under each multiplier."""
    event = settlement.WIN if bet.name == MAIN else None
    if (side_bet := bet.rules.side_bets.get(bet.name)) and side_bet.base_line is not None:
        event = side_bet.pays[side_bet.base_line].name
    return [outcome for outcome in bet.outcomes if outcome.event == event]


def _payout(bet: Bet) -> Expr | None:
    return next((outcome.pays for outcome in _base_outcomes(bet)), None)


def _fair_payout(bet: Bet) -> Expr | None:
    base, stated = _base_outcomes(bet), _payout(bet)
    if stated is None or not (ways := sum(each.combinations * each.factor for each in base)):
        return None
    fair = stated - bet.net.mean * bet.total / ways
    if not (fair.is_Rational and stated.is_Rational):
        return fair
    side_bet = bet.rules.side_bets[bet.name]
    if fair < 0 or settlement.paid_odds(side_bet, fair, bet.stakes[bet.name]) < fair:
        return None
    low, high = sorted((fair, stated))
    others = [each.pays for each in bet.outcomes if each not in base and each.pays.is_Rational]
    if fair != stated and (bet.rules.multiplier or any(low <= pays <= high for pays in others)):
        # The line may have passed another, and then pays other deals: solve again from there.
        rules = vary(bet.rules, {str(base_odds_key(bet.rules, bet.name)): fair})
        there = tabulate_bet(rules, bet.stakes, bet.surrendered)
        return fair if there.net.mean == 0 else _fair_payout(there)
    return fair


def _extreme_rtp(name: str, label: str, sign: int, wagered: str = "") -> Figure:
    """The RTP under the play that is best or worst for the bet itself."""

    def value(bet: Bet) -> Expr | None:
        play = extreme_play(bet.rules, bet.stakes, sign, per_wagered=not wagered)
        there = tabulate_bet(bet.rules, bet.stakes, play)
        return SIDE_FIGURES["rtp" if wagered else "rtp_wagered"].of(there)

    per = "per {stake}" if wagered else _PER_WAGERED
    return Figure(
        name, label, Kind.RATE, per, value, wagered=wagered, extreme=sign, is_listed=False
    )


def _greatest_payout(bet: Bet) -> Expr | None:
    tables = (tabulate_bet(bet.rules, bet.stakes, play) for play in plays(bet.rules))
    return max((o.pays for table in tables for o in table.possible if o.pays > 0), default=None)


def _dealer_net(rules: Rules, stake: Rational | None, outcome: str | None) -> Rational:
    if stake is None or outcome is None:
        raise InputError('"dealer.net" needs a stake and the outcome of the player\'s bet.')
    paytable, name = settlement.paytable(rules, DEALER), word(outcome).replace("_", " ")
    if name not in paytable:
        raise InputError(unknown("outcome", outcome, paytable))
    return (paytable[name].pays - settlement.fee(rules, DEALER, stake)) * stake


def _required_balance(rules: Rules, _: Rational | None, table: str | None) -> Rational:
    assert rules.dealer
    tables = rules.dealer.tables
    if table is None and len(tables) != 1:
        names = listed((each.name for each in tables), "or")
        raise InputError(f'"dealer.required_balance" needs a table; the rules have {names}.')
    stake = (tables[0] if table is None else rules.dealer.table(table)).maximum
    return settlement.required_balance(rules, stake) * stake


def _catalogue(*figures: Figure) -> dict[str, Figure]:
    return {figure.name: figure for figure in figures}


# fmt: off
_EVERY_BET = (
    Figure("house_edge", "house edge", Kind.RATE, "per {stake}",
           lambda bet: -bet.net.mean, "-{mean}", wagered="element_of_risk"),
    Figure("element_of_risk", "element of risk", Kind.RATE, _PER_WAGERED,
           _element_of_risk, "-{mean}/{wager}", repeats=True),
    Figure("rtp", "RTP", Kind.RATE, "per {stake}",
           lambda bet: 1 + bet.net.mean, "1+{mean}", wagered="rtp_wagered"),
    Figure("rtp_wagered", "RTP", Kind.RATE, _PER_WAGERED,
           lambda bet: 1 - _element_of_risk(bet), "1+{mean}/{wager}", repeats=True),
    Figure("variance", "variance", Kind.NUMBER, "per {stake}^2",
           lambda bet: bet.net.variance, "{square}-{mean}^2"),
    Figure("standard_deviation", "standard deviation", Kind.NUMBER, "per {stake}",
           lambda bet: bet.net.standard_deviation, "SQRT({square}-{mean}^2)", root_of="variance"),
    Figure("average_wager", "average wager", Kind.NUMBER, "per {stake}",
           lambda bet: bet.wagered.mean, "{wager}", repeats=True),
    Figure("win_probability", "chance to end ahead", Kind.PROBABILITY, "per bet placed",
           lambda bet: bet.chance(lambda outcome: outcome.net > 0), "{ahead}", repeats=True),
    Figure("hit_frequency", "hit frequency", Kind.PROBABILITY, "per bet placed",
           lambda bet: bet.chance(lambda outcome: outcome.pays > 0), "{won}"),
    Figure("true_odds", "true odds against", Kind.ODDS, "per win", _true_odds, "{lost}/{won}"),
    Figure("payout", "payout", Kind.ODDS, "per {stake}", _payout, is_stated=True),
    Figure("expected_value", "expected value", Kind.RATE, "per {stake}",
           lambda bet: bet.net.mean, wagered="expected_value_wagered", is_listed=False),
    Figure("expected_value_wagered", "expected value", Kind.RATE, _PER_WAGERED,
           lambda bet: -_element_of_risk(bet), is_listed=False),
    _extreme_rtp("minimum_rtp", "minimum RTP", -1, wagered="minimum_rtp_wagered"),
    _extreme_rtp("minimum_rtp_wagered", "minimum RTP", -1),
    _extreme_rtp("maximum_rtp", "maximum RTP", 1, wagered="maximum_rtp_wagered"),
    _extreme_rtp("maximum_rtp_wagered", "maximum RTP", 1),
    Figure("greatest_payout", "greatest payout", Kind.ODDS, "per {stake}", _greatest_payout,
           is_stated=True, extreme=1, is_listed=False),
)
MAIN_FIGURES = _catalogue(
    *_EVERY_BET,
    Figure("first_card_win_probability", "first-card win", Kind.PROBABILITY, "per round",
           lambda bet: bet.chance(lambda outcome: outcome.event == settlement.WIN)),
    Figure("tie_probability", "tie chance", Kind.PROBABILITY, "per round",
           lambda bet: bet.chance(lambda o: o.event not in (settlement.WIN, settlement.LOSE))),
)
SIDE_FIGURES = _catalogue(
    *_EVERY_BET,
    Figure("fair_payout", "fair payout", Kind.ODDS, "per {stake}", _fair_payout, zeroes_edge=True),
)
DEALER_FIGURES = _catalogue(
    Figure("edge", "edge", Kind.RATE, "per initial bet, after commission",
           lambda bet: bet.net.mean),
    Figure("required_balance", "required balance", Kind.MONEY, "for a table's maximum bet",
           needs="table", amount=_required_balance),
    Figure("net", "net result", Kind.MONEY, "for a stake and an outcome",
           needs="outcome", amount=_dealer_net),
)
# fmt: on


def _named(name: str) -> Figure:
    return (MAIN_FIGURES | SIDE_FIGURES | DEALER_FIGURES)[name]


def catalogue(bet: str) -> dict[str, Figure]:
    """The figures of the main bet, the player-dealer or a side bet."""
    return MAIN_FIGURES if bet == MAIN else DEALER_FIGURES if bet == DEALER else SIDE_FIGURES


def full_name(bet: str, figure: str) -> str:
    """The name by which a bet's figure is asked for."""
    return figure if bet == MAIN else f"{bet}.{figure}"


def edge_name(bet: str) -> str:
    """The name of a wager's house edge, or of the player-dealer's own edge."""
    return full_name(bet, "edge" if bet == DEALER else "house_edge")


def find_figure(
    rules: Rules, name: str, find_bet: Callable[[str], str] | None = None
) -> tuple[str, Figure]:
    """The bet and the figure that a name such as "tie.house_edge" stands for."""
    bet, _, short = (name.strip() if isinstance(name, str) else word(name)).rpartition(".")
    bet = (find_bet or rules.find_bet)(bet or MAIN)
    if short in catalogue(bet):
        return bet, catalogue(bet)[short]
    if owners := [other for other in rules.bets if short in catalogue(other)]:
        meant = [full_name(owners[0], short)]
        if short == "edge":
            meant.insert(0, full_name(bet, "house_edge"))
        choices = " or ".join(map(quoted, meant))
        raise InputError(f"unknown figure {quoted(name)}. Did you mean {choices}?")
    raise InputError(unknown("figure", name, (full_name(bet, known) for known in catalogue(bet))))
