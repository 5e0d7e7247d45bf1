"""Side stakes, caps, limits and suits: known figures, what is printed, and what is refused."""

import pytest
from sympy import Rational

from tests.support import BONUS_BET, cli, cli_json, flat, game
from warodds import InputError, analyse, formula, load_rules, rounds, solve
from warodds.engine.limits import check_limits, read_limits
from warodds.exact import decimal, percent

CAPPED = "--set side_bets.tie.max_win=500"
LIMITS = {"limits": {"minimum": 5, "maximum": 500}, "side_bets.tie.limits": {"maximum": 100}}


def test_ten_on_the_main_bet_and_five_on_the_tie():
    both = analyse(stake=10, side_stakes={"tie": 5})
    assert both.figure("combined.house_edge") == Rational(605838, 4965115)
    assert decimal(both.figure("combined.variance"), 6) == "2.880510"
    assert rounds(both, 3).mean == -30 * Rational(605838, 4965115)
    assert [(outcome.name, outcome.net) for outcome in both.bet("combined").outcomes] == [
        ("win", Rational(1, 2)),
        ("lose", Rational(-3, 2)),
        ("war won; tie wins", 6),
        ("war tied; tie wins", 6),
        ("war lost; tie wins", 3),
    ]
    text = flat(cli("odds --stake 10 --side tie=5"))
    assert "stake $10.00, $5.00 on tie bets combined 605838/4965115 12.2019%" in text


def test_a_side_bet_can_change_the_best_play(write):
    name = write("bonus.toml", BONUS_BET)
    assert analyse(name).play == "always surrender"
    assert percent(analyse(name, strategy="war").figure("bonus.rtp"), 4) == "106.8484%"
    both = analyse(name, stake=1, side_stakes={"bonus": 1})
    assert both.play == "always war"
    assert decimal(both.figure("combined.expected_value"), 6) == "0.039506"
    assert both.bet("combined").outcomes[2].name == "war won; bonus wins on suited tie"


def test_an_identical_card_is_the_only_tie_where_suits_decide():
    suited = game("dragon-tiger", settings={"suit_order": "♠ H clubs, d"})
    assert suited.rules.suit_order == ("spades", "hearts", "clubs", "diamonds")
    assert suited.figure("house_edge") == Rational(7, 830)
    assert suited.figure("tie.house_edge") == game("dragon-tiger").figure("tie.house_edge")


@pytest.mark.parametrize(("stake", "edge"), [(100, "173/311"), (50, "58/311"), (None, "58/311")])
def test_a_cap_bites_only_above_its_stake(stake, edge):
    capped = game(stake=stake, settings={"side_bets.tie.max_win": 500})
    assert capped.figure("tie.house_edge") == Rational(edge)


def test_odds_says_whether_the_cap_is_in_its_figures():
    assert "18.6495% house edge; stakes up to $50.00" in flat(cli(f"odds {CAPPED}"))
    assert "stakes up to $50.00" in flat(cli(f"odds {CAPPED} --stake 50"))
    assert "55.6270% house edge; capped, at a stake of $100.00" in flat(
        cli(f"odds {CAPPED} --stake 100")
    )
    assert cli_json(f"odds {CAPPED}")["wagers"]["tie"]["capped_above"]["exact"] == "50"


@pytest.mark.parametrize(("cap", "fair"), [(1200, None), (1300, Rational(288, 23))])
def test_no_odds_are_fair_if_the_cap_would_cut_them(cap, fair):
    capped = game(stake=100, settings={"side_bets.tie.max_win": cap})
    assert capped.figure("tie.fair_payout") == fair
    assert [s.value for s in solve(capped, "tie-pays", "tie.rtp", 1).solutions] == [fair] * bool(
        fair
    )
    with pytest.raises(InputError, match="leave out the stake"):
        formula(capped, "tie.fair_payout")


def test_a_side_bet_with_no_stake_of_its_own_keeps_within_its_limits():
    limited = game(stake=400, settings=LIMITS)
    assert [limited.stake_on(bet) for bet in ("main", "tie", "dealer")] == [400, 100, 400]
    assert [game(stake=stake, settings=LIMITS).stake for stake in (5, 500)] == [5, 500]


@pytest.mark.parametrize(
    ("stakes", "message"),
    [
        ({"stake": "4.99"}, r"\$4.99 is outside the limits of the main bet: bet from \$5.00 to"),
        ({"stake": 501}, r"\$501.00 is outside"),
        ({"stake": 5, "side_stakes": {"tie": 101}}, r"of the tie bet: bet at most \$100.00"),
        ({"side_stakes": {"tie": 1}}, "give a stake too"),
        ({"stake": 5, "side_stakes": {"tei": 1}}, 'unknown bet "tei"'),
        ({"stake": 5, "side_stakes": {"dealer": 1}}, "not a side bet"),
        ({"stake": 5, "side_stakes": {"tie": 1, "TIE": 2}}, "staked twice"),
        ({"stake": 5, "side_stakes": {"tie": 0}}, 'stake on "tie".*above zero'),
    ],
)
def test_a_stake_that_cannot_be_placed_is_named(stakes, message):
    with pytest.raises(InputError, match=message):
        analyse(load_rules(settings=LIMITS), **stakes)


def test_a_dealer_may_pay_only_a_fee_or_a_commission_as_well():
    fee = "--rules tie-bonus --set dealer.fee=1 --stake 100"
    assert "1.3301% after fee" in flat(cli(f"odds {fee}"))
    assert "0.2561% after 1% commission and fee" in flat(cli(f"odds {fee} --commission 1%"))


def notices(options):
    return [flat(part) for part in cli(f"odds {options}").split("\n\n") if "favours" in part]


def test_a_beatable_bet_is_flagged_at_the_top_with_its_play(write):
    options = f"--rules {write('bonus.toml', BONUS_BET)}"
    assert flat(cli(f"odds {options}").split("\n\n")[1]) == (
        "The bonus bet favours the player with always war: its RTP is 106.8484% per unit staked."
    )
    (flag,) = cli_json(f"odds {options}")["favours_player"]
    assert (flag["bet"], flag["play"]) == ("bonus", "always war")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", None),
        ("--tie-pays 288/23", None),
        ("--tie-pays 13", "tie bet favours the player whatever the play: its RTP is 103.5370%"),
        (f"--tie-pays 13 {CAPPED} --stake 100", "whatever the play, at a stake up to $38.46"),
        (f"--tie-pays 13 {CAPPED} --stake 99 --set side_bets.tie.limits.minimum=2", "of $2.00:"),
        (f"--tie-pays 13 {CAPPED} --set side_bets.tie.limits.minimum=50", None),
        ("--set war.tie=9", "main bet favours the player with always war: its RTP is 101.4995%"),
        ("--set war.tie=9 --set fee=1 --stake 10", "at a stake that outweighs the fee"),
        ("--set war.tie=9 --set fee=1 --stake 10 --set limits.maximum=50", None),
        ("--set war.tie=9 --set fee=1 --stake 10 --set limits.maximum=100", "of $100.00: its RTP"),
        ("--set paytables.B.war.tie=9", "Under paytable B the main bet favours the player"),
    ],
)
def test_a_bet_is_flagged_just_when_a_stake_that_is_allowed_beats_it(options, words):
    assert [words in notice for notice in notices(options)] == [True] * bool(words)


@pytest.mark.parametrize(
    ("settings", "stake", "bet", "expected"),
    [
        (LIMITS, 10, "main", [10]),
        (LIMITS | {"fee": 1}, 10, "main", [10, 5, 500]),
        (LIMITS | {"fee": 1}, 5, "main", [5, 500]),
        ({"fee": 1}, 10, "main", [10, None]),
        (LIMITS | {"fee": 1}, 10, "tie", [10]),
        (LIMITS | {"side_bets.tie.max_win": 500}, 10, "tie", [10, None, 100]),
        (LIMITS | {"side_bets.tie.max_win": 500}, None, "tie", [None, 100]),
    ],
)
def test_a_bet_is_valued_at_each_limit_that_changes_its_odds(settings, stake, bet, expected):
    games = game(stake=stake, settings=settings).across_stakes(bet)
    assert [each.stake_on(bet) for each in games] == expected


def with_a_richer_paytable():
    """At $1 the prize returns 79.83% as written and 115.50% under "big". At $10, far less."""
    pays = [{"on": "four of a kind", "prize": 1000}, {"on": "tie", "odds": 5}]
    settings = {"side_bets.tie.pays": pays, "paytables.big": {"side_bets.tie.pays.1.prize": 2000}}
    return analyse(load_rules(settings=settings), stake=10, side_stakes={"tie": 1})


def test_an_rtp_limit_is_tested_at_the_bets_own_side_stake():
    checks = check_limits(with_a_richer_paytable(), read_limits(None, "100%"))
    assert {(x.bet, x.rtp) for x in checks if not x.holds} == {("tie", Rational(5734544, 4965115))}
    capped = load_rules(settings={"side_bets.tie.max_win": 500})
    staked = analyse(capped, stake=10, side_stakes={"tie": 100})
    checks = check_limits(staked, read_limits("tie=80%", None))
    assert {x.rtp for x in checks if not x.holds} == {Rational(138, 311)}


def test_a_paytable_is_flagged_at_the_bets_own_side_stake():
    assert (
        "Under paytable big the tie bet favours the player with always war: its RTP is 115.4967%"
        in flat(with_a_richer_paytable().as_text())
    )


def test_a_tie_that_pushes_is_not_the_bets_payout():
    push, higher = {"on": "tie", "odds": "push"}, {"on": "player higher", "odds": "0.9 to 1"}
    one_win = game(settings={"side_bets.lead.pays": [push, higher]})
    assert one_win.figure("lead.payout") == Rational(9, 10)
    assert one_win.figure("lead.fair_payout") == 1
    wide = {"on": "player higher", "margin": "10-12", "odds": 5}
    two_wins = game(settings={"side_bets.lead.pays": [push, higher, wide]})
    assert two_wins.figure("lead.payout") is None
