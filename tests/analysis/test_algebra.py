import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, oo, symbols

from tests.support import (
    EXAMPLES,
    TIERED,
    build,
    cli,
    fewer_examples,
    flat,
    full_rules,
    game,
    quarters,
    rules_with_side_bet,
    shoes,
    wider_rules,
)
from warodds import InputError, analyse, compare, formula, solve
from warodds.analysis.algebra.unknowns import unknowns
from warodds.engine.figures import MAIN_FIGURES, SIDE_FIGURES

d, t, c = symbols("d t c")
NAMES = [name for name, figure in MAIN_FIGURES.items() if not figure.extreme]
NAMES += [f"side.{name}" for name, f in SIDE_FIGURES.items() if not (f.extreme or f.zeroes_edge)]
SOLVABLE = [*NAMES, "dealer.edge", *["side.fair_payout"] * 4]


def values(solved):
    return [solution.value for solution in solved.solutions]


def test_the_house_edge_in_closed_form():
    result = formula(game(), "house_edge")
    top, bottom = (
        (4 * d - 1) * (520 * d**2 - 14 * d - 3),
        (26 * d - 1) * (52 * d - 3) * (52 * d - 1),
    )
    assert (result.expression, result.limit) == (top / bottom, Rational(5, 169))


@fewer_examples(40)
@given(
    rules_with_side_bet() | wider_rules(),
    shoes(6, 9, suits="sh"),
    st.sampled_from(NAMES),
    st.integers(20, 500),
)
def test_each_formula_equals_the_enumerated_figure(rules, cards, name, decks):
    strategy = "war" if "war" in rules else "surrender"
    result = formula(analyse(build(rules, cards, 4), strategy=strategy, stake=2), name)
    for count, value in ((decks, result.expression), ("inf", result.limit)):
        expected = analyse(build(rules, cards, count), strategy=strategy, stake=2).figure(name)
        assert value is None if expected is None else value.subs(d, decks) ** 2 == expected**2
        assert expected is None or bool(value.subs(d, decks) >= 0) == bool(expected >= 0)


def test_kept_symbols_stand_for_the_payout_and_the_rate():
    tie = formula(game(TIERED), "tie.variance", keep=["tie-pays"]).expression
    assert tie.subs({d: 3, t: 7}) == game(TIERED, decks=3, tie_pays=7).figure("tie.variance")
    edge = formula(game(remove="Ax4"), "dealer.edge", keep=["commission"]).expression
    expected = game(decks=2, remove="Ax4", commission="1%").figure("dealer.edge")
    assert edge.subs({d: 2, c: Rational(1, 100)}) == expected


def test_a_formula_says_where_the_best_play_changes():
    share = {"tie.surrender": "0.39"}
    plays = [game(decks=decks, settings=share).play for decks in range(1, 12)]
    change = (
        plays.index("always war") + 1
        if plays[0] != "always war"
        else plays.index("always surrender") + 1
    )
    assert formula(game(settings=share), "house_edge").best_plays == (
        (1, plays[0]),
        (change, plays[-1]),
    )


def test_the_fair_tie_payout_and_the_odds_on_each_side():
    solved = solve(game(), "tie-pays", "tie.house_edge", 0)
    assert values(solved) == [Rational(288, 23)]
    edges = [(odds, there.figure("tie.house_edge")) for odds, there in solved.whole_odds]
    assert edges == [(12, Rational(12, 311)), (13, Rational(-11, 311))]


def test_the_commission_that_gives_the_advertised_edge():
    assert values(solve(game(), "commission", "dealer.edge", "1.4%")) == [Rational(43917, 3193000)]


def test_a_variance_has_two_solutions_and_best_keeps_only_its_own():
    target = game(strategy="war", settings={"war.tie": "-1.5"}).figure("variance")
    low, high = values(solve(game(strategy="war"), "war.tie", "variance", target))
    assert (low, high > 1) == (Rational(-3, 2), True)
    assert values(solve(game(), "war.tie", "variance", target)) == [high]


def test_no_value_and_every_value():
    assert solve(game(), "tie-pays", "tie.house_edge", "99%").solutions == ()
    assert solve(game(), "tie-pays", "tie_probability", "23/311").every_value_fits


def test_a_range_of_values_where_the_share_stops_mattering():
    (span,) = solve(game(), "tie.surrender", "house_edge", "142853/4965115").solutions
    assert (span.low, span.high, span.play) == (Rational(6211, 15965), 1, "always war")


def test_solving_follows_the_best_line_past_the_others():
    target = game(TIERED, tie_pays=30).figure("tie.house_edge")
    assert values(solve(game(TIERED), "tie-pays", "tie.house_edge", target)) == [30]


def test_solving_for_a_fair_payout():
    target = game(TIERED, settings={"side_bets.tie.pays.1.odds": 100}).figure("tie.fair_payout")
    assert values(solve(game(TIERED), "side_bets.tie.pays.1.odds", "tie.fair_payout", target)) == [
        100
    ]
    (span,) = solve(game(), "tie-pays", "tie.fair_payout", "288/23").solutions
    assert (span.low, span.high) == (0, oo)


@given(full_rules(max_ties=2), shoes(6, 10, suits="sh"), st.sampled_from(SOLVABLE), st.data())
def test_solving_finds_a_planted_value_and_nothing_false(rules, cards, name, data):
    start = analyse(build(rules, cards), stake=2)
    sought = [each for each in unknowns(start.rules) if each.key != "surcharge"]
    check_planted(start, data.draw(st.sampled_from(sought)), name, data)


@given(wider_rules(), shoes(6, 10, suits="sh"), st.data())
def test_prizes_surcharges_and_multiplied_lines_are_solved_for(rules, cards, data):
    rules.pop("dealer", None)
    start = analyse(build(rules, cards), stake=2)
    sought = [x for x in unknowns(start.rules) if x.key.startswith(("surch", "side_bets.side"))]
    name = data.draw(st.sampled_from(["rtp", *(x for x in SOLVABLE if x.startswith("side."))]))
    check_planted(start, data.draw(st.sampled_from(sought)), name, data)


def check_planted(start, unknown, name, data):
    step = Rational(data.draw(quarters(0, 8))) + (0 if unknown.includes_low else 1)
    planted = min(unknown.low + step, unknown.high)
    target = unknown.game_at(start, planted).figure(name)
    if target is None or not target.is_Rational:
        return
    found = solve(start, unknown.key, name, target).solutions
    assert any(s.low <= planted <= s.high for s in found)
    for each in found:
        inside = (each.low + min(each.high, each.low + 99)) / 2
        if inside.is_Rational:
            assert unknown.game_at(start, inside).figure(name) == target


def test_the_prize_at_which_a_progressive_breaks_even():
    solved = solve(EXAMPLES / "more-side-bets.toml", "prize", "progressive.house_edge", 0)
    assert values(solved) == [Rational(2772571, 1771)]
    assert "valued at a stake of $1.00" in flat(solved.as_text())
    assert "no side bet with a prize" in cli("solve prize rtp=1", 2)


def test_the_surcharge_that_gives_an_rtp():
    lightning = game(EXAMPLES / "lightning-dragon-tiger.toml", settings={"surcharge": "5%"})
    assert values(solve(lightning, "surcharge", "rtp_wagered", "24127/24900")) == [Rational(1, 5)]


def test_a_line_that_loses_a_share_is_solved_for():
    pays = [
        {"on": "player card", "ranks": "8-K", "odds": 1},
        {"on": "player card", "ranks": "7", "odds": "push"},
    ]
    big = game("dragon-tiger", settings={"side_bets.big.pays": pays})
    solved = solve(big, "side_bets.big.pays.2.odds", "big.house_edge", "1/26")
    assert values(solved) == [Rational(-1, 2)]


@pytest.mark.parametrize(
    ("unknown", "sentence"),
    [
        ("dealer.fee", "The player-dealer pays 1.75% of total bets and this fee."),
        ("commission", "The player-dealer pays this share of total bets and a fee of $0.05."),
        ("war.tie", "The player-dealer pays 1.75% of total bets and a fee of $0.05."),
    ],
)
def test_an_answer_does_not_state_the_unknowns_old_value(unknown, sentence):
    charged = game(stake=10, settings={"dealer.fee": "0.05"})
    assert sentence in flat(solve(charged, unknown, "dealer.edge", 0).as_text())


def test_an_answer_does_not_describe_the_game_at_the_old_value():
    folding = game(strategy="surrender", settings={"tie.surrender": 1})
    assert "fold" not in solve(folding, "tie.surrender", "house_edge", "2%").as_text()
    outbid = game(TIERED, tie_pays=30)
    assert outbid.warnings
    assert not solve(outbid, "tie-pays", "tie.house_edge", 0).as_json().get("warnings")


def test_a_multiplied_line_overtakes_another_before_its_plain_odds_do():
    pays = [{"on": "tie", "odds": 6}, {"on": "player card", "ranks": "A", "odds": 20}]
    lightning = game(
        EXAMPLES / "lightning-dragon-tiger.toml", settings={"side_bets.tie.pays": pays}
    )
    result = formula(lightning, "tie.rtp", keep=["tie-pays"])
    assert result.conditions == ("t is from 4 to 20/3",)
    for odds in (4, Rational(20, 3)):
        there = lightning.vary({"side_bets.tie.pays.1.odds": odds})
        assert result.expression.subs({d: 8, t: odds}) == there.figure("tie.rtp")


def test_compare_gives_each_combination():
    result = compare("tie.house_edge", decks="1,6-7", tie_pays=[10, 11])
    assert [series.values[1] for series in result.series] == [Rational(58, 311), Rational(35, 311)]


def test_compare_leaves_a_missing_bet_empty_but_refuses_one_that_no_game_has():
    result = compare("dealer.edge", rules=["standard", "tie-bonus"])
    assert [len(series.values) for series in result.series] == [1, 0]
    with pytest.raises(InputError, match="no player-dealer"):
        compare("dealer.edge", rules=["tie-bonus"])


def test_a_tiered_formula_says_how_far_it_holds():
    assert formula(game(TIERED), "tie.fair_payout").conditions == ("its value is from 0 to 20",)
    kept = formula(game(TIERED, tie_pays=25), "tie.rtp", keep=["tie-pays"])
    assert kept.conditions == ("t is from 20 to 40",)


def test_compare_passes_over_an_option_only_where_a_game_lacks_it():
    result = compare("house_edge", rules=["standard", "dragon-tiger"], strategies=["war", "fold"])
    assert [s.games[0].play for s in result.series] == ["always war", "always surrender", "no war"]
    with pytest.raises(InputError, match="does not offer"):
        compare("house_edge", rules=["dragon-tiger"], strategies=["war"])


def test_cards_are_removed_from_the_shoe_asked_for_and_not_the_presets():
    expected = game(decks=8, remove="Ax30").figure("rtp")
    assert compare("rtp", decks=8, changes={"remove": "Ax30"}).series[0].values == (expected,)
    assert game(decks=8, settings={"remove": "Ax30"}).figure("rtp") == expected


def test_the_change_of_play_is_found_from_a_single_deck_too():
    share = {"tie.surrender": "0.39"}
    one, six = (formula(game(decks=decks, settings=share), "rtp") for decks in (1, 6))
    assert one.best_plays == six.best_plays != ()


@pytest.mark.parametrize(
    ("rtp", "odds"), [("23/311", [0, 1]), ("46/311", [0, 1, 2]), ("0.1", [0, 1])]
)
def test_the_whole_odds_beside_a_solution_stop_at_zero(rtp, odds):
    assert [each for each, _ in solve(game(), "tie-pays", "tie.rtp", rtp).whole_odds] == odds


def test_a_formula_is_the_same_from_the_greatest_shoe():
    assert formula(game(decks=10**6), "rtp").expression == formula(game(), "rtp").expression


def test_a_payout_in_a_war_is_sought_below_its_stated_odds_too():
    target = game(strategy="war").figure("house_edge")
    solved = solve(game("tie-bonus", "war"), "war.tie.raise", "house_edge", target)
    assert values(solved) == [1]


def test_the_least_variance_has_one_solution():
    war = game(strategy="war")
    others = [outcome for outcome in war.bet().outcomes if outcome.name != "war tied"]
    mean = sum(o.net * o.combinations for o in others) / sum(o.combinations for o in others)
    least = war.vary({"war.tie": mean}).figure("variance")
    assert values(solve(war, "war.tie", "variance", least)) == [mean]


@pytest.mark.parametrize(("unknown", "push"), [("war.tie", 0), ("war.lose.bet", 1)])
def test_a_range_ends_where_a_result_turns_from_a_loss_into_a_win(unknown, push):
    war = game(strategy="war")
    lost, won = (war.vary({unknown: push + step}).figure("hit_frequency") for step in (-1, 1))
    (below,), (above,) = (solve(war, unknown, "hit_frequency", x).solutions for x in (lost, won))
    assert (below.low, below.high, below.includes_high) == (push - 2, push, True)
    assert (above.low, above.high, above.includes_low) == (push, oo, False)


@pytest.mark.parametrize("ties", [2, 3, 4])
def test_a_change_of_play_far_from_the_decks_sampled_is_found(ties):
    settings = {"war.max_ties": ties}
    before, after = (game(decks=n, settings=settings).choices[0].war for n in (299, 300))
    settings["tie.surrender"] = -(before + after) / 2
    first, last = (game(decks=n, settings=settings).play for n in (299, 300))
    assert first != last
    assert formula(game(settings=settings), "rtp").best_plays[-1] == (300, last)


@pytest.mark.parametrize("order", [1, -1])
def test_solving_for_a_prize_asks_for_a_stake_wherever_its_line_stands(order):
    pays = [{"on": "tie", "odds": 5}, {"on": "four of a kind", "prize": 1000}][::order]
    with pytest.raises(InputError, match="give a stake"):
        solve(game(settings={"side_bets.tie.pays": pays}), "prize", "tie.rtp", "100%")
