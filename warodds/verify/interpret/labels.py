"""The words in a table's headers and beside its values, and what they come to for one cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from warodds.engine.figures import MAIN_FIGURES
from warodds.errors import listed, quoted, unknown
from warodds.reading.parts import Cell
from warodds.verify.claims import HARMLESS, IGNORED, LABEL, Facts
from warodds.verify.interpret.asides import in_words
from warodds.verify.interpret.drafts import Desk
from warodds.verify.interpret.language import is_blank, is_figure_like
from warodds.verify.interpret.phrases import OF_AN_OUTCOME, REFINED, Phrase
from warodds.verify.interpret.scopes import Reach, Setting

_SHARES = ("rtp", "expected_value")  # of a whole bet, or of one outcome in a table of them
_FROM_NOTES = ("decks", "play", "base", "odds", "bonus", "aces", "paytable", "stake", "commission")


@dataclass(eq=False)
class Label:
    """A cell of words, read as a name and as the name of an outcome."""

    place: str
    text: str
    role: str
    name: Phrase
    event: Phrase
    marks: frozenset[str] = frozenset()
    hidden: bool = False
    is_ignored: bool = False
    among_outcomes: bool = False
    settings: dict[bool, Setting | None] = field(default_factory=dict)

    @property
    def is_only_an_event(self) -> bool:
        """Whether it can only be the name of an outcome, as "Lose" can and "Tie" cannot."""
        is_event = self.event is not self.name and not self.event.left_over
        return is_event and bool(self.name.left_over) and not self.is_total

    @property
    def is_total(self) -> bool:
        """Whether it names the sum of the outcomes."""
        return self.event.facts.get("event") == ("total",)

    @property
    def qualifies_rows(self) -> bool:
        """Whether a heading over labels says something of every row: "Result (always war)"."""
        return bool(self.name.facts.keys() - {"unit", "status"}) and bool(
            self.name.role or "figure" in self.name.facts
        )


class Labeller:
    """Makes labels, and enters each in the submission as it comes to be used."""

    def __init__(self, desk: Desk) -> None:
        self.language, self.submission = desk.language, desk.submission

    def label(
        self, place: str, cell: Cell, role: str, *, is_heading: bool = False, is_free: bool = False
    ) -> Label:
        """A header or a row's label. Free text, such as a remark, need not be understood whole."""
        text, lexicon = cell.text, self.language.lexicon
        is_ignored = lexicon.ignores(text) or lexicon.ignores(place)
        name, event = self.language.label(
            "" if is_blank(text) or is_ignored else text, "title" if is_free else role
        )
        self.submission.take(
            place, text, IGNORED if is_ignored else LABEL, in_words(name.facts) or name.role
        )
        if is_ignored:
            self.submission.notes.append(f"{place}: ignored as asked: {quoted(text)}.")
        if cell.problem and not is_ignored and role != "reference":
            self.submission.refuse(place, text, cell.problem, name="")
        elif is_free:
            name = event = self._free(place, text, name, role)
        elif is_heading and name.unplaced and (event is name or event.left_over):
            self._refuse(place, text, name, "")
        return Label(
            place,
            text,
            role,
            name,
            event,
            frozenset(cell.marks),
            cell.hidden,
            is_ignored and not is_free,
        )

    def _free(self, place: str, text: str, name: Phrase, role: str) -> Phrase:
        figures = [
            v for v in name.values if "%" in v or (role != "reference" and is_figure_like(v))
        ]
        if doubts := name.doubts or figures:
            self._refuse(place, text, Phrase(unplaced=doubts), "")
            return Phrase()
        keys = (
            *_FROM_NOTES,
            *(
                ("bet",)
                if (not name.left_over and "scope" not in name.kinds)
                or ("named" in name.kinds and len(text.split()) < 5)
                else ()
            ),
        )
        facts = {key: x for key, x in name.facts.items() if key in keys and (x or key == "play")}
        if "remark" in name.kinds:
            facts.pop("play", None)
            facts.pop("bet", None)
        self.submission.take(place, text, LABEL if facts else HARMLESS, in_words(facts))
        return Phrase(facts)

    def check_heading(self, heads: Sequence[Label], label: Label) -> None:
        """Refuse the heading of a column of words, if it may say something that was not read."""
        for head in heads:
            if not head.settings and (doubts := head.name.doubts):
                head.settings[False] = None
                self._refuse(head.place, head.text, Phrase(unplaced=doubts), "")

    def setting(
        self, label: Label, as_event: bool, is_lenient: bool = False, role: str = ""
    ) -> Setting | None:
        """What a label says; None, once it has been refused, if it is not understood whole."""
        if as_event not in label.settings:
            phrase = label.event if as_event else label.name
            is_whole = not (phrase.doubts if is_lenient else phrase.left_over) and not phrase.values
            facts: Facts = {key: x for key, x in phrase.facts.items() if key != "figure"}
            if "rules" in facts and label.role != "rules":
                facts["titled"] = facts.pop("rules")
            label.settings[as_event] = (
                Setting(label.place, label.text, facts, hidden=label.hidden) if is_whole else None
            )
            if is_whole and as_event:
                self.submission.take(label.place, label.text, LABEL, in_words(phrase.facts))
            elif not is_whole:
                self._refuse(label.place, label.text, phrase, label.role or role)
        return label.settings[as_event]

    def _refuse(self, place: str, text: str, phrase: Phrase, role: str) -> None:
        words = listed(map(quoted, dict.fromkeys(phrase.left_over or phrase.values)))
        if role == "figure" and "figure" not in phrase.facts:
            problem = unknown(
                "figure",
                text,
                [*MAIN_FIGURES, "fair_payout", "dealer.edge"][:14] if len(text) < 60 else (),
            )
            problem = problem if "?" in problem else f"unknown figure {quoted(text)}."
        elif role == "outcome":
            problem = f"cannot tell which outcome {quoted(text)} is."
        elif role in ("bet", "strategy", "rules") and not phrase.facts:
            problem = f"unknown {'game' if role == 'rules' else role} {quoted(text)}."
        else:
            problem = f"{quoted(text)} may bear on the game, and {words} cannot be placed in it."
        self.submission.refuse(place, text, problem)


def settled(
    labeller: Labeller,
    row: Sequence[Label],
    column: Sequence[Label],
    reach: Reach,
    is_alone: bool,
    is_odds: bool,
) -> tuple[list[Setting] | None, str | None, Label | None]:
    """A cell's settings (None if any label is unread), its figure, and its outcome's label."""
    labels = [*row, *column]
    named = list(dict.fromkeys(x.name.facts["figure"] for x in labels if "figure" in x.name.facts))
    named = [name for name in named if not set(REFINED.get(name, ())) & set(named)]
    if is_odds and len(named) > 1 and "payout" in named:
        named = ["payout"]
    if not named and any(label.name.facts.get("unit") == "one_in" for label in labels):
        named = ["probability"]
    if len(named) > 1:  # "House edge" below a column of returns
        named = [name for name in named if name not in OF_AN_OUTCOME] or named[:1]
    titled = next((s.facts["figure"] for s in reach.above if s.facts.get("figure")), None)
    figure = (named[0] if len(named) == 1 else None) if named else titled
    line = None
    if not any("event" in label.name.facts for label in labels):
        line = next((label for label in labels if _is_outcome(label, figure)), None)
    has_figure = any("figure" in label.name.facts for label in row)
    settings = [labeller.setting(x, x is line, role="" if named else "figure") for x in row]
    is_lenient = is_alone and (has_figure or bool(titled))
    settings += [
        labeller.setting(x, x is line, is_lenient, "" if named else "figure") for x in column
    ]
    if None in settings:
        return None, None, None
    if line and figure not in (
        *OF_AN_OUTCOME,
        *_SHARES,
    ):  # a whole bet's figure, on one of its rows
        own = [
            s and Setting(s.place, s.text, {k: x for k, x in s.facts.items() if k != "event"})
            for s in settings
        ]
        return list(filter(None, own)), figure, None
    return list(filter(None, settings)), figure, line


def _is_outcome(label: Label, figure: str | None) -> bool:
    if label.event is label.name or "figure" in label.name.facts:
        return False
    if label.name.left_over or label.name.values or label.among_outcomes:
        return label.is_total or figure in (*OF_AN_OUTCOME, *_SHARES) or label.role == "outcome"
    return figure in (OF_AN_OUTCOME if label.role == "outcome" else ("probability", "combinations"))
