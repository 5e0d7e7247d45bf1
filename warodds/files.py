"""Reading users' files however they were saved, and replacing files whole."""

import hashlib
import io
import os
import shutil
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warodds.errors import InputError, quoted

# Left to choose among all encodings, chardet misreads short Windows files.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_TEXT = "this is not text in a known encoding: save it as UTF-8."


@dataclass(frozen=True)
class Source:
    """A file that was read, and the SHA-256 of the very bytes that were used."""

    path: Path
    sha256: str


def read_path(name: object) -> Path:
    """A file's name as the caller gave it."""
    with suppress(UnicodeEncodeError):
        if isinstance(name, str | os.PathLike) and b"\0" not in os.fsencode(name):
            return Path(os.fsdecode(name))
    raise InputError(f"{quoted(name)} is not the name of a file.")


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


def encoding_of(data: bytes) -> str:
    """Whichever Unicode encoding fits these bytes, or Windows-1252."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    if not found["encoding"]:
        raise InputError(_NOT_TEXT)
    return found["encoding"]


def decode(data: bytes, encoding: str = "") -> str:
    """Text with Unix line ends. `encoding` is for a file that names its own."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding or encoding_of(data)).read()
    except (UnicodeError, LookupError):
        raise InputError(_NOT_TEXT) from None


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


def check_writable(path: Path, inputs: Iterable[Source | None]) -> None:
    """Refuse a destination that is one of the inputs or cannot hold a file."""
    try:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
        read = (source.path for source in inputs if source and source.path.exists())
        if path.exists() and any(map(path.samefile, read)):
            raise InputError(f"cannot write {path}: it is an input, so choose another name.")
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot write {path}: {_cause(error)}.") from None


def write_file(path: Path, data: bytes) -> None:
    """Replace a file whole, or leave it as it was."""
    try:
        descriptor = _descriptor(path)
        if descriptor is not None or (path.exists() and not path.is_file()):
            # A stream cannot be replaced, and opening it anew would erase a log behind it.
            target = path if descriptor is None else os.dup(descriptor)
            with open(target, "wb") as stream:  # noqa: PTH123
                stream.write(data)
            return
        real = path.resolve()
        draft = real.with_name(f".warodds-{os.urandom(6).hex()}.tmp")
        try:
            draft.write_bytes(data)
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, OverflowError, RecursionError) as error:
        raise InputError(f"cannot write {path}: {_cause(error)}.") from None


def _descriptor(path: Path) -> int | None:
    """The open descriptor that a name such as /dev/stdout leads to."""
    if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    return _descriptor(path.parent / path.readlink()) if path.is_symlink() else None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
