"""`warodds compare`: a figure in each column, a deck count in each row."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from sympy import Rational

from warodds.analysis.compare import Comparison, Series
from warodds.engine.figures import Figure, Kind
from warodds.engine.strategy import BEST
from warodds.errors import listed
from warodds.game.rules import COMBINED, DEALER, MAIN, Rules
from warodds.game.shoe import write_decks
from warodds.output.cells import Cell, TerminalText, joined, published
from warodds.output.document import Block, Chart, Document, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import (
    bet_title,
    game_data,
    per_in_words,
    rules_label,
    stakes_in_words,
)

_PLAY = 2


class _Column(NamedTuple):
    series: Series
    kind: Kind
    game: tuple[str, ...]  # its rules, changes to its shoe, play and stake; "" where there is none
    words: str  # the figure's

    def label(self, said: Container[str]) -> str:
        """The figure in words, with whatever has not been said of its game."""
        game = self.unsaid(said)
        return joined(self.words, " (", game, ")") if game else self.words

    def key(self) -> str:
        """The whole game and the figure's name, for a program."""
        return ": ".join(filter(None, (self.unsaid(()), self.series.figure)))

    def unsaid(self, said: Container[str]) -> str:
        """What has not been said of its game."""
        return joined(*(part for part in self.game if part not in said), separator=", ")


def rules_name(rules: Rules) -> str:
    """Rules that stand beside others. A published page has their name in place of their file's."""
    if not rules.source:
        return rules.label
    name = joined(rules.name, published(rules_label(rules)), separator=", ")
    return TerminalText(rules.label, name)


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
    blocks: list[Block] = [
        replace(_table(result, columns, lambda c: c.label(shared), numbers), name="comparison"),
        Paragraph(" ".join(_notes(result, words))),
        *(Paragraph(_changes_of_play(result, c)) for c in columns if c.game[_PLAY] == BEST),
    ]
    charts = [
        _chart(result, alike, shared, numbers)
        for kind in Kind
        if (alike := [column for column in columns if column.series.values and column.kind is kind])
    ]
    title = joined(
        f"Comparison of {listed(words.values())}", joined(*shared, separator="; "), separator=": "
    )
    warnings = list(dict.fromkeys(w for c in columns for w in c.series.games[0].warnings))
    sources = [series.games[0].rules.source for series in result.series]
    grid = _table(result, columns, _Column.key, numbers)
    return Document(title, blocks, _data(result), warnings, charts, grid, sources)


def _notes(result: Comparison, words: Mapping[str, str]) -> list[str]:
    """What each figure is per, and which stakes it is for."""
    bases, stakes = [], []
    for name, (bet, figure) in result.definitions.items():
        games = [game for each in result.series if each.figure == name for game in each.games]
        per, its = per_in_words(figure, bet), f"the {words[name]} is"
        has_fee = any(game.rules.dealer and game.rules.dealer.fee for game in games)
        if has_fee and figure.per.endswith("commission"):
            per += " and the fee"
        if not words[name].endswith(figure.per):
            bases.append(f"{its} {per}")
        if bet == DEALER and any(game.side_stakes for game in games):
            stakes.append(f"The {words[name]} is without side bets.")
        unstaked = [g for g in games if bet in g.rules.side_bets and bet not in g.side_stakes]
        if any(game.stake and game.stake_on(bet) != game.stake for game in unstaked):
            stakes.append(
                f"Where a stake is outside the bet's limits, {its} for the nearest limit."
            )
        if any(game.stake_on(bet) and not game.stake for game in unstaked):
            stakes.append(f"Where the bet has a prize, {its} for its least stake.")
    per_what = [f"Here {listed(bases)}."] if bases else []
    return [*per_what, *stakes, "Decimals are rounded."]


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
        return own.figure(column.kind, values[row]) if values else Cell("n/a")

    if len(result.points) > 1 or result.axis != "decks":
        points = enumerate(zip(result.points, result.numbers, strict=True))
        rows = [[_point(*point), *(cell(c, row) for c in columns)] for row, point in points]
        return Table([result.axis, *map(label, columns)], rows, "r" * (1 + len(columns)))
    rows = [
        [
            label(column),
            _point(write_decks(decks := column.series.games[0].shoe.decks), decks),
            cell(column, 0),
            exact_cell(column.series.values[0]) if column.series.values else "",
        ]
        for column in columns
    ]
    return Table(["figure", "decks", "value", "exact"], rows, "lrrl")


def _point(text: str, number: Rational | int | None) -> str:
    return text if number is None else Cell(text, number)


def _columns(result: Comparison) -> list[_Column]:
    """The series, less those that only repeat another under a strategy that changes nothing."""
    kept: dict[object, _Column] = {}
    bets = [bet for bet, _ in result.definitions.values()] + [COMBINED]
    names = {series.rules.label: published(rules_name(series.rules)) for series in result.series}
    are_named_apart = len(set(names.values())) == len(names)
    for series in result.series:
        bet, figure = result.definitions[series.figure]
        first = series.games[0]
        plays = {game.play for game in series.games}
        matters = series.values and (
            bet in (MAIN, DEALER, COMBINED)
            or any(g.depends_on_strategy(bet) for g in series.games if bet in g.wagers)
        )
        play = "" if not matters else BEST if len(plays) > 1 else first.play
        shoe = f"shoe {first.shoe.changes}" if first.shoe.changes else ""
        if result.axis != "decks":
            shoe = _throughout(str(game.shoe) for game in series.games)
        stake = _throughout(stakes_in_words(game, bets).removeprefix(", ") for game in series.games)
        name = rules_name(series.rules) if are_named_apart else series.rules.label
        game = (joined(name, series.changes, separator=", "), shoe, play, stake)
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
    return joined("The best play in ", column.game[0], f", for the {column.words}: {plays}.")


def _chart(
    result: Comparison, columns: list[_Column], said: Container[str], numbers: Numbers
) -> Chart:
    """Figures of one kind: lines along the axis, or bars if it has one point."""
    kind, figures = columns[0].kind, list(dict.fromkeys(column.words for column in columns))
    currencies = {game.rules.currency for column in columns for game in column.series.games}
    percent = kind is Kind.RATE or (kind is Kind.PROBABILITY and numbers.chances_in_percent)
    units = {
        Kind.ODDS: "to 1",
        Kind.MONEY: f"in {listed(sorted(currencies), 'or')}",
    }
    if percent:
        units[kind] = "percent"
    if figures[1:]:
        unit = "odds, to 1" if kind is Kind.ODDS else units.get(kind, kind.value)
        labels = [column.label(said) for column in columns]
    else:
        unit = ", ".join(filter(None, (figures[0], units.get(kind))))
        labels = [column.unsaid(said) or column.words for column in columns]
    if len(result.points) == 1:
        shoes = [str(column.series.games[0].shoe) for column in columns]
        point = (
            _throughout(shoes) if result.axis == "decks" else f"{result.axis} {result.points[0]}"
        )
        names = [x if point else f"{x}; {shoe}" for x, shoe in zip(labels, shoes, strict=True)]
        heights = {unit: [column.series.values[0] for column in columns]}
        return Chart(point, "", unit, names, heights, bars=True, percent=percent)
    lines = {label: column.series.values for label, column in zip(labels, columns, strict=True)}
    xs = result.points if None in result.numbers else result.numbers
    return Chart("", result.axis, unit, xs, lines, percent=percent)


def _data(result: Comparison) -> dict[str, object]:
    games: dict[object, dict[str, object]] = {}
    figures: dict[object, dict[str, object]] = {}
    for each in result.series:
        for game, value in zip(each.games, each.values, strict=False):
            figures.setdefault(game, {})[each.figure] = value
            games.setdefault(game, {**game_data(game), "figures": figures[game]})
    return {"games": list(games.values())}
