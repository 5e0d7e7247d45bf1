"""Claims about how results spread over many rounds: the volatility index, and bands of RTP."""

import re

from sympy import Rational

from warodds import exact
from warodds.analysis.volatility import margin, read_confidence, round_variance, z_score
from warodds.engine.figures import Kind, full_name
from warodds.engine.game import Analysis
from warodds.errors import InputError, quoted
from warodds.verify.claims import Facts
from warodds.verify.judge.quantities import (
    Meaning,
    Quantity,
    Z,
)

_INDEX_CONFIDENCE = "90%"
_LEAST_SAMPLE = 100_000
_SIZES = {
    "thousand": 10**3,
    "k": 10**3,
    "million": 10**6,
    "m": 10**6,
    "billion": 10**9,
    "bn": 10**9,
}


def volatility_index(bet: str, facts: Facts) -> Meaning:
    """So many standard deviations: the normal z itself, or that of a table, such as 1.645."""
    z = z_score(level := _level(facts.get("confidence") or _INDEX_CONFIDENCE))

    def index(factor: Rational, words: str) -> Quantity:
        return Quantity(
            full_name(bet, "volatility_index"),
            Kind.NUMBER,
            lambda game: exact.square_root(factor**2 * game.placed_bet(bet).net.variance),
            factor,
            is_approximate=True,
            note=f"It is {words} standard deviations, for {exact.plain_rate(level)} confidence.",
        )

    tabled = exact.unscale(exact.rounded(z, 3), 3)
    return Meaning(
        (index(z, f"about {exact.decimal(z, 6)}"), index(tabled, exact.plain(tabled))), Z
    )


def band_end(bet: str, figure: str, facts: Facts, per_wagered: bool) -> Quantity:
    """The foot or the top of a band of RTP over so many rounds."""
    if not facts.get("confidence"):
        raise InputError("a band of RTP needs its confidence: state it, such as 95% confidence.")
    level, rounds = _level(facts["confidence"]), _count(facts["rounds"])
    if not rounds:
        raise InputError(f"{quoted(facts['rounds'])} is not a number of rounds: write it in full.")
    sign = 1 if figure == "maximum_rtp" else -1
    rtp = full_name(bet, "rtp_wagered" if per_wagered else "rtp")

    def measure(game: Analysis) -> Rational:
        variance = round_variance(game.placed_bet(bet), per_wagered) / rounds
        return game.figure(rtp) + sign * margin(variance, level)

    name = f"{rtp}: {'top' if sign > 0 else 'foot'} of band"
    return Quantity(
        name,
        Kind.RATE,
        measure,
        (level, rounds),
        is_approximate=True,
        note="It is a normal approximation.",
    )


def is_one_round(facts: Facts) -> bool:
    """Whether a claim is for one seat's one round. So many rounds are a simulation's size."""
    rounds = _count(facts.get("rounds") or "1")
    return facts.get("seats", "1") == "1" and (rounds in (None, 1) or rounds >= _LEAST_SAMPLE)


def _count(typed: str) -> int | None:
    found = re.match(r"(\d{1,3}(?:[, ]\d{3}){1,4}|\d{1,15})(?![\d.,^e]) ?([a-z]*)", typed)
    return int(re.sub(r"\D", "", found[1])) * _SIZES.get(found[2], 1) if found else None


def _level(typed: str) -> Rational:
    return read_confidence(typed.replace(",", ".").replace(" ", "") + "%" * bool(typed.isdigit()))
