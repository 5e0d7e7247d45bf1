"""A figure as a closed form in the number of decks."""

from collections.abc import Iterable, Iterator

from sympy import Expr, Poly, Rational, Symbol, cancel, factor, oo, sign, sqrt

from warodds.analysis.affordable import require_affordable
from warodds.analysis.algebra import symbolic
from warodds.analysis.algebra.unknowns import Unknown, find_unknown
from warodds.analysis.work import counting_work
from warodds.engine import settlement
from warodds.engine.figures import SIDE_FIGURES, Figure, Kind, base_odds_key
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.strategy import BEST
from warodds.errors import InputError, quoted, several, word
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import MAX_DECKS
from warodds.values import Record, Result

DECKS = Symbol("d")
_SYMBOLS = {"tie-pays": Symbol("t"), "commission": Symbol("c")}


class Formula(Record, Result):
    """A figure in `d` decks, under the play that `game` has at its own deck count."""

    view = "formula"

    game: Analysis
    figure: str
    expression: Expr | None  # None where the figure is undefined
    limit: Expr | None  # as d grows without bound
    symbols: dict[str, str]  # each kept symbol, and the key of the rules that it stands for
    conditions: tuple[str, ...]  # what must be so for it to hold, in words
    best_plays: tuple[tuple[int, str], ...]  # from each deck count on, if the best play changes


def formula(game: GameLike, figure: str, *, keep: Iterable[str] = ()) -> Formula:
    """The factored closed form. `keep` leaves "tie-pays" (t) or "commission" (c) as a symbol."""
    game = game_of(game)
    symbolic.require_lone_stake(game)
    name, entry = symbolic.find_odds_figure(game, figure)
    shoes = 2 * settlement.pairs_read(game.rules, name) + 2
    require_affordable(game, "a formula", 1, shoes * counting_work(game.rules, [name]))
    bet, same_play = game.bet(name), game.with_play(game.given_up)
    start = min(game.shoe.decks or 1, MAX_DECKS - bet.cards)
    samples = [same_play.vary({"decks": start + step}).bet(name) for step in range(bet.cards + 1)]
    bet = symbolic.with_counts_in(DECKS, start, bet, samples)
    kept: dict[Symbol, Unknown] = {}
    for typed in several(keep):
        alias = word(typed).replace("_", "-")
        if alias not in _SYMBOLS:
            raise InputError(
                f"cannot keep {quoted(typed)} as a symbol: use tie-pays or commission."
            )
        kept[_SYMBOLS[alias]] = find_unknown(game.rules, alias)
    if kept.get(_SYMBOLS["tie-pays"]):
        _require_uncapped(game, "tie")
    if entry.zeroes_edge:
        _require_uncapped(game, name)
    for symbol, unknown in kept.items():
        xs = (unknown.stated, unknown.stated / 2 or Rational(1))
        tables = [unknown.game_at(same_play, x).bet(name) for x in xs]
        bet = symbolic.with_money_in(symbol, xs, bet, tables)
    value = SIDE_FIGURES.get(entry.root_of, entry).of(bet)
    expression = limit = None
    if value is not None:
        expression = factor(cancel(value))
        limit = _limit(expression)
        if entry.root_of:
            expression, limit = sqrt(expression, evaluate=False), sqrt(limit)
    symbols = {str(symbol): unknown.key for symbol, unknown in kept.items()}
    matters = name in (MAIN, DEALER) or game.depends_on_strategy(name)
    conditions = tuple(_conditions(game, name, entry, "t" in symbols))
    plays = _best_plays(game) if matters else ()
    return Formula(game, figure, expression, limit, symbols, conditions, plays)


def _require_uncapped(game: Analysis, bet: str) -> None:
    if game.rules.side_bets[bet].max_win and game.stake_on(bet):
        raise InputError("a payout that may pass its cap has no one formula: leave out the stake.")


def _limit(expression: Expr) -> Expr:
    top, bottom = (Poly(part, DECKS) for part in expression.as_numer_denom())
    if top.degree() > bottom.degree():
        return sign(top.LC() / bottom.LC()) * oo
    return factor(top.LC() / bottom.LC()) if top.degree() == bottom.degree() else Rational(0)


def _conditions(game: Analysis, name: str, figure: Figure, keeps_payout: bool) -> Iterator[str]:
    """A formula in a payout holds only while its line keeps its place among the others."""
    if keeps_payout and name == "tie":
        payout = find_unknown(game.rules, "tie-pays")
        ends = payout.rivals(game, name)
        if game.rules.multiplier or figure.kind is Kind.PROBABILITY:  # and while it is a win
            ends.add(Rational(0))
        if figure.kind is Kind.PROBABILITY:
            ends |= {game.rules.surcharge / outcome.factor for outcome in game.bet(name).outcomes}
        yield from _span("t", payout, ends)
    if figure.zeroes_edge and (key := base_odds_key(game.rules, name)):
        payout = find_unknown(game.rules, key)
        yield from _span("its value", payout, payout.rivals(game, name))


def _span(subject: str, payout: Unknown, ends: set[Rational]) -> Iterator[str]:
    low = max(end for end in (payout.low, *ends) if end <= payout.stated)
    if above := [end for end in ends if end >= payout.stated]:
        yield f"{subject} is from {low} to {min(above)}"
    elif low > payout.low:
        yield f"{subject} is {low} or more"


def _best_plays(game: Analysis) -> tuple[tuple[int, str], ...]:
    """Where the best play changes: only beside a root of war's gain over giving up."""
    if game.strategy != BEST or not game.choices:
        return ()
    cards = 2 * game.rules.max_pairs
    start = min((game.shoe.decks or 1) + cards, MAX_DECKS - cards)
    samples = [
        {rank: (c.war - c.surrender) * c.deals for c in there.choices for rank in c.ranks}
        for there in (game.vary({"decks": start + step}) for step in range(cards + 1))
    ]
    gains = {tuple(sample[rank] for sample in samples) for rank in samples[0]}
    candidates = {1}
    for gain in gains:
        polynomial = symbolic.interpolate(DECKS, start, gain)
        for (low, high), _ in polynomial.intervals(eps=1, inf=0) if polynomial else ():
            candidates.update(range(max(int(low), 1), int(high) + 3))
    plays: list[tuple[int, str]] = []
    for decks in sorted(candidates | {game.shoe.decks or 1}):
        try:
            play = game.vary({"decks": decks}).play
        except InputError:  # too few decks for the cards removed, or for a round
            continue
        if not plays or plays[-1][1] != play:
            plays.append((decks, play))
    return tuple(plays) if len(plays) > 1 else ()
