"""What changed between two sets of rules, and what that does to each bet."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from sympy import Rational

from warodds.analysis.compare import stakes_offered
from warodds.analysis.work import MAX_WORK, counting_work, require_countable
from warodds.engine.figures import Figure, catalogue, full_name
from warodds.engine.game import Analysis, analyse
from warodds.engine.limits import LimitCheck, LimitsLike, check_limits, read_limits
from warodds.engine.terms import ABSENT, Change, changes_between
from warodds.errors import InputError, plural
from warodds.exact import Number
from warodds.game.loading import RulesLike, load_rules
from warodds.game.rules import COMBINED, MAIN, Rules
from warodds.game.varying import every_paytable, every_shoe, vary, with_paytables
from warodds.values import Record, Result

_FIGURES = ("house_edge", "rtp", "rtp_wagered", "hit_frequency", "variance", "edge")
_RANGE = ("minimum_rtp", "maximum_rtp")  # a change may show only under another play
_ANY_BET = 2_000  # the work of a bet's figures, once its deals are counted


class FigureChange(Record):
    """A figure before and after. It is None where the rules lack the bet or never place it."""

    bet: str
    figure: Figure
    old: Rational | None
    new: Rational | None

    @property
    def name(self) -> str:
        """The figure's full name, such as "tie.rtp"."""
        return full_name(self.bet, self.figure.name)

    @property
    def difference(self) -> Rational | None:
        """The new value less the old."""
        return None if self.old is None or self.new is None else self.new - self.old


class Favoured(Record):
    """A bet that some play can beat, in a `game` with one paytable and one shoe."""

    bet: str
    paytable: str  # empty for the rules as they are written
    game: Analysis
    is_new: bool


class Diff(Record, Result):
    """Two games side by side, and the same for each paytable that either has."""

    view = "diff"

    old: Analysis
    new: Analysis
    changes: tuple[Change, ...]
    figures: tuple[FigureChange, ...]
    paytables: dict[str, "Diff"]  # a paytable that one side lacks is set against its plain rules
    checks: tuple[LimitCheck, ...] = ()  # of the new rules, against the limits on the RTP

    @property
    def is_same_game(self) -> bool:
        """Whether only names and wording differ, in every paytable too."""
        own = all(change.is_rewording for change in self.changes)
        return own and all(each.is_same_game for each in self.paytables.values())

    @property
    def passed(self) -> bool:
        """Whether the new rules keep to every limit that was given."""
        return all(check.holds for check in self.checks)

    @cached_property
    def favoured(self) -> tuple[Favoured, ...]:
        """Each bet of the new rules that favours the player, under each paytable and shoe.

        Those that did not favour the player under that paytable and shoe before come first.
        """
        found = []
        for name in every_paytable(self.new.rules):
            pair = self.paytables.get(name, self)
            before = {(x.shoe.decks, bet) for x in _each_shoe(pair.old) for bet in x.beatable}
            found += [
                Favoured(bet, name, game, is_new=(game.shoe.decks, bet) not in before)
                for game in _each_shoe(pair.new)
                for bet in game.beatable
            ]
        return tuple(sorted(found, key=lambda each: not each.is_new))


def diff(
    old: RulesLike,
    new: RulesLike,
    *,
    strategy: str = "best",
    stake: Number | None = None,
    side_stakes: Mapping[str, Number] | None = None,
    min_rtp: LimitsLike = None,
    max_rtp: LimitsLike = None,
) -> Diff:
    """Each rule that changed, and each bet's figures before and after.

    A side stake is placed wherever the rules have that bet. `min_rtp` and `max_rtp`, such as
    ["main=97%", "75%"], are tested on the new rules, under each paytable and approved shoe.
    """
    rules, limits = (load_rules(old), load_rules(new)), read_limits(min_rtp, max_rtp)
    _require_affordable(*rules)
    every = [each for side in rules for each in every_paytable(side).values()]

    def game(own: Rules) -> Analysis:
        sides = stakes_offered(own, every, side_stakes)
        found = analyse(own, strategy=strategy, stake=stake, side_stakes=sides)
        require_countable(found, times=len(every))
        return found

    paytables, offers = {}, []
    for name in rules[0].paytables | rules[1].paytables:
        was, now = ("offered" if name in each.paytables else ABSENT for each in rules)
        if was != now:
            offers.append(Change(f"paytable {name}", was, now, is_rewording=False))
        paytables[name] = _between(*(game(_under(each, name)) for each in rules))
    plain = _between(*map(game, rules))
    checks = tuple(check_limits(plain.new, limits))
    return replace(plain, changes=(*plain.changes, *offers), paytables=paytables, checks=checks)


def _under(rules: Rules, paytable: str) -> Rules:
    if paytable in rules.paytables:
        return with_paytables(rules, [paytable])
    return vary(rules, {"paytables": {}}, "")


def _between(old: Analysis, new: Analysis) -> Diff:
    changes = changes_between(old.rules, new.rules)
    return Diff(old, new, tuple(changes), tuple(_figures(old, new)), {})


def _each_shoe(game: Analysis) -> list[Analysis]:
    if not game.rules.approved_decks:
        return [game]
    alone = (vary(rules, {"approved_decks": ()}, "") for rules in every_shoe(game.rules))
    return [replace(game, rules=rules) for rules in alone]


def _require_affordable(old: Rules, new: Rules) -> None:
    def work_of(rules: Rules) -> int:
        # Each bet is settled under several plays for its range of RTP, and again for each shoe.
        times = 2 + 2 * max(len(rules.approved_decks), 1)
        return sum(_ANY_BET + times * counting_work(rules, [bet]) for bet in rules.bets)

    work = sum(max(map(work_of, every_paytable(each).values())) for each in (old, new))
    paytables = len(old.paytables | new.paytables)
    if work > MAX_WORK:
        fitting = max(len(old.side_bets), len(new.side_bets)) * MAX_WORK // work
        raise InputError(
            f"these rules would take too long to compare: about {fitting} side bets like theirs "
            "would fit."
        )
    if work * (1 + paytables) > MAX_WORK:
        raise InputError(
            f"comparing {plural(paytables, 'paytable')} of these rules would take too long: "
            f"up to {MAX_WORK // work - 1} would fit. Choose one paytable at a time."
        )


def _figures(*games: Analysis) -> Iterator[FigureChange]:
    has_surcharge = any(game.rules.surcharge for game in games)
    for bet in dict.fromkeys(bet for game in games for bet in game.rules.bets):
        rtps = (
            {game.figure(f"{bet}.{name}") for name in ("rtp", *_RANGE)}
            for game in games
            if bet in game.wagers
        )
        names = _FIGURES + _RANGE if any(len(each) > 1 for each in rtps) else _FIGURES
        for figure in filter(None, map(catalogue(bet).get, names)):
            if bet == MAIN or has_surcharge or not figure.repeats:
                values = (figure.of(g.bet(bet)) if bet in g.rules.bets else None for g in games)
                yield FigureChange(bet, figure, *values)
    if any(game.side_stakes for game in games):
        for figure in filter(None, map(catalogue(COMBINED).get, _FIGURES)):
            yield FigureChange(COMBINED, figure, *(figure.of(g.bet(g.whole_bet)) for g in games))
