"""The names of outcomes. A name is known only if its parts stand in one of the orders below."""

import re
from collections.abc import Sequence

from warodds.errors import InputError
from warodds.game.cards import read_ranks
from warodds.verify.facts import Event, Happening

_OPPOSITES = {"win": "lose", "lose": "win", "higher": "lower", "lower": "higher"}
_AT_WAR = "(tie (then )?)?war"


def _decided(result: str, card: str) -> tuple[str, str]:
    """The names of a result on the first card, and of the same result at war."""
    return (
        f"(first )?{card}( first)?( {result})?|{result} (first|notie|{card})"
        f"|(first|notie) {result}",
        f"{_AT_WAR} ({result}|{card})|({result}|{card}) (after )?war|tie then {result}( war)?"
        f"|{result} after tie( then)?( war)?",
    )


(_FIRST_WIN, _WAR_WON), (_FIRST_LOSS, _WAR_LOST) = (
    _decided("win", "higher"),
    _decided("lose", "lower"),
)
_NAMES = {
    "(any |total )?win": Event(Happening.WIN),
    "(any |total )?lose": Event(Happening.LOSS),
    "push": Event(Happening.PUSH),
    _FIRST_WIN: Event(Happening.FIRST_WIN),
    _FIRST_LOSS: Event(Happening.FIRST_LOSS),
    _WAR_WON: Event(Happening.WAR_WON),
    _WAR_LOST: Event(Happening.WAR_LOST),
    f"{_AT_WAR} tie|tie (after )?war|tie (then |after )tie|tie then tie war": Event(
        Happening.TIE, ties=2
    ),
    f"win or tie (after )?war|{_AT_WAR} win or tie": Event(Happening.WAR_NOT_LOST),
    "(tie then )?war|war after tie": Event(Happening.WAR),
    "(tie (then )?)?surrender( (after )?tie)?": Event(Happening.SURRENDER),
    "notie": Event(Happening.NO_TIE),
    "quads": Event(Happening.FOUR_OF_A_KIND),
    "(any )?other": Event(Happening.OTHER),
    "total": Event(Happening.TOTAL),
}
_TIE = re.compile(
    r"(?:any |other |any other |first |(?P<count>[1-9]) (?:row )?)?(?P<suits>(?:un)?suited )?"
    r"(?P<before>(?:rank:\w+ )*)tie(?: first| row)?(?P<after>(?: rank:\w+)*)"
    r"(?P<suits_after> (?:then )?(?:un)?suited)?"
)


def event_named(cues: Sequence[str]) -> Event:
    """The event that some cues name, such as ("dealer", "win", "war")."""
    cues = " ".join(cues).split()
    sides = [cue for cue in cues if cue in ("player", "dealer")]
    results = [at for at, cue in enumerate(cues) if cue in _OPPOSITES]
    # A side is known only as the subject of a result: "dealer wins", "player beats dealer".
    if sides and results and cues.index(sides[0]) < results[0] and len(set(sides)) == len(sides):
        flipped = _OPPOSITES if sides[0] == "dealer" else {}
        cues = [flipped.get(cue, cue) for cue in cues if cue not in sides]
    # "Then" matters only after a tie: "tie, win" is a war won, and "tie wins" is not.
    name = re.sub(r"(?<!tie )then ", "", " ".join([*cues, ""])).removesuffix("then ").strip()
    for pattern, event in _NAMES.items():
        if re.fullmatch(pattern, name):
            return event._replace(names_a_side=bool(sides))
    if (tie := _TIE.fullmatch(name)) and not (tie["suits"] and tie["suits_after"]):
        suits = tie["suits"] or tie["suits_after"]
        ranks = re.findall(r"rank:(\w+)", tie["before"] + tie["after"])
        is_suited = "unsuited" not in suits if suits else None
        return Event(
            Happening.TIE, int(tie["count"] or 1), is_suited, read_ranks(ranks) if ranks else None
        )
    raise InputError("Its words are known, but they do not name one outcome.")
