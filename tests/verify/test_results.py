"""The three results, the ways out of INCOMPLETE, and the verifier's own limits."""

import json
import pickle
from pathlib import Path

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


def test_unread_input_ends_with_2_and_the_rest_is_still_judged(write):
    reply = run(["verify", write("c.csv", PARTLY)])
    assert (reply.code, reply.output.split(";")[0]) == (2, "INCOMPLETE: 1 of 1 claim holds")
    (problem,) = reply.problems
    assert problem.startswith('c.csv, A3: unknown figure "Luck".')
    assert '--read "Luck=MEANING" or --read "Luck=ignore"' in problem
    data = json.loads(run(["verify", "c.csv", "--format", "json"]).output)
    assert (data["status"], data["passed"], len(data["verdicts"])) == ("INCOMPLETE", False, 1)


def test_a_wrong_claim_beside_unread_input_is_a_fail(write):
    reply = run(["verify", write("c.csv", PARTLY.replace("2.88", "2.33"))])
    assert (reply.code, reply.output[:4]) == (2, "FAIL")


def test_the_error_carries_the_verdicts_even_when_pickled(write):
    with pytest.raises(InputError) as error:
        verify_claims(write("c.csv", PARTLY))
    assert pickle.loads(pickle.dumps(error.value)).verification.verdicts[0].holds


def test_allowing_what_is_unread_still_counts_it(write):
    text = cli(f"verify {write('c.csv', PARTLY)} --allow-unread")
    assert text.startswith("PASS: 1 of 1 claim holds; 1 item not read, as allowed")


@pytest.mark.parametrize("file", ["missing.csv", "unknown.csv"])
def test_nothing_checked_cannot_be_allowed(write, file):
    write("unknown.csv", VENDOR)
    assert cli(f"verify {file} --allow-unread", code=2)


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


def test_the_report_records_the_verifiers_choices(write):
    write("c.csv", PARTLY + "Vorteil,2.88%\n")
    cli("report --claims c.csv --read 'Vorteil=house edge' --allow-unread --output r.md")
    text = flat(Path("r.md").read_text())
    assert "1 item not read, as allowed" in text
    assert "| Vorteil | house edge |" in text


def test_the_reading_shows_a_title_as_applied(write):
    file = write("c.csv", "Tie bet\nFigure,Claimed\nRTP,81.35%\n")
    result = verify_claims(file, show_reading=True)
    assert {each.text: (each.how, each.meaning) for each in result.reading} == {
        "Tie bet": ("setting", "taken as bet tie"),
        "Figure": ("label", "figure"),
        "Claimed": ("label", "status claimed"),
        "RTP": ("label", "figure rtp"),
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
    failed = {v.game.rules.label.rpartition("paytable ")[2] for v in result.limits if not v.holds}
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
