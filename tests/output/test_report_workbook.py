import io
import re
import shutil
import subprocess

import openpyxl
import pytest

from tests.support import EXAMPLES, TIERED, game
from warodds import analyse, load_rules, report
from warodds.engine.figures import catalogue

LIGHTNING = EXAMPLES / "lightning-dragon-tiger.toml"
# A raise, a fee, a push and a tiered bet under a cap.
CHANGES = {"fee": "0.1", "war.raise": "1.5", "war.tie": 0, "side_bets.tie.max_win": 500}
GAME = game(TIERED, strategy="war", stake=3, settings=CHANGES)


def opened(made):
    return openpyxl.load_workbook(io.BytesIO(made.render("xlsx")))


def live_and_saved(made):
    file = io.BytesIO(made.render("xlsx"))
    return openpyxl.load_workbook(file), openpyxl.load_workbook(file, data_only=True)


def formulas(book):
    cells = (cell for sheet in book for row in sheet.rows for cell in row)
    return [(cell.parent.title, cell.coordinate) for cell in cells if cell.data_type == "f"]


def test_probabilities_are_formulas_over_the_counts():
    row = next(row for row in opened(report(game()))["tie bet"].rows if row[0].value == "tie")
    assert row[4].value == 7176
    assert re.fullmatch(rf"=E{row[4].row}/E\$\d+", row[5].value)


def test_every_formula_of_the_catalogue_is_saved_with_its_value():
    live, saved = live_and_saved(report(GAME))
    rows = {f"{row[0].value} per {row[3].value}": row[1] for row in live["main bet"].rows}
    for figure in (each for each in catalogue("main").values() if each.formula):
        cell = rows[f"{figure.label} {figure.per_for('main')}".replace("^2", " squared")]
        assert cell.data_type == "f"
        exact = float(GAME.figure(figure.name))
        assert saved["main bet"][cell.coordinate].value == pytest.approx(exact, rel=1e-14)


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize(
    "analysis",
    [
        pytest.param(analyse(GAME.rules, stake=3, side_stakes={"tie": 2}), id="staked"),
        pytest.param(game(LIGHTNING), id="surcharge", marks=pytest.mark.long),
    ],
)
def test_libreoffice_calculates_the_value_that_was_saved_with_every_formula(analysis, tmp_path):
    made = report(analysis, confidence="99%")
    live, saved = live_and_saved(made)
    live.save(tmp_path / "bare.xlsx")  # openpyxl drops the values, so all must be calculated
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*convert, "bare.xlsx"], check=True, timeout=300, cwd=tmp_path)
    calculated = openpyxl.load_workbook(tmp_path / "out" / "bare.xlsx", data_only=True)
    assert {sheet for sheet, _ in formulas(live)} > {"main bet", "tie bet"}
    for sheet, cell in formulas(live):
        expected = pytest.approx(saved[sheet][cell].value, rel=1e-11)
        assert calculated[sheet][cell].value == expected, live[sheet][cell].value


@pytest.mark.parametrize(
    "text", ["=1+1", "{=1+1}", "<r>x</r>", "http://a", "a!A1", "&P 'x'[]", "7"]
)
def test_users_text_stays_text(text):
    bet = {"pays": [{"on": "tie", "odds": 9}]}
    rules = load_rules(decks="inf", settings={"name": text, "side_bets": {text: bet}})
    book = opened(report(analyse(rules), fields={text: text}))
    cells = [cell for row in book["Determination"].rows for cell in row if cell.value == text]
    assert [(cell.data_type, cell.hyperlink) for cell in cells] == [("s", None)] * 4


def test_an_ampersand_is_no_code_in_the_footer():
    sheet = opened(report(game(), fields={"Report": "R&G&P"}, brief=True))["Determination"]
    assert "R&&G&&P" in sheet.oddFooter.left.text.replace("&B&B", "")


def test_names_that_shorten_alike_get_sheets_of_their_own():
    bets = {f"{'long ' * 7}{n}": {"pays": [{"on": "tie", "odds": n}]} for n in (7, 8, 9)}
    names = opened(report(game(decks=1, settings={"side_bets": bets}))).sheetnames
    assert len([name for name in names if name.startswith("long")]) == 3


def test_tabs_are_named_for_their_paytables_and_shoes():
    paytables = {"A": {}, "B": {"side_bets.tie.pays.1.odds": 11}, "C": {"war.tie": 2}}
    names = opened(report(game(decks=1, settings={"paytables": paytables}))).sheetnames
    assert names[3:7] == ["A, B - main bet", "C - main bet", "A, C - tie bet", "B - tie bet"]
    names = opened(report(game(decks=1, settings={"approved_decks": [1, 2]}))).sheetnames
    assert names[3:5] == ["main bet 1D", "main bet 2D"]


def test_a_figure_on_any_sheet_is_a_number():
    sheet = opened(report(game(), brief=True))["Determination"]
    cell = [row for row in sheet.rows if row[0].value == "tie"][-1][1]
    assert (cell.value, cell.number_format) == (pytest.approx(253 / 311), "#,##0.0000%")
