import pytest
from sympy import Rational

from tests.support import EXAMPLES, cli, cli_json, flat, game
from warodds import InputError, Rules, load_rules, to_toml
from warodds.exact import percent
from warodds.game.varying import every_paytable

PARTYPOKER = EXAMPLES / "partypoker-nj.toml"


@pytest.fixture
def filed(write):
    """Writes a preset with these lines after it, and returns the file's name."""
    return lambda text, rules="standard": write("filed.toml", to_toml(rules) + text)


@pytest.mark.parametrize(("version", "rtp"), [("No Bonus", "97.32%"), ("Bonus", "97.83%")])
@pytest.mark.parametrize(("odds", "edge"), [(10, "58/311"), (11, "35/311"), (12, "12/311")])
def test_each_version_that_partypoker_files(version, rtp, odds, edge):
    chosen = game(PARTYPOKER, paytable=f"{version} {odds}".upper())
    assert percent(chosen.figure("rtp_wagered"), 2) == rtp
    assert chosen.figure("tie.house_edge") == Rational(edge)
    assert chosen.figure("second_tie.rtp") == (odds + 1) * Rational(1181, 15965)
    assert chosen.rules.label == f"partypoker-nj.toml, paytable {version} {odds}"
    assert not chosen.rules.paytables


def test_the_rules_as_written_are_covered_once(filed):
    assert list(every_paytable(load_rules(PARTYPOKER))) == list(load_rules(PARTYPOKER).paytables)
    assert list(every_paytable(load_rules(filed("[paytables.B]\nwin = 2")))) == ["", "B"]


def test_rules_and_odds_name_the_paytables():
    text = flat(cli(f"rules '{PARTYPOKER}'"))
    assert "No Bonus 10 no change No Bonus 11 tie bet, on tie pays 11 to 1" in text
    assert cli_json(f"rules '{PARTYPOKER}'")["description"][-3] == (
        'Paytable "Bonus 10" changes 1 rule. '
        "War tied: the bet pushes and the raise pays 2 to 1 (net +2)."
    )
    assert "for the base rules" in cli(f"odds --rules '{PARTYPOKER}'")
    assert "second_tie bet" not in cli(
        f"odds --rules '{PARTYPOKER}' --set side_bets.second_tie=none"
    )
    assert "as written" not in cli(f"odds --rules '{PARTYPOKER}' --paytable 'Bonus 10'")


def test_paytables_apply_in_order_and_before_other_changes(filed):
    name = filed("[paytables.A]\nwin = 2\ndecks = 1\n[paytables.B]\nwin = 3")
    assert [load_rules(name, paytable=list(order)).win for order in ("AB", "BA")] == [3, 2]
    changed = load_rules(name, paytable=["A", "B"], settings={"win": 4})
    assert (changed.win, changed.decks) == (4, 1)
    assert changed.label == "filed.toml, paytable A, paytable B, win = 4"


@pytest.mark.parametrize(
    ("lines", "settings"),
    [
        ("war.tie = 2", {"war.tie": 2}),
        ('war.tie.raise = "2 to 1"', {"war.tie.raise": 2}),
        ("war.tie = { pot = 4 }", {"war.tie": {"pot": 4}}),
        ('"war.tie.pot" = 4', {"war.tie": {"pot": 4}}),
        ('war.tie = { bet = "none", raise = "none", net = 2 }', {"war.tie": 2}),
        ('war.lose = "lose 1/2"', {"war.lose": {"total": "lose 1/2"}}),
        ("war.burn = { before_player = 1 }", {"war.burn.before_player": 1}),
        ("remove = { A = 4, K = 1 }", {"remove": "Ax4 K"}),
        ('dealer = "none"\nfee = 0.1', {"dealer": None, "fee": "1/10"}),
        ('side_bets.tie = "none"', {"side_bets": {}}),
        (
            '[paytables.B.side_bets."a b"]\npays = [{ on = "tie", odds = 0.75 }]',
            {"side_bets.a b.pays": [{"on": "tie", "odds": "3 to 4"}]},
        ),
    ],
)
def test_a_paytable_is_its_settings_and_is_written_back(filed, write, lines, settings):
    rules = load_rules(filed(f"[paytables.B]\n{lines}"))
    again = load_rules(write("again.toml", to_toml(rules)))
    assert dict(again) == dict(rules)
    assert dict(load_rules(again, paytable="B")) == dict(load_rules(settings=settings))


def test_lines_keep_the_numbers_that_they_have_in_the_file(filed):
    lines = '[paytables.B.side_bets.tie.pays]\n1 = "none"\n2 = "none"\n3.odds = 60'
    rules = load_rules(filed(lines, "repeated-war"), paytable="B")
    assert [(x.in_a_row, x.odds) for x in rules.side_bets["tie"].pays] == [(3, 60), (4, 200)]


@pytest.mark.parametrize("name", ["1", "v1.2", 'a "b" \\', "none", "Tablé ♠", "[x], y=z"])
def test_any_name_serves_for_a_paytable_or_a_bet(name, write):
    bet = {"pays": [{"on": "tie", "odds": 1}]}
    paytable = {"side_bets": {name: {"pays": {1: {"odds": Rational(5, 2)}}}}}
    rules = Rules(name="x", tie={"surrender": 1}, side_bets={name: bet}, paytables={name: paytable})
    again = write("again.toml", to_toml(rules))
    assert game(again, paytable=name).figure(f"{name}.payout") == Rational(5, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[paytables.B]\nwar = "none"\ntie = "none"', 'paytable "B": no choice is left on a tie'),
        ("[paytables.B]\nwar.rase = 2", r'paytable "B": \[war\]: unknown key "rase"'),
        ("[paytables.B]\nside_bets.tie.pays.2.odds = 2", 'paytable "B".*unknown item "2"'),
        ('[paytables.B]\nwar.raise = 2\n"war.raise" = 2', '"war.raise" is set twice'),
        ('[paytables.B]\nwar = "none"\n"war.raise" = 2', '"war.raise" is set twice'),
        ("[paytables.B]\npaytables.C.win = 2", 'cannot change "paytables.C.win"'),
        ("[paytables.B]\nname = 2020-01-01", r"paytables.B.*not a date"),
        ("[paytables.B]\n[paytables.b]", "the same name"),
        ("[paytables]\nB = 2", "expected a table of changes"),
        ("[paytables.B]\nwin = " + "[" * 50 + "]" * 50, "nested more deeply"),
        ("[paytables.B]\n" + "".join(f"k{n} = 1\n" for n in range(2001)), "at most 2,000 keys"),
        ("".join(f"[paytables.{n}]\n" for n in range(51)), "at most 50"),
    ],
    ids=lambda text: text[:40],
)
def test_a_fault_in_any_paytable_is_a_fault_in_the_file(filed, text, message):
    with pytest.raises(InputError, match=f"filed.toml.*{message}") as fault:
        load_rules(filed(text))
    assert len(fault.value.problems) == 1


def test_a_paytable_that_is_unknown_or_contradicts_another_is_named(filed):
    name = filed('[paytables.A]\nwar = "none"\n[paytables.B]\ntie = "none"')
    assert 'unknown paytable "C": use A or B.' in cli(f"odds --rules {name} --paytable C", 2)
    assert "there are none" in cli("odds --paytable A", 2)
    assert 'paytable "B": no choice' in cli(f"odds --rules {name} --paytable A --paytable B", 2)


@pytest.mark.parametrize(
    "changes", [{"decks": 8}, {"tie_pays": 9}, {"settings": {"side_bets.tie": None}}]
)
def test_an_option_holds_under_each_paytable_as_if_that_were_chosen(changes):
    single = {"decks": 1, "side_bets.tie.pays.1.odds": 15, "war.tie": 2}
    rules = load_rules(settings={"paytables": {"S": single}})
    covered = every_paytable(load_rules(rules, **changes))["S"]
    assert covered.to_dict() == load_rules(rules, paytable="S", **changes).to_dict()


def test_an_option_that_a_paytable_would_undo_needs_one_to_be_chosen():
    rules = load_rules(settings={"paytables": {"S": {"remove": "A"}}})
    with pytest.raises(InputError, match='paytable "S" also sets "remove"'):
        load_rules(rules, remove="K")
