"""Outcome tables whose counts or payouts are symbols, fitted to the engine's own numbers.

A count is a polynomial in the number of decks, and a net result is linear in any one payout
or rate. So a few runs of the enumerator and settlement fix them, and no rule is written twice.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from sympy import QQ, Expr, Poly, Rational, Symbol

from warodds.engine.bets import Bet, Outcome
from warodds.engine.figures import Figure, find_figure
from warodds.engine.game import Analysis
from warodds.errors import InputError


class _SymbolicBet(Bet):
    """A symbol has no sign, so events such as "ends ahead" are decided on a numeric sample."""

    sample: Bet

    def chance(self, event: Callable[[Outcome], object]) -> Expr:
        names = {outcome.name for outcome in self.sample.outcomes if event(outcome)}
        return super().chance(lambda outcome: outcome.name in names)


def find_odds_figure(game: Analysis, name: str) -> tuple[str, Figure]:
    """The bet and figure of that name, if it is one that the odds decide."""
    bet, figure = find_figure(game.rules, name)
    if figure.value is None:
        raise InputError(
            f'"{name}" is an amount that no probability enters: see "warodds dealer" for it.'
        )
    if figure.extreme:
        raise InputError(f'"{name}" ranges over every play: ask for the RTP or payout under one.')
    return bet, figure


def require_lone_stake(game: Analysis) -> None:
    """Refuse side stakes, whose best play changes with every payout."""
    if game.side_stakes:
        raise InputError(
            "formulas and solutions are for one bet at a time: leave out the side stakes, and "
            "give that bet's amount as the stake."
        )


def interpolate(symbol: Symbol, start: int, values: Sequence[Rational | int]) -> Poly:
    """The polynomial with these values at start, start + 1, ..., by Newton's differences."""
    result, basis = Poly(0, symbol, domain=QQ), Poly(1, symbol, domain=QQ)
    differences = list(values)
    for order in range(len(values)):
        result += basis.mul_ground(differences[0])
        basis *= Poly([Rational(1, order + 1), Rational(-start - order, order + 1)], symbol)
        differences = [later - earlier for earlier, later in pairwise(differences)]
    return result


def line_through(symbol: Expr, xs: Sequence[Rational], ys: Sequence[Expr]) -> Expr:
    """The linear function through two points."""
    return ys[0] + (ys[1] - ys[0]) / (xs[1] - xs[0]) * (symbol - xs[0])


def _symbolic(outcomes: Sequence[Outcome], like: Bet) -> Bet:
    sample = like.sample if isinstance(like, _SymbolicBet) else like
    return _SymbolicBet(
        like.name, tuple(outcomes), like.cards, like.rules, like.surrendered, like.stakes, sample
    )


def with_counts_in(symbol: Symbol, start: int, bet: Bet, samples: Sequence[Bet]) -> Bet:
    """The bet with polynomial counts, from its tables at start, start + 1, ... decks."""
    counts = [
        interpolate(symbol, start, [outcome.combinations for outcome in row]).as_expr()
        for row in zip(*(sample.outcomes for sample in samples), strict=True)
    ]
    total = sum(counts)
    pairs = zip(bet.outcomes, counts, strict=True)
    return _symbolic([replace(o, combinations=count, total=total) for o, count in pairs], bet)


def with_money_in(symbol: Symbol, xs: Sequence[Rational], bet: Bet, samples: Sequence[Bet]) -> Bet:
    """The bet with linear amounts, from its tables at two values; it stands at the first."""
    tables = [{outcome.name: outcome for outcome in sample.outcomes} for sample in samples]
    outcomes = []
    for outcome in bet.outcomes:
        amounts = {}
        for key in ("pays", "net", "wagered"):
            ys = [getattr(table[outcome.name], key) for table in tables]
            amounts[key] = getattr(outcome, key) + line_through(symbol, xs, ys) - ys[0]
        outcomes.append(replace(outcome, **amounts))
    return _symbolic(outcomes, bet)
