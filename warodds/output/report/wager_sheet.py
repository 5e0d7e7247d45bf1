"""A wager's sheet: live formulas over its combination counts, each saved with its value."""

from collections.abc import Mapping

from sympy import Rational

from warodds.analysis import volatility
from warodds.engine.bets import Bet
from warodds.engine.figures import Kind, catalogue
from warodds.engine.game import Analysis
from warodds.exact import fraction, square_root
from warodds.output.numbers import UNDEFINED, Numbers
from warodds.output.report import parts
from warodds.output.report.sheet import Cell, Sheet, Value
from warodds.output.views.game import bet_title
from warodds.output.views.odds import NEVER_PLACED, outcome_note

_Layouts = Mapping[Kind, str]
_DIGITS = 15  # that a spreadsheet keeps


def wager_sheet(
    title: str, game: Analysis, name: str, numbers: Numbers, confidence: Rational
) -> Sheet:
    """The outcomes, the figures and the bands."""
    sheet, bet = Sheet(bet_title(name), title), game.bet(name)
    if not bet.total:
        sheet.add_text(NEVER_PLACED)
        return sheet
    six, four = (f"0.{'0' * min(numbers.places(n), _DIGITS)}".rstrip(".") for n in (6, 4))
    layouts = {
        Kind.RATE: f"{four}%",
        Kind.PROBABILITY: six,
        Kind.NUMBER: four,
        Kind.ODDS: f'{four}" to 1"',
    }
    sheet.add_text(
        f"{outcome_note(game, bet, numbers)} A formula keeps about {_DIGITS} digits, so each "
        "exact value stands beside it as text."
    )
    terms = _add_outcomes(sheet, bet, layouts)
    _add_figures(sheet, bet, terms, layouts)
    _add_bands(sheet, game, bet, confidence, terms, layouts)
    sheet.add()
    sheet.add_text(parts.BANDS)
    return sheet


def _add_outcomes(sheet: Sheet, bet: Bet, layouts: _Layouts) -> dict[str, str]:
    """Add the outcome table, and return the terms that the catalogue's formulas are written in."""
    first, six = sheet.next_row + 2, layouts[Kind.PROBABILITY]
    last = first + len(bet.possible) - 1
    pays, wagered, counts, chances, returns = (f"{c}{first}:{c}{last}" for c in "BCDEG")
    whole = "#,##0" if bet.total < 10**12 else "0.000000E+00"
    rows: list[list[Cell]] = [
        [
            each.name,
            *(Value(x, formula=fraction(x) * (x.q > 1)) for x in (each.net, each.wagered)),
            Value(each.combinations, whole),
            Value(chance := Rational(each.combinations, bet.total), six, f"D{row}/D${last + 1}"),
            Value(1 / chance, "#,##0.00" if chance * 10**9 > 1 else "0.00E+00", f"1/E{row}"),
            Value(each.net * chance, six, f"B{row}*E{row}"),
            fraction(chance),
        ]
        for row, each in enumerate(bet.possible, first)
    ]
    headers = ["outcome", "pays", "wagered", "combinations", "probability", "1 in", "return"]
    sheet.add_table([*headers, "exact probability"], rows, align := "lrrrrrrl")
    sums = Value(bet.total, whole, f"SUM({counts})"), Value(1, six, f"SUM({chances})")
    mean = Value(bet.net.mean, six, f"SUM({returns})")
    sheet.add(["total", "", "", *sums, "", mean, ""], "total", align)
    push = fraction(bet.outcomes[0].net - bet.outcomes[0].pays)  # what a push nets, after any fee
    wager = f"SUMPRODUCT({wagered},{chances})"
    return {
        "mean": f"G{last + 1}",
        "wager": wager,
        "square": f"SUMPRODUCT({pays},{pays},{chances})",
        "ahead": f"SUMPRODUCT(({pays}>0)*{chances})",
        "won": f"SUMPRODUCT(({pays}>{push})*{chances})",
        "lost": f"SUMPRODUCT(({pays}<{push})*{chances})",
        "error": f"SUMPRODUCT(({pays}-G{last + 1}/{wager}*{wagered})^2*{chances})",
    }


def _add_figures(sheet: Sheet, bet: Bet, terms: Mapping[str, str], layouts: _Layouts) -> None:
    rows: list[list[Cell]] = []
    for figure in catalogue(bet.name).values():
        if figure.formula and not (figure.repeats and bet.name in bet.rules.side_bets):
            label, value = f"{figure.label} {figure.per_for(bet.name)}", figure.of(bet)
            if value is None:
                rows.append([label, UNDEFINED, ""])
            else:
                cell = Value(value, layouts[figure.kind], figure.formula.format(**terms))
                rows.append([label, cell, fraction(value) if value.is_Rational else "(irrational)"])
    sheet.add_table(["figure", "value", "exact"], rows, "lrl")


def _add_bands(
    sheet: Sheet,
    game: Analysis,
    bet: Bet,
    confidence: Rational,
    terms: Mapping[str, str],
    layouts: _Layouts,
) -> None:
    bases, figures = parts.bases(game, bet.name), catalogue(bet.name)
    rate, number = layouts[Kind.RATE], layouts[Kind.NUMBER]
    top = sheet.next_row + 2
    spreads: list[list[Cell]] = []
    bands: list[list[Cell]] = [[Value(rounds, "#,##0")] for rounds in volatility.ROUND_COUNTS]
    for own, (per, per_wagered) in enumerate(bases.items(), top):
        variance = volatility.round_variance(bet, per_wagered)
        spread = "SQRT({error})/{wager}" if per_wagered else figures["standard_deviation"].formula
        index = f"NORMSINV({fraction((1 + confidence) / 2)})*B{own}"
        spreads.append(
            [
                per,
                Value(square_root(variance), number, spread.format(**terms)),
                Value(volatility.margin(variance, confidence), number, index),
            ]
        )
        rtp = figures["rtp_wagered" if per_wagered else "rtp"].formula.format(**terms)
        found = zip(bands, volatility.volatility_bands(bet, confidence, per_wagered), strict=True)
        for row, (cells, band) in enumerate(found, top + len(bases) + 2):
            ends = {"-": band.low, "+": band.high}.items()
            cells += [Value(end, rate, f"{rtp}{sign}C{own}/SQRT(A{row})") for sign, end in ends]
    sheet.add_table(parts.spread_headers(confidence), spreads, "lrr")
    sheet.add_table(parts.band_headers(game, bet.name, confidence), bands, "r" * len(bands[0]))
