"""The main bet's odds for a player who has seen only their own first card."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.bets import count_outcomes
from warodds.engine.deals import HIGHER, LEVEL, LOWER, Deal, deal_of
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.plays import pairs_in
from warodds.game.cards import SUITS, Card
from warodds.game.rules import MAIN, Rules
from warodds.values import Record


class CardOdds(Record):
    """How the first cards compare, and the expected net result per initial bet, wars included."""

    card: Card  # with a suit only where the suit changes the figures
    win: Rational
    tie: Rational
    lose: Rational
    expected: Rational


def card_odds(game: GameLike) -> list[CardOdds]:
    """The odds with each card that the shoe holds, from the lowest card to the highest."""
    game = game_of(game)
    by_suit = bool(game.rules.suit_order or pairs_in(game.given_up))
    held = [(card, copies) for card, copies in game.shoe.kinds(by_suit) if copies]
    held.sort(key=lambda each: game.rules.ranking.height(each[0]))
    nets = {outcome.name: outcome.net for outcome in game.bet(MAIN).outcomes}
    wars = _wars(game) if game.rules.war else {}
    rows = [_odds_with(card, dict(held), game, nets, wars) for card, _ in held]
    merged = []
    for rank, group in groupby(rows, lambda row: row.card.rank):
        suits = list(group)
        alike = {replace(row, card=Card(rank)) for row in suits}
        merged += suits if len(alike) > 1 else list(alike)
    return merged


def _odds_with(
    card: Card,
    held: Mapping[Card, int],
    game: Analysis,
    nets: Mapping[str, Rational],
    wars: Mapping[int | None, Counter[str | None]],
) -> CardOdds:
    deals: Counter[tuple[Deal, bool]] = Counter()
    for other, copies in held.items():
        deal = deal_of([(card, other)], game.rules.ranking, ())
        gives_up = card.rank in game.given_up or (card, other) in game.given_up
        deals[deal, gives_up] += game.shoe.ways(copies, 1, gone=card == other)
    chances, expected = dict.fromkeys((HIGHER, LEVEL, LOWER), settlement.ZERO), settlement.ZERO
    for (deal, gives_up), ways in (+deals).items():
        is_war = deal.last_pair == LEVEL and not gives_up
        endings = wars[card.rank] if is_war else _endings(game.rules, deal)
        chance = Rational(ways, deals.total())
        chances[deal.last_pair] += chance
        expected += chance * sum(nets[str(x)] * n for x, n in endings.items()) / endings.total()
    return CardOdds(card, chances[HIGHER], chances[LEVEL], chances[LOWER], expected)


def _wars(game: Analysis) -> Mapping[int | None, Counter[str | None]]:
    """How often a war ends each way, after a tie of each rank."""
    wars: dict[int | None, Counter[str | None]] = defaultdict(Counter)
    counts = count_outcomes(game.rules, {MAIN: game.stake}, frozenset())
    for ((rank, _), (outcome,)), ways in counts.items():
        wars[rank][outcome] += ways
    return wars


def _endings(rules: Rules, deal: Deal) -> Counter[str | None]:
    """How often a round with no war ends each way, over the draws of any multiplier."""
    endings: Counter[str | None] = Counter()
    for factor, weight in _factors(rules):
        drawn = deal._replace(factors=(factor, 1))
        endings[settlement.outcome(rules, MAIN, drawn, gives_up=True)] += weight
    return endings


def _factors(rules: Rules) -> Iterator[tuple[int, int]]:
    """What the player's card multiplies a win by, and how often. One suit of the four is drawn."""
    for factor, weight in rules.multiplier.by_factor.items() if rules.multiplier else [(1, 1)]:
        yield factor, weight
        yield 1, weight * (len(SUITS) - 1)
