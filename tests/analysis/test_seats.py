from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests.analysis import table_twin as twin
from tests.brute_force import marginal, mean
from tests.support import (
    BONUS_BET,
    EXAMPLES,
    as_fractions,
    build,
    cli,
    cli_json,
    flat,
    full_rules,
    game,
    given_up,
    shoes,
    strategies_for,
    wider_rules,
)
from warodds import InputError, analyse, dealer_odds, load_rules, seats


def test_seven_seats():
    table = seats(game(), 7)
    assert table.total.probabilities()[7] == Rational(
        11544621152695694722333, 90355658414478485970825
    )
    assert table.total.variance == Rational(165009207465712728, 7568276657710075)
    assert table.covering_balance == 7 * Rational("1.035")


def test_seven_seats_with_tie_bets():
    table = seats(analyse(stake=25, side_stakes={"tie": 5}), 7)
    assert 25 * table.total.mean == Rational(-11481645, 993023)
    assert 625 * table.total.variance == Rational(4403497378551386040, 302731066308403)
    assert (25 * min(table.total.weights), 25 * max(table.total.weights)) == (-210, 525)
    assert 25 * table.covering_balance == 525 + Rational("0.0175") * 7 * 55


def test_three_seats_with_their_own_stakes():
    table = seats("standard", stakes=[10, 25, 100])
    assert table.total.mean == Rational(-3857031, 993023)
    assert table.total.variance == Rational(30375082073700093456, 2119117464158821)
    assert table.independent_variance == 10_725 * game().bet().net.variance
    assert table.correlation is None


def test_unequal_stakes_where_an_outcome_cannot_occur():
    all_ties = game(decks=1, settings={"deck": "2x6", "war.burn": None})
    assert seats(all_ties, stakes=[5, 2]).total.probabilities() == {7: 1}


# Bets that a seat's own outcome decides, at least when it goes to war.
DECIDED = [
    {"pays": [{"on": "tie", "odds": 5}, {"on": "tie", "in_a_row": 2, "odds": 40}]},
    {
        "pays": [
            {"on": "dealer higher", "margin": "1-12", "odds": 1},
            {"on": "tie", "odds": "lose 1/2"},
        ]
    },
]


@given(st.one_of(full_rules(max_ties=2), wider_rules()), st.integers(1, 3), st.data())
def test_a_table_matches_every_order_of_the_shoe(rules, count, data):
    rules.pop("multiplier", None)
    rules["side_bets"]["other"] |= data.draw(st.sampled_from(DECIDED))
    suits = "s" if "war" in rules and count == 3 else "sh"  # fewer orders
    if "war" in rules:
        rules["war"]["max_ties"] = 2
    cards = data.draw(shoes(2 * count + 2, 2 * count + 3, ["2", "K", "A"], suits))
    stakes = data.draw(st.lists(st.sampled_from([5, 2, 30]), min_size=count, max_size=count))
    sides = data.draw(st.sampled_from([{"side": 2, "other": 3}, {"other": 3}, {}]))
    strategy = data.draw(strategies_for(rules).filter(lambda x: not sides or x != "best"))
    analysis = analyse(build(rules, cards), strategy=strategy, stake=stakes[0], side_stakes=sides)
    table = seats(analysis, count) if len(set(stakes)) == 1 else seats(analysis, stakes=stakes)
    deals, unit = twin.every_table(rules, cards, count), Fraction(table.unit)

    def results(bets):
        each = [{"main": stake} | {bet: sides[bet] for bet in bets} for stake in stakes]
        return twin.results(rules, deals, each, given_up(analysis))

    counted, every = results(sides.keys() - table.left_out), results(sides)
    assert as_fractions(table.total) == marginal(counted, lambda r: r.players / unit)
    assert as_fractions(table.wars) == marginal(counted, lambda r: r.wars)
    assert as_fractions(table.bank) == marginal(counted, lambda r: r.bank / unit)
    assert table.mean == mean(marginal(every, lambda r: r.players / unit))
    if "dealer" in rules:
        net = partial(twin.dealer_net, rules)
        assert as_fractions(table.dealer) == marginal(counted, lambda r: net(r) / unit)
        assert table.dealer_mean * table.unit == mean(marginal(every, net))
        odds = dealer_odds(analysis, seats=count)
        assert table.stakes or odds.mean == mean(marginal(every, net))


def test_only_a_bet_that_the_seats_outcome_does_not_decide_is_left_out():
    more = EXAMPLES / "more-side-bets.toml"
    table = seats(analyse(more, stake=10, side_stakes={"victory": 5, "flush": 2}), 3)
    assert list(table.left_out) == ["flush"]
    assert 10 * (table.mean - table.total.mean) == 3 * 2 * Rational(-3, 311)
    assert table.liability.amount == 3 * (10 + 5 + 6)
    text = flat(table.as_text())
    assert "They leave out the flush bet" in text
    assert "bank's greatest loss, for any play $63.00" in text


def test_the_answer_comes_first():
    lines = cli("seats 7 --stake 25 --side tie=5").split("\n\n")
    assert flat(lines[1]) == (
        "At 7 seats, the players lose $11.56 a round on average, and can win up to $525 in one "
        "round. The player-dealer gains $7.66 a round, and a balance of $531.74 covers the worst "
        "round."
    )


def test_many_totals_are_shown_in_ranges_and_can_be_listed():
    command = "seats --stakes 5,10,25,100,7"
    data = cli_json(command)
    assert (data["unit"], data["stake"], data["seats"]) == ("money", None, 5)
    listed = cli(f"{command} --only total --format csv").splitlines()
    assert len(listed) - 1 == len(data["total"]["distribution"]) > 61
    ranges = cli(f"{command} --only ranges --format csv --digits 9").splitlines()[1:]
    assert sum(float(row.split(",")[2]) for row in ranges) == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give the number of seats, or a stake for each seat"),
        ("2 --stakes 5,10,25", "2 seats and 3 stakes"),
        ("--stakes 5,10 --stake 5", "but not both"),
        ("--stakes 5,1000 --set limits.maximum=500", "outside the limits"),
        ("--stakes 5,0", "stake"),
        ("--stakes " + ",".join(f"{n**5}.0{n % 10}" for n in range(1, 13)), "the first 8 would"),
        (f"3 --rules '{EXAMPLES}/lightning-dragon-tiger.toml'", "with a multiplier"),
    ],
)
def test_a_table_that_cannot_be_worked_out_is_refused(options, message):
    assert message in cli(f"seats {options}", code=2)


def test_seats_that_would_play_differently_are_refused(write):
    command = f"seats --stakes 1,500 --side bonus=1 --rules {write('bonus.toml', BONUS_BET)}"
    assert "not the same at all these stakes" in cli(command, code=2)
    assert "always war" in cli(f"{command} --strategy war")


def test_a_play_that_reads_suits_is_refused():
    red = {"placed": "on going to war", "pays": [{"on": "tie", "colour": "red", "odds": 55}]}
    analysis = analyse(
        load_rules(settings={"side_bets.red": red}), stake=1, side_stakes={"red": 20}
    )
    with pytest.raises(InputError, match="depends on suits"):
        seats(analysis, 2)


def test_the_balance_is_one_that_the_cards_can_reach():
    # One deck has only three cards that tie with the dealer's, and so three tie bonuses.
    table = seats(game("tie-bonus", decks=1, commission=0), 7)
    assert table.covering_balance == -min(table.dealer.weights) == 3 * 2 + 4


def test_a_balance_is_a_bound_where_the_shoe_is_too_short_for_every_war():
    text = flat(cli("seats 12 --decks 1 --strategy surrender"))
    assert "balance for any play at most 12.42" in text


def test_the_bank_wins_what_the_players_lose():
    bank = seats(game(), 3).bank
    assert bank.mean == 3 * Rational(142853, 4965115)
    assert (min(bank.weights), max(bank.weights)) == (-3, 6)


def test_the_dealer_pays_one_fee_a_round_however_many_seats_there_are():
    free, charged = (seats(game(stake=10, settings={"dealer.fee": fee}), 4) for fee in (0, 2))
    assert charged.dealer.mean == free.dealer.mean - Rational(1, 5)
    assert charged.covering_balance == free.covering_balance + Rational(1, 5)
    assert charged.bank == free.bank


@pytest.mark.parametrize(
    "options", [{}, {"decks": "inf"}, {"remove": "Ax9 2x24"}, {"rules": "dragon-tiger"}]
)
def test_each_seat_has_the_heads_up_mean(options):
    analysis = game(**options)
    assert seats(analysis, 9).total.mean == -9 * analysis.figure("house_edge")


def test_the_correlation_is_that_of_two_seats_at_any_table():
    two, one = seats(game(), 2), game().bet().net
    assert seats(game(), 5).correlation == (two.total.variance / 2 - one.variance) / one.variance


def test_repeated_wars_and_short_shoes_are_refused():
    with pytest.raises(InputError, match="repeated wars"):
        seats(game("repeated-war"), 3)
    with pytest.raises(InputError, match="too short"):
        seats(game(decks=1), 12)


def test_the_balance_does_not_count_on_the_players_folding():
    table = seats(game("player-dealer", "fold"), 1)
    assert 350 * table.covering_balance == Rational("362.25")


@pytest.mark.parametrize("command", ["seats 7", "dealer"])
def test_the_heading_names_no_bet_that_is_not_counted(command):
    assert "on tie" not in flat(cli(f"{command} --stake 25 --set side_bets.tie.limits.maximum=1"))
