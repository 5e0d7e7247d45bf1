"""The report for programs."""

from sympy import Rational

from warodds.analysis import volatility
from warodds.analysis.dealer import dealer_odds
from warodds.analysis.explain.derivation import explain
from warodds.engine.game import Analysis
from warodds.game.wording import describe
from warodds.output.report.filing import Filing
from warodds.output.report.parts import by_decks, edges
from warodds.output.report.summary import RTP_RANGE, at_each_stake, greatest_liability
from warodds.output.views.dealer import dealer_data
from warodds.output.views.explain import steps_data
from warodds.output.views.odds import odds_data
from warodds.output.views.shoe import report_blocks
from warodds.output.views.verify import verification_data
from warodds.verify.advertised import advertised_edges


def report_data(filing: Filing, ending: str) -> dict[str, object]:
    """The rules as written, the same for each paytable, and what is said of the whole."""
    games = filing.paytables
    named = {name: _game_data(filing, game) for name, game in games.items() if name}
    data = _game_data(filing, filing.game) | {
        "paytables": [{"name": name, **own} for name, own in named.items()],
        "favours_player": [
            {"paytable": name or None, **found}
            for name, game in games.items()
            for found in odds_data(game)["favours_player"]  # type: ignore[attr-defined]
        ],
        "summary": [
            {
                "paytable": name or None,
                "bet": bet,
                "stake": each.stake_on(bet),
                **{key: each.figure(f"{bet}.{key}") for key in (*RTP_RANGE, "greatest_payout")},
                "maximum_stake": game.rules.limits_of(bet).maximum,
                "greatest_liability": greatest_liability(game, bet),
            }
            for name, game in games.items()
            for bet in game.wagers
            for each in at_each_stake(game, bet)
        ],
        "fields": filing.fields,
        "command": filing.command(ending),
        "inputs": [{"file": each.path.name, "sha256": each.sha256} for each in filing.sources],
    }
    if filing.verification is not None:
        data["verification"] = verification_data(filing.verification)
    return data


def _game_data(filing: Filing, game: Analysis) -> dict[str, object]:
    data = odds_data(game) | {
        "description": describe(game.rules),
        "volatility": _volatility_data(filing, game),
        "sensitivity": [
            {"decks": decks, "play": each.play, "edges": edges(each)}
            for decks, each in by_decks(game).items()
        ],
        "cut_card": report_blocks(game, filing.numbers)[1],
        "steps": steps_data(explain(game)),
    }
    if game.rules.dealer:
        odds = dealer_odds(game)
        data["dealer"] = dealer_data(odds, advertised_edges(odds))
    return data


def _volatility_data(filing: Filing, game: Analysis) -> dict[str, object]:
    def approximate(value: Rational) -> dict[str, object]:
        return {"exact": None, "decimal": filing.numbers.decimal(value)}

    confidence = filing.confidence
    bets = {name: game.bet(name) for name in game.wagers if game.bet(name).total}
    data: dict[str, object] = {
        "confidence": confidence,
        "z": approximate(volatility.z_score(confidence)),
    }
    for ending, per_wagered in (("", False), ("_wagered", True)):
        data[f"variance{ending}"] = {
            name: volatility.round_variance(bet, per_wagered) for name, bet in bets.items()
        }
        data[f"bands{ending}"] = {
            name: [
                {
                    "rounds": band.rounds,
                    "low": approximate(band.low),
                    "high": approximate(band.high),
                }
                for band in volatility.volatility_bands(bet, confidence, per_wagered)
            ]
            for name, bet in bets.items()
        }
    return data
