"""What a deal is worth, counted or really dealt. Each rule about money is written once, here."""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain
from math import prod
from typing import NamedTuple

from sympy import Rational

from warodds.engine.deals import HIGHER, LEVEL, LOWER, Conditions, Deal, count_deals
from warodds.engine.draws import SAME_SUIT, with_draws
from warodds.engine.plays import Play, pairs_in
from warodds.errors import InputError
from warodds.game.dealer import Dealer
from warodds.game.rules import DEALER, MAIN, Rules
from warodds.game.side_bets import PLAYER_CARD, Line, SideBet
from warodds.game.war import War, WarResult

WIN, LOSE, SURRENDER, TIE = "win", "lose", "surrender", "tie"
WAR_WON, WAR_TIED, WAR_LOST = "war won", "war tied", "war lost"
WAR_OUTCOMES = {HIGHER: WAR_WON, LEVEL: WAR_TIED, LOWER: WAR_LOST}
ZERO, ONE = Rational(0), Rational(1)

Stakes = Mapping[str, Rational | None]  # the money on each bet; a lone bet needs none
Outcomes = tuple[str | None, ...]  # one for each of several bets; None for one that is not placed


class Settled(NamedTuple):
    """A net result before any flat fee, and the amount wagered, both in units of the bet."""

    pays: Rational
    wagered: Rational = ONE


class Ending(NamedTuple):
    """An outcome taken apart: what happened, and what the round's multiplier made of it."""

    event: str
    factor: int = 1

    @property
    def name(self) -> str:
        """The outcome's name: "win", or "win x5"."""
        return self.event if self.factor == 1 else f"{self.event} x{self.factor}"


def outcome(
    rules: Rules, bet: str, deal: Deal, gives_up: bool, stake: Rational | None = None
) -> str | None:
    """How a bet ends, for a player who would give up a tie or not. None if it is not placed.

    Only a bet with a prize needs its `stake`, which decides whether another line pays more.
    """
    if rules.multiplier and deal.factors is None:
        raise InputError(f"{rules.label} has a multiplier, and this does not allow for its draw.")
    if bet in rules.side_bets:
        return _side_outcome(rules.side_bets[bet], deal, gives_up, stake)
    if deal.ties and not (rules.suit_order and deal.last_pair != LEVEL):
        return given_up(rules) if gives_up else WAR_OUTCOMES[deal.last_pair]
    if deal.last_pair != HIGHER:
        return LOSE
    return Ending(WIN, deal.factors[PLAYER_CARD]).name if deal.factors else WIN


def given_up(rules: Rules) -> str:
    """The outcome of a tie without a war. It is no surrender where there was no choice."""
    return SURRENDER if rules.war else TIE


def _side_outcome(bet: SideBet, deal: Deal, gives_up: bool, stake: Rational | None) -> str | None:
    at_war, pair = deal.ties > 0 and not gives_up, bet.is_on_war
    if pair and not at_war:
        return None
    ties_dealt = deal.ties if at_war or bet.dealt_after_surrender else min(deal.ties, 1)
    applying = [
        line
        for line in bet.pays
        if line.name in deal.met[pair]
        and (not line.is_tie or ties_dealt - pair >= line.in_a_row)
        and (not line.is_four_of_a_kind or (deal.four_of_a_kind and ties_dealt > 1))
    ]
    if not applying:
        return LOSE
    paid = applying[0]
    if applying[1:]:
        paid = max(applying, key=lambda line: line_odds(line, stake) * _factor(line, deal))
    return Ending(paid.name, _factor(paid, deal)).name


def _factor(line: Line, deal: Deal) -> int:
    if deal.factors is None or line_odds(line, None) <= 0:
        return 1
    return prod(deal.factors[side] for side in line.cards_read)


def line_odds(line: Line, stake: Rational | None) -> Rational:
    """The net gain on one unit of a line, before any cap or multiplier."""
    if line.prize is None:
        return line.odds
    if stake is None:
        raise InputError("a prize is a fixed sum, so the edge depends on the bet: give a stake.")
    return line.prize / stake - 1


def best_first(lines: Iterable[Line], stake: Rational | None = None) -> list[Line]:
    """Lines in the order in which they are paid. Of two that pay the same, the first listed."""
    return sorted(lines, key=lambda line: line_odds(line, stake), reverse=True)


def line_pairs(bet: SideBet, line: Line) -> int:
    """The pairs of cards that it takes to decide a line."""
    return 2 if line.is_four_of_a_kind else bet.is_on_war + line.in_a_row


def pairs_read(rules: Rules, bet: str) -> int:
    """The pairs of cards that can bear on a bet."""
    if side_bet := rules.side_bets.get(bet):
        return min(rules.max_pairs, max(line_pairs(side_bet, line) for line in side_bet.pays))
    return rules.max_pairs


def conditions(rules: Rules, bets: Iterable[str]) -> Conditions:
    """What these bets ask of the first pair, and then of the first war if any is placed on it."""
    side_bets = [rules.side_bets[name] for name in bets if name in rules.side_bets]
    return tuple(
        tuple(line.condition for bet in side_bets if bet.is_on_war == pair for line in bet.pays)
        for pair in range(max((1 + bet.is_on_war for bet in side_bets), default=0))
    )


def deals_for(rules: Rules, bets: Collection[str], play: Play = frozenset()) -> Mapping[Deal, int]:
    """The ordered deals, told apart as far as these bets, this play and a better one need."""
    pairs, asked = max(pairs_read(rules, bet) for bet in bets), conditions(rules, bets)
    suits_bear_on_war = pairs > 1 and any(each.reads_suits for own in asked for each in own)
    apart = pairs_in(play) or (frozenset() if suits_bear_on_war else None)
    if not rules.multiplier:
        return count_deals(rules.shoe, pairs, rules.ranking, asked, apart)
    asked = ((SAME_SUIT, *chain(*asked)),)
    return with_draws(count_deals(rules.shoe, pairs, rules.ranking, asked), rules.multiplier)


def endings(rules: Rules, bet: str = MAIN, stake: Rational | None = None) -> dict[Ending, Settled]:
    """Every ending that the rules allow, with what the cards pay and the stakes that play."""
    if side_bet := rules.side_bets.get(bet):
        lines = best_first(side_bet.pays, stake)
        table = {x.name: Settled(paid_odds(side_bet, line_odds(x, stake), stake)) for x in lines}
        table[LOSE] = Settled(-ONE)
        winning_cards = {x.name: len(x.cards_read) for x in lines if table[x.name].pays > 0}
    else:
        table, winning_cards = {WIN: Settled(rules.win), LOSE: Settled(-ONE)}, {WIN: 1}
        if rules.tie.surrender is not None:
            table[given_up(rules)] = Settled(-rules.tie.surrender)
        if war := rules.war:
            for name, result in ((WAR_WON, war.win), (WAR_TIED, war.tie), (WAR_LOST, war.lose)):
                table[name] = Settled(war_net(war, result), 1 + war.raise_)
    if not rules.multiplier:
        return {Ending(event): settled for event, settled in table.items()}
    drawn = rules.multiplier.by_factor
    return {
        Ending(event, factor): Settled(pays * factor, wagered)
        for event, (pays, wagered) in table.items()
        for factor in sorted({x**n for x in drawn for n in range(winning_cards.get(event, 0) + 1)})
    }


def paytable(rules: Rules, bet: str = MAIN, stake: Rational | None = None) -> dict[str, Settled]:
    """Every outcome that the rules allow: capped, and after any surcharge or commission."""
    table = {ending.name: settled for ending, settled in endings(rules, bet, stake).items()}
    if bet == DEALER and rules.dealer:
        return {
            name: Settled(-pays - commission(rules.dealer, wagered), wagered)
            for name, (pays, wagered) in table.items()
        }
    if share := rules.surcharge:
        return {
            name: Settled(pays - share * wagered, wagered + share * wagered)
            for name, (pays, wagered) in table.items()
        }
    return table


def surcharge_in(rules: Rules, wagered: Rational) -> Rational:
    """The part of an amount wagered that is surcharge."""
    return wagered * rules.surcharge / (1 + rules.surcharge) if rules.surcharge else ZERO


def paid_odds(bet: SideBet, odds: Rational, stake: Rational | None) -> Rational:
    """What these odds come to under the bet's cap."""
    return min(odds, bet.max_win / stake) if bet.max_win and stake else odds


def capped_above(bet: SideBet) -> Rational | None:
    """The greatest stake that the bet's cap leaves whole; None if it never bites."""
    top = max((line.odds for line in bet.pays if line.odds is not None), default=0)
    return bet.max_win / top if bet.max_win and top > 0 else None


def together(rules: Rules, stakes: Stakes) -> Callable[[Outcomes], Settled]:
    """What bets placed together come to, in units of the first of them."""
    unit = next(iter(stakes.values()))
    tables = [
        (paytable(rules, bet, x), x / unit if x and unit else ONE) for bet, x in stakes.items()
    ]

    def settled(outcomes: Outcomes) -> Settled:
        if len(outcomes) == 1 and outcomes[0]:  # spares a lone bet the sums, which are slow
            return tables[0][0][outcomes[0]]
        parts = [(table[o], size) for (table, size), o in zip(tables, outcomes, strict=True) if o]
        return Settled(
            sum((part.pays * size for part, size in parts), ZERO),
            sum((part.wagered * size for part, size in parts), ZERO),
        )

    return settled


def war_net(war: War, result: WarResult) -> Rational:
    """What a war nets, in initial bets, however the rules word it."""
    if result.net is not None:
        return result.net
    if result.pot is not None:
        return result.pot - (1 + war.raise_)
    if result.total is not None:
        return result.total * (1 + war.raise_)
    return result.bet + result.raise_ * war.raise_


def tie_bonus(war: War) -> Rational:
    """How much more a tied war nets than a won one."""
    return war_net(war, war.tie) - war_net(war, war.win)


def net_with_tie_bonus(war: War) -> Rational:
    """What a tied war nets under the usual bonus, which is one more initial bet."""
    return war_net(war, war.win) + 1


def fee(rules: Rules, bet: str, stake: Rational | None) -> Rational:
    """The flat fee of a round, in units of the bet."""
    amount = _flat_fee(rules, bet)
    if amount and stake is None:
        raise InputError(
            f"{rules.label} has a flat fee, so the edge depends on the bet: give a stake."
        )
    return ONE * amount / stake if amount else ZERO


def _flat_fee(rules: Rules, bet: str) -> Rational:
    if bet == DEALER and rules.dealer:
        return rules.dealer.fee
    return rules.fee if bet == MAIN else ZERO


def stake_matters(rules: Rules, bet: str) -> bool:
    """Whether a fee, a cap or a prize makes the odds of a bet depend on its stake."""
    if side_bet := rules.side_bets.get(bet):
        return bool(side_bet.max_win) or side_bet.has_prize
    return bool(_flat_fee(rules, bet))


def commission_base(base: str, wagered: Rational) -> Rational:
    """What a commission on "total" bets or on the "initial" bet is a share of."""
    return wagered if base == "total" else ONE


def commission(dealer: Dealer, wagered: Rational) -> Rational:
    """What a player-dealer pays the casino on one seat's wagers."""
    return dealer.commission * commission_base(dealer.commission_on, wagered)


def required_balance(rules: Rules, stake: Rational | None) -> Rational:
    """What covers a player-dealer's round, in initial bets, whatever the players choose."""
    choices = {rules.war is None, rules.tie.surrender is not None}  # whether a tie is given up
    possible = {
        outcome(rules, DEALER, deal, gives_up)
        for deal, ways in deals_for(rules, [DEALER]).items()
        for gives_up in choices
        if ways
    }
    worst = min(each.pays for name, each in paytable(rules, DEALER).items() if name in possible)
    return max(fee(rules, DEALER, stake) - worst, ZERO)
