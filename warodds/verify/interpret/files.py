"""Claims from files of any kind, from a rules file and from the command line."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from warodds.errors import InputError, located, plural, quoted, unknown
from warodds.files import decode, parse_toml, read_file
from warodds.game.loading import load_rules, presets
from warodds.game.rules import FORMAT, Rules, read_format
from warodds.reading.limits import MAX_TEXT_BYTES
from warodds.reading.parts import Cell, Content, Grid, Paragraph, Row, Unreadable
from warodds.verify.claims import IGNORED, PROSE, Submission
from warodds.verify.interpret.asides import Aside, is_note, put_in_force
from warodds.verify.interpret.drafts import Desk
from warodds.verify.interpret.grids import GridReader
from warodds.verify.interpret.language import Language, plain_mark
from warodds.verify.interpret.layout import Layout
from warodds.verify.interpret.scopes import SHEET, TABLE, Setting
from warodds.verify.interpret.tables import Table
from warodds.verify.interpret.tokens import Lexicon

_KEYS = ("rules", "decks", "strategy", "bet", "stake", "table", "outcome", "commission", "paytable")
_LONGEST_TITLE = 12  # words


class _Listing(Grid):
    """Claims that were given one by one, so that each has a place of its own."""

    def place_of(self, row: Row, column: int | None = None) -> str:
        return row.place


class Interpreter:
    """Adds claims to a submission, in the words of the rules that are being verified."""

    def __init__(
        self, submission: Submission, rules: Sequence[Rules], meanings: Mapping[str, str]
    ) -> None:
        self.submission, self.rules, self.meanings = submission, rules, meanings

    def _desk(self, texts: Iterable[str], folder: Path = Path()) -> Desk:
        """A desk that also knows the bets of any other rules that these texts name."""
        games, pattern = (
            list(self.rules),
            "|".join(name.replace("-", "[- _]") for name in presets()[1:]),
        )
        named = re.findall(
            rf"(?i){pattern}|[\w./-]{{1,200}}\.toml",
            "\n".join(t for t in set(texts) if t[-1:].isalpha() or len(t) > 12),
        )
        for name in dict.fromkeys(named):
            with suppress(InputError):  # the claim that names it says why it cannot be opened
                games.append(
                    load_rules(folder / name if "." in name else re.sub("[ _]", "-", name))
                )
        return Desk(self.submission, Language(Lexicon(games, self.meanings)), folder)

    def read_file(self, path: Path, is_alone: bool, is_report: Callable[[Content], bool]) -> None:
        """Add a file. A rules file is taken only alone, or it would seem to govern the rest."""
        submission, is_toml = self.submission, path.suffix.lower() == ".toml"
        before = len(submission.claims), len(submission.unread)
        try:
            if is_toml:
                self._read_toml(path, is_alone)
            else:
                from warodds.reading.formats import read_content

                if is_report(content := read_content(path)):
                    return
                self.read_content(content)
        except InputError as error:
            submission.faults += error.problems
            return
        if before == (len(submission.claims), len(submission.unread)):
            needed = (
                "a [[claims]] table" if is_toml else 'a header such as "figure, claimed" and a row'
            )
            submission.faults.append(
                f"{path}: no claims were found: give it {needed} for each claim."
            )

    def read_content(self, content: Content) -> None:
        """Add a file's tables and paragraphs."""
        submission, path = self.submission, content.source.path
        submission.sources.append(content.source)
        desk = self._desk(_texts(content), path.parent)
        prose = sum(taken.how == PROSE for taken in submission.taken.values())
        for part in content.parts:
            if isinstance(part, Unreadable):
                _read_unreadable(desk, part)
            elif isinstance(part, Paragraph):
                _read_paragraph(desk, part)
            else:
                _read_grid(desk, part)
        desk.scope.close(SHEET)
        desk.finish()
        if prose := sum(taken.how == PROSE for taken in submission.taken.values()) - prose:
            submission.notes.append(
                f"{path.name}: {plural(prose, 'paragraph')} of prose, with no figure or "
                "setting, went unchecked."
            )

    def read_typed(self, text: str) -> None:
        """Add a claim written FIGURE=VALUE."""
        label, equals, value = text.partition("=")
        if label.endswith(("<", ">")):
            label, value = label[:-1], f"{label[-1]}={value}"
        if equals and label.strip() and value.strip():
            self._read_listed({"claim": {"figure": label.strip(), "claimed": value.strip()}})
        else:
            self.submission.faults.append(
                f"{quoted(text)} is not a claim: write it like house_edge=2.88%."
            )

    def read_carried(self, rules: Rules) -> None:
        """Add the claims that some rules advertise. They are about the game that they state."""
        file, start = (
            rules.source.path.name if rules.source else "rules",
            len(self.submission.claims),
        )
        tables = ({key: text for key, text in claim if text} for claim in rules.claims)
        self._read_listed(
            {f"{file}, claim {number}": table for number, table in enumerate(tables, 1)}
        )
        for claim in self.submission.claims[start:]:
            claim.facts["is_carried"] = True

    def _read_toml(self, path: Path, is_alone: bool) -> None:
        data, source = read_file(path, MAX_TEXT_BYTES)
        self.submission.sources.append(source)
        with located(str(path)):
            document = parse_toml(decode(data))
        tables = document.pop("claims", [])
        if "war" in document or "tie" in document:  # a rules file: its claims are about itself
            if not (load_rules(path).claims and is_alone):
                raise InputError(f"{path} is a rules file: give it as the rules, with --rules.")
            document = {"rules": path.name}
        with located(str(path)):
            with located("format"):
                read_format(document.pop("format", FORMAT))
            if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
                raise InputError('"claims" must be a list of tables: head each with [[claims]].')
            shared = _strings(document, ("claims", *_KEYS))
        listed = {}
        for number, table in enumerate(tables, 1):
            with self.submission.refusing(place := f"{path.name}, claim {number}", ""):
                stated = shared | _strings(table, ("figure", "claimed", *_KEYS))
                if not {"figure", "claimed"} <= stated.keys():
                    raise InputError('it needs both "figure" and "claimed".')
                listed[place] = stated
        self._read_listed(listed, path.parent)

    def _read_listed(self, claims: Mapping[str, Mapping[str, str]], folder: Path = Path()) -> None:
        desk = self._desk((text for table in claims.values() for text in table.values()), folder)
        for place, stated in claims.items():
            keys = sorted(stated, key=lambda key: key == "claimed")
            head, row = (
                Row(1, dict(enumerate(map(Cell, texts))), place)
                for texts in (keys, [stated[key] for key in keys])
            )
            table = Table(
                desk, _Listing(place, ()), Layout(desk.language), [head], None, len(keys) - 1
            )
            table.add(row, desk.scope.reach())
            table.read()
        desk.finish()


def _strings(table: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, str]:
    for key, value in table.items():
        if key not in keys:
            raise InputError(unknown("key", key, keys))
        if not isinstance(value, str) and not (type(value) is int and abs(value) < 10**100):
            raise InputError(f"{quoted(key)} must be a number or text in quotes.")
    return {key: str(value) for key, value in table.items()}


def _texts(content: Content) -> Iterator[str]:
    for part in content.parts:
        if isinstance(part, Paragraph):
            yield part.text
        elif isinstance(part, Grid):
            yield part.name
            yield from (cell.text for row in part.rows for cell in row.cells.values())


def _read_unreadable(desk: Desk, part: Unreadable) -> None:
    if any(map(desk.language.lexicon.ignores, (part.place, part.what))):
        desk.submission.pass_over(part.place, part.what, "ignored as asked", IGNORED)
    else:
        desk.submission.refuse(part.place, part.what, part.problem, name="")


def _read_grid(desk: Desk, grid: Grid) -> None:
    is_sheet = ", sheet " in grid.place
    if desk.language.lexicon.ignores(grid.place) or desk.language.lexicon.ignores(grid.name):
        desk.submission.pass_over(grid.place, grid.name, "ignored as asked", IGNORED)
        return
    if grid.hidden:
        desk.submission.notes.append(f"{grid.place}: it is hidden, and was read too.")
    if grid.name:
        title = Aside(desk, grid.place, grid.name)
        title.setting.is_general = title.setting.is_general and not is_sheet
        title.is_quiet = is_sheet
        put_in_force(desk, [title], SHEET if is_sheet else TABLE)
    GridReader(desk, grid).read()


def _read_paragraph(desk: Desk, paragraph: Paragraph) -> None:
    text = " ".join(paragraph.text.split())
    is_footnote = is_note(text) or "footnote" in paragraph.place or "comment" in paragraph.place
    is_brief = len(text.split()) <= _LONGEST_TITLE and not text.endswith(".")
    is_prose = not (paragraph.level or is_brief or is_footnote)
    aside = Aside(
        desk,
        paragraph.place,
        text,
        is_prose=is_prose,
        may_head=not is_footnote and not paragraph.is_margin,
    )
    setting: Setting = aside.setting
    if paragraph.is_margin:
        desk.scope.add_general(setting)
    elif is_footnote or "above" in aside.kinds:
        setting.mark = setting.mark or "".join(map(plain_mark, paragraph.marks[:1])) * is_footnote
        desk.scope.add_note(setting)
    else:
        setting.is_general |= paragraph.level == 1 and not desk.scope.every
        put_in_force(desk, [aside], paragraph.level or TABLE)
        return
    aside.record()
