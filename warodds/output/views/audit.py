"""`warodds audit`: the verdict, then each section's findings, figures and what was not checked."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from sympy import Rational

from warodds.audit.results import MAX_LISTED, Audit, Count, Owed, Pattern, Return, Section
from warodds.errors import listed, plural
from warodds.exact import plain_rate
from warodds.output.document import Block, Bullets, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers
from warodds.output.views.audit_data import audit_charts, audit_data
from warodds.output.views.game import bet_title, game_document

_SHOWN = 20  # rows of a list, and patterns of mispays


def view(audit: Audit, numbers: Numbers) -> Document:
    """All of an audit."""
    blocks: list[Block] = [Paragraph(_verdict(audit))]
    if names := audit.game.rules.paytables:
        choices = f"--paytable chooses {listed(names, 'or')}"
        blocks.append(Paragraph(f"The audit is against the rules as written. {choices}."))
    if audit.problems:
        blocks += [Heading("Not read"), Bullets(audit.problems)]
    for section in audit.sections:
        blocks += _section(audit, section, replace(numbers, currency=section.currency))
    hashes = [f"{x.path}: SHA-256 {x.sha256}" for x in audit.hashed]
    told = [f'Read as told: "{text}" means "{meant}".' for text, meant in audit.readings.items()]
    blocks += [Heading("Method and inputs"), Paragraph(_method(audit)), Bullets(hashes + told)]
    game = audit.game
    play = f", {game.play}" * any(section.kind == "totals" for section in audit.sections)
    subject = f"{game.rules.label}; {game.shoe}{play}"
    document = game_document(game, blocks, audit_data(audit, numbers), audit_charts(audit), subject)
    return replace(document, sources=[*document.sources, *audit.inputs])


def _verdict(audit: Audit) -> str:
    rows = plural(sum(section.rows for section in audit.sections), "row")
    found = (
        f"{plural(len(audit.findings), 'finding') if audit.findings else 'no finding'} in {rows}"
    )
    skipped = sum(len(section.not_made) for section in audit.sections)
    rest = f" Checks not made: {skipped}, named below." * bool(skipped)
    if audit.problems:
        return f"INCOMPLETE: not all could be read. In what was read: {found}.{rest}"
    return f"{'PASS' if audit.passed else 'FAIL'}: {found}.{rest}"


def _section(audit: Audit, section: Section, numbers: Numbers) -> Iterator[Block]:
    yield Heading(f"{'Hand log' if section.kind == 'log' else 'Totals'}: {section.name}")
    made = f" Checked exactly: {listed(section.made)}." * bool(section.made)
    yield Paragraph(f"{plural(section.hands, 'hand')} in {plural(section.rows, 'row')}.{made}")
    if findings := list(_findings(audit, section, numbers)):
        yield from (Heading("Findings", 2), Bullets(findings))
    if any(map(audit.is_unlikely, section.tests)):
        yield Paragraph("A finding that rests on a chance is evidence, not proof.")
    if rows := [[each.check, place] for each in section.breaches for place in each.places]:
        yield Table(["check", "where"], rows, "ll", name="breaches", shown=_SHOWN)
    yield from _mispays(section, numbers)
    if section.returns:
        yield from (
            Heading("Return to player, per amount wagered", 2),
            _returns(audit, section, numbers),
        )
    if section.counts:
        rows = [
            [
                *(f"{x.name}: {x.event}", f"{x.trials:,}", f"{x.seen:,}", _expected(x)),
                *(_chance(x), _word(audit, x)),
            ]
            for x in section.counts
        ]
        headers = ["test", "of", "seen", "expected", "chance", "verdict"]
        yield from (Heading("Counts", 2), Table(headers, rows, "lrrrrl", name="counts"))
    if section.not_made:
        reasons = [f"{_capital(check)}: {why}." for check, why in section.not_made.items()]
        yield from (Heading("Checks not made", 2), Bullets(reasons))
    if section.notes:
        yield from (Heading("Notes", 2), Bullets(section.notes))


def _findings(audit: Audit, section: Section, numbers: Numbers) -> Iterator[str]:
    yield from (_pattern(each, numbers) for each in section.patterns[:_SHOWN])
    if rest := [each.owed for each in section.patterns[_SHOWN:]]:
        yield f"{plural(len(rest), 'more pattern')} of mispay: {_owed(_sum(rest), numbers)}."
    yield from (f"{each.words}. The first is at {each.places[0]}." for each in section.breaches)
    for test in filter(audit.is_unlikely, section.tests):
        if isinstance(test, Count):
            what = (
                f"{_capital(test.name)}, {test.event}: {test.seen:,} in {test.trials:,}, "
                f"where {_expected(test)} were expected"
            )
        else:
            what = (
                f"The RTP of {_subject(test)} is {numbers.percent(test.actual)}, where "
                f"{numbers.percent(test.theoretical)} was expected"
            )
        yield f"{what} (chance {_chance(test)}).{_surrender(audit, test, numbers)}"


def _pattern(pattern: Pattern, numbers: Numbers) -> str:
    share = f"{pattern.owed.count:,} of {plural(pattern.out_of, 'such hand')}"
    change = f" The rule change --set {pattern.setting} would explain it." * bool(pattern.setting)
    return f"In {share}, {pattern.words}: {_owed(pattern.owed, numbers)}.{change}"


def _sum(amounts: list[Owed]) -> Owed:
    return Owed(
        *map(sum, zip(*((x.count, x.to_players, x.to_house) for x in amounts), strict=True))
    )


def _owed(owed: Owed, numbers: Numbers) -> str:
    ways = {"players": owed.to_players, "the house": owed.to_house}
    return listed(
        f"{numbers.money(amount)} owed to {who}" for who, amount in ways.items() if amount
    )


def _surrender(audit: Audit, test: Return | Count, numbers: Numbers) -> str:
    if isinstance(test, Count) or not test.if_surrendered:
        return ""
    always = numbers.percent(test.if_surrendered.theoretical)
    if not audit.surrender_explains(test):
        return f" Surrendering cannot explain it: giving up every tie returns {always}."
    share = Numbers(0).percent(max(test.surrender_share or 0, Rational(1, 100)))
    return (
        f" Surrendering would explain it, if about {share} of ties were given up: "
        f"giving up all returns {always}."
    )


def _mispays(section: Section, numbers: Numbers) -> Iterator[Block]:
    if section.mispays:
        is_grouped = any(each.count != 1 for each in section.mispays)
        rows = [
            [
                *(
                    x.place.removeprefix(f"{section.name}, row "),
                    x.round,
                    x.outcome if x.bet == x.outcome else f"{x.bet}, {x.outcome}",
                ),
                *(x.column, numbers.money(x.expected), numbers.money(x.paid)),
                *[f"{x.count:,}"] * is_grouped,
            ]
            for x in section.mispays
        ]
        headers = ["row", "round", "bet", "column", "expected", "paid", *["hands"] * is_grouped]
        whole = _sum([each.owed for each in section.patterns])
        cut = f" Only the first {len(rows):,} are listed."
        yield Heading("Mispays", 2)
        yield Table(headers, rows, "llllrr" + "r" * is_grouped, name="mispays", shown=_SHOWN)
        yield Paragraph(
            f"In all, {plural(whole.count, 'mispay')}: {numbers.money(whole.to_players)} is owed "
            f"to players and {numbers.money(whole.to_house)} to the house."
            + cut
            * (len(rows) == MAX_LISTED)
        )
    if section.rounding and section.rounding.count:
        yield Paragraph(
            f"Rounding, which is no finding and is left out of the RTP: "
            f"{_owed(section.rounding, numbers)}, over {plural(section.rounding.count, 'hand')}."
        )


def _returns(audit: Audit, section: Section, numbers: Numbers) -> Table:
    is_log, has_bets = section.kind == "log", len({each.bet for each in section.returns}) > 1
    rows = [
        [
            *(
                [x.bet, f"{x.count:,}"]
                if is_log
                else [x.name + f", {x.bet}" * (has_bets and x.name != x.bet)]
            ),
            *map(numbers.percent, (x.actual, x.theoretical)),
            "-".join(map(numbers.percent, x.band(1 - audit.level))).replace("%", "", 1),
            *(_chance(x), _word(audit, x)),
        ]
        for x in section.returns
    ]
    headers = [
        *(["bet", "bets"] if is_log else ["row"]),
        "actual",
        "theory",
        "band",
        "chance",
        "verdict",
    ]
    return Table(headers, rows, "l" + "r" * (len(headers) - 2) + "l", name="rtp")


def _subject(test: Return) -> str:
    if test.name == test.bet:
        return "all bets" if test.bet == "all" else f"the {bet_title(test.bet)}"
    return f"the {bet_title(test.bet)} in {'all rows' if test.name == 'all' else test.name}"


def _word(audit: Audit, test: Return | Count) -> str:
    is_low = (
        test.seen < test.expected if isinstance(test, Count) else test.actual < test.theoretical
    )
    return ("LOW" if is_low else "HIGH") if audit.is_unlikely(test) else "ok"


def _expected(test: Count) -> str:
    whole, tenth = divmod(int(10 * test.expected + Rational(1, 2)), 10)
    return f"{whole:,}.{tenth}"


def _chance(test: Return | Count) -> str:
    shown = f"{test.chance:.3f}" if test.chance >= Decimal("0.01") else f"{test.chance:.1e}"
    shown = "<1e-99" if test.chance < Decimal("1e-99") else shown
    return "~" * (not test.is_exact and shown[0] != "<") + shown


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _method(audit: Audit) -> str:
    level = Decimal(audit.level.p) / audit.level.q
    return (
        "A chance is that of a fair game straying as far, either way; ~ marks an approximation. "
        f"To hold false alarms to {plain_rate(1 - audit.confidence)} over "
        f"{plural(len(audit.tests), 'test')}, a chance under {level:.2g} is a finding. Bands "
        "are approximate, and at that level. In a hand log, the theory is for the share of ties "
        "really given up. A test of ranks or suits shows the one that strays most. A game that "
        "passes may still have a fault too small for this much play to show."
    )
