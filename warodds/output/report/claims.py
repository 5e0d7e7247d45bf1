"""What the report says about the claims, the RTP limits and the review."""

from collections import defaultdict
from collections.abc import Iterator

from warodds.engine.game import Analysis
from warodds.engine.limits import FLOOR, LimitCheck
from warodds.errors import listed, plural
from warodds.exact import plain_rate
from warodds.game.rules import MAIN
from warodds.output.cells import Cell
from warodds.output.document import Block, Bullets, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell
from warodds.output.report.filing import Filing, Notice
from warodds.output.views.game import bet_title, stakes_in_words
from warodds.output.views.verify import difference_in_words, open_blocks, summary
from warodds.verify.judge.standing import Standing
from warodds.verify.judge.verdicts import NO_BASE, Verdict
from warodds.verify.verification import Verification

BASES = {"rtp": "RTP per initial bet", "rtp_wagered": "RTP per amount wagered"}
_DECIDED = {
    "agrees": "agreeing with the rules",
    "differs": "differing from the rules",
}
_MOST_CLAIMS_LISTED = 8  # in the determination, which must stay short


def limit_in_words(check: LimitCheck) -> str:
    """The limit of a check: "at least 75%"."""
    return f"at {'least' if check.sign == FLOOR else 'most'} {plain_rate(check.limit)}"


def tested_rtp(check: LimitCheck, numbers: Numbers) -> Cell:
    """The RTP of a check. One that fails has enough digits to tell it from its limit."""
    places = numbers.places(4)
    while check.rtp and not check.holds and abs(check.rtp - check.limit) * 10 ** (places + 2) < 1:
        places += 1
    return Numbers(places).percent(check.rtp)


def verdict(filing: Filing) -> Block:
    """The verdict, and what it does not cover."""
    if (checked := filing.verification) is None:
        return Paragraph("No claims or RTP limits were given, so this report has no verdict.")
    standing = Standing(filing.game.rules, ((x.game, x.bet) for x in checked.verdicts))
    own = (
        standing.has_own_shoe(x) and standing.has_own_terms(x, bet) for x, bet in standing.judged
    )
    if standing.judged and not any(own):
        words = "Nothing was checked for the rules and shoe of this report. For others:"
        return Notice(f"{words} {summary(checked)}")
    return Notice(summary(checked), is_adverse=not checked.passed)


def findings(filing: Filing) -> Iterator[Block]:
    """What was found wrong, and who checked what."""
    if (checked := filing.verification) is None:
        return
    wrong = [_failure(x) for x in checked.claims if not x.holds]
    if more := wrong[_MOST_CLAIMS_LISTED:]:
        rest = f"The appendix of the full report lists all {len(wrong):,} claims that do not hold."
        wrong[-len(more) :] = [rest]
    wrong += [*map(difference_in_words, checked.differences), *_breaches(filing, checked)]
    yield Heading("What was found wrong", 2)
    if wrong := [*wrong, *checked.faults]:
        yield Bullets(wrong)
    else:
        yield Paragraph("Nothing so far." if checked.unread else "Nothing.")
    yield Heading("Who checked what", 2)
    yield Bullets(list(_checks(filing, checked)))


def _setting(game: Analysis, bet: str) -> str:
    return f"{game.shoe}, {game.play}{stakes_in_words(game, [bet])}"


def _failure(x: Verdict) -> str:
    game = "; ".join([_setting(x.game, x.bet), *x.game.rules.changes])
    correct = "" if x.status == NO_BASE else f" It is {x.correct} ({game})."
    causes = f"Possibly {'; or '.join(x.causes)}." if x.causes else ""
    return f"{x.place}: {x.label} is given as {x.claimed}.{correct} {x.note} {causes}".strip()


def _breaches(filing: Filing, checked: Verification) -> Iterator[str]:
    """Each limit that is not met. Paytables with the same breach share a sentence."""
    found: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for check in checked.limit_checks:
        rtp = check.game.figure(f"{check.bet}.rtp")
        is_repeat = check.base != "rtp" and check.bet != MAIN and check.rtp == rtp
        if not (check.holds or is_repeat):
            found_to_be = f"{BASES[check.base]} is {tested_rtp(check, filing.numbers)}"
            words = (
                f"The {bet_title(check.bet)}'s {found_to_be}, and must be {limit_in_words(check)}"
            )
            paytable = ", ".join(check.game.rules.changes)
            found[words, _setting(check.game, check.bet)][paytable] = None
    for (words, setting), changes in found.items():
        yield f"{words} ({'; '.join(filter(None, [setting, *changes]))})."


def _checks(filing: Filing, checked: Verification) -> Iterator[str]:
    if checked.claims:
        files = (x.path.name for x in checked.sources if x != filing.game.rules.source)
        read = f" It read {names}." if (names := listed(files)) else ""
        yield f"The program checked {plural(len(checked.claims), 'claim')}.{read}"
    if checked.limit_checks:
        yield "The program tested the RTP limits."
    covered = {(x.game.rules.label, x.game.shoe) for x in filing.games}
    for label, shoe in dict.fromkeys((x.rules.label, x.shoe) for x in checked.other_games):
        if (label, shoe) not in covered:
            yield f"Some claims are for {label} with {shoe}. The tables above do not cover that."
    if checked.decisions:
        counts = sorted(checked.decision_counts.items())
        marked = listed(f"{n:,} as {_DECIDED.get(name, name)}" for name, n in counts)
        items = f"{plural(len(checked.decisions), 'item')} that the program could not read"
        yield f"{checked.reviewer} reviewed {items}, and marked {marked}."
    if checked.dropped:
        yield f"A person chose to leave {plural(checked.dropped, 'submitted value')} unchecked."
    if checked.unread:
        yield f"Nobody has reviewed {plural(len(checked.unread), 'item')} of the submission."
    if checked.meanings:
        yield f"The program was told what {plural(len(checked.meanings), 'text')} meant."
    for rules, bet in checked.unclaimed if checked.claims else ():
        yield f"No claim was made for the {bet_title(bet)} ({rules})."


def appendix(filing: Filing) -> Iterator[Block]:
    """A line for each table of claims, then all that a reader may want to look up."""
    if (checked := filing.verification) is None:
        return
    tables: dict[str, list[Verdict]] = defaultdict(list)
    for claim in checked.claims:
        tables[claim.table].append(claim)
    rows = [
        [
            table,
            listed(dict.fromkeys(x.bet for x in claims)),
            listed(dict.fromkeys(str(x.game.shoe) for x in claims)),
            *map(count_cell, (len(claims), sum(x.holds for x in claims))),
        ]
        for table, claims in tables.items()
    ]
    if rows:
        yield Heading("Claims checked", 2)
        yield Table(["where", "wagers", "shoe", "claims", "hold"], rows, "lllrr", name="claims")
    wrong = [_failure(x) for x in checked.claims if not x.holds]
    notes = [f"{x.table}, {x.label}: {x.note}" for x in checked.claims if x.holds and x.note]
    notes += (f'"{text}" was read as "{meaning}".' for text, meaning in checked.meanings)
    notes += (
        f'{x.place}: "{x.text}" was read as "{x.means}".' for x in checked.decisions if x.means
    )
    for title, items in {
        "Claims that do not hold": wrong if wrong[_MOST_CLAIMS_LISTED:] else [],
        "How the claims were read": [*dict.fromkeys(notes), *checked.notes],
    }.items():
        if items:
            yield from (Heading(title, 2), Bullets(items))
    yield from open_blocks(checked, level=2)
    if checked.reading is not None:
        yield Table(
            ["where", "text", "taken as", "meaning"], checked.reading, "llll", name="reading"
        )
