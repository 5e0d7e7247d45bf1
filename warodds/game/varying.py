"""The one way to vary a game: change keys of its rules, validate them, and relabel them."""

from collections.abc import Mapping, Sequence
from typing import Any

from sympy import Rational

from warodds.errors import InputError, as_text, located, quoted, unknown, word
from warodds.exact import plain
from warodds.game.fields import Section
from warodds.game.rules import Rules

_SHOE_KEYS = ("decks", "deck", "remove")  # a result states its shoe beside the label


def vary(rules: Rules, changes: Mapping[str, object], note: str | None = None) -> Rules:
    """The rules with dotted keys set, or removed where the value is None.

    The label goes on every figure, so it gains the `note`, or else each change as it was given.
    """
    if not (isinstance(changes, Mapping) and isinstance(note, str | None)):
        raise InputError('changes are a dict of dotted keys, such as {"war.tie": 2}.')
    tables = _opened(rules)
    if "decks" in changes:  # one shoe has been chosen, and it need not be an approved one
        tables["approved_decks"] = ()
    for key, value in changes.items():
        with located(f"cannot set {quoted(key)}"):
            _assign(tables, as_text(key), value)
    varied = Rules.model_validate(tables)
    if note is None:
        note = in_words({key: value for key, value in changes.items() if key not in _SHOE_KEYS})
    origin = rules._origin
    varied._origin = origin._replace(
        name=rules.origin, changes=(*origin.changes, note) if note else origin.changes
    )
    return varied


def with_paytables(rules: Rules, names: Sequence[str]) -> Rules:
    """The rules under these of their paytables, in order. The result offers no others."""
    offered, known = rules.paytables, {word(name): name for name in rules.paytables}
    for typed in names:
        if word(typed) not in known:
            raise InputError(f"{rules.label}: {unknown('paytable', typed, offered)}")
        name = known[word(typed)]
        # A file's keys have no order, so no removal may renumber the lines that another key names.
        removed = [key for key, value in offered[name].items() if value == "none"]
        changes = {key: value for key, value in offered[name].items() if value != "none"}
        changes |= dict.fromkeys(sorted(removed, key=lambda key: (len(key), key), reverse=True))
        with located(f"{rules.label}, paytable {quoted(name)}"):
            rules = vary(rules, {"paytables": {}, **changes}, f"paytable {name}")
        chosen = (*rules.chosen_paytables, name)
        rules._origin = rules._origin._replace(offered=tuple(offered), chosen=chosen)
    return rules


def every_paytable(rules: Rules) -> dict[str, Rules]:
    """The rules under each paytable. They stand under "" as written, unless one is the same."""
    games = {name: with_paytables(rules, [name]) for name in rules.paytables}
    written = {**dict(rules), "paytables": {}}
    return games if any(dict(game) == written for game in games.values()) else {"": rules, **games}


def every_shoe(rules: Rules) -> list[Rules]:
    """The rules with their own shoe, and then with each other number of decks that is approved."""
    others = (decks or "inf" for decks in rules.approved_decks if decks != rules.decks)
    with located(f'{rules.label}, "approved_decks"'):
        return [rules, *(vary(rules, {"decks": decks}) for decks in others)]


def approved_games(rules: Rules) -> list[Rules]:
    """The rules with each approved shoe, under each paytable."""
    return [game for paytable in every_paytable(rules).values() for game in every_shoe(paytable)]


def in_words(changes: Mapping[str, object]) -> str:
    """Changes as they are typed: "war.tie = 2, fee = none"."""
    return ", ".join(f"{as_text(key)} = {shown(value)}" for key, value in changes.items())


def shown(value: object) -> str:
    """A value of the rules as it is typed."""
    if isinstance(value, Mapping):
        return f"{{{in_words(value)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, Rational):
        return plain(value)
    return str(value).lower() if value is None or isinstance(value, bool) else as_text(value)


def _opened(node: Any) -> Any:
    """A table or list as a copy that can be changed. What it holds stays as it was read."""
    if isinstance(node, Section):
        return {key: getattr(node, name) for key, name in node.attributes().items()}
    if node is None or isinstance(node, Mapping):
        return dict(node or {})
    return list(node) if isinstance(node, list | tuple) else node


def _assign(node: Any, key: str, value: object) -> None:
    step: Any = key.partition(".")[0]
    if isinstance(node, dict):  # a bet's name may have a dot of its own
        step = max((step, *(name for name in node if f"{key}.".startswith(f"{name}."))), key=len)
    rest = key[len(step) + 1 :]
    if isinstance(node, list):
        numbers = [str(number) for number in range(1, len(node) + 1)]
        if step not in numbers:
            raise InputError(unknown("item", step, numbers))
        step = int(step) - 1
    elif not isinstance(node, dict):
        raise InputError(f"the key before {quoted(step)} holds a value, not a table.")
    if rest:
        node[step] = _opened(node[step] if isinstance(node, list) else node.get(step))
        _assign(node[step], rest, value)
    elif value is not None:
        node[step] = value
    elif isinstance(node, list) or step in node:
        del node[step]
    else:
        raise InputError(unknown("key", step, node))
