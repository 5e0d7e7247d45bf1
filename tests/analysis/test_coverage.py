"""A wager that is worked out once must have the figures of each game that it stands for."""

import pytest

from tests.support import TIERED, cli, game
from warodds import InputError, analyse, load_rules, report, to_toml
from warodds.analysis.coverage import approved, wagers_of
from warodds.analysis.exposure import greatest_win

PAYTABLES = {
    "same": {},
    "odds": {"side_bets.tie.pays.2.odds": 300},
    "bonus": {"war.tie": 2},
    "poor war": {"war.win": 0, "war.tie": 0},
    "long war": {"war.max_ties": 3},
    "short shoe": {"remove": "Ah As Kh"},
    "low aces": {"aces": "low"},
    "surcharge": {"surcharge": "10%"},
    "fee": {"fee": 1},
    "cap": {"side_bets.tie.max_win": 40},
}
SIDE_BETS = {
    "side_bets.ace": {"pays": [{"on": "player higher", "ranks": "A", "odds": 12}]},
    "side_bets.again": {"placed": "on going to war", "pays": [{"on": "tie", "odds": 30}]},
}
CAPPED = {"side_bets.tie.max_win": 500, "side_bets.tie.limits": {"minimum": 1, "maximum": 100}}
PRIZE = {"side_bets.tie.pays": [{"on": "tie", "prize": 90}]}


@pytest.mark.parametrize("sides", [{}, {"tie": 3}, {"again": 10}], ids=str)
def test_a_shared_wager_is_the_same_as_in_each_of_its_games(sides):
    settings = SIDE_BETS | {"paytables": PAYTABLES, "decks": 2, "approved_decks": [2, 8]}
    games = approved(analyse(load_rules(TIERED, settings=settings), stake=10, side_stakes=sides))
    wagers = wagers_of(games)
    covered = [(each, wager) for wager in wagers for each in wager.offered_in]
    assert len(games) == 2 * len(PAYTABLES)
    assert len(wagers) < len(covered) == sum(len(x.game.wagers) + len(sides) for x in games)
    for each, wager in covered:
        assert wager.game.bet(wager.bet) == each.game.bet(wager.bet)


@pytest.mark.parametrize(
    ("settings", "main", "tie"),
    [
        ({"limits.maximum": 300}, 600, None),
        ({"side_bets.tie.limits.maximum": 100}, None, 1000),
        ({"side_bets.tie.max_win": 500}, None, 500),
        (CAPPED, None, 500),
        ({**CAPPED, "side_bets.tie.max_win": 5000}, None, 1000),
        ({**PRIZE, "side_bets.tie.limits": {"minimum": 1, "maximum": 5}}, None, 89),
        ({**PRIZE, "side_bets.tie.limits": {"minimum": 2}}, None, 88),
    ],
)
@pytest.mark.parametrize("stake", [None, 2])
def test_the_greatest_win_is_at_the_best_stake_after_any_cap(settings, main, tie, stake):
    analysis = game("tie-bonus", stake=stake, settings=settings)
    assert [greatest_win(analysis, bet) for bet in ("main", "tie")] == [main, tie]


def crowded(bets, placed="before the deal", **settings):
    """Side bets of 30 lines, which tell every rank and suit apart."""
    ranks, suits = "23456789TJQKA", ["hearts", "clubs", "spades", "diamonds"]
    cards = [{"on": "tie", "ranks": rank, "suit": suit} for suit in suits for rank in ranks] * 2
    side_bets = {
        f"b{n}": {"placed": placed, "pays": [{**card, "odds": 9} for card in cards[n : n + 30]]}
        for n in range(bets)
    }
    return load_rules(settings={"side_bets": side_bets, **settings})


def test_a_report_that_is_too_long_is_refused_with_what_would_fit(write):
    rules = write("big.toml", to_toml(crowded(50, approved_decks=[6, 8])))
    error = cli(f"report --rules {rules} --min-rtp 1% --output r.html", code=2)
    assert "would take over a minute. What would fit: the determination alone (--brief)" in error
    most = int(error.split("the first ")[1].split()[0])
    report(crowded(most, approved_decks=[6, 8])).require_feasible()
    with pytest.raises(InputError, match="over a minute"):
        report(crowded(most + 1, approved_decks=[6, 8])).render()


def test_many_paytables_of_an_ordinary_game_fit():
    paytables = {f"P{n}": {"side_bets.tie.pays.1.odds": n} for n in range(1, 51)}
    made = report(load_rules(settings={"paytables": paytables, "approved_decks": [6, 8]}))
    made.require_feasible(is_json=True)
    assert len(made.wagers) == 2 + 100
