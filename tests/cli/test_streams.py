"""The program beside pipes, logs, full disks and a notebook's settings."""

import errno
import io
import os
import subprocess
import sys
import tomllib

import openpyxl
import pytest

from tests.support import ROOT, cli
from warodds import __main__, docs, load_rules, report, to_toml
from warodds.cli import app

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
FAILS = "verify --claim house_edge=9.9%"


def shell(line, **environment):
    script = f'"{sys.executable}" -m warodds {line}'
    env = os.environ | {"PYTHONPATH": str(ROOT), **environment}
    return subprocess.run(
        ["sh", "-c", script], capture_output=True, text=True, check=False, env=env
    )


@pytest.mark.long
@posix
@pytest.mark.parametrize("ending", ["/dev/stdout >>", "/dev/fd/3 3>>", "link >>"])
def test_output_to_an_open_stream_keeps_the_log_behind_it(ending, write, tmp_path):
    (tmp_path / "link").symlink_to("/dev/stdout")
    assert shell(f"rules --output {ending} {write('log', 'before')}").returncode == 0
    assert (tmp_path / "log").read_text() == "before" + cli("rules")


@posix
@pytest.mark.parametrize("name", ["/dev/fd/987", "/dev/fd/" + "9" * 30, "loop"])
def test_a_stream_that_is_not_open_is_bad_input(name, write, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert f"cannot write {name}" in cli(f"rules --output {name}", code=2)


@posix
@pytest.mark.parametrize("redirection", [">&-", pytest.param(">/dev/full", marks=full)])
def test_output_that_cannot_be_written_is_one_sentence(redirection):
    result = shell(f"rules {redirection}")
    assert result.returncode == 2
    assert result.stderr.startswith("Error: cannot write the output")
    assert result.stderr.count("\n") == 1


@pytest.mark.long
@posix
@pytest.mark.parametrize("redirection", ["2>&-", pytest.param("2>/dev/full", marks=full)])
@pytest.mark.parametrize(
    ("command", "code"), [("odds --set side_bets.tie.pays.1.in_a_row=3", 0), ("odds --decks 0", 2)]
)
def test_standard_error_never_changes_the_exit_code(command, code, redirection):
    result = shell(f"{command} {redirection}")
    assert result.returncode == code
    assert not result.stdout.startswith(("Warning", "Error"))


def test_a_closed_pipe_as_windows_reports_it_keeps_the_verdict(monkeypatch):
    monkeypatch.setattr(__main__.gc, "freeze", lambda: None)
    monkeypatch.setattr(__main__, "_write", lambda *_: errno.EINVAL)
    monkeypatch.setattr(sys, "argv", ["warodds", *FAILS.split()])
    with pytest.raises(SystemExit, match="1"):
        __main__.main()


def test_typer_is_left_to_read_the_arguments_and_so_to_expand_wildcards(monkeypatch):
    asked = []
    monkeypatch.setattr(__main__.gc, "freeze", lambda: None)
    monkeypatch.setattr(app, "run", lambda arguments: asked.append(arguments) or app.Reply(0))
    monkeypatch.setattr(sys, "argv", ["warodds", "verify", "*.csv"])
    with pytest.raises(SystemExit):
        __main__.main()
    assert asked == [None]


@posix
def test_a_notebooks_backend_does_not_stop_a_plot(write, tmp_path):
    assert shell("seats 2 --plot a.svg", MPLBACKEND="module://not_installed").returncode == 0
    assert (tmp_path / "a.svg").stat().st_size


@pytest.mark.parametrize("character", ["\uffff", "\ufffe", "\x0b"])
def test_a_character_that_xml_forbids_does_not_corrupt_the_workbook(character):
    bet = {"pays": [{"on": "tie", "odds": 9}]}
    names = {"name": f"a{character}", "note": character + ".", "side_bets": {f"b{character}c": bet}}
    book = openpyxl.load_workbook(io.BytesIO(report(load_rules(settings=names)).render("xlsx")))
    assert book.sheetnames


@posix
def test_docs_keep_the_backslashes_of_a_windows_path(write):
    name = write("rules\\house.toml", to_toml("tie-bonus"))
    assert docs.figure(f"compare house_edge --rules {name}") == "2.3301%"


def test_markdown_pads_by_the_width_on_screen_whatever_else_is_installed():
    text = cli("compare rtp --vary name=戦争戦争戦争,abcdefghijkl --format markdown")
    wide, narrow = (line for line in text.splitlines() if "97.1229%" in line)
    assert wide.replace("戦争戦争戦争", "abcdefghijkl") == narrow


def test_mpmath_is_held_to_what_a_released_sympy_accepts():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert any(each.startswith("mpmath") and "<1.4" in each for each in project["dependencies"])
