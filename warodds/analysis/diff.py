"""What changed between two sets of rules, and what that does to each bet."""

from collections.abc import Iterator

from sympy import Rational

from warodds.analysis.work import MAX_WORK, counting_work
from warodds.engine.figures import Figure, catalogue, full_name
from warodds.engine.game import Analysis, analyse
from warodds.engine.terms import ABSENT, Change, changes_between
from warodds.errors import InputError, plural
from warodds.exact import Number
from warodds.game.loading import RulesLike, load_rules
from warodds.game.rules import MAIN, Rules
from warodds.game.varying import vary, with_paytables
from warodds.values import Record, Result

_FIGURES = ("house_edge", "rtp", "rtp_wagered", "hit_frequency", "variance", "edge")

_RANGE = ("minimum_rtp", "maximum_rtp")  # a change may show only under another play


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


class Diff(Record, Result):
    """Two games side by side, and the same for each paytable that either has."""

    view = "diff"

    old: Analysis
    new: Analysis
    changes: tuple[Change, ...]
    figures: tuple[FigureChange, ...]
    paytables: dict[str, "Diff"]  # a paytable that one side lacks is set against its plain rules

    @property
    def is_same_game(self) -> bool:
        """Whether only names and wording differ, in every paytable too."""
        own = all(change.is_rewording for change in self.changes)
        return own and all(each.is_same_game for each in self.paytables.values())


def diff(
    old: RulesLike, new: RulesLike, *, strategy: str = "best", stake: Number | None = None
) -> Diff:
    """Each rule that changed, and each bet's figures before and after."""
    rules = load_rules(old), load_rules(new)
    _require_affordable(*rules)
    before, after = (analyse(each, strategy=strategy, stake=stake) for each in rules)
    changes, paytables = changes_between(*rules), {}
    for name in rules[0].paytables | rules[1].paytables:
        offers = [name in each.paytables for each in rules]
        if not all(offers):
            was, now = ("offered" if offered else ABSENT for offered in offers)
            changes.append(Change(f"paytable {name}", was, now, is_rewording=False))
        pair = (
            with_paytables(each, [name]) if offered else vary(each, {"paytables": {}}, "")
            for each, offered in zip(rules, offers, strict=True)
        )
        paytables[name] = diff(*pair, strategy=strategy, stake=stake)
    return Diff(before, after, tuple(changes), tuple(_figures(before, after)), paytables)


def _require_affordable(old: Rules, new: Rules) -> None:
    # Each bet is settled under several plays, for the range of its RTP.
    work = sum(3 * counting_work(each, [bet]) for each in (old, new) for bet in each.bets)
    paytables = len(old.paytables | new.paytables)
    if work > MAX_WORK:
        raise InputError(
            "these rules would take too long to compare: about "
            f"{max(len(old.side_bets), len(new.side_bets)) * MAX_WORK // work} side bets like "
            "theirs would fit."
        )
    if work * (1 + paytables) > MAX_WORK:
        raise InputError(
            f"comparing {plural(paytables, 'paytable')} of these rules would take too long: "
            f"up to {MAX_WORK // work - 1} would fit. Choose one paytable at a time."
        )


def _figures(*games: Analysis) -> Iterator[FigureChange]:
    for bet in dict.fromkeys(bet for game in games for bet in game.rules.bets):
        ranges = (
            [g.figure(f"{bet}.{x}") for x in ("rtp", *_RANGE)] for g in games if bet in g.wagers
        )
        names = _FIGURES + _RANGE * any(len(set(each)) > 1 for each in ranges)
        for figure in filter(None, map(catalogue(bet).get, names)):
            if bet == MAIN or not figure.repeats:
                values = (figure.of(g.bet(bet)) if bet in g.rules.bets else None for g in games)
                yield FigureChange(bet, figure, *values)
