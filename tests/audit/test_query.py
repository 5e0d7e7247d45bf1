"""--query: its recipes, its record, and what it cannot reach."""

import shutil
import socket
from pathlib import Path

import pytest

from tests.support import ROOT, cli, flat
from warodds import InputError, audit_files


@pytest.fixture(autouse=True)
def examples(write, tmp_path):
    shutil.copytree(ROOT / "examples" / "audit", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("recipe", ["ledger.sql", "nested.sql", "filter.sql"])
def test_each_recipe_runs_as_its_comment_says(recipe):
    command = Path(recipe).read_text().splitlines()[1].removeprefix("-- warodds ")
    assert "PASS: no finding" in cli(command)


def test_the_ledger_and_the_nested_file_give_the_same_play():
    ledger = audit_files("ledger.csv", "cards.csv", query="ledger.sql")
    assert ledger.tests == audit_files("nested.jsonl", query="nested.sql").tests
    assert (ledger.query.rows_in, ledger.query.rows_out) == ({"ledger": 73, "cards": 40}, 51)
    assert all(x in flat(ledger.as_text()) for x in ("73 rows of ledger", "FULL JOIN cards"))


def test_the_ledger_recipe_loses_nothing(write):
    ledger, cards = Path("ledger.csv").read_text(), Path("cards.csv").read_text()
    write("ledger.csv", ledger.replace("CREDIT,MAIN,50.00", "CREDIT,MAIN,49.99", 1))
    (pattern,) = audit_files("ledger.csv", "cards.csv", query="ledger.sql").findings
    assert pattern.owed.to_players * 100 == 1
    write("cards.csv", cards.rstrip().rpartition("\n")[0])
    assert "lacks" in audit_files("ledger.csv", "cards.csv", query="ledger.sql").problems[0]


def test_sums_of_money_are_exact(write):
    write("My Bets.csv", "p,d,amount\n" + "K,2,0.1\n" * 3)
    write("q.sql", "SELECT p, d, sum(amount) AS stake, 0.3 AS net FROM my_bets GROUP BY ALL;")
    assert audit_files("My Bets.csv", query="q.sql").passed


def test_a_file_that_the_query_does_not_read_is_open():
    result = audit_files("hands.csv", "cards.csv", query="filter.sql")
    assert 'does not read "cards"' in result.problems[0]


@pytest.mark.parametrize(
    "query",
    [
        "COPY hands TO 'copy.csv'",
        "SELECT * FROM hands; COPY hands TO 'copy.csv'",
        "SET enable_external_access = true",
        "SELECT * FROM hands, 'cards.csv'",
        "SELECT * FROM hands, read_text('totals.csv')",
        "SELECT * FROM hands, glob('*')",
        "SELEC * FROM hands",
        "SELECT nothing FROM hands",
    ],
)
def test_a_query_is_one_select_of_the_files_named(write, query):
    with pytest.raises(InputError, match=r"q\.sql: .*(one SELECT|cannot be run)"):
        audit_files("hands.csv", query=write("q.sql", query))
    assert not Path("copy.csv").exists()


def test_a_query_cannot_reach_the_network(write):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/cards.csv"
        with pytest.raises(InputError, match="cannot be run"):
            audit_files("hands.csv", query=write("q.sql", f"FROM hands, read_csv('{address}')"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
