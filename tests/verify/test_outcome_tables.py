import pytest

from tests.support import EXAMPLES
from warodds import InputError, verify_claims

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
    assert set(failing(HEADER + "Higher card,1,0.463023\n" + LOSSES)) == {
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


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "Outcome,Pays\nOne tie,25\nTwo ties,10\nThree ties,50\nFour ties,200\nLose,-1\n",
            {"bet": "tie", "rules": "repeated-war"},
        ),
        ("Outcome,Probability\nWin,0.926045\nLoss,0.073955\n", {"bet": "tie"}),
        (HEADER + "Suited tie,10,0.073955\nLose,-1,0.926045\n", {"bet": "tie"}),
        (HEADER + "Player card lower,1,0.502735\nDealer lower,-1,0.463023\nWar,-2,0.034242\n", {}),
        (
            HEADER
            + "Win,1,0.463023\nPlayer beats dealer in war,2,0.005471\nWar draw,1,0.034242\n"
            + LOSSES,
            {"rules": "tie-bonus"},
        ),
        (
            "Outcome,Pays,Probability,House edge\nTie,10,0.073955,5.00%\nLose,-1,0.926045\n",
            {"bet": "tie"},
        ),
    ],
)
def test_right_numbers_under_wrong_names_fail(failing, text, options):
    assert failing(text, **options)


@pytest.mark.parametrize(
    "text",
    [
        "Outcome,Probability\nWin,0.463023\nLose,0.463023\nTie,0.073955\n",
        "Outcome,Probability\nWin,0.502735\nLose,0.497265\n",
        "Tie bet\nOutcome,Pays,Combinations\nTie,11 for 1,7176,\nLose,0,89856,\n",
        "Bet,Outcome,Pays,Return (%)\nTie,Tie,10,73.95\n"
        ",Lose,-1,-92.60\nTotal,,,-18.65\n,House edge,,18.65\n",
        HEADER + "Tie bet\nTie,10,0.073955\nLose,-1,0.926045\nMain bet\nWin,1,0.502735\n" + LOSSES,
    ],
)
def test_other_right_tables_hold(failing, text):
    assert failing(text) == {}


def test_a_name_that_is_not_understood_needs_a_pay_and_a_value(failing):
    with pytest.raises(InputError, match="cannot tell which outcome"):
        failing("Outcome,Pays\nJackpot,10\nLose,-1\n", bet="tie")


def test_cells_that_cannot_be_checked_are_listed(write):
    text = HEADER + "Tie,10,n/a\nLose,-1,0.926045\nTotal,9,1\n"
    result = verify_claims(write("c.csv", text), bet="tie")
    assert result.passed
    assert [note.split(":")[0] for note in result.notes] == ["c.csv, C2", "c.csv, B4"]


def test_counts_from_another_shoe_do_not_hold_on_a_total_made_to_fit(failing):
    text = "Outcome,Pays,Combinations\nWin,1,1000\nLose,-1,1000\n"
    text += "War won,1,74\nWar tied,1,12\nWar lost,-2,74\n"
    assert len(failing(text)) == 5


def test_matching_cards_are_a_tie(failing):
    text = HEADER + "Cards do not match,10,0.073955\nCards match,-1,0.926045\n"
    assert failing(text, bet="tie")
