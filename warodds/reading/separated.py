"""Reading CSV, TSV and other separated text."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, compress, count, islice
from threading import Lock

from warodds.errors import InputError
from warodds.reading.limits import MAX_CELL_LENGTH, MAX_CELLS, check_size
from warodds.reading.parts import Cell, Grid, Place, Row
from warodds.reading.superscripts import plain_cell

_SEPARATORS = ",;\t|"
_SAMPLE_LINES, _SAMPLE_WIDTH = 60, 300
_DECLARED = re.compile(r'"?sep=(.)"?(?=\n)', re.I)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+(?![\d.,]))")
_DETECTING = Lock()  # CleverCSV changes a limit of its own for the whole process as it works


def find_separator(text: str) -> str:
    """The character between the cells, as declared or as the opening lines show it."""
    if declared := _DECLARED.match(text):
        return declared[1]
    # Titles would be evidence for a single column, and decimal commas for the wrong separator.
    lines = (line[:_SAMPLE_WIDTH] for line in text[: 2**20].split("\n"))
    sample = (
        _DECIMAL_COMMA.sub(".", line) if marks != {","} else line
        for line in lines
        if (marks := set(_SEPARATORS).intersection(line))
    )
    opening = "\n".join(islice(sample, _SAMPLE_LINES))
    candidates = [mark for mark in _SEPARATORS if mark in opening] or [","]
    if len(candidates) == 1:
        return candidates[0]
    from clevercsv import Detector  # takes longer to import than most files take to read

    with _DETECTING:
        dialect = Detector().detect(opening, delimiters=candidates)
    return (dialect and dialect.delimiter) or max(candidates, key=opening.count)


def read_separated(file: str, text: str) -> Grid:
    """The one grid of a text file. Rows are numbered by the line on which they start."""
    check_size(rows=text.count("\n"))
    separator = find_separator(text)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    text = _requoted(text, separator)
    if text.count(separator) + text.count("\n") > MAX_CELLS:  # counting is quicker than reading
        for filled in accumulate(len(row) - row.count("") for _, row in _split(text, separator)):
            check_size(cells=filled)
    cell_for, rows = lru_cache(2**12)(_cell), []
    for line, record in _split(text, separator):
        filled_in = zip(compress(count(), record), map(cell_for, filter(None, record)), strict=True)
        if cells := {column: cell for column, cell in filled_in if cell.text}:
            check_size(columns=max(cells) + 1)
            rows.append(Row(line, cells))
    return Grid(Place(file), tuple(rows), separator=separator)


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"row {line} cannot be split ({error}): check its quotes"
        if "field limit" in str(error):
            cause += f", and that no cell is over the limit of {MAX_CELL_LENGTH:,} characters"
        raise InputError(f"{cause}.") from None


def _requoted(text: str, separator: str) -> str:
    """The text with those quotes escaped that stand for themselves, such as ditto marks."""
    if '"' not in text:
        return text
    edge = re.escape(separator) + r"\n"
    start, end = f'(?<![^{edge}]) *+(?=")', f" *+(?![^{edge}])"
    # In TSV only a spreadsheet's quoting counts, and that never holds a tab.
    inside = r'(?:[^"\t]++|"")*+' if separator == "\t" else r'(?:[^"]++|"")*+'
    literal = f'"[^{edge}]*' if separator == "\t" else f'"{end}'
    # A lone quote opens a cell only if the quote that would close it is not alone as well.
    quoted = f'(?!"{end})"{inside}"|"{inside}(?<![{edge} ])"'

    def escaped(field: re.Match[str]) -> str:
        return field["quoted"] or '"' + field["literal"].replace('"', '""') + '"'

    return re.sub(f"{start}(?:(?P<quoted>{quoted}){end}|(?P<literal>{literal}))", escaped, text)


def _cell(field: str) -> Cell:
    """Exports write ="2.90%" to stop a spreadsheet from reformatting the text."""
    field = field.strip()
    return plain_cell(field[2:-1] if field.startswith('="') and field.endswith('"') else field)
