"""Choosing the reader for a file, by what it holds rather than by its name."""

import io
import re
import zipfile
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from warodds.errors import InputError, located
from warodds.files import decode, read_file
from warodds.reading.limits import MAX_BYTES, MAX_TEXT_BYTES
from warodds.reading.parts import Content, Part
from warodds.reading.separated import read_separated

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"mimetypeapplication/vnd.oasis.opendocument."
# How a file starts, something that it holds, and why it is refused.
_REFUSED = (
    (
        _OLD_OFFICE,
        "WordDocument".encode("utf-16-le"),
        "an old Word document: save it as .docx or as a PDF",
    ),
    (
        _OLD_OFFICE,
        b"",
        "an old or encrypted workbook: save it as a plain .xlsx (or a document as a plain .docx)",
    ),
    (_ZIP, _OPEN_DOCUMENT + b"spreadsheet", "an OpenDocument spreadsheet: save it as .xlsx"),
    (_ZIP, _OPEN_DOCUMENT, "an OpenDocument file: save it as .docx or as a PDF"),
    (_ZIP, b"xl/workbook.bin", "a binary workbook: save it as .xlsx"),
    (_ZIP, b"ppt/presentation.xml", "a presentation: save it as a PDF"),
    (b"<?xml", b'progid="Excel.Sheet"', "an XML spreadsheet: save it as .xlsx"),
    (b"{\\rtf", b"", "a Rich Text document: save it as .docx or as a PDF"),
    (b"MIME-Version:", b"", "a web archive or an email: save it as HTML or as a PDF"),
    (
        (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"),
        b"",
        "a picture, which holds no text: ask for the document that it shows",
    ),
)
_PDF = re.compile(rb"%PDF|.{1,1000}%PDF-\d\.\d[\r\n]", re.S)
_HTML = re.compile(r"<(!doctype html|html|head|body|meta|table|div|p|h[1-6])[\s>]", re.I)
# Pages often name a Unicode or Western encoding wrongly, and those are told apart anyway.
_CHARSET = re.compile(
    rb"""<meta[^>]+charset\s*=\s*["']?(?!utf|unicode|(?:iso-8859-1|us-ascii|windows-1252)\b)([\w-]+)""",
    re.I,
)
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*--)[-|: ]+$", re.M)


def read_content(path: Path) -> Content:
    """The tables and paragraphs of a file, and whatever else it holds that cannot be read."""
    data, source = read_file(path, MAX_BYTES)
    with located(str(path)):
        return Content(source, tuple(read_parts(path, data)))


def read_workbook(file: str, data: bytes) -> list[Part]:
    """The parts of an xlsx workbook, whose places start with `file`."""
    from warodds.reading import workbooks  # openpyxl is slow to import

    return workbooks.read_workbook(file, data)


def read_parts(path: Path, data: bytes) -> list[Part]:
    """The same from the bytes of a file with this name."""
    held = _listing(data) if data.startswith(_ZIP) else data
    for start, sign, advice in _REFUSED:
        if data.startswith(start) and sign in held:
            raise InputError(f"this is {advice}.")
    ending = path.suffix.lower()
    if data.startswith(_ZIP):
        if b"xl/workbook" in held or not (b"word/" in held or ending in (".docx", ".docm")):
            return read_workbook(path.name, data)
        from warodds.reading.word import read_word

        return read_word(path.name, data)
    if _PDF.match(data):
        with _extra_for("a PDF"):
            from warodds.reading.pdf.document import read_pdf
        return read_pdf(path.name, data)
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_TEXT_BYTES:,} bytes for text.")
    named = None if data.startswith(BOM_UTF8) else _CHARSET.search(data[:4096])
    return _text_parts(path.name, ending, decode(data, named[1].decode() if named else ""))


def _listing(data: bytes) -> bytes:
    """An archive's opening and the names of its own parts, but not those of an embedded file."""
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
        return data[:100] + " ".join(zipfile.ZipFile(io.BytesIO(data)).namelist()).encode()
    return data[:100]


def _text_parts(file: str, ending: str, text: str) -> list[Part]:
    opening = text[: 2**16].lstrip()
    is_markdown = ending in (".md", ".markdown")
    is_page = opening.startswith("<") or ending in (".html", ".htm")
    if is_page and not is_markdown and _HTML.search(text):
        with _extra_for("HTML"):
            from warodds.reading.html import read_html
        return read_html(file, text)
    if is_markdown or _MARKDOWN_RULE.search(opening):
        with _extra_for("Markdown"):
            from warodds.reading.markdown import read_markdown
        return read_markdown(file, text)
    return [read_separated(file, text)]


@contextmanager
def _extra_for(kind: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError:
        raise InputError(f'to read {kind}, run: pip install "warodds[documents]".') from None
