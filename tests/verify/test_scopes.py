"""How far a title, a caption, a footnote or a sentence reaches."""

import re

import pytest

from tests.support import EXAMPLES, TIERED, cli
from warodds import verify_claims


def test_a_title_that_names_two_bets_holds_for_each(status):
    text, wider = (
        "Big and small\nFigure,Claimed\nHouse edge,7.69%\n",
        {"side_bets.small.pays.1.ranks": "A-7"},
    )
    assert status(text, rules="dragon-tiger") == "PASS"
    assert status(text, rules="dragon-tiger", changes={"settings": wider}) == "FAIL"


def test_outcomes_are_seen_from_the_side_that_is_backed(status):
    rows = "Outcome,Pays\nTiger wins,1\nDragon wins,-1\nTie,-0.5\n"
    assert status(f"Tiger bet\n{rows}", rules="dragon-tiger") == "PASS"
    assert status(f"Dragon bet\n{rows}", rules="dragon-tiger") == "FAIL"


def test_winners_may_stand_alone_but_none_may_be_left_out(status):
    rows = [
        "Tie bet paytable,Award",
        "Four of a kind,200:1",
        "Double tie,40:1",
        "Suited tie,20:1",
        "Tie,5:1",
    ]
    assert status("\n".join(rows), rules=TIERED) == "PASS"
    assert status("\n".join(["Tie bet", *rows[1:]]), rules=TIERED) == "PASS"
    assert status("\n".join(rows[:2] + rows[3:]), rules=TIERED) == "FAIL"


def test_a_row_is_judged_under_the_paytable_that_it_names(status):
    text, rules = "Paytable,Tie RTP\nBonus 10,81.35%\n{},88.75%\n", EXAMPLES / "partypoker-nj.toml"
    results = [status(text.format(name), rules=rules) for name in ("Bonus 11", "Bonus 12", "Gold")]
    assert results == ["PASS", "FAIL", "INCOMPLETE"]


def test_other_odds_may_stand_beside_a_rule_cards_own_but_not_in_their_place(status):
    card, other = EXAMPLES / "second-tie-bet.toml", "Bet,Pays,House edge\nTie,11 to 1,11.25%\n"
    assert status(other) == "PASS"
    assert status(other, rules=card) == "INCOMPLETE"
    assert status(f"{other}Tie,10 to 1,18.65%\n", rules=card) == "PASS"


def test_odds_in_a_list_are_one_item_and_head_nothing(status):
    items = ["- House edge: 2.88%", "- Tie bet pays: 10 to 1", "- RTP: 97.12%"]
    assert status("\n".join(items), "c.md") == "PASS"
    assert status("\n".join(items[:2]), "c.md") == "PASS"
    assert status("\n".join(items).replace("10 to", "11 to"), "c.md") == "FAIL"


def test_a_paragraph_keeps_the_decks_that_it_opens_with(status):
    text = "With eight decks, the house edge is 2.90%. The tie bet has a house edge of 17.83%."
    assert status(text, "c.md") == "PASS"


def test_money_in_another_currency_is_not_the_games(status):
    changes = {"settings": {"currency": "£", "limits": {"minimum": 5, "maximum": 500}}}
    assert status("Maximum bet,£500\n", changes=changes) == "PASS"
    assert status("Maximum bet,€500\n", changes=changes) == "INCOMPLETE"


def test_a_paytable_that_no_claim_is_for_is_named(write):
    sheet = write("c.csv", "Paytable,Tie RTP\nBonus 10,81.35%\nBonus 11,88.75%\n")
    result = verify_claims(sheet, rules=EXAMPLES / "partypoker-nj.toml")
    assert [bet for label, bet in result.unclaimed if label.endswith("No Bonus 12")] != []
    assert not any(bet == "tie" and label.endswith("11") for label, bet in result.unclaimed)


def test_each_of_a_player_dealers_tables_has_its_own_limits(status):
    text = "Table,Minimum bet,Maximum bet\nTable I,$2,$100\nTable II,$5,$200\n"
    assert status(text, rules="player-dealer") == "PASS"
    assert status(text.replace("$200", "$100"), rules="player-dealer") == "FAIL"


def test_what_a_sentence_says_that_a_tie_costs_is_applied(status):
    text = "In the event of a tie, half of your main bet is returned.\n\nRTP: 96.27%"
    assert status(text, "c.md", rules="dragon-tiger") == "PASS"
    whole = {"settings": {"tie.surrender": 1}}
    assert (
        status(text.replace("96.27", "92.53"), "c.md", rules="dragon-tiger", changes=whole)
        != "PASS"
    )


def md_table(*rows):
    return "\n\n" + "\n".join([rows[0], re.sub(r"[^|]+", "-", rows[0]), *rows[1:]]) + "\n\n"


SIX, EIGHT = (md_table("| Bet | Edge |", f"| Main | {x} |") for x in ("2.88%", "2.90%"))
SIMULATED = SIX + "# Simulation results" + SIX.replace("2.88", "2.91")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SIMULATED, "PASS"),
        (SIMULATED + "We certify that the RTP is 98.12%.", "INCOMPLETE"),
        (SIMULATED + "Certified figures" + EIGHT, "INCOMPLETE"),
        (SIX + "# Maths & simulation" + EIGHT, "FAIL"),
        (SIX + "# Simulation" + md_table("| RTP | Simulated RTP |", "| 98.1% | 97.1% |"), "FAIL"),
    ],
)
def test_a_title_excuses_only_its_own_table_as_simulated(status, text, expected):
    assert status(text, "c.md") == expected


def test_captions_may_stand_below_their_tables(status):
    captions = "Table 1: Six decks", "Table 2: Eight decks"
    assert status(SIX + captions[0] + EIGHT + captions[1], "c.md") == "PASS"
    assert status(SIX + captions[1] + EIGHT + "Table 2: Edges", "c.md") == "FAIL"
    assert status(captions[0] + SIX + captions[1] + EIGHT, "c.md") == "PASS"


def test_a_tables_decks_do_not_run_on_into_the_conclusion(status):
    start, end = "The game is played with six decks." + SIX, "The house edge is 2.90%."
    assert status(start + "Table 2: Eight decks" + EIGHT + end, "c.md") == "FAIL"
    assert (
        status(start + "With eight decks it is as follows." + EIGHT + end, "c.md") == "INCOMPLETE"
    )
    assert status(start + "# Eight decks" + EIGHT + end, "c.md") == "PASS"


def test_a_table_of_contents_is_harmless(status):
    contents = "# Contents" + md_table("| 1. Scope | 2 |", "| 2. Tie bet | 3 |")
    assert status(contents + "# Results" + SIX, "c.md") == "PASS"


@pytest.mark.parametrize(
    "unseen",
    [
        "<p>Tie bet pays 1<span hidden>0</span> to 1</p>",
        "<script>document.write('RTP 99%')</script>",
        "<style>p:before { content: '-' }</style>",
    ],
)
def test_a_page_that_may_show_other_figures_than_it_holds_is_unread(status, unseen):
    assert status(f"<p>House edge: 2.88%</p>{unseen}", "c.html") == "INCOMPLETE"


def test_a_footnote_to_a_figure_must_be_understood(status):
    page = "<p>Player-dealer's edge<sup>1</sup>: 1.00%</p><p>1. {}.</p>"
    assert status(page.format("Rounded"), "c.html") == "PASS"
    assert status(page.format("Before the casino takes its cut"), "c.html") == "INCOMPLETE"


@pytest.mark.parametrize(
    ("header", "entry", "expected"),
    [
        ("Version | Date | Changes", "1.0 | 2026-01-10 | First issue", "PASS"),
        ("Rev | Author | Reason for change", "B | QA | Typos corrected", "PASS"),
        ("Version | Date | Change", "1.0 | 2026-01-10 | Tie bet pays 11 to 1", "INCOMPLETE"),
        ("Issue | Date | Description", "2 | 2026-01-10 | Now eight decks", "INCOMPLETE"),
        ("Version | Date | Notes", "2 | 2026-01-10 | 98.12%", "INCOMPLETE"),
        ("Version | RTP | Notes", "A | 98.12% | Current", "FAIL"),
    ],
)
def test_a_revision_history_is_not_applied_and_hides_nothing(status, header, entry, expected):
    assert status(SIX + "# History" + md_table(f"| {header} |", f"| {entry} |"), "c.md") == expected


def test_a_count_of_ties_is_a_label_and_no_value(status):
    rows = [
        "Tie,10 to 1",
        *(f"{n} ties in a row,{x} to 1" for n, x in ((2, 25), (3, 50), (4, 200))),
    ]
    text = "\n".join(["Tie bet", "Outcome,Pays", *rows])
    assert status(text, rules="repeated-war") == "PASS"
    assert status(text.replace("50", "60"), rules="repeated-war") == "FAIL"


def test_the_headline_counts_prose_that_was_not_checked(write):
    page = write("c.md", "Set a budget before you sit down." + SIX)
    headline = "PASS: 1 of 1 claim holds; 1 paragraph of prose not checked;"
    assert verify_claims(page).prose == 1
    assert cli(f"verify {page}").startswith(headline)


def test_strict_checking_lets_no_prose_about_the_game_pass(status):
    sheet = md_table("| Bet | Edge |", "| Main | 2.88% |", "| Tie | 18.65% |")
    rule = "The house edge is 2.88%. The dealer peeks, and may begin afresh."
    assert status(rule + sheet, "c.md") == "PASS"
    assert status(rule + sheet, "c.md", strict=True) == "INCOMPLETE"
    assert status(rule + sheet, "c.md", strict=True, read=["c.md, paragraph 1=ignore"]) == "PASS"
    assert status("Six decks are used. Set a budget." + sheet, "c.md", strict=True) == "PASS"


def test_odds_just_before_the_decks_are_not_decks(status):
    assert status("Tie bet at 11 to 1, six decks\nHouse edge,11.25%\n") == "PASS"


def test_a_surrender_may_cost_all_of_the_bet(status):
    text = "On a tie you may surrender and lose {} of the bet.\n\nHouse edge (surrender): 3.70%"
    assert [status(text.format(x), "c.md") == "PASS" for x in ("half", "all")] == [True, False]


def test_a_row_does_not_take_in_the_outcome_of_one_that_is_unread(write):
    rows = "Outcome,Pays,1 in\nWin,1,2.16\nLose,-1,2.16\nWin war,1,29.20\nStalemate,1,182.79\n"
    result = verify_claims(write("c.csv", rows + "Lose war,-2,29.20\n"), allow_unread=True)
    assert result.passed
    assert {each.place[-1] for each in result.unread} == {"4", "5"}
