"""`warodds verify`: what is wrong, what is open, and then every verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from warodds.engine.game import Analysis
from warodds.engine.limits import FLOOR
from warodds.errors import listed, plural
from warodds.output.cells import Cell, TerminalText
from warodds.output.document import Block, Bullets, Document, Heading, LazyRows, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import game_data, game_in_words
from warodds.verify.items import Unread
from warodds.verify.judge.verdicts import NO_BASE, Verdict
from warodds.verify.review import Decision
from warodds.verify.verification import INCOMPLETE, Verification

_GAMES_NAMED = 3
_LONGEST_QUOTE = 150
_OPEN_ITEMS_SHOWN, _VERDICTS_SHOWN = 100, 500  # in a terminal
_VERDICTS_LISTED = 60  # with more, a terminal has one line for a table that holds


def view(result: Verification, numbers: Numbers) -> Document:
    """Every verdict, with the game that it was judged under."""
    games = dict.fromkeys(verdict.game for verdict in result.verdicts)
    headers = ["where", "rules", "shoe", "strategy", "bet", "figure", "claimed", "correct"]
    rows = LazyRows(_every_row(result, games))
    return Document(
        summary(result),
        [*verdict_blocks(result, numbers), *open_blocks(result)],
        verification_data(result),
        list(dict.fromkeys(warning for game in games for warning in game.warnings)),
        grid=Table([*headers, "verdict", "remarks"], rows, "l" * 10, name="verdicts"),
        sources=result.sources,
    )


def _every_row(result: Verification, games: Iterable[Analysis]) -> Iterator[list[str]]:
    """The whole result as one table."""
    names = {game: (game.rules.label, str(game.shoe), game.play) for game in games}
    for v in result.verdicts:
        claim = v.place, *names[v.game], v.bet, v.figure, v.claimed
        yield [*claim, _correct(v), v.status, _remarks(v)]
    for rules, bet in result.unclaimed:
        yield ["", rules, "", "", bet, "", "", "", "no claim", ""]
    for item in result.unread:
        yield [item.place, *[""] * 5, item.text, "", "not read", item.problem]
    for x in result.decisions:
        yield [x.place, *[""] * 5, x.text, "", x.decision or "explained", x.means or x.note]
    if result.decisions:
        yield [*[""] * 8, "reviewer", result.reviewer]
    for remark in (*result.faults, *result.notes):
        yield [*[""] * 8, "not checked", remark]


def summary(result: Verification) -> str:
    """The overall verdict, with a count of all that was not checked by the program."""
    parts = []
    if result.unread and not result.allow_unread:
        parts.append(f"{plural(len(result.unread), 'item')} to review")
    if result.faults:
        parts.append(f"{plural(len(result.faults), 'fault')} in the input")
    if result.claims or not result.limits:
        parts.append(_tally(result.claims, "claim"))
        if result.claims and result.status == INCOMPLETE:
            parts[-1] = f"so far {parts[-1]}"
    if result.limits:
        parts.append(_tally(result.limits, "RTP limit check") + _shoes_limited(result))
    if result.decisions:
        parts.append(f"reviewed by {result.reviewer} ({decisions_in_words(result)})")
    parts += _let_through(result)
    if result.unclaimed and (result.claims or result.strict):
        rule = ", which --strict does not allow" if result.strict else ""
        parts.append(f"{plural(len(result.unclaimed), 'wager')} with no claim{rule}")
    return f"{result.status}: {'; '.join(parts)}.{_other_games(result)}"


def decisions_in_words(result: Verification) -> str:
    """The reviewer's decisions, counted: "30 agrees, 4 irrelevant"."""
    return ", ".join(f"{count:,} {name}" for name, count in sorted(result.decision_counts.items()))


def _let_through(result: Verification) -> Iterator[str]:
    waiting = sum(each.values for each in result.unread) if result.allow_unread else 0
    if result.unread and result.allow_unread:
        yield f"{plural(len(result.unread), 'item')} not read, as allowed"
    if result.explained:
        yield f"{plural(result.explained, 'text')} read with the help of --read"
    if result.ignored:
        yield f"{plural(result.ignored, 'text')} ignored"
    if result.dropped or waiting:
        yield f"{plural(result.dropped + waiting, 'value')} not checked"


def _other_games(result: Verification) -> str:
    def named(games: Iterable[Analysis]) -> list[str]:
        return list(dict.fromkeys(f"{x.rules.label} ({x.shoe})" for x in dict.fromkeys(games)))

    names = named(result.other_games)
    which = "The" if {*names} >= {*named(x.game for x in result.claims)} else "Some"
    if names[_GAMES_NAMED + 1 :]:
        names[_GAMES_NAMED:] = [f"{len(names) - _GAMES_NAMED:,} other games"]
    return f" {which} figures were judged under {listed(names)}." if names else ""


def _shoes_limited(result: Verification) -> str:
    """The shoes that the limits were tested for, if the claims speak of others too."""
    tested = dict.fromkeys(verdict.game.shoe for verdict in result.limits)
    if all(game.shoe in tested for game in result.other_games):
        return ""
    return f", for {listed(map(str, tested))} only"


def _tally(verdicts: Sequence[Verdict], noun: str) -> str:
    if not verdicts:
        return "no claim was judged"
    held = sum(verdict.holds for verdict in verdicts)
    failed, verb = len(verdicts) - held, "holds" if 1 in (held, len(verdicts)) else "hold"
    words = f"{held:,} of {plural(len(verdicts), noun)} {verb}"
    return f"{words}, {failed:,} {'does' if failed == 1 else 'do'} not" if failed else words


def verification_data(result: Verification) -> dict[str, object]:
    """The same, for JSON. Each verdict's `game` is an index into `games`."""
    games = {game: n for n, game in enumerate(dict.fromkeys(v.game for v in result.verdicts))}
    names = {game: str(game_in_words(game)) for game in games}
    return {
        "status": result.status,
        "passed": result.passed,
        "strict": result.strict,
        "games": list(map(game_data, games)),
        "verdicts": [
            {
                "place": v.place,
                "game": games[v.game],
                "bet": v.bet,
                "figure": v.figure,
                "claimed": v.claimed,
                "status": v.status,
                "value": v.value,
                "correct": v.correct,
                "note": v.note,
                "causes": v.causes,
                "judged_under": names[v.game],
                "holds": v.holds,
                "is_limit": n >= len(result.claims),
            }
            for n, v in enumerate(result.verdicts)
        ],
        "unclaimed": [{"rules": rules, "bet": bet} for rules, bet in result.unclaimed],
        "notes": result.notes,
        "unread": [each._asdict() for each in result.unread],
        "prose": result.prose,
        "problems": result.problems,
        "allow_unread": result.allow_unread,
        "meanings": dict(result.meanings),
        "let_through": {x: getattr(result, x) for x in ("explained", "ignored", "dropped")},
        "review": {
            "reviewer": result.reviewer or None,
            "counts": result.decision_counts,
            "decisions": [each.model_dump() for each in result.decisions],
        },
        "reading": None if result.reading is None else [each._asdict() for each in result.reading],
        "inputs": [{"file": s.path.name, "sha256": s.sha256} for s in result.sources],
    }


def verdict_blocks(result: Verification, numbers: Numbers, level: int = 1) -> Iterator[Block]:
    """What is wrong and why, then a table for each game, then what was not checked."""
    name_of = cache(game_in_words)
    wrong = [failure_in_words(v, name_of(v.game), numbers) for v in result.claims if not v.holds]
    wrong += (
        f"The {v.bet} bet's RTP {v.per} is {v.correct} under {name_of(v.game)}. "
        f"It must be at {'least' if check.sign == FLOOR else 'most'} {v.claimed[2:]}."
        for v, check in zip(result.limits, result.limit_checks, strict=True)
        if not v.holds
    )
    if wrong := [*wrong, *map(difference_in_words, result.differences)]:
        is_final = result.status != INCOMPLETE
        yield Heading("What does not hold" if is_final else "What does not hold so far", level)
        yield Bullets(wrong)
    if result.verdicts:
        yield Heading("Verdicts", level)
    groups: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
    for verdict in result.verdicts:
        groups[name_of(verdict.game), verdict.table].append(verdict)
    is_long = len(result.verdicts) > _VERDICTS_SHOWN
    shown = max(_VERDICTS_SHOWN // len(groups), 3) if is_long else None
    limit_tables = {verdict.table for verdict in result.limits}
    for (game, table), verdicts in groups.items():
        title = f"{table}, judged under {game}:"
        is_brief = len(result.claims) > _VERDICTS_LISTED and table not in limit_tables
        if is_brief and all(verdict.holds for verdict in verdicts):
            yield Paragraph(TerminalText(f"{title} {_tally(verdicts, 'figure')}.", title))
            yield from _verdict_table(verdicts, shown=0)
        else:
            yield Paragraph(title)
            yield from _verdict_table(verdicts, shown)
    yield from _bases(result.verdicts)
    yield from _not_checked(result, level)


def _verdict_table(verdicts: Sequence[Verdict], shown: int | None) -> Iterator[Block]:
    rows = LazyRows(
        [v.spot, v.figure, v.claimed, _correct(v), v.status if v.holds else v.status.upper()]
        for v in verdicts
    )
    headers = ["where", "figure", "claimed", "correct", "verdict"]
    yield Table(headers, rows, "llrrl", name="claims", shown=shown)
    notes = defaultdict(list)
    for verdict in verdicts:
        if verdict.holds and verdict.note:
            notes[verdict.note].append(verdict.spot or verdict.figure)
    if notes:
        yield Bullets(
            [f"{', '.join(dict.fromkeys(spots))}: {note}" for note, spots in notes.items()]
        )


def _correct(verdict: Verdict) -> Cell:
    return Cell(verdict.correct, verdict.value)


def _bases(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    """What each figure that was judged is per."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for v in (v for v in verdicts if v.per):
        name = f"the {v.bet} bet's pays and returns" if v.is_of_outcome else v.figure
        is_grouped = len(verdicts) > _VERDICTS_LISTED and v.per == "per unit staked"
        names[v.per]["the side bets' figures" if is_grouped else name] = None
    if names:
        yield Paragraph(f"Bases: {'; '.join(f'{listed(x)} {per}' for per, x in names.items())}.")


def _not_checked(result: Verification, level: int) -> Iterator[Block]:
    if result.meanings:
        yield Heading("Meanings given with --read", level)
        yield Table(["text", "was read as"], result.meanings, "ll", name="meanings")
    unclaimed = defaultdict(list)
    for rules, bet in result.unclaimed if result.claims or result.strict else ():
        unclaimed[rules].append(bet)
    wagers = [
        f"{x}: no claim was made for the {listed(y, 'or')} bet." for x, y in unclaimed.items()
    ]
    if wagers or result.notes:
        yield Heading("Not checked", level)
        yield Bullets([*wagers, *result.notes])
    if result.reading is not None:
        yield Heading("How each text was taken", level)
        yield Table(
            ["where", "text", "taken as", "meaning"], result.reading, "llll", name="reading"
        )


def open_blocks(result: Verification, level: int = 1) -> Iterator[Block]:
    """The open items. They come last, so that a terminal ends with what to do next."""
    if result.unread:
        yield Heading("Not read, as allowed" if result.allow_unread else "To review", level)
        items = list(map(_open_item, result.unread[:_OPEN_ITEMS_SHOWN]))
        if more := len(result.unread) - len(items):
            items.append(f"There are {more:,} more.")
        yield Bullets(items)


def _open_item(item: Unread) -> str:
    is_long = len(item.text) > _LONGEST_QUOTE
    return item._replace(text=f"{item.text[:_LONGEST_QUOTE]}..." if is_long else item.text).sentence


def difference_in_words(decision: Decision) -> str:
    """A text that the reviewer found to differ from the rules, quoted whole."""
    note = f" The reviewer notes: {decision.note}" if decision.note else ""
    return f'{decision.place}: "{decision.text}" differs from the rules.{note}'


def failure_in_words(verdict: Verdict, game: str, numbers: Numbers) -> str:
    """A claim that does not hold, with its right value and any possible cause."""
    words, value = (
        f"{verdict.place}: {verdict.figure} is claimed as {verdict.claimed}",
        verdict.value,
    )
    if verdict.status != NO_BASE and verdict.correct not in ("", "undefined"):
        words += f" and is {verdict.correct}"
        if value is not None and not value.is_Integer:
            exact = exact_cell(value) if value.is_Rational else numbers.decimal(value)
            words += "" if exact == verdict.correct else f" ({exact})"
    return f"{words} under {game}. {_remarks(verdict)}".strip()


def _remarks(verdict: Verdict) -> str:
    causes = f"Possibly {'; or '.join(verdict.causes)}." if verdict.causes else ""
    return f"{verdict.note} {causes}".strip()
