"""What each wager pays against its true odds, and what one round can cost the house."""

from collections.abc import Iterator

from warodds.analysis.coverage import Wager
from warodds.analysis.exposure import at_each_table, greatest_win, liabilities
from warodds.engine.game import Analysis
from warodds.errors import listed
from warodds.output.cells import Cell
from warodds.output.document import Block, Heading, Paragraph
from warodds.output.numbers import Numbers
from warodds.output.report.determination import grids
from warodds.output.report.filing import Filing
from warodds.output.views.game import bet_title

_NO_LIMIT = Cell("no limit")


def odds_and_liability(filing: Filing) -> Iterator[Block]:
    """A row of odds for each wager, then a column of liabilities for each game."""
    yield Heading("True odds and payout odds", 2)
    yield filing.wager_table("odds", {x: _odds(x, filing.numbers) for x in filing.single_wagers})
    yield Paragraph(
        "True odds are losses to wins, without pushes. The house advantage is the house edge per "
        "initial bet. Each wager's own section gives its play and its stake."
    )
    yield Heading("Greatest liability in one round", 2)
    columns = {}
    for each in filing.games:
        shoe = str(each.game.shoe) if filing.shoes[1:] else ""
        for table, game in at_each_table(each.game).items():
            title = ", ".join(filter(None, [filing.column_for(each), shoe, table]))
            columns[title or "liability"] = dict(_cells(game, filing.numbers_for(game)))
    if all(cell == _NO_LIMIT for column in columns.values() for cell in column.values()):
        yield Paragraph("The rules have no maximum stake, so the liability has no limit.")
        return
    yield from grids("liability", ["won by"], columns)
    yield Paragraph(
        "Each amount is the most that can be won, with any stakes that the rules allow. It does "
        "not include the stakes or any fee. A seat or a table wins what one deal can pay, so its "
        "amount can be less than the sum of its bets."
    )


def _odds(wager: Wager, numbers: Numbers) -> dict[str, str]:
    game, bet = wager.shown[0], wager.bet
    wins = dict.fromkeys(each.pays for each in game.bet(bet).possible if each.pays > 0)
    return {
        "true odds": numbers.odds(game.figure(f"{bet}.true_odds")),
        "payout odds": ", ".join(map(numbers.payout, wins)),
        "house advantage": numbers.percent(game.figure(f"{bet}.house_edge")),
    }


def _cells(game: Analysis, numbers: Numbers) -> Iterator[tuple[tuple[str, ...], str]]:
    for bet in game.wagers:
        win = greatest_win(game, bet)
        yield (f"one {bet_title(bet)}",), _NO_LIMIT if win is None else numbers.money(win)
    for (seats, stake), owed in liabilities(game).items():
        label = "one seat" if seats == 1 else f"a table of {seats} seats"
        label += ", with the stakes given" if stake else ", with all bets"
        if owed is None:
            yield (label,), _NO_LIMIT
            continue
        if owed.unlimited:
            label += f" except {listed(owed.unlimited)}"
        amount = numbers.money(owed.amount)
        yield (label,), amount if owed.is_reached else amount.worded("at most {}")
