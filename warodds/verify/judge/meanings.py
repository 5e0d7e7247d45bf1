"""What a claim measures, with the other things that its name might mean."""

from dataclasses import replace
from functools import partial

from sympy import Expr, Rational

from warodds.engine import settlement
from warodds.engine.figures import MAIN_FIGURES, Kind, catalogue, full_name
from warodds.engine.game import Analysis
from warodds.errors import InputError
from warodds.game.rules import DEALER, MAIN
from warodds.verify.claims import Claim, Facts
from warodds.verify.judge.events import event_of
from warodds.verify.judge.quantities import (
    BASE,
    STAKE,
    WARS,
    Meaning,
    Measure,
    Quantity,
    catalogued,
    chance_of,
    pay_of,
    returns_of,
    total_of,
)
from warodds.verify.judge.spreads import band_end, is_one_round, volatility_index

_OF_ONE_ROUND = ("standard_deviation", "variance", "win_probability", "probability", "net")
_PER_INITIAL_BET = ("standard_deviation", "variance", "volatility_index")


def check_terms(claim: Claim, game: Analysis, bet: str) -> None:
    """Refuse a claim that states a base or a span on which its figure is not worked out."""
    facts, figure = claim.facts, claim.facts["figure"]
    if facts.keys() & {"rounds", "seats"} and not is_one_round(facts):
        is_an_amount = (
            figure in ("house_edge", "expected_value", "return") and "%" not in claim.text
        )
        if figure in _OF_ONE_ROUND or is_an_amount:
            raise InputError("only a figure for one round at one seat can be checked.")
    if facts.get("base") == "wagered" and game.bet(bet).wagered.mean != 1:
        is_a_share = figure in ("return", "rtp", "expected_value") and bool(claim.line)
        if figure in _PER_INITIAL_BET or is_a_share:
            raise InputError("that figure is per initial bet, and on no other base.")


def meaning_of(game: Analysis, bet: str, facts: Facts) -> Meaning:
    """What a claim that is not a row of an outcome table measures."""
    figure, base, cues = facts["figure"], facts.get("base"), facts.get("event")
    is_of_raise = facts.get("of") == "raise" and figure in ("payout", "odds", "net")
    cues = (*(cues or ()), "raise") if is_of_raise else cues
    if bet == DEALER and figure in ("net", "payout") and cues:
        outcome = _one_outcome(game, MAIN, cues)
        return Meaning((catalogued(game, bet, "net", outcome=outcome),))
    if facts.get("given"):
        return Meaning((_given_a_tie(game, bet, figure),))
    if cues and figure in ("payout", "odds", "net"):
        return Meaning((pay_of(game, bet, _one_outcome(game, bet, cues), "raise" in cues),))
    if facts.get("of") and figure in ("probability", "return"):
        raise InputError("that figure is not known for the raise alone.")
    if figure == "probability":
        return Meaning((_chance(game, bet, cues or ("win",)),))
    if cues and cues != ("total",):
        outcomes = event_of(game.bet(bet), cues).outcomes
        return returns_of(game, bet, outcomes, f"{_in_words(outcomes)}: return", figure)
    if figure == "return":
        names = (name + "_wagered" * (base == "wagered") for name in ("expected_value", "rtp"))
        options = (catalogued(game, bet, name) for name in names)
        return Meaning(tuple(options), STAKE)
    if figure == "odds":
        rival = {"the true odds against": catalogued(game, bet, "true_odds").measure}
        return Meaning((replace(catalogued(game, bet, "payout"), rivals=rival),))
    if figure == "volatility_index":
        return volatility_index(bet, facts)
    if figure in ("minimum_rtp", "maximum_rtp") and facts.get("rounds"):
        ends = (band_end(bet, figure, facts, per_wagered) for per_wagered in _bases(base))
        return Meaning(tuple(ends), BASE)
    if figure in ("minimum_edge", "maximum_edge"):
        name = "maximum_rtp" if figure == "minimum_edge" else "minimum_rtp"
        rtp = catalogued(game, bet, f"{name}_wagered" if base == "wagered" else name)
        return Meaning(
            (Quantity(full_name(bet, figure), Kind.RATE, partial(_less, rtp.measure), base),)
        )
    if figure == "max_win" and not _limit(bet, figure, None, game):  # then it is in bets
        return Meaning((catalogued(game, bet, "greatest_payout"),))
    if figure in ("minimum_bet", "maximum_bet", "max_win"):
        table = facts.get("table")
        return Meaning(
            (
                Quantity(
                    full_name(bet, figure), Kind.MONEY, partial(_limit, bet, figure, table), table
                ),
            )
        )
    is_an_average = figure == "net" and bet != DEALER
    return _of_the_catalogue(game, bet, "expected_value" if is_an_average else figure, facts)


def _of_the_catalogue(game: Analysis, bet: str, name: str, facts: Facts) -> Meaning:
    if (
        bet == DEALER
        and name in ("house_edge", "expected_value")
        and facts.get("base") != "wagered"
    ):
        rival = {"the house edge": catalogued(game, MAIN, "house_edge").measure}
        return Meaning((replace(catalogued(game, bet, "edge"), rivals=rival),))
    entry, base = catalogue(bet).get(name), facts.get("base")
    if entry and base == "initial" and "wagered" in entry.per and game.bet(bet).wagered.mean != 1:
        raise InputError(f"the {entry.label} is {entry.per_for(bet)}, and on no other base.")
    if entry and entry.wagered and base != "initial":
        wagered = catalogued(game, bet, entry.wagered)
        if base == "wagered":
            return Meaning((wagered,))
        if "rtp" in name:
            return Meaning((catalogued(game, bet, name), wagered), BASE)
    return Meaning((catalogued(game, bet, name, table=facts.get("table")),))


def _bases(base: str | None) -> tuple[bool, ...]:
    return (False, True) if base is None else (base == "wagered",)


def _one_outcome(game: Analysis, bet: str, cues: tuple[str, ...]) -> str:
    """The outcome that a pay is for. "Win" and "war" mean the plainest win that they cover."""
    if {"first", "raise"} <= set(cues) and "push" not in cues:
        raise InputError("cannot tell whether that pay is on the bet, the raise or both.")
    table = game.bet(bet)
    named = event_of(table, cues).outcomes
    side_bet = game.rules.side_bets.get(bet)
    plain = (
        side_bet.pays[side_bet.base_line].name
        if side_bet and side_bet.base_line is not None
        else None
    )
    if len(named) == 1:
        return min(named)
    for name in (
        plain,
        settlement.WIN,
        settlement.LOSE,
        *[settlement.WAR_WON] * ("tie" not in cues),
    ):
        if name in named:
            return str(name)
    raise InputError("cannot tell which outcome that pay is for.")


def _chance(game: Analysis, bet: str, cues: tuple[str, ...]) -> Quantity:
    """The chance of an event in one round. Its name may also mean a chance given a tie."""
    table = game.bet(bet)
    outcomes = event_of(
        table, (*cues[: cues.index("given")], "war") if "given" in cues[1:] else cues
    ).outcomes
    own = chance_of(bet, outcomes, f"{_in_words(outcomes)}: probability")
    if bet in game.rules.side_bets:
        is_any_win = outcomes == {outcome.name for outcome in table.outcomes} - {settlement.LOSE}
        return catalogued(game, bet, "win_probability") if is_any_win else own
    ties = frozenset(outcome.name for outcome in table.outcomes) - {settlement.WIN, settlement.LOSE}
    wins = frozenset(outcome.name for outcome in table.outcomes if outcome.pays > 0)

    def given_a_tie(some: frozenset[str], there: Analysis) -> Rational | None:
        fought = chance_of(bet, WARS, "").measure(there)
        return chance_of(bet, some, "").measure(there) / fought if fought else None

    if outcomes < WARS:
        given = partial(given_a_tie, outcomes)
        rivals: dict[str, Measure] = {
            "its chance with tied wars counted in": partial(
                given_a_tie, outcomes | {settlement.WAR_TIED}
            )
        }
        if "given" in cues:
            return Quantity(
                f"{own.name}, given a war", Kind.PROBABILITY, given, outcomes, rivals=rivals
            )
        rivals["the chance given a war"] = given
        rivals["the chance with tied wars counted in"] = chance_of(
            bet, outcomes | {settlement.WAR_TIED}, ""
        ).measure
        rivals["the chance for the whole round"] = chance_of(
            bet, wins if outcomes <= wins else frozenset(o.name for o in table.outcomes) - wins, ""
        ).measure
        return replace(own, rivals=rivals)
    first = outcomes & {settlement.WIN, settlement.LOSE}
    rivals = (
        {"the chance on the first card": chance_of(bet, first, "").measure}
        if first and first != outcomes
        else {}
    )
    names = {
        ties: "tie_probability",
        wins: "win_probability",
        frozenset({settlement.WIN}): "first_card_win_probability",
    }
    if bet == MAIN and names.get(outcomes) in MAIN_FIGURES:
        own = catalogued(game, bet, names[outcomes])
    return replace(own, rivals=rivals)


def _given_a_tie(game: Analysis, bet: str, figure: str) -> Quantity:
    """What the play on a tie is worth, once the cards have tied."""
    if bet != MAIN or figure not in ("expected_value", "return", "net", "house_edge"):
        raise InputError("given a tie, only the main bet's expected value is known.")
    ties = frozenset(o.name for o in game.bet().outcomes) - {settlement.WIN, settlement.LOSE}
    sign = -1 if figure == "house_edge" else 1

    def measure(there: Analysis) -> Rational | None:
        chance = total_of(MAIN, ties, lambda _: settlement.ONE, there)
        return total_of(MAIN, ties, lambda net: sign * net / chance, there) if chance else None

    return Quantity(
        f"{'house edge' if sign < 0 else 'expected value'}, given a tie", Kind.RATE, measure
    )


def _in_words(outcomes: frozenset[str]) -> str:
    return " or ".join(sorted(outcomes)) or "no such outcome"


def _less(measure: Measure, game: Analysis) -> Expr | None:
    return None if (value := measure(game)) is None else 1 - value


def _limit(bet: str, figure: str, table: str | None, game: Analysis) -> Rational | None:
    if figure == "max_win":
        return game.rules.side_bets[bet].max_win if bet in game.rules.side_bets else None
    dealer = game.rules.dealer
    limits = dealer.table(table) if dealer and table else game.rules.limits_of(bet)
    return getattr(limits, figure.removesuffix("_bet"))
