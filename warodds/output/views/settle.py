"""`warodds settle`: what a dealt round pays, and the rule behind each wager."""

from collections.abc import Callable, Iterator

from sympy import Rational

from warodds.analysis.settle import Hand
from warodds.engine import settlement
from warodds.engine.hands import Payment
from warodds.exact import fraction
from warodds.game.cards import SUITS, is_tie
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN, Rules
from warodds.game.wording import (
    commission_in_words,
    give_up,
    limits_in_words,
    line_in_words,
    result_in_words,
)
from warodds.output.cells import Cell
from warodds.output.document import Block, Bullets, Document, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views.game import bet_title, game_document, stakes_in_words


def view(hand: Hand, numbers: Numbers) -> Document:
    """The answer in a sentence, a row and a rule for each wager, then the player-dealer."""
    game = hand.game

    def amount(value: Rational, sign: bool = False) -> Cell:
        return numbers.money(value, sign, fine=True) if game.stake else numbers.net(value, sign)

    rows = [
        [
            *(bet, paid.outcome, amount(paid.wagered), amount(paid.net, True)),
            *(amount(paid.returned), numbers.probability(hand.chances[bet])),
        ]
        for bet, paid in hand.payments.items()
    ]
    headers = ["bet", "outcome", "wagered", "net", "handed back", "chance"]
    unit = "" if game.stake else "Amounts are in initial bets. "
    blocks: list[Block] = [
        Table(headers, rows, "llrrrr", name="wagers"),
        Bullets([f"The {bet_title(bet)}: {_rule(hand, bet)}" for bet in game.stakes]),
        *map(Paragraph, _dealer(hand, amount)),
        Paragraph(
            f"{unit}What is handed back includes the stakes. Each chance is for a full shoe with "
            f"{game.play}."
        ),
    ]
    answer = [
        _cards(hand),
        f"The player nets {amount(hand.net, True)}, and is handed back {amount(hand.returned)}.",
        *(
            f"The stake on the {bet_title(bet)} is outside the limits "
            f"({limits_in_words(game.rules, bet)}), but is settled here in full."
            for bet in hand.outside_limits
        ),
    ]
    details = f"{game.shoe}{stakes_in_words(game, game.stakes)}"
    return game_document(game, blocks, _data(hand), details=details, answer=" ".join(answer))


def _cards(hand: Hand) -> str:
    rules = hand.game.rules
    own, other = rules.sides or ("Player", "dealer")
    first, *later = (f"{player} against {dealer}" for player, dealer in hand.pairs)
    if hand.choice == settlement.SURRENDER:
        first += f", then a {give_up(rules)}"
    step = "; then " if hand.choice == settlement.SURRENDER else "; at war, "
    return f"{own} against {other}: {step.join([first, *later])}."


def _rule(hand: Hand, bet: str) -> str:
    rules, paid = hand.game.rules, hand.payments.get(bet)
    if paid is None:
        return "it is placed only on going to war, so it was not placed."
    stake = hand.game.stakes[bet] or settlement.ONE
    ending = next(x for x in settlement.endings(rules, bet, stake) if x.name == paid.outcome)
    rule = (
        _main_rule(rules, ending.event) if bet == MAIN else _line(rules, bet, ending.event, stake)
    )
    sentences = [f"{rule}."]
    if bet == MAIN and rules.suit_order and is_tie(*hand.pairs[0]):
        sentences.append("Suits decide equal ranks.")
    if hand.draw and ending.factor > 1:
        sentences.append(f"The {SUITS[hand.draw.suit]} multiply the win by {ending.factor}.")
    if surcharge := settlement.surcharge_in(rules, paid.wagered):
        shown = rules.money(surcharge) if hand.game.stake else fraction(surcharge)
        sentences.append(f"The surcharge of {shown} is not returned.")
    if paid.fee:
        sentences.append(f"The player also pays a fee of {rules.money(paid.fee)}.")
    return " ".join(sentences)


def _line(rules: Rules, bet: str, name: str, stake: Rational) -> str:
    side_bet = rules.side_bets[bet]
    line = next((line for line in side_bet.pays if line.name == name), None)
    if line is None:
        return "no line of its paytable applies, so it is lost"
    best = ", the best that applies," if len(side_bet.pays) > 1 else ""
    is_capped = side_bet.max_win and settlement.line_odds(line, stake) * stake > side_bet.max_win
    cap = f", but at most {rules.money(side_bet.max_win)}" if is_capped else ""
    return f'the line "{line.name}"{best} {line_in_words(rules, line)}{cap}'


def _main_rule(rules: Rules, outcome: str) -> str:
    if outcome == settlement.WIN:
        return f"the higher card wins (aces are {rules.aces}), and is paid {write_odds(rules.win)}"
    if outcome == settlement.LOSE:
        return f"the lower card (aces are {rules.aces}) loses the bet"
    if rules.war is None or outcome == settlement.SURRENDER:
        share = rules.tie.surrender or 0
        loss = {0: "nothing", 1: "the whole bet"}.get(share) or f"{fraction(share)} of the bet"
        return f"{f'a {give_up(rules)}' if rules.war else 'a tie'} loses {loss}"
    event, result = {
        settlement.WAR_WON: ("the player's war card is higher", rules.war.win),
        settlement.WAR_TIED: ("the last war allowed is tied", rules.war.tie),
        settlement.WAR_LOST: ("the player's war card is lower", rules.war.lose),
    }[outcome]
    return f"{event}, so {result_in_words(result)}"


def _dealer(hand: Hand, amount: Callable[..., str]) -> Iterator[str]:
    terms, paid = hand.game.rules.dealer, hand.dealer
    if terms and paid:
        gross = paid.net + paid.fee + hand.commission
        charges = [f"a fee of {amount(paid.fee)}"] if paid.fee else []
        if terms.commission or not charges:
            words = f"a commission of {amount(hand.commission)} ({commission_in_words(terms)})"
            charges.insert(0, words)
        yield (
            f"A player-dealer nets {amount(paid.net, True)} on the main bet: "
            f"{amount(gross, True)} on the cards, less {' and '.join(charges)}."
        )
    elif terms:
        yield "The player-dealer pays a flat fee, so that side needs a stake."


def _data(hand: Hand) -> dict[str, object]:
    def amounts(paid: Payment) -> dict[str, object]:
        return {"outcome": paid.outcome, "wagered": paid.wagered, "net": paid.net, "fee": paid.fee}

    return {
        "cards": [{"player": str(player), "dealer": str(dealer)} for player, dealer in hand.pairs],
        "choice": hand.choice,
        "multiplier": hand.draw and {"factor": hand.draw.factor, "suit": SUITS[hand.draw.suit]},
        "outside_limits": hand.outside_limits,
        "wagers": {
            bet: amounts(paid)
            | {"returned": paid.returned, "chance": hand.chances[bet], "rule": _rule(hand, bet)}
            for bet, paid in hand.payments.items()
        },
        "net": hand.net,
        "returned": hand.returned,
        "dealer": hand.dealer and amounts(hand.dealer) | {"commission": hand.commission},
    }
