"""Claims from files of any kind, from a rules file, and typed as FIGURE=VALUE."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from warodds.errors import InputError, located, quoted, unknown, word
from warodds.files import decode, parse_toml, read_file
from warodds.game.loading import load_rules, presets
from warodds.game.rules import FORMAT, Rules, read_format
from warodds.meanings import IGNORE
from warodds.reading.limits import MAX_TEXT_BYTES
from warodds.reading.parts import Content, Grid, Paragraph, Place
from warodds.verify.facts import PAYOUT
from warodds.verify.interpret.documents import read_document
from warodds.verify.interpret.language import OUTCOME, SETTING_ROLES, Language
from warodds.verify.interpret.reader import Declared, Reader
from warodds.verify.interpret.tables import Table
from warodds.verify.interpret.words import Lexicon
from warodds.verify.submission import Block, Submission, Text

_KEYS = ("rules", "decks", "strategy", "bet", "stake", "table", "outcome", "commission", "paytable")


class Interpreter:
    """Adds claims to a submission, in the words of some rules and of the user."""

    def __init__(
        self,
        submission: Submission,
        rules: Sequence[Rules],
        defaults: Collection[tuple[str, object]] = (),
        words: Mapping[str, str] | None = None,
        texts: Mapping[str, str] | None = None,
    ) -> None:
        """`words` are meanings from --read, and `texts` those of whole texts from a review."""
        self.submission, self._rules, self._defaults = submission, rules, defaults
        self._words = dict(words or {})
        ignored = (word(text) for text, x in self._words.items() if x.lower() == IGNORE)
        self._declared = Declared(dict(texts or {}), frozenset(ignored))
        self._languages: dict[tuple[str | Path, ...], Language] = {}

    def check_meaning(self, text: str, meaning: str) -> None:
        """Refuse a meaning that could not be understood in any place."""
        language = self._language([meaning], Path())
        said = [language.read(meaning, x) for x in ("", OUTCOME, PAYOUT, *SETTING_ROLES)]
        if meaning.lower() != IGNORE and all(phrase.problem for phrase in said):
            raise InputError(
                f"the meaning {quoted(meaning)}, given for {quoted(text)}, is not understood. "
                f'{said[0].problem} The manual lists the known words under "The vocabulary".'
            )

    def _language(self, texts: Iterable[str], folder: Path) -> Language:
        """A language that also knows the bets of any other rules that these texts name."""
        distinct = {*texts, *self._words.values(), *self._declared.meanings.values()}
        whole = "\n".join(distinct)
        named: list[str | Path] = [
            name for name in presets()[1:] if re.search(name.replace("-", "[- _]"), whole, re.I)
        ]
        named += sorted(folder / text for text in distinct if text.lower().endswith(".toml"))
        if (key := tuple(named)) not in self._languages:
            games = list(self._rules)
            for source in named:
                with suppress(InputError):  # the claim that names it says why it cannot be opened
                    games.append(load_rules(source))
            self._languages[key] = Language(Lexicon(games), self._words)
        return self._languages[key]

    def read_content(self, content: Content) -> None:
        """Add a file's tables and paragraphs."""
        texts = [part.text for part in content.parts if isinstance(part, Paragraph)]
        for grid in (part for part in content.parts if isinstance(part, Grid)):
            texts += [grid.name, *(cell.text for row in grid.rows for cell in row.cells.values())]
        folder = content.source.path.parent
        reader = Reader(self.submission, self._language(texts, folder), self._declared, folder)
        read_document(reader, content.parts)
        reader.finish(self._defaults)

    def read_typed(self, text: str, place: Place) -> list[Text]:
        """Add a claim written FIGURE=VALUE, and give its two parts."""
        label, equals, value = text.rpartition("=")
        if label.endswith(("<", ">")):
            label, value = label[:-1].removesuffix("="), f"{label[-1]}={value}"
        if not (equals and label.strip() and value.strip()):
            raise InputError(f"{quoted(text)} is not a claim: write it like house_edge=2.88%.")
        return self._read_listed({place: {"figure": label, "claimed": value}})

    def read_carried(self, rules: Rules) -> None:
        """Add the claims that some rules advertise."""
        file, start = (
            rules.source.path.name if rules.source else "rules",
            len(self.submission.claims),
        )
        self._read_listed(
            {
                Place(file, spot=f"claim {number}"): {key: text for key, text in claim if text}
                for number, claim in enumerate(rules.claims, 1)
            }
        )
        for claim in self.submission.claims[start:]:
            claim.is_advertised = True

    def read_toml(self, path: Path, is_alone: bool) -> None:
        """Add a TOML file. A rules file is taken only alone, or it would seem to govern others."""
        data, source = read_file(path, MAX_TEXT_BYTES)
        self.submission.sources.append(source)
        with located(str(path)):
            document = parse_toml(decode(data))
        tables = document.pop("claims", [])
        if "war" in document or "tie" in document:
            if not (load_rules(path).claims and is_alone):
                raise InputError(f"{path} is a rules file: give it as the rules, with --rules.")
            document = {"rules": path.name}
        with located(str(path)):
            with located("format"):
                read_format(document.pop("format", FORMAT))
            if not (tables and isinstance(tables, list) and all(type(x) is dict for x in tables)):
                raise InputError("no claims were found: give it a [[claims]] table for each.")
            shared, listed = _strings(document, _KEYS), {}
        for number, table in enumerate(tables, 1):
            with located(str(place := Place(path.name, spot=f"claim {number}"))):
                listed[place] = shared | _strings(table, ("figure", "claimed", *_KEYS))
                if not {"figure", "claimed"} <= listed[place].keys():
                    raise InputError('it needs both "figure" and "claimed".')
        self._read_listed(listed, path.parent)

    def _read_listed(
        self, claims: Mapping[Place, Mapping[str, str]], folder: Path = Path()
    ) -> list[Text]:
        """Read each claim as a table of one row, whose keys are its headers."""
        language = self._language((x for table in claims.values() for x in table.values()), folder)
        reader, texts = Reader(self.submission, language, self._declared, folder), list[Text]()
        for place, stated in claims.items():
            keys = sorted(stated, key=lambda key: key == "claimed")
            heads = [Text(place, key) for key in keys]
            line = {at: Text(place, stated[key].strip()) for at, key in enumerate(keys)}
            table = Table(reader)
            table.add_header({at: (x, language.read(x.words)) for at, x in enumerate(heads)})
            table.add_row(line, is_after_gap=False)
            table.read()
            self.submission.blocks.append(Block([line]))
            texts += line.values()
        reader.finish(self._defaults)
        return texts


def _strings(table: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, str]:
    for key, value in table.items():
        if key not in keys:
            raise InputError(unknown("key", key, keys))
        if not isinstance(value, str) and not (type(value) is int and abs(value) < 10**100):
            raise InputError(f"{quoted(key)} must be a number or text in quotes.")
    return {key: str(value) for key, value in table.items()}
