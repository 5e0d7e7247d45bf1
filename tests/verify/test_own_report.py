"""A report verifies against its own rules, and stops verifying when anything in it changes."""

import random
import re
import shlex
import shutil
from pathlib import Path

import pytest

import warodds
from tests.reading.programs import converted, printed
from tests.reading.support import repack
from tests.support import EVERY_GAME, EXAMPLES, TIERED, cli, cli_json, game

PARTYPOKER = EXAMPLES / "partypoker-nj.toml"
OPTIONS = (
    "--decks 8 --tie-pays 11 --stake 25 --digits 7 --confidence 99% --strategy war --min-rtp 80% "
    "--claim house_edge=2.90% --field 'Report number=2027-014' --field 'Prepared by=J. Smith'"
)
NUMBER = re.compile(r"(?<![\w#.,])\d+(?:[.,]\d+)*(?![\w;])")


def make(file, options="--rules standard"):
    cli(f"report {options} --output {file}")
    return Path(file)


def verify(*files, rules="standard", **options):
    try:
        return warodds.verify_claims(*files, rules=rules, **options)
    except warodds.IncompleteError as error:
        return error.verification


def edited(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    (copy := file.with_stem("edited")).write_text(text.replace(old, new, 1), "utf-8")
    return copy


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def page(tmp_path):
    return make(tmp_path / "r.html", "--rules tie-bonus")


@pytest.mark.parametrize("ending", ["html", "md", "xlsx"])
@pytest.mark.parametrize("rules", EVERY_GAME, ids=lambda rules: Path(rules).stem)
def test_every_game_passes_with_every_wager_claimed(rules, ending):
    option = f"--rules {shlex.quote(str(rules))}"
    result = cli_json(f"verify {make(f'r.{ending}', option)} {option} --strict")
    assert result["status"] == "PASS"
    assert "checked by making it again" in result["notes"][0]


@pytest.mark.parametrize("ending", ["html", "md", "xlsx"])
def test_the_options_come_from_the_report(ending):
    file = make(f"r.{ending}", OPTIONS)
    assert verify(file)
    assert verify(file, rules=None, decks=8, stake=25)


@pytest.mark.parametrize("ending", ["html", "md", "xlsx"])
def test_a_report_from_the_library_passes(ending):
    own = game("tie-bonus", "surrender", stake="12.50", decks=2)
    warodds.report(own, digits=3, confidence="90%", fields={"Lab": "Acme"}).save(f"r.{ending}")
    assert verify(f"r.{ending}", rules="tie-bonus")


@pytest.mark.parametrize("options", [OPTIONS, "--rules repeated-war", "--rules dragon-tiger"])
def test_a_printed_report_passes(tmp_path, options):
    assert verify(printed(make(tmp_path / "r.html", options)), rules=None)


def test_a_workbook_passes_after_libreoffice_has_saved_it(tmp_path):
    made = make(tmp_path / "a.xlsx", OPTIONS), make(tmp_path / "b.xlsx", "--rules repeated-war")
    assert all(verify(file, rules=None) for file in converted(made, "xlsx"))


@pytest.mark.parametrize("ending", ["html", "md"])
def test_no_number_can_be_changed_deleted_or_swapped(ending):
    file, chance = make(f"r.{ending}", "--rules online-fold"), random.Random(ending)
    text = file.read_text("utf-8")
    shown = re.sub(r"(?s)<head>.*</head>|<[^>]*>", lambda tag: " " * len(tag[0]), text)
    numbers = list(NUMBER.finditer(shown))
    for index in chance.sample(range(len(numbers) - 1), 30):
        a, b = numbers[index : index + 2]
        changes = [f"{a[0][:-1]}{(int(a[0][-1]) + 1) % 10}", ""]
        changes = [change + text[a.end() : b.end()] for change in changes]
        changes += [b[0] + text[a.end() : b.start()] + a[0]] * (a[0] != b[0])
        file.write_text(text[: a.start()] + chance.choice(changes) + text[b.end() :], "utf-8")
        assert not verify(file, rules="online-fold"), text[a.start() - 40 : b.end()]


def test_a_wrong_number_has_its_place_and_its_correction(page):
    result = verify(edited(page, ">0.463023<", ">0.463024<"), rules="tie-bonus")
    (wrong,) = (verdict for verdict in result.verdicts if not verdict.holds)
    assert (result.status, wrong.place) == ("FAIL", "edited.html, table 4, D2")
    assert (wrong.claimed, wrong.correct) == ("0.463024", "0.463023")


BLANK, ONE = (f'<td {c}style="text-align: right;">' for c in ("", 'class="short" '))
TAMPERINGS = {
    "derivation": ("= 23/311 = 0.073955", "= 23/311 = 0.073956"),
    "listing": ("decks = 6 ", "decks = 8 "),
    "chart label": ('text-anchor="middle">8<', 'text-anchor="middle">9<'),
    "heading": ("<h3>Main bet: 6 decks", "<h3>Side bet: 6 decks"),
    "blank cell": (f"{ONE}1.000000</td>{BLANK}</td>", f"{BLANK}</td>{ONE}1.000000</td>"),
    "added claim": ("<h2>Volatility</h2>", "<h2>Volatility</h2><p>The tie bet's RTP is 99%.</p>"),
    "added setting": ("<h2>Volatility</h2>", "<h2>Volatility</h2><p>Eight decks</p>"),
    "added style": ("</style>", 'td:last-child::after {content: "9"}</style>'),
    "added word": ("decimals are rounded", "decimals are not rounded"),
    "sign-off": ("Prepared by</td><td", "Prepared by</td><td>RTP 99%</td><td"),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_a_changed_page_does_not_pass(page, name):
    assert not verify(edited(page, *TAMPERINGS[name]), rules="tie-bonus")


@pytest.mark.parametrize("name", ["derivation", "chart label", "blank cell", "added claim"])
def test_nor_does_it_in_print(page, name):
    result = verify(printed(edited(page, *TAMPERINGS[name])), rules="tie-bonus")
    assert 1 <= len(result.unread) + sum(not v.holds for v in result.verdicts) <= 2


@pytest.mark.parametrize(
    ("old", "new"),
    [('r="3"', 'r="3" transform="translate(0 9)"'), (f"{ONE}0.463023", "<td hidden>0.463023")],
)
def test_a_redrawn_chart_or_a_hidden_figure_is_unread(page, old, new):
    assert verify(edited(page, old, new), rules="tie-bonus").status == "INCOMPLETE"


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"<v>0.46302250", b"<v>0.47302250"), (b"$B$3:$B$11", b"$B$4:$B$11"), (b"23/311", b"2/31")],
)
def test_a_changed_workbook_does_not_pass(old, new):
    repack(file := make("r.xlsx"), old, new)
    assert not verify(file)


def test_a_signed_and_stamped_report_passes_in_print_too(page):
    empty = '<td style="text-align: left;"></td>'
    filled = "<td>J. Smith</td><td>JS</td><td>1 May 2027</td>"
    signed = edited(page, f"Prepared by</td>{empty * 3}", f"Prepared by</td>{filled}")
    signed = edited(signed, "<h2>Summary", "<p>DRAFT</p><h2>Summary")
    assert verify(signed, rules="tie-bonus")
    assert verify(printed(signed), rules="tie-bonus")


@pytest.mark.parametrize("field", ["House edge=1.00%", "Decks=8"])
def test_a_field_cannot_carry_a_claim_or_a_setting(field):
    (unread,) = verify(make("r.md", f"--field '{field}'")).unread
    assert unread.place == "r.md, title block"


def test_other_rules_of_the_same_name_fail():
    shutil.copy(TIERED, rules := Path("house.toml"))
    file = make("r.md", "--rules house.toml")
    rules.write_text(re.sub(r"decks = \d", "decks = 3", rules.read_text("utf-8")), "utf-8")
    assert verify(file, rules=rules).status == "FAIL"


@pytest.mark.parametrize(
    ("made", "given", "cause"),
    [
        ("--rules tie-bonus", {}, "but standard was chosen"),
        ("--decks 8", {"decks": 6}, "6 decks was chosen"),
        ("--strategy war", {"strategy": "surrender"}, "surrender was chosen"),
        ("--set war.tie=2", {}, "but standard, 6 decks was chosen"),
        ("--set note=Generous", {"rules": None}, "rewords the rules"),
        ("--rules house.toml", {"rules": None}, "give that with --rules"),
        ("--rules house.toml --decks 3", {"rules": "house.toml"}, "3 decks, but house.toml"),
    ],
)
def test_a_report_cannot_choose_its_own_game(made, given, cause):
    shutil.copy(TIERED, "house.toml")
    result = verify(make("r.md", made), **given)
    assert not result.verdicts
    assert cause in result.unread[0].problem


def test_a_paytable_may_be_chosen_and_other_changes_agreed_to():
    rules = f"--rules {shlex.quote(str(PARTYPOKER))}"
    file = make("r.md", f"{rules} --paytable 'Bonus 11' --decks 2 --set aces=low")
    assert cli(f"verify {file} {rules} --decks 2 --set aces=low").startswith("PASS")


def test_its_claims_are_checked_only_if_the_verifier_gives_their_file(write):
    write("c.csv", "figure,claimed\nhouse edge,2.88%\n")
    file = make("r.md", "--claims c.csv")
    (unread,) = verify(file).unread
    assert "not at hand" in unread.problem
    assert verify(file, "c.csv")
    assert not verify(edited(file, "1 of 1 claim", "2 of 2 claim"), "c.csv")


def test_another_version_is_unread():
    file = make("r.md")
    file.write_text(file.read_text("utf-8").replace(warodds.__version__, "0.9.1"), "utf-8")
    assert "version 0.9.1" in verify(file).unread[0].problem


def test_a_printed_command_may_break_inside_an_option():
    file = edited(make("r.md", "--digits 3"), "--digits", "-- digits")
    (unread,) = verify(file).unread
    assert '"-- digits" where' in unread.problem  # only print may break it, but it was understood


def test_its_record_writes_no_file():
    assert not verify(edited(make("r.md"), "--output", "--plot p.png --output"))
    assert not verify(edited(make("r.md"), "--output report.md", "--output other.md"))
    assert sorted(path.name for path in Path().iterdir()) == ["edited.md", "r.md"]


def test_a_report_records_what_was_unread_and_what_was_allowed(write):
    write("c.csv", "Bet,Hold,Home edge\nmain,20%,2.88%\n")
    cli("report --claims c.csv --output r.html", code=2)
    assert '<p class="notice adverse">INCOMPLETE' in Path("r.html").read_text("utf-8")
    text = make("r.md", "--claims c.csv --read Home=house --allow-unread").read_text("utf-8")
    assert re.search(r"not read, as allowed.*\| Home +\| house", text, re.S)
    assert not verify("r.md", "c.csv", read={"Home": "house", "Hold": "ignore"})


def test_a_report_says_that_the_limits_cover_every_paytable():
    text = cli(f"report --rules {shlex.quote(str(PARTYPOKER))} --min-rtp 80% --format markdown")
    assert "hold. The RTP limits were tested under every paytable." in text
