"""Claims from files of any kind, from a rules file and from the command line."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from warodds.errors import InputError, located, quoted, unknown
from warodds.files import decode, parse_toml, read_file
from warodds.game.loading import load_rules, presets
from warodds.game.rules import FORMAT, Rules, read_format
from warodds.reading.limits import MAX_TEXT_BYTES
from warodds.reading.parts import Cell, Content, Grid, Paragraph, Row
from warodds.verify.claims import TYPED, Submission
from warodds.verify.interpret.documents import read_parts
from warodds.verify.interpret.drafts import Desk
from warodds.verify.interpret.language import Language
from warodds.verify.interpret.tables import Table
from warodds.verify.interpret.tokens import RULES_FILE, Lexicon

_KEYS = ("rules", "decks", "strategy", "bet", "stake", "table", "outcome", "commission", "paytable")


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
        games, text = list(self.rules), "\n".join(set(texts))
        named = [
            name for name in presets()[1:] if re.search(name.replace("-", "[- _]"), text, re.I)
        ]
        files = RULES_FILE.findall(text) if ".toml" in text else []
        for source in (*named, *(folder / name for name in dict.fromkeys(files))):
            with suppress(InputError):  # the claim that names it says why it cannot be opened
                games.append(load_rules(source))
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
        self.submission.sources.append(content.source)
        read_parts(self._desk(_texts(content), content.source.path.parent), content)

    def read_typed(self, text: str) -> None:
        """Add a claim written FIGURE=VALUE."""
        label, equals, value = text.partition("=")
        if label.endswith(("<", ">")):
            label, value = label[:-1], f"{label[-1]}={value}"
        if equals and label.strip() and value.strip():
            self._read_listed({TYPED: {"figure": label.strip(), "claimed": value.strip()}})
        else:
            self.submission.faults.append(
                f"{quoted(text)} is not a claim: write it like house_edge=2.88%."
            )

    def read_carried(self, rules: Rules) -> None:
        """Add the claims that some rules advertise. They are about the game that they state."""
        file = rules.source.path.name if rules.source else "rules"
        start = len(self.submission.claims)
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
            head = Row(1, dict(enumerate(map(Cell, keys))), place)
            row = Row(2, {column: Cell(stated[key]) for column, key in enumerate(keys)}, place)
            table = Table(desk, _Listing(place, ()), [head], None)
            table.rows.append((row, desk.scope.reach()))
            table.read(claimed=len(keys) - 1)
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
