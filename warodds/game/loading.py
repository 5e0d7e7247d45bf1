"""Rules from a preset or a file, with changes applied."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

from warodds.errors import InputError, located, quoted, unknown
from warodds.exact import Number, plain_rate, read_rate
from warodds.files import decode, parse_toml, read_file
from warodds.game.cards import read_cards, write_cards
from warodds.game.payouts import read_odds, write_odds
from warodds.game.rules import COMMISSION_BASES, Rules
from warodds.game.shoe import read_decks

RulesLike: TypeAlias = str | os.PathLike[str] | Rules

DEFAULT_RULES = "standard"
MAX_RULES_BYTES = 2**20
_PRESETS = {path.stem: path for path in (Path(__file__).parent / "presets").glob("*.toml")}
_EXPECTED = {
    "model_type": "a table",
    "dict_type": "a table",
    "tuple_type": "a list",
    "bool_type": "true or false",
}


def presets() -> list[str]:
    """The names of the built-in games, the default first."""
    return sorted(_PRESETS, key=lambda name: (name != DEFAULT_RULES, name))


def load_rules(
    source: RulesLike = DEFAULT_RULES,
    *,
    decks: int | str | None = None,
    deck: str | Mapping[str, int] | None = None,
    remove: str | Mapping[str, int] | None = None,
    tie_pays: Number | None = None,
    commission: Number | None = None,
    commission_on: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> Rules:
    """A preset, a TOML file or other rules, with any changes.

    `deck` gives the cards of one deck; without `decks` it is the whole shoe. `settings` sets
    any key by its dotted name, such as {"war.tie": 2}, and the value None removes a key.
    """
    rules = source if isinstance(source, Rules) else _open(source)
    # The shoe changes with the settings, since each may make sense only with the other.
    changes = dict(settings or {})
    notes = [f"{key} = {_shown(value)}" for key, value in changes.items()]
    if deck is not None:
        with located("deck"):
            changes |= {"deck": write_cards(read_cards(deck)), "decks": 1}
    if decks is not None:
        changes["decks"] = read_decks(decks) or "inf"
    if changes:
        rules, changes, notes = _changed(rules, changes, notes), {}, []
    if remove is not None:
        with located("cards to remove"):
            changes["remove"] = write_cards(rules.remove + read_cards(remove))
    if tie_pays is not None:
        with located("tie payout"):
            changes[tie_pays_key(rules)] = odds = read_odds(tie_pays)
        notes.append(f"tie pays {write_odds(odds)}")
    if commission is not None:
        with located("commission"):
            changes["dealer.commission"] = rate = read_rate(commission)
        notes.append(f"commission {plain_rate(rate)}")
        if rules.dealer is None:
            commission_on = commission_on or "total"
    if commission_on is not None:
        if rules.dealer is None and commission is None:
            raise InputError(f"{rules.label} has no player-dealer, so give a commission too.")
        changes["dealer.commission_on"] = commission_on
        notes.append(f"commission on {COMMISSION_BASES.get(commission_on, commission_on)}")
    return _changed(rules, changes, notes) if changes else rules


def read_setting(text: str) -> tuple[str, object]:
    """The key and value of KEY=VALUE. The value is TOML or bare text; `none` removes the key."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InputError(f"{quoted(text)} is not a setting: write KEY=VALUE, like war.tie=2.")
    with suppress(InputError):
        parsed = parse_toml(f"value = {value}")["value"]
        if isinstance(parsed, str | bool | list | dict):
            return key, parsed
    return key, None if value.lower() == "none" else value


def tie_pays_key(rules: Rules) -> str:
    """The dotted key of the odds on the plain-tie line of the bet named "tie"."""
    lines = rules.side_bets["tie"].pays if "tie" in rules.side_bets else ()
    for number, line in enumerate(lines, 1):
        if line.name == "tie":
            return f"side_bets.tie.pays.{number}.odds"
    raise InputError(f'{rules.label} has no side bet named "tie" with a line for a plain tie.')


def _open(source: str | os.PathLike[str]) -> Rules:
    if isinstance(source, str):
        if source.strip().lower() in presets():
            return _preset(source.strip().lower())
        if not (set(source) & set("./\\") or os.path.exists(source)):  # noqa: PTH110 never raises
            raise InputError(unknown("preset", source, presets()))
    data, origin = read_file(Path(source), MAX_RULES_BYTES)
    with located(str(source)):
        tables = parse_toml(decode(data))
    rules = _validated({"name": origin.path.stem, **tables}, str(source))
    rules._label, rules._source = origin.path.name, origin
    return rules


@cache
def _preset(name: str) -> Rules:
    rules = _validated(parse_toml(_PRESETS[name].read_text("utf-8")), name)
    rules._label = name
    return rules


def _changed(rules: Rules, changes: Mapping[str, object], notes: list[str]) -> Rules:
    tables = rules.to_dict()
    for key, value in changes.items():
        with located(f"cannot set {quoted(key)}"):
            _assign(tables, key.split("."), value)
    changed = _validated(tables, "")
    # The label goes on every figure, so a changed preset must never pass for the preset.
    changed._label = ", ".join([rules.label, *notes])
    changed._source = rules.source
    return changed


def _assign(node: Any, path: list[str], value: object) -> None:
    step: Any = path[0]
    if isinstance(node, list):
        numbers = [str(number) for number in range(1, len(node) + 1)]
        if step not in numbers:
            raise InputError(unknown("item", step, numbers))
        step = int(step) - 1
    elif not isinstance(node, dict):
        raise InputError(f"the key before {quoted(step)} holds a value, not a table.")
    if len(path) > 1:
        _assign(
            node[step] if isinstance(node, list) else node.setdefault(step, {}), path[1:], value
        )
    elif value is not None:
        node[step] = value
    elif isinstance(node, list) or step in node:
        del node[step]
    else:
        raise InputError(unknown("key", step, node))


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {_shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_shown, value)) + "]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _validated(tables: dict[str, Any], origin: str) -> Rules:
    try:
        return Rules.model_validate(tables)
    except ValidationError as error:
        raise InputError(*_sentences(error, origin)) from None


def _sentences(error: ValidationError, origin: str) -> Iterator[str]:
    for fault in error.errors():
        path = [str(step + 1) if isinstance(step, int) else step for step in fault["loc"]]
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            problems = cause.problems
        elif fault["type"] == "missing":
            problems = (f"the key {quoted(path.pop())} is missing.",)
        elif fault["type"] in _EXPECTED:
            problems = (f"expected {_EXPECTED[fault['type']]}.",)
        else:
            problems = (f"{fault['msg'].lower()}.",)
        key = ".".join(path)
        is_table = key and isinstance(fault["input"], Mapping)
        place = ", ".join(filter(None, (origin, f"[{key}]" if is_table else key)))
        yield from (f"{place}: {problem}" if place else problem for problem in problems)
