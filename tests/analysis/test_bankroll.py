import pickle
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import Matrix, Rational, eye

from tests import brute_force as twin
from tests.support import (
    EXAMPLES,
    build,
    fewer_examples,
    flat,
    game,
    given_up,
    holds,
    main_rules,
    quarters,
    shoes,
)
from warodds import InputError, analyse, bankroll, rounds
from warodds.analysis.session.bankroll import elimination
from warodds.analysis.session.bankroll.forward import Forward
from warodds.analysis.session.bankroll.martingales import Martingales
from warodds.analysis.session.bankroll.walk import Walk
from warodds.engine.distribution import Distribution
from warodds.output.numbers import Numbers


def player(rules, cards, gives_up, fee):
    """The twin's round: the chance of each result from a balance, or None if that is ruined."""
    full = twin.main_bet(rules, cards, gives_up)
    short = twin.main_bet(rules, cards, twin.HIGH) if "tie" in rules else full

    def results(balance):
        for play in (full, short):
            if all(wagered + fee <= balance for _, wagered in play):
                return twin.marginal(play, lambda result: result[0] - fee)
        return None

    return results


def play_out(results, start, rounds, goal=None):
    """The chances of ruin and of the goal, by following every balance."""
    balances, ruin, success = {start: Fraction(1)}, 0, 0
    for _ in range(rounds):
        after = Counter()
        for balance, chance in balances.items():
            for net, share in results(balance).items():
                after[balance + net] += chance * share
        ruin += sum(p for x, p in after.items() if not results(x))
        success += sum(p for x, p in after.items() if goal and x >= goal)
        balances = {x: p for x, p in after.items() if results(x) and not (goal and x >= goal)}
    return ruin, success


def solve_whole(results, start, goal):
    """Ruin, the goal and the average rounds, from the whole matrix."""
    live = [start]
    for x in live:
        live += [x + n for n in results(x) if x + n < goal and results(x + n) and x + n not in live]
    onward = Matrix([[results(x).get(to - x, 0) for to in live] for x in live])
    ends = [
        [
            sum(p for net, p in results(x).items() if not results(x + net)),
            sum(p for net, p in results(x).items() if x + net >= goal),
            1,
        ]
        for x in live
    ]
    return list((eye(len(live)) - onward).solve(Matrix(ends))[0, :])


@st.composite
def players(draw):
    rules, cards = draw(main_rules(max_ties=2)), draw(shoes(6, 8))
    assume(len(set(cards)) > 1)
    fee, start = draw(st.sampled_from([0, 0, Fraction(1, 4)])), draw(quarters(1, 4))
    strategy = draw(st.sampled_from(["best", "war"] if "war" in rules else ["best"]))
    analysis = analyse(build({**rules, "fee": fee}, cards), strategy=strategy, stake=1)
    results = player(rules, cards, given_up(analysis), fee)
    assume(results(start))
    return analysis, results, start


@given(players(), st.integers(1, 12), st.none() | quarters(1, 3))
def test_a_few_rounds_match_following_every_balance(case, rounds, more):
    analysis, results, start = case
    goal = more and start + more
    found = bankroll(analysis, start, rounds=rounds, goal=goal)
    assert (found.ruin, found.success or 0) == play_out(results, start, rounds, goal)
    assert found.curve[1].ruin == play_out(results, start, 1, goal)[0]


@fewer_examples(25)
@given(players(), quarters(1, 2))
def test_a_goal_matches_the_whole_matrix(case, more):
    analysis, results, start = case
    found = bankroll(analysis, start, goal=start + more)
    expected = solve_whole(results, start, start + more)
    assert [found.ruin, found.success, found.average_rounds] == expected


@pytest.mark.parametrize("commission", ["1.75%", "43917/3193000"])
def test_the_dealer_matches_following_every_balance(commission):
    analysis = game(commission=commission)
    moves, need = analysis.bet("dealer").net.probabilities(), 1 + 2 * analysis.dealer.commission
    expected = play_out(lambda x: moves if x >= need else None, Rational(3), 9, 6)
    found = bankroll(analysis, 3, bet="dealer", rounds=9, goal=6)
    assert (found.ruin, found.success) == expected


@st.composite
def walks(draw):
    def moves():
        weights = draw(st.dictionaries(quarters(-2, 3), st.integers(1, 9), min_size=1, max_size=3))
        weights[Fraction(-1)] = draw(st.integers(1, 12))
        return Distribution({Rational(value): weight for value, weight in weights.items()})

    full, is_short = moves(), draw(st.booleans())
    start, more = (Rational(draw(quarters(low, 6))) for low in (2, 1))
    return Walk(
        full,
        moves() if is_short else full,
        Rational(2),
        Rational(2 + 2 * is_short),
        start,
        start + more,
    )


@given(walks(), st.integers(1, 60), st.integers(2, 9), st.booleans())
def test_rounded_runs_hold_the_exact_chances(walk, rounds, places, has_goal):
    walk = walk if has_goal else replace(walk, goal=None)
    exact, rough = (Forward(walk, rounds, each).run() for each in (None, places))
    assert holds(rough.ruin(rounds), exact.ruin(rounds))
    assert holds(rough.ruin(rounds // 2), exact.ruin(rounds // 2))
    assert holds(rough.success(rounds), exact.success(rounds))
    assert rough.ruined_by(Rational(1, 3)) in (exact.ruined_by(Rational(1, 3)), None)


FAIR = Distribution({Rational(-1): 3, Rational(3, 4): 4})


@given(walks(), st.integers(1, 30), st.integers(2, 9), st.integers(0, 5))
def test_every_bound_on_a_goal_holds_the_exact_value(walk, rounds, places, fair):
    walk = replace(walk, moves=FAIR) if not fair else walk
    walk = replace(walk, short_moves=walk.moves) if walk.need == walk.war_need else walk
    exact = elimination.eliminate(walk, 6)
    bounds, anywhere = Martingales(walk, 6, on_lattice=True), Martingales(walk, 6)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(elimination, "_EXACT_WORK", 0)
        rounded = elimination.eliminate(walk, 6)
    run = Forward(walk, rounds, places).run()
    for found in (rounded, bounds.after(None, True), bounds.after(run, True)):
        assert list(map(holds, found, exact)) == [True] * 3
    assert holds(anywhere.ruin(walk.start), exact[0])


@fewer_examples(30)
@given(walks(), st.integers(1, 30))
def test_bounds_without_a_goal_agree_with_a_goal_out_of_reach(walk, rounds):
    assume(abs(walk.moves.mean) > Rational(1, 4))
    ruin, _, average = elimination.eliminate(replace(walk, goal=Rational(150)), 20)
    walk, is_losing = replace(walk, goal=None), bool(walk.moves.mean < 0)
    found = Martingales(walk, 6, on_lattice=True).after(Forward(walk, rounds, 9).run(), is_losing)
    bounds, value = (found[2], average) if is_losing else (found[0], ruin)
    assert float(bounds.low) - 1e-5 < float(value) < float(bounds.high) + 1e-5


def digits(value, places):
    return Numbers(places).decimal(value)


@pytest.mark.parametrize(
    ("balance", "bet", "rounds", "ruin"),
    [
        (20, "main", 130, "0.157480479"),
        (100, "main", 1000, "0.025984784"),
        (20, "dealer", 1000, "0.459871"),
        (100, "dealer", 1000, "0.001030"),
    ],
)
def test_ruin_within_so_many_rounds(balance, bet, rounds, ruin):
    assert digits(bankroll("standard", balance, bet=bet, rounds=rounds).ruin, len(ruin) - 2) == ruin


@pytest.mark.parametrize(
    ("balance", "success", "rounds"),
    [(20, "0.259308587", "332.699371"), (100, "0.005293211", "3436.298027")],
)
def test_doubling_a_balance(balance, success, rounds):
    found = bankroll("standard", balance, goal=2 * balance)
    assert (digits(found.success, 9), digits(found.average_rounds, 6)) == (success, rounds)
    assert found.ruin + found.success == 1


def test_the_dealer_for_ever():
    found = bankroll("standard", 100, bet="dealer", risk="5%")
    assert Decimal("0.163028") < found.ruin.low < found.ruin.high < Decimal("0.166118")
    assert (found.enough, digits(found.kelly, 8)) == (Rational("166.2"), "0.00907266")
    anywhere = Martingales(Walk.of(game(), "dealer"), 9).ruin(Rational(100))
    assert (f"{anywhere.low:.6f}", f"{anywhere.high:.6f}") == ("0.163028", "0.166118")
    assert f"{-anywhere.low.ln() / 100:.10f}" == "0.0181383070"
    assert pickle.loads(pickle.dumps(found)).ruin == found.ruin


def test_a_bet_that_loses_one_unit_at_a_time_lasts_its_balance_over_its_edge():
    found = bankroll("standard", 100, bet="tie")
    assert (found.ruin, digits(found.average_rounds, 6)) == (1, digits(Rational(31100, 58), 6))
    median = found.lasts[Rational(1, 2)]
    before, by = (bankroll("standard", 100, bet="tie", rounds=n).ruin for n in (median - 1, median))
    assert before < Rational(1, 2) <= by


def test_the_balance_for_a_risk_is_the_least_that_holds_it():
    found = bankroll(game(stake=10), rounds=200, risk="5%")
    assert (
        found.ruin <= Rational(1, 20) < bankroll(game(stake=10), found.enough - 10, rounds=200).ruin
    )


def test_bets_placed_together_need_every_stake():
    together = analyse(
        EXAMPLES / "second-tie-bet.toml",
        stake=10,
        side_stakes={"tie": 5, "second_tie": 2},
        strategy="war",
    )
    found = bankroll(together, 15, rounds=1)
    assert (found.bet, found.needed, found.needed_for_war) == ("combined", 15, 27)
    assert found.ruin == Rational(144, 311)


def test_a_cap_and_a_currency():
    capped = game(stake=100, settings={"side_bets.tie.max_win": 500, "currency": "£"})
    found = bankroll(capped, 1000, bet="tie", rounds=30)
    assert found.ruin == bankroll(game(tie_pays=5), 10, bet="tie", rounds=30).ruin
    assert "$" not in found.as_text()


def test_a_large_raise_still_leaves_a_bound_for_ever():
    found = bankroll(game(strategy="war", settings={"win": 2, "war.raise": 12}), 40, risk="1%")
    assert found.ruin.high < Decimal("0.5")
    assert bankroll(found.game, found.enough).ruin <= Rational(1, 100)


def test_the_kelly_stake_is_capped_at_what_still_affords_a_war():
    lenient = game(strategy="war", settings={"win": 3, "war.raise": 4, "war.lose": -1})
    found = bankroll(lenient, 40, risk="1%")
    assert (found.kelly, found.kelly_is_capped) == (Rational(1, 5), True)
    assert "would leave too little for a war" in flat(found.as_text())
    assert not bankroll("standard", bet="dealer", risk="5%", rounds=3).kelly_is_capped


@pytest.mark.parametrize("balance", [None, 500])
def test_too_long_a_search_is_refused_before_any_run(balance, monkeypatch):
    monkeypatch.delattr(Forward, "run")
    with pytest.raises(InputError, match="would fit"):
        bankroll("standard", balance, bet="dealer", rounds=5000, risk="1%")


def test_the_dealer_needs_nothing_for_an_outcome_that_cannot_occur():
    war = {"raise": 1, "win": 1, "tie": 9, "lose": -2}
    dealer = {"commission": "1%", "commission_on": "total"}
    rules = {"tie": {"surrender": "1/2"}, "war": war, "dealer": dealer}
    one_pair = analyse(build(rules, ["2s", "2s", "3s", "4s", "5s", "6s", "7s"]))
    moves, need = one_pair.bet("dealer").net.probabilities(), Rational("1.02")
    found = bankroll(one_pair, 3, bet="dealer", rounds=6)
    assert found.needed == need
    assert found.ruin == play_out(lambda x: moves if x >= need else None, Rational(3), 6)[0]


@pytest.mark.parametrize("bet", ["main", "tie"])
def test_a_round_needs_its_surcharge_too(bet):
    lightning = analyse(EXAMPLES / "lightning-dragon-tiger.toml")
    moves, need = lightning.bet(bet).net.probabilities(), Rational("1.2")
    found = bankroll(lightning, "3.5", bet=bet, rounds=4)
    assert found.needed == need
    assert found.ruin == play_out(lambda x: moves if x >= need else None, Rational("3.5"), 4)[0]


def test_a_play_that_reads_suits_is_followed():
    red = {"placed": "on going to war", "pays": [{"on": "tie", "colour": "red", "odds": 4}]}
    war = {"raise": 1, "win": 1, "tie": 1, "lose": -2}
    rules = {"tie": {"surrender": "1/2"}, "war": war, "side_bets": {"red": red}}
    cards = ["2h", "2h", "2s", "2s", "3s", "4s"]
    analysis = analyse(build(rules, cards), stake=1, side_stakes={"red": 1})
    assert any(isinstance(tie, tuple) for tie in analysis.given_up)
    full, short = (
        each.bet("combined").net.probabilities()
        for each in (analysis, analysis.with_strategy("surrender"))
    )
    expected = play_out(lambda x: full if x >= 3 else short if x >= 1 else None, Rational(3), 5)
    assert bankroll(analysis, 3, rounds=5).ruin == expected[0]


@pytest.mark.parametrize("ask", [bankroll, rounds])
def test_a_prize_needs_a_stake(ask):
    prize = {"side_bets.tie": {"limits": {"minimum": 2}, "pays": [{"on": "tie", "prize": 50}]}}
    with pytest.raises(InputError, match="give a stake"):
        ask(game(settings=prize), 20, bet="tie")


def test_the_dealer_banks_side_bets_and_pays_commission_on_them():
    analysis = analyse(stake=10, side_stakes={"tie": 5})
    tie, war_lost = Rational(23, 311), game().bet().chance(lambda outcome: outcome.net == -2)
    peace, war = Rational("0.0175") * 15, Rational("0.0175") * 25
    moves = {
        10 + 5 - peace: (1 - tie) / 2,
        -10 + 5 - peace: (1 - tie) / 2,
        20 - 50 - war: war_lost,
        -10 - 50 - war: tie - war_lost,
    }
    found = bankroll(analysis, 80, bet="dealer", rounds=6)
    assert found.needed == 60 + war
    assert found.ruin == play_out(lambda x: moves if x >= 60 + war else None, Rational(80), 6)[0]
    totals = twin.sum_of_rounds(moves, 4)
    total = rounds(analysis, 4, bet="dealer")
    assert (total.mean, total.ahead) == (twin.mean(totals), sum(totals[x] for x in totals if x > 0))
