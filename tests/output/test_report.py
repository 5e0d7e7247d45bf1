import csv
import hashlib
import json
import pickle
import re
import shlex
import shutil
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest

from tests.support import BONUS_BET, EVERY_GAME, EXAMPLES, cli, cli_json, flat, game
from warodds import InputError, analyse, load_rules, report, to_toml, verify_claims

PARTYPOKER = EXAMPLES / "partypoker-nj.toml"
CLAIMS = "figure,claimed\nhouse edge,2.88%\n"
CAPPED = {"side_bets.tie.max_win": 500, "side_bets.tie.limits": {"minimum": 1, "maximum": 100}}


def page_of(analysis, **options):
    return report(analysis, **options).render().decode()


def rows(made, table):
    return list(csv.DictReader(made.as_text("csv", only=table).splitlines()))


def column(made, table, key, header):
    return {row[key]: row[header] for row in rows(made, table)}


def brief(analysis, **limits):
    checked = verify_claims(rules=analysis.rules, **limits) if limits else None
    return report(analysis, checked, brief=True)


@pytest.mark.parametrize("ending", ["html", "md", "xlsx", "json"])
def test_the_command_in_the_report_gives_the_same_bytes_in_another_folder(
    ending, write, tmp_path, monkeypatch
):
    rules = write("house rules.toml", to_toml("standard"))
    claims = write("claims.csv", CLAIMS)
    line = (
        f"report --strict --field \"Customer=O'Neil &  Co\" --rules '{tmp_path / rules}' "
        f"--claims={tmp_path / claims} --claim tie.house_edge=18.65% --confidence 90% --digits 3 "
        "--stake 10 --side tie=2 --percent"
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
    line = f"report --brief --rules {tmp_path}/standard"
    assert "./standard" in shlex.split(cli_json(line)["command"])


def test_no_command_is_given_where_none_would_be_true(write):
    assert "same bytes" not in page_of(game(decks=2), brief=True)
    Path("other").mkdir()
    files = write("a.csv", CLAIMS), write("other/a.csv", "figure,claimed\nhouse edge,2.9%\n")
    assert cli_json("report --brief --claims {} --claims {}".format(*files))["command"] is None
    assert cli_json("report --brief --field 'Lab=a\tb'")["command"] is None


def test_the_page_has_every_section_and_needs_no_other_file():
    page = page_of(game("player-dealer"))
    assert ", ".join(re.findall("<h2>(.*)</h2>", page)) == (
        "Determination, Rules, Odds and liability, Wagers, Strategy, Player-dealer, Deck count, "
        "Cut card and counting, Derivation, Record"
    )
    assert re.findall("<p>(.*)</p>", page)[-1] == "End of report"
    assert not re.search(r'src=|href="[^#]|url\(', page)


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


def test_claims_for_other_rules_are_refused_and_other_shoes_are_flagged(write):
    other = write("other.csv", "rules,figure,claimed\ndragon-tiger,RTP,96.27%\n")
    assert "was chosen" in cli(f"report --claims {other} --format markdown", code=2)
    decks = write("decks.csv", "decks,house edge\n8,2.90%\n")
    assert "Nothing was checked for the rules" in cli(f"report --claims {decks} --format markdown")
    both = f"report --claims {decks} --claim rtp=97.12% --format markdown"
    assert "claims are for standard with 8 decks. The tables above do not cover" in cli(both)


def test_carried_claims_keep_their_own_stake():
    assert "294.75" in cli("report --rules player-dealer --stake 25 --format markdown")


def test_a_failed_submission_is_hashed_and_protected_like_any_other(write):
    claims = write("claims.md", "The house edge is 9.99%.\n")
    assert "it is an input" in cli(f"report --claims {claims} --output {claims}", code=2)
    data = json.loads(cli(f"report --claims {claims} --format json", code=1))
    assert (data["verification"]["passed"], data["inputs"][0]["file"]) == (False, claims)


def test_an_approved_shoe_is_not_called_uncovered(write):
    decks = write("decks.csv", "decks,house edge\n6,2.88%\n8,2.90%\n")
    line = f"report --brief --set 'approved_decks=[6, 8]' --claims {decks} --format markdown"
    assert "checked 2 claims" in (text := cli(line))
    assert "do not cover" not in text


def test_checks_of_another_game_are_no_verdict_on_this_one(write):
    checked = verify_claims(rules="standard", max_rtp="100%")
    page = report(write("bonus.toml", BONUS_BET), checked).render().decode()
    assert 'class="notice adverse">Nothing was checked for the rules and shoe' in page


def test_a_field_cannot_stand_in_for_what_the_report_finds():
    with pytest.raises(InputError, match="the report itself gives the verdict"):
        report("standard", fields={"Verdict": "PASS"})


@pytest.mark.long
@pytest.mark.parametrize(
    "rules",
    [pytest.param(x, marks=[pytest.mark.long] if n % 4 else []) for n, x in enumerate(EVERY_GAME)],
    ids=lambda rules: Path(rules).stem,
)
def test_every_game_has_a_report_in_every_format(rules):
    made = pickle.loads(pickle.dumps(report(rules)))
    assert {row["wager"] for row in rows(replace(made, brief=True), "pays")} >= {*made.game.wagers}
    assert made.render("xlsx").startswith(b"PK")
    assert {each["bet"] for each in made.as_json()["summary"]} == set(made.game.wagers)


def test_a_brief_report_is_the_start_of_the_whole_one_and_its_record():
    line = "report --min-rtp 80% --field 'Condition 1=Post the paytable.' --format markdown"
    whole, short = cli(line), cli(f"{line} --brief")
    determination, record = short.split("## Record")
    assert whole.startswith(f"{determination}## Rules")
    assert re.findall("### (.*)", determination)[-2:] == ["Conditions", "Sign-off"]
    assert "- Post the paytable." in determination
    assert "warodds report --brief" in record
    assert "steps" not in cli_json("report --brief")


def test_the_determination_opens_with_the_verdict_and_then_the_note():
    page = cli("report --brief --claim house_edge=2.33% --format html", code=1)
    verdict, note = re.findall("<p[ >].*", page)[:2]
    assert verdict.startswith('<p class="notice adverse">FAIL')
    assert "composite of two games" in note


def test_a_pass_names_the_paytables_that_it_does_not_cover(write):
    paytables = {"Same": {}, "Bonus": {"war.tie": 2}}
    rules = write("house.toml", to_toml(load_rules(settings={"paytables": paytables})))
    text = cli(f"report --brief --rules {rules} --claim rtp=97.12% --format markdown")
    assert "No claim was made for the main bet (house.toml, paytable Bonus)." in text


def test_a_review_is_named_counted_quoted_and_reproduced(write, tmp_path, monkeypatch):
    prose = "A surrender costs the whole wager.\n\nThe felt is green.\n\n"
    write("par.md", f"{prose}| figure | claimed |\n|---|---|\n| house edge | 2.88% |\n")
    assert "warodds review" in flat(cli("report --brief --claims par.md --output r.md", code=2))
    assert "Nobody has reviewed 2 items" in Path("r.md").read_text()
    cli("review par.md --rules standard --output review.toml")
    review = Path("review.toml").read_text().replace('reviewer = ""', 'reviewer = "The examiner"')
    for decision in ("differs", "irrelevant"):
        review = review.replace('decision = ""', f'decision = "{decision}"', 1)
    write("review.toml", review)
    cli(f"report --brief --claims par.md --review {tmp_path}/review.toml --output r.md", code=1)
    text = Path("r.md").read_text()
    assert re.search("The examiner reviewed 2 items.* 1 as differing .* and 1 as irrelevant", text)
    assert '"A surrender costs the whole wager." differs from the rules.' in text
    cli(command := re.search("warodds (report .*)", text)[1], code=1)
    assert str(tmp_path) not in command
    assert Path("report.md").read_text() == text


def test_many_claims_take_a_line_for_each_table_and_no_internal_name_is_shown(write):
    wrong = "".join(f"tie,element of risk,{n}.5%\n" for n in range(20, 32))
    claims = write("c.csv", f"bet,figure,claimed\nmain,house edge,2.88%\n{wrong}")
    line = f"report --claims {claims} --min-rtp 99%"
    determination, rest = cli(f"{line} --format markdown", code=1).split("## Rules")
    assert determination.count("tie bet, element of risk is given as") == 8
    assert "lists all 12 claims" in determination
    assert rest.count("tie bet, element of risk is given as") == 12
    assert determination.count("and must be at least 99%") == 3  # a side bet has one RTP
    assert not re.findall(r"[a-z]+\\?_[a-z]+", (determination + rest).partition("## Record")[0])
    table = cli(f"{line} --only claims --format csv", code=1)
    assert table.splitlines()[1:] == ["c.csv,main and tie,6 decks,13,1"]


def test_the_grid_has_a_column_for_each_paytable_and_a_row_for_each_line():
    lines = [{"on": "suited tie", "odds": 20}, {"on": "tie", "odds": 8}]
    made = brief(game(settings={"paytables": {"A": {}, "C": {"side_bets.tie.pays": lines}}}))
    assert flat(made.as_text("markdown", only="pays")).endswith(
        "| tie | suited tie | 10 to 1, as tie | 20 to 1 | | tie | tie | 10 to 1 | 8 to 1 |"
    )


@pytest.mark.parametrize(
    ("own", "other", "shown"),
    [
        (
            [{"on": "tie"}, {"on": "tie", "same": "colour"}],
            {"on": "suited tie"},
            "2 to 1, as tie, same colour",
        ),
        ([{"on": "tie", "in_a_row": 2}], {"on": "four of a kind"}, "1 to 1, as 2 ties in a row"),
        ([{"on": "four of a kind"}], {"on": "tie", "in_a_row": 2}, "n/a"),
        ([{"on": "tie", "in_a_row": 2}], {"on": "suited tie"}, "n/a"),
        ([{"on": "suited tie"}], {"on": "tie"}, "n/a"),
        ([{"on": "dealer higher"}], {"on": "player card", "ranks": "2"}, "n/a"),
    ],
)
def test_a_line_stands_in_for_another_only_if_it_always_applies(own, other, shown):
    lines = {"A": [x | {"odds": n} for n, x in enumerate(own, 1)], "B": [other | {"odds": 9}]}
    made = brief(
        game(settings={"paytables": {k: {"side_bets.tie.pays": v} for k, v in lines.items()}})
    )
    assert column(made, "pays", "paytable B", "paytable A")["9"] == shown


def test_a_report_has_no_notation_for_programmers():
    text = cli("report --rules tie-bonus --decks 8 --format markdown").partition("## Derivation")[0]
    assert "initial bet squared" in text
    assert "under 0.0001" in text
    assert not re.findall(r"\de-\d|\^2", text)


def test_the_grid_shows_prizes_surcharges_and_multipliers():
    more = brief(game(EXAMPLES / "more-side-bets.toml")).as_text(only="pays")
    assert "four of a kind prize of $1,000.00" in flat(more)
    assert "tie in the war lose 1/2" in flat(more)
    pays = column(brief(game(EXAMPLES / "lightning-dragon-tiger.toml")), "pays", "result", "pays")
    assert pays["surcharge on the stake"] == "20%"
    assert pays["multiplier on a win"].startswith("x2, x3, x5 or x8")


def test_a_wager_that_paytables_share_has_one_row_which_names_them():
    found = rows(report(PARTYPOKER, brief=True), "rtp-range")
    found = {(row.pop("wager"), row.pop("paytables")): list(row.values()) for row in found}
    assert found["main", "No Bonus 10, No Bonus 11, No Bonus 12"] == [
        "96.3023% to 97.1229%",
        "96.3023% to 97.3210%",
    ]
    assert found["tie", "No Bonus 11, Bonus 11"] == ["88.7460%", "88.7460%"]
    assert len([key for key in found if key[0] == "tie"]) == 3


def test_each_wager_stands_against_its_own_limit():
    line = "report --brief --min-rtp main=97% --min-rtp 85% --only rtp-range --format csv"
    assert [row[-3:] for row in csv.reader(cli(line, code=1).splitlines()[1:])] == [
        ["at least 97%", "97.1229%", "met with always war"],
        ["at least 85%", "81.3505%", "NOT MET"],
    ]
    line = "report --brief --min-rtp 75% --max-rtp 100% --only rtp-range --format csv"
    assert cli(line).splitlines()[1].endswith(",75% to 100%,97.3210%,met")


def test_an_rtp_that_fails_is_never_rounded_to_its_limit():
    line = "report --brief --min-rtp 81.3505% --only rtp-range --format csv"
    assert cli(line, code=1).endswith("at least 81.3505%,81.35048%,NOT MET\n")  # 253/311


def test_each_approved_shoe_is_covered_under_each_paytable():
    suited = {"pays": [{"on": "suited tie", "odds": 59}]}
    poor = {"side_bets.suited.pays.1.odds": 50}
    settings = {"approved_decks": [6, 8], "side_bets": {"suited": suited}}
    analysis = game(settings=settings | {"paytables": {"Rich": {}, "Poor": poor}})
    made = report(analysis)
    short = replace(made, brief=True)
    found = {tuple(x.values())[:3]: x["RTP per initial bet"] for x in rows(short, "rtp-range")}
    assert len(found) == 6
    assert found["suited", "Rich", "6 decks"] == "96.4630%"  # 60 x 5/311
    assert found["suited", "Rich", "8 decks"] == "101.2048%"  # 60 x 7/415
    (notice,) = re.findall('"notice adverse">(.*)</p>', short.render().decode())
    assert notice.startswith("With 8 decks under paytable Rich, the suited bet favours the player")
    assert rows(made, "Poor-8-decks-suited")[0]["combinations"] == str(416 * 7)
    data = made.as_json()
    assert [(x["paytable"], x["decks"]) for x in data["favours_player"]] == [("Rich", "8")]
    assert [(x["paytable"], x["shoe"]["cards"]) for x in data["other_shoes"]] == [
        ("Rich", 416),
        ("Poor", 416),
    ]


def test_a_bet_that_another_play_beats_is_tabulated_and_derived_under_that_play(write):
    rules = write("bonus.toml", BONUS_BET)
    text = report(rules, verify_claims(rules=rules, max_rtp="100%")).render("markdown").decode()
    assert "106.8484%" in text.split("Side bet: bonus (8 decks, always war")[1].split("##")[0]
    assert 'The side bet "bonus" (8 decks, always war' in text
    assert "for other rules" not in text


def test_a_stake_that_a_paytable_does_not_allow_is_refused():
    rules = load_rules(settings={"paytables": {"High": {"limits.minimum": 50}}})
    with pytest.raises(InputError, match=r'paytable "High": a stake of \$10.00 is outside'):
        report(analyse(rules, stake=10)).render()


def test_a_range_covers_the_stakes_that_a_cap_or_a_fee_makes_differ():
    made = report(game(stake=10, settings={**CAPPED, "fee": 1}))
    assert list(column(made, "rtp-range", "wager", "RTP per initial bet").values()) == [
        "86.3023% to 97.1229%",
        "44.3730% to 81.3505%",  # 1 - 173/311 at a stake of 100
    ]
    assert column(made, "tie-plays", "stake", "RTP per initial bet")["100.00"] == "44.3730%"
    text = flat(made.as_text())
    assert "With no minimum stake, it can be lower than is shown." in text
    assert "tie bet's RTP depends on the stake. The range covers every stake allowed." in text


def test_payout_odds_are_those_of_a_stake_that_is_allowed():
    settings = {"side_bets.tie.max_win": 20, "side_bets.tie.limits": {"minimum": 5, "maximum": 50}}
    assert (
        column(report(game(settings=settings)), "odds", "wager", "payout odds")["tie"] == "4 to 1"
    )


def test_the_liability_of_each_bet_of_a_seat_and_of_a_table():
    lines = [{"on": "suited tie", "odds": 20}, {"on": "tie", "odds": 8}]
    tie = {"limits": {"maximum": 100}, "pays": lines}
    settings = {"limits.maximum": 500, "side_bets.tie": tie}
    rules = load_rules("tie-bonus", settings=settings)
    made = report(analyse(rules, stake=10, side_stakes={"tie": 1}))
    text = flat(made.as_text("markdown"))
    owed = {
        "one main bet": 1000,
        "one tie bet": 2000,
        "one seat, with all bets": 3000,
        "one seat, with the stakes given": 40,
        # Six decks hold only five more copies of the dealer's card, so two seats tie unsuited.
        "a table of 7 seats, with all bets": 5 * 3000 + 2 * 1800,
        "a table of 7 seats, with the stakes given": 5 * 40 + 2 * 28,
    }
    assert " ".join(f"| {who} | ${amount:,}.00 |" for who, amount in owed.items()) in text.replace(
        "\\", ""
    )
    assert "| -0.037448 |" in text  # the bets combined: 23138/993023 + 44/311 / 10


def test_rules_with_no_limits_are_said_to_have_none():
    assert "the liability has no limit" in page_of(game())


def test_a_player_dealers_tables_each_have_a_liability():
    first = rows(report("player-dealer"), "liability")[0]
    assert list(first.values()) == ["one main bet", "100.00", "200.00", "350.00"]


def test_every_wager_finds_its_limit_whatever_else_the_game_has():
    line = f"report --brief --rules {shlex.quote(str(EXAMPLES / 'more-side-bets.toml'))} --decks 6"
    line += " --commission 2% --set fee=1 --stake 10 --side flush=2 --max-rtp 100%"
    table = csv.DictReader(cli(f"{line} --only rtp-range --format csv").splitlines())
    assert [row["result"] for row in table] == ["met"] * 5
