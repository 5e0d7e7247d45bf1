"""The odds when a shoe is dealt down to a cut card, to one seat."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import gcd

from gmpy2 import mpq
from sympy import Rational

from warodds.analysis.affordable import require_affordable
from warodds.analysis.shoe import depth
from warodds.analysis.shoe.removal import bets_of
from warodds.analysis.shoe.starts import Ties, starts_by_depth
from warodds.analysis.work import MAX_WORK
from warodds.engine import settlement
from warodds.engine.deals import HIGHER, LEVEL, Deal
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.errors import InputError, located, plural
from warodds.exact import read_whole
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import COMBINED, MAIN
from warodds.progress import track
from warodds.values import Record, Result

MAX_CARDS = 20 * 52
MAX_CUTS = 200

_Opening = tuple[Deal, bool]  # all of a round that bears on others, and if it reads four of a kind
_Totals = dict[_Opening, tuple[mpq, mpq]]  # a bet's net, and the chance of placing it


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

    def at_the_cut(self, limit: int = depth.MAX_WORK) -> list[depth.Depth]:
        """A counter's results with only each cut left, for the bets that a limit on work allows."""
        sizes = list(dict.fromkeys(max(each.cut, 2) for each in self.cuts))
        return depth.depths(depth.within(depth.countable(self.game), max(sizes), limit), sizes)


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
    _require_finite_and_small(game)
    require_affordable(game, "dealing to the cut card", times=2)
    lengths = _round_lengths(game)
    cuts = _read_cuts(game, cut, lengths[-1], gcd(*lengths))
    with located("close after"):
        last = None if close_after is None else read_whole(close_after, 1, MAX_CARDS)
    reasons = {bet: why for bet in bets_of(game) if (why := _why_not_covered(game, bet, lengths))}
    counted, not_counted = _counted(game, lengths, cuts) if counting else ({}, {})
    if last and not counted:
        why = next(iter(not_counted.values()), "there is no side bet to count")
        raise InputError(f"closing side bets changes only a counter's results, and {why}.")
    shuffled = {bet: -game.bet(bet).net.mean for bet in bets_of(game) if bet not in reasons}
    # With rounds of one length, what a round holds says nothing of how many there are.
    totals = _totals(game, list(shuffled), len(lengths)) if lengths[1:] else {}
    openings = {opening for own in totals.values() for opening in own}
    ties, size = Ties(game.shoe.ranks), game.shoe.size
    _require_few(cuts, size * (len(openings) + sum(map(len, totals.values())) // 8))
    starts = starts_by_depth(lengths, size - min(cuts) - 1)
    rows = []
    for each in track(cuts, len(cuts), "Dealing shoes"):
        rounds = starts[size - each - 1]
        weight = {opening: ties.given(rounds, *opening) for opening in openings}
        edges = {bet: _edge(own, weight) for bet, own in totals.items()}
        counts = [
            _counting(bet, by_size, range(size, each, -2), close)
            for close in dict.fromkeys((None, last))
            for bet, by_size in counted.items()
        ]
        rows.append(Cut(each, _rational(ties.expected(rounds)), edges or shuffled, tuple(counts)))
    return DealtShoe(game, shuffled, tuple(rows), reasons, not_counted)


def _require_finite_and_small(game: Analysis) -> None:
    if game.shoe.decks is None:
        raise InputError("an infinite shoe has no cut card: give a number of decks.")
    if game.shoe.size > MAX_CARDS:
        raise InputError(
            f"a shoe of {game.shoe.size:,} cards is past the limit for a cut card: "
            f"up to {MAX_CARDS:,} would fit."
        )


def _round_lengths(game: Analysis) -> list[int]:
    """The cards that a round takes if it opens with 0, 1, ... ties."""
    rules, pairs = game.rules, game.rules.max_pairs
    cannot_tie = {rank for rank, count in enumerate(game.shoe.ranks) if count < 2}
    if game.given_up == ALL_RANKS:
        dealt_on = (bet for bet in game.side_stakes if rules.side_bets[bet].dealt_after_surrender)
        pairs = max((settlement.pairs_read(rules, bet) for bet in dealt_on), default=1)
    elif game.given_up - cannot_tie:
        raise InputError(
            f"a cut card needs the same play on every tie, not {game.play}: "
            "choose the strategy war or surrender."
        )
    return [rules.cards_taken(wars) for wars in range(pairs)]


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


def _require_few(cuts: Sequence[int], work_per_cut: int) -> None:
    if len(cuts) * work_per_cut > MAX_WORK:
        raise InputError(
            f"{len(cuts)} cuts would take too long for this shoe and its bets: "
            f"up to {MAX_WORK // work_per_cut} would fit."
        )


def _why_not_covered(game: Analysis, name: str, lengths: Sequence[int]) -> str | None:
    if name == COMBINED and game.side_stakes:
        placed = (bet for bet in game.side_stakes if game.bet(bet).total)
        return next(filter(None, (_why_not_covered(game, bet, lengths) for bet in placed)), None)
    if not (bet := game.rules.side_bets.get(name)):
        return None
    if not game.bet(name).total:
        return f"it is never placed with {game.play}"
    if bet.dealt_after_surrender and settlement.pairs_read(game.rules, name) > len(lengths):
        return "it has no stake, and placing it would change how many cards a round takes"
    if not lengths[1:]:
        return None
    # In an even shoe, symmetry makes the cards of a pair independent of the ties elsewhere.
    is_even = len(set(game.shoe.ranks) - {0}) == 1
    reads_more = any(
        not x.is_tie or (bet.is_on_war and (x.ranks or x.losing_ranks or x.reads_suits))
        for x in bet.pays
    )
    if reads_more and not is_even:
        return "more than ties decide it, and the shoe's ranks are uneven"
    return None


def _totals(game: Analysis, bets: Sequence[str], pairs: int) -> dict[str, _Totals]:
    totals = {bet: _by_opening(game, bet, pairs) for bet in bets if bet in game.wagers}
    if game.side_stakes and COMBINED in bets:
        whole = totals[COMBINED] = dict(totals[MAIN])
        for bet, stake in game.side_stakes.items():
            for opening, (net, _) in totals.get(bet, {}).items():
                before, rounds = whole.get(opening, (0, 0))
                whole[opening] = before + net * _quick(stake / game.stake), rounds
    return totals


def _by_opening(game: Analysis, bet: str, pairs: int) -> _Totals:
    """One bet's totals, in rounds that deal at most so many pairs."""
    rules, ranks, stake = game.rules, game.shoe.ranks, game.stake_on(bet)
    conditions = settlement.conditions(rules, [bet])
    reads_four = any(line.is_four_of_a_kind for own in conditions for line in own)
    deals = settlement.deals_for(rules, [bet])
    counts: dict[_Opening, Counter[str]] = defaultdict(Counter)
    for deal, ways in deals.items():
        outcome = settlement.outcome(rules, bet, deal, deal.is_given_up(game.given_up), stake)
        if outcome and ways:
            # Ranks with as many cards act alike, and so do a win and a loss.
            alike = None if deal.tied_rank is None else ranks.index(ranks[deal.tied_rank])
            last_pair = HIGHER if deal.ties < pairs and deal.last_pair != LEVEL else LEVEL
            opening = Deal(min(deal.ties, pairs), last_pair, alike, deal.four_of_a_kind, ())
            counts[opening, reads_four][outcome] += ways
    nets, total = {o.name: _quick(o.net) for o in game.bet(bet).outcomes}, sum(deals.values())
    return {
        opening: (sum(nets[o] * n for o, n in own.items()) / total, mpq(own.total(), total))
        for opening, own in counts.items()
    }


def _edge(totals: _Totals, weight: Mapping[_Opening, mpq]) -> Rational:
    net = sum(weight[opening] * net for opening, (net, _) in totals.items())
    return _rational(-net / sum(weight[x] * placed for x, (_, placed) in totals.items()))


def _quick(value: Rational) -> mpq:
    """A fraction for long sums, which sympy adds several times more slowly."""
    return mpq(value.p, value.q)


def _rational(value: mpq) -> Rational:
    return Rational(int(value.numerator), int(value.denominator))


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
    uncountable = f"only a bet on {depth.COUNTABLE} can be counted"
    return counted, {
        bet: "counting it in this shoe would take too long" if bet in bets else uncountable
        for bet in game.rules.side_bets
        if bet not in counted
    }


def _counting(
    bet: str, by_size: Mapping[int, depth.Depth], sizes: range, close_after: int | None
) -> Counting:
    rows = [by_size[size] for size in sizes[:close_after]]
    share, gain = sum(row.probability for row in rows), sum(row.gain for row in rows)
    return Counting(bet, share / len(sizes), 100 * gain / len(sizes), close_after)
