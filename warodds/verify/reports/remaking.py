"""Making a report again from the options that it states. They are a stranger's text."""

import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import warodds
from warodds.engine.game import Analysis, analyse
from warodds.engine.strategy import BEST, read_strategy
from warodds.engine.terms import is_same_game
from warodds.errors import InputError, quoted
from warodds.exact import read_positive_money
from warodds.game.loading import DEFAULT_RULES, load_rules, presets, read_setting
from warodds.game.rules import Rules
from warodds.verify.judge.games import Games

Options: TypeAlias = Mapping[str, list[str]]

_CHANGES = ("decks", "tie_pays", "commission", "commission_on")
_STANDARDS = ("bet", "min_rtp", "max_rtp")
_FLAGS = ("strict", "allow_truncated", "allow_unread", "show_reading")
_KNOWN = {
    *("rules", "paytable", "remove", "set", "strategy", "stake", "field", "confidence", "digits"),
    *("claims", "claim", "read", "output", "format", *_CHANGES, *_STANDARDS, *_FLAGS),
}
# A printed line may end after either hyphen.
_BROKEN_FLAG = re.compile(rf"(?<!\S)- ?- ?(?={'|'.join(_KNOWN).replace('_', '-')})")


def read_options(line: str) -> tuple[Options, tuple[str, ...]]:
    """The values of each option in a report's record, and the arguments that bear on it."""
    options, arguments = defaultdict[str, list[str]](list), []
    try:
        items = iter(shlex.split(_BROKEN_FLAG.sub("--", line)))
        for flag in items:
            if (name := flag.removeprefix("--").replace("-", "_")) not in _KNOWN:
                raise InputError(f"its record has {quoted(flag)}, which is no option of a report.")
            values = [] if name in _FLAGS else [next(items)]
            options[name] += values
            arguments += [] if name == "output" else [flag, *values]
    except (ValueError, StopIteration):
        raise InputError("the options in its record are cut short.") from None
    return dict(options), tuple(arguments)


def _last(options: Options, name: str) -> Any:
    return options[name][-1] if name in options else None


def fields_of(options: Options) -> dict[str, str]:
    """The lines that its maker added to the title block."""
    pairs = (text.partition("=") for text in options.get("field", ()))
    return {name.strip(): text.strip() for name, _, text in pairs}


def remade(
    options: Options, arguments: tuple[str, ...] | None, games: Games, at_hand: Sequence[Path]
) -> "warodds.Report":
    """The report under the verifier's rules, without its verdicts if their files are missing."""
    base, changes = _base(_last(options, "rules") or DEFAULT_RULES, games), _changes(options)
    chosen = {
        "strategy": _agreed(options, "strategy", read_strategy, games.strategy),
        "stake": _agreed(options, "stake", read_positive_money, games.stake),
    }
    rules = _rules(base, changes, games)
    game = analyse(rules, strategy=chosen["strategy"] or BEST, stake=chosen["stake"])
    chosen |= {"rules": base, "changes": changes | _own(games)}
    report = warodds.report(
        game,
        None if arguments is None else _verification(options, game, chosen, at_hand),
        digits=_last(options, "digits"),
        confidence=_last(options, "confidence"),
        fields=fields_of(options),
    )
    return replace(report, arguments=arguments)


def _base(named: str, games: Games) -> Rules:
    is_preset = named.strip().lower() in presets()
    if not (is_preset or games.is_chosen):
        raise InputError(f"it is for the rules file {quoted(named)}: give that with --rules.")
    if not games.is_chosen:
        return load_rules(named)
    source = games.chosen.source
    name = source.path.name if source else games.chosen.label.split(", ")[0]
    if name != (named.strip().lower() if is_preset else named.removeprefix("./")):
        raise InputError(f"it is for rules {quoted(named)}, but {games.chosen.label} was chosen.")
    return games.chosen


def _own(games: Games) -> dict[str, Any]:
    changes = {**games.changes, "decks": games.decks}
    return {name: value for name, value in changes.items() if value not in (None, (), {})}


def _changes(options: Options) -> dict[str, Any]:
    settings = dict(map(read_setting, options.get("set", ())))
    if any(key.startswith(("claims", "paytables")) for key in settings):  # these may name files
        raise InputError("it sets claims or paytables: put them in a rules file.")
    changes = {name: _last(options, name) for name in _CHANGES} | {
        "paytable": options.get("paytable"),
        "remove": " ".join(options.get("remove", ())),
        "settings": settings,
    }
    return {name: value for name, value in changes.items() if value}


def _rules(base: Rules, stated: dict[str, Any], games: Games) -> Rules:
    """A report may choose a paytable, or a preset's decks and tie odds, as any claim may."""
    own = _own(games)
    rules, theirs = load_rules(base, **stated | own), load_rules(base, **own | stated)
    left_open = ("paytable",) if base.source else ("paytable", "decks", "tie_pays")
    allowed = load_rules(base, **{name: stated[name] for name in left_open if name in stated} | own)
    if not is_same_game(rules, theirs) or (games.is_chosen and not is_same_game(rules, allowed)):
        other = rules if is_same_game(rules, allowed) else allowed
        raise InputError(
            f"it is for {theirs.label}, {theirs.shoe}, but {other.label}, {other.shoe} was "
            "chosen: give the options in its record, if that game is the one to check."
        )
    if (rules.name, rules.note) != (allowed.name, allowed.note):
        raise InputError("it rewords the rules: give the same --set yourself.")
    return rules


def _agreed(options: Options, name: str, read: Any, chosen: Any) -> Any:
    stated = read(options[name][-1]) if name in options else None
    if stated and chosen and stated != chosen:
        raise InputError(f"it is for {name} {stated}, but {chosen} was chosen.")
    return stated or chosen


def _verification(
    options: Options, game: Analysis, chosen: dict[str, Any], at_hand: Sequence[Path]
) -> "warodds.Verification | None":
    """No file is opened but those that the verifier gave."""
    files = {path.name: path for path in at_hand}
    names, texts = options.get("claims", []), [*options.get("claim", ()), *options.get("read", ())]
    is_asked = names or texts or options.keys() & {*_STANDARDS, *_FLAGS}
    if not (is_asked or game.rules.claims) or set(names) - files.keys():
        return None
    if any(".toml" in text.lower() for text in texts):
        return None
    standards: dict[str, Any] = {name: _last(options, name) for name in _STANDARDS}
    standards |= {name: name in options for name in _FLAGS}
    try:
        return warodds.verify_claims(
            *(files[name] for name in names),
            claims=options.get("claim", ()),
            read=options.get("read", ()),
            **standards,
            **chosen,
        )
    except warodds.IncompleteError as error:
        return error.verification
