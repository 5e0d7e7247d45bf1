"""A program or a file written for any release keeps working."""

import json

import pytest

import warodds
from tests.promises import record

RELEASES = {path.parent: json.loads(path.read_text()) for path in record.HERE.glob("*/*.json")}


def promised(part):
    return pytest.mark.parametrize(
        ("folder", "name", "promise"),
        [
            pytest.param(folder, name, promise, id=f"{folder.name} {name}")
            for folder, parts in RELEASES.items()
            for name, promise in parts[part].items()
        ],
    )


@promised("names")
def test_every_call_still_binds(folder, name, promise):
    now = record.public_names()[name]
    positional = [each[:2] for each in promise if each[1] != "KEYWORD_ONLY"]
    assert [each[:2] for each in now[: len(positional)]] == positional
    assert {each[0] for each in promise} <= {each[0] for each in now}
    assert {each[0] for each in now if each[2]} <= {each[0] for each in promise if each[2]}


@promised("options")
def test_every_option_remains(folder, name, promise):
    assert set(promise) <= set(record.options(name))


@promised("lines")
def test_exit_codes_stay_and_json_keys_are_only_added(folder, name, promise):
    code, keys = promise
    assert set(keys) <= set(record.json_keys(name, code))


@promised("rules")
def test_rules_files_open_whole(folder, name, promise):
    assert [warodds.load_rules(folder / name).to_dict(), record.edges(folder / name)] == promise


@promised("claims")
def test_claims_files_still_pass_with_every_claim(folder, name, promise):
    result = warodds.verify_claims(folder / name)
    assert (result.passed, len(result.verdicts)) == (True, len(promise))


ATTRIBUTES = {
    "load_rules()": "format name decks deck remove aces win fee tie war side_bets dealer claims "
    "label to_dict",
    "load_rules().war": "raise_ burn max_ties win tie lose",
    "load_rules().dealer": "commission commission_on fee points tables",
    "game": "figure figures bet wagers choices play warnings rules shoe strategy stake "
    "with_strategy depends_on_strategy",
    "game.choices[0]": "ranks war surrender best",
    "game.bet()": "name outcomes possible total cards net wagered",
    "game.bet().outcomes[0]": "name combinations probability pays net wagered",
    "game.bet().net": "probabilities mean variance standard_deviation",
    "dealer_odds(game)": "edge edge_before_commission break_even_commission ladder "
    "edge_at_surrender_rate results balances points_spent points_cost",
    "dealer_odds(game).results[0]": "outcome probability wagered gross commission net",
    "explain(game)[0]": "title reasoning calculations",
    "explain(game)[0].calculations[0]": "label arithmetic value",
    "compare('rtp').series[0]": "figure games values",
    "formula(game, 'rtp')": "expression limit symbols conditions best_plays",
    "solve(game, 'win', 'rtp', 1)": "solutions every_value_fits whole_odds",
    "solve(game, 'win', 'rtp', 1).solutions[0]": "low high value play",
    "verify_claims(claims=['rtp=97%'])": "passed unclaimed notes verdicts",
    "verify_claims(claims=['rtp=97%']).verdicts[0]": "holds status place game bet figure claimed "
    "value correct note causes",
    "report(game)": "render save",
    "removal(game)[0]": "ranks removed play edges favours_player",
    "depth(game, 9)": "rows not_covered",
    "depth(game, 9).rows[0]": "bet left probability gain",
    "seats(game, 2)": "total wars bank dealer independent_variance correlation covering_balance",
    "rounds(game, 9)": "ahead level behind at_least at_most mean variance standard_deviation "
    "quantiles histogram is_exact",
    "rounds(game, 9).histogram[0]": "low high probability",
    "rounds(game, 10**6).ahead": "low high __float__",
    "InputError('a', 'b')": "problems",
}


@pytest.mark.parametrize(("call", "names"), ATTRIBUTES.items(), ids=ATTRIBUTES)
def test_results_keep_the_attributes_of_1_0_0(call, names):
    library = {name: getattr(warodds, name) for name in warodds.__all__}
    result = eval(call, {**library, "game": warodds.analyse()})
    assert [name for name in names.split() if not hasattr(result, name)] == []


def test_results_keep_the_kinds_of_container_of_1_0_0():
    game = warodds.analyse()
    assert isinstance(warodds.removal(game), tuple)
    assert isinstance(warodds.explain(game), tuple)
    assert isinstance(game.rules.side_bets, dict)
    assert isinstance(warodds.dealer_odds(game).ladder, dict)
    assert warodds.removal(game)[0].ranks == frozenset(range(13))
    assert (game.wagers, warodds.presets()[0]) == (["main", "tie"], "standard")
    assert issubclass(warodds.InputError, ValueError)
