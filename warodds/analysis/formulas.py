"""A figure as a closed form in the number of decks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sympy import Expr, Poly, Rational, Symbol, cancel, factor, oo, sign, sqrt

from warodds.analysis import symbolic
from warodds.analysis.figures import SIDE_FIGURES
from warodds.analysis.game import Analysis
from warodds.analysis.unknowns import Unknown, find_unknown
from warodds.engine import settlement
from warodds.engine.strategy import BEST, war_counts
from warodds.errors import InputError
from warodds.game.rules import DEALER, MAIN

DECKS = Symbol("d")
_SYMBOLS = {"tie-pays": Symbol("t"), "commission": Symbol("c")}


@dataclass(frozen=True)
class Formula:
    """A figure in `d` decks, under the play that `game` has at its own deck count."""

    game: Analysis
    figure: str
    expression: Expr | None  # None where the figure is undefined
    limit: Expr | None  # as d grows without bound
    symbols: dict[str, str]  # each kept symbol, and the key of the rules that it stands for
    conditions: tuple[str, ...]  # what must be so for it to hold, in words
    best_plays: tuple[tuple[int, str], ...]  # from each deck count on, if the best play changes


def formula(game: Analysis, figure: str, *, keep: Iterable[str] = ()) -> Formula:
    """The factored closed form. `keep` leaves "tie-pays" (t) or "commission" (c) as a symbol."""
    name, entry = symbolic.find_odds_figure(game, figure)
    start = game.shoe.decks or 1
    bet = game.bet(name)
    samples = [_at(game, start + step).bet(name) for step in range(bet.cards + 1)]
    bet = symbolic.with_counts_in(DECKS, start, bet, samples)
    kept: dict[Symbol, Unknown] = {}
    for word in [keep] if isinstance(keep, str) else keep:
        alias = word.strip().lower().replace("_", "-")
        if alias not in _SYMBOLS:
            raise InputError(f'cannot keep "{word}" as a symbol: use tie-pays or commission.')
        kept[_SYMBOLS[alias]] = find_unknown(game.rules, alias)
    for symbol, unknown in kept.items():
        xs = (unknown.stated, unknown.stated + 1)
        tables = [replace(game, rules=unknown.rules_at(game.rules, x)).bet(name) for x in xs]
        bet = symbolic.with_money_in(symbol, xs, bet, tables)
    is_root = entry.name == "standard_deviation"
    value = (SIDE_FIGURES["variance"] if is_root else entry).of(game, bet)
    expression = limit = None
    if value is not None:
        expression = factor(cancel(value))
        limit = _limit(expression)
        if is_root:
            expression, limit = sqrt(expression, evaluate=False), sqrt(limit)
    symbols = {str(symbol): unknown.key for symbol, unknown in kept.items()}
    matters = name in (MAIN, DEALER) or game.depends_on_strategy(name)
    conditions = _conditions(game, name, entry.name, "t" in symbols)
    plays = _best_plays(game) if matters else ()
    return Formula(game, figure, expression, limit, symbols, conditions, plays)


def _at(game: Analysis, decks: int) -> Analysis:
    """The game at another deck count, with the same play."""
    return replace(game, shoe=replace(game.shoe, decks=decks))


def _limit(expression: Expr) -> Expr:
    top, bottom = (Poly(part, DECKS) for part in expression.as_numer_denom())
    if top.degree() > bottom.degree():
        return sign(top.LC() / bottom.LC()) * oo
    return factor(top.LC() / bottom.LC()) if top.degree() == bottom.degree() else Rational(0)


def _conditions(game: Analysis, name: str, figure: str, keeps_payout: bool) -> tuple[str, ...]:
    """In a tiered bet, a formula holds only while the plain tie keeps its place among the lines."""
    bet = game.rules.side_bets.get(name)
    if bet is None or bet.base_line is None or len(bet.pays) == 1:
        return ()
    stated = bet.pays[bet.base_line].odds
    rivals = [line.odds for index, line in enumerate(bet.pays) if index != bet.base_line]
    # Of two lines that pay the same, the one listed first is paid.
    above = [odds for odds in rivals[: bet.base_line] if odds >= stated]
    above += [odds for odds in rivals[bet.base_line :] if odds > stated]
    low = max((odds for odds in rivals if odds <= stated and odds not in above), default=0)
    span = f"from {low} to {min(above)}" if above else f"{low} or more"
    subjects = ["t"] * (keeps_payout and name == "tie") + ["its value"] * (figure == "fair_payout")
    return tuple(f"{subject} is {span}" for subject in subjects)


def _best_plays(game: Analysis) -> tuple[tuple[int, str], ...]:
    """Where the best play changes: only beside a root of war's gain over giving up."""
    if game.strategy != BEST or not game.choices:
        return ()
    rules, start = game.rules, (game.shoe.decks or 1) + 2 * game.rules.max_pairs
    paytable = settlement.main_paytable(rules)
    samples = [war_counts(rules, _at(game, start + n).shoe) for n in range(2 * rules.max_pairs + 1)]
    gains = {
        tuple(
            sum((paytable[o].pays + rules.tie.surrender) * n for o, n in sample[rank].items())
            for sample in samples
        )
        for rank in samples[0]
    }
    candidates = {1}
    for gain in gains:
        polynomial = symbolic.interpolate(DECKS, start, gain)
        for (low, high), _ in polynomial.intervals(eps=1, inf=0) if polynomial else ():
            candidates.update(range(max(int(low), 1), int(high) + 3))
    plays: list[tuple[int, str]] = []
    for decks in sorted(candidates | {game.shoe.decks or 1}):
        try:
            play = game._with_shoe(replace(game.shoe, decks=decks)).play
        except InputError:  # too few decks for the cards removed, or for a round
            continue
        if not plays or plays[-1][1] != play:
            plays.append((decks, play))
    return tuple(plays) if len(plays) > 1 else ()
