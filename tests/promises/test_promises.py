"""A program that follows the last release's manual keeps working, and any release's files open."""

import json

import pytest

import warodds
from tests.promises import record

INTERFACE = json.loads((record.HERE / "interface.json").read_text())


def promised(part):
    return pytest.mark.parametrize(
        ("name", "promise"), INTERFACE[part].items(), ids=INTERFACE[part]
    )


def stored(part):
    cases = [
        pytest.param(path.with_name(name), promise, id=f"{path.parent.name} {name}")
        for path in record.HERE.glob("*/stored.json")
        for name, promise in json.loads(path.read_text()).get(part, {}).items()
    ]
    return pytest.mark.parametrize(("path", "promise"), cases)


@promised("names")
def test_every_call_still_binds(name, promise):
    now = record.public_names()[name]
    positional = [each[:2] for each in promise if each[1] != "KEYWORD_ONLY"]
    assert [each[:2] for each in now[: len(positional)]] == positional
    assert {each[0] for each in promise} <= {each[0] for each in now}
    assert {each[0] for each in now if each[2]} <= {each[0] for each in promise if each[2]}


@promised("options")
def test_every_option_remains(name, promise):
    assert set(promise) <= set(record.options(name))


@promised("lines")
def test_exit_codes_stay_and_json_keys_are_only_added(name, promise):
    code, keys = promise
    assert set(keys) - set(record.json_keys(name, code)) == set()


@stored("rules")
def test_rules_files_open_whole(path, promise):
    assert [warodds.load_rules(path).to_dict(), record.edges(path)] == promise


@stored("claims")
def test_claims_files_still_pass_with_every_claim(path, promise):
    result = warodds.verify_claims(path)
    assert (result.passed, len(result.verdicts)) == (True, len(promise))
