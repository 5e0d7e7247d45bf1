"""What a claim about a whole bet measures, with the other things that its name might mean."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sympy import Expr, Rational

from warodds import exact
from warodds.analysis.volatility import margin, read_confidence, round_variance, z_score
from warodds.engine import settlement
from warodds.engine.figures import Kind, catalogue, full_name
from warodds.engine.game import Analysis
from warodds.errors import InputError
from warodds.game.rules import DEALER, MAIN
from warodds.game.varying import approved_games
from warodds.verify.facts import PAYOUT, PROBABILITY, RETURN, Event, Facts, Happening
from warodds.verify.judge.quantities import (
    BASE,
    STAKE,
    Meaning,
    Measure,
    Quantity,
    Z,
    catalogued,
    per_round,
)

_INDEX_CONFIDENCE = Rational(9, 10)
_LIMITS = ("minimum_bet", "maximum_bet", "max_win")
_OF_A_BONUS = (PAYOUT, PROBABILITY, "odds", "true_odds", "hit_frequency")
_FROM_THE_MEAN: dict[str, Callable[[Rational], Rational]] = {
    "expected_value": lambda net: net,
    "house_edge": lambda net: -net,
    "rtp": lambda net: 1 + net,
    "hit_frequency": lambda net: settlement.ONE if net > 0 else settlement.ZERO,
}
_EXTREMES = {
    (extreme, figure): f"{extreme}_{figure}"
    for extreme in ("minimum", "maximum")
    for figure in ("rtp", "rtp_wagered")
} | {("maximum", PAYOUT): "greatest_payout"}
_DEALERS_OUTCOMES = {
    Event(Happening.WIN): settlement.WIN,
    Event(Happening.LOSS): settlement.LOSE,
    Event(Happening.SURRENDER): settlement.SURRENDER,
    Event(Happening.WAR_WON): settlement.WAR_WON,
    Event(Happening.WAR_LOST): settlement.WAR_LOST,
    Event(Happening.TIE, ties=2): settlement.WAR_TIED,
    Event(Happening.TIE): settlement.TIE,
}


def meaning_of(game: Analysis, bet: str, facts: Facts) -> Meaning:
    """What a claim measures, unless it is about one outcome of a wager."""
    name = facts.figure or (PROBABILITY if facts.unit == "one_in" else None)
    if name is None:
        raise InputError("nothing says which figure it is.")
    if facts.extreme and (name := _EXTREMES.get((facts.extreme, name))) is None:
        raise InputError(f"the {facts.extreme} of that figure is not checked.")
    if name in ("minimum_rtp", "maximum_rtp") and (facts.rounds or facts.confidence):
        return _band_end(bet, name, facts)
    check_rounds(facts)
    if facts.bonus == "yes" and bet == MAIN and name in _OF_A_BONUS and not facts.event:
        raise InputError("it may be a figure of the bonus itself, or of the whole bet.")
    if facts.event:
        if facts.event not in _DEALERS_OUTCOMES or name != "net":
            raise InputError("for a player-dealer, only an outcome's net result is checked.")
        return Meaning((catalogued(game, bet, name, outcome=_DEALERS_OUTCOMES[facts.event]),))
    if name in _LIMITS:
        return _limit(game, bet, name, facts.table)
    if name in ("volatility_index", "greatest_payout") and facts.base == "wagered":
        raise InputError("that figure is checked per initial bet only.")
    if name == "volatility_index":
        return _volatility_index(bet, facts.confidence or _INDEX_CONFIDENCE)
    if name == RETURN:  # net or with the stake, and that on either base
        options = [
            *_catalogued(game, bet, "expected_value", facts),
            *_catalogued(game, bet, "rtp", facts),
        ]
        return Meaning(tuple(options), STAKE)
    options = _catalogued(game, bet, _usual_name(bet, name, facts), facts)
    return Meaning(tuple(_with_rivals(game, bet, each, facts) for each in options), BASE)


def check_rounds(facts: Facts) -> None:
    """Refuse a figure for several rounds."""
    if facts.rounds not in (None, 1):
        raise InputError("only a figure for one round, or a band of RTP, can be checked.")


def _usual_name(bet: str, name: str, facts: Facts) -> str:
    if bet == DEALER and name in ("house_edge", "expected_value"):
        return "edge"
    if name == PROBABILITY or (name == "odds" and facts.unit == "one_in"):
        return "hit_frequency"
    return {"odds": PAYOUT, "edge": "edge" if bet == DEALER else "house_edge"}.get(name, name)


def _catalogued(game: Analysis, bet: str, name: str, facts: Facts) -> list[Quantity]:
    """The figure on the base that is stated. An RTP that states none may be on either."""
    if (entry := catalogue(bet).get(name)) is None:
        raise InputError(f"the {bet} bet has no such figure.")
    own = catalogued(game, bet, name, table=facts.table)
    if entry.wagered and (facts.base == "wagered" or (own.is_rtp and not facts.base)):
        return (
            [catalogued(game, bet, entry.wagered)]
            if facts.base
            else [own, catalogued(game, bet, entry.wagered)]
        )
    is_on_a_base = entry.kind in (Kind.RATE, Kind.NUMBER) and facts.base
    if (
        is_on_a_base
        and (facts.base == "wagered") != entry.is_per_wagered
        and game.placed_bet(bet).wagered.mean != 1
    ):
        raise InputError(f"the {entry.label} is {entry.per_for(bet)}, and on no other base.")
    return [own]


def _with_rivals(game: Analysis, bet: str, quantity: Quantity, facts: Facts) -> Quantity:
    assert quantity.figure
    figure, rivals = quantity.figure, dict[str, Measure]()
    if facts.figure == "odds" and figure.name == PAYOUT:
        rivals["the true odds against"] = catalogued(game, bet, "true_odds").measure
    if facts.figure == PROBABILITY and bet == MAIN:
        first = catalogued(game, bet, "first_card_win_probability")
        rivals["the chance to win on the first card"] = first.measure
        rivals["the chance of a war"] = catalogued(game, bet, "tie_probability").measure
    if figure.kind is Kind.PROBABILITY:
        rivals |= per_round(game, bet, quantity.measure)
    if facts.figure == PAYOUT and bet != DEALER:
        rivals["the RTP"] = catalogued(game, bet, "rtp").measure
    if bet == DEALER and figure.name == "edge":
        rivals["the house edge"] = catalogued(game, MAIN, "house_edge").measure
    if bet == DEALER and facts.figure == "house_edge":
        rivals["the edge against the player-dealer"] = lambda x: (y := quantity.measure(x)) and -y
    if bet == MAIN and figure.name in _FROM_THE_MEAN:
        rivals["the figure once the cards have tied"] = partial(_given_a_tie, figure.name)
    if figure.extreme:
        wagers = [bet] if facts.bet else game.wagers
        rivals["the figure over every paytable and wager"] = partial(
            _over_all, figure.name, figure.extreme, wagers
        )
    return replace(quantity, rivals=rivals)


def _given_a_tie(name: str, game: Analysis) -> Rational | None:
    ties = [x for x in game.bet().possible if x.event not in (settlement.WIN, settlement.LOSE)]
    ways, measure = sum(each.combinations for each in ties), _FROM_THE_MEAN[name]
    return sum(measure(each.net) * each.combinations for each in ties) / ways if ways else None


def _over_all(name: str, sign: int, wagers: list[str], game: Analysis) -> Expr | None:
    games = [replace(game, rules=rules) for rules in approved_games(game.rules)]
    values = (x.figure(full_name(bet, name)) for x in games for bet in wagers if bet in x.wagers)
    return max((x for x in values if x is not None), key=lambda x: sign * x, default=None)


def _limit(game: Analysis, bet: str, name: str, table: str | None) -> Meaning:
    rules = game.rules
    limits = rules.dealer.table(table) if rules.dealer and table else rules.limits_of(bet)
    amount = {"minimum_bet": limits.minimum, "maximum_bet": limits.maximum}.get(name)
    if name == "max_win" and bet in rules.side_bets:
        amount = rules.side_bets[bet].max_win
    if amount is None:
        raise InputError("the rules state no such limit.")
    return Meaning(
        (
            Quantity(
                full_name(bet, name),
                Kind.MONEY,
                lambda _: amount,
                amount,
                label=name.replace("_", " "),
            ),
        )
    )


def _volatility_index(bet: str, confidence: Rational) -> Meaning:
    """So many standard deviations: the normal z itself, or that of a table, such as 1.645."""
    z, level = z_score(read_confidence(confidence)), exact.plain_rate(confidence)

    def index(factor: Rational, words: str) -> Quantity:
        return Quantity(
            full_name(bet, "volatility_index"),
            Kind.NUMBER,
            lambda game: exact.square_root(factor**2 * game.placed_bet(bet).net.variance),
            factor,
            is_approximate=True,
            label="volatility index",
            note=f"The index is {words} standard deviations ({level} confidence).",
        )

    tabled = exact.unscale(exact.rounded(z, 3), 3)
    return Meaning(
        (index(z, f"about {exact.decimal(z, 6)}"), index(tabled, exact.plain(tabled))), Z
    )


def _band_end(bet: str, name: str, facts: Facts) -> Meaning:
    """One end of a band of RTP over so many rounds."""
    if not (facts.confidence and facts.rounds):
        raise InputError(
            'a band of RTP needs rounds and a confidence, as in "lower limit, 90% confidence".'
        )
    confidence, rounds = read_confidence(facts.confidence), facts.rounds
    sign, end = (1, "upper") if name == "maximum_rtp" else (-1, "lower")

    def on_base(per_wagered: bool) -> Quantity:
        rtp = full_name(bet, "rtp_wagered" if per_wagered else "rtp")

        def measure(game: Analysis) -> Rational:
            variance = round_variance(game.placed_bet(bet), per_wagered) / rounds
            return game.figure(rtp) + sign * margin(variance, confidence)

        note, key = "It is a normal approximation.", (confidence, rounds)
        return Quantity(
            f"{rtp}: {end} limit",
            Kind.RATE,
            measure,
            key,
            is_approximate=True,
            note=note,
            label=f"{end} limit of the RTP",
        )

    bases = (False, True) if facts.base is None else (facts.base == "wagered",)
    return Meaning(tuple(map(on_base, bases)), BASE)
