"""The determination: the page or two that a regulator signs."""

from collections.abc import Iterator, Mapping, Sequence

from warodds import __version__
from warodds.analysis.coverage import Wager, checks_by_wager
from warodds.engine import settlement
from warodds.engine.limits import FLOOR, LimitCheck
from warodds.errors import listed, word
from warodds.exact import plain_rate
from warodds.game.rules import Rules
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
    name: str, keys: Sequence[str], columns: Mapping[str, Mapping[tuple[str, ...], str]]
) -> Iterator[Table]:
    """Columns of labelled cells side by side, in as many tables as a page's width needs."""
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
        rows = [[*x, *(columns[title].get(x, _ABSENT) for title in shown)] for x in labels]
        align = "l" * len(keys) + "r" * len(shown)
        yield Table([*keys, *shown], rows, align, keys=len(keys), name=name)


def _pays(filing: Filing) -> Iterator[Block]:
    columns = {
        filing.column_for(x) or "pays": dict(_terms(x.game.rules, filing.numbers_for(x.game)))
        for x in filing.games
        if x.has_own_shoe
    }
    yield from grids("pays", ["wager", "result"], columns)
    every = [game.rules for game in filing.paytables.values()]
    notes = ["A wager loses on any result that is not shown."]
    if any(rules.war for rules in every):
        notes.append("A war is shown as its net result on the initial bet, with the raise counted.")
    if any(bet.pays[1:] for rules in every for bet in rules.side_bets.values()):
        notes = ["A side bet is paid on the best of its own lines that applies.", *notes]
    if len(set(map(frozenset, columns.values()))) > 1:
        notes.append(f'"{_ABSENT}" means that there is no such line, but another line may pay.')
    yield Paragraph(" ".join(notes))


def _terms(rules: Rules, numbers: Numbers) -> Iterator[tuple[tuple[str, ...], str]]:
    """What each wager pays, and each other rule about its money."""
    for bet in rules.wagers:
        terms: dict[str, str | None]
        if side_bet := rules.side_bets.get(bet):
            when = " in the war" if side_bet.is_on_war else ""
            terms = {
                line.name + when: numbers.money(line.prize).worded("prize of {}")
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
    return {
        "limit": ", ".join(dict.fromkeys(map(claims.limit_in_words, checks))),
        "RTP tested": claims.tested_rtp(worst, numbers),
        "result": "met" if all(check.holds for check in checks) else NOT_MET,
    }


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
