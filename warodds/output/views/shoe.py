"""`warodds shoe`: a shoe dealt to the cut card, and what a counter makes of it."""

from collections.abc import Iterator, Mapping

from sympy import Rational

from warodds.analysis.shoe import depth
from warodds.analysis.shoe.cut_card import Counting, Cut, DealtShoe, shoe
from warodds.engine.game import Analysis
from warodds.errors import InputError, listed, plural
from warodds.game.rules import MAIN
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views.depth import gain_in_words, gain_unit
from warodds.output.views.game import cap_notes, game_document

_REPORT_WORK = 10**10  # a fraction of a second
_ASSUMED = (
    "One seat makes the same bet every round, and a round starts while more than the cut is "
    "left. An edge is a shoe's expected loss over its expected number of bets, and "
    '"pp" is percentage points. All are exact, and shown rounded.'
)


def view(result: DealtShoe, numbers: Numbers) -> Document:
    """The edges at each cut beside those of a fresh shoe, then the counter's results."""
    blocks = [*_edges(result, numbers), *_counting(result, numbers)]
    return game_document(result.game, blocks, _data(result), list(_charts(result)))


def report_blocks(game: Analysis, numbers: Numbers) -> tuple[list[Block], dict[str, object]]:
    """A report's section, without its heading: the usual cut, and a counter who has reached it."""
    try:
        result = shoe(game, counting=False)
    except InputError as error:
        words = f"A cut card and counting are not covered here, since {error}"
        return [Paragraph(words)], {"cuts": [], "reason": str(error)}
    blocks, left = list(_edges(result, numbers)), max(result.cuts[0].cut, 2)
    countable = depth.countable(game)
    bets = depth.within(countable, left, _REPORT_WORK)
    rows = depth.depths(bets, [left])
    if rows:
        cells = [
            [x.bet, numbers.probability(x.probability), gain_in_words(game, x.bet, x.gain, numbers)]
            for x in rows
        ]
        blocks += [
            Paragraph(
                f"A counter who has seen every card dealt finds a side bet favoured in this share "
                f"of the shoes with {left:,} cards left, and gains this much per round at that "
                "depth by making one bet only then."
            ),
            Table(["bet", "share of shoes", "gain per round"], cells, "lrr", name="counting"),
        ]
    others = [bet for bet in game.wagers if bet not in bets]
    words = f"Counting is not worked out here for: {listed(others)}."
    if slow := [bet for bet in countable if bet not in bets]:
        words += f' It takes longer for {listed(slow)}: use "warodds removal --left {left}".'
    blocks.append(Paragraph(words))
    return blocks, {**_data(result), "at_the_cut": list(map(vars, rows)), "not_counted": others}


def _data(result: DealtShoe) -> dict[str, object]:
    return {
        "shuffled": result.shuffled,
        "cuts": [{**vars(cut), "counting": list(map(vars, cut.counting))} for cut in result.cuts],
        "not_covered": result.not_covered,
        "not_counted": result.not_counted,
    }


def _edges(result: DealtShoe, numbers: Numbers) -> Iterator[Block]:
    def rounds(cut: Cut) -> str:
        return f"{cut.rounds.p:,}" if cut.rounds.q == 1 else numbers.decimal(cut.rounds, 2)

    first, fresh = result.cuts[0], result.shuffled
    is_same = all(cut.edges == fresh for cut in result.cuts)
    yield Paragraph(
        f"With {first.cut:,} of {plural(result.game.shoe.size, 'card')} cut off, a shoe lasts "
        f"{rounds(first)} round{'s' * (first.rounds != 1)}{' on average' * (first.rounds.q > 1)}, "
        f"and the main bet's house edge is {numbers.percent(first.edges[MAIN])}"
        + (", as it is" if is_same else f", against {numbers.percent(fresh[MAIN])}")
        + " with a shuffle every round."
    )
    rows = [
        [
            f"{cut.cut:,}",
            bet,
            rounds(cut),
            *map(numbers.percent, (edge, fresh[bet])),
            "none" if edge == fresh[bet] else _points(edge - fresh[bet], numbers),
        ]
        for cut in result.cuts
        for bet, edge in cut.edges.items()
    ]
    headers = ["cut", "bet", "rounds", "house edge", "shuffled", "change, pp"]
    yield Table(headers, rows, "rlrrrr", keys=2, name="edges")
    words = _ASSUMED + _left_out("No edge is worked out", result.not_covered)
    yield Paragraph(" ".join([words, *cap_notes(result.game, result.game.wagers)]))


def _points(change: Rational, numbers: Numbers) -> str:
    return "+" * bool(change > 0) + numbers.decimal(100 * change, 4)


def _left_out(lead: str, reasons: Mapping[str, str]) -> str:
    sentences = []
    for why in dict.fromkeys(reasons.values()):
        bets = [bet for bet in reasons if reasons[bet] == why]
        sentences.append(f" {lead} for the {listed(bets)} bet{'s' * (len(bets) > 1)}, since {why}.")
    return "".join(sentences)


def _counting(result: DealtShoe, numbers: Numbers) -> Iterator[Block]:
    game = result.game
    if not game.rules.side_bets:
        return
    yield Heading("Counting")
    closings = dict.fromkeys(each.close_after for each in result.cuts[0].counting)
    for last in closings:
        if last:
            yield Heading(f"With side bets closed after round {last:,}", 2)
        rows = [
            [
                f"{cut.cut:,}",
                each.bet,
                numbers.probability(each.share),
                gain_in_words(game, each.bet, each.gain, numbers),
            ]
            for cut in result.cuts
            for each in cut.counting
            if each.close_after == last
        ]
        headers = ["cut", "bet", "share of rounds", "gain per 100 rounds"]
        yield Table(headers, rows, "rlrr", keys=2, name="closed" if last else "counting")
    left_out = _left_out("No gain is worked out", result.not_counted)
    if closings:
        yield Paragraph(
            "A counter who has seen every card makes one bet whenever it is favoured. Shares and "
            f"gains are over all the rounds dealt, and gains are {gain_unit(game)}. No gain is "
            f"worked out for the main bet.{left_out}"
        )
    else:
        left = max(result.cuts[0].cut, 2)
        hint = f' For the gain at the cut card, give this game to "warodds removal --left {left}".'
        yield Paragraph(left_out.strip() + hint * bool(depth.countable(game)))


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
        return each.gain * (result.game.stake_on(each.bet) or 1)

    title = "The counter's gain"
    per = f"{result.game.rules.currency if result.game.stake else 'units'} per 100 rounds"
    for last in dict.fromkeys(each.close_after for each in cuts[0].counting):
        own = [[each for each in cut.counting if each.close_after == last] for cut in cuts]
        closed = f", with side bets closed after round {last}" if last else ""
        if len(cuts) == 1:
            names, gains = [each.bet for each in own[0]], {"gain": list(map(gain, own[0]))}
            yield Chart(title + closed, "bet", per, names, gains, bars=True)
        else:
            lines = {row[0].bet: list(map(gain, row)) for row in zip(*own, strict=True)}
            yield Chart(title + closed, "cards cut off", per, xs, lines)
