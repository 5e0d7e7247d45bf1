"""Which outcomes of a bet the name of an event stands for."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from warodds.engine.bets import Bet
from warodds.engine.settlement import LOSE, WAR_LOST, WAR_OUTCOMES, WAR_TIED, WAR_WON, WIN
from warodds.errors import InputError
from warodds.game.cards import read_ranks
from warodds.game.side_bets import Line, SideBet

_RESULTS = {"win": 1, "higher": 1, "lose": -1, "lower": -1}
_WAR_CUES = {"war", "gowar", "raise"}
_OF_SIDE_BETS = ("suited", "unsuited", "quads", "rank:", "suit:")
_WARS = frozenset(WAR_OUTCOMES.values())


class Event(NamedTuple):
    """The outcomes that a name means, and those that it takes in where no other row does."""

    outcomes: frozenset[str]
    loosely: frozenset[str] = frozenset()
    is_rest: bool = False  # "all others"


def is_of_a_side_bet(cues: Sequence[str]) -> bool:
    """Whether an event looks at more than the main bet does."""
    return any(cue.startswith(_OF_SIDE_BETS) for cue in cues)


def is_of_the_round(cues: Sequence[str]) -> bool:
    """Whether an event speaks of winning, of a war or of giving up, as only the main bet's do."""
    return bool({"win", "higher", "lower", "surrender", "player", "dealer", *_WAR_CUES} & set(cues))


def event_of(bet: Bet, cues: Sequence[str]) -> Event:
    """What some cues, such as ("tie", "then", "win"), mean for a bet."""
    every = frozenset(outcome.name for outcome in bet.outcomes)
    if set(cues) <= {"total"}:
        return Event(every)
    if side_bet := bet.rules.side_bets.get(bet.name):
        return _side_event(bet, side_bet, cues)
    if is_of_a_side_bet(cues):
        raise InputError("that is no outcome of the main bet: say which bet it is of.")
    if set(cues) <= {"other", "total"}:
        return Event(frozenset(), every, is_rest=True)
    parts = [
        list(part) for is_or, part in groupby(cues, lambda cue: cue in ("or", "/")) if not is_or
    ]
    is_at_war = any(_WAR_CUES & set(part) for part in parts)
    if "/" in cues and parts[0] == ["tie"]:  # "Tie/Win" is a sequence
        parts = [[cue for cue in cues if cue != "/"]]
    events = [
        _main_event(
            bet,
            part
            + ["war"]
            * (is_at_war and len(parts) > 1 and not _WAR_CUES & set(part) and "first" not in part),
        )
        for part in parts
    ]
    return Event(*(every & frozenset().union(*(event[n] for event in events)) for n in (0, 1)))  # type: ignore[arg-type]


def _results(cues: Sequence[str]) -> Iterator[int]:
    """Each win (1) or loss (-1) that is named, from the player's side."""
    subject = 1
    for cue in cues:
        if cue in ("player", "dealer"):
            subject = 1 if cue == "player" else -1
        elif cue in _RESULTS:
            yield subject * _RESULTS[cue]


def _main_event(bet: Bet, cues: list[str]) -> Event:
    pays = {
        outcome.name: outcome.pays * (-1 if bet.name == "dealer" else 1) for outcome in bet.outcomes
    }
    gave_up = frozenset(pays) - _WARS - {WIN, LOSE}
    results = set(_results(cues))
    if not results and cues in (["player"], ["dealer"], ["player", "side"], ["dealer", "side"]):
        results = {1 if cues[0] == "player" else -1}
    if "push" in cues and "tie" not in cues and (level := {n for n, x in pays.items() if x == 0}):
        return Event(frozenset(level))
    ties = cues.count("tie") + ("push" in cues and "tie" not in cues)
    is_war = bool(_WAR_CUES & set(cues))
    if (
        "surrender" in cues
        or "half" in cues
        or (ties and "first" in cues and results == {-1} and not _WARS & pays.keys())
    ):
        return Event(gave_up)
    if len(results) > 1 or (
        {"3", "4", "5", "other"} & set(cues) and not (ties and bet.rules.max_pairs > 2)
    ):
        raise InputError("cannot tell which outcome that is.")
    if not _WARS & pays.keys() and ties:
        return Event(gave_up)
    tied_again = ties > 1 or (ties and bool({"2", "3", "4", "5"} & set(cues)) and not results)
    if tied_again:
        count = next((int(cue) for cue in cues if cue.isdigit()), ties)
        if count != bet.rules.max_pairs:
            raise InputError("with repeated wars, only the last tie is an outcome of the main bet.")
        return Event(frozenset({WAR_TIED}))
    if results:
        (sign,) = results
        at_war = frozenset(name for name in _WARS & pays.keys() if pays[name] * sign > 0)
        own, first = (WAR_WON, WIN) if sign > 0 else (WAR_LOST, LOSE)
        if "unit" in cues and not (is_war or ties or {"first", "higher", "lower"} & set(cues)):
            return Event(frozenset(name for name, net in pays.items() if net == sign))
        if "2" in cues and not (
            is_war or ties or "higher" in cues or "lower" in cues
        ):  # "Win 2 units"
            return Event(
                frozenset(name for name, net in pays.items() if net == 2 * sign) or frozenset({own})
            )
        if is_war or ties or "2" in cues:
            # "War tied, player wins" names the tie; "tie, war, win" names the win.
            war_at = next((n for n, cue in enumerate(cues) if cue in _WAR_CUES), None)
            if ties and war_at is not None and cues[war_at + 1 : war_at + 2] == ["tie"]:
                return Event(frozenset({WAR_TIED}))
            return Event(frozenset({own}), at_war)
        if {"first", "no_tie", "higher", "lower"} & set(cues):
            return Event(frozenset({first}))
        return Event(frozenset(name for name, net in pays.items() if net * sign > 0))
    if is_war and ties:
        tie_at, war_at = (
            cues.index("tie" if "tie" in cues else "push"),
            next(n for n, cue in enumerate(cues) if cue in _WAR_CUES),
        )
        leads_to_war = (tie_at < war_at and ("gowar" in cues or "then" in cues[tie_at:war_at])) or (
            war_at < tie_at and bool({"after", "given"} & set(cues[war_at:tie_at]))
        )
        return Event(
            _WARS if leads_to_war and "after" not in cues[tie_at:war_at] else frozenset({WAR_TIED})
        )
    if is_war or ties:
        return Event(_WARS | (gave_up if ties else frozenset()))
    if "no_tie" in cues:
        return Event(frozenset({WIN, LOSE}))
    raise InputError("cannot tell which outcome that is.")


def _side_event(bet: Bet, side_bet: SideBet, cues: Sequence[str]) -> Event:
    lines, said = side_bet.pays, set(cues) - {"then", "after", "or", "/", "row", "given", "side"}
    paying = frozenset(line.name for line in lines)
    is_on_ties = all(line.is_tie for line in lines)
    if said <= {"other", "total"}:
        return Event(frozenset({LOSE}), paying, is_rest=True)
    if "no_tie" in said and said <= {"no_tie", "lose", "other", "first"} and is_on_ties:
        return Event(frozenset({LOSE}))
    if "lose" in said and said <= {"lose", "other", "player", "unit"}:
        return Event(frozenset({LOSE}))
    if "win" in said and said <= {"win", "player", "total"}:
        return Event(paying)
    if said & {"lose", "higher", "lower", "surrender", "no_tie", "push", "half"} or (
        "or" in cues and not is_of_a_side_bet(cues)
    ):
        raise InputError(f"cannot tell which outcome of the {bet.name} bet that is.")
    named = frozenset(line.name for line in lines if _names_line(cues, line, side_bet))
    is_bare = said <= {"tie", "win", "other"}
    if not (named or is_on_ties):
        raise InputError(f"cannot tell which outcome of the {bet.name} bet that is.")
    if is_bare and "other" not in said:
        return Event(frozenset(line.name for line in lines if line.is_tie))
    return Event(named)


def _names_line(cues: Sequence[str], line: Line, bet: SideBet) -> bool:
    typed = [cue.removeprefix("rank:") for cue in cues if cue.startswith("rank:")]
    ranks = read_ranks(typed) if typed else None
    suits = {cue.removeprefix("suit:") for cue in cues if cue.startswith("suit:")}
    if ranks != line.ranks or suits != {line.suit, line.colour} - {None}:
        return False
    if not line.is_tie:
        return bool(typed or suits) and not {"tie", "suited", "quads"} & set(cues)
    if "quads" in cues or line.is_four_of_a_kind:
        return "quads" in cues and line.is_four_of_a_kind
    if ("suited" in cues) != (line.on == "suited tie"):
        return False
    is_war = bool(_WAR_CUES & set(cues))
    run = next((int(cue) for cue in cues if cue.isdigit()), max(cues.count("tie"), 1 + is_war))
    # On a bet placed at war, the "second tie" of the round is the bet's own first.
    return line.in_a_row == (max(run - 1, 1) if bet.is_on_war and "row" not in cues else run)
