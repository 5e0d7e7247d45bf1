"""Documents as LaTeX that needs no package, and compiles whatever characters they hold."""

import re

from warodds.errors import visible
from warodds.output.document import (
    Block,
    Bullets,
    Equation,
    Heading,
    Paragraph,
    Table,
    published_block,
)

_NAMES = {
    "spadesuit": "\u2660\u2664",
    "heartsuit": "\u2665\u2661",
    "diamondsuit": "\u2666\u2662",
    "clubsuit": "\u2663\u2667",
    "geq": "\u2265\u2a7e",
    "leq": "\u2264\u2a7d",
    "neq": "\u2260",
    "approx": "\u2248",
    "infty": "\u221e",
    "surd": "\u221a",
    "rightarrow": "\u2192",
    "mu": "\u03bc",
    "sigma": "\u03c3",
    "chi": "\u03c7",
}
SYMBOLS = {
    "\u2212": r"\ensuremath{-}",
    **{c: f"\\ensuremath{{\\{name}}}" for name, each in _NAMES.items() for c in each},
}
_ESCAPES = str.maketrans(
    {
        **SYMBOLS,
        **{c: f"\\{c}" for c in "&%$#_{}"},
        **{c: f"{{{c}}}" for c in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
    }
)
# What pdfLaTeX's default font lacks: all but most Latin letters, dashes, quotes and the euro.
_NOT_IN_FONT = re.compile(
    r"[^ -\u017e\u2013\u2014\u2018\u2019\u201c\u201d\u2020-\u2022\u2026\u20ac]"
    r"|[«»ÐðÞþĄąĐđĘęĦħĮį\u0138\u013f\u0140\u0149ŊŋŦŧŲų]"
)


def latex_text(text: str) -> str:
    """Text that LaTeX shows as it is. pdfLaTeX shows the code of a character that it lacks."""
    escaped = re.sub(r"-(?=-)", "-{}", visible(text).translate(_ESCAPES))
    return _NOT_IN_FONT.sub(
        lambda c: rf"{{\ifdefined\Umathcode {c[0]}\else[U+{ord(c[0]):04X}]\fi}}", escaped
    )


def latex_block(block: Block) -> str:
    """A block as LaTeX."""
    match published_block(block):
        case Heading(text, level):
            return f"\\{'sub' * level}section*{{{latex_text(text)}}}"
        case Paragraph(text):
            return latex_text(text)
        case Bullets(items):
            lines = (f"\\item {latex_text(item)}" for item in items)
            return "\n".join([r"\begin{itemize}", *lines, r"\end{itemize}"])
        case Equation(label, sides, latex):
            if latex:
                return f"\\[ \\textrm{{{latex_text(label)}}} = {latex} \\]"
            return " = ".join(map(latex_text, (label, *sides)))
        case Table(headers, rows, align):
            head, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in (headers, *rows))
            ruled = [r"\hline", head, r"\hline", *body, r"\hline"]
            return "\n".join([f"\\begin{{tabular}}{{{align}}}", *ruled, r"\end{tabular}"])
    return ""
