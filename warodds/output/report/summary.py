"""The summary: the verdict, then what each wager returns and what it can cost the house."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from sympy import Rational

from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.engine.settlement import capped_above, paid_odds
from warodds.engine.strategy import WAR
from warodds.engine.terms import is_same_game
from warodds.exact import truncated, unscale
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN
from warodds.game.varying import vary
from warodds.output.document import Block, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.report.filing import AS_WRITTEN, Filing, Notice
from warodds.output.views.game import favour_notices
from warodds.output.views.verify import summary
from warodds.values import FrozenDict
from warodds.verify.judge.verdicts import Verdict

RTP_RANGE = {
    "minimum_rtp": "minimum RTP per initial bet",
    "maximum_rtp": "maximum RTP per initial bet",
    "minimum_rtp_wagered": "minimum RTP per amount wagered",
    "maximum_rtp_wagered": "maximum RTP per amount wagered",
}
_AS_PLAYED = {
    "house_edge": "house advantage per initial bet",
    "rtp": "RTP per initial bet",
    "rtp_wagered": "RTP per amount wagered",
}
_NO_LIMIT = "no limit"
_BY_STAKE = (
    " A fee or a cap makes a wager's return depend on its stake, so it is also given at the limits "
    "that the rules set. Where they set none, a smaller stake under a fee, or a larger one under a "
    "cap, returns less than is shown."
)

_Rows = Callable[[Analysis, str, Numbers], Iterator[dict[str, str]]]


def summary_blocks(filing: Filing) -> Iterator[Block]:
    """The verdict and every notice, then a row for each wager and paytable."""
    yield _verdict(filing)
    games = filing.paytables
    for name, game in games.items():
        start = f"Under {filing.in_words([name])}, the" if filing.has_paytables else "The"
        yield from (Notice(each.text) for each in favour_notices(game, filing.numbers, start))
    yield from (Notice(f"Warning: {words}") for words in filing.warnings)
    yield from map(Paragraph, filter(None, dict.fromkeys(g.rules.note for g in games.values())))
    yield Heading("Return to player, from the worst play to the best", 2)
    yield (table := _table(filing, "rtp-range", _range_rows))
    yield Paragraph(
        "Each end is under the play that is worst, or best, for that wager itself. The amount "
        "wagered includes raises; a side bet has none, and its initial bet is its own stake."
        + _BY_STAKE
        * ("stake" in table.headers)
    )
    yield Heading("Greatest liability", 2)
    yield from _liability_blocks(filing)
    yield Heading("Odds under the play assumed", 2)
    yield _table(filing, "odds", _odds_rows)
    yield Paragraph(
        "True odds are losses to wins, with pushes left out. House advantage is the house edge. "
        "Fractions in this report are exact; decimals are rounded."
    )


def _verdict(filing: Filing) -> Block:
    if (checked := filing.verification) is None:
        return Paragraph("No claims were submitted, so this report gives no verdict.")
    own = {(g.rules.label, g.shoe, g.play) for g in (filing.game, *filing.paytables.values())}
    judged = {(v.game.rules.label, v.game.shoe, v.game.play) for v in checked.claims}
    filed = [game.rules for game in (filing.game, *filing.paytables.values())]
    rules = [game.rules for game in dict.fromkeys(v.game for v in checked.verdicts)]
    if rules and not any(is_same_game(one, other) for one in rules for other in filed):
        words = "Nothing was checked for the rules and shoe of this report. For others:"
        return Notice(f"{words} {summary(checked)}")
    limited = {game.shoe for game in filed} >= {v.game.shoe for v in checked.limits}
    others = " Some are for other rules, shoes or strategies: see Claims." * bool(
        judged - own or not limited
    )
    if checked.claims and (names := _without_verdicts(filing, checked.claims)):
        others += f" No claim was checked under {filing.in_words(names)}."
    if checked.limits and filing.has_paytables:
        names = _without_verdicts(filing, checked.limits)
        covered = f"were not tested under {filing.in_words(names)}" if names else ""
        others += f" The RTP limits {covered or 'were tested under every paytable'}."
    return Notice(f"{summary(checked)}{others}", is_adverse=not checked.passed)


def _without_verdicts(filing: Filing, verdicts: Iterable[Verdict]) -> list[str]:
    """The paytables that none of these verdicts is for."""
    judged = [game.rules for game in dict.fromkeys(verdict.game for verdict in verdicts)]
    return [
        name
        for name, game in filing.paytables.items()
        if filing.has_paytables and not any(is_same_game(game.rules, each) for each in judged)
    ]


def _table(filing: Filing, name: str, rows_of: _Rows) -> Table:
    """A table of every wager and paytable, without the columns that would tell nothing."""
    rows = [
        {"paytable": paytable or AS_WRITTEN, "wager": bet, "shoe": str(game.shoe), **row}
        for paytable, game in filing.paytables.items()
        for bet in game.wagers
        for row in rows_of(game, bet, filing.numbers_for(game))
    ]
    idle = {
        "paytable": not filing.has_paytables,
        "shoe": all(game.shoe == filing.game.shoe for game in filing.paytables.values()),
        "stake": all(row.get("stake") == "any" for row in rows),
    }
    headers = [header for header in rows[0] if not idle.get(header)]
    words = ("paytable", "wager", "shoe", "play", "payout odds")
    align = "".join("l" if header in words else "r" for header in headers)
    return Table(headers, [[row[header] for header in headers] for row in rows], align, name=name)


def at_each_stake(game: Analysis, bet: str) -> list[Analysis]:
    """The game at each stake that is shown for a wager, the least first.

    A game with no stake stands for every stake below the cap, or for one that outweighs the fee.
    """
    games = {each.stake_on(bet): each for each in game.across_stakes(bet)}
    stakes, above = sorted(filter(None, games)), _capped_above(game, bet)
    if None in games:
        stakes = [None, *(x for x in stakes if x > above)] if above else [*stakes, None]
    return [games[stake] for stake in stakes]


def _capped_above(game: Analysis, bet: str) -> Rational | None:
    return None if bet == MAIN else capped_above(game.rules.side_bets[bet])


def _stake(game: Analysis, staked: Analysis, bet: str, numbers: Numbers) -> str:
    """The stake of one of those games, in words."""
    above = _capped_above(game, bet)
    if not (game.rules.fee if bet == MAIN else above):
        return "any"
    if stake := staked.stake_on(bet):
        return numbers.money(stake)
    if not above:
        return "unbounded"
    whole_cents = unscale(truncated(above, 2), 2) or above
    return f"up to {numbers.money(game.rules.limits_of(bet).nearest(whole_cents))}"


def _range_rows(game: Analysis, bet: str, numbers: Numbers) -> Iterator[dict[str, str]]:
    for each in at_each_stake(game, bet):
        yield {
            "stake": _stake(game, each, bet, numbers),
            **{words: numbers.percent(each.figure(f"{bet}.{f}")) for f, words in RTP_RANGE.items()},
            "greatest payout": numbers.figure(Kind.ODDS, each.figure(f"{bet}.greatest_payout")),
        }


def _odds_rows(game: Analysis, bet: str, numbers: Numbers) -> Iterator[dict[str, str]]:
    shown, rules = game if game.stake else at_each_stake(game, bet)[0], game.rules
    side_bet, stake = rules.side_bets.get(bet), shown.stake_on(bet)
    odds = [paid_odds(side_bet, x.odds, stake) for x in side_bet.pays] if side_bet else [rules.win]
    shown = shown if shown.bet(bet).total else shown.with_strategy(WAR)
    yield {
        "play": shown.play,
        "stake": _stake(game, shown, bet, numbers),
        "true odds": numbers.figure(Kind.ODDS, shown.figure(f"{bet}.true_odds")),
        "payout odds": ", ".join(map(write_odds, odds)),
        **{words: numbers.percent(shown.figure(f"{bet}.{f}")) for f, words in _AS_PLAYED.items()},
    }


def greatest_liability(game: Analysis, bet: str) -> Rational | None:
    """The most that one wager can win at its maximum stake, after any cap; None if unbounded."""
    stake, side_bet = game.rules.limits_of(bet).maximum, game.rules.side_bets.get(bet)
    at_limit = replace(game, stake=stake or game.stake, side_stakes=FrozenDict())
    payout = at_limit.figure(f"{bet}.greatest_payout")
    if payout is None or payout <= 0:
        return Rational(0)
    return payout * stake if stake else side_bet and side_bet.max_win


def _liability_rows(game: Analysis, bet: str, numbers: Numbers) -> Iterator[dict[str, str]]:
    dealer = game.rules.dealer if bet == MAIN and not game.rules.limits_of(bet).maximum else None
    tables = {
        f"{bet}, table {table.name}": replace(
            game, rules=vary(game.rules, {"limits": {"maximum": table.maximum}})
        )
        for table in (dealer.tables if dealer else ())
    }
    for wager, there in (tables or {bet: game}).items():
        amounts = {
            "maximum stake": there.rules.limits_of(bet).maximum,
            "greatest liability": greatest_liability(there, bet),
        }
        cells = {
            words: _NO_LIMIT if x is None else numbers.money(x) for words, x in amounts.items()
        }
        yield {"wager": wager, **cells}


def _liability_blocks(filing: Filing) -> Iterator[Block]:
    table = _table(filing, "liability", _liability_rows)
    if all(row[-1] == _NO_LIMIT for row in table.rows):
        words = "The rules give no maximum stake and no cap, so they set no limit to the liability."
    else:
        yield table
        words = (
            "Each is the most that one seat can win on that wager in a round, at its maximum stake "
            "and after any cap. The stake that is handed back is not counted, nor is any fee."
        )
    yield Paragraph(words)
