"""`warodds audit`: the verdict, then each section's findings, figures and what was not checked."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from sympy import Rational

from warodds import __version__
from warodds.audit.results import MAX_LISTED, Audit, Count, Owed, Pattern, Return, Section, Test
from warodds.engine.figures import Kind
from warodds.errors import listed, plural
from warodds.exact import plain_rate
from warodds.output.cells import Cell, TerminalText
from warodds.output.document import Block, Bullets, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell, range_cell
from warodds.output.views.audit_data import audit_charts, audit_data
from warodds.output.views.game import bet_title, game_document

_SHOWN = 20  # rows of a list, and patterns of mispays
_SMALLEST_CHANCE = Decimal("1e-99")


def view(audit: Audit, numbers: Numbers) -> Document:
    """All of an audit."""
    game, blocks = audit.game, list[Block]()
    if audit.fields:
        rows = [*audit.fields.items(), ("Rules", game.rules.label), ("Shoe", str(game.shoe))]
        rows.append(("Method", f"audit by warodds {__version__}"))
        blocks.append(Table(["item", "detail"], rows, "ll", bare=True, name="title"))
    if audit.problems:
        blocks += [Heading("What is open"), Bullets(audit.problems)]
    for section in audit.sections:
        blocks += _section(audit, section, replace(numbers, currency=section.currency))
    blocks += [
        Heading("Method and inputs"),
        Paragraph(_method(audit)),
        Bullets(list(_inputs(audit))),
    ]
    if audit.query:
        lines = [[line] for line in audit.query.text.expandtabs().splitlines()]
        blocks.append(Table(["query"], lines, "l", bare=True, name="query"))
    data, charts = audit_data(audit, numbers), audit_charts(audit)
    verdict = _verdict(audit, numbers)
    document = game_document(game, blocks, data, charts, details=str(game.shoe), answer=verdict)
    return replace(document, sources=[*document.sources, *audit.inputs])


def _verdict(audit: Audit, numbers: Numbers) -> str:
    found = plural(len(audit.findings), "finding") if audit.findings else "no finding"
    found += f" in {plural(sum(section.rows for section in audit.sections), 'row')}"
    sentences = [f"{audit.status}: {found}."]
    if audit.problems:
        sentences = [
            f"INCOMPLETE: {plural(len(audit.problems), 'open point')}.",
            f"So far, {found}.",
        ]
    if returns := [each for section in audit.sections for each in section.returns]:
        least = numbers.percent_in_words(min(map(audit.shortfall, returns)), 2)
        sentences.append(f"The smallest shortfall in RTP that the tests could catch is {least}.")
    if skipped := sum(len(section.not_made) for section in audit.sections):
        sentences.append(f"Checks not made: {skipped}, named below.")
    return " ".join(sentences)


def _section(audit: Audit, section: Section, numbers: Numbers) -> Iterator[Block]:
    yield Heading(f"{'Hand log' if section.kind == 'log' else 'Totals'}: {section.name}")
    voided = f", of which {section.voided:,} voided" if section.voided else ""
    made = f" Checked exactly: {listed(section.made)}." if section.made else ""
    yield Paragraph(f"{plural(section.hands, 'hand')}{voided}.{made}")
    if findings := list(_findings(audit, section, numbers)):
        yield Heading("Provisional findings" if audit.problems else "Findings", 2)
        yield Bullets(findings)
    if any(map(audit.is_unlikely, section.tests)):
        yield Paragraph("A finding that rests on a chance is evidence, not proof.")
    if rows := [[each.check, place] for each in section.breaches for place in each.places]:
        yield Table(["check", "where"], rows, "ll", name="breaches", shown=_SHOWN)
    yield from _mispays(section, numbers)
    if whole := [each for each in section.returns if each.part is None]:
        yield Heading("Return to player, per amount wagered", 2)
        yield _returns(audit, section, whole, numbers)
    if audit.by:
        yield from _by_part(audit, section, numbers)
    if counts := [each for each in section.counts if each.part is None]:
        yield from (Heading("Counts", 2), _counts(audit, counts, numbers))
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
            what = f"{test.name}, {test.event}: {test.seen:,} in {test.trials:,}"
            what += f", where {numbers.decimal(test.expected, 1, grouped=True)} were"
        else:
            actual, theory = map(numbers.percent, (test.actual, test.theoretical))
            what = f"the RTP of {_subject(test)} is {actual}, where {theory} was"
        part = "" if test.part is None else f"for {audit.by} {test.part}, "
        yield _capital(f"{part}{what} expected (chance {_chance(test)}).")


def _pattern(pattern: Pattern, numbers: Numbers) -> str:
    share = f"{pattern.owed.count:,} of {plural(pattern.out_of, 'such hand')}"
    share = share if pattern.out_of else plural(pattern.owed.count, "hand")
    sentences = [f"In {share}, {pattern.words}: {_owed(pattern.owed, numbers)}."]
    first, last = pattern.first_date, pattern.last_date
    when = "" if not first else f"on {first}" if first == last else f"from {first} to {last}"
    if pattern.paytables:
        paid = f"they are paid as in paytable {listed(pattern.paytables, 'or')}."
        sentences.append(_capital(f"{when}, {paid}" if when else paid))
    elif when:
        sentences.append(f"This happened {when}.")
    for each in pattern.holders:
        of_play = f"and {numbers.percent_in_words(each.share_of_play, 0)} of all hands"
        sentences.append(
            _capital(f"{each.role} {each.name} has {each.count:,} of them, {of_play}.")
        )
    if pattern.setting and not pattern.paytables:
        sentences.append(f"The rule change --set {pattern.setting} would explain it.")
    return " ".join(sentences)


def _sum(amounts: list[Owed]) -> Owed:
    return Owed(*(sum(getattr(x, name) for x in amounts) for name in vars(amounts[0])))


def _money(amount: Rational, numbers: Numbers) -> Cell:
    """Every digit of an amount, since a mispay in some currencies is far below a cent."""
    places = next((n for n in range(4, 19) if 10**n % amount.q == 0), 4)
    return replace(numbers, digits=numbers.places(places)).money(amount, fine=True)


def _owed(owed: Owed, numbers: Numbers) -> str:
    ways = {"players": owed.to_players, "the house": owed.to_house}
    return listed(f"{_money(x, numbers)} owed to {who}" for who, x in ways.items() if x)


def _mispays(section: Section, numbers: Numbers) -> Iterator[Block]:
    if section.mispays:
        is_grouped = any(each.count != 1 for each in section.mispays)
        rows = [
            [
                *(x.place.removeprefix(f"{section.name}, row "), x.round),
                *(x.outcome if x.bet == x.outcome else f"{x.bet}, {x.outcome}", x.column),
                *(_money(x.expected, numbers), _money(x.paid, numbers)),
                count_cell(x.count) if is_grouped else "",
            ]
            for x in section.mispays
        ]
        headers = ["row", "round", "bet", "column", "expected", "paid", "hands"]
        whole = _sum([each.owed for each in section.patterns])
        cut = f" Only the first {MAX_LISTED:,} are listed." if len(rows) == MAX_LISTED else ""
        yield Heading("Mispays", 2)
        yield Table(headers, rows, "llllrrr", name="mispays", shown=_SHOWN)
        yield Paragraph(f"In all, {plural(whole.count, 'mispay')}: {_owed(whole, numbers)}.{cut}")
    if section.rounding and section.rounding.count:
        yield Paragraph(
            f"Rounding is no finding, and the RTP includes it: {_owed(section.rounding, numbers)}, "
            f"over {plural(section.rounding.count, 'hand')}."
        )


def _returns(audit: Audit, section: Section, tests: list[Return], numbers: Numbers) -> Table:
    is_log, has_bets = section.kind == "log", len({each.bet for each in tests}) > 1
    is_by_part, rows = tests[0].part is not None, []
    places = 2 if 1000 * min(map(audit.shortfall, tests)) > 1 else 4
    for x in tests:
        name = x.name if x.part is None else x.part or "(blank)"
        rates = x.actual, x.theoretical, *audit.band(x), audit.shortfall(x)
        actual, theory, low, high, shortfall = (numbers.percent(rate, places) for rate in rates)
        band = range_cell(low, high)
        band = Cell(band.replace("% to ", "-"), band.value, band.kind, band.plain, band.bounds)
        rows.append(
            [
                f"{name}, {x.bet}" if has_bets and name != x.bet else name,
                count_cell(x.count) if is_log else "",
                *(actual, theory, band, *_judged(audit, x), shortfall),
            ]
        )
    first = str(audit.by) if is_by_part else "bet" if is_log else "row"
    headers = [first, "bets", "actual", "theory", "band", "chance", "verdict", "catches"]
    return Table(headers, rows, "lrrrrrlr", name="rtp-by" if is_by_part else "rtp")


def _by_part(audit: Audit, section: Section, numbers: Numbers) -> Iterator[Block]:
    yield Heading(f"By {audit.by}", 2)
    unlikely = [test.part for test in section.tests if audit.is_unlikely(test)]
    if rows := [
        [
            *(x.value or "(blank)", count_cell(x.hands), count_cell(x.owed.count)),
            *(_money(x.owed.to_players, numbers), _money(x.owed.to_house, numbers)),
            *(count_cell(x.breaches), count_cell(unlikely.count(x.value))),
        ]
        for x in section.parts
    ]:
        headers = [
            str(audit.by),
            "hands",
            "mispays",
            "to players",
            "to house",
            "breaches",
            "unlikely",
        ]
        yield Table(headers, rows, "lrrrrrr", name="by")
    order = {part.value: index for index, part in enumerate(section.parts)}
    if tests := [each for each in section.returns if each.part is not None]:
        yield _returns(
            audit, section, sorted(tests, key=lambda x: order.get(x.part or "", 0)), numbers
        )


def _counts(audit: Audit, tests: list[Count], numbers: Numbers) -> Table:
    rows = [
        [
            *(f"{x.name}: {x.event}", count_cell(x.trials), count_cell(x.seen)),
            *(numbers.decimal(x.expected, 1, grouped=True), *_judged(audit, x)),
        ]
        for x in tests
    ]
    return Table(
        ["test", "of", "seen", "expected", "chance", "verdict"], rows, "lrrrrl", name="counts"
    )


def _subject(test: Return) -> str:
    if test.name == test.bet:
        return "all bets" if test.bet == "all" else f"the {bet_title(test.bet)}"
    return f"the {bet_title(test.bet)} in {'all rows' if test.name == 'all' else test.name}"


def _judged(audit: Audit, test: Test) -> tuple[Cell, str]:
    is_low = (
        test.seen < test.expected if isinstance(test, Count) else test.actual < test.theoretical
    )
    if audit.is_unlikely(test):
        return _chance(test), "LOW" if is_low else "HIGH"
    return _chance(test), "OPEN" if audit.is_open(test) else "ok"


def _chance(test: Test) -> Cell:
    chance = max(test.chance, _SMALLEST_CHANCE)
    numeral = f"{chance:.3f}" if chance >= Decimal("0.01") else f"{chance:.1e}"
    mark = "<" if chance == _SMALLEST_CHANCE else "" if test.is_exact else "~"
    return Cell(mark + numeral, Rational(str(chance)), Kind.PROBABILITY, numeral)


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _method(audit: Audit) -> str:
    level = Decimal(audit.level.p) / audit.level.q
    return (
        "A chance says how often a fair game strays this far, in either direction. The mark ~ "
        f"means that it is approximate. There are {plural(len(audit.tests), 'test')}, so a chance "
        f"under {level:.2g} is a finding. That holds false alarms to "
        f'{plain_rate(1 - audit.confidence)}. Bands are approximate. "Catches" is the smallest '
        "shortfall in RTP that is outside the band. The theory is for the ties really given up, "
        "where the file shows them. A test is OPEN if it rests on what the file does not say."
    )


def _inputs(audit: Audit) -> Iterator[str]:
    if names := audit.game.rules.paytables:
        fact = "The audit is against the rules as written."
        yield TerminalText(f"{fact} --paytable chooses {listed(names, 'or')}.", fact)
    yield from (f"{each.path}: SHA-256 {each.sha256}" for each in audit.hashed)
    yield from (
        f'Read as told: "{text}" means "{meant}".' for text, meant in audit.readings.items()
    )
    if query := audit.query:
        tables = listed(f"{plural(rows, 'row')} of {name}" for name, rows in query.rows_in.items())
        yield f"The query read {tables}, and gave {plural(query.rows_out, 'row')}."
