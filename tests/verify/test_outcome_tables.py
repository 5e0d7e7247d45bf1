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
        "War tied,1,0.005471\nWin,1,0.463023\nWar won,1,0.034242\n",
        'Win,1,0.463023\n"Tie, win war",1,0.034242\n"Tie, tie war",1,0.005471\n',
    ],
)
def test_a_row_stands_for_one_outcome_or_all_with_its_pay(failing, wins):
    assert failing(HEADER + wins + LOSSES) == {}


def test_an_outcome_that_is_left_out_is_open(failing):
    with pytest.raises(InputError, match='no row for "war tied" and "war won"'):
        failing(HEADER + "Higher card,1,0.463023\n" + LOSSES)


def test_a_pay_that_the_rules_do_not_have_fails(failing):
    assert failing(
        HEADER + "Win,1,0.463023\nWar won,1,0.034242\nWar tied,2,0.005471\n" + LOSSES
    ) == {"War tied: pays": "1"}


def test_an_outcome_under_anothers_name_fails(failing):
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
    text = "Outcome,Pays\nFour of a kind,200\nDouble tie,20\nSuited tie,40\nTie,5\n"
    assert failing(text, rules=EXAMPLES / "tiered-tie-bet.toml", bet="tie") == {
        "Double tie: pays": "40",
        "Suited tie: pays": "20",
    }


def test_a_row_is_an_event_however_the_rules_divide_it(failing):
    text = HEADER + "Suited tie,10,5/311\nUnsuited tie,10,18/311\nNo tie,-1,288/311\n"
    assert failing(text, bet="tie") == {}
    text = HEADER + "Tie of aces,10,23/4043\nOther tie,10,276/4043\nAll other,-1,288/311\n"
    assert failing(text, bet="tie") == {}


def test_an_event_with_no_single_pay_is_open(failing):
    with pytest.raises(InputError, match='"Lose" has more than one pay'):
        failing(HEADER + "Win,1,0.502735\nLose,-1,0.497265\n")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "Outcome,Pays\nOne tie,25\nTwo ties,10\nThree ties,50\nFour ties,200\nLose,-1\n",
            {"bet": "tie", "rules": "repeated-war"},
        ),
        ("Outcome,Probability\nWin,0.926045\nLoss,0.073955\n", {"bet": "tie"}),
        (HEADER + "Suited tie,10,0.073955\nOther tie,10,0\nLose,-1,0.926045\n", {"bet": "tie"}),
        ("Outcome,Pays\nPlayer card lower,1\nDealer lower,-1\nWin war,1\n", {}),
        (
            HEADER
            + "Win,1,0.463023\nPlayer beats dealer in war,2,0.005471\nWar draw,1,0.034242\n"
            + LOSSES,
            {"rules": "tie-bonus"},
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
        ",Lose,-1,-92.60\n,Total,,-18.65\n,House edge,,18.65%\n",
        HEADER + "Tie bet\nTie,10,0.073955\nLose,-1,0.926045\nMain bet\nWin,1,0.502735\n" + LOSSES,
    ],
)
def test_other_right_tables_hold(failing, text):
    assert failing(text) == {}


def test_counts_from_another_shoe_do_not_hold_on_a_total_made_to_fit(failing):
    text = "Outcome,Pays,Combinations\nWin,1,1000\nLose,-1,1000\n"
    text += "War won,1,74\nWar tied,1,12\nWar lost,-2,74\n"
    assert len(failing(text)) == 5


def test_matching_cards_are_a_tie(failing):
    text = HEADER + "Cards do not match,10,0.073955\nCards match,-1,0.926045\n"
    assert failing(text, bet="tie")
