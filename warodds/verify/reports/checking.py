"""The verdicts on a report, from where it agrees with the same report made again."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path

import warodds
from warodds.errors import InputError, plural, quoted
from warodds.files import decode, read_file
from warodds.game.rules import MAIN
from warodds.reading.limits import MAX_BYTES
from warodds.reading.parts import Content, Grid, Paragraph, Part
from warodds.verify.claims import CLAIM, HARMLESS, IGNORED, PROSE, Submission
from warodds.verify.interpret.files import Interpreter
from warodds.verify.interpret.tokens import Lexicon
from warodds.verify.judge.games import Games
from warodds.verify.judge.verdicts import HOLDS, WRONG, Verdict
from warodds.verify.reports.remaking import fields_of, read_options, remade
from warodds.verify.reports.words import DRAWING, Difference, Word, differences, words_of

FIGURE = "reported figure"
MAX_DIFFERENCES = 200

_TITLE, _LISTING = "Math report: ", "The rules, as a rules file"
_VERSION = re.compile(r"(?:exact enumeration, by|Calculated by) warodds (\d[\w.]*\w)")
_RECORD = re.compile(rf".*(?:same bytes\. warodds report|options were:) (.{{1,99999}}?) {_LISTING}")
_FORMATS = {"report.html": "html", "report.md": "markdown", "report.xlsx": "xlsx"}
_FILES = {form: file for file, form in _FORMATS.items()}
_WAGER = re.compile(r'Side bet "(.+?)": |Main bet: ')
_WITHOUT_CLAIMS = ("No claims were submitted", "No file was read", "Run this with")
_VERDICT = re.compile("(PASS|FAIL|INCOMPLETE):")
_OF_CLAIMS = re.compile(rf"^Claims$|{_VERDICT.pattern}|[0-9a-f]{{40}}")
_STYLING = re.compile(r'<style[^<]*|<(?:script|link)|\sstyle\s*=\s*"?[^"<>]*', re.I)
# What a browser adds in print: the page's number, the time, and the file's address.
_PRINTED = re.compile(
    r"(Page )?\d* ?(of|/) ?\d*|\d+[-/.]\d+[-/.]\d+,? \d+:\d\d(\s[AP]M)?|(file|https?)://\S+"
)


@dataclass
class Reports:
    """The verdicts on those of the verifier's files that warodds wrote."""

    games: Games
    submission: Submission
    meanings: Mapping[str, str]
    files: Sequence[Path]
    verdicts: list[Verdict] = field(default_factory=list)

    def check(self, content: Content) -> bool:
        """Judge a file if it is a report, and say whether it is."""
        if not any(map(_VERSION.search, _texts(content.parts))):
            return False
        path, text = content.source.path, " ".join(" ".join(_texts(content.parts)).split())
        if _TITLE not in text and _LISTING not in text:
            return False
        self.submission.sources.append(content.source)
        try:
            if others := set(_VERSION.findall(text)) - {warodds.__version__}:
                raise InputError(f"it is from version {min(others)}: verify it with that version.")
            self._compare(content)
        except InputError as error:
            cause = " ".join(error.problems)
            self._refuse(path.name, "", f"this report cannot be made again, since {cause}")
        return True

    def _compare(self, content: Content) -> None:
        from warodds.reading.formats import read_parts

        path, first = content.source.path, content.parts[0]
        is_printed = first.place.startswith(f"{path.name}, page ")
        body = (p for p in content.parts if not (isinstance(p, Paragraph) and p.is_margin))
        if not (record := _RECORD.match(" ".join(word.text for word in words_of(body)))):
            raise InputError("its record does not give its options: ask for a new report.")
        options, arguments = read_options(record[1])
        is_command = "output" in options
        name = options["output"][-1] if is_command else _FILES.get(options.get("format", [""])[-1])
        if name not in _FORMATS:
            raise InputError("its record does not give its format.")
        at_hand = [file for file in self.files if file != path]
        report = remade(options, arguments if is_command else None, self.games, at_hand)
        ours = read_parts(Path(name), data := report.render(_FORMATS[name]))
        if not is_printed and _styles(read_file(path, MAX_BYTES)[0]) - _styles(data):
            self._refuse(path.name, "", "an added style or script may change what it shows.")
        wanted, margins = _body(ours, is_printed), {report.title, report.running_title}
        margins |= {p.text for p in ours if isinstance(p, Paragraph) and p.is_margin}
        kept = [part for part in content.parts if not self._is_furniture(part, margins)]
        self._judge(path.name, report, wanted, list(words_of(kept, is_printed)), is_printed)
        for line in map(": ".join, fields_of(options).items()):
            if not self._is_harmless(line, PROSE):
                problem = f"{quoted(line)} is not checked by making the report again."
                self._refuse(f"{path.name}, title block", line, problem)

    def _is_furniture(self, part: Part, margins: set[str]) -> bool:
        if not (isinstance(part, Paragraph) and part.is_margin):
            return False
        return part.text in margins or bool(_PRINTED.fullmatch(part.text))

    def _judge(
        self,
        file: str,
        report: "warodds.Report",
        wanted: list[Word],
        found: list[Word],
        is_printed: bool,
    ) -> None:
        game, checked, submission = report.game, report.verification, self.submission
        topics, spoilt = list(_topics(wanted)), set()
        for word in found:
            submission.take(word.place, word.whole, CLAIM, "compared with the report made again")
        lacks_claims = checked is None and any(_VERDICT.match(word.whole) for word in found)
        every = differences(wanted, found, is_printed)
        for each in islice(every, MAX_DIFFERENCES):
            at = min(each.at, len(wanted) - 1)
            theirs, ours = (" ".join(w.text for w in words) for words in (each.found, each.wanted))
            near = wanted[at - (not each.wanted) : at + 1]
            is_verdict = _OF_CLAIMS.search(theirs) or any(
                word.whole.startswith(_WITHOUT_CLAIMS) for word in near
            )
            if lacks_claims and is_verdict and not _OF_CLAIMS.search(ours):
                problem = "its verdicts rest on claims that are not at hand: give their files too."
                self._refuse(f"{file}, Claims", "", problem)
                continue
            if self._is_addition(each, wanted[at], wanted[at - 1]):
                continue
            section, bet = topics[at]
            spoilt.add(topics[at])
            place = each.found[0].place if each.found else f"{file}, {section}"
            if _is_misprint(each):
                note = f"Made again, the report has {ours} there."
                self.verdicts.append(
                    Verdict(place, game, bet, FIGURE, theirs, WRONG, None, ours, note)
                )
            else:
                self._refuse(place, theirs, _problem(each, theirs, ours, wanted[at - 1]))
        if next(every, None):
            spoilt = set(topics)
            problem = f"it differs in over {MAX_DIFFERENCES} places, and the rest was not compared."
            self._refuse(file, "", problem)
        counts = Counter(t for t, word in zip(topics, wanted, strict=True) if word.is_figure)
        for (section, bet), count in counts.items():
            if (section, bet) not in spoilt:
                place = f"{file}, {section}" + f" ({bet} bet)" * (bet != MAIN)
                claimed = plural(count, "number")
                self.verdicts.append(Verdict(place, game, bet, FIGURE, claimed, HOLDS, None, "all"))
        submission.notes.append(
            f"{file}: it is a warodds report, and was checked by making it again."
            + " Its charts' labels were compared, but not their lines." * is_printed
            + (f" Its own verdict on claims is {checked.status}." if checked is not None else "")
        )
        if checked is not None and (checked.unread or checked.faults):
            self._refuse(f"{file}, Claims", "", "it quotes claims that were not read.")

    def _is_addition(self, each: Difference, after: Word, before: Word) -> bool:
        """Whether it only fills in the sign-off, or adds paragraphs that say nothing of a game."""
        if each.wanted:
            return False
        is_signed = before.grid is not None and "signature" in _texts([before.grid])
        for (place, whole), group in groupby(each.found, lambda word: (word.place, word.whole)):
            words = list(group)
            text = " ".join(word.text for word in words)
            is_paragraph = not words[0].grid and text.split() == whole.split()
            is_between = before.place != after.place
            if DRAWING in text or not (is_signed or (is_paragraph and is_between)):
                return False
            if not self._is_harmless(text):
                return False
            self.submission.pass_over(place, text, "added to the report, and not a claim")
        return True

    def _is_harmless(self, text: str, *others: str) -> bool:
        """Whether the ordinary reader finds neither a claim nor a setting in it."""
        trial, source = Submission(), self.submission.sources[-1]
        content = Content(replace(source, path=Path()), (Paragraph("", text),))
        if ".toml" in text.lower():  # that reader would open it
            return False
        Interpreter(trial, [self.games.chosen], self.meanings).read_content(content)
        hows = {taken.how for taken in trial.taken.values()}
        return not (trial.claims or trial.unread) and hows <= {HARMLESS, IGNORED, *others}

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon([self.games.chosen], self.meanings)

    def _refuse(self, place: str, text: str, problem: str) -> None:
        if any(map(self._lexicon.ignores, (place, text))):
            self.submission.pass_over(place, text or problem, "ignored as asked", IGNORED)
        else:
            self.submission.refuse(place, text, problem, name="")


def _texts(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Paragraph):
            yield part.text
        elif isinstance(part, Grid):
            yield from (cell.text for row in part.rows for cell in row.cells.values())


def _styles(page: bytes) -> set[str]:
    """The readers apply little of a style sheet, and run no script."""
    found = () if page.startswith(b"PK") else _STYLING.findall(decode(page))
    return {" ".join(each.split()) for each in found}


def _body(parts: Sequence[Part], is_printed: bool) -> list[Word]:
    body = [part for part in parts if not (isinstance(part, Paragraph) and part.is_margin)]
    if is_printed and isinstance(block := body[1], Grid):  # the title block's header is not shown
        body[1] = replace(block, rows=block.rows[1:])
    return list(words_of(body, is_printed))


def _topics(words: Sequence[Word]) -> Iterator[tuple[str, str]]:
    """The section that each word is in, and the bet that it is about."""
    section, bet = "Title block", MAIN
    for word in words:
        if word.level == 2:
            section, bet = word.whole, MAIN
        elif wager := _WAGER.match(word.whole):
            bet = wager[1] or MAIN
        yield section, bet


def _is_misprint(each: Difference) -> bool:
    if not each.is_in_step:
        return False
    ours, theirs = each.wanted[0], each.found[0]
    return ours.is_figure and theirs.is_figure and ours.text != theirs.text


def _problem(each: Difference, theirs: str, ours: str, before: Word) -> str:
    if theirs == DRAWING:
        return "a chart is not drawn as it should be." if ours == DRAWING else each.found[0].whole
    if theirs == ours:
        return f"{quoted(theirs)} has been moved, marked or hidden."
    if not theirs:
        return f"{quoted(ours)} is missing after {quoted(before.whole)}."
    wanted = quoted(ours) if ours else "nothing"
    return f"it has {quoted(theirs)} where the report, made again, has {wanted}."
