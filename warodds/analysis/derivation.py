"""The figures derived step by step, in arithmetic that can be redone on paper."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Expr, Rational

from warodds.analysis.game import Analysis
from warodds.engine import settlement
from warodds.engine.bets import Bet
from warodds.engine.deals import tie_runs
from warodds.errors import plural
from warodds.exact import fraction, plain, signed
from warodds.game.cards import write_ranks
from warodds.game.rules import DEALER
from warodds.game.shoe import Shoe
from warodds.game.side_bets import Condition
from warodds.game.wording import commission_in_words, give_up


@dataclass(frozen=True)
class Calculation:
    """A quantity, the arithmetic that gives it (in +, -, x, /, ^ and sqrt), and its value."""

    label: str
    arithmetic: str
    value: Expr


@dataclass(frozen=True)
class Step:
    """One stage of the derivation."""

    title: str
    reasoning: str
    calculations: tuple[Calculation, ...]


def explain(game: Analysis) -> tuple[Step, ...]:
    """The derivation of a game's figures, with the shoe's real counts."""
    steps = [_first_cards(game)]
    if game.rules.war:
        steps.append(_war(game))
    steps += [_results(game), _edge(game)]
    steps += [_side_bet(game, name) for name in game.rules.side_bets]
    if game.rules.dealer:
        steps.append(_dealer(game))
    return tuple(steps)


def _term(value: Rational) -> str:
    return fraction(value) if value.q == 1 and value >= 0 else f"({fraction(value)})"


def _sum(terms: Iterable[str]) -> str:
    return " + ".join(terms) or "0"


def _draws(shoe: Shoe, cards: int, draws: int = 2, gone: int = 0) -> str:
    """The product for drawing in order: "24 x 23"."""
    step = shoe.decks is not None
    return " x ".join(str(max(cards - step * (gone + n), 0)) for n in range(draws))


def _matching(shoe: Shoe, counts: Iterable[int]) -> str:
    """The ways to draw two cards that both come from one group: "13 x 24 x 23"."""
    sizes = Counter(count for count in counts if shoe.ways(count, 2))
    return _sum(
        (f"{groups} x " if groups > 1 else "") + _draws(shoe, count)
        for count, groups in sorted(sizes.items(), reverse=True)
    )


def _less_a_tie(shoe: Shoe, rank: int) -> tuple[int, ...]:
    gone = 0 if shoe.decks is None else 2
    return tuple(count - gone * (other == rank) for other, count in enumerate(shoe.ranks))


def _first_cards(game: Analysis) -> Step:
    shoe = game.shoe
    tie = Rational(tie_runs(shoe, shoe.ranks, 1)[1], shoe.ways(shoe.size, 2))
    if shoe.decks is None:
        drawing = f"An infinite shoe is {shoe.size} cards, each put back before the next is drawn."
    else:
        drawing = f"The shoe holds {shoe.size} cards, and a card dealt is not put back."
    return Step(
        "The first two cards",
        f"{drawing} Every ordered pair is equally likely. A tie takes two cards of one rank. "
        "Swapping the cards turns a win into a loss, so the other pairs split evenly.",
        (
            Calculation(
                "P(tie)", f"({_matching(shoe, shoe.ranks)}) / ({_draws(shoe, shoe.size)})", tie
            ),
            Calculation("P(win) = P(lose)", f"(1 - {fraction(tie)}) / 2", (1 - tie) / 2),
        ),
    )


def _war(game: Analysis) -> Step:
    shoe, wars = game.shoe, game.rules.max_pairs - 1
    paytable = settlement.main_paytable(game.rules)
    won, tied, lost = (paytable[name].pays for name in settlement.WAR_OUTCOMES.values())
    alike = defaultdict(list)
    for rank, count in enumerate(shoe.ranks):
        if shoe.ways(count, 2):
            alike[count].append(rank)
    lines, wars_fought, wars_tied = [], [], []
    for count, ranks in alike.items():
        left = _less_a_tie(shoe, ranks[0])
        after = "a tie" if len(alike) == 1 else f"a tie of {write_ranks(ranks)}"
        chance = Rational(len(ranks) * shoe.ways(count, 2), shoe.ways(shoe.size, 2))
        if len(alike) > 1:
            ways = _matching(shoe, [count] * len(ranks))
            lines.append(
                Calculation(f"P({after})", f"{ways} / ({_draws(shoe, shoe.size)})", chance)
            )
        runs = tie_runs(shoe, left, wars)[wars]
        again = Rational(runs, shoe.ways(shoe.size, 2 * wars, gone=2))
        ways = f"({_matching(shoe, left)})" if wars == 1 else _runs(shoe, left, wars)
        deals = _draws(shoe, shoe.size, 2 * wars, gone=2)
        lines.append(Calculation(f"P(war tied, after {after})", f"{ways} / ({deals})", again))
        worth = f"(1 - {fraction(again)}) / 2 x ({_term(won)} + {_term(lost)})"
        lines.append(
            Calculation(
                f"Value of war, after {after}",
                f"{worth} + {_term(again)} x {_term(tied)}",
                (1 - again) / 2 * (won + lost) + again * tied,
            )
        )
        if ranks[0] not in game._surrendered:
            wars_fought.append(_term(chance))
            wars_tied.append(f"{_term(chance)} x {_term(again)}")
    chances = {outcome.name: outcome.probability for outcome in game._without_fee().bet().outcomes}
    lines += [
        Calculation("P(war tied)", _sum(wars_tied), chances[settlement.WAR_TIED]),
        Calculation(
            "P(war won) = P(war lost)",
            f"({_sum(wars_fought)} - {fraction(chances[settlement.WAR_TIED])}) / 2",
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


def _runs(shoe: Shoe, counts: tuple[int, ...], ties: int) -> str:
    """Ties in a row, split by how many fall to the scarcest rank and how many to the rest."""
    scarce, *rest = sorted(count for count in counts if count)
    others = tie_runs(shoe, tuple(rest), ties)
    orders = 1
    terms = []
    for own in range(ties + 1):
        factors = [str(orders)] * (orders > 1) + [_draws(shoe, scarce, 2 * own)] * (own > 0)
        terms.append(" x ".join(factors + [str(others[ties - own])] * (own < ties)))
        orders = orders * (ties - own) // (own + 1)
    return f"({_sum(terms)})"


def _results(game: Analysis) -> Step:
    bet = game.bet()
    lines = []
    for net, chance in reversed(bet.net.probabilities().items()):
        outcomes = [outcome for outcome in bet.possible if outcome.net == net]
        names = " + ".join(f"P({outcome.name})" for outcome in outcomes)
        terms = _sum(fraction(outcome.probability) for outcome in outcomes)
        lines.append(Calculation(f"P(net {signed(net)}) = {names}", terms, chance))
    fee = " The flat fee, as a share of the stake, is taken off each." if game.rules.fee else ""
    return Step(
        "The round's net result",
        "Outcomes that net the same, in initial bets, are added. A tie that is not taken "
        f"to war is given up.{fee}",
        tuple(lines),
    )


def _mean(bet: Bet, power: str = "") -> str:
    chances = reversed(bet.net.probabilities().items())
    return _sum(f"{_term(net)}{power} x {fraction(chance)}" for net, chance in chances)


def _edge(game: Analysis) -> Step:
    bet, figures = game.bet(), game.figures()
    edge, wager, variance = (figures[n] for n in ("house_edge", "average_wager", "variance"))
    wagers = _sum(f"{_term(w)} x {fraction(p)}" for w, p in bet.wagered.probabilities().items())
    return Step(
        "The house edge",
        "The house edge is the player's expected loss per initial bet. The element of risk "
        "is the same loss per amount wagered, raises included.",
        (
            Calculation("House edge", f"-({_mean(bet)})", edge),
            Calculation("Average wager", wagers, wager),
            Calculation(
                "Element of risk", f"{_term(edge)} / {_term(wager)}", figures["element_of_risk"]
            ),
            Calculation("Variance", f"{_mean(bet, '^2')} - {_term(edge)}^2", variance),
            Calculation(
                "Standard deviation", f"sqrt({fraction(variance)})", figures["standard_deviation"]
            ),
        ),
    )


def _condition(shoe: Shoe, line: Condition) -> str | None:
    """The chance that the opening cards meet a line, where a short sum gives it."""
    groups: Counter[object] = Counter()
    for card, copies in shoe.kinds(line.reads_suits):
        if line.fits_card(card):
            groups[card if line.on == "suited tie" else card.rank] += copies
    if not line.is_tie:
        return f"{groups.total()} / {shoe.size}"
    if line.in_a_row > 1 or line.is_four_of_a_kind:
        return None
    return f"({_matching(shoe, groups.values())}) / ({_draws(shoe, shoe.size)})"


def _side_bet(game: Analysis, name: str) -> Step:
    bet, rules = game.bet(name), game.rules.side_bets[name]
    title = f'The side bet "{name}"'
    if not bet.total:
        return Step(title, "It is placed on going to war, which never happens here.", ())
    by_hand = len(rules.pays) == 1 and not rules.is_on_war and bet.cards == 2
    lines = []
    for outcome in bet.outcomes[:-1]:
        counted = f"{outcome.combinations} / {bet.total}"
        arithmetic = (by_hand and _condition(game.shoe, rules.pays[0])) or counted
        lines.append(Calculation(f"P({outcome.name})", arithmetic, outcome.probability))
    paid = _sum(fraction(outcome.probability) for outcome in bet.outcomes[:-1])
    lines.append(Calculation("P(lose)", f"1 - ({paid})", bet.outcomes[-1].probability))
    lines.append(Calculation("House edge", f"-({_mean(bet)})", -bet.net.mean))
    if len(rules.pays) == 1 and (chance := bet.outcomes[0].probability):
        fair = f"(1 - {fraction(chance)}) / {_term(chance)}"
        lines.append(Calculation("Fair payout, to 1", fair, game.figure(f"{name}.fair_payout")))
    reasoning = "Its figures are per unit staked on it."
    if not by_hand:
        placed = " in which the player goes to war" if rules.is_on_war else ""
        reasoning += (
            f" Each count is of the ordered deals of {plural(bet.cards, 'card')}{placed} on "
            "which that line is the best that applies."
        )
    return Step(title, reasoning, tuple(lines))


def _dealer(game: Analysis) -> Step:
    dealer, bet = game._dealer, game.bet(DEALER)
    gross = game._without_fee().figure("house_edge")
    base = bet.wagered.mean if dealer.commission_on == "total" else Rational(1)
    paid = dealer.commission * base
    fee = f" - {_term(dealer.fee)} / {_term(game.stake)}" if dealer.fee else ""
    return Step(
        "The player-dealer",
        "The dealer wins what the player loses on the cards, and pays the casino "
        f"{commission_in_words(dealer)}{' and a flat fee' if fee else ''}.",
        (
            Calculation(
                "Commission per initial bet", f"{plain(dealer.commission)} x {_term(base)}", paid
            ),
            Calculation(
                "Player-dealer edge", f"{fraction(gross)} - {fraction(paid)}{fee}", bet.net.mean
            ),
        ),
    )
