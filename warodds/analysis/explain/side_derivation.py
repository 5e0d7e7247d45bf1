"""A side bet's figures, derived line by line."""

from collections import Counter

from sympy import Rational

from warodds.analysis.explain import arithmetic
from warodds.analysis.explain.arithmetic import (
    Calculation,
    Count,
    Step,
    added,
    draws,
    joined,
    number,
    times,
)
from warodds.engine.game import Analysis
from warodds.engine.settlement import line_pairs
from warodds.exact import fraction
from warodds.game.cards import Card
from warodds.game.side_bets import Line, SideBet


def side_bet_step(game: Analysis, name: str) -> Step:
    """Each line's chance, less what better lines take of it; then the edge."""
    bet, rules = game.bet(name), game.rules.side_bets[name]
    title = f'The side bet "{name}"'
    if not bet.total:
        return Step(title, "It is placed on going to war, which never happens here.", ())
    by_name = {line.name: line for line in rules.pays}
    *paid, lost = bet.outcomes
    lines = []
    for index, outcome in enumerate(paid):
        label = f"P({outcome.name})"
        counted = _applies(game, rules, by_name[outcome.name])
        ways, total = counted or (number(outcome.combinations), number(bet.total))
        applies = ways.out_of(total, label if counted else f"{label}, as enumerated")
        if overlap := applies.value - outcome.probability:
            better = [Rational(o.combinations, bet.total) for o in paid[:index] if o.combinations]
            taken = map(fraction, better if sum(better) == overlap else [overlap])
            less = " - ".join([applies.arithmetic, *taken])
            applies = Calculation(
                f"{label}, less what better lines take", less, outcome.probability
            )
        lines.append(applies)
    chances = joined(fraction(outcome.probability) for outcome in paid)
    lines.append(Calculation("P(lose)", f"1 - ({chances})", lost.probability))
    lines.append(Calculation("House edge", f"-({arithmetic.expectation(bet)})", -bet.net.mean))
    if len(paid) == 1 and (chance := paid[0].probability):
        fair = f"(1 - {fraction(chance)}) / {arithmetic.term(chance)}"
        lines.append(Calculation("Fair payout, to 1", fair, game.figure(f"{name}.fair_payout")))
    given = ", given that the player goes to war" if rules.is_on_war else ""
    return Step(title, f"Its figures are per unit staked on it{given}.", tuple(lines))


def _applies(game: Analysis, bet: SideBet, line: Line) -> tuple[Count, Count] | None:
    """The deals that meet a line and all the deals, where a short sum gives them."""
    shoe = game.shoe
    pairs = line_pairs(bet, line)
    if pairs > game.rules.max_pairs:
        return number(0), number(1)
    goes_on = [
        bet.dealt_after_surrender or r not in game.surrendered for r in range(len(shoe.ranks))
    ]
    groups: Counter[Card] = Counter()  # the cards that can make the line's own pair
    for card, copies in shoe.kinds(line.reads_suits):
        if line.fits_card(card) and (pairs == 1 or goes_on[card.rank]):
            groups[card if line.on == "suited tie" else Card(card.rank)] += copies
    if bet.is_on_war and not line.is_four_of_a_kind:
        if line.on != "tie" or line.reads_suits or line.ranks or line.losing_ranks:
            return None
    elif not line.is_tie:
        return number(groups.total()), number(shoe.size)

    def further(rank: int) -> Count:
        if line.is_four_of_a_kind:
            return draws(shoe, shoe.ranks[rank], gone=2)
        left = arithmetic.after_a_tie(shoe, rank)
        return arithmetic.ties(shoe, left, pairs - 1) if pairs > 1 else number(1)

    ways = added(times(draws(shoe, size), further(card.rank)) for card, size in groups.items())
    if not bet.is_on_war:
        return ways, draws(shoe, shoe.size, 2 * pairs)
    wars = arithmetic.ties(shoe, (count for rank, count in enumerate(shoe.ranks) if goes_on[rank]))
    return ways, times(wars, draws(shoe, shoe.size, 2 * pairs - 2, gone=2))
