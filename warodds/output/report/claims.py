"""What the report says about the claims and the RTP limits that were checked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sympy import Rational

from warodds import exact
from warodds.engine.limits import CEILING, FLOOR, LimitCheck
from warodds.engine.terms import is_same_game
from warodds.output.cells import Cell
from warodds.output.document import Block, Bullets, Heading, Paragraph
from warodds.output.numbers import Numbers
from warodds.output.report.filing import Filing, Notice
from warodds.output.views.verify import summary, verdict_blocks

LIMITS = {FLOOR: "at least", CEILING: "at most"}


def limit_checks(filing: Filing) -> Sequence[LimitCheck]:
    """Each check of an RTP limit."""
    limits = filing.verification.limits if filing.verification is not None else ()
    return [
        LimitCheck(
            v.game,
            v.bet,
            v.figure.rpartition(".")[2],
            v.claimed[:2],
            exact.read_proportion(v.claimed[2:]),
            v.value,
        )
        for v in limits
    ]


def margin(check: LimitCheck) -> Rational:
    """How far an RTP is inside its limit. It is negative if the limit is not met."""
    if check.rtp is None:
        return Rational(-1)
    return check.rtp - check.limit if check.sign == FLOOR else check.limit - check.rtp


def tested_rtp(check: LimitCheck, numbers: Numbers) -> Cell:
    """An RTP, with enough digits to show that it fails its limit if it does."""
    places = numbers.places(4)
    while not check.holds and abs(margin(check)) * 10 ** (places + 2) < 1:
        places += 1
    return Numbers(places).percent(check.rtp)


def verdict(filing: Filing) -> Block:
    """The verdict, and what it does not cover."""
    if (checked := filing.verification) is None:
        return Paragraph("No claims or RTP limits were given, so this report has no verdict.")
    judged = [game.rules for game in dict.fromkeys(v.game for v in checked.verdicts)]
    claimed = [game.rules for game in dict.fromkeys(v.game for v in checked.claims)]
    filed = [each.game.rules for each in filing.games]
    own = [rules for rules in judged if any(is_same_game(rules, other) for other in filed)]
    if judged and not own:
        words = "Nothing was checked for the rules and shoe of this report. For others:"
        return Notice(f"{words} {summary(checked)}")
    words = summary(checked)
    if any(rules not in own for rules in claimed):
        words += " Some claims are for other rules or shoes: see the appendix."
    unclaimed = defaultdict(list)
    for each in filing.games if claimed else ():
        if not any(is_same_game(each.game.rules, rules) for rules in claimed):
            unclaimed[each.game.shoe].append(each)
    for shoe, games in unclaimed.items():
        words += f" No claim was checked for {shoe}{filing.under(games)}."
    return Notice(words, is_adverse=not checked.passed)


def findings(filing: Filing) -> Iterator[Block]:
    """What was found wrong."""
    checked = filing.verification
    if checked is not None and (wrong := [v for v in checked.claims if not v.holds]):
        yield Heading("What was found wrong", 2)
        yield Bullets([f"{v.place}: {v.claimed} should be {v.correct}." for v in wrong])


def appendix(filing: Filing) -> Iterator[Block]:
    """Every verdict."""
    if filing.verification is not None:
        yield from verdict_blocks(filing.verification, filing.numbers, level=2)
