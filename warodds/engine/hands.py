"""A round that was really dealt: its cards give a deal, and the deal gives money."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.deals import deal_of
from warodds.errors import InputError, plural
from warodds.game.cards import Card, Pair, is_tie
from warodds.game.multiplier import Draw
from warodds.game.rules import Rules
from warodds.game.shoe import Shoe
from warodds.game.wording import give_up
from warodds.values import Record


class TooFewCardsError(InputError):
    """The round goes on after the last cards that are given."""


class Payment(Record):
    """How one bet ended. Amounts are in money."""

    outcome: str
    wagered: Rational  # with any raise
    net: Rational  # after any fee and commission
    fee: Rational

    @property
    def returned(self) -> Rational:
        """What is handed back, stakes included. A fee is paid apart."""
        return self.wagered + self.net + self.fee


def settle_hand(
    rules: Rules,
    pairs: Sequence[Pair],
    gave_up: bool,
    stakes: Mapping[str, Rational],
    draw: Draw | None = None,
) -> dict[str, Payment]:
    """What each bet that was placed comes to. The pairs must be those of one whole round."""
    outcomes = {bet: outcome_of(rules, bet, pairs, gave_up, x, draw) for bet, x in stakes.items()}
    return {bet: payment(rules, bet, o, stakes[bet]) for bet, o in outcomes.items() if o}


def outcome_of(
    rules: Rules,
    bet: str,
    pairs: Sequence[Pair],
    gave_up: bool,
    stake: Rational | None = None,
    draw: Draw | None = None,
) -> str | None:
    """How one bet ends on these cards; None if it is not placed. Only a prize needs the stake."""
    deal = deal_of(pairs, rules.ranking, settlement.conditions(rules, [bet]))
    if draw:
        player, dealer = map(draw.factor_of, pairs[0])
        deal = deal._replace(factors=(player, dealer))
    return settlement.outcome(rules, bet, deal, gave_up or rules.war is None, stake)


def payment(rules: Rules, bet: str, outcome: str, stake: Rational) -> Payment:
    """What an outcome comes to at this stake."""
    pays, wagered = settlement.paytable(rules, bet, stake)[outcome]
    fee = settlement.fee(rules, bet, stake)
    return Payment(outcome, wagered * stake, (pays - fee) * stake, fee * stake)


def check_round(rules: Rules, pairs: Sequence[Pair], gave_up: bool, bets: Collection[str]) -> None:
    """Refuse pairs of cards that are not one whole round with these bets."""
    ties = next((n for n, pair in enumerate(pairs) if not is_tie(*pair)), len(pairs))
    if gave_up and rules.tie.surrender is None:
        raise InputError("a surrender, which these rules do not offer.")
    if not ties and (gave_up or len(pairs) > 1):
        what = "a war" if len(pairs) > 1 else f"a {give_up(rules)}"
        raise InputError(f"{what} without a tie: the first two cards decide the round.")
    dealt_on = [name for name, bet in rules.side_bets.items() if bet.dealt_after_surrender]
    most = 1 if gave_up and not dealt_on else min(ties + 1, rules.max_pairs)
    read = (settlement.pairs_read(rules, bet) for bet in dealt_on if bet in bets)
    least = min(most, max(read, default=1)) if gave_up else most
    if len(pairs) > most:
        raise InputError(f"too many cards: the round is over after {2 * most}.")
    if len(pairs) < least:
        why = "a side bet is dealt on" if gave_up else "a war follows"
        raise TooFewCardsError(f"too few cards: the last two tie, so {why}.")


def suits_read(rules: Rules, bet: str) -> int | None:
    """The pair whose suits can decide a bet, counting from 0."""
    if rules.multiplier:
        return 0
    if side_bet := rules.side_bets.get(bet):
        return int(side_bet.is_on_war) if side_bet.reads_suits else None
    return 0 if rules.suit_order else None


def check_suits(rules: Rules, pairs: Sequence[Pair], bet: str) -> None:
    """Refuse a card with no suit where the bet reads one."""
    if (index := suits_read(rules, bet)) is None or index >= len(pairs):
        return
    player, dealer = pairs[index]
    if bet in rules.side_bets or rules.multiplier or is_tie(player, dealer):
        for card in (player, dealer):
            if card.suit is None:
                raise InputError(
                    f'the {bet} bet reads suits, and "{card}" has none: '
                    f'write it like "{Card(card.rank, 1)}".'
                )


def copies(shoe: Shoe, card: Card) -> int:
    """The most copies of a card, or of a rank, that the shoe can hold; for no limit, one deck's."""
    held = sum(n for own, n in shoe.deck if own.rank == card.rank and own.suit in (None, card.suit))
    gone = sum(n for own, n in shoe.removed if own == card)
    of_rank = shoe.ranks[card.rank]
    return of_rank if card.suit is None else min(of_rank, held * (shoe.decks or 1) - gone)


def check_copies(shoe: Shoe, cards: Iterable[Card]) -> None:
    """Refuse more copies of a card, or of a rank, than the shoe holds."""
    seen = Counter(kind for card in cards for kind in dict.fromkeys((card, Card(card.rank))))
    for card, count in seen.items():
        if not shoe.ways(held := copies(shoe, card), count):
            raise InputError(
                f'"{card}" is dealt {plural(count, "time")}, and the shoe holds {held or "none"}.'
            )
