"""What a pay in a table is: the name of an outcome, the odds that figures are for, or a claim."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from warodds.verify.claims import SETTING
from warodds.verify.interpret.drafts import Desk, Draft
from warodds.verify.interpret.figure_words import OF_AN_OUTCOME, PAYS
from warodds.verify.interpret.scopes import Setting
from warodds.verify.numerals import pay_in_words

_OF_A_BET = ("bet", "paytable", "decks")


class Entry(NamedTuple):
    """A value and where it stands in its table."""

    draft: Draft
    row: int
    column: int
    is_in_column_of_pays: bool
    is_labelled: bool

    @property
    def figure(self) -> str | None:
        """The figure that its labels name."""
        figure: str | None = self.draft.claim.facts.get("figure")
        return figure

    def said(self, *keys: str) -> tuple[Any, ...]:
        """What its labels say of these."""
        return tuple(s.facts[key] for s in self.draft.labels for key in keys if key in s.facts)


def read_pays(desk: Desk, entries: Sequence[Entry]) -> list[Draft]:
    """The table's claims, once each pay has been given its part."""
    rows, columns, of_a_bet = defaultdict(list), defaultdict(list), defaultdict(list)
    for entry in entries:
        rows[entry.row].append(entry)
        columns[entry.column].append(entry)
    for entry in entries if any(each.figure in PAYS for each in entries) else ():
        of_a_bet[entry.said(*_OF_A_BET)].append(entry)
    for setting, draft in {s: entry.draft for entry in entries for s in entry.draft.labels}.items():
        desk.check(setting, draft.labels, draft.reach)
    pays = [entry for entry in entries if entry.figure in PAYS and not entry.said("event")]
    lines_of_a_game = Counter(entry.said(*_OF_A_BET) for entry in pays)
    settings: set[int] = set()
    for pay in pays:
        line = rows[pay.row] if pay.is_in_column_of_pays else columns[pay.column]
        if len(columns) == 1:  # a list, in which a bet's odds are for that bet's own figures
            line = of_a_bet[pay.said(*_OF_A_BET)] if pay.said("bet") else []
        peers = [entry for entry in line if entry.figure not in (*PAYS, None)]
        is_a_bets_own = pay.said("bet", "paytable") and lines_of_a_game[pay.said(*_OF_A_BET)] == 1
        if peers and all(entry.figure in OF_AN_OUTCOME for entry in peers) and not is_a_bets_own:
            for entry in (pay, *peers):
                claim = entry.draft.claim
                claim.line, claim.label = pay.draft.claim.place, f"pays {pay.draft.claim.text}"
        elif peers and _is_stated(pay, line):
            _state(desk, pay, peers)
            settings.add(id(pay))
    if any(entry.draft.claim.line for entry in entries):
        _name_totals(entries)
    return [entry.draft for entry in entries if id(entry) not in settings]


def _is_stated(pay: Entry, line: Sequence[Entry]) -> bool:
    text = pay.draft.claim.text
    is_alone = sum(entry.figure in PAYS for entry in line) == 1
    return is_alone and pay_in_words(text) is None and " in " not in text


def _state(desk: Desk, pay: Entry, peers: Sequence[Entry]) -> None:
    draft, claim = pay.draft, pay.draft.claim
    text = claim.unrounded or claim.text
    bets = pay.said("bet")
    # "Tie pays" may stand in a row with the main bet's figures too.
    is_among_others = bets and any(peer.said("bet") not in ((), bets) for peer in peers)
    keys = [f"odds {bet}" for bet in bets[-1]] if is_among_others else ["odds"]
    odds = Setting(claim.place, claim.text, dict.fromkeys(keys, text))
    desk.stated_pays.append((odds, draft))
    for peer in peers:
        peer.draft.labels = [*peer.draft.labels, odds]
    desk.submission.take(claim.place, claim.text, SETTING, "the odds that its figures are for")


def _name_totals(entries: Sequence[Entry]) -> None:
    """A row with no name and no pay, among outcomes, is their total."""
    for entry in entries:
        claim = entry.draft.claim
        if not (claim.line or entry.is_labelled) and entry.figure in OF_AN_OUTCOME:
            claim.line, claim.label = f"{claim.table}, total {entry.row}", "total"
            claim.facts["event"] = ("total",)
