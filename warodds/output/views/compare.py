"""`warodds compare`: a figure in each column, a deck count in each row."""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import NamedTuple

from sympy import Expr

from warodds.analysis.compare import Comparison, Series
from warodds.engine.figures import Kind
from warodds.engine.strategy import BEST
from warodds.errors import listed
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import write_decks
from warodds.output.document import Block, Chart, Document, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import game_data, stakes_in_words

_PLAY = 2


class _Column(NamedTuple):
    series: Series
    kind: Kind
    game: tuple[str, ...]  # its rules, changes to its shoe, play and stake; "" where there is none

    def label(self, said: Container[str] = ()) -> str:
        """The figure, after whatever has not been said of its game."""
        game = ", ".join(part for part in self.game if part and part not in said)
        return f"{game}: {self.series.figure}" if game else self.series.figure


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
    notes = [f"{name} is {f.per_for(bet)}" for name, (bet, f) in result.definitions.items()]
    blocks: list[Block] = [
        _table(result, columns, shared, numbers),
        Paragraph(f"Here {listed(notes)}. Decimals are rounded."),
        *(Paragraph(_changes_of_play(result, c.series)) for c in columns if c.game[_PLAY] == BEST),
    ]
    charts = [
        _chart(result, kind, {column.label(shared): column.series.values for column in alike})
        for kind in Kind
        if (alike := [column for column in columns if column.series.values and column.kind is kind])
    ]
    title = f"Comparison of {listed(result.definitions)}" + f": {'; '.join(shared)}" * bool(shared)
    warnings = list(dict.fromkeys(w for c in columns for w in c.series.games[0].warnings))
    grid, sources = (
        _table(result, columns, (), numbers),
        [s.games[0].rules.source for s in result.series],
    )
    return Document(title, blocks, _data(result), warnings, charts, grid, sources)


def _table(
    result: Comparison, columns: list[_Column], said: Container[str], numbers: Numbers
) -> Table:
    def cell(column: _Column, row: int) -> str:
        values = column.series.values
        own = replace(numbers, currency=column.series.games[row].rules.currency)
        return own.figure(column.kind, values[row]) if values else "n/a"

    if len(result.points) > 1 or result.axis != "decks":
        rows = [
            [count, *(cell(c, row) for c in columns)] for row, count in enumerate(result.points)
        ]
        return Table(
            [result.axis, *(c.label(said) for c in columns)], rows, "r" * (1 + len(columns))
        )
    rows = [
        [
            column.label(said),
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
        kept.setdefault(key, _Column(series, figure.kind, game))
    return list(kept.values())


def _throughout(words: Iterable[str]) -> str:
    """What is so at every point of the axis; the rest, each row's own point decides."""
    first, *others = set(words)
    return "" if others else first


def _changes_of_play(result: Comparison, series: Series) -> str:
    points: dict[str, list[str]] = {}
    for game, point in zip(series.games, result.points, strict=True):
        points.setdefault(game.play, []).append(point)
    plays = "; ".join(f"{play} with {result.axis} {listed(at)}" for play, at in points.items())
    return f"The best play in {series.label}, for {series.figure}: {plays}."


def _chart(result: Comparison, kind: Kind, lines: dict[str, tuple[Expr | None, ...]]) -> Chart:
    units = {Kind.RATE: "percent", Kind.ODDS: "odds, to 1", Kind.MONEY: "money"}
    unit, percent = units.get(kind, kind.value), kind is Kind.RATE
    if len(result.points) > 1:
        return Chart("", result.axis, unit, result.points, lines, percent=percent)
    heights = {unit: [values[0] for values in lines.values()]}
    return Chart("", "", unit, list(lines), heights, bars=True, percent=percent)


def _data(result: Comparison) -> dict[str, object]:
    games: dict[object, dict[str, object]] = {}
    figures: dict[object, dict[str, object]] = {}
    for each in result.series:
        for game, value in zip(each.games, each.values, strict=False):
            figures.setdefault(game, {})[each.figure] = value
            games.setdefault(game, {**game_data(game), "figures": figures[game]})
    return {"games": list(games.values())}
