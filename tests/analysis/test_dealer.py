import pytest
from sympy import Rational

from tests.support import EXAMPLES, cli, flat, game
from warodds import InputError, analyse, dealer_odds, load_rules, seats


def test_the_worked_example_of_a_300_dollar_bet():
    results = {r.outcome: r for r in dealer_odds(game("player-dealer", stake=300)).results}
    assert (results["lose"].commission, results["lose"].net) == (
        Rational("5.25"),
        Rational("294.75"),
    )
    assert (results["war won"].commission, results["war won"].net) == (
        Rational("10.5"),
        Rational("-310.5"),
    )


def test_a_five_dollar_war_nets_five_or_costs_ten():
    nets = {outcome.name: outcome.net * 5 for outcome in game("online-fold").bet().outcomes}
    assert (nets["war won"], nets["war lost"]) == (5, -10)


def test_required_balances():
    balances = [balance for _, balance in dealer_odds(game("player-dealer")).balances]
    assert balances == [Rational("103.5"), 207, Rational("362.25")]


def test_the_balance_covers_a_tie_bonus_and_a_fee():
    changed = game("player-dealer", settings={"war.tie": 2, "dealer.fee": 1})
    assert changed.figure("dealer.required_balance", table="I") == Rational("204.5")


@pytest.mark.parametrize("base", ["total", "initial"])
def test_the_break_even_commission_leaves_no_edge(base):
    options = {"stake": 20, "settings": {"dealer.fee": "0.25"}}
    rate = dealer_odds(game(**options)).break_even_commission[base]
    assert game(commission=rate, commission_on=base, **options).figure("dealer.edge") == 0


@pytest.mark.parametrize("rules", ["standard", "online-fold"])
def test_the_break_even_stake_leaves_no_edge(rules):
    fee = {"dealer.fee": "0.5"}
    stake = dealer_odds(game(rules, stake=5, settings=fee)).break_even_stake
    assert game(rules, stake=stake, settings=fee).figure("dealer.edge") == 0


def test_a_flat_fee_shows_a_stake_and_no_negative_or_empty_rate():
    text = flat(cli("dealer --rules online-fold --set dealer.fee=1 --stake 20"))
    assert "break-even stake 4965115/142853 $34.7568" in text
    assert "break-even commission" not in text
    assert " 0% " not in text
    assert "breaks even at $34.7568" in cli("dealer --rules online-fold --set dealer.fee=1", 2)


def test_no_stake_breaks_even_without_an_edge():
    assert "No stake breaks even" in flat(
        cli("dealer --commission 5% --set dealer.fee=1 --stake 9")
    )
    assert "No commission breaks even" in flat(cli("dealer --set win=2"))


def test_the_share_of_folds_that_would_give_the_advertised_edge():
    odds = dealer_odds(game("player-dealer"), surrender_rate="7989614/92307165")
    assert odds.edge_at_surrender_rate == Rational("0.014")


def test_playing_and_then_banking_loses_exactly_the_commission():
    odds = dealer_odds(game("player-dealer", stake=100))
    commission = sum(result.commission * result.probability for result in odds.results)
    assert odds.points_spent == Rational(33400, 311)
    assert 100 * odds.edge - odds.points_cost == -commission


def test_the_ladder_has_quarter_points_around_an_odd_rate():
    rates = [rate * 100 for rate in dealer_odds(game(commission="0.3%")).ladder]
    assert rates == [Rational(text) for text in ("0", "0.25", "0.3", "0.5", "0.75")]


def test_a_stake_outside_the_table_is_refused():
    with pytest.raises(InputError, match=r"bet from \$2.00 to \$100.00"):
        dealer_odds(game("player-dealer", stake=300), table="I")


def test_a_break_even_stake_is_said_to_be_for_one_seat():
    text = flat(cli("dealer --rules online-fold --set dealer.fee=1 --stake 20"))
    assert "break-even stake is for one seat" in text


def test_an_outcome_that_cannot_occur_is_not_shown():
    one_pair = game(decks=1, settings={"deck": "2 2 3 4 5 6 7", "war.burn": None, "war.tie": 9})
    outcomes = [result.outcome for result in dealer_odds(one_pair).results]
    assert outcomes == ["win", "lose", "war won", "war lost"]


def test_seven_seats_share_the_fee():
    fee = {"dealer.fee": 1}
    odds = dealer_odds(game("online-fold", stake=20, settings=fee), seats=7)
    assert odds.mean == 140 * Rational(142853, 4965115) - 1
    assert sum(7 * result.net * result.probability for result in odds.results) == odds.mean
    assert seats(game("online-fold", stake=odds.break_even_stake, settings=fee), 7).dealer.mean == 0
    assert "is for each of 7 seats" in flat(odds.as_text())


@pytest.mark.parametrize(
    ("base", "charged", "words"),
    [
        ("total", 25 * Rational(334, 311) + 5, "the main bet, any raise and the tie bet."),
        ("initial", 25, "the main bet only, and not on any raise or the tie bet."),
    ],
)
def test_the_commission_is_on_the_bets_that_are_named(base, charged, words):
    odds = dealer_odds(analyse(load_rules(commission_on=base), stake=25, side_stakes={"tie": 5}))
    assert odds.mean == Rational(11481645, 993023) / 7 - Rational("0.0175") * charged
    assert f"is charged on {words}" in flat(odds.as_text())


def test_a_table_type_needs_a_balance_for_every_seat_and_side_bet():
    rules = load_rules(
        "player-dealer", settings={"side_bets.tie.pays": [{"on": "tie", "odds": 10}]}
    )
    odds = dealer_odds(analyse(rules, stake=50, side_stakes={"tie": 5}), seats=3, table="I")
    assert odds.balances[0][1] == 3 * (100 + 50 + Rational("0.0175") * 205)
    assert "advertise" not in odds.as_text()


def test_the_dealer_pays_a_multiplier_that_all_the_seats_share():
    changes = {"surcharge": None, "dealer.commission": 0, "dealer.commission_on": "total"}
    rules = load_rules(EXAMPLES / "lightning-dragon-tiger.toml", settings=changes)
    odds = dealer_odds(rules, seats=7)
    assert (odds.edge, odds.cover.amount) == (Rational(773, 20750) - Rational(1, 5), 7 * 8)


def test_the_answer_comes_first():
    answer = cli("dealer --rules player-dealer --stake 300").split("\n\n")[1]
    assert flat(answer) == (
        "After commission, the player-dealer gains 1.00% of each initial bet on average, or $2.99 "
        "a round. Against 1 seat, a balance of $310.50 covers the worst round."
    )


def test_many_table_types_with_side_bets_are_taken_one_at_a_time():
    tables = [{"name": f"T{n}", "minimum": 1, "maximum": n} for n in range(1, 12)]
    staked = analyse(
        load_rules(settings={"dealer.tables": tables}), stake=1, side_stakes={"tie": 1}
    )
    with pytest.raises(InputError, match="up to 10 would fit"):
        dealer_odds(staked)
    assert dealer_odds(staked, table="T2").balances[0][1] == 2 + 10 + 5 * Rational("0.0175")
