"""An operator's totals: the RTP of each row and of all, against the band for its volume."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import accumulate

from sympy import Rational

from warodds.audit import returns, tails
from warodds.audit.results import Breach, Notebook, Request, Return, Section
from warodds.audit.returns import Moments
from warodds.audit.total_rows import Row, volumes, without_sums
from warodds.engine import settlement
from warodds.engine.settlement import ONE, ZERO
from warodds.engine.strategy import SURRENDER, offered
from warodds.errors import InputError, plural
from warodds.exact import percent, square_root, truncated, unscale
from warodds.game.cards import ALL_RANKS
from warodds.game.rules import MAIN
from warodds.game.wording import limits_in_words
from warodds.progress import track

MOST_EXACT = 25  # rows, the least likely first: an exact tail can take a second
VOLUMES = "turnover against stakes and limits"
_BELIEVABLE = Rational(1, 10**6)  # a number of raises less likely than this is not the stake's


def audit_totals(rows: Sequence[Row], name: str, request: Request, book: Notebook) -> Section:
    """Each row's return, then that of each bet, and of all."""
    judge, kept, found = _Judge(request, book), [], []
    own, sums = without_sums(rows, book)
    if sums:
        book.notes.append(f"{plural(sums, 'row')} of sums: they add up, and are not counted again.")
    for row in track(own, len(own), "Comparing"):
        try:
            found.append(judge.compared(row.label or row.place, [row]))
            kept.append(row)
        except InputError as error:
            book.problems.append(f"{row.place}: {error}")
    for index in sorted(range(len(kept)), key=lambda n: found[n].chance)[:MOST_EXACT]:
        found[index] = judge.refined(found[index], [kept[index]])
    by_bet = {bet: [row for row in kept if row.bet == bet] for bet in request.game.wagers}
    by_bet = {bet: own for bet, own in by_bet.items() if own}
    for own in by_bet.values():
        if len(own) > 1:
            whole = judge.refined(judge.compared("all", own), own)
            found.append(replace(whole, running=tuple(judge.running(own))))
    if len(by_bet) > 1:
        found.append(judge.across_bets(list(by_bet.values())))
    for row in kept:
        if words := judge.impossible(row):
            book.breaches.append(Breach(VOLUMES, words, 1, (row.place,)))
    if any(row.stake or limits_in_words(request.game.rules, row.bet) for row in kept):
        book.made.append(VOLUMES)
    book.not_made["payouts and cards"] = "they need a hand log"
    book.notes.append(
        f"{request.seats} seats were taken to share each dealer's card."
        if request.seats > 1
        else "No seats were taken to share a dealer's card; --seats widens the bands for that."
    )
    sizes, currency = (len(kept) + sums, sum(row.count for row in kept)), judge.rules.currency
    return book.section(name, "totals", *sizes, returns=found, currency=currency)


class _Judge:
    def __init__(self, request: Request, book: Notebook) -> None:
        self.game, self.rules, self.book = request.game, request.game.rules, book
        self.effect = cache(partial(returns.seats_effect, self.game, count=request.seats))
        self.moments = cache(self._moments)
        self.chances = cache(
            lambda bet, play: returns.outcome_chances(self.rules, bet, returns.shares_of(play))
        )

    def _moments(self, row: Row, play: frozenset[int]) -> Moments:
        """What the row's turnover is expected to give, for the stakes that it may be made of."""
        rules, bet, limits = self.rules, row.bet, self.rules.limits_of(row.bet)
        if not (chances := self.chances(bet, play)):
            raise InputError(f"the {bet} bet is never placed with {self.game.play}.")
        cap = settlement.capped_above(rules.side_bets[bet]) if bet != MAIN else None
        if cap and not row.stake and (limits.maximum is None or cap < limits.maximum):
            raise InputError(f"the {bet} bet's win is capped, so its RTP needs a stake level.")
        total = row.turnover / returns.unit_moments(rules, bet, chances, ONE).wagered
        mean = total / row.count
        unit = returns.unit_moments(rules, bet, chances, row.stake or mean)
        low, high = limits.minimum or ZERO, limits.maximum
        if row.stake or high is None or not low < mean < high:
            if not row.stake:
                self.book.notes.append(
                    f"With no stake level, equal stakes were assumed on the {bet} bet. "
                    "Mixed stakes would make its true band wider."
                )
            return unit.staked(total, total * mean, total * mean**2).shared(self.effect(bet))
        self.book.notes.append(
            f"With no stake level, the {bet} bet's band is the widest that its limits allow "
            f"({limits_in_words(rules, bet)})."
        )
        highs = row.count * (mean - low) / (high - low)  # the most spread: each bet at a limit
        squares, cubes = (highs * high**n + (row.count - highs) * low**n for n in (2, 3))
        return unit.staked(total, squares, cubes).shared(self.effect(bet))

    def _sum(self, rows: Sequence[Row], play: frozenset[int]) -> Moments:
        return reduce(Moments.plus, (self.moments(row, play) for row in rows))

    def compared(self, name: str, rows: Sequence[Row]) -> Return:
        """The return of rows of one bet. A low one is also set against giving up every tie."""
        bet, play = rows[0].bet, self.game.surrendered
        own = self._sum(rows, play)
        result = returns.compared(name, bet, *volumes(rows), own)
        could_give_up = len(offered(self.rules)) > 1 and play != ALL_RANKS
        if not (
            could_give_up and result.actual < result.theoretical and self.chances(bet, ALL_RANKS)
        ):
            return result
        other = returns.compared(name, bet, *volumes(rows), given_up := self._sum(rows, ALL_RANKS))
        if other.theoretical >= result.theoretical:
            return result
        # A share of the ties is a share of the rounds, which wager less when they are given up.
        sizes = [
            returns.unit_moments(self.rules, bet, self.chances(bet, x), ONE)
            for x in (play, ALL_RANKS)
        ]
        gain = result.actual - 1
        above, below = (
            (m.net / m.wagered - gain) * x.wagered
            for m, x in zip((own, given_up), sizes, strict=True)
        )
        share = above / (above - below) if below < 0 else ONE
        if _shows_raises(rows, (sizes[0].wagered - 1) * (1 - share / 2)):
            return result
        return replace(result, if_surrendered=other, surrender_share=share)

    def refined(self, result: Return, rows: Sequence[Row]) -> Return:
        """The return with an exact chance, if the turnover bears out one stake and the play."""
        (stake, *others), bet = {row.stake for row in rows}, result.bet
        if others or not stake or self.effect(bet) != 1:
            return result
        table = settlement.paytable(self.rules, bet)
        most = max(each.wagered for each in table.values())
        chances = self.chances(bet, self.game.surrendered).items()
        war = sum((p for outcome, p in chances if table[outcome].wagered > 1), ZERO)
        raises = (result.wagered / stake - result.count) / (most - 1 or 1)
        if raises.q != 1 or not 0 <= raises <= result.count:
            return result
        if not _is_believable(int(raises), result.count, war):
            if not raises:
                self.book.notes.append(
                    "A turnover holds no raises: no one went to war, or raises were left out. "
                    "Bands are per amount wagered, with raises."
                )
            return result
        return returns.made_exact(result, self.game, stake)

    def across_bets(self, by_bet: list[list[Row]]) -> Return:
        """The return of all bets. They may share their rounds, so their deviations are added."""
        parts = [self._sum(rows, self.game.surrendered) for rows in by_bet]
        spread = sum(unscale(truncated(square_root(x.second), 12), 12) for x in parts)
        whole = reduce(Moments.plus, parts)
        rows = [row for own in by_bet for row in own]
        effect = spread**2 / whole.second if whole.second else ONE
        return returns.compared("all", "all", *volumes(rows), whole.shared(effect))

    def running(self, rows: Sequence[Row]) -> Iterator[tuple[int, Rational, Rational]]:
        """The bets, RTP and variance after each row."""
        count, net = 0, ZERO
        each = (self.moments(row, self.game.surrendered) for row in rows)
        for row, moments in zip(rows, accumulate(each, Moments.plus), strict=True):
            count, net = count + row.count, net + row.net
            yield count, 1 + net / moments.wagered, moments.second / moments.wagered**2

    def impossible(self, row: Row) -> str:
        """Why the row's turnover cannot come of its stake or of the limits, if it cannot."""
        limits, money = self.rules.limits_of(row.bet), self.rules.money
        most = max(each.wagered for each in settlement.paytable(self.rules, row.bet).values())
        words = f"the limits of the {row.bet} bet ({limits_in_words(self.rules, row.bet)})"
        if row.stake and limits.nearest(row.stake) != row.stake:
            return f"A stake of {money(row.stake)} is outside {words}"
        low, high = row.stake or limits.minimum or 0, row.stake or limits.maximum
        if row.turnover < row.count * low or (high and row.turnover > row.count * high * most):
            within = f"at {money(row.stake)}" if row.stake else f"within {words}"
            return f"{plural(row.count, 'round')} {within} cannot turn over {money(row.turnover)}"
        return self._too_many_wars(row, most) if row.stake and most > 1 else ""

    def _too_many_wars(self, row: Row, most: Rational) -> str:
        """A stake may be a rounded average, so a small excess of raises is let pass."""
        table, money = settlement.paytable(self.rules, row.bet), self.rules.money
        play = ALL_RANKS if self.game.strategy == SURRENDER else frozenset[int]()
        chances = self.chances(row.bet, play).items()
        war = sum((p for outcome, p in chances if table[outcome].wagered > 1), ZERO)
        share = (row.turnover / row.stake / row.count - 1) / (most - 1)
        if share < war + Rational(1, 100) or (
            war and _is_believable(int(share * row.count), row.count, war)
        ):
            return ""
        return (
            f"A turnover of {money(row.turnover)} at {money(row.stake)} needs a war in "
            f"{percent(share, 1)} of rounds, where at most {percent(war, 1)} is to be expected"
        )


def _shows_raises(rows: Sequence[Row], least: Rational) -> bool:
    """Whether stakes are given, and the turnover holds over so much in raises a unit staked."""
    stakes = [row.count * row.stake for row in rows if row.stake]
    if len(stakes) < len(rows) or not least:
        return False
    return bool(sum(row.turnover for row in rows) / sum(stakes) - 1 > least)


def _is_believable(wars: int, rounds: int, chance: Rational) -> bool:
    return bool(tails.binomial_tail(wars, rounds, chance)[0] >= tails.from_chance(_BELIEVABLE))
