"""Values with their labels, until the whole file is read and their facts can be gathered."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from warodds.errors import InputError, quoted
from warodds.verify.claims import CLAIM, SETTING, Claim, Facts, Submission
from warodds.verify.interpret.language import Language
from warodds.verify.interpret.phrases import EXTREMES, OF_AN_OUTCOME
from warodds.verify.interpret.scopes import Reach, Scope, Setting

_NAMES = {"play": "strategy", "titled": "rules", "bonus": "tie bonus", "tie.surrender": "surrender"}
_MAY_GO_UNUSED = ("figure", "event", "unit", "status", "titled", "confidence", "stake", "own")
_RANGES = {"limits": ("minimum_bet", "maximum_bet")} | {
    figure: (EXTREMES["minimum", figure], EXTREMES["maximum", figure])
    for figure in ("rtp", "return", "house_edge")
}


@dataclass(slots=True)
class Draft:
    """A value, the labels in its own row and column, and the titles that reach it."""

    claim: Claim
    labels: Sequence[Setting]
    reach: Reach
    marks: frozenset[str] = frozenset()
    hidden: bool = False


@dataclass
class Desk:
    """What the readers of one file share."""

    submission: Submission
    language: Language
    folder: Path = Path()
    scope: Scope = field(default_factory=Scope)
    drafts: list[Draft] = field(default_factory=list)
    odds: list[tuple[Setting, Draft]] = field(default_factory=list)

    def state_odds(self, setting: Setting, labels: Sequence[Setting], reach: Reach) -> None:
        """Stated odds are a claim too, unless some figure is judged under them."""
        for key, text in setting.facts.items():
            if key.split()[0] == "odds" and text:
                bet = {"bet": (key.removeprefix("odds "),)} if key != "odds" else {}
                claim = Claim(setting.place, text, {"figure": "payout", "stated": key, **bet})
                self.odds.append((setting, Draft(claim, labels, reach)))

    def finish(self) -> None:
        """Gather each value's facts, and add the claims to the submission."""
        cited = {mark for draft in self.drafts for mark in draft.marks}
        footnotes = [note for note in self.scope.marked if note.mark in cited]
        for draft in self.drafts:
            self._finish(draft, footnotes)
        for setting, draft in self.odds:
            draft.claim.facts["excused"] = draft.claim.facts["stated"] in setting.used
            self._finish(draft, footnotes)
        for setting in self.scope.every:
            for key in sorted(setting.overruled - setting.used - set(_MAY_GO_UNUSED)):
                if key.split()[0] != "odds":
                    problem = f"every figure under it gives another {_NAMES.get(key, key)}"
                    self._refuse(setting, f"{quoted(setting.text)} is contradicted: {problem}.")

    def _refuse(self, setting: Setting, problem: str) -> None:
        self.submission.refuse(setting.place, setting.text, problem)

    def _finish(self, draft: Draft, footnotes: list[Setting]) -> None:
        claim, reach = draft.claim, draft.reach
        own = [note for note in footnotes if note.mark in draft.marks]
        farther = [s for s in (*reach.notes, *reach.above) if s not in footnotes]
        try:
            facts, origins = _agreed(claim.facts, draft.labels)
            self._inherit(facts, origins, [*own, *farther])
            self._inherit(facts, origins, _unanimous(self.scope.general))
            if facts.get("status") in ("measured", "required") and "stated" not in facts:
                kind = "simulated or measured" if facts["status"] == "measured" else "a requirement"
                self.submission.pass_over(claim.place, claim.text, f"{kind}, so not checked")
                return
            claims = list(_claims(replace(claim, facts=facts, folder=self.folder), origins))
        except InputError as error:
            self.submission.refuse(claim.place, claim.text, error.problems[0], name="")
            return
        for setting in origins.values():
            if setting.hidden and not draft.hidden:
                self._refuse(
                    setting,
                    f"{quoted(setting.text)} is hidden, yet it governs figures that are not.",
                )
        self.submission.claims += claims
        if (
            "stated" not in facts
            and self.submission.taken.get(claim.place, (0, 0, 0))[2] != SETTING
        ):
            self.submission.take(claim.place, claim.text, CLAIM)

    def _inherit(
        self, facts: Facts, origins: dict[str, Setting], settings: Iterable[Setting]
    ) -> None:
        for setting in settings:
            for key, value in setting.facts.items():
                if key == "event" and ("figure" not in origins or origins["figure"] is not setting):
                    continue
                if key not in facts:
                    facts[key], origins[key] = value, setting
                if key.split()[0] != "odds":
                    (setting.used if _fits(facts[key], value) else setting.overruled).add(key)


def _fits(near: object, far: object) -> bool:
    if isinstance(near, tuple) and isinstance(far, tuple):
        return set(near) <= set(far)
    return near == far or far is None


def _agreed(own: Facts, labels: Sequence[Setting]) -> tuple[Facts, dict[str, Setting]]:
    """A cell's own facts with those of its labels, which are equally near and so must agree."""
    facts, origins = dict(own), {}
    for label in labels:
        for key, value in label.facts.items():
            if (
                key not in facts
                or facts[key] is None
                or (key != "event" and _fits(value, facts[key]))
            ):
                facts[key], origins[key] = value, label
            elif key == "status":
                facts[key] = value if facts[key] == "claimed" else facts[key]
            elif key == "play" and "best" in (value, facts[key]):
                facts[key] = value if facts[key] == "best" else facts[key]
            elif key not in own and key not in ("figure", "unit") and not _fits(facts[key], value):
                raise InputError(
                    f"{quoted(label.text)} contradicts its {_NAMES.get(key, key)}, "
                    f"{quoted(origins[key].text)}."
                )
    return facts, origins


def _unanimous(settings: Sequence[Setting]) -> Sequence[Setting]:
    """The settings of a whole file, after one that leaves open whatever they disagree on."""
    said = defaultdict(set)
    for setting in settings:
        for key, value in setting.facts.items():
            said[key].add(value)
    open_keys = {key: None for key, values in said.items() if len(values) > 1}
    return [Setting("", "", open_keys), *settings] if open_keys else settings


def _claims(claim: Claim, origins: dict[str, Setting]) -> Iterator[Claim]:
    """One claim for each bet that is named, and for each end of a range."""
    facts, figure = claim.facts, claim.facts.get("figure")
    if extreme := facts.pop("extreme", None):
        figure = EXTREMES.get(
            (extreme, str(figure)), figure if str(figure).startswith(extreme) else ""
        )
    if not figure:
        raise InputError(f"nothing says which figure {quoted(claim.text)} is: give it a heading.")
    if figure in OF_AN_OUTCOME and "stated" in facts:
        facts.pop("event", None)
    low, is_range, high = claim.text.partition("..")
    if is_range and figure not in _RANGES:
        raise InputError(f"{quoted(f'{low} to {high}')} is a range: give one value.")
    ends = (
        zip(_RANGES[figure], sorted((low, high), key=_size), strict=True)
        if is_range
        else [(figure, claim.text)]
    )
    stated = {key: facts.pop(key) for key in list(facts) if key.split()[0] == "odds"}
    for name, text in ends:
        for bet in facts.get("bet") or (None,):
            own = facts | {"figure": name, "bet": bet}
            key = "odds" if "odds" in stated else f"odds {bet or 'main'}"
            if key in stated and "stated" not in facts:
                own["odds"] = stated[key]
                if name not in ("payout", "odds") and key in origins:
                    origins[key].used.add(key)
            yield replace(claim, text=text, facts=own)


def _size(numeral: str) -> tuple[int, str]:
    whole = re.sub(r"\D", "", re.split(r"\.|,\d\d?(?!\d)", numeral)[0])
    return len(whole), re.sub(r"\D", "", numeral)
