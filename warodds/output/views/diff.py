"""`warodds diff`: the rules that changed, then the figures that moved."""

from collections.abc import Iterator
from itertools import groupby

from warodds.analysis.diff import Diff, FigureChange
from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.errors import listed, plural
from warodds.output.document import Block, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import bet_title, favour_notices, game_data, stakes_in_words

_BASES = (
    "Figures are per initial bet, or on a side bet per unit staked, and variances in the square "
    'of that. "RTP (wagered)" is per amount wagered, and a hit frequency is per bet placed. '
    "A minimum or maximum RTP is under the play that is worst or best for that bet. "
    "A player-dealer's edge is after commission and fees. A difference is new less old, and "
    '"pp" is percentage points. Decimals are rounded.'
)


def view(result: Diff, numbers: Numbers) -> Document:
    """The answer in a sentence, then the tables, then each paytable that differs."""
    old, new = result.old, result.new
    blocks: list[Block] = [Paragraph(_answer(result)), *_tables(result, numbers)]
    for name, each in result.paytables.items():
        if not each.is_same_game:
            blocks += [Heading(f"Paytable {name}"), Paragraph(f"{_from_to(each)}.")]
            blocks += _tables(each, numbers, f"{name}-")
    if not result.is_same_game:
        blocks.append(Paragraph(_BASES))
    warnings = list(dict.fromkeys((*old.warnings, *new.warnings)))
    sources = [old.rules.source, new.rules.source]
    return Document(_from_to(result), blocks, _data(result), warnings, sources=sources)


def _from_to(result: Diff) -> str:
    def words(game: Analysis) -> str:
        return f"{game.rules.label} ({game.shoe}, {game.play}{stakes_in_words(game)})"

    return f"From {words(result.old)} to {words(result.new)}"


def _answer(result: Diff) -> str:
    if result.is_same_game:
        reworded = result.changes or any(each.changes for each in result.paytables.values())
        how = "only names or wording differ" if reworded else "no rule differs"
        return f"These are the same game: {how}, and so no figure does."
    counts = {
        "rule": sum(not change.is_rewording for change in result.changes),
        "paytable": sum(not each.is_same_game for each in result.paytables.values()),
    }
    return f"These games differ in {listed(plural(n, noun) for noun, n in counts.items() if n)}."


def _tables(result: Diff, numbers: Numbers, prefix: str = "") -> Iterator[Block]:
    yield from favour_notices(result.old, numbers, "Under the old rules the")
    yield from favour_notices(result.new, numbers, "Under the new rules the")
    if changes := sorted(result.changes, key=lambda change: change.is_rewording):
        rows = [[c.rule + " (wording only)" * c.is_rewording, c.old, c.new] for c in changes]
        yield Table(["rule", "old", "new"], rows, "lll", name=f"{prefix}rules")
    if all(change.is_rewording for change in changes):
        return
    for bet, group in groupby(result.figures, key=lambda change: change.bet):
        yield from _bet_blocks(result, bet, list(group), numbers, prefix)


def _bet_blocks(
    result: Diff, bet: str, figures: list[FigureChange], numbers: Numbers, prefix: str
) -> Iterator[Block]:
    games, title = (result.old, result.new), bet_title(bet)
    was, now = (bet in game.rules.bets for game in games)
    if was and now and any(each.old != each.new for each in figures):
        rows = [_row(each, numbers) for each in figures]
        headers = [title, "old", "new", "difference", "exact difference"]
        yield Table(headers, rows, "lrrrl", name=prefix + bet)
    else:
        words = f"Only the {'new' if now else 'old'} rules have the {title}"
        words = f"The {title} keeps its figures" if was and now else words
        values = (
            f"{_label(each)} {numbers.figure(each.figure.kind, each.new if now else each.old)}"
            for each in figures
        )
        yield Paragraph(f"{words}: {listed(values)}.")
    side_bets = filter(None, (game.rules.side_bets.get(bet) for game in games))
    if result.new.stake is None and any(each.max_win for each in side_bets):
        yield Paragraph(f"The {title}'s figures are before its cap: give --stake to apply it.")


def _label(change: FigureChange) -> str:
    return change.figure.label + " (wagered)" * change.figure.repeats


def _row(change: FigureChange, numbers: Numbers) -> list[str]:
    kind, gap = change.figure.kind, change.difference
    cells = [_label(change), numbers.figure(kind, change.old), numbers.figure(kind, change.new)]
    if gap is None:
        return [*cells, "", ""]
    size = f"{numbers.decimal(100 * gap, 4)} pp" if kind is Kind.RATE else numbers.figure(kind, gap)
    return [*cells, "+" * bool(gap > 0) + size, exact_cell(gap)]


def _data(result: Diff) -> dict[str, object]:
    return {
        "old": game_data(result.old),
        "new": game_data(result.new),
        "is_same_game": result.is_same_game,
        "changes": [change._asdict() for change in result.changes],
        "figures": {
            each.name: {"old": each.old, "new": each.new, "difference": each.difference}
            for each in result.figures
        },
        "paytables": {name: _data(each) for name, each in result.paytables.items()},
    }
