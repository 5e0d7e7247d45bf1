"""`warodds verify`: the verdicts, failures first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from warodds.engine.figures import MAIN_FIGURES, catalogue
from warodds.engine.game import Analysis
from warodds.errors import listed, plural
from warodds.output.document import Block, Bullets, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import bet_title, game_data, game_in_words
from warodds.verify.judge.limits import PLACE as LIMIT
from warodds.verify.judge.verdicts import NO_BASE, Verdict
from warodds.verify.reports.checking import FIGURE as REPORTED
from warodds.verify.verification import Verification


def view(result: Verification, numbers: Numbers) -> Document:
    """Every verdict, with the game that it was judged under."""
    games = dict.fromkeys(verdict.game for verdict in result.verdicts)
    names = {game: (game.rules.label, str(game.shoe), game.play) for game in games}
    headers = ["where", "rules", "shoe", "strategy", "bet", "figure", "claimed", "correct"]
    rows = [
        [v.place, *names[v.game], v.bet, v.figure, v.claimed, v.correct, v.status, _remarks(v)]
        for v in result.verdicts
    ]
    rows += [
        ["", rules, "", "", bet, "", "", "", "no claim", ""] for rules, bet in result.unclaimed
    ]
    rows += [[each.place, *[""] * 7, "not read", each.problem] for each in result.unread]
    rows += [
        [*[""] * len(headers), "not checked", note] for note in (*result.faults, *result.notes)
    ]
    return Document(
        summary(result),
        list(verdict_blocks(result, numbers)),
        verification_data(result),
        list(dict.fromkeys(warning for game in games for warning in game.warnings)),
        grid=Table([*headers, "verdict", "remarks"], rows, "l" * 10, name="verdicts"),
        sources=result.sources,
    )


def summary(result: Verification) -> str:
    """The overall verdict, in a line."""
    parts = [_tally(result.claims, "claim")] * bool(result.claims or not result.limits)
    parts += [_tally(result.limits, "RTP limit check")] * bool(result.limits)
    if result.unread:
        parts.append(
            f"{plural(len(result.unread), 'item')} not read" + ", as allowed" * result.allow_unread
        )
    if result.prose:
        parts.append(f"{plural(result.prose, 'paragraph')} of prose not checked")
    if result.faults:
        parts.append(f"{plural(len(result.faults), 'fault')} in the input")
    if (result.unclaimed and result.claims) or (result.strict and result.unclaimed):
        wagers = f"{plural(len(result.unclaimed), 'wager')} with no claim"
        parts.append(wagers + ", which strict checking does not allow" * result.strict)
    return f"{result.status}: {'; '.join(parts)}."


def _game_names(result: Verification) -> dict[Analysis, str]:
    return {game: game_in_words(game) for game in {verdict.game for verdict in result.verdicts}}


def _tally(verdicts: Sequence[Verdict], noun: str) -> str:
    held = sum(verdict.holds for verdict in verdicts)
    failed = len(verdicts) - held
    words = (
        f"{held:,} of {plural(len(verdicts), noun)} "
        f"{'holds' if 1 in (held, len(verdicts)) else 'hold'}"
    )
    return (
        words + f", {failed:,} {'does' if failed == 1 else 'do'} not" * bool(failed)
        if verdicts
        else "no claim was judged"
    )


def verification_data(result: Verification) -> dict[str, object]:
    """The same, for JSON. Each verdict's `game` is an index into `games`."""
    games = {game: n for n, game in enumerate(dict.fromkeys(v.game for v in result.verdicts))}
    names = _game_names(result)
    return {
        "status": result.status,
        "passed": result.passed,
        "strict": result.strict,
        "games": list(map(game_data, games)),
        "verdicts": [
            {
                **vars(v),
                "game": games[v.game],
                "judged_under": names[v.game],
                "holds": v.holds,
                "is_limit": v.place == LIMIT,
            }
            for v in result.verdicts
        ],
        "unclaimed": [{"rules": rules, "bet": bet} for rules, bet in result.unclaimed],
        "notes": result.notes,
        "unread": [{"place": each.place, "problem": each.problem} for each in result.unread],
        "prose": result.prose,
        "problems": result.problems,
        "allow_unread": result.allow_unread,
        "meanings": dict(result.meanings),
        "reading": None if result.reading is None else [each._asdict() for each in result.reading],
        "inputs": [{"file": s.path.name, "sha256": s.sha256} for s in result.sources],
    }


def verdict_blocks(result: Verification, numbers: Numbers, level: int = 1) -> Iterator[Block]:
    """The failures with their causes, then a table for each game, then what was not checked."""
    if failures := [verdict for verdict in result.verdicts if not verdict.holds]:
        yield Heading("What does not hold", level)
        names = _game_names(result)
        yield Bullets([_failure(v, names[v.game], numbers) for v in failures])
    if result.unread or result.faults:
        yield Heading("Not read" + ", and allowed by the verifier" * result.allow_unread, level)
        yield Bullets(
            [*result.faults, *(f"{each.place}: {each.problem}" for each in result.unread)]
        )
    if result.verdicts:
        yield Heading("Verdicts", level)
        yield from _verdict_tables(result)
    if any(verdict.figure != REPORTED for verdict in result.verdicts):  # a report states its bases
        yield Paragraph(_bases(result))
    yield from _reading(result, level)


def _verdict_tables(result: Verification) -> Iterator[Block]:
    groups: dict[object, list[Verdict]] = defaultdict(list)
    names = _game_names(result)
    for verdict in result.verdicts:
        groups[
            names[verdict.game], verdict.game.rules.source, verdict.place.rpartition(", ")[0]
        ].append(verdict)
    for verdicts in groups.values():
        origin = verdicts[0].place.rpartition(", ")[0]
        bets = {v.bet for v in verdicts if ": " in v.figure}
        about = f" ({listed(sorted(bets))} bet)" if bets else ""
        game = names[verdicts[0].game]
        yield Paragraph(
            f"{origin}{about}, judged under {game}:" if origin else f"Judged under {game}:"
        )
        rows = [
            [
                v.place.rpartition(", ")[2],
                v.figure,
                v.claimed,
                v.correct,
                v.status if v.holds else v.status.upper(),
            ]
            for v in verdicts
        ]
        yield Table(
            ["where", "figure", "claimed", "correct", "verdict"], rows, "llrrl", name="claims"
        )
        if notes := [
            f"{v.place.rpartition(', ')[2]}: {v.note}" for v in verdicts if v.holds and v.note
        ]:
            yield Bullets(notes)


def _reading(result: Verification, level: int) -> Iterator[Block]:
    if result.meanings:
        yield Heading("Meanings that the verifier gave", level)
        yield Table(["text", "was read as"], result.meanings, "ll", name="meanings")
    if result.unclaimed or result.notes:
        yield Heading("Not checked, and how the files were read", level)
        unclaimed = defaultdict(list)
        for rules, bet in result.unclaimed:
            unclaimed[rules].append(bet)
        wagers = [
            f"{rules}: no claim was made for the {listed(names, 'or')} bet."
            for rules, names in unclaimed.items()
        ]
        yield Bullets([*wagers, *result.notes])
    if result.reading is not None:
        yield Heading("How each cell was taken", level)
        yield Table(
            ["where", "text", "taken as", "meaning"], result.reading, "llll", name="reading"
        )


def _bases(result: Verification) -> str:
    """What each figure that was judged is per."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for bet, name in dict.fromkeys((v.bet, v.figure) for v in result.verdicts):
        if figure := catalogue(bet).get(name.rpartition(".")[2]):
            names[figure.per_for(bet)][name] = None
        elif ": " in name:  # a cell of an outcome table
            per = MAIN_FIGURES["payout"].per_for(bet)
            names[per][f"the {bet_title(bet)}'s pays and returns"] = None
    bases = "; ".join(f"{listed(each)} {per}" for per, each in names.items())
    return f"Bases: {bases or 'each figure is per initial bet'}."


def _failure(verdict: Verdict, game: str, numbers: Numbers) -> str:
    verb = "must be" if verdict.place == LIMIT else "is claimed as"
    words = f"{verdict.place}: {verdict.figure} {verb} {verdict.claimed}"
    if verdict.value is not None and verdict.status != NO_BASE:
        exact = (
            exact_cell(verdict.value)
            if verdict.value.is_Rational
            else numbers.decimal(verdict.value)
        )
        words += f" and is {verdict.correct}" + f" ({exact})" * (
            not verdict.value.is_Integer and exact != verdict.correct
        )
    elif verdict.status != NO_BASE and verdict.correct not in ("", "undefined"):
        words += f" and is {verdict.correct}"
    return f"{words} under {game}. {_remarks(verdict)}".strip()


def _remarks(verdict: Verdict) -> str:
    causes = f"Possibly {'; or '.join(verdict.causes)}." if verdict.causes else ""
    return f"{verdict.note} {causes}".strip()
