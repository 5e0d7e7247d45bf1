"""A paytable in a rules file: an approved alternative, held as the changes that --set takes."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import PlainValidator

from warodds.errors import InputError, quoted
from warodds.values import frozen

_MAX_DEPTH = 8


def _read(table: object) -> Any:
    if not isinstance(table, Mapping):
        raise InputError("expected a table of changes, such as war.tie = 2.")
    changes: dict[str, object] = {}
    for key, value in _flattened(table, ()):
        if key.partition(".")[0] in ("paytables", "format", "claims"):
            raise InputError(f"a paytable cannot change {quoted(key)}.")
        if changes.setdefault(key, value) is not value:
            raise InputError(f"{quoted(key)} is set twice.")
    return frozen(changes)


def _flattened(table: Mapping[str, object], path: tuple[str, ...]) -> Iterator[tuple[str, object]]:
    if len(path) > _MAX_DEPTH:
        raise InputError(f"{quoted('.'.join(path))} is not a key of the rules.")
    for name, value in table.items():
        key = ".".join((*path, str(name)))
        # A whole wording of a war's result replaces the old one, which may be another kind.
        is_wording = re.fullmatch(r"war\.(win|tie|lose)", key)
        if isinstance(value, Mapping) and value and not (is_wording and _is_whole(value)):
            yield from _flattened(value, (*path, str(name)))
        else:
            yield key, "none" if value is None else value


def _is_whole(wording: Mapping[str, object]) -> bool:
    return set(wording) not in ({"bet"}, {"raise"})


Paytable = Annotated[dict[str, Any], PlainValidator(_read)]
