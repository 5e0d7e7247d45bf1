"""A page's characters, from PDFium."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pypdfium2 import raw

from warodds.reading.limits import MAX_PAGE_CHARACTERS, check
from warodds.reading.parts import HIDDEN

_UNKNOWN = "\N{REPLACEMENT CHARACTER}"
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_BOLD = re.compile(rb"bold|black|heavy|demi|CMBX|SFBX", re.I)
# PDFium's marks for a hyphen that ends a line, and the bullets of Word's symbol fonts.
_MEANT = {"\x02": "-", "\ufffe": "-", "\xad": "-", "\uf0b7": "\u2022", "\uf0a7": "\u2022"}


class Type(NamedTuple):
    """How a character is set."""

    size: float
    angle: int  # in degrees, anticlockwise
    is_bold: bool
    doubt: str


class Character(NamedTuple):
    """A character other than a space, in the page's own coordinates."""

    text: str
    spaces: int  # how many were drawn just before it
    origin: tuple[float, float]
    corners: tuple[float, float, float, float]
    type: Type


def characters(text: Any, objects: Iterable[Any]) -> Iterator[Character]:
    """The characters of a text page, given the page's text objects in the order of drawing."""
    count = raw.FPDFText_CountChars(text)
    check(count, MAX_PAGE_CHARACTERS, "characters on a page")
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    codes = [raw.FPDFText_GetUnicode(text, index) for index in range(count)]
    inferred = {
        i for i, code in enumerate(codes) if code <= 32 and raw.FPDFText_IsGenerated(text, i)
    }
    blanks, spaces, last = _blanks_before(objects), 0, None
    draws_spaces = bool(blanks) or any(c == 32 and i not in inferred for i, c in enumerate(codes))
    for index, code in enumerate(codes):
        letter = chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else _UNKNOWN
        if letter.isspace():
            spaces += index not in inferred
            continue
        if letter not in _MEANT and raw.FPDFText_HasUnicodeMapError(text, index):
            letter = _UNKNOWN
        owner = bytes(raw.FPDFText_GetTextObject(text, index))
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        # An inferred space may have displaced a drawn one, and TeX draws none at all. But on a
        # page of bare numbers one may be inferred between digits that touch.
        touches = abs(x.value - box.right) < 0.05 * (box.top - box.bottom)
        if index - 1 in inferred and (owner == last or not (draws_spaces or touches)):
            spaces = spaces or 1
        if owner != last:
            spaces, last, type_ = spaces + blanks[owner], owner, _type(text, index)
        raw.FPDFText_GetLooseCharBox(text, index, box)
        corners = box.left, box.bottom, box.right, box.top
        yield Character(_MEANT.get(letter, letter), spaces, (x.value, y.value), corners, type_)
        spaces = 0


def _blanks_before(objects: Iterable[Any]) -> Counter[bytes]:
    """How many lone spaces precede each object, by its address. The text page leaves them out."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    before, blanks = Counter[bytes](), 0
    for item in objects:
        raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
        if right.value - left.value < 0.01:
            blanks += 1
        elif blanks:
            before[bytes(item)], blanks = blanks, 0
    return before


def _type(text: Any, index: int) -> Type:
    font, size = ctypes.create_string_buffer(256), raw.FPDFText_GetFontSize(text, index)
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    raw.FPDFText_GetMatrix(text, index, m := raw.FS_MATRIX())
    height = abs(size * (m.a * m.d - m.b * m.c)) / (math.hypot(m.a, m.b) or 1)
    angle = round(math.degrees(math.atan2(m.b * size, m.a * size))) % 360
    *_, opacity = colour = [ctypes.c_uint(255) for _ in "RGBA"]
    raw.FPDFText_GetFillColor(text, index, *colour)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index))
    doubt = HIDDEN if mode in _UNPAINTED or not opacity.value else ""
    return Type(max(height, 0.1), angle, bool(_BOLD.search(font.value)), doubt)
