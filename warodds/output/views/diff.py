"""`warodds diff`: what now favours the player or breaks a limit, and then all that changed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from warodds.analysis.diff import Diff, Favoured, FigureChange
from warodds.engine.figures import MAIN_FIGURES, Kind
from warodds.engine.game import Analysis
from warodds.engine.limits import FLOOR, LimitCheck
from warodds.errors import listed, plural
from warodds.game.rules import COMBINED, DEALER
from warodds.game.shoe import write_decks
from warodds.output.cells import Cell, joined, with_advice
from warodds.output.document import Block, Bullets, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.compare import rules_name
from warodds.output.views.game import bet_title, favour_notices, game_data, stakes_in_words

_BASES = (
    "Figures are per initial bet, or per unit staked on a side bet. Variances are in the square "
    'of that unit. "RTP (wagered)" is per amount wagered. A hit frequency is per bet placed. '
    "A minimum or maximum RTP is under the play that is worst or best for that bet. "
    'A difference is the new figure minus the old one, and "pp" means percentage points. '
    "Decimals are rounded."
)
_SOME_REPEATED = ". What is the same as for the base rules is not repeated."
_ALL_REPEATED = ". The changes and the figures are those of the base rules."
_DEALER_BASE = " A player-dealer's edge is after commission and fees, and without side bets."


def view(result: Diff, numbers: Numbers) -> Document:
    """The answer, the warnings for a regulator, the tables, and each paytable that differs."""
    old, new = result.old, result.new
    base, spare = list(_tables(result, numbers)), []
    blocks = [*_favoured(result, numbers), *_limits(result, numbers), *base]
    for name, each in result.paytables.items():
        if not each.is_same_game:
            own = [(_named(x, name), x in base) for x in _tables(each, numbers)]
            spare += [x for x, is_repeat in own if is_repeat and isinstance(x, Table)]
            fresh = [x for x, is_repeat in own if not is_repeat]
            ending = "." if len(fresh) == len(own) else _SOME_REPEATED if fresh else _ALL_REPEATED
            blocks += [Heading(f"Paytable {name}"), Paragraph(joined(_from_to(each), ending))]
            blocks += fresh
    if not result.is_same_game:
        has_dealer = any(
            x.bet == DEALER for y in (result, *result.paytables.values()) for x in y.figures
        )
        blocks.append(Paragraph(_BASES + (_DEALER_BASE if has_dealer else "")))
    checks = [_check_data(check) for check in result.checks]
    favoured = [_favoured_data(each) for each in result.favoured]
    return Document(
        _from_to(result),
        blocks,
        {**_data(result), "favours_player": favoured, "limits": checks, "passed": result.passed},
        list(dict.fromkeys((*old.warnings, *new.warnings))),
        sources=[old.rules.source, new.rules.source],
        spare=spare,
        answer=" ".join(_answer(result)),
    )


def _named(block: Block, paytable: str) -> Block:
    return replace(block, name=f"{paytable}-{block.name}") if isinstance(block, Table) else block


def _from_to(result: Diff) -> str:
    def words(game: Analysis) -> str:
        return joined(rules_name(game.rules), f" ({game.shoe}, {game.play}{stakes_in_words(game)})")

    return joined("From ", words(result.old), " to ", words(result.new))


def _answer(result: Diff) -> Iterator[str]:
    new = [each for each in result.favoured if each.is_new]
    for bet in dict.fromkeys(each.bet for each in new):
        names = dict.fromkeys(each.paytable for each in new if each.bet == bet)
        where = "" if "" in names else f" with paytable {listed(names, 'or')}"
        yield f"The {bet_title(bet)} now favours the player{where}."
    if broken := list(dict.fromkeys(check.bet for check in result.checks if not check.holds)):
        yield f"FAIL: the new rules break an RTP limit on the {listed(map(bet_title, broken))}."
    elif result.checks:
        yield "PASS: the new rules keep to every RTP limit."
    if result.is_same_game:
        reworded = result.changes or any(each.changes for each in result.paytables.values())
        how = "only names or wording differ" if reworded else "no rule differs"
        yield f"These are the same game: {how}, and so no figure does."
        return
    counts = {
        "rule": sum(not change.is_rewording for change in result.changes),
        "paytable": sum(not each.is_same_game for each in result.paytables.values()),
    }
    yield f"These games differ in {listed(plural(n, noun) for noun, n in counts.items() if n)}."


def _favoured(result: Diff, numbers: Numbers) -> Iterator[Block]:
    def notice(each: Favoured) -> str:
        start = f"Under the new rules, with {_setting(each.game)}, the"
        notices = zip(each.game.beatable, favour_notices(each.game, numbers, start), strict=True)
        text = dict(notices)[each.bet].text
        return text if each.is_new else f"{text} It did so under the old rules too."

    if result.favoured:
        yield Bullets([notice(each) for each in result.favoured])


def _setting(game: Analysis) -> str:
    """A game's paytable and shoe: "paytable B and 8 decks"."""
    return listed([*(f"paytable {name}" for name in game.rules.chosen_paytables), str(game.shoe)])


def _limits(result: Diff, numbers: Numbers) -> Iterator[Block]:
    """The broken limits. Where both bases give one RTP, the first stands for both."""
    rows: dict[object, list[str]] = {}
    for check in (each for each in result.checks if not each.holds):
        game, bet = check.game, check.bet
        setting = f"{_setting(game)}, {game.play}{stakes_in_words(game, [bet])}"
        limit = numbers.percent(check.limit, 2)
        row = [bet, setting, MAIN_FIGURES[check.base].per_for(bet), numbers.percent(check.rtp)]
        row.append(limit.worded("at least {}" if check.sign == FLOOR else "at most {}"))
        rows.setdefault((bet, setting, check.sign, check.rtp), row)
    if rows:
        headers = ["bet", "game", "base", "RTP", "limit"]
        yield Table(headers, list(rows.values()), "lllrr", keys=2, name="limits")


def _tables(result: Diff, numbers: Numbers) -> Iterator[Block]:
    if changes := sorted(result.changes, key=lambda change: change.is_rewording):
        rows = [
            [f"{rule} (wording only)" if is_rewording else rule, old, new]
            for rule, old, new, is_rewording in changes
        ]
        yield Table(["rule", "old", "new"], rows, "lll", name="rules")
    if all(change.is_rewording for change in changes):
        return
    yield from favour_notices(result.old, numbers, "Under the old rules the")
    for bet, group in groupby(result.figures, key=lambda change: change.bet):
        yield _bet_block(result, bet, list(group), numbers)
        yield from _stake_notes(result, bet)


def _bet_block(result: Diff, bet: str, figures: list[FigureChange], numbers: Numbers) -> Block:
    title = bet_title(bet)
    was, now = (bet == COMBINED or bet in game.rules.bets for game in (result.old, result.new))
    if was and now and any(each.old != each.new for each in figures):
        rows = [_row(each, numbers) for each in figures]
        headers = [title, "old", "new", "difference", "exact difference"]
        return Table(headers, rows, "lrrrl", name=bet)
    words = f"Only the {'new' if now else 'old'} rules have the {title}"
    words = f"The {title} keeps its figures" if was and now else words
    values = (
        f"{_label(each)} {numbers.figure(each.figure.kind, each.new if now else each.old)}"
        for each in figures
    )
    return Paragraph(f"{words}: {listed(values)}.")


def _stake_notes(result: Diff, bet: str) -> Iterator[Block]:
    if result.new.stake:
        return
    games = [game for game in (result.old, result.new) if bet in game.rules.side_bets]
    whose = f"The {bet_title(bet)}'s figures are"
    if any(game.rules.side_bets[bet].has_prize for game in games):
        yield Paragraph(f"{whose} for its least stake, because a prize is a fixed sum.")
    if any(game.rules.side_bets[bet].max_win and not game.stake_on(bet) for game in games):
        yield Paragraph(with_advice(f"{whose} before its cap.", "Give --stake to apply it."))


def _label(change: FigureChange) -> str:
    return f"{change.figure.label} (wagered)" if change.figure.repeats else change.figure.label


def _row(change: FigureChange, numbers: Numbers) -> list[str]:
    kind, gap = change.figure.kind, change.difference
    cells = [_label(change), numbers.figure(kind, change.old), numbers.figure(kind, change.new)]
    if gap is None:
        return [*cells, "", ""]
    if kind is Kind.RATE or (kind is Kind.PROBABILITY and numbers.chances_in_percent):
        points = numbers.decimal(100 * gap, 4, sign=True)
        size = Cell(f"{points} pp", gap, Kind.RATE, f"{points.plain}%")
    else:
        size = numbers.decimal(gap, 6 if kind is Kind.PROBABILITY else 4, sign=True)
    return [*cells, size if gap else size.worded("none"), exact_cell(gap)]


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


def _favoured_data(each: Favoured) -> dict[str, object]:
    best = each.game.beatable[each.bet]
    return {**_where(best, each.bet), "rtp": best.figure(f"{each.bet}.rtp"), "is_new": each.is_new}


def _check_data(check: LimitCheck) -> dict[str, object]:
    found = {key: getattr(check, key) for key in ("base", "sign", "limit", "rtp", "holds")}
    return _where(check.game, check.bet) | found


def _where(game: Analysis, bet: str) -> dict[str, object]:
    return {
        "bet": bet,
        "paytables": game.rules.chosen_paytables,
        "decks": write_decks(game.shoe.decks),
        "play": game.play,
        "stake": game.stake_on(bet),
    }
