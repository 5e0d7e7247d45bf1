"""A user's file in a form that DuckDB can read. A copy is made only where it must be."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from warodds.audit.database import NO_ROOM, Database
from warodds.errors import InputError
from warodds.files import encoding_of
from warodds.reading.limits import check

MAX_LOG_BYTES = 64 * 2**30  # unpacked
EMPTY_LINE = " "  # DuckDB would drop a line with nothing on it, and later rows would be misnumbered
_BLOCK = 2**20
_OPENING = 2**16


class Text(NamedTuple):
    """A file of UTF-8 with no empty line."""

    path: Path
    opening: str
    has_quotes: bool
    lines: int


@contextmanager
def reading() -> Iterator[None]:
    """Turn a failure to read a file into a sentence."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is damaged or cut short: ask for a new copy.") from None
    except UnicodeError:
        raise InputError("its encoding changes part of the way in: save it as UTF-8.") from None
    except OSError as error:
        if error.errno in NO_ROOM:
            raise
        raise InputError(f"it cannot be read: {str(error.strerror or error).lower()}.") from None


def unpacked(db: Database, path: Path) -> tuple[Path, str]:
    """A plain file with the content of a file, a pipe or a gzip file; and its SHA-256."""
    if not path.is_file() or not str(path.absolute()).isprintable():
        with path.open("rb") as stream:
            path = _copied(db, stream)
    check(path.stat().st_size, MAX_LOG_BYTES, "bytes")
    with path.open("rb") as file:
        is_packed = file.peek(2).startswith(b"\x1f\x8b")
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if is_packed:
        with gzip.open(path) as packed:
            path = _copied(db, packed)
    return path, digest


def _copied(db: Database, stream: io.BufferedIOBase) -> Path:
    with (path := db.new_file()).open("wb") as copy:
        while block := stream.read(_BLOCK):
            copy.write(block)
            check(copy.tell(), MAX_LOG_BYTES, "bytes")
    return path


def as_utf8(db: Database, path: Path) -> Text:
    """The text of a file in any encoding and with any line ends."""
    with path.open("rb") as file:
        blocks = iter(partial(file.read, _OPENING), b"")
        encoding = encoding_of(next((x for x in blocks if not x.isascii() or b"\0" in x), b""))
    has_quotes, count, last, is_tidy = False, 0, "", encoding.lower() in ("ascii", "utf-8")
    with path.open(encoding=encoding) as text:
        opening = text.read(_OPENING)
        text.seek(0)
        for lines in _whole_lines(text):
            has_quotes, count, last = (
                has_quotes or '"' in lines,
                count + lines.count("\n"),
                lines[-1],
            )
            is_tidy = is_tidy and "\n\n" not in lines and not lines.startswith("\n")
        if not (is_tidy and text.newlines in (None, "\n", "\r\n")):
            text.seek(0)
            with (path := db.new_file()).open("w", encoding="utf-8", newline="") as copy:
                copy.writelines(re.sub("(?m)^\n", f"{EMPTY_LINE}\n", x) for x in _whole_lines(text))
    return Text(path, opening, has_quotes, count + (last != "\n"))


def _whole_lines(text: io.TextIOWrapper) -> Iterator[str]:
    return iter(lambda: text.read(_BLOCK) + text.readline(_BLOCK), "")
