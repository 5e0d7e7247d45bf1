"""Figures across decks, rules, strategies and tie payouts."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations, product
from math import prod
from typing import Any, TypeVar

from sympy import Expr, Rational

from warodds.analysis.work import MAX_WORK, counting_work
from warodds.engine.figures import Figure, find_figure
from warodds.engine.game import Analysis, analyse
from warodds.engine.settlement import pairs_read
from warodds.engine.strategy import BEST, offered, read_strategy
from warodds.errors import InputError, as_text, listed, plural, quoted, several
from warodds.exact import Number
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules, read_changes
from warodds.game.rules import COMBINED, Rules
from warodds.game.shoe import read_decks, write_decks
from warodds.game.varying import in_words, shown
from warodds.progress import track
from warodds.values import Record, Result

MAX_GAMES = 5_000
_ANY_GAME = 1_500  # the work of loading a game and writing its row
_SETS = {  # the rule that an argument of load_rules sets
    "commission": "dealer.commission",
    "commission_on": "dealer.commission_on",
    "tie_pays": "side_bets.tie.pays",
}
_NAMED = ("decks", "paytable", "stake", *_SETS)  # what can be varied, beside dotted keys

T = TypeVar("T")
_Chosen = dict[str, Any]  # arguments of load_rules, and the stake
_Sweeps = dict[str, list[Any]]


class Series(Record):
    """One figure of one game, at each point of the axis. It is empty if the rules lack the bet."""

    figure: str
    games: tuple[Analysis, ...]
    values: tuple[Expr | None, ...]
    rules: Rules  # that its games were made from
    changes: str  # what else they share, in words

    @property
    def label(self) -> str:
        """Its rules in words, without the change that the axis makes."""
        return ", ".join(filter(None, (self.rules.label, self.changes)))


class Comparison(Record, Result):
    """A series for each figure, rules, tie payout and strategy."""

    view = "compare"

    series: tuple[Series, ...]
    definitions: dict[str, tuple[str, Figure]]  # each figure's bet and catalogue entry
    axis: str  # what changes along each series: "decks", or a key that is varied
    points: tuple[str, ...]  # its values, as they are typed
    numbers: tuple[Rational | None, ...]  # the same, for each that is a plain number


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
    side_stakes: Mapping[str, Number] | None = None,
    table: str | None = None,
    outcome: str | None = None,
    vary: Mapping[str, Sequence[object]] | None = None,
) -> Comparison:
    """Each figure for every combination given. Without `decks`, each game keeps its own.

    `changes` holds arguments of `load_rules` that apply to every game. `vary` sweeps any dotted
    key, "paytable", "commission" or "stake", such as {"war.tie": [1, 2, 3]}. A strategy, a tie
    payout or a side stake is passed over for rules that do not have it, if other rules do.
    """
    sources, strategies = [load_rules(source) for source in several(rules)], several(strategies)
    if not (figures and sources and strategies):
        raise InputError("name at least one figure, one game and one strategy to compare.")
    fixed, sweeps = _read_choices(changes, vary, decks=decks, tie_pays=tie_pays, stake=stake)
    axis = "decks" if len(sweeps.get("decks", ())) > 1 or not sweeps else list(sweeps)[-1]
    setups = _setups(sources, strategies, fixed, sweeps)
    count = len(setups) * prod(map(len, sweeps.values()))
    points, columns = sweeps.pop(axis, [None]), []
    for (source, strategy, own), *varied in product(setups, *sweeps.values()):
        chosen, games = _with(own, zip(sweeps, varied, strict=True)), []
        for each in (_with(chosen, [(axis, point)]) for point in points):
            loaded = _load(source, each)
            sides = stakes_offered(loaded, sources, side_stakes)
            games.append(
                analyse(loaded, strategy=strategy, stake=each.get("stake"), side_stakes=sides)
            )
            _require_affordable(games[-1], figures, count, len(points))
        shared = (games[0].rules, "") if axis == "decks" else (source, _in_words(chosen))
        columns.append(Series("", tuple(games), (), *shared))
    every = [game for column in columns for game in column.games]
    definitions = {name: _definition(every, name) for name in map(as_text, figures)}
    series = tuple(
        replace(column, figure=name, values=_values(column.games, name, table, outcome))
        for name, column in product(definitions, columns)
    )
    if axis == "decks":
        points = [write_decks(game.shoe.decks) for game in columns[-1].games]
    typed = tuple(map(shown, points))
    return Comparison(series, definitions, axis, typed, tuple(map(_number, typed)))


def stakes_offered(
    rules: Rules, others: Iterable[Rules], side_stakes: Mapping[str, Number] | None
) -> Mapping[str, Number] | None:
    """The stakes on bets that these rules have. One that no rules have is kept, to be refused."""
    if not isinstance(side_stakes, Mapping):
        return side_stakes
    return {
        bet: stake
        for bet, stake in side_stakes.items()
        if rules.bet_called(bet) or not any(each.bet_called(bet) for each in others)
    }


def _values(
    games: Sequence[Analysis], name: str, table: str | None, outcome: str | None
) -> tuple[Expr | None, ...]:
    values = {
        game: game.figure(name, table=table, outcome=outcome)
        for game in track(games, len(games), "Comparing")
        if _find(game, name)
    }
    return tuple(map(values.get, games)) if values else ()


def _number(typed: str) -> Rational | None:
    return Rational(typed) if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,15})?", typed) else None


def _read_choices(changes: object, vary: object, **named: object) -> tuple[_Chosen, _Sweeps]:
    """What holds for every game, and the values of each key that is varied, the decks first."""
    if not isinstance(vary, Mapping | None):
        raise InputError('vary is a dict of values by key, such as {"war.tie": [1, 2]}.')
    fixed = read_changes(changes)
    given = [(key, several(x)) for key, x in named.items() if x is not None]
    given = [(key, values) for key, values in given if values]
    sweeps = {
        as_text(k).replace("tie-pays", "tie_pays"): several(x) for k, x in (vary or {}).items()
    }
    for key, values in sweeps.items():
        if not values or (None in values and key in _SETS):
            raise InputError(f"{quoted(key)} is varied, so it needs a value each time.")
    # Of two values for one rule the later would win, under a heading that names the other.
    for one, other in permutations([*fixed, *dict(given), *sweeps], 2):
        if f"{_SETS.get(one, one)}.".startswith(f"{_SETS.get(other, other)}."):
            raise InputError(f"{quoted(one)} is given twice: leave one out.")
    if twice := [key for key in sweeps if _SETS.get(key, key) in fixed.get("settings", ())]:
        raise InputError(f"{quoted(twice[0])} is given twice: leave one out.")
    fixed |= {key: named[key] if key == "stake" else values for key, values in given}
    if (decks := fixed.pop("decks", sweeps.pop("decks", None))) is None:
        return fixed, sweeps
    counts = read_list(",".join(map(shown, several(decks))), read_decks)
    return fixed, {"decks": list(map(write_decks, counts)), **sweeps}


def _with(chosen: _Chosen, values: Iterable[tuple[str, object]]) -> _Chosen:
    """The choices, with a value for each of these varied keys."""
    chosen = {**chosen, "settings": dict(chosen.get("settings", {}))}
    for key, value in values:
        (chosen if key in _NAMED else chosen["settings"])[key] = value
    return chosen


def _load(source: Rules, chosen: _Chosen) -> Rules:
    return load_rules(source, **{key: value for key, value in chosen.items() if key != "stake"})


def _setups(
    sources: list[Rules], strategies: list[str], fixed: _Chosen, sweeps: _Sweeps
) -> list[tuple[Rules, str, _Chosen]]:
    """Each game with each of the tie payouts and strategies that it has."""
    first = _with(fixed | {"tie_pays": None}, ((key, values[0]) for key, values in sweeps.items()))
    samples, odds = [_load(source, first) for source in sources], several(fixed.get("tie_pays", ()))
    payouts = _where_offered(samples, odds, None, lambda rules, _: "tie" in rules.side_bets)
    plays = _where_offered(samples, strategies, BEST, _offers)
    count = sum(len(own) * len(play) for own, play in zip(payouts, plays, strict=True))
    if count * prod(map(len, sweeps.values())) > MAX_GAMES:
        raise InputError(f"that is more than the limit of {MAX_GAMES:,} games: compare fewer.")
    return [
        (source, strategy, fixed | {"tie_pays": pays})
        for source, *own in zip(sources, payouts, plays, strict=True)
        for pays, strategy in product(*own)
    ]


def _require_affordable(game: Analysis, figures: Iterable[str], games: int, points: int) -> None:
    """Refuse so many games like this one, in series of so many points."""
    rules, found = game.rules, list(filter(None, (_find(game, name) for name in figures)))
    lines = sum(len(bet.pays) for bet in rules.side_bets.values())
    work = _ANY_GAME + 10 * lines + counting_work(rules, game.stakes)
    # A range of RTP counts its bet under each play, as does saying whether the play matters.
    counts = [bet for bet, figure in found if figure.extreme]
    for bet in dict.fromkeys(bet for bet, _ in found):
        counts += [bet, bet] if bet in rules.side_bets and pairs_read(rules, bet) > 1 else [bet]
    work += sum(counting_work(rules, game.stakes if x == COMBINED else [x]) for x in counts)
    # The first game of each series is searched for lines that can never be paid.
    search = sum(counting_work(rules, [bet]) for bet in rules.side_bets)
    if games * work + games // points * search > MAX_WORK:
        fitting = (MAX_WORK - search) // (work + search * (games // points - 1) // games)
        advice = f"up to {fitting:,} would fit" if fitting > 0 else "use fewer side bets or lines"
        raise InputError(
            f"comparing {plural(games, 'game')} like {rules.label} would take too long: {advice}."
        )


def _in_words(chosen: _Chosen) -> str:
    """The changes beside the axis. They may make no game without it, so they are not loaded."""
    given = (key for key in ("paytable", *_SETS) if chosen.get(key) is not None)
    others = {key: listed(map(shown, several(chosen[key]))) for key in given}
    return in_words(others | chosen["settings"])


def _find(game: Analysis, name: str) -> tuple[str, Figure] | None:
    with suppress(InputError):
        return find_figure(game.rules, name, game.find_bet)
    return None


def _definition(games: list[Analysis], name: str) -> tuple[str, Figure]:
    """The bet and figure of that name in the first game that has it. Some game must."""
    found = filter(None, (_find(game, name) for game in games))
    return next(found, None) or find_figure(games[0].rules, name, games[0].find_bet)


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
