"""`warodds diff`: the rules that changed, then the figures that moved."""

from collections.abc import Iterator

from warodds.analysis.diff import Diff, FigureChange
from warodds.errors import listed, plural
from warodds.output.document import Block, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import bet_title, favour_notices, game_data, game_in_words


def view(result: Diff, numbers: Numbers) -> Document:
    """The answer in a sentence, then the tables, then each paytable that differs."""
    old, new = result.old, result.new
    blocks: list[Block] = [Paragraph(_answer(result)), *_tables(result, numbers, "")]
    for name, each in result.paytables.items():
        if not each.is_same_game:
            blocks += [Heading(f"Paytable {name}"), *_tables(each, numbers, f"{name}-")]
    if not result.is_same_game:
        blocks.append(Paragraph("Each difference is new less old. Decimals are rounded."))
    return Document(
        f"From {game_in_words(old)}, to {game_in_words(new)}",
        blocks,
        _data(result),
        list(dict.fromkeys((*old.warnings, *new.warnings))),
        sources=[old.rules.source, new.rules.source],
    )


def _answer(result: Diff) -> str:
    if result.is_same_game:
        reworded = result.changes or any(each.changes for each in result.paytables.values())
        how = "only names or wording differ" if reworded else "no rule differs"
        return f"These are the same game: {how}, and so no figure does."
    count = sum(not change.is_rewording for change in result.changes)
    parts = [plural(count, "rule")] * bool(count)
    parts += [f"paytable {n}" for n, each in result.paytables.items() if not each.is_same_game]
    return f"These are different games. What changed: {listed(parts)}."


def _tables(result: Diff, numbers: Numbers, prefix: str) -> Iterator[Block]:
    yield from favour_notices(result.new, numbers, "Under the new rules the")
    if result.changes:
        rows = [[c.rule + " (wording only)" * c.is_rewording, c.old, c.new] for c in result.changes]
        yield Table(["rule", "old", "new"], rows, "lll", name=f"{prefix}rules")
    if all(change.is_rewording for change in result.changes):
        return
    moved = {each.bet for each in result.figures if each.old != each.new}
    if rows := [_row(each, numbers) for each in result.figures if each.bet in moved]:
        headers = ["figure", "old", "new", "difference", "exact difference"]
        yield Table(headers, rows, "lrrrl", name=f"{prefix}figures")
        bases: dict[str, list[str]] = {}
        for each in result.figures:
            if each.bet in moved:
                bases.setdefault(each.figure.per_for(each.bet), []).append(each.name)
        yield Paragraph(f"Bases: {'; '.join(f'{listed(x)} {per}' for per, x in bases.items())}.")
    if same := dict.fromkeys(bet_title(x.bet) for x in result.figures if x.bet not in moved):
        yield Paragraph(f"These figures do not change for the {listed(same)}.")


def _row(change: FigureChange, numbers: Numbers) -> list[str]:
    kind, gap = change.figure.kind, change.difference
    old, new = ("n/a" if x is None else numbers.figure(kind, x) for x in (change.old, change.new))
    if gap is None:
        return [change.name, old, new, "", ""]
    return [change.name, old, new, "+" * bool(gap > 0) + numbers.figure(kind, gap), exact_cell(gap)]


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
