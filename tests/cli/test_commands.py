import csv
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import EVERY_GAME, cli, cli_json, flat
from warodds import __version__, load_rules, progress
from warodds.cli import progress_bar
from warodds.output.formats import FORMATS

COMMANDS = [
    "odds",
    "explain",
    "rules --decks 8",
    "compare house_edge variance --decks 1-2,inf",
    "formula house_edge",
    "solve win house_edge=0",
    "verify --claim house_edge=>1.1% --min-rtp 50%",
    "removal",
    "seats 3 --strategy surrender",
    "rounds 30",
]


def program(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "warodds", *arguments], text=True, check=False, **options
    )


def test_odds_leads_with_the_three_figures():
    assert [flat(line) for line in cli("odds").splitlines()[2:5]] == [
        "house edge 142853/4965115 2.8771%",
        "tie bet, 10 to 1 58/311 18.6495% house edge; 12.52 to 1 is fair",
        "player-dealer edge 1981503/198604600 0.9977% after 1.75% commission",
    ]


def test_json_holds_exact_strings_and_the_game():
    data = cli_json("odds --remove Kh --digits 6")
    assert data["figures"]["house_edge"] == {"exact": "142853/4965115", "decimal": "0.028771"}
    assert data["figures"]["standard_deviation"]["exact"] is None
    assert (data["schema"], data["shoe"]["cards"], data["strategy"]["play"]) == (
        1,
        311,
        "always war",
    )


def test_dealer_tells_the_advertised_edge_straight():
    text = flat(cli("dealer --rules player-dealer --stake 300"))
    assert "That claim does not hold: the edge is 0.9977%" in text
    assert "1.5% 1.3771% 2735051/198604600" in text
    assert "The claim fits a commission of 1.5% of the initial bet." in text
    assert "$5.25 +$294.75" in text
    assert "That claim holds" in flat(
        cli("dealer --rules player-dealer --commission 1.5% --commission-on initial")
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve commission dealer.edge=1.4%", "pays this share of total bets."),
        ("solve commission dealer.edge=1% --commission-on initial", "share of the initial bet."),
        ("solve win dealer.edge=0", "The player-dealer pays 1.75% of total bets."),
        ("formula dealer.edge", "The player-dealer pays 1.75% of total bets."),
        ("formula dealer.edge --keep commission", "pays this share of total bets."),
        ("rounds 3 --bet dealer", "pays 1.75% of total bets"),
        ("removal --left 10", "Gains are in bets."),
        ("removal --left 10 --stake 5", "Gains are in money."),
        ("shoe --rules dragon-tiger --decks 1 --cut 40", "Gains are in bets."),
        ("shoe --decks 1", '"pp" is percentage points'),
        ("bankroll --bet dealer --risk 5%", "Kelly stake, of the balance 0.009073"),
        ("diff standard player-dealer", '"RTP (wagered)" is per amount wagered'),
        ("seats 2", "variances in their square. The bank's worst case is before any commission"),
        (
            "verify --claim house_edge=2.88% --claim RTP=97.32% --claim tie.rtp=81.35%",
            "Bases: house_edge per initial bet; rtp_wagered per amount wagered; "
            "tie.rtp per unit staked.",
        ),
    ],
)
def test_a_number_says_what_it_is_per(command, words):
    assert words in flat(cli(command))


def test_an_outcome_table_says_what_its_pays_are_per(write):
    table = write("c.csv", "Outcome,Pays\nTie,10\nLose,-1\n")
    assert "Bases: the tie bet's pays and returns per unit staked." in cli(
        f"verify {table} --bet tie"
    )


def test_explain_shows_the_real_counts():
    text = cli("explain")
    assert "(13 x 24 x 23) / (312 x 311)" in text
    assert "2496139/4965115 = 0.502735" in text


def test_odds_says_when_the_strategy_changes_a_side_bet():
    assert "The strategy changes this bet's value" in cli("odds --rules repeated-war")
    dealt = "--set side_bets.tie.dealt_after_surrender=true"
    assert "The strategy changes" not in cli(f"odds --rules repeated-war {dealt}")


def test_one_call_prints_the_published_table():
    games = "--rules tie-bonus --rules standard --strategy war,surrender"
    rows = list(
        csv.reader(
            cli(
                f"compare house_edge tie.house_edge --decks 1-8 {games} --digits 2 --format csv"
            ).splitlines()
        )
    )
    assert rows[0][1] == "tie-bonus, always war: house_edge"
    assert set(rows[6]) == {"6", "2.33%", "2.88%", "3.70%", "18.65%"}


ASKED = [
    pytest.param(command, rules, marks=() if rules == "standard" else pytest.mark.long)
    for command in [*COMMANDS, "dealer --commission 2% --stake 1000"]
    for rules in EVERY_GAME
    if not (command.startswith(("seats", "dealer")) and load_rules(rules).multiplier)  # refused
]


@pytest.mark.parametrize(("command", "rules"), ASKED, ids=lambda x: Path(x).name)
def test_text_fits_80_columns(command, rules):
    assert 20 < max(map(len, cli(f"{command} --rules '{rules}'").splitlines())) <= 80


@pytest.mark.long
@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("command", [*COMMANDS, "dealer", "removal --left 20"])
def test_every_command_names_its_game_in_every_format(command, form, write):
    name = f"out{FORMATS[form][0]}"
    cli(f"{command} --output {name}")
    assert Path(name).read_text() == cli(f"{command} --format {form}")
    assert "standard" in Path(name).read_text()


@pytest.mark.parametrize(
    "command", ["compare rtp --decks 1-3", "removal", "removal --left 9-12", "seats 2", "rounds 9"]
)
def test_plots_are_drawn(command, write):
    cli(f"{command} --plot chart.svg")
    assert "always war" in Path("chart.svg").read_text()


def test_a_png_is_a_png(write):
    cli("compare rtp variance --plot chart.png")
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


def test_without_matplotlib_plot_says_how_to_get_it(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert '"warodds[plot]"' in cli("seats 2 --plot chart.png", code=2)


def test_an_input_is_never_replaced_and_bad_input_keeps_the_old_file(write):
    cli("rules tie-bonus --output house.toml")
    before = Path("house.toml").read_text()
    assert "it is an input" in cli("rules ./house.toml --output house.toml", code=2)
    cli(f"odds --decks 0 --output {write('old.txt', 'old')}", code=2)
    assert (Path("house.toml").read_text(), Path("old.txt").read_text()) == (before, "old")
    assert sorted(path.name for path in Path().iterdir()) == ["house.toml", "old.txt"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("odds tie-bonus", '"tie-bonus" follows no option: put --rules before it. See'),
        ("seats 7 house.toml", '"house.toml" follows no option: put --rules before it. See'),
        ("bankroll 200 10", '"10" follows no option. See "warodds bankroll --help".'),
        ("compare edge", 'Did you mean "house_edge" or "dealer.edge"?'),
        ("compare tie.edge", 'Did you mean "tie.house_edge" or'),
        ("compare net", 'Did you mean "dealer.net"?'),
    ],
)
def test_a_natural_mistake_is_pointed_the_right_way(command, words):
    assert words in cli(command, code=2)


def test_compare_divides_a_list_of_presets_but_not_the_name_of_a_file(write):
    apart = cli("compare rtp --rules standard --rules tie-bonus")
    assert cli("compare rtp --rules standard,tie-bonus") == apart
    named = write("standard,new.toml", cli("rules tie-bonus --format toml"))
    assert "97.6699%" in cli(f"compare rtp --rules {named}")


def test_diff_deals_both_sides_from_the_decks_asked_for():
    edge = cli_json("diff standard tie-bonus --decks 1")["figures"]["house_edge"]
    assert (edge["old"]["decimal"], edge["new"]["decimal"]) == ("0.024154", "0.020648")


def test_a_negative_count_is_explained():
    assert "cannot be negative" in cli("rounds -5", code=2)


def test_the_program_reports_its_version_and_bad_input():
    assert program("--version", capture_output=True).stdout == f"warodds {__version__}\n"
    result = program("odds", "--decks", "x", capture_output=True)
    assert (result.returncode, result.stdout, result.stderr[:7]) == (2, "", "Error: ")


def test_shell_completion_offers_the_presets():
    asking = {
        "_WARODDS_COMPLETE": "complete_bash",
        "COMP_WORDS": "warodds odds --rules tie",
        "COMP_CWORD": "3",
    }
    assert program(capture_output=True, env=os.environ | asking).stdout.split() == ["tie-bonus"]


def test_a_closed_pipe_is_quiet_and_keeps_the_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    result = program("verify", "--claim", "house_edge=9.9%", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_ctrl_c_is_quiet(tmp_path):
    os.mkfifo(pipe := tmp_path / "rules.toml")
    command = [sys.executable, "-m", "warodds", "odds", "--rules", pipe]

    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=allow_interrupts) as process,
        pipe.open("w"),
    ):
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize(
    ("is_terminal", "quiet", "shown"), [(True, 0, True), (True, 10**12, False), (False, 0, False)]
)
def test_long_work_shows_a_bar_on_a_terminal_only(is_terminal, quiet, shown, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(progress_bar, "_QUIET_NANOSECONDS", quiet)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar.progress_bar():
        list(progress.track(range(3), 3, "Counting"))
    assert ("Counting" in capsys.readouterr().err) == shown


def test_a_comparison_gives_each_game_its_own_play():
    text = cli("compare house_edge --rules standard --rules dragon-tiger")
    assert "house edge (dragon-tiger, no war)" in text
    assert "always war" not in text.splitlines()[0]


def test_dealer_does_not_skip_a_misspelt_claim():
    assert 'Unknown word: "egde"' in cli(
        "dealer --rules player-dealer --set claims.2.figure=dealer.egde", code=2
    )


@pytest.mark.parametrize(
    "command", ["rounds 1000000 --stake 100", "solve tie-pays tie.standard_deviation=1e100"]
)
def test_irrational_values_print_to_any_number_of_digits(command):
    assert re.search(r"\.\d{100}\b", cli(f"{command} --digits 100"))
