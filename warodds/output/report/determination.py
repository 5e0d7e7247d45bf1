"""The determination: the page or two that a regulator signs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product

from warodds import __version__
from warodds.analysis.coverage import Wager, checks_by_wager
from warodds.engine import settlement
from warodds.engine.limits import CEILING, FLOOR, LimitCheck
from warodds.errors import listed, word
from warodds.exact import plain_rate
from warodds.game.cards import STANDARD_DECK, Card, Ranking
from warodds.game.rules import Rules
from warodds.game.side_bets import Condition, Line, SideBet
from warodds.game.wording import limits_in_words, weights_in_words
from warodds.output.cells import Cell
from warodds.output.document import Block, Bullets, Heading, Paragraph, Table
from warodds.output.numbers import UNDEFINED, Numbers, range_cell
from warodds.output.report import claims
from warodds.output.report.filing import Filing, Notice
from warodds.output.views.game import bet_title, favour_notices, stakes_in_words

SIGN_OFF, NOT_MET = "sign-off", "NOT MET"
_ROLES = ("Prepared by", "Reviewed by", "Authorised by")
_COLUMNS_ACROSS = 6  # more would not fit a printed page
_ABSENT = Cell("n/a")
_Columns = Mapping[str, Mapping[tuple[str, ...], str]]


def title_block(filing: Filing) -> Table:
    """The user's fields, then what was examined."""
    game = filing.game
    rows = [[name, text] for name, text in filing.fields.items() if not _has_own_place(name)]
    rows.append(["Rules", game.rules.label])
    rows.append(["Shoe", listed(filing.shoes, "or") + stakes_in_words(game)])
    if game.rules.paytables:
        rows.append(["Paytables", listed(game.rules.paytables)])
    rows.append(["Method", f"exact enumeration, by warodds {__version__}"])
    return Table(["item", "detail"], rows, "ll", bare=True, name="title")


def _is_condition(field: str) -> bool:
    return word(field).startswith("condition")


def _role(field: str) -> str:
    return word(field).replace("ized", "ised")


def _has_own_place(field: str) -> bool:
    return _is_condition(field) or _role(field) in map(word, _ROLES)


def determination(filing: Filing) -> Iterator[Block]:
    """The verdict, the facts that it rests on, and the places to sign."""
    yield claims.verdict(filing)
    yield from _notices(filing)
    yield Heading("What each paytable pays" if filing.paytables.keys() - {""} else "Payouts", 2)
    yield from _pays(filing)
    yield Heading("Return to player (RTP)", 2)
    yield from _returns(filing)
    yield from claims.findings(filing)
    if conditions := [text for name, text in filing.fields.items() if _is_condition(name)]:
        yield Heading("Conditions", 2)
        yield Bullets(conditions)
    yield Heading("Sign-off", 2)
    yield Paragraph(
        "These results are for the stated rules, dealt from a fairly shuffled shoe. They say "
        "nothing about any equipment or software that deals the game."
    )
    names = {_role(field): text for field, text in filing.fields.items()}
    rows = [[role, names.get(word(role), ""), "", ""] for role in _ROLES]
    headers = ["role", "name", "signature", "date"]
    yield Table(headers, rows, "llll", name=SIGN_OFF, keeps_empty=True)


def _notices(filing: Filing) -> Iterator[Block]:
    for wager in filing.single_wagers:
        game = wager.game
        start = f"With {game.shoe}{filing.under(wager.offered_in)}, the"
        notices = favour_notices(game, filing.numbers_for(game), start)
        if notice := dict(zip(game.beatable, notices, strict=True)).get(wager.bet):
            yield Notice(notice.text)
    yield from (Notice(f"Warning: {words}") for words in filing.warnings)
    notes = dict.fromkeys(game.rules.note for game in filing.paytables.values())
    yield from (Paragraph(note) for note in notes if note)


def grids(
    name: str, keys: Sequence[str], columns: _Columns, stand_ins: _Columns | None = None
) -> Iterator[Table]:
    """Columns of labelled cells side by side, in as many tables as a page's width needs.

    `stand_ins` fill the gaps in a column, but make no row of their own.
    """
    titles = list(columns)
    for first in range(0, len(titles), _COLUMNS_ACROSS):
        shown = titles[first : first + _COLUMNS_ACROSS]
        labels: list[tuple[str, ...]] = []
        for title in shown:
            at = len(labels)
            for label in reversed(list(columns[title])):  # a new row goes before its successor
                if label not in labels:
                    labels.insert(at, label)
                at = labels.index(label)
        cells = [{**(stand_ins or {}).get(title, {}), **columns[title]} for title in shown]
        rows = [[*x, *(own.get(x, _ABSENT) for own in cells)] for x in labels]
        align = "l" * len(keys) + "r" * len(shown)
        yield Table([*keys, *shown], rows, align, keys=len(keys), name=name)


def _pays(filing: Filing) -> Iterator[Block]:
    games = {filing.column_for(x) or "pays": x.game for x in filing.games if x.has_own_shoe}
    every = [game.rules for game in games.values()]
    columns = {title: dict(_terms(x.rules, filing.numbers_for(x))) for title, x in games.items()}
    others = {title: dict(_paid_as(x.rules, every, columns[title])) for title, x in games.items()}
    tables = list(grids("pays", ["wager", "result"], columns, others))
    yield from tables
    notes = ["A wager loses on any result that is not shown."]
    if any(rules.war for rules in every):
        notes.append("A war is shown as its net result on the initial bet, with the raise counted.")
    if any(bet.pays[1:] for rules in every for bet in rules.side_bets.values()):
        notes = ["A side bet is paid on the best of its own lines that applies.", *notes]
    if any(_ABSENT in row for table in tables for row in table.rows):
        notes.append(f'"{_ABSENT}" means that there is no such line, but another line may pay.')
    yield Paragraph(" ".join(notes))


def _label(bet: SideBet, line: Line) -> str:
    return f"{line.name} in the war" if bet.is_on_war else line.name


def _paid_as(
    rules: Rules, every: Sequence[Rules], terms: Mapping[tuple[str, ...], str]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """What these rules pay on other paytables' lines, where a line of their own always applies."""
    for name, bet in rules.side_bets.items():
        alike = (
            x for other in every if (x := other.side_bets.get(name)) and x.placed == bet.placed
        )
        lines = {(name, _label(bet, line)): line for other in alike for line in other.pays}
        for label, line in lines.items():
            if label not in terms and (
                own := [x for x in bet.pays if _covers(rules, bet, x, line)]
            ):
                # Which of a prize and odds is better depends on the stake.
                paid = own if bet.has_prize else settlement.best_first(own)[:1]
                yield (
                    label,
                    " or ".join(f"{terms[name, _label(bet, x)]}, as {x.name}" for x in paid),
                )


def _covers(rules: Rules, bet: SideBet, wide: Line, narrow: Line) -> bool:
    """Whether the first line applies to every deal that the second does."""
    pairs = [settlement.line_pairs(bet, line) for line in (wide, narrow)]
    if pairs[0] > pairs[1] or (wide.is_four_of_a_kind and not narrow.is_four_of_a_kind):
        return False
    return _pairs_fitting(wide.condition, rules.ranking) >= _pairs_fitting(
        narrow.condition, rules.ranking
    )


@lru_cache(maxsize=256)
def _pairs_fitting(condition: Condition, ranking: Ranking) -> frozenset[tuple[Card, ...]]:
    pairs = product((card for card, _ in STANDARD_DECK), repeat=2)
    return frozenset(pair for pair in pairs if condition.fits_pair(pair[0], pair[1], ranking))


def _terms(rules: Rules, numbers: Numbers) -> Iterator[tuple[tuple[str, ...], str]]:
    """What each wager pays, and each other rule about its money."""
    for bet in rules.wagers:
        terms: dict[str, str | None]
        if side_bet := rules.side_bets.get(bet):
            terms = {
                _label(side_bet, line): numbers.money(line.prize).worded("prize of {}")
                if line.prize
                else numbers.payout(line.odds)
                for line in side_bet.pays
            }
            terms["greatest win"] = side_bet.max_win and numbers.money(side_bet.max_win)
        else:
            terms = {
                ending.name: numbers.payout(settled.pays)
                for ending, settled in settlement.endings(rules).items()
                if ending.factor == 1 and ending.event != settlement.LOSE
            }
            terms["fee each round"] = numbers.money(rules.fee, fine=True) if rules.fee else None
        terms["stake limits"] = limits_in_words(rules, bet)
        yield from (((bet, label), text) for label, text in terms.items() if text)
    if rules.surcharge:
        yield ("every wager", "surcharge on the stake"), plain_rate(rules.surcharge)
    if rules.multiplier:
        yield ("every wager", "multiplier on a win"), weights_in_words(rules.multiplier)


def _returns(filing: Filing) -> Iterator[Block]:
    wagers = filing.single_wagers
    checked = filing.verification
    checks = checks_by_wager(wagers, () if checked is None else checked.limit_checks)
    rows = {x: _range_cells(x, filing.numbers) for x in wagers}
    notes = [
        "A range runs from the worst play to the best for that wager. The amount wagered includes "
        "any raise or surcharge."
    ]
    notes += dict.fromkeys(filter(None, map(_stake_note, wagers)))
    if tested := [check for own in checks.values() for check in own]:
        rows = {x: rows[x] | _limit_cells(checks[x], filing.numbers) for x in wagers}
        notes.append("Each limit is tested on both RTPs, and the worst result is shown.")
        floors = (check.game for check in tested if check.sign == FLOOR)
        if plays := dict.fromkeys(game.play for game in floors if game.choices):
            notes.append(f"A minimum is tested with this play: {'; or '.join(plays)}.")
        if any(check.holds and _worst_play_fails(check) for check in tested):
            notes.append("Where a result names a play, the worst play does not meet the minimum.")
        if any(check.sign != FLOOR for check in tested):
            notes.append("A maximum is tested with the best play.")
    yield filing.wager_table("rtp-range", rows)
    yield Paragraph(" ".join(notes))


def _range_cells(wager: Wager, numbers: Numbers) -> dict[str, str]:
    ranges = {title: wager.rtp_range(base) for base, title in claims.BASES.items()}
    return {
        title: range_cell(*map(numbers.percent, ends)) if ends else UNDEFINED
        for title, ends in ranges.items()
    }


def _limit_cells(checks: Sequence[LimitCheck], numbers: Numbers) -> dict[str, str]:
    if not checks:
        return {"limit": "none", "RTP tested": Cell(""), "result": ""}
    worst = min(checks, key=lambda x: ((x.rtp or 0) - x.limit) * (1 if x.sign == FLOOR else -1))
    limits = {check.sign: plain_rate(check.limit) for check in checks}
    is_range = len(limits) > 1
    plays = dict.fromkeys(check.game.play for check in checks if _worst_play_fails(check))
    met = f"met with {listed(plays, 'or')}" if plays else "met"
    return {
        "limit": f"{limits[FLOOR]} to {limits[CEILING]}"
        if is_range
        else claims.limit_in_words(worst),
        "RTP tested": claims.tested_rtp(worst, numbers),
        "result": met if all(check.holds for check in checks) else NOT_MET,
    }


def _worst_play_fails(check: LimitCheck) -> bool:
    least = check.game.figure(f"{check.bet}.minimum_{check.base}")
    return check.sign == FLOOR and least is not None and bool(least < check.limit)


def _stake_note(wager: Wager) -> str:
    """Which stakes a range covers, if a fee, a cap or a prize makes the stake matter."""
    game = wager.game
    if not settlement.stake_matters(game.rules, wager.bet):
        return ""
    limits, side_bet = game.rules.limits_of(wager.bet), game.rules.side_bets.get(wager.bet)
    gaps = []
    if not limits.minimum and (side_bet is None or side_bet.has_prize):
        gaps.append(f"With no minimum stake, it can be {'higher' if side_bet else 'lower'}")
    if not limits.maximum and side_bet:
        gaps.append("With no maximum stake, it can be lower")
    covered = " ".join(f"{gap} than is shown." for gap in gaps)
    covered = covered or "The range covers every stake allowed."
    return f"The {bet_title(wager.bet)}'s RTP depends on the stake. {covered}"
