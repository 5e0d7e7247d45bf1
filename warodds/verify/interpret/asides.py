"""Text outside a table's cells: titles, settings, footnotes and running prose."""

import re
from collections.abc import Iterator, Sequence

from warodds.errors import listed, quoted
from warodds.verify.claims import CLAIM, HARMLESS, IGNORED, PROSE, SETTING, Claim, Facts
from warodds.verify.interpret.drafts import Desk, Draft
from warodds.verify.interpret.language import is_figure_like, segments, split_marks
from warodds.verify.interpret.phrases import Phrase, parse
from warodds.verify.interpret.scopes import TABLE, Setting
from warodds.verify.interpret.tokens import Token

MAX_SENTENCE = 1_500
_NUMBERING = re.compile(
    r"^(?:[\u2022#>-]+ |\(?\d{1,2}(?:\.\d{1,2}){0,3}[.)]? +(?=[A-Z][a-z]))(?!Decks?\b|Packs?\b)"
)
_SENTENCE_END = re.compile(
    r"(?<=[\w%)\"][.!?])(?<!\b(?:vs|no|pp|cf|St|eg|ie)\.)(?<!\b\w\.\w\.) +(?=[A-Z(\"])"
)
_NOTE = re.compile(r"(foot)?notes?\b|n\.?b\b|sources?\b", re.I)
_VERBS = ("is", "are", "has", "have", "does", "pays", "pay", "wins", "will", "costs", "loses")
_WORDS = {"play": "strategy", "titled": "rules", "bonus": "tie bonus", "tie.surrender": "surrender"}
_LASTING = {
    "decks",
    "rules",
    "bonus",
    "aces",
    "play",
    "base",
    "paytable",
    "tie.surrender",
    "commission",
}


def is_note(text: str, marks: Sequence[str] = ()) -> bool:
    """Whether a line is set as a footnote."""
    return bool(
        marks
        or _NOTE.match(text)
        or (split_marks(text[:4] + "x")[1] and not text[0].isalnum())
        or (not text[:1].isascii() and text[:1].isdigit())
    )


def sentences(text: str) -> list[str]:
    """The sentences of a paragraph."""
    return _SENTENCE_END.split(" ".join(text.split()))


def in_words(facts: Facts) -> str:
    """Facts as a reader is shown them: "bet tie, decks 8"."""
    shown = (
        f"{_WORDS.get(key, key)} {' '.join(value) if isinstance(value, tuple) else value or 'open'}"
        for key, value in facts.items()
        if key != "own"
    )
    return ", ".join(shown)


class Aside:
    """One line or paragraph. In prose, only figures and settings are looked for."""

    def __init__(
        self, desk: Desk, place: str, text: str, *, is_prose: bool = False, may_head: bool = True
    ) -> None:
        self.desk, self.place, self.text, self.is_prose = desk, place, text, is_prose
        self.claims: list[Phrase] = []
        self.problems: list[str] = []
        self.kinds: set[str] = set()
        self.is_quiet = False  # it is not listed where it says nothing
        body, marks = split_marks(text)
        self.setting = Setting(
            place, text, {}, mark=min(marks, default="") if is_note(text) else ""
        )
        self.is_ignored = desk.language.lexicon.ignores(text) or desk.language.lexicon.ignores(
            place
        )
        parts = [] if self.is_ignored else sentences(_NUMBERING.sub("", body))
        self.may_head = may_head and not is_prose and len(parts) == 1
        subject: Facts = {}
        for sentence in parts:
            if len(sentence) > MAX_SENTENCE:
                self.problems.append(f"a sentence is longer than {MAX_SENTENCE:,} characters.")
            else:
                subject = self._read(sentence, subject)
        is_plain = not self.kinds & {"remark", "statement", "pair"}
        self.setting.is_title = self.may_head and is_plain and not self.claims
        self.setting.is_general = not self.setting.is_title or bool(
            re.search(r"casino war|dragon|\ball\b|report|\bpar\b|submission", text, re.I)
        )

    def _read(self, sentence: str, subject: Facts) -> Facts:
        """Read a sentence, which may go on about the bet of the one before. Return its own."""
        language = self.desk.language
        tokens = language.tokens(sentence)
        phrases = language.statements(sentence)
        named = next(({"bet": p.facts["bet"]} for p in reversed(phrases) if "bet" in p.facts), {})
        if any(token.text in ("game", "overall", "casino war") for token in tokens):
            subject = {}
        if not any(self._is_claim(phrase) for phrase in phrases):
            parts = segments(tokens, (",", ";", "|", "-"))
            for part in parts:
                self._read_setting(part, is_alone=len(parts) == 1, subject=subject)
            return named or subject
        for phrase in phrases:
            phrase.facts = subject | phrase.facts if "figure" in phrase.facts else phrase.facts
            doubts = phrase.doubts or (phrase.unknown if "sentence" not in phrase.kinds else [])
            if doubts:
                self._doubt(doubts)
            elif self._is_claim(phrase):
                self.claims.append(phrase)
            elif "odds" in phrase.facts:
                self._state(
                    {
                        f"odds {bet}": phrase.facts["odds"]
                        for bet in phrase.facts.get("bet", ("main",))
                    }
                )
            else:
                self._check_values(phrase)
        return named or subject

    def _is_claim(self, phrase: Phrase) -> bool:
        figure = phrase.facts.get("figure")
        if not figure and any(re.match(r"\W[\d.,]+\.\.\W", value) for value in phrase.values):
            phrase.facts["figure"] = figure = "limits"
        takes_whole = figure in ("combinations", "minimum_bet", "maximum_bet", "max_win", "payout")
        values = [
            v for v in phrase.values if is_figure_like(v) or (takes_whole and not self.is_prose)
        ]
        return bool(values and (figure or (phrase.facts.get("bet") and self._titled_figure())))

    def _titled_figure(self) -> bool:
        return any(setting.facts.get("figure") for setting in self.desk.scope.stack)

    def _read_setting(self, tokens: list[Token], is_alone: bool, subject: Facts) -> None:
        texts = [token.text for token in tokens]
        role = parse(tokens[: texts.index(":")]).role if ":" in texts else ""
        phrase = parse(tokens, role or "title")
        facts = {k: x for k, x in phrase.facts.items() if k not in ("rounds", "extreme")}
        self.kinds |= phrase.kinds | (
            {"pair"} if role and role not in ("bet", "figure", "scenario", "paytable") else set()
        )
        words = [token for token in tokens if "break" not in token.senses or token.text == ":"]
        verb = next((n for n, token in enumerate(words) if token.text in (*_VERBS, ":") and n), 0)
        is_subject = verb and words[verb - 1].senses.keys() & {"bet", "play"} and not role
        is_statement = (
            is_subject
            and (words[verb].text != ":" or "odds" in facts)
            and words[0].text not in ("all", "figures")
        )
        if (
            is_statement
            and "odds" in facts
            and is_alone
            and self.may_head
            and "named" in words[0].senses
            and ":" not in texts
        ):
            is_statement = False  # "Tie bet pays 11 to 1" heads a table
        if "odds" in facts and (
            bets := facts.get("bet") or subject.get("bet") or self.setting.facts.get("bet")
        ):
            odds = facts.pop("odds")
            facts |= {f"odds {bet}": odds for bet in bets}
        if (
            is_statement
            or phrase.kinds & {"remark", "denial"}
            or (self.is_prose and "scope" not in phrase.kinds)
        ):
            self.kinds.add("statement")
            facts.pop("bet", None)
            if "always" not in " ".join(texts):
                facts.pop("play", None)
        if role == "reference" and not facts.keys() - {"status", "unit"}:
            phrase.values = [value for value in phrase.values if "%" in value]
            phrase.unknown = []
        if "rules" in facts and role != "rules":
            facts["titled"] = facts.pop("rules")
        if (
            facts.get("status") != "measured"
            or not self.may_head
            or phrase.left_over
            or len(words) > 4
        ):
            facts.pop("status", None)
        facts = {
            k: x for k, x in facts.items() if x is not None or k not in ("base", "unit", "figure")
        }
        if self.is_prose:
            keys = {"bet", "figure", *_LASTING} if "scope" in phrase.kinds else _LASTING - {"base"}
            keys = keys - {"decks", "bonus"} if "remark" in phrase.kinds else keys
            facts = {k: x for k, x in facts.items() if x and (k in keys or k.startswith("odds "))}
            is_turned = "doubt" in phrase.kinds and facts
            doubts = [
                t.text for t in tokens if "grave" in t.senses or (is_turned and "doubt" in t.senses)
            ]
            doubts += (
                [phrase.facts["odds"]]
                if "odds" in phrase.facts and not any("odds" in k for k in facts)
                else []
            )
        else:
            doubts = phrase.doubts or (
                phrase.unknown if role in ("decks", "strategy", "bet", "base") and not facts else []
            )
            doubts += [t.text for t in tokens if "denial" in t.senses and "bet" in phrase.facts]
        if doubts:
            self._doubt(doubts)
        elif self._check_values(phrase):
            self._state(facts)

    def _check_values(self, phrase: Phrase) -> bool:
        def is_stray(value: str) -> bool:
            if self.is_prose:
                return is_figure_like(value) and not re.fullmatch(
                    r"[1-9]\d*(\.\d+)+|\W[\d.,]+", value
                )
            return (
                is_figure_like(value)
                or (len(value) < 3 and "soft" in phrase.kinds)
                or len(value) < 2
            )

        if strays := list(filter(is_stray, phrase.values)):
            self.problems.append(
                f"{quoted(self.text)} has {strays[0].replace('..', ' to ')}, but no known "
                "header or name says what that is."
            )
        return not strays

    def _doubt(self, words: Sequence[str]) -> None:
        named = listed(map(quoted, dict.fromkeys(words)))
        self.problems.append(
            f"{quoted(self.text)} may bear on the game, and {named} cannot be placed in it."
        )

    def _state(self, facts: Facts) -> None:
        own = self.setting.facts
        for key, value in facts.items():
            if key in ("bet", "decks") and key in own:
                own[key] = tuple(dict.fromkeys((*own[key], *value)))
            elif own.setdefault(key, value) != value:
                own[key] = None

    def record(self) -> None:
        """Enter it in the submission, once its setting is in the scope."""
        desk, submission, facts = self.desk, self.desk.submission, self.setting.facts
        if self.is_ignored:
            submission.pass_over(self.place, self.text, "ignored as asked", IGNORED)
        elif facts:
            submission.pass_over(self.place, self.text, f"taken as {in_words(facts)}", SETTING)
        elif self.claims:
            submission.take(self.place, self.text, CLAIM)
        elif self.is_prose:
            submission.take(self.place, self.text, PROSE, "not checked")
        elif self.is_quiet:
            submission.take(self.place, self.text, HARMLESS)
        elif not self.problems:
            submission.pass_over(self.place, self.text, "not a claim", HARMLESS)
        for problem in self.problems[:1]:
            submission.refuse(self.place, self.text, problem)
        desk.state_odds(self.setting, (), desk.scope.peek())
        for claim in self._claims():
            desk.drafts.append(Draft(claim, (), desk.scope.reach(), hidden=self.setting.hidden))

    def _claims(self) -> Iterator[Claim]:
        for phrase in self.claims:
            facts = phrase.facts | ({"is_aside": True} if not self.is_prose else {})
            if "rules" in facts:
                facts["titled"] = facts.pop("rules")
            if facts.get("odds"):
                stated = Setting(self.place, self.text, {"odds": facts["odds"]}, used={"odds"})
                label = Setting(
                    self.place, self.text, {k: facts[k] for k in ("bet",) if k in facts}
                )
                self.desk.state_odds(stated, [label], self.desk.scope.reach())
            for value in phrase.values:
                yield Claim(self.place, value, dict(facts), table=self.place, mark=".")


def put_in_force(desk: Desk, asides: Sequence[Aside], level: int = TABLE) -> None:
    """Put a run of lines in force for what follows them."""
    titles = [aside.setting for aside in asides if aside.setting.is_title]
    if not desk.drafts:
        for title in titles[:-1]:  # above another title, it heads more than one table
            title.is_general = True
    desk.scope.add([aside.setting for aside in asides], level)
    for aside in asides:
        aside.record()
