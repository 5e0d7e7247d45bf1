"""Text outside a table's cells: titles, settings, footnotes and running prose."""

import re
from collections.abc import Sequence

from warodds.verify.claims import CLAIM, HARMLESS, IGNORED, PROSE, SETTING, Claim, in_words
from warodds.verify.interpret.drafts import Desk, Draft
from warodds.verify.interpret.marks import is_footnote, split_marks
from warodds.verify.interpret.parsing import Phrase
from warodds.verify.interpret.scopes import TABLE, Setting
from warodds.verify.interpret.sentences import Said, SentenceReader, not_placed

LONGEST_TITLE = 12  # words
_OF_THE_WHOLE = re.compile(r"(?i)casino war|dragon|\ball\b|report|\bpar\b|submission")


class Aside:
    """One line or paragraph, with the setting that it makes."""

    def __init__(
        self, desk: Desk, place: str, text: str, *, is_prose: bool = False, may_head: bool = True
    ) -> None:
        self.desk, self.place, self.text, self.is_prose = desk, place, text, is_prose
        self.is_ignored = desk.language.lexicon.ignores(text, place)
        body, marks = split_marks(text)
        self.said = (
            Said()
            if self.is_ignored
            else SentenceReader(desk.language, body, is_prose, may_head).said
        )
        self.setting = Setting(
            place,
            text,
            self.said.facts,
            is_title=self.said.is_title,
            is_general=not self.said.is_title or bool(_OF_THE_WHOLE.search(text)),
            mark=marks[0] if marks and is_footnote(text) else "",
        )

    def record(self, is_listed: bool = True) -> None:
        """Enter it in the submission, once its setting is in the scope."""
        submission, said = self.desk.submission, self.said
        if self.setting.mark and not (said.problems or said.claims):
            # A footnote is there to qualify a figure, so even "the casino" is a word of the game.
            note = self.desk.language.name(split_marks(self.text)[0])
            if note.unknown and "common" in note.kinds:
                said.problems.append(not_placed(self.text, note.unknown))
        if self.is_ignored:
            submission.pass_over(self.place, self.text, "ignored as asked", IGNORED)
        elif said.problems:
            submission.refuse(self.place, self.text, said.problems[0])
        elif meaning := in_words(said.facts):
            submission.pass_over(self.place, self.text, f"taken as {meaning}", SETTING)
        elif said.claims or self.is_prose or not is_listed:
            submission.take(
                self.place,
                self.text,
                CLAIM if said.claims else PROSE if self.is_prose else HARMLESS,
            )
        else:
            submission.pass_over(self.place, self.text, "not a claim")
        if said.unchecked and not said.problems:
            submission.prose[self.place] = self.text, any(said.unchecked)
        self.desk.check(self.setting, (), self.desk.scope.peek())
        for phrase in said.claims:
            self._add_claims(phrase)

    def _add_claims(self, phrase: Phrase) -> None:
        facts = {"titled" if key == "rules" else key: x for key, x in phrase.facts.items()}
        own, reach = Setting(self.place, self.text, facts), self.desk.scope.reach_of_prose()
        self.desk.check(own, [own], reach)
        for value in phrase.values:
            claim = Claim(self.place, value, {"is_aside": not self.is_prose}, self.place, mark=".")
            self.desk.drafts.append(Draft(claim, [own], reach, hidden=self.setting.hidden))


def put_in_force(
    desk: Desk, asides: Sequence[Aside], level: int = TABLE, is_listed: bool = True
) -> None:
    """Put a run of lines in force for what follows them. A line that is a claim ends a run."""
    while asides:
        end = next((n for n, aside in enumerate(asides, 1) if aside.said.claims), len(asides))
        run, asides = asides[:end], asides[end:]
        titles = [aside.setting for aside in run if aside.setting.is_title]
        for title in () if desk.drafts else titles[:-1]:
            title.is_general = True  # above another title, it heads more than one table
        desk.scope.add([aside.setting for aside in run], level)
        for aside in run:
            aside.record(is_listed)
