"""The odds when a shoe is dealt down to a cut card, to one seat."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import gcd

from sympy import Rational

from warodds.analysis.shoe import depth
from warodds.analysis.shoe.starts import Ties, starts_by_depth
from warodds.engine import settlement
from warodds.engine.deals import LEVEL, Deal, count_deals
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, plural
from warodds.exact import read_whole
from warodds.game.cards import ALL_RANKS
from warodds.progress import track
from warodds.values import Record, Result

MAX_CARDS = 20 * 52
MAX_CUTS = 200

_COUNTED = "only one card, or one kind of tie of the first two, can be counted"


class Counting(Record):
    """A counter who has seen every card, and stakes one unit whenever a side bet is favoured."""

    bet: str
    share: Rational  # of the rounds dealt
    gain: Rational  # per 100 rounds dealt
    close_after: int | None  # the last round of a shoe in which the bet is open


class Cut(Record):
    """A shoe in which a round starts while more than `cut` cards are left."""

    cut: int
    rounds: Rational  # on average
    edges: dict[str, Rational]  # a shoe's expected loss over its expected number of bets
    counting: tuple[Counting, ...]


class DealtShoe(Record, Result):
    """House edges by cut. `not_covered` and `not_counted` give the reason for each bet left out."""

    view = "shoe"

    game: Analysis
    shuffled: dict[str, Rational]  # each edge with a shuffle for every round
    cuts: tuple[Cut, ...]
    not_covered: dict[str, str]
    not_counted: dict[str, str]


def shoe(
    game: GameLike,
    cut: int | str | Iterable[int] | None = None,
    *,
    close_after: int | str | None = None,
    counting: bool = True,
) -> DealtShoe:
    """The rounds and edges of a shoe dealt until at most `cut` cards are left: 78 or "26,52-60".

    The default cuts off a quarter. Where every round takes two cards, `counting` adds a counter's
    results, and `close_after` adds them again with side bets closed after that round.
    """
    game = game_of(game)
    lengths = _round_lengths(game)
    cuts = _read_cuts(game, cut, lengths[-1], gcd(*lengths))
    with located("close after"):
        last = None if close_after is None else read_whole(close_after, 1, MAX_CARDS)
    reasons = {bet: why for bet in game.wagers if (why := _why_not_covered(game, bet, lengths))}
    counted, not_counted = _counted(game, lengths, cuts) if counting else ({}, {})
    if last and not counted:
        why = next(iter(not_counted.values()), "there is no side bet to count")
        raise InputError(f"closing side bets changes only a counter's results, and {why}.")
    ties, size = Ties(game.shoe.ranks), game.shoe.size
    starts = starts_by_depth(lengths, size - min(cuts) - 1)
    bets = {bet: _by_opening(game, bet) for bet in game.wagers if bet not in reasons}
    openings = {opening for own in bets.values() for opening in own}
    rows = []
    for each in track(cuts, len(cuts), "Dealing shoes"):
        rounds = starts[size - each - 1]
        # With rounds of one length, what a round holds says nothing of how many there are.
        weight = {x: ties.given(rounds, *x) if lengths[1:] else 1 for x in openings}
        edges = {
            bet: -sum(weight[x] * net for x, (net, _) in own.items())
            / sum(weight[x] * placed for x, (_, placed) in own.items())
            for bet, own in bets.items()
        }
        counts = [
            _counting(bet, by_size, range(size, each, -2), close)
            for close in dict.fromkeys((None, last))
            for bet, by_size in counted.items()
        ]
        rows.append(Cut(each, ties.expected(rounds), edges, tuple(counts)))
    shuffled = {bet: -game.bet(bet).net.mean for bet in bets}
    return DealtShoe(game, shuffled, tuple(rows), reasons, not_counted)


def _round_lengths(game: Analysis) -> list[int]:
    """The cards that a round takes if it opens with 0, 1, ... ties."""
    rules, held = game.rules, {rank for rank, count in enumerate(game.shoe.ranks) if count > 1}
    if game.shoe.decks is None:
        raise InputError("an infinite shoe has no cut card: give a number of decks.")
    if game.shoe.size > MAX_CARDS:
        raise InputError(
            f"a shoe of {game.shoe.size:,} cards is past the limit for a cut card: "
            f"up to {MAX_CARDS:,} would fit."
        )
    if game.surrendered == ALL_RANKS:
        return [2]
    if game.surrendered & held:
        raise InputError(
            f"a cut card needs the same play on every tie, not {game.play}: "
            "choose the strategy war or surrender."
        )
    per_war = (rules.cards_needed() - 2) // (rules.max_pairs - 1)
    return [2 + ties * per_war for ties in range(rules.max_pairs)]


def _read_cuts(game: Analysis, typed: object, longest: int, stride: int) -> list[int]:
    size = game.shoe.size
    # Cards go `stride` at a time, so the last round may be sure of one more than cut + 1.
    least = longest + (size - longest) % stride - stride
    with located("cut"):
        cuts = depth.read_numbers(
            max(size // 4, least) if typed is None else typed, lambda x: read_whole(x, 0, size - 1)
        )
    if not 0 < len(cuts) <= MAX_CUTS:
        raise InputError(f"give from 1 to {MAX_CUTS} cuts, not {len(cuts):,}.")
    if min(cuts) < least:
        raise InputError(
            f"a cut of {plural(min(cuts), 'card')} is too shallow to finish a round, which can "
            f"take {longest}: cut off at least {least}."
        )
    return cuts


def _why_not_covered(game: Analysis, name: str, lengths: Sequence[int]) -> str | None:
    if not (bet := game.rules.side_bets.get(name)):
        return None
    if not game.bet(name).total:
        return f"it is never placed with {game.play}"
    if not lengths[1:]:
        deals_on = bet.dealt_after_surrender and settlement.pairs_read(game.rules, name) > 1
        return "placing it changes how many cards a round takes" if deals_on else None
    # In an even shoe, symmetry makes the cards of a pair independent of the ties elsewhere.
    is_even = len(set(game.shoe.ranks) - {0}) == 1
    reads_more = any(
        not x.is_tie or (bet.is_on_war and (x.ranks or x.losing_ranks or x.reads_suits))
        for x in bet.pays
    )
    if reads_more and not is_even:
        return "more than ties decide it, and the shoe's ranks are uneven"
    return None


def _by_opening(game: Analysis, bet: str) -> dict[tuple[Deal, bool], tuple[Rational, int]]:
    """The total net and the deals in which a bet is placed, by all that bears on other rounds."""
    rules, ranks = game.rules, game.shoe.ranks
    conditions = settlement.conditions(rules, [bet])
    reads_four = any(line.is_four_of_a_kind for own in conditions for line in own)
    deals = count_deals(game.shoe, settlement.pairs_read(rules, bet), rules.ranking, conditions)
    nets = {outcome.name: outcome.net for outcome in game.bet(bet).outcomes}
    counts: dict[tuple[Deal, bool], Counter[str]] = {}
    for deal, ways in deals.items():
        outcome = settlement.outcome(rules, bet, deal, deal.tied_rank in game.surrendered)
        if outcome and ways:
            # Ranks with as many cards act alike, and so do a win and a loss.
            alike = None if deal.tied_rank is None else ranks.index(ranks[deal.tied_rank])
            opening = deal._replace(last_pair=int(deal.last_pair != LEVEL), tied_rank=alike, met=())
            counts.setdefault((opening, reads_four), Counter())[outcome] += ways
    return {x: (sum(nets[o] * n for o, n in own.items()), own.total()) for x, own in counts.items()}


def _counted(
    game: Analysis, lengths: Sequence[int], cuts: Sequence[int]
) -> tuple[dict[str, dict[int, depth.Depth]], dict[str, str]]:
    """Each counted bet at every depth where a round starts, and why the others are not counted."""
    size = game.shoe.size
    if lengths[1:]:
        return {}, dict.fromkeys(game.rules.side_bets, "wars make rounds differ in length")
    bets = depth.countable(game)
    fitting = depth.within(bets, size, depth.MAX_WORK)
    counted: dict[str, dict[int, depth.Depth]] = {bet: {} for bet in fitting}
    for row in depth.depths(fitting, range(size, min(cuts), -2)):
        counted[row.bet][row.left] = row
    return counted, {
        bet: "counting it in this shoe is past the limit on work" if bet in bets else _COUNTED
        for bet in game.rules.side_bets
        if bet not in counted
    }


def _counting(
    bet: str, by_size: Mapping[int, depth.Depth], sizes: range, close_after: int | None
) -> Counting:
    rows = [by_size[size] for size in sizes[:close_after]]
    share, gain = sum(row.probability for row in rows), sum(row.gain for row in rows)
    return Counting(bet, share / len(sizes), 100 * gain / len(sizes), close_after)
