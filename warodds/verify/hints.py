"""For each number in an open item, the figures that round to it. A hint is never a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple

from sympy import Expr

from warodds import exact
from warodds.engine import settlement
from warodds.engine.figures import Kind, catalogue
from warodds.engine.game import Analysis
from warodds.engine.strategy import BEST, offered
from warodds.errors import InputError
from warodds.game.loading import load_rules
from warodds.game.rules import DEALER, MAIN
from warodds.game.shoe import decks_in_words, write_decks
from warodds.game.varying import approved_games
from warodds.reading.parts import Place
from warodds.verify.interpret.files import Interpreter
from warodds.verify.interpret.words import without_references
from warodds.verify.judge.games import Games, terms_of
from warodds.verify.judge.judging import Judging
from warodds.verify.judge.verdicts import Judge
from warodds.verify.numerals import VALUE, read_printed, tidy
from warodds.verify.printed import Printed
from warodds.verify.submission import Submission

MAX_TABLES = 300  # of outcomes, that are searched
_OUTCOME_NAMES = {settlement.WIN: "first card win", settlement.LOSE: "first card loss"}
_NAMES = {
    "rtp": "RTP per initial bet",
    "rtp_wagered": "RTP per amount wagered",
    "win_probability": "",  # the hit frequency, unless there is a fee
    "first_card_win_probability": "",  # it is among the outcomes
    "tie_probability": "probability of a tie",
    "minimum_rtp_wagered": "",
    "maximum_rtp_wagered": "",
    "expected_value_wagered": "",
    "minimum_rtp": "",
    "maximum_rtp": "",
}


class Hint(NamedTuple):
    """A number, and the names of the figures that round to it. NAME=NUMBER is a claim."""

    number: str
    figures: tuple[str, ...]


class Hints:
    """Looks for numbers among the figures of each paytable, approved shoe and play."""

    def __init__(self, games: Games, others: Iterable[Analysis] = ()) -> None:
        """The shoes of `others`, which the submission also speaks of, are searched too."""
        self.games, self._decks = games, dict.fromkeys(game.rules.decks for game in others)
        self._index, self._for_number = cache(self._indexed), cache(self._figures_for)
        self._submission = Submission()
        self._interpreter = Interpreter(self._submission, [games.chosen, games.own.rules])
        self._judging = Judging(games, Judge(), bool)

    def for_text(self, text: str) -> list[Hint]:
        """A hint for each different number in a text."""
        numbers = dict.fromkeys(
            match[0] for match in VALUE.finditer(without_references(tidy(text)))
        )
        # A bare whole number is seldom a figure.
        return [Hint(x, self._for_number(x)) for x in numbers if not x.isdigit()]

    def _figures_for(self, number: str) -> tuple[str, ...]:
        names: list[str] = []
        for kind in Kind:
            try:
                printed = read_printed(number, kind)
            except InputError:
                continue
            if not printed.bound:
                index = self._index(kind, replace(printed, number=settlement.ZERO))
                names += index.get(_digits(printed.number, printed), ())
        return tuple(name for name in names if self._holds(f"{name}={number}"))

    def _indexed(self, kind: Kind, form: Printed) -> dict[object, list[str]]:
        """The names of the figures of a kind, by their digits in some form."""
        index: dict[object, list[str]] = defaultdict(list)
        for (own, value), names in self._figures.items():
            if own is kind and (shown := form.convert(value)) is not None:
                index[_digits(shown, form)] += names.values()
        return index

    def _holds(self, claim: str) -> bool:
        start = len(self._submission.claims)
        self._interpreter.read_typed(claim, Place(""))
        judged = self._judging.verdicts(self._submission.claims[start:])
        return bool(judged) and all(verdict.holds for _, verdict in judged)

    @cached_property
    def _figures(self) -> dict[tuple[Kind, Expr], dict[object, str]]:
        """For each value, the first and so the shortest name of each figure that has it."""
        figures: dict[tuple[Kind, Expr], dict[object, str]] = defaultdict(dict)
        for game, bet, terms in islice(self._tables(), MAX_TABLES):
            for name, kind, value in _figures_of(game, bet):
                whose = "player-dealer" if bet == DEALER else f"{bet} bet"
                figures[kind, value].setdefault((bet, name), ", ".join([whose, name, *terms]))
        return figures

    def _tables(self) -> Iterator[tuple[Analysis, str, list[str]]]:
        """Each bet of each game, with the words that tell that game from the verifier's own."""
        own, seen = self.games.own, set()
        shoes = (load_rules(own.rules, decks=write_decks(x)) for x in self._decks)
        for rules in (y for x in chain([own.rules], shoes) for y in (x, *approved_games(x))):
            terms = [
                f"paytable {x}"
                for x in rules.chosen_paytables
                if x not in own.rules.chosen_paytables
            ]
            if rules.decks != own.rules.decks:
                terms.append(decks_in_words(rules.decks).removeprefix("an "))
            for play in (own.strategy, *(() if self.games.strategy else offered(rules))):
                game = replace(own, rules=rules, strategy=play)
                words = [] if play in (own.strategy, BEST) else [f"always {play}"]
                for bet in rules.bets:
                    key = bet, terms_of(rules, bet), rules.shoe, game.given_up
                    if key not in seen:
                        seen.add(key)
                        yield game, bet, terms + words


def _digits(number: Expr, form: Printed) -> object:
    return number if form.places is None else exact.rounded(number, form.places)


def _figures_of(game: Analysis, bet: str) -> Iterator[tuple[str, Kind, Expr]]:
    try:
        table = game.bet(bet)
    except InputError:  # it needs a stake
        return
    has_raise = table.total and table.wagered.mean != 1
    for figure in catalogue(bet).values():
        name = _NAMES.get(figure.name, figure.label)
        if name and (has_raise or not figure.repeats) and (value := figure.of(table)) is not None:
            yield "RTP" if figure.name == "rtp" and not has_raise else name, figure.kind, value
    for outcome in table.possible if bet != DEALER else ():
        name = _OUTCOME_NAMES.get(outcome.name, outcome.name) if bet == MAIN else outcome.name
        yield f"probability of {name}", Kind.PROBABILITY, outcome.probability
        if outcome.pays > 0 and outcome.pays != catalogue(bet)["payout"].of(table):
            yield f"{name} pays", Kind.ODDS, outcome.pays
