"""Values with their labels, until the whole file is read and their facts can be gathered."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from warodds.errors import InputError, quoted
from warodds.game.rules import DEALER, MAIN
from warodds.verify.claims import CLAIM, Claim, Facts, Submission, fact_name
from warodds.verify.interpret.figure_words import EXTREMES
from warodds.verify.interpret.language import Language
from warodds.verify.interpret.scopes import Reach, Scope, Setting

_MAY_GO_UNUSED = {
    "figure",
    "event",
    "unit",
    "status",
    "titled",
    "confidence",
    "rounds",
    "is_rule",
    "stake",
    "best",
    "hint",
    "backs",
}
_NOT_CLAIMED = {
    "measured": "simulated or measured",
    "actual": "a comparison",
    "compared": "a comparison",
    "required": "a requirement (--min-rtp and --max-rtp test those)",
}
_OTHER_SIDE = {"player": "dealer", "dealer": "player"}
_BARE_PAY = re.compile(r"^([\d.,]+) ?[x\u00d7]?$")
_NOWHERE = Setting("", "", {})
_Origins = dict[str, Setting]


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
    checks: list[tuple[Setting, Draft]] = field(default_factory=list)
    stated_pays: list[tuple[Setting, Draft]] = field(default_factory=list)
    gathered: dict[object, tuple[Facts, _Origins]] = field(default_factory=dict)
    cited: set[str] = field(default_factory=set)  # footnote marks in paragraphs
    comparing: set[str] = field(default_factory=set)  # tables that mark what is simulated
    simulated: dict[str, str] = field(default_factory=dict)  # the table of each such title

    def check(self, setting: Setting, labels: Sequence[Setting], reach: Reach) -> None:
        """A setting's advice is a claim too. So are its odds, unless a figure is for them."""
        for key, text in setting.facts.items():
            if text and (key == "best" or key.startswith("odds")):
                bet = {"bet": (key.removeprefix("odds "),)} if " " in key else {}
                figure = "best_play" if key == "best" else "payout"
                claim = Claim(setting.place, text, {"figure": figure, "stated": key, **bet})
                self.checks.append((setting, Draft(claim, labels, reach, hidden=True)))

    def cites(self, mark: str) -> bool:
        """Whether anything so far carries this footnote mark."""
        return mark in self.cited or any(
            mark in draft.marks for draft in reversed(self.drafts[-1000:])
        )

    def finish(self) -> None:
        """Gather each value's facts, and add the claims to the submission."""
        for odds, draft in self.stated_pays:
            self._check_pay(odds, draft)
        cited = {mark for draft in self.drafts for mark in draft.marks}
        footnotes = {note: None for note in self.scope.marked if note.mark in cited}
        general = _unanimous(self.scope.general)
        self.comparing = {
            table
            for table, labels in {(draft.claim.table, tuple(draft.labels)) for draft in self.drafts}
            if any(label.facts.get("status") == "measured" for label in labels)
        }
        for draft in self.drafts:
            if self._add(draft, footnotes, general):
                self.submission.take(draft.claim.place, draft.claim.text, CLAIM, if_new=True)
        for setting, draft in self.checks:
            key = draft.claim.facts["stated"]
            draft.claim.facts["excused"] = key != "best" and key in setting.used
            self._add(draft, footnotes, general)
        for setting in self.scope.every:
            for key in sorted(setting.overruled - setting.used - _MAY_GO_UNUSED):
                problem = f"every figure under it has another choice of {fact_name(key)}"
                self._refuse(setting, f"is contradicted: {problem}.")

    def _check_pay(self, odds: Setting, draft: Draft) -> None:
        """A note below a table may say that its bare pays include the stake, so this comes last."""
        around = (*draft.labels, *draft.reach.above, *draft.reach.notes)
        if any(setting.facts.get("unit") == "for" for setting in around):
            odds.facts = {key: _BARE_PAY.sub(r"\1 for 1", x) for key, x in odds.facts.items()}
        self.check(odds, [setting.without("unit") for setting in draft.labels], draft.reach)

    def _refuse(self, setting: Setting, problem: str) -> None:
        self.submission.refuse(setting.place, setting.text, f"{quoted(setting.text)} {problem}")

    def _gathered(
        self, draft: Draft, footnotes: dict[Setting, None], general: list[Setting]
    ) -> tuple[Facts, _Origins]:
        """A value's facts, nearest first. Values with the same labels are worked out once."""
        key = (*draft.claim.facts.items(), *draft.labels, draft.reach, draft.marks)
        if key not in self.gathered:
            own = [note for note in footnotes if note.mark in draft.marks]
            farther = [s for s in (*draft.reach.notes, *draft.reach.above) if s not in footnotes]
            facts, origins = _agreed(draft.claim.facts, draft.labels)
            _inherit(facts, origins, [*own, *farther, *general])
            self.gathered[key] = facts, origins
        facts, origins = self.gathered[key]
        return dict(facts), origins

    def _not_claimed(self, claim: Claim, facts: Facts, origins: _Origins) -> str | None:
        """Why a value is not checked, if it is not. A title can say that of one table only."""
        is_a_limit = facts.get("figure") in ("minimum_rtp", "maximum_rtp") and facts.get("is_rule")
        if is_a_limit and re.fullmatch(r"\d+ ?%", claim.text):
            return _NOT_CLAIMED["required"]
        if (title := origins.get("status", _NOWHERE)).is_title and "stated" not in facts:
            if claim.table in self.comparing:
                return None
            is_a_sentence = claim.table == claim.place
            if is_a_sentence or self.simulated.setdefault(title.place, claim.table) != claim.table:
                raise InputError(f"cannot tell whether {quoted(title.text)} holds for it: say so.")
        return _NOT_CLAIMED.get(facts.get("status", ""))

    def _add(self, draft: Draft, footnotes: dict[Setting, None], general: list[Setting]) -> bool:
        claim = draft.claim
        try:
            facts, origins = self._gathered(draft, footnotes, general)
            if (kind := self._not_claimed(claim, facts, origins)) and "stated" not in facts:
                self.submission.pass_over(claim.place, claim.text, f"{kind}, so not checked")
                return False
            claim.facts, claim.folder = facts, self.folder
            self.submission.claims += list(_claims(claim, origins))
        except InputError as error:
            self.submission.refuse(claim.place, claim.text, error.problems[0], name="")
            return False
        for setting in () if draft.hidden else origins.values():
            if setting.hidden:
                self._refuse(setting, "is hidden, yet it governs figures that are not.")
        return True


def _fits(near: object, far: object) -> bool:
    if isinstance(near, tuple) and isinstance(far, tuple):
        return set(near) <= set(far)
    return near == far or far is None


def _agreed(own: Facts, labels: Sequence[Setting]) -> tuple[Facts, _Origins]:
    """A cell's own facts with those of its labels, which are equally near and so must agree."""
    facts, origins = dict(own), {}
    for label in labels:
        for key, value in label.facts.items():
            held = facts.get(key)
            if held is None or (key != "event" and _fits(value, held)):
                facts[key], origins[key] = value, label
            elif (key, held) in (("status", "claimed"), ("play", "best")):
                facts[key] = value
            elif not (
                key in own or key in ("unit", "status") or value == "best" or _fits(held, value)
            ):
                raise InputError(
                    f"{quoted(label.text)} contradicts its {fact_name(key)}, "
                    f"{quoted(origins[key].text)}."
                )
    return facts, origins


def _inherit(facts: Facts, origins: _Origins, settings: Iterable[Setting]) -> None:
    for setting in settings:
        for key, value in setting.facts.items():
            is_its_figure = setting.facts.get("figure") == facts.get("figure") != "payout"
            is_general = key == "given" and "figure" not in setting.facts
            if key in ("event", "given") and not (is_its_figure or is_general):
                continue
            if key not in facts:
                facts[key], origins[key] = value, setting
            if not key.startswith("odds"):  # those are used only by a figure of their own bet
                (setting.used if _fits(facts[key], value) else setting.overruled).add(key)


def _unanimous(settings: Sequence[Setting]) -> list[Setting]:
    """The settings of a whole file, after one that leaves open whatever they disagree on."""
    said = defaultdict(set)
    for setting in settings:
        for key, value in setting.facts.items():
            said[key].add(value)
    open_keys = {key: None for key, values in said.items() if len(values) > 1}
    distinct = {tuple(setting.facts.items()): setting for setting in settings if setting.facts}
    return [Setting("", "", open_keys), *distinct.values()]


def _claims(claim: Claim, origins: _Origins) -> Iterator[Claim]:
    """One claim for each bet that is named, and for each end of a range."""
    facts = claim.facts
    stated = {key: facts.pop(key) for key in list(facts) if key.startswith("odds")}
    if "stated" in facts:
        stated = {}
        facts = {key: x for key, x in facts.items() if key not in ("event", "extreme", "given")}
    elif (
        (hint := facts.get("hint", (MAIN,))) != (MAIN,)
        and not facts.get("bet")
        and not facts.get("event")
    ):
        raise InputError(
            f"the text before it speaks of the {hint[0]} bet: say which bet it is for."
        )
    if "whose" in facts and facts.get("bet") == (DEALER,) and origins.get("bet", _NOWHERE).is_title:
        facts["bet"] = (MAIN,)  # the house edge, on a page about the player-dealer
    if facts.get("backs") == "dealer" and facts.get("event"):  # events are from the backed side
        facts["event"] = tuple(_OTHER_SIDE.get(cue, cue) for cue in facts["event"])
    for figure, text in _ends(claim.text, _figure(claim.text, facts)):
        for bet in facts.get("bet") or (None,):
            own = facts | {"figure": figure, "bet": bet}
            if (key := "odds" if "odds" in stated else f"odds {bet or 'main'}") in stated:
                own["odds"] = stated[key]
                if figure not in ("payout", "odds") and key in origins:
                    origins[key].used.add(key)
            yield Claim(
                claim.place,
                text,
                own,
                claim.table,
                claim.line,
                claim.label,
                claim.mark,
                claim.unrounded,
                claim.folder,
            )


def _figure(text: str, facts: Facts) -> str:
    figure, extreme = facts.get("figure"), facts.get("extreme")
    if extreme and not str(figure).startswith(extreme):
        is_band = figure is None and "rounds" in facts and "confidence" in facts
        figure = EXTREMES.get((extreme, "rtp" if is_band else str(figure)))
    if not figure:
        raise InputError(f"nothing says which one figure {quoted(text)} is: give it a heading.")
    return str(figure)


def _ends(text: str, figure: str) -> Iterable[tuple[str, str]]:
    low, is_range, high = text.partition("..")
    if not is_range:
        return [(figure, text)]
    if ("minimum", figure) not in EXTREMES:
        raise InputError(f"{quoted(f'{low} to {high}')} is a range: give one value.")
    names = (EXTREMES[end, figure] for end in ("minimum", "maximum"))
    return zip(names, sorted((low, high), key=_size), strict=True)


def _size(numeral: str) -> tuple[int, str]:
    whole = re.sub(r"\D", "", re.split(r"\.|,\d\d?(?!\d)", numeral)[0])
    return len(whole), re.sub(r"\D", "", numeral)
