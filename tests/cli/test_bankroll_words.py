"""What `bankroll` and its neighbours say around their figures."""

from decimal import Decimal

import pytest

from tests.support import (
    build,
    cli,
    cli_json,
    flat,
)
from warodds import Estimate, InputError, bankroll
from warodds.output.numbers import Numbers
from warodds.output.views import document_of


def test_a_fee_leaves_no_kelly_stake():
    assert "No Kelly stake" in cli("bankroll --bet dealer --risk 1% --stake 300 --set dealer.fee=1")


def test_a_fair_game_is_ruined_after_no_average_time():
    text = flat(cli("bankroll 10 --rules dragon-tiger --set tie.surrender=push"))
    assert "certain to run out of money in the end. The average wait is infinite" in text


def test_the_answer_comes_first():
    assert flat(cli("bankroll 200 --stake 10 --rounds 130").split("\n\n")[1]) == (
        "With $200, playing at $10, your chance of running out of money within 130 rounds is 15.7%."
    )


def test_bounds_are_labelled_and_no_doubtful_digit_is_shown():
    ruin = cli_json("bankroll 100 --bet dealer")["ruin"]
    assert (ruin["exact"], ruin["decimal"], ruin["low"][:7]) == (None, None, "0.16302")
    shown = [
        Numbers(3).probability(Estimate(Decimal(low), Decimal(high)))
        for low, high in [
            ("0.1231", "0.1234"),
            ("0.1239", "0.1251"),
            ("0", "3e-9"),
            ("0.9999", "1"),
        ]
    ]
    assert shown == ["0.123", "0.123 to 0.126", "<1e-8", ">0.999"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "give a balance"),
        ("5 --stake 10", "cannot cover a round, which needs $10.00"),
        ("20 --goal 20", "put it above the start"),
        ("20 --risk 5", "not a share"),
        ("20 --risk 0%", "between 0% and 100%"),
        ("--risk 5%", "every balance is ruined in the end"),
        ("20 --risk 5% --goal 30", "leave out the goal"),
        ("1e10", "past the limit"),
        ("100 --bet dealer --rounds 1000000", "would fit"),
    ],
)
def test_what_is_refused(arguments, words):
    assert words in cli(f"bankroll {arguments}", 2)


def test_a_bet_that_cannot_lose_is_refused():
    with pytest.raises(InputError, match="no balance is at risk"):
        bankroll(build({"tie": {"surrender": "push"}}, ["As"] * 4), 5)


def test_the_kelly_stake_names_its_balance_and_heeds_the_tables():
    line = "bankroll {} --rules player-dealer --bet dealer --stake 10 --risk 5%"
    assert "about $9.07 of $1,000. " in flat(cli(line.format(1000)))
    assert "of $100,000, though no table takes that bet." in flat(cli(line.format(100000)))


def test_the_break_even_stake_heeds_the_table_that_was_chosen():
    line = "dealer --rules player-dealer --set dealer.fee=1.5 --stake 50"
    assert "Table I takes no larger bet." in flat(cli(f"{line} --table I"))
    assert "takes no larger bet" not in flat(cli(line))


def test_a_curve_does_not_draw_its_rounding_as_ruin():
    (chart,) = document_of(bankroll("standard", 1000, rounds=600, digits=6), Numbers()).charts
    assert set(chart.series["chance of ruin"]) == {0}


@pytest.mark.long
def test_more_digits_never_widen_the_bounds():
    few, many = (bankroll("standard", 20, bet="dealer", goal=40, digits=n).ruin for n in (8, 30))
    assert many.high - many.low < (few.high - few.low) * Decimal("1.001")


def test_a_search_is_not_sent_to_no_limit_where_that_has_no_answer():
    assert cli("bankroll --rounds 1000000 --risk 1%", 2).endswith("would fit.")


@pytest.mark.parametrize(
    "line",
    [
        "removal",
        "removal --left 26",
        "shoe",
        "rounds 5 --bet tie",
        "bankroll 90 --bet tie --rounds 5",
    ],
)
def test_a_capped_bet_says_whether_its_cap_is_applied(line):
    line += " --set side_bets.tie.max_win=50"
    assert "cap of $50.00 is left out: it applies above a stake of $5.00." in flat(cli(line))
    assert "cap of $50.00 is applied, at a stake of $10.00." in flat(cli(f"{line} --stake 10"))
    assert "cap of" not in flat(cli(f"{line} --stake 5"))


def test_a_capped_bet_favours_the_player_only_up_to_a_stake():
    text = flat(cli("odds --tie-pays 20 --set side_bets.tie.max_win=100"))
    assert "favours the player whatever the play, at a stake up to $5.00:" in text


@pytest.mark.parametrize("line", ["rounds 5", "bankroll 200 --rounds 5"])
def test_a_heading_names_only_the_stakes_that_are_counted(line):
    def heading(options):
        return flat(cli(f"{line} --stake 25 {options}").split("\n\n")[0])

    assert heading("--set side_bets.tie.limits.maximum=1").endswith("always war, stake $25.00")
    assert heading("--side tie=5").endswith("stake $25.00, $5.00 on tie")
    assert heading("--side tie=5 --bet dealer").endswith("stake $25.00, $5.00 on tie")
    assert heading("--side tie=5 --bet main").endswith("stake $25.00")


def test_a_system_that_turns_a_gain_into_a_loss_says_why():
    text = flat(cli("bankroll 30 --stake 10 --rounds 20 --system martingale --set war.tie=9"))
    assert "loss per amount bet 0.28% -1.13%" in text
    assert "how often you cannot afford a war" in text
    assert "only changes how much you bet" not in text
