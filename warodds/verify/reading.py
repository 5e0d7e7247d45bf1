"""Claims from files of any kind, from a rules file and from the command line."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from warodds.errors import InputError, located, quoted, unknown
from warodds.files import decode, parse_toml, read_file
from warodds.game.loading import load_rules
from warodds.game.rules import FORMAT, Rules, read_format
from warodds.verify.claims import CONTEXT, Claim, Context, Entry, Submission
from warodds.verify.headers import read_header
from warodds.verify.shapes import SheetReader
from warodds.verify.sheets import Sheet, read_separated

MAX_CLAIMS_BYTES = 20 * 2**20
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_claims_file(path: Path, submission: Submission, is_alone: bool) -> None:
    """Add a CSV, TSV, xlsx or TOML file to a submission.

    A rules file is taken only alone: beside other claims it would seem to govern them.
    """
    claims, problems = len(submission.claims), len(submission.problems)
    is_toml = path.suffix.lower() == ".toml"
    with submission.collecting():
        data, source = read_file(path, MAX_CLAIMS_BYTES)
        submission.sources.append(source)
        if is_toml:
            _read_toml(path, data, submission, is_alone)
        else:
            with located(str(path)):
                sheets = _read_sheets(path, data)
            _read_grids(sheets, path.parent, submission)
    if (claims, problems) == (len(submission.claims), len(submission.problems)):
        needed = "a [[claims]] table" if is_toml else 'a header such as "figure, claimed" and a row'
        submission.problems.append(
            f"{path}: no claims were found: give it {needed} for each claim."
        )


def read_typed_claim(text: str) -> Claim:
    """A claim written FIGURE=VALUE."""
    label, equals, value = text.partition("=")
    if label.endswith(("<", ">")):
        label, value = label[:-1], f"{label[-1]}={value}"
    if not (equals and label.strip() and value.strip()):
        raise InputError(f"{quoted(text)} is not a claim: write it like house_edge=2.88%.")
    return Claim(label.strip(), Entry("claim", value.strip()), Context())


def carried_claims(rules: Rules) -> list[Claim]:
    """The claims that the rules advertise."""
    tables = ({key: text for key, text in claim if text} for claim in rules.claims)
    return _listed_claims(
        rules.source.path.name if rules.source else "rules", tables, Context(is_carried=True)
    )


def _read_sheets(path: Path, data: bytes) -> list[Sheet]:
    if data.startswith(_OLD_OFFICE):
        raise InputError("this is an old or encrypted workbook: save it as a plain .xlsx.")
    if data.startswith(b"%PDF"):
        raise InputError("a PDF cannot be read: use CSV, TSV, xlsx or TOML.")
    if data.startswith(_ZIP):
        from warodds.verify.workbooks import read_workbook

        return read_workbook(path.name, data)
    text = decode(data)
    return [read_separated(path.name, text, lambda row: read_header(row) is not None)]


def _read_grids(sheets: list[Sheet], folder: Path, submission: Submission) -> None:
    start = len(submission.claims)
    general: dict[str, str] = {}
    for sheet in sheets:
        if sheet.hidden:
            submission.notes.append(f"{sheet.place}: the sheet is hidden; it was read too.")
        general |= SheetReader(sheet, folder, submission).read()
    # A setting on a cover sheet or in a footnote holds wherever nothing nearer says otherwise.
    for index, claim in enumerate(submission.claims[start:] if general else (), start):
        context = replace(claim.context, captioned={**general, **claim.context.captioned})
        submission.claims[index] = replace(claim, context=context)


def _read_toml(path: Path, data: bytes, submission: Submission, is_alone: bool) -> None:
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
        context = Context(_texts(document, ("claims", *CONTEXT)), folder=path.parent)
    submission.claims += _listed_claims(path.name, tables, context)


def _texts(table: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, str]:
    for key, value in table.items():
        if key not in keys:
            raise InputError(unknown("key", key, keys))
        if not isinstance(value, str) and not (type(value) is int and abs(value) < 10**100):
            raise InputError(f"{quoted(key)} must be a number or text in quotes.")
    return {key: str(value) for key, value in table.items()}


def _listed_claims(file: str, tables: Iterable[Mapping[str, Any]], shared: Context) -> list[Claim]:
    claims, faults = [], Submission()
    for number, table in enumerate(tables, 1):
        place = f"{file}, claim {number}"
        with faults.collecting(place):
            stated = {**shared.stated, **_texts(table, ("figure", "claimed", *CONTEXT))}
            if not {"figure", "claimed"} <= stated.keys():
                raise InputError('it needs both "figure" and "claimed".')
            label, entry = stated.pop("figure"), Entry(place, stated.pop("claimed"))
            claims.append(Claim(label, entry, replace(shared, stated=stated)))
    if faults.problems:
        raise InputError(*faults.problems)
    return claims
