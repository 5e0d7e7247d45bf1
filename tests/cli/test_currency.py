import re

import pytest

from tests.support import cli, flat
from warodds import InputError, load_rules, to_toml
from warodds.cli.app import COMMANDS
from warodds.exact import money

LINES = {
    "odds": "--side tie=5",
    "rounds": "5 --at-least 5",
    "seats": "2",
    "compare": "dealer.required_balance dealer.net --table I --outcome lose",
    "formula": "dealer.edge",
    "solve": "dealer.fee dealer.edge=0",
    "verify": "--claim dealer.edge=9.9% --min-rtp 50%",
    "report": "--format markdown",
    "settle": "Kh 4s",
    "shoe": "--cut 26",
    "bankroll": "100",
}


@pytest.fixture
def pounds(write):
    settings = {
        "currency": "£",
        "claims": [],
        "fee": "0.1",
        "dealer.fee": "0.2",
        "limits": {"minimum": 1, "maximum": 50},
        "side_bets.tie": {"pays": [{"on": "tie", "odds": 13}], "max_win": 20},
        "side_bets.tie.limits.maximum": 10,
    }
    return write("uk.toml", to_toml(load_rules("player-dealer", decks=1, settings=settings)))


def assert_in_pounds(text):
    assert "£" in text
    assert not re.findall(r".{,30}(?:\$|dollar|\bcents?\b).{,30}", text, re.IGNORECASE)


@pytest.mark.parametrize(
    "name", sorted({each.__name__ for each in COMMANDS} - {"rules", "diff", "audit", "review"})
)
def test_no_command_speaks_of_dollars_in_a_game_of_pounds(name, pounds):
    line = f"{name} {LINES.get(name, '')} --rules {pounds} --stake 10"
    assert_in_pounds(cli(line, code=int(name == "verify")))


def test_nor_do_the_rules_or_a_difference(pounds, write):
    assert_in_pounds(cli(f"rules {pounds}"))
    assert_in_pounds(cli(f"rules {pounds} --format toml"))
    other = write("new.toml", to_toml(load_rules(pounds, settings={"fee": 1})))
    assert_in_pounds(cli(f"diff {pounds} {other} --stake £10"))


def test_a_code_stands_apart_from_its_amount():
    assert money(-load_rules().win * 1200, currency="EUR") == "-EUR 1,200.00"


def test_a_stake_in_another_currency_is_refused():
    assert "not in the game's currency, £" in cli("odds --set currency=£ --stake '$10'", 2)


def test_a_heading_gives_the_stake_that_a_side_bet_is_held_to():
    limits = "--set side_bets.tie.limits.maximum=100 --set side_bets.tie.max_win=500"
    for command in ("rounds 5 --bet tie", "verify --claim tie.rtp=44.37%"):
        assert "($100.00 on tie, to keep" in flat(cli(f"{command} {limits} --stake 200"))


@pytest.mark.parametrize(
    "amount",
    [
        'fee = "{}1"',
        'limits.maximum = "{}500"',
        'side_bets.tie = {{ max_win = "{}50", pays = [{{ on = "tie", odds = 10 }}] }}',
        'dealer = {{ fee = 1, tables = [{{ name = "I", minimum = "{}2", maximum = 9 }}] }}',
        'paytables.high.limits.minimum = "{}25"',
    ],
)
def test_the_rules_hold_no_amount_in_another_currency(write, amount):
    rules = 'currency = "£"\ntie.surrender = 1\n' + amount
    assert load_rules(write("own.toml", rules.format("£"))).currency == "£"
    with pytest.raises(InputError, match="not in the game's currency, £"):
        load_rules(write("other.toml", rules.format("€")))
