"""Reading users' files however they were saved, and replacing files whole."""

import codecs
import hashlib
import os
import shutil
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warodds.errors import InputError

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True)
class Source:
    """A file that was read, and the SHA-256 of the very bytes that were used."""

    path: Path
    sha256: str


def read_file(path: Path, limit: int) -> tuple[bytes, Source]:
    """The bytes of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {_cause(error)}.") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
    return data, Source(path, hashlib.sha256(data).hexdigest())


def decode(data: bytes, fallback: str | None = None) -> str:
    """Text with Unix line ends, from any Unicode encoding or else from `fallback`."""
    marked = [name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)]
    start = data[:400]
    if marked:
        encodings = marked[:1]
    elif start.count(0) > len(start) // 4:
        encodings = ["utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"]
    else:
        encodings = ["utf-8", fallback] if fallback else ["utf-8"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("this is not text in a known encoding: save it as UTF-8.")


def parse_toml(text: str) -> dict[str, Any]:
    """A TOML document, with each decimal kept as the text that was typed."""
    try:
        return tomllib.loads(text, parse_float=lambda typed: typed.replace("_", ""))
    except tomllib.TOMLDecodeError as error:
        has_curly_quotes = set(text) & set("\u201c\u201d")
        hint = ' Use straight quotes (") around text.' if has_curly_quotes else ""
        raise InputError(f"this is not valid TOML: {error}.{hint}") from None
    except (ValueError, RecursionError):
        raise InputError("a value is too long or too deeply nested to read.") from None


def implied_format(path: Path, formats: Mapping[str, Sequence[str]]) -> str | None:
    """The format that has the file's ending among its own."""
    return next((form for form, ends in formats.items() if path.suffix.lower() in ends), None)


def check_writable(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a destination that is one of the inputs or cannot hold a file."""
    try:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"cannot write {path}: it is an input, so choose another name.")
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot write {path}: {_cause(error)}.") from None


def write_file(path: Path, data: bytes) -> None:
    """Replace a file whole, or leave it as it was."""
    try:
        if path.exists() and not path.is_file():  # a pipe or device cannot be replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".warodds-{os.urandom(6).hex()}.tmp")
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
