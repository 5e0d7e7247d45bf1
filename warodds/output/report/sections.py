"""What the report says, section by section."""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Expr

from warodds import __version__
from warodds.analysis.dealer import dealer_odds
from warodds.analysis.explain.derivation import explain
from warodds.analysis.volatility import CONFIDENCE, volatility_bands
from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.errors import InputError
from warodds.exact import plain_rate
from warodds.game.payouts import write_odds
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import USUAL_DECKS, write_decks
from warodds.game.wording import describe
from warodds.output.document import Block, Bullets, Chart, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views.dealer import dealer_blocks, dealer_data
from warodds.output.views.explain import step_blocks, steps_data
from warodds.output.views.game import bet_title, game_in_words
from warodds.output.views.odds import bet_blocks, choice_blocks, headline, odds_data
from warodds.output.views.verify import summary, verdict_blocks, verification_data
from warodds.verify.advertised import advertised_edges
from warodds.verify.verification import Verification

WAGERS = "Wagers"


@dataclass(frozen=True)
class Section:
    """A titled part of the report, with what it adds to the JSON form."""

    title: str
    blocks: list[Block]
    data: dict[str, object]


def sections(game: Analysis, checked: Verification | None, numbers: Numbers) -> Iterator[Section]:
    """The report's parts, in order."""
    yield _summary(game, checked, numbers)
    words = describe(game.rules)
    yield Section("Rules", list(map(Paragraph, words)), {"description": words})
    yield _wagers(game, numbers)
    strategy: list[Block] = [Paragraph(f"The figures in this report are for: {game.play}.")]
    strategy += (
        choice_blocks(game, numbers)
        if game.choices
        else [Paragraph("There is no choice on a tie.")]
    )
    yield Section("Strategy", strategy, {})
    if game.rules.dealer:
        odds = dealer_odds(game)
        claims = advertised_edges(odds)
        blocks = list(dealer_blocks(odds, claims, numbers, level=2))
        yield Section("Player-dealer", blocks, {"dealer": dealer_data(odds, claims)})
    yield _sensitivity(game, numbers)
    if checked is not None:
        blocks = [Paragraph(summary(checked)), *verdict_blocks(checked, numbers, level=2)]
        yield Section("Claims", blocks, {"verification": verification_data(checked)})
    steps = explain(game)
    yield Section(
        "Derivation", list(step_blocks(steps, numbers, level=2)), {"steps": steps_data(steps)}
    )
    yield _record(game, checked)


def _summary(game: Analysis, checked: Verification | None, numbers: Numbers) -> Section:
    rows = [
        [
            name,
            numbers.figure(Kind.ODDS, game.figure(f"{name}.true_odds")),
            _payout_odds(game, name),
            *(
                numbers.percent(game.figure(f"{name}.{f}"))
                for f in ("house_edge", "rtp", "rtp_wagered")
            ),
        ]
        for name in game.wagers
    ]
    headers = [
        "wager",
        "true odds",
        "payout odds",
        "house advantage",
        "RTP per initial bet",
        "RTP per amount wagered",
    ]
    blocks: list[Block] = [Paragraph(f"Game: {game_in_words(game)}.")]
    if checked is not None:
        judged = {(v.game.rules.label, v.game.shoe, v.game.play) for v in checked.verdicts}
        is_wider = judged != {(game.rules.label, game.shoe, game.play)}
        others = " Some are for other rules, shoes or strategies: see Claims." * is_wider
        blocks.append(Paragraph(f"Claims: {summary(checked)}{others}"))
    blocks += [*headline(game, numbers), Table(headers, rows, "lrlrrr")]
    blocks.append(
        Paragraph(
            "True odds are losses to wins, with pushes left out. House advantage is the house edge."
        )
    )
    blocks += [Bullets([f"Warning: {warning}" for warning in game.warnings])] * bool(game.warnings)
    return Section("Summary", blocks, odds_data(game))


def _payout_odds(game: Analysis, name: str) -> str:
    if name == MAIN:
        return write_odds(game.rules.win)
    return ", ".join(write_odds(line.odds) for line in game.rules.side_bets[name].pays)


def _wagers(game: Analysis, numbers: Numbers) -> Section:
    blocks: list[Block] = []
    bands = {name: volatility_bands(game.bet(name)) for name in game.wagers if game.bet(name).total}
    for name in game.wagers:
        blocks += bet_blocks(game, name, numbers, level=2)
        if name in bands:
            rows = [
                [f"{b.rounds:,}", numbers.percent(b.low), numbers.percent(b.high)]
                for b in bands[name]
            ]
            blocks.append(Table(["rounds", "RTP from", "RTP to"], rows, "rrr"))
            blocks.append(
                Paragraph(
                    f"Volatility bands at {plain_rate(CONFIDENCE)}: RTP per initial bet, plus and "
                    "minus z x SD / sqrt(rounds). They are a normal approximation, not exact."
                )
            )
    data = {
        name: [
            {"rounds": band.rounds}
            | {
                end: {"exact": None, "decimal": numbers.decimal(getattr(band, end))}
                for end in ("low", "high")
            }
            for band in each
        ]
        for name, each in bands.items()
    }
    return Section(WAGERS, blocks, {"volatility": {"confidence": CONFIDENCE, "bands": data}})


def _sensitivity(game: Analysis, numbers: Numbers) -> Section:
    figures = {
        name: f"{name}.{'edge' if name == DEALER else 'house_edge'}" for name in game.rules.bets
    }
    edges: dict[str, dict[str, Expr | None]] = {}
    plays = {}
    for decks in USUAL_DECKS:
        try:
            there = game.vary({"decks": write_decks(decks)})
        except InputError:  # too few decks for the cards removed
            continue
        plays[write_decks(decks)] = there.play
        edges[write_decks(decks)] = {name: there.figure(figure) for name, figure in figures.items()}
    if not edges:
        return Section("Deck count", [Paragraph("No shoe of 1 to 8 decks fits these rules.")], {})
    rows = [
        [decks, *map(numbers.percent, row.values()), plays[decks]] for decks, row in edges.items()
    ]
    blocks: list[Block] = [
        Table(["decks", *figures, "play"], rows, "r" * (1 + len(figures)) + "l"),
        Paragraph("Each bet's house edge, and any player-dealer's own edge, by decks in the shoe."),
    ]
    for name in figures:
        values = [row[name] for row in edges.values()]
        if None not in values and (name == MAIN or len(set(values)) > 1):
            title = f"{bet_title(name)}: {'edge' if name == DEALER else 'house edge'}"
            blocks.append(
                Chart(title, "decks", "percent", list(edges), {name: values}, percent=True)
            )
    data = [{"decks": decks, "play": plays[decks], "edges": row} for decks, row in edges.items()]
    return Section("Deck count", blocks, {"sensitivity": data})


def _record(game: Analysis, checked: Verification | None) -> Section:
    sources = [
        *filter(None, [game.rules.source]),
        *(checked.sources if checked is not None else ()),
    ]
    rows = [[source.path.name, source.sha256] for source in dict.fromkeys(sources)]
    blocks: list[Block] = [Paragraph(f"Calculated by warodds {__version__}.")]
    blocks.append(
        Table(["input", "SHA-256"], rows, "ll") if rows else Paragraph("No file was read.")
    )
    blocks.append(Paragraph("The full rules, as a rules file:"))
    return Section(
        "Record", blocks, {"inputs": [{"file": file, "sha256": sha} for file, sha in rows]}
    )
