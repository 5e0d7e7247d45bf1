"""What a user says that the words of a file mean: the option --read of `verify` and `audit`."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from warodds.errors import InputError, as_text, located, quoted, several
from warodds.files import Source, decode, parse_toml, read_file, read_path

MeaningsLike: TypeAlias = Mapping[str, str] | Iterable[str | os.PathLike[str]] | None

IGNORE = "ignore"
_MAX_BYTES = 2**20


def read_meanings(given: MeaningsLike) -> tuple[dict[str, str], list[Source]]:
    """The meaning of each text, from a dict, TEXT=MEANING texts or TOML files; and those files."""
    pairs, sources = list(given.items()) if isinstance(given, Mapping) else [], []
    for item in () if isinstance(given, Mapping | None) else several(given):
        if isinstance(item, str) and "=" in item:
            text, _, meaning = item.rpartition("=")
            pairs.append((text, meaning))
        elif as_text(item).lower().endswith(".toml"):
            data, source = read_file(read_path(item), _MAX_BYTES)
            with located(str(item)):
                table = parse_toml(decode(data))
            is_nested = table.keys() == {"read"} and isinstance(table["read"], dict)
            pairs += (table["read"] if is_nested else table).items()
            sources.append(source)
        else:
            raise InputError(f"{quoted(item)} is neither TEXT=MEANING nor a .toml file.")
    meanings: dict[str, str] = {}
    for text, meaning in pairs:
        if not all(isinstance(each, str) and each.strip() for each in (text, meaning)):
            raise InputError(f'{quoted(text)} needs a meaning in quotes, such as "{IGNORE}".')
        if meanings.setdefault(text.strip(), meaning.strip()) != meaning.strip():
            raise InputError(f"{quoted(text)} is given two meanings: keep one.")
    return meanings, sources
