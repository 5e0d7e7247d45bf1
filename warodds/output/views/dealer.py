"""`warodds dealer`: the player-dealer's edge, commission, settlement and balance."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from sympy import Rational

from warodds.analysis.dealer import DealerOdds
from warodds.errors import listed
from warodds.exact import plain_rate
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.rules import MAIN
from warodds.game.wording import dealer_charges, give_up
from warodds.output.document import Block, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import game_document, game_in_words
from warodds.verify.advertised import AdvertisedEdge, advertised_edges


def view(odds: DealerOdds, numbers: Numbers) -> Document:
    """The player-dealer's figures, beside what the rules advertise."""
    claims = advertised_edges(odds)
    blocks = dealer_blocks(odds, claims, numbers)
    return game_document(odds.game, blocks, dealer_data(odds, claims), bets=[MAIN])


def dealer_data(odds: DealerOdds, claims: Sequence[AdvertisedEdge]) -> dict[str, object]:
    """The same, for JSON."""
    return {
        "figures": {"dealer.edge": odds.edge},
        "edge_before_commission": odds.edge_before_commission,
        "break_even_commission": odds.break_even_commission,
        "break_even_stake": odds.break_even_stake,
        "ladder": [{"commission": rate, **edges} for rate, edges in odds.ladder.items()],
        "claims": [
            {
                "claimed": claim.verdict.claimed,
                "holds": claim.verdict.holds,
                "matches": [{"commission": rate, "on": base} for rate, base in claim.matches],
            }
            for claim in claims
        ],
        "surrender_rate": odds.surrender_rate,
        "edge_at_surrender_rate": odds.edge_at_surrender_rate,
        "results": [asdict(result) for result in odds.results],
        "balances": [
            {"name": t.name, "minimum": t.minimum, "maximum": t.maximum, "required_balance": needed}
            for t, needed in odds.balances
        ],
        "points_spent": odds.points_spent,
        "points_cost": odds.points_cost,
    }


def dealer_blocks(
    odds: DealerOdds, claims: Sequence[AdvertisedEdge], numbers: Numbers, level: int = 1
) -> Iterator[Block]:
    """The sections, with their headings at `level`."""
    yield from _edges(odds, numbers)
    if claims or not _is_fee_only(odds):
        yield Heading("The edge at other rates", level)
        yield from _ladder(odds, claims, numbers)
    yield Heading(f"Settlement of a {numbers.money(odds.game.stake or Rational(1))} bet", level)
    yield from _settlement(odds, numbers)
    if odds.balances:
        yield Heading("Tables", level)
        rows = [[t.name, *map(numbers.money, (t.minimum, t.maximum, b))] for t, b in odds.balances]
        yield Table(
            ["table", "minimum", "maximum", "required balance"], rows, "lrrr", name="tables"
        )
        yield Paragraph(
            "The balance covers the worst outcome of one maximum bet, after "
            f"{dealer_charges(odds.game.rules)}."
        )
    if odds.points_spent is not None:
        yield Heading("Dealer Points", level)
        points = (
            f"A round at that bet spends {numbers.decimal(odds.points_spent, 4)} points on average."
        )
        if odds.points_cost is not None:
            points += (
                f" Earning them as a player costs {numbers.money(odds.points_cost)}, so playing "
                "and then dealing nets "
                f"{numbers.money(odds.edge * (odds.game.stake or 1) - odds.points_cost, True)}."
            )
        yield Paragraph(points)


def _is_fee_only(odds: DealerOdds) -> bool:
    return bool(odds.game.dealer.fee and not odds.game.dealer.commission)


def _edges(odds: DealerOdds, numbers: Numbers) -> Iterator[Block]:
    rules, dealer = odds.game.rules, odds.game.dealer
    figures = [(f"player-dealer edge, after {dealer_charges(rules)}", odds.edge)]
    if dealer.commission:
        other = next(base for base in COMMISSION_BASES if base != dealer.commission_on)
        words = f"edge if the {plain_rate(dealer.commission)} were of {COMMISSION_BASES[other]}"
        figures.append((words, odds.ladder[dealer.commission][other]))
    charges = "the fee" if _is_fee_only(odds) else "commission" + " and fee" * bool(dealer.fee)
    figures.append((f"edge before {charges}", odds.edge_before_commission))
    if odds.surrender_rate is not None:
        share = f"{give_up(rules)} {plain_rate(odds.surrender_rate)} of ties"
        figures.append((f"edge if players {share}", odds.edge_at_surrender_rate))
    figures += [
        (f"break-even commission, of {COMMISSION_BASES[base]}", rate)
        for base, rate in odds.break_even_commission.items()
        if rate >= 0 and not _is_fee_only(odds)
    ]
    rows = [[label, exact_cell(value), numbers.percent(value)] for label, value in figures]
    if even := odds.break_even_stake:
        rows.append(["break-even stake", exact_cell(even), numbers.money(even, fine=True)])
    headers = ["figure", "exact", "value" if even else "percent"]
    yield Table(headers, rows, "llr", bare=True, name="edges")
    words = "Each edge is the dealer's gain per initial bet, without side bets."
    if dealer.fee and not _is_fee_only(odds):
        words += " Those after commission, and any break-even commission, allow for the fee."
    if even:
        words += (
            " The break-even stake is for one seat: the dealer gains on a bet above it, and loses "
            "on a bet below it. More seats share the one fee."
        )
        if not _is_offered_above(odds, even):
            one = [f"Table {table.name} takes no" for table, _ in odds.balances]
            words += f" {one[0] if len(one) == 1 else 'No table takes a'} bet above it."
    elif dealer.fee:
        words += (
            " No stake breaks even, since the dealer would have no edge without the fee either."
        )
    elif odds.edge_before_commission < 0:
        words += " No commission breaks even, since the dealer has no edge before it."
    yield Paragraph(words)


def _is_offered_above(odds: DealerOdds, stake: Rational) -> bool:
    most, tables = odds.game.rules.limits_of(MAIN).maximum, [table for table, _ in odds.balances]
    return (not most or most > stake) and (not tables or any(t.maximum > stake for t in tables))


def _ladder(
    odds: DealerOdds, claims: Sequence[AdvertisedEdge], numbers: Numbers
) -> Iterator[Block]:
    marked = {cell for claim in claims for cell in claim.matches}
    rows = []
    for rate, edges in odds.ladder.items():
        row = [plain_rate(rate) + " (stated)" * (rate == odds.game.dealer.commission)]
        for base in ("initial", "total"):
            mark = "* " * ((rate, base) in marked)
            row += [mark + numbers.percent(edges[base]), exact_cell(edges[base])]
        rows.append(row)
    yield Table(["rate", "on initial", "exact", "on total", "exact"], rows, "lrlrl", name="rates")
    for claim in claims:
        verdict = claim.verdict
        words = f"The rules advertise a dealer's edge of {verdict.claimed}. That claim "
        words += "holds" if verdict.holds else "does not hold"
        words += f": the edge is {numbers.percent(verdict.value)}"
        if game_in_words(verdict.game) != game_in_words(odds.game):
            words += f" in the game that it is made for ({game_in_words(verdict.game)})"
        cells = [f"{plain_rate(rate)} of {COMMISSION_BASES[base]}" for rate, base in claim.matches]
        if cells:
            yield Paragraph(f"{words}. The cells marked * round to it: {listed(cells)}.")
        else:
            yield Paragraph(f"{words}. No cell above rounds to it.")


def _settlement(odds: DealerOdds, numbers: Numbers) -> Iterator[Block]:
    rows = [
        [
            result.outcome,
            numbers.probability(result.probability),
            numbers.money(result.wagered),
            numbers.money(result.gross, sign=True),
            numbers.money(result.commission, fine=True),
            numbers.money(result.net, sign=True),
        ]
        for result in odds.results
    ]
    headers = ["player", "probability", "wagered", "dealer gross", "commission", "dealer net"]
    yield Table(headers, rows, "lrrrrr", name="settlement")
    average = numbers.money(odds.edge * (odds.game.stake or 1), sign=True)
    fee = odds.game.dealer.fee
    after = f" Each net is after the fee of {numbers.money(fee)}." if fee else ""
    yield Paragraph(
        f"The dealer nets {average} a round on average. Parts of a coin are kept.{after}"
    )
