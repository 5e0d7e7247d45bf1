"""Why a claim may be wrong: a nearby game, another figure, or a slip of the pen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from sympy import Expr, Rational

from warodds import exact
from warodds.engine import settlement
from warodds.engine.figures import Kind, base_odds_key, catalogue, full_name
from warodds.engine.game import Analysis
from warodds.engine.strategy import BEST, SURRENDER, WAR, offered
from warodds.errors import InputError
from warodds.game.cards import ALL_RANKS
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.payouts import write_odds
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import USUAL_DECKS, decks_in_words
from warodds.game.wording import give_up
from warodds.verify.judge.quantities import Quantity, catalogued
from warodds.verify.printed import Fit, Form, Printed

MOST_CAUSES = 3
_ROUGH_PLACES = 9
_USUAL_TIE_PAYS = (8, 9, 10, 11, 12)
_USUAL_RATES = tuple(Rational(quarter_points, 400) for quarter_points in range(21))


class _Change(NamedTuple):
    topic: str
    words: str
    key: str  # of the rules, or "strategy"
    value: object


class _Candidate(NamedTuple):
    rough: int  # the value to _ROUGH_PLACES, to rule most candidates out in integers
    value: Expr
    words: str


class Diagnoser:
    """Finds causes. It keeps each game and value that it works out, since claims share them."""

    def __init__(self) -> None:
        self._distinct: dict[object, Analysis] = {}
        self._changed: dict[tuple[Analysis, _Change], Analysis | None] = {}
        self._nearby: dict[object, list[tuple[str, set[str], Analysis]]] = {}
        self._values: dict[object, Expr | None] = {}
        self._rough: dict[object, tuple[int, Expr] | None] = {}
        self._candidates: dict[object, list[_Candidate]] = {}

    def value(self, game: Analysis, bet: str, quantity: Quantity) -> Expr | None:
        """A quantity in a game."""
        key = (game, bet, quantity.name, quantity.key)
        if key not in self._values:
            self._values[key] = quantity.measure(game)
        return self._values[key]

    def causes(
        self, printed: Printed, game: Analysis, bet: str, meant: Sequence[Quantity]
    ) -> tuple[str, ...]:
        """At most three possibilities, likeliest first; none if more fit equally well."""
        if printed.bound:
            return ()
        found: list[str] = []
        span = _rough_span(printed)
        for distance in () if meant[0].is_exact else ("one", "commission", "two"):
            key = (game, bet, meant[0].name, meant[0].key, len(meant), distance)
            if key not in self._candidates:
                self._candidates[key] = self._gathered(game, bet, meant, distance)
            near = (c for c in self._candidates[key] if not span or c.rough in span)
            if found := list(
                dict.fromkeys(c.words for c in near if printed.fit(c.value) is Fit.HOLDS)
            ):
                break
        if len(found) > MOST_CAUSES:
            return ()
        slips = (slip for each in meant for slip in _slips(printed, self.value(game, bet, each)))
        return tuple(dict.fromkeys([*found, *slips]))[:MOST_CAUSES]

    def _gathered(
        self, game: Analysis, bet: str, meant: Sequence[Quantity], distance: str
    ) -> list[_Candidate]:
        candidates: dict[Expr, _Candidate] = {}
        for words, quantity, there in self._trials(game, bet, meant, distance):
            if (key := (there, bet, quantity.name, quantity.key)) not in self._rough:
                self._rough[key] = None
                with suppress(InputError):  # the nearby game may lack the bet or the outcome
                    if (value := quantity.measure(there)) is not None:
                        self._rough[key] = exact.truncated(value, _ROUGH_PLACES), value
            if found := self._rough[key]:
                candidates.setdefault(found[1], _Candidate(*found, words))
        return list(candidates.values())

    def _trials(
        self, game: Analysis, bet: str, meant: Sequence[Quantity], distance: str
    ) -> Iterator[tuple[str, Quantity, Analysis]]:
        for words, topics, there in self._near(game, bet, 1 if distance == "one" else 2):
            # A rate and its base are one term of a contract, so they often differ together.
            if distance == "one" or (distance == "commission") == (topics == {"rate", "base"}):
                yield from ((f"the figure with {words}", each, there) for each in meant)
        for other, quantity in _mistakable(game, bet, meant) if distance != "commission" else ():
            if distance == "one":
                yield other, quantity, game
            else:
                yield from (
                    (f"{other} with {words}", quantity, there)
                    for words, _, there in self._near(game, bet, 1)
                )

    def _near(self, game: Analysis, bet: str, count: int) -> list[tuple[str, set[str], Analysis]]:
        if (key := (game, bet, count)) not in self._nearby:
            start, self._nearby[key] = self._shared(_with_play_fixed(game)), []
            for changes in combinations(_changes(start, bet), count):
                there: Analysis | None = start
                if len(topics := {change.topic for change in changes}) == count:
                    for change in changes:
                        there = there and self._after(there, change)
                    words = " and ".join(change.words for change in changes)
                    if there:
                        self._nearby[key].append(
                            (words.replace(" and commission on", " on"), topics, there)
                        )
        return self._nearby[key]

    def _after(self, game: Analysis, change: _Change) -> Analysis | None:
        if (game, change) not in self._changed:
            self._changed[game, change] = None
            with suppress(InputError):
                is_play = change.key == "strategy"
                there = (
                    game.with_strategy(str(change.value))
                    if is_play
                    else game.vary({change.key: change.value})
                )
                self._changed[game, change] = self._shared(there)
        return self._changed[game, change]

    def _shared(self, game: Analysis) -> Analysis:
        return self._distinct.setdefault((*game.rules, game.strategy, game.stake), game)


def _mistakable(
    game: Analysis, bet: str, meant: Sequence[Quantity]
) -> Iterator[tuple[str, Quantity]]:
    """The figures of the same kind that a claim could have been copied from."""
    if (figure := meant[0].figure) is None or meant[0].kind is Kind.MONEY:
        return
    owner = MAIN if bet == DEALER else bet
    others = {
        f"the {other.label} {other.per_for(owner) if other.label == 'RTP' else ''}".strip(): (
            owner,
            name,
        )
        for name, other in catalogue(owner).items()
        if other.kind is figure.kind and other.is_listed
    }
    others |= {
        f"the {wager} bet's {figure.label}": (wager, figure.name)
        for wager in game.wagers
        if wager != bet and figure.name in catalogue(wager)
    }
    for words, (of_bet, short) in others.items():
        if full_name(of_bet, short) not in (each.name for each in meant):
            yield words, catalogued(game, of_bet, short)


def _rough_span(printed: Printed) -> range | None:
    """Rough values among which are all that a plain number or a percentage can hold for."""
    if printed.form not in (Form.PLAIN, Form.PERCENT):
        return None
    places = _ROUGH_PLACES - 2 if printed.form is Form.PERCENT else _ROUGH_PLACES
    centre = exact.truncated(printed.number, places)
    margin = 2 if printed.places is None else 2 + 10 ** max(places - printed.places, 0)
    return range(centre - margin, centre + margin + 1)


def _with_play_fixed(game: Analysis) -> Analysis:
    """The game with "best" resolved, so that one change of rules is not two."""
    is_mixed = game.given_up and game.given_up != ALL_RANKS
    return game.with_strategy(BEST if is_mixed else SURRENDER if game.given_up else WAR)


def _changes(game: Analysis, bet: str) -> Iterator[_Change]:
    rules = game.rules
    for decks in USUAL_DECKS:
        if decks != game.shoe.decks:
            yield _Change("decks", decks_in_words(decks), "decks", decks or "inf")
    for strategy in offered(rules):
        if strategy != game.strategy:
            words = f"always {'war' if strategy == WAR else give_up(rules)}"
            yield _Change("strategy", words, "strategy", strategy)
    if side_bet := rules.side_bets.get(bet):
        if key := base_odds_key(rules, bet):
            line = side_bet.pays[side_bet.base_line or 0]
            odds = settlement.line_odds(line, None)
            usual = _USUAL_TIE_PAYS if line.name == "tie" else ()
            payouts = {Rational(n): f"a payout of {n} to 1" for n in usual}
            payouts[odds - 1] = f'a payout of {write_odds(odds - 1)} ("for" in place of "to")'
            payouts.setdefault(odds + 1, f'a payout of {write_odds(odds + 1)} ("to" for "for")')
            for pays, words in payouts.items():
                if pays != odds and pays >= 0:
                    yield _Change("payout", words, key, pays)
        return
    if war := rules.war:
        plain, bonus = settlement.war_net(war, war.win), settlement.net_with_tie_bonus(war)
        nets = {plain: "no tie bonus", bonus: "the tie bonus", bonus + 1: "a double tie bonus"}
        for net, words in nets.items():
            if net != settlement.war_net(war, war.tie):
                yield _Change("bonus", words, "war.tie", net)
    for share, words in ((Rational(1, 2), "half"), (Rational(1), "all")):
        if rules.tie.surrender not in (None, share):
            yield _Change("share", f"{words} of the bet given up", "tie.surrender", share)
    if bet == DEALER:
        for rate in _USUAL_RATES:
            if rate != game.dealer.commission:
                words = f"a {exact.plain_rate(rate)} commission"
                yield _Change("rate", words, "dealer.commission", rate)
        for base, words in COMMISSION_BASES.items():
            if base != game.dealer.commission_on:
                yield _Change("base", f"commission on {words}", "dealer.commission_on", base)


def _slips(printed: Printed, value: Expr | None) -> Iterator[str]:
    true = None if value is None else printed.convert(value)
    if true is None or not printed.number:
        return

    if printed.places is not None and printed.form in (Form.PLAIN, Form.PERCENT):
        typed, right = (exact.rounded(x, printed.places) for x in (printed.number, true))
        if abs(typed - right) * 2 < abs(right):  # so neither its sign nor its point is astray
            yield from _digit_slips(str(typed), str(right))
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
