"""`warodds compare`: a figure in each column, a deck count in each row."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.compare import Comparison, Series
from warodds.engine.figures import Figure, Kind
from warodds.engine.strategy import BEST
from warodds.errors import listed
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import write_decks
from warodds.output.document import Block, Chart, Document, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import bet_title, game_data, stakes_in_words

_PLAY = 2
_WITHIN_LIMITS = (
    "Where a stake is outside a side bet's limits, its figure is for the nearest limit."
)


class _Column(NamedTuple):
    series: Series
    kind: Kind
    game: tuple[str, ...]  # its rules, changes to its shoe, play and stake; "" where there is none
    words: str  # the figure's

    def label(self, said: Container[str]) -> str:
        """The figure in words, with whatever has not been said of its game."""
        game = self.unsaid(said)
        return f"{self.words} ({game})" if game else self.words

    def key(self) -> str:
        """The whole game and the figure's name, for a program."""
        return ": ".join(filter(None, (self.unsaid(()), self.series.figure)))

    def unsaid(self, said: Container[str]) -> str:
        """What has not been said of its game."""
        return ", ".join(part for part in self.game if part and part not in said)


def view(result: Comparison, numbers: Numbers) -> Document:
    """The table, with what its columns share said once above it. CSV has no room for that."""
    columns = _columns(result)
    parts = [
        list(dict.fromkeys(filter(None, part)))
        for part in zip(*(c.game for c in columns), strict=True)
    ]
    # A figure that no play changes has none, so one play among the rest can be said for all.
    shared = [
        part[0]
        for index, part in enumerate(parts)
        if len(part) == 1 and (index == _PLAY or all(column.game[index] for column in columns))
    ]
    words = {name: _in_words(bet, figure) for name, (bet, figure) in result.definitions.items()}
    has_fee = any(g.rules.dealer and g.rules.dealer.fee for x in result.series for g in x.games)
    notes = [
        f"the {words[name]} is {figure.per_for(bet)}"
        + " and the fee" * (has_fee and figure.per.endswith("commission"))
        for name, (bet, figure) in result.definitions.items()
        if not words[name].endswith(figure.per)
    ]
    blocks: list[Block] = [
        replace(_table(result, columns, lambda c: c.label(shared), numbers), name="comparison"),
        Paragraph(f"Here {listed(notes)}. " * bool(notes) + "Decimals are rounded."),
        *[Paragraph(_WITHIN_LIMITS)] * _leaves_limits(result),
        *(Paragraph(_changes_of_play(result, c)) for c in columns if c.game[_PLAY] == BEST),
    ]
    charts = [
        _chart(result, alike, shared)
        for kind in Kind
        if (alike := [column for column in columns if column.series.values and column.kind is kind])
    ]
    title = f"Comparison of {listed(words.values())}" + f": {'; '.join(shared)}" * bool(shared)
    warnings = list(dict.fromkeys(w for c in columns for w in c.series.games[0].warnings))
    sources = [series.games[0].rules.source for series in result.series]
    grid = _table(result, columns, _Column.key, numbers)
    return Document(title, blocks, _data(result), warnings, charts, grid, sources)


def _leaves_limits(result: Comparison) -> bool:
    return any(
        game.stake_on(bet) != game.stake
        for series in result.series
        for game in series.games
        if (bet := result.definitions[series.figure][0]) in game.rules.side_bets
    )


def _in_words(bet: str, figure: Figure) -> str:
    """A figure as "tie bet's house edge". One that shares its label with another has its base."""
    words = figure.label if bet == MAIN else f"{bet_title(bet)}'s {figure.label}"
    return f"{words} {figure.per}" if figure.name.endswith("_wagered") else words


def _table(
    result: Comparison, columns: list[_Column], label: Callable[[_Column], str], numbers: Numbers
) -> Table:
    def cell(column: _Column, row: int) -> str:
        values = column.series.values
        own = replace(numbers, currency=column.series.games[row].rules.currency)
        return own.figure(column.kind, values[row]) if values else "n/a"

    if len(result.points) > 1 or result.axis != "decks":
        rows = [
            [count, *(cell(c, row) for c in columns)] for row, count in enumerate(result.points)
        ]
        return Table([result.axis, *map(label, columns)], rows, "r" * (1 + len(columns)))
    rows = [
        [
            label(column),
            write_decks(column.series.games[0].shoe.decks),
            cell(column, 0),
            "".join(map(exact_cell, column.series.values)),
        ]
        for column in columns
    ]
    return Table(["figure", "decks", "value", "exact"], rows, "lrrl")


def _columns(result: Comparison) -> list[_Column]:
    """The series, less those that only repeat another under a strategy that changes nothing."""
    kept: dict[object, _Column] = {}
    for series in result.series:
        bet, figure = result.definitions[series.figure]
        first = series.games[0]
        plays = {game.play for game in series.games}
        matters = series.values and (
            bet in (MAIN, DEALER) or any(game.depends_on_strategy(bet) for game in series.games)
        )
        play = "" if not matters else BEST if len(plays) > 1 else first.play
        shoe = f"shoe {first.shoe.changes}" if first.shoe.changes else ""
        if result.axis != "decks":
            shoe = _throughout(str(game.shoe) for game in series.games)
        stake = _throughout(stakes_in_words(game).lstrip(", ") for game in series.games)
        game = (series.label, shoe, play, stake)
        key = (series.figure, first.rules.source, game, series.values)
        kept.setdefault(key, _Column(series, figure.kind, game, _in_words(bet, figure)))
    return list(kept.values())


def _throughout(words: Iterable[str]) -> str:
    """What is so at every point of the axis; the rest, each row's own point decides."""
    first, *others = set(words)
    return "" if others else first


def _changes_of_play(result: Comparison, column: _Column) -> str:
    series = column.series
    points: dict[str, list[str]] = {}
    for game, point in zip(series.games, result.points, strict=True):
        points.setdefault(game.play, []).append(point)
    plays = "; ".join(f"{play} with {result.axis} {listed(at)}" for play, at in points.items())
    return f"The best play in {series.label}, for the {column.words}: {plays}."


def _chart(result: Comparison, columns: list[_Column], said: Container[str]) -> Chart:
    """Figures of one kind: lines along the axis, or bars if it has one point."""
    kind, figures = columns[0].kind, list(dict.fromkeys(column.words for column in columns))
    currencies = {game.rules.currency for column in columns for game in column.series.games}
    units = {
        Kind.RATE: "percent",
        Kind.ODDS: "to 1",
        Kind.MONEY: f"in {listed(sorted(currencies), 'or')}",
    }
    if figures[1:]:
        unit = "odds, to 1" if kind is Kind.ODDS else units.get(kind, kind.value)
        labels = [column.label(said) for column in columns]
    else:
        unit = ", ".join(filter(None, (figures[0], units.get(kind))))
        labels = [column.unsaid(said) or column.words for column in columns]
    percent = kind is Kind.RATE
    if len(result.points) == 1:
        shoes = [str(column.series.games[0].shoe) for column in columns]
        point = (
            _throughout(shoes) if result.axis == "decks" else f"{result.axis} {result.points[0]}"
        )
        names = [x if point else f"{x}; {shoe}" for x, shoe in zip(labels, shoes, strict=True)]
        heights = {unit: [column.series.values[0] for column in columns]}
        return Chart(point, "", unit, names, heights, bars=True, percent=percent)
    lines = {label: column.series.values for label, column in zip(labels, columns, strict=True)}
    is_numeric = all(re.fullmatch(r"-?\d{1,15}(\.\d{1,15})?", x) for x in result.points)
    xs = list(map(Rational, result.points)) if is_numeric else result.points
    return Chart("", result.axis, unit, xs, lines, percent=percent)


def _data(result: Comparison) -> dict[str, object]:
    games: dict[object, dict[str, object]] = {}
    figures: dict[object, dict[str, object]] = {}
    for each in result.series:
        for game, value in zip(each.games, each.values, strict=False):
            figures.setdefault(game, {})[each.figure] = value
            games.setdefault(game, {**game_data(game), "figures": figures[game]})
    return {"games": list(games.values())}
