"""The deals that an event names, whatever outcomes the rules divide them into."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.bets import Outcome
from warodds.engine.deals import Deal
from warodds.engine.game import Analysis
from warodds.engine.settlement import LOSE, WAR_LOST, WAR_OUTCOMES, WAR_TIED, WAR_WON, WIN
from warodds.errors import InputError, quoted
from warodds.game.rules import MAIN, Rules
from warodds.game.side_bets import Line, SideBet
from warodds.verify.facts import Event, Happening

WARS = frozenset(WAR_OUTCOMES.values())
_PROBE = "\0"  # no real bet has this in its name


class Round(NamedTuple):
    """Some deals that are alike to a bet and to the events that are asked about."""

    ways: int
    outcome: Outcome
    fits: frozenset[Event]  # of the events that ask about ties


Rounds = frozenset[Round]

_OF_ANY_BET: dict[Happening, Callable[[Outcome], object]] = {
    Happening.WIN: lambda outcome: outcome.pays > 0,
    Happening.LOSS: lambda outcome: outcome.pays < 0,
    Happening.PUSH: lambda outcome: outcome.pays == 0,
    Happening.SAME_PAY: lambda _: True,
    Happening.OTHER: lambda _: True,
    Happening.TOTAL: lambda _: True,
}
_OF_THE_MAIN_BET: dict[Happening, Callable[[Outcome], object]] = {
    Happening.FIRST_WIN: lambda outcome: outcome.event == WIN,
    Happening.FIRST_LOSS: lambda outcome: outcome.event == LOSE,
    Happening.SURRENDER: lambda outcome: outcome.event == settlement.SURRENDER,
    Happening.WAR: lambda outcome: outcome.event in WARS,
    Happening.WAR_NOT_LOST: lambda outcome: outcome.event in (WAR_WON, WAR_TIED),
    # A war that is tied is won or lost too, if it pays so and no other row takes it.
    Happening.WAR_WON: lambda x: x.event == WAR_WON or (x.event == WAR_TIED and x.pays > 0),
    Happening.WAR_LOST: lambda x: x.event == WAR_LOST or (x.event == WAR_TIED and x.pays < 0),
}
_OF_TIES = (Happening.TIE, Happening.NO_TIE, Happening.FOUR_OF_A_KIND)


def rounds_named(game: Analysis, bet: str, events: Sequence[Event]) -> list[Rounds]:
    """The rounds that each event names."""
    for event in events:
        check_event(game.rules, bet, event)
    rounds = _rounds(game, bet, frozenset(x for x in events if x.happening in _OF_TIES))
    return [frozenset(each for each in rounds if _names(event, each)) for event in events]


def check_event(rules: Rules, bet: str, event: Event) -> None:
    """Refuse an event that has no one meaning for this bet."""
    side_bet = rules.side_bets.get(bet)
    is_of_the_round = event.happening in _OF_THE_MAIN_BET or event.names_a_side
    is_foreign = event.line and event.line not in settlement.paytable(rules, bet, settlement.ONE)
    # To a bet placed on going to war, the "second tie" of a longer run may be its first or second.
    is_unclear = side_bet and side_bet.is_on_war and event.ties > 1 and rules.max_pairs > 2
    if bet not in rules.wagers or is_foreign or is_unclear or (side_bet and is_of_the_round):
        raise InputError(f"{quoted(event)} is not an outcome of the {bet} bet.")
    if rules.sides and event.names_a_side:
        raise InputError('the sides have other names, so "player" may be either.')
    if bet == MAIN and rules.suit_order and event.happening in _OF_TIES:
        raise InputError("suits decide equal ranks, so a tie has two meanings.")


def _names(event: Event, each: Round) -> bool:
    if event.happening is Happening.LINE:
        return each.outcome.name == event.line
    if event.happening in _OF_TIES:
        return event in each.fits
    return bool((_OF_ANY_BET | _OF_THE_MAIN_BET)[event.happening](each.outcome))


@lru_cache(maxsize=2**10)
def _rounds(game: Analysis, bet: str, events: frozenset[Event]) -> tuple[Round, ...]:
    table, rules = game.bet(bet), game.rules
    if not events:
        return tuple(Round(each.combinations, each, events) for each in table.possible)
    # Settlement tells which deals an event names, as if it were a line of one more side bet.
    probes = {event: _probe(rules, bet, event) for event in events}
    side_bets = {f"{_PROBE}{n}": x for n, x in enumerate(y for own in probes.values() for y in own)}
    names = {id(probe): name for name, probe in side_bets.items()}
    probed = rules.model_copy(update={"side_bets": {**rules.side_bets, **side_bets}})

    def fits(event: Event, deal: Deal, gives_up: bool) -> bool:
        tie, *suited = (
            settlement.outcome(probed, names[id(x)], deal, gives_up) not in (None, LOSE)
            for x in probes[event]
        )
        return (
            not tie
            if event.happening is Happening.NO_TIE
            else tie and suited in ([], [event.is_suited])
        )

    outcomes, counts = (
        {each.name: each for each in table.outcomes},
        dict[tuple[str, frozenset[Event]], int](),
    )
    for deal, ways in settlement.deals_for(probed, [bet, *side_bets], game.given_up).items():
        gives_up = deal.is_given_up(game.given_up)
        if ways and (name := settlement.outcome(rules, bet, deal, gives_up, game.stake_on(bet))):
            key = name, frozenset(x for x in events if fits(x, deal, gives_up))
            counts[key] = counts.get(key, 0) + ways
    return tuple(Round(ways, outcomes[name], fitted) for (name, fitted), ways in counts.items())


def _probe(rules: Rules, bet: str, event: Event) -> list[SideBet]:
    """A bet that wins on the event's tie, and one on a suited tie if suits matter."""
    like = rules.side_bets.get(bet) or SideBet.model_construct()
    is_four = event.happening is Happening.FOUR_OF_A_KIND
    ties = 1 if like.is_on_war else event.ties
    lines = [
        Line(on="four of a kind" if is_four else "tie", in_a_row=ties, ranks=event.ranks, odds=1)
    ]
    if event.is_suited is not None:
        lines.append(Line(on="suited tie", odds=1))
    return [like.model_copy(update={"pays": (line,), "max_win": None}) for line in lines]


def total(rounds: Rounds, weight: Callable[[Outcome], Rational | int] = lambda _: 1) -> Rational:
    """The ways to deal these rounds, each weighted by its outcome."""
    return sum((each.ways * weight(each.outcome) for each in rounds), settlement.ZERO)
