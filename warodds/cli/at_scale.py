"""The commands that go beyond one seat and one round from a full shoe."""

from typing import Annotated

from warodds.cli.options import GameOptions, argument, option
from warodds.cli.printing import OutputWithPlot
from warodds.errors import located
from warodds.exact import read_money
from warodds.game.rules import MAIN


def removal(
    *,
    left: Annotated[
        str | None,
        option(
            "--left",
            "LIST",
            "Instead: how often a tie bet is favoured with so many cards left: 26,52-60.",
        ),
    ] = None,
    options: GameOptions,
    out: OutputWithPlot,
) -> None:
    """What removed cards do to each bet.

    Example: warodds removal --left 26,52,78 --tie-pays 11
    """
    from warodds.analysis import depth
    from warodds.analysis import removal as library
    from warodds.output.views.removal import depth_view, removal_view

    game, numbers = options.analyse(), out.text.numbers
    if left is None:
        out.show(removal_view(game, library.removal(game), numbers), game.rules.source)
    else:
        out.show(depth_view(depth.depth(game, left), numbers), game.rules.source)


def seats(
    count: Annotated[str, argument("N", "Seats at the table.")],
    options: GameOptions,
    out: OutputWithPlot,
) -> None:
    """A whole table against one dealer.

    Example: warodds seats 7 --stake 25
    """
    from warodds.analysis import seats as library
    from warodds.output.views.seats import seats_view

    table = library.seats(options.analyse(), count)
    out.show(seats_view(table, out.text.numbers), table.game.rules.source)


def rounds(
    *,
    count: Annotated[str, argument("N", "Rounds, with a shuffle before each.")],
    bet: Annotated[
        str, option("--bet", "NAME", "main (the default), a side bet, or dealer.")
    ] = MAIN,
    at_least: Annotated[
        str | None,
        option("--at-least", "X", "The chance of this total or more; in money with --stake."),
    ] = None,
    at_most: Annotated[
        str | None, option("--at-most", "X", "The chance of this total or less.")
    ] = None,
    options: GameOptions,
    out: OutputWithPlot,
) -> None:
    """The result of N rounds.

    Example: warodds rounds 1000 --at-least 50
    """
    from warodds.analysis import rounds as library
    from warodds.output.views.rounds import rounds_view

    game, numbers = options.analyse(), out.text.numbers
    result = library.rounds(game, count, bet=bet, digits=numbers.places(6) + 1)
    tails = {}
    for key, text in (("at_least", at_least), ("at_most", at_most)):
        if text is not None:
            with located(f"--{key.replace('_', '-')}"):
                total = read_money(text)
            tails[key] = total, getattr(result, key)(total)
    out.show(rounds_view(result, tails, numbers), game.rules.source)
