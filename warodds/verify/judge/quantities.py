"""What a claim measures: a function of the game, with the other things that it might mean."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from sympy import Expr, Rational

from warodds import exact
from warodds.analysis.volatility import margin, read_confidence, round_variance, z_score
from warodds.engine import settlement
from warodds.engine.figures import MAIN_FIGURES, Kind, catalogue, find_figure, full_name
from warodds.engine.game import Analysis
from warodds.errors import InputError, quoted
from warodds.game.rules import DEALER, MAIN
from warodds.verify.claims import Facts
from warodds.verify.judge.events import event_of

Measure = Callable[[Analysis], Expr | None]

BASE, STAKE, Z = "base", "stake", "z"  # the conventions that a table may leave open
_INDEX_CONFIDENCE = "90%"
_WARS = frozenset(settlement.WAR_OUTCOMES.values())
_OF_MONEY = ("house_edge", "expected_value", "rtp", "standard_deviation", "average_wager")
_SIZES = {
    "thousand": 10**3,
    "k": 10**3,
    "million": 10**6,
    "m": 10**6,
    "billion": 10**9,
    "bn": 10**9,
}


@dataclass(frozen=True, eq=False)
class Quantity:
    """One thing that can be measured in any game."""

    name: str
    kind: Kind
    measure: Measure
    key: object = None  # the same for equal measures, where the name does not tell them apart
    is_exact: bool = False  # it is never rounded
    is_rtp: bool = False
    is_approximate: bool = False
    note: str = ""
    rivals: Mapping[str, Measure] = field(default_factory=dict)  # what its name may also mean


@dataclass(frozen=True, eq=False)
class Meaning:
    """A claim's quantity, or two where a convention of its table must choose."""

    options: tuple[Quantity, ...]
    convention: str = ""


def meaning_of(game: Analysis, bet: str, facts: Facts) -> Meaning:
    """What a claim that is not a row of an outcome table measures."""
    figure, base, cues = facts["figure"], facts.get("base"), facts.get("event")
    is_of_raise = facts.get("of") == "raise" and figure in ("payout", "odds", "net")
    cues = (*(cues or ()), "raise") if is_of_raise else cues
    if bet == DEALER and figure in ("net", "payout") and cues:
        outcome = _one_outcome(game, MAIN, cues)
        return Meaning((_catalogued(game, bet, "net", outcome=outcome),))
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
        options = (_catalogued(game, bet, name) for name in ("expected_value", "rtp"))
        return Meaning(tuple(options), STAKE)
    if figure == "odds":
        rival = {"the true odds against": _catalogued(game, bet, "true_odds").measure}
        return Meaning((replace(_catalogued(game, bet, "payout"), rivals=rival),))
    if figure == "volatility_index":
        return _volatility_index(bet, _level(facts.get("confidence") or _INDEX_CONFIDENCE))
    if figure in ("minimum_rtp", "maximum_rtp") and facts.get("rounds"):
        ends = (_band_end(bet, figure, facts, per_wagered) for per_wagered in _bases(base))
        return Meaning(tuple(ends), BASE)
    if figure in ("minimum_edge", "maximum_edge"):
        name = "maximum_rtp" if figure == "minimum_edge" else "minimum_rtp"
        rtp = _catalogued(game, bet, f"{name}_wagered" if base == "wagered" else name)
        return Meaning(
            (Quantity(full_name(bet, figure), Kind.RATE, partial(_less, rtp.measure), base),)
        )
    if figure in ("minimum_bet", "maximum_bet", "max_win"):
        return Meaning(
            (Quantity(full_name(bet, figure), Kind.MONEY, partial(_limit, bet, figure)),)
        )
    is_an_average = figure == "net" and bet != DEALER
    return _of_the_catalogue(game, bet, "expected_value" if is_an_average else figure, facts)


def _of_the_catalogue(game: Analysis, bet: str, name: str, facts: Facts) -> Meaning:
    if (
        bet == DEALER
        and name in ("house_edge", "expected_value")
        and facts.get("base") != "wagered"
    ):
        rival = {"the house edge": _catalogued(game, MAIN, "house_edge").measure}
        return Meaning((replace(_catalogued(game, bet, "edge"), rivals=rival),))
    entry, base = catalogue(bet).get(name), facts.get("base")
    if entry and base and game.bet(bet).wagered.mean != 1:
        is_spread = bool(entry.root_of) or name == "variance"
        if (base == "wagered" and is_spread) or (base == "initial" and "wagered" in entry.per):
            raise InputError(f"the {entry.label} is {entry.per_for(bet)}, and on no other base.")
    if entry and entry.wagered and base != "initial":
        wagered = _catalogued(game, bet, entry.wagered)
        if base == "wagered":
            return Meaning((wagered,))
        if "rtp" in name:
            return Meaning((_catalogued(game, bet, name), wagered), BASE)
    return Meaning((_catalogued(game, bet, name, table=facts.get("table")),))


def _bases(base: str | None) -> tuple[bool, ...]:
    return (False, True) if base is None else (base == "wagered",)


def _catalogued(
    game: Analysis, bet: str, name: str, table: str | None = None, outcome: str | None = None
) -> Quantity:
    _, figure = find_figure(game.rules, full := full_name(bet, name))
    measure = partial(Analysis.figure, name=full, table=table, outcome=outcome)
    return Quantity(full, figure.kind, measure, (table, outcome), figure.is_stated, "rtp" in name)


def in_money(quantity: Quantity, bet: str) -> Quantity:
    """A figure per initial bet as an amount, for the game's stake."""
    if quantity.name.rpartition(".")[2] not in (*_OF_MONEY, "edge", "greatest_payout"):
        return quantity

    def measure(game: Analysis) -> Expr | None:
        if (stake := game.stake_on(bet)) is None:
            raise InputError(
                "an amount of money is not a form for this figure without a stake: give one."
            )
        value = quantity.measure(game)
        return None if value is None else value * stake

    return Quantity(quantity.name, Kind.MONEY, measure, "money")


def total_of(
    bet: str, outcomes: frozenset[str], weight: Callable[[Rational], Rational], game: Analysis
) -> Rational | None:
    """The sum over some outcomes of each one's chance times a function of its net result."""
    table = game.bet(bet)
    ways = sum(weight(o.net) * o.combinations for o in table.outcomes if o.name in outcomes)
    return settlement.ONE * ways / table.total if table.total else None


def chance_of(bet: str, outcomes: frozenset[str], name: str) -> Quantity:
    """The chance of some outcomes."""
    return Quantity(name, Kind.PROBABILITY, partial(total_of, bet, outcomes, lambda _: 1), outcomes)


def returns_of(
    game: Analysis, bet: str, outcomes: frozenset[str], name: str, figure: str
) -> Meaning:
    """What some outcomes add to the return: net, or with the stake where there is no raise."""
    net = Quantity(name, Kind.RATE, partial(total_of, bet, outcomes, lambda x: x), (outcomes, 0))
    gross = Quantity(
        f"{name} with stake",
        Kind.RATE,
        partial(total_of, bet, outcomes, lambda x: x + 1),
        (outcomes, 1),
    )
    if figure == "expected_value" or (figure == "return" and game.bet(bet).wagered.mean != 1):
        return Meaning((net,))
    return Meaning((net, gross), STAKE)


def pay_of(game: Analysis, bet: str, outcome: str, is_of_raise: bool = False) -> Quantity:
    """What an outcome nets, or what it pays on the raise alone."""

    def measure(there: Analysis) -> Rational | None:
        net = next((o.net for o in there.bet(bet).outcomes if o.name == outcome), None)
        if not (is_of_raise and (war := there.rules.war) and outcome in _WARS and war.raise_):
            return net
        result = {settlement.WAR_WON: war.win, settlement.WAR_TIED: war.tie}.get(outcome, war.lose)
        return max(net / war.raise_, -1) if result.raise_ is None else result.raise_

    return Quantity(f"{outcome}: pays", Kind.ODDS, measure, is_of_raise, is_exact=True)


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
        return _catalogued(game, bet, "win_probability") if is_any_win else own
    ties = frozenset(outcome.name for outcome in table.outcomes) - {settlement.WIN, settlement.LOSE}
    wins = frozenset(outcome.name for outcome in table.outcomes if outcome.pays > 0)

    def given_a_tie(some: frozenset[str], there: Analysis) -> Rational | None:
        fought = chance_of(bet, _WARS, "").measure(there)
        return chance_of(bet, some, "").measure(there) / fought if fought else None

    if outcomes < _WARS:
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
        own = _catalogued(game, bet, names[outcomes])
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


def _limit(bet: str, figure: str, game: Analysis) -> Rational | None:
    if figure == "max_win":
        return game.rules.side_bets[bet].max_win if bet in game.rules.side_bets else None
    return getattr(game.rules.limits_of(bet), figure.removesuffix("_bet"))


def _level(typed: str) -> Rational:
    return read_confidence(typed.replace(",", ".").replace(" ", "") + "%" * bool(typed.isdigit()))


def _volatility_index(bet: str, level: Rational) -> Meaning:
    """So many standard deviations: the normal z itself, or that of a table, such as 1.645."""
    z = z_score(level)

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


def _band_end(bet: str, figure: str, facts: Facts, per_wagered: bool) -> Quantity:
    if not facts.get("confidence"):
        raise InputError("a band of RTP needs its confidence: state it, such as 95% confidence.")
    level, (number, *words) = _level(facts["confidence"]), facts["rounds"].split()
    if not (digits := number.replace(",", "")).isdigit() or not int(digits):
        raise InputError(f"{quoted(facts['rounds'])} is not a number of rounds: write it in full.")
    rounds, sign = (
        int(digits) * _SIZES.get("".join(words[:1]), 1),
        1 if figure == "maximum_rtp" else -1,
    )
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
