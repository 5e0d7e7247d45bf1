"""One run of the verifier: read the files, judge the claims, and apply the review."""

import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from warodds import exact
from warodds.engine.figures import MAIN_FIGURES, full_name
from warodds.engine.game import Analysis
from warodds.engine.limits import LimitCheck, check_limits
from warodds.engine.strategy import BEST
from warodds.engine.terms import fingerprint
from warodds.errors import InputError, as_text, plural, quoted, several
from warodds.files import read_path
from warodds.game.rules import COMBINED
from warodds.meanings import read_meanings
from warodds.reading.parts import Kind, Place
from warodds.verify.interpret.files import Interpreter
from warodds.verify.items import Unread, account_for_values, gather, merge_unplaced_tables
from warodds.verify.judge.judging import Judging
from warodds.verify.judge.standing import Standing
from warodds.verify.judge.verdicts import HOLDS, WRONG, Judge, Verdict, plain_name
from warodds.verify.own_report import check_report
from warodds.verify.request import Request
from warodds.verify.review import AGREES, DIFFERS, Decision, Review, read_review
from warodds.verify.submission import Block, Item, Subject, Submission, Text, Use
from warodds.verify.verification import Taken, Verification

LIMIT = "RTP limit"


@contextmanager
def without_collecting() -> Iterator[None]:
    """A long list makes many objects and no garbage. Looking for it takes a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Examination:
    """A submission, read and judged. The review page shows it, and `result` sums it up."""

    @without_collecting()
    def __init__(self, request: Request) -> None:
        self.request, self.games, self.submission = request, request.games(), Submission()
        self._limits = request.limits()
        self.words, sources = read_meanings(request.read)
        self.submission.sources += sources
        self.review = self._read_review()
        # Decisions count only once a person has put a name to them.
        self._signed = self.review if self.review.reviewer.strip() else Review()
        self._interpreter = self._make_interpreter()
        self._judging = Judging(
            self.games, Judge(request.strict, request.allow_truncated), self.is_decided
        )
        self._reports: list[Verdict] = []
        self._typed: list[Text] = []
        self._read_inputs()
        self.review, self._signed = (x.placed(self.submission) for x in (self.review, self._signed))
        self.judged = self._judging.verdicts(self.submission.claims)
        merge_unplaced_tables(self.submission, self.is_decided)
        account_for_values(self.submission, {claim.text for claim, _ in self.judged})
        self.items = gather(self.submission)
        self._entries = self._entries_here()
        self.decisions = list(self._decisions())
        self._judge_reviewers_claims()
        self.result = self._result()

    def is_decided(self, item: Item) -> bool:
        """Whether the review settles an open item."""
        return self._signed.decision_on(item) is not None

    def _read_review(self) -> Review:
        if self.request.review is None:
            return Review()
        stored, source = read_review(read_path(self.request.review))
        self.submission.sources.append(source)
        review = stored.under(fingerprint(self.games.own.rules))
        if not stored.reviewer.strip() and not all(item.is_blank for item in stored.items):
            self.submission.notes.append(
                f"{source.path.name} names no reviewer, so its decisions do not count."
            )
        elif review.items != stored.items:
            self.submission.notes.append(
                f'{source.path.name} was made for other rules, so each "{AGREES}" is open again.'
            )
        return review

    def _make_interpreter(self) -> Interpreter:
        games, request = self.games, self.request
        # A bad option is one fault, and not one for every row.
        own = [games.own.rules] if games.is_chosen or not request.files else []
        texts = {
            text: x.means.strip() for text, x in self._signed.by_text.items() if x.means.strip()
        }
        interpreter = Interpreter(
            self.submission, [games.chosen, *own], games.defaults, self.words, texts
        )
        for text, meaning in (self.words | texts).items():
            interpreter.check_meaning(text, meaning)
        return interpreter

    def _read_inputs(self) -> None:
        paths = list(map(read_path, self.request.files))
        typed = list(map(as_text, several(self.request.claims)))
        for path in paths:
            try:
                self._read_file(path, is_alone=len(paths) + len(typed) == 1)
            except InputError as error:
                self.submission.faults += error.problems
        for text in typed:
            self._typed += self._interpreter.read_typed(text, Place("claim"))
        if not (paths or typed):
            rules = self.games.own.rules
            if not (rules.claims or self._limits):
                raise InputError(
                    f"{rules.label} carries no claims: give a file of claims, or a claim."
                )
            self._interpreter.read_carried(rules)

    def _read_file(self, path: Path, is_alone: bool) -> None:
        if path.suffix.lower() == ".toml":
            self._interpreter.read_toml(path, is_alone)
            return
        from warodds.reading.formats import read_content

        content, start = read_content(path), len(self.submission.blocks)
        self.submission.sources.append(content.source)
        if checked := check_report(content, self.request):
            self._reports += checked.verdicts
            for place, words, problem in checked.open:
                (text := Text(place, words)).open(Subject.PARAGRAPH, problem)
                self.submission.blocks.append(Block([{0: text}], Kind.TEXT))
            return
        self._interpreter.read_content(content)
        added = (
            x for b in self.submission.blocks[start:] for line in b.lines for x in line.values()
        )
        if all(text.use in (Use.NEUTRAL, Use.LABEL, Use.TITLE) for text in added):
            raise InputError(
                f'{path}: no claims were found: give it the header "figure, claimed" and a row.'
            )

    def _entries_here(self) -> list[Decision]:
        """The review's entries whose text is in this submission, each with its place now."""
        entries = self._signed.by_text
        if not entries:
            return []
        places = {words: str(place) for words, place in self.submission.wordings().items()}
        places |= {item.text: unread.place for item, unread in self.items.items()}
        found = ((entry, places.get(text)) for text, entry in entries.items())
        return [entry.model_copy(update={"place": place}) for entry, place in found if place]

    def _decisions(self) -> Iterator[Decision]:
        """Those that count. A meaning settles a text, and no option takes back a difference."""
        settled = {item.text for item in self.items if self.is_decided(item)}
        for entry in self._entries:
            if entry.differs or entry.means.strip() or " ".join(entry.text.split()) in settled:
                yield entry

    def _judge_reviewers_claims(self) -> None:
        """Judge the claims that a reviewer found in texts, whether or not those are decided."""
        start, blocks = len(self.submission.claims), len(self.submission.blocks)
        for entry in self._entries:
            for text in entry.claims:
                self._typed += self._interpreter.read_typed(text, Place(entry.place))
        # They are the reviewer's words, and not the submitter's.
        del self.submission.blocks[blocks:]
        self.judged += self._judging.verdicts(self.submission.claims[start:])

    def _result(self) -> Verification:
        request, submission = self.request, self.submission
        claims = (*(verdict for _, verdict in self.judged), *self._reports)
        typed = {text.item for text in self._typed}
        unread = [
            x for item, x in self.items.items() if not (item in typed or self.is_decided(item))
        ]
        judged = [(verdict.game, verdict.bet) for verdict in claims if verdict.bet != COMBINED]
        own = self.games.own.rules if self.games.is_chosen or not judged else self.games.chosen
        standing, bound = Standing(own, judged), self._bound_games(claims)
        checks = [check for game in bound for check in check_limits(game, self._limits)]
        faults = [*submission.faults, *self._typed_faults()]
        counted = dict.fromkeys(x.game for x in claims if not x.is_stated)
        faults += standing.faults(counted) if self.games.is_chosen else ()
        is_waiting = faults or (unread and not request.allow_unread)
        is_read = claims or any(each.decision in (AGREES, DIFFERS) for each in self.decisions)
        if request.files and not (is_read or is_waiting):
            faults.append("no claims were found that could be judged.")
        texts = list(submission.texts())
        dropped = list(self._dropped(texts))
        return Verification(
            claims=claims,
            limits=tuple(map(_limit_verdict, checks)),
            limit_checks=tuple(checks),
            unread=tuple(unread),
            faults=tuple(dict.fromkeys(faults)),
            unclaimed=tuple(self._unclaimed(bound, claims)),
            other_games=tuple(standing.other_games()),
            notes=(*submission.notes, *self._notes(dropped, unread)),
            sources=tuple(
                dict.fromkeys(filter(None, [*submission.sources, *(x.rules.source for x in bound)]))
            ),
            strict=bool(request.strict),
            allow_unread=bool(request.allow_unread),
            meanings=tuple(self.words.items()),
            explained=sum(text.is_explained and text.use is not Use.IGNORED for text in texts),
            ignored=sum(text.use is Use.IGNORED and not text.is_value for text in texts),
            dropped=len(dropped),
            reviewer=self._signed.reviewer.strip(),
            decisions=tuple(self.decisions),
            reading=tuple(self._reading(texts)) if request.show_reading else None,
        )

    def _typed_faults(self) -> Iterator[str]:
        """A typed claim is mended by typing it again, so it is never reviewed or allowed."""
        for text in self._typed:
            if text.item:
                yield f"{text.place}: {quoted(text.item.text)}. {text.item.problem}"

    def _bound_games(self, claims: Sequence[Verdict]) -> list[Analysis]:
        """The games that limits bind: the chosen one, or else each that a claim is judged under."""
        if self.games.is_chosen or not claims:
            return [self.games.own]
        distinct: dict[object, Analysis] = {}
        for game in dict.fromkeys(verdict.game for verdict in claims):
            distinct.setdefault((game.rules.label, game.shoe), game)
        return [game.with_strategy(self.games.strategy or BEST) for game in distinct.values()]

    def _unclaimed(
        self, bound: Sequence[Analysis], claims: Sequence[Verdict]
    ) -> Iterator[tuple[str, str]]:
        # The chance of a tie is about the cards, and says nothing of any wager.
        judged = {(x.game, x.bet) for x in claims if x.figure != "tie_probability"}
        for origin, rules in {x.rules.origin: x.rules for x in reversed(bound)}.items():
            own = (each for each in judged if each[0].rules.origin == origin)
            yield from Standing(rules, own).unclaimed()

    def _dropped(self, texts: Sequence[Text]) -> Iterator[Text]:
        """The values that neither the program nor a reviewer's claim checks."""
        claimed = Counter((x.text, y.rpartition("=")[2]) for x in self._entries for y in x.claims)
        for text in (text for text in texts if text.is_value):
            entry = text.waits_for and self._signed.decision_on(text.waits_for)
            if entry and claimed[entry.text, text.words]:
                claimed[entry.text, text.words] -= 1
            elif entry or text.use is Use.IGNORED:
                yield text

    def _notes(self, dropped: Sequence[Text], unread: Sequence[Unread]) -> Iterator[str]:
        for table, count in Counter(text.place._replace(spot="") for text in dropped).items():
            yield f"{table}: {plural(count, 'value')} passed over, and not checked."
        for item in unread:
            if (entry := self._signed.by_text.get(item.text)) and entry.means.strip():
                yield f"{item.place}: the meaning {quoted(entry.means)} does not settle it."

    def _reading(self, texts: Sequence[Text]) -> Iterator[Taken]:
        figures = {claim.text: verdict.figure for claim, verdict in self.judged}
        for text in texts:
            item = text.item or text.waits_for
            meaning = item.problem if item else figures.get(text) or str(text.facts or "")
            yield Taken(str(text.place), text.shown, text.use.value, meaning)


def _limit_verdict(check: LimitCheck) -> Verdict:
    figure = MAIN_FIGURES[check.base]
    return Verdict(
        LIMIT,
        check.game,
        check.bet,
        full_name(check.bet, check.base),
        f"{check.sign}{exact.plain_rate(check.limit)}",
        HOLDS if check.holds else WRONG,
        check.rtp,
        "undefined" if check.rtp is None else exact.percent(check.rtp, 4),
        label=plain_name(check.bet, figure.label),
        per=figure.per_for(check.bet),
        table=LIMIT,
    )
