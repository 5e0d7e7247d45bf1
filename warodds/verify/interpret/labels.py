"""The words in a table's headers and beside its values, and what they come to for one cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

from warodds.engine.figures import MAIN_FIGURES
from warodds.errors import quoted, unknown
from warodds.reading.parts import Cell
from warodds.verify.claims import HARMLESS, IGNORED, LABEL
from warodds.verify.interpret.drafts import Desk
from warodds.verify.interpret.figure_words import OF_AN_OUTCOME, refined
from warodds.verify.interpret.language import is_blank, is_figure_like
from warodds.verify.interpret.parsing import TITLE, Phrase
from warodds.verify.interpret.prose import over_every_game
from warodds.verify.interpret.scopes import Reach, Setting
from warodds.verify.interpret.sentences import not_placed

_SHARES = ("rtp", "expected_value")  # of a whole bet, or of one outcome in a table of them
_QUALIFIES = re.compile(r"(?i)(before|after|if|when|once|per|for|to|of|at|any|net|same|also)\s")
_FROM_NOTES = {"decks", "play", "best", "base", "odds", "bonus", "aces", "paytable", "stake"}
_FROM_NOTES |= {"commission", "tie.surrender"}
_ANSWERS = {r"y|yes|true|on|1|\u2713|\u2714|x": "yes", r"n|no|none|false|off|0|\u2717": "no"}
_MUST_SAY = {"decks": "decks", "strategy": "play", "bet": "bet", "commission": "commission"}


@dataclass(eq=False)
class Label:
    """A cell of words, read as a name and as the name of an outcome."""

    place: str
    cell: Cell
    role: str
    name: Phrase
    event: Phrase
    is_ignored: bool = False
    is_answer: bool = False  # a yes or a no, which has been read together with its heading
    among_outcomes: bool = False
    settings: dict[bool, Setting | None] = field(default_factory=dict)  # as a name, as an event

    @property
    def text(self) -> str:
        """Its words."""
        return self.cell.text

    @cached_property
    def is_total(self) -> bool:
        """Whether it names the sum of the outcomes."""
        return self.event.facts.get("event") == ("total",)

    @property
    def is_only_an_event(self) -> bool:
        """Whether it can only be the name of an outcome, as "Lose" can and "Tie" cannot."""
        return bool(self.name.left_over) and not (self.event.left_over or self.is_total)


class Labelled(NamedTuple):
    """What a cell's labels come to."""

    settings: list[Setting]
    figure: str | None  # None if none names one; empty if they disagree
    outcome: Label | None


class Labeller:
    """Makes labels, and enters each in the submission as it comes to be used."""

    def __init__(self, desk: Desk) -> None:
        self.language, self.submission = desk.language, desk.submission
        self.settle = cache(self._settle)

    def check_unused(self, headings: Sequence[Label]) -> None:
        """Refuse a heading that no claim stands under, if it may say something all the same."""
        for heading in headings:
            if not heading.settings and (doubts := heading.name.doubts or heading.name.values):
                self.submission.refuse(
                    heading.place, heading.text, not_placed(heading.text, doubts)
                )

    def label(self, place: str, cell: Cell, role: str, said: str = "") -> Label:
        """A label that must be understood whole. `said` stands for its text, if that is given."""
        is_ignored = self.language.lexicon.ignores(cell.text, place)
        text = "" if is_ignored or is_blank(cell.text) else said or cell.text
        label = Label(place, cell, role, *self.language.label(text, role), is_ignored)
        if is_ignored:
            self.submission.pass_over(place, cell.text, "ignored as asked", IGNORED)
        elif cell.problem and role != "reference":
            self.submission.refuse(place, cell.text, cell.problem, name="")
        else:
            self.submission.take(place, cell.text, LABEL, label.name.facts or label.name.role)
        return label

    def answer(self, place: str, cell: Cell, heading: Label) -> Label | None:
        """A yes or a no under a heading that names a rule, read together with it."""
        word = next(
            (x for typed, x in _ANSWERS.items() if re.fullmatch(typed, cell.text, re.I)), ""
        )
        if not (word and heading.name.facts.keys() & {"bonus", "play", "bet", "aces"}):
            return None
        label = self.label(place, cell, TITLE, f"{heading.text}: {word}")
        facts = {key: x for key, x in label.name.facts.items() if key not in ("play", "bet")}
        is_lost = word == "no" and facts.get("bonus") != "no" and "tie.surrender" not in facts
        label.name = label.event = Phrase(facts, unplaced=[cell.text] * is_lost)
        label.is_answer = True
        return label

    def remark(self, place: str, cell: Cell, role: str) -> Label:
        """Free text, which need only be harmless. What it says of the game is applied."""
        label = self.label(place, cell, "reference" if role == "reference" else TITLE)
        name, facts = label.name, {}
        figures = [
            v for v in name.values if "%" in v or (role != "reference" and is_figure_like(v))
        ]
        qualifiers = [] if role == "reference" or label.is_ignored else self._qualifiers(label)
        if doubts := name.doubts or figures or qualifiers:
            self.submission.refuse(place, cell.text, not_placed(cell.text, doubts))
        elif not label.is_ignored:
            is_remark = "remark" in name.kinds
            keys = _FROM_NOTES - {"play"} if is_remark else _FROM_NOTES
            facts = {
                key: x for key, x in name.facts.items() if key in keys and (x or key == "play")
            }
            if "bet" in name.facts and not is_remark:
                facts["hint" if name.left_over or "verb" in name.kinds else "bet"] = name.facts[
                    "bet"
                ]
            self.submission.take(place, cell.text, LABEL if facts else HARMLESS, facts)
        return replace(label, name=(phrase := Phrase(facts)), event=phrase, is_ignored=False)

    def _qualifiers(self, remark: Label) -> list[str]:
        """Words by which a remark narrows the figure beside it, in a way that is not applied."""
        name, tokens = remark.name, self.language.tokens(remark.text)
        if name.facts.keys() & {"extreme", "given"} or name.facts.get("unit") == "for":
            return [remark.text]
        if sweeping := over_every_game(tokens):
            return sweeping
        if not name.facts.keys() & _FROM_NOTES and _QUALIFIES.match(remark.text):
            words = [t.text for t in tokens[1:] if not t.has("filler", "status", "break")]
            is_a_reference = "reference" in name.kinds
            return [] if is_a_reference else words
        return name.unknown if "common" in name.kinds else []  # even "the house" is of the game

    def _settle(
        self,
        row: Sequence[Label],
        column: Sequence[Label],
        reach: Reach,
        is_alone: bool,
        is_odds: bool,
    ) -> Labelled | None:
        """What the labels of a cell's row and column come to; None if any is unread."""
        labels = [*row, *column]
        named = _figure(labels, is_odds)
        figure = reach.figure or ("odds" if is_odds else None) if named is None else named
        outcome = None
        if not any("event" in label.name.facts for label in labels):
            outcome = next((label for label in labels if _is_outcome(label, figure)), None)
        # Where rows name the figures, the one column of values may be headed by anything harmless.
        is_lenient = is_alone and bool(reach.figure or _figure(row, is_odds))
        settings = [self._setting(x, x is outcome, named is None) for x in row]
        settings += [self._setting(x, x is outcome, named is None, is_lenient) for x in column]
        known = [setting for setting in settings if setting]
        if len(known) < len(settings):
            return None
        # "Actual" sets a column beside another. On a figure's own row, or alone, it is the claim.
        claiming = {x.place for x in labels if is_alone or (x in row and "figure" in x.name.facts)}
        known = [
            s.without("status") if s.facts.get("status") == "actual" and s.place in claiming else s
            for s in known
        ]
        # A column's own outcome goes with its own figure, and not with a row's other figure.
        others = {x.place for x in labels if x.name.facts.get("figure", figure) != figure}
        known = [s.without("event") if others and s.place in others else s for s in known]
        if outcome and figure not in (*OF_AN_OUTCOME, *_SHARES):  # the whole bet's, on one row
            return Labelled([setting.without("event") for setting in known], figure, None)
        return Labelled(known, figure, outcome)

    def _setting(
        self, label: Label, as_event: bool, lacks_figure: bool, is_lenient: bool = False
    ) -> Setting | None:
        if as_event not in label.settings:
            phrase = label.event if as_event else label.name
            facts = {key: x for key, x in phrase.facts.items() if key != "figure"}
            if "rules" in facts and label.role != "rules":
                facts["titled"] = facts.pop("rules")
            is_mute = label.role in _MUST_SAY and not (
                phrase.facts or phrase.kinds <= {"break"} or phrase.role
            )
            if is_mute or phrase.values or (phrase.doubts if is_lenient else phrase.left_over):
                self._refuse(label, phrase, lacks_figure)
                label.settings[as_event] = None
            else:
                label.settings[as_event] = Setting(
                    label.place, label.text, facts, hidden=label.cell.hidden
                )
                if as_event:
                    self.submission.take(label.place, label.text, LABEL, phrase.facts)
        return label.settings[as_event]

    def _refuse(self, label: Label, phrase: Phrase, lacks_figure: bool = False) -> None:
        text, role = label.text, label.role or "figure" * lacks_figure
        if role == "figure" and not phrase.facts:
            nearest = unknown("figure", text, [*MAIN_FIGURES, "fair_payout", "dealer.edge"])
            problem = nearest if nearest.endswith("?") else f"unknown figure {quoted(text)}."
        elif role == "outcome":
            problem = f"cannot tell which outcome {quoted(text)} is."
        elif role in (*_MUST_SAY, "rules") and not phrase.facts:
            problem = f"unknown {role} {quoted(text)}."
        else:
            problem = not_placed(text, phrase.left_over or phrase.values)
        self.submission.refuse(label.place, text, problem)


def _figure(labels: Sequence[Label], is_odds: bool) -> str | None:
    named = refined(x.name.facts["figure"] or "" for x in labels if "figure" in x.name.facts)
    if not named:
        return "probability" if any(x.name.facts.get("unit") == "one_in" for x in labels) else None
    if is_odds and "payout" in named and "true_odds" not in named and "fair_payout" not in named:
        return "payout"
    # A row such as "House edge" may stand below a column of returns.
    named = [name for name in named if name not in OF_AN_OUTCOME] or named[:1]
    return named[0] if len(named) == 1 else ""


def _is_outcome(label: Label, figure: str | None) -> bool:
    if label.event is label.name or "figure" in label.name.facts:
        return False
    is_named_so = label.role in ("outcome", "ties")
    if label.name.left_over or label.name.values or label.among_outcomes or label.role == "ties":
        return label.is_total or is_named_so or figure in (*OF_AN_OUTCOME, *_SHARES)
    return figure in (OF_AN_OUTCOME if is_named_so else ("probability", "combinations"))
