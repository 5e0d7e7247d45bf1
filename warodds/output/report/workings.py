"""The workings: the figures behind the determination, section by section."""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Rational

from warodds.analysis import volatility
from warodds.analysis.coverage import Wager, by_decks
from warodds.analysis.dealer import dealer_odds
from warodds.analysis.explain.derivation import explain
from warodds.engine.figures import MAIN_FIGURES, edge_name
from warodds.engine.game import Analysis
from warodds.engine.strategy import offered
from warodds.exact import plain_rate, square_root
from warodds.game.rules import DEALER, MAIN
from warodds.output.document import Block, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell
from warodds.output.report.determination import grids
from warodds.output.report.filing import Filing
from warodds.output.views.dealer import dealer_blocks
from warodds.output.views.explain import working_blocks
from warodds.output.views.game import bet_title, stakes_in_words
from warodds.output.views.odds import bet_blocks, choice_blocks, strategy_note
from warodds.output.views.shoe import report_blocks
from warodds.verify.advertised import advertised_edges


@dataclass(frozen=True, kw_only=True)
class WagerHeading(Heading):
    """The heading of one wager under one play. A workbook makes a sheet of its `blocks`."""

    wager: Wager
    game: Analysis
    blocks: list[Block]


def _setting(filing: Filing, wager: Wager, game: Analysis) -> str:
    """What a wager's figures are for: "6 decks, always war, stake $5.00, under paytable A"."""
    play = f", {game.play}" if wager.bet == MAIN or game.bet(wager.bet).cards > 2 else ""
    return f"{game.shoe}{play}{stakes_in_words(game)}{filing.under(wager.offered_in, ',')}"


def bands_note(filing: Filing) -> Paragraph:
    """How to read the volatility bands."""
    z = filing.numbers.decimal(volatility.z_score(filing.confidence))
    return Paragraph(
        "Fractions are exact, and decimals are rounded. A band is the RTP plus and minus z x SD / "
        f"sqrt(rounds), where z is {z} for {plain_rate(filing.confidence)} confidence. The "
        "volatility index is z x SD. Bands are a normal approximation, which is rough if the "
        "rarest win comes only a few times. They are for equal stakes at one seat, over the rounds "
        "in which the bet is placed. Mixed stakes or more seats widen them. If an operator reports "
        "win over turnover, use the band per amount wagered."
    )


def wagers(filing: Filing) -> Iterator[Block]:
    """Each wager's outcomes, figures and bands, and what the play and the stake do to it."""
    for wager in filing.wagers:
        numbers = filing.numbers_for(wager.game)
        for game in wager.shown:
            heading, *blocks = bet_blocks(game, wager.bet, numbers)
            assert isinstance(heading, Heading)
            note = Paragraph(strategy_note(game, wager.bet, numbers))  # the table of plays has it
            blocks = [block for block in blocks if block != note]
            if game.bet(wager.bet).total:
                blocks += _volatility(game, wager.bet, numbers, filing.confidence)
            if game is wager.shown[0]:
                blocks += _plays(wager, numbers)
            title = f"{heading.text} ({_setting(filing, wager, game)})"
            yield WagerHeading(title, 2, wager=wager, game=game, blocks=blocks)
            yield from filing.named_for(wager.offered_in, blocks)
    yield from (Heading("How to read these tables", 2), bands_note(filing))


def _volatility(game: Analysis, name: str, numbers: Numbers, confidence: Rational) -> list[Table]:
    bet, level = game.bet(name), plain_rate(confidence)
    bases = {MAIN_FIGURES["rtp"].per_for(name): False}
    if name not in game.rules.side_bets or game.rules.surcharge:
        bases["per amount wagered"] = True
    spreads, headers = [], ["rounds"]
    bands = [[count_cell(rounds)] for rounds in volatility.ROUND_COUNTS]
    for per, per_wagered in bases.items():
        variance = volatility.round_variance(bet, per_wagered)
        figures = square_root(variance), volatility.margin(variance, confidence)
        spreads.append([per, *(numbers.decimal(value, 4) for value in figures)])
        headers += [f"{end} {level} band, RTP {per}" for end in ("lower", "upper")]
        found = volatility.volatility_bands(bet, confidence, per_wagered)
        for row, band in zip(bands, found, strict=True):
            row += map(numbers.percent, (band.low, band.high))
    titles = ["base", "SD of one round's RTP", f"volatility index at {level}"]
    return [
        Table(titles, spreads, "lrr", name=f"{name}-volatility"),
        Table(headers, bands, "r" * len(headers), name=f"{name}-bands"),
    ]


def _plays(wager: Wager, numbers: Numbers) -> Iterator[Table]:
    """The RTP at each stake and under each play, from the best to the worst, if it varies."""
    bet, rows = wager.bet, []
    for game in wager.at_each_stake:
        best, worst = game.played_for(bet), game.played_for(bet, worst=True)
        plays = (best, *map(game.with_strategy, offered(game.rules)), worst)
        found = {x.play: x for x in plays if x.bet(bet).total}
        if len({x.bet(bet).net.mean for x in found.values()}) == 1:
            found = {"any" if game.choices else best.play: best}
        for play, each in found.items():
            rates = (numbers.percent(each.figure(f"{bet}.{x}")) for x in ("rtp", "rtp_wagered"))
            rows.append([_stake(wager, game, numbers), play, *rates])
    if rows[1:]:
        headers = ["stake", "play", "RTP per initial bet", "RTP per amount wagered"]
        yield Table(headers, rows, "llrr", keys=2, name=f"{bet}-plays").without_empty_columns()


def _stake(wager: Wager, game: Analysis, numbers: Numbers) -> str:
    if len(wager.at_each_stake) == 1:
        return ""
    if stake := game.stake_on(wager.bet):
        return numbers.money(stake, fine=True)
    return "so large that the fee is nothing" if wager.bet == MAIN else "too small for the cap"


def _whole_bets(filing: Filing) -> list[Wager]:
    return [wager for wager in filing.wagers if wager.bet == filing.game.whole_bet]


def strategy(filing: Filing) -> Iterator[Block]:
    """War against giving up, where there is a choice."""
    for wager in _whole_bets(filing):
        if (game := wager.game).choices:
            yield Heading(f"The choice on a tie ({_setting(filing, wager, game)})", 2)
            blocks = list(choice_blocks(game, filing.numbers_for(game)))
            yield from filing.named_for(wager.offered_in, blocks)


def dealer(filing: Filing) -> Iterator[Block]:
    """The player-dealer's figures, where there is such a seat."""
    for wager in _whole_bets(filing):
        if (game := wager.game).rules.dealer:
            yield Heading(f"The player-dealer's edge ({_setting(filing, wager, game)})", 2)
            odds = dealer_odds(game)
            blocks = dealer_blocks(odds, advertised_edges(odds), filing.numbers_for(game), level=3)
            yield from filing.named_for(wager.offered_in, list(blocks))


def deck_count(filing: Filing) -> Iterator[Block]:
    """Each edge by the number of decks in the shoe."""
    columns: dict[str, dict[tuple[str, ...], str]] = {}
    for wager in (x for x in filing.wagers if x.offered_in[0].has_own_shoe):
        games, names = by_decks(wager.shown[0]), ", ".join(filing.names_of(wager.offered_in))
        scope = f" ({names})" if names else ""
        if len({game.play for game in games.values()}) > 1 and wager.bet == filing.game.whole_bet:
            columns[f"play{scope}"] = {(decks,): game.play for decks, game in games.items()}
        for bet in [wager.bet, DEALER] if wager.game.rules.dealer else [wager.bet]:
            columns[bet_title(bet) + scope] = {
                (decks,): filing.numbers.percent(game.figure(edge_name(bet)))
                for decks, game in games.items()
            }
    if any(columns.values()):
        has_dealer = any(game.rules.dealer for game in filing.paytables.values())
        own_edge = " The figure for a player-dealer is the player-dealer's own edge."
        yield Paragraph(
            "This is each wager's house edge with other numbers of decks. It is per initial bet, "
            "or per unit staked on a side bet. The strategy and the stake are those of the wager's "
            f"own section.{own_edge if has_dealer else ''}"
        )
        yield from grids("decks", ["decks"], columns)


def cut_card(filing: Filing) -> Iterator[Block]:
    """A shoe that is dealt down to the usual cut, and what a counter makes of it."""
    for each in filing.games:
        game = each.game
        setting = f"{game.shoe}, {game.play}{stakes_in_words(game)}{filing.under([each], ',')}"
        yield Heading(f"Dealt to the cut card ({setting})", 2)
        yield from filing.named_for([each], report_blocks(game, filing.numbers_for(game))[0])


def derivation(filing: Filing) -> Iterator[Block]:
    """The steps that derive each wager's figures."""
    for wager in filing.wagers:
        for game in wager.shown:
            steps, own = tuple(explain(game)), 2 if game.rules.dealer else 1
            for step in steps if wager.bet == MAIN else steps[-own:]:  # the main bet's come first
                yield Heading(f"{step.title} ({_setting(filing, wager, game)})", 2)
                yield from working_blocks(step, filing.numbers_for(game))
