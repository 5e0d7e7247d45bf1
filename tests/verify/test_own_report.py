"""A report verifies against its own rules, and stops verifying when anything in it changes."""

import random
import re
import shlex
import shutil
from functools import cache
from pathlib import Path

import pytest

import warodds
from tests.reading.programs import converted, printed
from tests.reading.support import repack
from tests.support import EVERY_GAME, EXAMPLES, TIERED, cli, cli_json, game

PARTYPOKER = EXAMPLES / "partypoker-nj.toml"
OPTIONS = (
    "--decks 8 --tie-pays 11 --stake 25 --side tie=5 --digits 7 --confidence 99% --strategy war "
    "--percent --min-rtp main=97% --min-rtp 80% --claim house_edge=2.90% --allow-truncated"
)
NUMBER = re.compile(r"(?<![\w#.,])\d+(?:[.,]\d+)*(?![\w;])")
LONG = pytest.mark.long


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


@cache
def plain_page():
    return cli("report --format html")


@cache
def plain_workbook():
    return make("plain.xlsx").read_bytes()


@pytest.fixture
def page(tmp_path):
    (file := tmp_path / "r.html").write_text(plain_page(), "utf-8")
    return file


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "ending"),
    [
        pytest.param(rules, ending, marks=[] if n == 3 * at + 1 else [LONG], id=f"{n}-{ending}")
        for n, rules in enumerate(EVERY_GAME)
        for at, ending in enumerate(["html", "md", "xlsx"])
    ],
)
def test_every_game_passes_with_every_wager_claimed(rules, ending):
    option = f"--rules {shlex.quote(str(rules))}"
    assert cli_json(f"verify {make(f'r.{ending}', option)} {option} --strict")["status"] == "PASS"


# The tests of print and of LibreOffice read the other two formats with the same options.
@pytest.mark.parametrize("ending", ["md", *(pytest.param(x, marks=LONG) for x in ("html", "xlsx"))])
def test_the_options_come_from_the_report(ending):
    assert verify(make(f"r.{ending}", OPTIONS))
    assert verify(make(f"r.{ending}", f"{OPTIONS} --brief"), rules=None, decks=8, stake=25)


@pytest.mark.parametrize("ending", ["html", "md", "xlsx"])
def test_a_report_from_the_library_passes(ending):
    own = game("tie-bonus", "surrender", stake="12.50", decks=2)
    warodds.report(own, digits=3, confidence="90%", brief=ending == "md").save(f"r.{ending}")
    assert verify(f"r.{ending}", rules="tie-bonus")


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "options"),
    [
        ("standard", OPTIONS),
        *(pytest.param(rules, "--min-rtp 1%", marks=LONG) for rules in EVERY_GAME),
    ],
    ids=lambda each: Path(each).stem[:20],
)
def test_a_printed_report_passes(tmp_path, rules, options):
    line = f"report --rules {shlex.quote(str(rules))} {options} --output r.html"
    cli(line, code=int(rules == "player-dealer"))  # two of the claims that it carries are wrong
    result = verify(printed(tmp_path / "r.html"), rules=rules)
    assert (result.problems, result.status) == ((), "PASS")


@pytest.mark.long
def test_a_workbook_passes_after_libreoffice_has_saved_it(tmp_path):
    made = make(tmp_path / "a.xlsx", OPTIONS), make(tmp_path / "b.xlsx", "--rules repeated-war")
    results = [verify(file, rules=None) for file in converted(made, "xlsx")]
    assert [(each.problems, each.status) for each in results] == [((), "PASS")] * 2


@pytest.mark.parametrize("ending", ["html", "md"])
@pytest.mark.parametrize("count", [3, pytest.param(60, marks=LONG)])
def test_no_number_can_be_changed_deleted_or_swapped(ending, count):
    file, chance = make(f"r.{ending}", "--rules online-fold"), random.Random(ending)
    text = file.read_text("utf-8")
    shown = re.sub(r"(?s)<head>.*</head>|<[^>]*>", lambda tag: " " * len(tag[0]), text)
    numbers = list(NUMBER.finditer(shown))
    for index in chance.sample(range(len(numbers) - 1), count):
        a, b = numbers[index : index + 2]
        changes = [f"{a[0][:-1]}{(int(a[0][-1]) + 1) % 10}", ""]
        changes = [change + text[a.end() : b.end()] for change in changes]
        if a[0] != b[0]:
            changes.append(b[0] + text[a.end() : b.start()] + a[0])
        file.write_text(text[: a.start()] + chance.choice(changes) + text[b.end() :], "utf-8")
        assert not verify(file, rules="online-fold"), text[a.start() - 40 : b.end()]


def test_a_wrong_number_has_its_place_and_its_correction(page):
    result = verify(edited(page, ">0.463023<", ">0.463024<"))
    (wrong,) = result.verdicts
    assert (result.status, wrong.place) == ("FAIL", "edited.html, table 6, D2")
    assert (wrong.claimed, wrong.correct) == ("0.463024", "0.463023")


BLANK, ONE = (f'<td {c}style="text-align: right;">' for c in ("", 'class="short" '))
EMPTY = '<td style="text-align: left;"></td>'
TAMPERINGS = {
    "derivation": ("= 23/311 = 0.073955", "= 23/311 = 0.073956"),
    "listing": ("decks = 6 ", "decks = 8 "),
    "heading": ("<h3>Main bet (6 decks", "<h3>Side bet (6 decks"),
    "blank cell": (f"{ONE}1.000000</td>{BLANK}</td>", f"{BLANK}</td>{ONE}1.000000</td>"),
    "added claim": ("<h2>Wagers</h2>", "<h2>Wagers</h2><p>The tie bet's RTP is 99%.</p>"),
    "added style": ("</style>", 'td:last-child::after {content: "9"}</style>'),
    "added word": ("decimals are rounded", "decimals are not rounded"),
    "missing row": (
        f'<tr><td class="short" style="text-align: left;">Reviewed by</td>{EMPTY * 3}</tr>',
        "",
    ),
    "hidden figure": (f"{ONE}0.463023", "<td hidden>0.463023"),
    "picture": ("<h2>Wagers</h2>", '<h2>Wagers</h2><img src="rtp.png">'),
    "verdict": ("so this report has no verdict", "and the verdict is PASS"),
    "reversed digits": (">0.463023<", '><bdo dir="rtl">0.463023</bdo><'),
    "contents": (">Wagers</a>", ">The RTP is 99%</a>"),
    "margin": ('content: "Math', 'content: "The RTP is 99%. Math'),
}


ADDITIONS = ("added claim", "picture", "contents")


@pytest.mark.parametrize("name", TAMPERINGS)
def test_a_changed_page_does_not_pass_and_only_an_addition_can_be_allowed(page, name):
    result = verify(edited(page, *TAMPERINGS[name]), allow_unread=True)
    if name in ADDITIONS:
        assert len(result.unread) == 1
    else:
        assert not result
        assert not any(verdict.holds for verdict in result.verdicts)


@pytest.mark.long
def test_a_wrong_number_and_added_text_are_found_in_print_too(page):
    for name in ("derivation", "added claim", "margin"):
        page = edited(page, *TAMPERINGS[name])
    result = verify(printed(page))
    assert [verdict.claimed for verdict in result.verdicts] == ["0.073956"]
    assert [each.text.split()[1] for each in result.unread] == ["tie", "RTP"]


@LONG
@pytest.mark.parametrize(
    "name", ["blank cell", "heading", "added word", "missing row", "added style", "verdict"]
)
def test_no_other_change_passes_in_print(page, name):
    assert not verify(printed(edited(page, *TAMPERINGS[name])), allow_unread=True)


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"<v>0.46302250", b"<v>0.47302250"), (b"23/311", b"2/31"), (b"<f>1/F", b"<f>2/F")],
)
def test_a_changed_workbook_does_not_pass(old, new):
    (file := Path("r.xlsx")).write_bytes(plain_workbook())
    repack(file, old, new)
    assert not verify(file, allow_unread=True)


def test_a_signature_and_a_field_are_open_until_they_are_reviewed(write):
    file = make("r.html", "--brief --field 'House edge=1.00%'")
    signed = EMPTY.replace("><", ">The examiner<")
    file = edited(file, f"Prepared by</td>{EMPTY}", f"Prepared by</td>{signed}")
    assert [x.text for x in verify(file).unread] == ["The examiner", "House edge: 1.00%"]
    cli(f"review {file} --output review.toml")
    review = Path("review.toml").read_text().replace('reviewer = ""', 'reviewer = "Someone"')
    write("review.toml", review.replace('decision = ""', 'decision = "irrelevant"'))
    assert verify(file, review="review.toml")


def test_other_rules_of_the_same_name_do_not_pass():
    shutil.copy(TIERED, rules := Path("house.toml"))
    file = make("r.md", "--rules house.toml --brief")
    rules.write_text(re.sub(r"decks = \d", "decks = 3", rules.read_text("utf-8")), "utf-8")
    result = verify(file, rules=rules)
    assert not result
    assert not any(verdict.holds for verdict in result.verdicts)


@pytest.mark.parametrize(
    ("made", "given", "cause"),
    [
        ("--rules tie-bonus", {}, 'it is for the rules "tie-bonus"'),
        ("--decks 8", {"decks": 6}, "its options change the rules"),
        ("--strategy war", {"strategy": "surrender"}, "another strategy or stake"),
        ("--set war.tie=2", {}, "its options change the rules"),
        ("--set note=Generous", {"rules": None}, "its options change the rules"),
        ("--rules house.toml", {"rules": None}, "give those with --rules"),
        ("--rules house.toml --decks 3", {"rules": "house.toml"}, "its options change the rules"),
    ],
)
def test_a_report_cannot_choose_its_own_game(made, given, cause):
    shutil.copy(TIERED, "house.toml")
    result = verify(make("r.md", f"{made} --brief"), **given)
    assert not result.verdicts
    assert cause in result.faults[0]


def test_a_paytable_may_be_chosen_and_other_changes_agreed_to():
    rules = f"--rules {shlex.quote(str(PARTYPOKER))}"
    file = make("r.md", f"{rules} --brief --paytable 'Bonus 11' --decks 2 --set aces=low")
    assert cli(f"verify {file} {rules} --decks 2 --set aces=low").startswith("PASS")


def test_its_claims_are_checked_only_if_the_verifier_gives_their_files(write):
    write("c.csv", "figure,claimed\nVorteil,2.88%\n")
    write("words.toml", 'Vorteil = "house edge"')
    file = make("r.md", "--brief --claims c.csv --read words.toml")
    assert 'rests on "c.csv" and "words.toml"' in verify(file).faults[0]
    assert verify(file, "c.csv", read=["words.toml"])
    assert not verify(edited(file, "1 of 1 claim", "2 of 2 claim"), "c.csv", read=["words.toml"])


def test_another_version_gets_no_verdict(page):
    result = verify(edited(page, warodds.__version__, "0.9.1"))
    assert not result.verdicts
    assert "from warodds 0.9.1" in result.faults[0]


@pytest.mark.parametrize(
    "option",
    [
        *(f"--{name} secret.toml" for name in ("rules", "claims", "review", "read", "plot")),
        *("--claims secret", "--read secret", "--read Game=secret.toml", "--output secret.md"),
        *("--claim rules=secret.toml", "--claim 'house edge, secret.toml=2.88%'"),
        *("--set rules=secret.toml", "--paytable secret.toml", "--format 'The RTP is 99%'"),
        *("--digits 'The RTP is 99%' --digits 4", "--field 'RTP=99%' --field RTP=x"),
    ],
)
def test_a_changed_record_does_not_pass_and_touches_no_file(option, write, monkeypatch):
    def spy(path, *arguments, **options):
        opened.add(path.stem)
        return open_file(path, *arguments, **options)

    file = edited(make("r.md", "--brief --digits 4"), "--output", f"{option} --output")
    for name in ("secret", "secret.toml"):
        write(name, warodds.to_toml("standard"))
    opened, open_file, before = set(), Path.open, set(Path().iterdir())
    monkeypatch.setattr(Path, "open", spy)
    assert not verify(file, rules=None, allow_unread=True)
    assert "edited" in opened
    assert "secret" not in opened
    assert set(Path().iterdir()) == before
