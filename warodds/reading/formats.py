"""Choosing the reader for a file, by what it holds rather than by its name."""

from pathlib import Path

from warodds.errors import InputError, located
from warodds.files import decode, read_file
from warodds.reading.limits import MAX_BYTES, MAX_TEXT_BYTES
from warodds.reading.parts import Content, Part
from warodds.reading.separated import find_separator, read_separated

__all__ = ["find_separator", "read_content", "read_workbook"]


def read_content(path: Path) -> Content:
    """The tables and paragraphs of a file, and whatever else it holds that cannot be read."""
    data, source = read_file(path, MAX_BYTES)
    with located(str(path)):
        return Content(source, tuple(_parts(path, data)))


def read_workbook(file: str, data: bytes) -> list[Part]:
    """The parts of an xlsx workbook, whose places start with `file`."""
    from warodds.reading import workbooks  # openpyxl is slow to import

    return workbooks.read_workbook(file, data)


def _parts(path: Path, data: bytes) -> list[Part]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or encrypted workbook: save it as a plain .xlsx.")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(path.name, data)
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_TEXT_BYTES:,} bytes for text.")
    return [read_separated(path.name, decode(data))]
