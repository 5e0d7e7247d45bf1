"""Reading one file's texts: what each says, its footnotes, and the claims that they come to."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import islice
from pathlib import Path

from sympy import Rational

from warodds.amounts import decimal_mark
from warodds.errors import InputError, quoted, word
from warodds.meanings import IGNORE
from warodds.reading.parts import SAVED_AS_DATE
from warodds.verify import numerals
from warodds.verify.facts import NO_FACTS, PAYOUT, Facts, bears_on, differ, over, together
from warodds.verify.interpret.language import REFERENCE, Language, Phrase
from warodds.verify.interpret.scope import InForce, Scope, Title
from warodds.verify.printed import Form
from warodds.verify.submission import Claim, Rival, Subject, Submission, Text, Use

_SENTENCE_END = re.compile(r"(?<=[\w%)]\.)(?<!\.\w\.)(?<!\b(?:Std|Dev|Fig|Rev)\.) (?=[A-Z])")
MAX_DOUBTS = 50  # titles that may or may not be for a value; each is tried on every value
_SECTION_NUMBER = re.compile(r"^[12]?\d(\.1?\d)*\.?\s+(?!cards\b)(?=\D)", re.I)
_EXTREMES = ("minimum", "maximum")


@dataclass
class Declared:
    """What the user has said: the meanings of whole texts, and what to pass over."""

    meanings: dict[str, str] = field(default_factory=dict)  # by the text as it is shown
    ignored: frozenset[str] = frozenset()  # texts and places, levelled

    def ignores(self, text: Text) -> bool:
        """Whether this text, its place or its whole table is to be passed over."""
        names = (text.shown, str(text.place), str(text.place._replace(spot="")))
        means = self.meanings.get(text.shown, "")
        return means.lower() == IGNORE or not self.ignored.isdisjoint(map(word, names))


class Reader:
    """Reads the texts of one file, in their order."""

    def __init__(
        self, submission: Submission, language: Language, declared: Declared, folder: Path
    ) -> None:
        self.submission, self.language, self.declared = submission, language, declared
        self.scope = Scope()
        self.notes: dict[tuple[Text, str], Text] = {}  # for a text and a mark that it carries
        self.cited: dict[Text, None] = {}
        self._folder = folder
        self._declares_nothing = not (declared.meanings or language.meanings)
        self._titles: list[Title] = []
        self._claims: list[Claim] = []

    def words_of(self, text: Text) -> str:
        """What a text is read as saying."""
        if self.declared.meanings and (means := self.declared.meanings.get(text.shown)):
            return means
        explained = self.language.explained(text.words)
        text.is_explained = explained != text.words
        return explained

    def phrase(self, text: Text, role: str = "") -> Phrase:
        """What a text says, with its footnotes. Text in doubt says nothing."""
        if self._declares_nothing and not (text.doubt or text.marks):
            return self.language.read(text.words, role)
        is_date = role == REFERENCE and text.doubt == SAVED_AS_DATE
        if text.doubt and not is_date and text.shown not in self.declared.meanings:
            return Phrase(problem=text.doubt)
        phrase = self.language.read(self.words_of(text), role)
        return self._with_notes(phrase, text) if text.marks and not phrase.problem else phrase

    def _with_notes(self, phrase: Phrase, text: Text) -> Phrase:
        for note in filter(None, (self.notes.get((text, mark)) for mark in text.marks)):
            if (facts := self._note_facts(note)) is not None:
                try:
                    phrase = phrase._replace(facts=together(phrase.facts, facts))
                except InputError as error:
                    return Phrase(problem=f"Its footnote differs from it. {error}")
        return phrase

    def _note_facts(self, note: Text) -> Facts | None:
        said = Phrase(problem=note.doubt) if note.doubt else self.language.read(self.words_of(note))
        if self.declared.ignores(note):
            note.use = Use.IGNORED
            return NO_FACTS
        if (said := said.as_label()).problem or said.values or note.marks:
            note.open(Subject.PARAGRAPH, said.problem or "It is a footnote that is no plain label.")
            return None
        note.use, note.facts = Use.LABEL, said.facts
        return said.facts

    def open_notes(self, texts: Iterable[Text]) -> tuple[Rival, ...]:
        """The footnotes of these texts that are open or missing, and so might say anything."""
        rivals = []
        for text in texts:
            for mark in text.marks:
                if (note := self.notes.get((text, mark))) is None:
                    problem = f"No footnote was found for its mark {quoted(mark)}."
                    item = text.open(Subject.PARAGRAPH, problem, f"{text.shown} [mark {mark}]")
                    rivals.append(Rival(None, text.shown, item))
                elif self._note_facts(note) is None:
                    rivals.append(Rival(None, note.shown, note.item))
        return tuple(rivals)

    def title(self, text: Text, facts: Facts, is_in_force: bool = True) -> Title:
        """Take a text as a title. One that is not put in force governs nothing."""
        title = Title(text, facts, self.open_notes([text]), replaced=self.scope.facts())
        if facts.stated or title.rivals:
            text.use, text.facts = (Use.OPEN if text.item else Use.TITLE), facts
            self._titles.append(title)
            if is_in_force:
                self.scope.add(title)
        return title

    def heading(self, text: Text, is_in_force: bool = True) -> None:
        """Read a text that can only be a title. It may start with its section's number."""
        if self.is_ignored(text):
            return
        phrase = self.phrase(text).as_label()
        unnumbered = _SECTION_NUMBER.sub("", self.words_of(text))
        if (phrase.problem or phrase.values) and not (text.doubt or text.marks):
            phrase = self.language.read(unnumbered).as_label()
        if phrase.values and is_in_force:
            self.line(text)
        elif phrase.problem or phrase.values:
            problem = phrase.problem or "It has a figure, outside the body text."
            advice = " If it changes the figures under it, say what it means."
            text.open(Subject.PARAGRAPH, problem + advice if is_in_force else problem)
        else:
            self.title(text, phrase.facts, is_in_force)

    def line(self, text: Text, role: str = "", is_in_force: bool = True) -> None:
        """Read a paragraph: each sentence is a claim or a title, or else all of it is open."""
        if self.is_ignored(text):
            return
        phrases, sentences = (
            [self.phrase(text, role)],
            _SENTENCE_END.split(numerals.tidy(self.words_of(text))),
        )
        if sentences[1:] and not (text.doubt or text.marks):
            phrases = list(map(self.language.read, sentences))
        text.under = self._named_here()
        if not any(each.values for each in phrases):
            self.scope.pass_a_line()
        if problem := next((each.problem for each in phrases if each.problem), None):
            text.open(Subject.PARAGRAPH, problem)
            return
        for phrase in phrases:
            if phrase.values:
                claim = Claim(text, "", phrase.facts, rivals=self.open_notes([text]), table=text)
                self.claim(claim, phrase, self.scope.in_force())
                self.scope.doubt(Title(text, phrase.facts))
            else:
                title = self.title(text, phrase.facts, is_in_force)
                title.is_a_line, title.may_be_a_rule = True, phrase.may_be_a_rule
                title.is_sentence = phrase.is_sentence

    def _named_here(self) -> tuple[str, ...]:
        """The game that the submitter's own titles give here."""
        own = (x.facts for x in self.scope.titles() if self.words_of(x.text) == x.text.words)
        return _game_in_words(reduce(over, reversed(list(own)), NO_FACTS))

    def odds_in(self, text: Text, facts: Facts) -> Rational | None:
        """The odds of a win that a cell of pays gives, if it gives any."""
        phrase, unit = self.phrase(text, PAYOUT), Form.FOR if facts.unit == "for" else None
        with suppress(InputError):
            if len(phrase.values) == 1 and not phrase.facts.stated and not text.marks:
                odds = numerals.read_pay(text.unrounded or phrase.values[0], unit)
                return odds if odds > 0 else None
        return None

    def is_ignored(self, text: Text) -> bool:
        """Whether the user passes over this text, which is then marked so."""
        if is_ignored := not self._declares_nothing and self.declared.ignores(text):
            text.use = Use.IGNORED
        return is_ignored

    def claim(self, claim: Claim, phrase: Phrase, in_force: InForce) -> None:
        """Add a value, whose own facts are in `claim`, under the titles that are in force."""
        text, facts = claim.text, over(claim.facts, in_force.facts)
        for title in in_force.titles:
            title.governed.add(facts)
            title.nearer.add(claim.facts)
            claim.rivals += title.rivals
        for title in in_force.doubtful:
            claim.rivals += (Rival(over(facts, _lasting(title.facts)), title.text.shown),)
        # Beside a strategy, a title such as "Ties" may not be about the side bet.
        is_odd = claim.facts.play and not bears_on("play", facts)
        of_bets = (title for title in in_force.titles if is_odd and title.facts.bet)
        for title in (*in_force.unsure, *of_bets):
            taken = dict.fromkeys(title.facts.stated.keys() - claim.facts.stated.keys())
            claim.fallbacks[title.text.shown] = facts._replace(**taken)
        if (
            not facts.figure
            and (facts.event or facts.bet)
            and numerals.ODDS.fullmatch(phrase.values[0])
        ):
            facts = facts._replace(figure="odds")
        text.is_value = True
        if text.use is not Use.OPEN:
            text.use = Use.CLAIM
        if facts.unchecked:
            labels = (*claim.context, *(title.text for title in in_force.titles), text)
            self._leave_unchecked(
                text, next((x for x in labels if x.facts and x.facts.unchecked), text)
            )
        elif phrase.is_range and (facts.figure != "rtp" or facts.extreme):
            claim.refuse("Only an RTP can be checked as a range.")
        else:
            for value, extreme in zip(phrase.values, _EXTREMES, strict=False):
                claim = claim if extreme == _EXTREMES[0] else copy(claim)
                claim.value, claim.folder = value, self._folder
                claim.facts = facts._replace(extreme=extreme) if phrase.is_range else facts
                if phrase.is_range:
                    others = claim.fallbacks.items()
                    claim.fallbacks = {k: x._replace(extreme=extreme) for k, x in others}
                self._claims.append(claim)

    def _leave_unchecked(self, value: Text, label: Text) -> None:
        if label.shown in self.declared.meanings:  # the reviewer has said so, which settles it
            value.use = Use.IGNORED
        else:
            problem = "Simulated, observed and required figures are not checked."
            value.wait_for(label.open(Subject.LABEL, problem))

    def finish(self, defaults: Collection[tuple[str, object]]) -> None:
        """Add the claims to the submission. `defaults` are the facts that hold with no title."""
        claims = self._claims
        for note in (note for note in self.cited if note.use is Use.NEUTRAL):
            self.heading(note, is_in_force=False)  # the text that cites it was not understood
        if reaching := [title for title in self._titles if title.facts.reach]:
            everywhere = reduce(over, (title.facts for title in reaching))
            for claim in claims:
                claim.facts = over(claim.facts, everywhere)
            governed = {claim.facts for claim in claims}
            for title in reaching:
                title.governed = governed
        strays = dict(islice(self._open_idle_titles(defaults).items(), MAX_DOUBTS))
        values = {claim.value for claim in claims}
        mark = decimal_mark(amount for value in values for amount in numerals.amounts_in(value))
        for claim in claims:
            claim.mark = mark
            for facts, text in strays.items():
                claim.rivals += (Rival(over(claim.facts, facts), text.shown, text.item),)
                if differ(facts, claim.facts):
                    claim.fallbacks[text.shown] = over(facts, claim.facts)
        self.submission.claims += claims

    def _open_idle_titles(self, defaults: Collection[tuple[str, object]]) -> dict[Facts, Text]:
        """A title that governs nothing may only repeat what is in force. Give those that do not."""
        each = [set(facts.stated.items()) for facts in {claim.facts for claim in self._claims}]
        in_force = {*defaults, *(set.intersection(*each) if each else ())}
        strays: dict[Facts, Text] = {}
        for title in self._titles:
            idle, overruled = title.idle(), title.overruled()
            is_repeated = in_force.issuperset(idle.stated.items())
            if title.governed and overruled.stated:
                problem = f"It states {overruled}, but no figure under it is for that."
                title.text.open(Subject.PARAGRAPH, problem)
            elif not is_repeated or (not title.governed and differ(idle, title.replaced)):
                problem = f"It states {idle}, but it is not clear which figures that is for."
                title.text.open(Subject.PARAGRAPH, problem)
                strays.setdefault(idle, title.text)
        return strays


@lru_cache(maxsize=2**8)
def _game_in_words(facts: Facts) -> tuple[str, ...]:
    return (str(Facts(bet=facts.bet, paytable=facts.paytable, decks=facts.decks)) or "no title",)


def _lasting(facts: Facts) -> Facts:
    """Those that a reader might carry on from one figure to the next."""
    return facts.of_the_game._replace(base=facts.base)
