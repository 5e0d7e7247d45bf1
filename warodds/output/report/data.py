"""The report for programs."""

from sympy import Rational

from warodds.analysis import volatility
from warodds.analysis.coverage import Wager, by_decks
from warodds.analysis.dealer import dealer_odds
from warodds.analysis.explain.derivation import explain
from warodds.analysis.exposure import greatest_win, liabilities
from warodds.engine.figures import edge_name
from warodds.engine.game import Analysis
from warodds.game.shoe import write_decks
from warodds.game.wording import describe
from warodds.output.report.filing import Filing
from warodds.output.views.dealer import dealer_data
from warodds.output.views.explain import steps_data
from warodds.output.views.game import game_data
from warodds.output.views.odds import odds_data
from warodds.output.views.shoe import report_blocks
from warodds.output.views.verify import verification_data
from warodds.verify.advertised import advertised_edges

_SUMMARY = (
    *("minimum_rtp", "maximum_rtp", "minimum_rtp_wagered", "maximum_rtp_wagered"),
    "greatest_payout",
)


def report_data(filing: Filing) -> dict[str, object]:
    """The workings of each game, unless the report is brief, and what is said of the whole."""
    filing.require_feasible(is_json=True)
    places = [
        (wager, {"paytable": each.paytable or None, "decks": write_decks(each.game.rules.decks)})
        for each in filing.games
        for wager in filing.single_wagers
        if each in wager.offered_in
    ]
    summaries = {wager: _summary(wager) for wager in filing.single_wagers}
    data = game_data(filing.game) if filing.brief else _workings(filing)
    data |= {
        "favours_player": [
            {**place, "bet": bet, "play": best.play, "stake": best.stake_on(bet)}
            | {"rtp": best.figure(f"{bet}.rtp")}
            for wager, place in places
            if (best := wager.game.beatable.get(bet := wager.bet))
        ],
        "summary": [place | row for wager, place in places for row in summaries[wager]],
        "fields": filing.fields,
        "command": filing.command(".json"),
        "inputs": [{"file": each.path.name, "sha256": each.sha256} for each in filing.sources],
    }
    if filing.verification is not None:
        data["verification"] = verification_data(filing.verification)
    return data


def _summary(wager: Wager) -> list[dict[str, object]]:
    bet = wager.bet
    return [
        {
            "bet": bet,
            "stake": game.stake_on(bet),
            **{key: game.figure(f"{bet}.{key}") for key in _SUMMARY},
            "maximum_stake": game.rules.limits_of(bet).maximum,
            "greatest_liability": greatest_win(wager.game, bet),
        }
        for game in wager.at_each_stake
    ]


def _workings(filing: Filing) -> dict[str, object]:
    games = [(each, _game_data(filing, each.game, each.has_own_shoe)) for each in filing.games]
    written = (data for each, data in games if each.game.rules == filing.game.rules)
    return (next(written, None) or _game_data(filing, filing.game, True)) | {
        "paytables": [
            {"name": x.paytable, **data} for x, data in games if x.paytable and x.has_own_shoe
        ],
        "other_shoes": [
            {"paytable": x.paytable or None, **data} for x, data in games if not x.has_own_shoe
        ],
    }


def _game_data(filing: Filing, game: Analysis, has_own_shoe: bool) -> dict[str, object]:
    data = odds_data(game) | {
        "description": describe(game.rules),
        "volatility": _volatility_data(filing, game),
        "liability": [
            {"seats": seats, "stake": stake, **vars(owed)}
            for (seats, stake), owed in liabilities(game).items()
            if owed
        ],
        "cut_card": report_blocks(game, filing.numbers)[1],
        "steps": steps_data(explain(game)),
    }
    if has_own_shoe:
        games = by_decks(game)
        # One bet at a time, since its counts for each shoe share most of their work.
        edges = {
            (bet, decks): each.figure(edge_name(bet))
            for bet in game.rules.bets
            for decks, each in games.items()
        }
        data["sensitivity"] = [
            {
                "decks": decks,
                "play": each.play,
                "edges": {bet: edges[bet, decks] for bet in game.rules.bets},
            }
            for decks, each in games.items()
        ]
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
