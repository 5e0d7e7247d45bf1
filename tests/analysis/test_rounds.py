import re
from decimal import Decimal
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests import brute_force as twin
from tests.support import (
    as_fractions,
    build,
    cli_json,
    fewer_examples,
    game,
    holds,
    main_rules,
    quarters,
    shoes,
)
from warodds import InputError, Rules, analyse, rounds
from warodds.analysis.session import by_wars, contour, powers
from warodds.analysis.session.contour import ContourSum
from warodds.analysis.session.lattice import Lattice, coarse_unit
from warodds.analysis.session.rounds import LEVELS
from warodds.engine.distribution import Distribution
from warodds.exact import decimal
from warodds.output.numbers import Numbers
from warodds.output.views import document_of


@given(main_rules(max_ties=2), shoes(6, 9), st.integers(1, 5), quarters(-6, 6))
def test_a_few_rounds_match_every_sequence_of_results(rules, cards, count, cut):
    analysis = analyse(build(rules, cards))
    result, totals = (
        rounds(analysis, count),
        twin.sum_of_rounds(as_fractions(analysis.bet().net), count),
    )

    def chance(event):
        return sum(p for total, p in totals.items() if event(total))

    assert result.ahead == chance(lambda total: total > 0)
    assert result.level == chance(lambda total: total == 0)
    assert result.behind == chance(lambda total: total < 0)
    assert result.at_least(cut) == chance(lambda total: total >= cut)
    assert result.at_most(cut) == chance(lambda total: total <= cut)
    assert result.mean == twin.mean(totals)
    running = list(zip(sorted(totals), accumulate(totals[t] for t in sorted(totals)), strict=True))
    assert result.quantiles == {q: next(t for t, p in running if p >= q) for q in LEVELS}
    for bar in result.histogram:
        assert bar.probability == chance(lambda total, bar=bar: bar.low <= total <= bar.high)
    assert sum(bar.probability for bar in result.histogram) == 1


weights = st.dictionaries(st.integers(0, 30), st.integers(1, 500), min_size=2, max_size=4)


def lattice(by_value, count):
    return Lattice.of(Distribution({Rational(v): w for v, w in by_value.items()}), count)


@given(weights, st.integers(1, 12))
def test_the_recurrence_matches_multiplying_out(by_value, count):
    terms = lattice(by_value, count).terms
    streamed = [pair for pair in powers._by_recurrence(terms, count) if pair[1]]
    assert streamed == list(powers._multiplied_out(terms, count))


def check_bounds(grid, cuts, method=ContourSum):
    spans = [span for cut in cuts for span in ((0, cut), (cut, cut + 1), (cut, grid.top + 1))]
    exact, bounded = powers.ExactSum(grid), method(grid, digits=12)
    results = list(zip(exact.between(spans), bounded.between(spans), strict=True))
    for value, estimate in results:
        assert holds(estimate, value)
    for total, estimate in zip(exact.quantiles(LEVELS), bounded.quantiles(LEVELS), strict=True):
        assert total[0] in estimate
    return [estimate for _, estimate in results]


@fewer_examples(25)
@given(weights, st.integers(20, 150), st.integers(1, 99))
def test_the_bounds_of_the_large_method_hold_the_exact_value(by_value, count, percent):
    grid = lattice(by_value, count)
    check_bounds(grid, [max(1, grid.top * percent // 100)])


@pytest.mark.parametrize(("bet", "count"), [("main", 1500), ("tie", 2000)])
def test_the_bounds_are_tight_in_the_bulk_and_far_into_both_tails(bet, count):
    grid = Lattice.of(game().bet(bet).net, count)
    for estimate in check_bounds(
        grid, [5, grid.top // 13, grid.top * 2 // 3, grid.top - 9, grid.top]
    ):
        assert (estimate.high - estimate.low) * 10**13 < estimate.low


def test_the_bounds_hold_on_the_dealers_fine_lattice():
    grid = Lattice.of(game(commission="2%").bet("dealer").net, 200)
    assert check_bounds(grid, [int(grid.steps(0))])[0].low > 0


@pytest.mark.parametrize(
    ("count", "ahead"),
    [(100, "0.374721643145"), (1000, "0.189010271205"), (10_000, "0.00300666039563")],
)
def test_the_exact_chance_to_be_ahead(count, ahead):
    assert decimal(rounds(game(), count).ahead, len(ahead) - 2) == ahead


def test_a_million_rounds_are_labelled_as_not_exact():
    data = cli_json("rounds 1000000 --digits 9")
    assert (data["is_exact"], data["ahead"]["exact"]) == (False, None)
    assert data["ahead"]["decimal"] == "6.750427693e-166"


@pytest.mark.parametrize(("count", "ahead"), [(1000, "0.620367"), (10_000, "0.829146")])
def test_every_peak_of_the_dealers_sum_is_counted(count, ahead):
    estimate = rounds(game(), count, bet="dealer", digits=6).ahead
    assert f"{estimate.low:.6f}" == f"{estimate.high:.6f}" == ahead


def test_a_fraction_past_pythons_digit_limit_is_written_whole():
    assert len(cli_json("rounds 700")["ahead"]["exact"]) > 2 * 4300


def test_a_fraction_too_long_to_write_quickly_gives_way_to_bounds():
    assert [rounds(game(decks=10**6), count).is_exact for count in (1000, 8000)] == [True, False]


def test_totals_are_money_with_a_stake():
    assert rounds(game(stake=25), 40).at_least("$250") == rounds(game(), 40).at_least(10)


@given(st.lists(st.integers(0, 60), min_size=3, max_size=6, unique=True))
def test_the_coarse_unit_is_the_greatest_with_two_remainders(steps):
    fits = [unit for unit in range(1, 61) if len({step % unit for step in steps}) <= 2]
    assert coarse_unit(steps) == max(fits)


@fewer_examples(40)
@given(weights, st.integers(1, 150), st.integers(1, 99))
def test_the_bounds_by_wars_hold_the_exact_value(by_value, count, percent):
    grid = lattice(by_value, count)
    for chance in check_bounds(grid, [max(1, grid.top * percent // 100)], by_wars.ByWarsSum):
        assert chance.is_Rational if hasattr(chance, "q") else chance.high - chance.low < 1e-15


@pytest.mark.parametrize("denominator", [3, 20])
def test_the_bounds_of_a_rounder_commission_hold_the_exact_value(denominator, monkeypatch):
    monkeypatch.setattr(by_wars, "_NEAR_DENOMINATOR", denominator)
    grid = Lattice.of(game(commission="7/137").bet("dealer").net, 150)
    below, *_ = check_bounds(grid, [int(grid.steps(x)) for x in (0, -9, 14)], by_wars.NearbySum)
    assert below.high - below.low < 1 / denominator


def test_two_methods_agree_on_an_odd_commission():
    grid = Lattice.of(game(commission="1.37%").bet("dealer").net, 3000)
    span = [(int(grid.steps(0)) + 1, grid.top + 1)]
    (one,), (other,) = (
        method(grid, 1).between(span) for method in (by_wars.ByWarsSum, by_wars.NearbySum)
    )
    assert other.low <= one.high < other.low + Decimal("1e-5")
    assert one.low <= other.high


@pytest.mark.parametrize(
    "commission", ["1.37%", pytest.param("43917/3193000", marks=pytest.mark.long)]
)
@pytest.mark.parametrize("count", [10, 289, 2000, 10**9])
def test_the_dealers_rounds_at_any_commission(commission, count):
    data = cli_json(f"rounds {count} --bet dealer --commission {commission} --digits 5")
    assert data["is_exact"] == (count == 10)
    total = sum(Decimal(data[end]["decimal"] or 0) for end in ("ahead", "level", "behind"))
    assert abs(total - 1) < Decimal("2e-5")


def test_a_far_tail_of_the_dealers_keeps_its_significant_digits():
    tail = rounds(game(), 1000, bet="dealer", digits=4).at_least(400)
    assert 0 < tail.high - tail.low < tail.low / 10**4 < 1e-30


def test_payouts_too_fine_are_refused_with_what_would_fit():
    pays = [{"on": "tie", "ranks": x, "odds": f"{x}.{x**7}"} for x in range(2, 8)]
    fine = Rules(name="fine", tie={"surrender": 1}, side_bets={"odd": {"pays": pays}})
    with pytest.raises(InputError, match=r"up to \d+ would fit"):
        _ = rounds(fine, 1000, bet="odd").ahead


def many_side_stakes():
    bets = {
        f"b{bet}": {"pays": [{"on": on, "ranks": x, "odds": 7 * x + bet} for x in range(2, 11)]}
        for bet, on in enumerate(["tie", "player card", "dealer card"])
    }
    rules = Rules(name="many", tie={"surrender": "1/2"}, side_bets=bets)
    return analyse(rules, stake=10, side_stakes={"b0": 1, "b1": "1.3", "b2": "0.7"})


def test_many_results_that_follow_no_pattern_make_a_single_row():
    grid = Lattice.of(many_side_stakes().bet("combined").net, 6)
    assert len(grid.terms) > 90
    assert by_wars._best_unit(grid, 12) == 1
    check_bounds(grid, [grid.top // 3], by_wars.ByWarsSum)


def test_the_search_for_peaks_holds_with_only_the_likeliest_pairs():
    grid = lattice({0: 400, 6: 400, 12: 50, 13: 3, 20: 9, 27: 2, 31: 1}, 300)
    check_bounds(grid, [grid.top // 9, grid.top // 2])


def test_as_many_rounds_as_a_refusal_offers_do_fit(monkeypatch):
    for limit in ("rounds._MAX_WORK", "rounds._QUICK_WORK", "rounds._MAX_BY_WARS"):
        monkeypatch.setattr(f"warodds.analysis.session.{limit}", 10**8)
    monkeypatch.setattr(contour, "_MAX_SEARCH", 0)
    analysis = many_side_stakes()
    with pytest.raises(InputError, match="would fit") as refusal:
        rounds(analysis, 1000)
    most = int(re.search(r"up to (\d+)", str(refusal.value))[1])
    assert rounds(analysis, most).ahead > Rational(1, 2)
    with pytest.raises(InputError):
        rounds(analysis, most + 1)


def test_a_tail_too_costly_for_its_own_circle_is_still_bounded(monkeypatch):
    grid = Lattice.of(game().bet().net, 1500)
    bounded, spans = ContourSum(grid, 6), [(0, grid.top // 2)]
    monkeypatch.setattr(contour, "_MAX_WORK", 0)
    assert holds(bounded.between(spans)[0], powers.ExactSum(grid).between(spans)[0])


def test_a_lattice_of_more_steps_than_a_machine_word_has_quantiles():
    fine, plain = (
        rounds(analyse(stake=10, side_stakes={"tie": tie}), 300, digits=4)
        for tie in (1 + Rational(1, 10**30), 1)
    )
    for level, total in plain.quantiles.items():
        assert all(abs(bound - total) < 1e-20 for bound in fine.quantile_bounds[level])


def chart(analysis, count, **options):
    return document_of(rounds(analysis, count, **options), Numbers()).charts[0]


def test_the_chart_has_an_axis_of_money_with_zero_and_the_mean():
    drawn = chart(game(stake=10), 1000)
    assert list(drawn.marks.values()) == [0, -10_000 * Rational(142853, 4965115)]
    assert {right - left for left, right in pairwise(drawn.xs)} == {150}
    assert (drawn.currency, drawn.log) == ("$", False)


def test_the_chart_of_a_long_shot_shows_its_rare_wins():
    line = {"side_bets.tie.pays": [{"on": "tie", "ranks": "A", "suit": "spades", "odds": 1000}]}
    drawn = chart(game(settings=line), 100, bet="tie")
    assert (list(drawn.xs[:3]), drawn.log, drawn.thin) == ([-100, 901, 1902], True, True)
