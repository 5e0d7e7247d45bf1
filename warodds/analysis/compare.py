"""Figures across decks, rules, strategies and tie payouts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, product
from math import prod
from typing import Any, TypeVar

from sympy import Expr

from warodds.engine.figures import Figure, find_figure
from warodds.engine.game import Analysis, analyse
from warodds.engine.strategy import BEST, offered, read_strategy
from warodds.errors import InputError, listed, quoted, several
from warodds.exact import Number
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules, read_changes
from warodds.game.rules import Rules
from warodds.game.shoe import read_decks, write_decks
from warodds.game.varying import shown
from warodds.progress import track
from warodds.values import Record, Result

MAX_GAMES = 5_000
_ARGUMENTS = ("decks", "paytable", "commission", "commission_on", "tie_pays")  # of load_rules

T = TypeVar("T")


class Series(Record):
    """One figure of one game, at each point of the axis. It is empty if the rules lack the bet."""

    figure: str
    games: tuple[Analysis, ...]
    values: tuple[Expr | None, ...]
    label: str  # of the rules, without the change that the axis makes


class Comparison(Record, Result):
    """A series for each figure, rules, tie payout and strategy."""

    view = "compare"

    series: tuple[Series, ...]
    definitions: dict[str, tuple[str, Figure]]  # each figure's bet and catalogue entry
    axis: str  # what changes along each series: "decks", or a key that is varied
    points: tuple[str, ...]  # its values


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
    vary: Mapping[str, Sequence[object]] | None = None,
) -> Comparison:
    """Each figure for every combination given. Without `decks`, each game keeps its own.

    `changes` holds arguments of `load_rules` that apply to every game. `vary` sweeps any dotted
    key, "paytable", "commission" or "stake", such as {"war.tie": [1, 2, 3]}. A strategy or tie
    payout is passed over for rules that do not have it, if other rules do.
    """
    figures, fixed = tuple(map(str, figures)), read_changes(changes)
    if not (figures and rules and strategies):
        raise InputError("name at least one figure, one game and one strategy to compare.")
    if "tie_pays" in fixed and not tie_pays:
        tie_pays = fixed.pop("tie_pays")
    sweeps = _sweeps(vary, decks, fixed, stake)
    axis = "decks" if len(sweeps.get("decks", ())) > 1 or not sweeps else list(sweeps)[-1]
    points = sweeps.pop(axis, [None])

    def load(source: Rules, chosen: Mapping[str, Any]) -> Rules:
        own = {
            key: value for key, value in chosen.items() if key in _ARGUMENTS and value is not None
        }
        if own.keys() & fixed.keys():
            raise InputError(f"{listed(own.keys() & fixed.keys())} is given twice: leave one out.")
        settings = {key: x for key, x in chosen.items() if key not in (*_ARGUMENTS, "stake")}
        return load_rules(
            source, **fixed | own | {"settings": fixed.get("settings", {}) | settings}
        )

    sources = [load_rules(source) for source in several(rules)]
    first = {axis: points[0], **{key: values[0] for key, values in sweeps.items()}}
    samples = [load(source, first) for source in sources]
    payouts = _where_offered(samples, several(tie_pays), None, lambda r, _: "tie" in r.side_bets)
    plays = _where_offered(samples, several(strategies), BEST, _offers)
    variants = sum(len(odds) * len(play) for odds, play in zip(payouts, plays, strict=True))
    variants *= prod(map(len, sweeps.values()))
    if variants * len(points) > MAX_GAMES:
        raise InputError(f"that is more than the limit of {MAX_GAMES:,} games: compare fewer.")
    columns = [
        (source, strategy, {"tie_pays": odds, **dict(zip(sweeps, values, strict=True))})
        for source, own_payouts, own_plays in zip(sources, payouts, plays, strict=True)
        for odds, strategy, *values in product(own_payouts, own_plays, *sweeps.values())
    ]
    definitions, faults = {}, {}
    found: dict[str, list[Series]] = {name: [] for name in figures}
    for source, strategy, chosen in columns:
        games, values = [], defaultdict(list)
        for point in track(points, len(points), "Comparing"):
            there = {**chosen, axis: point}
            game = analyse(load(source, there), strategy=strategy, stake=there.get("stake", stake))
            games.append(game)
            for name in found:
                try:
                    definitions[name] = find_figure(game.rules, name)
                except InputError as error:
                    faults[name] = error
                else:
                    values[name].append((game, game.figure(name, table=table, outcome=outcome)))
        label = (games[0].rules if axis == "decks" else load(source, chosen)).label
        for name, series in found.items():
            row = tuple(map(dict(values[name]).get, games)) if values[name] else ()
            series.append(Series(name, tuple(games), row, label))
    if missing := [name for name in found if name not in definitions]:
        raise faults[missing[0]]
    names = [write_decks(g.shoe.decks) for g in games] if axis == "decks" else map(shown, points)
    return Comparison(tuple(chain(*found.values())), definitions, axis, tuple(names))


def _sweeps(
    vary: object, decks: object, fixed: dict[str, Any], stake: object
) -> dict[str, list[Any]]:
    """The values of each key that is varied, the decks first."""
    if not isinstance(vary, Mapping | None):
        raise InputError('vary is a dict of values by key, such as {"war.tie": [1, 2]}.')
    sweeps = {
        str(key).replace("tie-pays", "tie_pays"): several(x) for key, x in (vary or {}).items()
    }
    counts = [
        x for x in (decks, fixed.pop("decks", None), sweeps.pop("decks", None)) if x is not None
    ]
    if len(counts) > 1 or ("stake" in sweeps and stake is not None):
        raise InputError(f"{'decks' if counts[1:] else 'stake'} is given twice: leave one out.")
    if not all(sweeps.values()):
        raise InputError("a key that is varied needs at least one value.")
    if counts and (typed := ",".join(map(str, several(counts[0])))):
        return {"decks": list(map(write_decks, read_list(typed, read_decks))), **sweeps}
    return sweeps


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
