"""Figures across decks, rules, strategies and tie payouts."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, TypeVar

from sympy import Expr

from warodds.engine.figures import Figure, find_figure
from warodds.engine.game import Analysis, analyse
from warodds.engine.strategy import BEST, offered, read_strategy
from warodds.errors import InputError, quoted, several
from warodds.exact import Number
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules, read_changes
from warodds.game.rules import Rules
from warodds.game.shoe import read_decks, write_decks
from warodds.progress import track
from warodds.values import Record, Result

MAX_GAMES = 5_000

T = TypeVar("T")


class Series(Record):
    """One figure of one game, at each deck count. It is empty if the rules lack the bet."""

    figure: str
    games: tuple[Analysis, ...]
    values: tuple[Expr | None, ...]


class Comparison(Record, Result):
    """A series for each figure, rules, tie payout and strategy."""

    view = "compare"

    series: tuple[Series, ...]
    definitions: dict[str, tuple[str, Figure]]  # each figure's bet and catalogue entry


def read_list(text: str, read: Callable[[str], T]) -> list[T]:
    """The distinct values of a list with ranges, such as "1-8,inf"."""
    values: list[T] = []
    for part in re.split(
        r"[,;\s]+", re.sub(r"\s*([-\u2013]|\.\.)\s*", "-", " ".join(text.split()))
    ):
        if bounds := re.fullmatch(r"(\d{1,9})-(\d{1,9})", part):
            low, high = map(int, bounds.groups())
            if not 0 <= high - low < MAX_GAMES - len(values):
                raise InputError(
                    f"the range {quoted(part)} must run upward and keep the list within "
                    f"{MAX_GAMES:,} values."
                )
            values += (read(str(number)) for number in range(low, high + 1))
        else:
            values.append(read(part))
    return list(dict.fromkeys(values))


def compare(
    *figures: str,
    rules: Sequence[RulesLike] = (DEFAULT_RULES,),
    decks: str | Iterable[int | str] | None = None,
    strategies: Sequence[str] = ("best",),
    tie_pays: Sequence[Number] = (),
    changes: Mapping[str, Any] | None = None,
    stake: Number | None = None,
    table: str | None = None,
    outcome: str | None = None,
) -> Comparison:
    """Each figure for every combination given. Without `decks`, each game keeps its own.

    `changes` holds arguments of `load_rules` that apply to every game. A strategy or tie payout
    is passed over for rules that do not have it, if other rules do.
    """
    if not (figures and rules and strategies):
        raise InputError("name at least one figure, one game and one strategy to compare.")
    changes, figures = read_changes(changes), tuple(map(str, figures))
    if (decks is not None and "decks" in changes) or (tie_pays and "tie_pays" in changes):
        raise InputError("decks or tie_pays is given twice: take it out of the changes.")
    decks, tie_pays = changes.pop("decks", decks), changes.pop("tie_pays", tie_pays)
    if isinstance(decks, str | int):
        decks = map(write_decks, read_list(str(decks), read_decks))
    counts: list[int | str | None] = several(decks) or [None]
    changed: Callable[..., Rules] = partial(load_rules, **changes)
    sources = [load_rules(source) for source in several(rules)]
    samples = [changed(source, decks=counts[0]) for source in sources]
    payouts = _where_offered(samples, several(tie_pays), None, lambda r, _: "tie" in r.side_bets)
    plays = _where_offered(samples, several(strategies), BEST, _offers)
    variants = [
        v
        for each in zip(sources, payouts, plays, strict=True)
        for v in product(each[:1], *each[1:])
    ]
    if len(variants) * len(counts) > MAX_GAMES:
        raise InputError(f"that is more than the limit of {MAX_GAMES:,} games: compare fewer.")
    definitions, faults = {}, {}
    found: dict[str, list[Series]] = {name: [] for name in figures}
    columns: dict[int, list[tuple[Analysis, dict[str, Expr | None]]]] = {}
    cells = product(enumerate(variants), counts)
    for (index, (source, odds, strategy)), count in track(
        cells, len(variants) * len(counts), "Comparing"
    ):
        game = analyse(changed(source, decks=count, tie_pays=odds), strategy=strategy, stake=stake)
        values = {}
        for name in figures:
            try:
                definitions[name] = find_figure(game.rules, name)
            except InputError as error:
                faults[name] = error
            else:
                values[name] = game.figure(name, table=table, outcome=outcome)
        columns.setdefault(index, []).append((game, values))
    for name, column in product(found, columns.values()):
        if name not in definitions:
            raise faults[name]
        games = tuple(game for game, _ in column)
        found[name].append(Series(name, games, tuple(v[name] for _, v in column if name in v)))
    return Comparison(tuple(series for each in found.values() for series in each), definitions)


def _offers(rules: Rules, strategy: str) -> bool:
    return read_strategy(strategy) in (BEST, *offered(rules))


def _where_offered(
    games: list[Rules], options: list[Any], otherwise: object, offers: Callable[[Rules, Any], bool]
) -> list[list[Any]]:
    """The options for each game. One that no game offers is kept, so that it is refused."""
    unoffered = [option for option in options if not any(offers(game, option) for game in games)]
    return [
        [o for o in options if offers(game, o) or o in unoffered] or [otherwise] for game in games
    ]
