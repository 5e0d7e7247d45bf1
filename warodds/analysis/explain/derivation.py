"""The figures derived step by step, in arithmetic that can be redone on paper."""

from collections import defaultdict

from warodds.analysis.explain.arithmetic import (
    Calculation,
    Step,
    after_a_tie,
    draws,
    expectation,
    joined,
    term,
    ties,
)
from warodds.analysis.explain.side_derivation import side_bet_step
from warodds.engine import settlement
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.exact import fraction, plain, signed
from warodds.game.cards import write_ranks
from warodds.game.rules import DEALER
from warodds.game.wording import dealer_charges, give_up
from warodds.values import ResultTuple


class Derivation(ResultTuple[Step]):
    """The steps, in order."""

    view = "explain"


def explain(game: GameLike) -> Derivation:
    """The derivation of a game's figures, with the shoe's real counts."""
    game = game_of(game)
    steps = [_first_cards(game)]
    if game.rules.war:
        steps.append(_war(game))
    steps += [_results(game), _edge(game)]
    steps += [side_bet_step(game, name) for name in game.rules.side_bets]
    if game.rules.dealer:
        steps.append(_dealer(game))
    return Derivation(steps, game)


def _first_cards(game: Analysis) -> Step:
    shoe = game.shoe
    by_suit = bool(game.rules.suit_order)
    tie = ties(shoe, (count for _, count in shoe.kinds(by_suit))).out_of(
        draws(shoe, shoe.size), "P(tie)"
    )
    if shoe.decks is None:
        drawing = f"An infinite shoe is {shoe.size} cards, each put back before the next is drawn."
    else:
        drawing = f"The shoe holds {shoe.size} cards, and a card dealt is not put back."
    return Step(
        "The first two cards",
        f"{drawing} Every ordered pair is equally likely. A tie takes two cards of one "
        f"rank{' and suit' * by_suit}. Swapping the cards turns a win into a loss, so the "
        "other pairs split evenly.",
        (
            tie,
            Calculation(
                "P(win) = P(lose)", f"(1 - {fraction(tie.value)}) / 2", (1 - tie.value) / 2
            ),
        ),
    )


def _war(game: Analysis) -> Step:
    shoe, wars = game.shoe, game.rules.max_pairs - 1
    paytable = settlement.paytable(game.rules)
    won, tied, lost = (paytable[name].pays for name in settlement.WAR_OUTCOMES.values())
    alike = defaultdict(list)
    for rank, count in enumerate(shoe.ranks):
        if shoe.ways(count, 2):
            alike[count].append(rank)
    lines, wars_fought, wars_tied = [], [], []
    for count, ranks in alike.items():
        after = "a tie" if len(alike) == 1 else f"a tie of {write_ranks(ranks)}"
        opening = ties(shoe, [count] * len(ranks)).out_of(draws(shoe, shoe.size), f"P({after})")
        all_tied = ties(shoe, after_a_tie(shoe, ranks[0]), wars).out_of(
            draws(shoe, shoe.size, 2 * wars, gone=2), f"P(war tied, after {after})"
        )
        lines += [opening, all_tied] if len(alike) > 1 else [all_tied]
        chance, again = opening.value, all_tied.value
        worth = f"(1 - {fraction(again)}) / 2 x ({term(won)} + {term(lost)})"
        lines.append(
            Calculation(
                f"Value of war, after {after}",
                f"{worth} + {term(again)} x {term(tied)}",
                (1 - again) / 2 * (won + lost) + again * tied,
            )
        )
        if ranks[0] not in game.surrendered:
            wars_fought.append(term(chance))
            wars_tied.append(f"{term(chance)} x {term(again)}")
    chances = {outcome.name: outcome.probability for outcome in game.bet().outcomes}
    lines += [
        Calculation("P(war tied)", joined(wars_tied), chances[settlement.WAR_TIED]),
        Calculation(
            "P(war won) = P(war lost)",
            f"({joined(wars_fought)} - {fraction(chances[settlement.WAR_TIED])}) / 2",
            chances[settlement.WAR_WON],
        ),
    ]
    reasoning = "Burnt cards are unseen, so they change no probability. "
    if shoe.decks is not None:
        reasoning += "The tied rank is two cards short, and so is the shoe. "
    if wars > 1:
        reasoning += (
            f"A war ends tied only if {wars} more pairs all tie: the terms give 0, 1, 2... of "
            "those ties to the scarcest rank and the rest to the others, in any order. "
        )
    reasoning += "Wars that are not tied split evenly. "
    if game.choices:
        worth = signed(game.choices[0].surrender)
        reasoning += f"To {give_up(game.rules)} is worth {worth}. "
    return Step("The war", f"{reasoning}The strategy here: {game.play}.", tuple(lines))


def _results(game: Analysis) -> Step:
    bet = game.bet()
    lines = []
    for net, chance in reversed(bet.net.probabilities().items()):
        outcomes = [outcome for outcome in bet.possible if outcome.net == net]
        names = " + ".join(f"P({outcome.name})" for outcome in outcomes)
        terms = joined(fraction(outcome.probability) for outcome in outcomes)
        lines.append(Calculation(f"P(net {signed(net)}) = {names}", terms, chance))
    fee = " The flat fee, as a share of the stake, is taken off each." if game.rules.fee else ""
    return Step(
        "The round's net result",
        "Outcomes that net the same, in initial bets, are added. A tie that is not taken "
        f"to war is given up.{fee}",
        tuple(lines),
    )


def _edge(game: Analysis) -> Step:
    bet, figures = game.bet(), game.figures()
    edge, wager, variance = (figures[n] for n in ("house_edge", "average_wager", "variance"))
    wagers = joined(f"{term(w)} x {fraction(p)}" for w, p in bet.wagered.probabilities().items())
    return Step(
        "The house edge",
        "The house edge is the player's expected loss per initial bet. The element of risk "
        "is the same loss per amount wagered, raises included.",
        (
            Calculation("House edge", f"-({expectation(bet)})", edge),
            Calculation("Average wager", wagers, wager),
            Calculation(
                "Element of risk", f"{term(edge)} / {term(wager)}", figures["element_of_risk"]
            ),
            Calculation("Variance", f"{expectation(bet, '^2')} - {term(edge)}^2", variance),
            Calculation(
                "Standard deviation", f"sqrt({fraction(variance)})", figures["standard_deviation"]
            ),
        ),
    )


def _dealer(game: Analysis) -> Step:
    dealer, bet = game.dealer, game.bet(DEALER)
    gross = game.vary({"fee": 0}).figure("house_edge")
    base = settlement.commission_base(dealer.commission_on, bet.wagered.mean)
    paid = settlement.commission(dealer, bet.wagered.mean)
    fee = f" - {term(dealer.fee)} / {term(game.stake)}" if dealer.fee else ""
    return Step(
        "The player-dealer",
        "The dealer wins what the player loses on the cards, and pays the casino "
        f"{dealer_charges(game.rules)}.",
        (
            Calculation(
                "Commission per initial bet", f"{plain(dealer.commission)} x {term(base)}", paid
            ),
            Calculation(
                "Player-dealer edge", f"{fraction(gross)} - {fraction(paid)}{fee}", bet.net.mean
            ),
        ),
    )
