import pytest

from tests.support import EXAMPLES
from warodds import verify_claims

HEADER = "Outcome,Pays,Probability\n"
LOSSES = "Lose,-1,0.463023\nWar lost,-2,0.034242\n"


@pytest.fixture
def failing(write):
    def check(text, **options):
        verdicts = verify_claims(write("c.csv", text), **options).verdicts
        return {verdict.figure: verdict.correct for verdict in verdicts if not verdict.holds}

    return check


@pytest.mark.parametrize(
    "wins",
    [
        "Win,1,0.502735\n",
        "Win,+1,0.463023\nWin after war,1 to 1,0.039713\n",
        "War tied,1,0.005471\nWin,1,0.463023\nWar won,1,0.034242\nSurrender,-0.5,0\n",
        "A,1,0.005471\nB,1,0.034242\nC,1,0.463023\n",
    ],
)
def test_a_row_stands_for_one_outcome_or_all_with_its_pay(failing, wins):
    assert failing(HEADER + wins + LOSSES) == {}


def test_an_outcome_left_out_fails(failing):
    assert set(failing(HEADER + "Win,1,0.463023\n" + LOSSES)) == {
        "war won: probability",
        "war tied: probability",
    }


def test_a_pay_that_the_rules_do_not_have_fails(failing):
    assert failing(
        HEADER + "Win,1,0.463023\nWar won,1,0.034242\nWar tied,2,0.005471\n" + LOSSES
    ) == {"War tied: pays": "1"}


def test_an_outcome_counted_twice_or_under_anothers_name_fails(failing):
    assert failing(HEADER + "Win,1,0.502735\nWin,1,0.502735\n" + LOSSES)
    assert failing(HEADER + "Win,1,0.463023\nWar won,1,0.005471\nWar tied,1,0.034242\n" + LOSSES)


def test_a_correction_has_the_columns_precision(failing):
    text = "Result,Pays,Return\nWin,1,0.502735\nLose,-1,-0.463023\nLose at war,-2,-0.68484\n"
    assert failing(text) == {"Lose at war: return": "-0.068484"}


@pytest.mark.parametrize(("tie", "other"), [('"6,448"', '"79,872"'), (12896, 159744), (31, 384)])
def test_combinations_over_any_total(failing, tie, other):
    text = f"Bet,Outcome,Pays,Combinations\nTie,Tie,11 to 1,{tie}\n,No tie,-1,{other}\n"
    assert failing(text, rules="dragon-tiger") == {}


def test_one_wrong_count_fails_alone(failing):
    text = "Outcome,Pays,Combinations\nTie,11,6484\nLose,-1,79872\nTotal,,86320\n"
    assert failing(text, rules="dragon-tiger", bet="tie") == {"Tie: combinations": "6448"}


def test_figures_under_the_table_and_returns_with_the_stake(failing):
    rows = "Tie,10,13.52,81.35%\nLose,-1,1.08,0\nHouse edge,,,18.56%\n"
    assert failing(f"Tie bet\nOutcome,Pays,1 in,Return\n{rows}") == {"tie.house_edge": "18.65%"}


def test_a_lines_name_must_go_with_its_pay(failing):
    text = HEADER + "Suited tie,40,0.005471\n"
    assert "Suited tie: pays" in failing(text, rules=EXAMPLES / "tiered-tie-bet.toml", bet="tie")
