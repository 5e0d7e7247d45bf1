"""`warodds shoe`: a shoe dealt to the cut card, and what a counter makes of it."""

from collections.abc import Iterator, Mapping, Sequence

from sympy import Rational

from warodds.analysis.shoe.cut_card import Counting, Cut, DealtShoe, shoe
from warodds.analysis.shoe.depth import Depth
from warodds.engine.game import Analysis
from warodds.errors import InputError, listed, plural
from warodds.game.rules import MAIN
from warodds.output.bounds import rounds_to
from warodds.output.cells import Cell
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell
from warodds.output.views.counting import (
    counter_notes,
    counting_answer,
    gain_cell,
    in_money,
    stake_notes,
)
from warodds.output.views.depth import depth_answer
from warodds.output.views.game import game_document

_REPORT_WORK = 10**10  # a fraction of a second


def view(result: DealtShoe, numbers: Numbers) -> Document:
    """The edges at each cut beside those of a fresh shoe, then the counter's results."""
    game, deepest = result.game, min(result.cuts, key=lambda cut: cut.cut)
    blocks, rows, answer = list(_edges(result, numbers)), [], ""
    if deepest.counting:
        gains = {each.bet: each.gain for each in deepest.counting if not each.close_after}
        where = f"with {plural(deepest.cut, 'card')} cut off"
        answer = counting_answer(game, where, gains, 100 * deepest.edges[MAIN], numbers)
        blocks += [Heading("Counting"), *_whole_shoe(result, numbers)]
    elif game.rules.side_bets:
        rows = result.at_the_cut()
        answer = "Whether counting pays is not worked out for this game's side bets."
        if rows:
            answer = depth_answer(game, rows, deepest.edges[MAIN], numbers)
            if any(row.gain for row in rows):
                answer += " This is at the cut card only, and not over a whole shoe."
        blocks += [Heading("Counting"), *_at_the_cut(game, rows, numbers)]
    if reasons := list(_left_out("No gain over a whole shoe", result.not_counted)):
        blocks.append(Paragraph(" ".join(reasons)))
    return game_document(game, blocks, _data(result, rows), list(_charts(result)), answer=answer)


def report_blocks(game: Analysis, numbers: Numbers) -> tuple[list[Block], dict[str, object]]:
    """A report's section, without its heading: the usual cut, and a counter who has reached it."""
    try:
        result = shoe(game, counting=False)
    except InputError as error:
        words = f"A cut card and counting are not covered here, since {error}"
        return [Paragraph(words)], {"cuts": [], "reason": str(error)}
    rows = result.at_the_cut(_REPORT_WORK)
    blocks = [*_edges(result, numbers), *_at_the_cut(game, rows, numbers)]
    return blocks, {**_data(result, rows), "not_counted": _others(game, rows)}


def _data(result: DealtShoe, at_the_cut: Sequence[Depth]) -> dict[str, object]:
    return {
        "shuffled": result.shuffled,
        "cuts": [{**vars(cut), "counting": list(map(vars, cut.counting))} for cut in result.cuts],
        "at_the_cut": list(map(vars, at_the_cut)),
        "not_covered": result.not_covered,
        "not_counted": result.not_counted,
    }


def _edges(result: DealtShoe, numbers: Numbers) -> Iterator[Block]:
    def rounds(cut: Cut) -> Cell:
        return count_cell(cut.rounds.p) if cut.rounds.q == 1 else numbers.decimal(cut.rounds, 2)

    def change(points: Rational) -> Cell:
        cell = numbers.decimal(points, 4, sign=True)
        if rounds_to(points, 0, numbers.places(4)):
            return cell.worded(numbers.number_in_words(abs(points), 4))
        return cell if points else Cell("none", points, plain="0")

    first, fresh = result.cuts[0], result.shuffled
    lasts = f"{rounds(first)} rounds on average"
    if first.rounds.q == 1:
        lasts = plural(first.rounds.p, "round")
    beside = "as it is" if first.edges == fresh else f"against {numbers.percent(fresh[MAIN])}"
    yield Paragraph(
        f"With {first.cut:,} of {plural(result.game.shoe.size, 'card')} cut off, a shoe lasts "
        f"{lasts}. The main bet's house edge is {numbers.percent(first.edges[MAIN])}, {beside} "
        "with a shuffle every round."
    )
    rows = [
        [
            count_cell(cut.cut),
            bet,
            rounds(cut),
            *map(numbers.percent, (edge, fresh[bet])),
            change(100 * (edge - fresh[bet])),
        ]
        for cut in result.cuts
        for bet, edge in cut.edges.items()
    ]
    headers = ["cut", "bet", "rounds", "house edge", "shuffled", "change, pp"]
    yield Table(headers, rows, "rlrrrr", keys=2, name="edges")
    yield Paragraph(" ".join(_assumptions(result)))


def _assumptions(result: DealtShoe) -> Iterator[str]:
    game = result.game
    yield (
        "One seat makes the same bets every round. A round starts if more cards are left than "
        "the cut. An edge is the expected loss in a shoe, divided by the expected number of bets. "
        '"pp" is percentage points.'
    )
    if game.side_stakes:
        yield '"Combined" is all the bets that are staked, per initial bet.'
    if any(game.rules.side_bets[bet].dealt_after_surrender for bet in game.side_stakes):
        yield "After a tie is given up, cards are dealt only as far as a side bet needs them."
    yield from _left_out("No edge", result.not_covered)
    yield from stake_notes(game, result.shuffled)


def _left_out(what: str, reasons: Mapping[str, str]) -> Iterator[str]:
    for why in dict.fromkeys(reasons.values()):
        bets = [bet for bet in reasons if reasons[bet] == why]
        noun = "bets" if bets[1:] else "bet"
        yield f"{what} is worked out for the {listed(bets)} {noun}, since {why}."


def _whole_shoe(result: DealtShoe, numbers: Numbers) -> Iterator[Block]:
    game = result.game
    for last in dict.fromkeys(each.close_after for each in result.cuts[0].counting):
        if last:
            yield Heading(f"With side bets closed after round {last:,}", 2)
        rows = [
            [
                count_cell(cut.cut),
                each.bet,
                numbers.probability(each.share),
                gain_cell(game, each.bet, each.gain, numbers),
            ]
            for cut in result.cuts
            for each in cut.counting
            if each.close_after == last
        ]
        headers = ["cut", "bet", "share of rounds", "gain per 100 rounds"]
        yield Table(headers, rows, "rlrr", keys=2, name="closed" if last else "counting")
    words = "Shares and gains are over all the rounds dealt. The main bet is not counted."
    yield Paragraph(" ".join([*counter_notes(game), words]))


def _at_the_cut(game: Analysis, rows: Sequence[Depth], numbers: Numbers) -> Iterator[Block]:
    notes = [f"Counting is not worked out here for: {listed(_others(game, rows))}."]
    if rows:
        cells = [
            [
                count_cell(row.left),
                row.bet,
                numbers.probability(row.probability),
                gain_cell(game, row.bet, row.gain, numbers),
            ]
            for row in rows
        ]
        headers = ["cards left", "bet", "share of shoes", "gain per round"]
        yield Table(headers, cells, "rlrr", keys=2, name="counting")
        notes[:0] = ["This is for a round that is dealt at the cut card.", *counter_notes(game)]
    yield Paragraph(" ".join(notes))


def _others(game: Analysis, rows: Sequence[Depth]) -> list[str]:
    counted = {row.bet for row in rows}
    return [bet for bet in game.wagers if bet not in counted]


def _charts(result: DealtShoe) -> Iterator[Chart]:
    cuts = sorted(result.cuts, key=lambda cut: cut.cut)
    xs = [cut.cut for cut in cuts]
    if not cuts[0].counting:
        title, points = "What dealing to the cut card adds to the house edge", "percentage points"
        changes = {b: [cut.edges[b] - x for cut in cuts] for b, x in result.shuffled.items()}
        if len(cuts) == 1:
            bars = {"change": [own[0] for own in changes.values()]}
            yield Chart(title, "bet", points, list(changes), bars, bars=True, percent=True)
        else:
            yield Chart(title, "cards cut off", points, xs, changes, percent=True)
        return

    def gain(each: Counting) -> Rational:
        return in_money(result.game, each.bet, each.gain)

    title = "The counter's gain"
    per = f"{result.game.rules.currency if result.game.stake else 'bets'} per 100 rounds"
    for last in dict.fromkeys(each.close_after for each in cuts[0].counting):
        own = [[each for each in cut.counting if each.close_after == last] for cut in cuts]
        closed = f", with side bets closed after round {last}" if last else ""
        if len(cuts) == 1:
            names, gains = [each.bet for each in own[0]], {"gain": list(map(gain, own[0]))}
            yield Chart(title + closed, "bet", per, names, gains, bars=True)
        else:
            lines = {row[0].bet: list(map(gain, row)) for row in zip(*own, strict=True)}
            yield Chart(title + closed, "cards cut off", per, xs, lines)
