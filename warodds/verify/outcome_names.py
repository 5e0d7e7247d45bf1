"""Which outcomes the label on a row of a lab's table can mean."""

import re

from warodds.engine import settlement
from warodds.engine.bets import Bet, Outcome
from warodds.game.rules import DEALER, MAIN, Rules
from warodds.game.side_bets import Line
from warodds.verify.vocabulary import words

_WINS, _LOSES = r"(w[io]n\w*|higher|beats?)", r"(los[est]\w*|lower)"
# Each cue is taken out of the label before the next is looked for.
_CUES = (
    ("surrender", r"surrender\w*|fold\w*"),
    ("no tie", r"(no|non|not( a)?) (ties?|match\w*|equal)|differ\w*"),
    ("four", r"(four|4) of a kind|quads"),
    ("first", r"(no|without|before) (a )?war|first|original|initial|outright"),
    ("lose", rf"dealer (s )?(card )?(is )?{_WINS}"),
    ("win", rf"dealer (s )?(card )?(is )?{_LOSES}"),
    ("war", r"war|raise|second|double|again|twice"),
    ("tie", r"tie[sd]?|push\w*|draws?|equal|match\w*"),
    ("lose", rf"{_LOSES}|(all )?others?|otherwise|anything else"),
    ("win", _WINS),
    ("unsuited", r"unsuited|(non|off) ?suit(ed)?"),
    ("suited", r"suited"),
)
_RUNS = {
    word: count
    for count, names in enumerate(
        ("one single", "two double second", "three triple third", "four quadruple fourth"), 1
    )
    for word in (str(count), *names.split())
}


def named_outcomes(rules: Rules, bet: Bet, label: str) -> list[Outcome] | None:
    """The outcomes that fit a label, or None if the label says nothing that can be checked."""
    phrase, cues = words(label), set()
    for cue, pattern in _CUES:
        phrase, found = re.subn(rf"\b({pattern})\b", " ", phrase)
        cues |= {cue} if found else set()
    if bet.name in (MAIN, DEALER):
        if not cues - {"four", "suited", "unsuited"}:
            return None
        return [o for o in bet.outcomes if _fits_main(o, cues, is_dealer=bet.name == DEALER)]
    named = [outcome for outcome in bet.outcomes if words(outcome.name) == words(label)]
    if not named:
        if not cues:
            return None
        run = next((_RUNS[word] for word in words(label).split() if word in _RUNS), None)
        side_bet = rules.side_bets[bet.name]
        lines = {
            line.name for line in side_bet.pays if _fits_line(line, cues, run, side_bet.is_on_war)
        }
        is_loss = cues & {"lose", "no tie"}
        named = [
            o for o in bet.outcomes if (o.name == settlement.LOSE if is_loss else o.name in lines)
        ]
    pays = {outcome.net for outcome in named}
    return [outcome for outcome in bet.outcomes if outcome.net in pays]


def _fits_line(line: Line, cues: set[str], run: int | None, is_on_war: bool) -> bool:
    if "four" in cues or not cues & {"tie", "suited"}:
        return line.is_four_of_a_kind or "four" not in cues
    # On a bet placed at war, the "second tie" of the round is the bet's own first.
    runs = {run or 1, *([run - 1] if run and is_on_war else [])}
    return line.on == ("suited tie" if "suited" in cues else "tie") and line.in_a_row in runs


def _fits_main(outcome: Outcome, cues: set[str], is_dealer: bool) -> bool:
    at_war = outcome.name in settlement.WAR_OUTCOMES.values()
    was_tie = outcome.name not in (settlement.WIN, settlement.LOSE)
    if "surrender" in cues:
        return was_tie and not at_war
    is_first_card = "no tie" in cues or cues & {"first", "war", "tie"} == {"first"}
    if ("war" in cues and not at_war) or (is_first_card and at_war):
        return False
    if "tie" in cues and not cues & {"win", "lose"}:
        return outcome.name == settlement.WAR_TIED if "war" in cues else was_tie
    if is_dealer or len(cues & {"win", "lose"}) != 1:
        return True
    is_open = "tie" in cues and outcome.name == settlement.WAR_TIED
    return is_open or bool(outcome.pays > 0 if "win" in cues else outcome.pays < 0)
