"""One round that was really dealt: what each wager pays, and how likely that was."""

from collections.abc import Sequence

from sympy import Rational

from warodds.engine import hands, settlement
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.hands import Pair, Payment
from warodds.engine.strategy import STRATEGIES, SURRENDER, WAR
from warodds.errors import InputError, as_text, plural, several, unknown, word
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import DEALER, MAIN
from warodds.game.spellings import read_dealt
from warodds.values import Record, Result

CHOICES = {name: choice for name, choice in STRATEGIES.items() if choice in (WAR, SURRENDER)}


class Hand(Record, Result):
    """Amounts are in money, or in initial bets if the game has no stake."""

    view = "settle"

    game: Analysis  # under the choice that was made, if there was one
    pairs: tuple[Pair, ...]
    choice: str | None
    payments: dict[str, Payment]  # a bet on a war that never came is not among them
    chances: dict[str, Rational]  # of each of their outcomes, given that the bet is placed
    dealer: Payment | None  # the player-dealer's side of the main bet
    commission: Rational | None

    @property
    def net(self) -> Rational:
        """The player's result on all the wagers."""
        return sum(each.net for each in self.payments.values())

    @property
    def returned(self) -> Rational:
        """All that is handed back, stakes included."""
        return sum(each.returned for each in self.payments.values())


def settle(game: GameLike, cards: str | Sequence[str], *, choice: str | None = None) -> Hand:
    """What a dealt round pays at the game's stakes.

    `cards` are in pairs, the player's first and without burns: "9h 9s 4c Kd". `choice` is
    "surrender" where a tie was given up; a strategy of surrender implies it if no war is dealt.
    """
    game, pairs = game_of(game), _read_pairs(cards)
    rules, is_tie = game.rules, pairs[0][0].rank == pairs[0][1].rank
    if choice is not None and word(choice) not in CHOICES:
        raise InputError(unknown("choice", choice, CHOICES))
    chosen = choice and CHOICES[word(choice)]
    if chosen == WAR and not (rules.war and is_tie):
        why = "the first two cards do not tie" if rules.war else "these rules have none"
        raise InputError(f"there can be no war: {why}.")
    if not chosen and is_tie and len(pairs) == 1 and rules.war and rules.tie.surrender is not None:
        if game.strategy != SURRENDER:
            raise InputError(
                "too few cards: the first two tie, so give the war's cards "
                'or the choice "surrender".'
            )
        chosen = SURRENDER
    gave_up = chosen == SURRENDER
    hands.check_round(rules, pairs, gave_up, game.stakes)
    hands.check_copies(rules.shoe, (card for pair in pairs for card in pair))
    for bet in game.stakes:
        hands.check_suits(rules, pairs, bet)
        settlement.fee(rules, bet, game.stake)  # a flat fee needs a stake
    made = (SURRENDER if gave_up else WAR) if is_tie and rules.war else None
    if made:
        game = game.with_strategy(made).with_play(ALL_RANKS if gave_up else frozenset())
    stakes = {bet: stake or settlement.ONE for bet, stake in game.stakes.items()}
    payments = hands.settle_hand(rules, pairs, gave_up, stakes)
    chances = {
        bet: next(o.probability for o in game.bet(bet).outcomes if o.name == paid.outcome)
        for bet, paid in payments.items()
    }
    dealer = commission = None
    if rules.dealer and (game.stake or not rules.dealer.fee):
        stake = stakes[MAIN]
        dealer = hands.payment(rules, DEALER, payments[MAIN].outcome, stake)
        commission = settlement.commission(rules.dealer, dealer.wagered / stake) * stake
    return Hand(game, pairs, made, payments, chances, dealer, commission)


def _read_pairs(cards: object) -> tuple[Pair, ...]:
    dealt = read_dealt(", ".join(map(as_text, several(cards))))
    if not dealt or len(dealt) % 2:
        raise InputError(
            f"cards come in pairs, the player's first and without burns, not as "
            f'{plural(len(dealt), "card")}: write them like "9h 9s 4c Kd".'
        )
    return tuple(zip(dealt[::2], dealt[1::2], strict=True))
