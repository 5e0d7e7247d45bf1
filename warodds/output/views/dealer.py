"""`warodds dealer`: the player-dealer's edge, commission, settlement and balance."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from sympy import Rational

from warodds.analysis.dealer import DealerOdds
from warodds.engine.figures import Kind
from warodds.errors import listed, plural
from warodds.exact import plain_rate
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.rules import COMBINED, MAIN
from warodds.game.wording import dealer_charges, give_up
from warodds.output.cells import Cell, with_advice
from warodds.output.document import Block, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.banking import Amounts, bounded, commission_note
from warodds.output.views.game import game_document, game_in_words
from warodds.verify.advertised import AdvertisedEdge, advertised_edges


def view(odds: DealerOdds, numbers: Numbers) -> Document:
    """The answer, then the player-dealer's figures beside what the rules advertise."""
    game = odds.game
    # An advertised edge is for one seat's main bet.
    is_advertised = not game.side_stakes and (odds.seats == 1 or not game.dealer.fee)
    claims = advertised_edges(odds) if is_advertised else []
    blocks, data = dealer_blocks(odds, claims, numbers), dealer_data(odds, claims)
    return game_document(game, blocks, data, answer=_answer(odds, numbers), bets=[COMBINED])


def dealer_data(odds: DealerOdds, claims: Sequence[AdvertisedEdge]) -> dict[str, object]:
    """The figures for JSON."""
    return {
        "figures": {"dealer.edge": odds.edge},
        "seats": odds.seats,
        "mean": odds.mean,
        "covering_balance": odds.cover.amount,
        "covering_balance_is_reached": odds.cover.is_reached,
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
            {**dict(table), "required_balance": cover.amount, "is_reached": cover.is_reached}
            for table, cover in odds.table_covers.items()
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
        yield _ladder(odds, numbers)
        yield from (_claim(odds, claim, numbers) for claim in claims)
    bet = f"a {numbers.money(odds.game.stake or Rational(1))} bet"
    sides = " with its side bets" if odds.game.side_stakes else ""
    yield Heading(f"Settlement of {bet}{sides}", level)
    yield from _settlement(odds, numbers)
    if odds.table_covers:
        yield Heading("Tables", level)
        yield from _tables(odds, numbers)
    if odds.points_spent is not None:
        yield Heading("Dealer Points", level)
        yield _points(odds, numbers)


def _answer(odds: DealerOdds, numbers: Numbers) -> str:
    amounts = Amounts(odds.game, numbers)
    words = (
        f"After {_charges(odds)}, the player-dealer {'loses' if odds.edge < 0 else 'gains'} "
        f"{numbers.percent_in_words(abs(odds.edge), 2)} of each initial bet on average"
    )
    if odds.game.stake:
        words += f", or {amounts.in_words(odds.mean)} a round"
    return (
        f"{words}. Against {plural(odds.seats, 'seat')}, a balance of "
        f"{amounts.balance_in_words(odds.cover)} covers the worst round."
    )


def _is_fee_only(odds: DealerOdds) -> bool:
    return bool(odds.game.dealer.fee and not odds.game.dealer.commission)


def _charges(odds: DealerOdds) -> str:
    if _is_fee_only(odds):
        return "the fee"
    return "commission and the fee" if odds.game.dealer.fee else "commission"


def _edges(odds: DealerOdds, numbers: Numbers) -> Iterator[Block]:
    rules, dealer = odds.game.rules, odds.game.dealer
    figures = [(f"player-dealer edge, after {dealer_charges(rules)}", odds.edge)]
    if dealer.commission:
        other = next(base for base in COMMISSION_BASES if base != dealer.commission_on)
        words = f"edge if the {plain_rate(dealer.commission)} were of {COMMISSION_BASES[other]}"
        figures.append((words, odds.ladder[dealer.commission][other]))
    figures.append((f"edge before {_charges(odds)}", odds.edge_before_commission))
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
    notes = " ".join(filter(None, _notes(odds)))
    if rules.side_bets and not odds.game.side_stakes:
        notes = with_advice(notes, "Use --side to add a side bet.")
    yield Paragraph(notes)


def _notes(odds: DealerOdds) -> Iterator[str]:
    game, even = odds.game, odds.break_even_stake
    sides = "with the side bets that are placed" if game.side_stakes else "without side bets"
    yield f"Each edge is the dealer's gain per initial bet, {sides}."
    yield commission_note(game)
    seats = "one seat" if odds.seats == 1 else f"each of {odds.seats} seats"
    if game.dealer.fee:
        yield "The fee is paid once a round, however many seats play."
        if not _is_fee_only(odds):
            yield "The edges after commission and the break-even commissions allow for it."
    if even:
        yield f"The break-even stake is for {seats}."
        yield "The dealer gains on a larger bet, and loses on a smaller one."
        if not _is_offered_above(odds, even):
            names = [table.name for table in odds.table_covers]
            who = f"Table {names[0]} takes no" if len(names) == 1 else "No table takes a"
            yield f"{who} larger bet."
    elif game.dealer.fee and not game.side_stakes:
        yield "No stake breaks even, since the dealer would have no edge without the fee either."
    elif odds.edge_before_commission < 0:
        yield "No commission breaks even, since the dealer has no edge before it."


def _is_offered_above(odds: DealerOdds, stake: Rational) -> bool:
    most, tables = odds.game.rules.limits_of(MAIN).maximum, odds.table_covers
    return (not most or most > stake) and (not tables or any(t.maximum > stake for t in tables))


def _ladder(odds: DealerOdds, numbers: Numbers) -> Table:
    rows = []
    for rate, edges in odds.ladder.items():
        cell = Cell(plain_rate(rate), rate, Kind.RATE)
        row = [cell.worded("{} (stated)") if rate == odds.game.dealer.commission else cell]
        for base in ("initial", "total"):
            row += [numbers.percent(edges[base]), exact_cell(edges[base])]
        rows.append(row)
    headers = ["rate", "on initial", "exact on initial", "on total", "exact on total"]
    return Table(headers, rows, "lrlrl", name="rates")


def _claim(odds: DealerOdds, claim: AdvertisedEdge, numbers: Numbers) -> Paragraph:
    verdict = claim.verdict
    words = (
        f"The rules advertise a dealer's edge of {verdict.claimed}. That claim "
        f"{'holds' if verdict.holds else 'does not hold'}: the edge is "
        f"{numbers.percent(verdict.value)}"
    )
    if game_in_words(verdict.game) != game_in_words(odds.game):
        words += f" in the game that it is made for ({game_in_words(verdict.game)})"
    if rates := [f"{plain_rate(x)} of {COMMISSION_BASES[base]}" for x, base in claim.matches]:
        return Paragraph(f"{words}. The claim fits a commission of {listed(rates, 'or')}.")
    return Paragraph(f"{words}. It fits no rate in the table.")


def _settlement(odds: DealerOdds, numbers: Numbers) -> Iterator[Block]:
    rows = [
        [
            result.outcome,
            numbers.probability(result.probability),
            numbers.money(result.wagered),
            numbers.money(result.gross, sign=True),
            numbers.money(result.commission, fine=True),
            numbers.money(result.net, sign=True, fine=True),
        ]
        for result in odds.results
    ]
    headers = ["player", "probability", "wagered", "dealer gross", "commission", "dealer net"]
    yield Table(headers, rows, "lrrrrr", name="settlement")
    seats = f" from {odds.seats} such seats" if odds.seats > 1 else ""
    words = f"The dealer nets {numbers.money(odds.mean, sign=True)} a round on average{seats}."
    if fee := odds.game.dealer.fee:
        share = "the seat's share of " if odds.seats > 1 else ""
        words += f" Each net is after {share}the fee of {numbers.money(fee)}."
    yield Paragraph(f"{words} The commission is not rounded.")


def _tables(odds: DealerOdds, numbers: Numbers) -> Iterator[Block]:
    rows = [
        [
            table.name,
            numbers.money(table.minimum),
            numbers.money(table.maximum),
            bounded(numbers.money(cover.amount, fine=True), cover),
        ]
        for table, cover in odds.table_covers.items()
    ]
    yield Table(["table", "minimum", "maximum", "required balance"], rows, "lrrr", name="tables")
    sides = " with the side bets" if odds.game.side_stakes else ""
    bets = "one maximum bet" if odds.seats == 1 else f"{odds.seats} maximum bets"
    yield Paragraph(
        f"The balance covers the worst outcome of {bets}{sides}, after "
        f"{dealer_charges(odds.game.rules)}."
    )


def _points(odds: DealerOdds, numbers: Numbers) -> Paragraph:
    words = f"Such a round spends {numbers.decimal(odds.points_spent, 2)} points on average."
    if odds.points_cost is not None:
        words += (
            f" Earning them as a player costs {numbers.money(odds.points_cost)}. So playing and "
            f"then dealing nets {numbers.money(odds.mean - odds.points_cost, sign=True)}."
        )
    return Paragraph(words)
