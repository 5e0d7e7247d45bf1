"""Making a report again from the options in its record, which are a stranger's text."""

import re
import shlex
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import warodds
from warodds.engine.game import analyse
from warodds.engine.strategy import BEST
from warodds.errors import InputError, listed, located, quoted, several
from warodds.game.loading import DEFAULT_RULES, load_rules, presets, read_setting
from warodds.game.rules import Rules
from warodds.verify.judge.games import Games
from warodds.verify.request import Request

_RECORD = re.compile(
    r".*(?:same bytes\. warodds report|options were:) (.*?) (The rules, as a rules|End of report)"
)
_FORMATS = {"html": "html", "md": "markdown", "markdown": "markdown", "xlsx": "xlsx"}
_STANDARD_FLAGS = ("strict", "allow_truncated", "allow_unread", "show_reading")
_STANDARDS = {"claims", "claim", "read", "review", "bet", "min_rtp", "max_rtp", *_STANDARD_FLAGS}
_PAIRS = ("side", "field", "set")
_REPEATABLE = ("claims", "claim", "read", "min_rtp", "max_rtp", "paytable", "remove")
_CHANGES = ("decks", "tie_pays", "commission", "commission_on")
_KNOWN = {
    *("rules", "paytable", "remove", "set", "strategy", "stake", "side", "field", "confidence"),
    *("digits", "brief", "percent", "output", "format", *_CHANGES, *_STANDARDS),
}


def remake(path: Path, text: str, request: Request) -> tuple["warodds.Report", str]:
    """The report under the verifier's rules, and its format."""
    with located(f"{path} is a warodds report, but it cannot be made again"):
        options, arguments = _read_record(text)
        last: dict[str, Any] = defaultdict(lambda: None, {k: x[-1] for k, x in options.items()})
        if not (form := _FORMATS.get((last["output"] or last["format"] or "").rpartition(".")[2])):
            raise InputError("its record does not give its format.")
        games, sides = request.games(), _pairs(options.get("side", []))
        base, changes = _agreed_rules(options, last["rules"] or DEFAULT_RULES, games)
        game = analyse(
            load_rules(base, **changes),
            strategy=last["strategy"] or BEST,
            stake=last["stake"],
            side_stakes=sides,
        )
        if games.strategy not in (None, game.strategy) or games.stake not in (None, game.stake):
            raise InputError("it is for another strategy or stake than the one that you gave.")
        report = warodds.report(
            game,
            digits=last["digits"],
            confidence=last["confidence"],
            fields=_pairs(options.get("field", [])),
            brief="brief" in options,
        )
        report.require_feasible()
        checked = None
        if last["output"] and (options.keys() & _STANDARDS or game.rules.claims):
            own: dict[str, Any] = defaultdict(list, options | _files(options, path, request))
            try:
                checked = warodds.verify_claims(
                    *own["claims"],
                    claims=own["claim"],
                    review=next(iter(own["review"]), None),
                    rules=base,
                    changes=changes,
                    side_stakes=sides,
                    **{key: own[key] for key in ("read", "min_rtp", "max_rtp", *_STANDARD_FLAGS)},
                    **{key: last[key] for key in ("strategy", "stake", "bet")},
                )
            except warodds.IncompleteError as error:
                checked = error.verification
    numbers = replace(report.numbers, chances_in_percent="percent" in options)
    return replace(report, verification=checked, numbers=numbers, arguments=arguments), form


def _files(options: dict[str, list[str]], path: Path, request: Request) -> dict[str, list[Any]]:
    """The verifier's own file for each that the record names. No other file is opened."""
    given = (*request.files, request.review or "", *map(str, several(request.read)))
    at_hand = {Path(file).name: file for file in given if Path(file) != path}
    named = [*options.get("claims", []), *options.get("review", [])]
    texts = (x for key in ("claim", "read") for x in options.get(key, []))
    named += (x for x in texts if ".toml" in x.lower())  # meanings, or the rules of a claim
    if missing := [quoted(name) for name in named if name.removeprefix("./") not in at_hand]:
        raise InputError(f"its verdict rests on {listed(missing)}. Give the same files here.")
    return {
        key: [at_hand[x.removeprefix("./")] if x in named else x for x in options.get(key, [])]
        for key in ("claims", "review", "read")
    }


def _read_record(text: str) -> tuple[dict[str, list[str]], tuple[str, ...] | None]:
    """The values of each option, and the command's arguments if a command made the report."""
    if not (record := _RECORD.match(text)):
        raise InputError("its record does not give its options.")
    options, arguments = defaultdict[str, list[str]](list), []
    try:
        words = iter(shlex.split(record[1]))
        for flag in words:
            name = flag.removeprefix("--").replace("-", "_")
            values = [] if name in ("brief", "percent", *_STANDARD_FLAGS) else [next(words)]
            options[name] += values or [flag]
            arguments += [] if name == "output" else [flag, *values]
    except (ValueError, StopIteration):
        raise InputError("the options in its record are cut short.") from None
    if strange := options.keys() - _KNOWN:
        raise InputError(f"its record has {quoted(min(strange))}, which is no option of a report.")
    # An option that a later one overrules is never read, so it could say anything.
    for name, values in options.items():
        keys = _pairs(values) if name in _PAIRS else values[:1]
        if len(keys) < len(values) and name not in _REPEATABLE:
            raise InputError(f"its record repeats the option {quoted(name)}.")
    if options.keys() >= {"output", "format"}:
        raise InputError("its record gives its format twice.")
    return dict(options), tuple(arguments) if "output" in options else None


def _pairs(texts: list[str]) -> dict[str, str]:
    return {name.strip(): value.strip() for name, _, value in (x.partition("=") for x in texts)}


def _agreed_rules(
    options: dict[str, list[str]], named: str, games: Games
) -> tuple[Rules, dict[str, Any]]:
    """A report may choose a paytable, or a preset's decks and tie odds, as any claim may."""
    base = games.chosen if games.is_chosen or named not in presets() else load_rules(named)
    if named.removeprefix("./") != (base.source.path.name if base.source else base.origin):
        raise InputError(f"it is for the rules {quoted(named)}: give those with --rules.")
    stated: dict[str, Any] = {name: options[name][-1] for name in _CHANGES if name in options}
    stated["paytable"], stated["remove"] = (
        options.get("paytable"),
        " ".join(options.get("remove", [])),
    )
    stated["settings"] = dict(map(read_setting, options.get("set", [])))
    stated = {name: value for name, value in stated.items() if value}
    own = {
        name: x
        for name, x in {**games.changes, "decks": games.decks}.items()
        if x not in (None, (), {})
    }
    left_open = ("paytable",) if base.source else ("paytable", "decks", "tie_pays")
    allowed = {name: value for name, value in stated.items() if name in left_open} | own
    if dict(load_rules(base, **own | stated)) != dict(load_rules(base, **allowed)):
        raise InputError("its options change the rules. If you accept that, give the same options.")
    return base, own | stated
