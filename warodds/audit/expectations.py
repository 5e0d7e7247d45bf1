"""What a row of totals should return: as it plainly reads, and under every other reading."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, partial, reduce
from typing import NamedTuple

from sympy import Rational

from warodds.audit import returns
from warodds.audit.results import Doubt, Request, Return
from warodds.audit.returns import ALWAYS_WAR, Moments, Theory
from warodds.audit.total_rows import Row, volumes
from warodds.engine import settlement, strategy
from warodds.engine.plays import Play
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import InputError
from warodds.game.fields import Limits
from warodds.game.rules import MAIN
from warodds.game.varying import approved_games

STAKES = (
    'Give totals for each stake, in a column "stake". If all stakes were equal, give --read '
    '"stake sizes=equal". To allow for any mix within the limits, give --read "stake sizes=mixed".'
)
PLAY = "If every tie was played one way, give --strategy war or --strategy surrender."
RAISES = "The turnover must include raises. If there were none, give --strategy surrender."
SIDE_BETS = 'If no side bet is in the turnover, give --read "{}=main turnover".'
SEATS = "Say how many seats can share the dealer's card, as in --seats 1."
TERMS = "Give the paytable and the shoe that were in force, with --paytable and --decks."
_BELIEVABLE = 4  # standard deviations, in the number of wars


class Wars(NamedTuple):
    """The wars that a turnover needs at its stake, and those that always going to war gives."""

    needed: Rational
    most: Rational
    variance: Rational

    def is_near(self, expected: Rational, seats: int) -> bool:
        """Whether chance can part those needed from those expected."""
        variance = self.variance * expected / self.most if self.most else ZERO
        return bool((self.needed - expected) ** 2 <= (_BELIEVABLE**2 * variance + 1) * seats)


class Expectations:
    """The moments of rows of totals. The rules' limits count only if they are in this currency."""

    def __init__(self, request: Request, has_limits: bool) -> None:
        self.request, self.game, self.rules = request, request.game, request.game.rules
        self.theory, self.has_limits = Theory(self.rules), has_limits
        self.effect = cache(partial(returns.seats_effect, self.game))
        self.others = cache(lambda: list(map(Theory, approved_games(self.rules))))
        self.unit, self.shown_play = cache(_unit), cache(self._shown_play)
        self.plain, self.readings = cache(self._plain), cache(self._readings)
        self.raising = cache(self._raising)

    def limits(self, bet: str) -> Limits:
        """What may be staked on a bet."""
        return self.rules.limits_of(bet) if self.has_limits else Limits()

    def wars(self, row: Row, play: Play = ALWAYS_WAR) -> Wars | None:
        """What the turnover shows of the wars, if the stake is known."""
        if not row.stake:
            return None
        base, raised, chance = self.raising(row.bet, row.stake, play)
        needed = (row.turnover / row.stake - base * row.count) / raised
        return Wars(needed, row.count * chance, row.count * chance * (1 - chance))

    def _raising(self, bet: str, stake: Rational, play: Play) -> tuple[Rational, ...]:
        """What one unit wagers without a war, how much a war adds, and the chance of one."""
        wagers = {x.wagered for x in settlement.paytable(self.rules, bet, stake).values()}
        base, raised = min(wagers), max(wagers) - min(wagers) or ONE
        play = play if self.rules.war else self.game.given_up
        return base, raised, (self.unit(self.theory, bet, play, stake).wagered - base) / raised

    def _shown_play(self, row: Row) -> Play | None:
        """The fixed play that the turnover bears out, with no room for side bets."""
        if row.bet != MAIN or not (wars := self.wars(row)):
            return None
        plays = [self.game.given_up, *strategy.plays(self.rules)]
        expected = ((play, self.wars(row, play) or wars) for play in plays)
        seats = self.request.seats or 1
        return next((play for play, own in expected if wars.is_near(own.most, seats)), None)

    def may_hold_side_bets(self, row: Row) -> bool:
        """Whether part of the turnover may be that of side bets."""
        return bool(self.rules.side_bets and row.mixed_header) and self.shown_play(row) is None

    def _mean_stake(self, row: Row) -> Rational:
        if not settlement.stake_matters(self.rules, row.bet):
            return ONE
        play = self.game.given_up if row.bet == MAIN else ALWAYS_WAR
        return (
            row.stake
            or row.turnover / row.count / self.unit(self.theory, row.bet, play, ONE).wagered
        )

    def _as_played(self, row: Row, theory: Theory) -> Moments:
        """The moments of one unit, under the play that the turnover shows, or else the game's."""
        unit = partial(self.unit, theory, row.bet, stake=self._mean_stake(row))
        if (play := self.shown_play(row)) is not None:
            return unit(play=play)
        wars = row.bet == MAIN and self.wars(row)
        if wars and wars.most and strategy.offered(self.rules)[1:]:
            fought, given_up = (unit(play=play) for play in strategy.plays(self.rules))
            return given_up.mixed(fought, min(max(wars.needed / wars.most, ZERO), ONE))
        is_on_war = row.bet != MAIN and self.rules.side_bets[row.bet].is_on_war
        return unit(play=ALWAYS_WAR if is_on_war else self.game.given_up)

    def _staked(self, row: Row, unit: Moments, is_mixed: bool, seats: int) -> Moments:
        """The moments of the row's turnover. Stakes are most spread if each is at a limit."""
        total, limits = row.turnover / unit.wagered, self.limits(row.bet)
        low, mean, high = limits.minimum or ZERO, total / row.count, limits.maximum or total
        powers = [total * mean, total * mean**2]
        if is_mixed and not row.stake and low < mean < high:
            highs = row.count * (mean - low) / (high - low)
            powers = [highs * high**n + (row.count - highs) * low**n for n in (2, 3)]
        return unit.staked(total, *powers).shared(self.effect(row.bet, seats))

    def _plain(self, row: Row) -> Moments:
        side_bet = self.rules.side_bets.get(row.bet)
        cap, most = side_bet and settlement.capped_above(side_bet), self.limits(row.bet).maximum
        needs_stake = side_bet and (side_bet.has_prize or (cap and not (most and most <= cap)))
        if needs_stake and not row.stake and self.request.readings.get("stake sizes") != "equal":
            raise InputError(
                f'the {row.bet} bet\'s RTP depends on the stake. Add a column "stake".'
            )
        is_mixed = self.request.readings.get("stake sizes") == "mixed"
        return self._staked(
            row, self._as_played(row, self.theory), is_mixed, self.request.seats or 1
        )

    def _other_units(self, row: Row) -> Iterator[tuple[str, Moments]]:
        """The moments of one unit under each other reading, with what would rule that out."""
        stake, plays = self._mean_stake(row), strategy.plays(self.rules)
        own = self._as_played(row, self.theory)
        is_on_war = row.bet != MAIN and self.rules.side_bets[row.bet].is_on_war
        is_shown = row.bet == MAIN and row.stake and not self.may_hold_side_bets(row)
        if self.game.strategy == strategy.BEST and not (is_shown or is_on_war):
            yield from ((PLAY, self.unit(self.theory, row.bet, play, stake)) for play in plays)
        elif self.game.strategy == strategy.BEST and plays[1:] and self.shown_play(row) == plays[1]:
            fought = self.unit(self.theory, MAIN, ALWAYS_WAR, stake)
            yield (
                RAISES,
                fought._replace(wagered=own.wagered, net=fought.net + fought.wagered - own.wagered),
            )
        if self.may_hold_side_bets(row):
            least = row.count * (row.stake or self.limits(MAIN).minimum or 0)
            share = max(1 - least / row.turnover, ZERO)
            for bet in self.rules.side_bets:
                side = self.unit(self.theory, bet, plays[0], self.limits(bet).minimum or ONE)
                for main in (self.unit(self.theory, MAIN, play, stake) for play in plays):
                    yield SIDE_BETS.format(row.mixed_header), main.mixed(side, share)
        for theory in self.others():
            if row.bet in theory.rules.wagers and (other := self._as_played(row, theory)) != own:
                yield TERMS, other

    def _readings(self, row: Row) -> list[tuple[str, Moments]]:
        is_mixed = self.request.readings.get("stake sizes") != "equal"
        seats = self.request.seats or returns.most_seats(self.rules)
        units = [("", self._as_played(row, self.theory)), *self._other_units(row)]
        return [(words, self._staked(row, unit, is_mixed, seats)) for words, unit in units]

    def doubt(self, rows: Sequence[Row], test: Return, effect: Rational = ONE) -> Doubt | None:
        """The kindest reading of these rows, if they leave anything open."""
        is_low = test.actual < test.theoretical
        kindest, asked = Moments(), []
        for row in rows:
            readings, plain = self.readings(row), self.plain(row)
            helping = [(x, m) for x, m in readings if (m.net < plain.net) == is_low]
            net = (min if is_low else max)(moments.net for _, moments in readings)
            widest = max((moments for _, moments in readings), key=lambda each: each.second)
            kindest = kindest.plus(widest._replace(net=net))
            is_stake_known = row.stake or "stake sizes" in self.request.readings
            asked += [] if is_stake_known else [STAKES]
            asked += [words for words, moments in helping if moments.net != plain.net]
        asked += [] if self.request.seats else [SEATS]
        other = returns.compared("", "", *volumes(rows), kindest.shared(effect))
        is_within = (other.actual >= other.theoretical) == is_low
        words = " ".join(dict.fromkeys(filter(None, asked)))
        return Doubt(words, Decimal(1) if is_within else other.chance) if words else None

    def total(self, rows: Sequence[Row]) -> Moments:
        """The plain moments of some rows together."""
        return reduce(Moments.plus, map(self.plain, rows))


def _unit(theory: Theory, bet: str, play: Play, stake: Rational) -> Moments:
    if not (chances := theory.chances(bet, stake, play)):
        raise InputError(f"the {bet} bet is never placed under these rules.")
    return theory.unit(bet, chances, stake)
