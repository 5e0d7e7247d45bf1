"""What each row of a lab's outcome table stands for, and so what each of its cells measures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import factorial

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.figures import Kind
from warodds.engine.game import Analysis
from warodds.errors import InputError, listed, quoted
from warodds.exact import signed
from warodds.verify.claims import Claim, Submission
from warodds.verify.judge.events import Event, event_of
from warodds.verify.judge.quantities import (
    Meaning,
    Quantity,
    chance_of,
    pay_of,
    returns_of,
    total_of,
)
from warodds.verify.numerals import pay_in_words, read_count, read_pay, read_printed
from warodds.verify.printed import Form

PAYS = ("payout", "odds", "net")


@dataclass(eq=False)
class _Row:
    claims: list[Claim]
    event: Event | None  # None where only its pay says what it is
    pay: Rational | None = None
    outcomes: frozenset[str] = field(default_factory=frozenset)

    @property
    def is_total(self) -> bool:
        return self.claims[0].facts.get("event") == ("total",)


def is_pay(claim: Claim) -> bool:
    """Whether a cell gives a pay. Odds written "1 in 13.5" are a chance."""
    is_chance = claim.facts.get("unit") == "one_in" or " in " in claim.text
    return claim.facts["figure"] in PAYS and not (is_chance and claim.facts["figure"] == "odds")


class OutcomeTable:
    """The rows for one bet of one game. Each outcome goes to the row that names it most nearly."""

    def __init__(
        self, game: Analysis, bet: str, claims: Sequence[Claim], submission: Submission
    ) -> None:
        self.game, self.bet, self.submission = game, game.placed_bet(bet), submission
        self.nets = {outcome.name: outcome.net for outcome in self.bet.outcomes}
        self.includes_stake = any(
            " for " in claim.text.lower() for claim in claims if is_pay(claim)
        )
        lines = defaultdict(list)
        for claim in claims:
            lines[claim.line].append(claim)
        self.rows: list[_Row] = []
        for place, line in lines.items():
            with submission.refusing(place, line[0].label):
                self.rows.append(self._row(line))
        self.is_whole = len(self.rows) == len(lines) and claims[0].table not in submission.partial
        self._assign([row for row in self.rows if not row.is_total])

    def _row(self, claims: list[Claim]) -> _Row:
        cues = claims[0].facts.get("event")
        row = _Row(claims, event_of(self.bet, cues) if cues else None)
        pays = [claim for claim in claims if is_pay(claim)]
        if any(
            claim.facts["figure"] == "payout" for claim in pays
        ):  # then "odds" are the true ones
            for claim in pays:
                claim.facts["figure"] = claim.facts["figure"].replace("odds", "probability")
        if (cell := next(filter(is_pay, claims), None)) and not row.is_total:
            row.pay = self.pay(cell, row.event.outcomes if row.event else frozenset())
        return row

    def pay(self, claim: Claim, outcomes: frozenset[str]) -> Rational:
        """The net result that a cell of pays gives."""
        if (share := pay_in_words(claim.text)) == -1:  # "lose" is the whole stake, with any raise
            stakes = {o.wagered for o in self.bet.outcomes if o.name in outcomes}
            return -stakes.pop() if len(stakes) == 1 else share
        unit = Form.FOR if claim.facts.get("unit") == "for" else None
        pay = read_pay(claim.unrounded or claim.text, unit, claim.mark)
        # Among odds written "for", which include the stake, a bare 0 is a loss.
        return Rational(-1) if self.includes_stake and claim.text == "0" else pay

    def _assign(self, rows: list[_Row]) -> None:
        def pool(row: _Row) -> frozenset[str]:
            named = frozenset(self.nets) if row.event is None else row.event.outcomes
            return (
                frozenset(n for n in named if self.nets[n] == row.pay)
                if len(named) > 1 and row.pay is not None
                else named
            )

        is_side_bet = self.bet.name in self.game.rules.side_bets
        left, groups = set(self.nets), defaultdict(list)
        for row in rows:
            groups[_vagueness(row, pool(row)), pool(row)].append(row)
        # "Win after war" takes in a tied war that pays, before "Win" takes all other wins.
        for is_vague in (False, True):
            for (vagueness, named), alike in sorted(groups.items(), key=lambda group: group[0][0]):
                if bool(vagueness[0]) == is_vague:
                    # "Tie" is every tie, even above rows for the ways that a war ends.
                    is_a_sum = not (is_vague or is_side_bet or alike[0].pay is not None)
                    self._share(named if is_a_sum else named & left, alike)
                    left -= named
            for row in rows:
                if row.event and row.event.is_rest == is_vague:
                    row.outcomes |= {
                        n for n in left & row.event.loosely if row.pay in (None, self.nets[n])
                    }
                    left -= row.outcomes
        # A row with a wrong pay is still judged as the outcome that it names.
        for row in rows:
            if (
                row.event
                and not row.outcomes
                and len({self.nets[n] for n in left & row.event.outcomes}) == 1
            ):
                row.outcomes = row.event.outcomes & left
                left -= row.outcomes
        self.left_out = [outcome for outcome in self.bet.possible if outcome.name in left]
        covered = frozenset(self.nets) - left
        is_winners_only = all(self.nets[name] >= 0 for name in covered) and bool(covered)
        if is_winners_only:
            self.left_out = [outcome for outcome in self.left_out if outcome.net > 0]
        for row in self.rows:
            if row.is_total:
                row.outcomes = covered if is_winners_only else frozenset(self.nets)

    def _share(self, outcomes: frozenset[str], rows: list[_Row]) -> None:
        possible = sorted(
            (o for o in self.bet.possible if o.name in outcomes), key=lambda o: o.combinations
        )
        if len(rows) == len(possible) > 1:  # nothing tells them apart, so they go by size
            for row, outcome in zip(sorted(rows, key=_size), possible, strict=True):
                row.outcomes = frozenset({outcome.name})
        else:
            rows[0].outcomes = outcomes

    @property
    def must_be_whole(self) -> bool:
        """Whether it gives itself out as the whole paytable, and not as some of its rows."""
        figures = {claim.facts["figure"] for row in self.rows for claim in row.claims}
        has_pays = any(row.pay is not None for row in self.rows)
        is_side_bet = self.bet.name in self.game.rules.side_bets
        return self.is_whole and has_pays and (is_side_bet or bool(figures - set(PAYS)))

    def meanings(self) -> Iterator[tuple[Claim, Meaning]]:
        """Each cell, with what it measures."""
        total = self._total_of_combinations()
        for row in self.rows:
            if not self.is_whole and len(row.outcomes) > 1:
                for claim in row.claims:
                    doubt = f"what {quoted(claim.label)} takes in depends on a row that is unread."
                    self.submission.refuse(claim.place, claim.text, doubt, name="")
                continue
            names = [outcome.name for outcome in self.bet.possible if outcome.name in row.outcomes]
            note = ""
            if not row.outcomes:
                pays = listed(dict.fromkeys(map(signed, self.nets.values())))
                note = f"No outcome of the rules is left for this row; the bet pays {pays}."
            elif not row.is_total and names and (row.event is None or len(names) > 1):
                note = f"The row is taken as {listed(map(quoted, names))}."
            for claim in row.claims:
                if row.is_total and is_pay(claim):
                    self.submission.pass_over(claim.place, claim.text, "pays have no total")
                    continue
                with self.submission.refusing(claim.place, claim.text):
                    meaning = self._meaning(claim, row, total)
                    options = tuple(
                        replace(x, note=f"{note} {x.note}".strip()) for x in meaning.options
                    )
                    yield (
                        (
                            replace(
                                claim, facts=claim.facts | {"pay": self.pay(claim, row.outcomes)}
                            )
                            if is_pay(claim)
                            else claim
                        ),
                        replace(meaning, options=options),
                    )
                    note = "" if row.outcomes else note

    def _meaning(self, claim: Claim, row: _Row, total: Rational) -> Meaning:
        figure, bet, outcomes = str(claim.facts["figure"]), self.bet.name, row.outcomes
        column = (
            "pays"
            if is_pay(claim)
            else {"odds": "probability", "rtp": "return", "expected_value": "return"}.get(
                figure, figure
            )
        )
        name = f"{claim.label}: {'1 in' if claim.facts.get('unit') == 'one_in' else column}"
        if not outcomes:
            kind = {"pays": Kind.ODDS, "return": Kind.RATE}.get(column, Kind.PROBABILITY)
            return Meaning((Quantity(name, kind, lambda _: None, claim.place),))
        if column == "pays":
            if len({self.nets[each] for each in outcomes}) > 1:
                raise InputError(f"cannot tell which outcome {quoted(claim.label)} is.")
            is_of_raise = "raise" in (*claim.facts.get("event", ()), claim.facts.get("of"))
            return Meaning(
                (
                    replace(
                        pay_of(self.game, bet, min(outcomes), is_of_raise), name=name, key=outcomes
                    ),
                )
            )
        if column == "combinations":
            count = partial(total_of, bet, outcomes, lambda _: total)
            return Meaning(
                (Quantity(name, Kind.NUMBER, count, (outcomes, total), is_exact=True, note=""),)
            )
        if column == "probability":
            whole = (
                frozenset(self.nets)
                if row.is_total
                else row.event.outcomes
                if row.event
                else outcomes
            )
            rivals = (
                {"the chance of all that it can mean": chance_of(bet, whole, "").measure}
                if not self.must_be_whole or row.is_total
                else {}
            )
            return Meaning((replace(chance_of(bet, outcomes, name), rivals=rivals),))
        meaning = returns_of(self.game, bet, outcomes, name, figure)
        if row.is_total and outcomes != frozenset(self.nets):
            rivals = {
                "the bet's whole return": partial(total_of, bet, frozenset(self.nets), lambda x: x)
            }
            return replace(
                meaning, options=tuple(replace(x, rivals=rivals) for x in meaning.options)
            )
        return meaning

    def _total_of_combinations(self) -> Rational:
        """The total that most counts imply, so that one wrong count does not fail the others."""
        votes: Counter[Rational] = Counter()
        chances = [self.bet.chance(lambda o, row=row: o.name in row.outcomes) for row in self.rows]  # type: ignore[misc]
        for row, chance in zip(self.rows, chances, strict=True):
            for claim in row.claims:
                if chance and claim.facts["figure"] == "combinations":
                    with self.submission.refusing(claim.place, claim.text):
                        votes[read_count(claim.text, claim.mark) / chance] += 1
        pair = self.game.shoe.ways(self.game.shoe.size, 2)
        usual = [Rational(self.bet.total, order) for order in (1, 2, 4, factorial(self.bet.cards))]
        usual += [Rational(pair), Rational(pair, 2)]
        votes.update({total for total in usual if total in votes})
        possible = [
            total for total in votes if total and all((total * p).is_Integer for p in chances)
        ]
        agreed = sorted((total for total in possible if votes[total] > 1), key=lambda t: -votes[t])
        return agreed[0] if agreed else usual[0]


def _vagueness(row: _Row, outcomes: frozenset[str]) -> tuple[int, int]:
    """A row with no name is the vaguest; then one that spans the first card and the war."""
    if row.event is None or row.event.is_rest:
        return 2, len(outcomes)
    return len(outcomes) > 1 and bool(outcomes & {settlement.WIN, settlement.LOSE}), len(outcomes)


def _size(row: _Row) -> Rational:
    for claim in row.claims:
        if claim.facts["figure"] == "combinations":
            return read_count(claim.text, claim.mark)
        if claim.facts["figure"] == "probability":
            printed = read_printed(claim.text, Kind.PROBABILITY, None, claim.mark)
            return (
                -printed.number
                if printed.form is Form.ONE_IN or printed.number > 100
                else printed.number
            )
    return Rational(0)
