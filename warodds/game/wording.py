"""Rules in plain words, to be read against a rule card."""

from collections.abc import Iterator

from sympy import Rational

from warodds.errors import listed, plural
from warodds.exact import fraction, money, plain, plain_rate, signed
from warodds.game.loading import RulesLike, load_rules
from warodds.game.payouts import write_odds
from warodds.game.rules import COMMISSION_BASES, Dealer, Rules, War, WarResult
from warodds.game.side_bets import SideBet


def give_up(rules: Rules) -> str:
    """The game's own word for giving up a tie."""
    return "fold" if rules.tie.surrender == 1 else "surrender"


def commission_in_words(dealer: Dealer) -> str:
    """The rate and its base: "1.75% of total bets"."""
    return f"{plain_rate(dealer.commission)} of {COMMISSION_BASES[dealer.commission_on]}"


def describe(rules: RulesLike) -> list[str]:
    """The rules, a paragraph to each part."""
    rules = load_rules(rules)
    paragraphs = [
        f"The game is dealt from {rules.shoe}, shuffled for every round. Player and dealer get "
        f"one card each, and aces are {rules.aces}. The higher card wins: the player is paid "
        f"{write_odds(rules.win)} or loses the bet.",
        _choice(rules),
    ]
    if rules.war:
        paragraphs.append(" ".join(_war(rules.war)))
    if rules.fee:
        paragraphs.append(f"The player pays the house {money(rules.fee)} every round.")
    paragraphs += [_side_bet(name, bet, rules) for name, bet in rules.side_bets.items()]
    if rules.dealer:
        paragraphs.append(" ".join(_dealer(rules.dealer)))
    return paragraphs


def _choice(rules: Rules) -> str:
    share = rules.tie.surrender
    if share is None:
        return "On a tie the player must go to war."
    loss = {0: "nothing", 1: "the whole bet"}.get(share) or f"{fraction(share)} of the bet"
    if rules.war is None:
        return f"There is no war: a tie loses {loss}."
    return f"On a tie the player may {give_up(rules)}, losing {loss}, or go to war."


def _war(war: War) -> Iterator[str]:
    size = "equal to" if war.raise_ == 1 else f"of {plain(war.raise_)} times"
    yield f"War takes a raise {size} the bet, and each side gets one more card."
    if war.burn:
        yield (
            f"The dealer burns {plural(war.burn.before_player, 'card')} before the player's "
            f"and {war.burn.before_dealer} before the dealer's."
        )
    yield f"If the player's is higher, {_result(war.win)}. If it is lower, {_result(war.lose)}."
    if war.max_ties == 2:
        yield f"If they tie again, {_result(war.tie)}."
    else:
        yield (
            f"A tied war is dealt again at no new stake. After {war.max_ties} ties in a row, "
            f"the first included, {_result(war.tie)}."
        )


def _result(result: WarResult) -> str:
    if result.net is not None:
        return f"the round nets {signed(result.net)}"
    if result.pot is not None:
        return f"the player takes a pot of {plain(result.pot)} units, stakes included"
    if result.total is not None:
        return f"the whole stake {_fate(result.total)}"
    return f"the bet {_fate(result.bet)} and the raise {_fate(result.raise_)}"


def _fate(gain: Rational) -> str:
    if -1 < gain < 0:
        return f"loses {fraction(-gain)}"
    return {0: "pushes", -1: "is lost"}.get(gain) or f"pays {write_odds(gain)}"


def _side_bet(name: str, bet: SideBet, rules: Rules) -> str:
    lines = "; ".join(f"{write_odds(line.odds)} on {line.name}" for line in bet.pays)
    words = f'The side bet "{name}" is placed {bet.placed} and pays {lines}.'
    if len(bet.pays) > 1:
        words += " Only the best line is paid."
    reads_on = any(line.in_a_row > 1 or line.is_four_of_a_kind for line in bet.pays)
    if reads_on and not bet.is_on_war and rules.war and rules.tie.surrender is not None:
        dealt = "still" if bet.dealt_after_surrender else "not"
        words += f" War cards are {dealt} dealt for it after a {give_up(rules)}."
    return words


def _dealer(dealer: Dealer) -> Iterator[str]:
    fee = f" and a fee of {money(dealer.fee)}" if dealer.fee else ""
    yield (
        "A customer may take the dealer's seat, and pays the casino "
        f"{commission_in_words(dealer)}{fee} every round, won or lost."
    )
    if dealer.tables:
        limits = (f"{t.name} ({money(t.minimum)} to {money(t.maximum)})" for t in dealer.tables)
        yield f"The table types are {listed(limits)}."
    if dealer.points:
        yield (
            f"Dealer Points: a player earns {plain(dealer.points.earned)} for each dollar bet, "
            f"and a dealer spends {plain(dealer.points.spent)} for each dollar bet against them."
        )
