import pickle
import re
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force as twin
from tests.support import (
    build,
    cli,
    cli_json,
    fewer_examples,
    flat,
    game,
    given_up,
    holds,
    main_rules,
    quarters,
    shoes,
)
from warodds import InputError, analyse, bankroll
from warodds.analysis.session.bankroll import planning
from warodds.exact import decimal
from warodds.output.numbers import Numbers
from warodds.output.views import document_of

SYSTEMS = ["martingale", "paroli", "dalembert"]
FIGURES = ["ahead", "ruin", "success", "mean", "amount_bet"]


def wanted(system, bet, wins, net):
    """The next bet, in base bets, and the wins in a row."""
    if net == 0 or system == "flat":
        return bet, wins
    if system == "martingale":
        return (1 if net > 0 else 2 * bet), 0
    if system == "paroli":
        return (2 * bet, wins + 1) if net > 0 and wins < 2 else (1, 0)
    return (max(bet - 1, 1) if net > 0 else bet + 1), 0


def play_out(system, full, short, start, rounds, maximum, goal):
    """FIGURES, by following each player. `full` and `short` give chances by (net, wagered)."""
    need = max(wagered for _, wagered in short)
    players, amount_bet = {(start, 1, 0): Fraction(1)}, 0
    for _ in range(rounds):
        after = Counter()
        for (balance, bet, wins), chance in players.items():
            if balance < need or (goal and balance >= goal):
                after[balance, bet, wins] += chance
                continue
            made = min(bet, maximum or bet, balance // need)
            amount_bet += chance * made
            can_raise = all(wagered * made <= balance for _, wagered in full)
            for (net, _), share in (full if can_raise else short).items():
                after[balance + net * made, *wanted(system, made, wins, net)] += chance * share
        players = after
    ends = twin.marginal(players, lambda player: player[0])
    return [
        sum(p for balance, p in ends.items() if balance > start),
        sum(p for balance, p in ends.items() if balance < need),
        goal and sum(p for balance, p in ends.items() if balance >= goal),
        twin.mean(ends) - start,
        amount_bet,
    ]


def figures(result):
    return [getattr(result, name) for name in FIGURES]


@st.composite
def sessions(draw):
    rules, cards = draw(main_rules(max_ties=2)), draw(shoes(6, 7))
    assume(len(set(cards)) > 1)
    maximum, start = draw(st.none() | quarters(1, 5)), draw(quarters(1, 9))
    limits = {"limits": {"maximum": maximum}} if maximum else {}
    strategy = draw(st.sampled_from(["best", "war"] if "war" in rules else ["best"]))
    analysis = analyse(build(rules | limits, cards), strategy=strategy, stake=1)
    full = twin.main_bet(rules, cards, given_up(analysis))
    short = twin.main_bet(rules, cards, twin.HIGH) if "tie" in rules else full
    assume(all(wagered <= start for _, wagered in short))
    more = draw(st.none() | quarters(1, 6))
    return analysis, full, short, start, draw(st.integers(1, 6)), maximum, more and start + more


@given(st.sampled_from(SYSTEMS), sessions())
def test_a_system_matches_following_each_player(system, session):
    analysis, full, short, start, rounds, maximum, goal = session
    found = bankroll(analysis, start, rounds=rounds, goal=goal, system=system)
    assert figures(found) == play_out(system, full, short, start, rounds, maximum, goal)
    assert figures(found.flat) == play_out("flat", full, short, start, rounds, maximum, goal)


@fewer_examples(40)
@given(st.sampled_from(SYSTEMS), sessions(), st.integers(0, 4))
def test_rounded_runs_hold_the_exact_figures(system, session, digits):
    analysis, _, _, start, rounds, _, goal = session
    asked = {"rounds": rounds, "goal": goal, "system": system, "digits": digits}
    exact = bankroll(analysis, start, **asked)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "_MOST_EXACT_BITS", 0)
        rounded = bankroll(analysis, start, **asked)
    for name in [*FIGURES, "edge"]:
        value = getattr(exact, name)
        assert value is None or holds(getattr(rounded, name), value)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_side_bet_keeps_to_its_own_maximum(system):
    analysis = game(stake=2, settings={"side_bets.tie.limits.maximum": 7})
    tie = {(10, 1): Fraction(23, 311), (-1, 1): Fraction(288, 311)}
    *chances, mean, amount_bet = play_out(system, tie, tie, 12, 8, Fraction(7, 2), None)
    found = bankroll(analysis, 24, bet="tie", rounds=8, system=system)
    assert figures(found) == [*chances, 2 * mean, 2 * amount_bet]
    assert found.edge == found.flat.edge == Rational(58, 311)


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("martingale", ["0.413954", "0.530839", "-25.51"]),
        ("paroli", ["0.407545", "0.197186", "-23.25"]),
        ("D'Alembert", ["0.408578", "0.502329", "-29.88"]),
    ],
)
def test_two_hundred_dollars_for_fifty_rounds(system, expected):
    def digits(result):
        return [decimal(result.ahead, 6), decimal(result.ruin, 6), decimal(result.mean, 2)]

    analysis = game(stake=10, settings={"limits.maximum": 500})
    found = bankroll(analysis, 200, rounds=50, system=system)
    assert digits(found) == expected
    assert digits(found.flat) == ["0.397729", "0.012274", "-14.36"]
    assert pickle.loads(pickle.dumps(found)).flat.mean == found.flat.mean


def test_play_that_has_all_but_ended_is_not_followed_further():
    found = bankroll("standard", 4, goal=8, rounds=10**9, system="martingale")
    for_ever = bankroll("standard", 4, goal=8)
    assert holds(found.flat.success, for_ever.success)
    assert holds(found.flat.amount_bet, for_ever.average_rounds)
    assert found.mean.high - found.mean.low < 1e-8


def test_as_many_rounds_as_a_refusal_offers_do_fit(monkeypatch):
    monkeypatch.setattr(planning, "QUICK_WORK", 10**9)
    monkeypatch.setattr(planning, "MAX_WORK", 10**10)
    with pytest.raises(InputError, match="would fit") as refusal:
        bankroll("standard", 20, rounds=10**6, system="dalembert")
    most = int(re.search(r"up to (\d+)", str(refusal.value))[1])
    assert bankroll("standard", 20, rounds=most, system="dalembert").ruin > Rational(1, 4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("200 --rounds 9 --stake 10 --set fee=1", "the same at every stake"),
        ("200 --rounds 9 --bet tie --set side_bets.tie.max_win=50", "the same at every stake"),
        ("200 --rounds 9 --stake 10 --side tie=5", "name that bet"),
        ("200 --rounds 9 --bet dealer", "does not choose the bets"),
        ("200 --rounds 9 --set limits.maximum=500", "give a stake"),
        ("200 --rounds 9 --risk 5%", "only for flat bets"),
        ("200 --goal 400", "a number of rounds"),
        ("--rounds 9", "needs a balance"),
        ("200 --rounds 9 --system fibonacci", "use martingale, paroli or dalembert"),
        ("1e9 --rounds 60 --bet tie --tie-pays 1000000", "would fit"),
    ],
)
def test_what_a_system_refuses(options, words):
    assert words in flat(cli(f"bankroll --system martingale {options}", 2))


def test_the_answer_sets_a_system_beside_flat_bets():
    line = "bankroll 200 --stake 10 --rounds 50 --system paroli"
    assert flat(cli(line).split("\n\n")[1]) == (
        "With $200, playing the Paroli system at $10 for up to 50 rounds, you finish ahead 40.8% "
        "of the time, run out of money 19.7% of the time and lose $23.25 on average. With flat "
        "bets, which never change, you finish ahead 39.8% of the time, run out of money 1.2% of "
        "the time and lose $14.36 on average."
    )
    data = cli_json(line)
    assert (data["system"], data["flat"]["ahead"]["decimal"]) == ("paroli", "0.397729")


def test_the_chart_shows_one_slope_for_a_system_and_for_flat_bets():
    found = bankroll(game(strategy="surrender"), 20, rounds=10, system="martingale")
    ruin, edge = document_of(found, Numbers()).charts
    assert list(ruin.series) == ["Martingale: ruin", "flat bets: ruin"]
    for means in edge.series.values():
        slopes = [y / x for x, y in zip(edge.xs, means, strict=True) if x and y is not None]
        assert [decimal(slope, 6) for slope in slopes] == [decimal(Rational(-23, 622), 6)] * 10
