"""`warodds compare`: a figure in each column, a deck count in each row."""

from sympy import Expr

from warodds.analysis.compare import Comparison, Series
from warodds.analysis.figures import Kind
from warodds.errors import listed
from warodds.game.shoe import write_decks
from warodds.output.document import Block, Chart, Document, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import game_data


def compare_view(result: Comparison, numbers: Numbers) -> Document:
    """The table, with what its columns share said once above it."""
    series = _distinct(result)
    rules = list(dict.fromkeys(each.games[0].rules.label for each in series))
    plays = {id(each): _play(result, each) for each in series}
    shared_play = {play for play in plays.values() if play}

    def label(each: Series) -> str:
        parts = [each.games[0].rules.label] * (len(rules) > 1)
        parts += [plays[id(each)]] * (len(shared_play) > 1 and bool(plays[id(each)]))
        return f"{', '.join(parts)}: {each.figure}" if parts else each.figure

    def cell(each: Series, row: int) -> str:
        kind = result.definitions[each.figure][1].kind
        return numbers.figure(kind, each.values[row]) if each.values else "n/a"

    shoes = {tuple(game.shoe for game in each.games) for each in series}
    decks = [write_decks(game.shoe.decks) for game in series[0].games]
    if len(decks) == 1:
        rows = [
            [
                label(s),
                str(s.games[0].shoe),
                cell(s, 0),
                exact_cell(s.values[0]) if s.values else "",
            ]
            for s in series
        ]
        table = Table(["figure", "shoe", "value", "exact"], rows, "llrl")
    else:
        rows = [[count, *(cell(each, row) for each in series)] for row, count in enumerate(decks)]
        table = Table(["decks", *map(label, series)], rows, "r" * (1 + len(series)))
    title = listed(rules) + (f"; {next(iter(shared_play))}" if len(shared_play) == 1 else "")
    if stake := series[0].games[0].stake:
        title += f", stake {numbers.money(stake)}"
    notes = [f"{name} is {f.per_for(bet)}" for name, (bet, f) in result.definitions.items()]
    changed = {shoe[0].changes for shoe in shoes} - {""}
    notes += [f"the shoes are {words}" for words in sorted(changed) if len(decks) > 1]
    blocks: list[Block] = [table, Paragraph(f"Here {listed(notes)}. Decimals are rounded.")]
    blocks += [Paragraph(_changes_of_play(each)) for each in series if plays[id(each)] == "best"]
    charts = [
        _chart(kind, decks, {label(each): each.values for each in alike})
        for kind in Kind
        if (
            alike := [
                s for s in series if s.values and result.definitions[s.figure][1].kind is kind
            ]
        )
    ]
    warnings = list(dict.fromkeys(w for each in series for w in each.games[0].warnings))
    return Document(f"Comparison: {title}", blocks, _data(result), warnings, charts, table)


def _play(result: Comparison, series: Series) -> str:
    """The strategy, where the figure depends on it."""
    bet, games = result.definitions[series.figure][0], series.games
    if not series.values or not any(
        game.depends_on_strategy(bet) for game in (games[0], games[-1])
    ):
        return ""
    plays = {game.play for game in games}
    return plays.pop() if len(plays) == 1 else "best"


def _distinct(result: Comparison) -> list[Series]:
    """The series, less those that only repeat another under a strategy that changes nothing."""
    kept: dict[object, Series] = {}
    for each in result.series:
        rules = each.games[0].rules
        kept.setdefault(
            (each.figure, rules.label, rules.source, _play(result, each), each.values), each
        )
    return list(kept.values())


def _changes_of_play(series: Series) -> str:
    decks: dict[str, list[str]] = {}
    for game in series.games:
        decks.setdefault(game.play, []).append(write_decks(game.shoe.decks))
    plays = "; ".join(f"{play} with decks {listed(counts)}" for play, counts in decks.items())
    return f"The best play in {series.games[0].rules.label}, for {series.figure}: {plays}."


def _chart(kind: Kind, decks: list[str], lines: dict[str, tuple[Expr | None, ...]]) -> Chart:
    units = {Kind.RATE: "percent", Kind.ODDS: "odds, to 1", Kind.MONEY: "dollars"}
    unit, percent = units.get(kind, kind.value), kind is Kind.RATE
    if len(decks) > 1:
        return Chart("", "decks", unit, decks, lines, percent=percent)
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
