"""Why a claim may be wrong: a nearby game, another figure, or a slip of the pen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from sympy import Expr, Rational

from warodds import exact
from warodds.engine import settlement
from warodds.engine.figures import base_odds_key
from warodds.engine.game import Analysis
from warodds.engine.strategy import BEST, SURRENDER, WAR, offered
from warodds.errors import InputError
from warodds.game.cards import ALL_RANKS
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.payouts import write_odds
from warodds.game.rules import DEALER
from warodds.game.shoe import USUAL_DECKS, decks_in_words
from warodds.game.wording import give_up
from warodds.verify.printed import Fit, Form, Printed

Measure = Callable[[Analysis], Expr | None]

MOST_CAUSES = 3
_ROUGH_PLACES = 9
_USUAL_TIE_PAYS = (8, 9, 10, 11, 12)
_USUAL_RATES = tuple(Rational(quarter_points, 400) for quarter_points in range(21))
_BONUSES = {1: "no tie bonus", 2: "the tie bonus", 3: "a tied war netting +3"}


class _Change(NamedTuple):
    topic: str
    words: str
    apply: Callable[[Analysis], Analysis]


class _Candidate(NamedTuple):
    rough: int  # the value to _ROUGH_PLACES, to rule most candidates out in integers
    value: Expr
    words: str


@dataclass(frozen=True)
class Subject:
    """What a claim measures, and the other figures that it could be mistaken for."""

    key: object
    game: Analysis
    bet: str
    measures: Sequence[Measure]  # more than one where the claim leaves the base open
    others: Callable[[], Mapping[str, Measure]] = dict  # called only for a wrong claim


class Diagnoser:
    """Finds causes, and keeps the nearby games that it has worked out."""

    def __init__(self) -> None:
        self._games: dict[object, list[tuple[tuple[_Change, ...], Analysis]]] = {}
        self._values: dict[object, list[_Candidate]] = {}

    def causes(self, printed: Printed, subject: Subject) -> tuple[str, ...]:
        """At most three possibilities, likeliest first; none if more fit equally well."""
        if printed.bound:
            return ()
        found: list[str] = []
        span = _rough_span(printed)
        for distance in ("one", "commission", "two"):
            near = (c for c in self._candidates(subject, distance) if not span or c.rough in span)
            found = list(dict.fromkeys(c.words for c in near if printed.fit(c.value) is Fit.HOLDS))
            if found:
                break
        if len(found) > MOST_CAUSES:
            return ()
        slips = (slip for m in subject.measures for slip in _slips(printed, m(subject.game)))
        return tuple(dict.fromkeys([*found, *slips]))[:MOST_CAUSES]

    def _candidates(self, subject: Subject, distance: str) -> list[_Candidate]:
        key = (subject.game, subject.bet, subject.key, distance)
        if key not in self._values:
            values: dict[Expr, str] = {}
            for words, measure, game in self._trials(subject, distance):
                with suppress(InputError):  # the nearby game may lack the bet or the outcome
                    values.setdefault(measure(game), words)
            self._values[key] = [
                _Candidate(exact.truncated(value, _ROUGH_PLACES), value, words)
                for value, words in values.items()
                if value is not None
            ]
        return self._values[key]

    def _trials(self, subject: Subject, distance: str) -> Iterator[tuple[str, Measure, Analysis]]:
        for changes, game in self._nearby(subject, 1 if distance == "one" else 2):
            topics = {change.topic for change in changes}
            # A rate and its base are one term of a contract, so they often differ together.
            if distance == "one" or (distance == "commission") == (topics == {"rate", "base"}):
                words = " and ".join(change.words for change in changes)
                words = words.replace(" and commission on", " on")
                yield from ((f"the figure with {words}", m, game) for m in subject.measures)
        for other, measure in subject.others().items():
            if distance == "one":
                yield other, measure, subject.game
            elif distance == "two":
                for (change,), game in self._nearby(subject, 1):
                    yield f"{other} with {change.words}", measure, game

    def _nearby(self, subject: Subject, count: int) -> list[tuple[tuple[_Change, ...], Analysis]]:
        key = (subject.game, subject.bet, count)
        if key not in self._games:
            start = _with_play_fixed(subject.game)
            self._games[key] = []
            for changes in combinations(_changes(start, subject.bet), count):
                if len({change.topic for change in changes}) == count:
                    with suppress(InputError):
                        game = start
                        for change in changes:
                            game = change.apply(game)
                        self._games[key].append((changes, game))
        return self._games[key]


def _rough_span(printed: Printed) -> range | None:
    """Rough values among which are all that a plain number or a percentage can hold for."""
    if printed.form not in (Form.PLAIN, Form.PERCENT):
        return None
    places = _ROUGH_PLACES - 2 * (printed.form is Form.PERCENT)
    centre = exact.truncated(printed.number, places)
    margin = 2 if printed.places is None else 2 + 10 ** max(places - printed.places, 0)
    return range(centre - margin, centre + margin + 1)


def _with_play_fixed(game: Analysis) -> Analysis:
    """The game with "best" resolved, so that one change of rules is not two."""
    play = {frozenset(): WAR, ALL_RANKS: SURRENDER}.get(game.surrendered, BEST)
    return game.with_strategy(play)


def _changes(game: Analysis, bet: str) -> Iterator[_Change]:
    def change(topic: str, words: str, key: str, value: object) -> _Change:
        return _Change(topic, words, lambda there: there.vary({key: value}))

    rules = game.rules
    for decks in USUAL_DECKS:
        if decks != game.shoe.decks:
            yield change("decks", decks_in_words(decks), "decks", decks or "inf")
    for strategy in offered(rules):
        if strategy != game.strategy:
            words = f"always {'war' if strategy == WAR else give_up(rules)}"
            yield _Change("strategy", words, partial(Analysis.with_strategy, strategy=strategy))
    if side_bet := rules.side_bets.get(bet):
        if key := base_odds_key(rules, bet):
            line = side_bet.pays[side_bet.base_line or 0]
            odds, usual = line.odds, _USUAL_TIE_PAYS if line.name == "tie" else ()
            payouts = {Rational(n): f"a payout of {n} to 1" for n in usual}
            payouts[odds - 1] = f'a payout of {write_odds(odds - 1)} ("for" in place of "to")'
            payouts.setdefault(odds + 1, f'a payout of {write_odds(odds + 1)} ("to" for "for")')
            for pays, words in payouts.items():
                if pays != odds and pays >= 0:
                    yield change("payout", words, key, pays)
        return
    for net, words in _BONUSES.items() if rules.war else ():
        if net != settlement.paytable(rules)[settlement.WAR_TIED].pays:
            yield change("bonus", words, "war.tie", net)
    for share, words in ((Rational(1, 2), "half"), (Rational(1), "all")):
        if rules.tie.surrender not in (None, share):
            yield change("share", f"{words} of the bet given up", "tie.surrender", share)
    if bet == DEALER:
        for rate in _USUAL_RATES:
            if rate != game.dealer.commission:
                words = f"a {exact.plain_rate(rate)} commission"
                yield change("rate", words, "dealer.commission", rate)
        for base, words in COMMISSION_BASES.items():
            if base != game.dealer.commission_on:
                yield change("base", f"commission on {words}", "dealer.commission_on", base)


def _slips(printed: Printed, value: Expr | None) -> Iterator[str]:
    true = None if value is None else printed.convert(value)
    if true is None or not printed.number:
        return

    def holds_times(factor: Rational) -> bool:
        places = printed.places
        if places is not None and abs(factor) != 1:
            places -= len(str(factor.p)) - len(str(factor.q))
        return (
            replace(printed, number=printed.number * factor, places=places).fit(value) is Fit.HOLDS
        )

    # The nearest power of ten to their ratio; 3162 is a thousand times the root of ten.
    power = len(str(exact.truncated(abs(true * 3162 / printed.number), 0))) - 4
    if not power and holds_times(Rational(-1)):
        yield "the wrong sign"
    if 0 < abs(power) <= 3 and holds_times(Rational(10) ** power):
        is_percent = (printed.form, power) in ((Form.PLAIN, -2), (Form.PERCENT, 2))
        yield "a percent sign left out or added" if is_percent else "a misplaced decimal point"
        return
    if printed.form in (Form.TO, Form.FOR):
        swapped = replace(printed, form=Form.FOR if printed.form is Form.TO else Form.TO)
        if swapped.fit(value) is Fit.HOLDS:
            yield '"for" and "to" mixed up'
    if printed.places is None and not (printed.number.is_Integer and true.is_Integer):
        return
    places = printed.places or 0
    yield from _digit_slips(
        str(exact.rounded(printed.number, places)), str(exact.rounded(true, places))
    )


def _digit_slips(typed: str, right: str) -> Iterator[str]:
    if len(right.lstrip("-")) < 3:
        return  # among so few digits, any error looks like a slip
    if len(typed) == len(right):
        at = [index for index, digit in enumerate(typed) if digit != right[index]]
        if len(at) == 1:
            yield "one digit mistyped"
        elif len(at) == 2 and at[1] == at[0] + 1 and sorted(typed) == sorted(right):
            yield "two digits swapped"
