import pytest
from sympy import Rational

from tests.support import EXAMPLES, cli, flat, game
from warodds import InputError, compare


@pytest.mark.parametrize(
    ("figure", "options", "expected"),
    [
        ("house_edge", {"vary": {"war.tie": [1, 2]}}, "142853/4965115 23138/993023"),
        ("house_edge", {"vary": {"decks": ["6", "inf"]}}, "142853/4965115 5/169"),
        ("house_edge", {"vary": {"remove": ["Ax4", None]}}, "3530473/122568215 142853/4965115"),
        ("tie.house_edge", {"vary": {"tie-pays": [10, 11]}}, "58/311 35/311"),
        ("dealer.edge", {"vary": {"commission": ["1.5%"]}}, "1257367/99302300"),
        ("house_edge", {"changes": {"decks": "inf"}}, "5/169"),
        ("tie.house_edge", {"changes": {"tie_pays": 11}}, "35/311"),
        (
            "dealer.edge",
            {
                "rules": "online-fold",
                "changes": {"commission_on": "initial"},
                "vary": {"commission": "1.5%"},
            },
            "2735051/198604600",
        ),
        (
            "tie.house_edge",
            {"changes": {"settings": {"side_bets.tie.max_win": 500}}, "vary": {"stake": [50, 100]}},
            "58/311 173/311",
        ),
        (
            "house_edge",
            {"rules": EXAMPLES / "partypoker-nj.toml", "vary": {"paytable": [None, "Bonus 11"]}},
            "142853/4965115 23138/993023",
        ),
    ],
)
def test_anything_can_be_swept(figure, options, expected):
    (series,) = compare(figure, **options).series
    assert series.values == tuple(map(Rational, expected.split()))


def test_the_last_sweep_is_the_axis_and_each_column_names_the_rest():
    result = compare("tie.rtp", tie_pays=[11], decks=8, vary={"win": [1, 2], "war.tie": [1, 2, 3]})
    assert (result.axis, result.points) == ("war.tie", ("1", "2", "3"))
    assert [each.label for each in result.series] == [
        f"standard, tie_pays = 11, win = {win}" for win in (1, 2)
    ]
    assert (
        result.series[1].games[2].rules.label == "standard, win = 2, war.tie = 3, tie pays 11 to 1"
    )
    assert {each.shoe.decks for series in result.series for each in series.games} == {8}
    assert compare("rtp", decks="1,2", vary={"win": [1, 2]}).axis == "decks"


def test_a_bet_that_a_point_lacks_has_no_value_there():
    (series,) = compare("dealer.edge", vary={"dealer": [None, {"fee": 0}]}).series
    assert series.values == (None, game().figure("house_edge"))


def test_a_comma_inside_a_value_divides_nothing():
    text = cli("""compare house_edge --vary 'war.tie={ bet = "push", raise = 2 },1'""")
    assert "{bet = push, raise = 2} 2.3301% 1 2.8771%" in flat(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vary dealer.commission=1%,2% --commission 3%", "given twice"),
        ("--vary commission=1%,2% --set dealer.commission=3%", "given twice"),
        ("--vary side_bets.tie.pays.1.odds=9,10 --tie-pays 11", "given twice"),
        ("--vary tie-pays=9,10 --tie-pays 11", "given twice"),
        ("--vary war.tie=1,2 --set war.tie=3", "given twice"),
        ("--vary war.tie.raise=1,2 --vary war.tie=1,2", "given twice"),
        ("--vary decks=1,2 --decks 3", "given twice"),
        ("--vary stake=1,2 --stake 3", "given twice"),
        ("--vary commission=1%,none", "needs a value each time"),
        ("--vary war.tei=1,2", 'unknown key "tei"'),
        ("--vary paytable=A", 'unknown paytable "A"'),
        ("--vary win=1,2,3 --decks 1-2000", "limit of 5,000 games"),
        ("--decks 3-1", "must run upward"),
    ],
)
def test_a_sweep_that_would_not_be_what_it_says_is_refused(options, message):
    assert message in cli(f"compare rtp {options}", code=2)


def test_decks_given_in_two_ways_are_refused():
    with pytest.raises(InputError, match='"decks" is given twice'):
        compare("rtp", decks=6, changes={"decks": 8})


def test_a_range_of_decks_has_both_its_ends_and_no_value_twice():
    assert compare("rtp", decks="2 - 4, 3,inf,6-6").points == ("2", "3", "4", "inf", "6")


def test_a_tie_payout_is_passed_over_for_rules_with_no_tie_bet():
    result = compare("rtp", rules=["standard", "online-fold"], tie_pays=[9, 11])
    labels = ["standard, tie pays 9 to 1", "standard, tie pays 11 to 1", "online-fold"]
    assert [series.label for series in result.series] == labels


def test_a_side_stake_is_placed_where_the_rules_have_the_bet():
    result = compare(
        "combined.house_edge", rules=["standard", "online-fold"], stake=10, side_stakes={"tie": 5}
    )
    assert [series.values for series in result.series] == [(Rational(605838, 4965115),), ()]
    assert 'unknown bet "x"' in cli("compare rtp --stake 5 --side x=1", code=2)
    assert "edge is without side bets" in flat(cli("compare dealer.edge --stake 5 --side tie=1"))


def test_a_prize_is_said_to_be_valued_at_the_least_stake():
    text = compare("progressive.house_edge", rules=EXAMPLES / "more-side-bets.toml").as_text()
    assert "1001571/4965115" in text
    assert "for its least stake" in flat(text)


def test_a_published_table_names_files_only_if_their_games_have_one_name(write):
    one, other, twin = (
        write(f"{file}.toml", f'name = "{name}"\ntie.surrender = {share}')
        for file, name, share in (("a", "Red", 1), ("b", "Blue", 0.5), ("c", "Red", 0.5))
    )
    page = compare("rtp", rules=[one, other]).as_text("markdown")
    assert "RTP (Blue)" in page
    assert "toml" not in page
    assert "RTP (c.toml)" in compare("rtp", rules=[one, twin]).as_text("markdown")
