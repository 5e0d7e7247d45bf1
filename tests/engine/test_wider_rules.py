"""Bets on both cards, prizes, multipliers and approved shoes, against figures found elsewhere."""

import re

import pytest
from sympy import Rational

from tests.support import EXAMPLES, cli
from warodds import InputError, analyse, describe, load_rules, to_toml
from warodds.engine.limits import check_limits, read_limits

MORE = EXAMPLES / "more-side-bets.toml"
LIGHTNING = EXAMPLES / "lightning-dragon-tiger.toml"
SUITED = {"side_bets.suited": {"pays": [{"on": "suited tie", "odds": 60}]}}


@pytest.mark.parametrize(
    ("rules", "figure", "value"),
    [
        (MORE, "margin.house_edge", "875/4043"),
        (MORE, "flush.house_edge", "3/311"),
        (MORE, "victory.house_edge", "1181/31930"),
        (MORE, "progressive.house_edge", "1001571/4965115"),
        (LIGHTNING, "house_edge", "773/20750"),
        (LIGHTNING, "rtp_wagered", "24127/24900"),
        (LIGHTNING, "payout", "1"),
        (LIGHTNING, "tie_probability", "31/415"),
        (LIGHTNING, "tie.house_edge", "30829/332000"),
        (LIGHTNING, "tie.rtp_wagered", "367571/398400"),
        (LIGHTNING, "suited_tie.house_edge", "1357/8300"),
        (LIGHTNING, "suited_tie.rtp_wagered", "8603/9960"),
        (LIGHTNING, "suited_tie.greatest_payout", "1280"),
    ],
)
def test_known_figures(rules, figure, value):
    assert analyse(rules).figure(figure) == Rational(value)


def test_the_variances_with_a_multiplier():
    game = analyse(LIGHTNING)
    variances = [round(game.bet(bet).net.variance * 10**6) for bet in game.wagers]
    assert variances == [1_853_200, 51_440_495, 362_637_222]


def test_a_line_may_lose_a_share():
    lines = [
        {"on": "player card", "ranks": "8-K", "odds": 1},
        {"on": "player card", "ranks": "7", "odds": "lose 1/2"},
    ]
    game = analyse(load_rules("dragon-tiger", settings={"side_bets.big.pays": lines}))
    assert (game.figure("big.house_edge"), game.figure("big.payout")) == (Rational(1, 26), 1)


def test_a_prize_with_no_least_stake_needs_a_stake():
    rules = load_rules(MORE, settings={"side_bets.progressive.limits": None})
    with pytest.raises(InputError, match="give a stake"):
        analyse(rules).figure("progressive.rtp")
    assert "hands back $1,000.00 if the first four cards" in " ".join(describe(rules))
    assert analyse(rules).warnings == ()


@pytest.mark.parametrize("path", [MORE, LIGHTNING])
def test_the_new_keys_are_written_back(path, write):
    rules = load_rules(path)
    assert load_rules(write("again.toml", to_toml(rules))).to_dict() == rules.to_dict()


@pytest.mark.parametrize(
    ("rules", "settings", "message"),
    [
        (
            MORE,
            {"multiplier": {"on": "suit", "weights": {2: 1}}},
            "[multiplier] cannot be combined with [war]",
        ),
        ("standard", {"surcharge": "20%"}, '"surcharge" cannot be combined with [dealer]'),
        (LIGHTNING, {"side_bets.tie.max_win": 500}, 'with the "max_win" of "tie"'),
        (LIGHTNING, {"side_bets.tie.pays": [{"on": "tie", "prize": 9}]}, 'the "prize" of "tie"'),
        (LIGHTNING, {"multiplier.weights": {2: 0}}, "needs a weight above zero"),
        (MORE, {"approved_decks": [4, 8]}, '"decks" is 6, which "approved_decks" lacks'),
        (MORE, {"side_bets.margin.pays.1.margin": "12-10"}, "runs backwards"),
        (MORE, {"side_bets.flush.pays.1.margin": 1}, '"margin" does not apply to "both cards"'),
        (MORE, {"side_bets.flush.pays.1.prize": 5}, 'give one of "odds" and "prize"'),
        (MORE, {"side_bets.progressive.max_win": 500}, 'a "prize" cannot be above "max_win"'),
        (
            "dragon-tiger",
            {"suit_order": "s h c d", "side_bets.big.pays": [{"on": "player higher", "odds": 1}]},
            'on the higher card with no "margin"',
        ),
    ],
)
def test_rules_that_cannot_stand_together_are_refused(rules, settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_rules(rules, settings=settings)


def test_a_bet_can_pass_at_six_decks_and_favour_the_player_at_eight():
    six = analyse(load_rules(settings=SUITED))
    both = six.vary({"approved_decks": [6, 8]})
    assert (list(six.beatable), both.beatable["suited"].rules.decks) == ([], 8)
    ceiling = read_limits(None, "100%")
    assert all(check.holds for check in check_limits(six, ceiling))
    broken = {
        (x.bet, x.game.rules.decks, x.rtp) for x in check_limits(both, ceiling) if not x.holds
    }
    assert broken == {("suited", 8, Rational(61 * 7, 415))}


def test_choosing_the_decks_leaves_one_shoe():
    assert load_rules(MORE, decks=4).approved_decks == ()


def test_a_bets_own_limit_replaces_the_rate_for_every_other_bet():
    checks = check_limits(analyse(), read_limits(["75%", "Main=97.2%"], None))
    assert [(x.bet, x.base, x.holds) for x in checks] == [
        ("main", "rtp", False),
        ("main", "rtp_wagered", True),
        ("tie", "rtp", True),
        ("tie", "rtp_wagered", True),
    ]
    with pytest.raises(InputError, match='unknown bet "tei": use main or tie'):
        check_limits(analyse(), read_limits({"tei": "75%"}, None))


def test_rules_keep_their_origin_and_paytables_as_data():
    rules = load_rules(EXAMPLES / "partypoker-nj.toml", paytable="bonus 11", settings={"win": 2})
    assert (rules.origin, rules.chosen_paytables) == ("partypoker-nj.toml", ("Bonus 11",))
    assert len(rules.offered_paytables) == 6


def test_a_starter_file_keeps_the_presets_note_as_a_comment(write):
    text = cli("rules standard --format toml")
    assert text.startswith("# From the preset standard. These rules are a composite")
    assert load_rules(write("mine.toml", text)).note is None
