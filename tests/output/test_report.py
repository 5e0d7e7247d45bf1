import hashlib
import json
import pickle
import re
import shlex
import shutil
from html import unescape
from pathlib import Path

import pytest

from tests.support import BONUS_BET, EVERY_GAME, EXAMPLES, TIERED, cli, cli_json, flat, game
from warodds import InputError, analyse, load_rules, report, to_toml, verify_claims

PARTYPOKER = EXAMPLES / "partypoker-nj.toml"
CLAIMS = "figure,claimed\nhouse edge,2.88%\n"
CAPPED = {"side_bets.tie.max_win": 500, "side_bets.tie.limits": {"minimum": 1, "maximum": 100}}


def page_of(analysis, **options):
    return report(analysis, **options).render().decode()


def rows_under(heading, page):
    """The first table after a heading, as a dict for each row."""
    table = re.search(f"<h3>{heading}.*?</table>", page, re.S)[0]
    rows = [re.findall("<t[dh].*?>(.*?)</t[dh]>", row) for row in re.findall("<tr>.*", table)]
    return [dict(zip(rows[0], map(unescape, row), strict=True)) for row in rows[1:]]


@pytest.mark.parametrize("ending", ["html", "md", "xlsx", "json"])
def test_the_command_in_the_report_gives_the_same_bytes_in_another_folder(
    ending, write, tmp_path, monkeypatch
):
    rules = write("house rules.toml", to_toml("standard"))
    claims = write("claims.csv", CLAIMS)
    line = (
        f"report --strict --field \"Customer=O'Neil &  Co\" --rules '{tmp_path / rules}' "
        f"--claims={tmp_path / claims} --claim tie.house_edge=18.65% --confidence 90% --digits 3"
    )
    cli(f"{line} --output first.{ending}")
    data = cli_json(line)
    assert data["inputs"][1]["sha256"] == hashlib.sha256(CLAIMS.encode()).hexdigest()
    command = data["command"].replace("report.json", f"report.{ending}")
    assert str(tmp_path) not in command
    if ending in ("html", "md"):
        assert command in unescape(re.sub("</?span>", "", Path(f"first.{ending}").read_text()))
    Path("elsewhere").mkdir()
    for name in (rules, claims):
        shutil.copy(name, "elsewhere")
    monkeypatch.chdir("elsewhere")
    cli(command.removeprefix("warodds "))
    assert Path(f"report.{ending}").read_bytes() == (tmp_path / f"first.{ending}").read_bytes()


def test_a_file_named_like_a_preset_stays_a_file_in_the_command(write, tmp_path):
    write("standard", to_toml("tie-bonus"))
    assert "./standard" in shlex.split(cli_json(f"report --rules {tmp_path}/standard")["command"])


def test_no_command_is_given_where_none_would_be_true(write):
    assert "To reproduce" not in page_of(game(decks=2))
    Path("other").mkdir()
    files = write("a.csv", CLAIMS), write("other/a.csv", "figure,claimed\nhouse edge,2.9%\n")
    assert cli_json("report --claims {} --claims {}".format(*files))["command"] is None
    assert cli_json("report --field 'Lab=a\tb'")["command"] is None


def test_the_page_has_every_section_and_needs_no_other_file():
    page = page_of(game("player-dealer"))
    assert ", ".join(re.findall("<h2>(.*)</h2>", page)) == (
        "Summary, Rules, Wagers, Volatility, Strategy, Player-dealer, Deck count, "
        "Cut card and counting, Derivation, Record, Sign-off"
    )
    assert "<svg" in page
    assert re.findall("<p>(.*)</p>", page)[-1] == "End of report"
    assert not re.search(r'src=|href="[^#]|url\(', page)


@pytest.mark.parametrize("rules", EVERY_GAME, ids=str)
def test_every_game_has_a_workbook_and_a_page_that_names_each_wager(rules):
    made = pickle.loads(pickle.dumps(report(rules)))
    rows = rows_under("Return to player", made.render().decode())
    assert {row["wager"] for row in rows} == set(made.game.wagers)
    assert made.render("xlsx").startswith(b"PK")


def test_fields_fill_the_title_block_the_footer_and_the_sign_off():
    page = page_of(game(), fields={"Report no": 'R"</style>', "Authorized by": "The director"})
    assert page.count("</style>") == 1
    assert 'content: "Report\\20 no\\3a \\20 R\\22 \\3c ' in page
    assert re.search("<header>.*R&quot;&lt;/style&gt;.*</header>", page, re.S)
    assert re.search(">Authorised by</td><td[^>]*>The director<", page)


@pytest.mark.parametrize(
    "option", ["--field Lab", "--field a=1 --field a=2", "--confidence 95", "--confidence 100%"]
)
def test_bad_options_are_refused_and_nothing_is_written(option, write):
    cli(f"report {option} --output report.html", code=2)
    assert not Path("report.html").exists()


@pytest.mark.parametrize("fields", ["Lab=x", {"Lab": 3}, {"": "x"}, {"Lab": "x" * 1001}])
def test_fields_must_be_short_texts(fields):
    with pytest.raises(InputError, match="field"):
        report(game(), fields=fields)


def test_the_summary_opens_with_the_verdict_and_then_the_note():
    page = cli("report --claim house_edge=2.33% --format html", code=1)
    verdict, note = re.findall("<p[ >].*", page)[:2]
    assert verdict.startswith('<p class="notice adverse">FAIL')
    assert "composite of two games" in note


def test_a_pass_names_the_paytables_that_it_does_not_cover():
    rules = load_rules(settings={"paytables": {"Same": {}, "Bonus": {"war.tie": 2}}})
    page = page_of(analyse(rules), verification=verify_claims(claims=["rtp=97.12%"], rules=rules))
    assert re.search('PASS.* No claim was checked under paytable "Bonus".', unescape(page))


def test_the_range_of_each_wager_in_each_paytable():
    rows = rows_under("Return to player", page_of(game(PARTYPOKER)))
    found = {(row.pop("paytable"), row.pop("wager")): list(row.values()) for row in rows}
    assert len(found) == 18
    assert found["No Bonus 10", "main"] == [
        "96.3023%",
        "97.1229%",
        "96.3023%",
        "97.3210%",
        "1 to 1",
    ]
    assert found["Bonus 12", "main"] == ["96.3023%", "97.6699%", "96.3023%", "97.8304%", "2 to 1"]
    assert found["Bonus 11", "tie"] == [*["88.7460%"] * 4, "11 to 1"]


def test_a_wager_that_paytables_share_stands_once_and_names_them():
    page = unescape(page_of(game(PARTYPOKER))).partition("<h2>Volatility")[0]
    assert re.findall('<h3>Side bet "tie": 6 decks, always war; (.*)</h3>', page) == [
        f'paytables "No Bonus {odds}" and "Bonus {odds}"' for odds in (10, 11, 12)
    ]


def test_a_bet_that_one_play_beats_in_one_paytable_is_flagged_at_the_top():
    rich = {"side_bets.tie.pays.2.odds": 80}
    analysis = game(TIERED, strategy="surrender", settings={"paytables": {"Rich": rich}})
    (notice,) = re.findall('"notice adverse">(.*)</p>', page_of(analysis).partition("<h3>")[0])
    assert unescape(notice).startswith(
        'Under paytable "Rich", the tie bet favours the player with always war'
    )
    data = json.loads(report(analysis).render("json"))
    assert [(x["paytable"], x["bet"]) for x in data["favours_player"]] == [("Rich", "tie")]
    assert [each["name"] for each in data["paytables"]] == ["Rich"]


def test_a_stake_that_a_paytable_does_not_allow_is_refused():
    rules = load_rules(settings={"paytables": {"High": {"limits.minimum": 50}}})
    with pytest.raises(InputError, match=r'paytable "High": a stake of \$10.00 is outside'):
        report(analyse(rules, stake=10)).render()


@pytest.mark.parametrize(
    ("settings", "main", "tie"),
    [
        ({"limits.maximum": 300}, "$600.00", "no limit"),
        ({"side_bets.tie.limits.maximum": 100}, "no limit", "$1,000.00"),
        ({"side_bets.tie.max_win": 500}, "no limit", "$500.00"),
        (CAPPED, "no limit", "$500.00"),
        ({**CAPPED, "side_bets.tie.max_win": 5000}, "no limit", "$1,000.00"),
    ],
)
@pytest.mark.parametrize("stake", [None, 2])
def test_the_greatest_liability_is_at_the_maximum_stake_after_any_cap(settings, main, tie, stake):
    page = page_of(game("tie-bonus", stake=stake, settings=settings))
    assert [row["greatest liability"] for row in rows_under("Greatest", page)] == [main, tie]


def test_rules_with_no_limits_are_said_to_have_none():
    assert "they set no limit to the liability" in page_of(game())


def test_a_cap_or_a_fee_gives_a_row_for_each_limit():
    page = page_of(game(stake=10, settings={**CAPPED, "fee": 1}))
    rows = rows_under("Return to player", page)
    assert [(row["stake"], row["maximum RTP per initial bet"]) for row in rows] == [
        ("$10.00", "87.1229%"),
        ("unbounded", "97.1229%"),
        ("$1.00", "81.3505%"),
        ("$10.00", "81.3505%"),
        ("$100.00", "44.3730%"),  # 1 - 173/311
    ]


def test_one_row_stands_for_every_stake_that_a_cap_leaves_whole():
    rows = rows_under("Return to player", page_of(game(tie_pays=11, settings=CAPPED)))
    assert [row["stake"] for row in rows] == ["any", "up to $45.45", "$100.00"]


def test_the_volatility_bands_on_both_bases():
    def ends(band):
        return band["rounds"], band["low"]["decimal"], band["high"]["decimal"]

    data = cli_json("report")["volatility"]
    # 0.9712287 -+ 1.9599640 x 1.0497138 / 100
    assert ends(data["bands"]["main"][1]) == (10_000, "0.950655", "0.991803")
    assert ends(data["bands_wagered"]["main"][3]) == (1_000_000, "0.971295", "0.975124")
    # 0.9712287 -+ 1.6448536 x 1.0497138 / 100
    narrower = cli_json("report --confidence 90%")["volatility"]["bands"]["main"][1]
    assert ends(narrower) == (10_000, "0.953962", "0.988495")


def test_a_failed_claim_is_reported_and_sets_the_exit_code(write):
    cli("report --claim house_edge=2.33% --output report.md", code=1)
    assert "Possibly the figure with the tie bonus" in flat(Path("report.md").read_text())


def test_the_report_never_replaces_its_claims(write):
    claims = write("claims.md", CLAIMS)
    assert "it is an input" in cli(f"report --claims {claims} --output {claims}", code=2)


def test_claims_for_other_rules_are_refused_and_other_shoes_are_flagged(write):
    other = write("other.csv", "rules,figure,claimed\ndragon-tiger,RTP,96.27%\n")
    assert "was chosen" in cli(f"report --claims {other} --format markdown", code=2)
    decks = write("decks.csv", "decks,house edge\n8,2.90%\n")
    assert "Nothing was checked for the rules" in cli(f"report --claims {decks} --format markdown")
    both = f"report --claims {decks} --claim rtp=97.12% --format markdown"
    assert "Some are for other" in cli(both)


def test_carried_claims_keep_their_own_stake():
    assert "294.75" in cli("report --rules player-dealer --stake 25 --format markdown")


def test_a_failed_submission_is_hashed_and_protected_like_any_other(write):
    claims = write("claims.md", "figure,claimed\nhouse edge,9.99%\n")
    assert "it is an input" in cli(f"report --claims {claims} --output {claims}", code=2)
    data = json.loads(cli(f"report --claims {claims} --format json", code=1))
    assert (data["verification"]["passed"], data["inputs"][0]["file"]) == (False, claims)


def test_a_bet_that_another_play_beats_is_tabulated_and_derived_under_that_play(write):
    rules = write("bonus.toml", BONUS_BET)
    text = report(rules, verify_claims(rules=rules, max_rtp="100%")).render("markdown").decode()
    under_war = text.split('Side bet "bonus": 8 decks, always war')[1].split("##")[0]
    assert "106.8484%" in under_war
    assert 'The side bet "bonus", with always war' in text
    assert "Some are for other rules" not in text


def test_checks_of_another_game_are_no_verdict_on_this_one(write):
    checked = verify_claims(rules="standard", max_rtp="100%")
    page = report(write("bonus.toml", BONUS_BET), checked).render().decode()
    assert 'class="notice adverse">Nothing was checked for the rules and shoe' in page


def test_payout_odds_are_those_of_the_stake_beside_them():
    settings = {"side_bets.tie.max_win": 20, "side_bets.tie.limits": {"minimum": 5, "maximum": 50}}
    tie = rows_under("Odds under", page_of(game(settings=settings)))[1]
    assert (tie["stake"], tie["payout odds"]) == ("$5.00", "4 to 1")


def test_a_player_dealers_tables_each_have_a_liability():
    rows = rows_under("Greatest liability", page_of(game("player-dealer")))
    assert [row["greatest liability"] for row in rows] == ["$100.00", "$200.00", "$350.00"]


def test_a_field_cannot_stand_in_for_what_the_report_finds():
    with pytest.raises(InputError, match="the report itself gives the verdict"):
        report("standard", fields={"Verdict": "PASS"})
