"""A paytable in a rules file: an approved alternative, held as the changes that --set takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import PlainValidator

from warodds.errors import InputError, as_text, quoted
from warodds.exact import fraction, read_number
from warodds.values import frozen

MAX_CHANGES = 2_000
_MAX_DEPTH = 12
# Tables that are one value: each replaces the old one, which may be worded another way.
_PART_OF_ONE_VALUE = re.compile(r"(war\.(?:win|tie|lose)|deck|remove|multiplier\.weights)\.(.+)")


def _read(table: object) -> Any:
    if not isinstance(table, Mapping):
        raise InputError("expected a table of changes, such as war.tie = 2.")
    leaves = list(_flattened(_as_in_a_file(table, _MAX_DEPTH), ""))
    if len(leaves) > MAX_CHANGES:
        raise InputError(f"a paytable may set at most {MAX_CHANGES:,} keys.")
    changes, seen = dict(leaves), Counter(key for key, _ in leaves)
    wholes: dict[str, dict[str, object]] = defaultdict(dict)
    for key, value in leaves:
        steps = key.split(".", _MAX_DEPTH)
        if steps[0] in ("paytables", "format", "claims"):
            raise InputError(f"a paytable cannot change {quoted(key)}.")
        if sum(seen[".".join(steps[: end + 1])] for end in range(len(steps))) > 1:
            raise InputError(f"{quoted(key)} is set twice.")
        if part := _PART_OF_ONE_VALUE.fullmatch(key):
            wholes[part[1]][part[2]] = value
    for key, parts in wholes.items():
        if set(parts) not in ({"bet"}, {"raise"}):  # these are half of a wording
            for name in parts:
                del changes[f"{key}.{name}"]
            changes[key] = {name: value for name, value in parts.items() if value != "none"}
    return frozen(changes)


def _as_in_a_file(value: object, depth: int) -> Any:
    if depth < 0:
        raise InputError("a paytable is nested more deeply than any key of the rules.")
    if isinstance(value, Mapping):
        return {as_text(key): _as_in_a_file(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_in_a_file(item, depth - 1) for item in value]
    if value is None or isinstance(value, str | bool):
        return "none" if value is None else value
    number = read_number(value)
    return int(number) if isinstance(value, int) else fraction(number)


def _flattened(table: Mapping[str, object], start: str) -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{start}{name}.")
        else:
            yield start + name, value


Paytable = Annotated[dict[str, Any], PlainValidator(_read)]
