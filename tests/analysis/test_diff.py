import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests.support import BONUS_BET, EXAMPLES, build, cli, cli_json, flat, full_rules, shoes
from warodds import Rules, analyse, diff, load_rules, to_toml
from warodds.game.fields import Section
from warodds.game.rules import StatedClaim
from warodds.game.side_bets import Line

EVERY_KEY = {
    "limits": {"minimum": 1, "maximum": 100},
    "side_bets.tie.limits": {"minimum": 1, "maximum": 50},
    "side_bets.tie.max_win": "1/3",
    "fee": "1/3",
    "dealer.fee": "1/3",
}
REAL_CHANGES = {
    "currency": "£",
    "limits.minimum": "1.00001",
    "limits.maximum": 99,
    "decks": "inf",
    "approved_decks": [6, 8],
    "deck": "Ax9 Kx9",
    "remove": "A",
    "aces": "low",
    "win": 2,
    "fee": "0.3333",
    "tie.surrender": None,
    "war.raise": 2,
    "war.burn.before_player": 1,
    "war.burn.before_dealer": 1,
    "war.max_ties": 3,
    "war.win.bet": 1,
    "war.tie.raise": 2,
    "war.lose": -1,
    "side_bets.tie.placed": "on going to war",
    "side_bets.tie.dealt_after_surrender": True,
    "side_bets.tie.limits.maximum": 49,
    "side_bets.tie.max_win": "0.3333",
    "side_bets.tie.pays.1.on": "suited tie",
    "side_bets.tie.pays.1.in_a_row": 2,
    "side_bets.tie.pays.1.ranks": "A",
    "side_bets.tie.pays.1.losing_ranks": "A",
    "side_bets.tie.pays.1.suit": "clubs",
    "side_bets.tie.pays.1.colour": "red",
    "side_bets.tie.pays.1.same": "colour",
    "side_bets.tie.pays.1.odds": 11,
    "dealer.commission": "1%",
    "dealer.commission_on": "initial",
    "dealer.fee": "0.3333",
    "dealer.points.earned": 2,
    "dealer.points.spent": 2,
    "dealer.tables.1.minimum": "2.00001",
    "paytables.B.win": 2,
}
# Each of these needs other rules than those above.
RARER_CHANGES = {
    "suit_order": ("dragon-tiger", "s h d c"),
    "surcharge": ("dragon-tiger", "1%"),
    "multiplier.weights": (EXAMPLES / "lightning-dragon-tiger.toml", {2: 60, 3: 28, 5: 9, 8: 4}),
    "side_bets.margin.pays.1.margin": (EXAMPLES / "more-side-bets.toml", "11-12"),
    "side_bets.progressive.pays.1.prize": (EXAMPLES / "more-side-bets.toml", "1000.00001"),
}
REWORDINGS = {
    "name": "Other",
    "note": "A remark.",
    "sides": ["Red", "Blue"],
    "side_bets.tie.also_called": "Draw",
    "war.win": {"total": "1 to 2"},
    "war.tie": {"pot": 3},
    "war.lose": {"net": -2},
    "claims.3.stake": 200,
}


@pytest.mark.parametrize(("key", "value"), [*REAL_CHANGES.items(), *REWORDINGS.items()], ids=str)
def test_a_change_of_any_one_key_is_reported(key, value):
    bet = {"side_bets.tie.pays": [{"on": "tie", "odds": 10}]}
    old = load_rules("player-dealer", settings=bet | EVERY_KEY)
    result = diff(old, load_rules(old, settings={key: value}), stake=10)
    assert result.changes
    assert result.is_same_game == ((key, value) in REWORDINGS.items())


def test_the_changes_above_cover_every_key():
    covered = {
        step for key in (*REAL_CHANGES, *RARER_CHANGES, *REWORDINGS) for step in key.split(".")
    }
    sections = [x for x in Section.__subclasses__() if x.__module__.startswith("warodds.game")]
    sections.remove(StatedClaim)
    keys = {key for section in (*sections, Line) for key in section.attributes()}
    assert keys - covered == {"format", "total", "pot", "net"}


@pytest.mark.parametrize("key", RARER_CHANGES)
def test_a_change_of_a_rarer_key_is_reported(key):
    rules, value = RARER_CHANGES[key]
    assert not diff(rules, load_rules(rules, settings={key: value})).is_same_game


@given(full_rules(), full_rules(), shoes(6, 8, suits="sh"), st.data())
def test_the_same_game_has_the_same_results(rules, other, cards, data):
    key = data.draw(st.sampled_from(["aces", "win", "fee", "dealer", "war"]))
    changed = {**rules, key: other[key]} if key in rules and key in other else rules
    reworded = dict(changed)
    if war := changed.get("war"):
        reworded["war"] = {**war, "win": {"pot": war["win"] + 1 + war["raise"]}}
    result = diff(build(rules, cards), build(reworded, cards), stake=4)
    assert result.is_same_game == (changed == rules)
    if result.is_same_game:
        assert all(result.old.bet(bet) == result.new.bet(bet) for bet in result.old.rules.bets)
        assert all(figure.old == figure.new for figure in result.figures)


def test_two_wordings_are_said_to_be_one_game(write):
    pot = load_rules("tie-bonus", settings={"war.win": {"pot": 3}, "war.tie": {"pot": 4}})
    text = flat(cli(f"diff tie-bonus {write('pot.toml', to_toml(pot))}"))
    assert "These are the same game: only names or wording differ" in text
    assert "war won (wording only)" in text
    assert "no rule differs" in cli("diff standard standard")


def test_a_shoe_is_its_cards_however_it_is_written():
    def shoe(**keys):
        return Rules(name="x", tie={"surrender": 1}, **keys)

    assert diff(shoe(deck="Ax4 Kx2", decks=1), shoe(deck="Ax2 K", decks=2)).is_same_game
    assert diff(
        shoe(deck="Ax4 Kx2", decks=1), shoe(deck="Ax5 Kx2", decks=1, remove="A")
    ).is_same_game
    assert not diff(shoe(decks=1), shoe(decks="inf")).is_same_game


def test_the_difference_is_new_less_old_in_points_and_exactly():
    figures = {each.name: each for each in diff("standard", "tie-bonus").figures}
    assert figures["house_edge"].difference == Rational(23138, 993023) - analyse().figure(
        "house_edge"
    )
    assert (figures["dealer.edge"].new, figures["dealer.edge"].difference) == (None, None)
    assert "tie.rtp_wagered" not in figures
    text = flat(cli("diff standard tie-bonus"))
    assert "These games differ in 3 rules." in text
    assert "house edge 2.8771% 2.3301% -0.5471 pp -27163/4965115" in text
    assert "RTP (wagered) 97.3210% 97.8304% +0.5094 pp" in text
    assert "The tie bet keeps its figures: house edge 18.6495%" in text
    assert "Only the old rules have the player-dealer: edge 0.9977%." in text
    assert cli_json("diff standard tie-bonus")["figures"]["rtp"]["difference"]["exact"] == (
        "27163/4965115"
    )


def test_a_change_to_one_paytable_is_shown_there_and_flagged(write):
    filed = EXAMPLES / "partypoker-nj.toml"
    new = write("new.toml", filed.read_text().replace('"12 to 1"', '"13 to 1"', 1))
    result = diff(filed, new)
    assert [name for name, each in result.paytables.items() if each.changes] == ["No Bonus 12"]
    text = flat(cli(f"diff '{filed}' {new}"))
    assert "These games differ in 1 paytable." in text
    assert "with paytable No Bonus 12 and 6 decks, the tie bet favours the player" in text
    assert flat(cli(f"diff '{filed}' {new}").split("\n\n")[1]).startswith(
        "The tie bet now favours the player with paytable No Bonus 12."
    )


def test_a_paytable_does_not_repeat_the_tables_of_the_base_rules():
    paytables = {"paytables": {"A": {}, "B": {"side_bets.tie.pays.1.odds": 11}}}
    old, new = (load_rules("tie-bonus", settings=paytables | x) for x in ({}, {"war.tie": 1}))
    result = diff(old, new)
    text = flat(result.as_text())
    assert text.count("house edge 2.3301% 2.8771%") == 1
    assert text.count("The changes and the figures are those of the base rules.") == 1
    assert "The tie bet keeps its figures: house edge 11.2540%" in text
    assert "player-dealer" not in text
    assert result.as_text(only="A-main") == result.as_text(only="main")


def test_a_paytable_that_one_side_lacks_is_set_against_its_plain_rules():
    result = diff("standard", load_rules(settings={"paytables.B.war.tie": 2}))
    assert result.changes == (("paytable B", "none", "offered", False),)
    assert result.paytables["B"].figures[0].new == Rational(23138, 993023)


def test_a_cap_is_not_said_to_change_nothing(write):
    new = write("cap.toml", to_toml(load_rules(settings={"side_bets.tie.max_win": 500})))
    assert "before its cap. Give --stake" in flat(cli(f"diff standard {new}"))
    assert "18.6495% 55.6270% +36.9775 pp 115/311" in flat(cli(f"diff standard {new} --stake 100"))


def test_a_change_that_shows_only_under_another_play_is_shown(write):
    old, new = (
        write("old.toml", BONUS_BET.replace("200 to", "100 to")),
        write("new.toml", BONUS_BET),
    )
    moved = {each.name: each.difference for each in diff(old, new).figures if each.difference}
    assert list(moved) == ["bonus.maximum_rtp"]


def suited_tie(odds):
    """At 60 to 1 it has an edge with six decks, and favours the player with eight."""
    pays = [{"on": "suited tie", "odds": odds}]
    return load_rules(settings={"approved_decks": [6, 8], "side_bets.suited.pays": pays})


def test_a_bet_that_favours_the_player_in_another_approved_shoe_leads():
    result = diff(suited_tie(50), suited_tie(60))
    assert [(x.bet, x.game.shoe.decks, x.is_new) for x in result.favoured] == [("suited", 8, True)]
    _, answer, notice, *_ = map(flat, result.as_text().split("\n\n"))
    assert answer == "The suited bet now favours the player. These games differ in 1 rule."
    assert "with 8 decks, the suited bet favours the player" in notice
    assert result.as_json()["favours_player"][0]["rtp"]["exact"] == "427/415"


def test_a_bet_that_favoured_the_player_before_is_not_called_new():
    result = diff(suited_tie(60), suited_tie(62))
    assert [(x.game.shoe.decks, x.is_new) for x in result.favoured] == [(6, True), (8, False)]
    assert "now favours" not in diff(suited_tie(60), suited_tie(61)).as_text()


@pytest.mark.parametrize(
    ("limits", "broken"),
    [
        ("--min-rtp main=97% --min-rtp 75%", []),
        ("--min-rtp 97%", ["tie"]),
        ("--max-rtp main=97.7%", ["main"]),  # only per amount wagered
        ("--max-rtp tie=82% --max-rtp 100%", []),
    ],
)
def test_the_new_rules_are_held_to_the_limits(limits, broken):
    command, code = f"diff standard tie-bonus {limits}", int(bool(broken))
    checks = cli_json(command, code)["limits"]
    assert list({check["bet"] for check in checks if not check["holds"]}) == broken
    assert ("FAIL" if broken else "PASS") in cli(command, code)


def test_a_limit_covers_every_approved_shoe():
    result = diff(suited_tie(50), suited_tie(60), max_rtp="100%")
    assert {(x.bet, x.game.shoe.decks) for x in result.checks if not x.holds} == {("suited", 8)}
    assert diff(suited_tie(60), suited_tie(50), max_rtp="100%").passed


def test_a_change_applies_to_both_sides_or_else_makes_the_new_side():
    edge = cli_json("diff standard --set war.tie=2")["figures"]["house_edge"]
    assert (edge["old"]["exact"], edge["new"]["exact"]) == ("142853/4965115", "23138/993023")
    edge = cli_json("diff standard tie-bonus --tie-pays 11")["figures"]["tie.house_edge"]
    assert edge["old"]["exact"] == edge["new"]["exact"] == "35/311"
    filed = EXAMPLES / "partypoker-nj.toml"
    data = cli_json(f"diff '{filed}' '{filed}' --paytable 'Bonus 11'")
    assert (data["figures"]["house_edge"]["old"]["exact"], data["paytables"]) == (
        "23138/993023",
        {},
    )


def test_a_side_stake_is_placed_where_the_rules_have_the_bet():
    result = diff("online-fold", "standard", stake=10, side_stakes={"tie": 5})
    edge = next(each for each in result.figures if each.name == "combined.house_edge")
    assert (edge.old, edge.new) == (Rational(142853, 4965115), Rational(605838, 4965115))
    assert 'unknown bet "x"' in cli("diff standard tie-bonus --stake 5 --side x=1", code=2)


def test_a_surcharge_shows_a_side_bets_rtp_on_both_bases():
    result = diff("dragon-tiger", EXAMPLES / "lightning-dragon-tiger.toml")
    rtp = next(each for each in result.figures if each.name == "tie.rtp_wagered")
    assert rtp.new == Rational(367571, 398400)
