"""The three results, the ways out of INCOMPLETE, and the verifier's own limits."""

import json
import pickle

import pytest
from sympy import Rational

from tests.support import EXAMPLES, cli, flat
from warodds import InputError, load_rules, verify_claims
from warodds.cli.app import run

VENDOR = "Einsatz,Vorteil,Hold\nHaupt,2.88%,14%\n"
MEANINGS = {"Einsatz": "bet", "Vorteil": "house edge", "Haupt": "main", "Hold": "ignore"}
PARTLY = "Figure,Claimed\nHouse edge,2.88%\nLuck,5%\n"
BONUS = {
    "decks": 8,
    "tie.surrender": "1/4",
    "side_bets.tie.pays": [
        {"on": "four of a kind", "odds": 200},
        {"on": "tie", "in_a_row": 2, "odds": 50},
        {"on": "suited tie", "odds": 25},
        {"on": "tie", "odds": 5},
    ],
}


def test_open_items_are_listed_once_and_the_next_command_comes_last(write):
    reply = run(["verify", write("c.csv", PARTLY), "--decks", "6"])
    assert (reply.code, reply.problems) == (2, ())
    assert reply.output.startswith("INCOMPLETE: 1 item to review; so far 1 of 1 claim holds")
    assert reply.output.count('c.csv, A3: "Luck". Unknown word: "Luck".') == 1
    assert reply.output.endswith("  warodds review c.csv --decks 6 --output review.html\n")
    data = json.loads(run(["verify", "c.csv", "--format", "json"]).output)
    assert (data["status"], data["passed"], len(data["verdicts"])) == ("INCOMPLETE", False, 1)


def test_a_wrong_claim_beside_an_open_item_is_provisional(write):
    reply = run(["verify", write("c.csv", PARTLY.replace("2.88", "2.33"))])
    assert (reply.code, reply.output[:10]) == (2, "INCOMPLETE")
    assert "What does not hold so far" in reply.output


def test_the_error_carries_the_verdicts_even_when_pickled(write):
    with pytest.raises(InputError) as error:
        verify_claims(write("c.csv", PARTLY))
    assert pickle.loads(pickle.dumps(error.value)).verification.verdicts[0].holds


def test_allowing_what_is_unread_still_counts_it(write):
    text = cli(f"verify {write('c.csv', PARTLY)} --allow-unread")
    assert text.startswith("PASS: 1 of 1 claim holds; 1 item not read, as allowed; 1 value not")


@pytest.mark.parametrize("file", ["missing.csv", "unknown.csv"])
def test_nothing_checked_cannot_be_allowed(write, file):
    write("unknown.csv", VENDOR)
    assert run(["verify", file, "--allow-unread"]).code == 2


def test_words_can_be_given_meanings_in_each_way(write):
    file = write("c.csv", VENDOR)
    table = write("vendor.toml", "".join(f'{text} = "{x}"\n' for text, x in MEANINGS.items()))
    for read in (MEANINGS, [f"{text}={x}" for text, x in MEANINGS.items()], table):
        result = verify_claims(file, read=read)
        assert (result.status, dict(result.meanings)) == ("PASS", MEANINGS)
    assert not verify_claims(file, read=MEANINGS | {"Haupt": "tie"}).passed


def test_a_place_can_be_ignored_and_a_meaning_must_be_understood(write):
    assert verify_claims(write("c.csv", PARTLY), read=["c.csv, A3=ignore"]).passed
    assert "is not understood" in cli("verify c.csv --read Luck=fortune", code=2)


def test_the_headline_counts_what_read_let_through(write):
    options = " ".join(f"--read '{text}={meaning}'" for text, meaning in MEANINGS.items())
    assert flat(cli(f"verify {write('c.csv', VENDOR)} {options}")).startswith(
        "PASS: 1 of 1 claim holds; 3 texts read with the help of --read; 1 text ignored; "
        "1 value not checked"
    )


def test_ignoring_one_place_never_drops_another(write):
    rows = ["Figure,Claimed", *["House edge,2.88%"] * 38, "House edge,9.99%"]
    rows[3] = rows[-1]
    result = verify_claims(write("c.csv", "\n".join(rows)), read=["c.csv, B4=ignore"])
    assert ([v.place for v in result.claims if not v.holds], result.dropped) == (["c.csv, B40"], 1)


def test_the_headline_names_any_other_game():
    assert "judged under standard (8 decks)." in flat(cli("verify --claim 'edge, 8 decks=2.90%'"))


def test_the_reading_shows_a_title_as_applied(write):
    file = write("c.csv", "Tie bet\nFigure,Claimed\nRTP,81.35%\n")
    result = verify_claims(file, show_reading=True)
    assert {each.text: (each.how, each.meaning) for each in result.reading} == {
        "Tie bet": ("title", "the tie bet"),
        "Figure": ("label", ""),
        "Claimed": ("label", ""),
        "RTP": ("label", "rtp"),
        "81.35%": ("claim", "tie.rtp"),
    }


def test_an_rtp_coarser_than_a_whole_per_cent_is_too_coarse():
    statuses = [verify_claims(claims=[f"RTP={x}"]).verdicts[0].status for x in ("1.0", "0.97")]
    assert statuses == ["too coarse", "holds"]


def test_a_ceiling_is_tested_under_the_play_best_for_each_bet():
    result = verify_claims(rules=load_rules(settings=BONUS), max_rtp="100%")
    failed = {(v.figure, v.correct, v.game.play) for v in result.limits if not v.holds}
    assert failed == {(name, "106.8484%", "always war") for name in ("tie.rtp", "tie.rtp_wagered")}


def test_limits_cover_every_paytable_and_are_counted_apart():
    rules = EXAMPLES / "partypoker-nj.toml"
    result = verify_claims(rules=rules, claims=["tie.rtp=81.35%"], max_rtp="97.5%")
    failed = {v.game.rules.chosen_paytables[0] for v in result.limits if not v.holds}
    assert failed == {"Bonus 10", "Bonus 11", "Bonus 12"}
    assert cli("verify --claim rtp=97.12% --min-rtp 85%", code=1).startswith(
        "FAIL: 1 of 1 claim holds; 2 of 4 RTP limit checks hold, 2 do not"
    )


def test_a_floor_is_tested_at_the_greatest_stake_under_a_cap():
    capped = {"side_bets.tie.max_win": 500}
    with pytest.raises(InputError, match="no greatest stake"):
        verify_claims(rules=load_rules(settings=capped), min_rtp="75%")
    assert not verify_claims(rules=load_rules(settings=capped), min_rtp="75%", stake=100).passed
    rules = load_rules(settings=capped | {"side_bets.tie.limits": {"maximum": 100}})
    assert {v.value for v in verify_claims(rules=rules, min_rtp="75%").limits if not v.holds} == {
        Rational(138, 311)
    }


def test_a_limit_is_checked_once_however_many_claims_name_paytables():
    options = {"rules": EXAMPLES / "partypoker-nj.toml", "min_rtp": "75%"}
    named = verify_claims(claims=["tie RTP, paytable Bonus 11=88.75%"], **options)
    assert len(named.limits) == len(verify_claims(**options).limits) == 6 * 3 * 2


def test_limits_by_wager():
    assert cli("verify --min-rtp main=97% --min-rtp 75%").startswith("PASS: 4 of 4")
    assert "It must be at least 82%" in flat(cli("verify --min-rtp main=97% --min-rtp 82%", code=1))
    assert '--min-rtp "main=97%"' in cli("verify --min-rtp 97% --bet main", code=2)
    assert "use main or tie" in cli("verify --min-rtp tei=97%", code=2)


def test_the_limits_on_one_game_share_a_table():
    text = cli("verify --min-rtp 75% --max-rtp 100%")
    assert text.count("judged under") == 1
    assert "no claim" not in text


def test_the_headline_says_when_limits_leave_out_a_shoe_of_the_claims():
    claims = "--claim 'house edge, 8 decks=2.90%' --claim house_edge=2.88% --rules standard"
    assert "for 6 decks only" in flat(cli(f"verify {claims} --max-rtp 100%"))
    assert " only" not in cli(f"verify {claims} --max-rtp 100% --set approved_decks=[6,8]")


def test_a_terminal_has_one_line_for_each_long_table_that_holds(write):
    sheet = write("c.csv", "Figure,Claimed\n" + "House edge,2.88%\n" * 70)
    assert "70 of 70 figures hold." in flat(text := cli(f"verify {sheet}"))
    assert ("2.88%" in text, cli(f"verify {sheet} --format html").count("2.88%")) == (False, 140)
    assert cli(f"verify {sheet} --only claims").count("2.88%") == 140
