"""What holds for every public function and every result."""

import dataclasses
import inspect
import itertools
import operator
import pickle
import random
import subprocess
import sys
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pydantic
import pytest
import sympy

import warodds
from tests.support import EXAMPLES, ROOT
from warodds import Estimate, InputError, Rules, analyse, load_rules

PUBLIC = {name: getattr(warodds, name) for name in warodds.__all__}
FUNCTIONS = {name: each for name, each in PUBLIC.items() if inspect.isfunction(each)}
GOOD = {  # for each parameter that has no default
    **dict.fromkeys(["game", "rules", "old"], "standard"),
    **dict.fromkeys(["figure", "figures", "name"], "tie.rtp"),
    "new": EXAMPLES / "partypoker-nj.toml",
    "count": 2,
    "left": 10,
    "cards": "Kh 4s",
    "unknown": "tie-pays",
    "value": 1,
    "cut": 26,
}
NEEDED = {
    "verify_claims": {"claims": ["house_edge=2.8%"]},
    "bankroll": {"balance": 5, "goal": 9},
    "seats": {"count": 2},
}
JUNK = [
    *(None, True, 0, -1, 10**5000, 1.5, float("nan"), 1j, Decimal("NaN"), Fraction(1, 10**5000)),
    *("", " ", ".", "junk", "\0", "\ud800", "9" * 5000, "1/0", b"standard", Path("none"), Path()),
    *([], [None], [[]], [10**5000], (1.5,), {1}, range(3), object(), int),
    *({}, {None: None}, {"junk": []}, {"decks": object()}, {"settings": 1}, {"win": 10**5000}),
    *({10**5000: 1}, {"stake": [None, []]}, sympy.Symbol("x"), sympy.oo, sympy.Float(2)),
    *(sympy.Rational(10**5000, 3), analyse(), load_rules()),
]


def call(function, **given):
    """The function's result with these arguments, and good ones for any others that it needs."""
    given, listed = NEEDED.get(function.__name__, {}) | given, []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            listed = [given.pop(name)] if name in given else [GOOD[name]] if name in GOOD else []
        elif parameter.default is parameter.empty and name not in given:
            given[name] = GOOD.get(name)
    return function(*listed, **given)


def leaks(function):
    """Each junk argument that raises something other than an InputError with a sentence."""
    for name in inspect.signature(function).parameters:
        for index, junk in enumerate(JUNK):
            try:
                call(function, **{name: junk})
            except InputError as error:
                if not 0 < len(str(error).encode()) < 10**4:
                    yield name, index, "no sentence"
            except Exception as error:
                yield name, index, type(error).__name__


@pytest.mark.long
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_raises_only_input_errors(name, write):
    assert not list(leaks(FUNCTIONS[name]))


@pytest.mark.parametrize(
    "name",
    [
        *("bet", "figure", "figures", "vary", "with_strategy", "with_play", "played_for"),
        *("depends_on_strategy", "across_stakes", "stake_on"),
    ],
)
def test_a_method_of_a_game_raises_only_input_errors(name):
    assert not list(leaks(getattr(analyse(stake=1), name)))


KEYS = [*Rules.attributes(), "war.tie", "war.burn", "dealer.tables", "side_bets.tie.pays.1.ranks"]


def nested_junk(chance, depth):
    kind = chance.randrange(4) if depth else 0
    if kind < 2:
        return chance.choice([*JUNK, 1, 2, "tie", "none", "A"])
    items = [nested_junk(chance, depth - 1) for _ in range(chance.randrange(3))]
    keys = [*KEYS, "pays", "on", "net", "B", "\ud800", 5]
    return items if kind == 2 else {chance.choice(keys): item for item in items}


@pytest.mark.parametrize("key", KEYS)
def test_junk_under_any_key_is_refused_or_makes_rules_that_work(key):
    chance = random.Random(key)
    for value in [*JUNK, *(nested_junk(chance, 3) for _ in range(60))]:
        with suppress(InputError):
            Rules(**{"name": "x", "tie": {"surrender": 1}, key: value})
        with suppress(InputError):
            rules = load_rules(settings={key: value})
            assert warodds.to_toml(rules).encode().startswith(b"format = 1")
            assert warodds.describe(rules)


def test_an_endless_list_is_refused():
    with pytest.raises(InputError, match="at most 1,000,000 items"):
        warodds.compare("rtp", decks=itertools.count(1))


def test_rules_made_directly_name_their_fault():
    with pytest.raises(InputError, match="no choice is left on a tie"):
        Rules(name="x")


def takes_a_game(function):
    return next(iter(inspect.signature(function).parameters), None) in ("game", "rules", "old")


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if takes_a_game(FUNCTIONS[name])])
def test_a_game_may_be_a_preset_a_path_or_rules(name, write):
    function, path = FUNCTIONS[name], write("house.toml", warodds.to_toml("standard"))
    first = next(iter(inspect.signature(function).parameters))
    sources = ("standard", path, Path(path), load_rules())
    assert len({type(call(function, **{first: source})) for source in sources}) == 1


def test_changes_reach_the_claims_that_are_verified():
    claims = ["house_edge=2.90%"]
    assert warodds.verify_claims(claims=claims, changes={"decks": 8}).passed
    assert not warodds.verify_claims(claims=claims).passed


def parts(value, seen):
    """The value, and all that its public attributes and items hold."""
    if id(value) in seen or isinstance(value, sympy.Basic | str):
        return
    is_first, seen[id(value)] = not seen, value
    yield value
    inner = list(value.values()) if isinstance(value, dict) else []
    inner += value if isinstance(value, tuple | list) else ()
    if dataclasses.is_dataclass(value) or isinstance(value, pydantic.BaseModel):
        kept = inspect.getmembers(type(value), lambda member: hasattr(member, "attrname"))
        names = [*vars(value), *(name for name, _ in kept if is_first)]  # cached properties too
        inner += (getattr(value, name) for name in names if not name.startswith("_"))
    for each in inner:
        yield from parts(each, seen)


RESULTS = {
    **{
        name: lambda name=name: call(FUNCTIONS[name])
        for name in FUNCTIONS
        if name not in ("describe", "presets", "to_toml", "audit_files")
    },
    "audit": lambda: warodds.audit_files(EXAMPLES.parent / "audit" / "hands.csv"),
    "paytables": lambda: load_rules(GOOD["new"]),
    "a bet": lambda: analyse(stake=2, side_stakes={"tie": 1}).bet("combined"),
    "long fractions": lambda: warodds.rounds("standard", 700),
    "estimates": lambda: warodds.rounds("standard", 10**6),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_cannot_be_changed_and_has_a_short_repr(name):
    for part in parts(RESULTS[name](), {}):
        assert type(part) not in (dict, list, set)
        if type(part) in PUBLIC.values():
            assert len(repr(part)) < 500
            field = next(iter(getattr(part, "_fields", ()) or vars(part)))
            with pytest.raises((AttributeError, TypeError, pydantic.ValidationError)):
                setattr(part, field, None)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_exported_and_survives_pickling(name):
    def numbers(result):
        if dataclasses.is_dataclass(result):
            return [numbers(getattr(result, each.name)) for each in dataclasses.fields(result)]
        if isinstance(result, tuple | dict):
            return list(map(numbers, result.items() if isinstance(result, dict) else result))
        return isinstance(result, sympy.Rational | Decimal | str | int | Rules) and result

    result = RESULTS[name]()
    copy = pickle.loads(pickle.dumps(result))
    assert type(copy) is type(result) in PUBLIC.values()
    assert numbers(copy) == numbers(result)
    assert repr(copy) == repr(result)


@pytest.mark.parametrize("change", ["clear", "pop", "popitem", "update", "setdefault", "__ior__"])
def test_a_preset_cannot_be_spoilt(change):
    with pytest.raises(TypeError, match="cannot be changed"):
        getattr(load_rules().side_bets, change)()
    load_rules().to_dict()["side_bets"].clear()
    assert list(load_rules().side_bets) == ["tie"]


def test_an_input_error_survives_pickling():
    assert pickle.loads(pickle.dumps(InputError("one.", "two."))).problems == ("one.", "two.")


def test_removal_names_its_ranks():
    effects = warodds.removal(load_rules(decks=1, remove="A K"))
    assert {effect.rank_names for effect in effects} > {("K", "A")}


@pytest.mark.parametrize(
    "number", [Fraction, Decimal, float, sympy.Rational, sympy.Float, lambda x: round(float(x))]
)
@pytest.mark.parametrize("holds", [operator.lt, operator.le, operator.gt, operator.ge])
def test_an_estimate_compares_with_any_number_that_its_bounds_decide(number, holds):
    estimate = Estimate(Decimal("0.5"), Decimal("0.6"))
    for other in map(number, ("0.25", "0.75")):
        assert holds(estimate, other) is holds(0.55, float(other))
        assert holds(other, estimate) is holds(float(other), 0.55)
    with pytest.raises(InputError, match="too near"):
        holds(number("1"), Estimate(Decimal("0.99"), Decimal("1.01")))


def test_a_vanishing_estimate_is_still_above_zero():
    ahead = warodds.rounds("standard", 10**9).ahead
    assert 0 < ahead < sympy.Rational(1, 10**400) < Estimate(Decimal("0.1"), Decimal("0.2")) > ahead


THREADS = """
import sys, warnings
from concurrent.futures import ThreadPoolExecutor
import warodds

def work(job):
    decks, kind = 1 + job // 4, job % 4
    if kind == 0:
        from warodds import docs
        return docs.markdown(f"odds --decks {decks}")
    if kind == 1:
        return warodds.seats(warodds.load_rules(decks=decks), 2).total
    if kind == 2:
        return warodds.formula("standard", "tie.rtp").expression
    return warodds.compare("rtp", vary={"war.tie": [decks]}).series[0].values

stdout = sys.stdout
sys.setswitchinterval(1e-4)
with ThreadPoolExecutor(8) as pool:
    together = list(pool.map(work, range(24)))
assert together == list(map(work, range(24)))
assert sys.stdout is stdout
assert ("ignore", None, Warning, None, 0) not in warnings.filters
"""


def test_threads_get_their_own_answers_from_the_very_first_call():
    result = subprocess.run(
        [sys.executable, "-c", THREADS], capture_output=True, check=False, timeout=300, cwd=ROOT
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
