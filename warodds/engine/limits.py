"""A regulator's floors and ceilings on the RTP, tested on all that the rules approve."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from sympy import Rational

from warodds.engine.figures import full_name
from warodds.engine.game import Analysis
from warodds.engine.settlement import capped_above, stake_matters
from warodds.engine.strategy import WAR
from warodds.errors import InputError, located, quoted, several, unknown
from warodds.exact import Number, read_proportion
from warodds.game.rules import Rules
from warodds.game.varying import approved_games
from warodds.values import FrozenDict, Record

# A rate, "BET=RATE", a list of those, or a dict of rates by bet.
LimitsLike: TypeAlias = Number | Iterable[Number] | Mapping[str, Number] | None

FLOOR, CEILING = ">=", "<="


class RtpLimit(Record):
    """A floor or a ceiling. With no `bet`, it is for every bet that has none of its own."""

    sign: str
    rate: Rational
    bet: str | None = None


class LimitCheck(Record):
    """One limit, tested on one wager and base, in the game and under the play that test it."""

    game: Analysis
    bet: str
    base: str  # "rtp" or "rtp_wagered"
    sign: str
    limit: Rational
    rtp: Rational | None  # None where the bet is never placed

    @property
    def holds(self) -> bool:
        """Whether the RTP is within the limit."""
        if self.rtp is None:
            return False
        return bool(self.rtp >= self.limit if self.sign == FLOOR else self.rtp <= self.limit)


def read_limits(min_rtp: LimitsLike, max_rtp: LimitsLike) -> tuple[RtpLimit, ...]:
    """The limits as they were typed. Their bets are looked up when they are tested."""
    with located("RTP limit"):
        return (*_read(FLOOR, min_rtp), *_read(CEILING, max_rtp))


def _read(sign: str, given: LimitsLike) -> Iterator[RtpLimit]:
    items = given.items() if isinstance(given, Mapping) else map(_split, several(given))
    for bet, typed in () if given is None else items:
        rate = read_proportion(typed)
        if rate < 0 or (rate > 1 and not str(typed).strip().endswith("%")):
            raise InputError(f"{quoted(typed)} is not a proportion: write it like 85% or 0.85.")
        yield RtpLimit(sign, rate, bet)


def _split(item: object) -> tuple[str | None, object]:
    if isinstance(item, str) and "=" in item:
        bet, _, rate = item.rpartition("=")
        return bet.strip(), rate
    return None, item


def check_limits(game: Analysis, limits: Sequence[RtpLimit]) -> list[LimitCheck]:
    """A check for each paytable, approved shoe, wager and base, and each stake that matters.

    A floor is tested under the game's play, and a ceiling under the play best for that bet.
    """
    games = approved_games(game.rules) if limits else []
    rates: dict[str, dict[str | None, Rational]] = {}
    for limit in limits:
        bet = None if limit.bet is None else _wager(games, limit.bet)
        if rates.setdefault(limit.sign, {}).setdefault(bet, limit.rate) != limit.rate:
            whose = "every other bet" if bet is None else f"the {bet} bet"
            raise InputError(f"RTP limit: {whose} is given two rates: keep one.")
    return [
        check
        for sign, by_bet in rates.items()
        for rules in games
        for bet in rules.wagers
        if (rate := by_bet.get(bet, by_bet.get(None))) is not None
        for check in _checks(_alone(game, rules, bet), bet, sign, rate)
    ]


def _alone(game: Analysis, rules: Rules, bet: str) -> Analysis:
    """One wager under these rules, at its own side stake where that changes its odds."""
    own = game.side_stakes.get(bet) if stake_matters(rules, bet) else None
    return replace(game, rules=rules, stake=own or game.stake, side_stakes=FrozenDict())


def _wager(games: list[Rules], name: str) -> str:
    for rules in games:
        if (bet := rules.bet_called(name)) in rules.wagers:
            return str(bet)
    known = dict.fromkeys(bet for rules in games for bet in rules.wagers)
    raise InputError(f"RTP limit: {unknown('bet', name, known, in_full=True)}")


def _checks(game: Analysis, bet: str, sign: str, rate: Rational) -> Iterator[LimitCheck]:
    _require_limit(game, bet, sign)
    for staked in game.across_stakes(bet):
        for base in ("rtp", "rtp_wagered"):
            played = _played(staked, bet, sign, base)
            yield LimitCheck(played, bet, base, sign, rate, played.figure(full_name(bet, base)))


def _require_limit(game: Analysis, bet: str, sign: str) -> None:
    """Refuse a bet whose RTP falls as its stake grows, if nothing bounds the stake."""
    side_bet, limits = game.rules.side_bets.get(bet), game.rules.limits_of(bet)
    if not side_bet or game.stake:
        return
    if sign == FLOOR and not limits.maximum and (side_bet.has_prize or capped_above(side_bet)):
        raise InputError(
            f"the {bet} bet has a {'prize' if side_bet.has_prize else 'cap'} and no greatest "
            "stake, so a large enough stake is under any floor: give its limits, or a stake."
        )
    if sign == CEILING and not limits.minimum and side_bet.has_prize:
        raise InputError(
            f"the {bet} bet has a prize and no least stake, so a small enough stake is over any "
            "ceiling: give its limits, or a stake."
        )


def _played(game: Analysis, bet: str, sign: str, base: str) -> Analysis:
    if sign == CEILING:
        best = game.played_for(bet, per_wagered=base == "rtp_wagered")
        return best if best.bet(bet).net != game.bet(bet).net else game
    # A bet that this strategy never places is still on offer to a player at war.
    return game if game.bet(bet).total else game.with_strategy(WAR)
