"""An operator's totals: the RTP of each row and of all, against the band for its volume."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate

from sympy import Rational

from warodds.amounts import Amount
from warodds.audit import returns
from warodds.audit.cells import SCALES, about_scale
from warodds.audit.currencies import Currencies
from warodds.audit.expectations import SIDE_BETS, Expectations
from warodds.audit.results import Breach, Notebook, Request, Return, Section
from warodds.audit.returns import Moments
from warodds.audit.total_rows import Row, pooled, volumes, without_repeats, without_sums
from warodds.engine import settlement, strategy
from warodds.engine.settlement import ONE, ZERO
from warodds.errors import InputError, plural, quoted, word
from warodds.exact import percent, read_decimal, square_root, truncated, unscale
from warodds.game.rules import MAIN
from warodds.game.wording import limits_in_words
from warodds.progress import track

MOST_EXACT = 25  # rows, the least likely first: an exact tail can take a second
VOLUMES, STATED = "turnover against stakes and limits", "stated RTP and hold"
_FINEST = 9  # decimal places of a stated figure that count; a spreadsheet's last ones are noise


def audit_totals(
    rows: Sequence[Row], name: str, request: Request, currencies: Currencies, book: Notebook
) -> Iterator[Section]:
    """A section for each currency."""
    for currency in sorted({row.currency for row in rows}):
        own = [row for row in rows if row.currency == currency]
        judge = _Judge(request, currencies.has_limits(currency), book)
        kept = without_repeats(own, request.readings.get("repeated rows"), book)
        kept = [row for row in without_sums(kept, book) if judge.checks(row)]
        for row in own:
            judge.check_stated(row)
        if question := currencies.question(currency, judge.breaks_limits):
            book.problems.append(f"{name}: {question}")
        book.not_made["payouts and cards"] = "they need a hand log"
        found = () if book.has_unread_rows else tuple(judge.tests(kept))
        title = f"{name}, in {currency}" if currencies.all[1:] else name
        yield book.signed(Section(title, "totals", currency, len(own), volumes(kept)[0], found))
        book = Notebook(book.problems, book.has_unread_rows)


class _Judge:
    def __init__(self, request: Request, has_limits: bool, book: Notebook) -> None:
        self.request, self.rules, self.book = request, request.game.rules, book
        self.expected, self.breaks_limits = Expectations(request, has_limits), False

    def tests(self, rows: Sequence[Row]) -> Iterator[Return]:
        """Each row's return, then that of each value of --by, of each bet, and of all."""
        found = [
            self._compared(x.label or x.place, [x]) for x in track(rows, len(rows), "Comparing")
        ]
        for index in sorted(range(len(rows)), key=lambda n: found[n].chance)[:MOST_EXACT]:
            found[index] = self._refined(found[index], [rows[index]])
        yield from (self._doubted(test, [row]) for test, row in zip(found, rows, strict=True))
        by_part, by_bet = defaultdict(list), defaultdict(list)
        for row in rows:
            by_part[row.part, row.bet].append(row)
            by_bet[row.bet].append(row)
        for (part, bet), own in by_part.items() if self.request.by else ():
            yield self._doubted(replace(self._compared(bet, sums := pooled(own)), part=part), sums)
        for own in by_bet.values():
            if own[1:]:
                whole = self._refined(self._compared("all", sums := pooled(own)), sums)
                yield replace(self._doubted(whole, sums), running=tuple(self._running(own)))
        if len(by_bet) > 1:  # the bets may share their rounds, so their deviations are added
            parts = [self.expected.total(pooled(own)) for own in by_bet.values()]
            spread = sum(unscale(truncated(square_root(x.second), 12), 12) for x in parts)
            both = reduce(Moments.plus, parts)
            effect = spread**2 / both.second if both.second else ONE
            test = returns.compared("all", "all", *volumes(rows), both.shared(effect))
            yield self._doubted(test, pooled(rows), ONE * len(by_bet))

    def _compared(self, name: str, rows: Sequence[Row]) -> Return:
        return returns.compared(name, rows[0].bet, *volumes(rows), self.expected.total(rows))

    def _doubted(self, test: Return, rows: Sequence[Row], effect: Rational = ONE) -> Return:
        if not self.request.may_be_finding(test):
            return test
        return replace(test, doubt=self.expected.doubt(rows, test, effect))

    def _refined(self, test: Return, rows: Sequence[Row]) -> Return:
        """The return with an exact chance, if the turnover bears out one stake and one play."""
        (stake, play), *others = {(row.stake, self.expected.shown_play(row)) for row in rows}
        if test.bet != MAIN and settlement.pairs_read(self.rules, test.bet) == 1:
            play = self.request.game.given_up
        if others or not stake or play is None or (self.request.seats or 1) > 1:
            return test
        if any((wars := self.expected.wars(row)) and wars.needed.q != 1 for row in rows):
            return test
        return returns.made_exact(test, self.request.game, stake, play)

    def _running(self, rows: Sequence[Row]) -> Iterator[tuple[int, Rational, Rational]]:
        """The bets, RTP and variance after each row."""
        count, net, sums = 0, ZERO, accumulate(map(self.expected.plain, rows), Moments.plus)
        for row, moments in zip(rows, sums, strict=True):
            count, net = count + row.count, net + row.net
            yield count, 1 + net / moments.wagered, moments.second / moments.wagered**2

    def checks(self, row: Row) -> bool:
        """Note a turnover that cannot be, and say whether the row can be tested."""
        try:
            self.expected.plain(row)
        except InputError as error:
            self.book.unread(f"{row.place}: {error}")
            return False
        limits, money = self.expected.limits(row.bet), self.rules.money
        wagers = [x.wagered for x in settlement.paytable(self.rules, row.bet, ONE).values()]
        named = f"the limits of the {row.bet} bet ({limits_in_words(self.rules, row.bet)})"
        low, high = row.stake or limits.minimum or 0, row.stake or limits.maximum
        is_over = bool(high and row.turnover > row.count * high * max(wagers))
        if wars := self.expected.wars(row):
            seats = 2 * (self.request.seats or returns.FULL_TABLE)
            is_over |= bool(wars.needed > wars.most and not wars.is_near(wars.most, seats))
        within = f"at {money(row.stake)}" if row.stake else f"within {named}"
        words = f"{plural(row.count, 'round')} {within} cannot turn over {money(row.turnover)}"
        is_outside = row.stake and limits.nearest(row.stake) != row.stake
        is_under = row.turnover < row.count * low
        if row.is_bare and "amount scale" not in self.request.readings:
            for name, shift in SCALES.items():
                stake, mean = (
                    x / Rational(10) ** shift for x in (row.stake or 0, row.turnover / row.count)
                )
                fits = (is_over or is_under) and low <= mean <= (high or mean) * max(wagers)
                if fits or (is_outside and limits.nearest(stake) == stake):
                    self.book.problems.append(f"{row.sheet}: {about_scale(name)}")
                    break
        if is_outside:
            self._breach(VOLUMES, f"A stake of {money(row.stake)} is outside {named}", row)
            self.breaks_limits = True
        elif is_over and self.expected.may_hold_side_bets(row):
            advice = SIDE_BETS.format(row.mixed_header)
            self.book.problems.append(f"{row.place}: {words} on the main bet alone. {advice}")
        elif is_over or is_under:
            self._breach(VOLUMES, words, row)
            self.breaks_limits |= not row.stake
        if low or high:
            self.book.made.append(VOLUMES)
        return True

    def check_stated(self, row: Row) -> None:
        """Set an RTP or a hold that a row states against the row's own amounts."""
        for kind, header, text in row.stated:
            self.book.made.append(STATED)
            gain, amounts = row.net / row.turnover, [-row.net] if kind == "hold" else []
            actual = _as_stated(kind, gain)
            try:
                if _is_written(text, actual, amounts):
                    continue
            except InputError:
                self.book.unread(f"{row.place}: {quoted(text)} is not a rate. Mend the file.")
                continue
            if any(_is_written(text, _as_stated(kind, x), []) for x in self._theory(row, header)):
                self.book.problems.append(
                    f"{row.sheet}: {quoted(header)} may be the theoretical figure. If it is, give "
                    f'--read "{header}=ignore". If not, give --read "{header}=actual {kind}".'
                )
            else:
                words = f"{quoted(header)} is {text}, but its row gives {percent(actual, 4)}"
                self._breach(STATED, words, row)

    def _theory(self, row: Row, header: str) -> Iterator[Rational]:
        """The theoretical gains that a column with this name could be stating."""
        if "actual" not in word(header) and word(header) not in self.request.readings:
            for play in strategy.plays(self.rules)[: None if row.bet == MAIN else 1]:
                unit = self.expected.unit(self.expected.theory, row.bet, play, row.stake or ONE)
                yield from (unit.net / unit.wagered, unit.net)

    def _breach(self, check: str, words: str, row: Row) -> None:
        self.book.breaches.append(Breach(check, words, 1, (row.place,)))


def _as_stated(kind: str, gain: Rational) -> Rational:
    return 1 + gain if kind == "rtp" else -gain


def _is_written(text: str, rate: Rational, amounts: list[Rational]) -> bool:
    """Whether a text is this rate, or one of these amounts, rounded or cut short."""
    amount = Amount.of(text.replace("%", ""))
    meant = [100 * rate] if "%" in text else [100 * rate, rate, *amounts]
    readings = [read_decimal(amount.numeral(mark)) for mark in amount.marks or "."]
    return any(
        abs(value - each) < Rational(10) ** -min(places, _FINEST) and (places > 1 or each != rate)
        for value, places in readings
        for each in meant
    )
