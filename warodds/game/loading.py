"""Rules from a preset or a file, with changes applied."""

import inspect
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

from warodds.errors import InputError, located, quoted, several, unknown, word
from warodds.exact import Number, plain_rate, read_rate
from warodds.files import decode, parse_toml, read_file, read_path
from warodds.game.cards import read_cards
from warodds.game.dealer import COMMISSION_BASES
from warodds.game.payouts import read_odds, write_odds
from warodds.game.rules import Origin, Rules
from warodds.game.shoe import read_decks
from warodds.game.varying import approved_games, in_words, vary, with_paytables

RulesLike: TypeAlias = str | os.PathLike[str] | Rules

DEFAULT_RULES = "standard"
MAX_RULES_BYTES = 2**20
_PRESETS = {path.stem: path for path in (Path(__file__).parent / "presets").glob("*.toml")}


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
    paytable: str | Sequence[str] | None = None,
) -> Rules:
    """A preset, a TOML file or other rules, with any changes.

    `deck` gives the cards of one deck; without `decks` it is the whole shoe. `settings` sets
    any key by its dotted name, such as {"war.tie": 2}, and the value None removes a key.
    `paytable` names one or more of the rules' paytables, which apply before all else.
    """
    rules = source if isinstance(source, Rules) else _open(source)
    rules = with_paytables(rules, () if paytable is None else several(paytable))
    _check_settings(settings)
    # The shoe changes with the settings, since each may make sense only with the other.
    changes, notes = dict(settings or {}), []
    if deck is not None:
        with located("deck"):
            changes |= {"deck": read_cards(deck), "decks": 1}
    if decks is not None:
        changes["decks"] = read_decks(decks) or "inf"
    if changes:
        rules, changes = _overruled(rules, changes, in_words(settings or {})), {}
    if remove is not None:
        with located("cards to remove"):
            changes["remove"] = rules.remove + read_cards(remove)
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
        notes.append(f"commission on {COMMISSION_BASES.get(word(commission_on))}")
    return _overruled(rules, changes, ", ".join(notes)) if changes else rules


def _overruled(rules: Rules, changes: Mapping[str, object], note: str) -> Rules:
    """The rules with changes that hold under each paytable too, as they would if it were chosen."""

    def covers(outer: str, inner: str) -> bool:
        return f"{inner}.".startswith(f"{outer}.")

    varied = vary(rules, changes, note)
    if not rules.paytables or any(covers("paytables", key) for key in changes):
        return varied
    paytables = {}
    for name, own in rules.paytables.items():
        for key, changed in product(own, changes):
            if covers(key, changed) and (key != changed or key == "remove"):
                raise InputError(
                    f"paytable {quoted(name)} also sets {quoted(key)}: choose one paytable to "
                    f"change {quoted(changed)} in."
                )
        paytables[name] = {k: x for k, x in own.items() if not any(covers(c, k) for c in changes)}
    return vary(varied, {"paytables": paytables}, "")


def read_changes(changes: object) -> dict[str, Any]:
    """Arguments of `load_rules` that were given as a dict, less those that are None."""
    known = list(inspect.signature(load_rules).parameters)[1:]
    if not isinstance(changes, Mapping | None):
        raise InputError('changes are a dict of arguments of load_rules, such as {"decks": 8}.')
    if strays := [key for key in changes or () if key not in known]:
        raise InputError(*(unknown("change", key, known) for key in strays))
    given = {key: value for key, value in (changes or {}).items() if value not in (None, ())}
    _check_settings(given.get("settings"))
    return given


def _check_settings(settings: object) -> None:
    if not isinstance(settings, Mapping | None):
        raise InputError('settings are a dict of dotted keys, such as {"war.tie": 2}.')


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
    if hasattr(source, "rules"):
        raise InputError(f"{source!r} is a result, and rules are needed: give its .rules.")
    data, origin = read_file(read_path(source), MAX_RULES_BYTES)
    with located(str(source)):
        tables = parse_toml(decode(data))
    rules = Rules.model_validate({"name": origin.path.stem, **tables}, origin=str(source))
    rules._origin = Origin(origin.path.name, origin)
    approved_games(rules)  # a fault in one is a fault in the file
    return rules


@cache
def _preset(name: str) -> Rules:
    rules = Rules.model_validate(parse_toml(_PRESETS[name].read_text("utf-8")))
    rules._origin = Origin(name)
    return rules
