"""What the report says about one paytable, heading by heading."""

from collections.abc import Iterator

from sympy import Expr, Rational

from warodds.analysis import volatility
from warodds.analysis.dealer import dealer_odds
from warodds.analysis.explain.derivation import explain
from warodds.engine.figures import MAIN_FIGURES, edge_name
from warodds.engine.game import Analysis
from warodds.engine.strategy import WAR, offered
from warodds.errors import InputError
from warodds.exact import plain_rate, square_root
from warodds.game.rules import COMBINED, DEALER, MAIN
from warodds.game.shoe import USUAL_DECKS, write_decks
from warodds.output.document import Block, Chart, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.report.filing import Part
from warodds.output.views.dealer import dealer_blocks
from warodds.output.views.explain import working_blocks
from warodds.output.views.game import bet_title, stakes_in_words
from warodds.output.views.odds import bet_blocks, choice_blocks, strategy_note
from warodds.output.views.shoe import report_blocks
from warodds.verify.advertised import advertised_edges

_BETS_ACROSS = 4  # more columns would not fit a page
BANDS = (
    "A band is the RTP plus and minus z x SD / sqrt(rounds), over the rounds in which the bet is "
    "placed; z x SD is the volatility index. Where an operator reports win over turnover, use the "
    "band per amount wagered. Bands are a normal approximation, not exact, and are rough where the "
    "rarest win comes only a few times. They assume equal stakes and one seat: mixed stakes, or "
    "seats that share the dealer's card, widen them."
)


def _other_plays(game: Analysis) -> dict[str, Analysis]:
    """A bet that this play never places, or that another play beats, is shown under that too."""
    found = {
        bet: game.played_for(bet) if game.bet(bet).total else game.with_strategy(WAR)
        for bet in game.wagers
        if bet in game.beatable or not game.bet(bet).total
    }
    return {bet: there for bet, there in found.items() if there.bet(bet).net != game.bet(bet).net}


def _titles(game: Analysis) -> Iterator[tuple[Analysis, str, str]]:
    """Each wager under each play that it is shown for, and its heading."""
    others = _other_plays(game)
    for bet in game.wagers:
        name, stake = "Main bet" if bet == MAIN else f'Side bet "{bet}"', game.stake_on(bet)
        staked = f", stake {game.rules.money(stake)}" if stake else ""
        for there in filter(None, (game, others.get(bet))):
            yield there, bet, f"{name}: {game.shoe}, {there.play}{staked}"
    if game.side_stakes:
        yield game, COMBINED, f"Bets combined: {game.shoe}, {game.play}{stakes_in_words(game)}"


def wagers(game: Analysis, numbers: Numbers) -> Iterator[Part]:
    """Each wager's outcomes and figures. What the play does to it is left to `strategy`."""
    for there, bet, title in _titles(game):
        note = Paragraph(strategy_note(there, bet, numbers))
        _heading, *blocks = bet_blocks(there, bet, numbers)
        yield Part(title, [block for block in blocks if block != note], bet, there)


def bands(game: Analysis, numbers: Numbers, confidence: Rational) -> Iterator[Part]:
    """The volatility of each wager that is ever placed."""
    for there, bet, title in _titles(game):
        if there.bet(bet).total:
            yield Part(title, _volatility(there, bet, numbers, confidence))


def bases(game: Analysis, bet: str) -> dict[str, bool]:
    """What a wager's RTP is given per, and whether that is the amount wagered."""
    own = {MAIN_FIGURES["rtp"].per_for(bet): False}
    return own if bet in game.rules.side_bets else {**own, "per amount wagered": True}


def spread_headers(confidence: Rational) -> list[str]:
    """The columns of the table of a wager's volatility."""
    return ["base", "SD of one round's RTP", f"volatility index at {plain_rate(confidence)}"]


def band_headers(game: Analysis, bet: str, confidence: Rational) -> list[str]:
    """The columns of the table of a wager's bands."""
    level, ends = plain_rate(confidence), ("lower", "upper")
    return [
        "rounds",
        *(f"{end} {level} band, RTP {per}" for per in bases(game, bet) for end in ends),
    ]


def _volatility(game: Analysis, name: str, numbers: Numbers, confidence: Rational) -> list[Block]:
    bet, spreads, columns = game.bet(name), [], []
    for per, per_wagered in bases(game, name).items():
        variance = volatility.round_variance(bet, per_wagered)
        figures = (square_root(variance), volatility.margin(variance, confidence))
        spreads.append([per, *(numbers.decimal(value, 4) for value in figures)])
        columns.append(volatility.volatility_bands(bet, confidence, per_wagered))
    rows = [
        [f"{row[0].rounds:,}", *(numbers.percent(end) for x in row for end in (x.low, x.high))]
        for row in zip(*columns, strict=True)
    ]
    return [
        Table(spread_headers(confidence), spreads, "lrr", name=f"{name}-volatility"),
        Table(band_headers(game, name, confidence), rows, "r" * len(rows[0]), name=f"{name}-bands"),
    ]


def strategy(game: Analysis, numbers: Numbers) -> Iterator[Part]:
    """War against giving up, and what each play does to each wager that it bears on."""
    title = f"The choice on a tie: {game.shoe}{stakes_in_words(game)}"
    if not game.choices:
        yield Part(title, [Paragraph("There is no choice on a tie.")])
        return
    whose = "the bets combined" if game.side_stakes else "the main bet"
    blocks: list[Block] = [x for x in choice_blocks(game, numbers) if isinstance(x, Table)]
    words = f"Each is the player's expected result on {whose}, per initial bet, given the tie."
    blocks.append(Paragraph(f"{words} The play assumed in this report: {game.play}."))
    rows = [row for bet in game.wagers for row in _plays(game, bet, numbers)]
    headers = ["wager", "play", "house edge per initial bet", "for this wager"]
    yield Part(title, blocks + [Table(headers, rows, "llrl", name="plays")] * bool(rows))


def _plays(game: Analysis, bet: str, numbers: Numbers) -> list[list[str]]:
    """A wager's edge under each play from the best to the worst; nothing if those are level."""
    best, worst = game.played_for(bet), game.played_for(bet, worst=True)
    plays = (best, *map(game.with_strategy, offered(game.rules)), worst)
    found = {each.play: each.figure(edge_name(bet)) for each in plays}
    remarks = {worst.play: "worst", best.play: "best"}
    return [
        [bet, play, numbers.percent(edge), remarks.get(play, "")]
        for play, edge in found.items()
        if edge is not None and found[best.play] != found[worst.play]
    ]


def dealer(game: Analysis, numbers: Numbers) -> Iterator[Part]:
    """The player-dealer's figures, if there is such a seat."""
    if game.rules.dealer:
        odds = dealer_odds(game)
        blocks = list(dealer_blocks(odds, advertised_edges(odds), numbers, level=3))
        yield Part(
            f"The player-dealer's edge: {game.shoe}, {game.play}{stakes_in_words(game)}", blocks
        )


def by_decks(game: Analysis) -> dict[str, Analysis]:
    """The game with each usual number of decks that its rules allow."""
    games = {}
    for decks in map(write_decks, USUAL_DECKS):
        try:
            games[decks] = game.vary({"decks": decks})
        except InputError:  # too few decks for the cards removed
            continue
    return games


def edges(game: Analysis) -> dict[str, Expr | None]:
    """Each wager's house edge, and any player-dealer's own edge."""
    return {bet: game.figure(edge_name(bet)) for bet in game.rules.bets}


def deck_count(game: Analysis, numbers: Numbers) -> Iterator[Part]:
    """Each edge by the decks in the shoe: a table, then a chart of each that moves."""
    title, games = f"Edges by decks{stakes_in_words(game)}", by_decks(game)
    if not games:
        yield Part(title, [Paragraph("No shoe of 1 to 8 decks fits these rules.")])
        return
    values = {decks: edges(each) for decks, each in games.items()}
    labels = {
        bet: f"{bet_title(bet)}: {'edge' if bet == DEALER else 'house edge'} "
        + MAIN_FIGURES["house_edge"].per_for(bet)
        for bet in game.rules.bets
    }
    tables: list[Block] = []
    for first in range(0, len(labels), _BETS_ACROSS):
        bets = list(labels)[first : first + _BETS_ACROSS]
        rows = [
            [decks, games[decks].play, *(numbers.percent(row[bet]) for bet in bets)]
            for decks, row in values.items()
        ]
        headers = ["decks", "play", *(labels[bet] for bet in bets)]
        tables.append(Table(headers, rows, "rl" + "r" * len(bets), name="decks"))
    yield Part(title, tables)
    for bet, label in labels.items():
        series = [row[bet] for row in values.values()]
        if None not in series and (bet == MAIN or len(set(series)) > 1):
            chart = Chart(label, "decks", "percent", list(games), {label: series}, percent=True)
            yield Part(label, [chart])


def cut_card(game: Analysis, numbers: Numbers) -> Iterator[Part]:
    """A shoe that is dealt down to the usual cut, and what a counter makes of it."""
    title = f"Dealt to the cut card: {game.shoe}, {game.play}{stakes_in_words(game)}"
    yield Part(title, report_blocks(game, numbers)[0])


def derivation(game: Analysis, numbers: Numbers) -> Iterator[Part]:
    """Each step of the derivation, and then those that differ under any other play shown."""
    own = explain(game)
    steps = [(step.title, step) for step in own]
    for play, there in {each.play: each for each in _other_plays(game).values()}.items():
        steps += [
            (f"{step.title}, with {play}", step) for step in explain(there) if step not in own
        ]
    for number, (title, step) in enumerate(steps, 1):
        yield Part(f"{number}. {title}", list(working_blocks(step, numbers)))
