"""Figures across decks, rules, strategies and tie payouts."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from sympy import Expr

from warodds.analysis.figures import Figure, find_figure
from warodds.analysis.game import Analysis, analyse
from warodds.errors import InputError, quoted
from warodds.exact import Number
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules
from warodds.game.shoe import read_decks, write_decks
from warodds.progress import track

MAX_GAMES = 5_000

T = TypeVar("T")


@dataclass(frozen=True)
class Series:
    """One figure of one game, at each deck count. It is empty if the rules lack the bet."""

    figure: str
    games: tuple[Analysis, ...]
    values: tuple[Expr | None, ...]


@dataclass(frozen=True)
class Comparison:
    """A series for each figure, rules, tie payout and strategy."""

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
    stake: Number | None = None,
    table: str | None = None,
    outcome: str | None = None,
) -> Comparison:
    """Each figure for every combination given. Without `decks`, each game keeps its own."""
    if not (figures and rules and strategies):
        raise InputError("name at least one figure, one game and one strategy to compare.")
    if isinstance(decks, str | int):
        decks = map(write_decks, read_list(str(decks), read_decks))
    counts: list[int | str | None] = [None] if decks is None else list(decks)
    variants = list(product(_several(rules), _several(tie_pays) or [None], _several(strategies)))
    if len(variants) * len(counts) > MAX_GAMES:
        raise InputError(f"that is more than the limit of {MAX_GAMES:,} games: compare fewer.")
    definitions, faults = {}, {}
    found: dict[str, list[Series]] = {name: [] for name in figures}
    columns: dict[int, list[tuple[Analysis, dict[str, Expr | None]]]] = {}
    cells = product(enumerate(variants), counts)
    for (index, (source, odds, strategy)), count in track(
        cells, len(variants) * len(counts), "Comparing"
    ):
        game = analyse(
            load_rules(source, decks=count, tie_pays=odds), strategy=strategy, stake=stake
        )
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


def _several(values: Sequence[T]) -> list[T]:
    """A lone name is one item, not a sequence of letters."""
    return list(values) if isinstance(values, list | tuple | range) else [values]  # type: ignore[list-item]
