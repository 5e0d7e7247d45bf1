import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

from tests.support import EXAMPLES, cli, flat, game
from warodds import report


@pytest.mark.parametrize("form", ["html", "markdown", "json"])
def test_the_same_inputs_give_the_same_bytes_in_any_folder(form, write, tmp_path):
    claims = write("claims.csv", "figure,claimed\nhouse edge,2.88%\n")
    text = cli(f"report --claims {claims} --format {form}")
    assert text == cli(f"report --claims '{tmp_path / claims}' --format {form}")
    assert hashlib.sha256(Path(claims).read_bytes()).hexdigest() in text


def test_the_page_has_every_section_and_needs_no_other_file():
    page = report(game("player-dealer")).render().decode()
    titles = [
        "Summary",
        "Rules",
        "Wagers",
        "Strategy",
        "Player-dealer",
        "Deck count",
        "Derivation",
        "Record",
    ]
    assert re.findall("<h2>(.*)</h2>", page) == titles
    assert "<svg" in page
    assert not re.search(r'src=|href="[^#]|url\(', page)


def test_the_volatility_band():
    band = json.loads(report(game()).render("json"))["volatility"]["bands"]["main"][1]
    # 0.9712287 -+ 1.9599640 x 1.0497138 / 100
    assert (band["rounds"], band["low"]["decimal"], band["high"]["decimal"]) == (
        10_000,
        "0.950655",
        "0.991803",
    )


def test_a_failed_claim_is_reported_and_sets_the_exit_code(write):
    cli("report --claim house_edge=2.33% --output report.md", code=1)
    assert "Possibly the figure with the tie bonus" in flat(Path("report.md").read_text())


def test_the_report_never_replaces_its_claims(write):
    claims = write("claims.md", "figure,claimed\nhouse edge,2.88%\n")
    assert "it is an input" in cli(f"report --claims {claims} --output {claims}", code=2)


def test_probabilities_are_formulas_over_the_counts(write):
    report(game()).save("report.xlsx")
    row = next(
        row
        for row in openpyxl.load_workbook("report.xlsx")["tie bet"].rows
        if row[0].value == "tie"
    )
    assert row[3].value == 7176
    assert re.fullmatch(rf"=D{row[3].row}/D\$\d+", row[4].value)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_computes_the_exact_figures_from_the_formulas(write, tmp_path):
    analysis = game(EXAMPLES / "tiered-tie-bet.toml", stake=3, settings={"fee": "0.1"})
    report(analysis).save("report.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "out",
        "report.xlsx",
    ]
    subprocess.run(convert, check=True, capture_output=True, timeout=300)
    book = openpyxl.load_workbook("out/report.xlsx", data_only=True)
    for bet in ("main", "tie"):
        values = {row[0]: row[1] for row in book[f"{bet} bet"].values}
        for name in (
            "house_edge",
            "rtp_wagered",
            "win_probability",
            "hit_frequency",
            "true_odds",
            "standard_deviation",
        ):
            assert values[name] == pytest.approx(float(analysis.figure(f"{bet}.{name}")), rel=1e-12)


def test_claims_for_other_rules_are_refused_and_other_shoes_are_flagged(write):
    other = write("other.csv", "rules,figure,claimed\ndragon-tiger,RTP,96.27%\n")
    assert "was chosen" in cli(f"report --claims {other} --format markdown", code=2)
    decks = write("decks.csv", "decks,house edge\n8,2.90%\n")
    assert "Some are for other" in cli(f"report --claims {decks} --format markdown")


def test_carried_claims_keep_their_own_stake():
    assert "294.75" in cli("report --rules player-dealer --stake 25 --format markdown")


def test_a_failed_submission_is_hashed_and_protected_like_any_other(write):
    claims = write("claims.md", "figure,claimed\nhouse edge,9.99%\n")
    assert "it is an input" in cli(f"report --claims {claims} --output {claims}", code=2)
    data = json.loads(cli(f"report --claims {claims} --format json", code=1))
    assert (data["verification"]["passed"], data["inputs"][0]["file"]) == (False, claims)
