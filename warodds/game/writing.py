"""Rules written back as a TOML file, with each key's meaning as a comment."""

import re
from collections.abc import Iterator
from typing import Any

from warodds.game.fields import Section
from warodds.game.loading import RulesLike, load_rules

_WIDTH = 80


def to_toml(rules: RulesLike) -> str:
    """A rules file that reads back as these rules."""
    rules = load_rules(rules)
    tables = rules.to_dict()
    sections: list[tuple[str, Section, dict[str, Any]]] = []
    for key, section in (("multiplier", rules.multiplier), ("tie", rules.tie), ("war", rules.war)):
        if section and key in tables:
            sections.append((f"[{key}]", section, tables.pop(key)))
    for name, table in tables.pop("side_bets", {}).items():
        sections.append((f"[side_bets.{_key(name)}]", rules.side_bets[name], table))
    if rules.dealer:
        sections.append(("[dealer]", rules.dealer, tables.pop("dealer")))
    for claim, table in zip(rules.claims, tables.pop("claims", ()), strict=True):
        sections.append(("[[claims]]", claim, table))
    paytables = tables.pop("paytables", {})
    lines = list(_entries(rules, tables))
    for header, part, table in sections:
        lines += ["", header, *_entries(part, table)]
    for name, changes in paytables.items():
        lines += ["", f"[paytables.{_key(name)}]"]
        lines += (f"{_dotted(key)} = {toml_value(value)}" for key, value in changes.items())
    return "\n".join(lines) + "\n"


def _entries(section: Section, table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        comment = f"# {type(section).model_fields[section.attributes()[key]].description}"
        entry = f"{key} = {toml_value(value)}"
        if isinstance(value, list) and isinstance(value[0], dict):
            yield from (f"{key} = [  {comment}", *(f"  {toml_value(item)}," for item in value), "]")
        elif len(entry) + 2 + len(comment) <= _WIDTH:
            yield f"{entry}  {comment}"
        else:
            yield from (comment, entry)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def _dotted(key: str) -> str:
    return ".".join(map(_key, key.split(".")))


def toml_value(value: object) -> str:
    """A text, number, list or table as TOML writes it."""
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {toml_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
    return str(value).lower()
