"""A side bet's figures, derived line by line.

A line is paid on some of the pairs that the bet looks at, and for each of those on some runs of
ties around it. So its chance is a sum of (pairs) x (the chance of such a run).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product as pairs_of
from typing import NamedTuple

from warodds.analysis.explain.arithmetic import ONE, Step, Term, number, product, total
from warodds.analysis.explain.counting import Counting
from warodds.analysis.explain.moments import show_moments, show_risk, surcharged, why_enumerated
from warodds.engine import settlement
from warodds.engine.bets import Outcome
from warodds.engine.deals import LEVEL, Deal
from warodds.engine.game import Analysis
from warodds.game.cards import ALL_RANKS, Card, Pair, is_tie
from warodds.game.side_bets import Line, SideBet

_Pairs = list[Pair]
_PairsByKind = dict[tuple[frozenset[str], tuple[int, int]], _Pairs]


class _Run(NamedTuple):
    """At least so many ties besides the bet's own pair. If `same`, the first is of its rank."""

    ties: int
    same: bool


def side_bet_step(page: Counting, game: Analysis, name: str) -> Step:
    """The chance that each line is the one paid; then the bet's figures."""
    rules, title = game.rules, f'The side bet "{name}"'
    if not game.bet(name).total:
        return page.step(title, "It is placed on going to war, which never happens here.")
    lines = {line.name: line for line in rules.side_bets[name].pays}
    chance_of, results = _chance_of(page, game, name), []
    for outcome in game.bet(name).outcomes:
        if outcome.event in lines:
            chance = page.show(f"P(paid on {outcome.name})", chance_of(outcome))
            pays = _pays(page, game, name, lines[outcome.event], outcome)
            results.append((surcharged(page, rules, outcome.name, pays), chance))
    hit = total(chance for _, chance in results)
    lose = page.show("P(lose)", ONE - hit)
    edge = show_moments(page, [*results, (surcharged(page, rules, "lose", number(-1)), lose)])
    if rules.surcharge:
        show_risk(page, edge, page.show("Average wager", ONE + number(rules.surcharge)))
    if (
        len(results) == 1
        and not rules.multiplier
        and game.figure(f"{name}.fair_payout") is not None
    ):
        cost = lose + number(rules.surcharge) if rules.surcharge else lose
        page.show("Fair payout, to 1", cost / hit)
    return page.step(title, " ".join(_reasoning(game, name)))


def _chance_of(page: Counting, game: Analysis, name: str) -> Callable[[Outcome], Term]:
    if why_enumerated(game.bet(name)):
        return lambda outcome: number(outcome.combinations) / number(outcome.total)
    bet = game.rules.side_bets[name]
    pairs = _pairs_by_lines_met(game, bet)
    war = page.tie(n for rank, n in enumerate(game.shoe.ranks) if rank not in game.given_up)

    def derived(outcome: Outcome) -> Term:
        chance = total(_chances(page, game, name, outcome.name, pairs))
        return chance / number(war.value) if bet.is_on_war else chance

    return derived


def _pays(page: Counting, game: Analysis, name: str, line: Line, outcome: Outcome) -> Term:
    """The odds that are paid, after any prize, cap or multiplier."""
    bet, stake = game.rules.side_bets[name], game.stake_on(name)
    if line.prize:
        return page.show(
            f"Odds of the prize on {line.name}", number(line.prize) / number(stake) - ONE
        )
    if settlement.paid_odds(bet, line.odds, stake) != line.odds:
        return page.show(f"Capped odds on {line.name}", number(bet.max_win) / number(stake))
    if outcome.factor > 1:
        return page.show(f"Odds on {outcome.name}", number(line.odds) * number(outcome.factor))
    return number(line.odds)


def _reasoning(game: Analysis, name: str) -> Iterator[str]:
    bet, enumerated = game.rules.side_bets[name], why_enumerated(game.bet(name))
    yield enumerated or (
        "Pairs are counted as the cards that one side can get, times those left that then fit."
    )
    if len(bet.pays) > 1:
        yield "A line counts only the deals on which no better line is paid."
    if bet.is_on_war and not enumerated:
        yield (
            "The order of drawing changes no chance, so the war's pair is counted first and the "
            "tie that opened the war after it. Dividing by P(war) gives the chance for a player "
            "who is at war."
        )
    yield "Its figures are per unit staked on it."
    if (stake := game.stake_on(name)) and bet.has_prize:
        yield f"They are for a stake of {game.rules.money(stake)}, which a prize replaces."
    elif bet.max_win and not stake:
        yield "They are for a stake that is too small for its cap to apply."


def _pairs_by_lines_met(game: Analysis, bet: SideBet) -> _PairsByKind:
    """Every pair of cards that can be dealt, by the lines that it fits and its two ranks."""
    pairs, shoe = defaultdict(list), game.shoe
    for (player, players), (dealer, dealers) in pairs_of(shoe.kinds(bet.reads_suits), repeat=2):
        if players * shoe.ways(dealers, 1, gone=player == dealer):
            met = frozenset(
                line.name for line in bet.pays if line.fits_pair(player, dealer, game.rules.ranking)
            )
            pairs[met, (player.rank, dealer.rank)].append((player, dealer))
    return pairs


def _chances(
    page: Counting, game: Analysis, name: str, line: str, pairs: _PairsByKind
) -> Iterator[Term]:
    """The terms of the chance that a line is paid: one for the pairs that need the same runs."""
    bet = game.rules.side_bets[name]
    alike: dict[Term, _Pairs] = defaultdict(list)
    first = ALL_RANKS - game.given_up if bet.is_on_war else ALL_RANKS
    runs = cache(lambda *pair: _runs(game, name, line, *pair))
    for (met, ranks), cards in pairs.items():
        if line not in met:
            continue
        signs = runs(met, is_tie(*cards[0]), ranks[0] in game.given_up)
        terms = [(page.more_ties(ranks, run.ties, first, run.same), s) for run, s in signs.items()]
        share = total(term for term, sign in terms if sign > 0)
        for term, sign in terms:
            share = share - term if sign < 0 else share
        if share.value:
            alike[share] += cards
    for share, cards in alike.items():
        yield product(_ways(game, bet, cards) / page.draws(game.shoe.size), share)


def _runs(
    game: Analysis, name: str, line: str, met: frozenset[str], tied: bool, gives_up: bool
) -> dict[_Run, int]:
    """The runs whose chances, added (1) or taken off (-1), make the chance that a line is paid."""
    on_war, stake = game.rules.side_bets[name].is_on_war, game.stake_on(name)

    def paid(others: int, same: bool) -> bool:
        # A rank that is given up opens no war, so it cannot be the rank of both pairs.
        four = same and tied and others > 0 and not (on_war and gives_up)
        deal = Deal(others + tied, LEVEL, None, four, (met, met))
        return settlement.outcome(game.rules, name, deal, gives_up and not on_war, stake) == line

    signs: dict[_Run, int] = {}
    before = (0, 0)
    for others in range(on_war, settlement.pairs_read(game.rules, name) if tied else on_war + 1):
        now = (int(paid(others, False)), paid(others, True) - paid(others, False))
        signs |= {_Run(others, same): now[same] - before[same] for same in (False, True)}
        before = now
    return {run: sign for run, sign in signs.items() if sign}


def _ways(game: Analysis, bet: SideBet, pairs: _Pairs) -> Term:
    """The ways to deal these pairs, counted from whichever side gives the shorter sum."""
    copies, sums = dict(game.shoe.kinds(bet.reads_suits)), []
    for side in (pairs, [(dealer, player) for player, dealer in pairs]):
        fitting: Counter[Card] = Counter()
        for card, other in side:
            fitting[card] += game.shoe.ways(copies[other], 1, gone=card == other)
        cards: Counter[int] = Counter()
        for card, count in fitting.items():
            cards[count] += copies[card]
        sums.append([number(own) * number(others) for others, own in cards.items()])
    shorter = min(sums, key=len)
    return total(shorter)
