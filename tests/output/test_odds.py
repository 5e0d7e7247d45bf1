"""What `odds` says in words."""

from tests.support import cli, cli_json, flat, game
from warodds import analyse
from warodds.output.views.game import stakes_in_words

MAIN = """
[tie]
surrender = "1/2"
[war]
raise = 1
win = 1
tie = 1
lose = -2
"""


def odds_of(write, text, options=""):
    return f"odds --rules {write('rules.toml', text)} {options}"


def test_the_first_screen_has_the_three_edges_and_then_the_chance_of_winning():
    screen = cli("odds").splitlines()[:12]
    assert [line.split()[0] for line in screen[2:5]] == ["house", "tie", "player-dealer"]
    assert " ".join(screen[6:8]).startswith(
        "You win 50.3% of rounds, but a war can cost you 2 bets. On average you lose $2.88 for"
    )
    assert "a war can cost" not in flat(cli("odds --strategy surrender"))
    assert "you lose $0.72 a round" in flat(cli("odds --stake 25"))
    assert "you gain $" in cli("odds --set win=2")


def test_a_fee_or_a_surcharge_is_not_mixed_into_the_odds():
    assert "win 1 to 1 +0.9 " in flat(cli("odds --set fee=1 --stake 10 --only main"))
    text = flat(cli("odds --rules tie-bonus --set surcharge=20%"))
    assert "tie 10 to 1 +9.8 " in text
    assert "after the surcharge of 20%." in text


def test_a_prize_is_shown_as_odds_on_its_stake(write):
    bet = '[side_bets.top]\nlimits = { minimum = 2 }\npays = [{ on = "tie", prize = 20 }]'
    text = flat(cli(odds_of(write, MAIN + bet)))
    assert "top bet 81/311 26.0450% house edge; at a stake of $2.00" in text
    assert "tie 9 to 1 " in text


def test_a_multiplied_win_has_its_own_row():
    text = flat(
        cli("odds --rules dragon-tiger --set multiplier.on=suit --set multiplier.weights.3=1")
    )
    assert "win x3 3 to 1 79,872 0.115663" in text


def test_a_choice_that_depends_on_suits_names_them(write):
    bet = """[side_bets.red]
placed = "on going to war"
pays = [{ on = "tie", colour = "red", odds = "55 to 1" }]"""
    line = odds_of(write, MAIN + bet, "--stake 1 --side red=1 --set tie.surrender=0.41")
    best = {choice["ties"]: choice["best"] for choice in cli_json(line)["choices"]}
    assert best == {
        "a red and a black card or two black cards": "war",
        "two red cards": "surrender",
    }
    assert "two black cards" in cli(f"{line} --only choices")


def test_each_approved_shoe_is_flagged_under_each_paytable(write):
    rules = f"""decks = 1
approved_decks = [1, 8]
{MAIN}
[side_bets.tie]
pays = [{{ on = "tie", odds = 10 }}]
[paytables.B]
side_bets.tie.pays = [{{ on = "tie", odds = 13 }}]
"""
    line = odds_of(write, rules)
    (flag,) = cli_json(line)["favours_player"]
    assert (flag["paytable"], flag["decks"], flag["rtp"]["exact"]) == ("B", "8", "434/415")
    notice = "Under paytable B the tie bet favours the player whatever the play, when dealt from 8"
    assert notice in flat(cli(line))
    assert "--paytable" not in cli(f"{line} --format markdown")


def test_a_heading_names_only_the_stakes_that_are_counted():
    limited = game(stake=25, settings={"side_bets.tie.limits.maximum": 1})
    assert stakes_in_words(limited) == ", stake $25.00 ($1.00 on tie, to keep to the limits)"
    assert stakes_in_words(limited, ["main"]) == ", stake $25.00"
    both = analyse(stake=25, side_stakes={"tie": 5})
    assert stakes_in_words(both, ["combined"]) == ", stake $25.00, $5.00 on tie"
    assert stakes_in_words(both, ["tie"]) == ", $5.00 on tie"


def test_rounds_says_what_its_quantiles_mean():
    words = "At least 9 times in 10 your total is from -$200.00 to +$140.00"
    assert words in flat(cli("rounds 100 --stake 10"))
