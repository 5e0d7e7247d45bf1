"""The verifier's own floor and ceiling on the RTP, tested on every wager that the rules offer."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Rational

from warodds import exact
from warodds.engine.figures import full_name
from warodds.engine.game import Analysis
from warodds.engine.settlement import capped_above
from warodds.engine.strategy import WAR
from warodds.errors import InputError, located, quoted
from warodds.game.varying import every_paytable
from warodds.verify.judge.verdicts import HOLDS, WRONG, Verdict

PLACE = "RTP limit"
FLOOR, CEILING = ">=", "<="


def read_rtp(value: object) -> Rational:
    """A floor or a ceiling."""
    with located(PLACE):
        limit = exact.read_proportion(value)
        if limit < 0 or (limit > 1 and not str(value).strip().endswith("%")):
            raise InputError(f"{quoted(value)} is not a proportion: write it like 85% or 0.85.")
    return limit


def limit_verdicts(game: Analysis, sign: str, limit: Rational) -> Iterator[Verdict]:
    """A verdict for each paytable, wager and base, and each stake that changes its odds.

    A floor is tested under the game's play, and a ceiling under the play best for that bet.
    """
    for rules in every_paytable(game.rules).values():
        own = replace(game, rules=rules)
        for bet in own.wagers:
            if sign == FLOOR:
                _require_greatest_stake(own, bet)
            for staked in own.across_stakes(bet):
                for name in ("rtp", "rtp_wagered"):
                    yield _verdict(_played(staked, bet, sign, name), bet, name, sign, limit)


def _require_greatest_stake(game: Analysis, bet: str) -> None:
    side_bet = game.rules.side_bets.get(bet)
    if (
        side_bet
        and capped_above(side_bet)
        and not (game.stake or game.rules.limits_of(bet).maximum)
    ):
        raise InputError(
            f"the {bet} bet has a cap and no greatest stake, so a large enough stake is under any "
            "floor: give its limits, or a stake."
        )


def _played(game: Analysis, bet: str, sign: str, name: str) -> Analysis:
    if sign == CEILING:
        best = game.played_for(bet, per_wagered=name == "rtp_wagered")
        return best if best.bet(bet).net != game.bet(bet).net else game
    # A bet that this strategy never places is still on offer to a player at war.
    return game if game.bet(bet).total else game.with_strategy(WAR)


def _verdict(game: Analysis, bet: str, name: str, sign: str, limit: Rational) -> Verdict:
    rtp = game.figure(full_name(bet, name))
    holds = rtp is not None and (rtp >= limit if sign == FLOOR else rtp <= limit)
    correct = "undefined" if rtp is None else exact.percent(rtp, 4)
    claimed, status = f"{sign}{exact.plain_rate(limit)}", HOLDS if holds else WRONG
    return Verdict(PLACE, game, bet, full_name(bet, name), claimed, status, rtp, correct)
