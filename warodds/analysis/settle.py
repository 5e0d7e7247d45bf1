"""One round that was really dealt: what each wager pays, and how likely that was."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sympy import Rational

from warodds.engine import hands, settlement
from warodds.engine.game import Analysis, GameLike, analyse, game_of
from warodds.engine.hands import Payment
from warodds.engine.strategy import STRATEGIES, SURRENDER, WAR
from warodds.errors import InputError, as_text, listed, plural, quoted, several, unknown, word
from warodds.exact import Number
from warodds.game.cards import ALL_RANKS, Pair, is_tie
from warodds.game.multiplier import Draw
from warodds.game.rules import DEALER, MAIN, Rules
from warodds.game.spellings import read_dealt, read_suit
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
    draw: Draw | None = None

    @property
    def outside_limits(self) -> tuple[str, ...]:
        """The bets whose stakes the table does not allow. They are paid all the same."""
        limits_of, stakes = self.game.rules.limits_of, self.game.stakes.items()
        return tuple(bet for bet, x in stakes if x and limits_of(bet).nearest(x) != x)

    @property
    def net(self) -> Rational:
        """The player's result on all the wagers."""
        return sum(each.net for each in self.payments.values())

    @property
    def returned(self) -> Rational:
        """All that is handed back, stakes included."""
        return sum(each.returned for each in self.payments.values())


def settle(
    game: GameLike,
    cards: str | Sequence[str],
    *,
    choice: str | None = None,
    multiplier: str | None = None,
    stake: Number | None = None,
    side_stakes: Mapping[str, Number] | None = None,
) -> Hand:
    """What a dealt round pays.

    `cards` are in pairs, the player's first and without burns: "9h 9s 4c Kd". `choice` is
    "surrender" where a tie was given up. `multiplier` is the round's draw, such as "5 hearts".
    `stake` and `side_stakes` replace the game's, and may be outside its limits.
    """
    game, pairs = game_of(game), _read_pairs(cards)
    if stake is not None or side_stakes:
        game = _staked(game, game.stake if stake is None else stake, side_stakes)
    rules, is_tied = game.rules, is_tie(*pairs[0])
    draw = _read_draw(rules, multiplier)
    if choice is not None and word(choice) not in CHOICES:
        raise InputError(unknown("choice", choice, CHOICES))
    chosen = choice and CHOICES[word(choice)]
    if chosen == WAR and not (rules.war and is_tied):
        why = "the first two cards do not tie" if rules.war else "these rules have none"
        raise InputError(f"there can be no war: {why}.")
    if not chosen and is_tied and len(pairs) == 1 and rules.war and rules.tie.surrender is not None:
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
    made = (SURRENDER if gave_up else WAR) if is_tied and rules.war else None
    if made:
        game = game.with_strategy(made).with_play(ALL_RANKS if gave_up else frozenset())
    stakes = {bet: stake or settlement.ONE for bet, stake in game.stakes.items()}
    payments = hands.settle_hand(rules, pairs, gave_up, stakes, draw)
    chances = {
        bet: next(o.probability for o in game.bet(bet).outcomes if o.name == paid.outcome)
        for bet, paid in payments.items()
    }
    dealer = commission = None
    if rules.dealer and (game.stake or not rules.dealer.fee):
        stake = stakes[MAIN]
        dealer = hands.payment(rules, DEALER, payments[MAIN].outcome, stake)
        commission = settlement.commission(rules.dealer, dealer.wagered / stake) * stake
    return Hand(game, pairs, made, payments, chances, dealer, commission, draw)


def _staked(game: Analysis, stake: Number | None, sides: Mapping[str, Number] | None) -> Analysis:
    """The game with these stakes, whatever its limits. Such a stake is a usual dispute."""
    rules = game.rules
    keys = {f"side_bets.{name}.limits": bet.limits for name, bet in rules.side_bets.items()}
    limited = [key for key, limits in {"limits": rules.limits, **keys}.items() if limits]
    free = analyse(game.vary(dict.fromkeys(limited)).rules, stake=stake, side_stakes=sides)
    return replace(game, stake=free.stake, side_stakes=free.side_stakes)


def _read_draw(rules: Rules, text: str | None) -> Draw | None:
    if rules.multiplier is None:
        if text is not None:
            raise InputError(f"{rules.label} has no multiplier: leave it out.")
        return None
    match = re.fullmatch(r"[x\u00d7]?(\d{1,9})[x\u00d7]? ?(?:on )?(\D+)", word(text or ""))
    if not match:
        raise InputError('give the multiplier and its suit, as in --multiplier "5 hearts".')
    if int(match[1]) not in rules.multiplier.by_factor:
        drawn = listed(map(str, rules.multiplier.by_factor), "or")
        raise InputError(f"a multiplier of {quoted(match[1])} is never drawn: it is {drawn}.")
    return Draw(read_suit(match[2]), int(match[1]))


def _read_pairs(cards: object) -> tuple[Pair, ...]:
    dealt = read_dealt(", ".join(map(as_text, several(cards))))
    if not dealt or len(dealt) % 2:
        raise InputError(
            f"cards come in pairs, the player's first and without burns, not as "
            f'{plural(len(dealt), "card")}: write them like "9h 9s 4c Kd".'
        )
    return tuple(zip(dealt[::2], dealt[1::2], strict=True))
