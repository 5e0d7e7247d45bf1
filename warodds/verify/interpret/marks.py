"""Footnote marks, however they are set."""

import re
from functools import lru_cache

from warodds.verify.interpret.tokens import levelled

_RAISED = "\u00b9\u00b2\u00b3\u2070-\u2079\u1d43-\u1d49"
_MARK = rf"[*\u2020\u2021\u00a7]{{1,3}}|(?<!\^)[{_RAISED}]|\[\^?\w{{1,2}}\]|\([a-c]\)"
_MARKS = re.compile(rf"^(?:{_MARK}):?|(?<=\S) ?(?:{_MARK})(?! ?\d)")
_NOTE = re.compile(rf"(?i)(?:{_MARK})|(foot)?notes?\b|n\.?b\b|sources?\b")


@lru_cache(maxsize=2**12)
def split_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """Text without its marks, and those marks."""
    if text.isascii() and not set(text) & set("*[("):
        return text, ()
    return _MARKS.sub("", text).strip(), tuple(map(plain_mark, _MARKS.findall(text)))


def plain_mark(mark: str) -> str:
    """A mark without its setting: "1" for a raised one or for "[1]"."""
    return levelled(mark).strip("[]()^ .:")


def is_footnote(text: str) -> bool:
    """Whether a line starts as a footnote does."""
    return bool(_NOTE.match(text))
