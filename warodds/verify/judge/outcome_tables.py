"""What each row of an outcome table stands for, and so what each of its cells measures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from math import factorial
from typing import NamedTuple

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.bets import Outcome
from warodds.engine.figures import MAIN_FIGURES, Kind
from warodds.engine.game import Analysis
from warodds.engine.strategy import offered
from warodds.errors import InputError, listed, quoted
from warodds.game.rules import MAIN
from warodds.verify.facts import COMBINATIONS, PAYOUT, PROBABILITY, RETURN, Event, Happening
from warodds.verify.judge.events import WARS, Rounds, rounds_named, total
from warodds.verify.judge.meanings import check_rounds
from warodds.verify.judge.quantities import STAKE, Meaning, Measure, Quantity, per_round
from warodds.verify.numerals import PAYS_IN_WORDS, read_count, read_pay
from warodds.verify.printed import Form
from warodds.verify.submission import Claim

MAX_ROWS = 100
_COLUMNS = {
    **dict.fromkeys((PAYOUT, "odds", "net"), PAYOUT),
    **dict.fromkeys((PROBABILITY, "hit_frequency"), PROBABILITY),
    **dict.fromkeys((RETURN, "rtp", "expected_value"), RETURN),
    COMBINATIONS: COMBINATIONS,
}
_TOTAL = Event(Happening.TOTAL)
_NARROWEST = {
    Happening.WIN: settlement.WIN,
    Happening.LOSS: settlement.LOSE,
    Happening.WAR_WON: settlement.WAR_WON,
    Happening.WAR_LOST: settlement.WAR_LOST,
    Happening.WAR: settlement.WAR_TIED,
}


class Row(NamedTuple):
    """An event, and its pay where only that tells it from another row."""

    event: Event
    pay: Rational | None = None


class _Shares(NamedTuple):
    named: dict[Row, Rounds]  # all that each row names
    taken: dict[Row, Rounds]  # less what a narrower row names
    every: Rounds


def column_of(claim: Claim) -> str:
    """Which of an outcome table's columns a claim about an event is in."""
    check_rounds(claim.facts)
    figure = claim.facts.figure
    if claim.facts.unit == "one_in" and figure in (None, "odds"):
        return PROBABILITY
    if figure not in _COLUMNS or claim.facts.extreme:
        raise InputError(
            "of an outcome, only the pay, chance, combinations and return are checked."
        )
    return _COLUMNS[figure]


def _share_out(game: Analysis, bet: str, rows: Sequence[Row]) -> _Shares:
    """Give each round to the row that names it most narrowly; on a side bet, to the best line."""
    every, *each = rounds_named(game, bet, [_TOTAL, *(row.event for row in rows)])
    named = {
        row: frozenset(x for x in rounds if row.pay in (None, x.outcome.pays))
        for row, rounds in zip(rows, each, strict=True)
    }

    def breadth(row: Row) -> tuple[object, ...]:
        least = min((x.outcome.pays for x in named[row]), default=0)
        return (
            row.event.happening is Happening.OTHER,
            0 if bet == MAIN else -least,
            total(named[row]),
        )

    left, taken = every, {}
    for row in sorted((row for row in rows if row.event != _TOTAL), key=breadth):
        # A row whose rounds all have rows of their own is their subtotal.
        is_rest = row.event.happening is Happening.OTHER
        taken[row] = named[row] & left or (frozenset() if is_rest else named[row])
        left -= named[row]
    taken[Row(_TOTAL)] = every - left if taken else every
    return _Shares(named, taken, every)


def _fixed(value: Rational, _: Analysis) -> Rational:
    return value


class OutcomeTable:
    """The claims about events of one bet, in one table. A lone sentence is a table of one row."""

    def __init__(self, game: Analysis, bet: str, claims: Sequence[Claim], is_assumed: bool) -> None:
        """`is_assumed` if neither the claims nor the options name the bet."""
        self.game, self.bet, self.claims = game, game.placed_bet(bet), claims
        self.pays = [claim for claim in claims if column_of(claim) == PAYOUT]
        self.has_chances = len(self.pays) < len(claims)
        self._includes_stake = any(x.facts.unit == "for" or "for" in x.value for x in self.pays)
        self.rows = self._rows()
        if len(distinct := list(dict.fromkeys(self.rows.values()))) > MAX_ROWS:
            raise InputError(f"its table has over {MAX_ROWS} outcomes.")
        self._shares = cache(lambda there: _share_out(there, bet, distinct))
        self.shares = self._shares(game)
        self._check_rows(is_assumed)

    def _rows(self) -> dict[Claim, Row]:
        pays: dict[object, dict[object, Rational]] = defaultdict(dict)
        for claim in self.pays:
            if claim.facts.event != _TOTAL:
                pays[claim.facts.event].setdefault(claim.row, self.pay(claim))
        rows, cells = {}, dict[object, object]()
        for claim in self.claims:
            assert claim.facts.event
            own, column = pays[event := claim.facts.event], column_of(claim)
            is_told_by_pay = len(own) > 1 or event.happening is Happening.SAME_PAY
            rows[claim] = row = Row(event, own.get(claim.row) if is_told_by_pay else None)
            name = claim.row_name if event == _TOTAL else ""  # a cycle may follow a total
            if cells.setdefault((row, name, column, claim.facts.unit), claim.row) is not claim.row:
                raise InputError(f"nothing tells apart the two rows {quoted(claim.row_name)}.")
            if claim.text.is_copy and column != PAYOUT:
                raise InputError("a cell of its table is merged, and may be for several outcomes.")
        return rows

    def _check_rows(self, is_assumed: bool) -> None:
        """Refuse a table that seems to be for another bet or play than the one assumed."""
        for claim, row in self.rows.items():
            rounds, name = self.shares.taken[row], quoted(claim.row_name or row.event)
            is_pay = claim in self.pays and row.event != _TOTAL
            may_be_a_bet = row.event.happening in (Happening.TIE, Happening.FOUR_OF_A_KIND)
            if is_assumed and self.game.rules.side_bets:
                is_odd = row.pay is not None and not rounds
                if (
                    is_odd
                    or row.event.is_suited is not None
                    or (is_pay and may_be_a_bet and row.event.ties == 1 and self.pay(claim) > 0)
                ):
                    raise InputError(
                        f"its table does not name its bet, and {name} may be of a side bet. "
                        'Give it a meaning, such as "tie bet".'
                    )
            if not (rounds or is_pay or claim.facts.play) and self._under_other_play(row):
                raise InputError(f"{name} never happens with {self.game.play}: name the strategy.")
            if (
                is_pay
                and claim.value == "0"
                and row.event.happening is Happening.LOSS
                and not self._includes_stake
            ):
                raise InputError("a loss that pays 0 suggests that the pays include the stake.")

    def _under_other_play(self, row: Row) -> Rounds:
        games = map(self.game.with_strategy, offered(self.game.rules))
        return next(filter(None, (self._shares(game).taken[row] for game in games)), frozenset())

    def pay(self, claim: Claim) -> Rational:
        """The net result that a cell of pays gives."""
        unit = (
            Form.FOR
            if claim.facts.unit == "for" or (self._includes_stake and claim.value == "0")
            else None
        )
        return read_pay(claim.text.unrounded or claim.value, unit, claim.mark)

    def left_out(self) -> list[str]:
        """The outcomes that have no row, if its rows have pays. It may list the wins alone."""
        covered = self.shares.taken[Row(_TOTAL)]
        if not (self.pays and self.pays[0].row_name):
            return []
        lists_losses = self.has_chances and any(each.outcome.pays < 0 for each in covered)
        missing = (x.outcome for x in self.shares.every - covered)
        return sorted({x.name for x in missing if lists_losses or x.pays > 0})

    def depends_on_other_rows(self, claim: Claim) -> bool:
        """Whether one more row could change what this claim's row stands for."""
        row = self.rows[claim]
        return row.event == _TOTAL or len({x.outcome for x in self.shares.taken[row]}) > 1

    def meaning(self, claim: Claim) -> Meaning:
        """What one of its cells measures."""
        row, column = self.rows[claim], column_of(claim)
        heading = "1 in" if claim.facts.unit == "one_in" else "pays" if column == PAYOUT else column
        name, key = f"{claim.row_name or row.event}: {heading}", (tuple(self.shares.named), row)
        per = MAIN_FIGURES["expected_value"].per_for(self.bet.name)
        if column == PAYOUT:
            return Meaning((replace(self._pays(claim, name, key), per=per),))
        if column == COMBINATIONS:
            out_of = self._total_of_combinations()
            count = self._mean(row, lambda _: out_of)
            return Meaning((Quantity(name, Kind.NUMBER, count, (key, out_of), is_exact=True),))
        if column == PROBABILITY:
            return Meaning((self._measured(name, Kind.PROBABILITY, key, row, lambda _: 1),))
        if claim.facts.base == "wagered" and self.bet.wagered.mean != 1:
            raise InputError("an outcome's return is checked per initial bet only.")
        net = self._measured(name, Kind.RATE, key, row, lambda outcome: outcome.net)
        gross = self._measured(f"{name} with stake", Kind.RATE, key, row, lambda x: x.net + 1)
        rivals = {"the return with any raise": self._mean(row, lambda x: x.net + x.wagered)}
        for each in sorted({x.outcome for x in self.shares.taken[row]}, key=lambda x: x.name):
            rivals[f"the pay of {quoted(each.name)}"] = partial(_fixed, each.net)
            rivals[f"what {quoted(each.name)} hands back"] = partial(
                _fixed, each.net + each.wagered
            )
        net, gross = (
            replace(x, per=per, has_stake=x is gross, rivals={**x.rivals, **rivals})
            for x in (net, gross)
        )
        named = {"expected_value": (net,), "rtp": (gross,)}.get(claim.facts.figure or "")
        return Meaning(named) if named else Meaning((net, gross), STAKE)

    def _pays(self, claim: Claim, name: str, key: object) -> Quantity:
        row = self.rows[claim]
        outcomes = {x.outcome for x in self.shares.taken[row] or self._under_other_play(row)}
        # Two pays for one war may be those of the bet and of the raise.
        (named,) = rounds_named(self.game, self.bet.name, [row.event])
        is_of_war = bool(named) and all(x.outcome.event in WARS for x in named)
        if row.pay is not None and not outcomes and not is_of_war:
            return Quantity(
                name, Kind.ODDS, lambda _: None, key, is_exact=True, note="No outcome pays that."
            )
        is_in_words = PAYS_IN_WORDS.get(claim.value.lower()) == -1 or (
            self.pay(claim) == -1 and claim.value == "0"
        )
        # "Lose" is the loss of all that is staked, with any raise.
        pays = {-1 if is_in_words and x.pays == -x.wagered else x.pays for x in outcomes}
        if len(pays) != 1:
            what = "has more than one pay" if pays else "is not an outcome"
            raise InputError(
                f"{quoted(claim.row_name or row.event)} {what} under the {self.bet.name} bet."
            )
        pay, war = Rational(pays.pop()), self.game.rules.war
        rivals: dict[str, Measure] = {}
        if claim.facts.figure == "odds" and (ways := total(self.shares.taken[row])):
            against = total(self.shares.every) / ways - 1
            rivals["the true odds against"] = lambda _: against
        is_of_war = is_of_war or {x.event for x in outcomes} <= WARS
        if is_of_war and claim.facts.base == "wagered":
            raise InputError("the pay of a war is checked per initial bet only.")
        if is_of_war and pay > 0:
            rivals["the pay on the first bet, if it is returned"] = lambda _: settlement.ZERO
        if war and is_of_war and self._includes_stake:
            rivals["the pay with the raise returned too"] = lambda _: pay + war.raise_
        if war and is_of_war and (self._includes_stake or not self.has_chances):
            rivals["the pay on the bet and the raise together"] = lambda _: pay / (1 + war.raise_)
            if war.raise_:
                rivals["the pay on the raise, if the bet is returned"] = lambda _: max(
                    pay / war.raise_, -1
                )
                rivals["the pay on the raise, if the bet is lost"] = lambda _: (
                    (pay + 1) / war.raise_
                )
        return Quantity(
            name,
            Kind.ODDS,
            lambda _: pay,
            (key, pay),
            is_exact=True,
            rivals=rivals,
            printed=self.pay(claim),
        )

    def _mean(
        self,
        row: Row,
        weight: Callable[[Outcome], Rational | int],
        pick: Callable[[_Shares], Rounds] | None = None,
    ) -> Measure:
        def measure(game: Analysis) -> Rational | None:
            shares = self._shares(game)
            rounds = pick(shares) if pick else shares.taken[row]
            return total(rounds, weight) / total(shares.every) if shares.every else None

        return measure

    def _measured(
        self,
        name: str,
        kind: Kind,
        key: object,
        row: Row,
        weight: Callable[[Outcome], Rational | int],
    ) -> Quantity:
        """A chance or a return, with the other things that the row's name may mean."""
        rounds, rivals = self.shares.taken[row], {}
        if row.event == _TOTAL or not self.pays:
            rivals["the figure for all that it names"] = self._mean(
                row, weight, lambda x: x.named[row]
            )
        senses = {"the figure": rounds, "the figure for all that it names": self.shares.named[row]}
        if narrowest := _NARROWEST.get(row.event.happening):
            only = frozenset(x for x in self.shares.named[row] if x.outcome.event == narrowest)
            senses[words := f"the figure for {quoted(narrowest)} alone"] = only
            rivals[words] = self._mean(row, weight, lambda _: only)
        at_war = total(frozenset(x for x in self.shares.every if x.outcome.event in WARS))
        for words, own in senses.items() if at_war else ():
            share = total(frozenset(x for x in own if x.outcome.event in WARS), weight) / at_war
            if share:
                rivals[f"{words}, given a war"] = partial(_fixed, share)
        rivals |= per_round(self.game, self.bet.name, self._mean(row, weight))
        names = sorted({x.outcome.name for x in rounds})
        is_several = (
            names[1:]
            and row.event != _TOTAL
            and kind is Kind.PROBABILITY
            and len(self.shares.named) > 1
        )
        note = f"The row is taken as {listed(map(quoted, names))}." if is_several else ""
        return Quantity(name, kind, self._mean(row, weight), key, note=note, rivals=rivals)

    def _total_of_combinations(self) -> Rational:
        """The total that most counts imply, so that one wrong count does not fail the others."""
        chances = {row: total(x) / total(self.shares.every) for row, x in self.shares.taken.items()}
        votes = Counter(self._implied_totals(chances))
        shoe = self.game.shoe
        usual = [Rational(self.bet.total, order) for order in (1, 2, 4, factorial(self.bet.cards))]
        usual += [Rational(shoe.ways(shoe.size, 2), order) for order in (1, 2)]
        votes.update({each for each in usual if each in votes})
        for each, count in votes.most_common():
            if (
                each
                and count > 1
                and all((each * chance).is_Integer for chance in chances.values())
            ):
                return each
        if len(self.rows) == 1:
            raise InputError("it does not say what the combinations are out of.")
        return usual[0]

    def _implied_totals(self, chances: dict[Row, Rational]) -> Iterator[Rational]:
        for claim, row in self.rows.items():
            if chances[row] and column_of(claim) == COMBINATIONS:
                with suppress(InputError):  # the cell is refused when it is judged
                    yield read_count(claim.value, claim.mark) / chances[row]
